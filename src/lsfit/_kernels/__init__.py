"""A block of points to its exact totals, fast.

`plain` is the definition. The other kernels give the same totals sooner for
some shapes and data; each has its proof beside it.
"""

from __future__ import annotations

from .._column import FLOATS, Column
from . import grid, packed, peeled, plain, small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._shape import Shape
    from .._totals import Totals

_SHORT = 80  # on fewer points, preparing a fast kernel costs more than it saves
_MOST_TO_PEEL = 12  # columns; beyond this, packed rows are faster
_INTEGER_DEPTH = 40  # a value this many bits below its column's norm would widen all the others


def block_totals(shape: Shape, weights: Column | None, columns: list[Column]) -> Totals:
    """Σ w·termᵢ·termⱼ for each of the shape's totals. Uses up the columns and the weights."""
    if len(columns[0].values) < _SHORT:
        return plain.totals(shape, weights and weights.integers(), [c.integers() for c in columns])

    if weights is None and shape.highest_power == 1 and len(columns) <= _MOST_TO_PEEL:
        if small.applies(columns):
            return small.totals(shape, columns)
        if peeled.applies(columns) and (split := grid.split(columns, peeled.DEPTH)):
            return _with_strays(peeled.totals(shape, columns, *split), columns, split[1])

    columns = [_ints_if_whole(column) for column in ([weights, *columns] if weights else columns)]
    exponents, strays = grid.split(columns, _INTEGER_DEPTH) or grid.unsplit(columns)
    totals = None
    if weights is None and shape.x_count == 1 and shape.highest_power <= 2:
        totals = packed.curve_totals(shape, columns, exponents)
    if totals is None:
        integers = [column.integers(exponent) for column, exponent in zip(columns, exponents)]
        kernel = packed.row_totals if shape.x_count > 2 else plain.totals
        totals = kernel(shape, integers.pop(0) if weights else None, integers)
    return _with_strays(totals, columns, strays)


def _ints_if_whole(column: Column) -> Column:
    """Floats such as 3.0 would otherwise be scaled to 53 bits."""
    if column.scale == FLOATS and all(map(float.is_integer, column.values)):
        return Column([*map(float.__trunc__, column.values)], 1, column.norm)
    return column


def _with_strays(totals: Totals, columns: list[Column], strays: list[list[float]]) -> Totals:
    unit_weight = [(1, 1)] * (len(totals.scales) - len(columns))
    for row in strays:
        totals = totals.with_point([*unit_weight, *map(Column.ratio, columns, row)])
    return totals
