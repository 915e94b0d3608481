"""How much each point stands out, and how hard it pulls. No point is really left out and refitted.

Let a point have the leverage h, and the weighted residual √w·e, which is z times s. Leaving the
point out lowers SSE by s²·z² / (1 − h). The rest follows from that.
"""

from math import copysign, inf, nan
from operator import sub
from typing import Any

from .._exact.enclosure import over_root
from .._exact.ratio import ONE, sqrt
from .._input.points import Points
from .._vectors import Vector, elementwise, formula, norm, rows_failing, without_warnings
from .analysis import Analysis
from .records import Diagnostics
from .rows import MOST_SHARE, Rows


def diagnose(fit: Analysis, points: Points) -> Diagnostics:
    df, k, known_sigma = fit.df_resid, len(fit.solution.fitted), fit.model.known_sigma

    # These two formulas take floats, arrays or exact numbers.
    def studentized_squared(h: Any, z_squared: Any) -> Any:
        """e² over its variance (1 − h)·s² / w, with the s² of the fit without this point."""
        drop = z_squared / (1 - h)
        return drop if known_sigma else drop * (df - 1) / (df - drop)

    def cooks_distance(h: Any, z_squared: Any) -> Any:
        return z_squared * h / ((1 - h) * (1 - h) * k)

    # If s² is 0 or only rounding, all but the leverage would be one rounding error over another.
    has_residuals = not fit.residuals_are_rounding and bool(fit.solution.sse)
    has_scatter = known_sigma or has_residuals
    s2 = fit.s2 if has_scatter else ONE
    scatter = fit.per_degree(fit.solution.sse) if has_residuals else s2
    rows = Rows(fit, points, min(s2, scatter) if known_sigma else s2)
    rows.check_fitted()

    s, most_drop = sqrt(s2), inf if known_sigma else MOST_SHARE * df
    with without_warnings():
        h = rows.leverages()
        z = formula(lambda w, e: w**0.5 * e / (s or nan), rows.weights, rows.residuals())
        z_squared = formula(lambda z: z * z, z)
        cancelling = rows_failing(
            lambda h, z_squared: (h < MOST_SHARE) & (z_squared < most_drop * (1 - h)), h, z_squared
        )
        for i in cancelling:
            h[i] = z_squared[i] = nan
        squares = formula(studentized_squared, h, z_squared)
        studentized = elementwise("copysign", elementwise("sqrt", squares), z)
        cooks = formula(cooks_distance, h, z_squared)

    for i in cancelling:
        row = rows.exact(i)
        leverage, e = row.leverage, row.residual
        h[i], z[i] = float(leverage), 0.0
        if has_scatter and leverage is not ONE:  # Otherwise the other points say nothing of it.
            square = row.weight * e * e / s2
            z[i], cooks[i] = over_root(e, s2 / row.weight), float(cooks_distance(leverage, square))
            if known_sigma or df > 1:
                # At a bound, the drop may exceed SSE, and then this root is negative.
                root = sqrt(studentized_squared(leverage, square))
                studentized[i] = copysign(root, z[i]) if root >= 0 else nan

    spread = rows.kept.for_every_row
    if not has_scatter:
        return Diagnostics(spread(h), [nan] * points.count, [nan] * points.count, nan)
    durbin_watson = _durbin_watson(z) if has_residuals else nan
    return Diagnostics(spread(h), spread(studentized), spread(cooks), durbin_watson)


def _durbin_watson(z: Vector) -> float:
    """Σ(zᵢ − zᵢ₋₁)² / Σz²."""
    with without_warnings():
        return (norm(formula(sub, z[1:], z[:-1])) / (norm(z) or nan)) ** 2
