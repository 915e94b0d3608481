"""The sums of some points, held as integers: reading them, and adding or removing points.

If W, X and Y are the integers that w, x and y become when multiplied by their scales, then Σwxy
is kept as the integer ΣWXY, and stands for that integer over the product of the three scales.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm
from operator import add, floordiv, mul, sub

from ..errors import FitError, impossible
from .labels import find_predictors, positions_by_name
from .limits import denominator_too_large, digits_to_bits
from .ratio import Pair, Ratio
from .terms import Names, Terms, X


class Totals:
    """The totals of n points. Every change returns new Totals, so none can be left half done.

    Only the modules of `_exact` read `scales` and `values`.
    """

    __slots__ = ("has_yy", "n", "n_weighted", "scales", "terms", "values")

    def __init__(
        self,
        terms: Terms,
        n: int,
        scales: list[int],
        values: list[int],
        n_weighted: int = 0,
        has_yy: bool = True,
    ) -> None:
        self.terms = terms
        self.n = n
        self.scales = scales  # of w, of each x, and of y
        self.values = values  # in the order of terms.pairs, with Σy² last
        self.n_weighted = n_weighted  # the count of weights that are not 1
        self.has_yy = has_yy  # Totals from a book may lack Σy². The last value is then unused.

    @classmethod
    def empty(cls, terms: Terms) -> Totals:
        variables = terms.x_count + 2  # The other two are w and y.
        return cls(terms, 0, [1] * variables, [0] * len(terms.pairs))

    # Reading the sums as numbers

    def total(self, i: int, j: int) -> Ratio:
        """Σ w·tᵢ·tⱼ, for terms i and j. Term 0 is the constant 1, so total(0, 0) is N or Σw."""
        if i == j == self.terms.y:
            self.require_yy()
        return Ratio(self.values[self.terms.table[i][j]], self._scale(i, j))

    def mean(self, i: int) -> Ratio:
        """The mean of term i: Σwt / Σw."""
        return self.total(0, i) / self.total(0, 0)

    def centred(self, i: int, j: int) -> Ratio:
        """Σw(tᵢ − t̄ᵢ)(tⱼ − t̄ⱼ) = (N·Σtᵢtⱼ − Σtᵢ·Σtⱼ) / N: the textbook's Sxx, Sxy and Syy."""
        values, table = self.values, self.terms.table
        top = values[0] * values[table[i][j]] - values[table[0][i]] * values[table[0][j]]
        if i == j:
            if i == self.terms.y:
                self.require_yy()
            if top < 0:
                raise impossible("a negative variance")
        return Ratio(top, values[0] * self._scale(i, j))

    def variance(self, i: int) -> Ratio:
        """The variance of term i: Σw(t − t̄)² / Σw."""
        return self.centred(i, i) / self.total(0, 0)

    def magnitude(self, i: int) -> int:
        """Roughly log₂ of the root mean square of term i."""
        # A bit length is about log₂. This takes log₂ Σwt² less log₂ Σw, and halves it for the root.
        square = self.values[self.terms.table[i][i]].bit_length() - self._scale(i, i).bit_length()
        return (square - self.values[0].bit_length() + self.scales[0].bit_length()) // 2

    def ratios(self) -> list[Pair]:
        """Every total, in the order of terms.pairs, with 0 for an unknown Σy²."""
        ratios = list(zip(self.values, self.terms.products(self.scales)))
        if not self.has_yy:
            ratios[-1] = (0, 1)
        return ratios

    @property
    def is_weighted(self) -> bool:
        """Whether any point has a weight other than 1."""
        # Sums saved in format version 1 have no count of weighted points, so Σw is checked too.
        return self.n_weighted > 0 or self.total(0, 0) != self.n

    def require_yy(self) -> None:
        if not self.has_yy:
            raise FitError("this figure needs the sum of y squared: pass sum_yy to from_totals")

    def agrees_with(self, other: Totals) -> bool:
        """Whether the two have equal totals, leaving Σy² aside if either lacks it.

        Predictors are matched by name if the two have the same names, and otherwise by position.
        """
        if str(self.terms) != str(other.terms) or self.n != other.n:
            return False
        if other.terms.labels != self.terms.labels:
            other = other._in_order_of(self.terms.x_names)
        known = self.ratios() if self.has_yy and other.has_yy else self.ratios()[:-1]
        return all(a * d == b * c for (a, b), (c, d) in zip(known, other.ratios()))

    # Reading them as integers, for the solvers

    def scaled_sums(self, i: int, others: Sequence[int]) -> list[int]:
        """The integer that is kept for Σ w·tᵢ·tⱼ, for each term j in `others`."""
        values, places = self.values, self.terms.table[i]
        return [values[places[j]] for j in others]

    def term_scales(self, terms: Sequence[int]) -> list[int]:
        """The scale of each term. That of x² is the square of that of x."""
        scales, powers = self.scales, self.terms.powers
        return [scales[powers[k][0]] ** powers[k][1] for k in terms]

    @property
    def weight_scale(self) -> int:
        return self.scales[0]

    def line_sums(self) -> tuple[tuple[int, ...], list[int]]:
        """The integers for N, Σx, Σy, Σx², Σxy and Σy²; and the scales of w, x and y."""
        return self.terms.pick_line(self.values), self.scales

    # Adding and removing points

    def merged(self, other: Totals, sign: int = 1) -> Totals:
        """These points and the other's, or, with sign -1, these without the other's."""
        terms = self.terms
        if other.terms is not terms:
            if str(other.terms) != str(terms):
                raise FitError(
                    f"cannot combine Sums({terms}) with Sums({other.terms}): "
                    "create both with the same degree or number of predictors"
                )
            if other.terms.labels != terms.labels:
                terms, other = self._matched_with(other)
        scales = self._common_scales(other.scales)
        values = map(add if sign > 0 else sub, self.values_at(scales), other.values_at(scales))
        n, n_weighted = self.n + sign * other.n, self.n_weighted + sign * other.n_weighted
        return Totals(terms, n, scales, [*values], n_weighted, self.has_yy and other.has_yy)

    def with_point(self, point: Sequence[Pair], sign: int = 1) -> Totals:
        """These points and one more (its w, each x, and y), or, with sign -1, one fewer."""
        terms, scales = self.terms, self.scales
        if terms.has_x_limit:
            terms.check_x([point[X]])
        integers = []
        for (top, bottom), scale in zip(point, scales):
            if scale % bottom:  # The point needs a larger scale, so rescale the sums and retry.
                scales = self._common_scales([bottom for _, bottom in point])
                return self.holding(scales, self.values_at(scales)).with_point(point, sign)
            integers.append(top * (scale // bottom))
        n_weighted = self.n_weighted + sign * (integers[0] != scales[0])
        integers[0] *= sign  # Removing a point is adding it with a negative weight.
        values = terms.products(integers, self.values)
        return Totals(terms, self.n + sign, scales, values, n_weighted, self.has_yy)

    # Matching the predictors of two totals by name

    def labelled(self, labels: Names | None) -> Totals:
        """The same totals, with these names for the predictors."""
        terms = self.terms.labelled(labels)
        return Totals(terms, self.n, self.scales, self.values, self.n_weighted, self.has_yy)

    def _matched_with(self, other: Totals) -> tuple[Terms, Totals]:
        """The terms of the two totals merged, and the other with its predictors in that order."""
        terms, found = self.terms, other.terms.labels
        if found is None:
            return terms, other._in_order_of(terms.x_names)
        if terms.labels is None and not self.n:
            return other.terms, other
        order, labels = find_predictors(found, terms.x_count, terms.labels, None, "the other Sums")
        return terms.labelled(labels), other._reordered(order)

    def _in_order_of(self, names: Names) -> Totals:
        """These totals with their predictors in the order of `names`, if they have those names."""
        own = self.terms.x_names
        return self._reordered(positions_by_name(names, own, "Sums") or range(len(own)))

    def _reordered(self, order: Sequence[int]) -> Totals:
        """The totals in which predictor k is predictor order[k] of these. Names are not moved."""
        if list(order) == sorted(order):
            return self
        terms = self.terms
        # This lists the old position of each term. The scales of w, each x and y move alike.
        old = [0, *[X + k for k in order], terms.y]
        values = [self.values[terms.table[old[i]][old[j]]] for i, j in terms.pairs]
        return self.holding([self.scales[k] for k in old], values)

    # Changing the scales

    def holding(self, scales: list[int], values: list[int]) -> Totals:
        """Totals with the terms and the counts of these, but with other scales and values."""
        return Totals(self.terms, self.n, scales, values, self.n_weighted, self.has_yy)

    def values_at(self, scales: list[int]) -> list[int]:
        """The integers that would stand for the same sums at these scales.

        Each must be a multiple of the present scale.
        """
        if scales == self.scales:
            return self.values
        growth = [*map(floordiv, scales, self.scales)]
        return [*map(mul, self.values, self.terms.products(growth))]

    def _scale(self, i: int, j: int) -> int:
        """The denominator of Σ w·tᵢ·tⱼ: the product of the scales of w and of the two terms."""
        scales, (u, p), (v, q) = self.scales, self.terms.powers[i], self.terms.powers[j]
        scale: int = scales[0] * scales[u] ** p * scales[v] ** q
        return scale

    def _common_scales(self, others: list[int]) -> list[int]:
        """The least common multiple of each scale and its match in `others`, unless too large."""
        if others == self.scales:
            return others
        scales = [*map(lcm, self.scales, others)]
        for k, scale in enumerate(scales):
            if scale > self.scales[k]:
                digits = self.terms.max_digits(k)
                if scale.bit_length() > digits_to_bits(digits):
                    name = ["the weights", *self.terms.x_names, "y"][k]
                    raise denominator_too_large(name, digits)
        return scales
