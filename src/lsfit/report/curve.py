"""The reports of a CurveFit: its equation, its summary, and the logarithms behind its line.

*The line* is the straight line that taking logarithms makes of the curve, as `_FORMS` shows. An
*origin* is a round number that the equation subtracts from x, or for a power divides x by.
"""

from decimal import Decimal, localcontext
from itertools import count
from math import inf

from .._exact.column import Block
from .._exact.ratio import Ratio, to_ratio
from .._exact.terms import X
from .._input import vectors
from .._input.curve_data import CurveData
from .._input.types import Number
from ..statistics.analysis import Analysis
from ..statistics.curve import Curve
from . import Document
from .coefficients import MIN_DIGITS
from .equation import Equation, equation_of, less_origin, magnitude
from .figures import DIGITS, NO_VALUE
from .notation import WORKED_DIGITS, context, decimal_text, number, to_decimal
from .page import Page, Text
from .summary import summary
from .worked import write_work

# For each kind of curve: its form, its line, and what the line's x and y stand for.
_FORMS = {
    "exponential": ("y = a·exp(b·x)", "ln y = ln a + b·x", "y stands for ln y"),
    "power": ("y = a·x^b", "ln y = ln a + b·ln x", "x and y stand for ln x and ln y"),
    "logarithmic": ("y = a + b·ln x", "a line in ln x", "x stands for ln x"),
}
_MOST_ROWS = 16  # The table of logarithms shows this many points.
_WORKING_DIGITS = 40  # ln a may have 18 digits before its point, and needs 20 after it.
_FULL_DIGITS = 20  # For a format of the user's, a and b keep more digits than a float has.

# If |b·x| is above _FAR_EXPONENT at every point, `a` differs from every fitted value by a factor
# of over e³⁰ = 1e13. The equation then counts x from an origin near the curve's high end, chosen
# so that b·origin is within _NEAR_EXPONENT of b·x at that end.
_FAR_EXPONENT, _NEAR_EXPONENT = 30, 5
_ORIGIN_DIGITS = 3  # A power's origin is e to a round number, and is shown to at least this many.

# The equation is promised to 1e-5 of the curve's value. Rounding a to six digits uses up to 5e-6
# of that, and rounding b may use this much.
_TOLERANCE_OF_B = Ratio(4, 10**6)


def curve_equation(curve: Curve, fit: Analysis, spec: str = "") -> Equation:
    """The equation, with enough digits to give the curve over the range of the data."""
    if not curve.has_ln_y:
        return equation_of(curve.line, spec, formulas=["log(x)"])
    line, (low, high) = fit.without_rounding.solution, (Ratio(*end) for end in curve.ends)
    slope, digits = line.coefficient(X).exactly(), _FULL_DIGITS if spec else MIN_DIGITS
    with localcontext(context(_WORKING_DIGITS)):
        origin = _origin(curve, slope, low, high)
        start = to_ratio(origin.ln() if curve.has_ln_x and origin else origin)
        ln_a = line.value([start.denominator, start.numerator], start.denominator)
        a = curve.sign * to_decimal(ln_a, _WORKING_DIGITS).exp()

    farthest = max(abs(low - start), abs(high - start))
    candidates = (to_decimal(slope, k) for k in count(digits))
    b = next(b for b in candidates if abs(to_ratio(b) - slope) * farthest < _TOLERANCE_OF_B)
    rate = "-" * (b < 0) + magnitude(b, spec)
    if curve.has_ln_x:
        base = f"(x/{decimal_text(origin)})" if origin else "x"
        factor = Text(f"{base}**{rate}", f"{base}^{rate}".replace("-", "−"))
    else:
        plain, typeset = less_origin("x", origin)
        factor = Text(f"exp({rate}*{plain})", f"exp({rate.replace('-', '−')}·{typeset})")
    term = context(digits).plus(a), factor if b else Text("", "")
    return Equation([term], [origin], spec, is_of_x=not curve.has_ln_x)


