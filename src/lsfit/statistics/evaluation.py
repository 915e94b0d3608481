"""Predictions and residuals for whole columns, each the float nearest to its exact value."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import nan
from typing import NamedTuple, Self

from .. import _fast
from .._exact.column import ArrayBlock, Block
from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, Ratio
from .._exact.terms import Terms
from .._fast import fixed_point
from .._input.columns import Source
from .._input.gathered import for_every_row
from .._input.points import Points
from .._vectors import Vector, filled, like, listed
from .analysis import Analysis

_ROUNDING_BITS = 54  # A residual may be as small as the rounding of y, this many bits below y.


class Combination(NamedTuple):
    """A sum of exact multiples of a model's terms, Σ bₖtₖ, such as the fitted f."""

    terms: Terms
    coefficients: list[Quantity]
    value: Callable[[Sequence[int], int], Quantity]  # as `Solution.value`
    magnitude: int  # about log₂ of its values, which affects only speed

    @classmethod
    def of_fit(cls, fit: Analysis) -> Self:
        solution, terms = fit.solution, fit.model.totals.terms
        b = [solution.coefficient(k) for k in range(fit.model.size)]
        return cls(terms, b, solution.value, solution.totals.magnitude(terms.y))


def evaluate(fit: Analysis, points: Points) -> list[float]:
    """f = Σ bₖtₖ for each row, or y − f if y follows the columns of x."""
    parts = _in_parts(Combination.of_fit(fit), points.with_arrays())
    return for_every_row(points, ((rows, listed(values)) for rows, values in parts))


def evaluate_columns(f: Combination, columns: list[Vector]) -> Vector:
    """The same, for whole columns with no gaps, as a vector of their kind."""
    result = filled(columns[0], nan)
    for rows, values in _in_parts(f, Points([Source(c, "x") for c in columns]).with_arrays()):
        if isinstance(rows, range):
            result[rows.start : rows.stop] = like(result, values)
        else:
            for row, value in zip(rows, values):
                result[row] = value
    return result


def _in_parts(
    f: Combination, blocks: Iterable[Block | ArrayBlock]
) -> Iterator[tuple[Sequence[int], Vector]]:
    """Row numbers, with their figures. The unsure rows of an array come again in a later part."""
    terms, size = f.terms, len(f.coefficients)
    degree = size - terms.x_count

    def multiples(has_y: bool) -> list[Quantity]:
        return [*[-value for value in f.coefficients], ONE] if has_y else f.coefficients

    for block in blocks:
        n, has_y = len(block.rows), len(block.columns) > terms.x_count
        unsure: Sequence[int]
        if isinstance(block, ArrayBlock):
            from .._fast import float_pairs

            values, unsure = float_pairs.evaluate(multiples(has_y), degree, block.columns)
            yield block.rows, values
            yield from _in_parts(f, block.read(unsure))
            continue
        values, unsure = [nan] * n, range(n)
        if n >= _fast.shortest_to_evaluate:
            magnitude = f.magnitude - _ROUNDING_BITS * has_y
            values, unsure = fixed_point.evaluate(
                multiples(has_y), degree, magnitude, block.columns
            )
        xs, y = block.columns[: terms.x_count], block.columns[-1]
        for row in unsure:
            value = f.value(*terms.at([x.ratio(row) for x in xs], size))
            values[row] = float(Ratio(*y.ratio(row)) - value if has_y else value)
        yield block.rows, values
