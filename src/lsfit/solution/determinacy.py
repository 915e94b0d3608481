"""Whether the data determine a fit. Its two rules are the only tolerances in the arithmetic.

Exact arithmetic would gladly fit the rounding errors of x = 0.3 beside 0.1 + 0.2, or of
x2 = 3 * x1 computed in floats, and give coefficients near 1e15. So these are refused.
"""

from .._exact.ratio import Ratio
from .._exact.scales import denominator_of_square
from .._exact.terms import Names, X
from .._exact.totals import Totals
from ..errors import SingularError
from .enclosed import AnySolution
from .exact import THRESHOLD_BITS, ExactSolution

_INVOLVED_BITS = 20  # leaving out an involved column worsens the reproduction 2²⁰ times or more


def check_determined(solution: AnySolution, names: Names) -> None:
    if solution.totals.terms.x_count == 1:
        _check_distinct_x(solution)
    elif collinear := _collinear_terms(solution):
        raise collinearity_error(solution.totals, collinear, names)


def _check_distinct_x(solution: AnySolution) -> None:
    """Let β be the ratio of two successive pivots. For a line, it is the variance of x.

    It is only rounding if β ≤ 2⁻¹⁰⁰·mean(x²). Integers, which have none, keep β above 2⁻³⁰.
    """
    totals, fitted = solution.totals, solution.fitted
    if denominator_of_square(totals, X) < 2**10 and isinstance(solution, ExactSolution):
        return  # whole numbers, so a small β comes from the weights
    rounding = totals.total(X, X) / totals.total(0, 0) / 2**100
    for k in range(1, len(fitted)):
        beta = abs(solution.rough_pivot(k) / solution.rough_pivot(k - 1))
        if not beta > rounding and beta < Ratio(1, 2**30):
            heavy = ", or spread the weights less widely" if totals.is_weighted else ""
            raise too_few_x(
                fitted[-1],
                len(fitted),
                f"the data have {k}, as x values that differ only by float rounding count as "
                f"one: if the differences are real, subtract an offset from x{heavy}",
            )


def _collinear_terms(solution: AnySolution) -> list[int]:
    """The terms involved in a collinearity, if any.

    With G = XᵀWX, the share of predictor j's sum of squares that the other columns cannot
    reproduce is 1 / (Gⱼⱼ·(G⁻¹)ⱼⱼ). A share of 2⁻⁹⁰, or 2⁻⁴⁵ in size, is rounding.
    """
    total, inverse, fitted = solution.totals.total, solution.rough_inverse, solution.fitted
    reproduced = [
        j
        for j, term in enumerate(fitted)
        if not abs(total(term, term) * inverse(j, j)) < 1 << THRESHOLD_BITS
    ]
    if not any(fitted[j] for j in reproduced):  # The rule is for predictors, not the intercept.
        return []

    def takes_part(k: int, j: int) -> bool:
        # 1 − ρ² is tiny, for the partial correlation ρ of the two columns.
        rho_squared = inverse(j, k) * inverse(j, k) / (inverse(j, j) * inverse(k, k))
        return not 1 - rho_squared > Ratio(1, 1 << _INVOLVED_BITS)

    return [term for k, term in enumerate(fitted) if any(takes_part(k, j) for j in reproduced)]


def too_few_x(degree: int, count: int, shortfall: str) -> SingularError:
    values = "x value" if count > degree else "nonzero x value"
    needs = f"{count} distinct {values}s" if count > 1 else f"one {values}"
    return SingularError(f"a degree-{degree} fit needs {needs}, but {shortfall}")


def collinearity_error(totals: Totals, terms: list[int], names: Names) -> SingularError:
    """The error for these collinear terms, of which 0 is the intercept."""
    *others, last = [repr(names[term - 1]) for term in terms if term]
    if not others and not totals.total(terms[-1], terms[-1]):
        return SingularError(f"the predictor {last} is all zeros: drop it")
    if not others:
        return SingularError(
            f"the predictor {last} is constant, exactly or to within float rounding, and the "
            "intercept is fitted already: drop it, or subtract a large offset from its column"
        )
    return SingularError(
        f"the predictors {', '.join(others)} and {last} are collinear"
        f"{' with the intercept' if 0 in terms else ''}, exactly or to within float rounding: "
        "drop one predictor, subtract a large offset from its column, or use fit_polynomial for "
        "powers of one x"
    )
