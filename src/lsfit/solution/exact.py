"""The normal equations solved in integers: in closed form for a line, or else by elimination.

The sums are of the variables times their scales. So the unknowns are the coefficients of those
scaled variables, each a numerator over the determinant. The methods here divide the scales out.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from math import prod

from .._exact.ratio import ZERO, Matrix, Ratio, dot
from .._exact.totals import Totals
from ..elimination import adjugate, back_substitute, eliminate, elimination_steps
from ..errors import SingularError, impossible
from ..line import solve_line
from ..normal_equations import normal_matrix
from ..se_and_r import sum_of_squared_errors
from . import Solution

# A column of X is collinear with the rest if its fit on them leaves at most 2⁻⁹⁰ of its sum of
# squares, which is 2⁻⁴⁵ of its size. That allows for 256 roundings of 2⁻⁵³ each, and lets NIST's
# hardest problem pass. `determinacy` applies the rule.
COLLINEAR_BITS = 90


class DependentTermsError(SingularError):
    """The matrix is exactly singular. `Model.solve` turns this into a message for the user.

    `terms` are the linearly dependent ones, and `count` is the position of the first zero pivot.
    """

    def __init__(self, terms: list[int], count: int) -> None:
        self.terms, self.count = terms, count


class ExactSolution(Solution):
    """The solution by Gaussian elimination."""

    def __init__(self, totals: Totals, fitted: Sequence[int]) -> None:
        self.totals, self.fitted = totals, fitted
        rows, self._scales, self._weight_scale = normal_matrix(totals, fitted)
        self._sums_with_y = rows.pop()  # This row holds Σty for each term t, and then Σy².
        diagonal = prod([row[k] for k, row in enumerate(rows)])
        pivots = eliminate(rows, symmetric=True)
        if 0 in pivots:
            raise DependentTermsError(
                [fitted[k] for k in _dependent(rows, pivots)], pivots.index(0)
            )
        self._triangle = rows
        self._numerators = back_substitute(rows, len(rows))
        self._determinant = pivots[-1] if pivots else 1
        # The determinant over the product of the diagonal is at most the share of any column's
        # sum of squares that the others cannot reproduce. Unless it is tiny, none is collinear.
        self.is_surely_determined = self._determinant << COLLINEAR_BITS > diagonal

    def coefficient(self, k: int) -> Ratio:
        if k not in self.fitted:
            return ZERO
        row, scales = self.fitted.index(k), self._scales
        return Ratio(self._numerators[row] * scales[row], self._determinant * scales[-1])

    def value(self, terms: Sequence[int], scale: int) -> Ratio:
        top = dot(self._numerators, self._scaled(terms))
        return Ratio(top, self._determinant * self._scales[-1] * scale)

    @cached_property
    def sse(self) -> Ratio:
        """Σw(y − f)², which the normal equations reduce to Σy² − Σ bₖ·Σtₖy."""
        self.totals.require_yy()
        self._require_positive_pivots()
        *sum_ty, sum_yy = self._sums_with_y
        top = sum_of_squared_errors(sum_yy * self._determinant, self._numerators, sum_ty)
        return Ratio(top, self._determinant * self._weight_scale * self._scales[-1] ** 2)

    def inverse(self, i: int, j: int) -> Ratio:
        if i not in self.fitted or j not in self.fitted:
            return ZERO
        self._require_positive_pivots()
        return self.rough_inverse(self.fitted.index(i), self.fitted.index(j))

    def unscaled_variance(self, terms: Sequence[int], scale: int) -> Ratio:
        self._require_positive_pivots()
        t = self._scaled(terms)
        top = dot(t, [dot(row, t) for row in self._adjugate])
        return Ratio(top * self._weight_scale, self._determinant * scale**2)

    # `determinacy` asks either solver for these two. Their i, j and k are positions in `fitted`.

    def rough_inverse(self, i: int, j: int) -> Ratio:
        """Entry i, j of (XᵀWX)⁻¹, which is the adjugate over the determinant. Here it is exact."""
        scale = self._weight_scale * self._scales[i] * self._scales[j]
        return Ratio(self._adjugate[i][j] * scale, self._determinant)

    def rough_pivot(self, k: int) -> Ratio:
        """Pivot k of elimination by hand: the integer pivot over the one before it, unscaled."""
        above = self._triangle[k - 1][k - 1] if k else 1
        return Ratio(self._triangle[k][k], above * self._weight_scale * self._scales[k] ** 2)

    @cached_property
    def _adjugate(self) -> Matrix:
        return adjugate(self._triangle)

    def _scaled(self, terms: Sequence[int]) -> list[int]:
        return [terms[k] * scale for k, scale in zip(self.fitted, self._scales)]

    def _require_positive_pivots(self) -> None:
        """Refuse a negative pivot. Real data give none, but rounded totals from a book can."""
        for k, row in enumerate(self._triangle):
            if row[k] < 0:
                raise impossible("a negative variance")


class LineSolution(ExactSolution):
    """A straight line, from the closed form. It holds just what elimination would have left."""

    def __init__(self, totals: Totals, fitted: Sequence[int]) -> None:
        self.totals, self.fitted = totals, fitted
        (n, sum_x, sum_y, sum_xx, sum_xy, sum_yy), scales = totals.line_sums()
        self._weight_scale, self._scales = scales[0], [1, scales[1], scales[-1]]
        self._sums_with_y = [sum_y, sum_xy, sum_yy]
        intercept, slope, determinant = solve_line(n, sum_x, sum_y, sum_xx, sum_xy)
        if not determinant:
            raise DependentTermsError([0, 1], 1)
        self._triangle = [[n, sum_x, sum_y], [0, determinant, slope]]
        self._adjugate = [[sum_xx, -sum_x], [-sum_x, n]]
        self._numerators, self._determinant = [intercept, slope], determinant
        self.is_surely_determined = determinant << COLLINEAR_BITS > n * sum_xx


def _dependent(triangle: Matrix, pivots: list[int]) -> list[int]:
    """The columns with a zero pivot, and the earlier ones of which they are combinations."""
    involved, independent = set(), list[int]()
    for k, pivot in enumerate(pivots):
        if pivot:
            independent.append(k)
            continue
        equations = [[triangle[i][j] for j in [*independent, k]] for i in independent]
        multiples = back_substitute(equations, len(independent))
        if not any(multiples):  # A column of zeros is reported on its own.
            return [k]
        involved |= {k, *compress(independent, multiples)}
    return sorted(involved)


def steps_by_hand(totals: Totals, fitted: Sequence[int]) -> Iterator[list[list[Ratio]]]:
    """The equations as one would write them by hand: at first, and after each step."""
    rows, scales, weight_scale = normal_matrix(totals, fitted)
    rows.pop()

    def entry(i: int, j: int, cleared: int) -> Ratio:
        # Once a row has had some columns cleared, it is the hand-worked row times the last pivot.
        above = rows[cleared - 1][cleared - 1] if cleared else 1
        top = rows[min(i, j)][max(i, j)] if j >= cleared else 0  # Only the upper half is kept.
        return Ratio(top, above * weight_scale * scales[i] * scales[j])

    for k in chain([-1], elimination_steps(rows, symmetric=True)):  # −1 is before any step.
        yield [[entry(i, j, min(i, k + 1)) for j in range(len(scales))] for i in range(len(rows))]
