"""Totals to a matrix and a right-hand side.

SSE = Σw(y − Σ bⱼtⱼ)² is least where its derivative by each bᵢ is zero:

    Σⱼ (Σw·tᵢ·tⱼ)·bⱼ = Σw·tᵢ·y        for each term tᵢ
"""

from __future__ import annotations

from collections import namedtuple

from ._limits import MAX_WORK, elimination_work
from .elimination import clear_column
from .errors import FitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fractions import Fraction

    from ._shape import Shape
    from ._totals import Totals
    from ._types import Matrix

__all__ = ["NormalEquations"]


class NormalEquations(namedtuple("NormalEquations", "matrix rhs")):
    """The system matrix · coefficients = rhs, as tuples of Fractions.

    >>> import lsfit
    >>> equations = lsfit.fit_line([0, 1, 2], [1, 3, 5]).sums.normal_equations()
    >>> equations.rhs
    (Fraction(9, 1), Fraction(13, 1))
    >>> lsfit.solve(*equations)
    (Fraction(1, 1), Fraction(2, 1))
    """

    __slots__ = ()
    matrix: tuple[tuple[Fraction, ...], ...]
    rhs: tuple[Fraction, ...]


def fitted_terms(shape: Shape, degree: int, intercept: bool) -> range:
    """The terms that get a coefficient."""
    terms = range(0 if intercept else 1, (shape.predictors or degree) + 1)
    if not terms:
        raise FitError("degree 0 without an intercept leaves nothing to fit: raise the degree")
    return terms


def exact_equations(totals: Totals, terms: range) -> NormalEquations:
    return NormalEquations(
        tuple(tuple(totals.total(i, j).fraction() for j in terms) for i in terms),
        tuple(totals.total(i, totals.shape.y).fraction() for i in terms),
    )


def integer_equations(totals: Totals, terms: range) -> Matrix:
    """The equations of the scaled variables, each row ending in its right-hand side."""
    values, index = totals.values, totals.shape.index
    columns = [*terms, totals.shape.y]
    return [[values[index[i][j]] for j in columns] for i in terms]


def check_possible(totals: Totals) -> None:
    """Refuse totals that no n points could give.

    A sum of squares cannot be negative, and every pivot of the matrix of totals
    is one: in turn Σw, the variance of x, ..., SSE. At most n can be nonzero.
    """
    rows = integer_equations(totals, range(totals.shape.y + totals.has_yy))
    weight = rows[0][0]
    if totals.n > 0:
        possible = weight > 0 and _pivots_are_possible(rows, totals.n)
    else:
        possible = totals.n == 0 and not any(map(any, rows))
    if not possible:
        raise FitError(
            "that would leave sums that no data could give (a negative count, weight, variance "
            "or SSE): remove only points that were added, with the same values and weights"
        )


def _pivots_are_possible(rows: Matrix, n: int) -> bool:
    size = len(rows)
    if size > 4 and elimination_work([rows[k][k].bit_length() for k in range(size)]) > MAX_WORK:
        return all(rows[0][0] * rows[k][k] >= rows[0][k] ** 2 for k in range(size))  # variances
    previous, rank = 1, 0
    for k, row in enumerate(rows):
        if row[k] > 0:
            clear_column(rows, k, previous, symmetric=True)
            previous, rank = row[k], rank + 1
        elif any(row[k:]):
            return False
    return rank <= n
