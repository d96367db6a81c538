"""The true Document of a compiled paper. Like a parsed one, it holds only what is printed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from paperparts.core.document import Block, Caption, Document, Figure, Mention, Page, Region, Role, Source
from paperparts.core.labels import Label
from paperparts.core.licences import printed_licence
from paperparts.core.numbering import caption_prefix
from paperparts.core.record import Metadata, Person, Reference
from paperparts.generator.blocks import true_blocks
from paperparts.generator.content import Affiliation, Author, Content
from paperparts.generator.grammar import Speaker
from paperparts.generator.labels import Drawn, Labelled
from paperparts.generator.parts import LISTING, PaperPart
from paperparts.generator.references import printed_fields
from paperparts.generator.text import letters

_ABSTRACT_LABEL = re.compile(r"^(?:Abstract|ABSTRACT|Summary|SUMMARY)[\s:.—|]*")


def true_document(
    source: Source,
    paper: Content,
    speaker: Speaker,
    sizes: list[tuple[float, float]],
    drawn: list[Drawn],
    labels: list[Labelled],
) -> Document:
    blocks = true_blocks(drawn, labels)
    parts = {each.part.id: each.part for each in drawn if each.part}
    metadata = _metadata(paper, speaker, blocks)
    abstract = "\n\n".join(block.text for block in blocks if block.role == "abstract")
    titles = {letters(block.text): block.text for block in reversed(blocks) if block.role == "title"}
    return Document(
        source=source,
        title=": ".join(
            titles.get(letters(each.plain()), each.plain()) for each in (paper.title, paper.subtitle) if each
        ),
        authors=[f"{person.given or ''} {person.family}".strip() for person in metadata.people],
        abstract=_ABSTRACT_LABEL.sub("", abstract) or None,
        metadata=metadata,
        labels=[str(label) for label in Label],
        page_count=len(sizes),
        pages=[_page(number, size, labels) for number, size in enumerate(sizes)],
        blocks=blocks,
        figures=list(_figures(blocks, parts, {each.part.id for each in drawn if each.part and each.object.is_image})),
        references=list(_references(blocks, parts)),
        warnings=[],
    )


def _page(number: int, size: tuple[float, float], labels: list[Labelled]) -> Page:
    own = (each for each in labels if each.page == number)
    regions = [Region(Label.TEXT if each.label == LISTING else each.label, each.box, 1.0) for each in own]
    return Page(number=number, width=size[0], height=size[1], unit="point", text_source="pdf", regions=regions)


def _references(blocks: list[Block], parts: dict[str, PaperPart]) -> Iterator[Reference]:
    for block in blocks:
        if (part := parts.get(block.id)) and part.reference:
            yield printed_fields(replace(part.reference, id=block.id), block.text)


def _figures(blocks: list[Block], parts: dict[str, PaperPart], with_images: set[str]) -> Iterator[Figure]:
    captions: dict[str, Block] = {}
    mentions: dict[str, list[Mention]] = defaultdict(list)
    section = None
    for block in blocks:
        section = block.text if block.role == "heading" else section
        if (part := parts.get(block.id)) and part.caption_of:
            captions.setdefault(part.caption_of.id, block)
        elif block.role in ("paragraph", "list_item"):
            for target in {target for span in block.spans if span.style == "mention" for target in span.targets}:
                mentions[target].append(Mention(block.text, section))
    for block in blocks:
        if block.role not in ("figure", "table"):
            continue
        caption = captions.get(block.id)
        prefix = caption_prefix(caption.text) if caption else None
        yield Figure(
            id=block.id,
            kind="figure" if block.role == "figure" else "table",
            number=prefix.number if prefix else None,
            page=block.regions[0].page,
            box=block.regions[0].box,
            continued=block.regions[1:],
            caption=_caption(caption) if caption else None,
            mentions=mentions[block.id],
            words=block.words or [],
            raster=block.id in with_images,
        )


def _caption(block: Block) -> Caption:
    first, *others = block.regions
    return Caption(block.text, first.page, first.box, others)


def _metadata(paper: Content, speaker: Speaker, blocks: list[Block]) -> Metadata:
    def text_of(*roles: Role) -> str:
        return "\n".join(block.text for block in blocks if block.role in roles)

    venue, year, volume, issue, pages, doi = (
        speaker.say(rule).plain() for rule in ("Journal", "Year", "Volume", "Issue", "Pages", "Doi")
    )
    notices, addresses, names = text_of("notice", "furniture"), text_of("affiliation"), letters(text_of("authors"))
    sources = "\n".join(line for line in notices.split("\n") if letters(venue) in letters(line))

    def if_printed(value: str, text: str, pattern: str = r"\b{}\b") -> str | None:
        return value if value and re.search(pattern.format(re.escape(value)), text.replace("–", "-")) else None

    printed = [
        number
        for number, place in enumerate(paper.affiliations)
        if letters((place.institution or place.line).plain()) in letters(addresses)
    ]
    people = [
        Person(
            given=given or None,
            family=author.family,
            affiliations=[printed.index(number) for number in author.affiliations if number in printed],
            email=if_printed(author.email.plain(), addresses),
        )
        for author in paper.authors
        if (given := _printed_given_name(author, names)) is not None
    ]
    return Metadata(
        doi=doi if doi.lower() in "".join(notices.lower().split()) else None,
        year=int(year) if year.isdecimal() and if_printed(year, notices) else None,
        venue=venue if sources else None,
        volume=if_printed(volume, sources),
        issue=if_printed(issue, sources, r"\({}\)"),
        pages=if_printed(pages.replace("–", "-"), sources),
        language=paper.language,
        licence=printed_licence(notices.split("\n")),
        keywords=[keyword.plain() for keyword in paper.keywords] if text_of("keywords") else [],
        affiliations=[_as_printed(paper.affiliations[number], addresses) for number in printed],
        people=people,
    )


def _printed_given_name(author: Author, names: str) -> str | None:
    """In full or as an initial; None if the author is not among the letters `names`."""
    return next(
        (given for given in (author.given, f"{author.given[:1]}.") if letters(given + author.family) in names), None
    )


def _as_printed(place: Affiliation, addresses: str) -> str:
    """A short form has only the institution."""
    return ", ".join(line.plain() for line in place.lines if letters(line.plain()) in letters(addresses))
