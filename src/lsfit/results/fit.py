"""What every fit can do: predict, show itself, and be saved."""

from math import nan
from typing import Any

from .._exact.ratio import ZERO, Ratio
from .._input.columns import Source
from .._input.numbers import read_optional
from .._input.points import Points
from .._input.sigma import reading_noise
from .._input.tables import Table
from .._input.types import Number, Numbers, Predictor, Rows, Sigma
from ..report import Document, Plot
from ..statistics.evaluation import evaluate_blocks, for_every_row
from ..statistics.intervals import NO_INTERVAL, Interval, interval
from . import storage
from .choosing import Choosing
from .diagnostics import Diagnostics, diagnose
from .figures import Figures


class Printable:
    """A fit prints as its equation, which `format` gives."""

    def __str__(self) -> str:
        return format(self, "")

    def __repr__(self: Any) -> str:
        equation = str(self)
        if len(equation) > 100:
            equation = equation[:90].rpartition(" ")[0] + " ..."
        return f"<{type(self).__name__} {equation}, n={self.n}>"


class Fit(Choosing, Printable):
    """A least-squares fit. It is immutable, keeps no data, and is called like a function.

    >>> import lsfit
    >>> fit = lsfit.fit_multiple([[0, 0], [1, 0], [0, 1]], [1, 3, 4], names=["a", "b"])
    >>> fit
    <Fit y = 1 + 2*a + 3*b, n=3>
    >>> fit([10, 100]), fit.predict([[1, 1], [1, None]]), fit.residuals([[1, 1]], [7])
    (321.0, [6.0, nan], [1.0])
    """

    def __call__(self, x: Predictor) -> float:
        """f(x), from the exact solution. With several predictors, x is a row of their values."""
        terms = self._terms_at(x)
        return float(self._solution.value(*terms)) if terms else nan

    def predict(self, xs: Rows) -> list[float]:
        """f(x) for each x or row; nan where a value is missing."""
        return self._evaluate(Points(self._sources(xs, "xs")))

    def residuals(self, x: Rows, y: Numbers) -> list[float]:
        """y − f(x) for each point; nan where a value is missing."""
        return self._evaluate(self._points(x, y))

    def mean_interval(self, x: Predictor, level: Number = 0.95) -> Interval:
        """The confidence interval of the mean of y at x: f(x) ± t·s·√leverage.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).mean_interval(3)  # 4 ± 3.1824·0.4
        Interval(low=2.7270..., high=5.2729...)
        """
        return self._interval_at(x, level, ZERO)

    def prediction_interval(
        self,
        x: Predictor,
        level: Number = 0.95,
        *,
        weight: Number | None = None,
        sigma: Number | None = None,
    ) -> Interval:
        """The interval for one new reading at x: f(x) ± t·s·√(1/weight + leverage).

        `weight` or `sigma` is the new reading's. It is required if the points had their own.
        """
        return self._interval_at(x, level, self._noise(weight, sigma))

    def _interval_at(self, x: Predictor, level: Number, noise: Ratio) -> Interval:
        solution, t, terms = self._solution, self._critical_t(level), self._terms_at(x)
        if not terms:
            return NO_INTERVAL
        return interval(solution.value(*terms), self._s2 * (solution.leverage(*terms) + noise), t)

    def _noise(self, weight: object, sigma: object) -> Ratio:
        model = self._model
        return reading_noise(
            weight, sigma, model.known_sigma, model.sigma, model.totals.is_weighted
        )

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
        return diagnose(self, self._fitted_points(x, y, weights, sigma))

    # Reading new data

    def _table(self, name: str) -> Table:
        return Table(name, self._model.totals.terms.labels, self._model.names)

    def _terms_at(self, x: Any) -> tuple[list[int], int] | None:
        terms = self._model.totals.terms
        values = self._table("x").x_values(terms, x) if terms.predictors else [(x, "x")]
        xs = [ratio for value, place in values if (ratio := read_optional(value, place))]
        return terms.at(xs, self._model.size) if len(xs) == len(values) else None

    def _sources(self, x: Rows, name: str) -> list[Source]:
        return self._table(name).x_sources(self._model.totals.terms, x)

    def _points(self, x: Rows, y: Any, weights: Any = None, sigma: Any = None) -> Points:
        return Points([*self._sources(x, "x"), Source(y, "y")], weights, sigma=sigma)

    def _fitted_points(self, x: Any, y: Any, weights: Any, sigma: Any) -> Points:
        if weights is None and sigma is None and self._model.sigma:
            sigma = self._model.sigma.fraction()
        return self._points(x, y, weights, sigma)

    def _evaluate(self, points: Points) -> list[float]:
        blocks = points.with_arrays()
        return for_every_row(points, evaluate_blocks(self._solution, self._model.size, blocks))

    # Showing it. The reports are loaded on first use, to keep `import lsfit` quick.

    def __format__(self, spec: str) -> str:
        """The equation, with each coefficient in the format `spec` if one is given."""
        from ..report.equation import equation_of

        return equation_of(self, spec).code()

    def summary(self, level: Number = 0.95) -> Document:
        """The coefficient table and the measures of fit, as text or, in a notebook, HTML."""
        from ..report.page import Page
        from ..report.summary import write_summary

        page = Page()
        write_summary(page, self, level)
        return page.document()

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
        from ..report.page import Page
        from ..report.worked import is_given, write_work

        page, blocks = Page(), None
        if is_given(x, y, weights, sigma):
            blocks = list(self._fitted_points(x, y, weights, sigma).with_weights())
        write_work(page, self, blocks)
        return page.document()

    def plot(
        self,
        x: Rows,
        y: Numbers,
        *,
        x_label: str | None = None,
        y_label: str | None = None,
        title: str | None = None,
        weights: Numbers | None = None,
        sigma: Sigma = None,
    ) -> Plot:
        """An SVG picture of the points, the fit with its 95% confidence band, and the residuals.

        `sigma` draws error bars. A point whose weight is 0, or whose σ is missing, is hollow.
        """
        from ..report.equation import equation_of
        from ..report.plot import plot
        from ..report.scene import Scene

        xs = [Source(x, "x")] if self._model.basis else self._sources(x, "x")
        scene = Scene(self, xs, y, weights, sigma, self._model.sigma)
        return plot(scene, equation_of(self), x_label, y_label, title)

    # Pickles hold the sums' versioned text and the choices made. docs/storage.md defines them.

    def __getstate__(self) -> dict[str, Any]:
        return storage.dump_model(self._model)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Figures.__init__(self, storage.load_model(state))
