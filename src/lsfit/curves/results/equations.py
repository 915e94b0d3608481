"""How a curve is printed: as an equation, or as a list of its parameters."""

from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import count
from math import log

from ..._exact.ratio import Ratio, to_ratio
from ..._exact.terms import X
from ...report.coefficients import MIN_DIGITS
from ...report.equation import Equation, equation_of, less_origin, magnitude
from ...report.notation import (
    FLOAT_DIGITS,
    context,
    decimal_text,
    isolated,
    to_decimal,
    visible,
    with_error,
)
from ...report.page import Text
from ...statistics.analysis import Analysis
from .kinds import InLogY, LineCurve

# For each kind of curve: its form, and its line in X = ln x and Y = ln y.
FORMS = {
    "exponential": ("y = a·exp(b·x)", "Y = ln a + b·x"),
    "power": ("y = a·x^b", "Y = ln a + b·X"),
    "logarithmic": ("y = a + b·ln x", "y = a + b·X"),
}
_WORKING_DIGITS = 40  # ln a may have 18 digits before its point, and needs 20 after it.
FULL_DIGITS = 20  # For a format of the user's, a and b keep more digits than a float has.

# If |b·x| is above _FAR_EXPONENT at every point, `a` differs from every fitted value by a factor
# of over e³⁰ = 1e13. The equation then counts x from an origin near the curve's high end, chosen
# so that b·origin is within _NEAR_EXPONENT of b·x at that end.
_FAR_EXPONENT, _NEAR_EXPONENT = 30, 5
_ORIGIN_DIGITS = 3  # A power's origin is e to a round number, and is shown to at least this many.

# The equation is promised to 1e-5 of the curve's value. Rounding a to six digits uses up to 5e-6
# of that, and rounding b may use this much.
_TOLERANCE_OF_B = Ratio(4, 10**6)

_TOLERANCE = Ratio(1, 10**5)  # Rounding a parameter may move the curve by this share of y's spread.


def minimized(curve: LineCurve) -> str:
    errors, sigma = ("y − fit", "σ") if curve.is_absolute else ("ln y − ln fit", "(σ/y)")
    if curve.model.known_sigma:
        return f"χ² = Σ((({errors}) / {sigma})²)"
    return f"Σ({'w·' * curve.y_totals.is_weighted}({errors})²)"


def line_curve_equation(curve: LineCurve, spec: str = "") -> Equation:
    if isinstance(curve, InLogY):
        return _exponential_equation(curve, spec)
    as_basis = curve.line.model._replace(basis={"log(x)": log})
    return equation_of(Analysis(as_basis, curve.line.solution), spec)


def _exponential_equation(curve: LineCurve, spec: str) -> Equation:
    """An exponential or a power, with enough digits to give it over the range of the data."""
    line, (low, high) = curve.without_rounding.solution, (Ratio(*end) for end in curve.state.ends)
    slope, digits = line.coefficient(X).exactly(), FULL_DIGITS if spec else MIN_DIGITS
    is_power, origin = curve.kind == "power", _origin(slope, low, high)
    with localcontext(context(_WORKING_DIGITS)):
        start = to_ratio(origin)
        if is_power and origin:  # x is divided by e to that power, to as many digits.
            origin = context(max(_ORIGIN_DIGITS, len(origin.as_tuple().digits))).exp(origin)
            start = to_ratio(origin.ln())
        ln_a = line.value([start.denominator, start.numerator], start.denominator)
        a = curve.state.sign * to_decimal(ln_a, _WORKING_DIGITS).exp()

    farthest = max(abs(low - start), abs(high - start))
    candidates = (to_decimal(slope, k) for k in count(digits))
    b = next(b for b in candidates if abs(to_ratio(b) - slope) * farthest < _TOLERANCE_OF_B)
    rate = "-" * (b < 0) + magnitude(b, spec)
    if is_power:
        base = f"(x/{decimal_text(origin)})" if origin else "x"
        factor = Text(f"{base}**{rate}", f"{base}^{rate}".replace("-", "−"))
    else:
        plain, typeset = less_origin("x", origin)
        factor = Text(f"exp({rate}*{plain})", f"exp({rate.replace('-', '−')}·{typeset})")
    term = context(digits).plus(a), factor if b else Text("", "")
    return Equation([term], [origin], spec, is_of_x=not is_power)


def _origin(slope: Ratio, low: Ratio, high: Ratio) -> Decimal:
    """The round number to subtract from the line's x, or 0 if none is needed."""
    if not (low * high > 0 and abs(slope) * min(abs(low), abs(high)) > _FAR_EXPONENT):
        return Decimal(0)
    peak, near = high if slope > 0 else low, min(high - low, Ratio(_NEAR_EXPONENT) / abs(slope))
    origins = (to_decimal(peak, digits) for digits in count(1))
    return next(o for o in origins if not abs(to_ratio(o) - peak) > near)


class ParameterList(Equation):
    """The parameters as text, such as a = 412.451, tau = 2.90476; or as value ± error."""

    def __init__(self, fit: Analysis, spec: str = "", *, with_errors: bool = False) -> None:
        self.origins, self.x_origin = [], Fraction(0)
        shown = fit.without_rounding
        values = [_rounded(shown, k, FLOAT_DIGITS if spec else MIN_DIGITS) for k in fit.listed]
        self._names = [*map(visible, fit.terms)]
        self._values = self._typeset = ["-" * (v < 0) + magnitude(v, spec) for v in values]
        if with_errors:
            figures = self._values, shown.coefficients, shown.coefficient_stderr
            self._typeset = [*map(with_error, *figures)]

    def code(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in zip(self._names, self._values))

    def typeset_parts(self) -> list[str]:
        pairs = zip(self._names, self._typeset)
        *parts, last = [f"{isolated(name)} = {text.replace('-', '−')}" for name, text in pairs]
        return [*[f"{part}," for part in parts], last]


def _rounded(fit: Analysis, k: int, least_digits: int) -> Decimal:
    """Parameter k, with the fewest digits that keep the curve within the tolerance.

    An error d in it moves the curve by d times the derivative ∂f/∂pₖ, whose sum of squares is
    the total (k, k). A parameter that is fixed has no derivative, and is printed in full.
    """
    value, y = fit.solution.coefficient(k), fit.y_totals.terms.y
    if not (derivative_squares := fit.model.totals.total(k, k)):
        return Decimal(repr(float(value)))
    allowed = (fit.tss or fit.y_totals.total(y, y)) * _TOLERANCE * _TOLERANCE
    for digits in range(least_digits, FLOAT_DIGITS):
        error = to_ratio(rounded := to_decimal(value, digits)) - value
        if not error * error * derivative_squares > allowed:
            return rounded
    return to_decimal(value, FLOAT_DIGITS)
