"""The summary: the table of coefficients, the measures of fit, and notes on how to read them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf, isnan, log10, nan

from .._exact.ratio import Ratio
from .._input.options import read_level
from .._input.types import Number
from ..errors import FitError
from ..statistics.inflation import terms_of_a_constant, variance_inflation
from ..statistics.records import TableRow
from . import Document
from .equation import Equation
from .figures import DIGITS, ONLY_A_LINE, Figures
from .notation import decimal_text, isolated, number, superscript, to_decimal, visible
from .page import Cell, Page, Text, verbatim

_HIGH_INFLATION = 10  # the customary point at which a VIF calls for a warning
_MOST_NAMES = 8  # That warning names at most this many predictors.
_INFLATION_DIGITS = 4
_FLOAT_DIGITS = 15  # A float holds this many decimal digits for certain.
_PRECISE_T = 1e4  # Above this t, six digits would barely tell the ends of an interval apart.

Measure = tuple[str, str, Callable[[], float]]  # a name, a definition and a getter


class Summary:
    """Each part of the summary is one method."""

    def __init__(self, figures: Figures, equation: Equation, level: Number) -> None:
        self.figures, self.fit, self.equation, self.level = figures, figures.shown, equation, level
        self.w = "w·" if self.fit.y_totals.is_weighted else ""

    def document(self) -> Document:
        page, fit = Page(), self.fit
        page.lines(*self.heading())
        if any(self.equation.origins):
            page.lines("The equation is written about a round origin, and the table about zero.")
        page.table(self.coefficient_table())
        rows = [
            ["N", "points", str(fit.model.totals.n)],
            ["df", "N − coefficients", str(fit.df_resid)],
        ]
        measures = self.measures_of_scatter() + self.measures_of_fit()
        rows += [[label, meaning, self.figures.text(get)] for label, meaning, get in measures]
        page.table(rows, header=False, left=2)
        page.lines(*self.notes(), *self.figures.notes())
        return page.document()

    def heading(self) -> list[Cell]:
        return [self.equation.text()]

    def coefficient_table(self) -> list[list[Cell]]:
        fit, figures, inflation = self.fit, self.figures, self.inflation
        try:
            table = fit.table(self.level)
        except FitError as error:  # Sums typed in without Σy² give coefficients, but no errors.
            figures.note_error(error)
            table = [
                TableRow(term=term, coefficient=b, stderr=nan, t=nan, p=nan, low=nan, high=nan)
                for term, b in zip(fit.terms, fit.coefficients)
            ]

        # Twelve digits are enough for any level that was typed, and hide the rounding of its float.
        share = decimal_text(to_decimal(Ratio(*read_level(self.level)) * 100, 12)) + "%"
        test = "z" if fit.model.known_sigma else "t"
        header = ["term", "coefficient", "std. error", test, "p", f"{share} low", f"{share} high"]
        rows: list[list[Cell]] = [[*header, *["VIF"] * bool(inflation)]]
        untestable = fit.untestable if figures.hides_rounding and not figures.errors else ()
        for k, row in zip(fit.listed, table):
            if k not in fit.model.fitted:
                continue
            _, power = fit.model.totals.terms.powers[k]
            name = verbatim(row["term"]) if power < 2 else "x" + superscript(power)
            # A coefficient is known to about log₁₀ t digits, and three more show its interval.
            t = abs(row["t"])
            digits = min(int(log10(t)) + 3, _FLOAT_DIGITS) if _PRECISE_T < t < inf else DIGITS
            cells = [figures.number(row["coefficient"], digits), figures.number(row["stderr"])]
            cells += ["-", "-"] if k in untestable else map(figures.number, [row["t"], row["p"]])
            cells += [figures.number(row["low"], digits), figures.number(row["high"], digits)]
            if inflation:
                cells.append("" if isnan(inflation[k]) else f"{inflation[k]:.{_INFLATION_DIGITS}g}")
            rows.append([name, *cells])
        return rows

    def measures_of_scatter(self) -> list[Measure]:
        fit = self.fit
        se: Measure = ("SE", f"√(SSE / {'Σw' if self.w else 'N'}), or RMSE", lambda: fit.se)
        if not fit.model.known_sigma:
            return [self.sse(), se, ("residual SD", "√(SSE / df)", lambda: fit.residual_sd)]
        return [
            ("χ²", "Σ(((y − fit) / σ)²), or SSE", lambda: fit.chi2),
            ("χ²/df", "near 1 for a good fit", lambda: float(fit.per_degree(fit.solution.sse))),
            ("p of χ²", "upper tail", lambda: fit.chi2_p_value),
            se,
        ]

    def sse(self) -> Measure:
        return "SSE", f"Σ({self.w}(y − fit)²)", lambda: float(self.fit.sse)

    def r_squared(self, *, is_centred: bool) -> Measure:
        total = f"Σ({self.w}(y − ȳ)²)" if is_centred else f"Σ({self.w}y²), uncentred"
        return "R²", f"1 − SSE / {total}", lambda: self.fit.r_squared

    def measures_of_fit(self) -> list[Measure]:
        fit, model = self.fit, self.fit.model
        is_centred = model.fixed_intercept is None
        df_total = "(N − 1)" if is_centred else "N"
        df = "infinite" if model.known_sigma else fit.df_resid
        r: Measure = ("r", "Pearson's, of x and y", self.figures.r)
        return [
            *[r] * (not model.totals.terms.predictors),
            self.r_squared(is_centred=is_centred),
            ("adjusted R²", f"1 − (1 − R²)·{df_total} / df", lambda: fit.adjusted_r_squared),
            ("F", f"on {fit.df_model} and {df} degrees of freedom", lambda: float(fit.f)),
            ("p of F", "upper tail", lambda: fit.f_p_value),
        ]

    @cached_property
    def inflation(self) -> Sequence[float]:
        """Each term's VIF, if there are several predictors and real data could have their sums."""
        try:
            return variance_inflation(self.fit) if len(self.fit.model.x_names) > 1 else ()
        except FitError:
            return ()

    def notes(self) -> list[Cell]:
        model, notes = self.fit.model, list[Cell]()
        if model.fixed_intercept:
            notes.append(
                f"The intercept is fixed at {number(model.fixed_intercept)}: R² is of y less that."
            )
        if model.known_sigma:
            notes.append("The errors follow from the known σ, and are not scaled by the scatter.")
        elif self.w:
            notes.append(
                "The errors are scaled by the scatter. If σ is known, pass sigma= instead."
            )
        if model.degree > 1:
            notes.append(ONLY_A_LINE)
        if self.inflation and not terms_of_a_constant(self.fit.solution):
            notes.append("The model has no constant, so the VIF are uncentred.")
        names = [x for x, vif in zip(model.x_names, self.inflation[1:]) if vif > _HIGH_INFLATION]
        if names:
            plain = [*map(visible, names)]
            notes.append(Text(_warning(plain), _warning([*map(isolated, plain)])))
        return notes


def _warning(names: list[str]) -> str:
    listed = ", ".join(f"'{name}'" for name in names[:_MOST_NAMES])
    return (
        f"The other predictors nearly reproduce {listed}{', ...' * (len(names) > _MOST_NAMES)} "
        f"(VIF above {_HIGH_INFLATION}), which enlarges each one's error by the root of its VIF."
    )
