"""Several products from one multiplication, by packing numbers into the lanes of one integer.

Most of the time of multiplying short integers is overhead. With P = a + b·2ᴷ,
the one product c·P holds both c·a and c·b, and Σc·P holds both sums.

Proof. Sums and products act on P as on a polynomial in 2ᴷ. If every coefficient of
the result but the highest is below 2ᴷ⁻¹ in magnitude, they are its digits in balanced
base 2ᴷ, which are unique. `_lane_width` makes them so, since Σ|ab| ≤ ‖a‖·‖b‖
(Cauchy and Schwarz).
"""

from __future__ import annotations

from math import floor, inf
from operator import index, mul

from .._column import FLOATS
from .._totals import Totals
from .plain import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .._column import Column
    from .._shape import Shape

SPARE_BITS = 2  # one for the sign, one for the 2 of 2xy


def curve_totals(shape: Shape, columns: list[Column], exponents: list[int]) -> Totals | None:
    """The unweighted totals of a line or a quadratic, scaling the floats on the way.

    Gives None for integers alone, where it does not pay, or if scaling would overflow.
    """
    x, y = _Scaled(columns[0], exponents[0]), _Scaled(columns[1], exponents[1])
    if not (x.factor and y.factor) or (x.whole is index and y.whole is index):
        return None
    width = _lane_width(x.bits, max(shape.highest_power * x.bits, y.bits))
    values = _line(x, y, width) if shape.highest_power == 1 else _quadratic(x, y, width)
    return Totals(shape, values[0], [1, x.scale, y.scale], values)


class _Scaled:
    """A column whose integers are whole(value·factor). The factor is 0 if that would overflow."""

    __slots__ = ("bits", "factor", "scale", "values", "whole")
    factor: float
    whole: Callable[[Any], int]

    def __init__(self, column: Column, exponent: int) -> None:
        shift = exponent if exponent > 0 else 0
        self.values = column.values
        self.scale = column.scale or 1 << shift
        self.bits = _norm_bits(column) + shift
        if column.scale == FLOATS:
            fits = shift <= 1000 and self.bits <= 1000
            self.whole, self.factor = floor, 2.0**shift if fits else 0
        else:
            self.whole, self.factor = index, 1  # floor is slow on ints


def _line(xs: _Scaled, ys: _Scaled, width: int) -> list[int]:
    """With P = x + y·2ᴷ, P² = x² + 2xy·2ᴷ + y²·2²ᴷ."""
    x_whole, x_factor, y_whole, y_factor = xs.whole, xs.factor, ys.whole, ys.factor
    first = second = 0
    for x, y in zip(xs.values, ys.values):
        packed = x_whole(x * x_factor) + (y_whole(y * y_factor) << width)
        first += packed
        second += packed * packed
    xx, twice_xy, yy = _lanes(second, width, 3)
    return [len(xs.values), *_lanes(first, width, 2), xx, twice_xy // 2, yy]


def _quadratic(xs: _Scaled, ys: _Scaled, width: int) -> list[int]:
    """With the same P, x²·P = x³ + x²y·2ᴷ."""
    x_whole, x_factor, y_whole, y_factor = xs.whole, xs.factor, ys.whole, ys.factor
    first = second = third = xxxx = 0
    for x_value, y_value in zip(xs.values, ys.values):
        x = x_whole(x_value * x_factor)
        packed = x + (y_whole(y_value * y_factor) << width)
        square = x * x
        first += packed
        second += packed * packed
        third += square * packed
        xxxx += square * square
    sum_x, sum_y = _lanes(first, width, 2)
    xx, twice_xy, yy = _lanes(second, width, 3)
    xxx, xxy = _lanes(third, width, 2)
    return [len(xs.values), sum_x, xx, sum_y, xxx, twice_xy // 2, xxxx, xxy, yy]


def row_totals(shape: Shape, weights: Column | None, columns: list[Column]) -> Totals:
    """The totals of several predictors: each column times its row, packed up to that column."""
    n = len(columns[0].values)
    bits = max(map(_norm_bits, columns))
    width = _lane_width(bits, bits) + (weights.bits() if weights else 0)
    values = [0] * len(shape.pairs)
    values[0] = sum(weights.values) if weights else n
    rows = [1] * n
    for j, column in enumerate(columns, 1):
        rows = [(row << width) + value for row, value in zip(rows, column.values)]
        weighted = map(mul, weights.values, column.values) if weights else column.values
        for i, total in enumerate(reversed(_lanes(dot(weighted, rows), width, j + 1))):
            values[shape.index[i][j]] = total
    return Totals(shape, n, [weights.scale if weights else 1, *[c.scale for c in columns]], values)


def _norm_bits(column: Column) -> int:
    """A number of bits b such that the column's norm is below 2ᵇ."""
    return column.bits() + (0 if column.norm < inf else len(column.values).bit_length())


def _lane_width(left_bits: int, right_bits: int) -> int:
    """The width that holds Σab, for columns whose norms have these many bits."""
    # A plain sum is a product with a column of ones, whose norm is at most √1024 = 2⁵.
    return max(left_bits, 6) + max(right_bits, 6) + SPARE_BITS


def _lanes(packed: int, width: int, count: int) -> list[int]:
    """The digits in balanced base 2^width, lowest first. The last takes all that is left."""
    half, mask = 1 << width - 1, (1 << width) - 1
    lanes = []
    while count := count - 1:
        packed += half
        lanes.append((packed & mask) - half)
        packed >>= width
    lanes.append(packed)
    return lanes
