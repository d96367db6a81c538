"""A work as a publisher might print it, in a style put together at random from the habits of real ones."""

import re
from itertools import groupby
from random import Random

from paperparts.core.page import Style
from paperparts.core.record import Name
from paperparts.parsing.references.tokens import TAGS
from paperparts.parsing.training.references.entries import EntryPart
from paperparts.parsing.training.references.grammar import TextRules
from paperparts.parsing.training.references.works import MadeUpWork

# A rule ends without punctuation. {sep} is the style's own, a full stop or a comma, with its space.
_ENTRY = TextRules(
    ARTICLE="{HEAD}<{TITLE}|{TITLE}|{TITLE}|{TITLE}|{TITLE}|{TITLE}|{TITLE}|>{JOURNAL}{TAIL}",
    INPROCEEDINGS="{HEAD}{TITLE}{IN}{MEETING}{TAIL}",
    INCOLLECTION="{HEAD}{TITLE}{IN}{EDITION}<{sep}{IMPRINT}{PAGES}|{sep}{IMPRINT}{PAGES}|{PAGES}{sep}{IMPRINT}>{TAIL}",
    BOOK="<{HEAD}|{HEAD}|{HEAD}|{HEAD}|{authors}<, editors| (Eds.)| (ed)|, eds.| (Hrsg.)>{AFTER_NAMES}>{title}{EDITION}"
    "<{sep}<vol.|volume|Vol.> {volume}><{sep}{IMPRINT}|{sep}{IMPRINT}|{sep}{IMPRINT}|; {IMPRINT}|"
    " ({publisher}<, {place}><, {year}>)><||||||||. {number} p|, {number} pp|. ISBN 978-{number}-{number}>{TAIL}",
    PHDTHESIS="{HEAD}<{TITLE}{THESIS}{sep}|{title} <[{THESIS}]|({THESIS})>. >{IMPRINT}{TAIL}",
    TECHREPORT="{HEAD}{TITLE}<Technical report|Tech. Rep.|Working Paper|Report No.|Research Report|RFC>"
    "<| {number}| TR-{number}-{day}>{sep}{IMPRINT}{TAIL}",
    PREPRINT="{HEAD}{TITLE}<{preprints} arXiv:{arxiv}|{preprints} arXiv:{arxiv}|"
    "arXiv:<| >{arxiv}<|v2| [cs.LG]| [hep-th]>|"
    "{server}<< |, >{year}|>, arXiv:{arxiv}|"
    "{server}<, | >abs/{arxiv}|{server}<| [Preprint]|, {arxiv}>|Preprint at https://arxiv.org/abs/{arxiv}|"
    "arXiv:<hep-ph|math|astro-ph>/0{number}|<Unpublished manuscript|Submitted|In preparation|Preprint>>{YEAR}{TAIL}",
    MISC="<{HEAD}|{HEAD}|{HEAD}|{HEAD}|>{title}<|||| [Internet]| [Online]| [Computer software]|, version {day}.{day}|"
    ". R package version 1.{day}-2><{YEAR}|>{TAIL}",
    HEAD="{authors}{AFTER_NAMES}",
    AFTER_NAMES="<{sep}|{sep}|{sep}|{sep}|{sep}|. |: | |< ({year}{LETTER})<. |. | | |, |: >|. ({year}{LETTER}). |"
    "<. |, | >{year}{LETTER}<. |. |. |, |: | >| ({year}, {month}<| {day}>). >| ({year}{LETTER})<. | >|"
    "<. |, >{year}{LETTER}. >",
    LETTER="<||||||||||||||a|b>",
    TITLE="<{title}{sep}|{title}{sep}|{title}{sep}|{title}{sep}|{title}{sep}|{title}. |{title}. |{title}. |{title}. |"
    '{title}. |{title}. |“{title},” |“{title},” |<“{title}.” |“{title}”, |‘{title}’, |"{title}". |« {title} », |'
    "{title}[J]. |{title}; |[{title}]. |{title} [in <Chinese|Russian|German>]. |{title} // |{title} >>",
    JOURNAL="<||||||||||||||||||||In: >{venue}<{ONLINE}|{NUMBERS}|{NUMBERS}|{NUMBERS}|{NUMBERS}|"
    "{DATE_FIRST}|{DATE_FIRST}|{DATE_FIRST}|{SPELLED_OUT}|{NUMBERS}|{NUMBERS}|{NUMBERS}|{NUMBERS}|{NUMBERS}|{DATE_FIRST}|"
    "{DATE_FIRST}|{DATE_FIRST}|{SPELLED_OUT}>{PAGES}{YEAR}",
    ONLINE="< [Internet]. {year}<| {month} {day}><| [cited {held} {month} {day}]><;{volume}<|{ISSUE}>><:{pages}>|"
    "<, {volume}<|{ISSUE}>><, Article {pages}>|<, vol. {volume}><, <Article ID|article> {pages}<|, {day} pages>>|"
    "<,|.|> <ahead of print|in press|Advance online publication|forthcoming>|{NUMBERS}>",
    NUMBERS="< |, |. | >{volume}<|| ({year})|<{ISSUE}| ({year}), no. {issue}>|{ISSUE}|{ISSUE}|{ISSUE} ({year})>"
    "<<:|: |, |, |, | |, pp. |, p. |; >{pages}>",
    DATE_FIRST="<. | | |, >{year}<|||||| {month}| {month} {day}><<;|; |;|, |, >{volume}<|{ISSUE}>><<:|: |:|, >{pages}>|"
    "<. | >({year})< {volume}<|{ISSUE}>><<:|: |, >{pages}>|{NUMBERS}",
    SPELLED_OUT=", <vol.|Vol.|v.|Volume|Bd.|t.|vol> {volume}<<, | ><no.|No.|n.|Issue|Nr.|n°|Heft|núm.> {issue}>"
    "<||||, {month} {year}|, Article {number}>",
    ISSUE="({issue})|({issue})|({issue})| ({issue})| ({issue})|<, {issue}|, no. {issue}|.{issue}|/{issue}|"
    "(Suppl {day})| Suppl. {day}| (Pt {day})>",
    PAGES="<, pp. |, pp. |, pages |, pages |. pp. |. p. |, |, |; pp. |, pp |: |, p. |, S. |, pp.|, págs. >{pages}",
    YEAR=", {year}{LETTER}|, {year}{LETTER}| ({year})| ({year})|. {year}|, {month} {year}|; {year}|"
    "<, {month} {year}|, {two} {year}|. {month} {year}>",
    IN="<In |In |In |In: |In: |in |in: |><{venue}|"
    "<{editors}< (eds.)| (Eds.),| (ed)|, editors.|, editors,|, eds.| (Hrsg.):|"
    " (org.).> {venue}|{venue}<, |. |; ><{editors}<, Eds.|, editors| (eds)>|<edited by|ed.|eds|Edited by> {editors}>|"
    "{venue} <(eds {editors})|({editors}, eds.)>>|{venue}>",
    MEETING="<, <volume|vol.|Vol.> {volume}<|| of {SERIES}>|{sep}{SERIES}, vol. {volume}|, {volume}>"
    "<{PAGES}<, {place}>{YEAR}<. {publisher}>|{PAGES}<{sep}{IMPRINT}>{YEAR}|<, {place}>{YEAR}{PAGES}<. {publisher}>|"
    "<, {place}><|, {day}–{day} {month} {held}|, {month} {day}-{day}, {held}|, {day}–{day} {month} {year}>"
    "<{sep}{IMPRINT}>{YEAR}{PAGES}|"
    "< (pp. {pages})><. {IMPRINT}>{YEAR}>",
    SERIES="Lecture Notes in Computer Science|Proceedings of Machine Learning Research|LNCS|NATO ASI Series",
    IMPRINT="<{place}: {publisher}|{publisher}, {place}|{publisher}: {place}|{publisher}, {place}|{publisher}>"
    "<; {year}|, {year}|, {year}| ({year})>",
    EDITION="|||||<. 2nd ed|, 3rd edn| (4th ed.)|, second edition|. 2. Aufl|. 5th edition>",
    THESIS="PhD thesis|Ph.D. dissertation|Master’s thesis|Doctoral dissertation|Dissertation|Thèse de doctorat|Tese",
    TAIL="{YEAR}<<. |. |, | ><doi:|doi: |DOI: |DOI |https://doi.org/|https://doi.org/|http://dx.doi.org/|>{doi}>"
    "<<. |, ><||URL |Available from: |Available at: |Available online: |Retrieved from |[Online]. Available: |"
    "Disponível em: |Retrieved {month} {day}, {held}, from >{url}<||{ACCESS}>>"
    "<.|.|.|.|.|.|.|.|.|.|.|.|||. {NOTE}|. {NOTE}|. <{day}|{day}, {day}|{day}, {day}, {day}>>",
    ACCESS=". Accessed {day} {month} {held}| (accessed on {day} {month} {held})|. Accessed: {held}-{day}-{day}|"
    " [cited {held} {month} {day}]|, last accessed {month} {day}, {held}",
    NOTE="[CrossRef]|[CrossRef] [PubMed]|[PubMed]|PMID: {number}{number}|Epub {held} {month} {day}.|(in press).|"
    "(Cited on page {day}.)|ISSN {number}-{number}.|(In Chinese)|To appear.|MR{number}{number}|"
    "[Google Scholar]|PubMed Abstract Publisher Full Text|arXiv:{held}.0{number}",
)
_ONCE = frozenset("year pages volume issue place publisher".split())
_MONTHS = "January February March April May June July August September October November December".split()
_SERVERS = ("CoRR", "CoRR", "arXiv", "ArXiv", "bioRxiv", "medRxiv", "arXiv e-prints")
_TAG_OF = {"preprints": "venue", "server": "venue"} | {tag: tag for tag in TAGS}

