"""Text with spans as Markdown, or as HTML for the cells of a table. Either way, a paper's text stays text."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import itemgetter
from urllib.parse import quote

from paperparts.core.document import Span
from paperparts.core.page import PICTURE
from paperparts.core.raised import levelled
from paperparts.formats.markdown_links import Labels, MarkdownLink, hyperlinks

# An ampersand only before an entity's name, and no underscore within a word. The set lets the search skip ahead.
_SPECIAL = re.compile(r"[\\`*<$|~\[\]&_](?!(?<=&)(?!#?\w*(?:;|$))|(?<=[^\W_]_)[^\W_])")
_CITATION = re.compile(r"\\\[([\d,;–\- ]+)\\\](?![(:\[]|\\\[)")  # no link can come of these brackets
_TAGS = {"superscript": "sup", "subscript": "sub", "bold": "b", "italic": "i", "code": "code", "struck": "del"}
_SPELLINGS = {
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "\\\\": r"\cr ",
    "*": r"\ast ",
    r"\,": r"\thinspace ",
    r"\:": r"\mkern4mu ",
    r"\;": r"\mkern5mu ",
    r"\!": r"\mkern-3mu ",
    "<": "< ",
    "](": "] (",
    "][": "] [",
    "[^": "[ ^",
    "_": "_ ",  # with a space after it, _ starts no emphasis
}
_MARKDOWN_IN_LATEX = re.compile(r"\\.|[|*<]|\][(\[]|\[\^|(?<![^\W_])_")
_ESCAPE = re.compile(r"\\[%#_&$]")
_EMPHASIS = {"bold": "**", "italic": "*", "code": "`"}
# Where spans overlap, the last of these wins. Links go around them.
_PRECEDENCE = ("code", "italic", "bold", "subscript", "superscript", "math", "note", "struck", "picture")
_ENTITY = re.compile(r"&(?=#?\w*;)")

_Run = tuple[int, int, Span | None]


def inline_markdown(text: str, spans: list[Span], labels: Labels, start: int = 0) -> str:
    if not spans:
        return _escaped(text[start:])
    runs, parts = _runs(text, spans), list[str]()
    for first, last, address in _stretches(text, spans, labels, start):
        words = _styled(text, _within(runs, first, last), labels)
        if address and address == text[first:last] and not _ENTITY.search(address):
            words = f"<{address}>"
        elif address:
            parts[-1:] = [_before_a_link(part) for part in parts[-1:]]
            words = f"[{words}]({_ENTITY.sub('&amp;', address)})"
        parts.append(words)
    return "".join(parts)


def inline_html(text: str, spans: list[Span], labels: Labels) -> str:
    runs, parts = _runs(text, spans), []
    for first, last, address in _stretches(text, spans, labels, 0):
        words = "".join(_html(text[start:end], span) for start, end, span in _within(runs, first, last))
        parts.append(f'<a href="{html.escape(address)}">{words}</a>' if address else words)
    return "".join(parts)


def _stretches(text: str, spans: list[Span], labels: Labels, start: int) -> Iterator[MarkdownLink]:
    """The links, and what lies between them, which has no address."""
    for link in [*hyperlinks(text, spans, labels, start), MarkdownLink(len(text), len(text), "")]:
        yield from (each for each in (MarkdownLink(start, link.start, ""), link) if each.start < each.end)
        start = link.end


def _styled(text: str, runs: Iterator[_Run], labels: Labels) -> str:
    parts: list[str] = []
    for first, last, span in runs:
        following = text[last : last + 1]
        if span is None:
            parts.append(_escaped(text[first:last], following))
        elif span.latex:
            parts.append(_inline_formula(span.latex) + " " * following.isdigit())  # a digit would stop it closing
        elif span.style == "picture":
            parts[-1:] = [_before_a_link(part) for part in parts[-1:]]
            parts.append(_picture(text[first:last], span, following))
        elif span.target and span.target in labels:
            parts.append(f"[^{labels[span.target]}]" + "\\" * (following in ("(", ":")))
        elif span.style in _EMPHASIS:
            parts.append(_emphasised(text, first, last, _EMPHASIS[span.style]))
        else:
            parts.append(_tagged(span, _escaped(_shown(text[first:last], span))))
    return "".join(parts)


def _picture(text: str, span: Span, following: str) -> str:
    """That of a formula in doubt has the formula's glyphs as its text."""
    if not span.image:
        return _escaped("[picture]" if text == PICTURE else text, following)
    return f"![{'picture' if text == PICTURE else _escaped(text, '(')}]({quote(span.image)})"


