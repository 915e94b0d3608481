"""The public methods that every curve has."""

from typing import Any

from ..._exact.enclosure import Quantity
from ..._exact.ratio import Ratio
from ..._input.columns import Source
from ..._input.gathered import gather
from ..._input.points import Points
from ..._input.tables import Table
from ..._input.types import Number, Numbers, Rows, Sigma
from ...results.one_x import FitOfOneX
from ...statistics.records import Band, Calibration, Diagnostics
from ..input.data import CurveData
from .curve import Curve


class BaseCurve(FitOfOneX):
    """A fit that is not linear in its parameters, or not in x and y as they stand."""

    _analysis: Curve

    def __init__(self, curve: Curve) -> None:
        vars(self)["_analysis"] = curve

    def predict(self, xs: Rows) -> list[float]:
        """f(x) for each x or row; nan where a value is missing."""
        points = gather(Points(self._sources(xs, "xs")))
        return points.for_every_row(self._analysis.values(points, "xs"))

    def residuals(self, x: Rows, y: Numbers) -> list[float]:
        """y − f(x) for each point; nan where a value is missing."""
        data = CurveData.read(self._sources(x, "x"), y, None, None, "omit")
        return data.points.for_every_row(self._analysis.residuals(data))

    def diagnostics(
        self, x: Rows, y: Numbers, *, weights: Numbers | None = None, sigma: Sigma = None
    ) -> Diagnostics:
        """How much each fitted point stands out and pulls on the fit; nan for a dropped row."""
        data = self._read(x, y, weights, sigma)
        self._analysis.check_fitted(data)
        found = self._analysis.diagnose(data)
        leverage, studentized, cooks_distance = map(data.points.for_every_row, found[:3])
        return Diagnostics(leverage, studentized, cooks_distance, found.durbin_watson)

    @property
    def _takes_rows(self) -> bool:
        return self._analysis.x_terms.predictors is not None

    def _sources(self, x: Any, name: str) -> list[Source]:
        terms = self._analysis.x_terms
        return Table(name, terms.labels).x_sources(terms, x)

    def _read(self, x: Any, y: Any, weights: Any, sigma: Any) -> CurveData:
        sources, sigma = self._sources(x, "x"), self._own_sigma(weights, sigma)
        return CurveData.read(sources, y, weights, sigma, "omit")

    def _value_at(self, x: Any) -> float:
        return self._analysis.value_at(x)

    def _estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        return self._analysis.estimate_at(x)

    def _band(
        self, xs: Rows, level: Number, reading_variance: Ratio | None, weights: Any, sigma: Any
    ) -> Band:
        return self._analysis.band(self._sources(xs, "xs"), level, reading_variance, weights, sigma)

    def _calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        return self._analysis.calibrate(y, reading_variance, t)
