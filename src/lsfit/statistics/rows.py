"""Run a formula on every row of the data, and round each of its figures to the nearest float.

A formula is a function that takes a `Row` and returns some figures. It is written once, for one
row of exact numbers. To be quick, it is first run on a `ManyRows`, whose numbers stand for a
whole block and carry a bound on their error. Only the rows that this leaves unsure are then
worked out exactly, so the results are the same either way.

A *block* is a run of rows that are read together. A row is *unsure* if the bound leaves its nearest
float in doubt, and is *dropped* if it has a missing value or a weight of 0. A row's *terms* are 1,
then the powers of x or the predictors, then y.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from .. import _fast
from .._exact.column import ArrayBlock, Block
from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, Ratio, common_denominator, dot, sqrt
from .._exact.transforms import reweighted
from .._fast.combination import Combination
from .._fast.formulas import Columns, on_arrays, on_lists
from .._input.points import Points
from .._input.sigma import weight_of
from ..solution.exact import COLLINEAR_BITS
from .analysis import Analysis
from .evaluation import for_every_row, value_combination
from .fitted_points import check_fitted

# A leverage within this of 1 counts as 1. It is the share at which predictors count as collinear.
_NEGLIGIBLE_GAP = Ratio(1, 2**COLLINEAR_BITS)
_SPARE_BITS = 32  # A number that a formula computes further with gets this many extra bits.


class Row(ABC):
    """What a formula may ask about a row. The numbers have + − × ÷ among themselves."""

    weight: Any  # This is the row's weight w.
    position: int  # This is its place in the user's data. Only an ExactRow has one.

    @property
    @abstractmethod
    def value(self) -> Any:
        """The fitted value f."""

    @property
    @abstractmethod
    def residual(self) -> Any:
        """The residual e = y − f."""

    @property
    @abstractmethod
    def leverage(self) -> Any:
        """tᵀ(XᵀWX)⁻¹t, for the row t of X. Times w, it is the textbook's leverage h."""

    @abstractmethod
    def constant(self, value: Quantity) -> Any:
        """Convert an exact value, the same for every row, to this row's kind of number."""

    @abstractmethod
    def combination(self, combination: Combination) -> Any:
        """Work out this sum of multiples of the terms, with the row's own terms."""

    @abstractmethod
    def times_root(self, factor: Any, square: Any) -> Any:
        """factor·√square. It may be returned as a figure, but not used in further arithmetic."""

    @abstractmethod
    def is_one(self, h: Any) -> bool:
        """Whether h = w·leverage is 1.

        A ManyRows always says no. So a formula that is told no must go on to divide by 1 − h,
        which leaves any row whose h is 1 unsure.
        """


class ExactRow(Row):
    """One row, in exact numbers."""

    def __init__(self, rows: "Rows", block: Block, row: int) -> None:
        model, self._solution = rows.analysis.model, rows.analysis.solution
        weight, *self._values = block.point(row)
        terms = model.totals.terms
        self._terms = terms.at(self._values[: terms.x_count], model.size)
        self.weight = Ratio(*weight) if block.weights else rows.common_weight
        self.position = block.rows[row]

    @property
    def value(self) -> Quantity:
        return self._solution.value(*self._terms)

    @property
    def residual(self) -> Quantity:
        return Ratio(*self._values[-1]) - self.value

    @property
    def leverage(self) -> Quantity:
        return self._solution.unscaled_variance(*self._terms)

    def constant(self, value: Quantity) -> Quantity:
        return value

    def combination(self, combination: Combination) -> Ratio:
        multiples, denominator = common_denominator([m.exactly() for m in combination.multiples])
        terms, scale = self._terms
        return Ratio(dot(multiples, terms), denominator * scale)

    def times_root(self, factor: Quantity, square: Quantity) -> float:
        return sqrt(factor * abs(factor) * square)  # This `sqrt` keeps the sign of its argument.

    def is_one(self, h: Quantity) -> bool:
        return float(h) == 1 and 1 - h < _NEGLIGIBLE_GAP


class ManyRows(Row):
    """All the rows of a block, in the numbers with error bounds of _fast/formulas.py."""

    def __init__(self, rows: "Rows", columns: Columns) -> None:
        self._rows, self._columns = rows, columns
        self.weight = columns.weights or columns.constant(rows.common_weight)

    @property
    def value(self) -> Any:
        return self.combination(self._rows.value)

    @property
    def residual(self) -> Any:
        return self.combination(self._rows.residual)

    @property
    def leverage(self) -> Any:
        from .._fast.orthonormal import ACCURACY_BITS

        squares = (q * q for q in map(self.combination, self._rows.orthonormal))
        return sum(squares, next(squares)).widened(ACCURACY_BITS)

    def constant(self, value: Quantity) -> Any:
        return self._columns.constant(value)

    def combination(self, combination: Combination) -> Any:
        return self._columns.combination(combination)

    def times_root(self, factor: Any, square: Any) -> Any:
        return factor * square.root()

    def is_one(self, h: Any) -> bool:
        # The error bound of h is 2⁻¹¹⁰ or more, so a 1 − h below 2⁻⁹⁰ is known to 20 bits at most.
        # A division by it leaves the row unsure, and an ExactRow then gives the true answer.
        return False


