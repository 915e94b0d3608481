"""Predictions and residuals for whole columns, each the float nearest to its exact value.

Here f is the fitted value, Σbₖtₖ, over the *terms* tₖ: 1, and the powers of x or the predictors.
The rows come in *blocks*. A long block is first worked quickly, with a bound on the error. A row is
*unsure* if that bound leaves its nearest float in doubt, and it is then worked exactly. A row is
*dropped* if it has a missing value or a weight of 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import nan

from .. import _fast
from .._exact.column import ArrayBlock, Block, Column
from .._exact.ratio import ONE, Ratio
from .._fast.combination import Combination
from .._fast.formulas import on_arrays, on_lists
from .._input.points import Points
from ..solution import Solution

RowFigures = tuple[Sequence[int], list[float]]  # It holds row numbers, and a figure for each.

_ROUNDING_BITS = 54  # A residual may be as small as the rounding of y, this many bits below y.


def evaluate(solution: Solution, size: int, columns: list[Column]) -> list[float]:
    """f(x) for a model of `size` coefficients, or y − f(x) if y follows the columns of x."""
    terms, n = solution.totals.terms, len(columns[0])
    xs, ys = columns[: terms.x_count], columns[terms.x_count :]
    unsure: Sequence[int]
    values, unsure = [nan] * n, range(n)
    if n >= _fast.shortest_to_evaluate:
        wanted, block = value_combination(solution, size, bool(ys)), Block(unsure, None, columns)
        (values,), unsure = on_lists(lambda rows: [rows.combination(wanted)], 1, block)
    for row in unsure:
        f = solution.value(*terms.at([x.ratio(row) for x in xs], size))
        values[row] = float(Ratio(*ys[0].ratio(row)) - f if ys else f)
    return values


def evaluate_blocks(
    solution: Solution, size: int, blocks: Iterable[Block | ArrayBlock]
) -> Iterator[RowFigures]:
    """Yield each block's row numbers with what `evaluate` gives for them.

    The unsure rows of an array are yielded again later, and those later values are the right ones.
    """
    for block in blocks:
        if isinstance(block, Block):
            yield block.rows, evaluate(solution, size, block.columns)
        else:
            values, unsure = _evaluate_arrays(solution, size, block)
            yield block.rows, values
            yield from evaluate_blocks(solution, size, block.read(unsure))


def _evaluate_arrays(
    solution: Solution, size: int, block: ArrayBlock
) -> tuple[list[float], Sequence[int]]:
    wanted = value_combination(solution, size, len(block.columns) > solution.totals.terms.x_count)
    (values,), unsure = on_arrays(lambda rows: [rows.combination(wanted)], 1, block)
    return values, unsure


def value_combination(solution: Solution, size: int, with_y: bool) -> Combination:
    """f as a sum of multiples of the terms, or y − f if `with_y`."""
    terms, b = solution.totals.terms, [solution.coefficient(k) for k in range(size)]
    degree, magnitude = size - terms.x_count, solution.totals.magnitude(terms.y)
    if with_y:
        return Combination([*[-c for c in b], ONE], degree, magnitude - _ROUNDING_BITS)
    return Combination(b, degree, magnitude)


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
