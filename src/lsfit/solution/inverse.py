"""An approximate inverse in fixed point, with a proof of how far off it can be.

Exact elimination grows as p⁵, as its integers lengthen with each step. These stay short.

Proof. Let α ≥ ‖I − R·G‖∞. If α < ½, then G⁻¹ = (I − (I − R·G))⁻¹·R exists, its norm is at most
2‖R‖, and every entry is within 2α‖R‖ of R's. Only α is computed with care, so the elimination
that gives R needs no error analysis.

Every number here is an integer count of 2^-bits, and G is within one count of the true matrix.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .._exact.ratio import Matrix, dot


class Inverse(NamedTuple):
    entries: Matrix  # R
    pivots: list[int]
    norm: int  # ‖R‖∞
    error: int | None  # of each entry, if α < ½


def approximate_inverse(matrix: Matrix, bits: int) -> Inverse | None:
    """For a symmetric matrix with a diagonal near 1. None if it is not positive semidefinite."""
    size = len(matrix)
    ridge = 8 * size  # outweighs all the rounding, so a singular matrix gets tiny pivots

    # G = L·D·Lᵀ, row by row.
    lower: Matrix = []
    pivots: list[int] = []
    for i, row in enumerate(matrix):
        cleared = [0] * i  # row i of L·D
        for j, above in enumerate(lower):
            cleared[j] = row[j] - (dot(cleared[:j], above) >> bits)
        lower.append([(entry << bits) // pivot for entry, pivot in zip(cleared, pivots)])
        pivots.append(row[i] + ridge - (dot(cleared, lower[i]) >> bits))
        if pivots[i] <= 0:
            return None

    # Lᵀ·R = D⁻¹·L⁻¹, whose upper triangle is just D⁻¹. Substitute back, and use symmetry.
    entries = [[0] * size for _ in matrix]
    for i in reversed(range(size)):
        column = [row[i] for row in lower[i + 1 :]]
        for j in reversed(range(i, size)):
            entries[i][j] = entries[j][i] = -(dot(column, entries[j][i + 1 :]) >> bits)
        entries[i][i] += (1 << 2 * bits) // pivots[i]

    norm = max(sum(map(abs, row)) for row in entries)
    alpha = max(_distance(row, i, matrix, bits) for i, row in enumerate(entries)) + norm * size
    return Inverse(entries, pivots, norm, error_bound(alpha, norm, bits))


def error_bound(alpha: int, norm: int, bits: int) -> int | None:
    """2α‖R‖, for an α that counts in 2^-2·bits."""
    return (2 * alpha * norm >> 2 * bits) + 1 if 2 * alpha < 1 << 2 * bits else None


def _distance(row: Sequence[int], i: int, matrix: Matrix, bits: int) -> int:
    """Σⱼ |I − R·G|ᵢⱼ, in counts of 2^-2·bits."""
    products = [dot(row, column) for column in matrix]
    products[i] -= 1 << 2 * bits
    return sum(map(abs, products))
