"""How often a display formula is rebuilt as LaTeX, and how often that LaTeX is its source: formulas.py [COUNT]"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import print_table

from paperparts.core.geometry import Box
from paperparts.generator.dice import Dice
from paperparts.generator.latex import compile_pdf
from paperparts.generator.visuals.formulas import display_rows
from paperparts.parsing.formulas.display import display_latex
from paperparts.reading.inputs import read_pages
from paperparts.reading.pdf import Pdf

FONTS = ("amsmath", "lmodern", "mathptmx", "mathpazo")
# What changes only spacing, sizes or upright type; and signs with two names.
LOOKS = re.compile(r"\\(left|right|q?quad|mathrm|text|[ ,]|(begin|end)\{gathered\})|[&\s]")
SYNONYMS = {
    r"\mid": "|",
    r"\varphi": r"\phi",
    r"\varepsilon": r"\epsilon",
    r"\Pi": r"\prod",
    r"\log": "log",
    r"\exp": "exp",
}


def canonical(latex: str) -> list:
    """A tree of tokens, in which braces count only around scripts and arguments."""
    for name, synonym in SYNONYMS.items():
        latex = latex.replace(name, f" {synonym} ")
    tokens = [
        token for token in re.findall(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|\S", latex) if not LOOKS.fullmatch(token)
    ]
    tokens = [letter for token in tokens for letter in (token[1:] if token in (r"\max", r"\min") else [token])]

    def item() -> list:
        token = tokens.pop(0)
        if token == "{":
            return group()
        if token == r"\frac":
            return [(token, item(), item())]
        return [(token, item())] if token in ("_", "^", r"\sqrt", r"\hat", r"\bar", r"\tilde") else [token]

    def group() -> list:
        items = []
        while tokens and tokens[0] != "}":
            items += item()
        del tokens[:1]
        return items

    return group()


def main(count: int = 600) -> None:
    dice, tally = Dice(99), Counter()
    with tempfile.TemporaryDirectory() as formats:
        for font in FONTS:
            sources = [r"\\".join(display_rows(dice)) for _ in range(count // len(FONTS))]
            pages = "".join(rf"\begin{{align*}}{source}\end{{align*}}\newpage" for source in sources)
            preamble = r"\documentclass{article}\usepackage[paperwidth=40cm]{geometry}"
            preamble += rf"\usepackage{{amsmath,amssymb,{font}}}"
            with Pdf(
                compile_pdf(
                    preamble, rf"\pagestyle{{empty}}\begin{{document}}{pages}\end{{document}}", {}, Path(formats)
                )
            ) as pdf:
                for source, page in zip(sources, read_pages(pdf), strict=True):
                    box = Box.around(token.box for token in (*page.lines, *page.graphics))
                    latex, _ = display_latex(page.lines, box, page.rules)
                    outcome = (
                        "shown as a crop"
                        if latex is None
                        else "right"
                        if canonical(latex) == canonical(source)
                        else "wrong"
                    )
                    tally[outcome] += 1
                    if outcome == "wrong":
                        print(font, source, latex, sep="\n  ", file=sys.stderr)
    print_table(
        ["Outcome", "Formulas"], [[outcome, tally[outcome]] for outcome in ("right", "shown as a crop", "wrong")]
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
