"""A ratio of integers, or its square root, to the nearest float."""

from __future__ import annotations

from math import inf, isqrt, nan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fractions import Fraction


def nearest(numerator: int, denominator: int) -> float:
    """The float nearest to the ratio: ±inf for n/0 or past the float range, nan for 0/0."""
    try:
        return numerator / denominator  # Python rounds this once, at any size
    except (OverflowError, ZeroDivisionError):
        if not numerator:
            return nan
        return inf if (numerator > 0) == (denominator >= 0) else -inf


class Ratio:
    """An exact quotient, so that formulas can be written as in a textbook.

    Unlike a Fraction it is never reduced, which would cost more than the
    formula, and its denominator may be 0, which stands for ±inf or nan.
    """

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int = 1) -> None:
        if denominator < 0:
            numerator, denominator = -numerator, -denominator
        self.numerator = numerator
        self.denominator = denominator

    def __add__(self, other: Ratio | int) -> Ratio:
        return Ratio(
            self.numerator * other.denominator + other.numerator * self.denominator,
            self.denominator * other.denominator,
        )

    def __neg__(self) -> Ratio:
        return Ratio(-self.numerator, self.denominator)

    def __sub__(self, other: Ratio | int) -> Ratio:
        return self + -other

    def __rsub__(self, other: int) -> Ratio:
        return -self + other

    def __mul__(self, other: Ratio | int) -> Ratio:
        return Ratio(self.numerator * other.numerator, self.denominator * other.denominator)

    def __truediv__(self, other: Ratio | int) -> Ratio:
        return Ratio(self.numerator * other.denominator, self.denominator * other.numerator)

    def __float__(self) -> float:
        return nearest(self.numerator, self.denominator)

    def fraction(self) -> Fraction:
        from fractions import Fraction  # slower to import than all of lsfit

        return Fraction(self.numerator, self.denominator)

    def root(self) -> Ratio:
        """The square root to 64 bits or more, such that float() of it is correctly rounded."""
        numerator, denominator = self.numerator, self.denominator
        if not numerator or not denominator:
            return self
        # ⌊log₂⌋ exactly, so that the result depends on the value and not on how it is written.
        size = numerator.bit_length() - denominator.bit_length()
        size -= (numerator >> size if size > 0 else numerator << -size) < denominator
        return Ratio(*_long_root(numerator, denominator, 64 - size // 2))


UNDEFINED = Ratio(0, 0)


def sqrt(square: Ratio, *, sign: int = 1) -> float:
    """The float nearest to the square root, negated if `sign` is negative."""
    top, bottom = square.numerator, square.denominator
    if bottom:
        size = top.bit_length() - bottom.bit_length()
        top, bottom = _long_root(top, bottom, 57 - size // 2)  # 56 bits or more
    return -nearest(top, bottom) if sign < 0 else nearest(top, bottom)


def _long_root(numerator: int, denominator: int, places: int) -> tuple[int, int]:
    """The root of the ratio to this many binary places, or to none if that is negative.

    The integer root is rounded down. If that lost anything, its last bit
    is set, so it cannot be mistaken for a tie between two floats.
    """
    shift = places if places > 0 else 0
    square, remainder = divmod(numerator << 2 * shift, denominator)
    root = isqrt(square)
    inexact = remainder != 0 or root * root != square
    return root | inexact, 1 << shift
