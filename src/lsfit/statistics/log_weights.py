"""Σ ln w, which the likelihood of a weighted fit needs, and which the sums do not hold.

A sum of rounded logarithms would depend on the order of the points, and on whose `log` was used.
So this multiplies the weights, to far more bits than a float has, and takes one logarithm.
The order, and whether the weights are a list or an array, can then matter only if the product is
within its own error of the point where its rounding changes. That error is usually under 2⁻⁷⁷ for
each weight, and at worst about 2⁻⁷², against a float's 2⁻⁵³.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import floor, frexp, ldexp, log, sqrt

from .. import _fast
from .._exact.column import FLOATS, ArrayBlock, Block, Column
from .._exact.ratio import FLOAT_BITS

_BITS = 128  # A product is cut to its leading bits, which changes it by under 2⁻¹²⁷ of itself.
_LONGEST = 2**512  # A product is cut when it passes this. Cutting more often is slower.
_TINY, _HUGE = 2.0**-400, 2.0**400  # Floats between these can be made whole without overflow.

# A product of few bits, such as 3 × 0.1, often lies exactly halfway between two floats, and any
# error would then decide its rounding. Adding 2⁻⁶⁴ of it, above the usual error, breaks the tie.
_TIE_BITS = 64
_FIRST_TOP = 2**_TIE_BITS + 1

_LOG_2, _ROOT_OF_HALF = log(2), sqrt(0.5)


class LogWeights:
    """Adds up the logarithms of the weights of the points that pass through `watch`."""

    __slots__ = ("_bottom", "_exponent", "_top")

    def __init__(self) -> None:
        # The product of the weights so far is top / bottom · 2^exponent. It starts at 1 + 2⁻⁶⁴.
        self._top, self._bottom, self._exponent = _FIRST_TOP, 1, -_TIE_BITS

    def watch(self, blocks: Iterable[Block | ArrayBlock]) -> Iterator[Block | ArrayBlock]:
        """Pass on each block (a run of points), and multiply its weights into the product."""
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
        """Σ ln w, to within about 2⁻⁵² of (1 + its magnitude), plus the product's own error."""
        mantissa, exponent = frexp(self._top / self._bottom)
        if mantissa < _ROOT_OF_HALF:  # A mantissa near 1 keeps the two parts from cancelling.
            mantissa, exponent = 2 * mantissa, exponent - 1
        return log(mantissa) + (self._exponent + exponent) * _LOG_2

    def _multiply(self, weights: Column | None) -> None:
        if weights is None:
            return
        values = weights.values
        if weights.scale == FLOATS and (least := min(values)) > _TINY and weights.norm < _HUGE:
            places = FLOAT_BITS - frexp(least)[1]  # Times 2^places, every weight is whole.
            self._top, cut = _product(self._top, values, ldexp(1.0, places))
            self._exponent += cut - places * len(values)
            return
        integers, scale = weights.integers()
        self._top, cut = _product(self._top, integers)
        self._exponent += cut
        if scale > 1:
            self._bottom, cut = _product(self._bottom, [scale] * len(integers))
            self._exponent -= cut


def _product(start: int, values: Sequence[float], scale: float = 1) -> tuple[int, int]:
    """Multiply `start` by every value·scale, each of which must be whole.

    Returns the leading bits of the product, and the number of low bits that were cut off.
    """
    product, cut = start, 0
    for value in values:
        product *= floor(value * scale)
        if product > _LONGEST:
            extra = product.bit_length() - _BITS
            product >>= extra
            cut += extra
    return product, cut
