"""Reads a list of the user's values as a Column: floats, or integers over one denominator.

`read_optional` defines what each value means. The rest of this module gets the
same answer for ordinary lists without a Python call per value.
"""

import decimal
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from .._exact.column import Column
from .numbers import INEXACT_TRAPS, is_missing, read_optional

_NUMPY_FLOATS = ("float64", "float32", "float16")
# Decimals of up to 100 digits, with exponents within ±100, are converted in bulk. Any other makes
# this context raise an error, and the values are then read one by one.
_ORDINARY = decimal.Context(
    100, Emin=-100, Emax=100, clamp=0, traps=[*INEXACT_TRAPS, decimal.Rounded, decimal.Clamped]
)


def read_values(values: Sequence[Any], place: str, rows: Sequence[int]) -> tuple[Column, list[int]]:
    """The column, and the positions of the missing values, for which it holds 0.

    For messages, `place` is a text such as "x[#]", and `rows` has the number for each value's #.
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
    """Convert ints and floats of any width, or else decimals, in bulk.

    Returns None if the values must be read one by one: if any is missing, invalid or very long,
    or if the types are mixed in another way.
    """
    builtin = {kind: _builtin(kind) for kind in set(map(type, values))}
    kinds = set(builtin.values())
    if kinds == {int}:
        return Column.of([*map(int, values)])
    if kinds <= {int, float}:
        try:
            column = Column.of([*map(float, values)])
        except OverflowError:
            return None
        # Floats hold ints exactly up to 2⁵³. No value exceeds the norm, so if that is below 2⁵²,
        # which leaves room for its own rounding, then no int was rounded.
        if column and column.norm >= 2**52:
            exact = all(abs(int(v)) <= 2**53 for v in values if builtin[type(v)] is int)
            return column if exact else None
        return column
    return _decimals(values) if set(builtin) <= {str, Decimal, int} else None


def _builtin(kind: type) -> type:
    """int or float, if it can hold every value of this type exactly; else the type itself."""
    if kind.__module__ == "numpy":
        if kind.__name__ in _NUMPY_FLOATS:
            return float
        if kind.__name__.startswith(("int", "uint", "bool")):
            return int
    return int if kind is bool else kind


def _decimals(values: Sequence[Any]) -> Column | None:
    """Text, Decimals and ints as integers over a power of 10, if `_ORDINARY` holds them all."""
    # An int of 300 bits nearly fills the context's 100 digits, and a huge one is slow to convert.
    if any(v.bit_length() > 300 for v in values if type(v) is int):
        return None
    with decimal.localcontext(_ORDINARY):
        try:
            numbers = list(map(Decimal, values))
            # An exact sum has as many decimal places as the number that has most.
            exponent = sum(numbers, Decimal(0)).as_tuple().exponent
            if isinstance(exponent, str):  # One of the numbers is nan or infinite.
                return None
            scale = 10**-exponent
            return Column(map(int, map(Decimal(scale).__mul__, numbers)), scale)
        except decimal.DecimalException:
            return None
