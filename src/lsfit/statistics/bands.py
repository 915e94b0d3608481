"""The intervals of many rows at once: f ± t·s·√(unscaled variance + the reading's variance)."""

from math import inf
from operator import add, sub

from .._exact.ratio import ONE, Ratio, sqrt
from .._input.points import Points
from .._vectors import filled, formula, rows_failing, without_warnings
from .analysis import Analysis
from .records import Band
from .rows import Rows


def band(fit: Analysis, points: Points, level: object, reading_variance: Ratio | None) -> Band:
    """The band at the points. If `reading_variance` is None, each row's is 1 / its weight."""
    t, rows = fit.critical_t(level), Rows(fit, points, fit.s2)
    t_times_s = sqrt(t * t * fit.s2)
    with without_warnings():
        if reading_variance is None:
            of_readings = formula(lambda w: 1 / w, rows.weights)
        else:
            of_readings = filled(rows.weights, float(reading_variance))
        f, of_f = rows.values(), rows.unscaled_variances()
        half_widths = formula(lambda a, b: t_times_s * (a + b) ** 0.5, of_f, of_readings)
        low, high = formula(sub, f, half_widths), formula(add, f, half_widths)
        not_finite = rows_failing(lambda low, high: high - low < inf, low, high)
    for k in not_finite:
        row = rows.exact(k)
        of_reading = ONE / row.weight if reading_variance is None else reading_variance
        low[k], high[k] = fit.interval_at(row.value, row.unscaled_variance, of_reading, t)
    return Band(rows.kept.for_every_row(low), rows.kept.for_every_row(high))
