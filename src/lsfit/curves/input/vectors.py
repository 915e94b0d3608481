"""The arithmetic on lists and arrays that only curves need. The rest is in _vectors.py."""

from collections.abc import Callable, Sequence
from operator import mul

from ..._exact import ratio
from ..._vectors import Vector, dot_of_arrays, formula, numpy


def applied(scalar: Callable[[float], float], vector: Vector) -> Vector:
    """Apply one of `math`'s functions to each row. NumPy's own may differ in the last bit."""
    if isinstance(vector, list):
        return [*map(scalar, vector)]
    return numpy().fromiter(map(scalar, memoryview(vector)), float, len(vector))


def dot(left: Vector, right: Vector) -> float:
    return ratio.dot(left, right) if isinstance(left, list) else dot_of_arrays(left, right)


def weighted(vector: Vector, root_weights: Vector | None) -> Vector:
    return vector if root_weights is None else formula(mul, vector, root_weights)


def rows_of_extremes(vector: Vector) -> list[int]:
    if isinstance(vector, list):
        return [vector.index(min(vector)), vector.index(max(vector))]
    return [int(vector.argmin()), int(vector.argmax())]


def few_rows(values: Vector) -> list[int]:
    """The rows that stand for all: the ends, the middle, and where f is least and greatest."""
    return sorted({0, len(values) // 2, len(values) - 1, *rows_of_extremes(values)})


def at_rows(columns: Sequence[Vector], rows: Sequence[int]) -> list[list[float]]:
    return [[float(column[row]) for row in rows] for column in columns]


def taken(vector: Vector, rows: Vector) -> Vector:
    return [vector[row] for row in rows] if isinstance(vector, list) else vector[rows]


def least_positive(vector: Vector) -> float:
    """The least value above 0. There must be one."""
    if isinstance(vector, list):
        return float(min(value for value in vector if value > 0))
    return float(vector[vector > 0].min())


def at_least(vector: Vector, least: float) -> Vector:
    """max(v, least), for each row."""
    if isinstance(vector, list):
        return [value if value > least else least for value in vector]
    return vector.clip(least, None)
