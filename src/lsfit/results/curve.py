"""The fit of y = a·e^(b·x), a·x^b or a + b·ln x, in the units of x and y.

Each of these curves has a straight line behind it, here called *the line*. Its x is x for an
exponential and otherwise ln x. Its y is y for a logarithm and otherwise ln y. f is the curve's
value. A fit with *absolute* errors minimizes Σw(y − f)², and one with *relative* errors minimizes
the squared errors of ln y. An *estimate* is a fitted value with its leverage, which is that value's
variance over s².
"""

from collections.abc import Iterable
from functools import cached_property, partial
from math import exp, inf, nan
from operator import mul
from typing import TYPE_CHECKING, Any

from .._exact.column import Block
from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Ratio, to_ratio
from .._exact.totals import Totals
from .._input import vectors
from .._input.curve_data import CurveData
from .._input.gathered import Gathered, no_logarithm
from .._input.numbers import read_optional
from .._input.points import Points
from .._input.types import Number, Numbers, Sigma
from .._input.vectors import Vector
from ..report import Document
from ..solution.parameters import Exponentiated, exponential
from ..statistics.analysis import Analysis
from ..statistics.calibration import calibrate_curve, calibrate_line
from ..statistics.curve import Curve
from ..statistics.diagnostics import diagnose
from ..statistics.distributions import ln
from ..statistics.fitted_points import check_fitted
from ..statistics.nonlinear import NonlinearAnalysis, RelativeAnalysis, rounding_ss_of_logarithms
from ..statistics.records import Band, Calibration, Diagnostics, Interval
from . import storage
from .curve_base import BaseCurve, points_in_floats, weighted_points
from .polynomial import LineFit

if TYPE_CHECKING:
    from ..report.equation import Equation

_LARGEST_EXPONENT = 700  # `math.exp` cannot overflow below this.
_LN_ZERO = Ratio(-(10**300))  # This stands for ln 0 = −∞, where a power is 0 at x = 0.


