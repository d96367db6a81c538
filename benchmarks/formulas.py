"""How often a formula comes back as its source, and whether KaTeX parses all our LaTeX: formulas.py [PAPERS...]

Sets random formulas in every family of fonts, on display and within sentences, and parses the PDFs.
For each folder of real PAPERS, counts the formulas that get LaTeX. Needs node, with katex on NODE_PATH.
"""

import json
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from harness import print_table

import paperparts
from paperparts.formats.markdown_inline import safe_latex
from paperparts.generator.dice import Dice
from paperparts.parsing.training.formulas.families import FAMILIES, typeset
from paperparts.parsing.training.formulas.grammar import display_formula, inline_formula

SEED, PER_FAMILY = 10**6, 40  # no training run uses such a seed
SENTENCES = (
    "We now assume that {} holds, as it did in the earlier parts of this paper.",
    "The proof of the lemma needs only {}, and the rest follows by induction.",
    "It is not hard to see that the best choice in all these cases is {}.",
)
KATEX = """
const katex = require("katex"), options = {displayMode: true, output: "mathml", strict: "ignore"};
const render = (latex) => { try { return katex.renderToString(latex, options) } catch { return null } };
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(render)));
"""
NESTING = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
SAME = str.maketrans(
    {"∣": "|", "⋯": "...", "‾": "ˉ", "ϕ": "phi", "ϵ": "epsilon", "\u2061": "", "\u2063": "", "\u20d7": "→"}
)
ALPHABETS = ("script", "double-struck", "fraktur")


def forms_of(formulas: list[str]) -> list[str | None]:
    """Symbols and nesting, without spacing, the size of brackets, or bold and italic type. None if KaTeX fails."""
    done = subprocess.run(["node", "-e", KATEX], input=json.dumps(formulas), capture_output=True, text=True, check=True)
    return [each and form_of(ElementTree.fromstring(each)).rstrip(".,") for each in json.loads(done.stdout)]


def form_of(element: ElementTree.Element) -> str:
    tag, parts = element.tag.rpartition("}")[2], [form_of(child) for child in element]
    if tag in NESTING:
        return parts[0] + "".join(f"{mark}{{{part}}}" for mark, part in zip(NESTING[tag], parts[1:], strict=True))
    if tag in ("mfrac", "mroot", "msqrt", "mtr"):
        return f"{tag}{{{('' if tag in ('msqrt', 'mtr') else '}{').join(parts)}}}"
    alphabet = element.get("mathvariant") if element.get("mathvariant") in ALPHABETS else ""
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", (element.text or "").translate(SAME)))
    return "" if tag == "annotation" else f"{alphabet}{text}{''.join(parts)}"


def formulas_in(document: paperparts.Document) -> tuple[list[str], int]:
    """Their LaTeX, and how many stay pictures."""
    parts = [part for block in document.blocks for part in (block, *(block.cells or []))]
    pictures = sum(
        span.style == "picture" and part.text[span.start] != "\ufffc" for part in parts for span in part.spans
    )
    pictures += sum(block.role == "formula" and not block.spans for block in document.blocks)
    return [span.latex for part in parts for span in part.spans if span.latex], pictures


def generated(formats: Path) -> None:
    tallies = {"display": Counter(), "inline": Counter()}
    for number, family in enumerate(FAMILIES):
        for kind, tally in tallies.items():
            dice = Dice(SEED + number)
            sources = [(display_formula if kind == "display" else inline_formula)(dice) for _ in range(PER_FAMILY)]
            form = r"\[{}\]" if kind == "display" else "${}$"
            prose = " ".join(SENTENCES).format("this", "that", "zero")
            body = "\n\n".join(
                f"{prose} {dice.choice(SENTENCES).format(form.format(each))} {prose}" for each in sources
            )
            pdf = typeset(family, rf"\pdfpagewidth=800pt\hsize=600pt\sloppy {body}", formats, bool(number % 3))
            found, pictures = formulas_in(paperparts.parse(pdf))
            wanted, given = Counter(forms_of(sources)), Counter(forms_of(found))
            tally.update(all=len(sources), right=(wanted & given).total(), pictures=pictures, refused=given[None])
    columns = ("all", "right", "pictures", "refused")
    print_table(
        ["Generated", "Formulas", "Right", "Pictures", "Refused by KaTeX"],
        [[kind, *(tally[column] for column in columns)] for kind, tally in tallies.items()],
    )


def real(folder: Path) -> list[object]:
    documents = [paperparts.parse(path) for path in sorted(folder.glob("*.pdf"))]
    displays = [bool(block.spans) for each in documents for block in each.blocks if block.role == "formula"]
    results = list(map(formulas_in, documents))
    found, pictures = [latex for own, _ in results for latex in own], sum(count for _, count in results)
    spellings = found + list(map(safe_latex, found))  # Markdown has its own
    refused = [latex for latex, form in zip(spellings, forms_of(spellings), strict=True) if form is None]
    print(*refused, sep="\n", file=sys.stderr)
    inline, inline_pictures = len(found) - sum(displays), pictures - displays.count(False)
    return [folder.name, len(displays), sum(displays), inline + inline_pictures, inline, len(refused)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        generated(Path(scratch))
    if folders := list(map(Path, sys.argv[1:])):
        print_table(
            ["Papers", "Displays", "With LaTeX", "Inline", "With LaTeX", "Refused by KaTeX"], map(real, folders)
        )
