"""Rows of predictors, in whatever container: their columns, and their labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, starmap
from typing import Any

from .._exact.column import Column
from .._exact.limits import MAX_PREDICTORS, MAX_UNKNOWNS
from .._exact.ratio import Matrix
from .._exact.terms import Names, Terms, agreed_labels
from ..errors import FitError
from .columns import Source, index_of, ordered, short_list
from .numbers import read_number, refuse_units, shown
from .points import TRANSPOSE, check_indexes


class Table:
    """The predictors in one argument. Labels, on the table or on a row, must match `labels`.

    A fit that was given names of its own also takes those, as an `alias`.
    """

    def __init__(self, name: str, labels: Names | None = None, alias: Names | None = None) -> None:
        self.name = name
        self.labels = labels
        self._alias = alias

    def sources(self, table: Any, width: int | None = None, per: str = "predictor") -> list[Source]:
        """The sources of a table of `width` columns, or of as many as it has."""
        name = self.name
        labels, columns = _columns(table, name)
        if columns is None:
            return [_Rows(table, name, width, per, self.row)]
        if width is not None and len(columns) != width:
            raise FitError(f"{name} has {len(columns)} columns: pass {width}, one per {per}")
        self._see(labels, name)
        keys = range(len(columns)) if labels is None else [repr(str(label)) for label in labels]
        return [Source(c, f"{name}[{key}]", f"{name}[#][{key}]") for key, c in zip(keys, columns)]

    def x_sources(self, terms: Terms, x: Any) -> list[Source]:
        return self.sources(x, terms.predictors) if terms.predictors else [Source(x, self.name)]

    def x_values(self, terms: Terms, x: Any) -> list[tuple[Any, str]]:
        """One point's x, or each value of its row of predictors, with its name for messages."""
        if terms.predictors is None:
            return [(x, self.name)]
        row = self.row(x, self.name, terms.predictors)
        if len(row) != terms.predictors:
            raise FitError(f"x has {len(row)} values: pass {terms.predictors}, one per predictor")
        return [(value, f"{self.name}[{k}]") for k, value in enumerate(row)]

    def row(self, row: Any, place: str, width: int | None) -> list[Any]:
        if type(row) in (list, tuple):
            return list(row)
        labels = getattr(type(row), "_fields", None) or _field_names(row)
        if isinstance(row, Mapping) or (labels and not isinstance(row, tuple)):
            labels = labels or list(row)
            values = [row[label] for label in labels]
        else:
            values = short_list(row, place, 100_000)
            labels = labels or (row.keys() if hasattr(row, "keys") else index_of(row))
        if width in (None, len(values)):
            self._see(labels, place)
        return values

    def _see(self, labels: Iterable[object] | None, place: str) -> None:
        if labels is not None and (found := tuple(map(str, labels))) not in (
            self.labels,
            self._alias,
        ):
            self.labels = agreed_labels(self.labels, found, place)


def _field_names(value: Any) -> Any:
    return getattr(getattr(value, "dtype", None), "names", None)


def _columns(table: Any, name: str) -> tuple[Any, list[Any] | None]:
    """The labels of a table, if any, and its columns, unless it is an iterable of rows.

    It goes column by column, since converting a mixed table at once would round its ints.
    """
    kind = type(table)
    if hasattr(kind, "column_names"):  # Arrow
        return table.column_names, table.columns
    if hasattr(kind, "columns") and hasattr(kind, "shape"):  # pandas and Polars
        by_position = getattr(table, "iloc", table)
        return table.columns, [by_position[:, k] for k in _counted(len(table.columns), name)]
    if labels := list(table) if isinstance(table, Mapping) else _field_names(table):
        return labels, [table[labels[k]] for k in _counted(len(labels), name)]
    if getattr(table, "ndim", 1) < 2:
        return None, None
    if table.ndim != 2:
        raise FitError(f"{name} has {table.ndim} dimensions: pass one row per observation")
    if hasattr(table, "toarray"):
        raise TypeError(f"{name} is a {kind.__name__}: pass a dense array, as from .toarray()")
    refuse_units(table, name)
    table = getattr(table, "A", table) if kind.__name__ == "matrix" else table  # stays 2-D if cut
    return index_of(table, 1), [table[:, k] for k in _counted(table.shape[1], name)]


def _counted(width: int, name: str) -> range:
    if width > max(MAX_PREDICTORS, MAX_UNKNOWNS):
        raise FitError(
            f"{name} has {width:,} columns: pass from 1 to {MAX_PREDICTORS} ({TRANSPOSE})"
        )
    return range(width)


class _Rows(Source):
    """An iterable of rows, which is read for all its columns at once."""

    __slots__ = ("_per",)

    def __init__(
        self, rows: Any, name: str, width: int | None, per: str, read_row: Callable[..., list[Any]]
    ) -> None:
        def copied(k: int, row: Any) -> list[Any]:
            if not hasattr(row, "__getitem__" if hasattr(row, "ndim") else "__iter__") or (
                isinstance(row, str) or (getattr(row, "ndim", 1) == 0 and not _field_names(row))
            ):
                raise TypeError(
                    f"{name}[{k}] is {shown(row)}, not a row: pass one sequence of values per "
                    "observation, or use fit_line for a single column"
                )
            return read_row(row, f"{name}[{k}]", width)

        remaining: Iterator[Any] = ordered(rows, name)
        if type(rows) not in (list, tuple) or not set(map(type, rows)) <= {list, tuple}:
            # Copy each row as it comes: a generator may refill one list for every row.
            remaining = starmap(copied, enumerate(remaining))
        if width is None:
            first = list(islice(remaining, 1))
            width = len(first[0]) if first else 1
            remaining = chain(first, remaining)
        super().__init__(remaining, name)
        self.index = index_of(rows)
        self.places = [f"{name}[#][{k}]" for k in _counted(width, name)]
        self._per = per

    def read(self, start: int, lead: int = 0) -> list[Sequence[Any]]:
        (block,), width = super().read(start, lead), len(self.places)
        if set(map(len, block)) - {width}:
            k = next(k for k, row in enumerate(block) if len(row) != width)
            raise FitError(
                f"{self.name}[{start + k}] has {len(block[k])} values: "
                f"give every row {width}, one per {self._per}"
            )
        flat = tuple(chain.from_iterable(block))
        return [flat[k::width] for k in range(width)]


def read_system(matrix: Any, rhs: Any) -> Matrix:
    """The equations for `solve`, each multiplied by its common denominator."""
    right = short_list(rhs, "rhs", MAX_UNKNOWNS)
    size = len(right)
    if not size:
        raise FitError("rhs is empty: pass one value per equation")
    sources = Table("matrix").sources(matrix, size, per="value of rhs")
    check_indexes([*sources, Source(rhs, "rhs")])
    columns = [column for source in sources for column in source.read(0)]
    if any(len(column) != size for column in columns):
        raise FitError(f"matrix is not square: pass {size} rows, one per value of rhs")
    rows = []
    for i, row in enumerate(zip(*columns)):
        ratios = [read_number(value, f"matrix[{i}][{j}]") for j, value in enumerate(row)]
        ratios.append(read_number(right[i], f"rhs[{i}]"))
        rows.append(list(Column.from_ratios(ratios, f"matrix[{i}]").integers()[0]))
    return rows
