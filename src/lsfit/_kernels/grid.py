"""Find the binary grid that a block's floats lie on, and set aside the few that are too fine.

A float of magnitude 2ᵉ⁻¹ or more is a multiple of 2ᵉ⁻⁵³. So one tiny value would
force a fine grid, and long integers, on its whole column. Such *strays* go to
the plain kernel by themselves.
"""

from __future__ import annotations

import struct
from functools import cache
from math import frexp, inf

from .._column import FLOATS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column

    # The body; for each of its columns, e such that value·2ᵉ is an integer; the strays.
    Split = tuple[list[Column], list[int], list[Column]]

_FAR = 240  # the depth given to zeros, and to all else that is too deep to count in a byte
_LOW_BITS = bytes(15 - (byte >> 4) for byte in range(256))


def whole(columns: list[Column]) -> Split:
    """The split that sets nothing aside."""
    exponents = [53 - frexp(c.smallest())[1] if c.scale == FLOATS else 0 for c in columns]
    return columns, exponents, []


def split(columns: list[Column], depth: int) -> Split | None:
    """Set aside the rows with a float below 2^(E - depth), where its column's norm is below 2^E.

    Then each norm of the body is below 2^(depth + 52) grid units. Gives None if
    that would move too many rows, or at the very ends of the float range.
    """
    strays: set[int] = set()
    exponents = []
    for column in columns:
        if column.scale != FLOATS or not column.norm:
            exponents.append(0)
            continue
        if not 2.0**-900 < column.norm < inf:
            return None
        exponent, rows = _scan(column, depth)
        exponents.append(exponent)
        strays.update(rows)
        if len(strays) * 4 > len(column.values):
            return None
    if not strays:
        return columns, exponents, []
    rows = sorted(strays)
    return [c.without(rows) for c in columns], exponents, [c.take(rows) for c in columns]


def _scan(column: Column, depth: int) -> tuple[int, list[int]]:
    """The exponent of the grid without the strays, and the rows of the strays."""
    values = column.values
    top = frexp(column.norm)[1] + 1022  # the norm's exponent field, which no value exceeds
    ceiling = top | 15
    depths = _depths(values, ceiling)
    limit = ceiling - top + depth - 1

    deep = depths.translate(_deeper_than(limit))
    if deep.count(1) > 32:  # mostly zeros, as a rule, and zeros lie on every grid
        rows = [row for row, value in enumerate(values) if value and deep[row]]
    else:
        rows = []
        row = deep.find(1)
        while row >= 0:
            if values[row]:
                rows.append(row)
            row = deep.find(1, row + 1)

    while limit and limit not in depths:
        limit -= 1
    return 1075 - (ceiling - limit), rows


def _depths(values: list[float], ceiling: int) -> bytes:
    """For each float, `ceiling` less its exponent field, as one byte, with no Python loop.

    The field is the low 7 bits of the top byte, then the high 4 of the next.
    Each part is looked up, and the two strings are added as one long integer.
    """
    raw = _packer(len(values)).pack(*values)
    high = int.from_bytes(raw[_TOP::8].translate(_high_bits(ceiling >> 4)))
    low = int.from_bytes(raw[_NEXT::8].translate(_LOW_BITS))
    return (high | low).to_bytes(len(values))


_TOP, _NEXT = (7, 6) if struct.pack("d", 1.0)[0] == 0 else (0, 1)  # native order packs faster


def _packer(count: int) -> struct.Struct:
    return struct.Struct(f"{count}d")


@cache
def _high_bits(ceiling: int) -> bytes:
    return bytes(min(max(ceiling - (byte & 127), 0) * 16, _FAR) for byte in range(256))


@cache
def _deeper_than(limit: int) -> bytes:
    return bytes(limit + 1) + b"\1" * (255 - limit)
