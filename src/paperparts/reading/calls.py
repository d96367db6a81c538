"""Call a PDFium function once per row of an array.

A page takes some 15,000 calls. With `map` as the loop, no Python code runs per call, and with arguments that are
converted beforehand, ctypes needs less than half the time.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import cycle, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pypdfium2 import raw

from paperparts.core.arrays import Ints

Argument = int | Ints  # a plain integer is the same in every call

_SCRATCH_ROWS = 512


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


@cache
def function(name: str, converts: bool = True) -> Any:
    """The PDFium function of that name, with integers for pointers."""
    original = getattr(raw, name)
    # As a result, c_void_p would turn NULL into None.
    arguments = (ctypes.c_void_p if hasattr(kind, "contents") else kind for kind in original.argtypes)
    result = ctypes.c_size_t if hasattr(original.restype, "contents") else original.restype
    return ctypes.PYFUNCTYPE(result, *(arguments if converts else ()))(address(original))


def results(name: str, *arguments: Argument, dtype: DTypeLike = np.int64) -> NDArray[Any]:
    """The return value of each call."""
    return np.fromiter(_calls(name, arguments), dtype, _count(arguments))


def outputs(name: str, *arguments: Argument, dtype: DTypeLike, width: int, struct: bool = False) -> NDArray[Any]:
    """What each call writes to its last parameters: `width` pointers, or one struct of `width` fields."""
    scratch, pointers = _scratch(np.dtype(dtype), width)
    calls = _calls(name, arguments, *map(cycle, pointers[:1] if struct else pointers))
    table = np.empty((_count(arguments), width), dtype)
    for start in range(0, len(table), _SCRATCH_ROWS):
        scratch.fill(0)  # a call that fails writes nothing
        deque(islice(calls, _SCRATCH_ROWS), maxlen=0)
        table[start : start + _SCRATCH_ROWS] = scratch[: len(table) - start]
    return table


@cache
def _scratch(dtype: np.dtype[Any], width: int) -> tuple[NDArray[Any], list[list[object]]]:
    """A table, and for each column the pointers to its cells. PDFium's lock guards it too."""
    table = np.zeros((_SCRATCH_ROWS, width), dtype)
    cells = range(table.ctypes.data, table.ctypes.data + table.nbytes, table.itemsize)
    return table, [list(map(ctypes.c_void_p.from_param, cells[column::width])) for column in range(width)]


def _count(arguments: tuple[Argument, ...]) -> int:
    return next(len(argument) for argument in arguments if not isinstance(argument, int))


def _calls(name: str, arguments: tuple[Argument, ...], *pointers: Iterable[object]) -> Iterator[int]:
    unconverting: Callable[..., int] = function(name, converts=False)
    return map(unconverting, *map(_converted, function(name).argtypes, arguments), *pointers)


def _converted(kind: Any, argument: Argument) -> Iterable[object]:
    if isinstance(argument, int):
        return repeat(kind.from_param(argument))
    values: list[int] = argument.tolist()
    return values if kind is ctypes.c_int else map(kind.from_param, values)
