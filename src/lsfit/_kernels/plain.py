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
    terms = [[], *[column.values for column in columns]]  # the term 1 needs no column
    for power in range(2, shape.highest_power + 1):
        terms.insert(power, [*map(mul, terms[power - 1], terms[1])])

    weighted = terms
    if weights:
        weighted = [weights.values, *[[*map(mul, weights.values, term)] for term in terms[1:]]]
    values = [dot(terms[i], weighted[j]) if i else sum(weighted[j]) for i, j in shape.pairs]
    if not weights:
        values[0] = n
    return Totals(shape, n, [weights.scale if weights else 1, *[c.scale for c in columns]], values)
