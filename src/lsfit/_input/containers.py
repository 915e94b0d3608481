"""Columns and tables, in whatever container, cut into lists of Python values."""

from __future__ import annotations

from collections.abc import KeysView, Mapping, Set
from itertools import chain, islice, starmap

from .._column import BLOCK
from ..errors import FitError
from .numbers import refuse_time, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class Source:
    """One argument, read once from start to end.

    `read(start)` gives its next block as a list of columns. `places` names each
    column in messages, with # for the position.
    """

    __slots__ = ("iterator", "labels", "name", "places", "read")

    def __init__(
        self,
        name: str,
        places: list[str],
        read: Callable[[int], list[list[Any]]],
        iterator: Iterator[Any] | None = None,
        labels: tuple[str, ...] | None = None,
    ) -> None:
        self.name = name
        self.places = places
        self.read = read
        self.iterator = iterator
        self.labels = labels


def column_source(values: Any, name: str) -> Source:
    places = [name + "[#]"]
    if type(values) is list:
        return Source(name, places, lambda start: [values[start : start + BLOCK]])
    _check_column(values, name)
    is_array = hasattr(values, "tolist") or hasattr(values, "to_list")  # NumPy, pandas, Polars
    if is_array and getattr(values, "ndim", 1) != 0:
        return Source(name, places, lambda start: [_cut(values, start)])
    iterator = _ordered(values, name)
    return Source(name, places, lambda _: [list(islice(iterator, BLOCK))], iterator)


def table_source(
    rows: Any,
    name: str,
    width: int | None = None,
    per: str = "predictor",
    check_row: Callable[[Any], None] | None = None,
) -> Source:
    """The source of a table of `width` columns, or of as many as it has.

    `check_row` sees each row that is an object of its own, and so may have labels.
    """
    if hasattr(rows, "columns") and hasattr(rows, "shape"):
        source = _frame_source(rows, name)
    elif getattr(rows, "ndim", 1) > 1:
        source = _array_source(rows, name)
    else:
        return _rows_source(rows, name, width, per, check_row)
    if width is not None and len(source.places) != width:
        raise FitError(f"{name} has {len(source.places)} columns: pass {width}, one per {per}")
    return source


def short_list(values: Any, name: str, most: int) -> list[Any]:
    """All the values of a row or a list of totals, which may have at most `most`."""
    if type(values) not in (list, tuple):
        _check_column(values, name)
    items = list(islice(_ordered(values, name), most + 1))
    if len(items) > most:
        raise FitError(f"{name} has more than {most} values: pass at most {most}")
    return items


def _frame_source(frame: Any, name: str) -> Source:
    # Column by column, since converting a mixed frame at once would round its ints.
    labels = tuple(map(str, frame.columns))
    by_position = getattr(frame, "iloc", frame)
    columns = [by_position[:, k] for k in range(len(labels))]
    places = [f"{name}[#][{label!r}]" for label in labels]
    return Source(name, places, lambda start: [_cut(c, start) for c in columns], labels=labels)


def _array_source(array: Any, name: str) -> Source:
    if array.ndim != 2:
        raise FitError(f"{name} has {array.ndim} dimensions: pass one row per observation")
    if not hasattr(array, "tolist"):
        raise TypeError(
            f"{name} is a {type(array).__name__}: pass a dense NumPy array, as from .toarray()"
        )
    _refuse_time_array(array, name)
    places = _row_places(name, array.shape[1])
    return Source(name, places, lambda start: array[start : start + BLOCK].T.tolist())


def _rows_source(
    rows: Any, name: str, width: int | None, per: str, check_row: Callable[[Any], None] | None
) -> Source:
    def copied(k: int, row: Any) -> list[Any]:
        if check_row:
            check_row(row)
        return short_list(row, f"{name}[{k}]", BLOCK)

    iterator = _ordered(rows, name)
    if type(rows) in (list, tuple) and set(map(type, rows)) <= {list, tuple}:
        remaining = iterator
    else:
        # Copy each row as it comes: a generator may refill one list for every row.
        remaining = starmap(copied, enumerate(iterator))
    if width is None:
        first = list(islice(remaining, 1))
        width = len(first[0]) if first else 1
        remaining = chain(first, remaining)

    def read(start: int) -> list[list[Any]]:
        block = list(islice(remaining, BLOCK))
        if set(map(len, block)) - {width}:
            k = next(k for k, row in enumerate(block) if len(row) != width)
            raise FitError(
                f"{name}[{start + k}] has {len(block[k])} values: "
                f"give every row {width}, one per {per}"
            )
        flat = list(chain.from_iterable(block))
        return [flat[k::width] for k in range(width)]

    return Source(name, _row_places(name, width), read, iterator)


def _row_places(name: str, width: int) -> list[str]:
    # A table this wide is refused before it is read, so spare the memory.
    return [f"{name}[#][{k}]" for k in range(min(width, 100_000))]


def _cut(column: Any, start: int) -> list[Any]:
    """One block of an array or Series, by position. Masked entries come as None."""
    block = getattr(column, "iloc", column)[start : start + BLOCK]
    values: list[Any] = block.tolist() if hasattr(block, "tolist") else block.to_list()
    return values


def _check_column(values: Any, name: str) -> None:
    shape = getattr(values, "shape", ())
    if len(shape) > 1:
        raise FitError(
            f"{name} has shape {tuple(shape)}, but must have one dimension: select one column "
            "or row (only fit_multiple, and its predict, take a table)"
        )
    _refuse_time_array(values, name)


def _refuse_time_array(array: Any, name: str) -> None:
    # tolist() would turn nanoseconds into plain ints.
    if hasattr(array, "flat") and array.dtype.kind in "mM" and array.size:
        refuse_time(array.__array__().flat[0], f"{name}[0]")


def _ordered(values: Any, name: str) -> Iterator[Any]:
    unordered = isinstance(values, (Set, Mapping)) and not isinstance(values, KeysView)
    if unordered or isinstance(values, (str, bytes, bytearray)):
        raise _not_a_column(values, name)
    try:
        iterator: Iterator[Any] = iter(values)
    except TypeError:
        raise _not_a_column(values, name) from None
    return iterator


def _not_a_column(values: object, name: str) -> TypeError:
    return TypeError(
        f"{name} is {shown(values)}, of type {type(values).__name__}: "
        "pass a list or another ordered iterable of values"
    )
