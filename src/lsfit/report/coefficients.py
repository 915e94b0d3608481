"""The coefficients of a printed equation: its origin, its terms and its number of digits.

Whoever copies the equation must get the fitted curve back. A fit keeps no data to try that on,
but its sums bound the error e that rounded coefficients cause at the points: no single |e| can
exceed √Σe², which is at most Σₖ |δbₖ|·√Σtₖ², where δbₖ is the rounding of coefficient k.

An *origin* is a round number that is subtracted from x, as in (x − 1990).
"""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import count

from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Ratio, common_denominator, to_ratio
from .._exact.terms import X
from .._exact.totals import Totals
from .._exact.transforms import shifted
from ..solution import Solution
from ..statistics.origin import coefficients_about
from .notation import context, to_decimal

MIN_DIGITS = 6

# The equation is promised to 1e-5 of the range of the fitted values. Rounding the coefficients may
# use 95% of that. The rest is left for the float arithmetic of whoever evaluates it.
_TOLERANCE = Decimal("0.95e-5")

# A term is left out if it adds less than _TINY_TERM of the fitted values, and if all such terms
# together would use up no more than _TINY_TERMS_SHARE of the tolerance.
_TINY_TERM, _TINY_TERMS_SHARE = Decimal("1e-12"), Decimal("0.01")

# If the terms would be this many times the curve that they add up to, x is written as x − origin.
_CANCELLATION = 1000

# The sums do not show the lightest weight, so the bound takes it as this share of the mean weight.
_LIGHTEST_WEIGHT = Decimal("1e-6")

_WORKING_DIGITS = 30  # The bounds themselves are worked to this many digits, which is ample.
_FULL_DIGITS = 25  # Before rounding for print, coefficients keep at least this many digits.
_SPARE_DIGITS = 12  # They also keep this many beyond those that the tolerance calls for.


def round_origin(totals: Totals, x: int, degree: int) -> Decimal:
    """The origin for variable x: zero, or, if the data lie far from that, a round number."""
    mean = totals.mean(x)
    variance = abs(totals.total(x, x) / totals.total(0, 0) - mean * mean)
    # About zero, the terms cancel by (mean / standard deviation) to the power of the degree.
    if (
        not degree
        or not variance
        or not float(mean * mean / variance) > _CANCELLATION ** (2 / degree)
    ):
        return Decimal(0)

    def is_near(origin: Decimal, to: Ratio, deviations: Ratio) -> bool:
        gap = (to_ratio(origin) - to) / deviations
        return not variance < gap * gap

    # Two standard deviations from the mean will do up to a cubic. Higher powers need it closer.
    deviations = Ratio(2) if degree <= 3 else Ratio(1, 2)
    origin = next(o for d in count(1) if is_near(o := to_decimal(mean, d), mean, deviations))

    # The origin will be read as a float. If that moves it by over a billionth of a standard
    # deviation, the float itself is printed, provided that it is at most three times as far out.
    as_float = Decimal.from_float(float(origin))
    is_moved = as_float.is_finite() and not is_near(as_float, to_ratio(origin), Ratio(1, 10**9))
    return as_float if is_moved and is_near(as_float, mean, deviations * 3) else origin