# The first name and the later ones; how initials are written; what parts two names, and the last two.
_NAME_STYLES = {
    ("F G", "F G", "AB", ", ", (", ", ", ", ", ", ", ", " and ", " & ")): 30,
    ("F, G", "F, G", "A. B.", ", ", (", ", ", & ", ", and ", " and ", " & ")): 14,
    ("F, G", "F, G", "A.B.", ", ", (", ", ", ", ", and ", " and ", " & ", " et ", " y ")): 9,
    ("F, G", "F, G", "A.B.", "; ", ("; ", "; ", "; and ", " e ")): 8,
    ("F G", "F G", "A.B.", ", ", (", ", " and ", " & ")): 4,
    ("F, G", "F, G", "AB", ", ", (", ", " and ")): 1,
    ("G F", "G F", "A. B.", ", ", (", ", ", and ", " and ", " & ", " und ")): 12,
    ("G F", "G F", "A.B.", ", ", (", ", " and ", " et ")): 4,
    ("G F", "G F", "AB", ", ", (", ", ", and ")): 1,
    ("G F", "G F", "full", ", ", (", and ", ", and ", " and ", ", ", " & ")): 12,
    ("F, G", "G F", "A. B.", ", ", (", and ", " and ", " & ")): 2,
    ("F, G", "G F", "full", ", ", (", and ", " and ", " & ", " y ")): 3,
    ("F, G", "F, G", "full", ", ", (", and ", " and ")): 2,
    ("F, G", "F, G", "full", "; ", ("; ", " / ", " und ")): 2,
    ("F", "F", "AB", ", ", (" and ", " & ")): 0.4,
}
_ET_AL = (", et al.", ", et al.", " et al.", " et al.", " et al", "; et al.", " u. a.", ", and others")
_DASHES = ("———", "——", "—", "---", "______", "–––––")


