"""The parameters of a nonlinear fit, which stand in the place of an equation."""

from decimal import Decimal
from fractions import Fraction

from .._exact.ratio import Ratio, to_ratio
from ..statistics.analysis import Analysis
from .coefficients import MIN_DIGITS
from .equation import Equation, magnitude
from .notation import isolated, to_decimal, visible

_ALL_DIGITS = 17  # This many digits give back any float.
_TOLERANCE = Ratio(1, 10**5)  # Rounding a parameter may move the curve by this share of y's spread.


class ParameterList(Equation):
    """The parameters as text, such as a = 412.451, tau = 2.90476.

    A parameter gets more digits if the curve needs them.
    """

    def __init__(self, fit: Analysis, spec: str = "") -> None:
        self.origins, self.x_origin = [], Fraction(0)
        shown = fit.without_rounding
        values = [_rounded(shown, k, _ALL_DIGITS if spec else MIN_DIGITS) for k in fit.listed]
        self._items = [
            (visible(name), "-" * (value < 0) + magnitude(value, spec))
            for name, value in zip(fit.terms, values)
        ]

    def code(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self._items)

    def typeset_parts(self) -> list[str]:
        *parts, last = [f"{isolated(name)} = {v.replace('-', '−')}" for name, v in self._items]
        return [*[f"{part}," for part in parts], last]


def _rounded(fit: Analysis, k: int, least_digits: int) -> Decimal:
    """Parameter k, with the fewest digits that keep the curve within the tolerance.

    An error d in it moves the curve by d times the derivative ∂f/∂pₖ. The totals hold the sum of
    squares of that derivative, as entry (k, k).
    """
    value, derivative_squares = fit.solution.coefficient(k), fit.model.totals.total(k, k)
    allowed = (
        (fit.tss or fit.y_totals.total(fit.y_totals.terms.y, fit.y_totals.terms.y))
        * _TOLERANCE
        * _TOLERANCE
    )
    for digits in range(least_digits, _ALL_DIGITS):
        error = to_ratio(rounded := to_decimal(value, digits)) - value
        if not error * error * derivative_squares > allowed:
            return rounded
    return to_decimal(value, _ALL_DIGITS)
