"""Bounded numbers for lists: integers that count in units of 2^-places.

One `error` serves all the rows: each exact value is within that many units of its integer.
Sums and products of integers are exact, so the bounds need only follow the operands' errors.
A quotient or a root is rounded down, which adds 1 unit, and so is its bound, which adds 1 more.

A *bounded number* is an approximate value for every row, with a proven bound on its error. A row is
*unsure* if its nearest float is in doubt, and the caller then works it out exactly. A *combination*
is a sum of multiples of 1, the powers of x or the predictors, and y.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import repeat
from math import isqrt
from operator import add, mul, sub

from .._exact.column import Column
from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio
from . import grid
from .combination import Combination

GUARD_BITS = 76  # A combination's error is kept this many bits below 2^magnitude.
MOST_PLACES = 1000  # With more, a result could be subnormal, and would be rounded twice.
_BITS = 128  # A constant or a quotient is given at least this many bits.
_ROOT_BITS = 96  # A root is the last step of a formula, so it needs fewer.
_WIDEST_X = 400  # The powers of an x of more bits would need multiples of many thousands.

# A divisor, or a number under a root, that is this many bits below the largest in its block would
# loosen the one bound of all the rows. Its own row is made unsure instead.
_DIVISOR_RANGE, _SQUARE_RANGE = 12, 48


class FixedPoint:
    """A bounded number. If `values` has one integer, that one serves every row.

    `error` does not hold for the rows in `unsure`.
    """

    __slots__ = ("_size", "error", "places", "unsure", "values")

    def __init__(
        self, values: Sequence[int], places: int, error: int, unsure: Collection[int] = ()
    ) -> None:
        self.values, self.places, self.error, self.unsure = values, places, error, unsure
        self._size: int | None = None

    @property
    def size(self) -> int:
        """The largest magnitude among the integers."""
        if self._size is None:
            self._size = max(max(self.values), -min(self.values))
        return self._size

    def __add__(self, other: FixedPoint) -> FixedPoint:
        a, b = self._with_places(other.places), other._with_places(self.places)
        return a._result(b, [*map(add, *_paired(a, b))], a.places, a.error + b.error)

    def __sub__(self, other: FixedPoint) -> FixedPoint:
        a, b = self._with_places(other.places), other._with_places(self.places)
        return a._result(b, [*map(sub, *_paired(a, b))], a.places, a.error + b.error)

    def __mul__(self, other: FixedPoint) -> FixedPoint:
        # Errors α in a and β in b add (|a| + α)·β + |b|·α.
        error = (self.size + self.error) * other.error + other.size * self.error
        products = [*map(mul, *_paired(self, other))]
        return self._result(other, products, self.places + other.places, error)

    def __truediv__(self, other: FixedPoint) -> FixedPoint:
        """The quotient. A row is unsure unless its divisor is surely positive."""
        divisor, least = other._positive(_DIVISOR_RANGE)
        shortfall = _BITS + divisor.size.bit_length() - self.size.bit_length()
        shift = max(shortfall, divisor.places - self.places, 0)
        values = [(a << shift) // b for a, b in zip(*_paired(self, divisor))]
        quotient = self._result(divisor, values, self.places + shift - divisor.places, 0)
        # Errors α in a and β in b add (α + |a/b|·β) / (b − β).
        inherited = (self.error << shift) + (quotient.size + 1) * divisor.error
        quotient.error = inherited // (least - divisor.error) + 2
        return quotient

    def root(self) -> FixedPoint:
        square, least = self._positive(_SQUARE_RANGE)
        shift = max(2 * _ROOT_BITS - square.size.bit_length(), 0)
        shift += (square.places + shift) % 2  # The root has half the places, so they must be even.
        roots = [isqrt(value << shift) for value in square.values]
        # An error α in a adds at most α / √a.
        error = (square.error << shift) // isqrt(least << shift) + 2
        return FixedPoint(roots, (square.places + shift) // 2, error, square.unsure)

    def widened(self, bits: int) -> FixedPoint:
        error = self.error + ((self.size + self.error) >> bits) + 1
        return FixedPoint(self.values, self.places, error, self.unsure)

    def rounded(self, n: int) -> tuple[list[float], Collection[int]]:
        """A float for each of n rows, and the rows where it may not be the nearest one."""
        if self.places > MOST_PLACES:
            raise OverflowError
        unit, error = 2.0**-self.places, self.error
        values = self.values if len(self.values) == n else [self.values[0]] * n
        # Python rounds each integer to the nearest float, and the power of two changes no digit.
        below = [unit * (value - error) for value in values]
        above = [unit * (value + error) for value in values]
        if below == above:
            return below, self.unsure
        return below, [*self.unsure, *[row for row in range(n) if below[row] != above[row]]]

    def _with_places(self, places: int) -> FixedPoint:
        """The same number, with at least this many places."""
        shift = places - self.places
        if shift <= 0:
            return self
        values = [value << shift for value in self.values]
        return FixedPoint(values, places, self.error << shift, self.unsure)

    def _positive(self, bits: int) -> tuple[FixedPoint, int]:
        """This number with only values that are surely positive, and the least of them.

        The other rows become unsure, and hold the largest value as a stand-in. So do the rows that
        are more than `bits` below that value, unless the number is exact.
        """
        least, largest = min(self.values), max(self.values)
        floor = max(largest >> bits, 2 * self.error) if self.error else 0
        if least > floor:
            return self, least
        if largest <= floor:
            raise ZeroDivisionError
        unsure = {*self.unsure, *[row for row, v in enumerate(self.values) if v <= floor]}
        values = [value if value > floor else largest for value in self.values]
        return FixedPoint(values, self.places, self.error, unsure), min(values)

    def _result(self, other: FixedPoint, values: list[int], places: int, error: int) -> FixedPoint:
        return FixedPoint(values, places, error, {*self.unsure, *other.unsure})


def _paired(a: FixedPoint, b: FixedPoint) -> list[Sequence[int]]:
    """The integers of two numbers, with a constant's repeated to the length of the other."""
    n = max(len(a.values), len(b.values))
    return [values if len(values) == n else [values[0]] * n for values in (a.values, b.values)]


