"""Step 3, Gaussian elimination, which solves the normal equations.

By hand, one clears column k by subtracting aᵢₖ/aₖₖ times row k from each row i
below it. Multiplying through by the pivot aₖₖ avoids the fraction:

    aᵢⱼ ← (aₖₖ·aᵢⱼ − aᵢₖ·aₖⱼ) / previous pivot

The division is always exact, because the result is a determinant of the original
entries (Bareiss's method). So the integers grow no more than they must, the last
pivot is the determinant, and each row is the hand-worked row times the pivot above.
"""

from collections.abc import Iterator
from fractions import Fraction
from operator import mul

from ._exact.limits import check_work, elimination_work
from ._exact.ratio import Matrix
from ._input.system import read_system
from ._input.types import Numbers, Rows
from .errors import SingularError

# Up to this many equations are quick to solve whatever their numbers, so their work is not checked.
_ALWAYS_QUICK = 3


def elimination_steps(rows: Matrix, *, symmetric: bool) -> Iterator[int]:
    """Make `rows` triangular, in place. Yields k once column k is cleared.

    The entries below the diagonal are not overwritten with zeros, as nothing reads them again.
    If a column is a combination of those before it, its pivot is left at zero.

    Normal equations are symmetric and stay so, so only their upper half is worked. They need
    no row swaps, because if one of their pivots is zero, so is every entry below it.
    """
    size, previous = len(rows), 1
    for k in range(size):
        if not symmetric:
            swap = next((i for i in range(k, size) if rows[i][k]), k)
            rows[k], rows[swap] = rows[swap], rows[k]
        pivot_row = rows[k]
        if pivot := pivot_row[k]:
            for i in range(k + 1, size):
                row = rows[i]
                factor = pivot_row[i] if symmetric else row[k]  # By symmetry, aᵢₖ is aₖᵢ.
                first = i if symmetric else k + 1
                for j in range(first, len(row)):
                    row[j] = (pivot * row[j] - factor * pivot_row[j]) // previous
            previous = pivot
        yield k


def eliminate(rows: Matrix, *, symmetric: bool) -> list[int]:
    """Make `rows` triangular, in place, and return the pivots.

    >>> rows = [[2, 1, 5], [1, 3, 10]]  # 2a + b = 5 and a + 3b = 10
    >>> eliminate(rows, symmetric=True), back_substitute(rows, 2)  # a = 5/5 and b = 15/5
    ([2, 5], [5, 15])
    """
    if len(rows) > _ALWAYS_QUICK:
        check_work(elimination_work(rows, symmetric=symmetric), len(rows))
    return [rows[k][k] for k in elimination_steps(rows, symmetric=symmetric)]


def back_substitute(triangle: Matrix, size: int) -> list[int]:
    """Solve the first `size` equations from the last one up, with the next column as right side.

    Each unknown is a fraction over the last pivot. This returns the numerators.
    """
    numerators: list[int] = []
    for k in reversed(range(size)):
        row, determinant = triangle[k], triangle[size - 1][size - 1]
        known = sum(map(mul, row[k + 1 : size], numerators))
        numerators.insert(0, (determinant * row[size] - known) // row[k])
    return numerators


def adjugate(triangle: Matrix) -> Matrix:
    """The inverse of the symmetric matrix that gave this triangle, times its determinant.

    Column j of the inverse is the solution for column j of the identity matrix as right side.
    Elimination would leave the identity with zeros above its diagonal, and each row's previous
    pivot on it. That is enough to substitute back for the upper half of the inverse, and the
    lower half is its mirror image.
    """
    size = len(triangle)
    result = [[0] * size for _ in range(size)]
    for i in reversed(range(size)):
        row = triangle[i]
        diagonal = triangle[-1][size - 1] * (triangle[i - 1][i - 1] if i else 1)
        for j in reversed(range(i, size)):
            known = sum(map(mul, row[i + 1 : size], result[j][i + 1 :]))
            result[i][j] = result[j][i] = ((diagonal if i == j else 0) - known) // row[i]
    return result


def solve(matrix: Rows, rhs: Numbers) -> tuple[Fraction, ...]:
    """Solve any square system exactly, by Gaussian elimination with row swaps.

    >>> solve([[0, 2], [3, 1]], [1, "2.5"])
    (Fraction(2, 3), Fraction(1, 2))
    """
    rows = read_system(matrix, rhs)
    pivots = eliminate(rows, symmetric=False)
    if 0 in pivots:
        raise SingularError(
            f"the system has no unique solution: column {pivots.index(0)} of matrix is zero, "
            "or a combination of the columns before it"
        )
    return tuple(Fraction(top, pivots[-1]) for top in back_substitute(rows, len(rows)))
