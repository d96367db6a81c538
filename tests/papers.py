"""Parse a test's own PDF with the detections that the test names, so that structure is tested without the model."""

from itertools import pairwise

import numpy as np
from pdfs import build

from paperparts.core.document import Source
from paperparts.core.geometry import Box
from paperparts.core.page import Detection
from paperparts.parsing.layout.pairing import with_captions
from paperparts.parsing.parser import Parser
from paperparts.parsing.roles.model import LEVELS, ROLES, Chances
from paperparts.reading.inputs import read_pages
from paperparts.reading.pdf import Pdf

_CLASSES = {"Listing": "Text", "authors": "Author", **dict.fromkeys(("affiliation", "abstract", "keywords"), "Text")}


class AsLabelled:
    """Gives the role that the test names, or else that of the class. A large heading on page 0 is the title."""

    def __init__(self, named):
        self._named = named

    def chances(self, segments, drafts, pages):
        roles = [ROLES.index(self._role(each.draft)) for each in segments]
        starts = [before is None or before.draft is not each.draft for before, each in pairwise([None, *segments])]
        return Chances(np.eye(len(ROLES))[roles], np.array(starts, float), np.eye(LEVELS)[[0] * len(roles)])

    def _role(self, draft):
        is_title = (draft.role, draft.page) == ("heading", 0) and draft.rows[0].size >= 16
        return self._named.get((draft.page, draft.box), "title" if is_title else draft.role)


def document_of(*pages, learned_roles=False, **options):
    """Each page is a list of (class or role, content). What is under None is furniture."""
    with Pdf(build(*("".join(content for _, content in page) for page in pages), **options)) as pdf:
        content = pdf.whole(dict(enumerate(read_pages(pdf))))
    layout, named = {}, {}
    for number, parts in enumerate(pages):
        found = [(label, _detection(label, each, content.pages[number], options)) for label, each in parts if label]
        named |= {(number, detection.box): label for label, detection in found if label in ROLES}
        layout[number] = with_captions([detection for _, detection in found])
    parser = Parser(roles=None if learned_roles else AsLabelled(named))
    return parser.assemble(Source("test.pdf", "test.pdf", "0"), content, layout)


def _detection(label, content, page, options):
    with Pdf(build(content, **options)) as pdf:
        alone = pdf.content(0)
    box = Box.around(alone.to_displayed(token.box) for token in (*alone.lines, *alone.graphics))
    lines = [line for line in page.lines if line.box.overlap(box.grown(1)) > 0.8 * line.box.area]
    return Detection(_CLASSES.get(label, label), box, 1.0, lines, is_listing=label == "Listing")
