"""The numbers that every fit reports: coefficients, SE, R², standard errors and tests.

Pearson's r is in line.py.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from math import nan
from typing import TypedDict

from .._exact.enclosure import Quantity, over_root
from .._exact.ratio import ONE, UNDEFINED, ZERO, Ratio, sqrt, to_ratio
from .._input.options import read_level
from .._input.types import Number
from ..se_and_r import r_squared, standard_error
from ..solution import Solution
from ..solution.model import Model
from ..statistics.distributions import ENDLESS, f_tail, t_quantile
from ..statistics.intervals import Interval, interval
from .accumulator import Sums


class TableRow(TypedDict):
    term: str
    coefficient: float
    stderr: float
    t: float
    p: float
    low: float
    high: float


class Immutable:
    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot set {name}: a fit is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"cannot delete {name}: a fit is immutable")


class Figures(Immutable):
    """The base of Fit: what follows from the sums alone.

    In every tuple, entry 0 is the intercept's, and entry k that of xᵏ or of predictor k.

    >>> import lsfit
    >>> fit = lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> fit.coefficients, fit.sse, fit.r_squared  # R² = 1 − 2.4 / 6
    ((2.2, 0.6), 2.4, 0.6)
    >>> fit.se, fit.residual_sd  # √(2.4 / 5) and √(2.4 / 3)
    (0.692820..., 0.894427...)
    >>> fit.covariance, fit.coefficient_stderr  # √0.88 and √0.08
    (((0.88, -0.24), (-0.24, 0.08)), (0.938083..., 0.282842...))
    """

    _model: Model
    _solution: Solution

    def __init__(self, model: Model, solution: Solution | None = None) -> None:
        state = self.__dict__
        state["_model"], state["_solution"] = model, solution or model.solve(model.fitted)

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        """The intercept, then the coefficient of each power of x or of each predictor."""
        return tuple([float(self._solution.coefficient(k)) for k in self._indices])

    @cached_property
    def exact_coefficients(self) -> tuple[Fraction, ...]:
        """The coefficients before rounding. For a large model, they take far longer to find."""
        solution = self._solution
        if not all(isinstance(solution.coefficient(k), Ratio) for k in self._indices):
            solution = self._model.solve(solution.fitted, exactly=True)
        return tuple(solution.coefficient(k).exactly().fraction() for k in self._indices)

    @property
    def n(self) -> int:
        """The number of points, not counting those of weight zero."""
        return self._model.totals.n

    @property
    def df_resid(self) -> int:
        """The residual degrees of freedom: points less estimated coefficients."""
        return self.n - len(self._solution.fitted)

    @property
    def names(self) -> tuple[str, ...]:
        """The predictors' names. The one predictor of a line or polynomial is "x"."""
        return self._model.x_names

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each coefficient, such as ("intercept", "x", "x^2")."""
        names = [f"`{name}`" if name == "intercept" else name for name in self.names]
        powers = self._model.totals.terms.powers[1 : self._model.size]
        return ("intercept", *[names[x - 1] + f"^{power}" * (power > 1) for x, power in powers])

    @property
    def sums(self) -> Sums:
        """A copy of the sums that were fitted."""
        return Sums._holding(self._model.totals)

    # How well it fits

    @property
    def sse(self) -> float:
        """The sum of squared errors, Σw(y − f(x))²."""
        return float(self._solution.sse)

    @property
    def se(self) -> float:
        """The textbook standard error, or RMSE: SE = √(SSE / N). With weights, N is Σw."""
        return standard_error(self._solution.sse, self._solution.totals.total(0, 0))

    @property
    def residual_sd(self) -> float:
        """s = √(SSE / df_resid): R's "residual standard error", Excel's "Standard Error"."""
        return sqrt(self._per_degree(self._solution.sse))

    @property
    def r_squared(self) -> float:
        """R² = 1 − SSE / Σw(y − ȳ)². Without an intercept, 1 − SSE / Σwy²."""
        return r_squared(self._solution.sse, self._tss)

    @property
    def adjusted_r_squared(self) -> float:
        """1 − (1 − R²)·(n − 1) / df_resid. Without an intercept, n stands for n − 1."""
        df_total = self._df_model + self.df_resid
        return float(1 - self._per_degree(self._solution.sse) / (self._tss / df_total))

    @property
    def f_statistic(self) -> float:
        """F = ((TSS − SSE) / predictor terms) / s²."""
        return float(self._f)

    @property
    def f_p_value(self) -> float:
        """The chance of an F this large if every coefficient but the intercept were zero."""
        return self._tail(self._f, self._df_model)

    @property
    def chi2(self) -> float:
        """χ² = Σ((y − f(x)) / σ)²; nan unless σ is known."""
        return self.sse if self._model.known_sigma else nan

    @property
    def chi2_p_value(self) -> float:
        """The chance of a χ² this large if the model and the σ are right."""
        if not self._model.known_sigma:
            return nan
        return self._tail(self._per_degree(self._solution.sse), self.df_resid)

    # How sure the coefficients are

    @cached_property
    def coefficient_stderr(self) -> tuple[float, ...]:
        """The standard error of each coefficient: the roots of the covariance's diagonal."""
        return tuple(map(sqrt, self._variances))

    @cached_property
    def t_values(self) -> tuple[float, ...]:
        """Each coefficient over its standard error."""
        return self._per_estimate(over_root)

    @cached_property
    def p_values(self) -> tuple[float, ...]:
        """The two-sided p-value of each coefficient, from Student's t, or normal if σ is known."""
        return self._per_estimate(lambda b, variance: self._tail(b * b / variance, 1))

    def coefficient_intervals(self, level: Number = 0.95) -> tuple[Interval, ...]:
        """The confidence interval of each coefficient."""
        b, t = self._solution.coefficient, self._critical_t(level)
        return tuple(
            interval(b(k), variance, t if k in self._solution.fitted else ZERO)
            for k, variance in enumerate(self._variances)
        )

    def table(self, level: Number = 0.95) -> list[TableRow]:
        """One dict per coefficient, for `pandas.DataFrame`, `csv.DictWriter` or `json`."""
        figures = self.coefficients, self.coefficient_stderr, self.t_values, self.p_values
        return [
            TableRow(term=term, coefficient=b, stderr=stderr, t=t, p=p, low=low, high=high)
            for term, b, stderr, t, p, (low, high) in zip(
                self.terms, *figures, self.coefficient_intervals(level)
            )
        ]

    @cached_property
    def covariance(self) -> tuple[tuple[float, ...], ...]:
        """The covariance of the coefficients, s²·(XᵀWX)⁻¹. If σ is known, s² is 1."""
        return self._matrix(self._covariance)

    @cached_property
    def unscaled_covariance(self) -> tuple[tuple[float, ...], ...]:
        """(XᵀWX)⁻¹: the covariance of the coefficients when the weights are known 1/σ²."""
        return self._matrix(self._solution.inverse)

    # The parts of those formulas

    @property
    def _indices(self) -> range:
        return range(self._model.size)

    @property
    def _df_model(self) -> int:
        return self._model.size - 1

    @property
    def _tss(self) -> Ratio:
        """The total sum of squares: about the mean, or about an intercept that is not fitted."""
        totals = self._solution.totals
        y = totals.terms.y
        return totals.centred(y, y) if 0 in self._solution.fitted else totals.total(y, y)

    def _per_degree(self, sum_of_squares: Quantity) -> Quantity:
        return sum_of_squares / self.df_resid if self.df_resid else UNDEFINED

    @cached_property
    def _s2(self) -> Quantity:
        """s², the variance of a reading of weight 1: known to be 1, or found from the scatter."""
        return ONE if self._model.known_sigma else self._per_degree(self._solution.sse)

    @property
    def _df_s2(self) -> int:
        return ENDLESS if self._model.known_sigma else self.df_resid

    @property
    def _f(self) -> Quantity:
        return (self._tss - self._solution.sse) / self._df_model / self._s2

    def _covariance(self, i: int, j: int) -> Quantity:
        if i in self._solution.fitted and j in self._solution.fitted:
            return self._s2 * self._solution.inverse(i, j)
        return ZERO

    @cached_property
    def _variances(self) -> list[Quantity]:
        return [self._covariance(k, k) for k in self._indices]

    def _per_estimate(self, figure: Callable[[Quantity, Quantity], float]) -> tuple[float, ...]:
        """A figure of each coefficient and its variance; nan for one that is not estimated."""
        b, fitted = self._solution.coefficient, self._solution.fitted
        pairs = enumerate(self._variances)
        return tuple([figure(b(k), variance) if k in fitted else nan for k, variance in pairs])

    def _tail(self, f: Quantity, df: int) -> float:
        return f.settle(lambda value: f_tail(value, df, self._df_s2))

    def _critical_t(self, level: object) -> Ratio:
        """How many standard errors an interval of this level reaches each way."""
        chance = read_level(level)
        if not self._df_s2:
            return UNDEFINED
        return to_ratio(t_quantile(chance, self._df_s2))

    def _matrix(self, entry: Callable[[int, int], Quantity]) -> tuple[tuple[float, ...], ...]:
        indices = self._indices
        lower = [[float(entry(i, j)) for j in range(i + 1)] for i in indices]
        return tuple(tuple(lower[max(i, j)][min(i, j)] for j in indices) for i in indices)
