"""Whether any word is lost or doubled. words.py DATA"""

import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import pypdfium2
from harness import print_table

import paperparts
from paperparts.core.document import Document
from paperparts.core.geometry import Box, as_boxes
from paperparts.formats.coco import read_labelled_papers
from paperparts.reading.inputs import read_pages
from paperparts.reading.pdf import Pdf


def words_of(text: str) -> Counter[str]:
    """Runs of three or more Latin letters. Hyphens go, since a reader may rejoin a word or keep them."""
    plain = unicodedata.normalize("NFKD", text).replace("ı", "i")
    plain = re.sub(r"[\u0300-\u036f\x02\ufffe\xad]|[-‐](\r?\n)?", "", plain)
    return Counter(re.findall(r"[A-Za-z]{3,}", plain))


def output_words(document: Document) -> Counter[str]:
    """A table's words are in its block and in its record; they count once."""
    words = words_of(" ".join(block.text for block in document.blocks if block.role != "table"))
    cells = {block.id: block.text for block in document.blocks}
    for figure in document.figures:
        words += words_of(cells[figure.id]) | words_of(" ".join(word.text for word in figure.words))
    return words


def lost_or_doubled(layer: Counter[str], output: Counter[str]) -> int:
    """A word that one side has split and the other has joined, as at a hyphen or an accent, is still there."""
    lost, surplus = layer - output, output - layer

    def unexplained(word: str, others: Counter[str]) -> bool:
        return not any(word in other or (other in word and 2 * len(other) >= len(word) - 2) for other in others)

    doubled = sum(count for word, count in surplus.items() if layer[word] and unexplained(word, lost))
    return doubled + sum(count for word, count in lost.items() if unexplained(word, surplus))


def conservation(labels: Path) -> list[list[object]]:
    total = once = visible_total = visible_once = boxed = mistaken = 0
    for path, pages in read_labelled_papers(labels).papers.items():
        document = paperparts.parse(path)
        layer = words_of(" ".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path)))
        total += layer.total()
        once += layer.total() - lost_or_doubled(layer, output_words(document))
        furniture = [place for block in document.blocks if block.role == "furniture" for place in block.regions]
        with Pdf(path) as pdf:
            visible = words_of("\n".join(line.text for page in read_pages(pdf) for line in page.lines))
            visible_total += visible.total()
            visible_once += visible.total() - lost_or_doubled(visible, output_words(document))
            for number, truths in pages.items():
                page = pdf.content(number)
                for box in (page.to_displayed(box) for line in page.lines for box in as_boxes(line.word_boxes)):
                    if any(truth.label != "Ignore" and _holds(truth.box, box) for truth in truths):
                        boxed += 1
                        mistaken += any(place.page == number and _holds(place.box, box) for place in furniture)
    return [
        [
            "Words of the visible lines that the output has exactly once",
            visible_total,
            f"{visible_once / visible_total:.3%}",
        ],
        ["The same for PDFium's raw text, which has hidden text too", total, f"{once / total:.3%}"],
        ["Words in labelled boxes that were taken for furniture", boxed, f"{mistaken / boxed:.2%}"],
    ]


def _holds(outer: Box, inner: Box) -> bool:
    return outer.x0 <= (inner.x0 + inner.x1) / 2 <= outer.x1 and outer.y0 <= (inner.y0 + inner.y1) / 2 <= outer.y1


if __name__ == "__main__":
    print_table(["Measure", "Words", "Share"], conservation(Path(sys.argv[1]) / "test" / "coco.json"))
