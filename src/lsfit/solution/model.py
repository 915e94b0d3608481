"""What is to be fitted: the totals, and the user's choices."""

from collections.abc import Sequence
from typing import NamedTuple

from .._exact.ratio import ZERO, Ratio
from .._exact.scales import trimmed
from .._exact.terms import Names
from .._exact.totals import Totals
from .._exact.transforms import shifted
from .._input.basis import Basis
from ..errors import FitError, SingularError
from . import Raised, Solution
from .determinacy import check_determined, collinearity_error, too_few_x
from .enclosed import AnySolution, solve_large
from .exact import DependentTermsError, ExactSolution, LineSolution

_LINE = range(2)
SHORTEST_ENCLOSED: float = 7  # With fewer unknowns, exact elimination is the quicker solver.
_FEW = 4  # unknowns, for which shortening the totals costs more than it saves
_BITS, _BITS_A_POWER = 128, 12  # that usually settle a large system at the first try


class Model(NamedTuple):
    totals: Totals
    degree: int  # which may be below that of the totals
    fixed_intercept: Ratio | None = None  # None if it is fitted; 0 for fit_intercept=False
    names: Names | None = None  # if they are not the labels of the data
    known_sigma: bool = False  # whether the weights are 1/σ², and not just in that proportion
    sigma: Ratio | None = None  # if it is one number
    basis: Basis | None = None  # the functions of x whose values are the predictors

    @property
    def size(self) -> int:
        """The number of coefficients, counting an intercept that is not fitted."""
        return (self.totals.terms.predictors or self.degree) + 1

    @property
    def fitted(self) -> range:
        """The terms whose coefficients are estimated."""
        has_intercept = self.fixed_intercept is None
        if not has_intercept and not self.degree:
            raise FitError("degree 0 without an intercept leaves nothing to fit: raise the degree")
        return range(0 if has_intercept else 1, self.size)

    @property
    def x_names(self) -> Names:
        return self.names or self.totals.terms.x_names

    def solve(self, fitted: Sequence[int], *, exactly: bool = False) -> Solution:
        """The least-squares solution for these terms, if the data determine one."""
        totals, count = self.totals, len(fitted)
        if totals.n < count:
            raise self._too_few(f"the data have only {totals.n}")
        if self.fixed_intercept:
            lowered = self._replace(
                totals=shifted(totals, {totals.terms.x_count + 1: self.fixed_intercept}),
                fixed_intercept=ZERO,
            )
            return Raised(lowered.solve(fitted, exactly=exactly), self.fixed_intercept)
        solution: AnySolution
        try:
            if fitted == _LINE:
                solution = LineSolution(totals, fitted)
            elif count < SHORTEST_ENCLOSED or exactly:
                solution = ExactSolution(
                    trimmed(totals, always=True) if count > _FEW else totals, fitted
                )
            else:
                solution = solve_large(totals, fitted, _BITS + _BITS_A_POWER * (self.degree - 1))
            while not solution.is_surely_determined:
                check_determined(solution, self.x_names)
                if isinstance(solution, ExactSolution) or solution.is_proved:
                    break
                solution = solution.finer
        except DependentTermsError as error:
            if totals.terms.predictors:
                raise collinearity_error(totals, error.terms, self.x_names) from None
            raise self._too_few(f"the data have {fitted.index(error.terms[-1])}") from None
        return solution

    def _too_few(self, shortfall: str) -> SingularError:
        count = len(self.fitted)
        if self.totals.terms.predictors:
            return SingularError(f"{count} coefficients need {count} points, but {shortfall}")
        return too_few_x(self.degree, count, shortfall)
