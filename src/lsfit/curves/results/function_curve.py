"""The user's function at its best parameters, as a curve."""

import hashlib
import struct
from collections.abc import Callable, Sequence
from itertools import islice
from math import exp, isfinite, isnan, log, nan
from typing import Any, NamedTuple, Self

from ..._exact.enclosure import Quantity
from ..._exact.ratio import ONE, UNDEFINED, ZERO, Ratio, T, common_denominator, to_ratio
from ..._exact.terms import Terms, terms_of
from ..._exact.totals import Totals
from ..._input.gathered import Gathered
from ..._input.points import Points
from ..._input.tables import Table
from ..._vectors import Vector, extremes, formula, listed, without_warnings
from ...errors import FitError
from ...fitting import model_of
from ...solution import Solution, Wrapped
from ...solution.model import Model
from ...statistics.analysis import Analysis
from ...statistics.calibration import calibrate_curve
from ...statistics.records import NO_CALIBRATION, Calibration, Diagnostics
from ..input.data import CurveData, floats, totals_of
from ..input.function import Columns, Function, Values
from ..input.probing import Sample, attempt, sample_of
from ..input.returned import agree
from ..search.differences import derivatives
from ..search.minimum import Minimum
from . import roots
from .curve import Curve, NoStep

# `x_for` looks for the reading on a grid with 2 cells for each fitted point, within these limits.
_CELLS_PER_POINT, _FEWEST_CELLS, _MOST_CELLS = 2, 256, 20_000
_FARTHEST = 1000  # in ranges of x. An ODE solver takes time in proportion to how far it must go.


class State(NamedTuple):
    """All that the curve keeps."""

    function: Function
    parameters: list[float]
    steps: list[float]  # of the differences; 0 for a parameter that is fixed on a bound
    sides: list[int]  # 1 for a parameter on its lower bound, −1 on its upper, and else 0
    linear_fit: Model  # of the residuals on the derivatives
    points: Totals  # of x and y
    ends: tuple[float, float]  # of the first x
    sample: Sample | None
    is_kink: bool
    digest: str | None  # of the whole column of x, if the function depends on that

    @property
    def has_step_left(self) -> bool:
        """At a kink or a bound, the linear fit still has a step, which is not to be taken."""
        return self.is_kink or any(self.sides)


