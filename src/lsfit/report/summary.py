"""The coefficient table and the measures of fit."""

from math import inf, isnan, log10

from .._exact.ratio import Ratio
from .._input.options import read_level
from .._input.types import Number
from ..errors import FitError
from ..results.figures import Figures
from ..terms import X
from . import Document
from .equation import equation_of
from .noise import Tidy
from .notation import decimal_text, superscript, to_decimal
from .page import Cell, Page, Text, verbatim

UNDEFINED = "undefined"


class Reader:
    """Formats a fit's figures, less their rounding, and collects why some cannot be given."""

    def __init__(self, fit: Figures, original: Figures | None = None) -> None:
        self.tidy = Tidy(fit, original)
        self.fit = type(fit)(fit._model, self.tidy)
        self._errors: dict[str, None] = {}
        self._saw_nan = False

    def figure(self, name: str, k: int | None = None, digits: int = 6) -> str:
        try:
            value = getattr(self.fit, name)
        except FitError as error:
            self._errors[str(error)] = None
            return UNDEFINED
        if name == "r" and not isnan(value):
            spread = self.tidy.totals.spread
            value = value if self.tidy.cleared(spread(X, self._y), spread(X, X)) else 0
        return self.number(value if k is None else value[k], digits)

    def number(self, value: float, digits: int = 6) -> str:
        self._saw_nan |= isnan(value)
        return UNDEFINED if isnan(value) else f"{value:.{digits}g}"

    def notes(self) -> list[Cell]:
        reasons = list(self._errors)
        if self._saw_nan:
            causes = {
                "there are no more points than coefficients": not self.fit.df_resid,
                "there is no predictor term to test": not self.fit._df_model,
                "x is constant": len(self.fit.names) == 1 and self._is_constant(X),
                "y is constant": self._is_constant(self._y),
            }
            found = [cause for cause, holds in causes.items() if holds]
            reasons += found or ["the fit is perfect, so the t of a zero coefficient is 0/0"]
        return [*[verbatim(f"Undefined: {reason}.") for reason in reasons], *self.tidy.note()]

    @property
    def _y(self) -> int:
        return self.tidy.totals.terms.y

    def _is_constant(self, term: int) -> bool:
        try:
            return not self.tidy.totals.spread(term, term)
        except FitError:
            return False


def summary(fit: Figures, level: Number) -> Document:
    read, page = Reader(fit), Page()
    equation = equation_of(fit, solution=read.tidy)
    page.lines(equation.text())
    if any(equation.origins):
        page.lines("The equation is written about a round origin, and the table about zero.")
    page.table(_coefficient_table(read, level))
    counts = [["N", "points", str(fit.n)], ["df", "N − coefficients", str(fit.df_resid)]]
    measures = [[label, meaning, read.figure(name)] for label, meaning, name in _measures(fit)]
    page.table(counts + measures, header=False, left=2)
    page.lines(*read.notes())
    return page.document()


def percent(level: Number) -> str:
    return decimal_text(to_decimal(Ratio(*read_level(level)) * 100, 12)) + "%"


def _coefficient_table(read: Reader, level: Number) -> list[list[Cell]]:
    fit, share = read.fit, percent(level)
    try:
        intervals = fit.coefficient_intervals(level)
    except FitError:
        intervals = None

    rows: list[list[Cell]] = [
        ["term", "coefficient", "std. error", "t", "p", f"{share} low", f"{share} high"]
    ]
    for k in read.tidy.fitted:
        x, power = read.tidy.totals.terms.powers[k]
        name = verbatim(fit.names[x - 1] if k else "intercept")
        if power > 1:
            name = Text(f"{name.plain}^{power}", name.typeset + superscript(power))
        # A precise coefficient needs more digits, or its interval would look like one number.
        t = abs(fit.t_values[k]) if intervals else 0
        digits = min(int(log10(t)) + 3, 15) if 1e4 < t < inf else 6
        estimate = [read.figure("coefficients", k, digits), read.figure("coefficient_stderr", k)]
        if k in read.tidy.rounding_terms:
            tests = ["-", "-"]
        else:
            tests = [read.figure("t_values", k), read.figure("p_values", k)]
        ends = [read.number(end, digits) for end in intervals[k]] if intervals else [UNDEFINED] * 2
        rows.append([name, *estimate, *tests, *ends])
    return rows


def _measures(fit: Figures) -> list[tuple[str, str, str]]:
    """Each measure's label, definition and attribute."""
    is_centred = fit._model.intercept is None
    w, count = ("w·", "Σw") if fit._model.totals.is_weighted else ("", "N")
    total, df_total = (f"Σ({w}(y − ȳ)²)", "(N − 1)") if is_centred else (f"Σ({w}y²)", "N")
    rows = [
        ("SSE", f"Σ({w}(y − fit)²)", "sse"),
        ("SE", f"√(SSE / {count}), or RMSE", "se"),
        ("residual SD", "√(SSE / df)", "residual_sd"),
        ("r", "Pearson's, of x and y", "r"),
        ("R²", f"1 − SSE / {total}" + ("" if is_centred else ", uncentred"), "r_squared"),
        ("adjusted R²", f"1 − (1 − R²)·{df_total} / df", "adjusted_r_squared"),
        ("F", f"on {fit._df_model} and {fit.df_resid} degrees of freedom", "f_statistic"),
        ("p of F", "upper tail", "f_p_value"),
    ]
    return [row for row in rows if hasattr(type(fit), row[2])]
