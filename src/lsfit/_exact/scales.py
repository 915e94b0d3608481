"""Short scales for totals: those that come without their points, or that have lost some.

The shorter the scales (the common denominators), the shorter the integers, and the quicker the fit.
"""

from collections.abc import Sequence
from math import gcd, isqrt

from .limits import MAX_BITS, denominator_too_large, digits_to_bits
from .ratio import Pair
from .terms import Terms
from .totals import Totals

_LONG_SCALE = 2**100  # Ordinary floats need less, so only a longer scale is worth checking.
_SMALL_FACTOR = 2**16  # Taking out less than this saves under one 30-bit digit of a Python int.


def from_ratios(
    terms: Terms, n: int, ratios: Sequence[Pair], n_weighted: int, has_yy: bool
) -> Totals:
    """Totals from their values in the order of terms.pairs, as in saved text or in a book."""
    scales = short_scales(terms, ratios)
    pairs = zip(ratios, terms.products(scales))
    values = [top * scale // bottom for (top, bottom), scale in pairs]
    return Totals(terms, n, scales, values, n_weighted, has_yy)


def trimmed(totals: Totals, *, always: bool = False) -> Totals:
    """The same totals without needless scale, such as only a removed point called for."""
    values, scales, table = totals.values, totals.scales, totals.terms.table
    if not always and max(scales) < _LONG_SCALE:
        return totals
    surplus = gcd(scales[0], *values) if scales[0] > 1 else 1
    for k, (variable, power) in enumerate(totals.terms.powers):
        if power == 1:
            surplus |= gcd(scales[variable], values[table[0][k]], values[table[k][k]])
    if surplus < _SMALL_FACTOR:
        return totals
    return from_ratios(totals.terms, totals.n, totals.ratios(), totals.n_weighted, totals.has_yy)


def denominator_of_square(totals: Totals, term: int) -> int:
    """The denominator of Σwt², less what the weights account for. It is small for integers."""
    square, weight = totals.total(term, term), totals.total(0, 0)
    of_square = square.denominator // gcd(square.numerator, square.denominator)
    of_weight = weight.denominator // gcd(weight.numerator, weight.denominator)
    return of_square // gcd(of_square, of_weight)


def short_scales(terms: Terms, totals: Sequence[Pair]) -> list[int]:
    """A scale for w, each x and y, such that every total becomes an integer."""
    scales = [_still_needed(totals[0], 1)]
    for k, (variable, power) in enumerate(terms.powers):
        if power == 1:
            first, second = totals[terms.table[0][k]], totals[terms.table[k][k]]
            scale = _still_needed(first, scales[0])
            scale *= _root_if_square(_still_needed(second, scales[0] * scale**2))
            fits = scale.bit_length() <= digits_to_bits(terms.max_digits(variable))
            scales.append(scale if fits else 1)

    # The weight is a factor of every total, so its scale can take up whatever is left.
    rest = 1
    for total, scale in zip(totals, terms.products(scales)):
        rest *= _still_needed(total, scale * rest)
        if rest.bit_length() > 6 * MAX_BITS:
            raise denominator_too_large("the totals")
    return [scales[0] * rest, *scales[1:]]


def _still_needed(ratio: Pair, scale: int) -> int:
    """The denominator that is left of ratio × scale."""
    top, bottom = ratio
    return bottom // gcd(top * scale, bottom)


def _root_if_square(number: int) -> int:
    """The root of a square that may have lost a small factor by cancelling; otherwise 1."""
    for factor in range(1, min(number, 1000) + 1):
        if not number % factor and (root := isqrt(number * factor)) ** 2 == number * factor:
            return root
    return 1
