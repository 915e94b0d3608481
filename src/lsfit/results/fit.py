"""What every fit can do: predict, show itself, and be saved."""

from __future__ import annotations

from math import nan

from .._column import Column
from .._evaluation import evaluate
from .._input.containers import column_source
from .._input.labels import check_row, labelled_source
from .._input.numbers import read_optional
from .._input.options import read_level
from .._input.points import x_values
from .._model import Model
from .._rounding import Ratio
from ..sums import Sums
from .figures import Figures
from .intervals import Interval, interval, new_weight

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._input.containers import Source
    from .._types import Number, Numbers, Predictor, Rows
    from ..report.document import Document
    from ..report.svg import Plot


class Fit(Figures):
    """A least-squares fit. It is immutable, keeps no data, and is called like a function.

    >>> import lsfit
    >>> fit = lsfit.fit_multiple([[0, 0], [1, 0], [0, 1]], [1, 3, 4], names=["a", "b"])
    >>> fit
    <Fit y = 1 + 2*a + 3*b, n=3>
    >>> fit([10, 100])
    321.0
    """

    def __call__(self, x: Predictor) -> float:
        """f(x), from the exact solution. With several predictors, x is a row of their values."""
        terms = self._terms_at(x)
        return nan if terms is None else float(self._model.fitted(terms))

    def predict(self, xs: Rows) -> list[float]:
        """f(x) for each x or row; nan where a value is missing.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).predict([0, None, 10])
        [2.2, nan, 8.2]
        """
        return evaluate(self._model, [self._source(xs, "xs")])

    def residuals(self, x: Rows, y: Numbers) -> list[float]:
        """y − f(x) for each point; nan where a value is missing.

        >>> import lsfit
        >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
        >>> lsfit.fit_line(x, y).residuals(x, y)
        [-0.8, 0.6, 1.0, -0.6, -0.2]
        """
        return evaluate(self._model, [self._source(x, "x"), column_source(y, "y")])

    def mean_interval(self, x: Predictor, level: Number = 0.95) -> Interval:
        """The confidence interval of the mean of y at x: f(x) ± t·s·√leverage.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).mean_interval(3)  # 4 ± 3.1824·0.4
        Interval(low=2.7270..., high=5.2729...)
        """
        return self._interval_at(x, level, Ratio(0))

    def prediction_interval(
        self, x: Predictor, level: Number = 0.95, *, weight: Number | None = None
    ) -> Interval:
        """The interval for one new reading at x: f(x) ± t·s·√(1/weight + leverage).

        `weight` is the new reading's. It is required if the fit is weighted.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).prediction_interval(3)
        Interval(low=0.8818..., high=7.1181...)
        """
        return self._interval_at(x, level, Ratio(1) / new_weight(self._model, weight))

    def _interval_at(self, x: Predictor, level: Number, noise: Ratio) -> Interval:
        model = self._model
        t = model.critical_t(read_level(level))
        terms = self._terms_at(x)
        if terms is None:
            return Interval(nan, nan)
        variance = model.residual_variance * (model.leverage(terms) + noise)
        return interval(model.fitted(terms), variance, t)

    def _terms_at(self, x: Any) -> list[int] | None:
        model = self._model
        if model.shape.predictors is None:
            ratio = read_optional(x, "x")
            return None if ratio is None else model.powers_at(*ratio)
        check_row(x, model.given_names, model.labels)
        ratios = [read_optional(value, place) for value, place in x_values(model.shape, x)]
        if None in ratios:
            return None
        row = Column.from_ratios([ratio for ratio in ratios if ratio], "x")
        return [row.scale, *row.values]

    def _source(self, x: Rows, name: str) -> Source:
        model = self._model
        return labelled_source(model.shape, x, name, model.given_names, model.labels)

    # Showing it. The report package is loaded on first use, to keep `import lsfit` quick.

    def __format__(self, spec: str) -> str:
        """The equation, with each coefficient in the format `spec` if one is given."""
        from ..report.equation import Equation
        from ..report.notation import printable

        return printable(Equation(self._model, spec).code())

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        equation = str(self)
        if len(equation) > 100:
            equation = equation[:90].rpartition(" ")[0] + " ..."
        return f"<{type(self).__name__} {equation}, n={self.n}>"

    def summary(self, level: Number = 0.95) -> Document:
        """The coefficient table and the measures of fit, as text or, in a notebook, HTML.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).summary()
        y = 2.2 + 0.6*x
        <BLANKLINE>
        term       coefficient  std. error        t         p    95% low  95% high
        intercept          2.2    0.938083  2.34521  0.100743  -0.785399    5.1854
        x                  0.6    0.282843  2.12132  0.124027  -0.300132   1.50013
        ...
        """
        from ..report.summary import summary

        return summary(self._model, self, level)

    def explain(
        self, x: Rows | None = None, y: Numbers | None = None, *, weights: Numbers | None = None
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
        from ..report.worked import explain

        if (x is None) != (y is None) or (x is None and weights is not None):
            raise TypeError("explain needs both x and y, or no data at all")
        return explain(self._model, self, None if x is None else self._source(x, "x"), y, weights)

    def plot(
        self, x: Rows, y: Numbers, *, x_label: str | None = None, y_label: str | None = None
    ) -> Plot:
        """An SVG picture of the points, the fit with its 95% confidence band, and the residuals.

        >>> import lsfit
        >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
        >>> str(lsfit.fit_line(x, y).plot(x, y, x_label="dose"))
        '<svg xmlns=...</svg>\\n'
        """
        from ..report.plot import plot

        return plot(self._model, self._source(x, "x"), y, x_label, y_label)

    # Pickles hold the sums' versioned text and the choices made. docs/storage.md defines them.

    def __getstate__(self) -> dict[str, Any]:
        model = self._model
        return {
            "sums": self.sums.to_json(),
            "degree": model.degree,
            "fit_intercept": model.intercept,
            "names": model.given_names,
            "labels": model.labels,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        totals = Sums.from_json(state["sums"])._totals
        choices = state["degree"], state["fit_intercept"], state["names"], state["labels"]
        Figures.__init__(self, Model(totals, *choices))