def _origin(curve: Curve, slope: Ratio, low: Ratio, high: Ratio) -> Decimal:
    """The number to subtract from x, or for a power to divide it by; 0 if none is needed."""
    if not (low * high > 0 and abs(slope) * min(abs(low), abs(high)) > _FAR_EXPONENT):
        return Decimal(0)
    peak, near = high if slope > 0 else low, min(high - low, Ratio(_NEAR_EXPONENT) / abs(slope))
    origins = (to_decimal(peak, digits) for digits in count(1))
    origin = next(o for o in origins if not abs(to_ratio(o) - peak) > near)
    if curve.has_ln_x:
        return context(max(_ORIGIN_DIGITS, len(origin.as_tuple().digits))).exp(origin)
    return origin


def _minimized(curve: Curve) -> str:
    errors, model = "y − fit" if curve.is_absolute else "ln y − ln fit", curve.line.model
    if model.known_sigma:
        return f"χ² = Σ((({errors}) / {'σ' if curve.is_absolute else '(σ/y)'})²)"
    is_weighted = not curve.has_ln_y and model.totals.is_weighted
    return f"Σ({'w·' * is_weighted}({errors})²)"


def curve_summary(curve: Curve, fit: Analysis, level: Number) -> Document:
    method = f"{_FORMS[curve.kind][0]} was fitted to minimize {_minimized(curve)}."
    is_a_float = not curve.has_ln_y or 0 < abs(fit.coefficients[0]) < inf
    first_row = None if is_a_float else _a_in_decimals(curve, level)
    return summary(fit, curve_equation(curve, fit), level, [method], first_row)


def _a_in_decimals(curve: Curve, level: Number) -> list[str]:
    """a, its standard error and its interval, where x is so far from 0 that no float holds them."""
    line = curve.line.without_rounding
    ln_a = line.table(level)[0]
    with localcontext(context(_FULL_DIGITS)):
        value, stderr, *ends = (
            Decimal(ln_a[key]) for key in ("coefficient", "stderr", "low", "high")
        )
        a = curve.sign * value.exp()
        bounds = [a + abs(a) * (end - value) if curve.is_absolute else end.exp() for end in ends]
        figures = [a, abs(a) * stderr, *bounds]
    return [
        decimal_text(context(DIGITS).plus(v), DIGITS) if v.is_finite() else NO_VALUE
        for v in figures
    ]


def explain_curve(
    curve: Curve, fit: Analysis, data: CurveData | None, blocks: list[Block] | None
) -> Document:
    """The worked solution of a curve: the logarithms, the line, and the way back.

    `data` are the user's points, if given. `blocks` are the line's points made from them, or None
    if a search found the curve.
    """
    page, (form, straight, meaning) = Page(), _FORMS[curve.kind]
    page.heading("0. Taking logarithms")
    page.lines(f"{form} is {straight}. The fit minimizes {_minimized(curve)}.")
    if data:
        _write_logarithms(page, curve, data)
    if curve.is_iterated:
        page.lines(
            f"Below, {meaning.replace('ln y', 'ln fit + (y − fit)/fit')}.",
            "The line is weighted by (fit/σ)², at the best curve that a search found.",
        )
    else:
        page.lines(f"Below, {meaning}.")
    write_work(page, curve.line, blocks)

    page.heading("6. Back to x and y")
    intercept, slope = curve.line.coefficients
    a, sign, spec = curve.value(intercept), "−" * (curve.sign < 0), f".{WORKED_DIGITS}g"
    formula = f"{sign}exp(b₀) = {sign}exp({intercept:{spec}})" if curve.has_ln_y else "b₀"
    is_a_float = not curve.has_ln_y or 0 < abs(a) < inf
    page.lines(
        f"a = {formula}" + f" = {a:{spec}}" * is_a_float,
        f"b = b₁ = {slope:{spec}}",
        curve_equation(curve, fit).text(),
    )
    return page.document()


def _write_logarithms(page: Page, curve: Curve, data: CurveData) -> None:
    table = {"x": data.points.columns[0], "y": data.y}
    if curve.has_ln_x:
        table["ln x"] = data.line_x(has_ln_x=True)
    if not curve.is_absolute:
        table["ln y"] = data.ln_y()
    rows = zip(*[vectors.listed(column[:_MOST_ROWS]) for column in table.values()])
    more = [["⋮"] * len(table)] * (len(data.y) > _MOST_ROWS)
    page.table([[*table], *[[number(to_ratio(v)) for v in row] for row in rows], *more], left=0)
