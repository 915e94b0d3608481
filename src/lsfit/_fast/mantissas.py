"""Exact sums of products of lists of floats that span many decades.

Times their scale, such floats become integers of up to 2,000 bits, which are slow to multiply. But
all except 53 of those bits are zeros. So each integer is held as a mantissa m and a shift s.

Proof. (m·2ˢ)·(m′·2ˢ′) = m·m′·2^(s + s′), and Python's integers lose nothing.
"""

from collections.abc import Sequence
from math import floor, frexp, log2
from operator import add, lshift, mul
from sys import float_info

from .._exact.column import FLOATS, Column

Term = tuple[Sequence[int], Sequence[int]]  # each row's mantissa, and each row's shift

_LEAST_SPAN = 400  # If the columns span fewer bits than this on average, shifts gain nothing.
_SAMPLE_STEP = 13  # A column's span is judged from every 13th value. It affects only speed.
_WHOLE = 2.0**float_info.mant_dig  # This makes a whole number of the fraction that `frexp` gives.


def sum_products(
    weights: Column | None, columns: list[Column], degree: int, pairs: Sequence[tuple[int, int]]
) -> tuple[list[int], list[int]] | None:
    """The scales of w and of each column, and Σw·tᵢ·tⱼ for each pair; or None if it gains nothing.

    The terms t are 1, the powers of the first column, and then each later column as it is.
    """
    if degree > 1 and columns[0].scale != FLOATS:
        return None  # The loop in sums.py must check that such an x has not too many digits.
    spans = [*map(_span, [*columns, weights] if weights else columns)]
    spans[0] *= (degree + 1) / 2  # xᵏ spans k times as much as x, and this is the mean k.
    if sum(spans) < _LEAST_SPAN * len(spans):
        return None
    one: Term = [1] * len(columns[0]), [0] * len(columns[0])
    (w, *variables), scales = zip(_split(weights) if weights else (one, 1), *map(_split, columns))
    terms = [one, *variables]
    for power in range(2, degree + 1):
        terms.insert(power, _times(terms[power - 1], variables[0]))
    weighted = [_times(w, term) for term in terms] if weights else terms
    return list(scales), [_dot(weighted[i], terms[j]) for i, j in pairs]


def _span(column: Column) -> float:
    """Roughly how many bits the largest float lies above the smallest that is not 0."""
    sizes = [*filter(None, map(abs, column.values[::_SAMPLE_STEP]))]
    return log2(max(sizes)) - log2(min(sizes)) if sizes and column.scale == FLOATS else 0


def _split(column: Column) -> tuple[Term, int]:
    """The column as mantissas and shifts, and the scale that they are to be divided by."""
    if column.scale != FLOATS:
        return (column.values, [0] * len(column)), column.scale
    fractions, exponents = zip(*map(frexp, column.values))
    least = min(*exponents, float_info.mant_dig)  # A scale is a whole number, so at least 1.
    term = [floor(f * _WHOLE) for f in fractions], [e - least for e in exponents]
    return term, 1 << float_info.mant_dig - least


def _times(a: Term, b: Term) -> Term:
    return [*map(mul, a[0], b[0])], [*map(add, a[1], b[1])]


def _dot(a: Term, b: Term) -> int:
    return sum(map(lshift, map(mul, a[0], b[0]), map(add, a[1], b[1])))
