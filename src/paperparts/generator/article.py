"""The content of a paper from a real article. The grammar makes up only what JATS lacks: figures and page furniture."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal
from xml.etree.ElementTree import Element

import msgspec

from paperparts.core.errors import InputError
from paperparts.core.record import Metadata, Name
from paperparts.formats.jats.article import abstract_parts, article_meta, metadata_of, type_cross_references
from paperparts.formats.jats.files import parse_article
from paperparts.formats.jats.references import printed_parts, reference_of
from paperparts.formats.jats.text import plain_text
from paperparts.generator.article_body import NO_ARTWORK, BodyReader, mentionable
from paperparts.generator.article_text import ArticleText
from paperparts.generator.compose import Composer
from paperparts.generator.content import (
    Affiliation,
    Author,
    BodyElement,
    CitedWork,
    Content,
    Credit,
    Float,
    Paragraph,
    Tabular,
)
from paperparts.generator.dice import Dice
from paperparts.generator.escape import printable
from paperparts.generator.grammar import Speaker
from paperparts.generator.text import Cite, CrossReference, Note, Styled, Text, letters

_MOST_AUTHORS, _MOST_AFFILIATIONS, _MOST_KEYWORDS = 40, 18, 12  # that a first page has room for
_LONGEST_NOTICE, _LONGEST_STATEMENT = 900, 1500  # characters
_SUBTITLE_SHARE = 0.3  # of titles with a colon, which are set as a title and a subtitle
_AFTER_ABSTRACT = re.compile(r"(?i)key ?words|supplementary|graphical")
_SUMMARIES = re.compile("teaser|summary|highlights|precis|lay|key-points|synopsis")


def article_content(name: str, xml: bytes, dice: Dice, speaker: Speaker) -> Content:
    """Its figures have no artwork yet. From now on `speaker` gives the article's own journal, licence and so on."""
    article = parse_article(name, xml)
    type_cross_references(article)
    meta, facts = article_meta(article), metadata_of(article)
    works = tuple(filter(None, map(_cited_work, article.iter("ref"))))
    footnotes = {note.get("id", ""): note for note in article.findall("back//fn")}
    text = ArticleText(works, mentionable(article), footnotes)
    reader = BodyReader(article, text)
    title, subtitle = _titles(meta, text, dice)
    body = [element for section in article.findall("body") for element in reader.elements(section)]
    authors, affiliations = _people(facts, speaker)
    for lacking, what in ((not letters(title.plain()), "title"), (not authors, "authors"), (not body, "body")):
        if lacking:
            raise InputError(f"{name} has no {what} that pdflatex can set")
    for group in article.findall("floats-group"):
        body = _among(body, list(reader.floats(group)))
    appendix = [element for group in article.findall("back/app-group") for element in reader.elements(group)]
    _lend_words(speaker, article, facts)
    speaker.keep("title", title)
    return Content(
        title=title,
        subtitle=subtitle,
        authors=authors,
        affiliations=affiliations,
        abstract_parts=tuple(_abstract(meta, text)),
        keywords=tuple(Text.of(printable(keyword)) for keyword in facts.keywords[:_MOST_KEYWORDS]),
        highlights=_highlights(meta, body, text),
        body=tuple(body),
        statements=tuple(_statements(article, text)),
        references=works,
        appendix=tuple(appendix),
        files={},
        cites_by_name=text.cites_by_name,
        language=facts.language or "en",
        credit=_credit(name, meta, facts),
    )


def illustrated(paper: Content, composer: Composer) -> Content:
    def filled(element: BodyElement) -> BodyElement:
        if not isinstance(element, Float) or element.body is not NO_ARTWORK:
            return element
        body, wide = composer.float_body("figure")
        if isinstance(body, Tabular):  # a figure that is a made-up table would cite works that the article lacks
            body = replace(body, cells=tuple(replace(cell, text=_bare(cell.text)) for cell in body.cells))
        is_long = len(element.details.plain()) > _LONGEST_NOTICE
        return replace(element, body=body, shape="wide" if wide or is_long else "narrow")

    body, appendix = (tuple(map(filled, elements)) for elements in (paper.body, paper.appendix))
    return replace(paper, body=body, appendix=appendix, files=composer.files)


