"""The same function, written about another origin of x."""

from collections.abc import Mapping
from fractions import Fraction

from .._exact.enclosure import Quantity
from .._exact.ratio import common_denominator
from .._exact.terms import Terms
from .._exact.transforms import expansion
from ..solution import Solution


def change_of_origin(
    terms: Terms, size: int, origins: Mapping[int, Fraction]
) -> list[tuple[list[int], int]]:
    """For each new coefficient, its multiples of the old ones, and their denominator.

    The new coefficients are those of the powers of u = x − origin, for each variable that is given
    an origin. They come from putting u + origin for x in each term, and multiplying out.
    """
    monomials = [terms.monomial(k) for k in range(size)]
    parts = [dict(expansion(monomial, origins)) for monomial in monomials]
    return [common_denominator([part.get(m, 0) for part in parts]) for m in monomials]


def coefficients_about(
    solution: Solution, size: int, origins: Mapping[int, Fraction]
) -> list[Quantity]:
    """The coefficients in powers of x − origin. Each is a sum Σ bₖ·multiple, as a value is."""
    if not origins:
        return [solution.coefficient(k) for k in range(size)]
    return [solution.value(*row) for row in change_of_origin(solution.totals.terms, size, origins)]
