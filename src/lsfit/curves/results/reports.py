"""Where the summary and the plot of a curve differ from those of a linear fit."""

from decimal import Decimal, localcontext
from fractions import Fraction
from math import inf, isfinite
from typing import Any

from ..._input.columns import Source
from ..._input.types import Number
from ..._vectors import extremes, listed
from ...report import Document
from ...report.equation import Equation
from ...report.figures import CONSTANT_Y, DIGITS, NO_FREEDOM, NO_VALUE, Figures
from ...report.notation import context, decimal_text
from ...report.page import Cell, verbatim
from ...report.sampling import Samples, as_floats
from ...report.scene import Placed, Scene
from ...report.summary import Measure, Summary
from ...statistics.analysis import Analysis
from ..input.data import CurveData
from ..input.vectors import rows_of_extremes
from .curve import Curve
from .equations import FORMS, FULL_DIGITS, line_curve_equation, minimized
from .function_curve import FunctionCurve
from .kinds import InLogY, LineCurve, Relative

_MOST_PIECES = 640  # A curve through the points alone is thinned to about this many.


def _poor_fit(curve: Analysis) -> str:
    """A remark if the curve is worse than a constant, beyond the last digits of a search."""
    if not curve.r_squared < -1e-8:
        return ""
    cure = "model" if isinstance(curve, LineCurve) else "guess"
    return f"the mean of y fits better than this curve: try another {cure}"


def _on_bounds(names: list[str]) -> str:
    return f"{', '.join(names)} {'is on its bound' if len(names) == 1 else 'are on their bounds'}"


class _CurveFigures(Figures):
    def _causes_of_nan(self) -> dict[str, bool]:
        fit = self.shown
        held = [
            repr(name) for k, name in zip(fit.listed, fit.terms) if k not in fit.solution.fitted
        ]
        return {
            f"{_on_bounds(held)}, and taken as fixed there": bool(held),
            NO_FREEDOM: not fit.df_resid,
            CONSTANT_Y: fit.y_is_constant,
        }


class CurveSummary(Summary):
    inflation = ()

    def __init__(self, curve: Curve, equation: Equation, level: Number) -> None:
        super().__init__(_CurveFigures(curve), equation, level)

    def measures_of_fit(self) -> list[Measure]:
        return [self.r_squared(is_centred=True)]

    def notes(self) -> list[Cell]:
        remark = _poor_fit(self.fit)
        return [*[f"{remark.capitalize()}."] * bool(remark), *super().notes()]


class FunctionSummary(CurveSummary):
    fit: FunctionCurve

    def notes(self) -> list[Cell]:
        state = self.fit.state
        triples = zip(self.fit.terms, state.sides, state.steps)
        names = [repr(name) for name, side, step in triples if side and step]
        note = verbatim(f"{_on_bounds(names)}. The errors and intervals ignore bounds.")
        return [*[note] * bool(names), *super().notes()]


class _LineCurveSummary(CurveSummary):
    fit: LineCurve

    def heading(self) -> list[Cell]:
        method = f"{FORMS[self.fit.kind][0]} was fitted to minimize {minimized(self.fit)}."
        return [*super().heading(), method]

    def coefficient_table(self) -> list[list[Cell]]:
        rows = super().coefficient_table()
        if isinstance(self.fit, InLogY) and not 0 < abs(self.fit.coefficients[0]) < inf:
            a, stderr, low, high = _a_in_decimals(self.fit, self.level)
            rows[1][1:3], rows[1][5:] = [a, stderr], [low, high]
        return rows


class _RelativeSummary(_LineCurveSummary):
    fit: Relative

    def measures_of_scatter(self) -> list[Measure]:
        measures = super().measures_of_scatter()
        if self.fit.model.known_sigma:  # Its χ² is of ln y, so that is not its SSE.
            measures[:1] = [self.sse(), ("χ²", "as minimized", lambda: self.fit.chi2)]
        return measures

    def measures_of_fit(self) -> list[Measure]:
        of_line: Measure = (
            "R² of ln y",
            "as LOGEST gives",
            lambda: self.fit.r_squared_of_line,
        )
        return [*super().measures_of_fit(), of_line]


def line_curve_summary(curve: LineCurve, level: Number) -> Document:
    kind = _LineCurveSummary if curve.is_absolute else _RelativeSummary
    return kind(curve, line_curve_equation(curve), level).document()


def _a_in_decimals(curve: LineCurve, level: Number) -> list[str]:
    """a, its standard error and its interval, where x is so far from 0 that no float holds them."""
    line = curve.line.without_rounding
    ln_a = line.table(level)[0]
    with localcontext(context(FULL_DIGITS)):
        value, stderr, *ends = (
            Decimal(ln_a[key]) for key in ("coefficient", "stderr", "low", "high")
        )
        a = curve.state.sign * value.exp()
        bounds = [a + abs(a) * (end - value) if curve.is_absolute else end.exp() for end in ends]
        figures = [a, abs(a) * stderr, *bounds]
    return [
        decimal_text(context(DIGITS).plus(v), DIGITS) if v.is_finite() else NO_VALUE
        for v in figures
    ]


class CurveScene(Scene):
    def legend(self) -> list[str]:
        remark = _poor_fit(self._analysis)
        return [*super().legend(), *[remark] * bool(remark)]


class WholeColumnScene(CurveScene):
    """For a function that has values only at the fitted x as a whole. They are joined by lines."""

    _analysis: FunctionCurve

    def _place(self, columns: list[list[Any]], ys: list[Any]) -> Placed:
        self._given = columns, ys
        return super()._place(columns, ys)

    def _sampled_curve(self) -> Samples:
        (column,), ys = self._given
        (x,), _ = self._analysis.x_of(CurveData.read([Source(column, "x")], ys, None, None, "omit"))
        xs, (first, last) = [*zip(x)] if self._takes_rows else x, extremes(as_floats(self.x))
        rows = zip(listed(x), self._fit.predict(xs), *self._fit.mean_band(xs))
        points = sorted(row for row in rows if first <= row[0] <= last and isfinite(row[1]))
        step = len(points) // _MOST_PIECES + 1
        runs = [points[start : start + step] for start in range(0, len(points), step)]
        kept = {run[k] for run in runs for k in rows_of_extremes([point[1] for point in run])}
        has_band = all(isfinite(high - low) for *_, low, high in points)
        return [
            (Fraction(place), [*map(Fraction, heights if has_band else heights[:1])])
            for place, *heights in sorted({points[0], *kept, points[-1]})
        ]
