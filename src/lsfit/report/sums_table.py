"""The textbook's table of x, y, x², xy, ... with its totals."""

from __future__ import annotations

from collections import Counter, deque
from math import prod

from .._accumulate import check_x
from .._column import Column
from .._input.containers import Source
from .._input.points import Points
from .._kernels import block_totals
from .._model import Model
from .._rounding import Ratio
from .._totals import Totals
from ..errors import FitError
from .document import Document, Text, verbatim
from .notation import number, subscript, superscript, to_ascii

_FIRST_ROWS, _LAST_ROWS = 12, 3
_MOST_COLUMNS = 20


class Symbols:
    """The names of a model's products and totals."""

    def __init__(self, model: Model, weighted: bool) -> None:
        self.shape = shape = model.shape
        self.w = "w" if weighted else ""
        xs = [f"x{subscript(k + 1)}" for k in range(shape.x_count)] if shape.predictors else ["x"]
        self.variables = ["w", *xs, "y"]

    def factors(self, i: int, j: int) -> list[int]:
        """The variables that multiply to termᵢ·termⱼ."""
        return sorted(self.shape.factors[i] + self.shape.factors[j])

    def product(self, i: int, j: int) -> str:
        powers = Counter(self.factors(i, j))
        return self.w + "".join(self.variables[v] + superscript(k) for v, k in powers.items())

    def total(self, i: int, j: int) -> str:
        return "Σ" + self.product(i, j) if self.product(i, j) else "N"


def write_sums(
    document: Document, model: Model, symbols: Symbols, x: Source | None, y: object, weights: object
) -> None:
    totals = model.totals
    pairs = _needed_pairs(model, symbols)
    if model.shape.predictors and model.given_names:
        legend = zip(symbols.variables[1:], (verbatim(name).plain for name in model.names))
        document.lines(*[Text(f"{to_ascii(s)} is {n}", f"{s} is {n}") for s, n in legend])

    if x is None or (model.is_weighted and weights is None):
        document.lines(*[f"{symbols.total(*p)} = {number(totals.total(*p))}" for p in pairs])
        if x is not None:
            document.lines("The fit is weighted: pass weights= too for the table of points.")
        return

    # Without weights, x and y are products themselves. With them, they need columns of their own.
    bare = range(1, len(symbols.variables))[:_MOST_COLUMNS] if symbols.w else range(0)
    pairs = [pair for pair in pairs if symbols.product(*pair)]
    header = ["", *[symbols.variables[v] for v in bare], *[symbols.product(*p) for p in pairs]]
    rows = [header]
    for point in _shown_points(model, x, y, weights):
        if point is None:
            rows.append([f"({totals.n - _FIRST_ROWS - _LAST_ROWS:,} more)", *"⋮" * len(header[1:])])
        else:
            products = [
                prod((point[v] for v in symbols.factors(*p)), start=point[0]) for p in pairs
            ]
            rows.append(["", *[number(point[v]) for v in bare], *map(number, products)])
    rows.append(["total", *[""] * len(bare), *[number(totals.total(*pair)) for pair in pairs]])
    document.table(rows)
    document.lines(f"N = {totals.n}")


def _needed_pairs(model: Model, symbols: Symbols) -> list[tuple[int, int]]:
    """The totals that this fit uses, in the textbook's order, as pairs of terms."""
    shape, y = model.shape, model.shape.y
    terms = range(max(len(model.numerators), 2))
    pairs = [(i, j) for i in terms for j in terms[i:]] + [(i, y) for i in terms]
    pairs += [(y, y)] * model.totals.has_yy
    pairs = list({shape.index[i][j]: (i, j) for i, j in pairs}.values())
    pairs.sort(key=lambda pair: len(symbols.factors(*pair)) > 1)
    if len(pairs) > _MOST_COLUMNS:  # the rest are in the matrix below
        pairs = [pair for pair in pairs if len(symbols.factors(*pair)) < 2 or pair == (y, y)]
    return pairs[:_MOST_COLUMNS]


def _shown_points(model: Model, x: Source, y: object, weights: object) -> list[list[Ratio] | None]:
    """The w, each x and y of the first and last points, with None for those between."""
    first: list[list[Ratio] | None] = []
    last: deque[list[Ratio]] = deque(maxlen=_LAST_ROWS + 1)

    found = Totals.empty(model.shape)
    for w, columns in Points(x, y, weights, "omit"):
        rows = range(len(columns[0].values))
        head = _FIRST_ROWS - len(first)
        first.extend(_point(w, columns, row) for row in rows[:head])
        last.extend(_point(w, columns, row) for row in rows[head:][-_LAST_ROWS - 1 :])
        check_x(model.shape, columns[0])
        found = found.merged(block_totals(model.shape, w, columns))

    if (
        Totals(found.shape, found.n, found.scales, found.values, model.totals.has_yy)
        != model.totals
    ):
        raise FitError(
            "x and y are not the points that were fitted: pass the same values (text and floats "
            "differ) and the same weights=, or call explain() with no data"
        )
    if found.n > len(first) + len(last):
        return [*first, None, *list(last)[1:]]
    return [*first, *last]


def _point(weights: Column | None, columns: list[Column], row: int) -> list[Ratio]:
    return [Ratio(*c.ratio(c.values[row])) if c else Ratio(1) for c in [weights, *columns]]
