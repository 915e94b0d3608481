"""Exact sums of products of NumPy arrays, by matrix products of their digits.

digits.py cuts each number into digits of w bits. The rows are taken in batches of equal length.

Proof. The width w is chosen so that the products of two digits, over one batch, add up to at
most 2⁵³. Floats hold every partial sum exactly, so a matrix product of digits is exact in any
order, with or without fused multiply-add. Its entries for all the batches, and for all the pairs
of digits that have the same place value, are then added in int64. There are fewer than 2¹⁰ of
them, so that cannot overflow. Python's integers put the places together.
"""

import sys
from collections.abc import Sequence
from math import log2

from .digits import Array, cut, times

SUM_BITS = 53  # Floats hold every integer up to 2⁵³.
_DIGITS_AT_A_TIME = 375_000  # These take 3 MB, which stays in the processor's cache.
_BATCH = 500  # Batches of this many rows allow digits of 23 bits.
_MANY_COLUMNS = 30  # From here on, one matrix product for all the rows is quicker than batches.
_MOST_ROWS = 64 * _BATCH  # This keeps the additions in int64 within the limit of the proof.
_HIGH_DEGREE = 8  # From here on, a row has so many digits that one batch at a time is enough.


def block_rows(columns: int, degree: int, weighted: bool) -> int:
    """How many rows to sum at a time."""
    # A float usually has 3 digits, and the powers of x have about 2·degree² in all. With weights,
    # each term is held a second time, multiplied by w.
    digits = (3 * columns + 2 * degree * degree) * (2 if weighted else 1)
    fewest = 4 * _BATCH if degree < _HIGH_DEGREE else _BATCH  # With fewer, NumPy's calls dominate.
    return min(_MOST_ROWS, max(fewest, _DIGITS_AT_A_TIME // digits // _BATCH * _BATCH))


def sum_products(
    weights: Array | None, columns: list[Array], degree: int, pairs: Sequence[tuple[int, int]]
) -> tuple[list[int], list[int], Array]:
    """Σw·tᵢ·tⱼ for each pair; the scales of w and of each column; a mask of the rows left out.

    The terms are 1, the powers of the first column, and the other columns.
    """
    np, n = sys.modules["numpy"], len(columns[0])
    batch = _BATCH if len(columns) < _MANY_COLUMNS else max(n, _BATCH)
    length = -(-n // batch) * batch  # The last batch is filled up with zeros.
    # No digit exceeds 1.01·2ʷ⁻¹, so take the largest w with batch·(1.01·2ʷ⁻¹)² ≤ 2⁵³.
    width = int((SUM_BITS - log2(batch * 1.01**2)) / 2) + 1
    variables, places, left_out = cut(columns, length, width)
    ones = np.ones((1, 1, length))
    w, w_places = ones, [0]
    if weights is not None:
        w, w_places, bad_weights = cut([weights], length, width)
        left_out |= bad_weights
        left_out[:n] |= ~(weights > 0)
    rows = np.flatnonzero(left_out)
    variables[:, :, rows] = w[:, :, rows] = w[:, :, n:] = 0

    # A group is an array with the digits of some terms: first 1, then all the columns, and then
    # each higher power of x. A term is found as (g, k), for column k of group g.
    groups = [ones, variables]
    for _ in range(1, degree):
        groups.append(times(groups[-1][:, :1], variables[:, :1], width))
    terms = [(g, 0) for g in range(len(groups))] + [(1, k) for k in range(1, len(columns))]
    weighted = groups if weights is None else [w, *[times(g, w, width) for g in groups[1:]]]
    wanted = [sorted([terms[i], terms[j]]) for i, j in pairs]
    sums = {
        (g, h): _sums(weighted[g], groups[h], batch, width)
        for g, h in {(g, h) for (g, _), (h, _) in wanted}
    }

    # Very large values have negative places. A scale is a whole number, so theirs is 1, and the
    # totals are shifted up instead.
    w_shift, x_shift, *other_shifts = [max(-p, 0) for p in [*w_places, *places]]
    shifts = [x_shift * k for k in range(len(groups))] + other_shifts
    totals = [
        sums[g, h][k][m] << shifts[i] + shifts[j] + w_shift
        for (i, j), ((g, k), (h, m)) in zip(pairs, wanted)
    ]
    return totals, [1 << max(p, 0) for p in [*w_places, *places]], left_out[:n]


def _sums(first: Array, second: Array, batch: int, width: int) -> list[list[int]]:
    """Σab for each column a of one group and b of the other."""
    np = sys.modules["numpy"]
    a, b = (g.reshape(-1, g.shape[2] // batch, batch).transpose(1, 0, 2) for g in (first, second))
    products = (a @ b.transpose(0, 2, 1)).astype(np.int64).sum(axis=0)
    products = products.reshape(*first.shape[:2], *second.shape[:2])
    by_place = np.zeros((first.shape[1], second.shape[1], len(first) + len(second) - 1), np.int64)
    for k, of_digit in enumerate(products):
        by_place[:, :, k : k + len(second)] += of_digit.transpose(0, 2, 1)
    units = np.array([1 << width * k for k in range(by_place.shape[2])], dtype=object)
    sums: list[list[int]] = (by_place.astype(object) @ units).tolist()
    return sums
