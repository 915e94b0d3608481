"""The coefficient table and the measures of fit."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, isnan, log10
from typing import Any

from .._input.options import read_level
from .._model import Model
from .._rounding import Ratio
from ..errors import FitError
from .document import Cell, Document, Text, verbatim
from .equation import Equation
from .notation import decimal_text, superscript, to_decimal

UNDEFINED = "undefined"


class Reader:
    """Formats a fit's figures, and collects the reasons why some cannot be given."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.errors: dict[str, None] = {}
        self.saw_nan = False

    def __call__(self, figure: Callable[..., float], *arguments: object, digits: int = 6) -> str:
        try:
            value = figure(*arguments)
        except FitError as error:
            self.errors[str(error)] = None
            return UNDEFINED
        self.saw_nan |= isnan(value)
        return UNDEFINED if isnan(value) else f"{value:.{digits}g}"

    def reasons(self) -> list[Text]:
        reasons = list(self.errors)
        model = self.model
        if self.saw_nan:
            causes = {
                "there are no more points than coefficients": not model.df_resid,
                "there is no predictor term to test": len(model.numerators) == 1,
                "x is constant": not model.shape.predictors and self._is_constant(1),
                "y is constant": self._is_constant(model.shape.y),
            }
            found = [cause for cause, holds in causes.items() if holds]
            reasons += found or ["the fit is perfect, so the t of a zero coefficient is 0/0"]
        return [verbatim(f"Undefined: {reason}.") for reason in reasons]

    def _is_constant(self, term: int) -> bool:
        try:
            return not self.model.spread(term, term)
        except FitError:
            return False


def summary(model: Model, fit: Any, level: object) -> Document:
    """The report on `fit`, whose figures it reads by name."""
    read = Reader(model)
    document = Document()
    equation = Equation(model)
    document.lines(equation.text())
    if equation.has_origin:
        document.lines("The equation is written about a round origin, and the table about zero.")
    document.table(_coefficient_table(model, fit, level, read))
    counts = [["N", "points", str(fit.n)], ["df", "N − coefficients", str(fit.df_resid)]]
    measures = [[label, meaning, read(getattr, fit, name)] for label, meaning, name in _rows(model)]
    document.table(counts + measures, header=False, left=2)
    if reasons := read.reasons():
        document.lines(*reasons)
    return document


def _coefficient_table(model: Model, fit: Any, level: object, read: Reader) -> list[list[Cell]]:
    percent = decimal_text(to_decimal(Ratio(*read_level(level)) * 100, 12)) + "%"
    names: list[Cell] = ["intercept"]
    if model.shape.predictors:
        names += map(verbatim, model.names)
    else:
        names += ["x" + superscript(power) for power in range(1, model.degree + 1)]
    try:
        intervals = fit.coefficient_intervals(level)
    except FitError:
        intervals = None

    def entry(name: str, k: int) -> float:
        return float(getattr(fit, name)[k])

    rows: list[list[Cell]] = [
        ["term", "coefficient", "std. error", "t", "p", f"{percent} low", f"{percent} high"]
    ]
    for k in model.terms:
        # A precise coefficient needs more digits, or its interval would look like one number.
        t = abs(fit.t_values[k]) if intervals else 0
        digits = min(int(log10(t)) + 3, 15) if 1e4 < t < inf else 6
        tests = [read(entry, name, k) for name in ("coefficient_stderr", "t_values", "p_values")]
        ends = (
            [read(float, e, digits=digits) for e in intervals[k]] if intervals else [UNDEFINED] * 2
        )
        rows.append([names[k], read(entry, "coefficients", k, digits=digits), *tests, *ends])
    return rows


def _rows(model: Model) -> list[tuple[str, str, str]]:
    """Each measure's label, definition and attribute."""
    w, count = ("w·", "Σw") if model.is_weighted else ("", "N")
    total, df_total = (f"Σ({w}(y − ȳ)²)", "(N − 1)") if model.intercept else (f"Σ({w}y²)", "N")
    terms = len(model.numerators) - 1
    rows = [
        ("SSE", f"Σ({w}(y − fit)²)", "sse"),
        ("SE", f"√(SSE / {count}), or RMSE", "se"),
        ("residual SD", "√(SSE / df)", "residual_sd"),
        ("r", "Pearson's, of x and y", "r"),
        ("R²", f"1 − SSE / {total}" + ("" if model.intercept else ", uncentred"), "r_squared"),
        ("adjusted R²", f"1 − (1 − R²)·{df_total} / df", "adjusted_r_squared"),
        ("F", f"on {terms} and {model.df_resid} degrees of freedom", "f_statistic"),
        ("p of F", "upper tail", "f_p_value"),
    ]
    return [row for row in rows if row[0] != "r" or not model.shape.predictors]
