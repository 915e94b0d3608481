"""Cholesky's factorization G = L·Lᵀ in fixed point, with a bound on its rounding.

Exact elimination takes time p⁵ for p unknowns, because its integers gain bits with each step.
Here every number is rounded to a whole multiple of 2^-bits, and held as that integer. One *count*
is 2^-bits. The integers do not grow, so the time is p³. G is a symmetric matrix, such as that of
the normal equations, and L is lower triangular.
"""

from itertools import compress, count
from math import isqrt
from typing import NamedTuple

from .._exact.ratio import Matrix, Ratio, dot, floor_log2
from ..normal_equations import normal_matrix
from . import Solution

# If G's diagonal is below 2, each entry of L·Lᵀ differs from G's by fewer counts than this.
# `in_fixed_point` errs by up to 1. Rounding down an entry of L adds up to 2√2 on the diagonal,
# where that entry is a square root, and up to √2 elsewhere, where it is a quotient.
ROUNDING = 4

_SPARE_BITS = 140  # A float has 53, and dividing by 1 − leverage can use up 45 more.


class Equilibrated(NamedTuple):
    """A symmetric matrix whose row k and column k were both multiplied by 2^shifts[k].

    That brings every diagonal entry within a factor of 2 of 2^diagonal_bits, so one fixed
    number of binary places suits them all.
    """

    rows: Matrix
    shifts: list[int]
    diagonal_bits: int
    # For each row, this holds its nonzero entries and the columns that they are in.
    nonzero: list[tuple[list[int], list[int]]]

    def times(self, vector: list[int]) -> list[int]:
        """The matrix times a vector. Zero entries, common with 0/1 predictors, are skipped."""
        return [dot(entries, map(vector.__getitem__, columns)) for entries, columns in self.nonzero]

    def in_fixed_point(self, bits: int) -> Matrix:
        """The matrix over 2^diagonal_bits, whose diagonal is near 1, in counts of 2^-bits."""
        return [[entry << bits >> self.diagonal_bits for entry in row] for row in self.rows]


def equilibrate(rows: Matrix) -> Equilibrated:
    """Scale a symmetric matrix so that its diagonal entries, which must not be 0, are alike.

    Columns past the square part, such as a right-hand side, are left out.
    """
    root_bits = [row[k].bit_length() // 2 for k, row in enumerate(rows)]
    longest = max(root_bits)
    shifts = [longest - bits for bits in root_bits]
    scaled = [[entry << i + j for entry, j in zip(row, shifts)] for row, i in zip(rows, shifts)]
    nonzero = [([*filter(None, row)], [*compress(count(), row)]) for row in scaled]
    return Equilibrated(scaled, shifts, 2 * longest, nonzero)


def cholesky(matrix: Matrix, bits: int, *, ridge: int) -> Matrix:
    """The rows of L, each up to its diagonal, for the matrix with `ridge` added to its diagonal.

    A row and column whose pivot is not positive is left out, so L may have fewer rows.

    Rounding moves no eigenvalue by as much as ROUNDING·size counts, for a matrix of `size` rows.
    So with that ridge, a row is left out only if the true matrix has a negative eigenvalue. With
    minus that ridge, the rows that are kept are sure to form a positive definite matrix.

    >>> cholesky([[4, 2], [2, 10]], 0, ridge=0)
    [[2], [1, 3]]
    """
    lower: Matrix = []
    kept: list[int] = []
    for i, row in enumerate(matrix):
        new: list[int] = []
        for j, above in zip(kept, lower):
            # Lᵢⱼ = (Gᵢⱼ − Σₖ Lᵢₖ·Lⱼₖ) / Lⱼⱼ, over the columns k before j.
            new.append(((row[j] << bits) - dot(new, above[:-1])) // above[-1])
        pivot = (row[i] + ridge << bits) - dot(new, new)
        if pivot > 0:
            lower.append([*new, isqrt(pivot)])
            kept.append(i)
    return lower


def inverse_factor(solution: Solution, size: int) -> tuple[Matrix, Ratio]:
    """Integers K and a number c with (XᵀWX)⁻¹ = c·KᵀK, to far more bits than a float has.

    K is L⁻¹, scaled. It has a row for each fitted term, and a column for each of `size` terms.
    """
    totals, fitted = solution.totals, solution.fitted
    # Collinearity magnifies the rounding by about the largest uncentred VIF.
    vif = max((totals.total(j, j) * solution.inverse(j, j)).roughly() for j in fitted)
    bits = _SPARE_BITS + floor_log2(vif.numerator, vif.denominator)
    rows, scales, weight_scale = normal_matrix(totals, fitted)
    square = equilibrate(rows[:-1])
    columns: Matrix = []  # of L⁻¹, each from its diagonal down
    for *before, diagonal in cholesky(square.in_fixed_point(bits), bits, ridge=0):
        for j, column in enumerate(columns):
            column.append(-dot(before[j:], column) // diagonal)
        columns.append([(1 << 2 * bits) // diagonal])
    factor = [[0] * size for _ in fitted]
    for j, (column, scale, shift) in enumerate(zip(columns, scales, square.shifts)):
        for i, entry in enumerate(column, j):
            factor[i][fitted[j]] = entry * scale << shift
    return factor, Ratio(weight_scale, 1 << square.diagonal_bits + 2 * bits)
