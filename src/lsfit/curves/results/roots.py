"""Where a function of one float is zero, and how steep it is there. nan means "not defined"."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import inf, isnan, nan
from sys import float_info

from ...statistics.calibration import crossing
from ..search.differences import richardson

Values = Callable[[list[float]], list[float]]  # A function that takes many x at a time.

# Where the function nearly reaches zero, a zoom cuts the two cells there into 16. Each zoom thus
# narrows the cells by 8 times, so ten leave a billionth.
_ZOOM_CELLS, _ZOOMS = 16, 10
_HALVINGS = range(4, 44)  # The slope is tried with steps from 1/16 of the range to 1e-13 of it.


def zeros(g: Values, grid: list[float], zooms: int = _ZOOMS) -> Iterator[float]:
    """Each x at which g is zero, from the first point of the grid to the last."""

    def at(x: float) -> float:
        return g([x])[0]

    heights = g(grid)
    yield from (x for x, height in zip(grid, heights) if height == 0)
    for (a, g_a), (b, g_b) in pairwise(zip(grid, heights)):
        if isnan(g_a):
            a, g_a, b, g_b = b, g_b, a, g_a
        # A cell in which g stops being defined may hold a zero too.
        if g_a < 0 < g_b or g_b < 0 < g_a or (isnan(g_b) and abs(g_a) > 0):
            x = crossing(at, a, b)
            if not isnan(x) and abs(at(x)) <= abs(g_a):  # Otherwise it is a pole.
                yield x

    # Near a peak or a trough, g may cross zero and come back between two points of the grid.
    for k in range(1, len(grid) - 1) if zooms else ():
        if _is_a_near_miss(*heights[k - 1 : k + 2]):
            yield from zeros(g, evenly(grid[k - 1], grid[k + 1], _ZOOM_CELLS), zooms - 1)


def _is_a_near_miss(before: float, height: float, after: float) -> bool:
    """Whether the middle height turns back from zero, at under half the height of a neighbour."""
    if height < 0:
        before, height, after = -before, -height, -after
    return before > height > 0 and after >= height and 2 * height < max(before, after)


def evenly(low: float, high: float, cells: int) -> list[float]:
    """The distinct floats that cut the range into this many equal cells, with its two ends."""
    width = high / cells - low / cells  # Dividing first cannot overflow.
    return sorted({low, high, *[low + width * k for k in range(1, cells)]})


def slope(f: Values, x: float, span: float) -> float:
    """f′(x), by central differences, with the step at which their error is least.

    A long step errs through the curvature of f, which the next shorter step reveals. A short
    step errs through the rounding of f.
    """
    steps = [span / 2**k for k in _HALVINGS]
    above, below = [x + step for step in steps], [x - step for step in steps]
    estimates = [
        ((high - low) / (a - b), float_info.epsilon * abs(high) / (a - b))
        for a, b, high, low in zip(above, below, f(above), f(below))
        if a > b
    ]
    best, least_error = nan, inf
    for (wide, _), (narrow, rounding) in pairwise(estimates):
        error = abs(narrow - wide) + rounding
        if error < least_error:
            best, least_error = richardson(narrow, wide), error
    return best
