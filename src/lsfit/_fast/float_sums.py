"""Exact sums of float products from `math.sumprod`, without converting to integers.

On Python 3.12 and later, sumprod keeps its running total in three doubles
(hi, lo, tiny) and rounds it only at the end. All of it can be recovered in
pieces: call sumprod, append minus the result as one more term, and call it again
for what the rounding lost.

Proof. The floats of a column are multiples of one power of two, the *step* of its grid (see
grid.py). Count in those steps, so that every product is an integer. The norms √Σv² of the columns
are below 0.9995·2⁷⁰, so by Cauchy and Schwarz hi stays below 2¹⁴⁰. Products and the additions to
hi and lo pass their rounding errors on exactly. Only the additions to tiny could lose anything.

- Each addition to hi passes on at most 2⁸⁶, and all the products together 2⁸⁷.
  So after k terms |lo| is at most (k + 2)·2⁸⁶, to first order.
- While k + 2 < 2ʲ, each term's two additions to lo pass on at most 2³²⁺ʲ each. Over 1,024
  points and a few pieces, that comes to Σ 2ʲ·2³²⁺ʲ for j ≤ 10, and a little: under 0.7·2⁵³.

Integers below 2⁵³ add exactly, so hi + lo + tiny is the exact sum. A piece below 2⁵² is
therefore all that is left. The first piece can be any float on the grid within the same
bound, so a cheap estimate serves: a poor one costs one more call, and never a bit.

The built-in `sum` keeps two doubles. Its partial sums are below √n·2⁷⁰ = 2⁷⁵, so
its second double stays below n·2²², and a second call gives what the first lost.

Nothing underflows if a step of the grid is at least 2⁻⁵³⁷, since a product is then a
multiple of the smallest float, and nothing overflows if the norms are below 2⁴⁹⁸,
even on a build that multiplies by splitting its factors.
"""

import math
from collections.abc import Sequence
from math import dist, ldexp
from typing import Any

from .._exact.column import FLOATS, Column
from .._exact.ratio import Matrix
from . import grid

# The limits of the proof.
DEPTH = 18  # With this depth for grid.split, the norms are below 2^(18 + 52) steps.
SMALLEST_NORM = 2.0 ** (-537 + DEPTH + 52)
LARGEST_NORM = 2.0**498
LARGEST_INT_NORM = 2.0**52  # When an int multiplies a float, sumprod converts it to a float.

_UNLIKE_NORMS = 2.0**12  # If two norms differ by more, `_estimate` cancels too many digits to help.


def keeps_three_doubles(sumprod: Any) -> bool:
    """Try out what the proof needs, since CPython promises only "extended precision"."""
    # These add up to 1 if the running total has three doubles, but not if it has fewer.
    parts = [2.0**140, 2.0**70, 1.0, -(2.0**140), -(2.0**70)]
    ones, odd = [1.0] * 5, 2.0**53 - 1  # Rounding the square of `odd` loses exactly 1.
    return bool(
        sumprod(parts, ones) == sumprod(parts, [1] * 5) == sumprod([1] * 5, parts) == 1
        and sumprod([odd, odd * odd], [odd, -1.0]) == 1
        and sum([2.0**70, 1.0], -(2.0**70)) == sum([2.0**70, 1.0, -(2.0**70)]) == 1
    )


_sumprod: Any = getattr(math, "sumprod", None)
AVAILABLE = _sumprod is not None and keeps_three_doubles(_sumprod)


def sum_products(columns: list[Column]) -> tuple[Matrix, list[int], list[int]] | None:
    """Σab for each pair among 1 and the columns, as the upper triangle of a matrix.

    Each column is first multiplied by its scale, which makes it whole. Also returns those scales,
    and the rows with tiny values, which are left out. Returns None if a column is outside the
    limits of the proof.
    """
    for c in columns:
        if not (
            SMALLEST_NORM < c.norm < LARGEST_NORM
            if c.scale == FLOATS
            else c.norm < LARGEST_INT_NORM
        ):
            return None
    if not (split := grid.split(columns, DEPTH)):
        return None
    exponents, tiny_rows = split
    places = [e if e > 0 else 0 for e in exponents]  # A scale is a whole number, so at least 1.
    lists = [list(column.values) for column in columns]
    for row in tiny_rows:
        for values in lists:
            values[row] *= 0

    sums = [[len(lists[0]) - len(tiny_rows)]]
    for i, (column, a) in enumerate(zip(columns, lists)):
        is_float = column.scale == FLOATS
        sums[0].append(_sum(a, exponents[i]) << places[i] - exponents[i] if is_float else sum(a))
        sums.append([0] * (i + 1))
        for j, other in enumerate(columns[i:], i):
            if is_float or other.scale == FLOATS:
                exponent = exponents[i] + exponents[j]
                estimate = _estimate(column, other, tiny_rows)
                total = _dot(a, a.copy() if i == j else lists[j], estimate, exponent)
                sums[-1].append(total << places[i] + places[j] - exponent)
            else:
                sums[-1].append(_sumprod(a, lists[j]))
    return sums, [column.scale or 1 << p for column, p in zip(columns, places)], tiny_rows


def _estimate(x: Column, y: Column, tiny_rows: Sequence[int]) -> float:
    """Roughly Σxy, from 2·Σxy = Σx² + Σy² − Σ(x − y)², which is twice as quick as sumprod."""
    if x is y:
        estimate = x.norm * x.norm
    elif 1 / _UNLIKE_NORMS < x.norm / (y.norm or 1) < _UNLIKE_NORMS:
        estimate = (x.norm * x.norm + y.norm * y.norm - dist(x.values, y.values) ** 2) / 2
    else:
        return 0.0
    for row in tiny_rows:
        estimate -= x.values[row] * y.values[row]
    return estimate


def _sum(values: list[float], exponent: int) -> int:
    """Σv, as a whole number of steps of 2^-exponent."""
    first = sum(values)
    return int(ldexp(first, exponent)) + int(ldexp(sum(values, -first), exponent))


def _dot(a: list[float], b: list[float], estimate: float, exponent: int) -> int:
    """Σab, as a whole number of steps of 2^-exponent."""
    n = len(a)
    total = piece = int(ldexp(estimate, exponent))
    while len(a) == n or abs(piece) >> 52:  # By the proof, a piece below 2⁵² is the last.
        a.append(ldexp(piece, -exponent))
        b.append(-1.0)
        piece = int(ldexp(_sumprod(a, b), exponent))
        total += piece
    del a[n:], b[n:]
    return total
