"""Σ bₖtₖ for each row of some lists, in integers that count in units of 2^-places.

One bound on the error serves all the rows. Rounding is monotonic, so if both ends of the bound
round to one float, the exact value does too.
"""

from collections.abc import Sequence
from itertools import repeat
from math import nan

from .._exact.column import Column
from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio
from . import grid

GUARD_BITS = 76  # The error is kept this many bits below 2^magnitude.
MOST_PLACES = 1000  # With more, a result could be subnormal, and would be rounded twice.
_WIDEST_X = 400  # The powers of an x of more bits would need multiples of many thousands.


def evaluate(
    multiples: Sequence[Quantity], degree: int, magnitude: int, columns: list[Column]
) -> tuple[list[float], Sequence[int]]:
    """The nearest float to each row's sum, and the unsure rows.

    The multiples are of 1, x, ..., x^degree, and then of each later column. A sum far below
    2^magnitude is likely to be unsure, so `magnitude` affects speed, and never a result.
    """
    n = len(columns[0])
    # A row with a tiny float would add bits to the integers of all the others.
    column_places, tiny_rows = grid.split(columns, grid.DEPTH) or (None, [])
    if tiny_rows:
        columns = [_with_zeros(column, tiny_rows) for column in columns]
    integers = [*map(Column.integers, columns, column_places or repeat(None))]
    bits = [grid.norm_bits(column, scale) for column, (_, scale) in zip(columns, integers)]
    error = error_bound(degree, bits)
    places = max(error.bit_length() + GUARD_BITS - magnitude, 0)
    if places > MOST_PLACES or (degree > 1 and bits[0] > _WIDEST_X):
        return [nan] * n, range(n)

    (xs, x_scale), *others = integers
    x_bits = bits[0]
    units = [Ratio(1 << places + x_bits * max(k - 1, 0), x_scale**k) for k in range(degree + 1)]
    units += [Ratio(1 << places, scale) for _, scale in others]
    rounded = [round(multiple * unit) for multiple, unit in zip(multiples, units)]
    sums = [rounded[degree]] * n
    for power in reversed(range(degree)):  # Horner's rule
        addend = rounded[power]
        if power:
            sums = [(total * x >> x_bits) + addend for total, x in zip(sums, xs)]
        else:
            sums = [total * x + addend for total, x in zip(sums, xs)]
    for multiple, (column, _) in zip(rounded[degree + 1 :], others):
        sums = [total + multiple * value for total, value in zip(sums, column)]

    unit = 2.0**-places
    try:  # Python rounds each integer to the nearest float, and the power of two changes no digit.
        below = [unit * (total - error) for total in sums]
        above = [unit * (total + error) for total in sums]
    except OverflowError:
        return [nan] * n, range(n)
    if below == above:
        return below, tiny_rows
    return below, [*tiny_rows, *[row for row in range(n) if below[row] != above[row]]]


def error_bound(degree: int, bits: list[int]) -> int:
    """The most that a sum can err, if each column's integers have at most these bits.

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
