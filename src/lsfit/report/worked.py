"""The worked solution, step by step as in a textbook. The numbers are the real solver's."""

from collections.abc import Sequence

from .._exact.column import Block
from .._exact.ratio import ZERO, Ratio
from .._exact.terms import X
from ..errors import FitError
from ..solution.exact import steps_by_hand
from ..statistics.analysis import Analysis
from ..statistics.rounding import Rounding
from .as_typed import as_typed
from .equation import equation_of
from .figures import ONLY_A_LINE, Figures
from .notation import (
    WORKED_DIGITS,
    decimal_text,
    isolated,
    number,
    printable,
    short_fraction,
    subscript,
    to_ascii,
    to_decimal,
    visible,
)
from .page import Page, Text
from .sums_table import Symbols, write_sums

_MOST_SYMBOLIC = 5  # Up to this many unknowns, the matrix is shown in symbols as well as numbers.
_MOST_STEPS = 12  # Up to this many unknowns, the whole matrix and every step are shown.


def is_given(x: object, y: object, weights: object, sigma: object) -> bool:
    """Whether `explain` was passed the points. It takes both x and y, or nothing."""
    if (x is None) != (y is None) or (x is None and not (weights is None and sigma is None)):
        raise TypeError("explain needs both x and y, or no data at all")
    return x is not None


def write_work(page: Page, fit: Analysis, blocks: list[Block] | None) -> None:
    """Write the five steps, from the points in `blocks` if there are any, or from the totals."""
    model, typed = fit.model, fit
    has_weights = bool(blocks and blocks[0].weights)
    lacks_weights = blocks is not None and model.totals.is_weighted and not has_weights
    if blocks is not None and not lacks_weights:
        blocks, totals = as_typed(model.totals, blocks)
        if not totals.agrees_with(model.totals):
            typed = Analysis(model._replace(totals=totals))
            # A computed float such as 0.1 + 0.2 still holds its rounding error when read as a
            # decimal. So the original fit's allowance for rounding is kept.
            typed.rounding = Rounding(typed.solution, fit.rounding.ss)
    symbols = Symbols(model.totals.terms, model.totals.is_weighted or has_weights)
    work = _Work(page, Figures(typed), symbols)

    page.heading("1. The sums")
    legend = [(s, visible(name)) for s, name in zip(symbols.variables[1:], model.x_names)]
    page.lines(
        *[
            Text(f"{to_ascii(s)} is {n}", f"{s} is {isolated(n)}")
            for s, n in legend
            if to_ascii(s) != n
        ]
    )
    if model.known_sigma:
        page.lines("Each weight w is 1/σ², for the known σ of this y.")
    if model.fixed_intercept:
        page.lines(
            f"The intercept is fixed at {number(model.fixed_intercept)}. Below, y is less that."
        )
    write_sums(
        page,
        typed.rounding,
        symbols,
        None if lacks_weights else blocks,
        model.fixed_intercept or ZERO,
    )
    if lacks_weights:
        page.lines("The fit is weighted: pass weights= or sigma= too for the table of points.")
    page.heading("2. The normal equations")
    work.normal_equations()
    if list(work.fitted) == [0, X]:
        page.heading("3. The closed form")
        work.closed_form()
    else:
        page.heading("3. Gaussian elimination")
        work.elimination()
    page.heading("4. The fit")
    page.lines(equation_of(typed).text())
    has_r = not model.totals.terms.predictors
    page.heading("5. SE and r" if has_r else "5. SE and R²")
    work.standard_error()
    if has_r:
        work.correlation()
    if model.degree > 1:
        page.lines(ONLY_A_LINE)
    if not has_r or model.degree > 1:
        work.r_squared()
    page.lines(*work.figures.notes())
    page.lines(
        "Long numbers are shown rounded. The arithmetic behind them is exact.",
        *["Floats are read as the decimals shown, so the fit's own last digits may differ."]
        * (typed is not fit),
    )


