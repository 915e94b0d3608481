"""A ratio of integers, and the float nearest to it or to its square root."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf, isqrt, lcm, log, nan
from operator import mul
from typing import Protocol, TypeAlias, TypeVar

Pair: TypeAlias = tuple[int, int]  # a numerator and its positive denominator
Matrix: TypeAlias = list[list[int]]
T = TypeVar("T")

FLOAT_BITS = 53  # A float has this many significant bits.
LARGEST_EXACT_INT = 2**FLOAT_BITS  # Floats hold every integer up to this one, but not all beyond.
_NORMAL_EXPONENTS = 1022  # Floats have all their bits from 2⁻¹⁰²² up.

# To be rounded correctly, a root needs a float's 53 bits, one to round by, and one that shows
# whether anything follows. The other two bits allow for an exponent that is only estimated.
_ROOT_BITS = 57


class Ratio:
    """An exact quotient, so that formulas can be written as in a textbook.

    Unlike a Fraction, it is never reduced to lowest terms, as that would take longer than the
    formulas themselves. And its denominator may be 0: n/0 stands for ±inf, and 0/0 for nan.
    """

    # A value with denominator 0 equals nothing, and two of them add up to nan.
    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int = 1) -> None:
        if denominator < 0:
            numerator, denominator = -numerator, -denominator
        self.numerator = numerator
        self.denominator = denominator

    def __add__(self, other: Ratio | int) -> Ratio:
        if not isinstance(other, _EXACT):
            return NotImplemented
        top, bottom = other.numerator, other.denominator
        return Ratio(self.numerator * bottom + top * self.denominator, self.denominator * bottom)

    def __mul__(self, other: Ratio | int) -> Ratio:
        if not isinstance(other, _EXACT):
            return NotImplemented
        return Ratio(self.numerator * other.numerator, self.denominator * other.denominator)

    def __truediv__(self, other: Ratio | int) -> Ratio:
        if not isinstance(other, _EXACT):
            return NotImplemented
        return Ratio(self.numerator * other.denominator, self.denominator * other.numerator)

    def __sub__(self, other: Ratio | int) -> Ratio:
        if not isinstance(other, _EXACT):
            return NotImplemented
        top, bottom = other.numerator, other.denominator
        return Ratio(self.numerator * bottom - top * self.denominator, self.denominator * bottom)

    def __rsub__(self, other: int) -> Ratio:
        return -self + other

    def __neg__(self) -> Ratio:
        return Ratio(-self.numerator, self.denominator)

    def __abs__(self) -> Ratio:
        return Ratio(abs(self.numerator), self.denominator)

    def __lt__(self, other: Ratio | int) -> bool:
        if not isinstance(other, _EXACT):
            return NotImplemented
        return self.numerator * other.denominator < other.numerator * self.denominator

    def __gt__(self, other: Ratio | int) -> bool:
        if not isinstance(other, _EXACT):
            return NotImplemented
        return self.numerator * other.denominator > other.numerator * self.denominator

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _EXACT):
            return NotImplemented
        is_equal = self.numerator * other.denominator == other.numerator * self.denominator
        return is_equal and self.denominator != 0 and other.denominator != 0

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __round__(self) -> int:
        """The nearest integer. A half is rounded up."""
        return (2 * self.numerator + self.denominator) // (2 * self.denominator)

    def __float__(self) -> float:
        return nearest(self.numerator, self.denominator)

    def fraction(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    # An Enclosure, which is a number known only between two bounds, has these three methods too.
    # So a formula need not know which of the two it was given.

    def settle(self, rounding: Callable[[Ratio], T]) -> T:
        return rounding(self)

    def exactly(self) -> Ratio:
        return self

    roughly = exactly

    # Square roots

    def root(self, bits: int = 64) -> Ratio:
        """The square root to at least this many bits. Equal ratios give equal roots."""
        return self._root(bits - floor_log2(abs(self.numerator), self.denominator) // 2)

    def nearest_root(self) -> float:
        """The float nearest to the square root."""
        exponent = self.numerator.bit_length() - self.denominator.bit_length()
        return float(self._root(_ROOT_BITS - exponent // 2))

    def _root(self, places: int) -> Ratio:
        """The square root to this many binary places, with the sign of the ratio.

        The integer root is rounded down. If that lost anything, its last bit is set, so it
        cannot be mistaken for a tie between two floats, and float() of it is correctly rounded.
        """
        if not self.denominator:
            return self
        places = places if places > 0 else 0
        square, remainder = divmod(abs(self.numerator) << 2 * places, self.denominator)
        root = isqrt(square)
        root |= remainder != 0 or root * root != square
        return Ratio(-root if self.numerator < 0 else root, 1 << places)


_EXACT = (Ratio, int)
ZERO, ONE, UNDEFINED = Ratio(0), Ratio(1), Ratio(0, 0)

# The dot product Σab of two sequences of integers. Python 3.12 and later have it built in.
dot: Callable[[Iterable[int], Iterable[int]], int] = getattr(
    math, "sumprod", lambda left, right: sum(map(mul, left, right))
)


class Settles(Protocol):
    """A number that can be rounded correctly: a Ratio, or an Enclosure."""

    def settle(self, rounding: Callable[[Ratio], T]) -> T: ...


def nearest(numerator: int, denominator: int) -> float:
    """The nearest float: ±inf for n/0 or past the float range, and nan for 0/0."""
    try:
        return numerator / denominator  # Python rounds this once, at any size.
    except (OverflowError, ZeroDivisionError):
        return inf if numerator > 0 else -inf if numerator else nan


def sqrt(square: Settles) -> float:
    """The float nearest to the square root. A negative number −q gives −√q, to carry a sign."""
    return square.settle(Ratio.nearest_root)


def floor_log2(top: int, bottom: int) -> int:
    """⌊log₂(top / bottom)⌋, for positive integers."""
    exponent = top.bit_length() - bottom.bit_length()  # It may be one too high.
    return exponent - ((top >> exponent if exponent > 0 else top << -exponent) < bottom)


def ln(value: Ratio) -> float:
    """The natural logarithm at any size, or −∞ if the value is not above 0."""
    return log_ratio(value.numerator, value.denominator) if value > 0 else -inf


def log_ratio(top: int, bottom: int) -> float:
    """log(top / bottom), even past the range of floats. Equal ratios give equal results."""
    exponent = floor_log2(top, bottom)
    if abs(exponent) < _NORMAL_EXPONENTS:
        return log(top / bottom)
    return log((top << max(-exponent, 0)) / (bottom << max(exponent, 0))) + exponent * log(2)


def power_of_two(exponent: int) -> Ratio:
    return Ratio(1 << exponent) if exponent >= 0 else Ratio(1, 1 << -exponent)


def to_ratio(value: Decimal | Fraction | float) -> Ratio:
    return Ratio(*value.as_integer_ratio())


def common_denominator(ratios: Sequence[Ratio | Fraction | int]) -> tuple[list[int], int]:
    """The ratios as integer numerators over one denominator, and that denominator."""
    common = lcm(*{ratio.denominator for ratio in ratios})
    return [ratio.numerator * (common // ratio.denominator) for ratio in ratios], common
