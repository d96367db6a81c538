"""Works as BibTeX prints them, in the styles that TeX Live has. A field is labelled by finding its value again."""

import re
import subprocess
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from paperparts.core.page import Style
from paperparts.core.record import Name
from paperparts.generator.latex import kpsewhich
from paperparts.parsing.references.tokens import TAGS
from paperparts.parsing.training.references.entries import EntryPart
from paperparts.parsing.training.references.styles import initials_of
from paperparts.parsing.training.references.works import MadeUpWork

_SECONDS = 60
_NAMES = {"issue": "number", "place": "address"}
_PUBLISHER = {"phdthesis": "school", "techreport": "institution"}
_UNSAFE = re.compile(r"[\\{}%~^$#@`]")

_ITEM = re.compile(r"\\(?:bibitem|harvarditem)\b.*?\{work(\d+)\}(.*?)(?=\\(?:bibitem|harvarditem|end)\b)", re.DOTALL)
_TEX = re.compile(r"\\[a-zA-Z@]+ *|\\.|[{}]|[^\\{}]+")
_UNPRINTED = re.compile(
    r"%.*\n|\\(?:bibinfo|bibfield|href|hrefurl|doiref|vspace|BibitemShut|selectlanguage)(?:@noop)?\s*\{[^{}]*\}\s*|"
    r"\\penalty0 ?|\\hskip[\w\s.]*|\\(?:abntrefinfo|mciteSetBstMidEndSepPunct)(?:\s*\{[^{}]*\})*?(?=\s*\{[^{}]*\\)"
)
_QUOTED = re.compile(r"\\(?:enquote|Wrapquotes)\s*\{([^{}]*)\}")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": " "}
_TYPE = {
    **dict.fromkeys("em it sl itshape emph textit textsl textitswitch".split(), Style.ITALIC.value),
    **dict.fromkeys("bf bfseries textbf".split(), Style.BOLD.value),
}
_WORDS = {"&": "&", " ": " ", ",": " ", "bysame": "———", "doi": "doi: ", "urlprefix": "URL ", "etal": "et al."}
_SILENT = re.compile(
    r"newblock|protect|relax|ignorespaces|unskip|allowbreak|natexlab|mbox|url|path|sc|scshape|textsc|normalfont|rm|"
    r"bib\w*font|Bibitem\w+|BIBentry\w+|mcite\w+|EndOfBibitem|show\w+|DOIprefix|latin|[/@-]"
)


def style_files() -> list[Path]:
    return sorted(Path(kpsewhich("-var-value=TEXMFDIST").strip(), "bibtex", "bst").rglob("*.bst"))


