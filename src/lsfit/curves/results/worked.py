"""The worked solution of a CurveFit: the logarithms, the line, and the way back."""

from math import inf

from ..._exact.ratio import ONE, ZERO, Ratio, to_ratio
from ..._input.sigma import weight_of
from ..._vectors import listed
from ...report import Document
from ...report.figures import Figures
from ...report.notation import WORKED_DIGITS
from ...report.scatter import Residual, write_residuals, write_standard_errors
from ...report.sheet import Sheet, worked_out
from ...report.worked import Work
from ..input.data import CurveData, logarithms
from .equations import FORMS, line_curve_equation, minimized
from .kinds import Absolute, InLogY, LineCurve


def explain_curve(curve: LineCurve, data: CurveData | None) -> Document:
    blocks = None
    if data:
        lacks_weights = curve.y_totals.is_weighted and data.weights is None and data.sigma is None
        if isinstance(curve, Absolute) or lacks_weights:
            curve.check_fitted(data)
        else:  # `Work` checks these points, and accepts "0.1" for the float 0.1.
            blocks = list(curve.line_points(data).with_weights())
    x, y = "X" if "x" in curve.logged else "x", "Y" if isinstance(curve, InLogY) else "y"
    work, figures = Work(curve.line, blocks, x, y), Figures(curve)

    def write(sheet: Sheet) -> None:
        sheet.heading("0. Taking logarithms")
        _write_logarithms(sheet, curve, data)
        work.write_fit(sheet)
        sheet.heading(f"5. r of {x} and {y}")
        work.write_correlation(sheet)
        sheet.lines(*work.figures.notes())
        sheet.heading("6. Back to x and y")
        _write_parameters(sheet, curve, *work.coefficients(sheet))
        sheet.heading("7. SSE and SE of y")
        _write_scatter(sheet, curve, figures, data)
        work.write_notes(sheet, figures)

    return worked_out(write)


def _write_logarithms(sheet: Sheet, curve: LineCurve, data: CurveData | None) -> None:
    form, straight = FORMS[curve.kind]
    names = [f"{name.upper()} = ln {name}" for name in curve.logged]
    is_searched = isinstance(curve, Absolute)
    meanings = " and ".join([*names, *["Y = ln fit + (y − fit)/fit"] * is_searched])
    line, weight = (
        f"{straight}, where {meanings}",
        "(fit/σ)²" if curve.model.known_sigma else "fit²",
    )
    if curve.state.sign < 0:
        line = line.replace("ln a", "ln |a|").replace("ln fit", "ln |fit|")
    sheet.lines(
        f"{form} is the line {line}.",
        f"The fit minimizes {minimized(curve)}.",
        *[f"The line is weighted by {weight}, at the best curve that a search found."]
        * is_searched,
    )
    if data and names:
        logs = [logarithms(data.points, "xy".index(name), name) for name in curve.logged]
        columns = [*map(listed, [data.points.columns[0], data.y, *logs])]
        sheet.table_of_points(
            ["x", "y", *names],
            len(data.y),
            lambda k: [sheet.number(to_ratio(column[k])) for column in columns],
            [],
        )


def _write_parameters(sheet: Sheet, curve: LineCurve, intercept: Ratio, slope: Ratio) -> None:
    of_a = f"a = b₀ = {sheet.decimal(intercept)}"
    if isinstance(curve, InLogY):
        a, sign = curve.from_line(float(intercept)), "−" * (curve.state.sign < 0)
        value = f" = {a:.{WORKED_DIGITS}g}" if 0 < abs(a) < inf else ""
        of_a = f"a = {sign}exp(b₀) = {sign}exp({sheet.decimal(intercept)}){value}"
    sheet.lines(of_a, f"b = b₁ = {sheet.decimal(slope)}", line_curve_equation(curve).text())


def _write_scatter(
    sheet: Sheet, curve: LineCurve, figures: Figures, data: CurveData | None
) -> None:
    name, sse = "SSE", sheet.exact(figures.shown.sse)
    is_weighted = curve.totals_in_y.is_weighted
    if data:
        x, y, f = map(listed, [data.points.columns[0], data.y, curve.values(data.points, "x")])
        sigmas = data.sigmas()

        def row_at(k: int) -> Residual:
            weight = ONE if data.weights is None else to_ratio(listed(data.weights[k : k + 1])[0])
            weight = weight if sigmas is None else weight_of(to_ratio(float(sigmas[k])))
            value, given = to_ratio(f[k]), to_ratio(y[k])
            is_met = not sse or f[k] == float(given)
            return Residual(
                [to_ratio(x[k])], given, weight, value, ZERO if is_met else given - value
            )

        if is_weighted and curve.model.known_sigma:
            sheet.lines("Here each weight w is 1/σ², for the known σ of y.")
        name = write_residuals(sheet, ["x"], is_weighted, len(y), row_at, sse)
    else:
        sheet.formula(name, f"Σ({'w·' * is_weighted}(y − f(x))²) = {sheet.result(sse)}")
    weight = "Σw" if is_weighted else "N", curve.totals_in_y.total(0, 0)
    write_standard_errors(sheet, figures, (name, sse), weight)
