"""The straight line in closed form, and r.

The normal equations of y = a + bx are

    N·a  + Σx·b  = Σy
    Σx·a + Σx²·b = Σxy

and Cramer's rule solves them. With weights, N is Σw and every sum is weighted.
"""

from ._exact.ratio import Ratio, sqrt
from .errors import impossible


def solve_line(n: int, sum_x: int, sum_y: int, sum_xx: int, sum_xy: int) -> tuple[int, int, int]:
    """The intercept and the slope, each times the denominator; and that denominator.

    >>> solve_line(n=5, sum_x=20, sum_y=20, sum_xx=140, sum_xy=121)  # 19/15 and 41/60
    (380, 205, 300)
    """
    denominator = n * sum_xx - sum_x * sum_x
    slope = n * sum_xy - sum_x * sum_y
    intercept = sum_y * sum_xx - sum_x * sum_xy
    return intercept, slope, denominator


def correlation(n: int, sum_x: int, sum_y: int, sum_xx: int, sum_xy: int, sum_yy: int) -> float:
    """Pearson's r = (N·Σxy − Σx·Σy) / √((N·Σx² − (Σx)²)·(N·Σy² − (Σy)²)).

    >>> correlation(n=5, sum_x=20, sum_y=20, sum_xx=140, sum_xy=121, sum_yy=110)
    0.966379...
    """
    xy = n * sum_xy - sum_x * sum_y
    xx = n * sum_xx - sum_x * sum_x
    yy = n * sum_yy - sum_y * sum_y
    if xx < 0 or yy < 0 or xy * xy > xx * yy:
        raise impossible("a negative variance, or an r beyond 1")
    return sqrt(Ratio(xy * abs(xy), xx * yy))  # the root keeps the sign