def printed(work: MadeUpWork, random: Random) -> list[EntryPart]:
    values = work.fields | {
        "authors": "",
        "sep": random.choice((". ", ". ", ", ")),
        "month": random.choice(_MONTHS)[: random.choice((3, 9))],
        "day": str(random.randint(1, 28)),
        "two": f"{random.randint(1, 12):02}",
        "held": work.fields["year"],
        "number": str(random.randint(10, 9999)),
        "preprints": "arXiv preprint",
        "server": random.choice(_SERVERS),
    }
    values |= {"editors": ""} if work.editors else {}
    values |= _respelled(work, random)
    styles = _type_styles(work, random)
    has_full_names = not (work.authors[0].given or "A").isupper()
    shares = [share * (3 * has_full_names if "full" in style else 1) for style, share in _NAME_STYLES.items()]
    (name_style,) = random.choices(list(_NAME_STYLES), shares)
    parts: list[EntryPart] = []
    for text, name in _ENTRY.expand(work.kind.upper(), values, random, _ONCE):
        if name == "authors" and random.random() < 0.015:
            parts.append(EntryPart(random.choice(_DASHES)))
        elif name == "authors":
            parts += [part._replace(style=styles["authors"]) for part in _names(work.authors, *name_style, random)]
        elif name == "editors":
            parts += [EntryPart(part.text) for part in _names(work.editors, *name_style, random)]
        elif name == "title" and not styles.get("title") and random.random() < 0.15:
            parts += _with_italic_words(text, random)
        else:
            if parts and not name and text[0] in ".,; " and parts[-1].text in (". ", ", ", "; "):
                parts.pop()  # the field between the two is missing
            is_closed = parts and parts[-1].text.endswith((".", "?", "!")) and text.startswith(".")
            tag = _TAG_OF.get(name or "", "other")
            parts.append(EntryPart(text[1:] if is_closed else text, (tag,), styles.get(tag, 0)))
    return parts


