"""The textbook's table of x, y, x², xy, ... with its totals."""

from collections import Counter
from math import prod

from .._exact.column import Block
from .._exact.ratio import Ratio
from .._exact.terms import Terms
from ..statistics.rounding import Rounding
from .notation import subscript, superscript
from .sheet import Sheet

MOST_COLUMNS = 20  # A wider table would not fit on a screen.


class Symbols:
    """The names of a model's variables, products and totals."""

    def __init__(self, terms: Terms, weighted: bool, x: str, y: str) -> None:
        self.terms = terms
        self.w = "w" if weighted else ""
        xs = [f"x{subscript(k + 1)}" for k in range(terms.x_count)] if terms.predictors else [x]
        self.variables = ["w", *xs, y]

    def product(self, i: int, j: int) -> str:
        powers = Counter(self.terms.monomial(i, j))
        return self.w + "".join(self.variables[v] + superscript(k) for v, k in powers.items())

    def total(self, i: int, j: int) -> str:
        return "Σ" + self.product(i, j) if self.product(i, j) else "N"


def write_sums(
    sheet: Sheet,
    rounding: Rounding,
    symbols: Symbols,
    points: list[tuple[Block, int]],
    y_origin: Ratio,
) -> None:
    """Write the table of the points, each a block and a row in it; or with none, only the totals.

    `y_origin` is a fixed intercept, which is subtracted from each y.
    """
    pairs, number = _needed_pairs(rounding), sheet.number
    if not points:
        sheet.lines(
            *[f"{symbols.total(*pair)} = {number(rounding.total(*pair))}" for pair in pairs]
        )
        return

    # Without weights, the products 1·x and 1·y show x and y. With weights those are wx and wy,
    # so x and y need columns of their own.
    bare = range(1, len(symbols.variables))[:MOST_COLUMNS] if symbols.w else range(0)
    pairs = [pair for pair in pairs if symbols.product(*pair)]
    header = [*[symbols.variables[v] for v in bare], *[symbols.product(*p) for p in pairs]]

    def cells(k: int) -> list[str]:
        point = [Ratio(*ratio) for ratio in Block.point(*points[k])]
        point[-1] -= y_origin
        monomials = [symbols.terms.monomial(*pair) for pair in pairs]
        products = [prod((point[v] for v in monomial), start=point[0]) for monomial in monomials]
        return [*[number(point[v]) for v in bare], *map(number, products)]

    totals = [number(rounding.total(*pair)) for pair in pairs]
    sheet.table_of_points(header, len(points), cells, totals)
    sheet.lines(f"N = {len(points)}")


def _needed_pairs(rounding: Rounding) -> list[tuple[int, int]]:
    """The totals that this fit uses, in the textbook's order, as pairs of terms."""
    terms = rounding.solution.totals.terms
    y, used = terms.y, range(max(rounding.solution.fitted[-1] + 1, 2))
    pairs = [(i, j) for i in used for j in used[i:]] + [(i, y) for i in used]
    pairs += [(y, y)] * rounding.solution.totals.has_yy
    by_monomial = {terms.monomial(*pair): pair for pair in pairs}
    sums = [pair for monomial, pair in by_monomial.items() if len(monomial) < 2]
    products = [pair for monomial, pair in by_monomial.items() if len(monomial) >= 2]
    if len(by_monomial) > MOST_COLUMNS:  # The other products can be read in the matrix.
        products = [pair for pair in products if pair == (y, y)]
    return [*sums, *products][:MOST_COLUMNS]
