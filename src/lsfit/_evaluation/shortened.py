"""Any model's values, from coefficients cut to a fixed number of binary places.

Proof. Count in units of the last place, and let |x| < 2ˢ. The coefficient of xᵏ is kept
s·(k − 1) places finer, and Horner's rule drops s places at each product but the last. A step
thus multiplies the error so far by |x| / 2ˢ < 1, and adds under 2 of its own. The last product
multiplies it by |x|. The constant errs by under 1, and each other column by under its size.
"""

from __future__ import annotations

from . import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._model import Model

# How far below the usual size of y the error is kept. A residual may be just y's rounding.
_PREDICTION_BITS, _RESIDUAL_BITS = 76, 130
MOST_PLACES = 1000  # so that no result is subnormal, which would round twice


def error_bound(degree: int, columns: list[Column]) -> int:
    return 1 + (2 * degree << columns[0].bits()) + sum(1 << c.bits() for c in columns[1:])


def values(
    numerators: list[int], model: Model, columns: list[Column]
) -> tuple[list[float], list[int]] | None:
    """As `plain.values`, and the rows that are unsure. Gives None near the ends of the floats."""
    degree, drop = model.degree, columns[0].bits()
    error = error_bound(degree, columns)
    guard = _RESIDUAL_BITS if len(columns) > model.shape.x_count else _PREDICTION_BITS
    places = max(error.bit_length() + guard - _y_bits(model), 0)
    if places > MOST_PLACES:
        return None
    multipliers, denominator = plain.unscaled(numerators, model, columns)
    for power in range(2, degree + 1):
        multipliers[power] <<= drop * (power - 1)
    short = [(multiplier << places) // denominator for multiplier in multipliers]
    short[0] -= error

    sums = plain.combine(short, degree, columns, drop)
    unit, width = 2.0**-places, 2 * error
    try:
        low = [unit * total for total in sums]  # an int becomes the nearest float
        high = [unit * (total + width) for total in sums]
    except OverflowError:
        return None
    return low, [] if low == high else [row for row, v in enumerate(low) if v != high[row]]


def _y_bits(model: Model) -> int:
    """Roughly log₂ √(Σy² / N). A wrong guess costs only time."""
    totals = model.totals.values
    return (totals[-1].bit_length() - totals[0].bit_length()) // 2 - model.scales[-1].bit_length()
