"""Blocks of points to their totals, within the limits."""

from __future__ import annotations

from math import frexp

from ._column import FLOATS
from ._input.points import given_blocks
from ._kernels import block_totals, presumed
from ._limits import check_work
from ._totals import Totals, check_x_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._column import Column
    from ._input.points import Points
    from ._shape import Shape

_MANY_TERMS = 8  # with fewer, floats cannot reach the limit of work


def accumulate(shape: Shape, points: Points, *, to_fit: bool = True) -> Totals:
    """The totals of the points. With `to_fit`, refuse early what could not be solved."""
    totals = None
    sizes = [(-1075, 0)] * shape.x_count
    ordinary = shape.highest_power == 1 and shape.y <= _MANY_TERMS and not points.weighted
    for start, given in given_blocks(points.sources):
        block = presumed.totals(shape, given) if ordinary else None
        if block is None:
            ordinary = False  # the blocks to come are probably like this one
            if not (read := points.read(start, given)):
                continue
            weights, columns = read
            check_x(shape, columns[0])
            if to_fit and shape.y > _MANY_TERMS:
                sizes = list(map(_widened, sizes, columns))
                bits = [0, *[max(before + after - 1, 0) for before, after in sizes]]
                check_work([2 * sum(bits[v] for v in term) for term in shape.factors[:-1]])
            block = block_totals(shape, weights, columns)
        totals = block if totals is None else totals.merged(block)
    return totals or Totals.empty(shape)


def check_x(shape: Shape, x: Column) -> None:
    """Refuse an x whose powers would be too long. No float is."""
    if shape.degree > 2 and x.scale != FLOATS:
        check_x_size(shape, max(x.scale, *map(abs, x.values)).bit_length())


def _widened(size: tuple[int, int], column: Column) -> tuple[int, int]:
    """The bits that a variable needs, at least, before and after the binary point."""
    if column.scale == FLOATS:
        before = frexp(column.norm)[1] - 6  # a norm is at most 2⁵ times the largest value
        after = column.smallest().as_integer_ratio()[1].bit_length()
    else:
        after = column.scale.bit_length()
        before = column.bits() - 6 - after
    return max(size[0], before), max(size[1], after)
