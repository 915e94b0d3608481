"""The totals of a block that has not been read, if it is all floats or all small ints.

Looking at each value's type would take a tenth of a fit, or for ints a third. Here a
sample of the types is enough to try, because the arithmetic shows up any other value:

- Floats. `peeled.totals` gives nothing unless every value is exactly a float.
- Ints. A float, a Decimal or a NumPy scalar gives the sum its own type. An instance of a class
  written in Python, such as a subclass of int, refers to that class, and an int to nothing.

Where a value is anything else, the reader has the last word, and names the fault if there is one.
"""

from __future__ import annotations

from gc import get_referents

from .._column import FLOATS, Column
from . import peeled, small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._shape import Shape
    from .._totals import Totals

_START = 2**62  # so that NumPy's narrow ints raise, where they would wrap and warn
_SAMPLE = 8


def totals(shape: Shape, given: list[list[Any]]) -> Totals | None:
    """The unweighted totals of first powers, or None. Leaves `given` as it was in that case."""
    kind, n = type(given[0][0]), len(given[0])
    if kind is not int and not (kind is float and n >= peeled.SHORTEST and peeled.AVAILABLE):
        return None
    for values in given:
        if {*map(type, values[:: n // _SAMPLE | 1])} != {kind}:
            return None
    try:
        return _of_ints(shape, given) if kind is int else _of_floats(shape, given)
    except Exception:  # from the arithmetic of a value of another type, which could be anything
        return None


def _of_ints(shape: Shape, given: list[list[Any]]) -> Totals | None:
    columns, sums = [], []
    for values in given:
        total = sum(values, _START)
        if type(total) is not int:
            return None
        column = Column(values, 1)
        if column.norm >= small.LARGEST_NORM or get_referents(*column.arguments):
            return None
        columns.append(column)
        sums.append(total - _START)
    return small.totals(shape, columns, sums)


def _of_floats(shape: Shape, given: list[list[Any]]) -> Totals | None:
    columns, sums = [], []
    for values in given:
        total = sum(values)
        if type(total) is not float:  # NumPy's scalars stop here, before they can warn
            return None
        sums.append(total)
        columns.append(Column(values, FLOATS))
    found = None
    try:
        found = peeled.totals(shape, columns, sums) if peeled.applies(columns) else None
    finally:
        if found is None:
            for column in columns:
                column.values[:] = column.arguments
    return found
