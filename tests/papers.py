"""Parse a test's own PDF with the detections that the test names, so that structure is tested without the model."""

from pdfs import build

from paperparts.core.document import Source
from paperparts.core.geometry import Box
from paperparts.core.page import Detection
from paperparts.parsing.layout.pairing import with_captions
from paperparts.parsing.parser import Parser
from paperparts.reading.inputs import read_pages
from paperparts.reading.pdf import Pdf


def document_of(*pages, **options):
    """Each page is a list of (label, content). What is under the label None is furniture."""
    detections = []
    with Pdf(build(*("".join(content for _, content in page) for page in pages), **options)) as pdf:
        contents = read_pages(pdf)
        whole = pdf.whole(dict(enumerate(contents)))
    for page, parts in zip(contents, pages, strict=True):
        detections.append([_detection(label, content, page, options) for label, content in parts if label])
    return Parser().assemble(
        Source("test.pdf", "test.pdf", "0"), whole, dict(enumerate(map(with_captions, detections)))
    )


def _detection(label, content, page, options):
    with Pdf(build(content, **options)) as pdf:
        alone = pdf.content(0)
    box = Box.around(alone.to_displayed(token.box) for token in (*alone.lines, *alone.graphics))
    lines = [line for line in page.lines if line.box.overlap(box.grown(1)) > 0.8 * line.box.area]
    return Detection("Text" if label == "Listing" else label, box, 1.0, lines, is_listing=label == "Listing")
