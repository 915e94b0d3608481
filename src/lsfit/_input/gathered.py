"""The points that count, as whole columns, for fits that transform or revisit them."""

import sys
from collections.abc import Sequence
from fractions import Fraction
from math import inf, log
from typing import Any, NamedTuple

from .._exact.column import ArrayBlock, Block
from ..errors import FitError
from . import vectors
from .numbers import shown
from .points import Points
from .vectors import Vector


class Gathered(NamedTuple):
    """The positions of the points; then lists of exact numbers, or arrays of floats."""

    rows: Sequence[int]
    columns: list[Vector]  # the weights, if any, come last

    def floats(self, k: int, name: str) -> Vector:
        column = self.columns[k]
        try:
            return [*map(float, column)] if isinstance(column, list) else column
        except OverflowError:
            row = self.rows[column.index(max(column, key=abs))]
            raise FitError(f"{name}[{row}] is past the range of floats: rescale {name}") from None

    def first_not_positive(self, column: Vector) -> tuple[int, Any] | None:
        if not len(column) or vectors.extremes(column)[0] > 0:
            return None
        return next((int(r), v) for r, v in zip(self.rows, vectors.listed(column)) if v <= 0)

    def logarithms(self, k: int, name: str, cure: str = "leave out that point") -> Vector:
        column = self.floats(k, name)
        if fault := self.first_not_positive(column):
            raise no_logarithm(f"{name}[{fault[0]}]", fault[1], cure)
        return vectors.function(log, column)


def no_logarithm(place: str, value: object, cure: str) -> FitError:
    return FitError(f"{place} is {shown(value)}, but its logarithm needs it above 0: {cure}")


def gather(points: Points) -> Gathered:
    blocks = [_valid_rows(block) for block in points.with_arrays()]
    if not blocks:
        return Gathered([], [[] for _ in range(points.width)])
    if not any(isinstance(columns[0], list) for _, columns in blocks):
        join = sys.modules["numpy"].concatenate
        rows, *columns = map(join, zip(*[[rows, *columns] for rows, columns in blocks]))
        return Gathered(range(len(rows)) if len(rows) == points.count else rows.tolist(), columns)
    lists: list[list[Any]] = [[] for _ in range(points.width + 1)]
    for rows, columns in blocks:
        for whole, part in zip(lists, [rows, *columns]):
            whole += vectors.listed(part)
    return Gathered(range(points.count) if len(lists[0]) == points.count else lists[0], lists[1:])


def _valid_rows(block: Block | ArrayBlock) -> tuple[Vector, list[Vector]]:
    columns: list[Any] = block.columns if block.weights is None else [*block.columns, block.weights]
    if isinstance(block, Block):
        return list(block.rows), [
            list(c.values) if c.scale < 2 else [Fraction(*r) for r in c.ratios()] for c in columns
        ]
    np = sys.modules["numpy"]
    valid = np.logical_and.reduce([abs(column.astype(float)) < inf for column in columns])
    if block.weights is not None:
        valid &= block.weights > 0
    list(block.read(np.flatnonzero(~valid).tolist()))  # each of those is dropped, or is an error
    columns = [column[valid] for column in columns]
    rows = np.flatnonzero(valid) + block.rows.start
    if any(c.dtype.kind in "iu" and (abs(c.astype(float)) >= 2**53).any() for c in columns):
        return rows, [column.tolist() for column in columns]
    return rows, [column.astype(float) for column in columns]
