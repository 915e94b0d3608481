"""Formulas over whole columns of floats, as lists or NumPy arrays. Both get the same bits."""

import sys
from collections.abc import Callable
from typing import Any

Vector = Any


def formula(arithmetic: Callable[..., Any], *vectors: Vector) -> Vector:
    """Row by row, a function made of + − * / and abs. IEEE 754 rounds those alike everywhere."""
    if isinstance(vectors[0], list):
        return [*map(arithmetic, *vectors)]
    with sys.modules["numpy"].errstate(all="ignore"):
        return arithmetic(*vectors)


def function(scalar: Callable[[float], float], vector: Vector) -> Vector:
    """Row by row, one of `math`'s functions. NumPy's own may differ in the last bit."""
    if isinstance(vector, list):
        return [*map(scalar, vector)]
    return sys.modules["numpy"].fromiter(map(scalar, memoryview(vector)), float, len(vector))


def extremes(vector: Vector) -> tuple[Any, Any]:
    if isinstance(vector, list):
        return min(vector), max(vector)
    return vector.min().item(), vector.max().item()


def at_least(vector: Vector, least: float) -> Vector:
    if isinstance(vector, list):
        return [value if value > least else least for value in vector]
    return vector.clip(least, None)


def like(model: Vector, values: list[float]) -> Vector:
    return values if isinstance(model, list) else sys.modules["numpy"].array(values)


def listed(vector: Vector) -> list[Any]:
    return vector if isinstance(vector, list) else list(vector.tolist())
