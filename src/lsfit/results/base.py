"""What every kind of fit has: its coefficients, their errors, and the measures of fit.

The formulas for SE, r and R² are in se_and_r.py, and the rest are in statistics/analysis.py.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Ratio
from .._input.layouts import holds_many
from .._input.numbers import shown
from .._input.options import read_choice, read_flag
from .._input.sigma import read_common_variance, read_reading_variance
from .._input.types import Array, Number, Numbers, Predictor, Rows, Sigma
from .._vectors import numpy
from ..errors import FitError
from ..report import Document, Plot
from ..statistics.analysis import Analysis
from ..statistics.records import NO_INTERVAL, Band, Comparison, Interval, TableRow

if TYPE_CHECKING:
    from ..report.equation import Equation
    from ..report.scene import Scene

# In repr(), an equation of more than _LONGEST_REPR characters is cut to at most _CUT_REPR.
_LONGEST_REPR, _CUT_REPR = 100, 90
_ONE_POINT = {float, int, list, tuple}  # These need no slower test for an array.


class BaseFit(ABC):
    """A fitted model. It is immutable, keeps no data, and works out each figure when asked.

    >>> import lsfit
    >>> fit = lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> fit.coefficients, fit.sse, fit.r_squared  # R² = 1 − 2.4 / 6
    ((2.2, 0.6), 2.4, 0.6)
    >>> fit.se, fit.residual_sd  # √(2.4 / 5) and √(2.4 / 3)
    (0.692820..., 0.894427...)
    >>> fit.covariance, fit.coefficient_stderr  # √0.88 and √0.08
    (((0.88, -0.24), (-0.24, 0.08)), (0.938083..., 0.282842...))
    """

    _analysis: Analysis

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot set {name}: a fit is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"cannot delete {name}: a fit is immutable")

    # The coefficients. Every tuple is in the order of `terms`.

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each coefficient, such as ("intercept", "x", "x^2")."""
        return self._analysis.terms

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        """The fitted value of each coefficient or parameter."""
        return self._analysis.coefficients

    @property
    def parameters(self) -> dict[str, float]:
        """The coefficients by name: a dict from each of `terms` to its value."""
        return dict(zip(self.terms, self.coefficients))

    @cached_property
    def coefficient_stderr(self) -> tuple[float, ...]:
        """The standard error of each coefficient: the roots of the covariance's diagonal."""
        return self._analysis.coefficient_stderr

    @cached_property
    def t_values(self) -> tuple[float, ...]:
        """Each coefficient over its standard error."""
        return self._analysis.t_values

    @cached_property
    def p_values(self) -> tuple[float, ...]:
        """The two-sided p-value of each coefficient, from Student's t, or normal if σ is known."""
        return self._analysis.p_values

    def coefficient_intervals(self, level: Number = 0.95) -> tuple[Interval, ...]:
        """The confidence interval of each coefficient."""
        return self._analysis.coefficient_intervals(level)

    @cached_property
    def covariance(self) -> tuple[tuple[float, ...], ...]:
        """The covariance of the coefficients, s²·(XᵀWX)⁻¹. If σ is known, s² is 1."""
        return self._analysis.matrix(self._analysis.covariance)

    def table(self, level: Number = 0.95) -> list[TableRow]:
        """One dict per coefficient, for `pandas.DataFrame`, `csv.DictWriter` or `json`."""
        return self._analysis.table(level)

    # How well it fits

    @property
    def n(self) -> int:
        """The number of points, not counting those of weight zero."""
        return self._analysis.model.totals.n

    @property
    def df_resid(self) -> int:
        """The residual degrees of freedom: the number of points less the number of fitted terms."""
        return self._analysis.df_resid

    @property
    def sse(self) -> float:
        """The sum of squared errors, Σw(y − f(x))². With known σ, w is 1/σ²."""
        return float(self._analysis.sse)

    @property
    def se(self) -> float:
        """The textbook standard error, or RMSE: SE = √(SSE / N). With weights, N is Σw."""
        return self._analysis.se

    @property
    def residual_sd(self) -> float:
        """s = √(SSE / df_resid): R's "residual standard error", Excel's "Standard Error"."""
        return self._analysis.residual_sd

    @property
    def r_squared(self) -> float:
        """R² = 1 − SSE / Σw(y − ȳ)². For a linear fit without an intercept, 1 − SSE / Σwy²."""
        return self._analysis.r_squared

    @property
    def chi2(self) -> float:
        """χ² = Σ((y − f(x)) / σ)², or nan if σ is not known."""
        return self._analysis.chi2

    @property
    def chi2_p_value(self) -> float:
        """The chance of a χ² this large if the model and the σ are right."""
        return self._analysis.chi2_p_value

    # Choosing between models

    @property
    def aic(self) -> float:
        """Akaike's criterion, as R's AIC: −2·ln(likelihood) + 2·parameters. Lower is better."""
        return self._analysis.criterion(penalty=2)

    @property
    def bic(self) -> float:
        """Schwarz's criterion, as R's BIC: −2·ln(likelihood) + ln(n)·parameters."""
        return self._analysis.criterion(penalty=math.log(self.n))

    def compare(self, smaller: "BaseFit", *, nested: bool = False) -> Comparison:
        """The F test of the terms that this fit adds to a smaller one of the same points.

        `nested=True` vouches that the smaller model is a special case of this one, where the
        sums cannot show it.

        >>> import lsfit
        >>> x, y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]
        >>> lsfit.fit_polynomial(x, y, 2).compare(lsfit.fit_line(x, y))
        Comparison(f=38.486..., df=1, p=0.00843...)
        """
        from ..statistics.comparison import compare

        if not isinstance(smaller, BaseFit):
            raise TypeError(f"smaller is {shown(smaller)}: pass a fit")
        return compare(self._analysis, smaller._analysis, nested=read_flag(nested, "nested"))

    # Values and intervals at a new x

    @overload
    def __call__(self, x: Array) -> Any: ...
    @overload
    def __call__(self, x: Predictor) -> float: ...
    def __call__(self, x: Any) -> Any:
        """f(x), or nan if x is missing. With several predictors, x is a row of their values.

        An array or a Series of x, or a table of rows, gives a NumPy array.
        """
        if type(x) in _ONE_POINT or not holds_many(x, of_rows=self._takes_rows):
            return self._value_at(x)
        if not (np := numpy()):  # A list in its place would make 2 * fit(x) repeat the values.
            raise TypeError(
                "a fit that is called on many x gives a NumPy array: import numpy, or call "
                "predict for a list"
            )
        if isinstance(x, np.ndarray) and x.ndim > 1 and not self._takes_rows:
            return np.reshape(self.predict(x.ravel()), x.shape)
        return np.array(self.predict(x))

    @property
    @abstractmethod
    def _takes_rows(self) -> bool:
        """Whether each x is a row of predictors."""

    @abstractmethod
    def _value_at(self, x: Any) -> float: ...

    @abstractmethod
    def predict(self, xs: Rows) -> list[float]:
        """f(x) for each x or row; nan where a value is missing."""

    def mean_interval(self, x: Predictor, level: Number = 0.95) -> Interval:
        """The confidence interval of the mean at x: f(x) ± t·s·√(vᵀ(XᵀWX)⁻¹v), for the terms v.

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
        """The interval for one new reading at x: f(x) ± t·s·√(1/weight + vᵀ(XᵀWX)⁻¹v).

        `weight` or `sigma` is the new reading's. It is required if the points had their own.
        """
        return self._interval_at(x, level, self._reading_variance(weight, sigma))

    def mean_band(self, xs: Rows, level: Number = 0.95) -> Band:
        """`mean_interval` for each x or row, as two lists; nan where a value is missing.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).mean_band([3, None])
        Band(low=[2.7270..., nan], high=[5.2729..., nan])
        """
        return self._band(xs, level, ZERO, None, None)

    def prediction_band(
        self,
        xs: Rows,
        level: Number = 0.95,
        *,
        weights: Numbers | Number | None = None,
        sigma: Sigma = None,
    ) -> Band:
        """`prediction_interval` for each x or row, as two lists; nan where a value is missing.

        `weights` or `sigma` are those of the new readings: a column, or one number for them all.
        """
        model, is_weighted = self._analysis.model, self._analysis.y_totals.is_weighted
        reading_variance = read_common_variance(
            weights, sigma, model.known_sigma, model.sigma, is_weighted
        )
        if reading_variance is None:
            return self._band(xs, level, None, weights, sigma)
        return self._band(xs, level, reading_variance, None, None)

    @abstractmethod
    def _band(
        self, xs: Rows, level: Number, reading_variance: Ratio | None, weights: Any, sigma: Any
    ) -> Band:
        """If `reading_variance` is None, each row has its own, from `weights` or `sigma`."""

    def _interval_at(self, x: Predictor, level: Number, reading_variance: Ratio) -> Interval:
        t, estimate = self._analysis.critical_t(level), self._estimate_at(x)
        return (
            self._analysis.interval_at(*estimate, reading_variance, t) if estimate else NO_INTERVAL
        )

    @abstractmethod
    def _estimate_at(self, x: Any) -> tuple[Quantity, Quantity] | None:
        """The fitted value at x and its unscaled variance, or None if x is missing."""

    def _reading_variance(self, weight: object, sigma: object) -> Ratio:
        """The variance of a new reading with this weight or σ, in units of s²."""
        model, is_weighted = self._analysis.model, self._analysis.y_totals.is_weighted
        return read_reading_variance(weight, sigma, model.known_sigma, model.sigma, is_weighted)

    def _own_sigma(self, weights: object, sigma: Any) -> Any:
        """The σ of the fitted points: as passed, or else the one number that the fit was given."""
        own = self._analysis.model.sigma
        return own.fraction() if own and weights is None and sigma is None else sigma

    # Showing it

    @abstractmethod
    def summary(self, level: Number = 0.95) -> Document:
        """The coefficient table and the measures of fit, as text or, in a notebook, HTML."""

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
        log: Literal["x", "y", "xy"] | None = None,
    ) -> Plot:
        """An SVG picture of the points, the fit with its 95% confidence band, and the residuals.

        `sigma` draws error bars. A point whose weight is 0, or whose σ is missing, is hollow.
        `log` names the axes that are to be logarithmic.
        """
        from ..report.plot import plot

        axes = "" if log is None else read_choice(log, "log", ("x", "y", "xy"))
        return plot(*self._picture(x, y, weights, sigma, axes), x_label, y_label, title)

    @abstractmethod
    def _picture(
        self, x: Any, y: Any, weights: Any, sigma: Any, log: str
    ) -> tuple["Scene", "Equation"]:
        """What a plot shows, and its caption."""

    @abstractmethod
    def _equation(self, spec: str = "") -> "Equation":
        """The equation, or the list of parameters."""

    def __format__(self, spec: str) -> str:
        """The equation, with each coefficient in the format `spec` if one is given."""
        return self._equation(spec).code()

    def __str__(self) -> str:
        return format(self, "")

    def __repr__(self) -> str:
        try:
            equation = str(self)
        except FitError:  # A debugger or a log must be able to show any fit.
            equation = "..."
        if len(equation) > _LONGEST_REPR:
            equation = equation[:_CUT_REPR].rpartition(" ")[0] + " ..."
        return f"<{type(self).__name__} {equation}, n={self.n}>"
