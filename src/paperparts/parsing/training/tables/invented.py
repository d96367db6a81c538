"""Tables of the kinds that JATS articles lack: results as in computing papers, and statistics as in reports."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from paperparts.core.page import Style
from paperparts.parsing.training.tables.manuscripts import CellParagraph, Entry, Manuscript, compacted, paragraphs_of

_NAMES = "base large small ours full ResNet BERT ViT-B LSTM CNN GPT SVM Baseline Random Oracle Human top-1".split()
_MEASURES = "Acc. F1 P R AP mAP BLEU PSNR SSIM FID Params FLOPs Time Avg. Dev Test EM Loss N d k 1 5 10 % Total".split()
_UNITS = ("(%)", "(s)", "(ms)", "↑", "↓", "(M)", "(n = 40)", "($)", "(000s)", "[dB]", "(in millions)")
_SETTINGS = "kernel booster gamma eta epochs dropout optimizer max_depth batch_size lr seed layers tol warmup".split()
_SYMBOLS = "x y w n d K P λ σ(·) (x,y) W(x) J(θ) O(n) f(x) θ R(W) [0,1] {1,…,n} ‖x‖".split()
_BLANKS = ("–", "-", "—", "n/a", "N/A", "..", "*", "†", ":")


class Phrases:
    """Real heads, row labels and sentences to draw on."""

    def __init__(self, tables: list[Manuscript]) -> None:
        entries = [entry for table in tables for entry in table]
        wordy = [entry for entry in entries if any(map(str.isalpha, entry.paragraphs[0][0][0]))] or entries
        self.heads = [each.paragraphs for each in wordy if each.is_header and _length(each) < 12]
        self.labels = [each.paragraphs for each in wordy if not (each.is_header or each.column) and _length(each) < 14]
        self.prose = [each.paragraphs for each in wordy if _length(each) > 6]
        for pool in (self.heads, self.labels, self.prose):
            pool += [] if pool else [entry.paragraphs for entry in wordy]


def invented_table(phrases: Phrases, dice: random.Random) -> Manuscript:
    is_results, stubs = dice.random() < 0.55, dice.choice((1, 1, 1, 2, 2, 3))
    is_prose = dice.random() < 0.3
    names = dice.choice((_SETTINGS, _SYMBOLS)) if dice.random() < (0.3 if is_prose else 0.08) else None
    stubs = 1 if is_prose and dice.random() < 0.7 else stubs
    tree = [[dice.choice((1, 2, 2, 3, 3, 4, 5))] * dice.choice((1, 1, 1, 1, 2)) for _ in range(dice.randint(1, 4))]
    if is_prose or dice.random() < 0.45:
        tree = [[1] for _ in range(dice.randint(1, 3) if is_prose else dice.choice((1, 2, 3, 3, 4, 5, 6, 8, 11)))]
    elif dice.random() < 0.5:
        tree = [tree[0]] * len(tree)
    while sum(map(sum, tree)) > 14:
        tree = tree[:-1]

    family = dice.choice(_NAMES) + " "

    def head() -> list[CellParagraph]:
        if dice.random() < (0.3 if is_results else 0.85):
            return dice.choice(phrases.heads)
        name, unit = dice.choice(_MEASURES), dice.choice(_UNITS) * (dice.random() < 0.3)
        name = "# " * (dice.random() < 0.08) + name
        return paragraphs_of(name, unit) if dice.random() < 0.3 else paragraphs_of(f"{name} {unit}")

    def label() -> list[CellParagraph]:
        if names:
            return paragraphs_of(dice.choice(names), style=int(Style.MATH | Style.ITALIC) * (names is _SYMBOLS))
        if is_results and dice.random() < 0.7:
            ending = dice.choice(
                ("", "", f"-{dice.randint(1, 152)}", f" [{dice.randint(1, 60)}]", " (Li et al., 2020)")
            )
            return paragraphs_of(dice.choice(("", "", "", family, "+ ", "w/o ")) + dice.choice(_NAMES) + ending)
        return dice.choice(phrases.labels)

    entries = list(_header(tree, stubs, head, dice))
    new_maker = partial(_prose, phrases, bool(names), dice) if is_prose else partial(_values, dice)
    makers = [new_maker()]
    for _ in range(sum(map(sum, tree)) - 1):
        makers.append(makers[-1] if dice.random() < 0.65 and not is_prose else new_maker())
    top = max(entry.end_row for entry in entries)
    return compacted([*entries, *_body(top, stubs, makers, label, 3 if is_prose and not names else 6, dice)])


def _header(
    tree: list[list[int]], stubs: int, head: Callable[[], list[CellParagraph]], dice: random.Random
) -> Iterator[Entry]:
    """`tree` has, for each top heading, the number of columns under each of its subheadings."""
    depth = max(1 + (sum(branch) > 1) + (len(branch) > 1 and branch[0] > 1) for branch in tree)
    are_years, leaves = dice.random() < 0.15, [head() for _ in range(5)]
    is_spanning, has_corner = dice.random() < 0.7, dice.random() < 0.8

    def lone(column: int, row: int, text: list[CellParagraph]) -> Entry:
        return Entry(row if is_spanning else depth - 1, column, text, depth - row if is_spanning else 1, is_header=True)

    yield from (lone(column, 0, head()) for column in range(stubs * has_corner))
    column = stubs
    for branch in tree:
        if sum(branch) > 1:
            yield Entry(0, column, head(), 1, sum(branch), is_header=True)
        for count in branch:
            is_nested = len(branch) > 1 and count > 1
            if is_nested:
                yield Entry(1, column, head(), 1, count, is_header=True)
            for place in range(count):
                text = paragraphs_of(str(1990 + column)) if are_years else leaves[place] if count > 1 else head()
                yield lone(column, (sum(branch) > 1) + is_nested, text)
                column += 1


def _body(
    row: int,
    stubs: int,
    makers: list[Callable[[], list[CellParagraph]]],
    label: Callable[[], list[CellParagraph]],
    longest_group: int,
    dice: random.Random,
) -> Iterator[Entry]:
    width, sparse = stubs + len(makers), dice.choice((0, 0, 0, 0, 0.05, 0.15, 0.5))
    has_titles, is_indented = stubs == 1 and dice.random() < 0.25, dice.random() < 0.5
    title_span, is_spanning = dice.choice((1, 1, width, width, width - 1)), dice.random() < 0.8
    title_style, shared = dice.choice((0, Style.BOLD, Style.ITALIC)), dice.choice((0, 0, 0, 0, 0, 0.08))
    equal = dice.choice((0, dice.randint(2, longest_group)))
    for _ in range(dice.randint(1, 5)):
        count = equal or dice.randint(1, longest_group)
        if has_titles:
            title = [[(word, int(title_style)) for word, _ in words] for words in label()]
            yield Entry(row, int(1 < title_span < width), title, 1, title_span)
            row += 1
        for column in range(stubs - 1):
            step = count if column == 0 else dice.choice([each for each in (1, 2, 3) if count % each == 0])
            yield from (Entry(at, column, label(), step if is_spanning else 1) for at in range(row, row + count, step))
        tall = {column for column in range(stubs, width) if dice.random() < shared}
        yield from (Entry(row, column, makers[column - stubs](), count) for column in tall)
        for _ in range(count):
            yield Entry(row, stubs - 1, label(), is_indented=has_titles and is_indented)
            column = stubs
            while column < width:
                span = dice.randint(1, width - column) if not tall and dice.random() < shared else 1
                if column not in tall and dice.random() >= sparse:
                    yield Entry(row, column, makers[column - stubs](), 1, span)
                column += span
            row += 1
    if dice.random() < 0.15:
        yield Entry(row, 0, paragraphs_of(dice.choice(("Total", "Average", "All"))), 1, dice.choice((1, stubs)))
        yield from (Entry(row, stubs + at, maker()) for at, maker in enumerate(makers))


def _prose(phrases: Phrases, is_terse: bool, dice: random.Random) -> Callable[[], list[CellParagraph]]:
    """What makes the cells of a column of sentences or of lists. Terse ones are short, and start in lower case."""
    if dice.random() < 0.2:
        return _values(dice)
    most_items = 1 if is_terse else dice.choice((1, 1, 2, 4))
    bullet = dice.choice(("•", "•", "•", "-", "–", "", "", "\uf0b7", "{}.", "({})"))
    pool = dice.choice((phrases.prose, phrases.prose, phrases.labels))

    def item(number: int) -> CellParagraph:
        (first, style), *rest = dice.choice(pool)[0][: dice.randint(2, 9) if is_terse else 36 // most_items]
        start = [(bullet.format(number), 0)] if bullet and most_items > 1 else []
        return [*start, (first.lower() if is_terse else first, style), *rest]

    return lambda: [item(number + 1) for number in range(dice.randint(1, most_items))]


def _values(dice: random.Random) -> Callable[[], list[CellParagraph]]:
    """What makes the cells of a column of numbers, marks or names."""
    digits, decimals, spread = dice.choice((0, 1, 2, 2, 2, 3, 5, 7)), dice.choice((0, 1, 1, 2, 2, 3)), dice.random()
    point, thousands = dice.choice(((".", ","), (".", ","), (".", ""), (",", " "), (",", "."), (".", " ")))
    plain = ("{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}%", "{} %", "${}", "$ {}", "{}M", "({})")
    paired = (
        "{} ± {}",
        "{} ±{}",
        "{}±{}",
        "{} ({})",
        "{} / {}",
        "{}\n({})",
        "{} [{}, {}]",
        "{} × {}",
        "{}–{}",
        "{} s",
        "{{{}, {}}}",
    )
    form = dice.choice(plain if dice.random() < 0.75 else paired)
    marks = (
        dice.choice((["✓", "✗"], ["Yes", "No"], ["X"], ["+", "−"], _NAMES, _SETTINGS)) if dice.random() < 0.14 else None
    )
    blanks, blank, negatives = dice.choice((0, 0, 0.1, 0.3)), dice.choice(_BLANKS), dice.choice((0, 0, 0, 0.3))

    def number() -> str:
        value = dice.uniform(0.1, 1) * 10 ** (digits - (dice.random() * 2 if spread < 0.5 else 0))
        text = f"{value:_.{decimals * (digits < 4)}f}".replace(".", point).replace("_", thousands)
        return "−" * (dice.random() < negatives) + text

    def cell() -> list[CellParagraph]:
        if marks or dice.random() < blanks:
            return paragraphs_of(dice.choice(marks) if marks else blank)
        text = form.format(*(number() for _ in range(form.count("{}"))))
        return paragraphs_of(*text.split("\n"), style=int(Style.BOLD) * (dice.random() < 0.08))

    return cell


def _length(entry: Entry) -> int:
    return sum(map(len, entry.paragraphs))