class PrintedCoefficients:
    """The coefficients in powers of x − origin, as decimals to print.

    `full` has them with digits to spare, and `rounded` gives them with as few as will do.
    """

    def __init__(self, solution: Solution, size: int, origins: Sequence[Decimal]) -> None:
        totals = solution.totals
        shifts = {x: origin for x, origin in enumerate(origins, 1) if origin}
        about = shifted(totals, {x: to_ratio(o) for x, o in shifts.items()}) if shifts else totals
        exact = coefficients_about(solution, size, {x: Fraction(o) for x, o in shifts.items()})
        self._is_line = size == 2
        with localcontext(context(_WORKING_DIGITS)):
            self._mean_x = to_decimal(about.mean(X), _WORKING_DIGITS)
            self._term_rms = [_root(about.total(k, k) / about.total(0, 0)) for k in range(size)]
            # One point's value can be √n times the root mean square, or more if its weight is low.
            lightest = _LIGHTEST_WEIGHT if totals.is_weighted else 1
            self._peak_factor = (Decimal(totals.n) / lightest).sqrt()
            self._allowed, fitted_rms = _allowed_error(solution, size)

            each_terms_share = self._allowed / self._peak_factor / size * _TINY_TERMS_SHARE
            tiny = to_ratio(min(_TINY_TERM * fitted_rms, each_terms_share))
            exact = [
                b if abs(b) * to_ratio(t) > tiny else ZERO for b, t in zip(exact, self._term_rms)
            ]
            # Only the order of magnitude of the largest term matters, so three digits will do.
            largest = max(abs(to_decimal(b, 3)) * t for b, t in zip(exact, self._term_rms))
            needed = (largest * self._peak_factor / (self._allowed or 1)).adjusted()
        self._digits = max(_FULL_DIGITS, needed + _SPARE_DIGITS)
        self.full = [to_decimal(b, self._digits) for b in exact]

    def rounded(self) -> list[Decimal]:
        """The coefficients with the fewest digits that still give the curve."""
        for digits in range(MIN_DIGITS, self._digits):
            if self._reproduces(candidate := [*map(context(digits).plus, self.full)]):
                return candidate
        return self.full

    def is_beyond_floats(self, coefficients: list[Decimal]) -> bool:
        """Whether the curve may be spoiled if these coefficients are read as floats."""
        floats = [Decimal(repr(float(b))) for b in coefficients]
        return floats != coefficients and not self._reproduces(floats)

    def _reproduces(self, candidate: list[Decimal]) -> bool:
        with localcontext(context(_WORKING_DIGITS)):
            errors = [a - b for a, b in zip(candidate, self.full)]
            if self._is_line and self.full[X]:
                # A line has a tighter bound. Its error is e = c + λ·(f − f̄), where c is the error
                # at the mean of x and λ is the relative error of the slope. Let σ be the standard
                # deviation of f. By Bhatia and Davis's inequality, |e| over the range of f is at
                # most (|λσ| + √((λσ)² + c²)) / 2σ.
                c = errors[0] + errors[X] * self._mean_x
                tilt = abs(errors[X] / self.full[X]) * self._allowed / (2 * _TOLERANCE)  # |λσ|
                error = tilt + (tilt * tilt + c * c).sqrt()
            else:
                of_terms = sum(abs(e) * t for e, t in zip(errors[1:], self._term_rms[1:]))
                error = abs(errors[0]) + self._peak_factor * of_terms
            return error.is_finite() and error <= self._allowed


def _allowed_error(solution: Solution, size: int) -> tuple[Decimal, Decimal]:
    """The error that a fitted value may have, and the root mean square of the fitted values."""
    totals = solution.totals
    y, weight = totals.terms.y, totals.total(0, 0)

    def mean_of_f_times(j: int) -> Quantity:
        row = [totals.total(k, j) if k in solution.fitted else ZERO for k in range(size)]
        return solution.value(*common_denominator(row)) / weight

    mean, square = mean_of_f_times(0), mean_of_f_times(y)  # The normal equations make Σf² = Σfy.
    rms, deviation = _root(square), _root(square - mean * mean)
    if deviation:  # The range of any values is at least twice their standard deviation.
        return 2 * deviation * _TOLERANCE, rms
    # A flat curve has no range, so go by the scatter of y, or else by a float's 53 bits.
    y_variance = (
        totals.total(y, y) / weight - totals.mean(y) * totals.mean(y) if totals.has_yy else ZERO
    )
    return max(_root(y_variance) * _TOLERANCE, rms / 2**53), rms


def _root(square: Quantity) -> Decimal:
    """The square root to about twelve digits, which is enough for a bound."""
    return abs(to_decimal(square, 12)).sqrt()
