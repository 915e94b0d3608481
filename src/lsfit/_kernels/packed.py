"""Several products from one multiplication, by packing numbers into the lanes of one integer.

Most of the time of multiplying short integers is overhead. With P = a + b·2ᴷ,
the one product c·P holds both c·a and c·b, and Σc·P holds both sums.

Proof. Sums and products act on P as on a polynomial in 2ᴷ. If every coefficient of
the result is below 2ᴷ⁻¹ in magnitude, they are its digits in balanced base 2ᴷ, which
are unique. `_lane_width` makes them so, since Σ|ab| ≤ ‖a‖·‖b‖ (Cauchy and Schwarz).
"""

from __future__ import annotations

from math import inf, ldexp
from operator import mul

from .._column import FLOATS
from .._totals import Totals
from .plain import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._shape import Shape

SPARE_BITS = 2  # one for the sign, one for the 2 of 2xy


def line_totals(shape: Shape, columns: list[Column], exponents: list[int]) -> Totals | None:
    """A line's unweighted totals, from P = x + y·2ᴷ and P² = x² + 2xy·2ᴷ + y²·2²ᴷ.

    Gives None if scaling would leave the float range.
    """
    shifts = [max(exponent, 0) for exponent in exponents]
    bits = max(_norm_bits(column) + shift for column, shift in zip(columns, shifts))
    if max(bits, *shifts) > 1000:
        return None
    x, y = columns
    x_factor, y_factor = (
        ldexp(1.0, shift) if column.scale == FLOATS else 1 for column, shift in zip(columns, shifts)
    )
    width = _lane_width(bits)
    first = second = 0
    for a, b in zip(x.values, y.values):
        packed = (a * x_factor).__trunc__() + ((b * y_factor).__trunc__() << width)
        first += packed
        second += packed * packed
    xx, twice_xy, yy = _lanes(second, width, 3)
    n = len(x.values)
    scales = [column.scale or 1 << shift for column, shift in zip(columns, shifts)]
    return Totals(shape, n, [1, *scales], [n, *_lanes(first, width, 2), xx, twice_xy // 2, yy])


def row_totals(shape: Shape, weights: Column | None, columns: list[Column]) -> Totals:
    """The totals of several predictors: each column times its row, packed up to that column."""
    n = len(columns[0].values)
    width = _lane_width(max(map(_norm_bits, columns))) + (weights.bits() if weights else 0)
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


def _lane_width(norm_bits: int) -> int:
    # A plain sum is a product with a column of ones, whose norm is at most √1024 = 2⁵.
    return 2 * max(norm_bits, 6) + SPARE_BITS


def _lanes(packed: int, width: int, count: int) -> list[int]:
    """The digits in balanced base 2^width, lowest first."""
    half, mask = 1 << width - 1, (1 << width) - 1
    lanes = []
    for _ in range(count):
        packed += half
        lanes.append((packed & mask) - half)
        packed >>= width
    return lanes
