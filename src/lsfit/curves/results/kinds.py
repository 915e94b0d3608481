"""The curves that logarithms make straight. `KINDS`, at the end, has a class for each.

Each has a straight line behind it, here called *the line*. Two things vary. The line's x is x or
ln x. And its y is y itself; or ln y, for *relative* errors; or, for *absolute* errors, ln f at the
minimum that a search found, plus the residual over f.
"""

from abc import abstractmethod
from math import exp, inf, nan
from operator import mul
from typing import Any, NamedTuple, Self

from ..._exact.enclosure import Quantity
from ..._exact.ratio import ONE, ZERO, Pair, Ratio, ln, to_ratio
from ..._exact.terms import LINE, X
from ..._exact.totals import Totals
from ..._input.gathered import Gathered
from ..._input.numbers import read_optional
from ..._input.points import Points
from ..._vectors import Vector, extremes, formula, like, listed, without_warnings
from ...fitting import model_of
from ...results.polynomial import LineFit
from ...se_and_r import r_squared, standard_error, sum_of_squares
from ...solution import Solution, Wrapped
from ...statistics.analysis import Analysis
from ...statistics.calibration import calibrate_curve, calibrate_line
from ...statistics.diagnostics import diagnose
from ...statistics.records import Band, Calibration, Diagnostics, Interval
from ...statistics.rounding import EPSILON_SQUARED
from ..input.data import CurveData, logarithms, no_logarithm, totals_of
from ..input.vectors import applied
from .curve import Curve, LinearPart, rounding_ss_of_values

_LARGEST_EXPONENT = 700  # `math.exp` cannot overflow below this.
_LN_ZERO = Ratio(-(10**300))  # It stands for ln 0 = −∞, where a power is 0 at x = 0.

# An `a` that is too large for a float is held as this, and one too small as its reciprocal. Every
# figure in proportion to `a` then rounds to inf or 0, while those in which it cancels are right.
_PAST_FLOATS = 2**4000


class State(NamedTuple):
    """All that such a curve keeps."""

    line: LineFit
    sigma: Ratio | None  # if it is one number
    sign: int = 1  # of a
    ends: tuple[Pair, Pair] = ((0, 1), (0, 1))  # of the line's x
    in_y: Totals | None = None  # of the points (f, y)
    points: Totals | None = None  # of the points (x, y)


class LineCurve(Curve):
    """As it stands, the line itself. Subclasses take the logarithm of x, or of y."""

    kind = "exponential"
    is_absolute = True
    logged: tuple[str, ...] = ()  # the variables whose logarithms are the line's points

    def __init__(self, state: State, points: Totals | None = None) -> None:
        self.state, self.line = state, state.line._analysis
        linear = Analysis(self.line.model._replace(sigma=state.sigma), self.line.solution)
        super().__init__(linear, ("a", "b"), points or linear.model.totals)

    @classmethod
    @abstractmethod
    def fitted_to(cls, data: CurveData) -> Self: ...

    @classmethod
    def line_xs(cls, points: Gathered, name: str) -> Vector:
        return points.columns[0]

    def line_x(self, x: Any) -> Any:
        return x

    def from_line(self, height: float) -> float:
        """The curve's value, given the line's."""
        return height

    @property
    def totals_in_y(self) -> Totals:
        """Totals with the weights of y itself."""
        return self.y_totals

    def line_points(self, data: CurveData) -> Points:
        """The points that the line was fitted to, unless a search found it."""
        return data.weighted([self.line_xs(data.points, "x")], data.y)

    def value_at(self, x: Any) -> float:
        return self.from_line(self.state.line._value_at(self.line_x(x)))

    def values(self, points: Gathered, name: str) -> Vector:
        return self._values_at(self.line_xs(points, name))

    def _values_at(self, line_xs: Vector) -> Vector:
        return like(line_xs, self.state.line.predict(line_xs))

    def estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        return self._estimate(self.line_x(x))

    def _estimate(self, line_x: Any) -> tuple[Quantity, Quantity] | None:
        return self.state.line._estimate_at(line_x)

    def _centres_and_terms(self, points: Gathered) -> tuple[Vector, list[Vector]]:
        """The band is worked on the line, and `_band_about` takes it back to the units of y."""
        xs = self.line_xs(points, "xs")
        return self.state.line.predict(xs), [xs]

    def _as_summed(self, data: CurveData) -> tuple[Totals, Points]:
        return self.model.totals, self.line_points(data)

    def diagnose(self, data: CurveData) -> Diagnostics:
        return diagnose(LinearPart(self.line, self), self.line_points(data))

    def calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        return calibrate_line(self.line, y, reading_variance, t)


