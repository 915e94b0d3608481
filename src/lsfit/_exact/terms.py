"""A model's terms, and the table of their products.

Variables are numbered in the order w, each x, y. The totals are the distinct entries of one
symmetric matrix. For a line:

        1    x    y
    1   Σw   Σx   Σy
    x        Σx²  Σxy
    y             Σy²
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, repeat
from operator import itemgetter
from typing import TypeAlias

from .limits import MAX_DIGITS, digits_to_bits, max_x_digits, too_large
from .ratio import Pair, Ratio, common_denominator

Names: TypeAlias = tuple[str, ...]
# A monomial lists the position of each variable in a product. For a line, x²y is (1, 1, 2).
Monomial: TypeAlias = tuple[int, ...]

X = 1  # the position of the first x, among the variables and among the terms


class Terms:
    """The terms of a polynomial (`predictors` is None) or of several predictors."""

    def __init__(self, degree: int, predictors: int | None) -> None:
        self.degree = degree
        self.predictors = predictors
        self.x_count = predictors or 1
        self.labels: Names | None = None  # of the predictors

        # Each term is a variable to a power, and the constant 1 is x⁰. Degree 0 keeps the term x
        # too, because its fit still reports the correlation r.
        self.powers = [(X, power) for power in range(max(degree, 1) + 1)]
        self.powers += [(variable, 1) for variable in range(2, self.x_count + 2)]
        self.higher_powers = range(2, degree + 1)
        # At a high degree x is allowed fewer digits than other numbers, as its powers have more.
        self.has_x_limit = max_x_digits(degree) < MAX_DIGITS
        self.y = len(self.powers) - 1  # the position of y among the terms

        # `pairs` has an (i, j) for each total Σ w·termᵢ·termⱼ. Equal products, such as x·x³ and
        # x²·x², share one total. Both table[i][j] and monomials[termᵢ·termⱼ] give its position.
        self.pairs: list[tuple[int, int]] = []
        self.table = [[0] * len(self.powers) for _ in self.powers]
        self.monomials: dict[Monomial, int] = {}
        for i, j in combinations_with_replacement(range(len(self.powers)), 2):
            t = self.monomials.setdefault(self.monomial(i, j), len(self.pairs))
            self.table[i][j] = self.table[j][i] = t
            if t == len(self.pairs):
                self.pairs.append((i, j))
        # pick_line takes N, Σx, Σy, Σx², Σxy and Σy² out of a list of all the totals.
        line = [(0, 0), (0, X), (0, self.y), (X, X), (X, self.y), (self.y, self.y)]
        self.pick_line = itemgetter(*[self.table[i][j] for i, j in line])

    @property
    def x_names(self) -> Names:
        """The name of each x, which is a default if the data gave none."""
        if self.predictors is None:
            return ("x",)
        return self.labels or default_names(self.predictors)

    def max_digits(self, variable: int) -> int:
        """The most digits that this variable's numerators and its scale may have."""
        return max_x_digits(self.degree) if 0 < variable <= self.x_count else MAX_DIGITS

    def check_x(self, values: list[Pair]) -> None:
        """Refuse an x whose powers would have too many digits. Every float passes."""
        digits = self.max_digits(X)
        if max(part.bit_length() for value in values for part in value) > digits_to_bits(digits):
            raise too_large(f"at degree {self.degree}, x", digits)

    def monomial(self, i: int, j: int = 0) -> Monomial:
        """The variables in the product termᵢ·termⱼ."""
        (u, p), (v, q) = self.powers[i], self.powers[j]
        return tuple(sorted((u,) * p + (v,) * q))

    def pair(self, x_power: int, y_power: int) -> tuple[int, int]:
        """Two terms whose product is x^x_power·y^y_power, for one x."""
        return self.pairs[self.monomials[(X,) * x_power + (X + 1,) * y_power]]

    def at(self, xs: Sequence[Pair], count: int) -> tuple[list[int], int]:
        """The first `count` terms at one point's x or predictors: numerators, and a denominator."""
        if len(xs) > 1:
            return common_denominator([1, *[Ratio(*x) for x in xs]])
        top, bottom = xs[0]
        terms = [top**k * bottom ** (count - 1 - k) for k in range(count)]
        return terms, terms[0]

    def products(self, point: list[int], start: Sequence[int] = ()) -> list[int]:
        """w·termᵢ·termⱼ for each pair of terms, added to the totals in `start` if given.

        `point` holds w, each x, and y. Given their scales instead, this gives each total's scale.
        """
        w, t = point[0], point.copy()
        t[0] = 1
        for power in self.higher_powers:
            t.insert(power, t[power - 1] * t[X])
        return [total + w * t[i] * t[j] for total, (i, j) in zip(start or repeat(0), self.pairs)]

    def labelled(self, labels: Names | None) -> Terms:
        """These terms, with these names for the predictors. None leaves the names as they are."""
        if labels is None or labels == self.labels:
            return self
        terms = Terms.__new__(Terms)  # The copy shares the tables, which are slow to build.
        vars(terms).update(vars(self), labels=labels)
        return terms

    def __str__(self) -> str:
        if self.predictors is None:
            return f"degree={self.degree}"
        return f"predictors={self.predictors}"


# The tables are slow to build for many predictors, so the latest few models share theirs.
terms_of = lru_cache(maxsize=16)(Terms)
LINE = terms_of(1, None)


def default_names(count: int, start: int = 1) -> Names:
    """x1, x2, ...: the names of predictors that were given none."""
    return tuple(f"x{k}" for k in range(start, start + count))
