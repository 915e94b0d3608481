"""The numbers that every fit reports: coefficients, SE, R², standard errors and tests."""

from __future__ import annotations

from .._cached import cached_property
from .._distributions import f_tail, t_tail
from .._input.options import read_level
from .._rounding import UNDEFINED, Ratio, nearest, sqrt
from ..sums import Sums
from .intervals import Interval, interval

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from fractions import Fraction

    from .._model import Model
    from .._types import Number


class Figures:
    """The base of Fit: what follows from the sums alone."""

    _model: Model

    def __init__(self, model: Model) -> None:
        self.__dict__["_model"] = model

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot set {name}: a fit is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"cannot delete {name}: a fit is immutable")

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        """The intercept, then the coefficient of each power of x or of each predictor.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).coefficients
        (2.2, 0.6)
        """
        model = self._model
        return tuple([nearest(numerator, model.denominator) for numerator in model.numerators])

    @cached_property
    def exact_coefficients(self) -> tuple[Fraction, ...]:
        """The coefficients before rounding.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).exact_coefficients
        (Fraction(11, 5), Fraction(3, 5))
        """
        return tuple(self._model.coefficient(k).fraction() for k in self._indices)

    @property
    def n(self) -> int:
        """The number of points, not counting those of weight zero.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5], weights=[1, 2, 0]).n
        2
        """
        return self._model.totals.n

    @property
    def df_resid(self) -> int:
        """The residual degrees of freedom: points less estimated coefficients.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).df_resid
        3
        """
        return self._model.df_resid

    @property
    def names(self) -> tuple[str, ...]:
        """The predictors' names. The one predictor of a line or polynomial is "x".

        >>> import lsfit
        >>> lsfit.fit_multiple([[0, 0], [1, 0], [0, 1]], [1, 3, 4]).names
        ('x1', 'x2')
        """
        return self._model.names

    @property
    def sums(self) -> Sums:
        """A copy of the sums that were fitted.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).sums
        Sums(degree=1, n=5)
        """
        return Sums._holding(self._model.totals)

    # How well it fits

    @cached_property
    def sse(self) -> float:
        """The sum of squared errors, Σw(y − f(x))².

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).sse
        2.4
        """
        return float(self._model.sse)

    @cached_property
    def se(self) -> float:
        """The textbook standard error, or RMSE: √(SSE / N). With weights, N is Σw.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).se  # √(2.4 / 5)
        0.69282032302755...
        """
        return sqrt(self._model.sse / self._model.weight)

    @cached_property
    def residual_sd(self) -> float:
        """√(SSE / df_resid): R's "residual standard error", Excel's "Standard Error".

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).residual_sd  # √(2.4 / 3)
        0.89442719099991...
        """
        return sqrt(self._model.residual_variance)

    @cached_property
    def r_squared(self) -> float:
        """R² = 1 − SSE / Σw(y − ȳ)². Without an intercept, 1 − SSE / Σwy².

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).r_squared  # 1 − 2.4 / 6
        0.6
        """
        return float(1 - self._model.unexplained)

    @cached_property
    def adjusted_r_squared(self) -> float:
        """1 − (1 − R²)·(n − 1) / df_resid. Without an intercept, n stands for n − 1.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).adjusted_r_squared  # 7 / 15
        0.4666666666666667
        """
        df_total = self._df_model + self.df_resid
        inflation = Ratio(df_total, self.df_resid) if self.df_resid else UNDEFINED
        return float(1 - self._model.unexplained * inflation)

    @cached_property
    def f_statistic(self) -> float:
        """F = (R² / predictor terms) / ((1 − R²) / df_resid).

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).f_statistic
        4.5
        """
        return float(self._f)

    @cached_property
    def f_p_value(self) -> float:
        """The chance of an F this large if every coefficient but the intercept were zero.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).f_p_value
        0.124027...
        """
        return f_tail(self._f, self._df_model, self.df_resid)

    # How sure the coefficients are

    @cached_property
    def coefficient_stderr(self) -> tuple[float, ...]:
        """The standard error of each coefficient: the roots of the covariance's diagonal.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).coefficient_stderr  # √0.88, √0.08
        (0.93808315196468..., 0.28284271247461...)
        """
        return tuple(map(sqrt, self._variances))

    @cached_property
    def t_values(self) -> tuple[float, ...]:
        """Each coefficient over its standard error.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).t_values  # √5.5, √4.5
        (2.3452078799117..., 2.1213203435596...)
        """
        model = self._model
        return tuple(sqrt(model.t_squared(k), sign=model.numerators[k]) for k in self._indices)

    @cached_property
    def p_values(self) -> tuple[float, ...]:
        """The two-sided p-value of each coefficient, from Student's t.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).p_values
        (0.100743..., 0.124027...)
        """
        model = self._model
        return tuple([t_tail(model.t_squared(k), model.df_resid) for k in self._indices])

    def coefficient_intervals(self, level: Number = 0.95) -> tuple[Interval, ...]:
        """The confidence interval of each coefficient.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).coefficient_intervals()[1]
        Interval(low=-0.30013..., high=1.50013...)
        """
        model = self._model
        t = model.critical_t(read_level(level))
        fixed = () if model.intercept else (Interval(0.0, 0.0),)
        return fixed + tuple(
            interval(model.coefficient(k), self._variances[k], t) for k in model.terms
        )

    @cached_property
    def covariance(self) -> tuple[tuple[float, ...], ...]:
        """The covariance of the coefficients, residual_sd²·(XᵀWX)⁻¹.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).covariance
        ((0.88, -0.24), (-0.24, 0.08))
        """
        return self._matrix(self._model.coefficient_covariance)

    @cached_property
    def unscaled_covariance(self) -> tuple[tuple[float, ...], ...]:
        """(XᵀWX)⁻¹: the covariance of the coefficients when the weights are known 1/σ².

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).unscaled_covariance
        ((1.1, -0.3), (-0.3, 0.1))
        """
        return self._matrix(self._model.inverse)

    @property
    def _indices(self) -> range:
        return range(len(self._model.numerators))

    @property
    def _df_model(self) -> int:
        return len(self._model.numerators) - 1

    @property
    def _f(self) -> Ratio:
        unexplained = self._model.unexplained
        if not self.df_resid:
            return UNDEFINED
        return ((1 - unexplained) / self._df_model) / (unexplained / self.df_resid)

    @cached_property
    def _variances(self) -> list[Ratio]:
        return [self._model.coefficient_covariance(k, k) for k in self._indices]

    def _matrix(self, entry: Callable[[int, int], Ratio]) -> tuple[tuple[float, ...], ...]:
        indices = self._indices
        lower = [[float(entry(i, j)) for j in range(i + 1)] for i in indices]
        return tuple(tuple(lower[max(i, j)][min(i, j)] for j in indices) for i in indices)
