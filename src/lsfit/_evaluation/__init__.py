"""Predictions and residuals for whole columns, each the float nearest to its exact value.

`plain` is the definition. The fast paths only bracket each exact value. Where both ends of the
bracket round to the same float, so does the value between them; the other rows go to `plain`.
"""

from __future__ import annotations

from math import nan

from .._input.points import given_blocks, read_columns
from . import halved, plain, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._input.containers import Source
    from .._model import Model

# Below these, a fast path costs more than it saves.
_SHORTEST = 32  # points
_LONG_BITS = 400  # of the coefficients
_LEAST_WORK = 24_000  # points times bits

_WIDE_BITS = 400  # integers this long mean an x that spans a hundred decades


def evaluate(model: Model, sources: list[Source]) -> list[float]:
    """f(x) for the source of x alone, or y − f(x) for those of x and y; nan where missing."""
    results: list[float] = []
    for start, given in given_blocks(sources):
        columns, missing = read_columns(sources, start, given)
        block = evaluate_block(model, columns)
        for rows in missing:
            for row in rows:
                block[row] = nan
        results += block
    return results


def evaluate_block(model: Model, columns: list[Column]) -> list[float]:
    """The same for one block."""
    n = len(columns[0].values)
    numerators = model.numerators
    if len(columns) > model.shape.x_count:
        numerators = [*[-numerator for numerator in numerators], model.denominator]

    found = None
    if n >= _SHORTEST and len(model.numerators) == 2:
        found = halved.line_values(numerators[0], numerators[1], model.denominator, columns)
    if found is None:
        columns = [column.integers() for column in columns]
        if model.degree > 2 and n > 1 and columns[0].bits() > _WIDE_BITS:
            # One tiny x makes all the others long, and their powers far longer. Close in on it.
            halves = range(n // 2), range(n // 2, n)
            first, second = ([c.take(rows).reduced() for c in columns] for rows in halves)
            return evaluate_block(model, first) + evaluate_block(model, second)
        bits = model.denominator.bit_length()
        if bits >= _LONG_BITS and n * bits >= _LEAST_WORK:
            found = shortened.values(numerators, model, columns)
    if found is None:
        return plain.values(numerators, model, columns)

    results, unsure = found
    if unsure:
        rest = [column.take(unsure).integers() for column in columns]
        for row, value in zip(unsure, plain.values(numerators, model, rest)):
            results[row] = value
    return results
