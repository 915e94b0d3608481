"""Bounded numbers for NumPy arrays: pairs of floats, which together hold about 104 bits.

A *bounded number* is an approximate value for every row, with a proven bound on its error: in each
row, the exact value is within `error` of high + low.

Proof. Write u for 2⁻⁵³, the relative error of one rounding. Knuth's sum and Dekker's product
give a rounded result and, exactly, what the rounding lost. So only the arithmetic on the low
floats errs. Each operand is first normalized, without error, so that |low| ≤ u·|high|. The low
floats of one operation then err by under 16u² of the size of its operands or result, as the
comment in each method counts. ERROR is 64u². To that, each operation adds the most that the
errors of its operands can do to its result.

- The bounds are themselves rounded, and use |high| for |high + low|. That can make them too
  small by a few u of themselves for each operation, so `rounded` doubles them.
- Overflow gives inf or nan, and every later operation passes one of the two on, in the value or
  in the bound. Neither passes the test in `rounded`.
- Underflow does not affect a sum. In a product, a quotient, a root or a bound it loses under
  2⁻¹⁰⁷⁰, which UNDERFLOW covers. A sum need not add that for its own bound, since every inexact
  operand carries it already.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from math import isfinite
from typing import Any

from .._exact.enclosure import Quantity
from .._exact.ratio import LARGEST_EXACT_INT, to_ratio
from .combination import Combination

Array = Any

ERROR = 2.0**-100
UNDERFLOW = 2.0**-1000
SPLITTER = 2.0**27 + 1  # Veltkamp's split multiplies by this, to cut off the last 27 bits.


class FloatPairs:
    """A bounded number. Each of its parts is an array, or one float that serves every row."""

    __slots__ = ("_normal", "error", "high", "low")

    def __init__(self, high: Array, low: Array, error: Array) -> None:
        self.high, self.low, self.error = high, low, error
        self._normal: tuple[Array, Array, Array] | None = None

    @classmethod
    def exact(cls, floats: Array) -> FloatPairs:
        number = cls(floats, 0.0, 0.0)
        number._normal = floats, 0.0, abs(floats)
        return number

    def normal(self) -> tuple[Array, Array, Array]:
        """The same sum as a high and a low with |low| ≤ u·|high|, and then |high|."""
        if self._normal is None:
            high, low = _two_sum(self.high, self.low)
            self._normal = high, low, abs(high)
        return self._normal

    def __add__(self, other: FloatPairs) -> FloatPairs:
        (a, a_low, a_size), (b, b_low, b_size) = self.normal(), other.normal()
        high, lost = _two_sum(a, b)
        # The two additions of low floats err by at most 1 and 2 times u²·(|a| + |b|).
        error = self.error + other.error + ERROR * (a_size + b_size)
        return FloatPairs(high, lost + (a_low + b_low), error)

    def __sub__(self, other: FloatPairs) -> FloatPairs:
        return self + FloatPairs(-other.high, -other.low, other.error)

    def __mul__(self, other: FloatPairs) -> FloatPairs:
        (a, a_low, a_size), (b, b_low, b_size) = self.normal(), other.normal()
        high, lost = _two_product(a, b)
        # In units of u²·|ab|, the two products err by 1 each, the two additions by 2 and 3, and
        # leaving out a_low·b_low by 1. Errors α in a and β in b add (|a| + α)·β + |b|·α.
        error = (a_size + self.error) * other.error + b_size * self.error
        error = error + (ERROR * abs(high) + UNDERFLOW)
        return FloatPairs(high, lost + (a * b_low + a_low * b), error)

    def __truediv__(self, other: FloatPairs) -> FloatPairs:
        (a, a_low, _), (b, b_low, b_size) = self.normal(), other.normal()
        high = a / b
        product, lost = _two_product(high, b)
        # The remainder is the dividend less high times the divisor, and is at most 3u·|a|. The low
        # float is remainder / b. In units of u²·|a/b|, it has three errors: 7 from computing the
        # remainder, 3 from rounding the division, and 3 from dividing by b and not by b + b_low.
        remainder = (a - product) - lost + a_low - high * b_low
        # Errors α in a and β in b add (α + |a/b|·β) / (|b| − β). Here β is doubled, as it may be a
        # little too small itself. If the divisor could be 0, the bound is inf.
        least_divisor = sys.modules["numpy"].maximum(b_size - 2 * other.error, 0.0)
        size = abs(high) + UNDERFLOW
        error = (self.error + size * other.error + UNDERFLOW) / least_divisor
        return FloatPairs(high, remainder / b, error + (ERROR * size + UNDERFLOW))

    def root(self) -> FloatPairs:
        """The square root of a number whose exact value is not negative."""
        a, a_low, _ = self.normal()
        high = sys.modules["numpy"].sqrt(a)
        square, lost = _two_product(high, high)
        # This is one step of Newton's method. In units of u²·√a, the step itself errs by under 2,
        # and its arithmetic by under 6. An error α in a adds at most α / √a.
        low = ((a - square) - lost + a_low) / (2 * high)
        return FloatPairs(high, low, (self.error + UNDERFLOW) / high + ERROR * high)

    def widened(self, bits: int) -> FloatPairs:
        high, low, size = self.normal()
        return FloatPairs(high, low, self.error + (size + self.error) * 2.0**-bits)

    def rounded(self) -> tuple[Array, Array]:
        """A float for each row, and whether it is surely the nearest one to the exact value.

        Every bound is far above u·|low|, so doubling it covers the rounding of low ± margin too.
        """
        margin = 2 * self.error
        below, above = self.high + (self.low - margin), self.high + (self.low + margin)
        return below, below - above == 0  # Unlike below == above, this is false for inf.


class ArrayColumns:
    """Some rows of arrays, as a source of bounded numbers. `split` is `split_multiples`, cached."""

    def __init__(
        self,
        weights: Array | None,
        columns: list[Array],
        split: Callable[[Combination], list[tuple[float, float]]],
    ) -> None:
        self._columns, self._split = [*map(as_floats, columns)], split
        self.weights = None if weights is None else FloatPairs.exact(as_floats(weights))
        self._halves: dict[int, tuple[Array, Array]] = {}

    def valid_rows(self) -> Array:
        return valid_rows(self.weights and self.weights.high, self._columns)

    def constant(self, value: Quantity) -> FloatPairs:
        high, low = map(sys.modules["numpy"].float64, _split(value))  # These can be divided by 0.
        return FloatPairs(high, low, ERROR * abs(high) + UNDERFLOW)

    def combination(self, combination: Combination) -> FloatPairs:
        """Each row's sum of multiples of 1, the powers of x or the predictors, and y.

        It has one bound for the whole sum, which is much quicker than one for each step.

        Proof. Let `size` be the same sum with every term made positive. After k steps the low
        float is below 3k·u·size, and a step rounds it four times, so K steps and the splitting
        of their multiples err by under 16K²·u²·size. Each step adds `tiny` to the size, which
        covers its underflow and whatever later steps multiply that by.
        """
        multiples, degree = self._split(combination), combination.degree
        tiny, x = _TINY, self._columns[0]

        high, low = multiples[degree]
        size = abs(high) + tiny
        for addend, addend_low in reversed(multiples[:degree]):  # This is Horner's rule.
            product, lost = self._times(high, 0)
            high, carried = _two_sum(product, addend)
            low = low * x + lost + carried + addend_low
            size = size * abs(x) + (abs(addend) + tiny)
        for k, (multiple, multiple_low) in enumerate(multiples[degree + 1 :], 1):
            # In a residual, y has the multiple 1, and its product loses nothing.
            product, lost = (self._columns[k], 0.0) if multiple == 1 else self._times(multiple, k)
            high, carried = _two_sum(high, product)
            low = low + (multiple_low * self._columns[k] + lost + carried)
            size = size + abs(self._columns[k]) * (abs(multiple) + tiny)
        return FloatPairs(high, low, size * (ERROR * len(multiples) ** 2))

    def _times(self, factor: Array, k: int) -> tuple[Array, Array]:
        """Dekker's product with column k, whose halves are found only once."""
        if k not in self._halves:
            self._halves[k] = _halves(self._columns[k])
        product = factor * self._columns[k]
        return product, _lost(product, _halves(factor), self._halves[k])


