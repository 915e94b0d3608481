"""Which product each total is.

A model's *variables* are the weight w, each x, and y. Its *terms* are 1, then
the powers of x or the predictors, then y. Every total is Σ w·termᵢ·termⱼ, so
the totals are the distinct entries of one symmetric matrix. For a line:

        1    x    y
    1   Σw   Σx   Σy
    x        Σx²  Σxy        kept in this order: Σw Σx Σy Σx² Σxy Σy²
    y             Σy²
"""

from __future__ import annotations

from functools import lru_cache
from operator import itemgetter

from ._limits import MAX_DIGITS, digits_to_bits, max_x_digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Shape:
    """The table of totals for a polynomial (`predictors` is None) or for several predictors."""

    def __init__(self, degree: int, predictors: int | None) -> None:
        self.degree = degree
        self.predictors = predictors
        self.x_count = predictors or 1
        self.highest_power = max(degree, 1)  # even a mean reports r, which needs x

        # The variables that multiply to each term: x² is (1, 1).
        factors: list[tuple[int, ...]] = [(1,) * power for power in range(self.highest_power + 1)]
        factors += [(variable,) for variable in range(2, self.x_count + 2)]
        self.factors = factors
        self._higher_powers = tuple(range(2, degree + 1))
        self.y = len(factors) - 1  # the position of y among the terms

        self.pairs: list[tuple[int, int]] = []  # total t is Σ w·termᵢ·termⱼ for (i, j) = pairs[t]
        self.index = [[0] * len(factors) for _ in factors]  # and index[i][j] is t
        seen: dict[tuple[int, ...], int] = {}
        for i, left in enumerate(factors):
            for j, right in enumerate(factors[i:], i):
                if left + right not in seen:
                    seen[left + right] = len(self.pairs)
                    self.pairs.append((i, j))
                self.index[i][j] = self.index[j][i] = seen[left + right]

        # Picks Σw, Σx, Σy, Σx² and Σxy out of the totals.
        self.line = itemgetter(0, 1, self.index[0][-1], self.index[1][1], self.index[1][-1])

        # For each variable after w: the positions of its sum and of its sum of squares.
        single = [k for k, term in enumerate(factors) if len(term) == 1]
        self.moments = [(self.index[0][k], self.index[k][k]) for k in single]

        x_names = ["x"] if predictors is None else [f"x{k + 1}" for k in range(predictors)]
        self.names = ["the weights", *x_names, "y"]
        self.max_digits = [MAX_DIGITS, *[max_x_digits(degree)] * self.x_count, MAX_DIGITS]
        self.max_bits = list(map(digits_to_bits, self.max_digits))

    def terms(self, variables: Sequence[int]) -> list[int]:
        """The value of each term, given the values of w, each x, and y."""
        terms = [*variables]
        terms[0] = 1
        for power in self._higher_powers:
            terms.insert(power, terms[power - 1] * terms[1])
        return terms

    def products(self, variables: Sequence[int]) -> list[int]:
        """What one point adds to each total, given its w, each x, and y."""
        weight, terms = variables[0], self.terms(variables)
        return [weight * terms[i] * terms[j] for i, j in self.pairs]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and str(self) == str(other)

    def __str__(self) -> str:
        if self.predictors is None:
            return f"degree={self.degree}"
        return f"predictors={self.predictors}"


shape_of = lru_cache(maxsize=64)(Shape)
LINE = shape_of(1, None)
