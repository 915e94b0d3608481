"""An axis: round ticks, and the map from exact values to pixels."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor

from .._exact.column import Column
from .._exact.ratio import to_ratio
from .notation import decimal_text, to_decimal

_LONGEST_TICK = 30_000  # in steps; beyond this, ticks are counted from an origin


def extent(columns: Iterable[Column]) -> tuple[Fraction, Fraction]:
    ends = [Fraction(*end) for column in columns for end in column.extremes()]
    return min(ends), max(ends)


class Axis:
    """Shows low to high, with a margin, from the pixel `start` to the pixel `end`."""

    def __init__(
        self,
        low: Fraction,
        high: Fraction,
        start: int,
        end: int,
        ticks: int,
        origin: Fraction | int = 0,
    ) -> None:
        margin = (high - low) / 16 or abs(low) / 10 or Fraction(1)
        self.low, self.high = low - margin, high + margin
        self.start, self.end = start, end
        self._gain = (end - start) / (self.high - self.low)

        rough = (self.high - self.low) / ticks
        decade = Fraction(10) ** to_decimal(rough, 20).adjusted()
        self._step = next(decade * k for k in (1, 2, 5, 10) if decade * k >= rough)
        # Count from zero if that keeps the ticks short, or else from the origin offered.
        origins = [Fraction(0), Fraction(origin), floor(high / (1000 * decade)) * 1000 * decade]
        longest = _LONGEST_TICK * self._step
        self.origin = next((o for o in origins if max(o - low, high - o) <= longest), origins[-1])

    def ticks(self) -> list[tuple[float, str]]:
        """The pixel and label of each tick."""
        first, last = ((end - self.origin) / self._step for end in (self.low, self.high))
        values = [k * self._step for k in range(ceil(first), floor(last) + 1)]
        return [(self.pixel(self.origin + value), _text(value, 7)) for value in values]

    def origin_note(self) -> str:
        """What follows the axis's title, to say what its ticks are counted from."""
        if not self.origin:
            return ""
        return f" {'−' if self.origin > 0 else '+'} {_text(abs(self.origin), 25)}"

    def pixel(self, value: Fraction) -> float:
        pixel = self.start + float((to_ratio(value) - to_ratio(self.low)) * to_ratio(self._gain))
        return min(max(pixel, -1e4), 1e4)

    def half_pixels(self, column: Column) -> list[int]:
        """Twice the pixel of each value, rounded. Exact differences keep timestamps apart."""
        integers, scale = column.integers()
        slope = 2 * self._gain / scale
        shift = 2 * (self.start - self.low * self._gain) + Fraction(1, 2)
        a, b = slope.numerator * shift.denominator, shift.numerator * slope.denominator
        c = slope.denominator * shift.denominator
        return [(a * v + b) // c for v in integers]


def _text(value: Fraction, plain_digits: int) -> str:
    return decimal_text(to_decimal(value, 40), plain_digits).replace("-", "−")
