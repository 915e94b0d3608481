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

    def settle(self, rounding: Callable[[Ratio], T]) -> T:
        """The result of a monotonic function: if both ends give it, so does all between them."""
        low, high, denominator = self._ends
        result = rounding(Ratio(high, denominator))
        return (
            result if result == rounding(Ratio(low, denominator)) else self.finer.settle(rounding)
        )

    def roughly(self) -> Ratio:
        low, high, denominator = self._ends
        return Ratio(low + high, 2 * denominator)

    def exactly(self) -> Ratio:
        return self.finer.exactly()

    def __add__(self, other: Quantity | int) -> Quantity:
        (a, b, d), (p, q, e) = self._ends, _ends(other)
        if not e:  # inf or nan
            return Ratio(p, 0)
        return between(a * e + p * d, b * e + q * d, d * e, lambda: self.finer + _finer(other))

    def __mul__(self, other: Quantity | int) -> Quantity:
        (a, b, d), (p, q, e) = self._ends, _ends(other)
        if not e:
            return Ratio(p and p * self._sign(), 0)
        corners = (a * p, b * p) if p == q else (a * p, a * q, b * p, b * q)
        return between(min(corners), max(corners), d * e, lambda: self.finer * _finer(other))

    def __rtruediv__(self, other: Quantity | int) -> Quantity:
        a, b, d = self._ends
        if a <= 0 <= b:
            return ONE / self.finer * other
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


def _finer(number: Quantity | int) -> Quantity | int:
    return number.finer if isinstance(number, Enclosure) else number
