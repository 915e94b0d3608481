"""Exact sums of float products from `math.sumprod`, without converting to integers.

On Python 3.12 and later, sumprod keeps its running total in three doubles
(hi, lo, tiny) and rounds it only at the end. *Peeling* recovers all of it: call
sumprod, append minus the result as one more term, and call it again for what
the rounding lost.

Proof. Count in grid units, so that every product is an integer. The norms are below
0.9995·2⁷⁰, so by Cauchy and Schwarz hi stays below 2¹⁴⁰. Products and the additions to
hi and lo pass their rounding errors on exactly; only additions to tiny could lose anything.

- Each addition to hi passes on at most 2⁸⁶, and all the products together 2⁸⁷.
  So after k terms |lo| is at most (k + 2)·2⁸⁶, to first order.
- While k + 2 < 2ʲ, each term's two additions to lo pass on at most 2³²⁺ʲ each. Over 1,024
  points and two peels, that comes to Σ 2ʲ·2³²⁺ʲ for j ≤ 10, and a little: under 0.7·2⁵³.

Integers below 2⁵³ add exactly, so hi + lo + tiny is the exact sum. The first peel can be any
float on the grid within 2¹⁰³ of it, so it comes from the norms where it can. The second
leaves under 2⁵², and the third is exact.

The built-in `sum` keeps two doubles. Its partial sums are below √n·2⁷⁰ = 2⁷⁵, so
its second double stays below n·2²², and a second call gives what the first lost.

Nothing underflows if a grid unit is at least 2⁻⁵³⁷, since a product is then a
multiple of the smallest float, and nothing overflows if the norms are below 2⁴⁹⁸,
even on a build that multiplies by splitting its factors.

The peels of Σx² also check the types. At the first value after a float that is not
exactly a float, sumprod drops to one double for good. Its total before the last term is
then the second peel itself, so the third is zero. Any other third peel proves that
every value was a float. Where it is zero, the types are looked at one by one.
"""

from __future__ import annotations

import math
from math import dist, ldexp

from .._column import FLOATS
from .._totals import Totals
from . import grid
from .plain import dot
from .probe import can_peel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._column import Column
    from .._shape import Shape

SHORTEST = 50  # on fewer points, preparing costs more than peeling saves
DEPTH = 18  # so norms are below 2^(18 + 52) units
SMALLEST_NORM = 2.0 ** (-537 + DEPTH + 52)
LARGEST_NORM = 2.0**498
NORM_RATIO = 2.0**12  # the squares err by 2⁻⁵⁰ of the larger
LARGEST_INT_NORM = 2.0**52  # sumprod converts an int that multiplies a float

_sumprod: Any = getattr(math, "sumprod", None)
AVAILABLE = _sumprod is not None and can_peel(_sumprod)


def applies(columns: list[Column]) -> bool:
    return AVAILABLE and all(
        SMALLEST_NORM < c.norm < LARGEST_NORM if c.scale == FLOATS else c.norm < LARGEST_INT_NORM
        for c in columns
    )


def totals(shape: Shape, columns: list[Column], sums: list[Any]) -> Totals | None:
    """The unweighted totals of first powers, given each column's built-in `sum`.

    Gives None, and changes nothing, if the floats have no common grid. Also gives None,
    but may have used up the columns, if a column of floats holds a value of another type.
    """
    if not (split := grid.split(columns, DEPTH)):
        return None
    exponents, strays = split
    n = len(columns[0].values)
    shifts = [e if e > 0 else 0 for e in exponents]  # a scale cannot be below 1
    scales = [1]
    values = [n]
    for i, column in enumerate(columns):
        scales.append(column.scale or 1 << shifts[i])
        total = sums[i] - sum([row[i] for row in strays]) if strays else sums[i]
        if column.scale == FLOATS:
            total = _peeled_sum(column.values, total, exponents[i]) << shifts[i] - exponents[i]
        values.append(total)

    for i, j in shape.pairs[len(values) :]:
        i, j = i - 1, j - 1
        a, b = columns[i].values, columns[j].values
        if columns[i].scale != FLOATS and columns[j].scale != FLOATS:
            values.append(dot(a, b))
            continue
        exponent = exponents[i] + exponents[j]
        estimate = _estimate(columns[i], columns[j])
        for row in strays:
            estimate -= row[i] * row[j]
        peels = _peels(a, a.copy() if i == j else b, estimate, exponent)
        if i == j:
            unproved = [a[0], *[row[i] for row in strays]] if peels[2] else columns[i].arguments
            if [*map(type, unproved)].count(float) < len(unproved):
                return None
        values.append(sum(peels) << shifts[i] + shifts[j] - exponent)
    peeled = Totals(shape, n, scales, values)
    return grid.with_strays(peeled, columns, strays) if strays else peeled


def _estimate(x: Column, y: Column) -> float:
    """Σxy, strays included, to within 2⁻³⁷·‖x‖·‖y‖."""
    if x is y:
        return x.norm * x.norm
    if x.norm < y.norm * NORM_RATIO and y.norm < x.norm * NORM_RATIO:  # dist is twice as quick
        return (x.norm * x.norm + y.norm * y.norm - dist(x.arguments, y.arguments) ** 2) / 2
    estimate: float = _sumprod(x.arguments, y.arguments)
    return estimate


def _peeled_sum(values: list[float], estimate: float, exponent: int) -> int:
    """Σv in grid units, each 2^-exponent."""
    first = int(ldexp(estimate, exponent))
    return first + int(ldexp(sum(values, ldexp(-first, -exponent)), exponent))


def _peels(a: list[float], b: list[float], estimate: float, exponent: int) -> tuple[int, int, int]:
    """Three integers that add up to Σab in grid units, each 2^-exponent."""
    n = len(a)
    first = int(ldexp(estimate, exponent))
    a.append(ldexp(first, -exponent))
    b.append(-1.0)
    rest = _sumprod(a, b)
    second, third = int(ldexp(rest, exponent)), 0
    if abs(second) >> 52:
        a.append(rest)
        b.append(-1.0)
        third = int(ldexp(_sumprod(a, b), exponent))
    del a[n:], b[n:]
    return first, second, third
