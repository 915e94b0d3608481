"""The tails of Student's t, F, the normal and χ², and t's quantiles, to 1e-12 relative.

Every tail is the regularized incomplete beta function. With y = 1 − x, it is

    Iₓ(a, b) = front factor / a continued fraction,    front factor = xᵃ·yᵇ / B(a, b).

This is the distribution function of a beta variable, whose mean is a / (a + b). The arguments
arrive as exact ratios, so each difference that would cancel in floats is taken in integers.
"""

from functools import lru_cache
from math import exp, log, log1p, nan, pi, sqrt

from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Pair, Ratio, floor_log2, log_ratio

# With this many degrees of freedom, t is normal and df·F is χ², to far more than a float's digits.
INFINITE_DF = 10**40

# A far tail of χ² on 10⁷ degrees magnifies the relative error of the statistic f 100,000 times.
# Keeping this many bits of f leaves the tail's error below 1e-14.
_F_BITS = 64
_TINY_F_BITS = 120  # Below 2⁻¹²⁰, the chance of a smaller F is at most about √f, so p rounds to 1.

# For Student's t below about 2.2, the continued fraction is slow, and a series for 1 − p is quick.
# The series is used for y below this. Its terms fall, in the end, by a factor of y each.
_SERIES_Y = 0.3
# It also needs `below_mean` under this. There p is above 0.02, so finding p from 1 − p loses under
# two digits.
_SERIES_BELOW_MEAN = 2.0

_NEWTON_STEP = 1e-9  # After a step this small, Newton's method leaves an error of about its square.
_CONVERGED = 3e-16  # A factor this close to 1 differs from it by no more than its own rounding.

# Each of these is the coefficient of 1/z, 1/z³ and so on in log Γ(z), less Stirling's formula.
_STIRLING_SERIES = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)
_STIRLING_FROM = 12  # From this z on, the first term that is left out is below 1e-16.

_NEAR_ONE = 0.5  # In `_log_power`, a series may give log u when u is within this of 1.
_MILD_CANCELLING = 8  # Subtracting two floats below this errs by under 2e-15.

_LOG_2PI = log(2 * pi)


def f_tail(f: Quantity, df_model: int, df_resid: int) -> float:
    """P(F > f) = Iₓ(df_resid/2, df_model/2), at x = df_resid / (df_resid + df_model·f).

    The square of Student's t is F with df_model = 1.
    """
    # f may be known only between bounds, which `settle` narrows until both round alike. That needs
    # a monotonic rounding, and the float arithmetic below is not quite monotonic. So f is rounded
    # first, which also makes the result the same whichever solver found f.
    f = f.settle(_rounded)
    top, bottom = f.numerator, f.denominator
    if not bottom:
        return 0.0 if top else nan
    if not top:
        return 1.0
    log_tail, _ = _log_beta(df_resid, df_model, df_resid * bottom, df_model * top)
    return exp(log_tail)


def _rounded(f: Ratio) -> Ratio:
    """f rounded to _F_BITS bits after its leading bit; or 0, if it is tiny."""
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
    # Start where a normal tail, about e^(−t²/2), would put t; or, for a small t, at P(inside) ≈ t.
    t = sqrt(-2 * target) if outside < inside else exp(target)
    while True:
        top, bottom = t.as_integer_ratio()
        if outside < inside:
            log_p, log_front = _log_beta(df, 1, df * bottom**2, top**2)
        else:
            log_p, log_front = _log_beta(1, df, top**2, df * bottom**2)
        # The slope of log p against log t is twice the front factor over p, up to its sign.
        step = (log_p - target) / (2 * exp(log_front - log_p))
        t *= exp(step if outside < inside else -step)
        if abs(step) < _NEWTON_STEP:
            return t


def _log_beta(twice_a: int, twice_b: int, x_part: int, y_part: int) -> tuple[float, float]:
    """The logarithms of Iₓ(a, b) and of its front factor, where x : y = x_part : y_part."""
    a, b = twice_a / 2, twice_b / 2
    whole = x_part + y_part
    y = y_part / whole
    # This is a·y − b·x, which is a + b times the distance of x below the mean.
    below_mean = (twice_a * y_part - twice_b * x_part) / (2 * whole)

    # For large a or b, the logarithms of xᵃ, yᵇ and B(a, b) are huge and nearly cancel. So start
    # from the front factor at the mean, and multiply by (x / its mean)ᵃ and (y / its mean)ᵇ. The
    # first-order parts of those two logarithms are ∓below_mean, so both are left out.
    log_front = (
        _log_front_at_mean(a, b)
        + _log_power(a, x_part, whole, -below_mean, b)
        + _log_power(b, y_part, whole, below_mean, a)
    )

    # The continued fraction converges for x below the mean. Otherwise Iₓ(a, b) = 1 − I_y(b, a).
    is_students_t = twice_b == 1
    if is_students_t and y < _SERIES_Y and below_mean < _SERIES_BELOW_MEAN:
        return log1p(-exp(log_front) * _series(b, a, y)), log_front
    if below_mean >= 0:
        return log_front - log(_continued_fraction(a, b, x_part / whole, below_mean)), log_front
    return log1p(-exp(log_front) / _continued_fraction(b, a, y, -below_mean)), log_front


def _series(a: float, b: float, x: float) -> float:
    """Iₓ(a, b) over its front factor, as the series (1 + x·(a + b)/(a + 1) + ...) / a."""
    total, term, top, bottom = 0.0, 1.0 / a, a + b, a + 1.0
    while total + term != total:
        total += term
        term *= top * x / bottom
        top += 1.0
        bottom += 1.0
    return total


def _continued_fraction(a: float, b: float, x: float, below_mean: float) -> float:
    """The front factor over Iₓ(a, b), as DiDonato and Morris's continued fraction.

    Lentz's method works it from the top down. Each level m multiplies the value by `upper`, the
    ratio of two successive numerators, and by `lower`, the inverse ratio of the denominators.
    """
    value = upper = a * (below_mean + 1) / (a + 1)
    lower = change = m = 0.0  # The counter m is a float too, as mixing in ints is slower.
    while abs(change - 1.0) > _CONVERGED:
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
    """The log of the front factor at x = a / (a + b), by Stirling's formula for each Γ of B."""
    errors = _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    return (log(a * b / (a + b)) - _LOG_2PI) / 2 + errors


def _stirling_error(z: float) -> float:
    """log Γ(z) less Stirling's approximation to it."""
    if z < _STIRLING_FROM:
        # Step up to a larger z, by Γ(z + 1) = z·Γ(z).
        return (z + 0.5) * log1p(1 / z) - 1 + _stirling_error(z + 1)
    return sum(term * z ** -(2 * k + 1) for k, term in enumerate(_STIRLING_SERIES))


def _log_power(a: float, part: int, whole: int, first_order: float, b: float) -> float:
    """log uᵃ less its first-order part a·(u − 1), where u is part / whole over its mean.

    That mean is a / (a + b). Of the three ways below, each is used where it does not cancel.
    """
    excess = first_order / a  # u − 1
    if excess < -_NEAR_ONE:
        return a * (log1p(b / a) + log_ratio(part, whole)) - first_order
    if excess > _NEAR_ONE or abs(first_order) < _MILD_CANCELLING:
        return a * log1p(excess) - first_order
    # With this z, log u = 2·(z + z³/3 + z⁵/5 + ...). Its first term less u − 1 is −z·(u − 1).
    z = excess / (2 + excess)
    total, power, k = -z * excess, 2 * z * z * z, 3.0
    while total + power != total:
        total, power, k = total + power / k, power * z * z, k + 2
    return a * total
