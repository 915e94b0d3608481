"""A line's values in floats, with x and the slope cut in halves whose product is exact.

Take a centre c, with every |x − c| < 2ᵖ, and write the line as a + b·(x − c). Let
|a| + |b|·2ᵖ⁺¹ + |y| < 2ᵗ. Round x and c to multiples of 2ᵖ⁻²⁵, with difference h; b down to
a multiple b₁ of 2ᵗ⁻ᵖ⁻²⁶; and a and y to multiples a₁ and y₁ of 2ᵗ⁻⁵¹. Then

    head = y₁ + a₁ + b₁·h
    tail = (y − y₁) + (a − a₁) + b·(x − c − h) + (b − b₁)·h

Proof. The head and its parts are multiples of 2ᵗ⁻⁵¹ below 2ᵗ⁺², so floats hold them exactly.
The tail and its parts are below 2ᵗ⁻²⁵, so each of the fewer than 16 roundings in it errs by at
most 2ᵗ⁻⁷⁹. The exact value is therefore within 2ᵗ⁻⁷⁵ of head + tail. With p and t within
±400, nothing overflows, and what underflows is far smaller than that.
"""

from __future__ import annotations

from itertools import repeat
from math import dist, frexp, ldexp

from .._column import FLOATS
from .._rounding import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._column import Column

ERROR_BITS = 75
_CLOSE_BITS = 18  # a residual this far below the values means that many would be unsure
RANGE = 2.0**400
LARGEST_INT_NORM = 2.0**52  # so that floats hold the ints


def line_values(
    intercept: int, slope: int, denominator: int, columns: list[Column]
) -> tuple[list[float], list[int]] | None:
    """(intercept + slope·x) / denominator, plus y if it is given; and the rows that are unsure."""
    others = [column for column in columns if column.scale != FLOATS]
    if others == columns or any(c.scale > 1 or c.norm >= LARGEST_INT_NORM for c in others):
        return None  # integers alone are as quick to divide, and the rest do not fit in floats
    xs, first = columns[0].values, columns[0].values[0]
    reach = 1.01 * dist(columns[0].arguments, (first,) * len(xs)) + abs(first) * 2.0**-24
    if not 1 / RANGE < reach < RANGE:
        return None
    p = frexp(reach)[1]
    x_rounder = ldexp(1.5, p + 27)  # adding it, and taking it off again, rounds to 2ᵖ⁻²⁵
    centre = first + x_rounder - x_rounder
    top, bottom = centre.as_integer_ratio()
    a_ratio = intercept * bottom + slope * top, denominator * bottom
    a, b = nearest(*a_ratio), nearest(slope, denominator)
    size = 1.01 * (abs(a) + abs(b) * 2.0 ** (p + 1))
    size += 1.01 * sum(column.norm for column in columns[1:])
    if not 1 / RANGE < size < RANGE:
        return None
    t = frexp(size)[1]
    error = ldexp(1.0, t - ERROR_BITS)
    a_head, a_tail = _cut(*a_ratio, t - 51)
    b_head, b_tail = _cut(slope, denominator, t - p - 26)
    a_tail -= error

    heads: Iterable[float] = repeat(a_head)
    tails: Iterable[float] = repeat(a_tail)
    if len(columns) > 1:
        if abs(columns[1].values[0] + a + b * (first - centre)) < ldexp(1.0, t - _CLOSE_BITS):
            return None
        y_rounder = ldexp(1.5, t + 1)
        rounded = [y + y_rounder - y_rounder for y in columns[1].values]
        heads = [a_head + y for y in rounded]
        tails = [y - y_head + a_tail for y, y_head in zip(columns[1].values, rounded)]

    results: list[float] = []
    unsure = []
    width = 2 * error
    for x, head, tail in zip(xs, heads, tails):
        x_head = x + x_rounder - x_rounder
        h = x_head - centre
        head += b_head * h
        tail += b * (x - x_head) + b_tail * h
        low = head + tail
        if low != head + (tail + width):
            unsure.append(len(results))
        results.append(low)
    return results, unsure


def _cut(top: int, bottom: int, exponent: int) -> tuple[float, float]:
    """top / bottom rounded down to a multiple of 2^exponent, and the float nearest to the rest."""
    if exponent < 0:
        top <<= -exponent
    else:
        bottom <<= exponent
    whole, rest = divmod(top, bottom)
    return ldexp(whole, exponent), ldexp(rest / bottom, exponent)