class CurveFit(BaseCurve):
    """An exponential, a power or a logarithm. Like a Fit, it is called like a function.

    >>> import lsfit
    >>> fit = lsfit.fit_exponential([0, 1, 2, 3], [80, 40, 20, 10])
    >>> round(fit.a, 9), round(fit(4), 9), round(fit.x_for(2.5).value, 9)
    (80.0, 5.0, 5.0)
    """

    _curve: Curve
    _line: LineFit
    _in_y: Totals | None
    _points: Totals | None

    def __init__(
        self, curve: Curve, line: LineFit, in_y: Totals | None = None, points: Totals | None = None
    ) -> None:
        """An exponential or a power needs the totals of y itself, as its line is of ln y.

        They are either `in_y`, the sums of the points (f, y), or `points`, those of (x, y).
        """
        vars(self).update(_curve=curve, _line=line, _in_y=in_y, _points=points)

    @cached_property
    def _analysis(self) -> NonlinearAnalysis:  # type: ignore[override]
        curve, totals = self._curve, self._in_y or self._points
        line = Analysis(curve.line.model._replace(sigma=curve.sigma), curve.line.solution)
        if totals is None:
            return NonlinearAnalysis(line, ("a", "b"), line.y_totals, line.rounding_ss_of_y)
        to_parameters = partial(Exponentiated, sign=curve.sign)
        if not curve.is_absolute:
            return RelativeAnalysis(line, totals, to_parameters)
        noise = rounding_ss_of_logarithms(line.y_totals)
        return NonlinearAnalysis(line, ("a", "b"), totals, noise, to_parameters)

    @property
    def line(self) -> LineFit:
        """The straight line behind the curve. For relative errors, it has a spreadsheet's R²."""
        return self._line

    @property
    def a(self) -> float:
        """e^intercept of the line, or for a logarithm the intercept itself."""
        return self._curve.value(self._line.intercept)

    @property
    def b(self) -> float:
        """The slope of the line."""
        return self._line.slope

    @property
    def a_stderr(self) -> float:
        """The standard error of a, to first order."""
        return self.coefficient_stderr[0]

    @property
    def b_stderr(self) -> float:
        """The standard error of b."""
        return self.coefficient_stderr[1]

    # Values and derivatives

    def __call__(self, x: Number | None) -> float:
        """f(x), or nan if x is missing."""
        return 0.0 if self._vanishes_at(x) else self._curve.value(self._line(self._line_x(x)))

    def _vanishes_at(self, x: object) -> bool:
        """Whether x is 0 and the curve is a rising power, which is 0 although ln x is undefined."""
        return self._curve.kind == "power" and read_optional(x, "x") == (0, 1) and self.b > 0

    def _line_x(self, x: Any) -> Any:
        ratio = read_optional(x, "x") if self._curve.has_ln_x else None
        return x if ratio is None else _logarithm(Ratio(*ratio), "x")

    def _line_xs(self, points: Gathered, name: str) -> Vector:
        """The line's x. Where a power vanishes, x is taken as 1, for `_at_zeros` to put right."""
        if not self._curve.has_ln_x:
            return points.columns[0]
        if self._has_zeros(points):
            points = points._replace(columns=[[x or 1 for x in vectors.listed(points.columns[0])]])
        return points.logarithms(0, name)

    def _has_zeros(self, points: Gathered) -> bool:
        return self._vanishes_at(0) and 0 in points.columns[0]

    def _at_zeros(self, points: Gathered, figures: Vector, figure: float) -> Vector:
        """The figures of the points, with this one in their place where a power vanishes."""
        if not self._has_zeros(points):
            return figures
        return [old if x else figure for x, old in zip(vectors.listed(points.columns[0]), figures)]

    def _values(self, points: Gathered, name: str) -> Vector:
        values = curve_values(self._curve, self._line, self._line_xs(points, name))
        return self._at_zeros(points, values, 0.0)

    def _derivatives(self, points: Gathered, name: str) -> list[Vector]:
        """The derivatives by ln a and b, which are f and f·x for the line's x.

        Here x is counted from its mean, which changes no leverage and loses fewer digits.
        """
        xs = self._line_xs(points, name)
        values, mean = vectors.like(xs, self._values(points, name)), self._line.mean_x
        # Floats cannot hold every int above 2⁵³, but an int origin is subtracted from them exactly.
        origin = round(mean) if abs(mean) > 2**53 else mean
        return [values, vectors.formula(lambda f, x: f * (x - origin), values, xs)]

    def _estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        if self._vanishes_at(x):
            return ZERO if self._curve.is_absolute else _LN_ZERO, ZERO
        return self._estimate(self._line_x(x))

    def _estimate(self, line_x: Any) -> tuple[Quantity, Quantity] | None:
        """The fitted value and its leverage at this x of the line.

        They are the line's own, unless a search minimized the errors of y itself. They are then in
        the units of y, where an error d in ln f is an error f·d in f.
        """
        estimate = self._line._estimate_at(line_x)
        if estimate is None or not self._curve.is_iterated:
            return estimate
        f = self._curve.value(float(estimate[0]))
        return (to_ratio(f), estimate[1] * to_ratio(f) * to_ratio(f)) if abs(f) < inf else None

    def _values_and_terms(self, points: Gathered) -> tuple[Vector, list[Vector]]:
        """The band is worked on the line, and `_band_from` takes it back to the units of y."""
        xs = self._line_xs(points, "xs")
        return self._at_zeros(points, self._line.predict(xs), float(_LN_ZERO)), [xs]

    def _band_from(
        self, values: list[float], of_means: list[float], of_readings: list[float]
    ) -> Band:
        curve = self._curve
        if not curve.has_ln_y:
            return super()._band_from(values, of_means, of_readings)
        fs = [*map(curve.value, values)]
        if curve.is_absolute:  # An error d in ln f is an error f·d in f.
            return super()._band_from(fs, [*map(mul, fs, of_means)], of_readings)
        if curve.line.model.known_sigma:  # A known σ is of y, so ln y has the error σ/f.
            of_readings = [d and (d / f if f else inf) for d, f in zip(of_readings, fs)]
        low, high = super()._band_from(values, of_means, of_readings)
        return Band([*map(exponential, low)], [*map(exponential, high)])

    # The points that were fitted

    def _line_points(self, data: CurveData) -> Points:
        """The points of the line, for a curve that was fitted as one line, with no search."""
        x = data.line_x(self._curve.has_ln_x)
        if not self._curve.has_ln_y:
            return weighted_points(x, data.y, data)
        return weighted_points(x, data.ln_y(), data._replace(sigma=data.sigma_of_ln_y()))

    def _as_summed(self, data: CurveData) -> tuple[Totals, Iterable[Block]]:
        if not self._curve.is_iterated:
            return self._analysis.model.totals, self._line_points(data).with_weights()
        if self._points:
            return self._points, points_in_floats(data).with_weights()
        values = self._values(data.points, "x")  # A pickle of version 2 has only `in_y`.
        return self._analysis.y_totals, weighted_points(values, data.y, data).with_weights()

    def _diagnose(self, data: CurveData) -> Diagnostics:
        if self._curve.is_iterated:
            return super()._diagnose(data)
        own = self._analysis
        line = NonlinearAnalysis(self._curve.line, own.terms, own.y_totals, own.rounding_ss_of_y)
        return diagnose(line, self._line_points(data))

    # Reading it backwards

    def _calibrate(self, y: Ratio, noise: Ratio, t: Ratio) -> Calibration:
        """Find the x of the line first, which for a power or a logarithm is ln x."""
        curve = self._curve
        if not y and self._vanishes_at(0):
            return Calibration(0.0, nan, Interval(0.0, nan))
        line_y = to_ratio(_logarithm(y, "y", curve.sign)) if curve.has_ln_y else y
        found = calibrate_line(curve.line, line_y, noise, t)
        # Fieller's interval holds only if a reading's error is the same all along the line.
        if curve.has_ln_y and (curve.is_absolute or curve.line.model.known_sigma) and self.b:
            found = self._calibrate_by_walking(y if curve.is_absolute else line_y, line_y, noise, t)
        if not curve.has_ln_x:
            return found
        x = exponential(found.value)
        return Calibration(x, x * found.stderr, Interval(*map(exponential, found.interval)))

    def _calibrate_by_walking(
        self, reading: Ratio, line_y: Ratio, noise: Ratio, t: Ratio
    ) -> Calibration:
        """Find each end of the interval by stepping away from the x that gives the reading."""

        def gap_at(line_x: Ratio) -> tuple[Quantity, Quantity] | None:
            estimate = self._estimate(line_x.fraction())
            if estimate is None:
                return None
            return estimate[0] - reading, self._analysis.variance_at(*estimate, noise)

        intercept, b = map(to_ratio, self._line.exact_coefficients)
        slope = b * reading if self._curve.is_absolute else b
        low, high = (Ratio(*end) for end in self._curve.ends)
        return calibrate_curve((line_y - intercept) / b, slope * slope, gap_at, t, high - low)

    # Showing and saving it

    def _equation(self, spec: str = "") -> "Equation":
        from ..report.curve import curve_equation

        return curve_equation(self._curve, self._analysis, spec)

    def summary(self, level: Number = 0.95) -> Document:
        """The table of a and b, and the measures of fit, as text or, in a notebook, HTML."""
        from ..report.curve import curve_summary

        return curve_summary(self._curve, self._analysis, level)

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
        from ..report.worked import is_given

        data, blocks = None, None
        if is_given(x, y, weights, sigma):
            data = CurveData.read(x, y, weights, self._own_sigma(weights, sigma), "omit")
            has_weights = data.weights is not None or data.sigma is not None
            if self._curve.is_iterated or (self._analysis.y_totals.is_weighted and not has_weights):
                check_fitted(*self._as_summed(data))
            else:  # `write_work` checks these points, and accepts "0.1" for the float 0.1.
                blocks = list(self._line_points(data).with_weights())
        return explain_curve(self._curve, self._analysis, data, blocks)

    def __getstate__(self) -> dict[str, Any]:
        return {
            **self._curve._asdict(),
            "line": self._line,
            "sigma": storage.dump_number(self._curve.sigma),
            "in_y": self._in_y and storage.dump_totals(self._in_y),
            "points": self._points and storage.dump_totals(self._points),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        line, sigma = state["line"], storage.load_number(state["sigma"])
        curve = Curve(
            state["kind"], line._analysis, state["is_absolute"], sigma, state["sign"], state["ends"]
        )
        # A pickle of version 2 has no `points`, and has `in_y` for either kind of errors.
        in_y, points = (
            text and storage.load_totals(text) for text in (state["in_y"], state.get("points"))
        )
        CurveFit.__init__(self, curve, line, in_y, points)


def curve_values(curve: Curve, line: LineFit, line_x: Vector) -> Vector:
    """The curve at each x of its line."""
    eta = line.predict(line_x)
    if curve.sign > 0 and curve.has_ln_y and eta and max(eta) < _LARGEST_EXPONENT:
        return vectors.function(exp, vectors.like(line_x, eta))  # This is the quick, usual case.
    return vectors.like(line_x, [*map(curve.value, eta)])


def _logarithm(value: Ratio, name: str, sign: int = 1) -> float:
    """ln(sign·value), at any size."""
    value *= sign
    if not value > 0:
        raise no_logarithm("-" * (sign < 0) + name, float(value), "it is off the curve")
    return ln(value)
