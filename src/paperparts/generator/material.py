"""What users bring to the generator: figures and tables from real papers, formulas, and articles."""

import hashlib
import re
import zlib
from functools import partial
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Literal

from msgspec import Struct

from paperparts.core.errors import InputError
from paperparts.core.files import printable, read_whole
from paperparts.core.geometry import Box
from paperparts.core.splits import Split
from paperparts.formats.document_json import load
from paperparts.formats.jats.files import article_files
from paperparts.generator.latex import LatexError, compile_pdf
from paperparts.reading.pdf import Pdf
from paperparts.runs.jobs import Failure
from paperparts.runs.pool import run_jobs

MAX_FORMULAS = 20_000  # checked and used; a longer list is sampled
MAX_ARTICLES = 20_000  # the first so many are used
_LONGEST_FORMULA = 1500  # characters
_BATCH = 250
_SMALLEST_SIDE = 30  # points
_PREAMBLE = "\\documentclass{article}\\usepackage{amsmath,amssymb}\n"
_TRIAL = (
    r"\def\try#1{\begin{equation}#1\end{equation}\sbox0{$\displaystyle\begin{aligned}#1\end{aligned}$}"
    r"\ifdim\wd0<5pt \undefined\fi\ifdim\wd0>700pt \undefined\fi\ifdim\ht0>90pt \undefined\fi}\begin{document}"
)
# Commands that reach beyond their formula.
_NOT_MATHEMATICS = re.compile(
    r"\^\^|#|\\(?:[egx]?def|let|futurelet|global|(?:re|provide)?(?:new)?command|new\w+|input|include\w*|open\w+|read\w*|write|"
    r"immediate|catcode|csname|scantokens|makeatletter|special|pdf\w+|pp\w+|loop|end(?=\s*\{(?:document|equation))|endinput|"
    r"after\w+|every\w+|set\w*(?:counter|length)|addto\w+|footnote\w*|(?:eq|page)?ref|cite|tag|l?eqno|[A-Z]\w*(?:Hook|Command|File)\w*)(?![a-zA-Z])"
)


class Cutout(Struct, frozen=True):
    """A figure or a table of a parsed paper."""

    kind: Literal["figure", "table"]
    source: str  # the paper's PDF; or, if that is gone, the PNG that was cut from it
    sha256: str  # of the paper
    page: int
    box: Box
    quarter_turns: int

    @property
    def suffix(self) -> str:
        return ".png" if self.page < 0 else ".pdf"

    @property
    def size(self) -> tuple[float, float]:
        return (self.box.height, self.box.width) if self.quarter_turns % 2 else (self.box.width, self.box.height)

    def read(self) -> bytes:
        if self.page < 0:
            return Path(self.source).read_bytes()
        with Pdf(Path(self.source)) as pdf:
            return pdf.excerpt((self.page, self.box.grown(1), self.quarter_turns))


class ArticleFile(Struct, frozen=True):
    name: str
    path: str  # of a copy that every worker can read


class Material(Struct, frozen=True):
    cutouts: list[Cutout] = []
    formulas: list[str] = []
    articles: list[ArticleFile] = []

    def share_of(self, split: Split) -> "Material":
        """All cutouts of one paper go to the same split. Only where there are too few do the splits share articles."""
        return Material(
            [cutout for cutout in self.cutouts if split_of(zlib.crc32(cutout.sha256.encode())) == split],
            [formula for formula in self.formulas if split_of(zlib.crc32(formula.replace(" ", "").encode())) == split],
            [each for number, each in enumerate(self.articles) if split_of(number) == split] or self.articles,
        )


def split_of(number: int) -> Split:
    return "test" if number % 5 == 4 else "train"


def place_in_split(number: int) -> int:
    """How many lower numbers are in its split."""
    return number // 5 if split_of(number) == "test" else number - number // 5