class _InLogX(LineCurve):
    """The line's x is ln x."""

    @classmethod
    def line_xs(cls, points: Gathered, name: str) -> Vector:
        return logarithms(points, 0, name)

    def line_x(self, x: Any) -> Any:
        ratio = read_optional(x, "x")
        return ratio and _logarithm(Ratio(*ratio), "x")

    def calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        ln_x, stderr, interval = super().calibrate(y, reading_variance, t)
        x = exponential(ln_x)
        return Calibration(x, x * stderr, Interval(*map(exponential, interval)))


class Logarithm(_InLogX):
    """y = a + b·ln x."""

    kind, logged = "logarithmic", ("x",)

    @classmethod
    def fitted_to(cls, data: CurveData) -> Self:
        points = data.weighted([cls.line_xs(data.points, "x")], data.y)
        return cls(State(LineFit(model_of(LINE, points, None)), data.one_sigma))

    @property
    def rounding_ss_of_y(self) -> Ratio:
        return self.line.rounding_ss_of_y


class InLogY(LineCurve):
    """y = a·e^(bx), whose line is ln |y| = ln |a| + b·x."""

    def _with_parameters(self, solution: Solution) -> Solution:
        return _Exponentiated(solution, self.state.sign)

    @property
    def rounding_ss_of_y(self) -> Ratio:
        """Rounding y moves ln y by ε, and rounding the logarithm itself moves it by ε·ln y."""
        totals = self.model.totals
        return totals.total(0, 0) * EPSILON_SQUARED + rounding_ss_of_values(totals)

    def from_line(self, height: float) -> float:
        return self.state.sign * exponential(height)

    def _values_at(self, line_xs: Vector) -> Vector:
        heights = self.state.line.predict(line_xs)
        is_usual = self.state.sign > 0 and max(heights, default=0) < _LARGEST_EXPONENT
        return applied(exp if is_usual else self.from_line, like(line_xs, heights))

    def calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        line_y = to_ratio(_logarithm(y, "y", self.state.sign))
        # Fieller's interval holds only if a reading's error is the same all along the line.
        if not (self.is_absolute or self.model.known_sigma) or not self.state.line.slope:
            return super().calibrate(line_y, reading_variance, t)
        intercept, b = map(to_ratio, self.state.line.exact_coefficients)
        reading, slope = (y, b * y) if self.is_absolute else (line_y, b)

        def gap_at(line_x: Ratio) -> tuple[Quantity, Quantity] | None:
            if (estimate := self._estimate(line_x.fraction())) is None:
                return None
            value, unscaled_variance = estimate
            of_reading = self._on_the_line(reading_variance, value)
            return value - reading, self.variance_at(unscaled_variance, of_reading)

        low, high = (Ratio(*end) for end in self.state.ends)
        return calibrate_curve((line_y - intercept) / b, slope * slope, gap_at, t, high - low)

    def _on_the_line(self, reading_variance: Ratio, value: Quantity) -> Ratio:
        """A reading's variance, in the units of this value from `_estimate`."""
        return reading_variance


