"""The intervals of many rows at once: f ± t·s·√(leverage + noise).

For the mean of y the noise is 0. For a new reading of weight w it is 1/w.
"""

from math import inf
from operator import add, sub
from typing import Any, NamedTuple

from .._exact.ratio import ONE, Ratio
from .._input.points import Points
from .analysis import Analysis
from .intervals import interval
from .rows import Row, Rows


class Band(NamedTuple):
    """The two ends of an interval for each row, with nan where a value is missing."""

    low: list[float]
    high: list[float]


def band(fit: Analysis, points: Points, level: object, noise: Ratio | None) -> Band:
    """The band at points that have the fit's x columns.

    `noise` is the variance of a reading over s². If it is None, the points' weights give it.
    """
    t, rows = fit.critical_t(level), Rows(fit, points)

    def variance(row: Row) -> Any:
        of_reading = row.constant(ONE) / row.weight if noise is None else row.constant(noise)
        return row.constant(fit.s2) * (row.leverage + of_reading)

    def centre_and_half_width(row: Row) -> tuple[Any, Any]:
        return row.value, row.times_root(row.constant(t), variance(row))

    centres, half_widths = rows.figures(centre_and_half_width, 2)
    low, high = [*map(sub, centres, half_widths)], [*map(add, centres, half_widths)]
    if inf in half_widths or inf in centres or -inf in centres:  # An end may still be in range.
        for row in rows.exact_rows():
            k = row.position
            if inf in (half_widths[k], abs(centres[k])):
                low[k], high[k] = interval(row.value, variance(row), t)
    return Band(low, high)


def leverages(fit: Analysis, points: Points) -> list[float]:
    """The float nearest to tᵀ(XᵀWX)⁻¹t for each row of x, or nan where a value is missing."""
    return Rows(fit, points).figures(lambda row: [row.leverage], 1)[0]