class FunctionCurve(Curve):
    def __init__(self, state: State) -> None:
        self.state, self.x_terms = state, state.points.terms
        free = [k for k, step in enumerate(state.steps, 1) if step]
        linear = Analysis(state.linear_fit, state.linear_fit.solve(free))
        super().__init__(linear, state.function.names, state.points)

    @classmethod
    def at(cls, minimum: Minimum, data: CurveData, x_terms: Terms) -> Self:
        """Make the last linear fit, exactly, and note what is needed to know the function again."""
        function, parameters, values, residuals, columns, steps, sides, is_kink = minimum
        terms = terms_of(1, len(parameters)).labelled(function.names)
        linear_fit = model_of(terms, data.weighted(columns, residuals), ZERO)
        points, ends = totals_of(data.in_floats(), x_terms), extremes(data.float_xs()[0])
        x, rows = function.x_of(data)
        sample = sample_of(x, rows, values, columns)
        digest = None if function.is_pointwise else _digest(x)
        fitted = function, parameters, steps, sides, linear_fit
        return cls(State(*fitted, points, ends, sample, is_kink, digest))

    def _with_parameters(self, solution: Solution) -> Solution:
        return _AtParameters(NoStep(solution) if self.state.has_step_left else solution, self.state)

    def covariance(self, i: int, j: int) -> Quantity:
        is_free = self.state.steps[i - 1] and self.state.steps[j - 1]
        return super().covariance(i, j) if is_free else UNDEFINED

    # Calling the function

    def _checked(self, x: Columns) -> Columns:
        """Refuse to go on if the function would not give the fitted curve at these x."""
        function, sample = self.state.function, self.state.sample
        if not len(x[0]):
            return x
        if not self._may_take(x):
            raise FitError(
                "each value of the function depends on the whole column of x, as with an ODE "
                "solver or x[0], so the fit knows it only at the x that it was given, all together "
                "and in their order. For other x, call the function yourself with fit.parameters"
            )
        if sample:
            f = function.at(sample.x) if function.is_pointwise else function.at(x, sample.rows)
            with without_warnings():
                found = attempt(f, self.state.parameters)
            if isinstance(found, Exception) or not agree(sample.values, listed(found)):
                raise FitError(
                    "the function has changed since it was fitted, as one does that reads a loop "
                    "variable or a global: fit again, and bind such a value with "
                    "functools.partial or a default argument"
                )
        return x

    def _may_take(self, x: Columns) -> bool:
        state = self.state
        if state.function.is_pointwise:
            return True
        if state.digest:
            return state.digest == _digest(x)
        # A pickle of version 3 has no digest.
        return len(x[0]) == self.model.totals.n and extremes(x[0]) == tuple(state.ends)

    def x_of(self, data: CurveData) -> tuple[Columns, Sequence[int] | None]:
        """The x that the function gets for these points, and their rows if it has others too."""
        kept = data.float_xs()
        if not len(data.y) or self._may_take(kept):  # Before version 5, fits got only those rows.
            return self._checked(kept), None
        x, rows = self.state.function.x_of(data)
        return self._checked(x), rows

    def _f(self, x: Columns, rows: Sequence[int] | None = None) -> Vector:
        return self._naming_x(lambda f: f(self.state.parameters), x, rows)

    def _gradient(self, x: Columns, rows: Sequence[int] | None = None) -> list[Vector]:
        def columns(f: Values) -> list[Vector]:
            found = derivatives(f, self.state.parameters, self.state.steps, self.state.sides)
            # Adding 0·d turns an infinite derivative into nan, so that its row gets no interval.
            return [formula(lambda d: d + 0 * d, column) for column in found]

        return self._naming_x(columns, x, rows)

    def _naming_x(self, use: Callable[[Values], T], x: Columns, rows: Sequence[int] | None) -> T:
        """Use f at all the x. If the user's function fails, say at which."""
        function = self.state.function
        with without_warnings():
            try:
                return use(function.at(x, rows, check=True))
            except Exception as error:
                found = function.first_failure(lambda x: use(function.at(x)), x)
                cause = found[1] if found else error
        place = (
            f"at x = {function.point(x, found[0])}: leave out that x" if found else "for these x"
        )
        raise FitError(f"the function raised {cause!r} {place}") from cause

    def _columns(self, points: Gathered, name: str) -> Columns:
        return self._checked([floats(points, k, name) for k in range(self.x_terms.x_count)])

    def _point(self, x: Any) -> Columns:
        """One x or row, as columns of one value each; or no columns if a value is missing."""
        ratios = Table("x", self.x_terms.labels).point(self.x_terms, x)
        return ratios and self._checked([[float(Ratio(*ratio))] for ratio in ratios])

    # What a Curve needs

    def value_at(self, x: Any) -> float:
        return float(self._f(point)[0]) if (point := self._point(x)) else nan

    def estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        return self._estimate(point) if (point := self._point(x)) else None

    def _estimate(self, x: Columns) -> tuple[Quantity, Quantity] | None:
        value, *slopes = figures = [float(c[0]) for c in (self._f(x), *self._gradient(x))]
        if not all(map(isfinite, figures)):
            return None
        terms = common_denominator([0, *map(to_ratio, slopes)])  # There is no constant term.
        return to_ratio(value), self.solution.unscaled_variance(*terms)

    def values(self, points: Gathered, name: str) -> Vector:
        return self._f(self._columns(points, name))

    def _fitted_values(self, data: CurveData) -> Vector:
        return self._f(*self.x_of(data))

    def _centres_and_terms(self, points: Gathered) -> tuple[Vector, list[Vector]]:
        x = self._columns(points, "xs")
        return self._f(x), self._gradient(x)

    def _as_summed(self, data: CurveData) -> tuple[Totals, Points]:
        return self.state.points, data.in_floats()

    def diagnose(self, data: CurveData) -> Diagnostics:
        return self._diagnose_on(
            self._gradient(*self.x_of(data)), data, no_step=self.state.has_step_left
        )

    # Reading it backwards

    def calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        if self.x_terms.predictors:
            raise FitError("x_for reads a curve of one x: with rows of predictors, y has no one x")
        reading, (low, high) = float(y), self.state.ends
        self._checked([[low]])
        span, f = to_ratio(high) - to_ratio(low) or ONE, self._f_or_nan
        # A second x is enough to refuse.
        found = [*islice(roots.zeros(roots.less(f, reading), self._grid()), 2)]
        x, *others = found or roots.beyond(f, reading, low, high, _FARTHEST) or [nan]
        if isnan(x):
            return NO_CALIBRATION
        if others:
            raise FitError(
                f"the curve reaches y = {reading:.6g} more than once, as at x = {x:.10g} and "
                f"{others[0]:.10g}: fit only the part of the curve that the reading came from"
            )

        def gap_at(x: Ratio) -> tuple[Quantity, Quantity] | None:
            try:
                estimate = self._estimate([[float(x)]])
            except FitError:
                return None
            return estimate and (estimate[0] - y, self.variance_at(estimate[1], reading_variance))

        slope = roots.slope(f, x, float(span))
        slope_squared = to_ratio(slope) * to_ratio(slope) if isfinite(slope) else UNDEFINED
        return calibrate_curve(to_ratio(x), slope_squared, gap_at, t, span, _FARTHEST)

    def _grid(self) -> list[float]:
        """The x at which to look for a reading, from the least fitted x to the greatest.

        They are evenly spaced. If the data span several decades, as doses often do, x in even
        ratios are added.
        """
        low, high = self.state.ends
        cells = min(max(_CELLS_PER_POINT * self.model.totals.n, _FEWEST_CELLS), _MOST_CELLS)
        grid = roots.evenly(low, high, cells)
        if low > 0 and grid[1:] and grid[1] > 2 * low:  # The first cell alone more than doubles x.
            grid += map(exp, roots.evenly(log(low), log(high), cells)[1:-1])
        return sorted(set(grid))

    def _f_or_nan(self, xs: list[float]) -> list[float]:
        """f at each x, with nan where it fails, as it may between the points or beyond them."""
        with without_warnings():
            found = attempt(self.state.function.at([xs], check=True), self.state.parameters)
        if isinstance(found, Exception):
            return [nan] if len(xs) == 1 else [self._f_or_nan([x])[0] for x in xs]
        return [value if isfinite(value) else nan for value in listed(found)]


class _AtParameters(Wrapped):
    """The fit of the residuals on the derivatives, with the parameters put in.

    That fit's own coefficients are the step that is left to take, which is nothing at a minimum.
    So the parameters are given in their place, while its (XᵀWX)⁻¹ and its SSE serve unchanged.
    Parameter k is coefficient k + 1, since coefficient 0 is the intercept, which is not fitted.
    """

    def __init__(self, inner: Solution, state: State) -> None:
        super().__init__(inner)
        self._parameters, self._steps = state.parameters, state.steps

    def coefficient(self, k: int) -> Quantity:
        is_fixed = k > 0 and not self._steps[k - 1]
        return to_ratio(self._parameters[k - 1]) if k in self.fitted or is_fixed else ZERO


def _digest(x: Sequence[Vector]) -> str:
    values = [value + 0.0 for column in x for value in listed(column)]  # −0.0 becomes 0.0.
    return hashlib.sha256(struct.pack(f"<{len(values)}d", *values)).hexdigest()
