"""Sums of products of small integers, read off their norms.

`math.hypot` and `math.dist` err by less than one unit in the last place, so a
squared norm errs by less than 2⁻⁵⁰ of itself. Below 2⁴⁸ that is under ¼, and
rounding gives the exact integer. Then 2·Σxy = Σx² + Σy² − Σ(x − y)².
"""

from __future__ import annotations

from math import dist

from .._column import FLOATS
from .._totals import Totals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._shape import Shape

LARGEST_NORM = 2.0**23  # so a distance is below 2²⁴


def applies(columns: list[Column]) -> bool:
    return all(column.scale != FLOATS and column.norm < LARGEST_NORM for column in columns)


def totals(shape: Shape, columns: list[Column]) -> Totals:
    """The unweighted totals of first powers."""
    n = len(columns[0].values)
    squares = [round(column.norm**2) for column in columns]
    values = [n, *[sum(column.values) for column in columns]]
    for i, j in shape.pairs[len(values) :]:
        apart = 0 if i == j else round(dist(columns[i - 1].values, columns[j - 1].values) ** 2)
        values.append((squares[i - 1] + squares[j - 1] - apart) // 2)
    return Totals(shape, n, [1, *[column.scale for column in columns]], values)
