"""The totals of a block that has not been read, if it is all floats or all small ints.

Looking at each value's type would take a tenth of a fit, or for ints a fifth. Here a sample
of the types is enough to try, because any other number shows up on the way:

- Floats. `peeled.totals` gives nothing unless every value is exactly a float.
- Ints. An instance of a class written in Python, such as a Fraction or a subclass of int, refers
  to that class, and an int to nothing. A float, Decimal or NumPy scalar gives the sum its own type.

Such a block goes to the reader, which names the fault if there is one. The attempt does convert
and add values of unknown type, so a rare NumPy scalar, such as a float16, may warn.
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

_START = 2**32  # too large for NumPy's narrow ints, which then raise and do not wrap and warn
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
        arguments = tuple(values)
        if get_referents(*arguments):
            return None
        column = Column(values, 1, arguments=arguments)
        if not column.norm < small.LARGEST_NORM or type(total := sum(values, _START)) is not int:
            return None
        columns.append(column)
        sums.append(total - _START)
    return small.totals(shape, columns, sums)


def _of_floats(shape: Shape, given: list[list[Any]]) -> Totals | None:
    columns, sums = [], []
    for values in given:
        total = sum(values)
        if type(total) is not float:  # spares the slow products of NumPy's scalars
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
