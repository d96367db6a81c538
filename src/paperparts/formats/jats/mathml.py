"""The LaTeX of an article's formulas, from their TeX or their MathML."""

import re
from xml.etree.ElementTree import Element

from paperparts.reading.shapes.symbols import (
    ACCENTS,
    CLOSING,
    DELIMITERS,
    FUNCTIONS,
    LARGE_OPERATORS,
    OPENING,
    SIGNS,
    TEXT_ESCAPES,
    in_alphabet,
    symbol_latex,
)

_STRUCTURES = """
    frac dfrac tfrac binom sqrt left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr
    mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol text textrm textit textbf mbox operatorname
    rm bf it cal overline underline widehat widetilde overrightarrow overbrace underbrace overset underset stackrel
    substack xrightarrow mathop limits nolimits displaystyle textstyle scriptstyle quad qquad not over bmod pmod
    le ge ne rightarrow gets dots dotsc dotsb ast mid parallel vert Vert lvert rvert lVert rVert lbrace rbrace colon
    land lor lnot iff implies varnothing backslash bot leqslant geqslant
"""
_COMMANDS = {*_STRUCTURES.split(), *FUNCTIONS, *ACCENTS.values(), *re.findall("[A-Za-z]+", "".join(SIGNS.values()))}
_ENVIRONMENTS = {"aligned", "gathered", "array", "cases", "matrix", "pmatrix", "bmatrix", "vmatrix", "smallmatrix"}
_TOKEN = re.compile(r"\\(?:begin|end)\{\w*\*?\}|\\[A-Za-z]+|\\.|[{}$%#&]|\^\^", re.DOTALL)
_DOCUMENT = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)
_WRAPPING = re.compile(r"^(?:\}\{\})?\s*(?:\$+|\\[\[(])|(?:\$+|\\[\])])$|\\(?:begin|end)\{equation\*?\}")
_VARIANTS = {
    "normal": "mathrm", "italic": "mathit", "bold": "mathbf", "bold-italic": "boldsymbol", "sans-serif": "mathsf",
    "script": "mathcal", "double-struck": "mathbb", "fraktur": "mathfrak", "monospace": "mathtt",
}  # fmt: skip
_OVER = ACCENTS | {"―": "overline", "→": "vec", "⇀": "vec", "∼": "tilde", "~": "tilde", ".": "dot", "⏞": "overbrace"}
_UNDER = dict.fromkeys("_¯―", "underline") | dict.fromkeys("⏟︸", "underbrace")
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_ROWS = ("math", "mrow", "mstyle", "mpadded", "mtd", "none", "malignmark", "maligngroup")
_INVISIBLE = dict.fromkeys(map(ord, "\u2061\u2062\u2063\u200b"))


class _UnknownError(Exception):
    """MathML that has no plain LaTeX."""


def latex_of(formula: Element) -> str | None:
    """Of an <inline-formula> or a <disp-formula>, without dollar signs. None unless it `is_plain_latex`."""
    if source := formula.findtext(".//tex-math"):
        body = match[1] if (match := _DOCUMENT.search(source)) else source
        if is_plain_latex(latex := " ".join(_WRAPPING.sub("", body.strip()).split())):
            return latex
    math = next((each for each in formula.iter() if _name(each) == "math"), None)
    try:
        latex = "" if math is None else _converted(math).strip()
    except (_UnknownError, RecursionError):
        return None
    return latex if is_plain_latex(latex) else None


