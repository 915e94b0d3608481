"""Totals as integers: the immutable state behind every Sums, Window and fit.

Each variable has one *scale*, a common denominator of its values. With X = x·sₓ
and so on all integers, Σwxy is kept as the integer ΣWXY and stands for that
integer over the product of the three scales.
"""

from __future__ import annotations

from math import gcd, isqrt, lcm
from operator import add, floordiv, mul, sub

from ._limits import MAX_BITS, denominator_too_large, too_large
from ._rounding import Ratio
from .errors import FitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._column import Column
    from ._shape import Shape
    from ._types import Pair

# A scale may be this many bits longer than it needs to be: less than one digit
# of a Python int, and not worth the time it takes to remove.
_SLACK_BITS = 16


class Totals:
    """The totals of n points. Every operation returns new Totals, so none can half happen."""

    __slots__ = ("has_yy", "n", "scales", "shape", "values")

    def __init__(
        self, shape: Shape, n: int, scales: list[int], values: list[int], has_yy: bool = True
    ) -> None:
        self.shape = shape
        self.n = n
        self.scales = scales  # of w, each x, and y
        self.values = values  # in the order of shape.pairs; the last is Σy²
        self.has_yy = has_yy  # if not, values[-1] means nothing

    @classmethod
    def empty(cls, shape: Shape) -> Totals:
        return cls(shape, 0, [1] * (shape.x_count + 2), [0] * len(shape.pairs))

    @classmethod
    def from_ratios(cls, shape: Shape, n: int, ratios: Sequence[Pair], has_yy: bool) -> Totals:
        """Find short scales that make these totals integers."""
        scales = [_still_needed(ratios[0], 1)]
        for (first, second), max_bits in zip(shape.moments, shape.max_bits[1:]):
            scale = _still_needed(ratios[first], scales[0])
            scale *= _root_if_square(_still_needed(ratios[second], scales[0] * scale**2))
            scales.append(scale if scale.bit_length() <= max_bits else 1)

        # The weight is a factor of every total, so its scale can take up whatever is left.
        rest = 1
        for ratio, scale in zip(ratios, shape.products(scales)):
            rest *= _still_needed(ratio, scale * rest)
            if rest.bit_length() > 6 * MAX_BITS:
                raise denominator_too_large("the totals")
        scales[0] *= rest
        values = [
            top * scale // bottom for (top, bottom), scale in zip(ratios, shape.products(scales))
        ]
        return cls(shape, n, scales, values, has_yy)

    def total(self, i: int, j: int) -> Ratio:
        """Σ w·termᵢ·termⱼ."""
        if i == j == self.shape.y:
            self.require_yy()
        scales = self.shape.terms(self.scales)
        return Ratio(self.values[self.shape.index[i][j]], self.scales[0] * scales[i] * scales[j])

    def require_yy(self) -> None:
        if not self.has_yy:
            raise FitError("this figure needs the sum of y squared: pass sum_yy to from_totals")

    def ratios(self) -> list[Pair]:
        """Every total as a numerator and denominator, with 0 for an unknown Σy²."""
        ratios = list(zip(self.values, self.shape.products(self.scales)))
        if not self.has_yy:
            ratios[-1] = (0, 1)
        return ratios

    def squared_error(self, coefficients: Column) -> Ratio:
        """Σw(y − Σ bᵢtᵢ)² = Σᵢⱼ cᵢ·cⱼ·Σw·tᵢ·tⱼ, where c is the b's, and -1 for the term y."""
        self.require_yy()
        unused = [0] * (self.shape.y - len(coefficients.values))
        scales = self.shape.terms(self.scales)
        common = lcm(*scales)
        unscaled = [*coefficients.values, *unused, -coefficients.scale]
        c = [value * (common // scale) for value, scale in zip(unscaled, scales)]
        rows = ([self.values[t] for t in row] for row in self.shape.index)
        total = sum(left * sum(map(mul, row, c)) for left, row in zip(c, rows))
        return Ratio(total, self.scales[0] * (coefficients.scale * common) ** 2)

    def merged(self, other: Totals, sign: int = 1) -> Totals:
        """These points and the other's, or, with sign -1, these without the other's."""
        scales = self._common_scales(other.scales)
        values = map(add if sign > 0 else sub, self._values_at(scales), other._values_at(scales))
        has_yy = self.has_yy and other.has_yy
        return Totals(self.shape, self.n + sign * other.n, scales, list(values), has_yy)

    def with_point(self, point: Sequence[Pair], sign: int = 1) -> Totals:
        """These points and one more (its w, each x, and y), or, with sign -1, one fewer."""
        shape, scales, values = self.shape, self.scales, self.values
        if shape.degree > 2:
            check_x_size(shape, point[1][0].bit_length())
        integers = [
            top * (scale // bottom)
            for (top, bottom), scale in zip(point, scales)
            if not scale % bottom
        ]
        if len(integers) < len(point):
            scales = self._common_scales([bottom for _, bottom in point])
            finer = Totals(shape, self.n, scales, self._values_at(scales), self.has_yy)
            return finer.with_point(point, sign)
        values = [*map(add if sign > 0 else sub, values, shape.products(integers))]
        return Totals(shape, self.n + sign, scales, values, self.has_yy)

    def trimmed(self) -> Totals:
        """The same totals, without scale that only departed points needed."""
        values, scales = self.values, self.scales
        surplus = gcd(scales[0], *values) if scales[0] > 1 else 1
        for (first, second), scale in zip(self.shape.moments, scales[1:]):
            surplus |= gcd(scale, values[first], values[second])
        if surplus >> _SLACK_BITS:
            return Totals.from_ratios(self.shape, self.n, self.ratios(), self.has_yy)
        return self

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Totals)
            and (self.shape, self.n, self.has_yy) == (other.shape, other.n, other.has_yy)
            and all(a * d == b * c for (a, b), (c, d) in zip(self.ratios(), other.ratios()))
        )

    def _common_scales(self, others: list[int]) -> list[int]:
        if others == self.scales:
            return others
        scales = list(map(lcm, self.scales, others))
        for k, scale in enumerate(scales):
            if scale != self.scales[k] and scale.bit_length() > self.shape.max_bits[k]:
                raise denominator_too_large(self.shape.names[k], self.shape.max_digits[k])
        return scales

    def _values_at(self, scales: list[int]) -> list[int]:
        if scales == self.scales:
            return self.values
        growth = [*map(floordiv, scales, self.scales)]
        return list(map(mul, self.values, self.shape.products(growth)))


def check_x_size(shape: Shape, bits: int) -> None:
    if bits > shape.max_bits[1]:
        raise too_large(f"at degree {shape.degree}, x", shape.max_digits[1])


def _still_needed(ratio: Pair, scale: int) -> int:
    """The denominator that is left of ratio × scale."""
    top, bottom = ratio
    return bottom // gcd(top * scale, bottom)


def _root_if_square(number: int) -> int:
    """The root of a square that may have lost a small factor by cancelling; otherwise 1."""
    for factor in range(1, min(number, 1000) + 1):
        if not number % factor and (root := isqrt(number * factor)) ** 2 == number * factor:
            return root
    return 1
