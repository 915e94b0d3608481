"""A fit of y = a·e^(b·x), a·x^b or a + b·ln x, in the units of x and y."""

from collections.abc import Sequence
from math import hypot, inf
from operator import sub
from typing import Any

from .._exact.ratio import ONE, Ratio, sqrt
from .._exact.terms import LINE, X
from .._exact.totals import Totals
from .._input import vectors
from .._input.columns import Source
from .._input.gathered import gather
from .._input.numbers import read_optional
from .._input.points import Points
from .._input.sigma import reading_noise
from .._input.types import Number, Numbers, Sigma
from ..report import Document, Plot
from ..se_and_r import sum_of_squares
from ..statistics.evaluation import for_every_row
from ..statistics.intervals import NO_INTERVAL, Calibration, Interval
from . import storage
from .base import BaseFit
from .polynomial import LineFit
from .transformed import Curve, exponential, logarithm


class CurveFit(BaseFit):
    """An exponential, a power or a logarithm. Like a Fit, it is called like a function.

    >>> import lsfit
    >>> fit = lsfit.fit_exponential([0, 1, 2, 3], [80, 40, 20, 10])
    >>> round(fit.a, 9), round(fit(4), 9), round(fit.x_for(2.5).value, 9)
    (80.0, 5.0, 5.0)
    """

    _curve: Curve

    def __init__(self, curve: Curve) -> None:
        self.__dict__.update(_curve=curve, _analysis=curve.line._analysis)

    @property
    def line(self) -> LineFit:
        """The line behind the curve, with χ². For relative errors, it has a spreadsheet's R²."""
        return self._curve.line

    @property
    def a(self) -> float:
        """e^intercept, or for a logarithm the intercept."""
        return self._curve.value(self.line.intercept)

    @property
    def b(self) -> float:
        """The line's slope."""
        return self.line.slope

    @property
    def a_stderr(self) -> float:
        """The standard error of a, to first order."""
        return self.line.intercept_stderr * (abs(self.a) if self._curve.has_ln_y else 1)

    @property
    def b_stderr(self) -> float:
        """The standard error of b."""
        return self.line.slope_stderr

    @property
    def n(self) -> int:
        """The number of points."""
        return self.line.n

    @property
    def sse(self) -> float:
        """Σw(y − f(x))², in the units of y. With known σ, w is 1/σ²."""
        return float(self._in_y()[0])

    @property
    def se(self) -> float:
        """√(SSE / N). With weights, N is Σw."""
        sse, totals = self._in_y()
        return sqrt(sse / totals.total(0, 0))

    @property
    def r_squared(self) -> float:
        """1 − SSE / Σw(y − ȳ)², in the units of y."""
        sse, totals = self._in_y()
        return float(1 - sse / totals.centred(LINE.y, LINE.y))

    def _in_y(self) -> tuple[Ratio, Totals]:
        if totals := self._curve.in_y:
            return sum_of_squares(totals, {X: ONE, LINE.y: -ONE}), totals
        return self.line._analysis.solution.sse.exactly(), self.line._analysis.model.totals

    def __call__(self, x: Number | None) -> float:
        """f(x)."""
        return self._curve.value(self.line(self._across(x)))

    def predict(self, xs: Numbers) -> list[float]:
        """f(x) for each x; nan where it is missing."""
        return self._evaluate([Source(xs, "xs")])

    def residuals(self, x: Numbers, y: Numbers) -> list[float]:
        """y − f(x) for each point; nan where a value is missing."""
        return self._evaluate([Source(x, "x"), Source(y, "y")])

    def _evaluate(self, sources: list[Source]) -> list[float]:
        points = Points(sources)
        valid = gather(points)
        across = valid.logarithms(0, sources[0].name) if self._curve.has_ln_x else valid.columns[0]
        values = self._curve.values(across)
        if len(sources) > 1:
            values = vectors.formula(sub, valid.floats(1, "y"), values)
        return for_every_row(points, [(valid.rows, vectors.listed(values))] if valid.rows else [])

    def mean_interval(self, x: Number | None, level: Number = 0.95) -> Interval:
        """The confidence interval of the curve at x: that of the line, transformed."""
        return self._in_units_of_y(self.line.mean_interval(self._across(x), level))

    def prediction_interval(
        self,
        x: Number | None,
        level: Number = 0.95,
        *,
        weight: Number | None = None,
        sigma: Number | None = None,
    ) -> Interval:
        """The interval for one new reading at x. `weight` or `sigma` is the new reading's."""
        curve, line, across = self._curve, self.line, self._across(x)
        if not curve.has_ln_y:
            return line.prediction_interval(across, level, weight=weight, sigma=sigma)
        noise, f, terms = self._noise(weight, sigma), self(x), line._terms_at(across)
        t = float(line._analysis.critical_t(level))
        if not terms:
            return NO_INTERVAL
        scatter, of_line = (
            sqrt(line._analysis.s2 * v) for v in (noise, line._analysis.solution.leverage(*terms))
        )
        if curve.is_absolute:
            reach = t * hypot(scatter, f * of_line)
            return Interval(f - reach, f + reach)
        if line._analysis.model.known_sigma:
            scatter = scatter / f if f else inf
        eta, reach = line(across), t * hypot(scatter, of_line)
        return self._in_units_of_y((eta - reach, eta + reach))

    def x_for(
        self,
        y: Number | None,
        level: Number = 0.95,
        *,
        replicates: int = 1,
        weight: Number | None = None,
        sigma: Number | None = None,
    ) -> Calibration:
        """The x behind a reading, as for a line."""
        curve = self._curve
        if curve.has_ln_y:
            reading, line_weight = read_optional(y, "y"), ONE / self._noise(weight, sigma)
            if reading and (curve.is_absolute or self.line._analysis.model.known_sigma):
                line_weight *= Ratio(*reading) * Ratio(*reading)  # as ln y errs by σ/y
            y, weight, sigma = logarithm(y, "y", curve.sign), line_weight.fraction(), None
        found = self.line.x_for(y, level, replicates=replicates, weight=weight, sigma=sigma)
        if not curve.has_ln_x:
            return found
        x = exponential(found.value)
        return Calibration(x, x * found.stderr, Interval(*map(exponential, found.interval)))

    def _noise(self, weight: object, sigma: object) -> Ratio:
        known = self.line._analysis.model.known_sigma
        return reading_noise(weight, sigma, known, self._curve.sigma, is_weighted=known)

    def _across(self, x: Number | None) -> Number | None:
        return logarithm(x, "x") if self._curve.has_ln_x else x

    def _in_units_of_y(self, ends: Sequence[float]) -> Interval:
        return Interval(*[*map(self._curve.value, ends)][:: self._curve.sign])

    def __format__(self, spec: str) -> str:
        """The equation, with a and b in the format `spec` if one is given."""
        from ..report.curve import curve_equation

        return curve_equation(self._curve, spec).code()

    def summary(self, level: Number = 0.95) -> Document:
        """a, b and the measures of fit, then the summary of the line behind them."""
        from ..report.curve import curve_summary

        return curve_summary(self, self._curve, level)

    def explain(
        self,
        x: Numbers | None = None,
        y: Numbers | None = None,
        *,
        weights: Numbers | None = None,
        sigma: Sigma = None,
    ) -> Document:
        """The worked solution: taking logarithms, the line, and the way back."""
        from ..report.curve import explain_curve

        return explain_curve(self, self._curve, x, y, weights, sigma)

    def plot(
        self,
        x: Numbers,
        y: Numbers,
        *,
        x_label: str | None = None,
        y_label: str | None = None,
        title: str | None = None,
        weights: Numbers | None = None,
        sigma: Sigma = None,
    ) -> Plot:
        """The points, the curve with its 95% confidence band, and the residuals."""
        from ..report.curve import curve_equation
        from ..report.plot import plot
        from ..report.scene import Scene

        scene = Scene(self, self._analysis, [Source(x, "x")], y, weights, sigma, self._curve.sigma)
        return plot(scene, curve_equation(self._curve), x_label, y_label, title)

    def __getstate__(self) -> dict[str, Any]:
        curve = self._curve
        in_y = curve.in_y and storage.dump_totals(curve.in_y)
        return {**curve._asdict(), "sigma": storage.dump_number(curve.sigma), "in_y": in_y}

    def __setstate__(self, state: dict[str, Any]) -> None:
        in_y = state["in_y"] and storage.load_totals(state["in_y"])
        fields = {**state, "sigma": storage.load_number(state["sigma"]), "in_y": in_y}
        CurveFit.__init__(self, Curve(**fields))
