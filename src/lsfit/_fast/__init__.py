"""Every speed trick, behind a few plain functions. Nothing here is needed to follow the method.

Each takes numbers and returns numbers, has its proof beside it, and gives the same bits as the
plain path. Each may leave some rows, or all, to that path. Short input never comes here.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .._exact.column import FLOATS, ArrayBlock, Block
from .._exact.terms import Terms
from .._exact.totals import Totals
from . import grid, packed, peeled
from .formulas import ROWS_AT_A_TIME

# Below these, preparing costs more than it saves. Tests set them to infinity.
shortest: float = 120  # points, to sum
shortest_to_evaluate: float = 12
shortest_array: float = 1500  # values, in all the columns

_MOST_TO_PEEL = 12  # columns; beyond this, packed rows are faster

Pairs = Sequence[tuple[int, int]]
# The count of points; the scales of w and of each column; the sums; the count of weights not 1.
Part = tuple[int, list[int], list[int], int]


def sum_in_parts(
    terms: Terms, block: Block | ArrayBlock, plain_loop: Callable[[Terms, Block], Totals]
) -> Iterator[Totals]:
    """Totals that add up to those that the plain loop gives for this block."""
    if isinstance(block, ArrayBlock):
        left: list[int] = []
        for sums, rows in sum_arrays(block, terms.degree, terms.pairs):
            left += rows
            yield Totals(terms, *sums)
        for rest in block.read(left):
            yield from sum_in_parts(terms, rest, plain_loop)
    elif len(block.rows) < shortest:
        yield plain_loop(terms, block)
    else:
        part, strays = sum_lists(block, terms.degree, terms.pairs)
        totals = Totals(terms, *part) if part else plain_loop(terms, block.without(strays))
        for row in strays:
            totals = totals.with_point(block.point(row))
        yield totals


def sum_lists(block: Block, power: int, pairs: Pairs) -> tuple[Part | None, list[int]]:
    """Σw·tᵢ·tⱼ for each pair of 1, the first column's powers and the other columns.

    Also gives the rows left out. Without the sums, those are the ones to spare the plain loop.
    """
    _, weights, columns = block
    every = [weights, *columns] if weights else columns
    has_floats = FLOATS in [column.scale for column in every]
    if not has_floats and len(columns) <= 3:
        return None, []
    can_peel = peeled.AVAILABLE and not weights and len(columns) <= _MOST_TO_PEEL
    if power < 2 and has_floats and can_peel and (found := peeled.sum_products(columns)):
        sums, scales, strays = found
        return (sums[0][0], [1, *scales], [sums[i][j] for i, j in pairs], 0), strays

    places, strays = grid.split(every, grid.DEPTH) or (None, [])
    is_float_line = len(every) == 2 and places and 0 < min(places) <= max(places) < 1000
    if power > 1 or not (is_float_line or len(columns) > 3):
        return None, strays
    rows, weights, columns = block.without(strays)
    if places and is_float_line:
        sums, scales = packed.of_two(columns[0], columns[1], places)
    else:
        sums, scales = packed.of_many(weights, columns, places)
    n_weighted = len(rows) - weights.count_ones() if weights else 0
    return (len(rows), scales, [sums[i][j] for i, j in pairs], n_weighted), strays


def sum_arrays(block: ArrayBlock, power: int, pairs: Pairs) -> Iterator[tuple[Part, list[int]]]:
    """The same for arrays, in parts. The rows left out include all that are not valid."""
    from . import arrays

    np = sys.modules["numpy"]
    step = arrays.block_rows(len(block.columns), power, block.weights is not None)
    for start in range(0, len(block.rows), step):
        columns = [column[start : start + step] for column in block.columns]
        w = None if block.weights is None else block.weights[start : start + step]
        with np.errstate(all="ignore"):
            sums, scales, left = arrays.sum_products(w, columns, power, pairs)
            n_weighted = 0 if w is None else int(np.count_nonzero((w != 1) & ~left))
        rows = (np.flatnonzero(left) + start).tolist()
        yield (len(left) - len(rows), scales, sums, n_weighted), rows


def inverse_squares(sigma: Any) -> Any:
    """The weights 1/σ² for an array of σ, with nan in the rows that are unsure or not valid."""
    from . import float_pairs

    np = sys.modules["numpy"]
    parts = np.array_split(sigma, len(sigma) // ROWS_AT_A_TIME + 1)
    with np.errstate(all="ignore"):
        return np.concatenate([*map(float_pairs.inverse_squares, parts)])
