"""Predictions and residuals for whole columns, each the float nearest to its exact value."""

from collections.abc import Iterable, Iterator, Sequence
from math import nan

from .. import _fast
from .._exact.column import ArrayBlock, Block
from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, Ratio
from .._fast import fixed_point
from .._input.gathered import for_every_row
from .._input.points import Points
from .analysis import Analysis

_ROUNDING_BITS = 54  # A residual may be as small as the rounding of y, this many bits below y.


def evaluate(fit: Analysis, points: Points) -> list[float]:
    """f = Σ bₖtₖ for each row, or y − f if y follows the columns of x."""
    return for_every_row(points, _in_parts(fit, points.with_arrays()))


def _in_parts(
    fit: Analysis, blocks: Iterable[Block | ArrayBlock]
) -> Iterator[tuple[Sequence[int], list[float]]]:
    """Row numbers, with their figures. The unsure rows of an array come again in a later part."""
    solution, size, terms = fit.solution, fit.model.size, fit.model.totals.terms
    degree = size - terms.x_count

    def multiples(has_y: bool) -> list[Quantity]:
        b = [solution.coefficient(k) for k in range(size)]
        return [*[-value for value in b], ONE] if has_y else b

    for block in blocks:
        n, has_y = len(block.rows), len(block.columns) > terms.x_count
        unsure: Sequence[int]
        if isinstance(block, ArrayBlock):
            from .._fast import float_pairs

            values, unsure = float_pairs.evaluate(multiples(has_y), degree, block.columns)
            yield block.rows, values
            yield from _in_parts(fit, block.read(unsure))
            continue
        values, unsure = [nan] * n, range(n)
        if n >= _fast.shortest_to_evaluate:
            size_of_y = solution.totals.magnitude(terms.y) - _ROUNDING_BITS * has_y
            values, unsure = fixed_point.evaluate(
                multiples(has_y), degree, size_of_y, block.columns
            )
        xs, y = block.columns[: terms.x_count], block.columns[-1]
        for row in unsure:
            f = solution.value(*terms.at([x.ratio(row) for x in xs], size))
            values[row] = float(Ratio(*y.ratio(row)) - f if has_y else f)
        yield block.rows, values
