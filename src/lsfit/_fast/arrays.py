"""Exact sums of products of NumPy arrays, by matrix products of their digits.

digits.py cuts each number into digits of `width` bits. The rows are taken in batches of equal size.

Proof. The width is chosen so that the products of two digits, over one batch, add up to at
most 2⁵³. Floats hold every partial sum exactly, so a matrix product of digits is exact in any
order, with or without fused multiply-add. Its entries for all the batches, and for all the pairs
of digits that have the same place value, are then added in int64. There are fewer than 2¹⁰ of
them, so that cannot overflow. Python's integers then join the sums of all the place values.

Columns that span many decades would need too many digits, and are summed by exponent. Each value
keeps only the 18-bit digits of its mantissa. The products of digits are added into one bin for
each place value, by `bincount`. A term has at most d = 4·max(degree, 1) digits, so a row adds at
most d products, each below 1.03·2³⁴, to a bin. This is done only below HIGH_DEGREE, where
`block_rows` keeps rows·d below 2¹⁸. So these float sums stay below 2⁵³ too.
"""

from collections.abc import Callable, Sequence
from math import log2
from typing import Any

from .._exact.ratio import Matrix
from .._vectors import LARGEST_PRODUCT, numpy
from .digits import MANTISSA_WIDTH, Array, cut, cut_mantissas, products_at, times

Pairs = Sequence[tuple[int, int]]  # The positions i and j of the two terms of each sum.

SUM_BITS = 53  # Floats hold every integer up to 2⁵³.
_DIGITS_AT_A_TIME = 375_000  # These take 3 MB, which stays in the processor's cache.
_BATCH = 500  # Batches of this many rows allow digits of 23 bits.
_CUT_BATCHES = 500, 250, 125, 100  # The longest that BLAS works on one thread is used, if any is.
_MANY_COLUMNS = 30  # From here on, one matrix product for all the rows is quicker than batches.
_MOST_ROWS = 64 * _BATCH  # This keeps the additions in int64 within the limit of the proof.
HIGH_DEGREE = 8  # From here on, a row has so many digits that one batch at a time is enough.


