"""Predictions and residuals for whole columns, each the float nearest to its exact value."""

from collections.abc import Callable, Sequence
from math import nan

from .. import _fast
from .._exact.column import Block, Column
from .._exact.ratio import ONE, Ratio
from .._input.points import Points
from ..solution import Solution


def evaluate(solution: Solution, size: int, columns: list[Column]) -> list[float]:
    """f(x), for the columns of x and a model of `size` coefficients; or y − f(x), given y too."""
    terms, n = solution.totals.terms, len(columns[0])
    xs, ys = columns[: terms.x_count], columns[terms.x_count :]
    unsure: Sequence[int]
    values, unsure = [nan] * n, range(n)
    if n >= _fast.shortest_to_evaluate:
        b = [solution.coefficient(k) for k in range(size)]
        multiples = [*[-c for c in b], ONE] if ys else b
        magnitude = solution.totals.magnitude(terms.y) - (54 if ys else 0)  # y's own rounding
        values, unsure = _fast.evaluate(multiples, size - terms.x_count, columns, magnitude)
    for row in unsure:
        f = solution.value(*terms.at([x.ratio(row) for x in xs], size))
        values[row] = float(Ratio(*ys[0].ratio(row)) - f if ys else f)
    return values


def for_every_row(points: Points, figures: Callable[[Block], list[float]]) -> list[float]:
    """A figure of each point, with nan in the place of those that were dropped."""
    results: list[float] = []
    for block in points:
        values, end = figures(block), block.rows[-1] + 1
        if len(results) + len(values) == end:
            results += values
        else:
            results += [nan] * (end - len(results))
            for row, value in zip(block.rows, values):
                results[row] = value
    results += [nan] * (points.count - len(results))
    return results
