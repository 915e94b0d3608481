"""A column, in whatever container, cut into blocks of Python values."""

from collections.abc import Iterator, KeysView, Mapping, Sequence, Set
from itertools import islice
from typing import Any

from .._exact.column import BLOCK
from ..errors import FitError
from .arrays import as_array
from .libraries import (
    index_of,
    loaded,
    masked_rows,
    refuse_lazy,
    refuse_times,
    refuse_units,
    with_known_index,
)
from .numbers import shown

# These methods give Python values: in Arrow, in NumPy and pandas, and in Polars.
_LIST_METHODS = ("to_pylist", "tolist", "to_list")


class Source:
    """A reader of one argument, which goes through it once. A subclass may give several columns.

    `places` has a text such as "x[#]" for each column that the source gives. Messages put the
    number of a row in place of the #. If the column is a Series or the like, `index` holds the
    labels of its rows, and `label` is the column's own name. `of_labels` allows dates.
    """

    __slots__ = ("_ahead", "data", "index", "is_iterator", "label", "name", "places")

    def __init__(self, values: Any, name: str, place: str = "", *, of_labels: bool = False) -> None:
        self.name = name
        self.places = [place or name + "[#]"]
        self.index: Any = None
        self._ahead: list[Any] | None = None  # what an iterator gave past a block
        self.data = values
        self.label: object = None
        self.is_iterator = False  # as the user passed it
        if type(values) is not list:
            self.is_iterator = isinstance(values, Iterator)
            values = with_known_index(values)
            self.label = getattr(values, "name", None)
            self.index = index_of(values)
            self.data = _sliceable_or_iterator(values, name, of_labels)
            if isinstance(self.data, Iterator):
                self._ahead = []

    def read(self, start: int, lead: int = 0) -> list[Sequence[Any]]:
        """The block that begins at row `start`, for each column that the source gives.

        An iterator is read `lead` values past the block, and those are kept for the next one.
        `Points` uses that to detect two columns that draw on the same iterator.
        """
        if self._ahead is None:
            block = self.data
            if start or type(block) is not list or len(block) > BLOCK:
                block = block[start : start + BLOCK]
            return [block if type(block) is list else _listed(block)]
        block = [*self._ahead, *islice(self.data, BLOCK + lead - len(self._ahead))]
        self._ahead = block[BLOCK:]
        del block[BLOCK:]
        return [block]

    def part(self, rows: range) -> Any:
        """These rows of the data, which are not copied if they are all."""
        return self.data if len(rows) == len(self.data) else self.data[rows.start : rows.stop]

    def arrays(self, rows: range) -> list[Any] | None:
        """These rows of each column as an array, or None if that would not hold them exactly."""
        array = as_array(self.part(rows))
        return None if array is None else [array]


def short_list(values: Any, name: str, most: int) -> list[Any]:
    """All the values of a short argument, such as one row. More than `most` are refused."""
    data = _sliceable_or_iterator(values, name)
    items = list(
        islice(data, most + 1) if isinstance(data, Iterator) else _listed(data[: most + 1])
    )
    if len(items) > most:
        raise FitError(f"{name} has more than {most} values: pass at most {most}")
    return items


def ordered(values: Any, name: str) -> Iterator[Any]:
    """An iterator over the values. Sets, dicts and strings are refused, but a dict's keys pass."""
    unordered = isinstance(values, (Set, Mapping)) and not isinstance(values, KeysView)
    try:
        if not unordered and not isinstance(values, (str, bytes, bytearray)):
            iterator: Iterator[Any] = iter(values)
            return iterator
    except TypeError:
        pass
    raise TypeError(
        f"{name} is {shown(values)}, of type {type(values).__name__}: "
        "pass a list or another ordered iterable of values"
    )


def _sliceable_or_iterator(values: Any, name: str, of_labels: bool = False) -> Any:
    """Check a column, and return something that slices by position, or else an iterator."""
    if type(values) in (list, tuple, range):
        return values
    refuse_lazy(values, name)
    shape = getattr(values, "shape", (None,))
    if len(shape) > 1:
        raise FitError(
            f"{name} has shape {tuple(shape)}, but must have one dimension: select one column, "
            "or flatten a grid with .ravel() (fit_multiple and fit_nonlinear take a table as x)"
        )
    if shape and hasattr(type(values), "indexes"):  # An xarray wraps another array.
        values = values.data if hasattr(values.data, "tolist") else values.to_numpy()
    if not of_labels:
        refuse_times(values, name)  # This cannot wait, as tolist() turns nanoseconds into ints.
    elif isinstance(values, loaded("polars", "Series")) and values.dtype.is_temporal():
        values = values.to_physical()  # Its to_list() would drop the nanoseconds.
    refuse_units(values, name)
    if shape and any(hasattr(values, method) for method in _LIST_METHODS):
        if not hasattr(type(values), "iloc"):
            return values
        # A pandas Series may slice by label, so take the array inside it. to_numpy() is the
        # quicker to read, but would round the ints of a type that NumPy lacks, such as Int64.
        is_plain = isinstance(values.dtype, loaded("numpy", "dtype"))
        return values.to_numpy() if is_plain else values.array
    return ordered(values, name)


def _listed(block: Any) -> Sequence[Any]:
    """A slice as Python values, with None for those that are masked."""
    if type(block) in (list, tuple, range):
        return tuple(block)
    values: list[Any] = next(getattr(block, m) for m in _LIST_METHODS if hasattr(block, m))()
    for row in masked_rows(block):
        values[row] = None
    return values
