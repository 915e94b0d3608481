"""A list of users' values to a Column.

`read_optional` defines what each value means. The rest of this module gets the
same answer for ordinary lists without a Python call per value.
"""

import decimal
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from .._exact.column import Column
from .numbers import LOSSES, is_missing, read_optional

_NUMPY_FLOATS = ("float64", "float32", "float16")
_ORDINARY = decimal.Context(
    100, Emin=-100, Emax=100, clamp=0, traps=[*LOSSES, decimal.Rounded, decimal.Clamped]
)


def read_values(values: Sequence[Any], place: str, rows: Sequence[int]) -> tuple[Column, list[int]]:
    """The column, and where in it a value is missing and it holds a stand-in.

    `place` is like "x[#]", and `rows` are the positions that take the place of the #.
    """
    missing = [
        k for k, v in enumerate(values) if (type(v) is not float or v != v) and is_missing(v)
    ]
    filled = list(values)
    for k in missing:
        filled[k] = 0
    if column := converted(filled):
        return column, missing

    before, _, after = place.partition("#")
    ratios = [read_optional(v, f"{before}{row}{after}") for row, v in zip(rows, values)]
    missing = [k for k, ratio in enumerate(ratios) if ratio is None]
    name = place.replace("[#]", "", 1)
    return Column.from_ratios([ratio or (0, 1) for ratio in ratios], name), missing


def converted(values: Sequence[Any]) -> Column | None:
    """The column of ints and floats of any width, or of decimals, unless one is unusual."""
    builtin = {kind: _builtin(kind) for kind in set(map(type, values))}
    kinds = set(builtin.values())
    if kinds == {int}:
        return Column.of([*map(int, values)])
    if kinds <= {int, float}:
        try:
            column = Column.of([*map(float, values)])
        except OverflowError:
            return None
        if column and column.norm >= 2**52:
            exact = all(abs(int(v)) <= 2**53 for v in values if builtin[type(v)] is int)
            return column if exact else None
        return column
    return _decimals(values) if set(builtin) <= {str, Decimal, int} else None


def _builtin(kind: type) -> type:
    """int or float if that holds every value of this type exactly; otherwise the type itself."""
    if kind.__module__ == "numpy":
        if kind.__name__ in _NUMPY_FLOATS:
            return float
        if kind.__name__.startswith(("int", "uint", "bool")):
            return int
    return int if kind is bool else kind


def _decimals(values: Sequence[Any]) -> Column | None:
    if any(v.bit_length() > 300 for v in values if type(v) is int):  # slow to convert
        return None
    with decimal.localcontext(_ORDINARY):
        try:
            numbers = list(map(Decimal, values))
            # An exact sum has as many places as the term that has most.
            exponent = sum(numbers, Decimal(0)).as_tuple().exponent
            if isinstance(exponent, str):  # nan or infinity
                return None
            scale = 10**-exponent
            return Column(map(int, map(Decimal(scale).__mul__, numbers)), scale)
        except decimal.DecimalException:
            return None
