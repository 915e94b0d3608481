"""A number that is known to lie between two ratios, and can be asked for closer ones.

This is interval arithmetic. An Enclosure has the operators of a Ratio, so each formula is written
once for both. Every result remembers how it was computed. If its two ends round differently, it
is computed again from narrower operands, which in the end are exact.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from .ratio import ONE, Ratio, T, sqrt


class Enclosure:
    """A number from low / denominator to high / denominator, where the denominator is positive.

    `refine` returns the same number again, either exactly or between closer bounds.
    """

    __slots__ = ("_ends", "_finer", "_refine")

    def __init__(
        self, low: int, high: int, denominator: int, refine: Callable[[], Quantity]
    ) -> None:
        self._ends = low, high, denominator
        self._refine = refine
        self._finer: Quantity | None = None

    @property
    def finer(self) -> Quantity:
        """The same number, exactly or between closer bounds. It is computed only once."""
        if self._finer is None:
            self._finer = self._refine()
        return self._finer

    @property
    def high(self) -> Ratio:
        _, high, denominator = self._ends
        return Ratio(high, denominator)

    @property
    def includes_zero(self) -> bool:
        low, high, _ = self._ends
        return low <= 0 <= high

    def settle(self, rounding: Callable[[Ratio], T]) -> T:
        """What `rounding` gives for the true value, refining until both ends give the same.

        The function must be monotonic, so that every number between the ends gives that too.
        """
        number: Quantity = self
        while isinstance(number, Enclosure):
            low, high, denominator = number._ends
            result = rounding(Ratio(high, denominator))
            if result == rounding(Ratio(low, denominator)):
                return result
            number = number.finer
        return rounding(number)

    def roughly(self) -> Ratio:
        """The midpoint of the two ends, for a caller that needs only the number's rough size."""
        low, high, denominator = self._ends
        return Ratio(low + high, 2 * denominator)

    def exactly(self) -> Ratio:
        """The true value, which can take far longer to find than its nearest float."""
        number: Quantity = self
        while isinstance(number, Enclosure):
            number = number.finer
        return number

    # Below, this number runs from a/d to b/d, and the other from p/e to q/e.
    #
    # A sum or a product refines only the operand that adds more to its width. The other may be
    # costly to refine and make no difference, as when it is multiplied by what turns out to be 0.

    def __add__(self, other: Quantity | int) -> Quantity:
        (a, b, d), (p, q, e) = self._ends, _ends(other)
        if not e:  # The other is ±inf or nan, and so is the sum.
            return Ratio(p, 0)

        def refine() -> Quantity:
            if isinstance(other, Enclosure) and (q - p) * d > (b - a) * e:
                return self + other.finer
            return self.finer + other

        return between(a * e + p * d, b * e + q * d, d * e, refine)

    def __mul__(self, other: Quantity | int) -> Quantity:
        (a, b, d), (p, q, e) = self._ends, _ends(other)
        if not e:  # The other is ±inf or nan, so only the sign of this number matters.
            return Ratio(p and p * self._sign(), 0)

        def refine() -> Quantity:
            # Each operand adds its own width times the size of the other.
            if isinstance(other, Enclosure) and (q - p) * max(b, -a) > (b - a) * max(q, -p):
                return self * other.finer
            return self.finer * other

        corners = (a * p, b * p) if p == q else (a * p, a * q, b * p, b * q)
        return between(min(corners), max(corners), d * e, refine)

    def __rtruediv__(self, other: Quantity | int) -> Quantity:
        divisor: Quantity = self
        while isinstance(divisor, Enclosure) and divisor.includes_zero:
            divisor = divisor.finer
        if divisor is not self:
            return ONE / divisor * other
        a, b, d = self._ends
        # The reciprocal runs from d/b to d/a. As a and b have one sign, a·b is positive.
        return Enclosure(d * a, d * b, a * b, lambda: ONE / self.finer) * other

    def __truediv__(self, other: Quantity | int) -> Quantity:
        return self * (ONE / other)

    def __neg__(self) -> Quantity:
        return self * -1

    def __sub__(self, other: Quantity | int) -> Quantity:
        return self + -other

    def __rsub__(self, other: Ratio | int) -> Quantity:
        return -self + other

    def __abs__(self) -> Quantity:
        a, b, d = self._ends
        return between(max(a, -b, 0), max(b, -a), d, lambda: abs(self.finer))

    __radd__, __rmul__ = __add__, __mul__

    def __lt__(self, other: Quantity | int) -> bool:
        return (self - other).settle(lambda gap: gap < 0)

    def __gt__(self, other: Quantity | int) -> bool:
        return (self - other).settle(lambda gap: gap > 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Enclosure, Ratio, int)) and not self - other

    def __bool__(self) -> bool:
        return self._sign() != 0

    def __round__(self) -> int:
        return self.settle(Ratio.__round__)

    def __float__(self) -> float:
        return self.settle(float)

    def _sign(self) -> int:
        return self.settle(lambda value: (value > 0) - (value < 0))


Quantity: TypeAlias = Ratio | Enclosure  # Either kind of number can be rounded correctly.


def between(low: int, high: int, denominator: int, refine: Callable[[], Quantity]) -> Quantity:
    """An Enclosure with these ends, or the exact Ratio if they are equal."""
    return Ratio(low, denominator) if low == high else Enclosure(low, high, denominator, refine)


def over_root(top: Quantity, square: Quantity) -> float:
    """The float nearest to top / √square."""
    return sqrt(top * abs(top) / square)  # top² with the sign of top, which sqrt keeps


def _ends(number: Quantity | int) -> tuple[int, int, int]:
    if isinstance(number, Enclosure):
        return number._ends
    return number.numerator, number.numerator, number.denominator
