"""Iterative refinement: A·z = v solved to any number of bits, and in the end exactly.

Each step finds the residual r = v − A·z exactly, and adds R·r to z, where R is an approximate
inverse of A. That takes time p² for p unknowns, and gains nearly as many bits as R has. The
true z is always within ‖A⁻¹‖·‖r‖ of the estimate. A is the matrix of the normal equations, scaled
to integers.

No number of bits can show that a figure is exactly zero, or exactly halfway between two floats,
and both are common in designed experiments. So now and then the fractions that z is closing in on
are guessed, and put into the equations. If they hold, z is exact. The time that this takes
grows with the bits in those fractions, which in such cases are mostly far fewer than in det A.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, cycle
from math import isqrt
from typing import NamedTuple

from .._exact.enclosure import Quantity, between
from .._exact.limits import MAX_WORK, elimination_work, refinement_work
from .._exact.ratio import Matrix, Ratio, dot
from ..elimination import back_substitute, eliminate
from .cholesky import Equilibrated
from .inverse import Inverse

# Some fraction of denominator q lies within 1/q² of any number. One is taken for a guess only if
# it is this many times closer, which seldom happens by chance.
_SURPRISE = 2**10


class Estimate(NamedTuple):
    """An approximate z. Each unknown is within error / denominator of numerator / denominator."""

    numerators: list[int]
    denominator: int
    error: int
    residual: list[int]  # v − A·z, times the denominator
    steps: int


class System:
    """The equations A·z = v for one right side v, and the best estimate of z so far.

    An estimate is replaced whole and never changed, so threads may share a system.
    """

    def __init__(self, matrix: Equilibrated, inverse: Inverse, right_side: list[int]) -> None:
        self._matrix, self._inverse, self.right_side = matrix, inverse, right_side
        self.estimate = Estimate([0] * len(right_side), 1, self._error(right_side), right_side, 0)

    def refine(self) -> None:
        """Take one step, unless z is exact already."""
        old, matrix, bits = self.estimate, self._matrix, self._inverse.bits
        if not old.error:
            return
        steps = old.steps + 1
        work = refinement_work(len(matrix.rows), bits, matrix.diagonal_bits, steps)
        if work > min(elimination_work(matrix.rows), MAX_WORK):
            self.estimate = self._by_elimination()  # This refuses what is past the limit of work.
            return

        # Only the leading bits of r matter, as R itself has only `bits` of them.
        length = max(map(abs, old.residual)).bit_length()
        leading = [r << bits >> length for r in old.residual]
        correction = [total >> bits for total in _times(self._inverse.entries, leading)]

        # The correction has this many more binary places than z. Bring both to the same number.
        places = matrix.diagonal_bits + bits - length
        if places < 0:
            correction, places = [c << -places for c in correction], 0
        numerators = [(z << places) + c for z, c in zip(old.numerators, correction)]
        changes = matrix.times(correction)
        residual = [(r << places) - change for r, change in zip(old.residual, changes)]
        new = Estimate(
            numerators, old.denominator << places, self._error(residual), residual, steps
        )

        # A guess takes longer as z gains bits, so it is made only after 1, 2, 3, 4, 6, 8, 12, ...
        # steps. Those are the numbers that divide 3 times a power of two.
        if new.error and (3 << steps.bit_length()) % steps == 0:
            new = self._guessed(new) or new
        self.estimate = new

    def _error(self, residual: list[int]) -> int:
        """‖A⁻¹‖·‖r‖ rounded up, where ‖A⁻¹‖ is at most twice the norm of its approximation."""
        bound = 2 * self._inverse.norm * max(map(abs, residual))
        return -(-bound >> self._inverse.bits + self._matrix.diagonal_bits)

    def _guessed(self, estimate: Estimate) -> Estimate | None:
        """The exact solution, if it can be guessed from this estimate."""
        common = _guess_denominator(estimate)
        if common is None:
            return None
        numerators = [round(Ratio(z * common, estimate.denominator)) for z in estimate.numerators]
        if self._matrix.times(numerators) != [v * common for v in self.right_side]:
            return None
        return _exact(numerators, common)

    def _by_elimination(self) -> Estimate:
        """The exact solution, for when refinement has taken as long as this would have.

        The determinant is positive. Cholesky's method succeeded on A with a tiny amount added to
        its diagonal, so any negative eigenvalue would be tiny. And the bound on R's error shows
        that no eigenvalue is tiny.
        """
        rows = [[*row, v] for row, v in zip(self._matrix.rows, self.right_side)]
        determinant = eliminate(rows, symmetric=True)[-1]
        return _exact(back_substitute(rows, len(rows)), determinant)


def inverse_product(first: System, second: System, steps: int = 1) -> Quantity:
    """uᵀA⁻¹v, for the right sides u and v of two systems, after this many steps between them.

    Let a and b be their estimates, and r the residual of b. As A is symmetric,

        uᵀA⁻¹v = u·b + a·r + (the error of a)·r.

    So the bits of the two estimates add up, and the product is exact as soon as either one is.
    Often only one of them has simple fractions, so they are refined in turns.
    """
    for system in cycle([first, second]):
        a, b = first.estimate, second.estimate
        if not a.error or not b.error or a.steps + b.steps >= steps:
            break
        system.refine()
    centre = dot(first.right_side, b.numerators) * a.denominator + dot(a.numerators, b.residual)
    error = a.error * sum(map(abs, b.residual))
    # Asking for a quarter more steps each time wastes few steps, and needs few calls.
    more_steps = (a.steps + b.steps) * 5 // 4 + 1
    return between(
        centre - error,
        centre + error,
        a.denominator * b.denominator,
        lambda: inverse_product(first, second, more_steps),
    )


def _exact(numerators: list[int], denominator: int) -> Estimate:
    return Estimate(numerators, denominator, error=0, residual=[0] * len(numerators), steps=0)


def _guess_denominator(estimate: Estimate) -> int | None:
    """A common denominator of simple fractions within the estimate's error, if there are any."""
    common, denominator = 1, estimate.denominator
    for numerator in estimate.numerators:
        # Times the denominator found so far, most unknowns are whole numbers already.
        part, error = numerator * common % denominator, estimate.error * common
        largest = isqrt(denominator // (error * _SURPRISE))
        if not largest:
            return None
        if error < part < denominator - error:
            guess = Fraction(part, denominator).limit_denominator(largest)
            gap = guess.numerator * denominator - part * guess.denominator
            if abs(gap) > error * guess.denominator:
                return None
            common *= guess.denominator
    return common


def _times(symmetric: Matrix, vector: Sequence[int]) -> list[int]:
    """A symmetric matrix times a vector. The vector's zeros, often most of it, cost nothing."""
    nonzero = [*filter(None, vector)]
    # Picking out an entry costs about as much as using it, so at least half must be zeros.
    if 0 < 2 * len(nonzero) <= len(vector):
        return [dot(row, nonzero) for row in zip(*compress(symmetric, vector))]
    return [dot(row, vector) for row in symmetric]
