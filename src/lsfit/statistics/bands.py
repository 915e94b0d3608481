"""The intervals of many rows at once: f ± t·s·√(leverage + noise).

Here f is the fitted value, t the critical value, and s the residual standard deviation. The
*leverage* is the variance of f over s². The *noise* is the variance of a new reading over s²,
which is 1/w for a reading of weight w. For the mean of y it is 0.
"""

from collections.abc import Iterable
from math import inf
from operator import add, sub
from typing import Any

from .._exact.ratio import ONE, Ratio, sqrt
from .._input.points import Points
from .analysis import Analysis, interval
from .records import Band
from .rows import Row, Rows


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
    low, high = around(centres, half_widths)
    # A centre or a half-width may overflow a float while an end does not, so work those exactly.
    if inf in half_widths or inf in centres or -inf in centres:
        for row in rows.exact_rows():
            k = row.position
            if inf in (half_widths[k], abs(centres[k])):
                low[k], high[k] = interval(row.value, variance(row), t)
    return Band(low, high)


def half_width_parts(
    fit: Analysis, points: Points, level: object, noise: Ratio | None
) -> tuple[list[float], list[float]]:
    """Each row's t·s·√leverage and t·s·√noise, for a curve to put together in its own units."""
    t, rows = fit.critical_t(level), Rows(fit, points)

    def half_width(row: Row, variance_over_s2: Any) -> Any:
        return row.times_root(row.constant(t), row.constant(fit.s2) * variance_over_s2)

    (of_means,) = rows.figures(lambda row: [half_width(row, row.leverage)], 1)
    if noise is not None:
        return of_means, [sqrt(t * t * fit.s2 * noise)] * len(of_means)
    (of_readings,) = rows.figures(lambda row: [half_width(row, row.constant(ONE) / row.weight)], 1)
    return of_means, of_readings


def around(centres: list[float], half_widths: Iterable[float]) -> Band:
    widths = list(half_widths)
    return Band([*map(sub, centres, widths)], [*map(add, centres, widths)])
