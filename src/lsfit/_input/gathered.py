"""All the points as whole columns, for fits that transform or revisit them.

A row is *dropped*, or left out, if it has a missing value or a weight of 0. The points are read in
*blocks* of consecutive rows, which are joined here.
"""

import sys
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import log, nan
from typing import Any, NamedTuple

from .._exact.column import FLOATS, ArrayBlock, Block, Column
from .._exact.ratio import LARGEST_EXACT_INT
from ..errors import FitError
from . import vectors
from .numbers import shown
from .points import Points
from .vectors import Vector


class Gathered(NamedTuple):
    """Whole columns of points. They are lists of exact numbers, or else arrays of floats."""

    rows: Sequence[int]  # This holds the position of each point in the user's data.
    columns: list[Vector]  # The weights, if there are any, come last.
    rows_read: int = 0  # This counts the dropped rows too.

    def for_every_row(self, figures: Vector) -> list[float]:
        """Spread one figure per point over the user's rows, with nan for the dropped rows."""
        if len(self.rows) == self.rows_read:
            return vectors.listed(figures)
        results = [nan] * self.rows_read
        for row, figure in zip(self.rows, vectors.listed(figures)):
            results[row] = figure
        return results

    def floats(self, k: int, name: str) -> Vector:
        """Column k, rounded to floats. `name` is its name in messages."""
        column = self.columns[k]
        try:
            return [*map(float, column)] if isinstance(column, list) else column
        except OverflowError:
            row = self.rows[column.index(max(column, key=abs))]
            raise FitError(f"{name}[{row}] is past the range of floats: rescale {name}") from None

    def first_not_positive(self, column: Vector) -> tuple[int, Any] | None:
        """The position and the value of the first entry that is 0 or less, if there is one."""
        if not len(column) or vectors.extremes(column)[0] > 0:
            return None
        return next((int(r), v) for r, v in zip(self.rows, vectors.listed(column)) if v <= 0)

    def logarithms(self, k: int, name: str, cure: str = "leave out that point") -> Vector:
        """The logarithms of column k. If a value has none, the error offers this cure."""
        column = self.floats(k, name)
        if fault := self.first_not_positive(column):
            raise no_logarithm(f"{name}[{fault[0]}]", fault[1], cure)
        return vectors.function(log, column)


def no_logarithm(place: str, value: object, cure: str) -> FitError:
    return FitError(f"{place} is {shown(value)}, but its logarithm needs it above 0: {cure}")


def gather(points: Points) -> Gathered:
    """Read all the points. The columns are NumPy arrays if all the data were, and else lists."""
    blocks = [_valid_rows(block) for block in points.with_arrays()]
    if not blocks:
        return Gathered([], [[] for _ in range(points.width)], points.count)
    columns = [_joined(parts) for parts in zip(*[block.columns for block in blocks])]
    if len(columns[0]) == points.count:
        return Gathered(range(points.count), columns, points.count)
    return Gathered([row for block in blocks for row in block.rows], columns, points.count)


def _joined(parts: Sequence[Vector]) -> Vector:
    if any(isinstance(part, list) for part in parts):
        return [*chain.from_iterable(map(vectors.listed, parts))]
    return sys.modules["numpy"].concatenate(parts)  # This makes a copy, even of one part.


def _valid_rows(block: Block | ArrayBlock) -> Gathered:
    """The rows of one block that have no missing value and no weight of 0."""
    columns: list[Any] = block.columns if block.weights is None else [*block.columns, block.weights]
    if isinstance(block, Block):
        return Gathered(block.rows, [*map(_exact_numbers, columns)])
    np = sys.modules["numpy"]
    rows: Sequence[int] = block.rows
    valid = np.logical_and.reduce([*map(np.isfinite, columns)])
    if block.weights is not None:
        valid &= block.weights > 0
    if not valid.all():
        # `read` checks the invalid rows, and raises the right error unless they may be dropped.
        list(block.read(np.flatnonzero(~valid).tolist()))
        columns = [column[valid] for column in columns]
        rows = (np.flatnonzero(valid) + block.rows.start).tolist()
    # From 2⁵³ on, floats would round integers, so those stay exact in lists.
    integers = [column for column in columns if column.dtype.kind in "iu"]
    if any((abs(column.astype(float)) >= LARGEST_EXACT_INT).any() for column in integers):
        return Gathered(rows, [column.tolist() for column in columns])
    return Gathered(rows, [column.astype(float, copy=False) for column in columns])


def _exact_numbers(column: Column) -> list[Any]:
    if column.scale in (FLOATS, 1):
        return list(column.values)
    return [Fraction(*ratio) for ratio in column.ratios()]
