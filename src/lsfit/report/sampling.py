"""The places at which a plot's curve is worked out, and its heights there."""

from bisect import bisect
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain, repeat
from math import inf, isfinite, log, nan, ulp
from typing import Any

from .._exact.column import FLOATS, Column
from .._exact.ratio import nearest, to_ratio
from ..errors import FitError

_RESOLUTION = 1000  # The range of y over this is too small to see.

# A sample is an x with a list: the height of the curve there, and the two edges of any band.
Samples = list[tuple[Fraction, list[Fraction]]]


def grid(low: Fraction, high: Fraction, cells: int, is_logarithmic: bool) -> list[Fraction]:
    """The x from `low` to `high` that are evenly spaced along the horizontal axis."""
    if is_logarithmic and high > 2 * low:  # Within a factor of 2, even steps do as well.
        first, last = (log(end.numerator) - log(end.denominator) for end in (low, high))
        bits = [(first + (last - first) * k / cells) / log(2) for k in range(1, cells)]
        # Each x is 2 to such a power. The whole part is kept exact, so it cannot overflow.
        return [low, *[Fraction(2 ** (b % 1)) * Fraction(2) ** int(b // 1) for b in bits], high]
    return [low + (high - low) * k / cells for k in range(cells + 1)]


def sample(
    fit: Any, places: list[Fraction], takes_rows: bool, lowest_y: Fraction, highest_y: Fraction
) -> Samples:
    """The curve and its band at each place where the fit is defined.

    `takes_rows` says that the fit wants each x in a list, as a fit of predictors does.
    """
    xs = [[x] for x in places] if takes_rows else places
    # The curve is found as its depth below the lowest y, which is the residual of that y.
    # Unlike the curve's own values, these small floats stay distinct when y is far from 0.
    (depths,) = _where_defined(lambda xs: [fit.residuals(xs, [lowest_y] * len(xs))], xs, 1)
    edges = _where_defined(fit.mean_band, xs, 2)
    samples = [
        (x, lowest_y - Fraction(depth), band)
        for x, depth, *band in zip(places, depths, *edges)
        if isfinite(depth)
    ]
    finest = (highest_y - lowest_y) / _RESOLUTION or inf
    is_resolved = ulp(float(to_ratio(highest_y))) < finest
    has_band = is_resolved and all(isfinite(edge) for *_, band in samples for edge in band)
    return [(x, [height, *map(Fraction, band if has_band else [])]) for x, height, band in samples]


def missed_places(samples: Samples, x: list[Column], values: list[float]) -> list[Fraction]:
    """The x of the points where the curve rises or dips past the samples on both sides.

    Between two samples, only the highest and the lowest count, which keeps the picture small.
    """
    edges = [float(to_ratio(place)) for place, _ in samples]
    heights = [float(to_ratio(height)) for _, (height, *_) in samples]
    slack = (max(values) - min(values)) / _RESOLUTION
    beside = [heights[max(cell - 1, 0) : cell + 1] for cell in range(len(heights) + 1)]
    highs = [max(pair, default=-inf) + slack for pair in beside]
    lows = [min(pair, default=inf) - slack for pair in beside]
    rows = {}
    for row, (cell, value) in enumerate(zip(map(bisect, repeat(edges), as_floats(x)), values)):
        if value > highs[cell]:
            highs[cell], rows[cell, "high"] = value, row
        elif value < lows[cell]:
            lows[cell], rows[cell, "low"] = value, row
    places = [(column, k) for column in x for k in range(len(column))] if rows else []
    return [Fraction(*Column.ratio(*places[row])) for row in rows.values()]


def as_floats(columns: list[Column]) -> list[float]:
    """The columns end to end."""
    parts = [c.values if c.scale == FLOATS else [nearest(*r) for r in c.ratios()] for c in columns]
    return [*chain.from_iterable(parts)]


def _where_defined(
    evaluate: Callable[[list[Any]], Sequence[list[float]]], xs: list[Any], count: int
) -> Sequence[list[float]]:
    """The `count` columns that `evaluate` gives for the xs, with nan at any x where it fails.

    A user's function need not be defined between the points. Halving the list finds those x.
    """
    try:
        return evaluate(xs)
    except FitError:
        if len(xs) <= 1:
            return [[nan] * len(xs)] * count
    half = len(xs) // 2
    first, second = (_where_defined(evaluate, part, count) for part in (xs[:half], xs[half:]))
    return [a + b for a, b in zip(first, second)]
