"""Find the binary grid that a block's floats lie on, and set aside the few that are too fine.

A float of magnitude 2ᵉ⁻¹ or more is a multiple of 2ᵉ⁻⁵³. So one tiny value would
force a fine grid, and long integers, on its whole column. Such *strays* are left
out, to be added to the totals one by one.
"""

import struct
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import compress
from math import frexp

from .._exact.column import FLOATS, Column

DEPTH = 40  # A float this many bits below its column's norm would lengthen all the others.

_AT_CUTOFF = 127  # so that the marks are ASCII unless there is a stray or a zero
_LOW_MARKS = bytes(15 - (byte >> 4) for byte in range(256))
_IS_DEEP = bytes(128) + b"\1" * 128


def split(columns: Sequence[Column], depth: int) -> tuple[list[int], list[int]] | None:
    """For each column, e such that every value·2ᵉ is an integer; and the rows left out of that.

    Those have a float below 2^(E - depth), where 1.001·norm is just below 2^E. Each norm
    is then below 0.9995·2^(depth + 52) grid units. Gives None if that would leave out too
    many rows, or at the very ends of the float range.
    """
    rows: list[int] = []
    exponents = []
    for column in columns:
        if column.scale != FLOATS or not column.norm:
            exponents.append(0)
        elif 2.0**-900 < column.norm < 2.0**1023:
            exponent, strays = _scan(column, depth)
            exponents.append(exponent)
            rows += strays
            if len(rows) * 16 > len(column.values):
                return None
        else:
            return None
    return exponents, sorted(set(rows)) if rows else rows


def norm_exponent(norm: float) -> int:
    """The least E with 1.001·norm < 2^E. The margin covers the rounding of a computed norm.

    The margin is applied to the mantissa, since 1.001·norm itself could overflow.
    """
    mantissa, exponent = frexp(norm)
    return exponent + (1.001 * mantissa >= 1)


def _scan(column: Column, depth: int) -> tuple[int, list[int]]:
    """The exponent of the grid without the strays, and the rows of the strays."""
    cutoff = norm_exponent(column.norm) + 1023 - depth  # the least exponent field that stays
    marks = _marks(column.values, cutoff)
    finest = _AT_CUTOFF
    while finest and finest not in marks:
        finest -= 1
    exponent = 1075 - (cutoff + _AT_CUTOFF - finest)
    if marks.isascii():
        return exponent, []

    deep = marks.translate(_IS_DEEP)
    rows = [deep.index(1)] if deep.count(1) == 1 else compress(range(len(deep)), deep)
    return exponent, [*filter(column.values.__getitem__, rows)]  # zeros lie on every grid


def _marks(values: Sequence[float], cutoff: int) -> bytes:
    """For each float, the byte 127 + cutoff − its exponent field. Marks past 127 are not exact.

    The field is the low 7 bits of the top byte, then the high 4 of the next. With no
    Python loop, each part is looked up, and the two strings are added as long integers.
    """
    raw = _packer(len(values))(*values)
    high = int.from_bytes(raw[_TOP::8].translate(_high_marks(cutoff)))
    low = int.from_bytes(raw[_NEXT::8].translate(_LOW_MARKS))
    return (high + low).to_bytes(len(values))


_TOP, _NEXT = (7, 6) if struct.pack("d", 1.0)[0] == 0 else (0, 1)  # native order packs faster


@lru_cache(maxsize=8)
def _packer(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"{count}d").pack


@cache
def _high_marks(cutoff: int) -> bytes:
    marks = [_AT_CUTOFF + cutoff - (16 * bits + 15) for bits in range(128)]
    return bytes(min(max(mark, 0), _AT_CUTOFF + 1) for mark in marks) * 2  # for either sign
