"""Student's t and F: the only approximate figures, good to 1e-12 relative.

Both tails are the regularized incomplete beta function

    Iₓ(a, b) = xᵃ·yᵇ / B(a, b) / (a continued fraction),    y = 1 − x.

The arguments arrive as exact ratios, so each difference that would cancel in
floats is formed in integers and then rounded.
"""

from __future__ import annotations

from functools import lru_cache
from math import exp, lgamma, log, log1p, nan, pi, sqrt

from ._rounding import Ratio

_LOG_2PI = log(2 * pi)
_STIRLING_SERIES = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)


def f_tail(f: Ratio, df_model: int, df_resid: int) -> float:
    """P(F > f) = Iₓ(df_resid/2, df_model/2), at x = df_resid / (df_resid + df_model·f)."""
    if not f.denominator:
        return 0.0 if f.numerator else nan
    if not f.numerator:
        return 1.0
    log_tail, _ = _log_beta(df_resid, df_model, df_resid * f.denominator, df_model * f.numerator)
    return exp(log_tail)


def t_tail(t_squared: Ratio, df: int) -> float:
    """P(|T| > |t|). The square of Student's t is F with one degree of freedom above."""
    return f_tail(t_squared, 1, df)


@lru_cache(maxsize=256)
def t_quantile(level: tuple[int, int], df: int) -> float:
    """The t with P(|T| ≤ t) = level, given as a numerator and a denominator.

    This is Newton's method on log probability against log t. That curve is
    concave, so it converges from any start. It uses the smaller of the two
    probabilities, inside or outside ±t, which is known to more digits.
    """
    inside, whole = level
    outside = whole - inside
    target = _log_ratio(min(inside, outside), whole)
    t = sqrt(-2 * target) if outside < inside else exp(target)
    while True:
        top, bottom = t.as_integer_ratio()
        if outside < inside:
            log_p, log_front = _log_beta(df, 1, df * bottom**2, top**2)
        else:
            log_p, log_front = _log_beta(1, df, top**2, df * bottom**2)
        step = (log_p - target) / (2 * exp(log_front - log_p))
        t *= exp(step if outside < inside else -step)
        if abs(step) < 1e-9:  # the error left is about its square
            return t


def _log_beta(twice_a: int, twice_b: int, x_part: int, y_part: int) -> tuple[float, float]:
    """log Iₓ(a, b) and log(xᵃ·yᵇ / B(a, b)), for x : y = x_part : y_part."""
    a, b = twice_a / 2, twice_b / 2
    whole, twice_sum = x_part + y_part, twice_a + twice_b

    # Stirling's formula, arranged about the mean a / (a + b) so that nothing large cancels.
    log_front = (
        _log_front_at_mean(a, b)
        - a * _log_shortfall(x_part * twice_sum, whole * twice_a)
        - b * _log_shortfall(y_part * twice_sum, whole * twice_b)
    )

    # The fraction converges below the mean; above it, use Iₓ(a, b) = 1 − I_y(b, a).
    # Just below the mean the complement is still accurate, and much quicker if a is large.
    x, y = x_part / whole, y_part / whole
    below_mean = (twice_a * y_part - twice_b * x_part) / (2 * whole)  # a·y − b·x
    if below_mean >= (0.75 if a > 4 * b else 0):
        return log_front - log(_continued_fraction(a, b, x, below_mean)), log_front
    return log1p(-exp(log_front) / _continued_fraction(b, a, y, -below_mean)), log_front


def _continued_fraction(a: float, b: float, x: float, below_mean: float) -> float:
    """DiDonato and Morris's fraction for the incomplete beta function, by Lentz's method."""
    value = upper = a * (below_mean + 1) / (a + 1)
    lower = change = m = 0.0  # all in floats, which Python mixes with ints slowly
    while abs(change - 1.0) > 3e-16:
        before = a + m
        m += 1.0
        odd = before + m
        shared = m * (b - m) * x / odd
        numerator = shared * before * (before + b) * x / odd
        denominator = m + shared + (a + m) * (below_mean + 1.0 + m * (2.0 - x)) / (odd + 2.0)
        lower = 1.0 / (denominator + numerator * lower)
        upper = denominator + numerator / upper
        change = upper * lower
        value *= change
    return value


@lru_cache(maxsize=256)
def _log_front_at_mean(a: float, b: float) -> float:
    errors = _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    return (log(a * b / (a + b)) - _LOG_2PI) / 2 + errors


def _stirling_error(z: float) -> float:
    """log Γ(z) less Stirling's approximation to it."""
    if z < 12:
        return lgamma(z) - (z - 0.5) * log(z) + z - _LOG_2PI / 2
    return sum(term * z ** -(2 * k + 1) for k, term in enumerate(_STIRLING_SERIES))


def _log_shortfall(top: int, bottom: int) -> float:
    """u − 1 − log u, for u = top / bottom."""
    excess = (top - bottom) / bottom
    r = (top - bottom) / (top + bottom)
    if abs(r) > 0.5:
        return excess - _log_ratio(top, bottom)
    # log u = 2·(r + r³/3 + r⁵/5 + ...), and u − 1 − 2r = (u − 1)·r.
    series, power, k = 0.0, r**3, 3.0
    while series + power != series:
        series += power / k
        power *= r * r
        k += 2.0
    return excess * r - 2 * series


def _log_ratio(top: int, bottom: int) -> float:
    """log(top / bottom), even where the ratio is too small for a float."""
    shift = max(bottom.bit_length() - top.bit_length() - 1000, 0)
    return log((top << shift) / bottom) - shift * log(2)
