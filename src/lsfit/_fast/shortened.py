"""A model's values, from coefficients cut to a fixed number of binary places.

This only brackets each exact value. Where both ends round to the same float, so does the value.

Proof. Count in units of the last place, and let |x| < 2ˢ. The coefficient of xᵏ is kept
s·(k − 1) places finer, and Horner's rule drops s places at each product but the last. A step
thus multiplies the error so far by |x| / 2ˢ < 1, and adds under 2 of its own. The last product
multiplies it by |x|. The constant errs by under 1, and each other column by under its size.
"""

from collections.abc import Sequence

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio

GUARD_BITS = 76  # how far below the usual size of a result the error is kept
MOST_PLACES = 1000  # so that no result is subnormal, which would round twice
_WIDEST = 400  # bits of x; its powers would need coefficients of many thousands


def error_bound(degree: int, bits: list[int]) -> int:
    return 1 + (2 * degree << bits[0]) + sum(1 << b for b in bits[1:])


def values(
    multiples: Sequence[Quantity], degree: int, columns: list[tuple[Sequence[int], int]], size: int
) -> tuple[list[float], list[int]] | None:
    """As `evaluate`, for columns of integers with their scales. None if out of its range."""
    bits = [max(max(column), -min(column)).bit_length() for column, _ in columns]
    error, drop = error_bound(degree, bits), bits[0]
    places = max(error.bit_length() + GUARD_BITS - size, 0)
    if places > MOST_PLACES or (degree > 1 and drop > _WIDEST):
        return None
    (xs, x_scale), *others = columns
    units = [Ratio(1 << places + drop * max(k - 1, 0), x_scale**k) for k in range(degree + 1)]
    units += [Ratio(1 << places, scale) for _, scale in others]
    short = [round(multiple * unit) for multiple, unit in zip(multiples, units)]
    short[0] -= error

    sums = [short[degree]] * len(xs)
    for power in reversed(range(degree)):
        addend = short[power]
        if power:
            sums = [(total * x >> drop) + addend for total, x in zip(sums, xs)]
        else:
            sums = [total * x + addend for total, x in zip(sums, xs)]
    for multiple, (column, _) in zip(short[degree + 1 :], others):
        sums = [total + multiple * value for total, value in zip(sums, column)]

    unit, width = 2.0**-places, 2 * error
    try:
        low = [unit * total for total in sums]  # an int becomes the nearest float
        high = [unit * (total + width) for total in sums]
    except OverflowError:
        return None
    return low, [] if low == high else [row for row, v in enumerate(low) if v != high[row]]