def _credit(name: str, meta: Element, facts: Metadata) -> Credit:
    names = ", ".join(f"{person.given or ''} {person.family}".strip() for person in facts.people)
    source = " ".join(str(each) for each in (facts.venue, facts.volume, facts.pages, facts.year) if each)
    parts = (names, plain_text(meta.find("title-group/article-title")), source)
    rights = plain_text(meta.find("permissions/copyright-statement"))
    licence = facts.licence or plain_text(meta.find("permissions/license")) or None
    return Credit(name, ". ".join(part.rstrip(".") for part in (*parts, rights) if part), facts.doi, licence)


def _titles(meta: Element, text: ArticleText, dice: Dice) -> tuple[Text, Text]:
    title, subtitle = (_bare(text.of(meta.find(f"title-group/{tag}"))) for tag in ("article-title", "subtitle"))
    for place, piece in enumerate(title.pieces):
        if isinstance(piece, str) and ": " in piece and not subtitle and dice.chance(_SUBTITLE_SHARE):
            before, _, after = piece.partition(": ")
            return Text.of(*title.pieces[:place], before), Text.of(after, *title.pieces[place + 1 :]).capitalised()
    return title, subtitle


def _bare(text: Text) -> Text:
    """For a place where nothing may be cited or noted."""
    return Text.of(*(piece for piece in text.pieces if not isinstance(piece, Cite | CrossReference | Note)))


def _people(facts: Metadata, speaker: Speaker) -> tuple[tuple[Author, ...], tuple[Affiliation, ...]]:
    people = [person for person in facts.people if letters(printable(person.family))][:_MOST_AUTHORS]
    used = sorted({number for person in people for number in person.affiliations} or {0})[:_MOST_AFFILIATIONS]
    places = [_affiliation(facts.affiliations[number]) for number in used if facts.affiliations]
    authors = tuple(
        Author(
            printable(person.given or ""),
            printable(person.family),
            Text.of(printable(person.email or f"{letters(person.family)[:12]}@{speaker.say('Domain').plain()}")),
            tuple(used.index(number) for number in person.affiliations if number in used) or (0,),
        )
        for person in people
    )
    made_up = Affiliation(*map(speaker.say, ("department", "institution", "address")))
    return authors, tuple(place if letters(place.line.plain()) else made_up for place in places) or (made_up,)


def _affiliation(address: str) -> Affiliation:
    parts = printable(address)[:_LONGEST_NOTICE].split(", ")
    first = int(len(parts) > 3)
    last = max(len(parts) - 2, first + 1)
    return Affiliation(*(Text.of(", ".join(line)) for line in (parts[:first], parts[first:last], parts[last:])))


def _abstract(meta: Element, text: ArticleText) -> Iterator[tuple[str, Text]]:
    kinds = (None, "structured", "normal")
    abstract = next((each for each in meta.findall("abstract") if each.get("abstract-type") in kinds), Element(""))
    for label, paragraph in abstract_parts(abstract):
        words = text.of(paragraph)
        lead = words.pieces[0] if words else None
        if not label and isinstance(lead, Styled) and lead.style == "bold" and lead.text.endswith(":"):
            label, words = lead.text[:-1], Text.of(*words.pieces[1:])
        if _AFTER_ABSTRACT.search(label):
            return
        if words:
            yield "" if letters(label) == "abstract" else printable(label), words


def _highlights(meta: Element, body: list[BodyElement], text: ArticleText) -> tuple[Text, ...]:
    """Those of its summary; without one, the first sentences of its last paragraphs."""
    summaries = [each for each in meta.findall("abstract") if _SUMMARIES.search(each.get("abstract-type", ""))]
    own = [text.of(part.paragraph) for summary in summaries for part in abstract_parts(summary)]
    prose = [each.runs[0] for each in body if isinstance(each, Paragraph) and isinstance(each.runs[0], Text)]
    sentences = [each for words in own for each in words.sentences()] or [words.sentences()[0] for words in prose[-5:]]
    return tuple(_bare(each) for each in sentences if 0 < len(each.plain()) < _LONGEST_NOTICE / 3)[:5]


