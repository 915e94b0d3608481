"""`Sums`, in which users keep totals. The Σ loop itself is in sums.py."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from threading import RLock
from typing import Self

from .._exact.limits import MAX_COUNT, MAX_DEGREE
from .._exact.ratio import Pair, Ratio
from .._exact.scales import from_ratios, trimmed
from .._exact.terms import Names
from .._exact.totals import Totals
from .._input.columns import Source, short_list
from .._input.numbers import read_number, read_optional
from .._input.options import (
    check_distinct,
    read_count,
    read_degree,
    read_intercept,
    read_names,
    read_terms,
)
from .._input.points import Points, negative_weight
from .._input.tables import Table
from .._input.types import NanPolicy, Number, Numbers, Predictor, Rows
from ..errors import FitError, impossible
from ..normal_equations import NormalEquations, in_fractions, normal_matrix
from ..se_and_r import sum_of_squares
from ..solution.model import Model
from ..sums import accumulate
from . import storage


class Sums:
    """The exact totals behind a line, a polynomial of some degree, or several predictors.

    Sums add and subtract like the sets of points that they stand for. Predictors that have names
    are matched by name. Threads may share one.

    >>> import lsfit
    >>> first, second = Sums(), Sums()
    >>> first.extend([0, 1, 3], [1, 2, 4])
    >>> second.extend([7, 9], [5, 8])
    >>> print(lsfit.fit_sums(first + second))
    y = 1.26667 + 0.683333*x
    >>> first.sum_x, first.sum_xy, sum([first, second]) - second == first
    (Fraction(4, 1), Fraction(14, 1), True)
    """

    # Every change is one assignment to _totals, under the lock. So a call
    # that fails changes nothing, and whoever reads _totals once has a snapshot.
    __slots__ = ("_lock", "_totals")

    def __init__(
        self, degree: int = 1, *, predictors: int | None = None, names: Iterable[str] | None = None
    ) -> None:
        terms = read_terms(degree, predictors)
        if names is not None:
            if predictors is None:
                raise FitError("names are for several predictors: pass predictors= too")
            terms = terms.labelled(read_names(names, terms.x_count))
        self._totals, self._lock = Totals.empty(terms), RLock()

    @classmethod
    def _holding(cls, totals: Totals) -> Self:
        sums = cls.__new__(cls)
        sums._totals, sums._lock = totals, RLock()
        return sums

    @classmethod
    def from_totals(
        cls, *, n: int, sum_x: Numbers, sum_y: Number, sum_xy: Numbers, sum_yy: Number | None = None
    ) -> Self:
        """Start from known totals. `sum_x` is [Σx, Σx², ...] and `sum_xy` is [Σxy, Σx²y, ...].

        >>> import lsfit
        >>> sums = Sums.from_totals(n=8, sum_x=[36, 204], sum_y="69.31", sum_xy=["396.47"])
        >>> lsfit.fit_sums(sums).exact_coefficients
        (Fraction(-557, 1400), Fraction(3383, 1680))
        """
        n = read_count(n, "n", 1, MAX_COUNT)
        # The totals of a polynomial are Σxᵏ up to twice its degree, and Σxᵏy up to its degree.
        of_x = [(n, 1), *_read_list(sum_x, "sum_x", 2 * MAX_DEGREE)]
        with_y = [read_number(sum_y, "sum_y"), *_read_list(sum_xy, "sum_xy", MAX_DEGREE)]
        degree = len(with_y) - 1
        if not degree or len(of_x) != 2 * degree + 1:
            raise FitError(
                f"sum_x has {len(of_x) - 1} totals and sum_xy has {degree}: "
                "a line needs 2 and 1, a quadratic 4 and 2, and so on"
            )
        yy = (0, 1) if sum_yy is None else read_number(sum_yy, "sum_yy")
        terms = read_terms(degree)
        given = {
            terms.pair(x_power, y_power): total
            for y_power, totals in enumerate([of_x, with_y, [yy]])
            for x_power, total in enumerate(totals)
        }
        ratios = [given[pair] for pair in terms.pairs]
        return cls._holding(from_ratios(terms, n, ratios, 0, sum_yy is not None))

    # Changing the points

    def add(self, x: Predictor, y: Number, weight: Number = 1) -> None:
        """Add one point. With several predictors, x is a row of their values."""
        with self._lock:
            totals, point = self._read_point(x, y, weight)
            if point:
                self._totals = totals.with_point(point)

    def remove(self, x: Predictor, y: Number, weight: Number = 1) -> None:
        """Take back a point that was added. It leaves no trace.

        >>> sums = Sums()
        >>> sums.extend([1, 1e300], [2, 1e-300])
        >>> sums.remove(1e300, 1e-300)
        >>> sums.sum_xy
        Fraction(2, 1)
        """
        with self._lock:
            totals, point = self._read_point(x, y, weight)
            if point:
                self._totals = _after_removal(totals.with_point(point, -1))

    def extend(
        self, xs: Rows, ys: Numbers, weights: Numbers | None = None, nan_policy: NanPolicy = "raise"
    ) -> None:
        """Add many points: all of them, or none if the call fails."""
        totals = self._totals
        terms, table = totals.terms, _table("xs", totals)
        points = Points([*table.x_sources(terms, xs), Source(ys, "ys")], weights, nan_policy)
        new = _labelled(accumulate(terms, points.with_arrays()), table.labels)
        with self._lock:
            self._totals = self._totals.merged(new)

    def _read_point(self, x: object, y: object, weight: object) -> tuple[Totals, list[Pair]]:
        """The totals, with any names that x brings; and the point's exact w, each x, and y.

        A point of weight zero does not count, and is returned as an empty list.
        """
        totals = self._totals
        w = read_number(weight, "weight")
        if w[0] < 0:
            raise negative_weight("weight", weight)
        if w[0] and not totals.terms.predictors:
            return totals, [w, read_number(x, "x"), read_number(y, "y")]
        table = _table("x", totals)
        values = [*table.x_values(totals.terms, x), (y, "y")]
        if w[0]:
            return _labelled(totals, table.labels), [w, *[read_number(*value) for value in values]]
        for value in values:  # With a weight of 0 a value may be missing, but is still checked.
            read_optional(*value)
        return totals, []

    def copy(self) -> Self:
        """An independent copy."""
        return self._holding(self._totals)

    def __add__(self, other: Sums) -> Self:
        return self.copy().__iadd__(other)

    def __radd__(self, other: int) -> Self:
        # The built-in sum() starts from the int 0.
        return self.copy() if type(other) is int and other == 0 else NotImplemented

    def __iadd__(self, other: Sums) -> Self:
        if not isinstance(other, Sums):
            return NotImplemented
        with self._lock:
            self._totals = self._totals.merged(other._totals)
        return self

    def __sub__(self, other: Sums) -> Self:
        return self.copy().__isub__(other)

    def __isub__(self, other: Sums) -> Self:
        if not isinstance(other, Sums):
            return NotImplemented
        with self._lock:
            self._totals = _after_removal(self._totals.merged(other._totals, -1))
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sums):
            return NotImplemented
        ours = self._totals
        # A Sums must equal itself even if another thread changes it between two reads.
        theirs = ours if other is self else other._totals
        return ours.has_yy == theirs.has_yy and ours.agrees_with(theirs)

    # Reading the totals. Each is weighted if the points are: sum_x is then Σwx.

    @property
    def n(self) -> int:
        """The number of points, not counting those of weight zero."""
        return self._totals.n

    @property
    def names(self) -> tuple[str, ...] | None:
        """The predictors' names: those given, or those of the first labelled data."""
        return self._totals.terms.labels

    @property
    def sum_x(self) -> Fraction:
        """Σx."""
        return self.total(x_power=1)

    @property
    def sum_y(self) -> Fraction:
        """Σy."""
        return self.total(y_power=1)

    @property
    def sum_xx(self) -> Fraction:
        """Σx²."""
        return self.total(x_power=2)

    @property
    def sum_xy(self) -> Fraction:
        """Σxy."""
        return self.total(x_power=1, y_power=1)

    @property
    def sum_yy(self) -> Fraction:
        """Σy²."""
        return self.total(y_power=2)

    def total(self, x_power: int = 0, y_power: int = 0) -> Fraction:
        """Σ w·x^x_power·y^y_power, for one x. With no arguments, Σw."""
        terms = self._totals.terms
        y_power = read_count(y_power, "y_power", 0, 2)
        name = f"x_power, with y_power={y_power} in Sums({terms}),"
        # A total multiplies two terms. Each of them that is not y is at most x to the degree.
        x_power = read_count(x_power, name, 0, (2 - y_power) * max(terms.degree, 1))
        if terms.x_count > 1 and (x_power or y_power):
            raise FitError(f"Sums({terms}) has several x: read its totals in normal_equations()")
        return self._totals.total(*terms.pair(x_power, y_power)).fraction()

    def normal_equations(
        self, degree: int | None = None, *, fit_intercept: bool = True
    ) -> NormalEquations:
        """The matrix and right-hand side whose solution is the coefficients."""
        totals = self._totals
        model = Model(totals, read_degree(totals.terms, degree), read_intercept(fit_intercept))
        return in_fractions(normal_matrix(totals, model.fitted))

    def sse(self, coefficients: Numbers) -> float:
        """The sum of squared errors of any candidate coefficients, intercept first.

        >>> sums = Sums()
        >>> sums.extend([0, 1, 2], [1, 3, 6])
        >>> sums.sse([1, 2])  # y = 1 + 2x misses the last point by 1
        1.0
        """
        totals = self._totals
        y = totals.terms.y
        ratios = _read_list(coefficients, "coefficients", y)
        if len(ratios) < (y if totals.terms.predictors else 1):
            raise FitError(f"coefficients has {len(ratios)} values: pass {y}, intercept first")
        totals.require_yy()
        # With the coefficient −1 for y, the terms add up to the candidate's value less y.
        sse = sum_of_squares(totals, {k: Ratio(*b) for k, b in [*enumerate(ratios), (y, (-1, 1))]})
        if sse < 0:
            raise impossible("a negative SSE")
        return float(sse)

    def __repr__(self) -> str:
        names = f", names={list(self.names)}" if self.names else ""
        return f"Sums({self._totals.terms}{names}, n={self.n})"

    # Saving

    def to_json(self) -> str:
        """The whole state as versioned text."""
        return storage.dump_totals(self._totals)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The sums that `to_json` saved."""
        return cls._holding(storage.load_totals(text))

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        self._totals, self._lock = storage.load_totals(text), RLock()


def _table(name: str, totals: Totals) -> Table:
    return Table(name, totals.terms.labels, has_points=totals.n > 0)


def _labelled(totals: Totals, labels: Names | None) -> Totals:
    """The totals with these names for the predictors, which must be distinct."""
    if labels == totals.terms.labels:
        return totals
    check_distinct(labels)
    return totals.labelled(labels)


def _after_removal(totals: Totals) -> Totals:
    """Tidy the totals after points were removed, and refuse totals that no data could have.

    Each variable's values are held over a common denominator, which can shrink if only the removed
    points needed it.
    """
    from ..solution.possible import check_possible

    totals = trimmed(totals)
    check_possible(totals)
    return totals


def _read_list(values: Numbers, name: str, most: int) -> list[Pair]:
    return [read_number(v, f"{name}[{k}]") for k, v in enumerate(short_list(values, name, most))]
