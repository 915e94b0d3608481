"""What in a fit is only the rounding of its floats, which a report must not show as a finding.

Rounding moves each y by up to ε·y, and each x by ε·x, which moves the curve by ε·x·f′(x) and
turns the residuals a little too. The sums give the size of all three, as one sum of squares:
the *noise*. An SSE below it is a perfect fit. A term that explains less is zero.
"""

from collections.abc import Sequence

from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Ratio
from .._exact.scales import denominator_of_square
from .._exact.totals import Totals
from ..errors import FitError
from ..results.figures import Figures
from ..se_and_r import sum_of_squares
from ..solution import Wrapped
from .notation import four_digits

_EPSILON_SQUARED = Ratio(1, 2**102)  # four roundings, as values are often computed


class Tidy(Wrapped):
    """A fit's solution without its rounding. `original` is the fit, if this one is of a copy."""

    def __init__(self, fit: Figures, original: Figures | None = None) -> None:
        super().__init__(fit._solution)
        self._kept = full = fit._solution
        self.rounding_terms: list[int] = []
        self.is_perfect = False
        try:
            self.noise = noise = _noise(original or fit)
        except FitError:  # totals without Σy², or impossible ones
            self.noise = noise = ZERO
        if not noise:
            return
        b = full.coefficient
        small: list[int] = []
        total, y = self.totals.total, self.totals.terms.y
        for k in reversed(self.fitted):
            # Far from zero, higher terms can stand in for this one, though it is large.
            is_covered = (k == 0 or len(fit.names) == 1) and len(small) < self.fitted[-1] - k
            is_large = is_covered and b(k) * b(k) * total(k, k) > total(y, y) / 2**80
            if not is_large and b(k) * b(k) < noise * full.inverse(k, k):
                small.append(k)
        self.rounding_terms = [k for k in small if fit.coefficients[k]]
        self.is_perfect = full.sse < noise and bool(fit.df_resid and fit.sse)
        if self.rounding_terms:
            # Terms that nearly repeat one another can each be spared, but not all together.
            kept = fit._model.solve([k for k in self.fitted if k not in small])
            if kept.sse < full.sse + noise * len(small):
                self._kept = kept

    def coefficient(self, k: int) -> Quantity:
        return self._kept.coefficient(k)

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        return self._kept.value(terms, scale)

    @property
    def sse(self) -> Quantity:
        return ZERO if self.noise and self.inner.sse < self.noise else self._kept.sse

    def cleared(self, product: Ratio, square: Ratio) -> Ratio:
        """Σty, or 0 if that is only rounding beside Σt². Both may be about their means."""
        return ZERO if product * product < self.noise * square else product

    def total(self, i: int, j: int) -> Ratio:
        """Σw·tᵢ·tⱼ, or 0 if all that is left of it is rounding."""
        total = self.totals.total
        if not self.noise:  # and then Σy² may be unknown
            return total(i, j)
        return self.cleared_entry(total(i, j), total(i, i), total(j, j))

    def cleared_entry(self, product: Ratio, left: Ratio, right: Ratio) -> Ratio:
        """Σab, or 0 if that is only rounding beside Σa² and Σb²."""
        is_dust = self.noise and product * product < _EPSILON_SQUARED * left * right
        return ZERO if is_dust else product

    def note(self) -> list[str]:
        if not self.is_perfect and not self.rounding_terms:
            return []
        finding = "The fit is perfect" if self.is_perfect else "A term is zero"
        return [
            f"{finding} to within float rounding, and is shown so. The attributes stay exact.",
            'Pass text, such as "0.1", for pencil-and-paper answers.',
        ]


def _noise(fit: Figures) -> Ratio:
    totals, solution = fit._model.totals, fit._solution
    of_x = ZERO
    for x in range(1, totals.terms.x_count + 1):
        if _may_be_rounded(totals, x):
            powers = [(k, totals.terms.powers[k]) for k in solution.fitted]
            slope = {
                k: solution.coefficient(k).roughly() * p for k, (v, p) in powers if v == x and p
            }
            spread = totals.centred(x, x) if 0 in solution.fitted else ZERO
            turn = solution.sse.roughly() * (totals.total(x, x) / spread if spread else 1)
            of_x = four_digits(of_x + sum_of_squares(totals, slope) + turn)
    y = totals.terms.y
    of_y = totals.total(y, y) if _may_be_rounded(totals, y) else ZERO
    # A steep curve magnifies x's rounding, and a heavy point's stays its own. So in those
    # cases what would show in a plot is a finding, as is any χ² that is worth a digit.
    visible = fit._tss / 2**36
    noise = of_y * _EPSILON_SQUARED + min(of_x * _EPSILON_SQUARED, visible)
    if totals.is_weighted or fit._model.known_sigma:
        noise = min(noise, visible, Ratio(1, 10**6) if fit._model.known_sigma else visible)
    is_one_points = fit.df_resid and fit.sse and solution.sse < noise / 2**60  # a huge y's, say
    return ZERO if is_one_points else noise


def _may_be_rounded(totals: Totals, term: int) -> bool:
    """Whether the values look like floats that use all their bits, and not like ints or text."""
    square, places = totals.total(term, term), denominator_of_square(totals, term)
    is_huge_float = square > totals.total(0, 0) * 2**106 and not square.fraction().numerator % 2**20
    return places.bit_count() == 1 and (places > 2**10 or is_huge_float)
