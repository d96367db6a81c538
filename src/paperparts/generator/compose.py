"""Write the content of one paper from a grammar."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from paperparts.core.record import Name, Reference
from paperparts.generator.content import (
    Affiliation,
    Artwork,
    Author,
    BodyElement,
    CitedWork,
    CodeListing,
    Content,
    Float,
    FloatKind,
    FloatPair,
    Formula,
    Heading,
    Items,
    Paragraph,
    Tabular,
)
from paperparts.generator.dice import Dice
from paperparts.generator.grammar import Grammar, Speaker
from paperparts.generator.material import Material
from paperparts.generator.text import Cite, CrossReference, Inline, Math, Note, Styled, Text
from paperparts.generator.visuals.figures import make_figure
from paperparts.generator.visuals.formulas import display_rows, inline_formula
from paperparts.generator.visuals.listings import make_listing
from paperparts.generator.visuals.tables import make_table

# Each part of a paper, with the chance that it is there and how much mathematics it has.
_PARTS = {
    "introduction": (1.0, 0.2),
    "background": (0.4, 1.2),
    "related_work": (0.4, 0.1),
    "model": (0.95, 2.0),
    "implementation": (0.5, 0.5),
    "evaluation": (0.95, 0.4),
    "discussion": (0.5, 0.2),
    "conclusion": (0.9, 0.0),
}
_KINDS_OF_WORK: tuple[Literal["article", "proceedings", "book"], ...] = (*("article",) * 3, "proceedings", "book")
_WIDE_CUTOUT = 300  # points


class Composer:
    def __init__(self, grammar: Grammar, dice: Dice, material: Material) -> None:
        self._dice = dice
        self._rates = grammar.rates
        self._cutouts = material.cutouts
        self._formulas = material.formulas
        self._float_counts = {
            "figure": dice.randint(1, dice.pick(3, 4, 9)),
            "table": dice.randint(1, dice.pick(2, 3, 6)),
        }
        self._reference_count = dice.pick(dice.randint(6, 25), dice.randint(15, 45))
        self._raster_share, self._lead_share = dice.pick(0.0, 0.2, 0.5, 1.0), dice.pick(0.0, 0.0, 0.1, 0.4)
        self.files: dict[str, bytes] = {}
        self._theorems = 0
        self.speaker = Speaker(
            grammar,
            dice,
            {
                "cite": lambda: self._cite(dice.pick(1, 1, 1, 2, 3), names_author=False),
                "cite_author": lambda: self._cite(1, names_author=True),
                "figure": lambda: CrossReference("figure", dice.randint(1, self._float_counts["figure"])),
                "table": lambda: CrossReference("table", dice.randint(1, self._float_counts["table"])),
                "math": lambda: Math(inline_formula(dice)),
            },
        )

    def paper(self) -> Content:
        dice, say = self._dice, self.speaker.say
        authors = dice.pick(1, 2, 2, 3, 3, 4, 4, 5, 6, 8, dice.randint(7, 22))
        places = dice.randint(1, min(authors, 3 + authors // 2, 9))
        body = [
            element for part, (chance, _) in _PARTS.items() if dice.chance(chance) for element in self._section(part)
        ]
        appendix = [element for _ in range(dice.pick(0, 0, 0, 1, 2)) for element in self._section("appendix")]
        floats = self._floats()
        late = dice.randint(0, len(floats) // 2) if appendix else 0
        statement_headings = dict.fromkeys(say("statement_heading") for _ in range(dice.pick(0, 1, 1, 2, 5)))
        return Content(
            title=say("title").capitalised(),
            subtitle=say("subtitle").capitalised() if dice.chance(0.1) else Text(),
            authors=tuple(self._author(number, places) for number in range(authors)),
            affiliations=tuple(
                Affiliation(say("department"), say("institution"), say("address")) for _ in range(places)
            ),
            abstract_parts=self._abstract(),
            highlights=tuple(self.speaker.sentences("finding", 1) for _ in range(dice.randint(3, 5))),
            keywords=tuple(say("keyword") for _ in range(dice.randint(3, 7))),
            body=self._with_floats(body, floats[: len(floats) - late]),
            statements=tuple(
                (heading, self.speaker.sentences("statement", dice.randint(1, 3))) for heading in statement_headings
            ),
            references=tuple(self._reference() for _ in range(self._reference_count)),
            appendix=self._with_floats(appendix, floats[len(floats) - late :]),
            files=self.files,
        )

    def _cite(self, count: int, names_author: bool) -> Cite:
        return Cite(tuple(sorted(self._dice.sample(range(self._reference_count), count))), names_author)

    def _author(self, number: int, places: int) -> Author:
        dice, say = self._dice, self.speaker.say
        given = say("given_name").plain() + (f" {say('letter').plain()}." if dice.chance(0.3) else "")
        first = number if number < places else dice.randrange(places)
        affiliations = dict.fromkeys([first, dice.randrange(places) if dice.chance(0.2) else first])
        return Author(given, say("family_name").plain(), say("email"), tuple(affiliations))

    def _abstract(self) -> tuple[tuple[str, Text], ...]:
        dice, speaker = self._dice, self.speaker
        if dice.chance(0.75):
            count = dice.pick(1, 1, 1, 1, 2, 3)
            return tuple(("", speaker.sentences("abstract", dice.randint(6, 12) // count)) for _ in range(count))
        labels = dict.fromkeys(speaker.say("abstract_part").plain() for _ in range(5))
        return tuple((label, speaker.sentences("abstract", dice.randint(1, 4))) for label in labels)

    def _section(self, part: str) -> Iterator[BodyElement]:
        dice, say = self._dice, self.speaker.say
        yield Heading(say(f"{part}_heading").capitalised(), 1)
        subsections = 0 if part in ("introduction", "conclusion") else dice.pick(0, 0, 0, 2, 2, 3, 4)
        if not subsections or dice.chance(0.5):
            yield from self._passage(part, 1 if subsections else dice.randint(2, 4))
        level = 1
        for _ in range(subsections):
            level = level + 1 if level == 1 or (level < 4 and dice.chance(0.3)) else dice.pick(2, level)
            yield Heading(say("subheading").capitalised(), level)
            yield from self._passage(part, dice.pick(1, 1, 2, 3))

    def _passage(self, part: str, paragraphs: int) -> Iterator[BodyElement]:
        dice, rates = self._dice, self._rates
        weight = _PARTS.get(part, (1, 2.0))[1]
        for _ in range(paragraphs):
            prose = self._prose(part)
            if dice.chance(0.08):
                yield Paragraph((Text.of(prose, " ", self.speaker.sentences("list_opening", 1)),))
                yield self._items()
            else:
                yield Paragraph(self._with_formulas(prose, part, rates.formulas * weight))
            if dice.chance(rates.theorems * weight):
                yield from self._theorem()
            if dice.chance(rates.listings * weight):
                yield make_listing(dice, self.speaker)
            if dice.chance(0.008):
                yield from (make_table(dice, self.speaker, wide=False) for _ in range(dice.pick(1, 1, 2, 3)))
            if dice.chance(0.012):
                yield Paragraph((Text.of("“", self.speaker.sentences("aside", dice.randint(1, 3)), "”"),), "quotation")

    def _prose(self, part: str) -> Text:
        dice, speaker = self._dice, self.speaker
        pieces: list[Inline | Text] = []
        if dice.chance(self._lead_share):
            lead = speaker.say("subheading").capitalised().plain() + dice.pick(".", ".", ":", "")
            pieces += [Styled(lead, "bold" if dice.chance(0.8) else "italic"), " "]
        for _ in range(dice.pick(1, 2, 3, 4, 4, 5, 6, 7, 9, 12)):
            sentence = speaker.sentences(part, 1)
            pieces.append(self._emphasised(sentence) if dice.chance(0.1) else sentence)
            if dice.chance(self._rates.footnotes / 4):
                pieces.append(Note(speaker.sentences("note", 1)))
            pieces.append(" ")
        return Text.of(*pieces[:-1])

    def _emphasised(self, sentence: Text) -> Text:
        first = sentence.pieces[0]
        if not isinstance(first, str) or not (match := re.search(r"\w{6,}( \w{4,})?", first)):
            return sentence
        styled = Styled(match[0], "italic" if self._dice.chance(0.7) else "code" if self._dice.chance(0.5) else "bold")
        return Text.of(first[: match.start()], styled, first[match.end() :], *sentence.pieces[1:])

    def _with_formulas(self, prose: Text, part: str, rate: float) -> tuple[Text | Formula, ...]:
        dice, speaker = self._dice, self.speaker
        runs: list[Text | Formula] = []
        while dice.chance(min(rate, 0.7) / (1 + len(runs) / 4)):
            opening = speaker.sentences("formula_opening", 1) if prose.plain().endswith(".") else Text()
            rows = (dice.choice(self._formulas),) if self._formulas else display_rows(dice)
            runs += [Text.of(prose, " ", opening), Formula(rows, dice.chance(0.65))]
            if dice.chance(0.25):
                return tuple(runs)
            prose = speaker.say("formula_closing")
            if prose.plain().endswith(".") and (more := dice.pick(0, 0, 1, 2, 4)):
                prose = Text.of(prose, " ", speaker.sentences(part, more))
        return (*runs, prose)

    def _theorem(self) -> Iterator[Paragraph]:
        dice, speaker = self._dice, self.speaker
        self._theorems += 1
        name = Styled(f"{speaker.say('theorem_kind').plain()} {self._theorems}{dice.pick('.', '')}", "bold")
        statement = Text.of(name, " ", speaker.sentences("theorem", dice.randint(1, 3)))
        yield Paragraph(self._with_formulas(statement, "theorem", 0.45), "theorem")
        if dice.chance(0.5):
            proof = Text.of(Styled("Proof.", "italic"), " ", speaker.sentences("model", dice.randint(1, 4)))
            yield Paragraph(self._with_formulas(proof, "model", 0.6), "proof")

    def _items(self) -> Items:
        dice, speaker = self._dice, self.speaker
        rule, led, nested = (dice.pick("item", "item", "item", "keyword"), dice.chance(0.25), dice.pick(0, 0, 0, 0.3))

        longest = dice.pick(1, 1, 1, 2, 5) if rule == "item" else 1

        def item() -> Text:
            lead = (Styled(speaker.say("keyword").capitalised().plain() + ":", "bold"), " ") if led else ()
            return Text.of(*lead, speaker.sentences(rule, dice.randint(1, longest)))

        return Items(
            tuple((item(), (item(), item()) if dice.chance(nested) else ()) for _ in range(dice.randint(2, 6))),
            numbered=dice.chance(0.4),
        )

    def _floats(self) -> list[Float | FloatPair]:
        dice = self._dice
        kinds: list[FloatKind] = ["figure"] * self._float_counts["figure"]
        for _ in range(self._float_counts["table"]):
            kinds.insert(dice.randint(0, len(kinds)), "table")
        floats: list[Float | FloatPair] = []
        for place, kind in enumerate(kinds):
            made = self._float(kind, kinds[: place + 1].count(kind))
            last = floats[-1] if floats else None
            if isinstance(last, Float) and last.shape == made.shape == "narrow" and dice.chance(0.25):
                floats[-1] = FloatPair((last, made))
            else:
                floats.append(made)
        return floats

    def _float(self, kind: FloatKind, number: int) -> Float:
        dice, speaker = self._dice, self.speaker
        body, wide = self.float_body(kind)
        sideways = wide and isinstance(body, Tabular) and body.height < 22 and dice.chance(0.08)
        details = dice.pick(0, 0, 1, 2, 3, 5, 9) if kind == "figure" else dice.pick(0, 0, 0, 1, 3)
        notes = dice.pick(0, 0, 0, 1, 2, 3) if kind == "table" else 0
        return Float(
            kind,
            number,
            title=Text.of(speaker.sentences("caption_title", 1), "." if details or dice.chance(0.6) else ""),
            details=speaker.sentences("caption", details),
            body=body,
            notes=tuple(speaker.sentences("table_note", dice.pick(1, 1, 2, 4)) for _ in range(notes)),
            shape="sideways" if sideways else "wide" if wide else "narrow",
        )

    def float_body(self, kind: FloatKind) -> tuple[Artwork | Tabular | CodeListing, bool]:
        """And whether it is wide."""
        dice, speaker = self._dice, self.speaker
        wide, cutouts = dice.chance(0.45), [cutout for cutout in self._cutouts if cutout.kind == kind]
        if cutouts:
            cutout = dice.choice(cutouts)
            name = f"picture-{len(self.files)}{cutout.suffix}"
            self.files[name] = cutout.read()
            return Artwork(rf"\includegraphics[width={cutout.size[0]:.1f}bp]{{{name}}}"), cutout.size[0] > _WIDE_CUTOUT
        if kind == "table":
            return make_table(dice, speaker, wide), wide
        if dice.chance(0.07):  # what its caption calls a figure is one
            text = make_listing(dice, speaker, headed=False) if dice.chance(0.5) else make_table(dice, speaker, wide)
            return text, wide
        return make_figure(dice, speaker, wide, dice.chance(self._raster_share), self.files), wide

    def _with_floats(self, elements: list[BodyElement], floats: list[Float | FloatPair]) -> tuple[BodyElement, ...]:
        """Floats go between elements, in order, but never straight after a heading or before a list."""
        places = [
            place
            for place in range(1, len(elements) + 1)
            if not isinstance(elements[place - 1], Heading)
            and not (place < len(elements) and isinstance(elements[place], Items))
        ]
        # Few places make floats pile up on one page, as they do in a section of results.
        crowded = self._dice.choices(places, k=self._dice.pick(2, 4, 50)) if places else []
        chosen = sorted(self._dice.choice(crowded) for _ in floats)
        for place, floating in reversed(list(zip(chosen, floats, strict=True))):
            elements.insert(place, floating)
            if (
                isinstance(floating, Float)
                and floating.shape == "narrow"
                and self._dice.chance(4 * self._rates.listings)
            ):
                elements.insert(place, make_listing(self._dice, self.speaker))  # a template may set them side by side
        return tuple(elements)

    def _reference(self) -> CitedWork:
        dice, say = self._dice, self.speaker.say
        kind = dice.choice(_KINDS_OF_WORK)
        count, first_page = dice.pick(1, 2, 2, 3, 3, 4, 6, 9), dice.randint(1, 2400)
        fields = Reference(
            id="",
            authors=[Name(given=say("given_name").plain(), family=say("family_name").plain()) for _ in range(count)],
            title=say(dice.pick("caption_title", "subheading", "clause")).capitalised().plain(),
            year=int(say("year").plain()),
            doi=say("doi").plain(),
        )
        if kind == "book":
            return CitedWork(replace(fields, publisher=say("publisher").plain()), kind)
        fields = replace(
            fields,
            venue=say("journal" if kind == "article" else "venue").plain(),
            volume=str(dice.randint(1, 140)),
            issue=str(dice.randint(1, 12)) if dice.chance(0.6) else None,
            pages=f"{first_page}-{first_page + dice.randint(3, 20)}",
        )
        return CitedWork(fields, kind)
