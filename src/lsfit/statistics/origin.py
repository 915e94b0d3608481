"""The same fitted function, written about another origin of x."""

from collections.abc import Mapping
from fractions import Fraction

from .._exact.enclosure import Quantity
from .._exact.ratio import common_denominator
from .._exact.transforms import expansion
from ..solution import Solution


def coefficients_about(
    solution: Solution, size: int, origins: Mapping[int, Fraction]
) -> list[Quantity]:
    """The coefficients in powers of u = x − origin, for each variable that is given an origin.

    Put u + origin for x in each term and multiply out. The new coefficient of a power of u is
    then Σ bₖ·(its multiple in term k), which the solution works out as it would a fitted value.
    """
    if not origins:
        return [solution.coefficient(k) for k in range(size)]
    monomials = [solution.totals.terms.monomial(k) for k in range(size)]
    parts = [dict(expansion(monomial, origins)) for monomial in monomials]
    return [solution.value(*common_denominator([p.get(m, 0) for p in parts])) for m in monomials]
