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
so the third peel is the last. For Σx² the first peel is the squared norm instead,
which is as near: within 2⁻⁵⁰·A.

The built-in `sum` keeps two doubles. Its partial sums are below √n·2⁶⁹ = 2⁷⁴, so
its second double stays below n·2²¹, and two calls give Σx exactly.

Nothing underflows if a grid unit is at least 2⁻⁵³⁷, since a product is then a
multiple of the smallest float, and nothing overflows if the norms are below 2⁴⁹⁸,
even on a build that multiplies by splitting its factors.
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
LARGEST_NORM = 2.0**498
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


def totals(
    shape: Shape, columns: list[Column], exponents: list[int], strays: list[list[float]]
) -> Totals:
    """The unweighted totals of first powers, of columns that `grid.split` took `strays` from."""
    n = len(columns[0].values)
    shifts = [e if e > 0 else 0 for e in exponents]  # a scale cannot be below 1
    scales = [1]
    values = [n]
    for column, shift in zip(columns, shifts):
        scales.append(column.scale or 1 << shift)
        total = sum(column.values)
        if column.scale == FLOATS:
            total = int(ldexp(total, shift)) + int(ldexp(sum(column.values, -total), shift))
        values.append(total)

    for i, j in shape.pairs[len(values) :]:
        i, j = i - 1, j - 1
        a, b = columns[i].values, columns[j].values
        if columns[i].scale != FLOATS and columns[j].scale != FLOATS:
            values.append(dot(a, b))
            continue
        if i == j:
            # The norm saves the first call. Its square is 2¹⁰⁴ units or more, so it is on
            # the grid, and so is any float that a subtraction from it gives.
            first = columns[i].norm ** 2
            if strays:
                first -= math.fsum([row[i] * row[i] for row in strays])
            b = a.copy()
        else:
            first = _sumprod(a, b)
        values.append(_peel(a, b, first, exponents[i] + exponents[j], shifts[i] + shifts[j]))
    return Totals(shape, n, scales, values)


def _peel(a: list[float], b: list[float], first: float, exponent: int, shift: int) -> int:
    """Σab·2^shift, from a first peel. The grid unit of a product is 2^-exponent."""
    n = len(a)
    a.append(first)
    b.append(-1.0)
    second = _sumprod(a, b)
    total = int(ldexp(first, shift)) + int(ldexp(second, shift))
    if abs(second) >= ldexp(1.0, 52 - exponent):
        a.append(second)
        b.append(-1.0)
        total += int(ldexp(_sumprod(a, b), shift))
    del a[n:], b[n:]
    return total
