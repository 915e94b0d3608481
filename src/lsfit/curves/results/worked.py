"""The worked solution of a CurveFit: the logarithms, the line, and the way back."""

from math import inf

from ..._exact.ratio import to_ratio
from ..._vectors import listed
from ...report import Document
from ...report.notation import WORKED_DIGITS, number
from ...report.page import Page
from ...report.worked import write_work
from ..input.data import CurveData, logarithms
from .equations import FORMS, line_curve_equation, minimized
from .kinds import Absolute, InLogY, LineCurve

_MOST_ROWS = 16  # The table of logarithms shows this many points.


def explain_curve(curve: LineCurve, data: CurveData | None) -> Document:
    page, (form, straight, meaning) = Page(), FORMS[curve.kind]
    is_searched, blocks = isinstance(curve, Absolute), None
    page.heading("0. Taking logarithms")
    page.lines(f"{form} is {straight}. The fit minimizes {minimized(curve)}.")
    if data:
        lacks_weights = curve.y_totals.is_weighted and data.weights is None and data.sigma is None
        if is_searched or lacks_weights:
            curve.check_fitted(data)
        else:  # `write_work` checks these points, and accepts "0.1" for the float 0.1.
            blocks = list(curve.line_points(data).with_weights())
        _write_logarithms(page, curve, data)
    if is_searched:
        page.lines(
            f"Below, {meaning.replace('ln y', 'ln fit + (y − fit)/fit')}.",
            "The line is weighted by (fit/σ)², at the best curve that a search found.",
        )
    else:
        page.lines(f"Below, {meaning}.")
    write_work(page, curve.line, blocks)

    page.heading("6. Back to x and y")
    (intercept, slope), spec = curve.line.coefficients, f".{WORKED_DIGITS}g"
    a, sign = curve.from_line(intercept), "−" * (curve.state.sign < 0)
    if isinstance(curve, InLogY):
        value = f" = {a:{spec}}" if 0 < abs(a) < inf else ""
        of_a = f"a = {sign}exp(b₀) = {sign}exp({intercept:{spec}}){value}"
    else:
        of_a = f"a = b₀ = {a:{spec}}"
    page.lines(of_a, f"b = b₁ = {slope:{spec}}", line_curve_equation(curve).text())
    return page.document()


def _write_logarithms(page: Page, curve: LineCurve, data: CurveData) -> None:
    table = {"x": data.points.columns[0], "y": data.y}
    table |= {
        f"ln {name}": logarithms(data.points, "xy".index(name), name) for name in curve.logged
    }
    rows = zip(*[listed(column[:_MOST_ROWS]) for column in table.values()])
    more = [["⋮"] * len(table)] * (len(data.y) > _MOST_ROWS)
    page.table([[*table], *[[number(to_ratio(v)) for v in row] for row in rows], *more], left=0)
