"""The rule for float rounding: what in a fit it could have caused, and so is no finding.

The float 0.1 is not quite a tenth. Points that were typed to lie on a line therefore miss it by
about 1e-17, and exact arithmetic would go on to test those misses as if they were data. The
figures and the reports both ask this module, so they cannot disagree.

- If SSE is below the rounding SS, the fit is perfect, and there is no scatter to test against.
- If a term explains less than the rounding SS, and does not stand out from any real scatter, it is
  zero.
- If a variable varies by less than its own rounding, it is constant.

Coefficients, SSE and standard errors stay exact. Only tests and reports follow this rule.
"""

from collections.abc import Sequence
from functools import cached_property
from math import exp

from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, ZERO, Ratio, ln, to_ratio
from .._exact.scales import denominator_of_square
from .._exact.totals import Totals
from ..se_and_r import sum_of_squares
from ..solution import Solution, Wrapped
from ..solution.model import Model

# One rounding moves a float by up to 2⁻⁵³ of itself. Data are often computed, so four are allowed
# for. The resulting ε = 2⁻⁵¹ is kept as its square, since it is set against sums of squares.
EPSILON_BITS = 102
EPSILON_SQUARED = Ratio(1, 2**EPSILON_BITS)

# This share of a sum of squares is 4 millionths of its square root, too little to see in a report.
NEGLIGIBLE = Ratio(1, 2**36)

# Real rounding leaves an SSE near the rounding SS. An SSE below this share of it means that the
# rounding SS comes from one huge or heavily weighted point, which the fit passes through. It then
# says nothing about the other points.
ONE_POINT_DOMINATES = Ratio(1, 2**60)

# A term with this share of Σy² shows in y's first twelve digits, so it was not made by rounding.
LARGE_TERM = Ratio(1, 2**80)

# Halves, quarters and so on down to 32nds are typed exactly. Their squares have denominators up
# to this, so only a greater power of two marks values that were rounded to binary.
EXACT_DENOMINATOR = 2**10

# Floats above 2⁵³ are whole numbers that end in binary zeros. Σt² of ordinary integers is a
# multiple of this only once in a million times, so being one marks such floats.
HUGE_FLOAT_FACTOR = 2**20


def may_be_rounded(totals: Totals, term: int) -> bool:
    """Whether a term's values look like rounded floats, and not like integers or decimal text."""
    denominator = denominator_of_square(totals, term)
    if denominator.bit_count() != 1:  # The denominator of a float is a power of two.
        return False
    square = totals.total(term, term)
    is_past_53_bits = square > totals.total(0, 0) * (2**53) ** 2
    return denominator > EXACT_DENOMINATOR or (
        is_past_53_bits and not square.fraction().numerator % HUGE_FLOAT_FACTOR
    )


def rounding_ss_of_term(totals: Totals, term: int) -> Ratio:
    """Σw(ε·t)², the most that rounding can have moved a term's values; 0 if they are exact."""
    return totals.total(term, term) * EPSILON_SQUARED if may_be_rounded(totals, term) else ZERO


def rounding_ss_of_fit(model: Model, solution: Solution, tss: Ratio, of_y: Ratio) -> Ratio:
    """The rounding SS of a fit, given its total sum of squares and the rounding SS of y alone."""
    # A steep curve magnifies the rounding of x, and a heavy weight that of its one point. Those
    # estimates can be far too high, so they may hide only what would be too small to see.
    too_small_to_see = tss * NEGLIGIBLE
    rounding_ss = of_y + min(_rounding_ss_from_x(model.totals, solution), too_small_to_see)
    is_weighted = model.known_sigma or model.totals.is_weighted
    if is_weighted and not is_only_rounding(tss, of_y, model):
        rounding_ss = min(rounding_ss, too_small_to_see)
    if model.known_sigma:  # SSE is then χ², which counts in units of σ.
        rounding_ss = min(rounding_ss, NEGLIGIBLE)
    sse = solution.sse
    one_point_dominates = sse < rounding_ss * ONE_POINT_DOMINATES and float(sse) > 0
    return ZERO if one_point_dominates else rounding_ss


def _rounding_ss_from_x(totals: Totals, solution: Solution) -> Ratio:
    """The rounding SS that comes from rounding x.

    That moves the fitted curve f by ε·x·f′(x). It also leaves the residuals slightly correlated
    with x, so that some of them leak into the curve.
    """
    rounding_ss = ZERO
    powers = [(k, *totals.terms.powers[k]) for k in solution.fitted if k]
    for x in range(1, totals.terms.x_count + 1):
        if may_be_rounded(totals, x):
            # Each term bₖ·xᵖ adds p·bₖ·xᵖ to x·f′(x).
            slope = {k: solution.coefficient(k).roughly() * p for k, v, p in powers if v == x}
            # The residuals leak in proportion to the size of x over its spread.
            spread = totals.centred(x, x) if 0 in solution.fitted else ZERO
            leak = solution.sse.roughly() * (totals.total(x, x) / spread if spread else 1)
            size = (rounding_ss + sum_of_squares(totals, slope) + leak).root()
            rounding_ss = size * size  # A root has few bits, so the fraction cannot keep growing.
    return rounding_ss * EPSILON_SQUARED


