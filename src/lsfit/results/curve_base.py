"""What a curve has whether its function is the user's or one of lsfit's own.

Here f is the curve's value. The *derivatives* are those of f by each parameter, and they are the
terms of a linear fit. A row is *dropped* if it has a missing value or a weight of 0.
"""

from abc import abstractmethod
from collections.abc import Iterable
from math import hypot
from operator import add, sub
from typing import Any

from .._exact.column import Block
from .._exact.ratio import ONE, ZERO, Ratio, sqrt, to_ratio
from .._exact.terms import terms_of
from .._exact.totals import Totals
from .._input import vectors
from .._input.columns import Source
from .._input.curve_data import CurveData
from .._input.gathered import Gathered, gather
from .._input.points import Points
from .._input.types import Number, Numbers, Rows, Sigma
from .._input.vectors import Vector
from ..solution import Wrapped
from ..solution.model import Model
from ..statistics.analysis import Analysis
from ..statistics.bands import band
from ..statistics.diagnostics import diagnose
from ..statistics.fitted_points import check_fitted
from ..statistics.nonlinear import NonlinearAnalysis
from ..statistics.records import Band, Diagnostics
from ..sums import accumulate
from .one_x import FitOfOneX


class _Errors(Wrapped):
    def coefficient(self, k: int) -> Ratio:
        return ZERO

    def value(self, terms: Any, scale: int) -> Ratio:
        return ZERO


class BaseCurve(FitOfOneX):
    """The base of every curve. Its values are floats.

    Its statistics are those of the linear fit of its residuals on its derivatives.
    """

    _analysis: NonlinearAnalysis

    @abstractmethod
    def __call__(self, x: Number | None) -> float:
        """f(x), or nan if x is missing."""

    def predict(self, xs: Numbers) -> list[float]:
        """f(x) for each x; nan where it is missing."""
        points = gather(Points([Source(xs, "xs")]))
        return points.for_every_row(self._values(points, "xs"))

    def residuals(self, x: Numbers, y: Numbers) -> list[float]:
        """y − f(x) for each point; nan where a value is missing."""
        points = gather(Points([Source(x, "x"), Source(y, "y")]))
        return points.for_every_row(self._residuals(points))

    def _band(self, xs: Rows, level: Number, noise: Ratio | None, weights: Any, sigma: Any) -> Band:
        source = Source(xs, "xs")
        Points([source], weights, sigma=sigma)  # This checks that their indexes agree.
        points = gather(Points([source]))
        values, terms = self._values_and_terms(points)
        if len(points.rows) < points.rows_read:  # The weights still have a row for each x.
            terms = [*map(points.for_every_row, terms)]
        own = self._analysis
        errors = Analysis(own.model, _Errors(own.linear.solution))
        rows = Points([Source(column, "xs") for column in terms])
        of_means = band(errors, rows, level, ZERO).high
        t = own.critical_t(level)
        of_weight_1 = sqrt(t * t * own.s2 * (ONE if noise is None else noise))
        of_readings = [of_weight_1] * len(of_means)
        if noise is None:
            kept = gather(Points([Source(terms[0], "xs")], weights, sigma=sigma))
            of_readings = kept.for_every_row(
                [sqrt(t * t * own.s2 / to_ratio(w)) for w in kept.columns[-1]]
            )
        return self._band_from(points.for_every_row(values), of_means, of_readings)

    def _values_and_terms(self, points: Gathered) -> tuple[Vector, list[Vector]]:
        """The centres of a band, and the columns of the linear fit that gives its width."""
        return self._values(points, "xs"), self._derivatives(points, "xs")

    def _band_from(
        self, values: list[float], of_means: list[float], of_readings: list[float]
    ) -> Band:
        """The band about the values, from the half-widths due to the mean and due to a reading.

        Those two errors are independent, so their squares add.
        """
        widths = [*map(hypot, of_means, of_readings)]
        return Band([*map(sub, values, widths)], [*map(add, values, widths)])

    def diagnostics(
        self, x: Numbers, y: Numbers, *, weights: Numbers | None = None, sigma: Sigma = None
    ) -> Diagnostics:
        """How much each fitted point stands out and pulls on the fit; nan for a dropped row."""
        data = self._fitted_data(x, y, weights, sigma)
        found = self._diagnose(data)
        leverage, studentized, cooks_distance = map(data.points.for_every_row, found[:3])
        return Diagnostics(leverage, studentized, cooks_distance, found.durbin_watson)

    def _diagnose(self, data: CurveData) -> Diagnostics:
        """The diagnostics of the residuals, fitted on the derivatives."""
        own, columns = self._analysis, self._derivatives(data.points, "x")
        sources = [Source(column, name) for column, name in zip(columns, own.terms)]
        sources.append(Source(self._residuals(data.points), "the residuals"))

        def points() -> Points:
            return Points(sources, data.weights, "raise", data.sigma)

        totals = accumulate(terms_of(1, len(columns)), points().with_weights())
        model = Model(totals, 1, ZERO, known_sigma=own.model.known_sigma)
        return diagnose(
            NonlinearAnalysis(Analysis(model), own.terms, own.y_totals, own.rounding_ss_of_y),
            points(),
        )

    def _residuals(self, points: Gathered) -> Vector:
        y = points.floats(1, "y")
        return vectors.formula(sub, y, vectors.like(y, self._values(points, "x")))

    def _fitted_data(self, x: Any, y: Any, weights: Any, sigma: Any) -> CurveData:
        """Read the points, and refuse any others than those that were fitted."""
        data = CurveData.read(x, y, weights, self._own_sigma(weights, sigma), "omit")
        check_fitted(*self._as_summed(data))
        return data

    @abstractmethod
    def _values(self, points: Gathered, name: str) -> Vector:
        """f at each point's x. Error messages call that column `name`."""

    @abstractmethod
    def _derivatives(self, points: Gathered, name: str) -> list[Vector]:
        """The derivative of f by each parameter, at each point's x."""

    @abstractmethod
    def _as_summed(self, data: CurveData) -> tuple[Totals, Iterable[Block]]:
        """Totals that this fit keeps, and the data in the form in which those were summed.

        The two agree if the data are the points that were fitted.
        """


def weighted_points(x: Vector, y: Vector, data: CurveData) -> Points:
    """The points (x, y), which were worked out from the data, with the data's weights or σ."""
    return Points([Source(x, "x"), Source(y, "y")], data.weights, "raise", data.sigma)


def points_in_floats(data: CurveData) -> Points:
    """The points rounded to floats, as a search sees them. "0.1" and 0.1 then sum alike."""
    x, y = data.points.floats(0, "x"), data.points.floats(1, "y")
    sigma = float(data.one_sigma) if data.one_sigma else data.sigmas()
    return weighted_points(x, y, data._replace(sigma=sigma))
