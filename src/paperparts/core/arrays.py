"""Array types, and operations on groups of rows that NumPy has no single call for."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def ranges(starts: Ints, counts: Ints) -> Ints:
    """The concatenation of `range(start, start + count)` for each pair."""
    offsets: Ints = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return offsets + np.arange(len(offsets))


def changes(values: NDArray[Any]) -> Mask:
    """True at the first element and wherever one differs from the one before."""
    changed = np.ones(len(values), dtype=bool)
    changed[1:] = values[1:] != values[:-1]
    return changed


def previous(values: NDArray[Any]) -> NDArray[Any]:
    """The element before each; for the first, the last. Quicker than np.roll."""
    return np.concatenate([values[-1:], values[:-1]])


def membership(members: Iterable[int]) -> Callable[[Ints], Mask]:
    """np.isin for the same few small numbers above 0, with its table built once."""
    table = np.append(np.bincount(list(members)) > 0, False)
    return lambda values: table.take(values, mode="clip")


def order_within(groups: Ints, values: Floats) -> Ints:
    """np.lexsort((values, groups)). Complex numbers sort the same way in one pass, quick if it is nearly done."""
    keys = np.empty(len(groups), complex)
    keys.real, keys.imag = groups, values
    return keys.argsort(kind="stable")


def best_per_group(groups: Ints, costs: Floats) -> Ints:
    """The index of the cheapest row of each group, in order of group."""
    order = order_within(groups, costs)
    return order[changes(groups[order])]


def group_medians(groups: Ints, values: Floats) -> Floats:
    """The upper median of each group; groups are numbered from 0 without gaps."""
    counts = np.bincount(groups)
    return values[order_within(groups, values)][np.cumsum(counts) - counts + counts // 2]


def split_by_group(groups: Ints) -> list[Ints]:
    """The indices of each group's rows, in order of group."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(changes(groups[order]))[1:]) if len(order) else []


def roots(parents: Ints) -> Ints:
    """Follow each node of a forest to its root, which is its own parent."""
    while ((grandparents := parents[parents]) != parents).any():
        parents = grandparents
    return parents


def components(count: int, first: Ints, second: Ints) -> Ints:
    """Number the connected components of a graph with edges (first, second), by their lowest node."""
    root: Ints = np.arange(count)
    while (apart := root[first] != root[second]).any():
        first, second = root[first[apart]], root[second[apart]]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        root = roots(root)
    numbers: Ints = np.cumsum(root == np.arange(count)) - 1
    return numbers[root]