class Relative(InLogY):
    """The errors of ln y are minimized, so the tests and intervals are the line's.

    SSE, SE and R² are given in the units of y.
    """

    is_absolute = False
    logged: tuple[str, ...] = ("y",)
    ESTIMATE_OF_ZERO = _LN_ZERO

    @classmethod
    def fitted_to(cls, data: CurveData) -> Self:
        xs = cls.line_xs(data.points, "x")
        line = LineFit(model_of(LINE, _through_ln_y(xs, data), None))
        curve = cls(State(line, data.one_sigma, 1, _ends(xs)))
        in_y = totals_of(data.weighted([curve._values_at(xs)], data.y))
        curve.state = curve.state._replace(in_y=in_y)
        return curve

    def line_points(self, data: CurveData) -> Points:
        return _through_ln_y(self.line_xs(data.points, "x"), data)

    @property
    def totals_in_y(self) -> Totals:
        assert self.state.in_y
        return self.state.in_y

    @property
    def sse(self) -> Quantity:
        """Σw(f − y)². If the line has no residuals, any that the curve has are its rounding."""
        return (
            sum_of_squares(self.totals_in_y, {X: ONE, LINE.y: -ONE}) if self.solution.sse else ZERO
        )

    @property
    def se(self) -> float:
        return standard_error(self.sse, self.totals_in_y.total(0, 0))

    @property
    def r_squared(self) -> float:
        tss = self.totals_in_y.centred(LINE.y, LINE.y)
        return nan if self.y_is_constant else r_squared(self.sse, tss)

    @property
    def r_squared_of_line(self) -> float:
        return super().r_squared

    def criterion(self, penalty: float) -> float:
        """The line's criterion, restated for y itself so that it can be set against any model's.

        The density of y is that of ln y divided by y, which adds 2·Σ ln y. With known σ, that
        cancels against the errors σ/y of ln y, and χ² + penalty·k needs no change.
        """
        sum_ln_y = 0.0 if self.model.known_sigma else float(self.model.totals.total(0, LINE.y))
        return super().criterion(penalty) + 2 * sum_ln_y

    def coefficient_intervals(self, level: object) -> tuple[Interval, ...]:
        """The intervals of a and b. That of a is e to the ends of the line's interval of ln a."""
        (_, of_b), t = super().coefficient_intervals(level), self.critical_t(level)
        terms = [1, 0], 1  # The line's value at x = 0 is ln a.
        ln_a, unscaled_variance = (
            self.solution.value(*terms),
            self.solution.unscaled_variance(*terms),
        )
        return self.interval_at(ln_a, unscaled_variance, ZERO, t), of_b

    def _on_the_line(self, reading_variance: Ratio, value: Quantity) -> Ratio:
        """A known σ is of y, so ln y has the error σ/f."""
        if not (reading_variance and self.model.known_sigma):
            return reading_variance
        f = exponential(float(value))
        return reading_variance / (to_ratio(f) * to_ratio(f)) if f < inf else ZERO

    def interval_at(
        self, value: Quantity, unscaled_variance: Quantity, reading_variance: Ratio, t: Ratio
    ) -> Interval:
        of_reading = self._on_the_line(reading_variance, value)
        return Interval(
            *map(exponential, super().interval_at(value, unscaled_variance, of_reading, t))
        )

    def _band_about(
        self, centres: list[float], of_means: list[float], of_readings: list[float]
    ) -> Band:
        if self.model.known_sigma:  # As in `_on_the_line`
            values = map(exponential, centres)
            of_readings = [d and (d / f if f else inf) for d, f in zip(of_readings, values)]
        low, high = super()._band_about(centres, of_means, of_readings)
        return Band([*map(exponential, low)], [*map(exponential, high)])


class Absolute(InLogY):
    """The errors of y itself are minimized. An error d in ln f is an error f·d in f."""

    ESTIMATE_OF_ZERO = ZERO

    def __init__(self, state: State) -> None:
        super().__init__(state, state.points or state.in_y)

    @classmethod
    def fitted_to(cls, data: CurveData) -> Self:
        from ..search.exponential import least_squares_in_y

        xs = cls.line_xs(data.points, "x")
        model, sign = least_squares_in_y(xs, data.float_y(), data.sigmas())
        points = totals_of(data.in_floats())
        return cls(State(LineFit(model), data.one_sigma, sign, _ends(xs), points=points))

    def _as_summed(self, data: CurveData) -> tuple[Totals, Points]:
        if self.state.points:
            return self.state.points, data.in_floats()
        # A pickle of version 2 has only `in_y`.
        return self.y_totals, data.weighted([self.values(data.points, "x")], data.y)

    def diagnose(self, data: CurveData) -> Diagnostics:
        """The derivatives by ln a and b are f and f·x, for the line's x.

        Here x is counted from its mean, which changes no leverage and loses fewer digits.
        """
        xs, mean = self.line_xs(data.points, "x"), self.state.line.mean_x
        values = self._values_at(xs)
        # Floats cannot hold every int above 2⁵³, but an int origin is subtracted from them exactly.
        origin = round(mean) if abs(mean) > 2**53 else mean
        with without_warnings():
            by_b = formula(lambda f, x: f * (x - origin), values, xs)
        return self._diagnose_on([values, by_b], data)

    def _estimate(self, line_x: Any) -> tuple[Quantity, Quantity] | None:
        estimate = super()._estimate(line_x)
        if estimate is None or not abs(f := self.from_line(float(estimate[0]))) < inf:
            return None
        return to_ratio(f), estimate[1] * to_ratio(f) * to_ratio(f)

    def _band_about(
        self, centres: list[float], of_means: list[float], of_readings: list[float]
    ) -> Band:
        values = [*map(self.from_line, centres)]
        return super()._band_about(values, [*map(mul, values, of_means)], of_readings)


