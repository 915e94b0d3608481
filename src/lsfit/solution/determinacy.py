"""Whether the data determine a fit, once the rounding of their floats is allowed for.

In floats, 0.1 + 0.2 is not 0.3, and x2 = 3 * x1 is not quite a multiple of x1. Exact arithmetic
would fit those rounding errors as if they were data, and give coefficients near 1e15. Two rules
refuse such fits: one for the powers of a single x, and one for several predictors. Nothing else
in the solution of a linear fit has a tolerance.

Some columns of X *reproduce* another as far as its least-squares fit on them goes, and the
residuals of that fit are what is *left over*.
"""

from typing import TYPE_CHECKING

from .._exact.ratio import Ratio
from .._exact.scales import denominator_of_square
from .._exact.terms import Names, X
from .._exact.totals import Totals
from ..errors import SingularError
from .exact import COLLINEAR_BITS, ExactSolution

if TYPE_CHECKING:
    from .enclosed import AnySolution

# One rounding moves x by up to 2⁻⁵³·x. A spread of 2⁻⁵⁰·x allows for eight of them, and still
# tells apart Unix times that are 10 µs apart. This is (2⁻⁵⁰)², to compare with a variance.
_ROUNDING_VARIANCE = Ratio(1, 2**100)

# Integers have no rounding, however large they are: nanosecond times may differ by 1 in 10¹⁸. So
# a variance of this much is always real. It arises if one x in a billion differs by 1.
_INTEGER_VARIANCE = Ratio(1, 2**30)

# If Σx² has a denominator below this, x holds whole numbers, or simple fractions such as tenths.
_SIMPLE_DENOMINATOR = 2**10

# A column takes part in reproducing another if, without it, what is left over of that other
# column would have a sum of squares this many times larger: a thousand times in size.
_TAKES_PART = 2**20


def check_determined(solution: "AnySolution", names: Names) -> None:
    """Raise a SingularError if the solution rests on nothing but float rounding."""
    if solution.totals.terms.x_count == 1:
        _check_distinct_x(solution)
    elif collinear := _collinear_terms(solution):
        raise collinearity_error(solution.totals, collinear, names)


def _check_distinct_x(solution: "AnySolution") -> None:
    """The rule for one x: each coefficient needs an x value that is distinct beyond rounding.

    Pivot k is the sum of squares of what the lower powers cannot reproduce of xᵏ. Over the pivot
    before it, it has the units of x², and measures how far the data are from having only k
    distinct values. For a line, that ratio is the weighted variance of x.

    The ratio is only rounding if it is tiny beside the mean of x², and also smaller than
    integers would make it. A huge weight on one point shrinks it too, so with float x the fit
    can be refused if one weight is more than about 1e30·(spread of x / x)² times the others.
    """
    totals, fitted = solution.totals, solution.fitted
    # If x holds whole numbers or simple fractions, it has no rounding, and a tiny ratio that comes
    # from the weights is real. Without weights it can only be a true zero. ExactSolution has ruled
    # that out by now, but the approximate solver for large systems has not.
    is_unrounded = denominator_of_square(totals, X) < _SIMPLE_DENOMINATOR
    if is_unrounded and (totals.is_weighted or isinstance(solution, ExactSolution)):
        return
    rounding = totals.total(X, X) / totals.total(0, 0) * _ROUNDING_VARIANCE
    for k in range(1, len(fitted)):
        variance = abs(solution.rough_pivot(k) / solution.rough_pivot(k - 1))
        if not variance > rounding and variance < _INTEGER_VARIANCE:
            of_weights = ", or spread the weights less widely" if totals.is_weighted else ""
            raise too_few_x(
                fitted[-1],
                len(fitted),
                f"the data have {k}, as x values that differ only by float rounding count as "
                f"one: if the differences are real, subtract an offset from x{of_weights}",
            )


def _collinear_terms(solution: "AnySolution") -> list[int]:
    """The rule for several predictors: the terms that are collinear to within rounding, if any.

    Let G = XᵀWX, with the intercept's column. Fit column j on all the others, and the share of
    its sum of squares that is left over is 1 / (Gⱼⱼ·(G⁻¹)ⱼⱼ). If that is 2^-COLLINEAR_BITS or
    less, the others reproduce the column, and the fit is refused.
    """
    total, inverse, fitted = solution.totals.total, solution.rough_inverse, solution.fitted
    reproduced = [
        j
        for j, term in enumerate(fitted)
        if not abs(total(term, term) * inverse(j, j)) < 1 << COLLINEAR_BITS
    ]
    if not any(fitted[j] for j in reproduced):  # The intercept, term 0, cannot be refused alone.
        return []

    def takes_part(k: int, j: int) -> bool:
        # Let ρ be the partial correlation of the two columns, given all the rest. Leaving column
        # k out would divide the sum of squares that is left over of column j by 1 − ρ².
        rho_squared = inverse(j, k) * inverse(j, k) / (inverse(j, j) * inverse(k, k))
        return not 1 - rho_squared > Ratio(1, _TAKES_PART)

    return [term for k, term in enumerate(fitted) if any(takes_part(k, j) for j in reproduced)]


def too_few_x(degree: int, count: int, shortfall: str) -> SingularError:
    """The error for a polynomial of `count` coefficients. Without an intercept, x = 0 is no use."""
    values = "x value" if count > degree else "nonzero x value"
    needs = f"{count} distinct {values}s" if count > 1 else f"one {values}"
    return SingularError(f"a degree-{degree} fit needs {needs}, but {shortfall}")


def collinearity_error(totals: Totals, terms: list[int], names: Names) -> SingularError:
    """The error for these collinear terms. Term 0 is the intercept, and term k predictor k."""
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
