"""Characters and line-end hyphens on real papers: characters.py DATA

Lists each font of train/ and latex/ in which a character that the PDF names was changed, to be checked by eye.
Scores the hyphens of articles/ against the publishers' XML.
"""

import re
import sys
from collections import Counter, defaultdict
from html import unescape
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import print_table

import paperparts
from paperparts.parsing.text.line_ends import LineEnds, Seam
from paperparts.reading.fonts import are_usable
from paperparts.reading.pdf import Pdf
from paperparts.reading.shapes.recogniser import Recogniser


def changed_characters(papers: list[Path]) -> None:
    changes, totals, corrections = defaultdict(Counter), Counter(), Recogniser.corrections

    def recording(self, page, objects, glyphs, rows, are_mapped):
        found = corrections(self, page, objects, glyphs, rows, are_mapped)
        changed = np.array(list(found), int)
        is_named = are_mapped(changed) & are_usable(glyphs.table["code"][changed])
        totals.update(all=len(rows), unknown=list(found.values()).count("\ufffd"))
        for row in changed[is_named].tolist():
            glyph = glyphs.table[row]
            changes[paper.stem, glyphs.fonts[glyph["font"]].name][f"{chr(glyph['code'])}→{found[row]}"] += 1
        return found

    with patch.object(Recogniser, "corrections", recording):
        for paper in papers:
            with Pdf(paper) as pdf:
                for page in range(pdf.page_count):
                    pdf.content(page)
    print_table(
        ["Paper", "Font", "Changed", "How"], [[*key, each.total(), " ".join(each)] for key, each in changes.items()]
    )
    print(f"{totals['all']} characters, of which {totals['unknown']} stay unknown")


def hyphens(papers: list[Path]) -> None:
    """Of the broken words that the XML has in only one of their two spellings."""
    verdicts, seam = Counter(), LineEnds.seam

    def recording(self, last, following, set_as_link):
        found = seam(self, last, following, set_as_link)
        start, end = re.search(r"([a-z]+)[-‐]$", last.lower()), re.match(r"[a-z]+", following.lower())
        if start and end:
            is_solid, has_hyphen = (
                re.search(rf"\b{start[1]}{join}{end[0]}\b", xml) is not None for join in ("", "[-‐]")
            )
            if is_solid != has_hyphen:
                verdicts[is_solid, is_solid == (found == Seam.NO_HYPHEN)] += 1
        return found

    with patch.object(LineEnds, "seam", recording):
        for paper in papers:
            xml = unescape(re.sub(r"</?(italic|bold|sc)>", "", paper.with_suffix(".xml").read_text())).lower()
            paperparts.parse(paper)
    rows = [("The typesetter's", True), ("The word's own", False)]
    print_table(["Hyphen", "Right", "Wrong"], [[name, verdicts[key, True], verdicts[key, False]] for name, key in rows])


if __name__ == "__main__":
    data = Path(sys.argv[1])
    changed_characters([path for name in ("train", "latex") for path in sorted((data / name).glob("*.pdf"))])
    hyphens(sorted((data / "articles").glob("*.pdf")))
