"""From a reading back to its x, on a line or on a parabola.

The reading's variance is noise·s². The interval keeps each x whose prediction interval holds
the reading: (f(x) − y)² ≤ t²·s²·(noise + leverage(x)).
"""

from fractions import Fraction
from itertools import pairwise, product
from math import inf, nan

from .._exact.ratio import ONE, ZERO, Ratio, common_denominator, dot, sqrt, to_ratio
from .._exact.terms import X
from ..solution import Solution
from .intervals import NO_INTERVAL, UNBOUNDED, Calibration, Interval

_FARTHEST = 1e12  # standard errors; an interval that has not closed by then is open


def calibrate_line(line: Solution, y: Ratio, noise: Ratio, s2: Ratio, t: Ratio) -> Calibration:
    """Solve a + b·x = y."""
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

    # Fieller's interval. At x + d, and with V = (XᵀWX)⁻¹, the inequality is
    #     (b·d)² ≤ t²·s²·(spread + 2·d·(V₀₁ + x·V₁₁) + d²·V₁₁),
    # which is the quadratic A·d² − 2·B·d − C ≤ 0.
    v_slope = line.inverse(1, 1).exactly()
    A = signal / (t * t) - v_slope
    B = line.inverse(0, 1).exactly() + x * v_slope
    C = spread
    if not A > 0:  # the slope is not significant
        return Calibration(value, stderr, UNBOUNDED)
    root = (B * B + A * C).root()
    far = B - root if B < 0 else B + root  # the form that does not cancel
    return Calibration(value, stderr, Interval(*sorted([float(x + far / A), float(x - C / far)])))


def calibrate_quadratic(
    curve: Solution, y: Ratio, noise: Ratio, s2: Ratio, t: Ratio
) -> Calibration:
    """Solve a + b·x + c·x² = y, on the side of the vertex that holds the mean of x."""
    a, b, c = (curve.coefficient(k).exactly() for k in range(3))
    at_mean = b + c * curve.totals.mean(X) * 2
    discriminant = b * b - c * (a - y) * 4  # the square of the slope at the solution
    if not at_mean or discriminant < 0:
        return Calibration(nan, nan, NO_INTERVAL)
    slope = discriminant.root(200) * (1 if at_mean > 0 else -1)
    x = (y - a) * 2 / (b + slope) if b * slope > 0 else (slope - b) / (c * 2)  # neither cancels

    # The terms at x + d are T₀ + T₁·d + T₂·d², so noise + leverage is a quartic in d.
    exact = x.fraction()
    T: list[list[Fraction | int]] = [[1, exact, exact * exact], [0, 1, 2 * exact], [0, 0, 1]]
    V = [[curve.inverse(i, j).exactly() for j in range(3)] for i in range(3)]
    inverse, below = common_denominator([entry for row in V for entry in row])
    terms, scale = common_denominator([term for row in T for term in row])
    spread = [noise, *[ZERO] * 4]
    for m, n in product(range(3), repeat=2):
        pairs = product(terms[3 * m : 3 * m + 3], terms[3 * n : 3 * n + 3])
        spread[m + n] += Ratio(dot([u * v for u, v in pairs], inverse), below * scale * scale)
    value, stderr = float(x), sqrt(s2 * spread[0] / discriminant)
    if not t.denominator or not s2:
        return Calibration(value, stderr, Interval(value, value) if t.denominator else NO_INTERVAL)

    # So is the inequality. Count d in a unit near the standard error, and floats will do.
    variance = s2 * spread[0]
    unit = (variance / (discriminant + abs(c) * variance.root())).root()
    gap = [ZERO, ZERO, slope * slope, slope * c * 2, c * c]  # (slope·d + c·d²)²
    quartic, power = [], ONE
    for above, allowed in zip(gap, spread):
        quartic.append(float((above - t * t * s2 * allowed) * power / variance))
        power *= unit

    def end(direction: int) -> float:
        faces_vertex = at_mean * c * direction < 0
        limit = min(float(abs(slope / (c * unit * 2))), _FARTHEST) if faces_vertex else _FARTHEST
        roots = _roots([q * direction**k for k, q in enumerate(quartic)], limit)
        return float(x + unit * to_ratio(roots[0]) * direction) if roots else direction * inf

    return Calibration(value, stderr, Interval(end(-1), end(1)))


def _roots(polynomial: list[float], limit: float) -> list[float]:
    """Where it changes sign, from 0 up. Between two roots of its derivative, it can only once."""

    def is_positive(d: float) -> bool:
        value = 0.0
        for coefficient in reversed(polynomial):
            value = value * d + coefficient
        return value > 0

    derivative = [k * coefficient for k, coefficient in enumerate(polynomial)][1:]
    turns = _roots(derivative, limit) if len(derivative) > 1 else []
    roots = []
    for left, right in pairwise([0.0, *turns, limit]):
        if (side := is_positive(left)) != is_positive(right):
            while left < (middle := (left + right) / 2) < right:
                left, right = (middle, right) if is_positive(middle) == side else (left, middle)
            roots.append(left)
    return roots
