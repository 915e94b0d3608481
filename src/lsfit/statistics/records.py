"""The small records in which users get their results."""

from math import inf, nan
from typing import NamedTuple, TypedDict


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


class Band(NamedTuple):
    """The two ends of an interval for each row, with nan where a value is missing."""

    low: list[float]
    high: list[float]


class Comparison(NamedTuple):
    """The F test of `df` added terms. A small p says that they are needed."""

    f: float
    df: int
    p: float


class Diagnostics(NamedTuple):
    """One value per row, as R's hatvalues, rstudent and cooks.distance; and one for them all."""

    leverage: list[float]
    studentized: list[float]
    cooks_distance: list[float]
    durbin_watson: float  # It is near 2 if neighbouring residuals are unrelated.


class TableRow(TypedDict):
    """One term's coefficient, with its standard error, its test and its interval."""

    term: str
    coefficient: float
    stderr: float
    t: float
    p: float
    low: float
    high: float
