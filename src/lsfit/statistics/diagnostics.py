"""How much each point stands out, and how hard it pulls. No point is really left out and refitted.

Let a point have the residual e, the weight w, and the row t of the design matrix X. Its leverage
is h = w·tᵀ(XᵀWX)⁻¹t, of which `row.leverage` is the part without w. Leaving the point out lowers
SSE by w·e² / (1 − h). The rest follows from that.
"""

from functools import partial
from math import fsum, nan
from operator import mul, sub
from typing import Any

from .._exact.ratio import ONE, UNDEFINED, Ratio
from .._input.points import Points
from .analysis import Analysis
from .records import Diagnostics
from .rows import Row, Rows


def diagnose(fit: Analysis, points: Points) -> Diagnostics:
    rows = Rows(fit, points)
    rows.check_fitted()
    if fit.s2_is_rounding:  # All but the leverage would be one rounding error over another.
        (leverage,) = rows.figures(lambda row: [row.weight * row.leverage], 1)
        return Diagnostics(leverage, [nan] * len(leverage), [nan] * len(leverage), nan)
    leverage, studentized, cooks_distance, residuals = rows.figures(partial(_influence, fit), 4)
    has_residuals = not fit.residuals_are_rounding and bool(fit.solution.sse)
    durbin_watson = _durbin_watson(residuals) if has_residuals else nan
    return Diagnostics(leverage, studentized, cooks_distance, durbin_watson)


def _influence(fit: Analysis, row: Row) -> tuple[Any, Any, Any, Any]:
    """A point's leverage, studentized residual and Cook's distance, and its e·√(w / SSE)."""
    w = row.weight
    h = w * row.leverage
    if row.is_one(h):  # The fit passes through this point, and the others say nothing about it.
        return h, nan, nan, 0.0
    e, sse, one = row.residual, row.constant(fit.solution.sse), row.constant(ONE)
    one_minus_h = one - h
    drop_in_sse = w * e * e / one_minus_h

    # This is the s² of the fit without this point.
    if fit.model.known_sigma:
        s2_without = one
    elif fit.df_resid > 1:
        s2_without = (sse - drop_in_sse) * row.constant(Ratio(1, fit.df_resid - 1))
    else:
        s2_without = row.constant(UNDEFINED)

    studentized = row.times_root(e, w / (s2_without * one_minus_h))  # e / √(s²·(1 − h) / w)
    k_s2 = row.constant(fit.s2 * len(fit.solution.fitted))  # k is the number of coefficients.
    cooks_distance = drop_in_sse * h / (one_minus_h * k_s2)
    return h, studentized, cooks_distance, row.times_root(e, w / sse)


def _durbin_watson(residuals: list[float]) -> float:
    """Σ(eᵢ − eᵢ₋₁)² / Σe², for residuals that are scaled so that Σe² is 1."""
    e = [value for value in residuals if value == value]  # A row that was not fitted holds nan.
    steps = [*map(sub, e[1:], e)]
    return fsum(map(mul, steps, steps))
