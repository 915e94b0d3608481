"""Σ ln w, which the likelihood of a weighted fit needs, and which the sums do not hold.

A sum of rounded logarithms would depend on the order of the points, and on whose `log` was used.
So this multiplies the weights, to far more bits than a float has, and takes one logarithm.
Order and container can then matter only if the product is within its own error of the point where
its rounding changes. That error is at most about 2⁻⁷⁷ for each weight, against a float's 2⁻⁵³.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import frexp, log, prod, sqrt
from sys import float_info

from .. import _fast
from .._exact.column import FLOATS, ArrayBlock, Block, Column

_BITS = 128  # A product is cut to its leading bits, which changes it by under 2⁻¹²⁷ of itself.
_FACTORS_AT_A_TIME = 16  # Multiplying this many between two cuts is quickest.

# A short product, such as 3 × 0.1, often lies exactly halfway between two floats, and the least
# error would then decide its rounding. Adding 2⁻⁶⁴ of it, above the usual error, breaks the tie.
_TIE_BREAK = 2**64

_LOG_2, _ROOT_OF_HALF = log(2), sqrt(0.5)


class LogWeights:
    """Adds up the logarithms of the weights of the points that pass through `watch`."""

    __slots__ = ("_bottom", "_exponent", "_top")

    def __init__(self) -> None:
        # The product of the weights so far is top / bottom · 2^exponent.
        self._top, self._bottom, self._exponent = 1, 1, 0

    def watch(self, blocks: Iterable[Block | ArrayBlock]) -> Iterator[Block | ArrayBlock]:
        for block in blocks:
            yield block
            if isinstance(block, Block):
                self._multiply(block.weights)
            elif block.weights is not None:
                factors, exponent, unread = _fast.multiply_weights(block)
                self._exponent += exponent
                self._multiply(factors)
                for rest in block.read(unread):
                    self._multiply(rest.weights)

    @property
    def total(self) -> float:
        """Σ ln w, to within about 2⁻⁵² of (1 + its magnitude)."""
        mantissa, exponent = frexp(self._top * (_TIE_BREAK + 1) / (self._bottom * _TIE_BREAK))
        if mantissa < _ROOT_OF_HALF:  # A mantissa near 1 keeps the two parts from cancelling.
            mantissa, exponent = 2 * mantissa, exponent - 1
        return log(mantissa) + (self._exponent + exponent) * _LOG_2

    def _multiply(self, weights: Column | None) -> None:
        if weights is None:
            return
        places = None
        if weights.scale == FLOATS:  # Weights are positive, so the least has the most places.
            places = float_info.mant_dig - frexp(min(weights.values))[1]
        integers, scale = weights.integers(places)
        self._top, cut = _product(self._top, integers)
        self._exponent += cut
        if scale.bit_count() == 1:  # It is a power of two, as it is for all floats.
            self._exponent -= (scale.bit_length() - 1) * len(integers)
        else:
            self._bottom, cut = _product(self._bottom, [scale] * len(integers))
            self._exponent -= cut


def _product(start: int, factors: Sequence[int]) -> tuple[int, int]:
    """The leading bits of the product of `start` and the factors, and how many bits were cut."""
    product, cut = start, 0
    for k in range(0, len(factors), _FACTORS_AT_A_TIME):
        product *= prod(factors[k : k + _FACTORS_AT_A_TIME])
        if (extra := product.bit_length() - _BITS) > 0:
            product >>= extra
            cut += extra
    return product, cut
