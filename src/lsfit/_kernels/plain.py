"""The plain kernel: the textbook's table of products, summed column by column."""

from __future__ import annotations

import math
from operator import mul

from .._totals import Totals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from .._column import Column
    from .._shape import Shape

dot: Callable[[Iterable[int], Iterable[int]], int] = getattr(
    math, "sumprod", lambda left, right: sum(map(mul, left, right))
)


def totals(shape: Shape, weights: Column | None, columns: list[Column]) -> Totals:
    """The totals of columns of integers."""
    n = len(columns[0].values)
    w = weights.values if weights else None
    data = [column.values for column in columns]
    rest = _power_totals(w, data, shape.degree) if shape.degree > 1 else _linear_totals(w, data)
    scales = [weights.scale if weights else 1, *[column.scale for column in columns]]
    return Totals(shape, n, scales, [sum(w) if w else n, *rest])


def _linear_totals(w: list[int] | None, columns: list[list[int]]) -> list[int]:
    """Σwa for each column a, then Σwab for each pair. For a line: Σx Σy Σx² Σxy Σy²."""
    weighted = [[*map(mul, w, column)] for column in columns] if w else columns
    sums = [*map(sum, weighted)]
    for i, left in enumerate(weighted):
        for right in columns[i:]:
            sums.append(dot(left, right))
    return sums


def _power_totals(w: list[int] | None, columns: list[list[int]], degree: int) -> list[int]:
    """Σwxᵏ, Σwxᵏy and Σwy². Each column of powers is the one before it times x."""
    x, y = columns
    power = [*map(mul, w, x)] if w else x
    weighted_y = [*map(mul, w, y)] if w else y
    of_x, with_y = [sum(power)], [sum(weighted_y), dot(power, y)]
    for k in range(2, 2 * degree):
        power = [*map(mul, power, x)]
        of_x.append(sum(power))
        if k <= degree:
            with_y.append(dot(power, y))
    of_x.append(dot(power, x))

    ordered = [*of_x[:degree], with_y[0]]  # as the shape keeps them: row by row
    for pair in zip(of_x[degree:], with_y[1:]):
        ordered += pair
    return [*ordered, dot(weighted_y, y)]
