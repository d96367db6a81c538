"""The paper's own DOI, among those of its data, its figures and the works that it cites."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from paperparts.parsing.metadata.publication.embedded import Embedded
from paperparts.parsing.metadata.publication.imprint import Imprint, ImprintText, squeezed

# A line may break after any of its signs. After a full stop, only more of a DOI goes on in lower case with a digit.
DOI = re.compile(
    r"(?<![\d.])10\. ?\d{4,9} ?/ ?[^\s|]+"
    r"(?:(?<=[-/_]) [^\s|]+|(?<=\.) (?!https?:|www\.|(?:19|20)\d\d\b(?![.-]\d))(?=[a-z\d])(?=\S{0,30}\d\d)[^\s|]{3,})*"
)
_DASHES = str.maketrans("‐‑‒–−", "-----", " \xad\u200b")
# What templates print; the last is the sample that ACM's has.
_PLACEHOLDER = re.compile(r"(?i)x{4}|n{4}|[./]doi\b|[a-z]000$|0000$|^10\.0000|/$|1122445\.1122456")
_OF_SOMETHING_ELSE = re.compile(
    r"(?i)\b(?:data(?:sets?)?|code|software|archive|repository|supplement\w*|supporting|preprint|protocols?|see|"
    r"original (?:article|paper|version)|correction|corrigendum|erratum|comment(?:ary)? on|reply to|related|refers to|"
    r"companion|review(?:ed)? by)\b"
)
_LEAD = 120  # characters before a DOI that say whose it is
_PUBLISHERS_NOTE = re.compile(r"(?i)^doi\b|©|copyright|\bIS[SB]N\b|\b(?:received|accepted|published(?! by| in))\b")
_CROSSMARK = "crossmark"  # its button asks for updates of this very paper

# Evidence. A running head counts on each page.
_IN_A_HEAD, _IN_ADVICE, _IN_A_NOTE, _EMBEDDED = 2, 3, 1, 4


def own_doi(imprint: Imprint, embedded: Embedded) -> str | None:
    claimed = [doi for _, doi in _dois_in(embedded.identifiers, {})]
    linked = {address: doi for address in imprint.links for _, doi in _dois_in(unquote(address).split("&")[0], {})}
    claimed += [doi for address, doi in linked.items() if _CROSSMARK in address]
    whole = {squeezed(doi): doi for doi in (*linked.values(), *claimed)}
    evidence, spelling = Counter[str](), dict[str, str]()
    for passage in imprint.passages:
        for start, doi in _dois_in(passage.text, whole):
            evidence[doi.lower()] += _weight(passage, start)
            spelling.setdefault(doi.lower(), doi)
    for doi in claimed:
        if doi.lower() in evidence or doi in linked.values():
            evidence[doi.lower()] += _EMBEDDED
            spelling.setdefault(doi.lower(), doi)
    for doi, weight in evidence.most_common():
        is_of_a_part = any(doi.startswith(f"{other}.") for other in evidence if evidence[other])  # ".g001", ".002"
        if weight and not is_of_a_part:
            return spelling[doi]
    return None


def _weight(passage: ImprintText, start: int) -> int:
    """Of the DOI at `start`."""
    lead = passage.text[:start]
    if passage.kind == "head":
        return _IN_A_HEAD
    if passage.kind == "how_to_cite" and not DOI.search(lead):
        return _IN_ADVICE
    if _OF_SOMETHING_ELSE.search(lead[-_LEAD:]):
        return 0
    return _IN_A_NOTE if start == 0 or passage.is_terse or _PUBLISHERS_NOTE.search(passage.text) else 0


def _dois_in(text: str, whole: dict[str, str]) -> Iterator[tuple[int, str]]:
    """Each with its start. `whole` are DOIs known from elsewhere, which tell where one that is broken ends."""
    if "10." not in text:
        return
    for found in DOI.finditer(text):
        doi, rest = _trimmed(found[0].translate(_DASHES)), squeezed(text[found.start() :])
        longer = [each for letters, each in whole.items() if rest.startswith(letters) and len(each) >= len(doi)]
        doi = min(longer, key=len, default=doi)
        if not _PLACEHOLDER.search(doi):
            yield found.start(), doi


def _trimmed(doi: str) -> str:
    doi = re.split(r"https?:|[?#©]|/(?:full|abstract|pdf)\b", doi)[0].rstrip(".,;:'\"”’>]")
    while doi.endswith(")") and doi.count(")") > doi.count("("):
        doi = doi[:-1].rstrip(".,;:")
    return doi
