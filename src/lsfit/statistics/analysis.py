"""The statistics of a fit: its variances, tests, intervals and criteria, each as one formula."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from math import inf, log, nan, pi
from typing import Self

from .._exact.enclosure import Quantity, over_root
from .._exact.ratio import ONE, UNDEFINED, ZERO, Ratio, ln, sqrt, to_ratio
from .._exact.terms import X
from .._exact.totals import Totals
from .._input.options import read_level
from ..errors import FitError
from ..se_and_r import correlation, r_squared, standard_error
from ..solution import Solution
from ..solution.model import Model
from . import rounding as rule
from .distributions import INFINITE_DF, f_tail, t_quantile
from .records import Interval, TableRow
from .rounding import Rounding, WithoutRounding


class Analysis:
    """A model with its solution. The public fits and the reports both get their figures here."""

    is_linear = True  # Only then can the totals show that one model is nested in another.

    def __init__(self, model: Model, solution: Solution | None = None) -> None:
        self.model = model
        self.solution = solution or model.solve(model.fitted)

    def solve(self, terms: list[int]) -> Solution:
        """The solution with only these terms."""
        return self.model.solve(terms)

    # The coefficients

    @property
    def listed(self) -> range:
        """The positions of the terms that users see. An intercept is listed even if it is fixed."""
        return range(self.model.size)

    @property
    def terms(self) -> tuple[str, ...]:
        names = [f"`{name}`" if name == "intercept" else name for name in self.model.x_names]
        powers = self.model.totals.terms.powers[1 : self.model.size]
        return ("intercept", *[names[x - 1] + f"^{power}" * (power > 1) for x, power in powers])

    @property
    def coefficients(self) -> tuple[float, ...]:
        return tuple([float(self.solution.coefficient(k)) for k in self.listed])

    # Degrees of freedom

    @property
    def df_resid(self) -> int:
        return self.model.totals.n - len(self.solution.fitted)

    @property
    def df_model(self) -> int:
        """The number of terms other than the intercept."""
        return self.model.size - 1

    @property
    def df_s2(self) -> int:
        """The degrees of freedom of s². With a known σ they are as good as infinite."""
        return INFINITE_DF if self.model.known_sigma else self.df_resid

    def per_degree(self, sum_of_squares: Quantity) -> Quantity:
        return sum_of_squares / self.df_resid if self.df_resid else UNDEFINED

    # How well it fits

    @property
    def y_totals(self) -> Totals:
        """Totals whose last term is the y whose squared errors were minimized."""
        return self.model.totals

    @property
    def tss(self) -> Ratio:
        """The total sum of squares: about the mean, or about an intercept that is not fitted."""
        totals = self.solution.totals
        y = totals.terms.y
        return totals.centred(y, y) if 0 in self.solution.fitted else totals.total(y, y)

    @property
    def sse(self) -> Quantity:
        return self.solution.sse

    @cached_property
    def s2(self) -> Quantity:
        """s², the variance of a reading of weight 1. With known σ, the weights make it 1."""
        return ONE if self.model.known_sigma else self.per_degree(self.solution.sse)

    @property
    def se(self) -> float:
        return standard_error(self.solution.sse, self.y_totals.total(0, 0))

    @property
    def residual_sd(self) -> float:
        return sqrt(self.per_degree(self.sse))

    @property
    def r(self) -> float:
        totals = self.model.totals
        totals.require_yy()
        # The sums are integers over common denominators, which cancel in r and so are not needed.
        (n, sum_x, sum_y, sum_xx, sum_xy, sum_yy), _ = totals.line_sums()
        r = correlation(n, sum_x, sum_y, sum_xx, sum_xy, sum_yy)
        if rule.is_nearly_constant(n, sum_x, sum_xx) or rule.is_nearly_constant(n, sum_y, sum_yy):
            return nan if self.is_constant(X) or self.is_constant(totals.terms.y) else r
        return r

    @property
    def r_squared(self) -> float:
        return nan if self.y_is_constant else r_squared(self.solution.sse, self.tss)

    @property
    def adjusted_r_squared(self) -> float:
        """1 − (SSE / df_resid) / (TSS / df_total)."""
        if self.y_is_constant:
            return nan
        df_total = self.df_model + self.df_resid
        return r_squared(self.per_degree(self.solution.sse), self.tss / df_total)

    @property
    def f(self) -> Quantity:
        """F = ((TSS − SSE) / df_model) / s²."""
        if self.y_is_constant and not self.model.known_sigma:
            return UNDEFINED
        return (self.tss - self.solution.sse) / self.df_model / self.s2

    @property
    def f_p_value(self) -> float:
        return self.tail(self.f, self.df_model)

    @property
    def chi2(self) -> float:
        """With the weights 1/σ², SSE is χ²."""
        return float(self.solution.sse) if self.model.known_sigma else nan

    @property
    def chi2_p_value(self) -> float:
        """χ² / df is F on df and infinitely many degrees of freedom."""
        if not self.model.known_sigma:
            return nan
        return self.tail(self.per_degree(self.solution.sse), self.df_resid)

    def criterion(self, penalty: float) -> float:
        """−2·ln(likelihood) + penalty·parameters, which is AIC for a penalty of 2."""
        model, k = self.model, len(self.solution.fitted)
        if model.known_sigma:
            return self.chi2 + penalty * k
        log_weights = model.log_weights if self.y_totals.is_weighted else 0.0
        if log_weights is None:
            return nan
        if self.residuals_are_rounding:
            return -inf
        n = model.totals.n
        log_variance = (self.solution.sse / n).settle(ln)
        parameters = k + 1  # The scatter σ was estimated too.
        return n * (log(2 * pi) + 1 + log_variance) - log_weights + penalty * parameters

    # How sure the coefficients are

    def covariance(self, i: int, j: int) -> Quantity:
        """s²·(XᵀWX)⁻¹ᵢⱼ, or 0 for a coefficient that is fixed."""
        if i in self.solution.fitted and j in self.solution.fitted:
            return self.s2 * self.solution.inverse(i, j)
        return ZERO

    @cached_property
    def variances(self) -> dict[int, Quantity]:
        return {k: self.covariance(k, k) for k in self.listed}

    @property
    def coefficient_stderr(self) -> tuple[float, ...]:
        return tuple(map(sqrt, self.variances.values()))

    @property
    def t_values(self) -> tuple[float, ...]:
        """t = b / √variance."""
        return self._test_each(over_root)

    @property
    def p_values(self) -> tuple[float, ...]:
        """Both tails of t are the upper tail of t², which is F with one degree of freedom."""
        return self._test_each(lambda b, variance: self.tail(b * b / variance, 1))

    def _test_each(self, test: Callable[[Quantity, Quantity], float]) -> tuple[float, ...]:
        b, fitted, untestable = self.solution.coefficient, self.solution.fitted, self.untestable
        return tuple(
            [
                test(b(k), variance) if k in fitted and k not in untestable else nan
                for k, variance in self.variances.items()
            ]
        )

    def coefficient_intervals(self, level: object) -> tuple[Interval, ...]:
        b, t = self.solution.coefficient, self.critical_t(level)
        return tuple(
            interval(b(k), variance, t if k in self.solution.fitted else ZERO)
            for k, variance in self.variances.items()
        )

    def table(self, level: object) -> list[TableRow]:
        figures = self.coefficients, self.coefficient_stderr, self.t_values, self.p_values
        return [
            TableRow(term=term, coefficient=b, stderr=stderr, t=t, p=p, low=low, high=high)
            for term, b, stderr, t, p, (low, high) in zip(
                self.terms, *figures, self.coefficient_intervals(level)
            )
        ]

    def matrix(self, entry: Callable[[int, int], Quantity]) -> tuple[tuple[float, ...], ...]:
        """A symmetric matrix over the listed terms, of which only one half is worked out."""
        listed, rows = self.listed, range(len(self.listed))
        lower = [[float(entry(listed[i], j)) for j in listed[: i + 1]] for i in rows]
        return tuple(tuple(lower[max(i, j)][min(i, j)] for j in rows) for i in rows)

    # How sure a value is

    def variance_at(self, unscaled_variance: Quantity, reading_variance: Ratio) -> Quantity:
        """The variance of a fitted value minus a reading. Both arguments are in units of s²."""
        return self.s2 * (unscaled_variance + reading_variance)

    def interval_at(
        self, value: Quantity, unscaled_variance: Quantity, reading_variance: Ratio, t: Ratio
    ) -> Interval:
        return interval(value, self.variance_at(unscaled_variance, reading_variance), t)

    # The distributions

    def tail(self, f: Quantity, df: int) -> float:
        """The chance of an F this large, on `df` and `df_s2` degrees of freedom."""
        return f_tail(f, df, self.df_s2)

    def critical_t(self, level: object) -> Ratio:
        """How many standard errors an interval of this level reaches each way."""
        chance, df_s2 = read_level(level), self.df_s2
        return to_ratio(t_quantile(chance, df_s2)) if df_s2 else UNDEFINED

    # Float rounding, by the rule in rounding.py

    @property
    def rounding_ss_of_y(self) -> Ratio:
        return rule.rounding_ss_of_term(self.y_totals, self.y_totals.terms.y)

    @cached_property
    def rounding(self) -> Rounding:
        try:
            rounding_ss = rule.rounding_ss_of_fit(
                self.model, self.solution, self.tss, self.rounding_ss_of_y
            )
        except FitError:  # Sums that were typed in may lack Σy², or fit no real data.
            rounding_ss = ZERO
        return Rounding(self.solution, rounding_ss)

    def _is_far_above_rounding(self, sum_of_squares: Quantity) -> bool:
        """Whether a sum of squares is too large to be rounding, by a quick test against Σy².

        It spares most fits the slower estimate in rounding.py.
        """
        totals = self.solution.totals
        y = totals.terms.y
        return (
            not self.model.fixed_intercept and totals.total(y, y) * rule.NEGLIGIBLE < sum_of_squares
        )

    @property
    def residuals_are_rounding(self) -> bool:
        return not self._is_far_above_rounding(self.solution.sse) and self.rounding.is_perfect

    @property
    def s2_is_rounding(self) -> bool:
        """Whether a test would be measured against rounding, and not against real scatter or σ."""
        return not self.model.known_sigma and self.residuals_are_rounding

    @property
    def untestable(self) -> Sequence[int]:
        """The terms whose t would be one rounding error over another."""
        return self.rounding.zero_terms if self.s2_is_rounding else ()

    @property
    def y_is_constant(self) -> bool:
        """Whether the total sum of squares is only rounding, which leaves nothing to explain."""
        tss = self.tss
        if self._is_far_above_rounding(tss):
            return False
        return not tss or rule.is_only_rounding(tss, self.rounding_ss_of_y, self.model)

    def is_constant(self, term: int) -> bool:
        """Whether a term has the same value at every point, exactly or but for rounding."""
        totals = self.model.totals
        variation, rounding_ss = totals.centred(term, term), rule.rounding_ss_of_term(totals, term)
        return not variation or rule.is_only_rounding(variation, rounding_ss, self.model)

    @cached_property
    def without_rounding(self) -> Self:
        """This analysis as the reports show it, with 0 for what is only rounding."""
        rounding, refitted = self.rounding, self.solution
        if rounding.hidden_terms:
            kept = [k for k in self.solution.fitted if k not in rounding.zero_terms]
            refitted = self.solve(kept)
        shown = copy(self)
        shown.solution = WithoutRounding(rounding, refitted)
        for cached in ("s2", "variances"):  # These must be worked again from the new solution.
            vars(shown).pop(cached, None)
        return shown


def interval(centre: Quantity, variance: Quantity, t: Ratio) -> Interval:
    """The interval centre ± t·√variance."""
    half_width = t * variance.settle(Ratio.root)
    return Interval(float(centre - half_width), float(centre + half_width))
