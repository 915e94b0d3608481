"""All the points as whole columns, for work that goes over them more than once."""

from collections.abc import Iterable, Sequence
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
    reader: Points

    def for_every_row(self, figures: Vector) -> list[float]:
        """Spread one figure per point over the user's rows, with nan for the dropped rows."""
        if len(self.rows) == self.reader.count:
            return listed(figures)
        return for_every_row(self.reader, [(self.rows, listed(figures))] if self.rows else [])


def for_every_row(
    points: Points, parts: Iterable[tuple[Sequence[int], list[float]]]
) -> list[float]:
    """Each row's figure from the last part that has one, or nan for a row that is in none."""
    results: list[float] = []
    for rows, figures in parts:
        if rows == range(len(results), len(results) + len(figures)):
            results += figures
        else:
            results += [nan] * (rows[-1] + 1 - len(results))
            for row, figure in zip(rows, figures):
                results[row] = figure
    results += [nan] * (points.count - len(results))
    return results


def gather(points: Points, blocks: list[Block | ArrayBlock] | None = None) -> Gathered:
    """Read all the points, or join the blocks that were read from them already."""
    blocks = list(points.with_arrays()) if blocks is None else blocks
    parts = [part for block in blocks for part in _kept_rows(block)]
    if len(parts) == 1:
        return Gathered(*parts[0], points)
    if not parts:
        return Gathered([], [[] for _ in range(points.width)], points)
    columns = [_joined(pieces) for pieces in zip(*[columns for _, columns in parts])]
    if len(columns[0]) == points.count:
        return Gathered(range(points.count), columns, points)
    return Gathered([row for rows, _ in parts for row in rows], columns, points)


def _joined(pieces: Sequence[Vector]) -> Vector:
    if any(isinstance(piece, list) for piece in pieces):
        return [*chain.from_iterable(map(listed, pieces))]
    return numpy().concatenate(pieces)


def _kept_rows(block: Block | ArrayBlock) -> list[tuple[Sequence[int], list[Vector]]]:
    """The block without its dropped rows, as row numbers and columns, in one part or several."""
    columns: list[Any] = block.columns if block.weights is None else [*block.columns, block.weights]
    if isinstance(block, Block):
        return [(block.rows, [*map(_exact_numbers, columns)])]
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
        return [(rows, [*map(listed, columns)])]
    return [(rows, [numpy().require(column, float, ["C", "ALIGNED"]) for column in columns])]


def _exact_numbers(column: Column) -> list[Any]:
    if column.scale in (FLOATS, 1):
        return list(column.values)
    return [Fraction(*ratio) for ratio in column.ratios()]
