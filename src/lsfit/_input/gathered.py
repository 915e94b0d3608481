"""All the points as whole columns, for work that goes over them more than once."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import nan
from typing import Any, NamedTuple

from .._exact.column import FLOATS, ArrayBlock, Block, Column
from .._exact.ratio import LARGEST_EXACT_INT
from .._vectors import Vector, listed, numpy, valid_rows
from .points import Points


class Gathered(NamedTuple):
    """Whole columns of points. They are lists of exact numbers, or else arrays of floats."""

    rows: Sequence[int]  # the position of each point in the user's data
    columns: list[Vector]  # The weights, if there are any, come last.
    rows_read: int = 0  # including the dropped ones

    def for_every_row(self, figures: Vector) -> list[float]:
        """Spread one figure per point over the user's rows, with nan for the dropped rows."""
        return for_every_row([(self.rows, listed(figures))], self.rows_read)


def for_every_row(parts: list[tuple[Sequence[int], list[float]]], count: int) -> list[float]:
    """The figures of `count` rows, with nan for those in no part. A later part overrides."""
    if len(parts) == 1 and len(parts[0][0]) == count:
        return parts[0][1]
    results = [nan] * count
    for rows, figures in parts:
        if isinstance(rows, range):
            results[rows.start : rows.stop] = figures
        else:
            for row, figure in zip(rows, figures):
                results[row] = figure
    return results


def gather(points: Points, blocks: list[Block | ArrayBlock] | None = None) -> Gathered:
    """Read all the points, or join the blocks that were read from them already."""
    parts = [part for block in blocks or points.with_arrays() for part in _kept_rows(block)]
    if len(parts) == 1:
        return parts[0]._replace(rows_read=points.count)
    if not parts:
        return Gathered([], [[] for _ in range(points.width)], points.count)
    columns = [_joined(pieces) for pieces in zip(*[part.columns for part in parts])]
    if len(columns[0]) == points.count:
        return Gathered(range(points.count), columns, points.count)
    return Gathered([row for part in parts for row in part.rows], columns, points.count)


def _joined(pieces: Sequence[Vector]) -> Vector:
    if any(isinstance(piece, list) for piece in pieces):
        return [*chain.from_iterable(map(listed, pieces))]
    return numpy().concatenate(pieces)


def _kept_rows(block: Block | ArrayBlock) -> list[Gathered]:
    """The block without its dropped rows, in one part or several."""
    columns: list[Any] = block.columns if block.weights is None else [*block.columns, block.weights]
    if isinstance(block, Block):
        return [Gathered(block.rows, [*map(_exact_numbers, columns)])]
    rows: Sequence[int] = block.rows
    valid = valid_rows(block.weights, block.columns)
    if not valid.all():
        # `read` raises for a fault. It gives a row back only if no float was found for its 1/σ².
        if list(block.read(listed((~valid).nonzero()[0]))):
            return [part for b in block.read(range(len(rows))) for part in _kept_rows(b)]
        columns = [column[valid] for column in columns]
        rows = listed(valid.nonzero()[0] + block.rows.start)
    # From 2⁵³ on, floats would round integers, so those stay exact in lists.
    integers = [column for column in columns if column.dtype.kind in "iu"]
    if any((abs(column.astype(float)) >= LARGEST_EXACT_INT).any() for column in integers):
        return [Gathered(rows, [*map(listed, columns)])]
    return [Gathered(rows, [numpy().ascontiguousarray(column, float) for column in columns])]


def _exact_numbers(column: Column) -> list[Any]:
    if column.scale in (FLOATS, 1):
        return list(column.values)
    return [Fraction(*ratio) for ratio in column.ratios()]
