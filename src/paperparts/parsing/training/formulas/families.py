"""The fonts in which training pages are set, and how to set them."""

from pathlib import Path

from paperparts.generator.latex import compile_pdf

FAMILIES = {
    "Computer Modern": r"\usepackage{amssymb}",
    "Latin Modern": r"\usepackage[T1]{fontenc}\usepackage{lmodern,amssymb}",
    "Times with Computer Modern": r"\usepackage{times,amssymb}",
    "mathptmx": r"\usepackage{mathptmx,amssymb}",
    "txfonts": r"\usepackage{amssymb,txfonts}",
    "newtx": r"\usepackage{newtxtext,newtxmath}",
    "mathpazo": r"\usepackage{mathpazo,amssymb}",
    "pxfonts": r"\usepackage{amssymb,pxfonts}",
    "Palatino with Euler": r"\usepackage{amssymb,palatino,eulervm}",
    "Kp": r"\usepackage{kpfonts}",
    "Charter": r"\usepackage[charter]{mathdesign}",
    "Utopia": r"\usepackage{amssymb,fourier}",
    "Libertinus": r"\usepackage{amssymb,libertine,libertinust1math}",
    "Libertine": r"\usepackage{libertine}\usepackage[libertine]{newtxmath}",
    "STIX": r"\usepackage{stix2}",
}


def typeset(family: str, body: str, formats: Path, names_glyphs: bool = True) -> bytes:
    """The first line of the `body` is the document's second."""
    preamble = rf"\documentclass{{article}}\usepackage{{amsmath}}{FAMILIES[family]}"
    preamble += r"\renewcommand{\ttdefault}{lmtt}\renewcommand{\sfdefault}{lmss}\pagestyle{empty}"  # no bitmap fonts
    document = rf"\begin{{document}}\pdfgentounicode={int(names_glyphs)}" + f"\n{body}\n" + r"\end{document}"
    return compile_pdf(preamble, document, {}, formats)
