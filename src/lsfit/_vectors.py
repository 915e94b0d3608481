"""Float arithmetic on whole columns, which are lists or NumPy arrays."""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import accumulate
from typing import Any, cast

Vector = Any

# If a vector's norm is between these, the sum of its squares neither underflows nor overflows.
_SHORTEST, _LONGEST = 1e-140, 1e140
# OpenBLAS gives a product with more multiplications than these to its threads, which stall if the
# cores are busy. So a product is taken in pieces, unless they would be too short to be quick.
_LONGEST_DOT, LARGEST_PRODUCT, _SHORTEST_PIECE = 10_000, 2**18, 100


def numpy() -> Any:
    """NumPy if the user has loaded it, and otherwise None. lsfit never imports it."""
    module = sys.modules.get("numpy")
    # Another thread may be halfway through the import. `test` is the last name that it defines.
    return module if hasattr(module, "test") else None


def without_warnings() -> AbstractContextManager[Any]:
    """A context in which NumPy, if it is loaded, gives inf and nan without a warning."""
    np = numpy()
    return np.errstate(all="ignore") if np else nullcontext()


def listed(vector: Vector) -> list[Any]:
    values: list[Any] = vector if isinstance(vector, list) else vector.tolist()
    return values


def like(model: Vector, values: Vector) -> Vector:
    """Values of one type, as a list if `model` is one, and else as an array."""
    if isinstance(model, list):
        return listed(values)
    if isinstance(values, list) and values:  # Naming the type spares NumPy a pass to find it.
        return numpy().fromiter(values, type(values[0]), len(values))
    return numpy().asarray(values)


def filled(model: Vector, value: float) -> Vector:
    """A vector like `model`, with this value in every row."""
    return [value] * len(model) if isinstance(model, list) else numpy().full(len(model), value)


def formula(arithmetic: Callable[..., Any], *vectors: Vector) -> Vector:
    """Apply a function made of operators and abs to each row. See also `without_warnings`."""
    return [*map(arithmetic, *vectors)] if isinstance(vectors[0], list) else arithmetic(*vectors)


def elementwise(name: str, *vectors: Vector) -> Vector:
    """Apply `math`'s function of this name to lists, or NumPy's to arrays."""
    if isinstance(vectors[0], list):
        return [*map(getattr(math, name), *vectors)]
    return getattr(numpy(), name)(*vectors)


def rows_failing(test: Callable[..., Any], *vectors: Vector) -> list[int]:
    """The rows in which a comparison is false, as any with nan is."""
    passed = formula(test, *vectors)
    if isinstance(passed, list):
        return [] if all(passed) else [row for row, holds in enumerate(passed) if not holds]
    return listed((~passed).nonzero()[0])


def valid_rows(weights: Vector | None, arrays: Sequence[Vector]) -> Vector:
    """A mask of the rows whose values are all finite, and whose weight is positive."""
    isfinite = numpy().isfinite
    valid = isfinite(arrays[0])
    for array in arrays[1:]:
        valid &= isfinite(array)
    return valid if weights is None else valid & isfinite(weights) & (weights > 0)


def extremes(vector: Vector) -> tuple[Any, Any]:
    """The least value and the greatest."""
    if isinstance(vector, list):
        return min(vector), max(vector)
    return vector.min().item(), vector.max().item()


def dot_of_arrays(left: Vector, right: Vector) -> float:
    if len(left) <= _LONGEST_DOT:
        return float(left.dot(right))
    parts = [slice(start, start + _LONGEST_DOT) for start in range(0, len(left), _LONGEST_DOT)]
    return sum([float(left[part].dot(right[part])) for part in parts])


def norm(vector: Vector) -> float:
    """√Σv², at any scale. It is finite only if every value is."""
    if isinstance(vector, list):
        return math.hypot(*vector)
    length = math.sqrt(dot_of_arrays(vector, vector))
    if _SHORTEST < length < _LONGEST:
        return length
    largest = float(abs(vector).max(initial=0))
    return largest * norm(vector / largest) if 0 < largest < math.inf else largest


def combinations(matrix: list[list[float]], vectors: Sequence[Vector]) -> Sequence[Vector]:
    """Σⱼ matrix[i][j]·vectors[j], for each i."""
    if not isinstance(vectors[0], list):
        np, n = numpy(), len(vectors[0])
        left, right, product = np.array(matrix), np.asarray(vectors), np.empty((len(matrix), n))
        step = max(LARGEST_PRODUCT // left.size, _SHORTEST_PIECE)
        for piece in (slice(start, start + step) for start in range(0, n, step)):
            np.matmul(left, right[:, piece], out=product[:, piece])
        return cast(Sequence[Vector], product)
    results = []
    for first, *others in matrix:
        total = [first * value for value in vectors[0]]
        for multiple, vector in zip(others, vectors[1:]):
            if multiple:
                total = [so_far + multiple * value for so_far, value in zip(total, vector)]
        results.append(total)
    return results


def sums_of_squares(vectors: Sequence[Vector]) -> Vector:
    """Σⱼ vectors[j]², for each row."""
    if isinstance(vectors[0], list):
        return [length * length for length in map(math.hypot, *vectors)]
    return numpy().einsum("jn,jn->n", vectors, vectors)


def moving_sums(vector: Vector, size: int) -> Vector:
    """The sum of each run of `size` rows, including the shorter runs at both ends."""
    if isinstance(vector, list):
        running = [*accumulate([0.0] * size + vector + [0.0] * (size - 1))]
    else:
        running = numpy().pad(vector, (size, size - 1)).cumsum()
    return formula(lambda after, before: after - before, running[size:], running[:-size])


def group_sums(vector: Vector, groups: Vector, count: int) -> Vector:
    """The sum of each group's rows. `groups` has the number of each row's group, from 0 up."""
    if not isinstance(vector, list):
        return numpy().bincount(groups, vector, count)
    sums = [0.0] * count
    for group, value in zip(groups, vector):
        sums[group] += value
    return sums
