"""Large systems: each quantity is enclosed between two bounds, from an approximate inverse.

A float needs only about 60 correct bits, and a proof that they are correct. Where the two bounds
round to different floats, iterative refinement narrows them, and in the end finds the exact
value. So every figure has the bits that exact elimination would give, except that a result too
small for any float may be 0.0 in place of −0.0.

With G = XᵀWX and h = XᵀWy, each quantity is a product uᵀG⁻¹v. Let eₖ be column k of the identity
matrix, and t a point's terms. Then

    bₖ = eₖᵀG⁻¹h     f = tᵀG⁻¹h     SSE = Σy² − hᵀG⁻¹h     G⁻¹ᵢⱼ = eᵢᵀG⁻¹eⱼ     variance/s² = tᵀG⁻¹t

The work is done on a matrix A of integers, where Aᵢⱼ = Gᵢⱼ·weight_scale·scales[i]·scales[j]. R is
an approximate inverse of A, held as integers too. R is *proved* if it has a rigorous bound on its
error, and a *finer* solution is one whose R has more bits.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress

from .._exact.enclosure import Enclosure, Quantity, between
from .._exact.limits import MAX_WORK, elimination_work, enclosure_work
from .._exact.ratio import ZERO, Ratio, dot
from .._exact.scales import trimmed
from .._exact.totals import Totals
from ..errors import impossible
from ..normal_equations import ScaledMatrix, normal_matrix
from . import Solution
from .cholesky import Equilibrated, equilibrate
from .exact import DependentTermsError, ExactSolution
from .inverse import Inverse, approximate_inverse
from .refinement import Estimate, System, inverse_product

# The inverse is first found to this many bits. That covers a float's 53, and the bits that are lost
# because ordinary predictors are somewhat correlated.
_USUAL_BITS = 128
_BITS_PER_POWER = 12  # Powers of x are nearly collinear, and each one loses about this many more.

# An inverse with fewer correct binary places than this leaves many figures unsettled. Then one
# inverse of more bits is quicker than refining each of those figures on its own.
_ENOUGH_PLACES = 64


def starting_bits(degree: int) -> int:
    """The bits of an inverse that usually settles every figure at the first try."""
    return _USUAL_BITS + _BITS_PER_POWER * (degree - 1)


def solve_large(totals: Totals, fitted: Sequence[int], bits: int) -> "AnySolution":
    """The solution from an inverse of this many bits, or the exact one if that is less work."""
    matrix = normal_matrix(totals, fitted)
    if zeros := [k for k in range(len(fitted)) if not matrix.rows[k][k]]:
        raise DependentTermsError([fitted[zeros[0]]], zeros[0])
    exact_work = 2 * elimination_work(matrix.rows)  # The exact inverse takes as long again.
    if _is_affordable(len(fitted), bits) and enclosure_work(len(fitted), bits) < exact_work:
        square = equilibrate(matrix.rows[:-1])
        if inverse := approximate_inverse(square.in_fixed_point(bits), bits):
            return EnclosedSolution(totals, fitted, matrix, square, inverse)
    return ExactSolution(trimmed(totals, always=True), fitted)


def _is_affordable(unknowns: int, bits: int) -> bool:
    """Whether an inverse of this many bits is within the limit of work.

    The usual bits and twice as many may each use the whole limit, which the largest models need.
    Later tries get a third of it, so that all of them together do not take much longer.
    """
    limit = MAX_WORK if bits <= 2 * _USUAL_BITS else MAX_WORK / 3
    return enclosure_work(unknowns, bits) < limit


class EnclosedSolution(Solution):
    """The solution of a large system, which gives each quantity between two bounds.

    Unless `is_proved` is true, only `rough_inverse`, `rough_pivot` and `finer` may be used.
    """

    is_surely_determined = False  # This makes `determinacy` always check for collinearity.

    def __init__(
        self,
        totals: Totals,
        fitted: Sequence[int],
        matrix: ScaledMatrix,
        square: Equilibrated,
        inverse: Inverse,
    ) -> None:
        self.totals, self.fitted, self._square, self._inverse = totals, fitted, square, inverse
        self.is_proved = inverse.error is not None
        self._rows = {term: row for row, term in enumerate(fitted)}
        self._scales = [scale << shift for scale, shift in zip(matrix.scales, square.shifts)]
        self._weight_scale, self._y_scale = matrix.weight_scale, matrix.scales[-1]
        self._inverse_scale = 1 << inverse.bits + square.diagonal_bits  # A⁻¹ is R over this.
        *sums_ty, self._sum_yy = matrix.rows[-1]
        self._equations = self._system([h << shift for h, shift in zip(sums_ty, square.shifts)])
        self._columns: dict[int, System] = {}

    @cached_property
    def finer(self) -> "AnySolution":
        """The same solution, from an inverse of twice the bits."""
        bits = 2 * self._inverse.bits
        return solve_large(trimmed(self.totals, always=True), self.fitted, bits)

    # The quantities that depend on y

    @cached_property
    def _estimate(self) -> Estimate:
        """The solution of the normal equations, to 1.5 times as many bits as the inverse has.

        The extra bits are cheap, and the residuals and SSE of a close fit lose many by cancelling.
        """
        bits = 3 * self._inverse.bits // 2
        while (z := self._equations.estimate).error << bits > max(map(abs, z.numerators)):
            self._equations.refine()
        return z

    def coefficient(self, k: int) -> Quantity:
        if k not in self._rows:
            return ZERO
        row, z = self._rows[k], self._estimate
        return _enclosed(
            z.numerators[row],
            z.error,
            z.denominator,
            Ratio(self._scales[row], self._y_scale),
            lambda: inverse_product(self._equations, self._column(row)),
        )

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        t, z = self._scaled(terms), self._estimate
        return _enclosed(
            dot(z.numerators, t),
            z.error * sum(map(abs, t)),
            z.denominator,
            Ratio(1, self._y_scale * scale),
            lambda: inverse_product(self._equations, self._system(t)),
        )

    @cached_property
    def sse(self) -> Quantity:
        self.totals.require_yy()
        equations, z = self._equations, self._estimate
        sse = _enclosed(
            self._sum_yy * z.denominator - dot(z.numerators, equations.right_side),
            z.error * sum(map(abs, equations.right_side)),
            z.denominator,
            Ratio(1, self._weight_scale * self._y_scale**2),
            lambda: self._sum_yy - inverse_product(equations, equations),
        )
        if isinstance(sse, Enclosure) and sse.includes_zero and self.totals.n == len(self.fitted):
            return ZERO  # With as many coefficients as points, the fit passes through them all.
        return _not_negative(sse)

    # The quantities that depend on x alone

    def inverse(self, i: int, j: int) -> Quantity:
        if i not in self._rows or j not in self._rows:
            return ZERO
        row, column = self._rows[i], self._rows[j]
        return self._from_inverse(
            self._inverse.entries[row][column],
            1,
            Ratio(self._weight_scale * self._scales[row] * self._scales[column]),
            lambda finer: finer.inverse(i, j),
            lambda: inverse_product(self._column(row), self._column(column)),
        )

    def unscaled_variance(self, terms: Sequence[int], scale: int) -> Quantity:
        t = self._scaled(terms)
        nonzero, rows = [*filter(None, t)], compress(self._inverse.entries, t)
        if len(nonzero) == len(t):
            products = [dot(row, t) for row in rows]
        else:  # With 0/1 predictors t is nearly all zeros, so skip them.
            products = [dot(compress(row, t), nonzero) for row in rows]
        return self._from_inverse(
            dot(nonzero, products),
            sum(map(abs, nonzero)) ** 2,
            Ratio(self._weight_scale, scale**2),
            lambda finer: finer.unscaled_variance(terms, scale),
            lambda: inverse_product(system := self._system(t), system),
        )

    def _from_inverse(
        self,
        total: int,
        count: int,
        factor: Ratio,
        ask: Callable[[Solution], Quantity],
        refine: Callable[[], Quantity],
    ) -> Quantity:
        """`factor` times a sum of `count` entries of A⁻¹, where `total` is the same sum for R.

        An entry that is multiplied by m counts |m| times. For closer bounds, `ask` gets the whole
        quantity from a finer solution, or else `refine` gets just the sum, without the factor.
        """
        error, bits = self._inverse.error, self._inverse.bits
        assert error is not None

        def closer() -> Quantity:
            if error << _ENOUGH_PLACES > 1 << bits and _is_affordable(len(self.fitted), 2 * bits):
                finer = self.finer
                if isinstance(finer, ExactSolution) or finer.is_proved:
                    return ask(finer)
            return refine() * factor

        centre, margin = total * factor.numerator, error * count * factor.numerator
        denominator = self._inverse_scale * factor.denominator
        return between(centre - margin, centre + margin, denominator, closer)

    # `determinacy` asks for these two. Their i, j and k are positions in `fitted`.

    def rough_inverse(self, i: int, j: int) -> Ratio:
        """Entry i, j of (XᵀWX)⁻¹, with no bound on its error."""
        scale = self._weight_scale * self._scales[i] * self._scales[j]
        return Ratio(self._inverse.entries[i][j] * scale, self._inverse_scale)

    def rough_pivot(self, k: int) -> Ratio:
        """Pivot k of elimination by hand, with no bound on its error."""
        scale = self._weight_scale * self._scales[k] ** 2 << self._inverse.bits
        return Ratio(self._inverse.pivots[k] << self._square.diagonal_bits, scale)

    # Systems A·z = v, for iterative refinement

    def _scaled(self, terms: Sequence[int]) -> list[int]:
        return [terms[k] * scale for k, scale in zip(self.fitted, self._scales)]

    def _system(self, right_side: list[int]) -> System:
        return System(self._square, self._inverse, right_side)

    def _column(self, k: int) -> System:
        """The system whose solution is column k of A⁻¹. It is kept, as many figures share it."""
        if k not in self._columns:
            self._columns[k] = self._system([int(i == k) for i in range(len(self.fitted))])
        return self._columns[k]


def _enclosed(
    centre: int, error: int, denominator: int, factor: Ratio, refine: Callable[[], Quantity]
) -> Quantity:
    """A positive `factor` times a number within error / denominator of centre / denominator."""
    centre, error = centre * factor.numerator, error * factor.numerator
    return between(
        centre - error, centre + error, denominator * factor.denominator, lambda: refine() * factor
    )


def _not_negative(sse: Quantity) -> Quantity:
    """Raise SSE's lower bound to 0. A negative SSE is refused, as no real data could give it."""
    if isinstance(sse, Enclosure) and sse.includes_zero:
        high = sse.high
        return Enclosure(0, high.numerator, high.denominator, lambda: _not_negative(sse.finer))
    if sse < 0:
        raise impossible("a negative SSE")
    return sse


AnySolution = EnclosedSolution | ExactSolution
