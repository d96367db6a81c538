import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperparts.core.arrays import components, membership, order_within, previous
from paperparts.core.geometry import Box, as_array, points_within, turned
from paperparts.core.order import reading_order
from paperparts.reading.graphics import touching

boxes = st.builds(lambda x, y, w, h: Box(x, y, x + w, y + h), *[st.integers(0, 100)] * 2, *[st.integers(1, 40)] * 2)


def groups_by_search(count, linked):
    group = [None] * count
    for start in range(count):
        number, waiting = len(set(group) - {None}), [start] * (group[start] is None)
        while waiting:
            node = waiting.pop()
            group[node] = number
            waiting += [other for other in range(count) if group[other] is None and linked(node, other)]
    return group


@given(st.lists(st.tuples(st.integers(-3, 300), st.floats(allow_nan=False))))
def test_the_quick_array_functions_agree_with_numpys(rows):
    groups, values = np.array([row[0] for row in rows], int), np.array([row[1] for row in rows])
    assert order_within(groups, values).tolist() == np.lexsort((values, groups)).tolist()
    assert previous(values).tolist() == np.roll(values, 1).tolist()
    assert membership([1, 7, 40])(groups).tolist() == np.isin(groups, [1, 7, 40]).tolist()


@given(boxes, boxes)
def test_iou_counts_unit_squares(first, second):
    a, b = ({(x, y) for x in range(box.x0, box.x1) for y in range(box.y0, box.y1)} for box in (first, second))
    assert first.iou(second) == pytest.approx(len(a & b) / len(a | b))


@given(st.lists(boxes), st.integers(0, 3))
def test_turning_back_restores_boxes(some, turns):
    size = (300, 200) if turns % 2 else (200, 300)
    assert (turned(turned(as_array(some), turns, 200, 300), -turns, *size) == as_array(some)).all()


def test_a_clockwise_turn_takes_the_top_left_to_the_top_right():
    assert turned(as_array([Box(0, 0, 10, 20)]), 1, 200, 300).tolist() == [[280, 0, 300, 10]]


@given(st.lists(boxes), st.lists(boxes))
def test_points_within_finds_every_pair(some, others):
    found = set(zip(*points_within(as_array(some), as_array(others)[:, :2]), strict=True))
    pairs = [
        (i, j)
        for i, b in enumerate(some)
        for j, p in enumerate(others)
        if b.x0 <= p.x0 <= b.x1 and b.y0 <= p.y0 <= b.y1
    ]
    assert found == set(pairs)


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), max_size=25))
def test_components_match_a_search(edges):
    first, second = np.array(edges, dtype=int).reshape(-1, 2).T
    assert components(20, first, second).tolist() == groups_by_search(
        20, lambda a, b: (a, b) in edges or (b, a) in edges
    )


@given(st.lists(boxes, min_size=1, max_size=20))
def test_touching_joins_boxes_that_meet_and_no_others(some):
    spread = [Box(10 * b.x0, 10 * b.y0, 10 * b.x1, 10 * b.y1) for b in some]
    found = touching(as_array(spread))
    expected = np.array(groups_by_search(len(some), lambda a, b: max(spread[a].gaps(spread[b])) <= 0))
    assert ((found[:, None] == found) == (expected[:, None] == expected)).all()


@given(st.permutations(range(8)))
def test_columns_are_read_one_by_one_even_where_both_pause(shuffled):
    page = [
        Box(50, 40, 550, 60),
        *(Box(x, y, x + 240, y + 90) for x in (50, 310) for y in (100, 200)),
        Box(50, 320, 550, 400),
        *(Box(x, 420, x + 240, 700) for x in (50, 310)),
    ]
    assert [shuffled[index] for index in reading_order([page[index] for index in shuffled])] == list(range(8))
