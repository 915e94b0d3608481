"""Gaussian elimination on integers.

By hand, one clears column k by subtracting aᵢₖ/aₖₖ times row k from each row i
below it. Multiplying through by the pivot aₖₖ avoids the fraction:

    aᵢⱼ ← (aₖₖ·aᵢⱼ − aᵢₖ·aₖⱼ) / previous pivot

The division is always exact, because the result is a determinant of the original
entries (Bareiss's method). So the integers grow no more than they must, the last
pivot is the determinant, and each row is the hand-worked row times the pivot above.
"""

from __future__ import annotations

from operator import mul

from ._column import Column
from ._input.containers import short_list, table_source
from ._input.numbers import read_number
from ._limits import MAX_UNKNOWNS, check_work
from ._rounding import Ratio
from .errors import FitError, SingularError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from fractions import Fraction

    from ._types import Matrix, Numbers, Rows

__all__ = ["solve"]


class Solution:
    """Unknown k is numerators[k] / determinant.

    `triangle` is the eliminated system with its right-hand side. What lies below
    its diagonal stands for zero and is never read.
    """

    __slots__ = ("determinant", "numerators", "triangle")

    def __init__(self, triangle: Matrix, determinant: int, numerators: list[int]) -> None:
        self.triangle = triangle
        self.determinant = determinant
        self.numerators = numerators


class ZeroPivotError(SingularError):
    """Column `column` is a combination of the columns before it."""

    def __init__(self, column: int) -> None:
        self.column = column


def eliminate(
    rows: Matrix, *, symmetric: bool, after_step: Callable[[int], None] | None = None
) -> Solution:
    """Solve the system, each row of which ends in its right-hand side. Changes `rows`.

    Normal equations are symmetric and stay so, which halves the work. They need
    no row swaps: where their pivot is zero, so is the column below it.
    """
    size = len(rows)
    if size > 3:
        largest = [row[k] if symmetric else max(row, key=abs) for k, row in enumerate(rows)]
        check_work([entry.bit_length() for entry in largest], symmetric=symmetric)
    previous = 1
    for k in range(size):
        if not rows[k][k]:
            below = [] if symmetric else [i for i in range(k + 1, size) if rows[i][k]]
            if not below:
                raise ZeroPivotError(k)
            rows[k], rows[below[0]] = rows[below[0]], rows[k]
        clear_column(rows, k, previous, symmetric)
        previous = rows[k][k]
        if after_step:
            after_step(k)
    return Solution(rows, previous, back_substitute(rows, size))


def clear_column(rows: Matrix, k: int, previous_pivot: int, symmetric: bool) -> None:
    """One step of elimination: the formula at the top of this module."""
    pivot_row = rows[k]
    pivot = pivot_row[k]
    for i in range(k + 1, len(rows)):
        row = rows[i]
        factor, first = (pivot_row[i], i) if symmetric else (row[k], k + 1)
        for j in range(first, len(row)):
            row[j] = (pivot * row[j] - factor * pivot_row[j]) // previous_pivot


def back_substitute(triangle: Matrix, size: int) -> list[int]:
    """The first `size` unknowns, times the last of their pivots, for the column after them."""
    determinant = triangle[size - 1][size - 1]
    numerators: list[int] = []
    for k in reversed(range(size)):
        row = triangle[k]
        known = sum(map(mul, row[k + 1 : size], numerators))
        numerators.insert(0, (determinant * row[size] - known) // row[k])
    return numerators


def adjugate(solution: Solution) -> Matrix:
    """The inverse of a symmetric matrix, times its determinant.

    This is back substitution for each column of the identity. Elimination
    leaves that lower triangular, with the previous pivots on its diagonal, and
    symmetry supplies the entries that would need the rest of it.
    """
    triangle = solution.triangle
    size = len(triangle)
    result = [[0] * size for _ in range(size)]
    for i in reversed(range(size)):
        row = triangle[i]
        diagonal = solution.determinant * (triangle[i - 1][i - 1] if i else 1)
        for j in reversed(range(i, size)):
            known = sum(map(mul, row[i + 1 : size], result[j][i + 1 :]))
            result[i][j] = result[j][i] = ((diagonal if i == j else 0) - known) // row[i]
    return result


def solve(matrix: Rows, rhs: Numbers) -> tuple[Fraction, ...]:
    """Solve any square system exactly, by Gaussian elimination with row swaps.

    >>> import lsfit
    >>> lsfit.solve([[0, 2], [3, 1]], [1, "2.5"])
    (Fraction(2, 3), Fraction(1, 2))
    """
    try:
        solution = eliminate(_integer_rows(matrix, rhs), symmetric=False)
    except ZeroPivotError as error:
        raise SingularError(
            f"the system has no unique solution: column {error.column} of matrix is zero, "
            "or a combination of the columns before it"
        ) from None
    return tuple(Ratio(top, solution.determinant).fraction() for top in solution.numerators)


def _integer_rows(matrix: Rows, rhs: Numbers) -> Matrix:
    """Each equation, multiplied by its common denominator."""
    right = short_list(rhs, "rhs", MAX_UNKNOWNS)
    size = len(right)
    if not size:
        raise FitError("rhs is empty: pass one value per equation")
    columns = table_source(matrix, "matrix", size, per="value of rhs").read(0)
    if len(columns[0]) != size:
        raise FitError(f"matrix is not square: pass {size} rows, one per value of rhs")
    rows = []
    for i, row in enumerate(zip(*columns)):
        ratios = [read_number(value, f"matrix[{i}][{j}]") for j, value in enumerate(row)]
        ratios.append(read_number(right[i], f"rhs[{i}]"))
        rows.append(Column.from_ratios(ratios, f"matrix[{i}]").values)
        # The rows still to come can only add work, so there is no need to read them first.
        if i.bit_count() == 1:
            bits = [max(row, key=abs).bit_length() for row in rows]
            check_work(bits + [0] * (size - len(rows)), symmetric=False)
    return rows
