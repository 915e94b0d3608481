"""How much each point stands out, and how hard it pulls. No point is really left out and refitted.

With residual e, weight w and leverage h = w·tᵀ(XᵀWX)⁻¹t, leaving a point out lowers
SSE by w·e² / (1 − h). The rest follows from that.
"""

from itertools import pairwise
from math import fsum, nan
from typing import NamedTuple

from .._exact.column import Block
from .._exact.ratio import ONE, UNDEFINED, Ratio, sqrt
from .._input.points import Points
from ..errors import FitError
from ..totals import Totals
from .evaluation import for_every_row
from .figures import Figures


class Diagnostics(NamedTuple):
    """One value per row, as R's hatvalues, rstudent and cooks.distance; and one for them all."""

    leverage: list[float]
    studentized: list[float]
    cooks_distance: list[float]
    durbin_watson: float  # near 2 if neighbouring residuals are unrelated


def diagnose(fit: Figures, points: Points) -> Diagnostics:
    blocks, fitted = list(points.with_weights()), fit._model.totals
    if not Totals.of_blocks(fitted.terms, blocks).agrees_with(fitted):
        raise FitError(
            "x and y are not the points that were fitted: pass the same values (text and floats "
            "differ), with the same weights= or sigma="
        )
    by_block = [(block.rows, [*zip(*_of_each_point(fit, block))]) for block in blocks]
    leverage, studentized, cooks_distance = (
        for_every_row(points, [(rows, list(figures[k])) for rows, figures in by_block])
        for k in range(3)
    )
    # Durbin and Watson's Σ(eᵢ − eᵢ₋₁)² / Σe², for weighted residuals in units of √SSE.
    e = [value for _, figures in by_block for value in figures[3]]
    durbin_watson = fsum((b - a) ** 2 for a, b in pairwise(e)) if fit._solution.sse else nan
    return Diagnostics(leverage, studentized, cooks_distance, durbin_watson)


def _of_each_point(fit: Figures, block: Block) -> list[tuple[float, float, float, float]]:
    solution, model, df = fit._solution, fit._model, fit.df_resid
    sse, per_term = solution.sse, fit._s2 * len(solution.fitted)
    figures = []
    for row in range(len(block.rows)):
        weight, *xs, y = block.point(row)
        terms, w = model.totals.terms.at(xs, model.size), Ratio(*weight)
        h = solution.leverage(*terms) * w
        e = Ratio(*y) - solution.value(*terms)
        square = e * abs(e) * w  # w·e², with the sign of e
        rest = 1 - h
        pull = square / rest
        s2_without = (
            ONE if model.known_sigma else (sse - abs(pull)) / (df - 1) if df > 1 else UNDEFINED
        )
        studentized = sqrt(pull / s2_without)
        cooks_distance = float(abs(pull) * h / rest / per_term)
        figures.append((float(h), studentized, cooks_distance, sqrt(square / sse)))
    return figures