def _among(body: list[BodyElement], floats: list[Float]) -> list[BodyElement]:
    """Each goes after the first paragraph that mentions it or a later one, or else at the end."""
    merged: list[BodyElement] = []
    for element in body:
        merged.append(element)
        if isinstance(element, Paragraph):
            pieces = [piece for run in element.runs if isinstance(run, Text) for piece in run.pieces]
            reached = {piece.kind: piece.number for piece in pieces if isinstance(piece, CrossReference)}
            merged += [each for each in floats if each.number <= reached.get(each.kind, 0)]
            floats = [each for each in floats if each.number > reached.get(each.kind, 0)]
    return [*merged, *floats]


def _statements(article: Element, text: ArticleText) -> Iterator[tuple[Text, Text]]:
    for back in article.findall("back/*"):
        if back.tag not in ("ack", "notes", "sec"):
            continue
        for section in back.iter():
            title = _bare(text.of(section.find("title"))) or Text.of("Acknowledgements" * (section.tag == "ack"))
            words = Text.join(" ", filter(None, map(text.of, section.findall("p"))))
            if title.plain() and 0 < len(words.plain()) <= _LONGEST_STATEMENT:
                yield Text.of(title.plain().rstrip(".: ")), words


def _cited_work(ref: Element) -> CitedWork | None:
    fields = reference_of(ref)
    texts = {name: getattr(fields, name) for name in fields.__struct_fields__ if name != "id"}
    fields = msgspec.structs.replace(
        fields, **{name: printable(value) for name, value in texts.items() if isinstance(value, str)}
    )
    names = [Name(given=printable(each.given or "") or None, family=printable(each.family)) for each in fields.authors]
    fields = msgspec.structs.replace(fields, authors=[name for name in names if name.family])
    kind: Literal["article", "book"] = "article" if fields.venue else "book"
    if parts := printed_parts(ref):
        wording = Text.of(*(printable(part.text) for part in parts))
    elif fields.authors and fields.title and (fields.venue or fields.publisher):
        return CitedWork(fields, kind)
    else:
        wording = Text.of(printable(" ".join(" ".join(each.itertext()) for each in ref if each.tag != "label")))
    wording = Text.of(" ".join(wording.plain().split())[:_LONGEST_STATEMENT])
    return CitedWork(fields, kind, wording) if letters(wording.plain()) else None


def _lend_words(speaker: Speaker, article: Element, facts: Metadata) -> None:
    meta = article_meta(article)

    def found(*paths: str) -> str:
        return " ".join(filter(None, (plain_text(meta.find(path)) for path in paths)))

    correspondence = Element("corresp")
    for own in meta.findall("author-notes/corresp")[:1]:
        correspondence.text = " ".join([own.text or "", *(each.tail or "" for each in own if each.tag == "label")])
        correspondence.extend(each for each in own if each.tag != "label")
    words = {
        "Journal": facts.venue,
        "Doi": facts.doi,
        "Year": str(facts.year or ""),
        "Volume": facts.volume,
        "Issue": facts.issue,
        "Pages": (facts.pages or "").replace("-", "–"),
        "Family": facts.people[0].family,
        "Publisher": plain_text(article.find("front/journal-meta//publisher-name")),
        "article_type": found("article-categories/subj-group[@subj-group-type='heading']/subject"),
        "licence": found("permissions/copyright-statement", "permissions/license"),
        "funding": found("funding-group/funding-statement"),
        "correspondence": plain_text(correspondence).lstrip("*∗⁎ "),
    }
    for rule, value in words.items():
        if value and (kept := printable(value).strip()) and len(kept) <= _LONGEST_NOTICE:
            speaker.keep(rule, Text.of(kept))
