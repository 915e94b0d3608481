"""The reports of a CurveFit: what taking logarithms adds to those of its line."""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from itertools import count
from math import inf, isclose
from typing import Any

from .._exact.column import Block
from .._exact.ratio import Ratio, to_ratio
from .._exact.terms import X
from .._input import vectors
from .._input.curve_data import CurveData
from .._input.types import Number
from ..errors import FitError
from ..results.transformed import Curve
from . import Document
from .coefficients import MIN_DIGITS
from .equation import Equation, equation_of, less_origin, magnitude
from .figures import NO_VALUE
from .notation import context, decimal_text, number, to_decimal
from .page import Page, Text
from .summary import percent, write_summary
from .worked import is_given, write_work

_FORMS = {
    "exponential": ("y = a·exp(b·x)", "ln y = ln a + b·x", "y stands for ln y"),
    "power": ("y = a·x^b", "ln y = ln a + b·ln x", "x and y stand for ln x and ln y"),
    "logarithmic": ("y = a + b·ln x", "a line in ln x", "x stands for ln x"),
}
_MOST_ROWS = 16


def curve_equation(curve: Curve, spec: str = "") -> Equation:
    """With digits enough to give the curve to about 1e-5 of its value over the data."""
    line = curve.line
    if not curve.has_ln_y:
        return equation_of(line._analysis, spec, formulas=["log(x)"])
    tidy, (low, high) = (
        line._analysis.without_rounding.solution,
        (Ratio(*end) for end in curve.ends),
    )
    slope, origin = tidy.coefficient(X).exactly(), Decimal(0)
    with localcontext(context(40)):
        if low * high > 0 and abs(slope) * min(abs(low), abs(high)) > 30:  # a would be absurd
            peak, near = high if slope > 0 else low, min(high - low, Ratio(5) / abs(slope))
            origins = (to_decimal(peak, digits) for digits in count(1))
            origin = next(o for o in origins if not abs(to_ratio(o) - peak) > near)
            if curve.has_ln_x:
                origin = context(max(3, len(origin.as_tuple().digits))).exp(origin)
        at = to_ratio(origin.ln() if curve.has_ln_x and origin else origin)
        a = curve.sign * to_decimal(tidy.coefficient(0) + slope * at, 40).exp()

    reach = max(abs(low - at), abs(high - at))
    candidates = (to_decimal(slope, digits) for digits in count(20 if spec else MIN_DIGITS))
    b = next(b for b in candidates if abs(to_ratio(b) - slope) * reach < Ratio(4, 10**6))
    rate = "-" * (b < 0) + magnitude(b, spec)
    if curve.has_ln_x:
        base = f"(x/{decimal_text(origin)})" if origin else "x"
        factor = Text(f"{base}**{rate}", f"{base}^{rate}".replace("-", "−"))
    else:
        plain, typeset = less_origin("x", origin)
        factor = Text(f"exp({rate}*{plain})", f"exp({rate.replace('-', '−')}·{typeset})")
    a = context(20 if spec else MIN_DIGITS).plus(a)
    return Equation(
        [(a, factor if b else Text("", ""))], [origin], spec, is_of_x=not curve.has_ln_x
    )


def _minimized(curve: Curve) -> str:
    errors = "y − fit" if curve.is_absolute else "ln y − ln fit"
    if curve.line._analysis.model.known_sigma:
        return f"χ² = Σ((({errors}) / {'σ' if curve.is_absolute else '(σ/y)'})²)"
    is_weighted = not curve.has_ln_y and curve.line._analysis.model.totals.is_weighted
    return f"Σ({'w·' * is_weighted}({errors})²)"


def _about_the_line(curve: Curve) -> list[str]:
    lines = [f"Below, {_FORMS[curve.kind][2]}."]
    if curve.is_absolute and curve.has_ln_y:
        lines[0] = lines[0].replace("ln y", "ln fit + (y − fit)/fit")
        lines.append(
            "The line is weighted by (fit/σ)², and was refitted until it stopped changing."
        )
    return lines