def block_rows(columns: int, degree: int, weighted: bool) -> int:
    """How many rows to sum at a time."""
    # A float usually has 3 digits, and the powers of x have about 2·degree² in all. With weights,
    # each term is held a second time, multiplied by w.
    digits = (3 * columns + 2 * degree * degree) * (2 if weighted else 1)
    fewest = 4 * _BATCH if degree < HIGH_DEGREE else _BATCH  # With fewer, NumPy's calls dominate.
    return min(_MOST_ROWS, max(fewest, _DIGITS_AT_A_TIME // digits // _BATCH * _BATCH))


def sum_products(
    weights: Array | None, columns: list[Array], degree: int, pairs: Pairs
) -> tuple[list[int], list[int], Array]:
    """Σw·tᵢ·tⱼ for each pair; the scales of w and of each column; a mask of the rows left out.

    The terms are 1, the powers of the first column, and then each later column as it is.
    """
    np, n = numpy(), len(columns[0])
    batch = _BATCH if len(columns) < _MANY_COLUMNS else max(n, _BATCH)
    length = -(-n // batch) * batch  # The last batch is filled up with zeros.
    # Digits have signs, so they reach 2^(width − 1), or up to 1% more after a carry. Take the
    # largest width at which a batch of products of two such digits adds up to at most 2⁵³.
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

    groups, weighted = _groups(w, ones, variables, degree, width)

    def sums(g: int, h: int) -> Matrix:
        if g == 0 and weights is not None:  # Σ 1·(wt) needs fewer products than Σ w·t.
            return _sums(ones, weighted[h], batch, width)
        return _sums(weighted[g], groups[h], batch, width)

    return *_totals(sums, degree, pairs, [*w_places, *places]), left_out[:n]


def sum_by_exponent(
    weights: Array | None, columns: list[Array], degree: int, pairs: Pairs
) -> tuple[list[int], list[int]]:
    """The sums and scales of `sum_products`, for finite floats of any sizes. None is left out."""
    np, n = numpy(), len(columns[0])
    variables, offsets, places = cut_mantissas(columns)
    w = ones = np.ones((1, 1, n))
    w_offsets, w_places = 0, [0]
    if weights is not None:
        w, w_offsets, w_places = cut_mantissas([weights])
    groups, weighted = _groups(w, ones, variables, degree, MANTISSA_WIDTH)
    # The offset of a product is the sum of those of its factors, so xᵍ has g times that of x.
    group_offsets = [offsets if g == 1 else g * offsets[:1] for g in range(len(groups))]

    def sums(g: int, h: int) -> Matrix:
        rows = []
        for k, own_offsets in enumerate(group_offsets[g] + w_offsets):
            start = k if g == h else 0  # Within one group, only the upper triangle is wanted.
            bins = own_offsets + group_offsets[h][start:]
            rows.append([0] * start + _binned_sums(weighted[g][:, k], groups[h][:, start:], bins))
        return rows

    return _totals(sums, degree, pairs, [*w_places, *places])


def _groups(
    w: Array, ones: Array, variables: Array, degree: int, width: int
) -> tuple[list[Array], list[Array]]:
    """The digits of the terms, in groups; and the digits of those groups times the weights.

    The first group holds 1, the second all the columns, and each later one a higher power of x.
    If there are no weights, `w` is `ones` itself.
    """
    groups = [ones, variables]
    for _ in range(1, degree):
        groups.append(times(groups[-1][:, :1], variables[:, :1], width))
    return groups, groups if w is ones else [w, *[times(g, w, width) for g in groups[1:]]]


def _totals(
    sums_of_groups: Callable[[int, int], Matrix], degree: int, pairs: Pairs, places: list[int]
) -> tuple[list[int], list[int]]:
    """The sum for each pair of terms, and the scales. `places` are those of w and each column."""
    # Very large values have negative places. A scale is a whole number, so theirs is 1, and the
    # totals are shifted up instead.
    w_shift, x_shift, *other_shifts = [max(-p, 0) for p in places]
    powers = range(max(degree, 1) + 1)
    shifts = [x_shift * g for g in powers] + other_shifts

    # A term is found as (g, k), for column k of group g.
    terms = [(g, 0) for g in powers] + [(1, k + 1) for k in range(len(other_shifts))]
    wanted = [sorted([terms[i], terms[j]]) for i, j in pairs]
    sums = {(g, h): sums_of_groups(g, h) for g, h in {(g, h) for (g, _), (h, _) in wanted}}
    totals = [
        sums[g, h][k][m] << shifts[i] + shifts[j] + w_shift
        for (i, j), ((g, k), (h, m)) in zip(pairs, wanted)
    ]
    return totals, [1 << max(p, 0) for p in places]


def _sums(first: Array, second: Array, batch: int, width: int) -> Matrix:
    """Σab for each column a of one group and b of the other."""
    np, entries = numpy(), first[..., 0].size * second[..., 0].size
    if batch == _BATCH:  # Cutting a batch changes no bound of the proof.
        batch = next((rows for rows in _CUT_BATCHES if entries * rows <= LARGEST_PRODUCT), batch)
    a, b = (g.reshape(-1, g.shape[2] // batch, batch).transpose(1, 0, 2) for g in (first, second))
    products = (a @ b.transpose(0, 2, 1)).astype(np.int64).sum(axis=0)
    products = products.reshape(*first.shape[:2], *second.shape[:2])
    by_place = np.zeros((first.shape[1], second.shape[1], len(first) + len(second) - 1), np.int64)
    for k, of_digit in enumerate(products):
        by_place[:, :, k : k + len(second)] += of_digit.transpose(0, 2, 1)
    sums: Matrix = _joined(by_place, width)
    return sums


def _binned_sums(first: Array, second: Array, offsets: Array) -> list[int]:
    """Σab for one column a and each column b of a group.

    `offsets` has, for each b and row, the number of zero digits that belong below the product.
    """
    np = numpy()
    count, span, places = len(offsets), int(offsets.max()) + 1, len(first) + len(second) - 1
    bins = (offsets + span * np.arange(count)[:, None]).ravel()  # Each b has `span` bins.
    by_place = np.zeros((count, span + places), np.int64)
    for place in range(places):
        sums = np.bincount(bins, products_at(place, second, first).ravel(), count * span)
        by_place[:, place : place + span] += sums.reshape(count, span).astype(np.int64)
    totals: list[int] = _joined(by_place, MANTISSA_WIDTH)
    return totals


def _joined(by_place: Array, width: int) -> Any:
    """Join digits into Python's integers. The last index counts digits in base 2^width."""
    units = [1 << width * k for k in range(by_place.shape[-1])]
    return (by_place.astype(object) @ numpy().array(units, dtype=object)).tolist()
