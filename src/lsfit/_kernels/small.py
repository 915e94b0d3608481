"""Sums of products of small integers, read off their norms.

Python documents that `math.hypot`, whose code `math.dist` shares, errs by less than one
unit in the last place: 2⁻²⁸ for a norm below 2²⁵. Its square then errs by under ¼, and
¹⁄₁₆ more as a float, so it rounds to the exact integer.
And 2·Σxy = Σx² + Σy² − Σ(x − y)².
"""

from __future__ import annotations

from math import dist

from .._column import FLOATS
from .._totals import Totals
from .plain import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._column import Column
    from .._shape import Shape

LARGEST_NORM = 2.0**25


def applies(columns: list[Column]) -> bool:
    return columns[-1].scale != FLOATS and all(
        column.scale != FLOATS and column.norm < LARGEST_NORM for column in columns
    )


def totals(shape: Shape, columns: list[Column], sums: list[int]) -> Totals:
    """The unweighted totals of first powers, given each column's sum."""
    n = len(columns[0].values)
    squares = [round(column.norm * column.norm) for column in columns]
    values = [n, *sums]
    for i, j in shape.pairs[len(values) :]:
        a, b = columns[i - 1].arguments, columns[j - 1].arguments
        if i == j:
            values.append(squares[i - 1])
        elif (apart := dist(a, b)) < LARGEST_NORM:
            values.append((squares[i - 1] + squares[j - 1] - round(apart * apart)) // 2)
        else:
            values.append(dot(a, b))
    return Totals(shape, n, [1, *[column.scale for column in columns]], values)
