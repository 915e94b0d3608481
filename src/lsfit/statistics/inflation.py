"""Variance inflation factors (VIF), which tell how nearly the other terms reproduce each term.

VIFⱼ = 1 / (1 − R²), where R² is that of term j fitted on the others. That comes to
Sⱼⱼ·(XᵀWX)⁻¹ⱼⱼ. The sum of squares Sⱼⱼ is about the term's mean if the others can make a
constant, and is about zero ("uncentred") if they cannot.
"""

from collections.abc import Sequence
from math import nan

from .._exact.ratio import Ratio, common_denominator, dot
from ..solution import Solution
from ..solution.exact import COLLINEAR_BITS
from .analysis import Analysis

# If fitting the constant 1 on some terms leaves an SSE below this share of Σw, they make a constant
# but for rounding. At that share, a fit would refuse an intercept beside them as collinear.
_UNEXPLAINED = Ratio(1, 2**COLLINEAR_BITS)


def variance_inflation(analysis: Analysis) -> tuple[float, ...]:
    """The VIF of each term, with nan for the intercept or for a column that stands in for it."""
    solution = analysis.solution
    totals, in_constant = solution.totals, terms_of_a_constant(solution)

    def factor(j: int) -> float:
        if j == 0 or in_constant == [j]:
            return nan
        squares = totals.centred if in_constant and j not in in_constant else totals.total
        return float(squares(j, j) * solution.inverse(j, j))

    return tuple(map(factor, analysis.listed))


def terms_of_a_constant(solution: Solution) -> Sequence[int]:
    """The fitted terms that add up to a constant, if any do.

    That may be the intercept, a column of ones, or a 0/1 column for each of some categories. They
    are found by fitting the constant 1 on the terms, with the inverse that the solution has.
    """
    totals, fitted = solution.totals, solution.fitted
    if 0 in fitted:
        return [0]
    if not totals.terms.predictors:  # Powers of x can come close to a constant, but are not one.
        return []
    weight = totals.total(0, 0)
    sums, scale = common_denominator([totals.total(0, k) for k in range(fitted[-1] + 1)])
    if weight - solution.unscaled_variance(sums, scale) > weight * _UNEXPLAINED:  # that fit's SSE
        return []

    def is_needed(j: int) -> bool:
        # Dropping term j from that fit would raise its SSE by coefficient² / (XᵀWX)⁻¹ⱼⱼ.
        row, below = common_denominator([solution.inverse(j, k).roughly() for k in fitted])
        coefficient = Ratio(dot(row, [sums[k] for k in fitted]), below * scale)
        return coefficient * coefficient > solution.inverse(j, j) * weight * _UNEXPLAINED

    return [*filter(is_needed, fitted)]
