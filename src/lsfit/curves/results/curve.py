"""What any curve can do. Its statistics are those of a linear fit at its minimum.

Near the minimum, a small change in the parameters changes the curve by its derivatives times that
change. So the curve is, to first order, a linear model whose terms are the derivatives, and every
formula of `Analysis` applies.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import hypot, inf
from operator import add, sub
from sys import float_info
from typing import Any

from ..._exact.enclosure import Quantity
from ..._exact.ratio import ZERO, Ratio, sqrt, to_ratio
from ..._exact.terms import LINE, Names, Terms, terms_of
from ..._exact.totals import Totals
from ..._input.columns import Source
from ..._input.gathered import Gathered, gather
from ..._input.points import Points
from ..._vectors import Vector, formula, like, listed, without_warnings
from ...fitting import model_of
from ...solution import Solution, Wrapped
from ...statistics.analysis import Analysis
from ...statistics.bands import band
from ...statistics.diagnostics import diagnose
from ...statistics.records import Band, Calibration, Diagnostics
from ...statistics.rounding import EPSILON_SQUARED
from ...statistics.rows import check_fitted
from ..input.data import CurveData


class Curve(Analysis, ABC):
    """`linear` is the linear fit at the minimum. `points` are totals whose last term is y."""

    is_linear = False
    x_terms: Terms = LINE  # They say whether x is one column or several, and with what labels.

    def __init__(self, linear: Analysis, names: Names, points: Totals) -> None:
        self.linear, self._names, self._points = linear, names, points
        super().__init__(linear.model, self._with_parameters(linear.solution))

    def _with_parameters(self, solution: Solution) -> Solution:
        """A solution of the linear fit, with the curve's parameters as its coefficients."""
        return solution

    # Where the statistics differ from those of the linear fit

    def solve(self, terms: list[int]) -> Solution:
        return self._with_parameters(self.model.solve(terms))

    @property
    def listed(self) -> range:
        return self.model.fitted

    @property
    def terms(self) -> Names:
        return self._names

    @property
    def y_totals(self) -> Totals:
        return self._points

    @property
    def tss(self) -> Ratio:
        return self._points.centred(self._points.terms.y, self._points.terms.y)

    @property
    def rounding_ss_of_y(self) -> Ratio:
        return rounding_ss_of_values(self._points)

    def _is_far_above_rounding(self, sum_of_squares: Quantity) -> bool:
        return False  # The quick test needs the Σy² of the linear fit to be that of y.

    # What each kind of curve supplies. Messages call the column of x `name`.

    @abstractmethod
    def value_at(self, x: Any) -> float:
        """f(x), or nan if x is missing."""

    @abstractmethod
    def estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        """The value and the unscaled variance that `interval_at` needs, or None if x has none."""

    @abstractmethod
    def values(self, points: Gathered, name: str) -> Vector:
        """f at each point's x."""

    @abstractmethod
    def _centres_and_terms(self, points: Gathered) -> tuple[Vector, list[Vector]]:
        """The centres of a band, and the columns of the linear fit that gives its width."""

    @abstractmethod
    def _as_summed(self, data: CurveData) -> tuple[Totals, Points]:
        """Totals that this curve keeps, and the data in the form in which those were summed."""

    @abstractmethod
    def diagnose(self, data: CurveData) -> Diagnostics: ...

    @abstractmethod
    def calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        """The x behind a reading."""

    # Whole columns

    def _fitted_values(self, data: CurveData) -> Vector:
        return self.values(data.points, "x")

    def residuals(self, data: CurveData) -> Vector:
        y, f = data.float_y(), self._fitted_values(data)
        with without_warnings():
            return formula(sub, y, like(y, f))

    def check_fitted(self, data: CurveData) -> None:
        totals, points = self._as_summed(data)
        check_fitted(totals, points.with_arrays(), points.sigma)

    def _diagnose_on(
        self, columns: list[Vector], data: CurveData, *, no_step: bool = False
    ) -> Diagnostics:
        """The diagnostics of the residuals, fitted on these derivatives."""
        residuals = self.residuals(data)
        model = model_of(terms_of(1, len(columns)), data.weighted(columns, residuals), ZERO)
        fitted = [k for k, term in enumerate(self.listed, 1) if term in self.solution.fitted]
        solution = model.solve(fitted)
        linear = Analysis(model, NoStep(solution) if no_step else solution)
        return diagnose(LinearPart(linear, self), data.weighted(columns, residuals))

    def band(
        self,
        xs: list[Source],
        level: object,
        reading_variance: Ratio | None,
        weights: Any,
        sigma: Any,
    ) -> Band:
        """If `reading_variance` is None, each row has its own, from `weights` or `sigma`."""
        t, own = self.critical_t(level), Points(xs, weights, sigma=sigma)  # This checks indexes.
        points = gather(Points(xs))
        centres, terms = self._centres_and_terms(points)
        if len(points.rows) < points.reader.count:  # The weights still have a row for each x.
            terms = [*map(points.for_every_row, terms)]
        sources = [Source(column, "xs") for column in terms]
        errors = Analysis(self.model, NoStep(self.linear.solution))
        errors.s2 = self.s2  # With values of 0, the top of its band is the curve's half-width.
        of_means = band(errors, Points(sources), level, ZERO).high
        square = t * t * self.s2
        if own.has_weights:
            kept = gather(Points(sources[:1], weights, sigma=sigma))
            scale = sqrt(square)
            of_readings = kept.for_every_row(
                [
                    scale / w**0.5
                    if type(w) is float and scale < inf
                    else sqrt(square / to_ratio(w))
                    for w in listed(kept.columns[-1])
                ]
            )
        else:
            of_readings = [sqrt(square * (reading_variance or ZERO))] * len(of_means)
        return self._band_about(points.for_every_row(centres), of_means, of_readings)

    def _band_about(
        self, centres: list[float], of_means: list[float], of_readings: list[float]
    ) -> Band:
        """The errors of the mean and of a reading are independent, so their squares add."""
        half_widths = [*map(hypot, of_means, of_readings)]
        return Band([*map(sub, centres, half_widths)], [*map(add, centres, half_widths)])


class LinearPart(Analysis):
    """A linear fit behind a curve, whose residuals are only rounding if the curve's are."""

    def __init__(self, linear: Analysis, curve: Curve) -> None:
        super().__init__(linear.model, linear.solution)
        self._curve = curve

    @property
    def residuals_are_rounding(self) -> bool:
        return self._curve.residuals_are_rounding


class NoStep(Wrapped):
    """A linear fit whose coefficients are held at 0, so that its residuals are its y."""

    def coefficient(self, k: int) -> Quantity:
        return ZERO

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        return ZERO

    @property
    def sse(self) -> Quantity:
        return self.totals.total(self.totals.terms.y, self.totals.terms.y)


def rounding_ss_of_values(points: Totals) -> Ratio:
    """Σw(ε·y)². A function's values are rounded floats, even where the data are exact."""
    y, least = points.terms.y, to_ratio(float_info.min)  # Below it, the rounding is a fixed amount.
    return (points.total(y, y) + points.total(0, 0) * least * least) * EPSILON_SQUARED
