"""A number that is known to lie between two ratios, and can be asked for closer ones.

It has the arithmetic of a Ratio, so a formula is written once for both. Each result
remembers how it was made. If its ends round differently, it is made again from finer
operands, which in the end are exact.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from .ratio import ONE, Ratio, T, sqrt


class Enclosure:
    __slots__ = ("_ends", "_finer", "_refine")

    def __init__(
        self, low: int, high: int, denominator: int, refine: Callable[[], Quantity]
    ) -> None:
        self._ends = low, high, denominator
        self._refine = refine
        self._finer: Quantity | None = None

    @property
    def finer(self) -> Quantity:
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
        """The result of a monotonic function: if both ends give it, so does all between them."""
        number: Quantity = self
        while isinstance(number, Enclosure):
            low, high, denominator = number._ends
            result = rounding(Ratio(high, denominator))
            if result == rounding(Ratio(low, denominator)):
                return result
            number = number.finer
        return rounding(number)

    def roughly(self) -> Ratio:
        low, high, denominator = self._ends
        return Ratio(low + high, 2 * denominator)

    def exactly(self) -> Ratio:
        number: Quantity = self
        while isinstance(number, Enclosure):
            number = number.finer
        return number

    # A sum or a product refines only the operand that adds more to its width. The other may be
    # costly to refine and make no difference, as when it is multiplied by what turns out to be 0.

    def __add__(self, other: Quantity | int) -> Quantity:
        (a, b, d), (p, q, e) = self._ends, _ends(other)
        if not e:  # inf or nan
            return Ratio(p, 0)

        def refine() -> Quantity:
            if isinstance(other, Enclosure) and (q - p) * d > (b - a) * e:
                return self + other.finer
            return self.finer + other

        return between(a * e + p * d, b * e + q * d, d * e, refine)

    def __mul__(self, other: Quantity | int) -> Quantity:
        (a, b, d), (p, q, e) = self._ends, _ends(other)
        if not e:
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


Quantity: TypeAlias = Ratio | Enclosure


def between(low: int, high: int, denominator: int, refine: Callable[[], Quantity]) -> Quantity:
    return Ratio(low, denominator) if low == high else Enclosure(low, high, denominator, refine)


def over_root(top: Quantity, square: Quantity) -> float:
    """The float nearest to top / √square."""
    return sqrt(top * abs(top) / square)


def _ends(number: Quantity | int) -> tuple[int, int, int]:
    if isinstance(number, Enclosure):
        return number._ends
    return number.numerator, number.numerator, number.denominator