def find_cutouts(parsed: Path) -> list[Cutout]:
    cutouts = []
    for path in sorted(parsed.glob("**/document.json")):
        document = load(path)
        pdf, sha256 = Path(document.source.path), document.source.sha256
        has_pdf = (
            document.pages[0].unit == "point"
            and pdf.is_file()
            and hashlib.sha256(read_whole(pdf)).hexdigest() == sha256
        )
        for figure in document.figures:
            if figure.caption is None or min(figure.box.width, figure.box.height) < _SMALLEST_SIDE:
                continue
            turns = document.page(figure.page).quarter_turns
            if has_pdf:
                cutouts.append(Cutout(figure.kind, str(pdf), sha256, figure.page, figure.box, turns))
            elif figure.image and (image := path.parent / "figures" / Path(figure.image).name).is_file():
                cutouts.append(Cutout(figure.kind, str(image.resolve()), sha256, -1, figure.box, turns))
    if not cutouts:
        raise InputError(f"{parsed} holds no parsed figure or table with a caption; give a folder that `parse` wrote")
    return cutouts


def articles_digest(source: Path) -> bytes:
    if not source.exists():
        raise InputError(f"{source} does not exist; give a folder or a tar file of JATS articles")
    if source.is_dir():
        files = islice(article_files(source), MAX_ARTICLES)
        return hashlib.sha256(b"".join(hashlib.sha256(xml).digest() for _, xml in files)).digest()
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def copy_articles(source: Path, folder: Path) -> list[ArticleFile]:
    """In the order of their names."""
    articles = []
    for number, (name, xml) in enumerate(islice(article_files(source), MAX_ARTICLES)):
        (path := folder / f"article-{number}.xml").write_bytes(xml)
        articles.append(ArticleFile(printable(name), str(path.absolute())))
    if not articles:
        raise InputError(f"{source} holds no .xml or .nxml file")
    return sorted(articles, key=attrgetter("name"))


def read_formulas(path: Path) -> list[str]:
    """Each distinct formula, in an order that does not depend on the file's."""
    # im2latex's own list is not UTF-8, and has carriage returns within its lines.
    text = path.read_bytes().decode("utf-8-sig", errors="replace")
    lines = text.split("\n" if "\n" in text else "\r")
    cleaned = (re.sub(r"(?<!\\)%[^\r]*|\\label\s*\{[^}]*\}|\\nonumber\b", "", line) for line in lines)
    formulas = {" ".join(line.split()).strip("$") for line in cleaned} - {""}
    return sorted(formulas, key=lambda formula: (zlib.adler32(formula.encode()) % 65521, formula))[:MAX_FORMULAS]


def usable_formulas(formulas: list[str], formats: Path, workers: int | None) -> list[str]:
    plausible = list(filter(_is_plausible, formulas))
    batches = [tuple(plausible[start : start + _BATCH]) for start in range(0, len(plausible), _BATCH)]
    usable: set[str] = set()
    for _, outcome in run_jobs(partial(_compiling, formats), batches, workers):
        if isinstance(outcome, Failure):
            raise InputError(f"the formulas could not be checked: {outcome.reason}")
        usable.update(outcome)
    return [formula for formula in formulas if formula in usable]


def _is_plausible(formula: str) -> bool:
    braces = re.sub(r"\\.|[^{}]", "", formula)
    while "{}" in braces:
        braces = braces.replace("{}", "")
    is_whole = not braces and not formula.endswith("\\")
    return is_whole and formula.isascii() and len(formula) <= _LONGEST_FORMULA and not _NOT_MATHEMATICS.search(formula)


def _compiling(formats: Path, formulas: tuple[str, ...]) -> list[str]:
    """TeX stops at the first bad formula and names its line; the next run starts after it."""
    usable: list[str] = []
    while formulas:
        try:
            compile_pdf(
                _PREAMBLE,
                "\n".join([_TRIAL, *(rf"\try{{{each}}}" for each in formulas), r"\end{document}"]),
                {},
                formats,
            )
            return [*usable, *formulas]
        except LatexError as error:
            bad = min(max(error.line - 2, 0), len(formulas) - 1)
            usable += formulas[:bad]
            formulas = formulas[bad + 1 :]
    return usable
