"""Exact sums of products of NumPy arrays, by matrix products of their digits.

Proof. The width w is chosen so that the products of two digits, over one *run* of rows, add
up to at most 2⁵³. Floats hold every partial sum exactly, so a matrix product of digits is
exact in any order, with or without FMA. Under 2¹⁰ of its entries, for the runs of a block
and the digits of a place, are then added in int64, and the rest in Python's integers.
"""

import sys
from collections.abc import Sequence
from math import log2

from .digits import Array, cut, times

SUM_BITS = 53
_DIGITS_AT_A_TIME = 375_000  # 3 MB


def block_rows(columns: int, power: int, weighted: bool) -> int:
    digits = (3 * columns + 2 * power * power) * (2 if weighted else 1)
    return min(32_000, max(2000 if power < 8 else 500, _DIGITS_AT_A_TIME // digits // 500 * 500))


def sum_products(
    weights: Array | None, columns: list[Array], power: int, pairs: Sequence[tuple[int, int]]
) -> tuple[list[int], list[int], Array]:
    """Σw·tᵢ·tⱼ for each pair; the scales of w and of each column; a mask of the rows left out.

    The terms are 1, the powers of the first column, and the other columns.
    """
    np, n = sys.modules["numpy"], len(columns[0])
    run = 500 if len(columns) < 30 else max(n, 500)
    length, width = -(-n // run) * run, int((SUM_BITS - log2(run * 1.01**2)) / 2) + 1
    variables, places, left = cut(columns, length, width)
    ones = np.ones((1, 1, length))
    w, w_places = ones, [0]
    if weights is not None:
        w, w_places, unfit = cut([weights], length, width)
        left |= unfit
        left[:n] |= ~(weights > 0)
    rows = np.flatnonzero(left)
    variables[:, :, rows] = w[:, :, rows] = w[:, :, n:] = 0

    # A group holds the digits of some terms. Each term is column k of group g.
    groups = [ones, variables]
    for _ in range(1, power):
        groups.append(times(groups[-1][:, :1], variables[:, :1], width))
    terms = [(g, 0) for g in range(len(groups))] + [(1, k) for k in range(1, len(columns))]
    weighted = groups if weights is None else [w, *[times(g, w, width) for g in groups[1:]]]
    wanted = [sorted([terms[i], terms[j]]) for i, j in pairs]
    sums = {
        (g, h): _sums(weighted[g], groups[h], run, width)
        for g, h in {(g, h) for (g, _), (h, _) in wanted}
    }

    # A scale cannot be below 1, so the totals take up the rest.
    w_spare, *spare = [max(-p, 0) for p in [*w_places, *places]]
    shifts = [spare[0] * k for k in range(len(groups))] + spare[1:]
    totals = [
        sums[g, h][k][m] << shifts[i] + shifts[j] + w_spare
        for (i, j), ((g, k), (h, m)) in zip(pairs, wanted)
    ]
    return totals, [1 << max(p, 0) for p in [*w_places, *places]], left[:n]


def _sums(left: Array, right: Array, run: int, width: int) -> list[list[int]]:
    """Σab for each column a of one group and b of the other."""
    np = sys.modules["numpy"]
    a, b = (g.reshape(-1, g.shape[2] // run, run).transpose(1, 0, 2) for g in (left, right))
    products = (a @ b.transpose(0, 2, 1)).astype(np.int64).sum(axis=0)
    products = products.reshape(*left.shape[:2], *right.shape[:2])
    by_place = np.zeros((left.shape[1], right.shape[1], len(left) + len(right) - 1), np.int64)
    for k, of_digit in enumerate(products):
        by_place[:, :, k : k + len(right)] += of_digit.transpose(0, 2, 1)
    units = np.array([1 << width * k for k in range(by_place.shape[2])], dtype=object)
    sums: list[list[int]] = (by_place.astype(object) @ units).tolist()
    return sums