def is_only_rounding(variation: Ratio, rounding_ss: Ratio, model: Model) -> bool:
    """Whether a variable's sum of squares about its mean is no more than its own rounding SS."""
    if not variation < rounding_ss:
        return False
    rounding_ss *= _evenness(model)
    return variation < rounding_ss and not ZERO < variation < rounding_ss * ONE_POINT_DOMINATES


def _evenness(model: Model) -> Ratio:
    """The geometric mean of the weights over their mean, which is tiny if one outweighs the rest.

    A fit that was made from sums alone lacks Σ ln w, so its weights are taken as even.
    """
    if model.log_weights is None:
        return ONE
    mean = model.totals.total(0, 0) / model.totals.n
    return to_ratio(exp(model.log_weights / model.totals.n - ln(mean)))


def is_nearly_constant(n: int, sum_t: int, sum_tt: int) -> bool:
    """A quick test that a term must pass to be constant: N·Σt² − (Σt)² < ε²·N·Σt²."""
    whole = n * sum_tt
    return (whole - sum_t * sum_t) << EPSILON_BITS < whole


class Rounding:
    """Tells which coefficients, sums and residuals of one solution are only rounding."""

    def __init__(self, solution: Solution, rounding_ss: Ratio) -> None:
        self.solution, self.ss = solution, rounding_ss
        self.is_perfect = bool(rounding_ss) and solution.sse < rounding_ss

    @cached_property
    def _least_finding(self) -> Ratio:
        """The least sum of squares that a term must explain to count."""
        if self.is_perfect or not self.ss:
            return self.ss
        # Over many points the rounding SS adds up, and could hide a term that the scatter does not.
        scatter = self.solution.sse.roughly() / self.solution.totals.n
        return min(self.ss, scatter * NEGLIGIBLE)

    @cached_property
    def zero_terms(self) -> list[int]:
        """The fitted terms whose coefficients are zero but for rounding."""
        if not self.ss:
            return []
        solution, zeros = self.solution, list[int]()
        total, terms = solution.totals.total, solution.totals.terms
        for k in reversed(solution.fitted):
            square = solution.coefficient(k) * solution.coefficient(k)
            # Dropping the term would raise SSE by b² / (XᵀWX)⁻¹ₖₖ.
            if not square < self._least_finding * solution.inverse(k, k):
                continue
            # If x is far from zero, a higher term that stays can take over from a real intercept
            # or power at no cost in SSE. Such a term is recognized by its own size.
            has_stand_in = (k == 0 or terms.x_count == 1) and len(zeros) < solution.fitted[-1] - k
            if not (has_stand_in and square * total(k, k) > total(terms.y, terms.y) * LARGE_TERM):
                zeros.append(k)
        return zeros

    @cached_property
    def hidden_terms(self) -> list[int]:
        """Those of the zero terms whose coefficients are not 0 already."""
        return [k for k in self.zero_terms if float(self.solution.coefficient(k))]

    def product_with_y(self, product: Ratio, square: Ratio) -> Ratio:
        """`product`, which is Σty, or 0 if (Σty)² / Σt² is only rounding. `square` is Σt²."""
        return ZERO if product * product < self._least_finding * square else product

    def product(self, product: Ratio, left: Ratio, right: Ratio) -> Ratio:
        """`product`, which is Σab, or 0 if its size is below ε·√(Σa²·Σb²).

        `left` is Σa², and `right` is Σb².
        """
        is_zero = self.ss and product * product < EPSILON_SQUARED * left * right
        return ZERO if is_zero else product

    def total(self, i: int, j: int) -> Ratio:
        """Σw·tᵢ·tⱼ, or 0 if all that is left of it is rounding."""
        total = self.solution.totals.total
        if not self.ss:  # Σy² may then be unknown, so it must not be read.
            return total(i, j)
        return self.product(total(i, j), total(i, i), total(j, j))


class WithoutRounding(Wrapped):
    """A solution as the reports show it. `refitted` is the solution without the zero terms."""

    def __init__(self, rounding: Rounding, refitted: Solution) -> None:
        full = rounding.solution
        super().__init__(full)
        self._is_perfect = rounding.is_perfect
        # Of terms that nearly repeat one another, each may look like zero although they cannot all
        # be left out. So the refit is shown only if its SSE is higher by no more than rounding.
        allowed = rounding.ss * len(rounding.zero_terms)
        self._shown = refitted if refitted is full or refitted.sse < full.sse + allowed else full

    def coefficient(self, k: int) -> Quantity:
        return self._shown.coefficient(k)

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        return self._shown.value(terms, scale)

    @property
    def sse(self) -> Quantity:
        return ZERO if self._is_perfect else self._shown.sse
