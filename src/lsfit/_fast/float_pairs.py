"""Σ bₖtₖ and 1/σ² for NumPy arrays, in pairs of floats that together hold about 104 bits.

Each result is high + low, with a bound on its error. Rounding is monotonic, so if both ends of the
bound round to one float, the exact value does too.

Proof. Write u for 2⁻⁵³, the relative error of one rounding. Knuth's sum and Dekker's product give
a rounded result and, exactly, what the rounding lost. So only the arithmetic on the low floats
errs, by as much as each function counts. ERROR is 64u².

- The bounds are themselves rounded, which can make them too small by a few u of themselves for
  each operation, so `_nearest` doubles them.
- Overflow gives inf or nan, and every later operation passes one of the two on, in the value or
  in the bound. Neither passes the test in `_nearest`.
- Underflow does not affect a sum. In a product it loses under 2⁻¹⁰⁷⁰, which is below ERROR·_TINY.
"""

from collections.abc import Sequence
from math import isfinite, nan
from typing import Any

from .._exact.enclosure import Quantity
from .._exact.ratio import LARGEST_EXACT_INT, to_ratio
from .._vectors import listed, numpy, valid_rows, without_warnings

Array = Any

ERROR = 2.0**-100
_TINY = 2.0**-900
_SPLITTER = 2.0**27 + 1  # Veltkamp's split multiplies by this, to cut off the last 27 bits.
_ROWS_AT_A_TIME = 8000  # Arrays of this length stay in the processor's cache.
_LARGEST_SIGMA = 2.0**450  # Between this and its reciprocal, σ² and 1/σ² are above _TINY.


def evaluate(
    multiples: Sequence[Quantity], degree: int, columns: list[Array]
) -> tuple[Array, list[int]]:
    """The nearest float to each row's sum, and the rows that are unsure or invalid, which get nan.

    The multiples are of 1, x, ..., x^degree, and then of each later column.
    """
    pairs, parts = [*map(_split, multiples)], []
    with without_warnings():
        for start in range(0, len(columns[0]), _ROWS_AT_A_TIME):
            some = [as_floats(column[start : start + _ROWS_AT_A_TIME]) for column in columns]
            high, low, error = _sum(pairs, degree, some)
            parts.append(_nearest(high, low, error, valid_rows(None, some)))
    values = numpy().concatenate(parts)
    return values, listed(numpy().isnan(values).nonzero()[0])


def _sum(
    multiples: list[tuple[float, float]], degree: int, columns: list[Array]
) -> tuple[Array, Array, Array]:
    """Each row's sum as a high float, a low one, and a bound on its error.

    Proof. Let `size` be the same sum with every term made positive. After k steps the low
    float is below 3k·u·size, and a step rounds it four times, so K steps and the splitting
    of their multiples err by under 16K²·u²·size. Each step adds _TINY to the size, which
    covers its underflow and whatever later steps multiply that by.
    """
    x, *others = columns
    high, low = multiples[degree]
    size, x_halves = abs(high) + _TINY, _halves(x)
    for addend, addend_low in reversed(multiples[:degree]):  # Horner's rule
        product, lost = _two_product(high, x, x_halves)
        high, carried = _two_sum(product, addend)
        low = low * x + lost + carried + addend_low
        size = size * abs(x) + (abs(addend) + _TINY)
    for (multiple, multiple_low), column in zip(multiples[degree + 1 :], others):
        size = size + abs(column) * (abs(multiple) + _TINY)
        if not multiple:  # Half of those of the orthonormal terms are 0.
            continue
        # In a residual, y has the multiple 1, and its product loses nothing.
        product, lost = (column, 0.0) if multiple == 1 else _two_product(multiple, column)
        high, carried = _two_sum(high, product)
        low = low + (multiple_low * column + lost + carried)
    return high, low, size * (ERROR * len(multiples) ** 2)


def inverse_squares(sigmas: Array) -> Array:
    """The floats nearest to 1/σ². A row is nan if that is unsure, or if σ is extreme or invalid.

    Proof. The remainder 1 − high·σ² is at most 3u. In units of u²/σ², the low float has three
    errors: 7 from computing the remainder, 3 from rounding the division, and 3 from dividing by
    `square` and not by σ².
    """
    parts = []
    with without_warnings():
        for start in range(0, len(sigmas), _ROWS_AT_A_TIME):
            sigma = as_floats(sigmas[start : start + _ROWS_AT_A_TIME])
            square, square_low = _two_product(sigma, sigma)
            high = 1 / square
            product, lost = _two_product(high, square)
            low = ((1 - product) - lost - high * square_low) / square
            is_ordinary = (sigma > 1 / _LARGEST_SIGMA) & (sigma < _LARGEST_SIGMA)
            parts.append(_nearest(high, low, ERROR * high, is_ordinary))
    return numpy().concatenate(parts)


def _nearest(high: Array, low: Array, error: Array, is_valid: Array) -> Array:
    """The float nearest to each valid row's exact value, or else nan.

    Every bound is far above u·|low|, so doubling it covers the rounding of low ± margin too.
    """
    margin = 2 * error
    below, above = high + (low - margin), high + (low + margin)
    return numpy().where(is_valid & (below - above == 0), below, nan)  # inf − inf is not 0.


def as_floats(column: Array) -> Array:
    """An array as 64-bit floats, with nan for an integer that may not survive the conversion."""
    floats = numpy().ascontiguousarray(column, float)
    if column.dtype.kind in "iu":
        floats[abs(floats) >= LARGEST_EXACT_INT] = nan
    return floats


def _split(value: Quantity) -> tuple[float, float]:
    """Two floats whose sum is within 2u²·(|value| + _TINY) of the value."""
    high = float(value)
    if not isfinite(high):
        return high, nan
    # The low float is first rounded to a multiple of u²/4 of the value. A value that is known
    # only between bounds then need not be found exactly, to tell whether its low float is 0.
    unit = to_ratio(abs(high) + _TINY) / 2**108
    return high, float(unit * round((value - to_ratio(high)) / unit))


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """Knuth's sum: a + b rounded, and exactly what the rounding lost."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _two_product(a: Array, b: Array, b_halves: Array = None) -> tuple[Array, Array]:
    """Dekker's product: a·b rounded, and exactly what the rounding lost."""
    product, (a_head, a_tail), (b_head, b_tail) = a * b, _halves(a), b_halves or _halves(b)
    return product, a_head * b_head - product + a_head * b_tail + a_tail * b_head + a_tail * b_tail


def _halves(value: Array) -> tuple[Array, Array]:
    """Veltkamp's split into two floats of 26 bits each, so that a product of two is exact."""
    spread = value * _SPLITTER
    head = spread - (spread - value)
    return head, value - head
