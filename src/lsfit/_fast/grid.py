"""Find the power of two that makes a column of floats into integers, leaving out a few tiny ones.

A float of magnitude 2ᵉ⁻¹ or more is a multiple of 2ᵉ⁻⁵³. So the floats of a column lie on a grid
whose step is set by the smallest, and one tiny value would add bits to all their integers. The rows
with such values are listed instead, for the caller to handle one at a time.
"""

import struct
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import compress
from math import frexp, inf, isqrt

from .._exact.column import BLOCK, FLOATS, Column

DEPTH = 40  # A float this many bits below its column's norm counts as tiny.

_MOST_LEFT_OUT = 1 / 16  # If a larger share of the rows is tiny, leaving them out gains nothing.
_LEAST_NORM = 2.0**-900  # Below this, a float that is not tiny could be subnormal.
_BITS_OF_ONES = isqrt(BLOCK).bit_length()  # The norm of a block of ones is below 2 to this power.

# A normal float whose 11-bit exponent field is F is at least 2^(F − 1023), and it is a multiple
# of 2^(F − 1075).
_BIAS, _BIAS_OF_LAST_BIT = 1023, 1075

# Each float gets a code of one byte, which grows as the float shrinks. The smallest floats that
# are not tiny get the last ASCII code, so that `isascii` can tell at once that none is tiny.
_LAST_CODE = 127
_IS_PAST_LAST_CODE = bytes(code > _LAST_CODE for code in range(256))


def split(columns: Sequence[Column], depth: int) -> tuple[list[int], list[int]] | None:
    """For each column, an e such that every value·2ᵉ is an integer; and the rows left out of that.

    A row is left out if it has a float below 2^(E − depth), where E is the `norm_exponent` of the
    float's column. Each norm is then below 0.9995·2^(depth + 52) steps of its grid. Returns None
    if too many rows would be left out, or at the very ends of the range of floats.
    """
    rows: list[int] = []
    exponents = []
    for column in columns:
        if column.scale != FLOATS or not column.norm:
            exponents.append(0)
        elif _LEAST_NORM < column.norm < inf:
            exponent, tiny_rows = _scan(column, depth)
            exponents.append(exponent)
            rows += tiny_rows
            if len(rows) > _MOST_LEFT_OUT * len(column.values):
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


def norm_bits(column: Column, scale: int) -> int:
    """A b such that 2ᵇ is above the norm of the column's integers, and that of a block of ones.

    `scale` is the factor by which `Column.integers` made the values whole.
    """
    if column.norm < inf:
        bits = norm_exponent(column.norm)
    else:
        bits = int(max(map(abs, column.values))).bit_length() + _BITS_OF_ONES
    return max(bits + (scale.bit_length() - 1 if column.scale == FLOATS else 0), _BITS_OF_ONES)


def _scan(column: Column, depth: int) -> tuple[int, list[int]]:
    """An e such that a column's values times 2ᵉ are whole, and the rows too tiny for that."""
    least_field = norm_exponent(column.norm) - depth + _BIAS  # A float with less than this is tiny.
    codes = _codes(column.values, least_field)
    code = _LAST_CODE
    while code and code not in codes:  # Find the smallest float that is not tiny.
        code -= 1
    exponent = _BIAS_OF_LAST_BIT - (least_field + _LAST_CODE - code)
    if codes.isascii():
        return exponent, []

    is_tiny = codes.translate(_IS_PAST_LAST_CODE)
    rows = [is_tiny.index(1)] if is_tiny.count(1) == 1 else compress(range(len(codes)), is_tiny)
    # A zero is coded as tiny, but lies on every grid, so its row need not be left out.
    return exponent, [*filter(column.values.__getitem__, rows)]


def _codes(values: Sequence[float], least_field: int) -> bytes:
    """For each float, 127 + least_field − its exponent field, or just some larger byte if tiny.

    The field is 16·high + low, where high is the last 7 bits of the float's first byte, and low is
    the first 4 bits of its second. To avoid a Python loop, each of the two bytes is translated to
    its part of the code, and the two strings are added as long integers. No byte carries.
    """
    raw = _packer(len(values))(*values)
    high = int.from_bytes(raw[_FIRST_BYTE::8].translate(_high_parts(least_field)))
    low = int.from_bytes(raw[_SECOND_BYTE::8].translate(_LOW_PARTS))
    return (high + low).to_bytes(len(values))


# Packing is quickest in the machine's own order of bytes. These are where the two bytes then lie.
_FIRST_BYTE, _SECOND_BYTE = (7, 6) if struct.pack("d", 1.0)[0] == 0 else (0, 1)

_LOW_PARTS = bytes(15 - (byte >> 4) for byte in range(256))  # 15 − low, never negative


@cache
def _high_parts(least_field: int) -> bytes:
    """For each first byte, the code less the 15 − low of `_LOW_PARTS`, held within 0 to 128."""
    parts = [_LAST_CODE + least_field - (16 * high + 15) for high in range(128)]
    table = bytes(min(max(part, 0), _LAST_CODE + 1) for part in parts)
    return table + table  # The second half is for negative floats.


@lru_cache(maxsize=8)
def _packer(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"{count}d").pack
