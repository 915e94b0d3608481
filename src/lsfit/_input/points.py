"""Columns paired up into points, in blocks or one at a time."""

from __future__ import annotations

from itertools import starmap

from .._column import BLOCK
from ..errors import FitError
from .blocks import read_block
from .containers import column_source, short_list, table_source
from .numbers import read_number, read_optional, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .._column import Column
    from .._shape import Shape
    from .._types import Pair
    from .containers import Source

    Given = list[list[Any]]  # one block of values as the user gave them, column by column


def x_source(shape: Shape, x: Any, name: str) -> Source:
    if shape.predictors is None:
        return column_source(x, name)
    return table_source(x, name, shape.predictors)


def given_blocks(sources: list[Source]) -> Iterator[tuple[int, Given]]:
    """Cut the sources side by side into blocks, each with the position of its first row."""
    readers: dict[int, str] = {}
    for source in sources:
        if source.iterator is not None:
            other = readers.setdefault(id(source.iterator), source.name)
            if other != source.name:
                raise FitError(
                    f"{other} and {source.name} are the same iterator, which can be read only "
                    "once: make a list of it, or split it with itertools.tee"
                )
    start, length = 0, BLOCK
    while length == BLOCK:
        given = sources[0].read(start)
        length = len(given[0])
        for source in sources[1:]:
            given += source.read(start)
            if len(given[-1]) != length:
                raise _unequal(start, (length, sources[0].name), (len(given[-1]), source.name))
        if length:
            yield start, given
        start += length


def read_columns(
    sources: list[Source], start: int, given: Given
) -> tuple[list[Column], list[list[int]]]:
    """A block's exact columns, and for each the rows where its value is missing."""
    columns: list[Column] = []
    missing = []
    for source in sources:
        for place in source.places:
            column, rows = read_block(given[len(columns)], place, start)
            columns.append(column)
            missing.append(rows)
    return columns, missing


class Points:
    """The arguments that hold the points. Iterate for each block's weights and columns."""

    __slots__ = ("omit", "sources", "weighted")

    def __init__(self, x: Source, y: Any, weights: Any, nan_policy: str, y_name: str = "y") -> None:
        if not isinstance(nan_policy, str) or nan_policy not in ("raise", "omit"):
            kind = FitError if isinstance(nan_policy, str) else TypeError
            raise kind(f'nan_policy is {shown(nan_policy)}: pass "raise" or "omit"')
        self.omit = nan_policy == "omit"
        self.weighted = weights is not None
        self.sources = [x, column_source(y, y_name)]
        if self.weighted:
            self.sources.append(column_source(weights, "weights"))

    def __iter__(self) -> Iterator[tuple[Column | None, list[Column]]]:
        return filter(None, starmap(self.read, given_blocks(self.sources)))

    def read(self, start: int, given: Given) -> tuple[Column | None, list[Column]] | None:
        """The points of a block that count, if any: they miss no value and have some weight."""
        columns, missing = read_columns(self.sources, start, given)
        absent = _weightless(columns[-1], given, missing, start) if self.weighted else set()
        if absent or any(missing):
            gaps = [(row, k) for k, rows in enumerate(missing) for row in rows if row not in absent]
            if gaps and not self.omit:
                row, k = min(gaps)
                place = [place for source in self.sources for place in source.places][k]
                raise FitError(
                    f"{place.replace('#', str(start + row), 1)} is missing "
                    f'({shown(given[k][row])}): fill it in, or pass nan_policy="omit"'
                )
            dropped = sorted(absent.union(*missing))
            columns = [column.without(dropped) for column in columns]
            if not columns[0].values:
                return None
        return (columns.pop() if self.weighted else None), columns


def _weightless(weights: Column, given: Given, missing: list[list[int]], start: int) -> set[int]:
    """The rows of weight zero."""
    if min(weights.values) > 0:
        return set()
    rows = {row for row, weight in enumerate(weights.values) if weight <= 0} - set(missing[-1])
    for row in sorted(rows):
        if weights.values[row] < 0:
            raise _negative(f"weights[{start + row}]", given[-1][row])
    return rows


def read_point(shape: Shape, x: Any, y: Any, weight: Any = 1) -> list[Pair] | None:
    """The exact w, each x, and y of one point, or None if its weight is zero."""
    w = read_number(weight, "weight")
    if w[0] < 0:
        raise _negative("weight", weight)
    if w[0] and shape.predictors is None:
        return [w, read_number(x, "x"), read_number(y, "y")]
    read = read_number if w[0] else read_optional
    point = [w, *[read(value, place) for value, place in x_values(shape, x)], read(y, "y")]
    return [ratio for ratio in point if ratio] if w[0] else None


def x_values(shape: Shape, x: Any) -> list[tuple[Any, str]]:
    """One point's x, or each value of its row of predictors, with its name for messages."""
    if shape.predictors is None:
        return [(x, "x")]
    row = short_list(x, "x", BLOCK)
    if len(row) != shape.predictors:
        raise FitError(f"x has {len(row)} values: pass {shape.predictors}, one per predictor")
    return [(value, f"x[{k}]") for k, value in enumerate(row)]


def _negative(place: str, weight: object) -> FitError:
    return FitError(
        f"{place} is {shown(weight)}, but a weight cannot be negative: "
        "pass 1 / variance, or 0 to leave the point out"
    )


def _unequal(start: int, *ends: tuple[int, str]) -> FitError:
    (length, shorter), (more, longer) = sorted(ends)
    return FitError(
        f"{shorter} has {start + length} values but {longer} has "
        f"{'more' if more == BLOCK else start + more}: pass columns of equal length "
        "(two generators that draw on one iterator need itertools.tee)"
    )