def is_plain_latex(latex: str) -> bool:
    """Whether it is balanced, and has only common commands of amsmath and amssymb, so that it is safe to typeset."""
    opened: list[str] = []
    for token in _TOKEN.findall(latex):
        name = token.partition("{")[2][:-1]
        if token in ("{", r"\left") or (token.startswith(r"\begin{") and name in _ENVIRONMENTS):
            opened.append({"{": "}", r"\left": r"\right"}.get(token, rf"\end{{{name}}}"))
        elif token in ("}", r"\right") or token.startswith(r"\end"):
            if not opened or opened.pop() != token:
                return False
        elif token in ("&", "\\\\"):
            is_in_limit = token != "&" and r"\substack" in latex
            if not opened or not (opened[-1].startswith(r"\end") or is_in_limit):
                return False
        elif token[0] != "\\" or not (token[1:] in _COMMANDS or token[1:] in tuple("{}|,;:! %#_&$")):
            return False
    return bool(latex) and latex.isascii() and not opened and not latex.endswith("\\")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _converted(element: Element) -> str:
    name = _name(element)
    if name in ("mi", "mn", "mo", "mtext"):
        return _token(name, (element.text or "").translate(_INVISIBLE), element.get("mathvariant"))
    if name in _SCRIPTS and len(element) == len(_SCRIPTS[name]) + 1:
        return _with_scripts(name, *element)
    if name == "semantics" and len(element):
        return _converted(element[0])
    parts = [_converted(child) for child in element]
    match name, parts:
        case "mrow", [first, *inner, last] if first in OPENING.values() and last in CLOSING.values():
            return _fenced(first, "".join(inner), last)
        case "mfenced", _:
            left, right = (DELIMITERS.get(element.get(*side), ".") for side in (("open", "("), ("close", ")")))
            return _fenced(left, element.get("separators", ",")[:1].join(parts), right)
        case "mfrac", [above, below]:
            is_bare = element.get("linethickness") in ("0", "0pt")
            return rf"\begin{{matrix}}{above}\\{below}\end{{matrix}}" if is_bare else rf"\frac{{{above}}}{{{below}}}"
        case "msqrt", _:
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mroot", [inner, index]:
            return rf"\sqrt[{{{index}}}]{{{inner}}}"
        case "mmultiscripts", [base, below, above]:
            return f"{{{base}}}_{{{below}}}^{{{above}}}"
        case "mtable", _:
            return r"\begin{matrix}" + r"\\{}".join(parts) + r"\end{matrix}"
        case "mtr", _:
            return "&".join(parts)
        case "mspace", _:
            return r"\,"
    if name not in _ROWS:
        raise _UnknownError
    return "".join(parts)


def _fenced(left: str, inner: str, right: str) -> str:
    is_tall = "." in (left, right) or re.search(r"\\(frac|begin|sum|int|prod)", inner)
    return rf"\left{left}{inner}\right{right}" if is_tall else left + inner + right


def _with_scripts(name: str, base: Element, *scripts: Element) -> str:
    latex, sign = _converted(base), "".join(scripts[0].itertext()).strip()
    if command := {"mover": _OVER, "munder": _UNDER}.get(name, {}).get(sign):
        return rf"\{command}{{{latex}}}"
    if name in ("munder", "mover", "munderover") and latex not in LARGE_OPERATORS.values():
        latex = rf"\mathop{{{latex}}}\limits"
    elif not re.fullmatch(r"\\?\w+ ?", latex) or "_" in latex:
        latex = f"{{{latex}}}"
    return latex + "".join(f"{mark}{{{_converted(each)}}}" for mark, each in zip(_SCRIPTS[name], scripts, strict=True))


def _token(name: str, text: str, variant: str | None) -> str:
    if (word := text.strip()) in FUNCTIONS:
        return f"\\{word} "
    if name == "mtext" and (spaced := re.sub(r"\s+", " ", text)).isascii():
        return rf"\text{{{spaced.translate(TEXT_ESCAPES)}}}" if spaced else ""
    symbols = [r"\ " if character.isspace() else symbol_latex(character) for character in word]
    if None in symbols:
        raise _UnknownError
    latex = "".join(filter(None, symbols))
    if not word.isalpha() or (variant == "italic" and len(word) == 1):
        return latex
    return in_alphabet(latex, _VARIANTS.get(variant or ("normal" if len(word) > 1 else "")))