def _with_italic_words(title: str, random: Random) -> list[EntryPart]:
    """As the name of a species is."""
    words = re.findall(r"\S+ *", title)
    starts = random.choices(range(len(words)), k=random.randint(1, 2))
    italic = {start + step for start in starts for step in range(random.randint(1, 2))}
    runs = groupby(enumerate(words), key=lambda word: word[0] in italic)
    return [
        EntryPart("".join(word for _, word in run), ("title",), Style.ITALIC.value * is_italic)
        for is_italic, run in runs
    ]


def initials_of(given: str) -> list[str]:
    """Both "Ann-Marie B." and "A-MB" give "A-M" and "B"."""
    capitals = "".join(letter for letter in given if letter.isupper() or letter == "-")
    return re.findall(r"[^-](?:-[^-])?", capitals) or [given]


def _respelled(work: MadeUpWork, random: Random) -> dict[str, str]:
    fields, chance = dict(work.fields), random.random()
    if "pages" in fields:
        ends = fields["pages"].split("-")[: 1 if random.random() < 0.1 else 2]
        fields["pages"] = random.choice(("–", "–", "–", "–", "-", "-", " – ")).join(ends)
    if chance < 0.12:
        fields["title"] = re.sub(r"\b[a-z](?=[a-z]{3})", lambda letter: letter[0].upper(), fields["title"])
    elif chance < 0.125:
        fields["title"] = fields["title"].upper()
    if "venue" in fields and random.random() < (0.2 if work.kind == "inproceedings" else 0.04):
        fields["venue"] = fields["venue"][0] + fields["venue"][1:].lower()  # as Google Scholar writes it
    for name in ("doi", "url"):
        if name in fields and random.random() < 0.15:  # broken at the end of a line
            at = random.randrange(len(fields[name]))
            fields[name] = f"{fields[name][:at]} {fields[name][at:]}"
    return fields


def _type_styles(work: MadeUpWork, random: Random) -> dict[str, int]:
    def sometimes(style: Style, share: float) -> int:
        return style.value if random.random() < share else 0

    if random.random() < 0.35:
        return {"authors": 0}
    title = sometimes(Style.ITALIC, 0.1 if "venue" in work.fields or work.kind == "preprint" else 0.75)
    return {
        "authors": sometimes(Style.BOLD, 0.05),
        "title": title or sometimes(Style.BOLD, 0.08),
        "venue": sometimes(Style.ITALIC, 0.1 if title else 0.95),
        "volume": sometimes(Style.BOLD, 0.35) or sometimes(Style.ITALIC, 0.3),
        "year": sometimes(Style.BOLD, 0.12),
    }


def _names(
    people: list[Name], first: str, later: str, initials: str, between: str, lasts: tuple[str, ...], random: Random
) -> list[EntryPart]:
    is_cut, in_capitals = random.random() < 0.15, random.random() < 0.04
    parts: list[EntryPart] = []
    for place, person in enumerate(people):
        if place:
            parts.append(EntryPart(random.choice(lasts) if place == len(people) - 1 and not is_cut else between))
        if not person.given:
            return [EntryPart(person.family, ("organisation",))]
        family = EntryPart(person.family.upper() if in_capitals else person.family, ("family",))
        given = EntryPart(_given(person.given, initials), ("given",))
        parts += [{"F": family, "G": given}.get(symbol, EntryPart(symbol)) for symbol in (later if place else first)]
        if random.random() < 0.005:
            parts.append(EntryPart(random.choice((" Jr", ", Jr.", " 3rd", " III"))))
    if is_cut:
        parts.append(EntryPart(random.choice(_ET_AL)))
    return parts


def _given(given: str, form: str) -> str:
    if form == "full" and not given.isupper():
        return given
    letters = initials_of(given)
    if form == "AB":
        return "".join(letters)
    return ("" if form == "A.B." else " ").join(f"{each.replace('-', '.-')}." for each in letters)