class ListColumns:
    """A block's columns as a source of bounded numbers.

    A row with a tiny float would add bits to the integers of all the others. It is listed in
    `left_out`, and holds zeros here.
    """

    def __init__(self, weights: Column | None, columns: list[Column]) -> None:
        places, self.left_out = grid.split(columns, grid.DEPTH) or (None, [])
        if self.left_out:
            columns = [_with_zeros(column, self.left_out) for column in columns]
        self._columns = [*map(Column.integers, columns, places or repeat(None))]
        self._bits = [grid.norm_bits(c, scale) for c, (_, scale) in zip(columns, self._columns)]
        self._weights = weights

    @property
    def weights(self) -> FixedPoint | None:
        if self._weights is None:
            return None
        integers, scale = self._weights.integers()
        if scale.bit_count() == 1:  # It is a power of two, as it is for all floats.
            return FixedPoint(integers, scale.bit_length() - 1, 0)
        return FixedPoint(integers, 0, 0) * self.constant(Ratio(1, scale))

    def constant(self, value: Quantity) -> FixedPoint:
        if isinstance(value, Ratio) and value.denominator == 1:
            return FixedPoint([value.numerator], 0, 0)
        rough = value.roughly()
        places = max(_BITS + rough.denominator.bit_length() - rough.numerator.bit_length(), 0)
        return FixedPoint([round(value * (1 << places))], places, 1)

    def combination(self, combination: Combination) -> FixedPoint:
        """The sum, with each multiple rounded to an integer. `error_bound` has the proof."""
        degree, x_bits = combination.degree, self._bits[0]
        if degree > 1 and x_bits > _WIDEST_X:
            raise OverflowError
        error = error_bound(degree, self._bits)
        places = max(error.bit_length() + GUARD_BITS - combination.magnitude, 0)
        (xs, x_scale), *others = self._columns
        units = [Ratio(1 << places + x_bits * max(k - 1, 0), x_scale**k) for k in range(degree + 1)]
        units += [Ratio(1 << places, scale) for _, scale in others]
        multiples = [round(multiple * unit) for multiple, unit in zip(combination.multiples, units)]
        if len(multiples) == 1:
            return FixedPoint(multiples, places, error)

        sums = [multiples[degree]] * len(xs)
        for power in reversed(range(degree)):  # This is Horner's rule.
            addend = multiples[power]
            if power:
                sums = [(total * x >> x_bits) + addend for total, x in zip(sums, xs)]
            else:
                sums = [total * x + addend for total, x in zip(sums, xs)]
        for multiple, (column, _) in zip(multiples[degree + 1 :], others):
            sums = [total + multiple * value for total, value in zip(sums, column)]
        return FixedPoint(sums, places, error)


def error_bound(degree: int, bits: list[int]) -> int:
    """The most that a combination can err, if each column's integers have at most these bits.

    Proof. Let |x| < 2ˢ. The multiple of xᵏ is kept s·(k − 1) places finer than the result, and
    Horner's rule drops s places at each product but the last. Such a step multiplies the error so
    far by |x| / 2ˢ < 1, and adds under 2 units of its own. The last product multiplies the error
    by |x|. The constant errs by under 1. The multiple of each column after x errs by under 1 too,
    so its product errs by under that column's largest integer.
    """
    return 1 + (2 * degree << bits[0]) + sum(1 << b for b in bits[1:])


def _with_zeros(column: Column, rows: list[int]) -> Column:
    values = list(column.values)
    for row in rows:
        values[row] *= 0  # This keeps an int an int, and a float a float.
    return Column(values, column.scale)
