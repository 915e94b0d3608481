"""Where pandas, Polars, Arrow and the like keep the labels and values of a table or a row."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import FitError
from .columns import short_list
from .libraries import index_of, loaded, refuse_lazy, refuse_times, refuse_units, with_known_index

_LONGEST_ROW = 100_000  # It stops an endless iterator.


class Layout(NamedTuple):
    """A table's labels, if it has any; its number of columns; and a function that gets column k."""

    labels: Sequence[object] | None
    width: int
    column: Callable[[int], Any]


def table_layout(table: Any, name: str) -> Layout | None:
    """The columns of a table, or None if it is just an iterable of rows.

    Tables are read column by column, as making one array of ints and floats would round the ints.
    """
    refuse_lazy(table, name)
    kind = type(table)
    if hasattr(kind, "column_names"):  # an Arrow table
        return Layout(table.column_names, table.num_columns, table.column)
    if keys := list(table) if isinstance(table, Mapping) else _field_names(table):
        return Layout(keys, len(keys), lambda k: table[keys[k]])
    if hasattr(kind, "columns") and hasattr(kind, "shape"):  # a pandas or Polars frame
        labels = list(table.columns)
        if len({label for label in labels if type(label) is str}) == len(labels):
            # Distinct strings are the usual labels, and pandas finds a column faster by those.
            return Layout(labels, len(labels), lambda k: table[labels[k]])
        return Layout(labels, len(labels), lambda k: table.iloc[:, k])
    if getattr(table, "ndim", 1) < 2:
        return None
    if table.ndim != 2:
        raise FitError(f"{name} has {table.ndim} dimensions: pass one row per observation")
    if hasattr(table, "toarray"):  # a sparse array of SciPy
        raise TypeError(f"{name} is a {kind.__name__}: pass a dense array, as from .toarray()")
    refuse_times(table, name)
    refuse_units(table, name)
    if isinstance(table, loaded("numpy", "matrix")):  # Its columns would have two dimensions.
        table = table.A
    return Layout(index_of(table, 1), table.shape[1], lambda k: table[:, k])


def is_row(row: Any) -> bool:
    """Whether this holds several values, unlike a number, a string or an array of no dimensions."""
    if hasattr(row, "ndim"):
        return row.ndim > 0 or bool(_field_names(row))
    return (hasattr(row, "__iter__") and not isinstance(row, str)) or bool(_field_names(row))


def holds_many(x: Any, *, of_rows: bool) -> bool:
    """Whether x is an array or a Series of numbers; or, `of_rows`, whether it is a table."""
    if not of_rows:
        return hasattr(x, "__array__") and is_row(x)
    layout = table_layout(x, "x")  # One row with labels has a layout too.
    return layout is not None and all(is_row(layout.column(k)) for k in range(layout.width))


def row_layout(row: Any, place: str) -> tuple[Sequence[object] | None, list[Any]]:
    """The labels of one row, if it has any, and its values."""
    if isinstance(row, Mapping):
        return list(row), list(row.values())
    if isinstance(row, tuple) and hasattr(row, "_fields"):  # a named tuple
        return row._fields, list(row)
    if fields := _field_names(row):
        return fields, [row[field] for field in fields]
    row = with_known_index(row)
    values = short_list(row, place, _LONGEST_ROW)
    labels = getattr(type(row), "_fields", None)
    return labels or (row.keys() if hasattr(row, "keys") else index_of(row)), values


def _field_names(value: Any) -> Any:
    """The names in a structured array, an astropy table, or a row of either; otherwise None."""
    if isinstance(value, loaded("astropy.io.fits", "FITS_record")):
        return value.array.names[value.start : value.end : value.step]  # It has no dtype.
    return getattr(value.dtype, "names", None) if hasattr(type(value), "dtype") else None


def index_labels(data: Any, labels: Sequence[str]) -> tuple[set[str], set[str]]:
    """The labels that surely belong to the index of a pandas frame, and those that may.

    A frame that becomes an Arrow table or named tuples brings its index along as a column.
    """
    sure = {label for label in labels if re.fullmatch(r"__index_level_\d+__", label)}
    if metadata := hasattr(type(data), "column_names") and data.schema.pandas_metadata:
        index = {label for label in labels if label in metadata["index_columns"]}
        if list(labels) == [column.get("field_name") for column in metadata["columns"]]:
            return sure | index, set()
        # The columns have changed since the conversion, so the index may be there on purpose.
        return sure, index - sure
    # itertuples() puts the index first, under a name that a real column could have too.
    is_from_pandas = isinstance(data, tuple) and type(data).__module__.startswith("pandas.")
    return sure, {"Index"} if is_from_pandas and labels[0] == "Index" else set()