Formula = Callable[[Row], Sequence[Any]]
_Part = tuple[Sequence[int], Sequence[list[float]]]  # It holds row numbers, and a list per figure.


class Rows:
    """The rows of some points, read once and kept, beside the fit that formulas are to use."""

    def __init__(self, analysis: Analysis, points: Points) -> None:
        self.analysis, self._points = analysis, points
        self._blocks = list(points.with_arrays())
        # This is the weight of every row, if the rows do not have their own.
        self.common_weight = ONE if points.sigma is None else weight_of(points.sigma)

    def check_fitted(self) -> None:
        """Refuse these points unless they are the ones that were fitted."""
        totals = self.analysis.model.totals
        if self._points.sigma is not None:  # The blocks lack the weight 1/σ² of one shared σ.
            totals = reweighted(totals, ONE / self.common_weight)
        check_fitted(totals, self._blocks)

    def figures(self, formula: Formula, count: int) -> list[list[float]]:
        """A list for each of a formula's `count` figures, with nan for a row that was dropped."""
        parts = list(self._run(formula, count, self._blocks))
        return [
            for_every_row(self._points, [(rows, figures[k]) for rows, figures in parts])
            for k in range(count)
        ]

    def exact_rows(self) -> Iterator[ExactRow]:
        """Each row that was not dropped, in order."""
        for whole in self._blocks:
            blocks = [whole] if isinstance(whole, Block) else whole.read(range(len(whole.rows)))
            for block in blocks:
                yield from (ExactRow(self, block, row) for row in range(len(block.rows)))

    def _run(
        self, formula: Formula, count: int, blocks: Iterable[Block | ArrayBlock]
    ) -> Iterator[_Part]:
        """The figures, in parts. A later part replaces the rows that an earlier one left unsure."""

        def on_many(columns: Columns) -> Sequence[Any]:
            return formula(ManyRows(self, columns))

        # Preparing for many rows costs about as much as two exact rows for each term.
        shortest = _fast.shortest_to_evaluate + 2 * self.analysis.model.size
        for block in blocks:
            n = len(block.rows)
            is_fast = n >= shortest and bool(self.orthonormal)
            unsure: Sequence[int] = range(n)
            if isinstance(block, ArrayBlock):
                if is_fast:
                    figures, unsure = on_arrays(on_many, count, block)
                    yield block.rows, figures
                yield from self._run(formula, count, block.read(unsure))
                continue
            if is_fast:
                figures, unsure = on_lists(on_many, count, block)
                yield block.rows, figures
            if unsure:
                exact = [[*map(float, formula(ExactRow(self, block, row)))] for row in unsure]
                yield [block.rows[row] for row in unsure], [*map(list, zip(*exact))]

    # The combinations of terms that a ManyRows needs

    def combination(self, multiples: Sequence[Quantity], usual_square: Quantity) -> Combination:
        """A sum of multiples of the terms, whose square is usually about `usual_square`."""
        model, rough = self.analysis.model, usual_square.roughly()
        # This is about log₂ of the usual size. Halving the bits takes the square root.
        magnitude = (rough.numerator.bit_length() - rough.denominator.bit_length()) // 2
        degree = model.size - model.totals.terms.x_count
        return Combination(multiples, degree, magnitude - _SPARE_BITS)

    @cached_property
    def value(self) -> Combination:
        return value_combination(self.analysis.solution, self.analysis.model.size, with_y=False)

    @cached_property
    def residual(self) -> Combination:
        solution, size = self.analysis.solution, self.analysis.model.size
        multiples = value_combination(solution, size, with_y=True).multiples
        return self.combination(multiples, solution.sse / solution.totals.total(0, 0))

    @cached_property
    def orthonormal(self) -> list[Combination]:
        """Combinations whose squares add up to the leverage, or none if they cannot be found."""
        from .._fast.orthonormal import orthonormal_terms

        totals, fitted = self.analysis.model.totals, self.analysis.solution.fitted
        mean_square = ONE / totals.total(0, 0)  # For each of them, Σw·q² is 1.
        return [self.combination(q, mean_square) for q in orthonormal_terms(totals, fitted) or ()]
