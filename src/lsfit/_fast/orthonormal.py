"""Combinations qₖ of a model's terms whose squares add up to the leverage: tᵀG⁻¹t = Σ qₖ².

A point's *terms* t are 1 and the powers of x or the predictors. G is XᵀWX, and this leverage has no
factor w. Each qₖ is term k less its fit on the terms before it, scaled so that the sum of w·qₖ²
over the points is 1: this is the Gram–Schmidt process. The form Σ qₖ² cancels far fewer digits than
tᵀG⁻¹t, and has half the products.

Proof. Let q = C·t and C·G·Cᵀ = I + E. Then tᵀG⁻¹t = qᵀ(I + E)⁻¹q. If no row of the symmetric E
has magnitudes that add up to more than ε ≤ ½, no eigenvalue of it exceeds ε, and so this is
within 2ε·Σqₖ² of Σqₖ². E is computed exactly, so the way to C needs no error analysis.
"""

from collections.abc import Sequence
from math import isqrt

from .._exact.ratio import ZERO, Matrix, Ratio, dot
from .._exact.totals import Totals

ACCURACY_BITS = 110  # Σ qₖ² has a relative error below 2^-110.
# C is found with this many bits after the binary point. Terms that are nearly collinear need more.
_PLACES_TO_TRY = [180, 360, 720, 1440, 2880, 5760]


def orthonormal_terms(totals: Totals, fitted: Sequence[int]) -> list[list[Ratio]] | None:
    """For each qₖ, its multiples of the terms 0 to fitted[k]. `fitted` lists the terms in use.

    They are sought with more and more bits. This returns None if the most are still too few.
    """
    # With common denominators D for the weights and sᵢ for term i, this is D²·sᵢ·sⱼ·Gᵢⱼ.
    w_scale, scales = totals.weight_scale, totals.term_scales(fitted)
    matrix = [[w_scale * entry for entry in totals.scaled_sums(i, fitted)] for i in fitted]
    # Dividing each row and each column by 2^shift brings the diagonal near 1.
    shifts = [row[k].bit_length() // 2 for k, row in enumerate(matrix)]
    most = max(shifts)

    for places in _PLACES_TO_TRY:
        scaled = [
            [(entry << places) >> (shift + other) for entry, other in zip(row, shifts)]
            for row, shift in zip(matrix, shifts)
        ]
        rows = [
            [entry << most - shift for entry, shift in zip(row, shifts)]
            for row in _gram_schmidt(scaled, places)
        ]
        unit = 1 << places + most  # The integers in `rows` are over this denominator.
        if rows and _is_accurate(rows, matrix, unit):
            combinations = [[ZERO] * (term + 1) for term in fitted]
            for multiples, row in zip(combinations, rows):
                for term, entry, scale in zip(fitted, row, scales):
                    multiples[term] = Ratio(entry * scale * w_scale, unit)
            return combinations
    return None


def _gram_schmidt(matrix: Matrix, places: int) -> Matrix:
    """The rows of C, each up to its diagonal, in units of 2^-places. Empty if a pivot is ≤ 0."""
    rows: Matrix = []
    columns: Matrix = []  # These are the columns of C, each from its diagonal down.
    for k, products in enumerate(matrix):
        fits = [dot(row, products[: len(row)]) >> places for row in rows]  # Σw·tₖ·qⱼ for j < k.
        pivot = (products[k] << places) - dot(fits, fits)
        if pivot <= 0:
            return []
        norm = isqrt(pivot)
        row = [-dot(fits[j:], column) // norm for j, column in enumerate(columns)]
        rows.append([*row, (1 << 2 * places) // norm])
        columns.append([])
        for column, entry in zip(columns, rows[-1]):
            column.append(entry)
    return rows


def _is_accurate(rows: Matrix, matrix: Matrix, unit: int) -> bool:
    """Whether 2ε ≤ 2^-ACCURACY_BITS, taking ε as E's number of rows times its largest entry."""
    one = unit * unit
    limit = (one >> ACCURACY_BITS) // (2 * len(rows))
    for k, row in enumerate(rows):
        times_matrix = [dot(row, products[: k + 1]) for products in matrix[: k + 1]]
        errors = [dot(other, times_matrix[: len(other)]) for other in rows[: k + 1]]
        errors[k] -= one
        if max(map(abs, errors)) > limit:
            return False
    return True
