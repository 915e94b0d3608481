"""Step 3 for a straight line: the closed form, which needs no elimination.

The normal equations of y = a + bx are

    N·a  + Σx·b  = Σy
    Σx·a + Σx²·b = Σxy

and Cramer's rule solves them. With weights, N is Σw and every sum is weighted.
"""


def solve_line(n: int, sum_x: int, sum_y: int, sum_xx: int, sum_xy: int) -> tuple[int, int, int]:
    """The numerators of the intercept and of the slope, and the denominator that they share.

    >>> solve_line(n=5, sum_x=20, sum_y=20, sum_xx=140, sum_xy=121)  # 19/15 and 41/60
    (380, 205, 300)
    """
    denominator = n * sum_xx - sum_x * sum_x
    slope = n * sum_xy - sum_x * sum_y
    intercept = sum_y * sum_xx - sum_x * sum_xy
    return intercept, slope, denominator