class _Power(_InLogX):
    """y = a·x^b, which is an exponential in ln x. If it rises, it is 0 at x = 0 too."""

    kind = "power"
    ESTIMATE_OF_ZERO: Ratio

    def _vanishes_at(self, x: object) -> bool:
        return read_optional(x, "x") == (0, 1) and self.state.line.slope > 0

    def _without_zeros(self, points: Gathered) -> tuple[Gathered, list[int]]:
        """The points with 1 for each x at which the power vanishes, and the rows of those."""
        if not (self._vanishes_at(0) and 0 in points.columns[0]):
            return points, []
        xs = listed(points.columns[0])
        return points._replace(columns=[[x or 1 for x in xs]]), [
            k for k, x in enumerate(xs) if not x
        ]

    def value_at(self, x: Any) -> float:
        return 0.0 if self._vanishes_at(x) else super().value_at(x)

    def estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        return (self.ESTIMATE_OF_ZERO, ZERO) if self._vanishes_at(x) else super().estimate_at(x)

    def values(self, points: Gathered, name: str) -> Vector:
        points, zeros = self._without_zeros(points)
        values = super().values(points, name)
        for row in zeros:
            values[row] = 0.0
        return values

    def _centres_and_terms(self, points: Gathered) -> tuple[Vector, list[Vector]]:
        points, zeros = self._without_zeros(points)
        centres, terms = super()._centres_and_terms(points)
        for row in zeros:
            centres[row] = float(_LN_ZERO)
        return centres, terms

    def calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        if not y and self._vanishes_at(0):
            return Calibration(0.0, nan, Interval(0.0, nan))
        return super().calibrate(y, reading_variance, t)


class RelativePower(_Power, Relative):
    logged = ("x", "y")


class AbsolutePower(_Power, Absolute):
    logged = ("x",)


KINDS: dict[tuple[str, bool], type[LineCurve]] = {
    (curve.kind, curve.is_absolute): curve
    for curve in (Logarithm, Relative, Absolute, RelativePower, AbsolutePower)
}


class _Exponentiated(Wrapped):
    """The line ln |y| = ln |a| + b·x, as a solution for a and b.

    To first order, an error d in ln |a| is an error a·d in a. So row 0 and column 0 of (XᵀWX)⁻¹
    are each multiplied by a. `value` and `unscaled_variance` are still those of the line.
    """

    def __init__(self, inner: Solution, sign: int) -> None:
        super().__init__(inner)
        size = exponential(float(inner.coefficient(0)))
        if 0 < size < inf:
            self._a = to_ratio(sign * size)
        else:
            self._a = Ratio(sign * _PAST_FLOATS) if size else Ratio(sign, _PAST_FLOATS)

    def coefficient(self, k: int) -> Quantity:
        return self.inner.coefficient(k) if k else self._a

    def inverse(self, i: int, j: int) -> Quantity:
        return self.inner.inverse(i, j) * (1 if i else self._a) * (1 if j else self._a)


def exponential(eta: float) -> float:
    """e^η, with inf where `math.exp` would raise."""
    try:
        return exp(eta)
    except OverflowError:
        return inf


def _logarithm(value: Ratio, name: str, sign: int = 1) -> float:
    """ln(sign·value), at any size."""
    value *= sign
    if not value > 0:
        raise no_logarithm("-" * (sign < 0) + name, float(value), "it is off the curve")
    return ln(value)


def _through_ln_y(xs: Vector, data: CurveData) -> Points:
    ln_y = data.ln_y()
    return data._replace(sigma=data.sigma_of_ln_y()).weighted([xs], ln_y)


def _ends(xs: Vector) -> tuple[Pair, Pair]:
    low, high = extremes(xs)
    return low.as_integer_ratio(), high.as_integer_ratio()
