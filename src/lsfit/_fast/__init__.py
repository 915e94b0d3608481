"""Quicker ways to the same bits. Nothing here is needed to follow the method.

Each kernel takes numbers and returns numbers, and has its proof beside it. It may leave some rows,
or all, to the plain path, which for the sums is the Σ loop of sums.py. Short input skips them.

This file chooses a kernel for the sums. fixed_point.py and float_pairs.py serve predictions and
residuals. The scale of a column of floats is a power of two, whose exponent is its *places*.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

from .._exact.column import FLOATS, ArrayBlock, Block
from .._exact.terms import Terms
from .._exact.totals import Totals
from .._vectors import numpy, valid_rows
from . import float_sums, grid, mantissas, packed

# Below these sizes, preparing a kernel costs more than it saves. Tests set them to infinity.
shortest: float = 120  # the fewest points in a block that is to be summed
shortest_to_evaluate: float = 12  # the fewest rows whose figures are wanted
shortest_array: float = 1500  # the fewest values in all the arrays together
shortest_list: float = 2000  # the fewest rows at which lists alone are made into arrays

_MOST_FLOAT_COLUMNS = 12  # With more columns than this, packed.py is quicker than float_sums.py.
_MOST_PLAIN_COLUMNS = 3  # With no more columns than this, packing whole rows gains too little.
_MOST_PLACES = 1000  # Floats are scaled by 2^places, which must itself be well within their range.

Pairs = Sequence[tuple[int, int]]  # The positions i and j of the two terms of each sum.

# The arguments of Totals: the number of points, the scales of w and of each column,
# the sums, and the number of weights that are not 1.
Part = tuple[int, list[int], list[int], int]


def sum_in_parts(
    terms: Terms, block: Block | ArrayBlock, plain_loop: Callable[[Terms, Block], Totals]
) -> Iterator[Totals]:
    """Yield totals that add up to those that the plain loop gives for this block."""
    if isinstance(block, ArrayBlock):
        left_out = yield from sum_arrays(terms, block)
        for rest in block.read(left_out):
            yield from sum_in_parts(terms, rest, plain_loop)
    elif len(block.rows) < shortest:
        yield plain_loop(terms, block)
    else:
        part, tiny_rows = sum_lists(block, terms.degree, terms.pairs)
        totals = Totals(terms, *part) if part else plain_loop(terms, block.without(tiny_rows))
        for row in tiny_rows:
            totals = totals.with_point(block.point(row))
        yield totals


def sum_lists(block: Block, degree: int, pairs: Pairs) -> tuple[Part | None, list[int]]:
    """Σw·tᵢ·tⱼ for each pair of the terms: 1, the first column's powers, then each later column.

    Returns None for the sums if no kernel applies. Either way, the caller must add the listed rows
    one at a time. They are left out because a tiny value would add bits to every other integer.
    """
    _, weights, columns = block
    every = [weights, *columns] if weights else columns
    has_floats = FLOATS in [column.scale for column in every]
    is_wide = len(columns) > _MOST_PLAIN_COLUMNS
    if not has_floats and not is_wide:
        return None, []
    suits_floats = float_sums.AVAILABLE and not weights and len(columns) <= _MOST_FLOAT_COLUMNS
    if degree <= 1 and has_floats and suits_floats and (found := float_sums.sum_products(columns)):
        sums, scales, tiny_rows = found
        return (sums[0][0], [1, *scales], [sums[i][j] for i, j in pairs], 0), tiny_rows

    places, tiny_rows = grid.split(every, grid.DEPTH) or (None, [])
    if places is None and (by_exponent := mantissas.sum_products(weights, columns, degree, pairs)):
        n_weighted = len(weights) - weights.count_ones() if weights else 0
        return (len(block.rows), *by_exponent, n_weighted), []
    is_float_line = len(every) == 2 and places and 0 < min(places) <= max(places) < _MOST_PLACES
    if degree > 1 or not (is_float_line or is_wide):
        return None, tiny_rows
    rows, weights, columns = block.without(tiny_rows)
    if places and is_float_line:
        sums, scales = packed.of_two(columns[0], columns[1], places)
    else:
        sums, scales = packed.of_many(weights, columns, places)
    n_weighted = len(rows) - weights.count_ones() if weights else 0
    return (len(rows), scales, [sums[i][j] for i, j in pairs], n_weighted), tiny_rows


def sum_arrays(terms: Terms, block: ArrayBlock) -> Generator[Totals, None, list[int]]:
    """Yield the totals of arrays in parts, and return the rows that are left for the caller.

    Those include every row that has a value that is not finite, or a weight that is not positive.
    """
    from . import arrays
    from .float_pairs import as_floats

    np, degree, pairs = numpy(), terms.degree, terms.pairs
    step = arrays.block_rows(len(block.columns), degree, block.weights is not None)

    def taken(rows: Any, convert: Callable[[Any], Any] = np.asarray) -> tuple[Any, list[Any]]:
        w = None if block.weights is None else convert(block.weights[rows])
        return w, [convert(column[rows]) for column in block.columns]

    left_out = []
    for start in range(0, len(block.rows), step):
        w, columns = taken(slice(start, start + step))
        with np.errstate(all="ignore"):
            sums, scales, is_left = arrays.sum_products(w, columns, degree, pairs)
            n_weighted = 0 if w is None else int(np.count_nonzero((w != 1) & ~is_left))
        left_out.append(np.flatnonzero(is_left) + start)
        yield Totals(terms, len(is_left) - len(left_out[-1]), scales, sums, n_weighted)

    # The valid rows among those left out have values far larger or smaller than the others. If
    # there are enough of them, they are summed by exponent.
    rows, fewest = np.concatenate(left_out), shortest_array / len(block.columns)
    if len(rows) >= fewest and degree < arrays.HIGH_DEGREE:
        with np.errstate(all="ignore"):
            is_valid = valid_rows(*taken(rows, as_floats))
        if len(valid := rows[is_valid]) >= fewest:
            rows = rows[~is_valid]
            for start in range(0, len(valid), step):
                w, columns = taken(valid[start : start + step])
                sums, scales = arrays.sum_by_exponent(w, columns, degree, pairs)
                n_weighted = 0 if w is None else int(np.count_nonzero(w != 1))
                yield Totals(terms, len(columns[0]), scales, sums, n_weighted)
    unread: list[int] = rows.tolist()
    return unread


def inverse_squares(sigma: Any) -> Any:
    """The weights 1/σ² for an array of σ, with nan in the rows that are unsure or not valid."""
    from . import float_pairs

    return float_pairs.inverse_squares(sigma)
