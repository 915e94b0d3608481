"""The step of a worked solution that finds SSE from the residuals, and SE and s from that."""

from collections.abc import Callable
from typing import NamedTuple

from .._exact.ratio import Ratio
from .figures import Figures
from .sheet import Sheet


class Residual(NamedTuple):
    """One row of the table."""

    xs: list[Ratio]
    y: Ratio
    weight: Ratio
    f: Ratio
    residual: Ratio  # y − f, or 0 if that is only rounding


def write_residuals(
    sheet: Sheet,
    x_names: list[str],
    is_weighted: bool,
    count: int,
    row_at: Callable[[int], Residual],
    sse: Ratio,
) -> str:
    """Write the table whose total is SSE, and return the formula of that total."""

    def cells(k: int) -> list[str]:
        xs, y, weight, f, e = row_at(k)
        sheet.check(e, [y], [-f], as_decimals=True)
        given = [*xs[: len(x_names)], y, *[weight] * is_weighted]
        return [*map(sheet.decimal, [*given, f, e, weight * e * e])]

    square = "w·" * is_weighted + "(y − f(x))²"
    header = [*x_names, "y", *"w" * is_weighted, "f(x)", "y − f(x)", square]
    sheet.table_of_points(header, count, cells, [sheet.decimal(sse)])
    sheet.formula("SSE", f"Σ({square}) = {sheet.result(sse)}")
    return f"Σ({square})"


def write_standard_errors(
    sheet: Sheet, figures: Figures, sse: tuple[str, Ratio], weight: tuple[str, Ratio]
) -> None:
    """SSE and the total weight each come as a symbol and a number."""
    fit, above = figures.shown, sheet.operand(sse[1])
    put_in = f"√({above} / {sheet.operand(weight[1])})"
    sheet.formula("SE", f"√({sse[0]} / {weight[0]})", put_in, figures.text(lambda: fit.se))
    sheet.lines(
        "Many textbooks mean another standard error, s, which is the residual SD. It divides",
        "by df, the number of points less the number of coefficients.",
    )
    put_in = f"√({above} / {fit.df_resid})"
    sheet.formula("s", "√(SSE / df)", put_in, figures.text(lambda: fit.residual_sd))
