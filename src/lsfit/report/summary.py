"""The coefficient table and the measures of fit."""

from math import inf, isnan, log10

from .._exact.ratio import Ratio
from .._exact.terms import X
from .._input.options import read_level
from .._input.types import Number
from ..errors import FitError
from ..results.choosing import Choosing
from ..results.figures import Figures
from .equation import equation_of
from .noise import Tidy
from .notation import decimal_text, number, superscript, to_decimal
from .page import Cell, Page, verbatim

NO_VALUE = "undefined"
_HIGH_INFLATION = 10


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
            return NO_VALUE
        if name == "r" and not isnan(value):
            spread = self.tidy.totals.centred
            value = value if self.tidy.cleared(spread(X, self._y), spread(X, X)) else 0
        return self.number(value if k is None else value[k], digits)

    def number(self, value: float, digits: int = 6) -> str:
        self._saw_nan |= isnan(value)
        return NO_VALUE if isnan(value) else f"{value:.{digits}g}"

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
            return not self.tidy.totals.centred(term, term)
        except FitError:
            return False


def write_summary(page: Page, fit: Choosing, level: Number, *, equation: bool = True) -> None:
    read = Reader(fit)
    if equation:
        written = equation_of(fit, solution=read.tidy)
        page.lines(written.text())
        if any(written.origins):
            page.lines("The equation is written about a round origin, and the table about zero.")
    page.table(_coefficient_table(read, level))
    counts = [["N", "points", str(fit.n)], ["df", "N − coefficients", str(fit.df_resid)]]
    measures = [[label, meaning, read.figure(name)] for label, meaning, name in _measures(fit)]
    page.table(counts + measures, header=False, left=2)

    notes: list[Cell] = []
    if fit._model.fixed_intercept:
        notes.append(
            f"The intercept is fixed at {number(fit._model.fixed_intercept)}: R² is of y less that."
        )
    if fit._model.known_sigma:
        notes.append("The errors follow from the known σ, and are not scaled by the scatter.")
        notes.append("The residual SD counts in units of σ, and is near 1 for a good fit.")
    elif equation and fit._model.totals.is_weighted:
        notes.append("The errors are scaled by the scatter. If σ is known, pass sigma= instead.")
    if inflated := _inflated(fit):
        notes.append(
            verbatim(
                f"The other predictors nearly reproduce {inflated} (VIF above {_HIGH_INFLATION}), "
                "so the data say little about each coefficient alone."
            )
        )
    page.lines(*notes, *read.notes())


def _inflated(fit: Choosing) -> str:
    try:
        factors = fit.variance_inflation[1:] if len(fit.names) > 1 else ()
    except FitError:
        return ""
    names = [repr(name) for name, factor in zip(fit.names, factors) if factor > _HIGH_INFLATION]
    return ", ".join(names[:8]) + ", ..." * (len(names) > 8)


def percent(level: Number) -> str:
    return decimal_text(to_decimal(Ratio(*read_level(level)) * 100, 12)) + "%"


def _coefficient_table(read: Reader, level: Number) -> list[list[Cell]]:
    fit, names, share = read.fit, read.fit.terms, percent(level)
    try:
        intervals = fit.coefficient_intervals(level)
    except FitError:
        intervals = None

    test, vif = "z" if fit._model.known_sigma else "t", ["VIF"] * (len(fit.names) > 1)
    rows: list[list[Cell]] = [
        ["term", "coefficient", "std. error", test, "p", f"{share} low", f"{share} high", *vif]
    ]
    for k in read.tidy.fitted:
        _, power = read.tidy.totals.terms.powers[k]
        name = verbatim(names[k]) if power < 2 else "x" + superscript(power)
        # A precise coefficient needs more digits, or its interval would look like one number.
        t = abs(fit.t_values[k]) if intervals else 0
        digits = min(int(log10(t)) + 3, 15) if 1e4 < t < inf else 6
        estimate = [read.figure("coefficients", k, digits), read.figure("coefficient_stderr", k)]
        if k in read.tidy.rounding_terms:
            tests = ["-", "-"]
        else:
            tests = [read.figure("t_values", k), read.figure("p_values", k)]
        ends = [read.number(end, digits) for end in intervals[k]] if intervals else [NO_VALUE] * 2
        inflation = [read.figure("variance_inflation", k, 4) if k else "" for _ in vif]
        rows.append([name, *estimate, *tests, *ends, *inflation])
    return rows


def _measures(fit: Figures) -> list[tuple[str, str, str]]:
    """Each measure's label, definition and attribute."""
    is_centred = fit._model.fixed_intercept is None
    w, count = ("w·", "Σw") if fit._model.totals.is_weighted else ("", "N")
    total, df_total = (f"Σ({w}(y − ȳ)²)", "(N − 1)") if is_centred else (f"Σ({w}y²)", "N")
    df = "infinite" if fit._model.known_sigma else fit.df_resid
    rows = [
        ("SSE", f"Σ({w}(y − fit)²)", "sse"),
        ("SE", f"√(SSE / {count}), or RMSE", "se"),
        ("residual SD", "√(SSE / df)", "residual_sd"),
        ("r", "Pearson's, of x and y", "r"),
        ("R²", f"1 − SSE / {total}" + ("" if is_centred else ", uncentred"), "r_squared"),
        ("adjusted R²", f"1 − (1 − R²)·{df_total} / df", "adjusted_r_squared"),
        ("F", f"on {fit._df_model} and {df} degrees of freedom", "f_statistic"),
        ("p of F", "upper tail", "f_p_value"),
    ]
    if fit._model.known_sigma:
        rows[0:1] = [
            ("χ²", "Σ(((y − fit) / σ)²), or SSE", "chi2"),
            ("p of χ²", "upper tail", "chi2_p_value"),
        ]
    return [row for row in rows if hasattr(type(fit), row[2])]
