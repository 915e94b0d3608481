"""How much each point stands out, and how hard it pulls. No point is really left out and refitted.

With residual e, weight w and leverage h = w·tᵀ(XᵀWX)⁻¹t, leaving a point out lowers
SSE by w·e² / (1 − h). The rest follows from that.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import fsum, nan
from typing import NamedTuple

from .._exact.column import Block
from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, UNDEFINED, Ratio, sqrt
from .._input.points import Points
from .analysis import Analysis
from .evaluation import for_every_row
from .fitted_points import check_fitted

_NOTHING = Ratio(1, 2**90)  # of 1 − h, as in the rule for collinearity


class Diagnostics(NamedTuple):
    """One value per row, as R's hatvalues, rstudent and cooks.distance; and one for them all."""

    leverage: list[float]
    studentized: list[float]
    cooks_distance: list[float]
    durbin_watson: float  # near 2 if neighbouring residuals are unrelated


class _Check(NamedTuple):
    leverage: float
    studentized: float
    cooks_distance: float
    share: float  # the weighted residual, in units of √SSE


def diagnose(fit: Analysis, points: Points) -> Diagnostics:
    blocks, fitted = list(points.with_weights()), fit.model.totals
    check_fitted(fitted, blocks)
    rows = [row for block in blocks for row in block.rows]
    checks = [check for block in blocks for check in _check_each_point(fit, block)]
    if fit.s2_is_rounding:  # Both figures would be one rounding error over another.
        checks = [check._replace(studentized=nan, cooks_distance=nan) for check in checks]
    e = [check.share for check in checks]
    has_residuals = not fit.residuals_are_rounding and bool(fit.solution.sse)
    return Diagnostics(
        leverage=for_every_row(points, [(rows, [check.leverage for check in checks])]),
        studentized=for_every_row(points, [(rows, [check.studentized for check in checks])]),
        cooks_distance=for_every_row(points, [(rows, [check.cooks_distance for check in checks])]),
        # Σ(eᵢ − eᵢ₋₁)² / Σe²
        durbin_watson=fsum((b - a) ** 2 for a, b in pairwise(e)) if has_residuals else nan,
    )


def _check_each_point(fit: Analysis, block: Block) -> Iterator[_Check]:
    solution, model, df = fit.solution, fit.model, fit.df_resid
    sse, per_term = solution.sse, fit.s2 * len(solution.fitted)
    for row in range(len(block.rows)):
        weight, *xs, y = block.point(row)
        terms, w = model.totals.terms.at(xs, model.size), Ratio(*weight)
        h = solution.leverage(*terms) * w
        leverage, rest = float(h), 1 - h
        if leverage == 1 and rest < _NOTHING:  # the other points say nothing about this one
            yield _Check(leverage, nan, nan, 0.0)
            continue
        e = Ratio(*y) - solution.value(*terms)
        square = e * abs(e) * w  # w·e², with the sign of e
        drop = square / rest  # in SSE, without this point
        if model.known_sigma:
            s2_without: Quantity = ONE
        else:
            s2_without = (sse - abs(drop)) / (df - 1) if df > 1 else UNDEFINED
        cooks_distance = float(abs(drop) * h / rest / per_term)
        yield _Check(leverage, sqrt(drop / s2_without), cooks_distance, sqrt(square / sse))