def _before_a_link(markdown: str) -> str:
    """An exclamation mark would make a picture of it."""
    return markdown[:-1] + "\\!" if markdown.endswith("!") else markdown


def _html(text: str, span: Span | None) -> str:
    if span and span.latex:
        return f"${html.escape(safe_latex(span.latex))}$"
    if span and span.style == "picture":
        alt, plain = ("picture", "[picture]") if text == PICTURE else (html.escape(text),) * 2
        return f'<img src="{quote(span.image)}" alt="{alt}">' if span.image else plain
    return _tagged(span, html.escape(_shown(text, span)))


def safe_latex(latex: str) -> str:
    """The same formula, spelled so that a Markdown reader sees no escape, emphasis, tag, link or table in it.

    GitHub reads the Markdown first, and then looks for mathematics in what is left.
    """
    return _MARKDOWN_IN_LATEX.sub(lambda match: _SPELLINGS.get(match[0], match[0]), latex).strip()


def needs_code_form(latex: str) -> bool:
    """A few escapes have no other spelling. They survive only in GitHub's form for mathematics as code."""
    return _ESCAPE.search(latex) is not None


def _inline_formula(latex: str) -> str:
    latex = safe_latex(latex)
    return f"$`{latex}`$" if needs_code_form(latex) else f"${latex}$"


def _shown(text: str, span: Span | None) -> str:
    """A tag raises its text already."""
    return levelled(text) if span and span.style in ("superscript", "subscript", "note") else text


def _runs(text: str, spans: list[Span]) -> list[_Run]:
    """All of the text, each stretch with the span that styles it."""
    styles = sorted(
        (span for span in spans if span.style in _PRECEDENCE), key=lambda span: _PRECEDENCE.index(span.style)
    )
    edges = sorted({0, len(text), *(span.start for span in styles), *(span.end for span in styles)})
    owners: list[Span | None] = [None] * (len(edges) - 1)
    for span in styles:
        first, last = bisect_left(edges, span.start), bisect_left(edges, span.end)
        owners[first:last] = [span] * (last - first)
    firsts = [at for at, owner in enumerate(owners) if not at or owner is not owners[at - 1]]
    return [(edges[first], edges[last], owners[first]) for first, last in pairwise([*firsts, len(owners)])]


def _within(runs: list[_Run], start: int, end: int) -> Iterator[_Run]:
    for first, last, span in runs[
        bisect_right(runs, start, key=itemgetter(1)) : bisect_left(runs, end, key=itemgetter(0))
    ]:
        yield max(first, start), min(last, end), span


def _tagged(span: Span | None, content: str) -> str:
    tag = _TAGS.get(span.style, "sup") if span else None
    return f"<{tag}>{content}</{tag}>" if tag else content


def _emphasised(text: str, start: int, end: int, mark: str) -> str:
    """Emphasis is safe in every Markdown dialect only around whole words."""
    words = re.search(r"(?<!\w)[^\W_][^\n`]*[^\W_](?:[.:](?=\s|$))?(?!\w)", text[start:end])
    if words is None:
        return _escaped(text[start:end], text[end : end + 1])
    first, last = start + words.start(), start + words.end()
    after = text[last : last + 1]
    if (
        text[first - 1 : first].isalnum()
        or after.isalnum()
        or (not text[last - 1].isalnum() and after.strip())
        or (mark == "`" and "|" in words[0])
    ):
        return _escaped(text[start:end], text[end : end + 1])
    inner: Callable[[str], str] = str if mark == "`" else _escaped
    return (
        _escaped(text[start:first])
        + mark
        + inner(text[first:last])
        + mark
        + _escaped(text[last:end], text[end : end + 1])
    )


def _escaped(text: str, following: str = "") -> str:
    escaped = _SPECIAL.sub(r"\\\g<0>", text)
    if "[" in text:
        ahead = "(" if following in ("(", "[", ":") else ""  # stands in for what would make a link of it
        escaped = _CITATION.sub(r"[\1]", escaped + ahead).removesuffix(ahead)
    return escaped
