"""Confidence intervals."""

from math import inf, nan
from typing import NamedTuple

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio


class Interval(NamedTuple):
    """The two ends of an interval."""

    low: float
    high: float


class Calibration(NamedTuple):
    """The x behind a reading, its first-order standard error, and its interval."""

    value: float
    stderr: float
    interval: Interval


NO_INTERVAL, UNBOUNDED = Interval(nan, nan), Interval(-inf, inf)
NO_CALIBRATION = Calibration(nan, nan, NO_INTERVAL)


def interval(centre: Quantity, variance: Quantity, t: Ratio) -> Interval:
    """The interval centre ± t·√variance."""
    half_width = t * variance.settle(Ratio.root)
    return Interval(float(centre - half_width), float(centre + half_width))
