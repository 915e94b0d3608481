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
from operator import mul

from .._column import FLOATS
from .._totals import Totals
from .plain import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._shape import Shape

SPARE_BITS = 2  # one for the sign, one for the 2 of 2xy


def curve_totals(shape: Shape, columns: list[Column], exponents: list[int]) -> Totals | None:
    """The unweighted totals of a line or a quadratic, scaling the floats on the way.

    Gives None for integers alone, where it does not pay, or if scaling would overflow.
    """
    x, y = columns
    x_factor, x_scale, x_bits = _scaling(x, exponents[0])
    y_factor, y_scale, y_bits = _scaling(y, exponents[1])
    if not (x_factor and y_factor) or (x.scale != FLOATS and y.scale != FLOATS):
        return None
    width = _lane_width(x_bits, max(shape.highest_power * x_bits, y_bits))
    kernel = _line if shape.highest_power == 1 else _quadratic
    values = kernel(x.values, y.values, x_factor, y_factor, width)
    return Totals(shape, values[0], [1, x_scale, y_scale], values)


def _scaling(column: Column, exponent: int) -> tuple[float, int, int]:
    """The factor that makes integers, or 0 if it overflows; their scale; their norm's bits."""
    if column.scale != FLOATS:
        return 1, column.scale, _norm_bits(column)
    shift = exponent if exponent > 0 else 0
    bits = _norm_bits(column) + shift
    factor = 2.0**shift if shift <= 1000 and bits <= 1000 else 0
    return factor, 1 << shift, bits


def _line(
    xs: list[float], ys: list[float], x_factor: float, y_factor: float, width: int
) -> list[int]:
    """With P = x + y·2ᴷ, P² = x² + 2xy·2ᴷ + y²·2²ᴷ."""
    first = second = 0
    for x, y in zip(xs, ys):
        packed = floor(x * x_factor) + (floor(y * y_factor) << width)
        first += packed
        second += packed * packed
    xx, twice_xy, yy = _lanes(second, width, 3)
    return [len(xs), *_lanes(first, width, 2), xx, twice_xy // 2, yy]


def _quadratic(
    xs: list[float], ys: list[float], x_factor: float, y_factor: float, width: int
) -> list[int]:
    """With the same P, x²·P = x³ + x²y·2ᴷ."""
    first = second = third = xxxx = 0
    for x_value, y_value in zip(xs, ys):
        x = floor(x_value * x_factor)
        packed = x + (floor(y_value * y_factor) << width)
        square = x * x
        first += packed
        second += packed * packed
        third += square * packed
        xxxx += square * square
    sum_x, sum_y = _lanes(first, width, 2)
    xx, twice_xy, yy = _lanes(second, width, 3)
    xxx, xxy = _lanes(third, width, 2)
    return [len(xs), sum_x, xx, sum_y, xxx, twice_xy // 2, xxxx, xxy, yy]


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
