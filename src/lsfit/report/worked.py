"""The worked solution, step by step as in a textbook.

Nothing is solved here. The numbers are the real solver's, divided by the scales
and pivots that keep its own arithmetic in integers.
"""

from __future__ import annotations

from typing import Any

from .._input.containers import Source
from .._model import Model
from .._rounding import Ratio
from ..elimination import eliminate
from ..errors import FitError
from ..normal_equations import integer_equations
from .document import Document
from .equation import Equation
from .notation import decimal_text, number, short_fraction, subscript, to_ascii, to_decimal
from .summary import Reader
from .sums_table import Symbols, write_sums

_MOST_SYMBOLIC = 5  # unknowns, for showing the matrix in symbols too
_MOST_STEPS = 12  # unknowns, for showing every step


def explain(model: Model, fit: Any, x: Source | None, y: object, weights: object) -> Document:
    work = _Work(model, Symbols(model, model.is_weighted or weights is not None))
    document = work.document
    document.heading("1. The sums")
    write_sums(document, model, work.symbols, x, y, weights)
    document.heading("2. The normal equations")
    work.normal_equations()
    if model.is_line:
        document.heading("3. The closed form")
        work.closed_form()
    else:
        document.heading("3. Gaussian elimination")
        work.back_substitution(work.elimination())
    document.heading("4. The fit")
    document.lines(Equation(model).text())
    document.heading("5. SE and R²" if model.shape.predictors else "5. SE and r")
    work.measures(fit)
    document.lines("Long numbers are shown rounded. The arithmetic behind them is exact.")
    return document


