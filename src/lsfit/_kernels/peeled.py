"""Exact sums of float products from `math.sumprod`, without converting to integers.

On Python 3.12 and later, sumprod keeps its running total in three doubles
(hi, lo, tiny) and rounds it only at the end. *Peeling* recovers all of it: call
sumprod, append minus the result as one more term, and call it again for what
the rounding lost.

Proof. Count in grid units, so that every product is an integer, and let u = 2⁻⁵³.
Let A bound Σx² and Σy², and so, by Cauchy and Schwarz, every partial sum of xy.
Products and the additions to hi and lo pass their rounding errors on exactly;
only additions to tiny could lose anything. After k terms |lo| ≤ (k + 1)·u·A, and
each step hands tiny two errors of at most u·|lo|, so after the n points and two
peels |tiny| ≤ (n + 3)²·u²·A, to first order. With n ≤ 1024 and A ≤ 2¹³⁸ that is
about 2⁵², and integers below 2⁵³ add exactly. So hi + lo + tiny is the exact sum.
Rounding it loses nothing if it is below 2⁵³, and otherwise leaves under 2⁻⁵⁰ of it,
so the third peel is the last.

The built-in `sum` keeps two doubles. Its partial sums are below √n·2⁶⁹ = 2⁷⁴, so
its second double stays below n·2²¹, and two calls give Σx exactly.

Nothing underflows if a grid unit is at least 2⁻⁵³⁷, since a product is then a
multiple of the smallest float, and nothing overflows if the norms are below 2⁵⁰⁰.
"""

from __future__ import annotations

import math
from math import ldexp

from .._column import FLOATS
from .._totals import Totals
from .plain import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._column import Column
    from .._shape import Shape

DEPTH = 17  # so norms are below 2^(17 + 52) units, and A ≤ 2¹³⁸
SMALLEST_NORM = 2.0 ** (-537 + DEPTH + 52)
LARGEST_NORM = 2.0**500
LARGEST_INT_NORM = 2.0**52  # sumprod converts an int that multiplies a float

_sumprod: Any = getattr(math, "sumprod", None)


def _carries_enough_doubles() -> bool:
    """CPython promises only "extended precision", so try it."""
    if _sumprod is None:
        return False
    parts = [2.0**140, 2.0**70, 1.0, -(2.0**140), -(2.0**70)]
    odd = 2.0**53 - 1
    return bool(
        _sumprod(parts, [1.0] * 5) == _sumprod(parts, [1] * 5) == _sumprod([1] * 5, parts) == 1
        and _sumprod([odd, odd * odd], [odd, -1.0]) == 1
        and sum([2.0**70, 1.0], -(2.0**70)) == sum([2.0**70, 1.0, -(2.0**70)]) == 1
    )


AVAILABLE = _carries_enough_doubles()


def applies(columns: list[Column]) -> bool:
    return AVAILABLE and all(
        SMALLEST_NORM < c.norm < LARGEST_NORM if c.scale == FLOATS else c.norm < LARGEST_INT_NORM
        for c in columns
    )


def totals(shape: Shape, columns: list[Column], exponents: list[int]) -> Totals:
    """The unweighted totals of first powers, where each value·2^exponent is an integer."""
    n = len(columns[0].values)
    shifts = [max(exponent, 0) for exponent in exponents]  # a scale cannot be below 1
    values = [n, *map(_sum, columns, shifts)]
    for i, j in shape.pairs[len(values) :]:
        left, right = columns[i - 1], columns[j - 1]
        if left.scale != FLOATS and right.scale != FLOATS:
            values.append(dot(left.values, right.values))
        else:
            peels = _peels(left, right, exponents[i - 1] + exponents[j - 1])
            values.append(sum([int(ldexp(p, shifts[i - 1] + shifts[j - 1])) for p in peels]))
    scales = [column.scale or 1 << shift for column, shift in zip(columns, shifts)]
    return Totals(shape, n, [1, *scales], values)


def _sum(column: Column, shift: int) -> int:
    first = sum(column.values)
    if column.scale != FLOATS:
        return int(first)
    return int(ldexp(first, shift)) + int(ldexp(sum(column.values, -first), shift))


def _peels(left: Column, right: Column, exponent: int) -> list[float]:
    """Floats that add up to exactly Σ left·right, which is a multiple of 2^-exponent."""
    a, b = left.values, right.values
    n = len(a)
    last = ldexp(1.0, 52 - exponent)
    if left is right:
        # The squared norm saves the first call. It is 0 or at least 2¹⁰⁴ units, so on the grid.
        b = b.copy()
        peels = [left.norm * left.norm]
    else:
        peels = [_sumprod(a, b)]
    while abs(peels[-1]) >= last and len(peels) < 3:
        a.append(peels[-1])
        b.append(-1.0)
        peels.append(_sumprod(a, b))
    del a[n:], b[n:]
    return peels
