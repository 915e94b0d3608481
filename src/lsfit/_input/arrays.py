"""Numeric columns of NumPy, pandas, Polars and Arrow, as plain NumPy arrays."""

import re
from collections.abc import Sequence
from operator import countOf
from typing import Any

from .._exact.ratio import LARGEST_EXACT_INT
from .._vectors import numpy
from .libraries import loaded, masked_rows

# This matches the names that those libraries give to bools, and to ints and floats up to 64 bits.
_NUMERIC = r"(u?int(8|16|32|64)|float(16|32|64)?|double|bool(ean)?)(\[pyarrow\])?"
_SEQUENCES = (list, tuple, range)


def suit_arrays(columns: list[Any]) -> bool:
    """Whether some of the columns are numeric arrays, and the rest are lists, tuples or ranges."""
    others = [column for column in columns if type(column) not in _SEQUENCES]
    return bool(others) and all(map(_is_numeric, others))


def _is_numeric(column: Any) -> bool:
    """Whether every value is an int or a float of at most 64 bits, or is missing."""
    if not numpy():  # Polars and Arrow can be used without NumPy.
        return False
    kind = getattr(column, "dtype", None) or getattr(column, "type", None)
    name = str(getattr(kind, "name", kind)).lower()
    return hasattr(column, "__array__") and re.fullmatch(_NUMERIC, name) is not None


def as_array(block: Any) -> Any:
    """A slice of a numeric column as a NumPy array, with nan where a value is missing.

    Returns None if the array would hold Python objects, or might have rounded an int.
    """
    if type(block) is loaded("numpy", "ndarray"):
        return block
    if type(block) in _SEQUENCES:
        return _from_sequence(block)
    array = block.__array__().view(loaded("numpy", "ndarray"))
    if array.dtype.kind not in "fiub":  # These stand for float, int, unsigned int and bool.
        return None
    if hidden := masked_rows(block):
        array = array.astype(float)
        array[hidden] = float("nan")
    # A nan turns an array of ints into floats, which hold ints exactly only up to 2⁵³.
    has_gaps = array.dtype.kind == "f" and (array != array).any()
    return None if has_gaps and (abs(array.astype(float)) >= LARGEST_EXACT_INT).any() else array


def _from_sequence(values: Sequence[Any]) -> Any:
    """An array of values that are all floats, or all ints of at most 64 bits; otherwise None."""
    kind = type(values[0])
    if kind not in (float, int) or countOf(map(type, values), kind) < len(values):
        return None
    try:
        return loaded("numpy", "fromiter")(values, f"{kind.__name__}64", len(values))
    except OverflowError:
        return None
