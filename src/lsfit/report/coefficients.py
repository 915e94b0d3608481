"""Choose an equation's origin, terms and digits, so that it reproduces the curve.

A fit keeps no data, but its sums bound the error e of rounded coefficients: no one |e|
exceeds √Σe², which is at most Σ |δbₖ|·√Σtₖ². The curve's range is at least twice its deviation.
"""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import count

from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Ratio, common_denominator, to_ratio
from .._exact.totals import Totals
from .._exact.transforms import expansion, shifted
from ..solution import Solution
from .notation import context, to_decimal

MIN_DIGITS = 6
_TOLERANCE = Decimal("0.95e-5")  # of the range of the fitted values, with room for float error
_DUST = Decimal("1e-12")  # of the size of the fitted values
_FAR = 1000  # terms that cancel by this factor are written about an origin
_LIGHTEST = Decimal("1e-6")  # the smallest weight allowed for, as a share of the mean weight


def round_origin(totals: Totals, x: int, degree: int) -> Decimal:
    """Zero, or, if x is far from it, the roundest number near the data."""
    mean, variance = totals.mean(x), totals.total(x, x) / totals.total(0, 0)
    variance = abs(variance - mean * mean)
    if not degree or not variance or not float(mean * mean / variance) > _FAR ** (2 / degree):
        return Decimal(0)

    def is_near(origin: Decimal, to: Ratio, deviations: Ratio) -> bool:
        gap = (to_ratio(origin) - to) / deviations
        return not variance < gap * gap

    reach = Ratio(2) if degree <= 3 else Ratio(1, 2)
    origin = next(o for d in count(1) if is_near(o := to_decimal(mean, d), mean, reach))
    # Whoever copies the equation will read the origin as a float, so prefer one.
    as_float = Decimal.from_float(float(origin))
    is_off = as_float.is_finite() and not is_near(as_float, to_ratio(origin), Ratio(1, 10**9))
    return as_float if is_off and is_near(as_float, mean, reach * 3) else origin


class Readable:
    """The coefficients about the origins of each x, with 0 for dust."""

    def __init__(self, solution: Solution, size: int, origins: Sequence[Decimal]) -> None:
        totals = solution.totals
        shifts = {x: origin for x, origin in enumerate(origins, 1) if origin}
        about = shifted(totals, {x: to_ratio(o) for x, o in shifts.items()}) if shifts else totals
        exact = _shifted(solution, size, {x: Fraction(origin) for x, origin in shifts.items()})
        self._is_line = size == 2
        with localcontext(context(30)):
            self._mean_x = to_decimal(about.mean(1), 30)
            self._sizes = [_root(about.total(k, k) / about.total(0, 0)) for k in range(size)]
            self._reach = (Decimal(totals.n) / (_LIGHTEST if totals.is_weighted else 1)).sqrt()
            self._allowed, level = _allowed_error(solution, size)

            dust = min(_DUST * level, self._allowed / self._reach / size / 100)
            exact = [
                b if abs(b) * to_ratio(t) > to_ratio(dust) else ZERO
                for b, t in zip(exact, self._sizes)
            ]
            largest = max(abs(to_decimal(b, 3)) * t for b, t in zip(exact, self._sizes))
            self._digits = max(25, (largest * self._reach / (self._allowed or 1)).adjusted() + 12)
        self.exact = [to_decimal(b, self._digits) for b in exact]

    def rounded(self) -> list[Decimal]:
        for digits in range(MIN_DIGITS, self._digits):
            if self._reproduces(candidate := [*map(context(digits).plus, self.exact)]):
                return candidate
        return self.exact

    def is_beyond_floats(self, coefficients: list[Decimal]) -> bool:
        """Whether reading them as floats may spoil the curve."""
        floats = [Decimal(repr(float(b))) for b in coefficients]
        return floats != coefficients and not self._reproduces(floats)

    def _reproduces(self, candidate: list[Decimal]) -> bool:
        with localcontext(context(30)):
            errors = [a - b for a, b in zip(candidate, self.exact)]
            if self._is_line and self.exact[1]:
                # Then e = c + λ·(f − f̄), whatever the points. Bhatia and Davis's inequality
                # keeps that below |λσ| + √((λσ)² + c²), for each 2σ of the range.
                c = errors[0] + errors[1] * self._mean_x
                tilt = abs(errors[1] / self.exact[1]) * self._allowed / (2 * _TOLERANCE)
                error = tilt + (tilt * tilt + c * c).sqrt()
            else:
                error = abs(errors[0])
                error += self._reach * sum(abs(e) * t for e, t in zip(errors[1:], self._sizes[1:]))
            return error.is_finite() and error <= self._allowed


def _shifted(solution: Solution, size: int, origins: dict[int, Fraction]) -> list[Quantity]:
    """The coefficients of the same function, written about the origins."""
    if not origins:
        return [solution.coefficient(k) for k in range(size)]
    monomials = [solution.totals.terms.monomial(k) for k in range(size)]
    parts = [dict(expansion(monomial, origins)) for monomial in monomials]
    return [solution.value(*common_denominator([p.get(m, 0) for p in parts])) for m in monomials]


def _allowed_error(solution: Solution, size: int) -> tuple[Decimal, Decimal]:
    """The error that a fitted value may have, and the size of those values."""
    totals = solution.totals
    y, weight = totals.terms.y, totals.total(0, 0)

    def mean_with(j: int) -> Quantity:
        row = [totals.total(k, j) if k in solution.fitted else ZERO for k in range(size)]
        return solution.value(*common_denominator(row)) / weight

    mean, square = mean_with(0), mean_with(y)  # the normal equations make Σf² equal to Σfy
    level, deviation = _root(square), _root(square - mean * mean)
    if deviation:
        return 2 * deviation * _TOLERANCE, level
    # A flat curve has no range: go by that of y, or by the precision of a float.
    y_variance = (
        totals.total(y, y) / weight - totals.mean(y) * totals.mean(y) if totals.has_yy else ZERO
    )
    return max(_root(y_variance) * _TOLERANCE, level / 2**53), level


def _root(square: Quantity) -> Decimal:
    return abs(to_decimal(square, 12)).sqrt()
