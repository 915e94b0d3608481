"""The fit of a function of the user's own."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from math import exp, isfinite, isnan, log, nan
from typing import TYPE_CHECKING, Any

from .._exact.column import Block
from .._exact.enclosure import Quantity
from .._exact.ratio import UNDEFINED, Ratio, T, common_denominator, to_ratio
from .._exact.totals import Totals
from .._input import vectors
from .._input.curve_data import CurveData
from .._input.function import OUT_OF_DOMAIN, Function
from .._input.gathered import Gathered
from .._input.numbers import read_optional
from .._input.types import Number
from .._input.vectors import Vector
from ..errors import FitError
from ..solution.derivatives import derivatives
from ..solution.model import Model
from ..solution.parameters import AtParameters
from ..statistics import roots
from ..statistics.analysis import Analysis
from ..statistics.calibration import calibrate_curve
from ..statistics.nonlinear import NonlinearAnalysis, rounding_ss_of_values
from ..statistics.records import NO_CALIBRATION, Calibration
from . import storage
from .curve_base import BaseCurve, points_in_floats

if TYPE_CHECKING:
    from ..report.equation import Equation

# `x_for` looks for the reading on a grid with 2 cells for each fitted point, within these limits.
_CELLS_PER_POINT, _FEWEST_CELLS, _MOST_CELLS = 2, 256, 20_000


class NonlinearFit(BaseCurve):
    """A function with its parameters at their best values. It is called like a function of x.

    Entry k of every tuple is that of the k-th fitted parameter. Errors and intervals are first
    order: they take the function as linear in its parameters near their best values. The fit can
    be pickled if its function can.

    >>> import lsfit
    >>> def rate(s, v, k):
    ...     return v * s / (k + s)
    >>> fit = lsfit.fit_nonlinear([1, 2, 4, 8], [2, 3, 4, 4.8], rate, [1, 1])
    >>> fit
    <NonlinearFit v = 6, k = 2, n=4>
    >>> round(fit(6), 9), round(fit.x_for(4.5).value, 9)
    (4.5, 6.0)
    """

    _function: Function
    _parameters: list[float]
    _steps: list[float]
    _ends: tuple[float, float]

    def __init__(
        self,
        function: Function,
        parameters: list[float],
        steps: list[float],
        model: Model,
        points: Totals,
        ends: tuple[float, float],
    ) -> None:
        """`model` fits the residuals on the derivatives, from differences with these `steps`.

        `points` are the sums of a line through the data, and `ends` the least and the greatest x.
        """
        to_parameters = partial(AtParameters, parameters=parameters)
        analysis = NonlinearAnalysis(
            Analysis(model), function.names, points, rounding_ss_of_values(points), to_parameters
        )
        vars(self).update(
            _analysis=analysis, _function=function, _parameters=parameters, _steps=steps, _ends=ends
        )

    def __call__(self, x: Number | None) -> float:
        """f(x), or nan if x is missing."""
        ratio = read_optional(x, "x")
        return nan if ratio is None else float(self._f([float(Ratio(*ratio))])[0])

    # The function and its derivatives

    def _f(self, xs: Vector) -> Vector:
        return _naming_x(lambda xs: self._function.values(xs, self._parameters), xs)

    def _gradient(self, xs: Vector) -> list[Vector]:
        return _naming_x(
            lambda xs: derivatives(self._function, xs, self._parameters, self._steps), xs
        )

    def _values(self, points: Gathered, name: str) -> Vector:
        return self._f(points.floats(0, name))

    def _derivatives(self, points: Gathered, name: str) -> list[Vector]:
        columns = self._gradient(points.floats(0, name))
        # Adding 0·d turns an infinite derivative into nan, so that its row gets no interval.
        return [vectors.formula(lambda d: d + 0 * d, column) for column in columns]

    def _estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        ratio = read_optional(x, "x")
        return ratio and self._estimate(float(Ratio(*ratio)))

    def _estimate(self, x: float) -> tuple[Quantity, Quantity] | None:
        """f(x) and its leverage, which is its variance over s². None if either is not finite."""
        value, *slopes = figures = [float(c[0]) for c in (self._f([x]), *self._gradient([x]))]
        if not all(map(isfinite, figures)):
            return None
        terms = common_denominator([0, *map(to_ratio, slopes)])  # There is no constant term.
        return to_ratio(value), self._analysis.solution.unscaled_variance(*terms)

    def _as_summed(self, data: CurveData) -> tuple[Totals, Iterable[Block]]:
        return self._analysis.y_totals, points_in_floats(data).with_weights()

    # Reading it backwards

    def _calibrate(self, y: Ratio, noise: Ratio, t: Ratio) -> Calibration:
        reading, (low, high) = float(y), self._ends
        found = roots.zeros(lambda xs: [f - reading for f in self._f_or_nan(xs)], self._grid())
        x, *others = [*islice(found, 2)] or [nan]  # A second one is enough to refuse.
        if isnan(x):
            return NO_CALIBRATION
        if others:
            raise FitError(
                f"the curve reaches y = {reading:.6g} more than once, as at x = {x:.10g} and "
                f"{others[0]:.10g}: fit only the part of the curve that the reading came from"
            )

        def gap_at(x: Ratio) -> tuple[Quantity, Quantity] | None:
            try:
                estimate = self._estimate(float(x))
            except FitError:
                return None
            return estimate and (estimate[0] - y, self._analysis.variance_at(*estimate, noise))

        span = to_ratio(high) - to_ratio(low) or Ratio(1)
        slope = roots.slope(self._f_or_nan, x, float(span))
        slope_squared = to_ratio(slope) * to_ratio(slope) if isfinite(slope) else UNDEFINED
        return calibrate_curve(to_ratio(x), slope_squared, gap_at, t, span)

    def _grid(self) -> list[float]:
        """The x at which to look for a reading, from the least fitted x to the greatest.

        They are evenly spaced. If the data span several decades, as doses often do, x in even
        ratios are added.
        """
        low, high = self._ends
        cells = min(max(_CELLS_PER_POINT * self.n, _FEWEST_CELLS), _MOST_CELLS)
        grid = roots.evenly(low, high, cells)
        if low > 0 and grid[1:] and grid[1] > 2 * low:  # The first cell alone more than doubles x.
            grid += map(exp, roots.evenly(log(low), log(high), cells)[1:-1])
        return sorted(set(grid))

    def _f_or_nan(self, xs: list[float]) -> list[float]:
        """f at each x, with nan where it fails, as it may between the points or beyond them."""
        try:
            return vectors.listed(self._function.values(xs, self._parameters))
        except OUT_OF_DOMAIN:
            return [nan] if len(xs) == 1 else [self._f_or_nan([x])[0] for x in xs]

    # Showing and saving it

    def _equation(self, spec: str = "") -> "Equation":
        from ..report.parameters import ParameterList

        return ParameterList(self._analysis, spec)

    def __getstate__(self) -> dict[str, Any]:
        return {
            **self._function._asdict(),
            "parameters": self._parameters,
            "steps": self._steps,
            "linear_fit": storage.dump_model(self._analysis.model),
            "points": storage.dump_totals(self._analysis.y_totals),
            "ends": self._ends,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        function = Function(*[state[key] for key in Function._fields])
        model = storage.load_model(state["linear_fit"])
        points = storage.load_totals(state["points"])
        parameters, steps, ends = state["parameters"], state["steps"], state["ends"]
        NonlinearFit.__init__(self, function, parameters, steps, model, points, ends)


def _naming_x(evaluate: Callable[[Vector], T], xs: Vector) -> T:
    """Evaluate at all the x. If the user's function fails, say at which."""
    try:
        return evaluate(xs)
    except OUT_OF_DOMAIN as error:
        if len(xs) > 1:
            for x in xs:
                _naming_x(evaluate, [x])
        place = f" at x = {float(xs[0])!r}" if len(xs) == 1 else ""
        raise FitError(f"the function raised {error!r}{place}: leave out that x") from error
