"""Numeric columns of NumPy, pandas, Polars and Arrow, and lists, as plain NumPy arrays."""

import re
import struct
from collections.abc import Sequence
from operator import countOf
from typing import Any

from .. import _fast
from .._exact.ratio import LARGEST_EXACT_INT
from .._vectors import numpy
from .libraries import loaded, masked_rows

# This matches the names that those libraries give to bools, and to ints and floats up to 64 bits.
_NUMERIC = r"(u?int(8|16|32|64)|float(16|32|64)?|double|bool(ean)?)(\[pyarrow\])?"
_SEQUENCES = (list, tuple, range)


def suit_arrays(columns: list[Any], width: int) -> bool:
    """Whether these are long, and each is a numeric array or else a list, a tuple or a range.

    `width` counts their columns, as one of them may be a list of rows.
    """
    # Polars and Arrow can be used without NumPy, and an iterator has no length.
    if not (numpy() and all(hasattr(column, "__len__") for column in columns)):
        return False
    n, *other_lengths = set(map(len, columns))
    if other_lengths or n * width < _fast.shortest_array:
        return False
    others = [column for column in columns if type(column) not in _SEQUENCES]
    return all(map(_is_numeric, others)) if others else n >= _fast.shortest_list


def _is_numeric(column: Any) -> bool:
    """Whether every value is an int or a float of at most 64 bits, or is missing."""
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
    """An array of ints, floats or None. Returns None if it would not hold them exactly."""
    np, first = numpy(), type(values[0])
    plain = {float, int, type(None), np.float64}
    if first not in plain:
        return None
    is_uniform = countOf(map(type, values), first) == len(values)  # This is quicker than a set.
    if not (kinds := {first} if is_uniform else {*map(type, values)}) <= plain:
        return None
    code = "q" if kinds == {int} else "d"  # These stand for int64 and float64.
    try:
        if type(None) in kinds:
            array = np.array(values, float)
        else:  # `struct` converts more quickly than NumPy does.
            array = np.frombuffer(struct.Struct(f"{len(values)}{code}").pack(*values), code)
    except (OverflowError, struct.error):
        return None
    may_be_rounded = {int} < kinds and (abs(array) >= LARGEST_EXACT_INT).any()
    return None if may_be_rounded else array
