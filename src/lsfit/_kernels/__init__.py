"""A block of points to its exact totals, fast.

`plain` is the definition. The other kernels give the same totals sooner for
some shapes and data; each has its proof beside it.
"""

from __future__ import annotations

from .._column import FLOATS
from .._totals import Totals
from . import grid, packed, peeled, plain, small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._shape import Shape

_SHORT = 64  # on fewer points, preparing a fast kernel costs more than it saves
_MOST_TO_PEEL = 12  # columns; beyond this, packed rows are faster
_INTEGER_DEPTH = 40  # a value this many bits below its column's norm would widen all the others


def block_totals(shape: Shape, weights: Column | None, columns: list[Column]) -> Totals:
    """Σ w·termᵢ·termⱼ for each of the shape's totals, over the columns of each x and y."""
    if len(columns[0].values) < _SHORT:
        return plain.totals(shape, weights and weights.integers(), [c.integers() for c in columns])

    if weights is None and shape.highest_power == 1 and len(columns) <= _MOST_TO_PEEL:
        if small.applies(columns):
            return small.totals(shape, columns)
        if peeled.applies(columns) and (split := grid.split(columns, peeled.DEPTH)):
            body, exponents, strays = split
            return _with_strays(peeled.totals(shape, body, exponents), None, strays)

    everything = [weights, *columns] if weights else columns
    body, exponents, strays = grid.split(everything, _INTEGER_DEPTH) or grid.whole(everything)
    if weights is None:
        return _with_strays(_integer_totals(shape, None, body, exponents), None, strays)
    totals = _integer_totals(shape, body[0].integers(exponents[0]), body[1:], exponents[1:])
    return _with_strays(totals, strays[0] if strays else None, strays[1:])


def _integer_totals(
    shape: Shape, weights: Column | None, columns: list[Column], exponents: list[int]
) -> Totals:
    is_float_line = weights is None and shape.y == 2 and any(c.scale == FLOATS for c in columns)
    if is_float_line and (totals := packed.line_totals(shape, columns, exponents)):
        return totals
    integers = [column.integers(exponent) for column, exponent in zip(columns, exponents)]
    kernel = packed.row_totals if shape.x_count > 2 else plain.totals
    return kernel(shape, weights, integers)


def _with_strays(totals: Totals, weights: Column | None, strays: list[Column]) -> Totals:
    if not strays:
        return totals
    integers = [column.integers() for column in strays]
    return totals.merged(plain.totals(totals.shape, weights and weights.integers(), integers))
