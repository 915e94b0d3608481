"""Choosing small scales for totals whose points are not at hand.

The smaller the scales, the fewer bits the sums have, and the quicker the fit. Totals that were
saved, or copied from a book, come with no scales. After points are removed, the scales may be
larger than the remaining points need.
"""

from collections.abc import Sequence
from math import gcd, isqrt

from .limits import MAX_BITS, denominator_too_large, digits_to_bits
from .ratio import Pair
from .terms import Terms
from .totals import Totals

# Ordinary floats need a smaller scale than this, so only a larger one is worth trying to shrink.
_LONG_SCALE = 2**100
_SMALL_FACTOR = 2**16  # Dividing a scale by less than this saves too few bits to matter.

# The denominator of a sum of squares is a square until it is put in lowest terms, which seldom
# cancels a larger factor than this. If it does, the scales are larger than need be, but right.
_MOST_CANCELLED = 1000

# The longest denominator of a total is that of Σwx^2d for degree d, or of Σwy². The weight adds
# MAX_BITS to it, and the powers of x up to 4 times as many. This leaves one MAX_BITS to spare.
_MOST_DENOMINATOR_BITS = 6 * MAX_BITS


def from_ratios(
    terms: Terms, n: int, ratios: Sequence[Pair], n_weighted: int, has_yy: bool
) -> Totals:
    """Totals from the values of the sums, which come in the order of terms.pairs."""
    scales = short_scales(terms, ratios)
    pairs = zip(ratios, terms.products(scales))
    values = [top * scale // bottom for (top, bottom), scale in pairs]
    return Totals(terms, n, scales, values, n_weighted, has_yy)


def trimmed(totals: Totals, *, always: bool = False) -> Totals:
    """The same totals with smaller scales, where only a removed point needed the large ones.

    Unless `always` is true, nothing is tried if every scale is below _LONG_SCALE.
    """
    values, scales, table = totals.values, totals.scales, totals.terms.table
    if not always and max(scales) < _LONG_SCALE:
        return totals
    # A scale can shrink only by a factor that it shares with its sums. Only the size of the
    # largest such factor matters, and `|` gives a number with as many bits as that one.
    surplus = gcd(scales[0], *values) if scales[0] > 1 else 1
    for k, (variable, power) in enumerate(totals.terms.powers):
        if power == 1:
            surplus |= gcd(scales[variable], values[table[0][k]], values[table[k][k]])
    if surplus < _SMALL_FACTOR:
        return totals
    return from_ratios(totals.terms, totals.n, totals.ratios(), totals.n_weighted, totals.has_yy)


def denominator_of_square(totals: Totals, term: int) -> int:
    """The denominator of Σwt², with the factors that it shares with that of Σw divided out.

    It is small if the values of the term t are integers.
    """
    square, weight = totals.total(term, term), totals.total(0, 0)
    of_square = square.denominator // gcd(square.numerator, square.denominator)
    of_weight = weight.denominator // gcd(weight.numerator, weight.denominator)
    return of_square // gcd(of_square, of_weight)


def short_scales(terms: Terms, totals: Sequence[Pair]) -> list[int]:
    """A scale for w, each x and y, such that every total becomes an integer."""
    scales = [_still_needed(totals[0], 1)]
    for k, (variable, power) in enumerate(terms.powers):
        if power == 1:
            # The scale of t must clear the denominator of Σwt, and its square that of Σwt².
            sum_t, sum_tt = totals[terms.table[0][k]], totals[terms.table[k][k]]
            scale = _still_needed(sum_t, scales[0])
            scale *= _root_if_square(_still_needed(sum_tt, scales[0] * scale**2))
            fits = scale.bit_length() <= digits_to_bits(terms.max_digits(variable))
            scales.append(scale if fits else 1)

    # The weight is a factor of every total, so its scale can take up whatever is left.
    rest = 1
    for total, scale in zip(totals, terms.products(scales)):
        rest *= _still_needed(total, scale * rest)
        if rest.bit_length() > _MOST_DENOMINATOR_BITS:
            raise denominator_too_large("the totals")
    return [scales[0] * rest, *scales[1:]]


def _still_needed(ratio: Pair, scale: int) -> int:
    """The denominator of ratio × scale, in lowest terms."""
    top, bottom = ratio
    return bottom // gcd(top * scale, bottom)


def _root_if_square(number: int) -> int:
    """√(number·factor) for the least small factor that makes it whole, or 1 if there is none."""
    for factor in range(1, min(number, _MOST_CANCELLED) + 1):
        if not number % factor and (root := isqrt(number * factor)) ** 2 == number * factor:
            return root
    return 1