class _Work:
    """Writes the steps that follow the sums, each with its formula and the numbers put in."""

    def __init__(self, page: Page, figures: Figures, symbols: Symbols) -> None:
        self.page, self.figures, self.symbols = page, figures, symbols
        self.solution, self.rounding = figures.shown.solution, figures.rounding
        self.fitted = self.solution.fitted
        self.y = symbols.terms.y
        self.unknowns = [f"b{subscript(k)}" for k in self.fitted]
        self.shown = self.fitted[:_MOST_STEPS]

    def _matrix(self, rows: Sequence[Sequence[str]]) -> None:
        more = ["…"] * (len(self.fitted) > len(rows))
        labelled = [[f"R{i + 1}", *row[:-1], *more, "|", row[-1]] for i, row in enumerate(rows)]
        header = ["", *self.unknowns[: len(rows)], *more, "", ""]
        self.page.table([header, *labelled, *["⋮" * len(header) for _ in more]])

    def _both_ways(self, template: str, **pairs: tuple[int, int]) -> tuple[str, str]:
        """A formula in symbols, and with the totals put in."""
        symbols = {key: self.symbols.total(*pair) for key, pair in pairs.items()}
        numbers = {key: _operand(self.rounding.total(*pair)) for key, pair in pairs.items()}
        return template.format(**symbols), template.format(**numbers)

    def _formula(self, name: str, *steps: str) -> None:
        indent = " " * len(to_ascii(name))
        self.page.lines(*[f"{indent if k else name} = {step}" for k, step in enumerate(steps)])

    def normal_equations(self) -> None:
        columns = [*self.shown, self.y]
        if len(self.fitted) <= _MOST_SYMBOLIC:
            self._matrix([[self.symbols.total(i, j) for j in columns] for i in self.shown])
        self._matrix([[number(self.rounding.total(i, j)) for j in columns] for i in self.shown])

    def closed_form(self) -> None:
        total, y = self.solution.totals.total, self.y
        pairs = {"n": (0, 0), "x": (0, X), "y": (0, y), "xx": (X, X), "xy": (X, y)}
        denominator = total(0, 0) * total(X, X) - total(0, X) * total(0, X)
        for k, numerator in [(1, "{n}·{xy} − {x}·{y}"), (0, "{y}·{xx} − {x}·{xy}")]:
            value = self.solution.coefficient(k).exactly()
            self._formula(
                self.unknowns[k],
                *self._both_ways("(" + numerator + ") / ({n}·{xx} − {x}·{x})", **pairs),
                f"{_operand(value * denominator)} / {_operand(denominator)}",
                _result(value),
            )

    def elimination(self) -> None:
        steps = map(self._cleared, steps_by_hand(self.solution.totals, self.shown))
        rows, size = next(steps), len(self.fitted)
        for k in range(size - 1 if size <= _MOST_STEPS else 1):
            # The matrix is symmetric, so the pivot's row holds the entries being cleared.
            self.page.lines(
                f"Step {k + 1}: clear {self.unknowns[k]} from the rows below R{k + 1}.",
                *[
                    f"R{i + 1} ← R{i + 1} − {_operand(rows[k][i] / rows[k][k])}·R{k + 1}"
                    for i in range(k + 1, len(rows))
                ],
            )
            rows = next(steps)
            self._matrix([[*map(number, row)] for row in rows])

        values = [printable(self.solution.coefficient(k)) for k in self.fitted]
        if size > _MOST_STEPS:
            lines = [f"Steps 2 to {size - 1} go the same way. Then substituting back gives:"]
            lines += [f"{b} = {_result(value)}" for b, value in zip(self.unknowns, values)]
        else:
            lines = ["Substitute back, from the last row up."]
            for k, row in reversed([*enumerate(rows)]):
                known = [f"{_operand(row[j])}·{_operand(values[j])}" for j in range(k + 1, size)]
                numerator = (
                    f"({' − '.join([number(row[-1]), *known])})" if known else _operand(row[-1])
                )
                lines.append(
                    f"{self.unknowns[k]} = {numerator} / {_operand(row[k])} = {_result(values[k])}"
                )
        self.page.lines(*lines)

    def _cleared(self, rows: list[list[Ratio]]) -> list[list[Ratio]]:
        """The equations, with 0 for each entry that is only rounding."""
        for i, row in enumerate(rows):
            row[:-1] = [
                self.rounding.product(v, row[i], rows[j][j]) for j, v in enumerate(row[:-1])
            ]
            row[-1] = self.rounding.product_with_y(row[-1], row[i])
        return rows

    def standard_error(self) -> None:
        solution, y, total = self.solution, self.y, self.symbols.total
        fit = self.figures.shown
        try:
            sse = printable(solution.sse)
        except FitError:
            self._formula("SE", self.figures.text(lambda: fit.se))
            return
        symbols = [f"{b}·{total(k, y)}" for b, k in zip(self.unknowns, self.fitted)]
        numbers = [
            f"{_operand(printable(solution.coefficient(k)))}·{_operand(self.rounding.total(k, y))}"
            for k in self.fitted
        ]
        self._formula(
            "SSE",
            " − ".join([total(y, y), *symbols]),
            " − ".join([number(self.rounding.total(y, y)), *numbers]),
            _result(sse),
        )
        put_in = f"√({_operand(sse)} / {_operand(self.rounding.total(0, 0))})"
        self._formula("SE", f"√(SSE / {total(0, 0)})", put_in, self.figures.text(lambda: fit.se))
        self.page.lines(
            "Many textbooks mean another standard error, s, which is the residual SD. It divides",
            "by df, the number of points less the number of coefficients.",
        )
        put_in = f"√({_operand(sse)} / {fit.df_resid})"
        self._formula("s", "√(SSE / df)", put_in, self.figures.text(lambda: fit.residual_sd))

    def correlation(self) -> None:
        template = "({n}·{xy} − {x}·{y}) / √(({n}·{xx} − {x}·{x})·({n}·{yy} − {y}·{y}))"
        pairs = {"x": (0, X), "xx": (X, X), "xy": (X, self.y)}
        self._measure("r", template, self.figures.text(self.figures.r), **pairs)

    def r_squared(self) -> None:
        template = "1 − SSE / " + ("({yy} − {y}·{y} / {n})" if 0 in self.fitted else "{yy}")
        self._measure("R²", template, self.figures.text(lambda: self.figures.shown.r_squared))

    def _measure(self, name: str, template: str, value: str, **pairs: tuple[int, int]) -> None:
        """Write a formula that needs Σy². If that is unknown, write only that it is undefined."""
        pairs |= {"n": (0, 0), "y": (0, self.y), "yy": (self.y, self.y)}
        steps = self._both_ways(template, **pairs) if self.solution.totals.has_yy else ()
        self._formula(name, *steps, value)


def _operand(value: Ratio) -> str:
    """A number, in brackets if it is negative or a fraction, to stand beside an operator."""
    text = number(value)
    return f"({text})" if "/" in text or text.startswith("−") else text


def _result(value: Ratio) -> str:
    """A number as a decimal, after its fraction if that is short."""
    fraction = short_fraction(value)
    if not fraction:
        return number(value)
    return f"{fraction} = {decimal_text(to_decimal(value, WORKED_DIGITS))}".replace("-", "−")
