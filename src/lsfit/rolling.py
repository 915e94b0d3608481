"""The straight line through every run of consecutive points, all at once.

The sum over a window is the difference of two running totals. In floats that loses digits, but
in integers it is exact, and it costs the same for a window of any size.

A window whose x are equal but for float rounding has no line. Most windows pass a quick test that
rules this out: Σ(x − x̄)² is above 2⁻⁹⁰ of Σx², where 90 is COLLINEAR_BITS. For the rest, an
ordinary fit decides.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from math import nan
from operator import mul, sub
from typing import NamedTuple

from ._exact.column import Column, joined
from ._exact.limits import MAX_COUNT
from ._exact.ratio import nearest
from ._exact.terms import LINE
from ._exact.totals import Totals
from ._input.columns import Source
from ._input.options import read_count
from ._input.points import Points
from ._input.types import Numbers
from .errors import SingularError
from .line import solve_line
from .results.polynomial import LineFit
from .solution.exact import COLLINEAR_BITS
from .solution.model import Model

# Windows are worked a batch at a time, and each batch has a common denominator of its own. So a
# tiny value, which needs a denominator of many bits, slows only the rows near it.
_SHORTEST_BATCH = 256
_NO_LINE = nan, nan


class Rolling(NamedTuple):
    """For each row, the line through it and the rows before it; nan where there is none."""

    slope: list[float]
    intercept: list[float]


def rolling_line(x: Numbers, y: Numbers, size: int) -> Rolling:
    """The line through each row and the `size` − 1 rows before it, as a `Window` would give it.

    A row has nan until the window is full, while the window holds a missing value, and where
    its x do not determine a line.

    >>> rolling_line([1, 2, 3, 4, 5], [1, 3, 5, 10, None], size=3)
    Rolling(slope=[nan, nan, 2.0, 3.5, nan], intercept=[nan, nan, -1.0, -4.5, nan])
    """
    size = read_count(size, "size", 1, MAX_COUNT)
    points = Points([Source(x, "x"), Source(y, "y")], nan_policy="omit")
    blocks = list(points)
    # The positions, in the user's data, of the rows that have no missing value.
    rows = list(chain.from_iterable(block.rows for block in blocks))
    xs, ys = ([block.columns[k] for block in blocks] for k in (0, 1))
    lines = chain.from_iterable(_lines(*batch, size) for batch in _batches(xs, ys, size))

    slope, intercept = [nan] * points.count, [nan] * points.count
    for first, last, line in zip(rows, rows[size - 1 :], lines):
        if last - first == size - 1:  # No row between the two was left out as missing.
            slope[last], intercept[last] = line
    return Rolling(slope, intercept)


def _batches(xs: list[Column], ys: list[Column], size: int) -> Iterator[tuple[Column, Column]]:
    """Cut x and y into batches of integers, which overlap so that each window is in just one."""
    # The data come in blocks. This lists where each begins, and then where the last one ends.
    starts = list(accumulate(map(len, xs), initial=0))
    count = starts.pop()
    # With at least `size` windows in a batch, no point is read more than twice.
    windows = max(_SHORTEST_BATCH, size)
    for start in range(0, count - size + 1, windows):
        stop = min(start + windows + size - 1, count)
        blocks = range(bisect_right(starts, start) - 1, bisect_left(starts, stop))
        parts = [(k, slice(max(start - starts[k], 0), stop - starts[k])) for k in blocks]
        yield (
            joined([xs[k].part(rows) for k, rows in parts], "x"),
            joined([ys[k].part(rows) for k, rows in parts], "y"),
        )


def _lines(x: Column, y: Column, size: int) -> Iterator[tuple[float, float]]:
    """The slope and the intercept of each window in two columns of integers."""
    products = [x.values, y.values, map(mul, x.values, x.values), map(mul, x.values, y.values)]
    for sum_x, sum_y, sum_xx, sum_xy in zip(*[_moving_sums(p, size) for p in products]):
        intercept, slope, denominator = solve_line(size, sum_x, sum_y, sum_xx, sum_xy)
        if not denominator:  # All the x are equal.
            yield _NO_LINE
        elif denominator << COLLINEAR_BITS > size * sum_xx:  # The x differ beyond rounding.
            denominator *= y.scale
            yield nearest(slope * x.scale, denominator), nearest(intercept, denominator)
        else:
            yield _doubtful_line([size, sum_x, sum_y, sum_xx, sum_xy], x.scale, y.scale)


def _moving_sums(values: Iterable[int], size: int) -> Iterator[int]:
    running = list(accumulate(values, initial=0))
    return map(sub, running[size:], running)


def _doubtful_line(sums: Sequence[int], x_scale: int, y_scale: int) -> tuple[float, float]:
    """Let an ordinary fit of N, Σx, Σy, Σx² and Σxy decide whether these x determine a line."""
    totals = Totals(LINE, sums[0], [1, x_scale, y_scale], [*sums, 0], has_yy=False)
    try:
        fit = LineFit(Model(totals, 1))
    except SingularError:
        return _NO_LINE
    return fit.slope, fit.intercept
