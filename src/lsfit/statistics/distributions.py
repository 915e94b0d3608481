"""Student's t, F, the normal and χ²: approximate, and good to 1e-12 relative.

Every tail is the regularized incomplete beta function

    Iₓ(a, b) = xᵃ·yᵇ / B(a, b) / (a continued fraction),    y = 1 − x.

The arguments arrive as exact ratios, so each difference that would cancel in
floats is formed in integers and then rounded.
"""

from functools import lru_cache
from math import exp, log, log1p, nan, pi, sqrt

from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Pair, Ratio, floor_log2

# With this many degrees of freedom, t is normal and df·F is χ², to far more than a float's digits.
ENDLESS = 10**40

# A far tail of χ² on 10⁷ degrees magnifies the relative error of f 100,000 times. Keeping this
# many bits of f leaves that below 1e-14.
_F_BITS = 64
_TINY_F_BITS = 120  # Below 2⁻¹²⁰, the chance of a smaller F is at most about √f, so p rounds to 1.

# For Student's t below about 2.2, the continued fraction is slow, and a series for 1 − p is quick.
_SERIES_Y = 0.3  # The terms of the series fall, in the end, by a factor of y each.
_SERIES_BELOW_MEAN = 2.0  # Up to here p is above 0.02, so 1 − (1 − p) loses under two digits.

_NORMAL_EXPONENTS = 1022  # Floats have all their bits from 2⁻¹⁰²² up.
_LOG_2PI = log(2 * pi)
_STIRLING_SERIES = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)


def f_tail(f: Quantity, df_model: int, df_resid: int) -> float:
    """P(F > f) = Iₓ(df_resid/2, df_model/2), at x = df_resid / (df_resid + df_model·f).

    The square of Student's t is F with df_model = 1.
    """
    # The float arithmetic below is not quite monotonic, so it cannot settle an Enclosure itself.
    # Rounding f first makes the result the same whichever solver found f.
    f = f.settle(_rounded)
    top, bottom = f.numerator, f.denominator
    if not bottom:
        return 0.0 if top else nan
    if not top:
        return 1.0
    log_tail, _ = _log_beta(df_resid, df_model, df_resid * bottom, df_model * top)
    return exp(log_tail)


def _rounded(f: Ratio) -> Ratio:
    """f to the nearest _F_BITS binary places after its first bit; or 0, if it is tiny."""
    top, bottom = f.numerator, f.denominator
    if not bottom:
        return f
    if top << _TINY_F_BITS < bottom:
        return ZERO
    places = _F_BITS - floor_log2(top, bottom)
    if places < 0:
        return Ratio(round(Ratio(top, bottom << -places)) << -places)
    return Ratio((top << places + 1) // bottom + 1 >> 1, 1 << places)


@lru_cache(maxsize=256)
def t_quantile(level: Pair, df: int) -> float:
    """The t with P(|T| ≤ t) = level, given as a numerator and a denominator.

    This is Newton's method on log probability against log t. That curve is
    concave, so it converges from any start. It uses the smaller of the two
    probabilities, inside or outside ±t, which is known to more digits.
    """
    inside, whole = level
    outside = whole - inside
    target = log_ratio(min(inside, outside), whole)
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
    whole = x_part + y_part
    y = y_part / whole
    below_mean = (twice_a * y_part - twice_b * x_part) / (2 * whole)  # a·y − b·x

    # Measure x and y against their means, a / (a + b) and b / (a + b), so that the large
    # parts of the powers and of B(a, b) cancel on paper. So do their first-order parts.
    log_front = (
        _log_front_at_mean(a, b)
        + _log_power(a, x_part, whole, -below_mean, b)
        + _log_power(b, y_part, whole, below_mean, a)
    )

    # The fraction converges below the mean. Above it, use Iₓ(a, b) = 1 − I_y(b, a).
    if twice_b == 1 and y < _SERIES_Y and below_mean < _SERIES_BELOW_MEAN:
        return log1p(-exp(log_front) * _series(b, a, y)), log_front
    if below_mean >= 0:
        return log_front - log(_continued_fraction(a, b, x_part / whole, below_mean)), log_front
    return log1p(-exp(log_front) / _continued_fraction(b, a, y, -below_mean)), log_front


def _series(a: float, b: float, x: float) -> float:
    """Iₓ(a, b) over xᵃ·yᵇ / B(a, b), as the series (1 + x·(a + b)/(a + 1) + ...) / a."""
    total, term, top, bottom = 0.0, 1.0 / a, a + b, a + 1.0
    while total + term != total:
        total += term
        term *= top * x / bottom
        top += 1.0
        bottom += 1.0
    return total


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
        return (z + 0.5) * log1p(1 / z) - 1 + _stirling_error(z + 1)  # as Γ(z + 1) = z·Γ(z)
    return sum(term * z ** -(2 * k + 1) for k, term in enumerate(_STIRLING_SERIES))


def _log_power(a: float, part: int, whole: int, first_order: float, b: float) -> float:
    """a·log u − first_order, for u = 1 + first_order/a = (1 + b/a)·part/whole."""
    excess = first_order / a
    if excess < -0.5:
        return a * (log1p(b / a) + log_ratio(part, whole)) - first_order
    if excess > 0.5 or -8 < first_order < 8:
        return a * log1p(excess) - first_order
    z = excess / (2 + excess)  # log u = 2·(z + z³/3 + z⁵/5 + ...), and 2z − excess = −z·excess
    total, power, k = -z * excess, 2 * z * z * z, 3.0
    while total + power != total:
        total, power, k = total + power / k, power * z * z, k + 2
    return a * total


def log_ratio(top: int, bottom: int) -> float:
    """log(top / bottom), even past the range of floats. Only the ratio's value decides the bits."""
    exponent = floor_log2(top, bottom)
    if abs(exponent) < _NORMAL_EXPONENTS:
        return log(top / bottom)
    return log((top << max(-exponent, 0)) / (bottom << max(exponent, 0))) + exponent * log(2)
