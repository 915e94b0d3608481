"""The solved normal equations, and the exact quantities that every figure is made of."""

from __future__ import annotations

from itertools import product
from operator import mul

from ._cached import cached_property
from ._collinearity import collinear_columns, collinearity_error
from ._distributions import t_quantile
from ._rounding import UNDEFINED, Ratio
from .elimination import Solution, ZeroPivotError, adjugate, back_substitute, eliminate
from .errors import FitError, SingularError
from .line import line_adjugate, solve_line
from .normal_equations import fitted_terms, integer_equations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._totals import Totals
    from ._types import Matrix, Pair


class Model:
    """A least-squares solution. Coefficient k is exactly numerators[k] / denominator.

    `names` are the predictors' names if the user gave any, and `labels` are those
    of the DataFrame that they came from.
    """

    def __init__(
        self,
        totals: Totals,
        degree: int,
        intercept: bool,
        names: tuple[str, ...] | None = None,
        labels: tuple[str, ...] | None = None,
    ) -> None:
        shape = totals.shape
        self.totals = totals = totals.trimmed() if shape.y > 4 else totals
        self.shape = shape
        self.degree = degree
        self.intercept = intercept
        self.is_line = degree == 1 and intercept and shape.predictors is None  # has a closed form
        self.given_names = names
        self.labels = labels
        self.terms = fitted_terms(shape, degree, intercept)
        self.df_resid = totals.n - len(self.terms)
        self.solution = solution = self._solve()

        # The solution is for the scaled variables. Undo the scaling.
        self.scales = scales = shape.terms(totals.scales)
        unknowns = solution.numerators if intercept else [0, *solution.numerators]
        self.numerators = [*map(mul, unknowns, scales)]
        self.denominator = solution.determinant * scales[-1]
        if self.denominator < 0:  # rounded totals can do this
            self.numerators = [-numerator for numerator in self.numerators]
            self.denominator = -self.denominator

    @property
    def names(self) -> tuple[str, ...]:
        return self.given_names or tuple(self.shape.names[1:-1])

    @property
    def is_weighted(self) -> bool:
        return self.totals.values[0] != self.totals.n * self.totals.scales[0]

    def _solve(self) -> Solution:
        if self.df_resid < 0:
            raise self._undetermined(f"the data have only {self.totals.n}")
        rows = [] if self.is_line else integer_equations(self.totals, self.terms)
        diagonal = [row[k] for k, row in enumerate(rows)] if self.shape.x_count > 1 else []
        try:
            if self.is_line:
                return solve_line(*self.shape.line(self.totals.values))
            solution = eliminate(rows, symmetric=True)
        except ZeroPivotError as error:
            if self.shape.predictors is None:
                raise self._undetermined(f"the data have {error.column}") from None
            combination = [*back_substitute(rows, error.column), 1]
            collinear = [k for k, multiple in enumerate(combination) if multiple]
        else:
            collinear = diagonal and collinear_columns(diagonal, solution, int(self.intercept))
        if collinear:
            raise collinearity_error([self.terms[k] for k in collinear], self.names)
        return solution

    def _undetermined(self, shortfall: str) -> SingularError:
        count = len(self.terms)
        if self.shape.predictors is not None:
            return SingularError(f"{count} coefficients need {count} points, but {shortfall}")
        values = "x value" if self.intercept else "nonzero x value"
        needs = f"{count} distinct {values}s" if count > 1 else f"one {values}"
        return SingularError(f"a degree-{self.degree} fit needs {needs}, but {shortfall}")

    def coefficient(self, k: int) -> Ratio:
        return Ratio(self.numerators[k], self.denominator)

    @property
    def weight(self) -> Ratio:
        """Σw, which is N without weights."""
        return Ratio(self.totals.values[0], self.totals.scales[0])

    def mean(self, i: int) -> Ratio:
        """Σwt / Σw, for term i."""
        values = self.totals.values
        return Ratio(values[self.shape.index[0][i]], values[0] * self.scales[i])

    def spread(self, i: int, j: int) -> int:
        """N·Σtᵢtⱼ − Σtᵢ·Σtⱼ, for the scaled terms i and j."""
        values, index = self.totals.values, self.shape.index
        spread = values[0] * values[index[i][j]] - values[index[0][i]] * values[index[0][j]]
        if i == j:
            if i == self.shape.y:
                self.totals.require_yy()
            if spread < 0:
                raise impossible("a negative variance")
        return spread

    def variance(self, i: int) -> Ratio:
        """Σw(t − t̄)² / Σw, for term i."""
        return Ratio(self.spread(i, i), (self.totals.values[0] * self.scales[i]) ** 2)

    @cached_property
    def sse(self) -> Ratio:
        """Σw(y − f(x))², which the normal equations reduce to Σy² − Σ bₖ·Σtₖy."""
        self.totals.require_yy()
        self._require_positive_pivots()
        values, solution, with_y = self.totals.values, self.solution, self.shape.index[-1]
        sse = values[-1] * solution.determinant
        for k, numerator in zip(self.terms, solution.numerators):
            sse -= numerator * values[with_y[k]]
        if sse < 0:
            raise impossible("a negative SSE")
        return Ratio(sse, solution.determinant * self.totals.scales[0] * self.scales[-1] ** 2)

    @cached_property
    def unexplained(self) -> Ratio:
        """SSE / TSS, where TSS is Σw(y − ȳ)², or Σwy² without an intercept."""
        y = self.shape.y
        tss = self.variance(y) * self.weight if self.intercept else self.totals.total(y, y)
        return self.sse / tss

    @cached_property
    def residual_variance(self) -> Ratio:
        """s² = SSE / (n − coefficients)."""
        sse = self.sse
        return sse / self.df_resid if self.df_resid else UNDEFINED

    @cached_property
    def _adjugate(self) -> Matrix:
        self._require_positive_pivots()
        if self.is_line:
            n, sum_x, _, sum_xx, _ = self.shape.line(self.totals.values)
            return line_adjugate(n, sum_x, sum_xx)
        return adjugate(self.solution)

    def inverse(self, i: int, j: int) -> Ratio:
        """Entry i, j of (XᵀWX)⁻¹. It is 0 for an intercept that is not fitted."""
        first = self.terms[0]
        if i < first or j < first:
            return Ratio(0)
        scale = self.totals.scales[0] * self.scales[i] * self.scales[j]
        return Ratio(self._adjugate[i - first][j - first] * scale, self.solution.determinant)

    # s² is an integer over determinant·df·(the scales of w and y²), most of which cancels below.

    def coefficient_covariance(self, i: int, j: int) -> Ratio:
        """s²·(XᵀWX)⁻¹."""
        first = self.terms[0]
        if i < first or j < first:
            return Ratio(0)
        top = self.residual_variance.numerator * self._adjugate[i - first][j - first]
        return Ratio(top * (self.scales[i] * self.scales[j]), self.denominator**2 * self.df_resid)

    def t_squared(self, k: int) -> Ratio:
        """t² = bₖ² / (s²·(XᵀWX)⁻¹ₖₖ)."""
        row = k - self.terms[0]
        if row < 0:
            return UNDEFINED
        below = self.residual_variance.numerator * self._adjugate[row][row]
        return Ratio(self.solution.numerators[row] ** 2 * self.df_resid, below)

    def critical_t(self, level: Pair) -> Ratio:
        """How many standard errors an interval of this level reaches each way."""
        if not self.df_resid:
            return UNDEFINED
        return Ratio(*t_quantile(level, self.df_resid).as_integer_ratio())

    def powers_at(self, top: int, bottom: int) -> list[int]:
        """The terms at x = top / bottom, all times entry 0, which stands for 1."""
        return [top**k * bottom ** (self.degree - k) for k in range(self.degree + 1)]

    def fitted(self, terms: list[int]) -> Ratio:
        """f(x) = Σ bₖtₖ."""
        return Ratio(sum(map(mul, self.numerators, terms)), self.denominator * terms[0])

    def leverage(self, terms: list[int]) -> Ratio:
        """tᵀ(XᵀWX)⁻¹t. Times s², it is the variance of f(x)."""
        form = sum(terms[i] * terms[j] * entry for i, j, entry in self._leverage_form)
        return Ratio(form, self.solution.determinant * terms[0] ** 2)

    @cached_property
    def _leverage_form(self) -> list[tuple[int, int, int]]:
        """The inverse's numerators, with like products such as x·x³ and x²·x² collected."""
        form: dict[int, tuple[int, int, int]] = {}
        for i, j in product(self.terms, repeat=2):
            like = self.shape.index[i][j]
            *_, so_far = form.get(like, (i, j, 0))
            form[like] = i, j, so_far + self.inverse(i, j).numerator
        return list(form.values())

    def _require_positive_pivots(self) -> None:
        for k, row in enumerate(self.solution.triangle):
            if row[k] < 0:
                raise impossible("a negative variance")


def impossible(what: str) -> FitError:
    return FitError(
        f"these totals give {what}, which no data can: if they were rounded, pass more digits"
    )
