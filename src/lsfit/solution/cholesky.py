"""Cholesky's factorization G = L·Lᵀ in fixed point, with a bound on its rounding.

Exact elimination takes time p⁵ for p unknowns, because its integers lengthen with each step.
Here every number is an integer count of 2^-bits and stays short, so the time is p³.
"""

from itertools import compress, count
from math import isqrt
from typing import NamedTuple

from .._exact.ratio import Matrix, dot

# For a diagonal below 2, an entry of L·Lᵀ differs from the true matrix by fewer counts than this:
# 1 from `in_fixed_point`, and 2√2 from rounding down a square root, or √2 for a quotient.
ROUNDING = 4


class Equilibrated(NamedTuple):
    """A symmetric matrix whose row k and column k were both multiplied by 2^shifts[k].

    That brings every diagonal entry within a factor of 2 of 2^diagonal_bits, so one fixed
    number of binary places suits them all.
    """

    rows: Matrix
    shifts: list[int]
    diagonal_bits: int
    nonzero: list[tuple[list[int], list[int]]]  # These are each row's nonzero entries and columns.

    def times(self, vector: list[int]) -> list[int]:
        """The matrix times a vector. Most entries are zero for dummies, and those cost nothing."""
        return [dot(entries, map(vector.__getitem__, columns)) for entries, columns in self.nonzero]

    def in_fixed_point(self, bits: int) -> Matrix:
        """The matrix over 2^diagonal_bits, whose diagonal is near 1, in counts of 2^-bits."""
        return [[entry << bits >> self.diagonal_bits for entry in row] for row in self.rows]


def equilibrate(rows: Matrix) -> Equilibrated:
    """Scale a symmetric matrix that has no zero on its diagonal. Extra columns are left out."""
    root_bits = [row[k].bit_length() // 2 for k, row in enumerate(rows)]
    longest = max(root_bits)
    shifts = [longest - bits for bits in root_bits]
    scaled = [[entry << i + j for entry, j in zip(row, shifts)] for row, i in zip(rows, shifts)]
    nonzero = [([*filter(None, row)], [*compress(count(), row)]) for row in scaled]
    return Equilibrated(scaled, shifts, 2 * longest, nonzero)


def cholesky(matrix: Matrix, bits: int, *, ridge: int) -> Matrix:
    """The rows of L, each up to its diagonal, for the matrix with `ridge` added to its diagonal.

    A row and column whose pivot is not positive is left out, so L may have fewer rows.

    Rounding moves no eigenvalue by as much as ROUNDING·size. So with that ridge, a row is left
    out only if the true matrix has a negative eigenvalue. With its negative, the rows that are
    kept are proved to form a positive definite matrix.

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
