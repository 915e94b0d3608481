"""An approximate inverse R of a matrix G, in fixed point, with a proof of how far off it can be.

Proof. Let α ≥ ‖I − R·G‖, where the norm of a matrix is the largest sum of |entries| in a row.
If α < ½, then G⁻¹ = (I − (I − R·G))⁻¹·R exists, its norm is at most 2‖R‖, and each of its entries
is within 2α‖R‖ of R's. So only α needs care, and it does not matter how R was found.

As in cholesky.py, every number is held in counts of 2^-bits, and G ≈ L·Lᵀ. A product of two
numbers is in units of 2^(-2·bits).
"""

from collections.abc import Sequence
from typing import NamedTuple

from .._exact.ratio import Matrix, dot
from .cholesky import ROUNDING, cholesky

# R is used only if α is below 2^-16. The proof needs just ½, but a step of iterative refinement
# multiplies the error by about α, and with a larger α it is quicker to find a better R.
_LEAST_GAIN_BITS = 16


class Inverse(NamedTuple):
    entries: Matrix  # R
    bits: int
    pivots: list[int]  # roughly the pivots of elimination by hand
    norm: int  # ‖R‖
    error: int | None  # This bounds the error of every entry. It is None if α is too large.


def approximate_inverse(matrix: Matrix, bits: int) -> Inverse | None:
    """Invert a symmetric matrix whose diagonal is near 1, given to within a count in each entry.

    Returns None if the matrix has a negative eigenvalue. A singular one gets tiny pivots.
    """
    size = len(matrix)
    # The ridge, which is added to the diagonal, is twice what rounding can take from an eigenvalue.
    # So a pivot that should be 0 comes out safely positive.
    lower = cholesky(matrix, bits, ridge=2 * ROUNDING * size)
    if len(lower) < size:
        return None

    # Solve Lᵀ·R = L⁻¹ from the last row up. The upper half of L⁻¹ is zero but for 1/Lᵢᵢ on the
    # diagonal. That gives the upper half of R, and the lower half is its mirror image.
    entries = [[0] * size for _ in matrix]
    for i in reversed(range(size)):
        root, column = lower[i][i], [row[i] for row in lower[i + 1 :]]
        for j in reversed(range(i, size)):
            # This is 1/Lᵢᵢ in the units of a product, 2^(-2·bits). Dividing by `root` takes away
            # one factor 2^bits, hence the 3.
            right_side = (1 << 3 * bits) // root if i == j else 0
            entries[i][j] = entries[j][i] = (right_side - dot(column, entries[j][i + 1 :])) // root

    norm = max(sum(map(abs, row)) for row in entries)
    measured = max(_distance_from_identity(row, i, matrix, bits) for i, row in enumerate(entries))
    # Each true entry of G may be a count away, which adds up to ‖R‖·size to a row of R·G.
    alpha = measured + norm * size
    pivots = [row[-1] ** 2 >> bits for row in lower]
    return Inverse(entries, bits, pivots, norm, error_bound(alpha, norm, bits))


def error_bound(alpha: int, norm: int, bits: int) -> int | None:
    """2α‖R‖ rounded up, or None if α is too large. α is in units of 2^(-2·bits)."""
    if alpha << _LEAST_GAIN_BITS >= 1 << 2 * bits:
        return None
    return (2 * alpha * norm >> 2 * bits) + 1


def _distance_from_identity(row: Sequence[int], i: int, matrix: Matrix, bits: int) -> int:
    """Σⱼ |I − R·G|ᵢⱼ, given row i of R. As G is symmetric, its rows serve as its columns."""
    products = [dot(row, column) for column in matrix]
    products[i] -= 1 << 2 * bits
    return sum(map(abs, products))
