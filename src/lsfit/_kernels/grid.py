"""Find the binary grid that a block's floats lie on, and set aside the few that are too fine.

A float of magnitude 2ᵉ⁻¹ or more is a multiple of 2ᵉ⁻⁵³. So one tiny value would
force a fine grid, and long integers, on its whole column. Such *strays* are taken
out, and added to the totals one by one.
"""

from __future__ import annotations

import struct
from functools import cache
from itertools import compress
from math import frexp, inf

from .._column import FLOATS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._column import Column

    # For each column, e such that every value·2ᵉ is an integer; and the rows taken out.
    Split = tuple[list[int], list[list[float]]]

_FAR = 240  # the depth given to zeros, and to all else that is too deep to count in a byte
_LOW_BITS = bytes(15 - (byte >> 4) for byte in range(256))


def unsplit(columns: list[Column]) -> Split:
    """The split that takes nothing out."""
    return [53 - frexp(c.smallest())[1] if c.scale == FLOATS else 0 for c in columns], []


def split(columns: list[Column], depth: int) -> Split | None:
    """Take out the rows with a float below 2^(E - depth), where its column's norm is below 2^E.

    Each norm, which stays as a bound, is then below 2^(depth + 52) grid units. Gives None, and
    changes nothing, if that would take too many rows, or at the very ends of the float range.
    """
    rows: list[int] = []
    exponents = []
    for column in columns:
        if column.scale != FLOATS or not column.norm:
            exponents.append(0)
        elif 2.0**-900 < column.norm < inf:
            exponent, strays = _scan(column, depth)
            exponents.append(exponent)
            rows += strays
            if len(rows) * 16 > len(column.values):
                return None
        else:
            return None
    descending = sorted(set(rows), reverse=True)
    return exponents, [[column.values.pop(row) for column in columns] for row in descending]


def _scan(column: Column, depth: int) -> tuple[int, list[int]]:
    """The exponent of the grid without the strays, and the rows of the strays."""
    values = column.values
    top = frexp(column.norm)[1] + 1022  # the norm's exponent field, which no value exceeds
    ceiling = top | 15
    depths = _depths(column.arguments, ceiling)
    limit = ceiling - top + depth - 1

    deep = depths.translate(_deeper_than(limit))
    rows: list[int] = []
    row = deep.find(1)
    while row >= 0 and len(rows) < 16:
        rows.append(row)
        row = deep.find(1, row + 1)
    if row >= 0:  # there are many, so one pass is quicker
        rows = [*compress(range(len(values)), deep)]
    rows = [*filter(values.__getitem__, rows)]  # zeros lie on every grid

    while limit and limit not in depths:
        limit -= 1
    return 1075 - (ceiling - limit), rows


def _depths(values: Sequence[float], ceiling: int) -> bytes:
    """For each float, `ceiling` less its exponent field, as one byte, with no Python loop.

    The field is the low 7 bits of the top byte, then the high 4 of the next.
    Each part is looked up, and the two strings are added as one long integer.
    """
    raw = struct.Struct(f"{len(values)}d").pack(*values)
    high = int.from_bytes(raw[_TOP::8].translate(_high_bits(ceiling >> 4)))
    low = int.from_bytes(raw[_NEXT::8].translate(_LOW_BITS))
    return (high | low).to_bytes(len(values))


_TOP, _NEXT = (7, 6) if struct.pack("d", 1.0)[0] == 0 else (0, 1)  # native order packs faster


@cache
def _high_bits(ceiling: int) -> bytes:
    return bytes(min(max(ceiling - (byte & 127), 0) * 16, _FAR) for byte in range(256))


@cache
def _deeper_than(limit: int) -> bytes:
    return bytes(limit + 1) + b"\1" * (255 - limit)
