"""Step 1, the sums: N, Σx, Σy, Σx², Σxy, Σy², and their like for larger models.

Least squares needs only the sum over the points of each product of two terms, where the terms are
1, the powers of x or the predictors, and y. Each column is first multiplied by a common
denominator, so the loop adds integers and loses nothing.

The class `Sums`, in which users keep these totals, is in results/accumulator.py.
"""

from collections.abc import Iterable, Sequence
from operator import mul

from . import _fast
from ._exact.column import ArrayBlock, Block, Column
from ._exact.ratio import dot
from ._exact.terms import Terms
from ._exact.totals import Totals


def sum_products(
    terms: Terms, w: Sequence[int] | None, variables: Sequence[Sequence[int]]
) -> list[int]:
    """The Σ loop: Σ w·tᵢ·tⱼ for each pair of terms. For a line: N, Σx, Σy, Σx², Σxy and Σy².

    `w` holds the weights, if there are any. `variables` holds a column for each x, and then y.

    >>> from lsfit._exact.terms import LINE
    >>> sum_products(LINE, None, [[0, 1, 3, 7, 9], [1, 2, 4, 5, 8]])
    [5, 20, 20, 140, 121, 110]
    """
    x = variables[0]
    columns = [(), *variables]  # Term 0 is the constant 1, so it needs no column of values.
    for power in terms.higher_powers:
        columns.insert(power, _times(columns[power - 1], x))
    weighted = columns if w is None else [_times(w, column) for column in columns]

    totals = []
    for i, j in terms.pairs:
        if i > 0:
            totals.append(dot(weighted[i], columns[j]))  # Σx², Σxy, Σy², ...
        elif j > 0:
            totals.append(sum(weighted[j]))  # Σx, Σy, ...
        else:
            totals.append(len(x) if w is None else sum(w))  # N
    return totals


def _times(left: Sequence[int], right: Sequence[int]) -> list[int]:
    return [*map(mul, left, right)]


def sum_block(terms: Terms, block: Block) -> Totals:
    """Turn one block into integers, and run the Σ loop on them."""
    n, weights = len(block.rows), block.weights
    w, w_scale = weights.integers() if weights else (None, 1)
    variables, scales = zip(*map(Column.integers, block.columns))
    if terms.has_x_limit:
        terms.check_x(block.columns[0].extremes())
    n_weighted = n - weights.count_ones() if weights else 0
    return Totals(terms, n, [w_scale, *scales], sum_products(terms, w, variables), n_weighted)


def accumulate(terms: Terms, blocks: Iterable[Block | ArrayBlock]) -> Totals:
    """The totals of all the points. They come a block at a time, so memory does not grow."""
    totals = None
    for block in blocks:
        if len(block.rows) < _fast.shortest and isinstance(block, Block):
            parts: Iterable[Totals] = [sum_block(terms, block)]
        else:  # For many points, or for arrays, `_fast` has quicker ways to the same totals.
            parts = _fast.sum_in_parts(terms, block, sum_block)
        for part in parts:
            totals = totals.merged(part) if totals else part
    return totals or Totals.empty(terms)
