"""Predictions and residuals for whole columns, each the float nearest to its exact value."""

from collections.abc import Iterable, Iterator, Sequence
from math import nan

from .. import _fast
from .._exact.column import ArrayBlock, Block, Column
from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, Ratio
from .._input.points import Points
from ..solution import Solution

RowFigures = tuple[Sequence[int], list[float]]  # some rows of the user's data, and a figure of each


def evaluate(solution: Solution, size: int, columns: list[Column]) -> list[float]:
    """f(x), for the columns of x and a model of `size` coefficients; or y − f(x), given y too."""
    terms, n = solution.totals.terms, len(columns[0])
    xs, ys = columns[: terms.x_count], columns[terms.x_count :]
    unsure: Sequence[int]
    values, unsure = [nan] * n, range(n)
    if n >= _fast.shortest_to_evaluate:
        magnitude = solution.totals.magnitude(terms.y) - (54 if ys else 0)  # y's own rounding
        values, unsure = _fast.evaluate(*_linear(solution, size, len(columns)), columns, magnitude)
    for row in unsure:
        f = solution.value(*terms.at([x.ratio(row) for x in xs], size))
        values[row] = float(Ratio(*ys[0].ratio(row)) - f if ys else f)
    return values


def evaluate_blocks(
    solution: Solution, size: int, blocks: Iterable[Block | ArrayBlock]
) -> Iterator[RowFigures]:
    for block in blocks:
        if isinstance(block, Block):
            yield block.rows, evaluate(solution, size, block.columns)
        else:
            values, unsure = _fast.evaluate_arrays(
                *_linear(solution, size, len(block.columns)), block
            )
            yield block.rows, values
            yield from evaluate_blocks(solution, size, block.read(unsure))


def _linear(solution: Solution, size: int, columns: int) -> tuple[list[Quantity], int]:
    """The multiple of each term in f or in y − f, and the highest power of the first column."""
    b, x_count = [solution.coefficient(k) for k in range(size)], solution.totals.terms.x_count
    return [*[-c for c in b], ONE] if columns > x_count else b, size - x_count


def for_every_row(points: Points, figures: Iterable[RowFigures]) -> list[float]:
    """The figures in the order of the user's data, with nan for the rows that were dropped."""
    results: list[float] = []
    for rows, values in figures:
        if rows == range(len(results), len(results) + len(values)):
            results += values
        else:
            results += [nan] * (rows[-1] + 1 - len(results))
            for row, value in zip(rows, values):
                results[row] = value
    results += [nan] * (points.count - len(results))
    return results
