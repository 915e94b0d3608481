"""Confidence intervals, and calibration: from a reading back to its x."""

from math import inf, nan
from typing import NamedTuple

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio, sqrt
from ..solution import Solution


class Interval(NamedTuple):
    """The two ends of an interval."""

    low: float
    high: float


class Calibration(NamedTuple):
    """The x behind a reading, its first-order standard error, and Fieller's interval."""

    value: float
    stderr: float
    interval: Interval


NO_INTERVAL, UNBOUNDED = Interval(nan, nan), Interval(-inf, inf)


def interval(centre: Quantity, variance: Quantity, t: Ratio) -> Interval:
    """centre ± t·√variance."""
    half_width = t * variance.settle(Ratio.root)
    return Interval(float(centre - half_width), float(centre + half_width))


def calibrate(line: Solution, y: Ratio, noise: Ratio, s2: Ratio, t: Ratio) -> Calibration:
    """Solve a + b·x = y, for a reading whose variance is noise·s²."""
    a, b = line.coefficient(0).exactly(), line.coefficient(1).exactly()
    has_t = t.denominator != 0
    if not b:  # a flat line points to no x
        return Calibration(nan, nan, UNBOUNDED if has_t else NO_INTERVAL)
    x = (y - a) / b
    spread = noise + line.leverage([x.denominator, x.numerator], x.denominator).exactly()
    signal = b * b / s2
    value, stderr = float(x), sqrt(spread / signal)
    if not has_t or not s2:
        return Calibration(value, stderr, Interval(value, value) if has_t else NO_INTERVAL)

    # Fieller: keep each x + d whose prediction interval holds the reading. With V = (XᵀWX)⁻¹,
    #     (b·d)² ≤ t²·s²·(spread + 2·d·(V₀₁ + x·V₁₁) + d²·V₁₁),
    # which is the quadratic inequality A·d² − 2·B·d − C ≤ 0.
    v_slope = line.inverse(1, 1).exactly()
    A = signal / (t * t) - v_slope
    B = line.inverse(0, 1).exactly() + x * v_slope
    C = spread
    if not A > 0:  # the slope is not significant
        return Calibration(value, stderr, UNBOUNDED)
    root = (B * B + A * C).root()
    far = B - root if B < 0 else B + root  # the form that does not cancel
    return Calibration(value, stderr, Interval(*sorted([float(x + far / A), float(x - C / far)])))
