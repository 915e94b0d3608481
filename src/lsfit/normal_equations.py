"""Step 2, the normal equations: the sums, set out as a matrix.

For the quadratic y = b₀ + b₁x + b₂x², they are

    N     Σx    Σx²  |  Σy
    Σx    Σx²   Σx³  |  Σxy
    Σx²   Σx³   Σx⁴  |  Σx²y

In general, SSE = Σw(y − Σ bⱼtⱼ)² is least where its derivative by each coefficient bᵢ is zero:

    Σⱼ (Σw·tᵢ·tⱼ)·bⱼ = Σw·tᵢ·y        for each term tᵢ, such as 1, x and x²
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ._exact.ratio import Matrix
from ._exact.totals import Totals


class ScaledMatrix(NamedTuple):
    """Sums as integers. Entry i, j stands for rows[i][j] / (weight_scale·scales[i]·scales[j])."""

    rows: Matrix
    scales: list[int]
    weight_scale: int


def normal_matrix(totals: Totals, fitted: Sequence[int]) -> ScaledMatrix:
    """The matrix of the normal equations, with one row and one column for each fitted term.

    y is added as a last term. Its column is the right-hand side. Its row is no equation, but
    keeps the matrix symmetric and ends in Σy², which SSE needs.

    >>> from lsfit._exact.terms import LINE
    >>> totals = Totals(LINE, 5, [1, 1, 1], [5, 20, 20, 140, 121, 110])
    >>> normal_matrix(totals, [0, 1]).rows
    [[5, 20, 20], [20, 140, 121], [20, 121, 110]]
    """
    terms = [*fitted, totals.terms.y]
    rows = [totals.scaled_sums(i, terms) for i in terms]  # Entry i, j is Σw·tᵢ·tⱼ.
    return ScaledMatrix(rows, totals.term_scales(terms), totals.weight_scale)


class NormalEquations(NamedTuple):
    """The system matrix · coefficients = rhs, in Fractions, as users get it.

    >>> import lsfit
    >>> equations = lsfit.fit_line([0, 1, 2], [1, 3, 5]).sums.normal_equations()
    >>> equations.rhs
    (Fraction(9, 1), Fraction(13, 1))
    >>> lsfit.solve(*equations)
    (Fraction(1, 1), Fraction(2, 1))
    """

    matrix: tuple[tuple[Fraction, ...], ...]
    rhs: tuple[Fraction, ...]


def in_fractions(matrix: ScaledMatrix) -> NormalEquations:
    """The same equations, with the scales divided out."""
    rows, scales, weight_scale = matrix
    equations = [
        [Fraction(entry, weight_scale * row_scale * scale) for entry, scale in zip(row, scales)]
        for row, row_scale in zip(rows[:-1], scales)
    ]
    return NormalEquations(
        matrix=tuple(tuple(row[:-1]) for row in equations), rhs=tuple(row[-1] for row in equations)
    )
