"""Run a formula on all the rows of a block at once, and keep the results that surely round right.

The formula works on *bounded numbers*. Each holds an approximate value for every row, and a
proven bound on its error, which every operation carries forward. Rounding is monotonic, so if
both ends of a bound round to one float, the exact value does too. Any other row is *unsure*,
and the caller must work it out in a more precise way.

A *block* is a run of rows that are read together. A formula's *figures* are the numbers it returns.

float_pairs.py has such numbers for NumPy arrays, and fixed_point.py has them for lists.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from math import floor, nan
from typing import Any, Protocol

from .._exact.column import ArrayBlock, Block
from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio
from .combination import Combination
from .fixed_point import FixedPoint, ListColumns

ROWS_AT_A_TIME = 8000  # Arrays of this length stay in the processor's cache.
_VALUES_AT_A_TIME = 400_000  # A wide table takes fewer rows at a time, to limit the memory used.


class Columns(Protocol):
    """The source of a formula's bounded numbers.

    They have + − × ÷, `root()`, and `widened(bits)`, which adds a relative error of 2^-bits.
    """

    @property
    def weights(self) -> Any:
        """The weight of each row, or None if the block has no weights."""

    def constant(self, value: Quantity) -> Any:
        """Convert an exact value to a bounded number that is the same in every row."""

    def combination(self, combination: Combination) -> Any:
        """Work out this sum of multiples of 1, the powers of x or the predictors, and y."""


Formula = Callable[[Columns], Sequence[Any]]
Results = tuple[list[list[float]], Sequence[int]]  # It has a list per figure, then unsure rows.


def remainder(number: Any) -> Any:
    """A number less the floor of its nearest float. As a further figure, it gives 53 more bits.

    The number may be bounded or exact. The formula must return the number itself as a figure too.
    Then any row in which the wrong float was subtracted is unsure anyway.
    """
    if isinstance(number, FixedPoint):
        floats, _ = number.rounded(len(number.values))
        return number - FixedPoint([*map(floor, floats)], 0, 0)
    if isinstance(number, Quantity):
        return number - Ratio(floor(float(number)))
    return number - number.exact(sys.modules["numpy"].floor(number.rounded()[0]))


def on_arrays(formula: Formula, count: int, block: ArrayBlock) -> Results:
    """The nearest floats to a formula's `count` figures. Those of an unsure row are all nan.

    A row is unsure too if a value is missing or infinite, or if its weight is not positive.
    """
    from .float_pairs import ArrayColumns, split_multiples

    np = sys.modules["numpy"]
    split = cache(split_multiples)  # The multiples are converted once for the whole block.
    step = min(ROWS_AT_A_TIME, _VALUES_AT_A_TIME // len(block.columns))
    results, sure = np.empty((count, len(block.rows))), np.empty(len(block.rows), bool)
    with np.errstate(all="ignore"):
        for start in range(0, len(block.rows), step):
            rows = slice(start, start + step)
            weights = None if block.weights is None else block.weights[rows]
            columns = ArrayColumns(weights, [column[rows] for column in block.columns], split)
            sure[rows] = columns.valid_rows()
            for result, figure in zip(results, formula(columns)):
                result[rows], is_nearest = figure.rounded()
                sure[rows] &= is_nearest
    unsure = np.flatnonzero(~sure)
    results[:, unsure] = nan
    return results.tolist(), unsure.tolist()


def on_lists(formula: Formula, count: int, block: Block) -> Results:
    """The nearest floats to a formula's `count` figures. Those of an unsure row mean nothing."""
    n, columns = len(block.rows), ListColumns(block.weights, block.columns)
    results, unsure = [], columns.left_out
    try:
        for figure in formula(columns):
            floats, unsure_rows = figure.rounded(n)
            results.append(floats)
            if unsure_rows:
                unsure = sorted({*unsure, *unsure_rows})
    except ArithmeticError:  # A constant is inf or nan, or a value is past FixedPoint's limits.
        return [[nan] * n for _ in range(count)], range(n)
    return results, unsure
