"""Confidence intervals, and calibration: from a reading back to its x."""

from __future__ import annotations

from collections import namedtuple
from math import inf, nan

from .._input.options import read_positive
from .._rounding import Ratio, sqrt
from ..errors import FitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model


class Interval(namedtuple("Interval", "low high")):
    """The two ends of an interval.

    >>> import lsfit
    >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).mean_interval(3)
    Interval(low=2.7270..., high=5.2729...)
    """

    __slots__ = ()
    low: float
    high: float


class Calibration(namedtuple("Calibration", "value stderr interval")):
    """The x behind a reading, its first-order standard error, and Fieller's interval.

    >>> import lsfit
    >>> lsfit.fit_line([1, 2, 3], [2, 4, 6]).x_for(5)
    Calibration(value=2.5, stderr=0.0, interval=Interval(low=2.5, high=2.5))
    """

    __slots__ = ()
    value: float
    stderr: float
    interval: Interval


def interval(centre: Ratio, variance: Ratio, t: Ratio) -> Interval:
    """centre ± t·√variance."""
    half_width = t * variance.root()
    return Interval(float(centre - half_width), float(centre + half_width))


def new_weight(model: Model, weight: object) -> Ratio:
    """The weight of a new reading. Weights have no natural unit, so 1 is no safe default."""
    if weight is not None:
        return read_positive(weight, "weight")
    if model.is_weighted:
        raise FitError(
            "the fit is weighted, so the new reading needs a weight too: "
            "pass weight=, on the same scale as the fit's weights"
        )
    return Ratio(1)


def calibrate(model: Model, y: Ratio, weight: Ratio, t: Ratio) -> Calibration:
    """Solve a + b·x = y, for a reading of this weight."""
    a, b = model.coefficient(0), model.coefficient(1)
    if not y.denominator:
        return Calibration(nan, nan, Interval(nan, nan))
    s2 = model.residual_variance
    if not b.numerator:  # a flat line points to no x
        return Calibration(nan, nan, Interval(-inf, inf) if model.df_resid else Interval(nan, nan))
    x = (y - a) / b
    spread = Ratio(1) / weight + model.leverage([x.denominator, x.numerator])
    signal = b * b / s2
    value, stderr = float(x), sqrt(spread / signal)
    if not model.df_resid:
        return Calibration(value, stderr, Interval(nan, nan))
    if not s2.numerator:
        return Calibration(value, stderr, Interval(value, value))

    # Fieller: keep each x + d whose prediction interval holds the reading. With V = (XᵀWX)⁻¹,
    #     (b·d)² ≤ t²·s²·(spread + 2·d·(V₀₁ + x·V₁₁) + d²·V₁₁),
    # which is the quadratic inequality A·d² − 2·B·d − C ≤ 0.
    v_slope = model.inverse(1, 1)
    A = signal / (t * t) - v_slope
    B = model.inverse(0, 1) + x * v_slope
    C = spread
    if A.numerator <= 0:  # the slope is not significant
        return Calibration(value, stderr, Interval(-inf, inf))
    root = (B * B + A * C).root()
    far = B + root if B.numerator >= 0 else B - root  # the form that does not cancel
    return Calibration(value, stderr, Interval(*sorted([float(x + far / A), float(x - C / far)])))
