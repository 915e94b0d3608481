"""Totals to a matrix and a right-hand side.

SSE = Σw(y − Σ bⱼtⱼ)² is least where its derivative by each bᵢ is zero:

    Σⱼ (Σw·tᵢ·tⱼ)·bⱼ = Σw·tᵢ·y        for each term tᵢ

Here they are in Fractions, for users. A fit solves the same matrix in integers: `Totals.matrix`.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .totals import Totals


class NormalEquations(NamedTuple):
    """The system matrix · coefficients = rhs.

    >>> import lsfit
    >>> equations = lsfit.fit_line([0, 1, 2], [1, 3, 5]).sums.normal_equations()
    >>> equations.rhs
    (Fraction(9, 1), Fraction(13, 1))
    >>> lsfit.solve(*equations)
    (Fraction(1, 1), Fraction(2, 1))
    """

    matrix: tuple[tuple[Fraction, ...], ...]
    rhs: tuple[Fraction, ...]


def normal_equations(totals: Totals, fitted: Sequence[int]) -> NormalEquations:
    """One equation for each term that gets a coefficient."""
    return NormalEquations(
        matrix=tuple(tuple(totals.total(i, j).fraction() for j in fitted) for i in fitted),
        rhs=tuple(totals.total(i, totals.terms.y).fraction() for i in fitted),
    )
