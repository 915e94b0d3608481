"""Large systems: each quantity is enclosed, from an approximate inverse and its proven error.

A float needs only about 60 correct bits, and a proof that they are correct. Where an
enclosure does not settle the rounding, twice the bits are tried, and in the end exact
elimination. So the figures are those of `exact`, bit for bit.

Powers of two bring the diagonal of the matrix G, and Σy², near 1. Call the unknowns z then.
For any z, with r = h − G·z, the true ones are within ‖G⁻¹‖·‖r‖, and
SSE = Σy² − z·(h + r) − rᵀG⁻¹r.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

from .._exact.enclosure import Quantity, between
from .._exact.limits import MAX_WORK, elimination_work, enclosure_work
from .._exact.ratio import ZERO, Matrix, Ratio, common_denominator, dot
from .._fast.inverse import Inverse, approximate_inverse
from ..errors import impossible
from ..totals import ScaledMatrix, Totals
from . import Solution
from .exact import DependentTermsError, ExactSolution


def solve_large(totals: Totals, fitted: Sequence[int], bits: int) -> "AnySolution":
    """The solution to this many bits, or the exact one if that is less work."""
    matrix = totals.matrix([*fitted, totals.terms.y])
    work, exact_work = enclosure_work(len(fitted), bits), elimination_work(matrix.rows)
    if zeros := [term for k, term in enumerate(fitted) if not matrix.rows[k][k]]:
        raise DependentTermsError(zeros[:1])
    limit = MAX_WORK if bits <= 256 else MAX_WORK / 3  # so that all the tries together stay within
    if work < min(2 * exact_work, limit):  # the inverse doubles the exact work
        halves = [row[k].bit_length() // 2 for k, row in enumerate(matrix.rows)]
        square = _cut([row[:-1] for row in matrix.rows[:-1]], halves, bits)
        if inverse := approximate_inverse(square, bits):
            return EnclosedSolution(totals, fitted, matrix, halves, inverse, bits)
    return ExactSolution(totals.trimmed(0), fitted)


def _cut(rows: Matrix, halves: list[int], bits: int) -> Matrix:
    return [[(v << bits) >> (e + f) for v, f in zip(row, halves)] for row, e in zip(rows, halves)]


class EnclosedSolution(Solution):
    """Only the rough figures may be read unless it `is_proved`."""

    is_surely_determined = False

    def __init__(
        self,
        totals: Totals,
        fitted: Sequence[int],
        matrix: ScaledMatrix,
        halves: list[int],
        inverse: Inverse,
        bits: int,
    ) -> None:
        self.totals, self.fitted, self._inverse, self._bits = totals, fitted, inverse, bits
        self._rows = {k: row for row, k in enumerate(fitted)}
        self.is_proved = inverse.error is not None

        # Entry i, j of the true matrix is that of the scaled one, over weight·units[i]·units[j].
        most = max(halves)
        self._units = [scale << most - half for scale, half in zip(matrix.scales, halves)]
        self._weight = Ratio(matrix.weight_scale, 1 << 2 * most)
        self._solve(_cut(matrix.rows, halves, 2 * bits))
        if self.is_proved:
            self._try_simple_fractions(matrix)

    def _solve(self, bordered: Matrix) -> None:
        """Find z, and bound it and SSE. They count in 2^-2·bits, as the matrix does here."""
        bits, (*rows, (*h, yy)) = self._bits, bordered
        z, r = [0] * len(h), h
        for _ in range(3):  # each correction gains about `bits` bits
            z = [old + (dot(row, r) >> bits) for old, row in zip(z, self._inverse.entries)]
            r = [row[-1] - (dot(row[:-1], z) >> 2 * bits) for row in rows]
        cutting = 2 + (sum(map(abs, z)) >> 2 * bits) + 1  # what the cut and the shift add to r
        residual = max(map(abs, r)) + cutting
        error = (2 * self._inverse.norm * residual >> bits) + 1

        self._numerators = [value * unit for value, unit in zip(z, self._units)]
        self._errors = [error * unit for unit in self._units[:-1]]
        self._denominator = self._units[-1] << 2 * bits
        sse = yy - (dot(z, h) + dot(z, r) >> 2 * bits)
        slack = 2 * cutting**2 + (len(z) * residual * error >> 2 * bits) + 1
        self._sse = sse - slack, sse + slack

    def _try_simple_fractions(self, matrix: ScaledMatrix) -> None:
        """Zeros and perfect fits settle slowly, but their coefficients are often easy to guess."""
        guesses = []
        for top, error in zip(self._numerators, self._errors):
            guess = Fraction(top, self._denominator).limit_denominator(2**64)
            if abs(guess * self._denominator - top) > error:
                return
            guesses.append(guess)
        scaled, _ = common_denominator(
            [b / s for b, s in zip([*guesses, Fraction(-1)], matrix.scales)]
        )
        if not any(dot(row, scaled) for row in matrix.rows[:-1]):  # the normal equations hold
            self._numerators, self._denominator = common_denominator(guesses)
            self._errors = [0] * len(guesses)

    @cached_property
    def finer(self) -> "AnySolution":
        return solve_large(self.totals.trimmed(0), self.fitted, 2 * self._bits)

    def _enclosed(
        self, centre: int, error: int, denominator: int, ask: Callable[[Solution], Quantity]
    ) -> Quantity:
        if not self.is_proved:
            return ask(self.finer)
        return between(centre - error, centre + error, denominator, lambda: ask(self.finer))

    def coefficient(self, k: int) -> Quantity:
        if k not in self._rows:
            return ZERO
        top, error = self._numerators[self._rows[k]], self._errors[self._rows[k]]
        return self._enclosed(top, error, self._denominator, lambda s: s.coefficient(k))

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        t = [terms[k] for k in self.fitted]
        top, error = dot(self._numerators, t), dot(self._errors, map(abs, t))
        return self._enclosed(
            top, error, self._denominator * scale, lambda s: s.value(terms, scale)
        )

    @cached_property
    def sse(self) -> Quantity:
        self.totals.require_yy()
        low, high = self._sse
        if not any(self._errors):
            multiples = {k: self.coefficient(k).exactly() for k in self.fitted}
            sse: Quantity = self.totals.sum_of_squares(
                {**multiples, self.totals.terms.y: Ratio(-1)}
            )
            high = -1 if sse < 0 else 0
        elif low <= 0 and self.totals.n == len(self.fitted):  # it passes through every point
            sse = ZERO
        else:
            unit = self._units[-1] ** 2 * self._weight.numerator << 2 * self._bits
            low, high = max(low, 0) * self._weight.denominator, high * self._weight.denominator
            sse = between(low, high, unit, lambda: self.finer.sse)
        if not self.is_proved:
            return self.finer.sse
        if high < 0:
            raise impossible("a negative SSE")
        return sse

    def inverse(self, i: int, j: int) -> Quantity:
        if i not in self._rows or j not in self._rows:
            return ZERO
        row, column = self._rows[i], self._rows[j]
        size = self._units[row] * self._units[column]
        return self._of_inverse(
            self._inverse.entries[row][column] * size, size, 1, lambda s: s.inverse(i, j)
        )

    def leverage(self, terms: Sequence[int], scale: int) -> Quantity:
        t = [terms[k] * unit for k, unit in zip(self.fitted, self._units)]
        form = dot(t, [dot(row, t) for row in self._inverse.entries])
        return self._of_inverse(
            form, sum(map(abs, t)) ** 2, scale**2, lambda s: s.leverage(terms, scale)
        )

    def _of_inverse(
        self, form: int, size: int, scale: int, ask: Callable[[Solution], Quantity]
    ) -> Quantity:
        """A sum of entries of R, whose multiples add up to `size`, over `scale`."""
        top, bottom = self._weight.numerator, self._weight.denominator * scale << self._bits
        return self._enclosed(form * top, (self._inverse.error or 0) * size * top, bottom, ask)

    def rough_inverse(self, i: int, j: int) -> Ratio:
        entry = self._inverse.entries[i][j] * self._units[i] * self._units[j]
        return self._weight * Ratio(entry, 1 << self._bits)

    def rough_pivot(self, k: int) -> Ratio:
        return Ratio(self._inverse.pivots[k], self._units[k] ** 2 << self._bits) / self._weight


AnySolution = EnclosedSolution | ExactSolution
