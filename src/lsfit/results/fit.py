"""A linear fit: its figures, its predictions and its reports."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio
from .._input.columns import Source
from .._input.numbers import read_optional
from .._input.points import Points
from .._input.tables import Table
from .._input.types import Number, Numbers, Rows, Sigma
from ..report import Document
from ..solution.model import Model
from ..statistics.analysis import Analysis
from ..statistics.evaluation import evaluate
from ..statistics.records import Band, Diagnostics, TableRow
from . import storage
from .accumulator import Sums
from .base import BaseFit

if TYPE_CHECKING:
    from ..report.equation import Equation
    from ..report.scene import Scene


class Fit(BaseFit):
    """A linear least-squares fit. It is called like a function.

    In every tuple, entry 0 is the intercept's, and entry k that of xᵏ or of predictor k.

    >>> import lsfit
    >>> fit = lsfit.fit_multiple([[0, 0], [1, 0], [0, 1]], [1, 3, 4], names=["a", "b"])
    >>> fit
    <Fit y = 1 + 2*a + 3*b, n=3>
    >>> fit([10, 100]), fit.predict([[1, 1], [1, None]]), fit.residuals([[1, 1]], [7])
    (321.0, [6.0, nan], [1.0])
    """

    def __init__(self, model: Model) -> None:
        self.__dict__["_analysis"] = Analysis(model)

    @cached_property
    def exact_coefficients(self) -> tuple[Fraction, ...]:
        """The coefficients before rounding. For a large model, they take far longer to find."""
        solution, listed = self._analysis.solution, self._analysis.listed
        if not all(isinstance(solution.coefficient(k), Ratio) for k in listed):
            solution = self._analysis.model.solve(solution.fitted, exactly=True)
        return tuple(solution.coefficient(k).exactly().fraction() for k in listed)

    @property
    def names(self) -> tuple[str, ...]:
        """The predictors' names. The one predictor of a line or polynomial is "x"."""
        return self._analysis.model.x_names

    @property
    def sums(self) -> Sums:
        """A copy of the sums that were fitted."""
        return Sums._holding(self._analysis.model.totals)

    @property
    def adjusted_r_squared(self) -> float:
        """1 − (1 − R²)·(n − 1) / df_resid. Without an intercept, n stands for n − 1."""
        return self._analysis.adjusted_r_squared

    @property
    def f_statistic(self) -> float:
        """F: the sum of squares that the fit explains, per predictor term, over s²."""
        return float(self._analysis.f)

    @property
    def f_p_value(self) -> float:
        """The chance of an F this large if every coefficient but the intercept were zero."""
        return self._analysis.f_p_value

    @cached_property
    def unscaled_covariance(self) -> tuple[tuple[float, ...], ...]:
        """(XᵀWX)⁻¹: the covariance of the coefficients when the weights are known 1/σ²."""
        return self._analysis.matrix(self._analysis.solution.inverse)

    @cached_property
    def variance_inflation(self) -> tuple[float, ...]:
        """1 / (1 − R²) of each term fitted on the others; nan for the intercept."""
        from ..statistics.inflation import variance_inflation

        return variance_inflation(self._analysis)

    # Values at new points

    @property
    def _takes_rows(self) -> bool:
        model = self._analysis.model
        return model.totals.terms.predictors is not None and not model.basis

    def _value_at(self, x: Any) -> float:
        terms = self._terms_at(x)
        return float(self._analysis.solution.value(*terms)) if terms else nan

    def predict(self, xs: Rows) -> list[float]:
        """f(x) for each x or row; nan where a value is missing."""
        return evaluate(self._analysis, Points(self._sources(xs, "xs")))

    def residuals(self, x: Rows, y: Numbers) -> list[float]:
        """y − f(x) for each point; nan where a value is missing."""
        return evaluate(self._analysis, self._points(x, y))

    def _estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        solution, terms = self._analysis.solution, self._terms_at(x)
        return terms and (solution.value(*terms), solution.unscaled_variance(*terms))

    def _band(
        self, xs: Rows, level: Number, reading_variance: Ratio | None, weights: Any, sigma: Any
    ) -> Band:
        from ..statistics.bands import band

        points = Points(self._sources(xs, "xs"), weights, sigma=sigma)
        return band(self._analysis, points, level, reading_variance)

    def robust_table(
        self,
        x: Rows,
        y: Numbers,
        *,
        weights: Numbers | None = None,
        sigma: Sigma = None,
        lags: int = 0,
        groups: Iterable[Hashable] | None = None,
        level: Number = 0.95,
    ) -> list[TableRow]:
        """`table()` with errors that allow for unequal scatter (HC3), from the fitted points.

        With `lags` they allow for correlation between rows up to that far apart too (Newey–West).
        With `groups`, a label for each row, they allow for correlation within each group.

        >>> import lsfit
        >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
        >>> lsfit.fit_line(x, y).robust_table(x, y)[1]["stderr"]
        0.4297...
        """
        from ..statistics.robust import robust_table

        points = self._fitted_points(x, y, weights, sigma)
        return robust_table(self._analysis, points, lags, groups, level)

    def diagnostics(
        self, x: Rows, y: Numbers, *, weights: Numbers | None = None, sigma: Sigma = None
    ) -> Diagnostics:
        """How much each fitted point stands out and pulls on the fit; nan for a dropped row.

        >>> import lsfit
        >>> x, y = [1, 2, 3, 4, 5], [2, 4, 9, 8, 11]
        >>> checks = lsfit.fit_line(x, y).diagnostics(x, y)
        >>> checks.leverage, round(checks.studentized[2], 2)
        ([0.6, 0.3, 0.2, 0.3, 0.6], 5.88)
        """
        from ..statistics.diagnostics import diagnose

        return diagnose(self._analysis, self._fitted_points(x, y, weights, sigma))

    # Reading new data

    def _table(self, name: str) -> Table:
        return Table(name, self._analysis.model.totals.terms.labels, self._analysis.model.names)

    def _terms_at(self, x: Any) -> tuple[list[int], int] | None:
        """The terms at x, as integers and their common denominator; None if a value is missing."""
        terms = self._analysis.model.totals.terms
        if terms.predictors:
            xs = self._table("x").point(terms, x)
        else:
            xs = [ratio] if (ratio := read_optional(x, "x")) else []
        return terms.at(xs, self._analysis.model.size) if xs else None

    def _sources(self, x: Rows, name: str) -> list[Source]:
        return self._table(name).x_sources(self._analysis.model.totals.terms, x)

    def _points(self, x: Rows, y: Any, weights: Any = None, sigma: Any = None) -> Points:
        return Points([*self._sources(x, "x"), Source(y, "y")], weights, sigma=sigma)

    def _fitted_points(self, x: Any, y: Any, weights: Any, sigma: Any) -> Points:
        return self._points(x, y, weights, self._own_sigma(weights, sigma))

    # Showing it

    def _equation(self, spec: str = "") -> "Equation":
        from ..report.equation import equation_of

        return equation_of(self._analysis, spec)

    def summary(self, level: Number = 0.95) -> Document:
        """The coefficient table and the measures of fit, as text or, in a notebook, HTML."""
        from ..report.figures import Figures
        from ..report.summary import Summary

        return Summary(Figures(self._analysis), self._equation(), level).document()

    def _picture(
        self, x: Any, y: Any, weights: Any, sigma: Any, log: str
    ) -> tuple["Scene", "Equation"]:
        from ..report.scene import Scene

        fit, model = self._analysis, self._analysis.model
        xs, degree = (
            ([Source(x, "x")], None) if model.basis else (self._sources(x, "x"), model.degree)
        )
        names = model.x_names if self._takes_rows else ()
        return Scene(self, fit, xs, y, weights, sigma, log, names, degree), self._equation()

    def explain(
        self,
        x: Rows | None = None,
        y: Numbers | None = None,
        *,
        weights: Numbers | None = None,
        sigma: Sigma = None,
    ) -> Document:
        """The worked solution: from the points that were fitted, or else from the totals.

        >>> import lsfit
        >>> x, y = [1, 2, 3], [2, 4, 5]
        >>> lsfit.fit_line(x, y).explain(x, y)
        1. The sums
        <BLANKLINE>
               x   y  x^2  x*y  y^2
               1   2    1    2    4
               2   4    4    8   16
               3   5    9   15   25
        total  6  11   14   25   45
        ...
        """
        from ..report.sheet import worked_out
        from ..report.worked import Work, is_given

        blocks = None
        if is_given(x, y, weights, sigma):
            blocks = list(self._fitted_points(x, y, weights, sigma).with_weights())
        return worked_out(Work(self._analysis, blocks).write)

    # Pickles hold the sums' versioned text and the choices made. docs/storage.md defines them.

    def __getstate__(self) -> dict[str, Any]:
        return storage.dump_model(self._analysis.model)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Fit.__init__(self, storage.load_model(state))
