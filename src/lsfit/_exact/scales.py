"""Short scales for totals that come without their points: from saved text, or from a book."""

from collections.abc import Sequence
from math import gcd, isqrt

from ..terms import Terms
from .limits import MAX_BITS, denominator_too_large, digits_to_bits
from .ratio import Pair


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
