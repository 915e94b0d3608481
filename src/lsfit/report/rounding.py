"""Choose an equation's origin, terms and digits, so that it reproduces the curve.

A fit keeps no data, but its sums give the mean square of any polynomial over
the data. That is enough to bound the error of rounded coefficients.
"""

from __future__ import annotations

from decimal import Decimal, localcontext
from itertools import count
from math import comb
from operator import mul
from typing import NamedTuple

from .._model import Model
from .._rounding import Ratio
from .notation import context, to_decimal

_MIN_DIGITS = 6
_TOLERANCE = Decimal("0.95e-5")  # of the range of the fitted values, with room for float error
_DUST = Decimal("1e-12")  # of the size of the fitted values
_FAR = 1000  # terms that cancel by this factor are written about an origin
_LIGHTEST = Decimal("1e-6")  # the smallest weight allowed for, as a share of the mean weight


class Readable(NamedTuple):
    origins: list[Decimal]  # of each x
    coefficients: list[Decimal]  # about those origins, with 0 for dust
    beyond_floats: bool  # whether reading them as floats may spoil the curve


def readable_coefficients(model: Model, *, rounded: bool) -> Readable:
    longest = max(*map(abs, model.totals.values), *model.totals.scales)
    with localcontext(context(60 + longest.bit_length())):  # far more than can cancel
        curve = _Curve(model)
        exact = curve.without_dust()
        if not rounded:
            return Readable(curve.origins, exact, False)
        short = curve.rounded(exact)
        return Readable(curve.origins, short, curve.is_beyond_floats(short))


class _Curve:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.indices = indices = range(len(model.numerators))
        values, index, scales = model.totals.values, model.shape.index, model.scales

        # The mean of each product of two terms, over the data.
        unscale = [1 / Decimal(scales[k]) for k in indices]
        totals = [Decimal(value) / values[0] for value in values]
        self.means = [
            [totals[index[i][j]] * unscale[i] * unscale[j] for j in indices] for i in indices
        ]
        self.coefficients = [Decimal(top) / model.denominator for top in model.numerators]
        self.origins = [self._origin(k) for k in range(1, model.shape.x_count + 1)]

        # Exactly, so that a flat curve has a variance of zero.
        solution = model.solution
        with_one, with_y = ([values[index[k][j]] for k in model.terms] for j in (0, -1))
        whole = solution.determinant * values[0]
        mean = Ratio(sum(map(mul, solution.numerators, with_one)), whole * scales[-1])
        square = Ratio(sum(map(mul, solution.numerators, with_y)), whole * scales[-1] ** 2)
        self.square = abs(to_decimal(square, 30))
        self.variance = abs(to_decimal(square - mean * mean, 30))

    def _origin(self, k: int) -> Decimal:
        """Zero, or, if x is far from it, the roundest number near the data."""
        model = self.model
        degree = model.degree
        if not degree or (degree == 1 and not model.intercept):
            return Decimal(0)
        mean = self.means[0][k]
        deviation = _root(self.means[k][k] - mean * mean)
        if not deviation or abs(mean) ** degree <= _FAR * deviation**degree:
            return Decimal(0)
        reach = deviation * 2 if degree <= 3 else deviation / 2
        origin = next(o for d in count(1) if abs((o := context(d).plus(mean)) - mean) <= reach)
        # Whoever copies the equation will read the origin as a float, so prefer one.
        as_float = Decimal.from_float(float(origin))
        if abs(as_float - origin) * 10**9 > deviation and abs(as_float - mean) <= 3 * reach:
            return as_float
        return origin

    def _shifted(self, coefficients: list[Decimal], sign: int) -> list[Decimal]:
        """The same function about the origins (sign 1), or back about zero (sign -1)."""
        if not any(self.origins):
            return coefficients
        constant, *slopes = coefficients
        if self.model.shape.predictors:
            return [constant + sign * sum(map(mul, slopes, self.origins)), *slopes]
        powers = [(sign * self.origins[0]) ** k for k in self.indices]
        return [
            sum((comb(k, j) * coefficients[k] * powers[k - j] for k in self.indices[j:]), Decimal())
            for j in self.indices
        ]

    def _mean_product(self, f: list[Decimal], g: list[Decimal]) -> Decimal:
        terms = (left * sum(map(mul, row, g)) for left, row in zip(f, self.means) if left)
        return sum(terms, Decimal())

    def _reproduces(self, candidate: list[Decimal]) -> bool:
        """Whether the candidate's error e is within tolerance at every point of the data.

        Split e into c + λ·(f − f̄) + rest. The range R of f is at least twice its
        deviation σ, and the first two parts stay below R·(|λ| + √(λ² + c²/σ²))/2
        (by the Bhatia–Davis inequality). No one value of `rest` exceeds √Σrest².
        """
        f = self.coefficients
        error = [a - b for a, b in zip(self._shifted(candidate, -1), f)]
        c = sum(map(mul, self.means[0], error), Decimal())
        if not self.variance:
            return c * c <= self._flat_tolerance()
        mean_f = sum(map(mul, self.means[0], f), Decimal())
        covariance = self._mean_product(error, f) - c * mean_f
        slant = covariance / self.variance
        rest = (self._mean_product(error, error) - c * c - slant * covariance) * self.model.totals.n
        if self.model.is_weighted:
            rest /= _LIGHTEST
        bound = abs(slant) + _root(slant**2 + c * c / self.variance) + _root(rest / self.variance)
        return bound / 2 <= _TOLERANCE

    def _flat_tolerance(self) -> Decimal:
        """A flat curve has no range: measure its squared error by that of y, or of a float."""
        model, y = self.model, self.model.shape.y
        if model.totals.has_yy:
            spread = model.totals.total(y, y) / model.weight - model.mean(y) * model.mean(y)
            if spread.numerator > 0:
                return _TOLERANCE**2 * to_decimal(spread, 30)
        return self.square / 2**106

    def without_dust(self) -> list[Decimal]:
        exact = self._shifted(self.coefficients, 1)
        kept = []
        for k, coefficient in enumerate(exact):
            term = self._shifted([coefficient * (j == k) for j in self.indices], -1)
            square = abs(self._mean_product(term, term))
            # Dust is also too small to matter: all of it stays far inside the tolerance.
            harmless = self.variance * (_TOLERANCE / 1000) ** 2 or self.square
            kept.append(coefficient * (square > min(_DUST**2 * self.square, harmless)))
        return kept if self._reproduces(kept) else exact

    def rounded(self, exact: list[Decimal]) -> list[Decimal]:
        digits = _MIN_DIGITS
        while True:
            candidate = list(map(context(digits).plus, exact))
            if candidate == exact or self._reproduces(candidate):
                return candidate
            digits += 1 + digits // 40

    def is_beyond_floats(self, coefficients: list[Decimal]) -> bool:
        floats = [Decimal(repr(float(coefficient))) for coefficient in coefficients]
        if floats == coefficients:
            return False
        return not all(map(Decimal.is_finite, floats)) or not self._reproduces(floats)


def _root(square: Decimal) -> Decimal:
    short = context(30)
    return short.sqrt(short.abs(square))
