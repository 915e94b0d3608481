"""Large systems: each quantity is enclosed, from an approximate inverse and its proven error.

A float needs only about 60 correct bits, and a proof that they are correct. Where an
enclosure does not settle the rounding, more bits are tried, and in the end exact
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
from .._exact.scales import trimmed
from .._exact.totals import Totals
from ..errors import impossible
from ..normal_equations import ScaledMatrix, normal_matrix
from ..se_and_r import sum_of_squares
from . import Solution
from .exact import DependentTermsError, ExactSolution
from .inverse import Inverse, approximate_inverse

_BITS_OF_ZERO = 1400  # well below the smallest float


def solve_large(totals: Totals, fitted: Sequence[int], bits: int) -> "AnySolution":
    """The solution to this many bits, or the exact one if that is less work."""
    matrix = normal_matrix(totals, fitted)
    work, exact_work = enclosure_work(len(fitted), bits), elimination_work(matrix.rows)
    if zeros := [term for k, term in enumerate(fitted) if not matrix.rows[k][k]]:
        raise DependentTermsError(zeros[:1])
    limit = MAX_WORK if bits <= 256 else MAX_WORK / 3  # so that all the tries together stay within
    if work < min(2 * exact_work, limit):  # the inverse doubles the exact work
        halves = [row[k].bit_length() // 2 for k, row in enumerate(matrix.rows)]
        square = _cut([row[:-1] for row in matrix.rows[:-1]], halves, bits)
        if inverse := approximate_inverse(square, bits):
            return EnclosedSolution(totals, fitted, matrix, halves, inverse, bits)
    return ExactSolution(trimmed(totals, always=True), fitted)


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
        fine_bits: int = 0,
    ) -> None:
        self.totals, self.fitted, self._inverse, self._bits = totals, fitted, inverse, bits
        self._scaled = matrix, halves
        self._fine_bits = fine_bits or 2 * bits  # of z, which is cheap to improve
        self._rows = {k: row for row, k in enumerate(fitted)}
        self.is_proved = inverse.error is not None

        # Entry i, j of the true matrix is that of the scaled one, over weight·units[i]·units[j].
        most = max(halves)
        self._units = [scale << most - half for scale, half in zip(matrix.scales, halves)]
        self._weight = Ratio(matrix.weight_scale, 1 << 2 * most)
        self._solve(_cut(matrix.rows, halves, self._fine_bits))
        if self.is_proved:
            self._try_simple_fractions(matrix)

    def _solve(self, bordered: Matrix) -> None:
        """Find z, and bound it and SSE. They count in 2^-fine, as the matrix does here."""
        bits, fine, (*rows, (*h, yy)) = self._bits, self._fine_bits, bordered
        z, r = [0] * len(h), h
        for _ in range(3 * fine // (2 * bits)):  # each correction gains nearly `bits` bits
            z = [old + (dot(row, r) >> bits) for old, row in zip(z, self._inverse.entries)]
            r = [row[-1] - (dot(row[:-1], z) >> fine) for row in rows]
        cutting = 2 + (sum(map(abs, z)) >> fine) + 1  # what the cut and the shift add to r
        residual = max(map(abs, r)) + cutting
        error = (2 * self._inverse.norm * residual >> bits) + 1

        self._numerators = [value * unit for value, unit in zip(z, self._units)]
        self._errors = [error * unit for unit in self._units[:-1]]
        self._denominator = self._units[-1] << fine
        sse = yy - (dot(z, h) + dot(z, r) >> fine)
        slack = 2 * cutting**2 + (len(z) * residual * error >> fine) + 1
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
        return solve_large(trimmed(self.totals, always=True), self.fitted, 2 * self._bits)

    @cached_property
    def _with_finer_z(self) -> "AnySolution":
        """Enough bits to show that a zero rounds to 0, without the cost of a new inverse."""
        if not self.is_proved or self._fine_bits >= _BITS_OF_ZERO:
            return self.finer
        matrix, halves = self._scaled
        return EnclosedSolution(
            self.totals, self.fitted, matrix, halves, self._inverse, self._bits, _BITS_OF_ZERO
        )

    def _enclosed(
        self, centre: int, error: int, denominator: int, refine: Callable[[], Quantity]
    ) -> Quantity:
        if not self.is_proved:
            return refine()
        return between(centre - error, centre + error, denominator, refine)

    def coefficient(self, k: int) -> Quantity:
        if k not in self._rows:
            return ZERO
        top, error = self._numerators[self._rows[k]], self._errors[self._rows[k]]
        return self._enclosed(
            top, error, self._denominator, lambda: self._with_finer_z.coefficient(k)
        )

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        t = [terms[k] for k in self.fitted]
        top, error = dot(self._numerators, t), dot(self._errors, map(abs, t))
        return self._enclosed(
            top, error, self._denominator * scale, lambda: self._with_finer_z.value(terms, scale)
        )

    @cached_property
    def sse(self) -> Quantity:
        self.totals.require_yy()
        if not self.is_proved:
            return self.finer.sse
        if not any(self._errors):  # the coefficients were guessed
            b = {k: self.coefficient(k).exactly() for k in self.fitted}
            sse = sum_of_squares(self.totals, {**b, self.totals.terms.y: Ratio(-1)})
            low, high, unit = sse.numerator, sse.numerator, sse.denominator
        else:
            low, high = (end * self._weight.denominator for end in self._sse)
            unit = self._units[-1] ** 2 * self._weight.numerator << self._fine_bits
        if high < 0:
            raise impossible("a negative SSE")
        if low <= 0 and self.totals.n == len(self.fitted):  # it passes through every point
            return ZERO
        return between(max(low, 0), high, unit, lambda: self._with_finer_z.sse)

    def inverse(self, i: int, j: int) -> Quantity:
        if i not in self._rows or j not in self._rows:
            return ZERO
        row, column = self._rows[i], self._rows[j]
        size = self._units[row] * self._units[column]
        return self._of_inverse(
            self._inverse.entries[row][column] * size, size, 1, lambda: self.finer.inverse(i, j)
        )

    def leverage(self, terms: Sequence[int], scale: int) -> Quantity:
        t = [terms[k] * unit for k, unit in zip(self.fitted, self._units)]
        form = dot(t, [dot(row, t) for row in self._inverse.entries])
        return self._of_inverse(
            form, sum(map(abs, t)) ** 2, scale**2, lambda: self.finer.leverage(terms, scale)
        )

    def _of_inverse(
        self, form: int, size: int, scale: int, refine: Callable[[], Quantity]
    ) -> Quantity:
        """A sum of entries of R, whose multiples add up to `size`, over `scale`."""
        top, bottom = self._weight.numerator, self._weight.denominator * scale << self._bits
        return self._enclosed(form * top, (self._inverse.error or 0) * size * top, bottom, refine)

    def rough_inverse(self, i: int, j: int) -> Ratio:
        entry = self._inverse.entries[i][j] * self._units[i] * self._units[j]
        return self._weight * Ratio(entry, 1 << self._bits)

    def rough_pivot(self, k: int) -> Ratio:
        return Ratio(self._inverse.pivots[k], self._units[k] ** 2 << self._bits) / self._weight


AnySolution = EnclosedSolution | ExactSolution
