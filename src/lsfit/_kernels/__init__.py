"""A block of points to its exact totals, fast.

`plain` is the definition. The other kernels give the same totals sooner for
some shapes and data; each has its proof beside it. `presumed` calls two of
them on a block that has not been read.
"""

from __future__ import annotations

from .._column import FLOATS, Column
from . import grid, packed, peeled, plain, small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._shape import Shape
    from .._totals import Totals

# On fewer points than these, preparing costs more than it saves.
_SHORTEST_TO_SPLIT = 128
_SHORTEST_TO_PACK = 80

_MOST_TO_PEEL = 12  # columns; beyond this, packed rows are faster
_INTEGER_DEPTH = 40  # a value this many bits below its column's norm would widen all the others


def block_totals(shape: Shape, weights: Column | None, columns: list[Column]) -> Totals:
    """Σ w·termᵢ·termⱼ for each of the shape's totals. Uses up the columns and the weights."""
    n = len(columns[0].values)
    if weights is None and shape.highest_power == 1 and n >= peeled.SHORTEST:
        if small.applies(columns):
            return small.totals(shape, columns, [sum(column.values) for column in columns])
        if len(columns) <= _MOST_TO_PEEL and peeled.applies(columns):
            sums = [sum(column.values) for column in columns]
            if totals := peeled.totals(shape, columns, sums):
                return totals

    if weights:
        columns = [weights, *columns]
    split = None
    if n >= _SHORTEST_TO_SPLIT:
        columns = [*map(_ints_if_whole, columns)]
        split = grid.split(columns, _INTEGER_DEPTH)
    exponents, strays = split or grid.unsplit(columns)
    totals = None
    if weights is None and shape.x_count == 1 and shape.highest_power <= 2:
        totals = packed.curve_totals(shape, columns, exponents)
    if totals is None:
        integers = [*map(Column.integers, columns, exponents)]
        kernel = packed.row_totals if shape.x_count > 2 and n >= _SHORTEST_TO_PACK else plain.totals
        totals = kernel(shape, integers.pop(0) if weights else None, integers)
    return grid.with_strays(totals, columns, strays) if strays else totals


def _ints_if_whole(column: Column) -> Column:
    """Floats such as 3.0 would otherwise be scaled to 53 bits."""
    if column.scale == FLOATS and all(map(float.is_integer, column.values)):
        return Column([*map(float.__trunc__, column.values)], 1, column.norm)
    return column
