"""Blocks of points to their totals, within the limits."""

from __future__ import annotations

from math import frexp

from ._column import FLOATS
from ._kernels import block_totals
from ._limits import check_work
from ._totals import Totals, check_x_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ._column import Column
    from ._input.points import Points
    from ._shape import Shape

_MANY_TERMS = 8  # with fewer, floats cannot reach the limit of work


def accumulate(shape: Shape, blocks: Iterable[Points], *, to_fit: bool = True) -> Totals:
    """The totals of the points. With `to_fit`, refuse early what could not be solved."""
    totals = None
    sizes = [(-1075, 0)] * shape.x_count
    for weight_column, columns in blocks:
        if shape.degree > 2 and columns[0].scale != FLOATS:
            check_x_size(shape, max(columns[0].scale, *map(abs, columns[0].values)).bit_length())
        if to_fit and shape.y > _MANY_TERMS:
            sizes = list(map(_widened, sizes, columns))
            bits = [0, *[max(before + after - 1, 0) for before, after in sizes]]
            check_work([2 * sum(bits[v] for v in term) for term in shape.factors[:-1]])
        block = block_totals(shape, weight_column, columns)
        totals = block if totals is None else totals.merged(block)
    return totals or Totals.empty(shape)


def _widened(size: tuple[int, int], column: Column) -> tuple[int, int]:
    """The bits that a variable needs, at least, before and after the binary point."""
    if column.scale == FLOATS:
        before = frexp(column.norm)[1] - 6  # a norm is at most 2⁵ times the largest value
        after = column.smallest().as_integer_ratio()[1].bit_length()
    else:
        after = column.scale.bit_length()
        before = column.bits() - 6 - after
    return max(size[0], before), max(size[1], after)
