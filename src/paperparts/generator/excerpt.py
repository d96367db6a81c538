"""A few pages of a paper: all its front matter and headings, and a little of everything else."""

from collections.abc import Iterator
from dataclasses import replace

from paperparts.generator.content import BodyElement, Content, Float, FloatPair, Heading, Items, Paragraph, Tabular
from paperparts.generator.dice import Dice
from paperparts.generator.grammar import Speaker
from paperparts.generator.text import Cite, Inline, Note, Styled, Text, TypeStyle

_WHOLE_PARAGRAPHS = 2  # the opening ones, which an abstract has to be told from
# Articles have few of these, so an excerpt adds some.
_LIST_SHARE, _COMPOUNDS_SHARE = 0.07, 0.02  # of sections
_NOTES_SHARE = 0.15  # of papers
_TABLE_ROWS, _LIST_ITEMS = 14, 5


def excerpt(paper: Content, dice: Dice, speaker: Speaker) -> Content:
    works = paper.references[: dice.randint(3, 10)]
    cutter = _Cutter(dice, speaker, len(works))
    return replace(
        paper,
        abstract_parts=tuple((label, cutter.recited(text)) for label, text in paper.abstract_parts),
        body=tuple(cutter.shortened(paper.body)),
        statements=tuple((heading, cutter.opening(text, 2)) for heading, text in paper.statements),
        references=works,
        appendix=tuple(cutter.shortened(paper.appendix)),
    )


class _Cutter:
    def __init__(self, dice: Dice, speaker: Speaker, references: int) -> None:
        self._speaker, self._note_share = speaker, 0.5 * dice.chance(_NOTES_SHARE)
        self._dice, self._references, self._paragraphs = dice, references, 0
        self._floats_left = {"figure": dice.pick(0, 1, 1), "table": dice.pick(0, 1)}

    def shortened(self, elements: tuple[BodyElement, ...]) -> Iterator[BodyElement]:
        dice, left = self._dice, 2  # paragraphs of this section
        for element in elements:
            match element:
                case Heading():
                    left = dice.pick(1, 1, 1, 2)
                    yield replace(element, text=self.recited(element.text))
                case Paragraph(runs=(Text() as prose, *more)) if left > 0 or self._paragraphs < _WHOLE_PARAGRAPHS:
                    left, self._paragraphs = left - 1, self._paragraphs + 1
                    is_whole = self._paragraphs <= _WHOLE_PARAGRAPHS or bool(more)
                    runs = [self._shortened_prose(prose, is_whole), *more[:2]]
                    yield replace(element, runs=tuple(self.opening(r, 8) if isinstance(r, Text) else r for r in runs))
                case Paragraph(runs=(Text() as prose, *_)) if left == 0:
                    left, sentences = -1, self.recited(prose).sentences()[: dice.randint(2, _LIST_ITEMS)]
                    if len(sentences) > 1 and dice.chance(_LIST_SHARE):
                        yield Items(tuple((sentence, ()) for sentence in sentences), numbered=dice.chance(0.4))
                    elif dice.chance(_COMPOUNDS_SHARE):
                        yield from self._compounds()
                case Items():
                    items = [(self.opening(own, 2), tuple(map(self.recited, nested))) for own, nested in element.items]
                    yield replace(element, items=tuple(items[:_LIST_ITEMS]))
                case Float():
                    yield from self._float(element)
                case FloatPair():
                    yield from self._float(element.floats[0])

    def _shortened_prose(self, prose: Text, is_whole: bool) -> Text:
        """What is cut may become a footnote."""
        sentences, count = prose.sentences(), 8 if is_whole else self._dice.pick(1, 1, 2, 2, 3, 5)
        kept, cut = Text.join(" ", sentences[:count]), Text.join(" ", sentences[count : count + 3])
        has_notes = any(isinstance(piece, Note) for piece in cut.pieces)
        return Text.of(kept, Note(cut)) if cut and not has_notes and self._dice.chance(self._note_share) else kept

    def _compounds(self) -> Iterator[Paragraph]:
        """Paragraphs that open with an emphasised name, as run-in headings do."""
        dice, say = self._dice, self._speaker.say
        style: TypeStyle = "italic" if dice.chance(0.65) else "bold"
        stop = dice.pick(". ", ": ", " ")
        for number in range(1, dice.randint(3, 6)):
            name = Styled(say("compound").capitalised().plain(), style)
            yield Paragraph((Text.of(name, " (", Styled(str(number), "bold"), ")", stop, say("assay").capitalised()),))

    def opening(self, text: Text, sentences: int) -> Text:
        return self.recited(Text.join(" ", text.sentences()[:sentences]))

    def recited(self, text: Text) -> Text:
        """With citations of the references that are left."""
        return Text.of(*map(self._recited, text.pieces))

    def _recited(self, piece: Inline) -> Inline:
        if isinstance(piece, Note):
            return Note(self.recited(piece.text))
        if not isinstance(piece, Cite):
            return piece
        if piece.wording:
            return piece if max(piece.references) < self._references else piece.wording
        return replace(piece, references=tuple(sorted({number % self._references for number in piece.references})))

    def _float(self, element: Float) -> Iterator[Float]:
        if not self._floats_left[element.kind]:
            return
        self._floats_left[element.kind] -= 1
        body = element.body
        if isinstance(body, Tabular):
            top = [cell for cell in body.cells if cell.row < _TABLE_ROWS]
            cut = (replace(cell, row_span=min(cell.row_span, _TABLE_ROWS - cell.row)) for cell in top)
            body = Tabular(tuple(replace(cell, text=self.recited(cell.text)) for cell in cut))
        yield replace(
            element,
            title=self.recited(element.title),
            details=self.opening(element.details, 3),
            body=body,
            notes=tuple(map(self.recited, element.notes)),
        )
