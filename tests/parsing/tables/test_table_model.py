import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paperparts.core.errors import InputError
from paperparts.parsing.tables.content import TableContent
from paperparts.parsing.tables.models import load_table_model
from paperparts.parsing.tables.slots import TextLines
from paperparts.parsing.training.tables.checking import checked, fitted_logistic
from paperparts.parsing.training.tables.examples import Compositor
from paperparts.parsing.training.tables.manuscripts import read_manuscripts
from paperparts.parsing.training.tables.settings import TableSettings

ARTICLE = """<article><body><table-wrap><table>
<thead><tr><th rowspan="2">Plot</th><th colspan="2">Water held</th></tr><tr><th>May</th><th>June</th></tr></thead>
<tbody><tr><td colspan="3"><hr/></td></tr><tr><td colspan="3"><bold>Terraces</bold></td></tr>
<tr><td>&#x2003;Upper wall, which was rebuilt after the floods of that year</td><td>14.5</td><td>8.2</td></tr>
<tr><td>Lower wall</td><td>15.3<break/>(2.1)</td><td/></tr></tbody>
</table></table-wrap></body></article>"""


@pytest.fixture
def articles(tmp_path):
    (tmp_path / "article.xml").write_text(ARTICLE)
    return tmp_path


def content_of(corners, rules=()):
    boxes = np.array([(x, y - 7, x + width, y + 2) for x, y, width in corners], float)
    count, rules = len(boxes), np.array(rules, float).reshape(-1, 4)
    turned = np.arange(count) % 11 == 10
    return TableContent(
        ["12"] * count, boxes, boxes[:, 3] - 2, np.full(count, 10.0), np.zeros(count, int), turned, rules, rules
    )


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 200), st.integers(0, 60)), min_size=1, max_size=40),
    st.lists(st.tuples(*[st.integers(0, 300)] * 4), max_size=4),
)
def test_any_words_are_each_in_one_cell_and_cells_never_overlap(corners, rules):
    rules = [(x, y, x + width, y + height // 100) for x, y, width, height in rules]
    found = load_table_model().tables(content_of(corners, rules))
    words = [word for table in found for own in (table.notes, *(cell.words for cell in table.cells)) for word in own]
    assert sorted(words) == list(range(len(corners)))
    for table in found:
        places = [
            (cell.row + down, cell.column + across)
            for cell in table.cells
            for down in range(cell.row_span)
            for across in range(cell.column_span)
        ]
        assert len(places) == len(set(places)) >= len(table.cells) and 0 <= table.confidence <= 1
        assert table.cells == sorted(table.cells, key=lambda cell: cell[:2])


def test_the_slots_of_a_huge_table_are_bounded():
    lines = TextLines(
        content_of([(40 * column, 12 * row, 20) for row in range(2000) for column in range(row % 50, 200, 50)])
    )
    assert lines.count == 2000 and lines.count * len(lines.possible_cuts()) <= 60_000


def test_a_file_that_is_no_table_model_is_refused(tmp_path):
    (tmp_path / "tables.onnx").write_text("weights")
    with pytest.raises(InputError, match="cannot load the table model"):
        load_table_model(tmp_path / "tables.onnx").tables(content_of([(0, 0, 10)]))


def test_a_manuscript_keeps_what_a_page_would_show(articles):
    ((table,),) = read_manuscripts(articles)
    assert [(entry.row, entry.column, entry.row_span, entry.column_span) for entry in table if entry.row < 3] == [
        (0, 0, 2, 1), (0, 1, 1, 2), (1, 1, 1, 1), (1, 2, 1, 1), (2, 0, 1, 3),
    ]  # fmt: skip
    assert table[5].is_indented and table[-1].paragraphs == [[("15.3", 0)], [("(2.1)", 0)]]
    (articles / "article.xml").write_text("<article/>")
    with pytest.raises(InputError, match="no JATS article with a table"):
        read_manuscripts(articles)


def test_the_shipped_model_reads_most_tables_that_are_set_and_doubts_the_rest(articles):
    scores, confidences = checked(load_table_model(), Compositor(*read_manuscripts(articles)), 150, seed=1)
    assert scores.mean() > 0.9 and confidences[scores < 0.8].mean() < confidences[scores == 1].mean() - 0.2


def test_examples_depend_on_their_seed_alone(articles):
    compositor = Compositor(*read_manuscripts(articles))
    for seed in range(60):
        one, other = (compositor.example(random.Random(seed)) for _ in range(2))
        assert all(map(np.array_equal, one, other)) and np.isfinite(one.features).all()


def test_a_logistic_fit_finds_the_line_that_made_the_outcomes():
    dice = np.random.default_rng(0)
    values = dice.normal(-3, 2, 5000)
    outcomes = dice.random(5000) < 1 / (1 + np.exp(1.5 * values + 3))
    assert fitted_logistic(values, outcomes) == pytest.approx([-1.5, -3], abs=0.25)


def test_training_writes_a_model_that_can_be_used(articles):
    from paperparts.parsing.training.tables.train import train_tables

    weights = train_tables(articles, articles / "run", TableSettings(tables=12, checks=8, steps=2, width=8, depth=1))
    found = load_table_model(weights).tables(content_of([(0, 0, 10), (50, 0, 10), (0, 12, 10)]))
    assert sum(len(cell.words) for table in found for cell in table.cells) == 3
    assert 0 <= json.loads((articles / "run/scores.json").read_text())["table cells"] <= 1
