"""The straight line in closed form.

The normal equations of y = a + bx are

    N·a  + Σx·b  = Σy
    Σx·a + Σx²·b = Σxy

and Cramer's rule solves them. With weights, N is Σw and every sum is weighted.
"""

from __future__ import annotations

from .elimination import Solution, ZeroPivotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._types import Matrix

__all__: list[str] = []


def solve_line(n: int, sum_x: int, sum_y: int, sum_xx: int, sum_xy: int) -> Solution:
    """The intercept and the slope, as elimination would give them."""
    denominator = n * sum_xx - sum_x * sum_x
    slope = n * sum_xy - sum_x * sum_y
    intercept = sum_y * sum_xx - sum_x * sum_xy

    if not denominator:
        raise ZeroPivotError(1 if n else 0)
    return Solution([[n, sum_x, sum_y], [0, denominator, slope]], denominator, [intercept, slope])


def line_adjugate(n: int, sum_x: int, sum_xx: int) -> Matrix:
    """The inverse of the matrix, times the denominator. The standard errors come from it."""
    return [[sum_xx, -sum_x], [-sum_x, n]]
