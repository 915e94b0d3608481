"""Several products from one multiplication, by packing several numbers into one integer.

Most of the time of multiplying integers of few bits is overhead. With P = a + b·2ᴷ,
the one product c·P holds both c·a and c·b, and Σc·P holds both sums.

Proof. Sums and products act on P as on a polynomial in 2ᴷ. If every coefficient of
the result but the highest is below 2ᴷ⁻¹ in magnitude, they are its digits in balanced
base 2ᴷ, which are unique. The width K makes them so, since Σ|ab| ≤ ‖a‖·‖b‖
(Cauchy and Schwarz).
"""

from collections.abc import Sequence
from itertools import repeat
from math import floor, isqrt
from operator import mul

from .._exact.column import BLOCK, Column
from .._exact.ratio import Matrix
from .grid import norm_bits, norm_exponent

SPARE_BITS = 2  # One is for the sign, and one is for the 2 of 2xy.
_NORM_OF_ONES = isqrt(BLOCK)  # The sums Σx and Σy are products with a column of ones.


def of_two(x: Column, y: Column, places: Sequence[int]) -> tuple[Matrix, list[int]]:
    """As `of_many`, for two columns of floats. With P = x + y·2ᴷ, P² = x² + 2xy·2ᴷ + y²·2²ᴷ."""
    x_scale, y_scale = 1 << places[0], 1 << places[1]
    x_factor, y_factor = float(x_scale), float(y_scale)
    x_norm, y_norm = max(x.norm * x_factor, _NORM_OF_ONES), max(y.norm * y_factor, _NORM_OF_ONES)
    width = norm_exponent(x_norm * max(x_norm, y_norm)) + SPARE_BITS  # Σy², on top, needs no room.
    total = total_of_squares = 0
    for u, v in zip(x.values, y.values):
        packed = floor(u * x_factor) + (floor(v * y_factor) << width)
        total += packed
        total_of_squares += packed * packed
    xx, twice_xy, yy = _unpacked(total_of_squares, width, 3)
    sums = [[len(x), *_unpacked(total, width, 2)], [0, xx, twice_xy // 2], [0, 0, yy]]
    return sums, [1, x_scale, y_scale]


def of_many(
    weights: Column | None, columns: list[Column], places: Sequence[int] | None
) -> tuple[Matrix, list[int]]:
    """Σw·a·b for each pair among 1 and the columns, as the upper triangle of a matrix.

    The weights and each column are first multiplied by their scales, which make them whole. Also
    returns those scales. A column of floats has the scale 2^places, if grid.split gave `places`.
    """
    every = [weights, *columns] if weights else columns
    integers, scales = zip(*map(Column.integers, every, places or repeat(None)))
    bits = [*map(norm_bits, every, scales)]
    if weights:
        width = 2 * max(bits[1:]) + bits[0] + SPARE_BITS
        return _sums(integers[0], integers[1:], width), list(scales)
    return _sums(None, integers, 2 * max(bits) + SPARE_BITS), [1, *scales]


def _sums(w: Sequence[int] | None, columns: Sequence[Sequence[int]], width: int) -> Matrix:
    """Pack each row's 1 and first j values into one integer, and multiply it by value j."""
    rows = [1] * len(columns[0])
    sums = [[0] * (len(columns) + 1) for _ in range(len(columns) + 1)]
    sums[0][0] = sum(w or rows)
    for j, column in enumerate(columns, 1):
        rows = [(row << width) + value for row, value in zip(rows, column)]
        packed = sum(map(mul, map(mul, w, column) if w else column, rows))
        for i, total in enumerate(reversed(_unpacked(packed, width, j + 1))):
            sums[i][j] = total
    return sums


def _unpacked(packed: int, width: int, count: int) -> list[int]:
    """The digits in balanced base 2^width, lowest first. The last takes all that is left."""
    half, mask = 1 << width - 1, (1 << width) - 1
    digits = []
    while count := count - 1:
        packed += half
        digits.append((packed & mask) - half)
        packed >>= width
    digits.append(packed)
    return digits
