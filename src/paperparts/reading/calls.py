"""Call a PDFium function once per row of an array.

A page takes some 15,000 calls. With handles as plain integers, results written straight into NumPy
memory and `map` as the loop, no Python code runs per call.
"""

import ctypes
from collections.abc import Callable, Iterable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pypdfium2 import raw

from paperparts.core.arrays import Ints

Argument = int | range | Ints  # a plain integer is the same in every call


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


@cache
def function(name: str) -> Callable[..., int]:
    """The PDFium function of that name, with integers for pointers."""
    original = getattr(raw, name)
    # c_void_p is the quickest to convert, but as a result it would turn NULL into None.
    arguments = (ctypes.c_void_p if hasattr(kind, "contents") else kind for kind in original.argtypes)
    result = ctypes.c_size_t if hasattr(original.restype, "contents") else original.restype
    bound: Callable[..., int] = ctypes.PYFUNCTYPE(result, *arguments)(address(original))
    return bound


def results(name: str, *arguments: Argument, dtype: DTypeLike = np.int64) -> NDArray[Any]:
    """The return value of each call."""
    return np.array(list(map(function(name), *map(_values, arguments))), dtype=dtype)


def outputs(name: str, *arguments: Argument, dtype: DTypeLike, width: int, struct: bool = False) -> NDArray[Any]:
    """What each call writes to its last parameters: `width` pointers, or one struct of `width` fields."""
    count = next(len(argument) for argument in arguments if not isinstance(argument, int))
    table = np.zeros((count, width), dtype=dtype)
    start, step = table.ctypes.data, width * table.itemsize
    pointers = [
        range(start + field * table.itemsize, start + table.nbytes, step) for field in range(1 if struct else width)
    ]
    list(map(function(name), *map(_values, arguments), *pointers))
    return table


def _values(argument: Argument) -> Iterable[int]:
    if isinstance(argument, int):
        return repeat(argument)
    return argument if isinstance(argument, range) else argument.tolist()
