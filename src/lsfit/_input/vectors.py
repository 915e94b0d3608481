"""Arithmetic on whole columns of floats, written once for lists and for NumPy arrays.

A *vector* is a list or an array, and a *row* is one position in it. Whoever passes an array has
NumPy loaded, so nothing is imported.
"""

import math
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from .._exact import ratio

Vector = Any

# If a vector's norm is between these, the sum of its squares neither underflows nor overflows.
_SHORTEST, _LONGEST = 1e-140, 1e140


def without_warnings() -> AbstractContextManager[Any]:
    """A context in which NumPy, if it is loaded, gives inf and nan without a warning."""
    numpy = sys.modules.get("numpy")
    return numpy.errstate(all="ignore") if numpy else nullcontext()


def formula(arithmetic: Callable[..., Any], *vectors: Vector) -> Vector:
    """Apply a function made of + − * / and abs to each row. Lists and arrays get the same bits."""
    if isinstance(vectors[0], list):
        return [*map(arithmetic, *vectors)]
    with without_warnings():
        return arithmetic(*vectors)


def function(scalar: Callable[[float], float], vector: Vector) -> Vector:
    """Apply one of `math`'s functions to each row. NumPy's own may differ in the last bit."""
    if isinstance(vector, list):
        return [*map(scalar, vector)]
    return sys.modules["numpy"].fromiter(map(scalar, memoryview(vector)), float, len(vector))


def library_function(name: str, vector: Vector) -> Vector:
    """Apply `math`'s function of this name to a list, or NumPy's much quicker one to an array."""
    if isinstance(vector, list):
        return [*map(getattr(math, name), vector)]
    return getattr(sys.modules["numpy"], name)(vector)


def dot(left: Vector, right: Vector) -> float:
    """Σab, in floats."""
    return float(ratio.dot(left, right) if isinstance(left, list) else left @ right)


def norm(vector: Vector) -> float:
    """√Σv², at any scale. It is finite only if every value is."""
    if isinstance(vector, list):
        return math.hypot(*vector)
    length = math.sqrt(vector @ vector)
    if _SHORTEST < length < _LONGEST:
        return length
    largest = float(abs(vector).max(initial=0))
    return largest * norm(vector / largest) if 0 < largest < math.inf else largest


def extremes(vector: Vector) -> tuple[Any, Any]:
    """The least value and the greatest."""
    if isinstance(vector, list):
        return min(vector), max(vector)
    return vector.min().item(), vector.max().item()


def least_positive(vector: Vector) -> float:
    """The least value above 0. There must be one."""
    if isinstance(vector, list):
        return float(min(value for value in vector if value > 0))
    return float(vector[vector > 0].min())


def at_least(vector: Vector, least: float) -> Vector:
    """The vector, with `least` in place of each smaller value."""
    if isinstance(vector, list):
        return [value if value > least else least for value in vector]
    return vector.clip(least, None)


def like(model: Vector, values: Vector) -> Vector:
    """The values, as a list if `model` is one, and else as an array."""
    return listed(values) if isinstance(model, list) else sys.modules["numpy"].asarray(values)


def listed(vector: Vector) -> list[Any]:
    return vector if isinstance(vector, list) else list(vector.tolist())
