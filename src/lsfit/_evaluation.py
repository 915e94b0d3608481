"""Predictions and residuals for whole columns, each the float nearest to its exact value."""

from __future__ import annotations

from math import lcm, nan

from ._input.points import given_blocks, read_columns
from ._rounding import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._column import Column
    from ._input.containers import Source
    from ._model import Model

_WIDE_BITS = 400  # integers this long mean an x that spans a hundred decades
_LONG_BITS = 1500  # with longer coefficients, it pays to try short ones first
_GUARD_BITS = 100  # how far below the size of y the short coefficients' error is kept


def evaluate(model: Model, sources: list[Source]) -> list[float]:
    """f(x) for the source of x alone, or y − f(x) for those of x and y; nan where missing."""
    results: list[float] = []
    for start, given in given_blocks(sources):
        columns, missing = read_columns(sources, start, given)
        block = evaluate_block(model, [column.integers() for column in columns])
        for rows in missing:
            for row in rows:
                block[row] = nan
        results += block
    return results


def evaluate_block(model: Model, columns: list[Column]) -> list[float]:
    """The same for one block of integers."""
    n = len(columns[0].values)
    if model.degree > 2 and n > 1 and columns[0].bits() > _WIDE_BITS:
        # One tiny x makes all the others long, and their powers far longer. Close in on it.
        halves = [
            [c.take(rows).reduced() for c in columns] for rows in (range(n // 2), range(n // 2, n))
        ]
        return evaluate_block(model, halves[0]) + evaluate_block(model, halves[1])

    # Write the result as Σ multiplierₖ·termₖ / denominator, all in integers.
    numerators = model.numerators
    terms = [(columns[0], power) for power in range(model.degree + 1)]
    terms += [(column, 1) for column in columns[1:]]
    if len(columns) > model.shape.x_count:
        numerators = [*[-numerator for numerator in numerators], model.denominator]
    scales = [column.scale**power for column, power in terms]
    common = lcm(*scales)
    multipliers = [top * (common // scale) for top, scale in zip(numerators, scales)]
    denominator = model.denominator * common

    def exactly(rows: list[Column]) -> list[float]:
        return _divide(_combine(multipliers, model.degree, rows), denominator)

    if model.denominator.bit_length() < _LONG_BITS:
        return exactly(columns)

    # Cut each multiplier / denominator to `point` binary places. That moves the sum by
    # less than Σ|termₖ| ≤ `error` units. Where both ends of that range round to the
    # same float, so does the exact value between them.
    error = sum(1 << column.bits() * power for column, power in terms)
    y_bits = max(map(abs, model.numerators)).bit_length() - model.denominator.bit_length()
    point = error.bit_length() + _GUARD_BITS + max(-y_bits, 0)
    short = _combine([(m << point) // denominator for m in multipliers], model.degree, columns)
    low = _divide([value - error for value in short], 1 << point)
    high = _divide([value + error for value in short], 1 << point)
    if low != high:
        unsure = [row for row, (a, b) in enumerate(zip(low, high)) if a != b]
        for row, value in zip(unsure, exactly([column.take(unsure) for column in columns])):
            high[row] = value
    return high


def _combine(multipliers: list[int], degree: int, columns: list[Column]) -> list[int]:
    """A polynomial in the first column, by Horner's rule, plus a multiple of each other one."""
    xs = columns[0].values
    sums = [multipliers[degree]] * len(xs)
    for multiplier in reversed(multipliers[:degree]):
        sums = [total * x + multiplier for total, x in zip(sums, xs)]
    for multiplier, column in zip(multipliers[degree + 1 :], columns[1:]):
        sums = [total + multiplier * value for total, value in zip(sums, column.values)]
    return sums


def _divide(numerators: list[int], denominator: int) -> list[float]:
    try:
        return [numerator / denominator for numerator in numerators]
    except OverflowError:
        return [nearest(numerator, denominator) for numerator in numerators]