def printed_by(style: Path, works: list[MadeUpWork]) -> list[list[EntryPart]]:
    """Without the entries that need a macro of the style's own package, or in which a name or the year is missing."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "style.bst").write_bytes(style.read_bytes())
        (folder / "works.bib").write_text("".join(map(_record, range(len(works)), works)), encoding="utf-8")
        (folder / "works.aux").write_text("\\citation{*}\n\\bibstyle{style}\n\\bibdata{works}\n")
        subprocess.run(["bibtex", "-terse", "works"], cwd=folder, capture_output=True, timeout=_SECONDS, check=False)
        source = (folder / "works.bbl").read_text(encoding="utf-8", errors="replace")
    typeset = ((works[int(number)], _typeset(item)) for number, item in _ITEM.findall(source))
    return [parts for work, entry in typeset if entry and (parts := _labelled(work, *entry))]


def _record(number: int, work: MadeUpWork) -> str:
    def names(people: list[Name]) -> str:
        return " and ".join(
            f"{person.family}, {_spaced(person.given)}" if person.given else f"{{{person.family}}}" for person in people
        )

    renamed = _NAMES | {"venue": "journal" if work.kind == "article" else "booktitle"}
    renamed["publisher"] = _PUBLISHER.get(work.kind, "publisher")
    fields = {renamed.get(name, name): _UNSAFE.sub("", value) for name, value in work.fields.items()}
    fields |= {"author": names(work.authors), "editor": names(work.editors)}
    if work.kind == "preprint":
        fields["journal"] = f"arXiv preprint arXiv:{fields['arxiv']}"
    lines = "".join(f",\n{name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@{'article' if work.kind == 'preprint' else work.kind}{{work{number}{lines}}}\n"


def _spaced(given: str) -> str:
    return " ".join(f"{each}." for each in initials_of(given)) if given.isupper() else given


def _typeset(item: str) -> tuple[str, list[int]] | None:
    """The text, and the Style of each character."""
    item = _QUOTED.sub(r"“\1”", _UNPRINTED.sub("", item))
    item = re.sub("|".join(_LIGATURES), lambda found: _LIGATURES[found[0]], item)
    text, styles, groups, waiting = "", list[int](), [0], 0
    for token in _TEX.findall(item):
        name = token[1:].rstrip(" ") or " " if token.startswith("\\") else None
        if token == "{":
            groups.append(groups[-1] | waiting)
            waiting = 0
        elif token == "}":
            groups = groups[:-1] or [0]
        elif name in _TYPE and name.startswith(("text", "emph")):
            waiting = _TYPE[name]
        elif name in _TYPE:
            groups[-1] |= _TYPE[name]
        elif name is None or name in _WORDS:
            words = re.sub(r"\s+", " ", token if name is None else _WORDS[name])
            words = words.lstrip() if text[-1:] in ("", " ") else words
            text, styles = text + words, styles + [groups[-1]] * len(words)
        elif not _SILENT.fullmatch(name):
            return None
    return None if "\ufffd" in text else (text.rstrip(), styles[: len(text.rstrip())])


def _labelled(work: MadeUpWork, text: str, styles: list[int]) -> list[EntryPart] | None:
    tags = [""] * len(text)

    def mark(*patterns: str) -> bool:
        """The first match that is not labelled yet. A group's name is its tag."""
        for pattern in patterns:
            for found in re.finditer(rf"(?<![^\W_]){pattern}(?![^\W_])", text):
                if not any(tags[found.start() : found.end()]):
                    for tag in found.groupdict():
                        tags[found.start(tag) : found.end(tag)] = [tag] * len(found[tag])
                    return True
        return False

    fields = work.fields | ({"venue": "arXiv preprint"} if work.kind == "preprint" else {})
    for name in ("doi", "url", "arxiv", "title", "venue", "publisher"):
        is_found = name not in fields or mark(_loosely(fields[name], name if name in TAGS else "other"))
        if not is_found and (name == "venue" or (name == "title" and _middle_word(fields[name]) in text.lower())):
            return None
    for place, person in enumerate(work.authors):
        if not mark(*_name_patterns(person)) and (not place or person.family[-4:].lower() in text.lower()):
            return None
    if not mark(f"(?P<year>{fields['year']})[a-z]?"):
        return None
    if "pages" in fields:
        first = re.escape(fields["pages"].partition("-")[0])
        mark(rf"(?P<pages>{first} ?[–-] ?\w+)", f"(?P<pages>{first})")
    for name in ("volume", "issue"):
        mark(_loosely(fields.get(name, "\0"), name))
    runs = groupby(zip(text, tags, styles, strict=True), key=lambda each: each[1:])
    return [EntryPart("".join(each[0] for each in run), (tag or "other",), style) for (tag, style), run in runs]


def _loosely(value: str, tag: str) -> str:
    """A style may change its case and its punctuation."""
    words = r"[\W_]*".join(re.findall(r"[^\W_]+", value)) or "(?!)"
    return rf"(?P<{tag}>(?i:{words}){r'[)?]?' * value.endswith((')', '?'))})"


def _middle_word(title: str) -> str:
    words = title.lower().split()
    return words[len(words) // 2]


def _name_patterns(person: Name) -> list[str]:
    if not person.given:
        return [_loosely(person.family, "organisation")]
    first, *later = (rf"{re.escape(letter)}[a-zß-ž]*" for letter in "".join(initials_of(person.given)).replace("-", ""))
    family = _loosely(person.family, "family")
    given = rf"(?P<given>{first}{''.join(f'(?:[. -]*{name})?' for name in later)})"
    return [rf"{given}\.? {family}", rf"{family},? {given}"]
