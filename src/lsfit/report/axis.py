"""The axes of a plot, linear or logarithmic: round ticks, and the map from values to pixels."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, log, log1p

from .._exact.column import Column
from .._exact.ratio import Ratio, ln, to_ratio
from .notation import PLAIN_ORIGIN, decimal_text, to_decimal

_MARGIN = Fraction(1, 16)  # This share of the range is left free at each end.
_ROUND_STEPS = (1, 2, 5, 10)  # Ticks are one of these times a power of ten apart.
# If a tick would be more than this many steps from zero, the labels count from an origin instead.
_LONGEST_LABEL = 30_000
_ORIGIN_STEPS = 1000  # An origin of our own choosing is a round multiple of about this many steps.
_FARTHEST_PIXEL = 1e4  # Points beyond this are drawn here, far outside the frame that clips them.
_PLAIN_TICK = 7  # A tick with more digits than this before the point gets an exponent.
_ALL_DIGITS = 40  # enough to write any tick or origin in full


def extent(columns: Iterable[Column]) -> tuple[Fraction, Fraction]:
    """The least and the greatest value."""
    ends = [Fraction(*end) for column in columns for end in column.extremes()]
    return min(ends), max(ends)


class Axis:
    """Shows the values from low to high, with a margin, between the pixels `start` and `end`.

    There are at most about `ticks` ticks. If their labels would be long, as for Unix times, they
    count from an origin. That is `origin` if it is near enough, and else a round number.
    """

    def __init__(
        self,
        low: Fraction,
        high: Fraction,
        start: int,
        end: int,
        ticks: int,
        origin: Fraction | int = 0,
    ) -> None:
        # A single value has no range, so it gets a tenth of itself each way, or 1 if it is 0.
        margin = (high - low) * _MARGIN or abs(low) / 10 or Fraction(1)
        self.low, self.high = low - margin, high + margin
        self.start, self.end = start, end
        self._pixels_per_unit = (end - start) / (self.high - self.low)

        least_step = (self.high - self.low) / ticks
        decade = Fraction(10) ** to_decimal(least_step, _ALL_DIGITS).adjusted()
        self._step = next(decade * k for k in _ROUND_STEPS if decade * k >= least_step)
        coarse = _ORIGIN_STEPS * decade
        origins = [Fraction(0), Fraction(origin), floor(high / coarse) * coarse]
        longest = _LONGEST_LABEL * self._step
        self.origin = next((o for o in origins if max(o - low, high - o) <= longest), origins[-1])

    def ticks(self) -> list[tuple[float, str]]:
        """The pixel and the label of each tick."""
        first, last = ((end - self.origin) / self._step for end in (self.low, self.high))
        values = [k * self._step for k in range(ceil(first), floor(last) + 1)]
        return [(self.pixel(self.origin + value), _text(value, _PLAIN_TICK)) for value in values]

    def origin_note(self) -> str:
        """What follows the axis's title, to say what its ticks are counted from."""
        if not self.origin:
            return ""
        return f" {'−' if self.origin > 0 else '+'} {_text(abs(self.origin), PLAIN_ORIGIN)}"

    def pixel(self, value: Fraction) -> float:
        distance = (to_ratio(value) - to_ratio(self.low)) * to_ratio(self._pixels_per_unit)
        return _clamped(self.start + float(distance))

    def half_pixels(self, column: Column) -> list[int]:
        """Twice the pixel of each value, rounded. It is exact, which keeps timestamps apart."""
        integers, scale = column.integers()
        slope = 2 * self._pixels_per_unit / scale
        shift = 2 * (self.start - self.low * self._pixels_per_unit) + Fraction(1, 2)
        a, b = slope.numerator * shift.denominator, shift.numerator * slope.denominator
        c = slope.denominator * shift.denominator
        return [(a * v + b) // c for v in integers]  # ⌊slope·v + shift⌋, in integers


class LogAxis(Axis):
    """An axis on which equal ratios are equal distances. `low` must be above 0."""

    def __init__(
        self,
        low: Fraction,
        high: Fraction,
        start: int,
        end: int,
        ticks: int,
        origin: Fraction | int = 0,
    ) -> None:
        super().__init__(low, high, start, end, ticks, origin)
        self._least, self._most_ticks = to_ratio(low), ticks
        span = self._log_over_least(to_ratio(high))
        margin = span * _MARGIN or log(2)  # A single value gets a factor of two each way.
        self._log_ends = -margin, span + margin
        self._round_values = self._powers_of_ten(ln(self._least))
        if self._round_values:
            self.origin = Fraction(0)

    def _powers_of_ten(self, log_least: float) -> list[Fraction]:
        """Ticks at powers of ten, with 2 and 5 between if there is room; none if too few."""
        first, last = ((log_least + end) / log(10) for end in self._log_ends)
        stride = ceil((last - first) / self._most_ticks)
        # `first` and `last` are in decades, and 1, 2 and 5 make three ticks in each.
        multiples = (1, 2, 5) if (last - first) * 3 <= self._most_ticks + 1 else (1,)
        values = [
            multiple * Fraction(10) ** power
            for power in range(floor(first), ceil(last))
            for multiple in multiples
            if power % stride == 0 and first <= power + log(multiple, 10) <= last
        ]
        # With under three ticks in a decade or less, the even steps of a linear axis read better.
        return values if len(values) >= 3 or last - first > 1 else []

    def ticks(self) -> list[tuple[float, str]]:
        if not self._round_values:
            ends = sorted([self.start, self.end])
            return [tick for tick in super().ticks() if ends[0] <= tick[0] <= ends[1]]
        labels = [_text(value, _PLAIN_TICK) for value in self._round_values]
        if any("e" in label for label in labels):  # If one needs an exponent, all get one.
            exponents = (f"{to_decimal(value, 1):e}" for value in self._round_values)
            labels = [text.replace("e+", "e").replace("-", "−") for text in exponents]
        return [*zip(map(self.pixel, self._round_values), labels)]

    def pixel(self, value: Fraction) -> float:
        return self._pixel(to_ratio(value))

    def half_pixels(self, column: Column) -> list[int]:
        return [round(2 * self._pixel(Ratio(*value))) for value in column.ratios()]

    def _pixel(self, value: Ratio) -> float:
        """The pixel of a value. A band or an error bar may reach 0 or below, far off the axis."""
        first, last = self._log_ends
        share = (self._log_over_least(value) - first) / (last - first)
        return _clamped(self.start + share * (self.end - self.start))

    def _log_over_least(self, value: Ratio) -> float:
        """ln(value / the least value shown), or −∞ if the value is not above 0."""
        ratio = value / self._least
        if abs(ratio - 1) < Ratio(1, 2):  # Near 1, the exact difference keeps close values apart.
            return log1p(float(ratio - 1))
        return ln(ratio)


def _clamped(pixel: float) -> float:
    return min(max(pixel, -_FARTHEST_PIXEL), _FARTHEST_PIXEL)


def _text(value: Fraction, plain_digits: int) -> str:
    return decimal_text(to_decimal(value, _ALL_DIGITS), plain_digits).replace("-", "−")
