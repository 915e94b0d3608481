"""One variable's values in one block of points, held exactly."""

from __future__ import annotations

from math import floor, frexp, gcd, hypot, inf, lcm, ldexp

from ._limits import MAX_BITS, denominator_too_large

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ._types import Pair

BLOCK = 1024  # points that are read and summed at a time
FLOATS = 0  # in place of a scale: the values are floats


class Column:
    """Finite floats, or integers that stand for themselves divided by `scale`.

    The list belongs to the column: it is never the caller's own.
    """

    __slots__ = ("arguments", "norm", "scale", "values")

    def __init__(
        self,
        values: list[Any],
        scale: int,
        norm: float | None = None,
        arguments: tuple[Any, ...] | None = None,
    ) -> None:
        self.values = values
        self.scale = scale
        # For calls that would copy a list to a tuple. Stale once rows are taken out of `values`.
        self.arguments: Sequence[Any] = values
        if norm is None:
            self.arguments = arguments or tuple(values)
            try:
                norm = hypot(*self.arguments)
            except OverflowError:
                norm = inf
        # √Σv², or inf if too large. One quick pass finds nan and infinity, and bounds every sum.
        self.norm = norm

    @classmethod
    def from_ratios(cls, ratios: list[Pair], name: str) -> Column:
        scale = 1
        for denominator in {denominator for _, denominator in ratios}:
            scale = lcm(scale, denominator)
            if scale.bit_length() > MAX_BITS:
                raise denominator_too_large(name)
        return cls([top * (scale // bottom) for top, bottom in ratios], scale)

    def ratio(self, value: Any) -> Pair:
        """The number that one of the values stands for."""
        return value.as_integer_ratio() if self.scale == FLOATS else (value, self.scale)

    def take(self, rows: Sequence[int]) -> Column:
        return Column([self.values[row] for row in rows], self.scale)

    def reduced(self) -> Column:
        """The same integers over the smallest scale."""
        common = gcd(self.scale, *self.values)
        return Column([value // common for value in self.values], self.scale // common)

    def without(self, ascending_rows: list[int]) -> Column:
        values = self.values.copy()
        for row in reversed(ascending_rows):
            del values[row]
        return Column(values, self.scale)

    def smallest(self) -> float:
        """The smallest magnitude other than zero; 0 if there is none."""
        low, high = -inf, inf
        for value in self.values:  # quicker than min() of abs()
            if value < high and value > low and value:
                high = abs(value)
                low = -high
        return high if high < inf else 0

    def exponent(self) -> int:
        """An e such that every value·2ᵉ is an integer.

        A float has 53 significant bits, so one that serves the smallest serves all.
        """
        return 53 - frexp(self.smallest())[1] if self.scale == FLOATS else 0

    def bits(self) -> int:
        """A number of bits b such that every |value| < 2ᵇ."""
        if self.norm < inf:
            return frexp(self.norm)[1] + 1
        return int(max(map(abs, self.values))).bit_length()

    def integers(self, exponent: int | None = None) -> Column:
        """The same numbers as integers. Pass the `exponent` if it is known."""
        if self.scale != FLOATS:
            return self
        if exponent is None:
            exponent = self.exponent()
        if exponent < 0:
            exponent = 0
        try:
            factor, norm = ldexp(1.0, exponent), ldexp(self.norm, exponent)
            return Column([floor(v * factor) for v in self.values], 1 << exponent, norm)
        except OverflowError:
            return Column.from_ratios([v.as_integer_ratio() for v in self.values], "floats")
