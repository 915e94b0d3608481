"""Calibration: from a reading y back to its x, with an interval.

The interval holds each x whose prediction interval holds the reading:

    (f(x) − y)² ≤ t²·s²·(the reading's variance + the unscaled variance at x)

Here t is the critical value. For a line the ends have a closed form. For any other curve they are
found by stepping away from x in each direction until the inequality fails.
"""

from collections.abc import Callable
from math import copysign, inf, isnan, nan, nextafter

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio, sqrt, to_ratio
from .._exact.terms import X
from .analysis import Analysis
from .records import NO_CALIBRATION, NO_INTERVAL, UNBOUNDED, Calibration, Interval

# Such a function takes an x, and returns the gap f(x) − y between the curve and the reading, with
# the variance of that gap. It returns None where the curve is not defined.
GapAt = Callable[[Ratio], tuple[Quantity, Quantity] | None]

_FIRST_STEP = 1 / 16  # The first step is at most this share of the data's range, to skip no bend.
_GROWTH = 1.5  # Each step ends this many times as far from x as the last.
_MOST_STEPS = 200  # A crossing takes about 10 steps. This stops one that creeps toward x = 0.
_ROOT_BITS = 200  # A square root to this many bits keeps x right even far from zero.


def calibrate_line(line: Analysis, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
    """Solve a + b·x = y. The interval is Fieller's."""
    solution, s2 = line.solution, line.s2.exactly()
    a, b = solution.coefficient(0).exactly(), solution.coefficient(X).exactly()
    has_t = t.denominator != 0  # Without degrees of freedom, t is undefined.
    if not b:  # A flat line points to no x.
        return Calibration(nan, nan, UNBOUNDED if has_t else NO_INTERVAL)
    x = (y - a) / b
    spread = (
        reading_variance
        + solution.unscaled_variance([x.denominator, x.numerator], x.denominator).exactly()
    )
    signal = b * b / s2
    value, stderr = float(x), sqrt(spread / signal)
    if not has_t or not s2:
        return Calibration(value, stderr, Interval(value, value) if has_t else NO_INTERVAL)

    # At x + d, and with V = (XᵀWX)⁻¹, the inequality is
    #     (b·d)² ≤ t²·s²·(spread + 2·d·(V₀₁ + x·V₁₁) + d²·V₁₁),
    # which is the quadratic A·d² − 2·B·d − C ≤ 0.
    v_slope = solution.inverse(X, X).exactly()
    A = signal / (t * t) - v_slope
    B = solution.inverse(0, X).exactly() + x * v_slope
    C = spread
    if not A > 0:  # The slope is not significant, so the reading fits x of any size.
        return Calibration(value, stderr, UNBOUNDED)
    # Adding like signs loses no digits. The other root follows, as their product is −C/A.
    root = (B * B + A * C).root()
    far = B - root if B < 0 else B + root
    ends = [x + far / A, x - C / far if far else x]
    return Calibration(value, stderr, Interval(*sorted(map(float, ends))))


def calibrate_quadratic(fit: Analysis, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
    """Solve a + b·x + c·x² = y, on the side of the vertex that holds the mean of x."""
    solution, totals = fit.solution, fit.model.totals
    a, b, c = (solution.coefficient(k).exactly() for k in fit.listed)
    slope_at_mean = b + c * totals.mean(X) * 2
    discriminant = b * b - c * (a - y) * 4  # It is the square of the slope at the answer.
    if not slope_at_mean or discriminant < 0:
        return NO_CALIBRATION
    slope = discriminant.root(_ROOT_BITS) * (1 if slope_at_mean > 0 else -1)
    # Of the two forms of the quadratic formula, take the one that adds like signs.
    x = (y - a) * 2 / (b + slope) if b * slope > 0 else (slope - b) / (c * 2)

    def gap_at(x: Ratio) -> tuple[Quantity, Quantity] | None:
        if (b + c * x * 2) * slope_at_mean < 0:  # This x is past the vertex.
            return None
        terms = totals.terms.at([(x.numerator, x.denominator)], len(fit.listed))
        return solution.value(*terms) - y, fit.variance_at(
            solution.unscaled_variance(*terms), reading_variance
        )

    span = totals.variance(X).root() * 4  # Most x lie within two deviations of their mean.
    return calibrate_curve(to_ratio(x.fraction()), discriminant, gap_at, t, span)


def calibrate_curve(
    x: Ratio, slope_squared: Ratio, gap_at: GapAt, t: Ratio, span: Ratio, farthest: float = 1e12
) -> Calibration:
    """The calibration on any curve, given the x at which it meets the reading, and its slope there.

    `span` is about the range of the fitted x. Distances from x are floats in units of it, and an
    end beyond `farthest` is taken as infinite.
    """
    value, start = float(x), gap_at(x)
    if start is None:
        return Calibration(value, nan, NO_INTERVAL)
    stderr_squared = start[1] / slope_squared
    if not t.denominator:  # Without degrees of freedom, t is undefined.
        return Calibration(value, sqrt(stderr_squared), NO_INTERVAL)
    if not start[1]:  # Nothing is uncertain.
        return Calibration(value, sqrt(stderr_squared), Interval(value, value))

    def excess(distance: float) -> float:
        """(|gap| − h) / (|gap| + h) at this distance from x, for the interval's half-width h.

        It runs from −1 to 1, and is above 0 where the prediction interval misses the reading.
        """
        if not distance:
            return -1.0
        if (found := gap_at(x + span * to_ratio(distance))) is None:
            return nan
        gap, variance = found
        return 1 - 2 / (1 + sqrt(gap * gap / (variance * t * t)))

    def end(step: float) -> float:
        inside, distance = 0.0, step
        while abs(distance) < farthest and excess(distance) <= 0:
            inside, distance = distance, distance * _GROWTH
        found = crossing(excess, inside, distance) if abs(distance) < farthest else nan
        return copysign(inf, step) if isnan(found) else float(x + span * to_ratio(found))

    first_order = sqrt(stderr_squared * t * t / (span * span))
    step = first_order if 0 < first_order < _FIRST_STEP else _FIRST_STEP
    return Calibration(value, sqrt(stderr_squared), Interval(end(-step), end(step)))


def crossing(g: Callable[[float], float], a: float, b: float) -> float:
    """The point between a and b where g changes sign, or nan if g instead stops being defined.

    This is the Illinois method: cut the bracket where the chord meets zero, and if one end stays
    twice running, halve its height so that it moves too. g must be defined at a.
    """
    g_a, g_b, stayed = g(a), g(b), ""
    for _ in range(_MOST_STEPS):
        first, last = sorted([nextafter(a, b), nextafter(b, a)])
        if not g_a or not g_b or nextafter(a, b) == b:
            break
        share = g_a / (g_a - g_b)
        cut = min(max(a + (b - a) * (0.5 if isnan(share) else share), first), last)
        g_cut = g(cut)
        if g_cut < 0 if g_a < 0 else g_cut > 0:
            a, g_a, g_b, stayed = cut, g_cut, g_b / 2 if stayed == "b" else g_b, "b"
        else:
            b, g_b, g_a, stayed = cut, g_cut, g_a / 2 if stayed == "a" else g_a, "a"
    return nan if isnan(g_b) else a if abs(g_a) < abs(g_b) else b
