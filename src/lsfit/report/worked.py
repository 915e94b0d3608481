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
from .equation import equation_of, equation_with
from .figures import NO_VALUE, ONLY_A_LINE, Figures
from .notation import isolated, subscript, to_ascii, visible
from .page import Text
from .scatter import Residual, write_residuals, write_standard_errors
from .sheet import Sheet, bracketed
from .sums_table import MOST_COLUMNS, Symbols, write_sums

_MOST_SYMBOLIC = 5  # Up to this many unknowns, the matrix is shown in symbols as well as numbers.
_MOST_STEPS = 12  # Up to this many unknowns, the whole matrix and every step are shown.


def is_given(x: object, y: object, weights: object, sigma: object) -> bool:
    """Whether `explain` was passed the points. It takes both x and y, or nothing."""
    if (x is None) != (y is None) or (x is None and not (weights is None and sigma is None)):
        raise TypeError("explain needs both x and y, or no data at all")
    return x is not None


class Work:
    """The steps, each with its formula and the numbers put in.

    They are worked from the points in `blocks` if there are any, and otherwise from the totals.
    `x` and `y` are the names of the variables.
    """

    def __init__(
        self, fit: Analysis, blocks: list[Block] | None, x: str = "x", y: str = "y"
    ) -> None:
        model = fit.model if x == "x" else fit.model._replace(names=(x,))
        typed, has_weights = Analysis(model, fit.solution), bool(blocks and blocks[0].weights)
        self.lacks_weights = blocks is not None and model.totals.is_weighted and not has_weights
        self.blocks, self.is_retyped = None, False
        if blocks is not None and not self.lacks_weights:
            self.blocks, totals = as_typed(model.totals, blocks)
            if not totals.agrees_with(model.totals):
                typed, self.is_retyped = Analysis(model._replace(totals=totals)), True
        # A computed float such as 0.1 + 0.2 still holds its rounding error when read as a decimal.
        # So the original fit's allowance for rounding is kept.
        typed.rounding = self.rounding = Rounding(typed.solution, fit.rounding.ss)
        self.model, self.figures, self.left = typed.model, Figures(typed), y
        self.equation = equation_of(typed, left=y)
        is_weighted = model.totals.is_weighted or has_weights
        self.symbols = Symbols(
            model.totals.terms, is_weighted, x, "Y" if model.fixed_intercept else y
        )
        self.points = [(b, row) for b in self.blocks or () for row in range(len(b.rows))]
        self.solution = self.figures.shown.solution
        self.fitted, self.y = self.solution.fitted, model.totals.terms.y
        self.unknowns = [f"b{subscript(k)}" for k in self.fitted]
        self.shown = self.fitted[:_MOST_STEPS]

    def write(self, sheet: Sheet) -> None:
        """All five steps."""
        model = self.model
        self.write_fit(sheet)
        has_r = not model.totals.terms.predictors
        sheet.heading("5. SE and r" if has_r else "5. SE and R²")
        self._standard_error(sheet)
        if has_r:
            self.write_correlation(sheet)
        if model.degree > 1:
            sheet.lines(ONLY_A_LINE)
        if not has_r or model.degree > 1 or model.fixed_intercept is not None:
            self._r_squared(sheet)
        self.write_notes(sheet, self.figures)

    def write_fit(self, sheet: Sheet) -> None:
        """The first four steps."""
        sheet.heading("1. The sums")
        self._sums(sheet)
        sheet.heading("2. The normal equations")
        self._normal_equations(sheet)
        if list(self.fitted) == [0, X]:
            sheet.heading("3. The closed form")
            self._closed_form(sheet)
        else:
            sheet.heading("3. Gaussian elimination")
            self._elimination(sheet)
        sheet.heading("4. The fit")
        in_full = [*map(sheet.as_decimal, self.coefficients(sheet))]
        first, short = equation_with(self.model, in_full, left=self.left).text(), self.equation
        sheet.lines(first)
        if short.text() != first:
            how = "About a round origin, it needs fewer digits" if any(short.origins) else "Rounded"
            sheet.lines(f"{how}:", short.text())

    def write_notes(self, sheet: Sheet, figures: Figures) -> None:
        sheet.lines(*figures.notes())
        sheet.lines(
            "Long numbers are shown rounded. The arithmetic behind them is exact.",
            *["Floats are read as the decimals shown, so the fit's own last digits may differ."]
            * self.is_retyped,
        )

    def coefficients(self, sheet: Sheet) -> list[Ratio]:
        return [sheet.exact(self.solution.coefficient(k)) for k in range(self.model.size)]

    # Steps 1 to 3

    def _sums(self, sheet: Sheet) -> None:
        model, fixed = self.model, self.model.fixed_intercept or ZERO
        legend = [(s, visible(name)) for s, name in zip(self.symbols.variables[1:], model.x_names)]
        sheet.lines(
            *[
                Text(f"{to_ascii(s)} is {n}", f"{s} is {isolated(n)}")
                for s, n in legend
                if to_ascii(s) != n
            ]
        )
        if model.known_sigma:
            sheet.lines(f"Each weight w is 1/σ², for the known σ of this {self.left}.")
        if fixed:
            sheet.lines(f"The intercept is fixed, so Y = y − {sheet.operand(fixed)} is fitted.")
        write_sums(sheet, self.rounding, self.symbols, self.points, fixed)
        if self.lacks_weights:
            sheet.lines("The fit is weighted: pass weights= or sigma= too for the table of points.")

    def _matrix(self, sheet: Sheet, rows: Sequence[Sequence[str]]) -> None:
        more = ["…"] * (len(self.fitted) > len(rows))
        labelled = [[f"R{i + 1}", *row[:-1], *more, "|", row[-1]] for i, row in enumerate(rows)]
        header = ["", *self.unknowns[: len(rows)], *more, "", ""]
        sheet.table([header, *labelled, *["⋮" * len(header) for _ in more]])

    def _both_ways(self, sheet: Sheet, template: str, sse: Ratio = ZERO) -> tuple[str, str]:
        """A formula in symbols, and with the totals put in."""
        y = self.y
        pairs = {"n": (0, 0), "x": (0, X), "y": (0, y), "xx": (X, X), "xy": (X, y), "yy": (y, y)}
        used = {key: pair for key, pair in pairs.items() if f"{{{key}}}" in template}
        symbols = {key: self.symbols.total(*pair) for key, pair in used.items()}
        numbers = {key: sheet.operand(self.rounding.total(*pair)) for key, pair in used.items()}
        return template.format(sse="SSE", **symbols), template.format(
            sse=sheet.operand(sse), **numbers
        )

    def _centred(self, sheet: Sheet, i: int, j: int) -> Ratio:
        """N·Σab − Σa·Σb, for the terms a and b. It is checked, unless it is only rounding."""
        total, shown = self.solution.totals.total, self.rounding.total
        n, value = total(0, 0), total(0, 0) * total(i, j) - total(0, i) * total(0, j)
        if i == j or self.rounding.product_with_y(value / n, self._centred(sheet, i, i) / n):
            sheet.check(value, [n, shown(i, j)], [-shown(0, i), shown(0, j)])
        return value

    def _normal_equations(self, sheet: Sheet) -> None:
        pairs = [[(i, j) for j in [*self.shown, self.y]] for i in self.shown]
        if len(self.fitted) <= _MOST_SYMBOLIC:
            self._matrix(sheet, [[self.symbols.total(*pair) for pair in row] for row in pairs])
        total = self.rounding.total
        self._matrix(sheet, [[sheet.number(total(*pair)) for pair in row] for row in pairs])

    def _closed_form(self, sheet: Sheet) -> None:
        total, y, b = self.rounding.total, self.y, self.coefficients(sheet)
        denominator = self._centred(sheet, X, X)
        self._centred(sheet, X, y)
        sheet.check(b[0] * denominator, [total(0, y), total(X, X)], [-total(0, X), total(X, y)])
        for k, numerator in [(1, "{n}·{xy} − {x}·{y}"), (0, "{y}·{xx} − {x}·{xy}")]:
            sheet.formula(
                self.unknowns[k],
                *self._both_ways(sheet, "(" + numerator + ") / ({n}·{xx} − {x}·{x})"),
                f"{sheet.operand(b[k] * denominator)} / {sheet.operand(denominator)}",
                sheet.result(b[k]),
            )

    def _elimination(self, sheet: Sheet) -> None:
        steps = map(self._cleared, steps_by_hand(self.solution.totals, self.shown))
        rows, size, operand = next(steps), len(self.fitted), sheet.operand
        for k in range(size - 1 if size <= _MOST_STEPS else 1):
            lines = [f"Step {k + 1}: clear {self.unknowns[k]} from the rows below R{k + 1}."]
            before, rows = rows, next(steps)
            for i in range(k + 1, len(rows)):
                # The matrix is symmetric, so the pivot's row holds the entries being cleared.
                multiple = before[k][i] / before[k][k]
                lines.append(f"R{i + 1} ← R{i + 1} − {operand(multiple)}·R{k + 1}")
                for new, old, above in zip(rows[i], before[i], before[k]):
                    sheet.check(new, [old], [-multiple, above])
            sheet.lines(*lines)
            self._matrix(sheet, [[*map(sheet.number, row)] for row in rows])

        values = self.coefficients(sheet)[self.fitted[0] :]
        if size > _MOST_STEPS:
            lines = [f"Steps 2 to {size - 1} go the same way. Then substituting back gives:"]
            lines += [f"{b} = {sheet.result(value)}" for b, value in zip(self.unknowns, values)]
        else:
            lines = ["Substitute back, from the last row up."]
            for k, row in reversed([*enumerate(rows)]):
                known = [*zip(row, values)][k + 1 :]
                top = _difference(sheet, values[k] * row[k], row[-1], known)
                top = f"({top})" if known else bracketed(top)
                result = sheet.result(values[k])
                lines.append(f"{self.unknowns[k]} = {top} / {operand(row[k])} = {result}")
        sheet.lines(*lines)

    def _cleared(self, rows: list[list[Ratio]]) -> list[list[Ratio]]:
        """The equations, with 0 for each entry that is only rounding."""
        for i, row in enumerate(rows):
            row[:-1] = [
                self.rounding.product(v, row[i], rows[j][j]) for j, v in enumerate(row[:-1])
            ]
            row[-1] = self.rounding.product_with_y(row[-1], row[i])
        return rows

    # Step 5

    def _standard_error(self, sheet: Sheet) -> None:
        y, total, symbol, b = (
            self.y,
            self.rounding.total,
            self.symbols.total,
            self.coefficients(sheet),
        )
        try:
            sse = sheet.exact(self.solution.sse)
        except FitError as error:
            self.figures.note_error(error)
            sheet.formula("SE", NO_VALUE)
            return
        if self.points:
            x_names, is_weighted = self.symbols.variables[1:-1][:MOST_COLUMNS], bool(self.symbols.w)
            name = write_residuals(
                sheet, x_names, is_weighted, len(self.points), lambda k: self._row(sheet, b, k), sse
            )
        else:
            name, known = "SSE", [(b[k], total(k, y)) for k in self.fitted]
            symbols = [
                f"{unknown}·{symbol(k, y)}" for unknown, k in zip(self.unknowns, self.fitted)
            ]
            put_in = _difference(sheet, sse, total(y, y), known)
            sheet.formula(name, " − ".join([symbol(y, y), *symbols]), put_in, sheet.result(sse))
        write_standard_errors(sheet, self.figures, (name, sse), (symbol(0, 0), total(0, 0)))

    def _row(self, sheet: Sheet, b: list[Ratio], k: int) -> Residual:
        block, row = self.points[k]
        point = block.point(row)
        weight, *xs, y = [Ratio(*ratio) for ratio in point]
        terms, scale = self.model.totals.terms.at(point[1:-1], self.model.size)
        value = self.solution.value(terms, scale)
        f, e = sheet.exact(value), sheet.exact(y - value)
        e = e if self.rounding.product_with_y(weight * e, weight) else ZERO
        f = f if e else y
        products = [(multiple, Ratio(term, scale)) for multiple, term in zip(b, terms)]
        for result in (f, e):  # Both are found from the equation of step 4.
            sheet.check(result, *products, as_decimals=True)
        return Residual(xs, y, weight, f, e)

    def write_correlation(self, sheet: Sheet) -> None:
        """r, and for a line r²."""
        figures, y = self.figures, self.y
        r, square = figures.text(figures.r), figures.text(lambda: figures.r() ** 2)
        steps: Sequence[str] = ()
        if self.solution.totals.has_yy:
            template = "({n}·{xy} − {x}·{y}) / √(({n}·{xx} − {x}·{x})·({n}·{yy} − {y}·{y}))"
            steps = self._both_ways(sheet, template)
            for term in (X, y) if r != NO_VALUE else ():
                self._centred(sheet, term, y)
        sheet.formula("r", *steps, r)
        if self.model.degree == 1:
            put_in = f"{bracketed(r.replace('-', '−'))}² = " * (r != NO_VALUE)
            sheet.formula("r²", put_in + square)

    def _r_squared(self, sheet: Sheet) -> None:
        fit, total, y = self.figures.shown, self.rounding.total, self.y
        value, is_centred = self.figures.text(lambda: fit.r_squared), 0 in self.fitted
        if value == NO_VALUE:
            sheet.formula("R²", value)
            return
        n, sse = total(0, 0), sheet.exact(self.solution.sse)
        n_times_tss = [[n, total(y, y)], *[[-total(0, y), total(0, y)]] * is_centred]
        sheet.check(n * fit.tss, *n_times_tss)
        if fit.r_squared:
            sheet.check(n * (fit.tss - sse), *n_times_tss, [-n, sse])
        template = "1 − {sse} / " + ("({yy} − {y}·{y} / {n})" if is_centred else "{yy}")
        sheet.formula("R²", *self._both_ways(sheet, template, sse), value)


def _difference(
    sheet: Sheet, result: Ratio, first: Ratio, products: list[tuple[Ratio, Ratio]]
) -> str:
    """The text of a number less some products, which is checked to give the result."""
    sheet.check(result, [first], *[[-a, b] for a, b in products])
    later = [f"{sheet.operand(a)}·{sheet.operand(b)}" for a, b in products]
    return " − ".join([sheet.number(first), *later])
