"""Several products from one multiplication, by packing numbers into the lanes of one integer.

Most of the time of multiplying short integers is overhead. With P = a + b·2ᴷ,
the one product c·P holds both c·a and c·b, and Σc·P holds both sums.

Proof. Sums and products act on P as on a polynomial in 2ᴷ. If every coefficient of
the result but the highest is below 2ᴷ⁻¹ in magnitude, they are its digits in balanced
base 2ᴷ, which are unique. The width K makes them so, since Σ|ab| ≤ ‖a‖·‖b‖
(Cauchy and Schwarz).
"""

from collections.abc import Sequence
from itertools import repeat
from math import floor, frexp, inf
from operator import mul

from .._exact.column import FLOATS, Column
from .._exact.ratio import Matrix
from .grid import norm_exponent

SPARE_BITS = 2  # one for the sign, one for the 2 of 2xy


def of_two(x: Column, y: Column, places: Sequence[int]) -> tuple[Matrix, list[int]]:
    """As `of_many`, for two columns of floats. With P = x + y·2ᴷ, P² = x² + 2xy·2ᴷ + y²·2²ᴷ."""
    x_scale, y_scale = 1 << places[0], 1 << places[1]
    x_factor, y_factor = float(x_scale), float(y_scale)
    x_norm, y_norm = max(x.norm * x_factor, 32), max(y.norm * y_factor, 32)  # that of 1,024 ones
    width = frexp(1.001 * x_norm * max(x_norm, y_norm))[1] + SPARE_BITS  # the top lane has no limit
    first = second = 0
    for u, v in zip(x.values, y.values):
        packed = floor(u * x_factor) + (floor(v * y_factor) << width)
        first += packed
        second += packed * packed
    xx, twice_xy, yy = _lanes(second, width, 3)
    sums = [[len(x), *_lanes(first, width, 2)], [0, xx, twice_xy // 2], [0, 0, yy]]
    return sums, [1, x_scale, y_scale]


def of_many(
    weights: Column | None, columns: list[Column], places: Sequence[int] | None
) -> tuple[Matrix, list[int]]:
    """The upper triangle of Σw·a·b over 1 and the columns; and the scales of w and of each."""
    every = [weights, *columns] if weights else columns
    integers, scales = zip(*map(Column.integers, every, places or repeat(None)))
    bits = [*map(_norm_bits, every, scales)]
    if weights:
        width = 2 * max(bits[1:]) + bits[0] + SPARE_BITS
        return _rows(integers[0], integers[1:], width), list(scales)
    return _rows(None, integers, 2 * max(bits) + SPARE_BITS), [1, *scales]


def _rows(w: Sequence[int] | None, columns: Sequence[Sequence[int]], width: int) -> Matrix:
    """Each column times its row, packed up to that column."""
    rows = [1] * len(columns[0])
    sums = [[0] * (len(columns) + 1) for _ in range(len(columns) + 1)]
    sums[0][0] = sum(w or rows)
    for j, column in enumerate(columns, 1):
        rows = [(row << width) + value for row, value in zip(rows, column)]
        packed = sum(map(mul, map(mul, w, column) if w else column, rows))
        for i, total in enumerate(reversed(_lanes(packed, width, j + 1))):
            sums[i][j] = total
    return sums


def _norm_bits(column: Column, scale: int) -> int:
    """A b such that the norm of the column's integers, and that of 1,024 ones, is below 2ᵇ."""
    if column.norm < inf:
        bits = norm_exponent(column.norm)
    else:
        bits = int(max(map(abs, column.values))).bit_length() + 6
    return max(bits + (scale.bit_length() - 1 if column.scale == FLOATS else 0), 6)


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
