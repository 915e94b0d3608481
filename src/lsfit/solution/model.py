"""What is to be fitted: the totals, and the user's choices."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from .._exact.ratio import ZERO, Ratio
from .._exact.scales import trimmed
from .._exact.terms import Names
from .._exact.totals import Totals
from .._exact.transforms import shifted
from .._input.basis import Basis
from ..errors import FitError, SingularError
from . import FixedIntercept, Solution
from .determinacy import check_determined, collinearity_error, too_few_x
from .exact import DependentTermsError, ExactSolution, LineSolution

if TYPE_CHECKING:
    from .enclosed import AnySolution

_LINE = range(2)  # The fitted terms of a straight line are 1 and x.
SHORTEST_ENCLOSED: float = 7  # With fewer unknowns, exact elimination is the quicker solver.
# With fewer unknowns, dividing needless factors out of the totals costs more time than it saves.
_SHORTEST_TRIMMED = 5


class Model(NamedTuple):
    """The totals of some points, with the user's choices of how to fit them.

    `degree` may be below that of the totals. `fixed_intercept` is None if the intercept is to be
    fitted. `names` are set only if the user gave the predictors names of their own.
    `known_sigma` says that the weights are 1/σ² itself, and not merely in proportion to it, and
    `sigma` is that σ if it is one number. `basis` holds the functions of x whose values are the
    predictors. `log_weights` is Σ ln w, if the weights were seen one by one.
    """

    totals: Totals
    degree: int
    fixed_intercept: Ratio | None = None
    names: Names | None = None
    known_sigma: bool = False
    sigma: Ratio | None = None
    basis: Basis | None = None
    log_weights: float | None = None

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
        """The least-squares solution for these terms, or a SingularError if there is none.

        Unless `exactly` is true, a large model is solved approximately. Each quantity then comes
        as two bounds, which are narrowed until they round to the same float.
        """
        totals, count = self.totals, len(fitted)
        if totals.n < count:
            raise self._too_few(f"the data have only {totals.n}")
        if self.fixed_intercept:  # Subtract it from y, the last variable, and fit what is left.
            lowered = self._replace(
                totals=shifted(totals, {totals.terms.x_count + 1: self.fixed_intercept}),
                fixed_intercept=ZERO,
            )
            return FixedIntercept(lowered.solve(fitted, exactly=exactly), self.fixed_intercept)
        solution: AnySolution
        try:
            if fitted == _LINE:
                solution = LineSolution(totals, fitted)
            elif count < SHORTEST_ENCLOSED or exactly:
                shortened = trimmed(totals, always=True) if count >= _SHORTEST_TRIMMED else totals
                solution = ExactSolution(shortened, fitted)
            else:
                from .enclosed import solve_large, starting_bits  # Few programs need it.

                solution = solve_large(totals, fitted, starting_bits(self.degree))
            while not solution.is_surely_determined:
                check_determined(solution, self.x_names)
                if isinstance(solution, ExactSolution) or solution.is_proved:
                    break
                # The approximate inverse had too few bits to bound its error, so double them.
                solution = solution.finer
        except DependentTermsError as error:
            if totals.terms.predictors:
                raise collinearity_error(totals, error.terms, self.x_names) from None
            raise self._too_few(f"the data have {error.count}") from None
        return solution

    def _too_few(self, shortfall: str) -> SingularError:
        count = len(self.fitted)
        if self.totals.terms.predictors:
            return SingularError(f"{count} coefficients need {count} points, but {shortfall}")
        return too_few_x(self.degree, count, shortfall)
