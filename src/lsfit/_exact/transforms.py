"""The totals that the same points would have with other weights or origins, from the sums alone."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import comb, lcm, prod
from typing import Any

from .ratio import Ratio
from .terms import Monomial
from .totals import Totals


def reweighted(totals: Totals, factor: Ratio) -> Totals:
    """The totals with every weight multiplied by this factor."""
    top, bottom = factor.fraction().as_integer_ratio()
    scales = [totals.weight_scale * bottom, *totals.scales[1:]]
    n_weighted = totals.n if top != bottom else totals.n_weighted
    return Totals(totals.terms, totals.n, scales, [top * v for v in totals.values], n_weighted)


def shifted(totals: Totals, origins: Mapping[int, Ratio]) -> Totals:
    """The totals that the points would have with an origin subtracted from some variables.

    `origins` maps the position of a variable (1 for the first x) to its origin.
    """
    scales, shifts = totals.scales.copy(), {}
    for variable, origin in origins.items():
        scales[variable] = lcm(scales[variable], origin.denominator)
        shifts[variable] = round(-origin * scales[variable])  # The product is whole already.
    # Each new total is a combination of old ones, as in Σ(x + 5)² = Σx² + 10·Σx + 25·N.
    old, position = totals.values_at(scales), totals.terms.monomials
    values = [
        sum(multiple * old[position[part]] for part, multiple in expansion(monomial, shifts))
        for monomial in position
    ]
    return totals.holding(scales, values)


def expansion(monomial: Monomial, shifts: Mapping[int, Any]) -> Iterator[tuple[Monomial, Any]]:
    """Multiply out a monomial in which each variable v has become v + shift.

    This is the binomial theorem. It yields each resulting monomial with its coefficient.

    >>> list(expansion((1, 1), {1: 5}))  # (x + 5)² = 25 + 10x + x²
    [((), 25), ((1,), 10), ((1, 1), 1)]
    """
    # For each variable, list the terms of (v + shift)^power. Then multiply one from every list.
    choices = [
        [((v,) * k, comb(power, k) * shifts[v] ** (power - k)) for k in range(power + 1)]
        if shifts.get(v)
        else [((v,) * power, 1)]
        for v, power in {v: monomial.count(v) for v in monomial}.items()
    ]
    for parts in product(*choices):
        yield sum((factors for factors, _ in parts), ()), prod(multiple for _, multiple in parts)
