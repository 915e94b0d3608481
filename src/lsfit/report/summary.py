"""The summary: the table of coefficients, the measures of fit, and notes on how to read them.

A *term* is what a coefficient multiplies: 1, a power of x, or a predictor. VIF is a term's variance
inflation factor, 1 / (1 − R²) for that term fitted on the others.
"""

from collections.abc import Callable, Sequence
from math import inf, isnan, log10, nan

from .._exact.ratio import Ratio
from .._input.options import read_level
from .._input.types import Number
from ..errors import FitError
from ..statistics.analysis import Analysis
from ..statistics.inflation import terms_of_a_constant, variance_inflation
from ..statistics.nonlinear import RelativeAnalysis
from . import Document
from .equation import Equation
from .figures import DIGITS, ONLY_A_LINE, Figures
from .notation import decimal_text, isolated, number, superscript, to_decimal, visible
from .page import Cell, Page, Text, verbatim

_HIGH_INFLATION = 10  # This is the customary point at which a VIF calls for a warning.
_MOST_NAMES = 8  # That warning names at most this many predictors.
_INFLATION_DIGITS = 4
_FLOAT_DIGITS = 15  # A float holds this many decimal digits for certain.
_PRECISE_T = 1e4  # Above this t, six digits would barely tell the ends of an interval apart.

Measure = tuple[str, str, Callable[[], float]]  # It holds a name, a definition and a getter.


def summary(
    fit: Analysis,
    equation: Equation,
    level: Number,
    method: Sequence[str] = (),
    first_row: Sequence[str] | None = None,
) -> Document:
    """The summary of any fit. `method` are lines to follow the equation.

    `first_row` replaces the first coefficient, its error and its interval, if no float holds them.
    """
    page, figures, model = Page(), Figures(fit), fit.model
    page.lines(equation.text(), *method)
    if any(equation.origins):
        page.lines("The equation is written about a round origin, and the table about zero.")
    inflation = _inflation(fit)
    rows = _coefficient_table(figures, level, inflation)
    if first_row:
        name, _, _, t, p, _, _ = rows[1]
        coefficient, stderr, low, high = first_row
        rows[1] = [name, coefficient, stderr, t, p, low, high]
    page.table(rows)
    counts = [["N", "points", str(model.totals.n)], ["df", "N − coefficients", str(fit.df_resid)]]
    measures = [[label, meaning, figures.text(get)] for label, meaning, get in _measures(figures)]
    page.table(counts + measures, header=False, left=2)

    notes: list[Cell] = []
    if model.fixed_intercept:
        notes.append(
            f"The intercept is fixed at {number(model.fixed_intercept)}: R² is of y less that."
        )
    if model.known_sigma:
        notes.append("The errors follow from the known σ, and are not scaled by the scatter.")
        notes.append("The residual SD counts in units of σ, and is near 1 for a good fit.")
    elif fit.y_totals.is_weighted:
        notes.append("The errors are scaled by the scatter. If σ is known, pass sigma= instead.")
    if model.degree > 1:
        notes.append(ONLY_A_LINE)
    page.lines(*notes, *_notes_on_inflation(fit, inflation), *figures.notes())
    return page.document()


def percent(level: Number) -> str:
    # Twelve digits are enough for any level that was typed, and hide the rounding of its float.
    return decimal_text(to_decimal(Ratio(*read_level(level)) * 100, 12)) + "%"


def _coefficient_table(
    figures: Figures, level: Number, inflation: tuple[float, ...]
) -> list[list[Cell]]:
    fit, share = figures.shown, percent(level)
    try:
        table = fit.table(level)
    except FitError as error:  # Sums typed in without Σy² give coefficients, but no errors.
        figures.note_error(error)
        table = [
            {
                "term": term,
                "coefficient": b,
                "stderr": nan,
                "t": nan,
                "p": nan,
                "low": nan,
                "high": nan,
            }
            for term, b in zip(fit.terms, fit.coefficients)
        ]

    test = "z" if fit.model.known_sigma else "t"
    header = ["term", "coefficient", "std. error", test, "p", f"{share} low", f"{share} high"]
    rows: list[list[Cell]] = [[*header, *["VIF"] * bool(inflation)]]
    untestable = fit.untestable if figures.hides_rounding and not figures.errors else ()
    for k, row in zip(fit.listed, table):
        if k not in fit.solution.fitted:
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


def _measures(figures: Figures) -> list[Measure]:
    fit, model = figures.shown, figures.shown.model
    is_centred = model.fixed_intercept is None or not fit.is_linear
    w, count = ("w·", "Σw") if fit.y_totals.is_weighted else ("", "N")
    total, df_total = (f"Σ({w}(y − ȳ)²)", "(N − 1)") if is_centred else (f"Σ({w}y²)", "N")
    rows: list[Measure] = [("SSE", f"Σ({w}(y − fit)²)", lambda: float(fit.sse))]
    if model.known_sigma:
        chi2 = [
            ("χ²", "Σ(((y − fit) / σ)²), or SSE", lambda: fit.chi2),
            ("p of χ²", "upper tail", lambda: fit.chi2_p_value),
        ]
        if isinstance(fit, RelativeAnalysis):  # Its χ² is of ln y, so that is not its SSE.
            chi2[0:1] = [*rows, ("χ²", "as minimized", lambda: fit.chi2)]
        rows = chi2
    rows += [
        ("SE", f"√(SSE / {count}), or RMSE", lambda: fit.se),
        ("residual SD", "√(SSE / df)", lambda: fit.residual_sd),
    ]
    if fit.is_linear and not model.totals.terms.predictors:
        rows.append(("r", "Pearson's, of x and y", figures.r))
    rows.append(
        ("R²", f"1 − SSE / {total}" + ", uncentred" * (not is_centred), lambda: fit.r_squared)
    )
    if isinstance(fit, RelativeAnalysis):
        rows.append(("R² of ln y", "as spreadsheets show", lambda: fit.r_squared_of_line))
    if fit.is_linear:
        df = "infinite" if model.known_sigma else fit.df_resid
        rows += [
            ("adjusted R²", f"1 − (1 − R²)·{df_total} / df", lambda: fit.adjusted_r_squared),
            ("F", f"on {fit.df_model} and {df} degrees of freedom", lambda: float(fit.f)),
            ("p of F", "upper tail", lambda: fit.f_p_value),
        ]
    return rows


def _inflation(fit: Analysis) -> tuple[float, ...]:
    """Each term's VIF, if there are several predictors and real data could have their sums."""
    try:
        return variance_inflation(fit) if fit.is_linear and len(fit.model.x_names) > 1 else ()
    except FitError:
        return ()


def _notes_on_inflation(fit: Analysis, inflation: tuple[float, ...]) -> list[Cell]:
    notes: list[Cell] = []
    if inflation and not terms_of_a_constant(fit.solution):
        notes.append("The model has no constant, so the VIF are uncentred.")
    names = [name for name, vif in zip(fit.model.x_names, inflation[1:]) if vif > _HIGH_INFLATION]

    def warning(written: Callable[[str], str]) -> str:
        listed = ", ".join(f"'{written(name)}'" for name in names[:_MOST_NAMES])
        return (
            f"The other predictors nearly reproduce {listed}{', ...' * (len(names) > _MOST_NAMES)} "
            f"(VIF above {_HIGH_INFLATION}), so the data say little about each coefficient alone."
        )

    if names:
        notes.append(Text(warning(visible), warning(lambda name: isolated(visible(name)))))
    return notes
