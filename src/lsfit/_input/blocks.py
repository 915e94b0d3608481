"""A list of users' values to a Column.

`read_optional` defines what each value means. The rest of this module gets the
same answer for ordinary lists without a Python call per value.
"""

from __future__ import annotations

from math import inf

from .._column import FLOATS, Column
from .numbers import loaded, read_optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NUMPY_FLOATS = ("float64", "float32", "float16")


def read_block(values: list[Any], place: str, start: int) -> tuple[Column, list[int]]:
    """The column, and the rows where a value is missing and the column holds a stand-in.

    `place` is like "x[#]", and `start` is the position of the first value.
    """
    if column := _ordinary(values):
        return column, []

    missing = _usual_gaps(values)
    if 0 < len(missing) < len(values):
        filled = values.copy()
        present = next((k for k, row in enumerate(missing) if k != row), len(missing))
        for row in missing:
            filled[row] = values[present]
        if column := _ordinary(filled):
            return column, missing

    before, _, after = place.partition("#")
    ratios = [read_optional(v, f"{before}{k}{after}") for k, v in enumerate(values, start)]
    missing = [row for row, ratio in enumerate(ratios) if ratio is None]
    name = place.replace("[#]", "", 1)
    return Column.from_ratios([ratio or (0, 1) for ratio in ratios], name), missing


def _ordinary(values: list[Any]) -> Column | None:
    """The column, or None if some value needs a closer look."""
    types = [*map(type, values)]
    first = types[0]
    if (first is float or first is int) and types.count(first) == len(types):
        column: Column | None = Column(values, FLOATS if first is float else 1)
    else:
        column = _converted(values, {kind: _builtin(kind) for kind in set(types)})
    return column if column and column.norm < inf else None


def _converted(values: list[Any], builtin: dict[type, type]) -> Column | None:
    kinds = set(builtin.values())
    if kinds == {int}:
        return Column(list(map(int, values)), 1)
    if kinds <= {int, float}:
        try:
            column = Column(list(map(float, values)), FLOATS)
        except OverflowError:
            return None
        exact = column.norm < 2**52 or all(
            abs(int(v)) <= 2**53 for v in values if builtin[type(v)] is int
        )
        return column if exact else None
    if kinds <= {str, loaded("decimal", "Decimal")}:
        from .decimals import ordinary_column

        return ordinary_column(values)
    return None


def _builtin(kind: type) -> type:
    """int or float if that holds every value of this type exactly; otherwise the type itself."""
    if kind.__module__ == "numpy":
        if kind.__name__ in _NUMPY_FLOATS:
            return float
        if kind.__name__.startswith(("int", "uint", "bool")):
            return int
    return int if kind is bool else kind


def _usual_gaps(values: list[Any]) -> list[int]:
    """The rows that hold None, nan, "" or pandas.NA."""
    na = loaded("pandas", "NA")
    return [
        row
        for row, v in enumerate(values)
        if (v != v if type(v) is float else v is None or v is na or (type(v) is str and not v))
    ]
