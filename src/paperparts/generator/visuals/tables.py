"""The cells of tables: of numbers, of clinical counts, and of prose."""

from collections.abc import Callable, Sequence

from paperparts.generator.content import Tabular, TabularCell
from paperparts.generator.dice import Dice
from paperparts.generator.grammar import Speaker
from paperparts.generator.text import Styled, Text


def make_table(dice: Dice, speaker: Speaker, wide: bool) -> Tabular:
    if not wide and dice.chance(0.1):
        return _notation(dice, speaker)
    return _prose(dice, speaker, wide) if dice.chance(0.3) else _numbers(dice, speaker, wide)


def _numbers(dice: Dice, speaker: Speaker, wide: bool) -> Tabular:
    columns = dice.randint(3, 9) if wide else dice.randint(1, 4)
    makers = [_number_maker(dice, speaker)] * columns
    if dice.chance(0.5):
        makers = [_number_maker(dice, speaker) for _ in range(columns)]
    subheadings, blanks, bold = dice.pick(0, 0, 0.2), dice.pick(0, 0, 0.15), dice.pick(0, 0.12)
    stub = dice.pick("label", "label", "keyword", "axis", "int", "math")

    def cell(make: Callable[[], Text]) -> Text:
        if dice.chance(blanks):
            return Text.of(dice.pick("", "", "–", "NA"))
        text = make()
        return Text.of(Styled(text.plain(), "bold")) if dice.chance(bold) and text.plain() else text

    rows: list[tuple[Text, ...]] = []
    for _ in range(dice.pick(dice.randint(2, 6), dice.randint(3, 12), dice.randint(3, 12), dice.randint(12, 32))):
        if dice.chance(subheadings):
            rows.append((speaker.say("keyword").capitalised(),))
        rows.append((speaker.say(stub).capitalised(), *map(cell, makers)))
    groups: tuple[tuple[Text, int], ...] = ()
    if columns >= 2 and dice.chance(0.3):
        spans = (columns // 2, columns - columns // 2) if columns >= 4 else (columns,)
        groups = ((Text(), 1), *((speaker.say("keyword").capitalised(), span) for span in spans))
    heading = dice.pick("label", "acronym", "measure")
    return _tabular([speaker.say(heading).capitalised() for _ in range(columns + 1)], rows, groups, dice.chance(0.5))


def _tabular(
    header: Sequence[Text],
    rows: Sequence[Sequence[Text]],
    groups: Sequence[tuple[Text, int]] = (),
    indents: bool = False,
) -> Tabular:
    """`groups` are above the header, with the columns that each spans. A row of one cell is a subheading."""
    cells, column = [], 0
    for text, span in groups:
        cells.append(TabularCell(0, column, text, column_span=span, is_header=True))
        column += span
    top, width, is_under_subheading = bool(groups), max(map(len, rows)), False
    cells += [TabularCell(int(top), column, text, is_header=True) for column, text in enumerate(header)]
    for number, row in enumerate(rows, top + bool(header)):
        if len(row) < width:
            cells.append(TabularCell(number, 0, row[0], column_span=width))
            is_under_subheading = True
        else:
            is_indented = indents and is_under_subheading
            cells += [TabularCell(number, at, text, is_indented=is_indented and not at) for at, text in enumerate(row)]
    return Tabular(tuple(cells))


def _notation(dice: Dice, speaker: Speaker) -> Tabular:
    """Symbols and their meanings, with no header: the first row is like the others."""
    meanings = [speaker.say(dice.pick("subheading", "keyword")) for _ in range(dice.randint(4, 14))]
    return _tabular((), [(speaker.say("math"), meaning) for meaning in meanings])


def _number_maker(dice: Dice, speaker: Speaker) -> Callable[[], Text]:
    top, digits = dice.pick(1, 10, 100, 100), dice.randint(1, 3)

    def number() -> str:
        return f"{dice.uniform(0, top):.{digits}f}"

    return dice.pick(
        lambda: Text.of(number()),
        lambda: Text.of(number()),
        lambda: Text.of(number()),
        lambda: Text.of(f"{number()} ± {number()}"),
        lambda: Text.of(f"{dice.randint(0, 400)} ({dice.uniform(0, 99):.1f})"),
        lambda: Text.of(f"{number()} ({number()}–{number()})"),
        lambda: Text.of(f"{dice.randint(1, 10 ** dice.randint(1, 5)):,}"),
        lambda: Text.of(dice.pick("<0.001", f"0.{dice.randint(10, 99)}", f"0.0{dice.randint(1, 4)}*")),
        lambda: Text.of(dice.pick("Yes", "No", "+", "×")),
        lambda: speaker.say(dice.pick("label", "math")),
    )


def _prose(dice: Dice, speaker: Speaker, wide: bool) -> Tabular:
    rules = [dice.pick("label", "keyword", "cite_author")]
    rules += [dice.pick("cell", "cell", "item", "keyword", "int") for _ in range(dice.randint(1, 4 if wide else 2))]
    if dice.chance(0.1):
        rules = ["item"]
    bullet = dice.pick("", "", "", "• ", "– ", "number")

    def cell(rule: str, row: int) -> Text:
        mark = f"{row + 1}. " if bullet == "number" else bullet
        return Text.of(mark if rule == "item" else "", speaker.say(rule).capitalised())

    header = [speaker.say("property").capitalised() for _ in rules]
    return _tabular(header, [[cell(rule, row) for rule in rules] for row in range(dice.randint(2, 9 if wide else 6))])
