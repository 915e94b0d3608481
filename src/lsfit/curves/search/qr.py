"""Linear least squares in plain floats, for the rounds of a search.

The rounds need speed, and not exactness. In floats the normal equations would lose twice the
digits that the problem itself does, so this factors the columns as Q·R instead, where Q has
orthonormal columns and R is triangular (the modified Gram–Schmidt method).
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from math import hypot
from operator import truediv
from sys import float_info

from ..._vectors import Vector, formula, norm
from ..input.vectors import dot


class QR:
    """The factors Q·R of some columns, which are first scaled to length 1.

    `lengths` holds their Euclidean lengths before that scaling.

    >>> qr = QR([[1.0, 1.0, 1.0], [0.0, 1.0, 2.0]])
    >>> [round(b, 9) for b in qr.fit([1.0, 3.0, 5.0])]
    [1.0, 2.0]
    """

    def __init__(self, columns: Sequence[Vector]) -> None:
        self.lengths: list[float] = []
        self.r: list[list[float]] = []  # R by columns, each down to the diagonal
        self._q: list[Vector] = []
        for column in columns:
            along = []
            for q in self._q:
                along.append(dot(q, column))
                column = _less(column, along[-1], q)
            left = norm(column)
            self._q.append(_divided(column, left) if left else column)
            length = hypot(*along, left) or 1.0
            self.lengths.append(length)
            # If the earlier columns reproduce this one exactly, its diagonal entry would be 0.
            # It is raised to the size of float rounding, so that it can be divided by.
            self.r.append([*[a / length for a in along], max(left / length, float_info.epsilon)])

    def project(self, vector: Vector) -> list[float]:
        """Qᵀ·vector: the part of the vector that the columns can fit."""
        return [*map(dot, self._q, repeat(vector))]

    def times(self, coefficients: Sequence[float]) -> list[float]:
        """The product R·v, for the coefficients v."""
        product = [0.0] * len(self.r)
        for column, coefficient in zip(self.r, coefficients):
            for i, entry in enumerate(column):
                product[i] += entry * coefficient
        return product

    def solve(self, projection: Sequence[float]) -> list[float]:
        """R⁻¹·projection, by back substitution: the coefficients of the scaled columns."""
        coefficients = list(projection)
        for k in reversed(range(len(coefficients))):
            column = self.r[k]
            coefficients[k] /= column[k]
            for i in range(k):
                coefficients[i] -= column[i] * coefficients[k]
        return coefficients

    def unscaled(self, coefficients: Sequence[float]) -> list[float]:
        """Coefficients of the scaled columns, as those of the columns that were given."""
        return [*map(truediv, coefficients, self.lengths)]

    def fit(self, vector: Vector) -> list[float]:
        """The least-squares coefficients of the columns."""
        return self.unscaled(self.solve(self.project(vector)))

    @cached_property
    def inverse(self) -> list[list[float]]:
        """The columns of R⁻¹."""
        size = range(len(self.r))
        return [self.solve([float(i == k) for i in size]) for k in size]

    def with_diagonal_below(self, diagonal: Sequence[float]) -> "QR":
        """The factors of R with a diagonal matrix D stacked below it.

        Fitting a vector v followed by zeros on them minimizes |v − Rb|² + |Db|², which damps b.
        """
        size = len(self.r)
        columns = [column + [0.0] * (2 * size - len(column)) for column in self.r]
        for k, entry in enumerate(diagonal):
            columns[k][size + k] = entry
        return QR(columns)


def _less(vector: Vector, multiple: float, other: Vector) -> Vector:
    return formula(lambda a, b: b * -multiple + a, vector, other)


def _divided(vector: Vector, divisor: float) -> Vector:
    return formula(lambda value: value / divisor, vector)
