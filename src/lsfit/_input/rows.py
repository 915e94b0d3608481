"""An iterable of rows, cut into blocks of columns."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice, starmap
from operator import iadd
from typing import Any

from .._exact.limits import MAX_PREDICTORS, MAX_UNKNOWNS
from ..errors import FitError
from .arrays import as_array
from .columns import Source, ordered
from .layouts import is_row
from .libraries import index_of
from .numbers import shown
from .points import TRANSPOSE_CURE


class RowSource(Source):
    """A source that gives all the columns together, as the rows can be read only once.

    Each row must have `width` values, or as many as the first. `per` says in messages what a
    value stands for, and `read_row` gives the values of a row that may have column names.
    """

    __slots__ = ("_per",)

    def __init__(
        self, rows: Any, name: str, width: int | None, per: str, read_row: Callable[..., list[Any]]
    ) -> None:
        def copied(k: int, row: Any) -> list[Any]:
            if not is_row(row):
                raise TypeError(
                    f"{name}[{k}] is {shown(row)}, not a row: pass one sequence of values per "
                    "observation, or use fit_line for a single column"
                )
            return read_row(row, f"{name}[{k}]", width)

        if type(rows) in (list, tuple) and set(map(type, rows)) <= {list, tuple}:
            data, first = rows, rows[:1]
        else:  # Copy each row as it comes: a generator may refill one list for every row.
            remaining = starmap(copied, enumerate(ordered(rows, name)))
            first = list(islice(remaining, 1 if width is None else 0))
            data = chain(first, remaining)
        if width is None:
            width = len(first[0]) if first else 1
        check_width(width, name)
        super().__init__(data, name)
        self.index, self.is_iterator = index_of(rows), isinstance(rows, Iterator)
        self.places = [f"{name}[#][{k}]" for k in range(width)]
        self._per = per

    def read(self, start: int, lead: int = 0) -> list[Sequence[Any]]:
        (block,), width = super().read(start, lead), len(self.places)
        if set(map(len, block)) - {width}:
            k = next(k for k, row in enumerate(block) if len(row) != width)
            raise FitError(
                f"{self.name}[{start + k}] has {len(block[k])} values: "
                f"give every row {width}, one per {self._per}"
            )
        flat = _flat(block)
        return [flat[k::width] for k in range(width)]

    def arrays(self, rows: range) -> list[Any] | None:
        block, width = self.part(rows), len(self.places)
        array = as_array(_flat(block)) if width and set(map(len, block)) == {width} else None
        return None if array is None else [*array.reshape(-1, width).T]


def _flat(rows: Sequence[Sequence[Any]]) -> list[Any]:
    return reduce(iadd, rows, [])


def check_width(width: int, name: str) -> None:
    """Refuse more columns than any model may have, before work is spent on each."""
    if width > max(MAX_PREDICTORS, MAX_UNKNOWNS):
        raise FitError(
            f"{name} has {width:,} columns: pass from 1 to {MAX_PREDICTORS} ({TRANSPOSE_CURE})"
        )