class _Work:
    def __init__(self, model: Model, symbols: Symbols) -> None:
        self.model = model
        self.symbols = symbols
        self.document = Document()
        self.y = model.shape.y
        self.columns = [*model.terms, self.y]
        self.unknowns = [f"b{subscript(k)}" for k in model.terms]

    def _matrix(self, rows: list[list[str]]) -> None:
        labelled = [[f"R{i + 1}", *row[:-1], "|", row[-1]] for i, row in enumerate(rows)]
        self.document.table([["", *self.unknowns, "", ""], *labelled])

    def _both_ways(self, template: str, **pairs: tuple[int, int]) -> tuple[str, str]:
        """A formula in symbols, and with the totals put in."""
        symbols = {key: self.symbols.total(*pair) for key, pair in pairs.items()}
        numbers = {key: _operand(self.model.totals.total(*pair)) for key, pair in pairs.items()}
        return template.format(**symbols), template.format(**numbers)

    def _formula(self, name: str, *steps: str) -> None:
        indent = " " * len(to_ascii(name))
        self.document.lines(*[f"{indent if k else name} = {step}" for k, step in enumerate(steps)])

    def normal_equations(self) -> None:
        terms, totals = self.model.terms, self.model.totals
        if len(terms) <= _MOST_SYMBOLIC:
            self._matrix([[self.symbols.total(i, j) for j in self.columns] for i in terms])
        self._matrix([[number(totals.total(i, j)) for j in self.columns] for i in terms])

    def closed_form(self) -> None:
        model, y = self.model, self.y
        pairs = {"n": (0, 0), "x": (0, 1), "y": (0, y), "xx": (1, 1), "xy": (1, y)}
        below = Ratio(model.solution.determinant, (model.totals.scales[0] * model.scales[1]) ** 2)
        for k, above in [(1, "{n}·{xy} − {x}·{y}"), (0, "{y}·{xx} − {x}·{xy}")]:
            value = model.coefficient(k)
            self._formula(
                self.unknowns[k],
                *self._both_ways("(" + above + ") / ({n}·{xx} − {x}·{x})", **pairs),
                f"{_operand(value * below)} / {_operand(below)}",
                _result(value),
            )

    def elimination(self) -> list[list[Ratio]]:
        """Write each step, and return the triangular system."""
        model, size = self.model, len(self.model.terms)
        rows = integer_equations(model.totals, model.terms)

        def by_hand(i: int, steps: int) -> list[Ratio]:
            """Row i after this many steps."""
            cleared = min(i, steps)
            pivot = rows[cleared - 1][cleared - 1] if cleared else 1
            scale = pivot * model.totals.scales[0] * model.scales[model.terms[i]]
            return [
                # The solver works out only the upper of two symmetric entries.
                Ratio(rows[min(i, j)][max(i, j)] if j >= cleared else 0, scale * model.scales[term])
                for j, term in enumerate(self.columns)
            ]

        def write_step(k: int) -> None:
            if k == size - 1 or (size > _MOST_STEPS and 0 < k < size - 2):
                return
            if size > _MOST_STEPS and k:
                self.document.lines(f"Steps 2 to {k} go the same way.")
            # The matrix is symmetric, so the pivot's row holds the entries being cleared.
            pivot_row = by_hand(k, k)
            self.document.lines(
                f"Step {k + 1}: clear {self.unknowns[k]} from the rows below R{k + 1}.",
                *[
                    f"R{i + 1} ← R{i + 1} − {_operand(pivot_row[i] / pivot_row[k])}·R{k + 1}"
                    for i in range(k + 1, size)
                ],
            )
            self._matrix([list(map(number, by_hand(i, k + 1))) for i in range(size)])

        eliminate(rows, symmetric=True, after_step=write_step)
        return [by_hand(i, size) for i in range(size)]

    def back_substitution(self, triangle: list[list[Ratio]]) -> None:
        values = [self.model.coefficient(term) for term in self.model.terms]
        operands = list(map(_operand, values))
        lines = ["Substitute back, from the last row up."]
        for k, row in reversed(list(enumerate(triangle))):
            known = [f"{_operand(row[j])}·{operands[j]}" for j in range(k + 1, len(values))]
            above = f"({' − '.join([number(row[-1]), *known])})" if known else _operand(row[-1])
            lines.append(
                f"{self.unknowns[k]} = {above} / {_operand(row[k])} = {_result(values[k])}"
            )
        self.document.lines(*lines)

    def measures(self, fit: Any) -> None:
        model, y, total = self.model, self.y, self.symbols.total
        read = Reader(model)
        try:
            sse = model.sse
        except FitError:
            self._formula("SE", read(getattr, fit, "se"))
        else:
            symbols = [f"{b}·{total(k, y)}" for b, k in zip(self.unknowns, model.terms)]
            numbers = [
                f"{_operand(model.coefficient(k))}·{_operand(model.totals.total(k, y))}"
                for k in model.terms
            ]
            self._formula(
                "SSE",
                " − ".join([total(y, y), *symbols]),
                " − ".join([number(model.totals.total(y, y)), *numbers]),
                _result(sse),
            )
            put_in = f"√({_operand(sse)} / {_operand(model.weight)})"
            self._formula("SE", f"√(SSE / {total(0, 0)})", put_in, read(getattr, fit, "se"))
        self._correlation(fit, read)
        if reasons := read.reasons():
            self.document.lines(*reasons)

    def _correlation(self, fit: Any, read: Reader) -> None:
        model, y = self.model, self.y
        pairs = {"n": (0, 0), "y": (0, y), "yy": (y, y)}
        if model.shape.predictors:
            label, value = "R²", read(getattr, fit, "r_squared")
            template = "1 − SSE / " + ("({yy} − {y}·{y} / {n})" if model.intercept else "{yy}")
        else:
            label, value = "r", read(getattr, fit, "r")
            template = "({n}·{xy} − {x}·{y}) / √(({n}·{xx} − {x}·{x})·({n}·{yy} − {y}·{y}))"
            pairs |= {"x": (0, 1), "xx": (1, 1), "xy": (1, y)}
        steps = self._both_ways(template, **pairs) if model.totals.has_yy else ()
        self._formula(label, *steps, value)


def _operand(value: Ratio) -> str:
    """A number that can stand beside an operator."""
    text = number(value)
    return f"({text})" if "/" in text or text.startswith("−") else text


def _result(value: Ratio) -> str:
    """A number as a decimal, after its fraction if that is short."""
    fraction = short_fraction(value)
    if not fraction:
        return number(value)
    return f"{fraction} = {decimal_text(to_decimal(value, 10))}".replace("-", "−")