_TINY = UNDERFLOW / ERROR  # A number of this size has the error bound UNDERFLOW.


def as_floats(column: Array) -> Array:
    """An array as 64-bit floats, with nan for an integer that may not survive the conversion."""
    floats = sys.modules["numpy"].ascontiguousarray(column, float)
    if column.dtype.kind in "iu":
        floats[abs(floats) >= LARGEST_EXACT_INT] = float("nan")
    return floats


def valid_rows(weights: Array | None, columns: list[Array]) -> Array:
    """A mask of the rows whose values are all finite, and whose weight is positive."""
    np = sys.modules["numpy"]
    valid = True if weights is None else np.isfinite(weights) & (weights > 0)
    for column in columns:
        valid = np.isfinite(column) if valid is True else valid & np.isfinite(column)
    return valid


def split_multiples(combination: Combination) -> list[tuple[float, float]]:
    return [*map(_split, combination.multiples)]


def _split(value: Quantity) -> tuple[float, float]:
    """Two floats whose sum is within 2u²·(|value| + _TINY) of the value."""
    high = float(value)
    if not isfinite(high):
        return high, float("nan")
    # The low float is first rounded to a multiple of u²/4 of the value. A value that is known
    # only between bounds then need not be found exactly, to tell whether its low float is 0.
    unit = to_ratio(abs(high) + _TINY) / 2**108
    return high, float(unit * round((value - to_ratio(high)) / unit))


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """Knuth's sum: a + b rounded, and exactly what the rounding lost."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _two_product(a: Array, b: Array) -> tuple[Array, Array]:
    """Dekker's product: a·b rounded, and exactly what the rounding lost."""
    product, a_halves = a * b, _halves(a)
    return product, _lost(product, a_halves, a_halves if b is a else _halves(b))


def _lost(product: Array, a: tuple[Array, Array], b: tuple[Array, Array]) -> Array:
    """What a rounded product lost, from the halves of its factors. Every step here is exact."""
    return a[0] * b[0] - product + a[0] * b[1] + a[1] * b[0] + a[1] * b[1]


def _halves(value: Array) -> tuple[Array, Array]:
    """Veltkamp's split into two floats of 26 bits each, so that a product of two is exact."""
    spread = value * SPLITTER
    head = spread - (spread - value)
    return head, value - head


def inverse_squares(sigma: Array) -> Array:
    """The floats nearest to 1/σ². A row is nan if that is unsure, or if σ is not positive."""
    np = sys.modules["numpy"]
    floats = as_floats(sigma)
    square = FloatPairs(*_two_product(floats, floats), error=UNDERFLOW)
    weights, sure = (FloatPairs.exact(1.0) / square).rounded()
    return np.where(sure & (sigma > 0), weights, np.nan)