def curve_summary(fit: Any, curve: Curve, level: Number) -> Document:
    page, share = Page(), percent(level)
    equation = curve_equation(curve)
    page.lines(
        equation.text(), f"{_FORMS[curve.kind][0]} was fitted to minimize {_minimized(curve)}."
    )
    if any(equation.origins):
        page.lines("The equation is written about a round origin, and the table about zero.")
    shown = object.__new__(type(curve.line))
    vars(shown)["_analysis"] = curve.line._analysis.without_rounding
    tidy = type(fit)(curve._replace(line=shown))
    of_a, of_b = tidy.line.coefficient_intervals(level)
    page.table(
        [
            ["", "value", "std. error", f"{share} low", f"{share} high"],
            ["a", *_figures_of_a(curve, tidy.line.intercept, tidy.line.intercept_stderr, of_a)],
            ["b", *map(_figure, [tidy.b, tidy.b_stderr, *of_b])],
        ]
    )
    if curve.has_ln_y:
        is_perfect = not tidy.line.sse
        page.table(
            [
                [
                    "SSE",
                    "χ² in y" if curve.line._analysis.model.known_sigma else "Σ((y − fit)²)",
                    _figure(0 if is_perfect else fit.sse),
                ],
                ["SE", "in the units of y", _figure(0 if is_perfect else fit.se)],
                ["R²", "in the units of y", _figure(fit.r_squared)],
            ],
            header=False,
            left=2,
        )
    page.heading("The line behind it")
    page.lines(*_about_the_line(curve))
    write_summary(page, curve.line._analysis, level, equation=not curve.has_ln_y)
    return page.document()


def _figures_of_a(
    curve: Curve, intercept: float, stderr: float, ends: Sequence[float]
) -> list[str]:
    """In decimals, as for an x far from zero they are past the range of floats."""
    if not curve.has_ln_y:
        return [*map(_figure, [intercept, stderr, *ends])]
    with localcontext(context(20)):
        a, *bounds = (curve.sign * Decimal.from_float(v).exp() for v in (intercept, *ends))
        figures = [a, abs(a) * Decimal.from_float(stderr), *bounds[:: curve.sign]]
    return [
        decimal_text(context(6).plus(v), 6) if v.is_finite() else _figure(float(v)) for v in figures
    ]


def _figure(value: float) -> str:
    return NO_VALUE if value != value else f"{value:.6g}"


def explain_curve(fit: Any, curve: Curve, x: Any, y: Any, weights: Any, sigma: Any) -> Document:
    page, blocks = Page(), None
    form, straight, _ = _FORMS[curve.kind]
    page.heading("0. Taking logarithms")
    page.lines(f"{form} is {straight}. The fit minimizes {_minimized(curve)}.")
    if is_given(x, y, weights, sigma):
        if weights is None and sigma is None and curve.sigma:
            sigma = curve.sigma.fraction()
        blocks = _write_logarithms(page, fit, curve, CurveData.read(x, y, weights, sigma, "omit"))
    page.lines(*_about_the_line(curve))
    write_work(page, curve.line._analysis, blocks)
    page.heading("6. Back to x and y")
    sign = "−" * (curve.sign < 0)
    a = f"{sign}exp(b₀) = {sign}exp({curve.line.intercept:.10g})" if curve.has_ln_y else "b₀"
    page.lines(
        f"a = {a}" + f" = {fit.a:.10g}" * (0 < abs(fit.a) < inf or not curve.has_ln_y),
        f"b = b₁ = {fit.b:.10g}",
        curve_equation(curve).text(),
    )
    return page.document()


def _write_logarithms(page: Page, fit: Any, curve: Curve, data: CurveData) -> list[Block] | None:
    """Write the table of logarithms. Give the line's points, unless it was found by iteration."""
    across, is_iterated = data.line_x(curve.has_ln_x), curve.is_absolute and curve.has_ln_y
    table = {"x": data.points.columns[0], "y": data.y} | (
        {"ln x": across} if curve.has_ln_x else {}
    )
    if not curve.is_absolute:
        table["ln y"] = data.ln_y()
    rows = zip(*[vectors.listed(column[:_MOST_ROWS]) for column in table.values()])
    more = [["⋮"] * len(table)] * (len(across) > _MOST_ROWS)
    page.table([[*table], *[[number(to_ratio(v)) for v in row] for row in rows], *more], left=0)

    if not is_iterated:
        sigma = data.sigma if curve.is_absolute else data.sigma_of_ln_y()
        points = curve.line._fitted_points(across, table.get("ln y", data.y), data.weights, sigma)
        return list(points.with_weights())
    is_comparable = curve.line._analysis.model.known_sigma == (data.sigma is not None)
    if len(across) != fit.n or (
        is_comparable
        and not isclose(type(fit)(curve.measured(across, data)).sse, fit.sse, rel_tol=1e-6)
    ):
        raise FitError("x and y are not the points that were fitted: pass those, or no data")
    return None
