"""Columns paired up into points, in blocks or one at a time."""

from __future__ import annotations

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

    # The columns, their values as given, and for each column the rows that are missing.
    Block = tuple[list[Column], list[list[Any]], list[list[int]]]
    # The weights, if any, and the columns of each x and y.
    Points = tuple[Column | None, list[Column]]


def x_source(shape: Shape, x: Any, name: str) -> Source:
    if shape.predictors is None:
        return column_source(x, name)
    return table_source(x, name, shape.predictors)


def read_blocks(sources: list[Source]) -> Iterator[Block]:
    """Read the sources side by side."""
    places: list[str] = []
    readers: dict[int, str] = {}
    for source in sources:
        places += source.places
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
            columns, missing = [], []
            for values, place in zip(given, places):
                column, rows = read_block(values, place, start)
                columns.append(column)
                missing.append(rows)
            yield columns, given, missing
        start += length


def read_points(
    x: Source, y: Any, weights: Any, nan_policy: str, y_name: str = "y"
) -> Iterator[Points]:
    """Blocks of the points that count: none is missing a value or has weight zero."""
    if not isinstance(nan_policy, str) or nan_policy not in ("raise", "omit"):
        kind = FitError if isinstance(nan_policy, str) else TypeError
        raise kind(f'nan_policy is {shown(nan_policy)}: pass "raise" or "omit"')
    sources = [x, column_source(y, y_name)]
    if weights is not None:
        sources.append(column_source(weights, "weights"))
    start = 0
    for columns, given, missing in read_blocks(sources):
        absent = set() if weights is None else _weightless(columns[-1], given, missing, start)
        if absent or any(missing):
            gaps = [(row, k) for k, rows in enumerate(missing) for row in rows if row not in absent]
            if gaps and nan_policy == "raise":
                row, k = min(gaps)
                place = [place for source in sources for place in source.places][k]
                raise FitError(
                    f"{place.replace('#', str(start + row), 1)} is missing "
                    f'({shown(given[k][row])}): fill it in, or pass nan_policy="omit"'
                )
            dropped = sorted(absent.union(*missing))
            columns = [column.without(dropped) for column in columns]
        if columns[0].values:
            yield (None, columns) if weights is None else (columns[-1], columns[:-1])
        start += BLOCK


def _weightless(
    weights: Column, given: list[list[Any]], missing: list[list[int]], start: int
) -> set[int]:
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
