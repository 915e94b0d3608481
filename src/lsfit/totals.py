"""The sums: Σx, Σy, Σx², Σxy and the rest, as integers.

Each variable has one *scale*, a common denominator of its values. With X = x·sₓ
and so on all integers, Σwxy is kept as the integer ΣWXY and stands for that
integer over the product of the three scales.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import gcd, lcm
from operator import add, floordiv, mul, sub
from typing import NamedTuple

from . import _fast
from ._exact.column import ArrayBlock, Block, Column
from ._exact.limits import denominator_too_large, digits_to_bits, too_large
from ._exact.ratio import Matrix, Pair, Ratio, common_denominator, dot
from ._exact.scales import short_scales
from .errors import FitError, impossible
from .terms import Names, Terms, X, expansion


def sum_products(
    terms: Terms, w: Sequence[int] | None, variables: Sequence[Sequence[int]]
) -> list[int]:
    """The Σ loop: Σ w·tᵢ·tⱼ for each pair of terms. For a line, N Σx Σy Σx² Σxy Σy².

    >>> from lsfit.terms import LINE
    >>> sum_products(LINE, None, [[0, 1, 3, 7, 9], [1, 2, 4, 5, 8]])
    [5, 20, 20, 140, 121, 110]
    """
    x = variables[0]
    columns = [(), *variables]  # one for each term, though the term 1 needs no values
    for power in terms.higher_powers:
        columns.insert(power, _times(columns[power - 1], x))
    weighted = columns if w is None else [_times(w, column) for column in columns]

    totals = []
    for i, j in terms.pairs:
        if i > 0:
            totals.append(dot(weighted[i], columns[j]))  # Σx², Σxy, Σy², ...
        elif j > 0:
            totals.append(sum(weighted[j]))  # Σx, Σy, ...
        else:
            totals.append(len(x) if w is None else sum(w))  # N
    return totals


def _times(left: Sequence[int], right: Sequence[int]) -> list[int]:
    return [*map(mul, left, right)]


class ScaledMatrix(NamedTuple):
    """Some totals: entry i, j stands for rows[i][j] / (weight_scale·scales[i]·scales[j])."""

    rows: Matrix
    scales: list[int]
    weight_scale: int


class Totals:
    """The totals of n points. Every operation returns new Totals, so none can half happen."""

    __slots__ = ("_scales", "_values", "has_yy", "n", "n_weighted", "terms")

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
        self._scales = scales  # of w, each x, and y
        self._values = values  # in the order of terms.pairs; the last is Σy²
        self.n_weighted = n_weighted  # the points whose weight is not 1
        self.has_yy = has_yy  # if not, the last value means nothing

    # Making totals

    @classmethod
    def empty(cls, terms: Terms) -> Totals:
        return cls(terms, 0, [1] * (terms.x_count + 2), [0] * len(terms.pairs))

    @classmethod
    def of_blocks(cls, terms: Terms, blocks: Iterable[Block | ArrayBlock]) -> Totals:
        totals = None
        for block in blocks:
            if len(block.rows) < _fast.shortest and isinstance(block, Block):
                parts: Iterable[Totals] = [cls._by_the_loop(terms, block)]
            else:
                parts = cls._by_fast_paths(terms, block)
            for part in parts:
                totals = totals.merged(part) if totals else part
        return totals or cls.empty(terms)

    @classmethod
    def _by_fast_paths(cls, terms: Terms, block: Block | ArrayBlock) -> Iterator[Totals]:
        """The same totals as the loop gives, in parts."""
        if isinstance(block, ArrayBlock):
            left: list[int] = []
            for sums, rows in _fast.sum_arrays(block, terms.degree, terms.pairs):
                left += rows
                yield cls(terms, *sums)
            yield cls.of_blocks(terms, block.read(left))
            return
        part, strays = _fast.sum_lists(block, terms.degree, terms.pairs)
        totals = cls(terms, *part) if part else cls._by_the_loop(terms, block.without(strays))
        for row in strays:
            totals = totals.with_point(block.point(row))
        yield totals

    @classmethod
    def _by_the_loop(cls, terms: Terms, block: Block) -> Totals:
        n, weights = len(block.rows), block.weights
        w, w_scale = weights.integers() if weights else (None, 1)
        variables, scales = zip(*map(Column.integers, block.columns))
        if terms.degree > 2:
            _check_x(terms, block.columns[0].extremes())
        values = sum_products(terms, w, variables)
        return cls(terms, n, [w_scale, *scales], values, n - weights.count_ones() if weights else 0)

    @classmethod
    def from_ratios(
        cls, terms: Terms, n: int, ratios: Sequence[Pair], n_weighted: int, has_yy: bool
    ) -> Totals:
        """The inverse of `ratios`."""
        scales = short_scales(terms, ratios)
        pairs = zip(ratios, terms.products(scales))
        values = [top * scale // bottom for (top, bottom), scale in pairs]
        return cls(terms, n, scales, values, n_weighted, has_yy)

    # Reading them

    def total(self, i: int, j: int) -> Ratio:
        """Σ w·tᵢ·tⱼ. With no weights, total(0, 0) is N."""
        if i == j == self.terms.y:
            self.require_yy()
        return Ratio(self._values[self.terms.table[i][j]], self._scale(i, j))

    def mean(self, i: int) -> Ratio:
        """Σwt / Σw."""
        return self.total(0, i) / self.total(0, 0)

    def spread(self, i: int, j: int) -> Ratio:
        """Σw(tᵢ − t̄ᵢ)(tⱼ − t̄ⱼ) = (N·Σtᵢtⱼ − Σtᵢ·Σtⱼ) / N: the textbook's Sxx, Sxy and Syy."""
        values, table = self._values, self.terms.table
        top = values[0] * values[table[i][j]] - values[table[0][i]] * values[table[0][j]]
        if i == j:
            if i == self.terms.y:
                self.require_yy()
            if top < 0:
                raise impossible("a negative variance")
        return Ratio(top, values[0] * self._scale(i, j))

    def variance(self, i: int) -> Ratio:
        """Σw(t − t̄)² / Σw."""
        return self.spread(i, i) / self.total(0, 0)

    def denominator_of_square(self, i: int) -> int:
        """What of the denominator of Σwt² is not the weights'. It is small for integers."""
        square, weight = (self.total(k, k).fraction().denominator for k in (i, 0))
        return square // gcd(square, weight)

    def magnitude(self, i: int) -> int:
        """Roughly log₂ of the usual size of a term."""
        square = self._values[self.terms.table[i][i]].bit_length() - self._scale(i, i).bit_length()
        return (square - self._values[0].bit_length() + self._scales[0].bit_length()) // 2

    def sum_of_squares(self, multiples: Mapping[int, Ratio]) -> Ratio:
        """Σw(Σ cᵢtᵢ)² = Σᵢⱼ cᵢ·cⱼ·Σw·tᵢ·tⱼ, given the multiple cᵢ of each term i."""
        rows, scales, weight_scale = self.matrix([*multiples])
        c, common = common_denominator([c / s for c, s in zip(multiples.values(), scales)])
        return Ratio(dot(c, [dot(row, c) for row in rows]), weight_scale * common**2)

    def matrix(self, chosen: Sequence[int]) -> ScaledMatrix:
        """The totals of the chosen terms with one another."""
        values, scales, terms = self._values, self._scales, self.terms
        rows, term_scales = [], []
        for i in chosen:
            places, (variable, power) = terms.table[i], terms.powers[i]
            rows.append([values[places[j]] for j in chosen])
            term_scales.append(scales[variable] ** power)
        return ScaledMatrix(rows, term_scales, scales[0])

    def of_line(self) -> tuple[tuple[int, ...], list[int]]:
        """N Σx Σy Σx² Σxy Σy² as in `matrix`, and the scales of w, x and y."""
        return self.terms.pick_line(self._values), self._scales

    def ratios(self) -> list[Pair]:
        """Every total, in the order of terms.pairs, with 0 for an unknown Σy²."""
        ratios = list(zip(self._values, self.terms.products(self._scales)))
        if not self.has_yy:
            ratios[-1] = (0, 1)
        return ratios

    @property
    def is_weighted(self) -> bool:
        return self.n_weighted > 0 or self.total(0, 0) != self.n  # version 1 saved no count

    def require_yy(self) -> None:
        if not self.has_yy:
            raise FitError("this figure needs the sum of y squared: pass sum_yy to from_totals")

    def agrees_with(self, other: Totals) -> bool:
        """Whether the totals that both know are equal."""
        if str(self.terms) != str(other.terms) or self.n != other.n:
            return False
        known = self.ratios() if self.has_yy and other.has_yy else self.ratios()[:-1]
        return all(a * d == b * c for (a, b), (c, d) in zip(known, other.ratios()))

    # Changing them

    def merged(self, other: Totals, sign: int = 1) -> Totals:
        """These points and the other's, or, with sign -1, these without the other's."""
        terms = self.terms
        if other.terms is not terms:
            if str(other.terms) != str(terms):
                raise FitError(
                    f"cannot combine Sums({terms}) with Sums({other.terms}): "
                    "create both with the same degree or number of predictors"
                )
            terms = terms.labelled(other.terms.labels, "the other Sums")
        scales = self._common_scales(other._scales)
        values = map(add if sign > 0 else sub, self._values_at(scales), other._values_at(scales))
        n, n_weighted = self.n + sign * other.n, self.n_weighted + sign * other.n_weighted
        return Totals(terms, n, scales, [*values], n_weighted, self.has_yy and other.has_yy)

    def with_point(self, point: Sequence[Pair], sign: int = 1) -> Totals:
        """These points and one more (its w, each x, and y), or, with sign -1, one fewer."""
        terms, scales = self.terms, self._scales
        if terms.degree > 2:
            _check_x(terms, [point[X]])
        integers = []
        for (top, bottom), scale in zip(point, scales):
            if scale % bottom:
                scales = self._common_scales([bottom for _, bottom in point])
                return self._with(scales, self._values_at(scales)).with_point(point, sign)
            integers.append(top * (scale // bottom))
        n_weighted = self.n_weighted + sign * (integers[0] != scales[0])
        integers[0] *= sign
        values = terms.products(integers, self._values)
        return Totals(terms, self.n + sign, scales, values, n_weighted, self.has_yy)

    def labelled(self, labels: Names | None) -> Totals:
        """The same totals, after data with these labels."""
        terms = self.terms.labelled(labels)
        return Totals(terms, self.n, self._scales, self._values, self.n_weighted, self.has_yy)

    def reweighted(self, factor: Ratio) -> Totals:
        """The totals of the same points, with every weight times this."""
        top, bottom = factor.fraction().as_integer_ratio()
        scales, values = (
            [self._scales[0] * bottom, *self._scales[1:]],
            [top * v for v in self._values],
        )
        return Totals(
            self.terms, self.n, scales, values, self.n if top != bottom else self.n_weighted
        )

    def about(self, origins: Mapping[int, Ratio]) -> Totals:
        """The totals of the same points, with an origin taken from some of the variables."""
        scales, shifts = self._scales.copy(), {}
        for variable, origin in origins.items():
            scales[variable] = lcm(scales[variable], origin.denominator)
            shifts[variable] = round(-origin * scales[variable])
        old, place = self._values_at(scales), self.terms.monomials
        values = [sum(c * old[place[m]] for m, c in expansion(whole, shifts)) for whole in place]
        return self._with(scales, values)

    def trimmed(self, *, always: bool = False) -> Totals:
        """The same totals without needless scale, such as only a departed point called for."""
        values, scales, table = self._values, self._scales, self.terms.table
        if not always and max(scales) < 2**100:  # too short to be worth a look
            return self
        surplus = gcd(scales[0], *values) if scales[0] > 1 else 1
        for k, (variable, power) in enumerate(self.terms.powers):
            if power == 1:
                surplus |= gcd(scales[variable], values[table[0][k]], values[table[k][k]])
        if surplus < 2**16:  # less than one digit of a Python int, and not worth the time
            return self
        return Totals.from_ratios(self.terms, self.n, self.ratios(), self.n_weighted, self.has_yy)

    def _with(self, scales: list[int], values: list[int]) -> Totals:
        return Totals(self.terms, self.n, scales, values, self.n_weighted, self.has_yy)

    def _scale(self, i: int, j: int) -> int:
        scales, (u, p), (v, q) = self._scales, self.terms.powers[i], self.terms.powers[j]
        scale: int = scales[0] * scales[u] ** p * scales[v] ** q
        return scale

    def _common_scales(self, others: list[int]) -> list[int]:
        if others == self._scales:
            return others
        scales = [*map(lcm, self._scales, others)]
        for k, scale in enumerate(scales):
            if scale > self._scales[k]:
                digits = self.terms.max_digits(k)
                if scale.bit_length() > digits_to_bits(digits):
                    name = ["the weights", *self.terms.x_names, "y"][k]
                    raise denominator_too_large(name, digits)
        return scales

    def _values_at(self, scales: list[int]) -> list[int]:
        if scales == self._scales:
            return self._values
        growth = [*map(floordiv, scales, self._scales)]
        return [*map(mul, self._values, self.terms.products(growth))]


def _check_x(terms: Terms, values: list[Pair]) -> None:
    """Refuse an x whose powers would be too long. No float is."""
    digits = terms.max_digits(X)
    if max(part.bit_length() for value in values for part in value) > digits_to_bits(digits):
        raise too_large(f"at degree {terms.degree}, x", digits)
