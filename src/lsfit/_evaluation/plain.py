"""f(x) as one ratio of integers, divided once."""

from __future__ import annotations

from math import lcm

from .._rounding import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._model import Model


def values(numerators: list[int], model: Model, columns: list[Column]) -> list[float]:
    """Σ numeratorₖ·termₖ / the model's denominator, for columns of integers.

    The terms are the powers of the first column, then each other column.
    """
    multipliers, denominator = unscaled(numerators, model, columns)
    sums = combine(multipliers, model.degree, columns)
    try:
        return [total / denominator for total in sums]
    except OverflowError:
        return [nearest(total, denominator) for total in sums]


def unscaled(numerators: list[int], model: Model, columns: list[Column]) -> tuple[list[int], int]:
    """The multipliers and the denominator that apply to the columns' integers as they stand."""
    scales = [columns[0].scale ** power for power in range(model.degree + 1)]
    scales += [column.scale for column in columns[1:]]
    common = lcm(*scales)
    multipliers = [top * (common // scale) for top, scale in zip(numerators, scales)]
    return multipliers, model.denominator * common


def combine(multipliers: list[int], degree: int, columns: list[Column], drop: int = 0) -> list[int]:
    """A polynomial in the first column, by Horner's rule, plus a multiple of each other one.

    Every product of Horner's rule but the last loses `drop` bits.
    """
    xs = columns[0].values
    sums = [multipliers[degree]] * len(xs)
    for power in reversed(range(degree)):
        multiplier = multipliers[power]
        if drop and power:
            sums = [(total * x >> drop) + multiplier for total, x in zip(sums, xs)]
        else:
            sums = [total * x + multiplier for total, x in zip(sums, xs)]
    for multiplier, column in zip(multipliers[degree + 1 :], columns[1:]):
        sums = [total + multiplier * value for total, value in zip(sums, column.values)]
    return sums
