"""Real sentences as LaTeX, from JATS articles and from TeX sources.

A formula stands between dollar signs. A sign that is part of the prose, such as that of a unit, has \\( and \\).
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element

from paperparts.core.errors import InputError
from paperparts.formats.jats.files import article_files, parse_article
from paperparts.formats.jats.mathml import is_plain_latex, latex_of
from paperparts.formats.jats.text import styled_text
from paperparts.reading.shapes.symbols import GREEK, SIGNS, TEXT_ESCAPES

_SENTENCE_END = re.compile(r"(?<=[a-z\d)\]$]{2}[.?]) (?=[A-Z])")
_LONGEST = 500  # characters of a sentence
_FIRST_MARK = 0xF0000  # private codes stand for the formulas of a paragraph
_PARAGRAPHS = 12  # are read of an article that has no formula
_COMMANDS = {
    "italic": "textit",
    "bold": "textbf",
    "code": "texttt",
    "superscript": "textsuperscript",
    "subscript": "textsubscript",
}
_IN_TEXT = {"–": "--", "—": "---", "“": "``", "”": "''", "‘": "`", "’": "'", "‐": "-", "°": r"\(^\circ\)"}
# An italic or Greek letter that stands alone is a variable, and its authors did not mark where its formula ends.
_UNMARKED_VARIABLE = re.compile(r"\\textit\{[^PpNnrtF}]\}|(?<= )\\\(\\[a-zA-Z]+ \\\)(\\textsu| \\\([=<>])")
_NOT_A_FORMULA = re.compile(r"^(?:\{\}|\\[,;! ]|\s)*[_^]|^\\?\W*$")
_UPRIGHT = re.compile(r"\\(?:text|mathrm|rm|mbox) ?(?:\{[^{}]*\}|[^{}]*)")
_VARIABLE = re.compile(
    r"(?<![\\A-Za-z])[A-Za-z]|\d[^=]*=.|"
    + "|".join(rf"\{each.strip()}\b" for each in GREEK.values() if each[0] == "\\")
)

_MACRO = re.compile(r"\\newcommand\{?(\\[A-Za-z]+)\}?\{(.*)\}|\\DeclareMathOperator\{(\\[A-Za-z]+)\}\{(.*)\}")
_DISPLAY = re.compile(r"\$\$.*?\$\$|\\\[.*?\\\]|\\begin\{(equation|align|gather)\*?\}.*?\\end\{\1\*?\}", re.DOTALL)
_PLAIN_PROSE = re.compile(r"[ -~]*")


def sentences_in(source: Path) -> Iterator[str]:
    """`source` is a folder or a tar file of JATS articles, or a folder with .tex files."""
    for name, xml in article_files(source):
        with suppress(InputError):
            yield from _of_article(parse_article(name, xml))
    if source.is_dir():
        for path in sorted(source.rglob("*.tex")):
            yield from _of_tex(path.read_text(errors="replace"))


def is_formula(latex: str) -> bool:
    """Unlike a number, a sign or the subscript of a chemical formula, for which authors use math mode too."""
    return not _NOT_A_FORMULA.search(latex) and _VARIABLE.search(_UPRIGHT.sub("", latex)) is not None


def _of_article(article: Element) -> Iterator[str]:
    paragraphs = [each for each in article.iterfind(".//body//p") if each.find(".//disp-formula") is None]
    with_formulas = [each for each in paragraphs if each.find(".//inline-formula") is not None]
    for paragraph in with_formulas + paragraphs[:: len(paragraphs) // _PARAGRAPHS + 1]:
        for sentence in _SENTENCE_END.split(_paragraph_latex(paragraph)):
            is_whole = sentence.count("{") == sentence.count("}") and sentence.count("$") % 2 == 0
            if is_whole and sentence.isascii() and len(sentence) < _LONGEST and not _UNMARKED_VARIABLE.search(sentence):
                yield sentence


def _paragraph_latex(paragraph: Element) -> str:
    """What cannot be set is left as it is, and is not ASCII."""
    formulas = {}
    for code, formula in enumerate(paragraph.findall(".//inline-formula"), _FIRST_MARK):
        latex, tail = latex_of(formula), formula.tail
        formula.clear()
        formula.tag, formula.text, formula.tail = "named-content", chr(code), tail
        formulas[chr(code)] = f"${latex}$" if latex and "$" not in latex else chr(code)
    text, spans = styled_text(paragraph)
    commands = [""] * len(text)
    for span in spans:
        if span.style in _COMMANDS:
            commands[span.start : span.end] = [_COMMANDS[span.style]] * (span.end - span.start)
    parts = []
    for command, run in groupby(zip(commands, text, strict=True), key=lambda each: each[0]):
        latex = "".join(formulas.get(character) or _character_latex(character) for _, character in run)
        parts.append(rf"\{command}{{{latex}}}" if command else latex)
    return "".join(parts)


def _character_latex(character: str) -> str:
    if character in "<>=|" or (character in SIGNS and not character.isascii() and character not in _IN_TEXT):
        return rf"\({SIGNS[character]}\)"
    plain = unicodedata.normalize("NFD", character)[0]
    return _IN_TEXT.get(character) or plain.translate(TEXT_ESCAPES).replace("$", "&")


def _of_tex(source: str) -> Iterator[str]:
    macros = {
        name or operator: body or rf"\operatorname{{{word}}}" for name, body, operator, word in _MACRO.findall(source)
    }
    body = _DISPLAY.sub("\n\n", re.sub(r"(?<!\\)%.*", "", source.partition(r"\begin{document}")[2]))
    body = re.sub(
        r"\\[A-Za-z]+", lambda command: f"{{{macros[command[0]]}}}" if command[0] in macros else command[0], body
    )
    body = re.sub(r"\\cite\w*(\[[^\]]*\])?\{[^}]*\}", "[7]", re.sub(r"\\eqref\{[^}]*\}", "(3)", body))
    body = re.sub(r"\\[Cc]?ref\{[^}]*\}", "2.1", re.sub(r"\\[()]", "$", body))
    for paragraph in re.split(r"\n\s*\n|\\item\b|\\(?:begin|end|label)\{[^}]*\}", body):
        for sentence in _SENTENCE_END.split(" ".join(paragraph.split())):
            parts = sentence.split("$")
            is_safe = len(parts) % 2 and all(map(is_plain_latex, parts[1::2]))
            if (
                is_safe
                and len(parts) > 1
                and all(_PLAIN_PROSE.fullmatch(each) and not set(each) & set("\\{}&#_^") for each in parts[::2])
            ):
                yield sentence
