"""Where a function of one float is zero, and how steep it is there. nan means "not defined"."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import copysign, inf, isnan, nan
from sys import float_info

from ...statistics.calibration import crossing
from ..search.differences import richardson

Values = Callable[[list[float]], list[float]]  # A function that takes many x at a time.

# Where the function nearly reaches zero, a zoom cuts the two cells there into 16. Each zoom thus
# narrows the cells by 8 times, so ten leave a billionth.
_ZOOM_CELLS, _ZOOMS = 16, 10
_STRETCH_CELLS = 32  # Beyond the data, each stretch has this many cells, and doubles the distance.
_ONLY_ROUNDING = 1e-14  # An x below this fraction of the range stands for 0.
_POLE = 1000  # Zooming in on a pole finds this many times the size that it had a cell away.
_FADED = 1e-9  # A gap that shrinks to this fraction of itself before it vanishes was only fading.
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


def less(f: Values, level: float) -> Values:
    return lambda xs: [value - level for value in f(xs)]


def beyond(f: Values, y: float, low: float, high: float, farthest: float) -> list[float]:
    """The first x on each side of the range where f is y, within `farthest` times its length.

    A side where f heads away from y is searched only if no other side has such an x.
    """
    span = high - low or abs(high) or 1.0
    sides: dict[bool, list[tuple[float, float, float]]] = {True: [], False: []}
    for end, direction in (low, -1), (high, 1):
        # Doses may span decades, so near 0 the first stretch is no longer than x itself.
        step = direction * min(span / 16, abs(end) if abs(end) > _ONLY_ROUNDING * span else inf)
        inside, last = f([end - step / _STRETCH_CELLS, end])
        sides[not abs(last - y) > abs(inside - y)].append((end, step, last))
    for starts in sides.values():
        found = [_outward(f, y, *start, farthest * span) for start in starts]
        if found := [x for x in found if not isnan(x)]:
            return found
    return []


def _outward(f: Values, y: float, end: float, step: float, last: float, reach: float) -> float:
    """The first x past the end where f is y, unless f is cut off before that. `last` is f(end)."""
    start, g = end, less(f, y)
    while True:
        grid = evenly(start, end + copysign(min(abs(step), reach), step), _STRETCH_CELLS)
        cut = _pole_or_edge(less(f, last), grid)
        if found := [*zeros(_before(cut, step, g), grid)]:
            x = min(found, key=lambda x: abs(x - end))
            return _arrival(g, x, (grid[-1] - start) / _STRETCH_CELLS, last - y)
        if not (isnan(cut) and abs(step) < reach):
            return nan
        # The stretches overlap by a cell, so that each point is seen between its neighbours.
        start, step = grid[max(len(grid) - 2, 0)], 2 * step


def _arrival(g: Values, zero: float, cell: float, first_gap: float) -> float:
    """The zero; or if g stays at 0, where that begins. An asymptote, met by rounding, gives nan."""
    before, there, after = (g([x])[0] for x in (zero - cell, zero, zero + cell))
    if there or before < 0 < after or after < 0 < before:
        return zero
    if not abs(before) > _FADED * abs(first_gap):
        return nan
    return crossing(lambda x: 1 if g([x])[0] else -1, zero - cell, zero)


def _pole_or_edge(g: Values, grid: list[float]) -> float:
    """The first x of the grid where g is not defined, or before that a pole; or else nan."""
    sizes = [*map(abs, g(grid))]
    count = next((k for k, size in enumerate(sizes) if isnan(size)), len(grid))
    edge = grid[count] if count < len(grid) else nan
    beside = []
    for _ in range(_ZOOMS):  # Unlike a peak, a pole stands far above a neighbour at every zoom.
        k = max(range(count), key=sizes.__getitem__, default=0)
        if not (0 < k < count - 1 and sizes[k] > 2 * min(sizes[k - 1], sizes[k + 1])):
            return edge
        beside.append(max(sizes[k - 1], sizes[k + 1]))
        pole, grid = grid[k], evenly(grid[k - 1], grid[k + 1], _ZOOM_CELLS)
        sizes, count = [inf if isnan(value) else abs(value) for value in g(grid)], len(grid)
    return pole if max(sizes) > _POLE * beside[0] else edge  # A jump does not grow.


def _before(cut: float, direction: float, g: Values) -> Values:
    """g, but with no value from the cut onward."""
    return lambda xs: [nan if (x - cut) * direction >= 0 else v for x, v in zip(xs, g(xs))]


def _is_a_near_miss(before: float, height: float, after: float) -> bool:
    """Whether the middle height turns back from zero, at under half the height of a neighbour."""
    if height < 0:
        before, height, after = -before, -height, -after
    return before > height > 0 and after >= height and 2 * height < max(before, after)


def evenly(start: float, stop: float, cells: int) -> list[float]:
    """The distinct floats that cut the range into this many equal cells, with its two ends."""
    width = stop / cells - start / cells  # Dividing first cannot overflow.
    return sorted({start, stop, *[start + width * k for k in range(1, cells)]}, reverse=width < 0)


def slope(f: Values, x: float, span: float) -> float:
    """f′(x), by central differences, with the step at which their relative error is least.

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
        gap = abs(narrow - wide) + rounding
        error = gap / (abs(narrow) + gap or 1)  # A step across a pole has a small absolute one.
        if error < least_error:
            best, least_error = richardson(narrow, wide), error
    return best
