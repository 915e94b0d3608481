"""Which model is better, and whether its predictors repeat one another. All from the sums."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from math import inf, log, nan, pi
from typing import NamedTuple

from .._exact.ratio import Ratio
from .._input.numbers import shown
from ..errors import FitError
from ..solution.model import Model
from ..statistics.distributions import log_ratio
from .figures import Figures


class Comparison(NamedTuple):
    """The F test of `df` added terms. A small p says that they are needed."""

    f: float
    df: int
    p: float


class Choosing(Figures):
    @property
    def aic(self) -> float:
        """Akaike's criterion, as R's AIC: −2·ln(likelihood) + 2·parameters. Lower is better."""
        return self._criterion(2)

    @property
    def bic(self) -> float:
        """Schwarz's criterion, as R's BIC: −2·ln(likelihood) + ln(n)·parameters."""
        return self._criterion(log(self.n))

    def _criterion(self, penalty: float) -> float:
        k, n = len(self._solution.fitted), self.n
        if self._model.known_sigma:
            return self.chi2 + penalty * k
        log_variance = (self._solution.sse / n).settle(_log)
        return n * (log(2 * pi) + 1 + log_variance) + penalty * (k + 1)  # σ is a parameter too

    @cached_property
    def variance_inflation(self) -> tuple[float, ...]:
        """1 / (1 − R²) of each term on the others, or Sⱼⱼ·(XᵀWX)⁻¹ⱼⱼ; nan for the intercept."""
        totals, inverse = self._solution.totals, self._solution.inverse
        squares = totals.centred if 0 in self._solution.fitted else totals.total
        return (nan, *[float(squares(j, j) * inverse(j, j)) for j in self._indices[1:]])

    def compare(self, smaller: Figures) -> Comparison:
        """Test the terms that this fit adds to a smaller one: F = (drop in SSE / df) / s².

        >>> import lsfit
        >>> x, y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]
        >>> lsfit.fit_polynomial(x, y, 2).compare(lsfit.fit_line(x, y))
        Comparison(f=38.486..., df=1, p=0.00843...)
        """
        if not isinstance(smaller, Figures):
            raise TypeError(f"smaller is {shown(smaller)}: pass a Fit (for a CurveFit, its line)")
        df = smaller.df_resid - self.df_resid
        _check_nested(smaller._model, self._model, df)
        f = (smaller._solution.sse - self._solution.sse) / df / self._s2
        return Comparison(float(f), df, self._tail(f, df))


def _log(value: Ratio) -> float:
    return log_ratio(value.numerator, value.denominator) if value > 0 else -inf


def _check_nested(small: Model, large: Model, df: int) -> None:
    ours, theirs = small.totals, large.totals
    y, big_y = ours.terms.y, theirs.terms.y
    if (
        ours.n != theirs.n
        or small.known_sigma != large.known_sigma
        or any(
            ours.total(i, j) != theirs.total(k, m)
            for i, j, k, m in [(0, 0, 0, 0), (0, y, 0, big_y), (y, y, big_y, big_y)]
        )
    ):
        raise FitError(
            "the two fits are not of the same points: fit both to the same y, with the same "
            "weights or sigma, and drop the same rows"
        )
    if df < 1:
        raise FitError("smaller must have fewer coefficients: call compare on the larger fit")
    intercepts_nest = (
        large.fixed_intercept is None or large.fixed_intercept == small.fixed_intercept
    )
    if not intercepts_nest or next(_matches(small, large, [0]), None) is None:
        raise FitError(
            "the models are not nested: each term of smaller must be a term of this fit too. "
            "To choose between other models, use aic"
        )


def _matches(small: Model, large: Model, found: list[int]) -> Iterator[list[int]]:
    """Ways to give each of the small model's terms a term of the large one with the same totals."""
    i, ours, theirs = len(found), small.totals, large.totals
    if i == small.size:
        yield found
        return
    for k in range(1, large.size):
        partners = [(ours.terms.y, theirs.terms.y), (i, k)]
        if all(
            ours.total(i, j) == theirs.total(k, m) for j, m in chain(partners, enumerate(found))
        ):
            yield from _matches(small, large, [*found, k])
