"""The points of a curve, which are held in memory, since its fit goes over them many times."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import chain, islice, tee
from math import log
from operator import truediv
from typing import Any, NamedTuple, Self

from ..._exact.ratio import Ratio
from ..._exact.terms import LINE, Terms
from ..._exact.totals import Totals
from ..._input.columns import Source
from ..._input.gathered import Gathered, gather
from ..._input.layouts import is_row, table_layout
from ..._input.numbers import shown
from ..._input.options import check_distinct, read_terms
from ..._input.points import TRANSPOSE_CURE, Points
from ..._input.sigma import read_sigma, sigma_not_positive
from ..._input.tables import Table
from ..._vectors import Vector, elementwise, extremes, filled, formula, listed, without_warnings
from ...errors import FitError
from ...fitting import model_of
from .vectors import applied


def read_x(x: Any) -> tuple[list[Source], Terms]:
    """The sources of an x that may be one column, or rows or a table; and its terms."""
    first = list(islice(x, 1)) if isinstance(x, (Iterator, Sequence)) else []
    if isinstance(x, Iterator):
        x = chain(first, x)
    if not any(map(is_row, first)) and table_layout(x, "x") is None:
        return [Source(x, "x")], LINE
    if type(x) is tuple and hasattr(x[0], "shape"):
        raise FitError(
            f"x is a tuple of arrays, but must have a row for each point: {TRANSPOSE_CURE}, "
            "after flattening any grid with .ravel()"
        )
    table = Table("x")
    sources = table.sources(x)
    check_distinct(table.labels)
    return sources, read_terms(1, sum(len(s.places) for s in sources)).labelled(table.labels)


class CurveData(NamedTuple):
    """The points that are not dropped."""

    points: Gathered  # Its columns are each x, then y, then any column of weights or σ.
    x_count: int
    xs: list[Source]  # from which x can be read again, with the dropped rows
    weights: Vector | None
    sigma: Any  # as `fit_line` takes it: None, one number or a column
    one_sigma: Ratio | None

    @classmethod
    def read(cls, xs: list[Source], y: Any, weights: Any, sigma: Any, nan_policy: str) -> Self:
        one_sigma, sources = read_sigma(sigma, weights), [*xs, Source(y, "y")]
        x_count, xs = sum(len(source.places) for source in xs), [*map(_twin, xs)]
        if sigma is None or one_sigma:
            points = gather(Points(sources, weights, nan_policy))
            weights = None if weights is None else points.columns[-1]
            return cls(points, x_count, xs, weights, one_sigma and one_sigma.fraction(), one_sigma)
        points = gather(Points([*sources, Source(sigma, "sigma")], None, nan_policy))
        if fault := _first_not_positive(points, floats(points, -1, "sigma")):
            raise sigma_not_positive(*fault)
        return cls(points, x_count, xs, None, points.columns[-1], None)

    @property
    def y(self) -> Vector:
        return self.points.columns[self.x_count]

    def float_xs(self) -> list[Vector]:
        return [floats(self.points, k, "x") for k in range(self.x_count)]

    @property
    def has_dropped_rows(self) -> bool:
        return len(self.points.rows) < self.points.reader.count

    def whole_x(self, *, fill: bool = False) -> list[Vector]:
        """x with the dropped rows. With `fill`, the last x is repeated for any that are missing."""
        points = gather(Points([*map(_twin, self.xs)]))
        columns = [floats(points, k, "x") for k in range(self.x_count)]
        if not (missing := {*range(points.reader.count)}.difference(points.rows)):
            return columns
        if fill:
            return [listed(column) + listed(column[-1:]) * len(missing) for column in columns]
        raise FitError(
            f"x[{min(missing)}] is missing, but the function depends on the whole column of x, "
            "and so gets the dropped rows too: fill it in, or remove that row from the data"
        )

    def float_y(self) -> Vector:
        return floats(self.points, self.x_count, "y")

    def ln_y(self) -> Vector:
        return logarithms(self.points, 1, "y", 'pass errors="absolute", which takes any y')

    def sigmas(self) -> Vector | None:
        """σ as a float for each point, if it is known."""
        if self.one_sigma is None:
            return None if self.sigma is None else floats(self.points, -1, "sigma")
        return filled(self.y, float(self.one_sigma))

    def root_weights(self) -> Vector | None:
        """√w or 1/σ for each point, over the largest of them. None if neither is a column."""
        if self.weights is not None:
            most = extremes(self.weights)[1]
            return elementwise("sqrt", formula(lambda w: w / most, self.weights))
        if self.sigma is None or self.one_sigma:
            return None
        least = extremes(sigmas := self.sigmas())[0]
        return formula(lambda sigma: least / sigma, sigmas)

    def sigma_of_ln_y(self) -> Vector | None:
        """σ/y, which is the standard deviation of ln y to first order."""
        if self.sigma is None:
            return None
        with without_warnings():
            return formula(truediv, self.sigmas(), self.float_y())

    def weighted(self, xs: Sequence[Vector], y: Vector) -> Points:
        """Points that were worked out from these, with the same weights or σ."""
        sources = [*[Source(x, "x") for x in xs], Source(y, "y")]
        return Points(sources, self.weights, "raise", self.sigma)

    def in_floats(self) -> Points:
        """The points rounded to floats, as a search sees them. "0.1" and 0.1 then sum alike."""
        sigma = float(self.one_sigma) if self.one_sigma else self.sigmas()
        return self._replace(sigma=sigma).weighted(self.float_xs(), self.float_y())


def _twin(source: Source) -> Source:
    """A source of the same values. This one must not have been read yet."""
    if not isinstance(source.data, Iterator):
        return source
    twin = copy(source)
    source.data, twin.data = tee(source.data)
    return twin


def totals_of(points: Points, terms: Terms = LINE) -> Totals:
    return model_of(terms, points, None).totals


def floats(points: Gathered, k: int, name: str) -> Vector:
    """Column k, rounded to floats. `name` is its name in messages."""
    column = points.columns[k]
    try:
        return [*map(float, column)] if isinstance(column, list) else column
    except OverflowError:
        row = points.rows[column.index(max(column, key=abs))]
        raise FitError(f"{name}[{row}] is past the range of floats: rescale {name}") from None


def logarithms(points: Gathered, k: int, name: str, cure: str = "leave out that point") -> Vector:
    """The logarithms of column k. If a value has none, the error offers this cure."""
    column = floats(points, k, name)
    if fault := _first_not_positive(points, column):
        raise no_logarithm(f"{name}[{fault[0]}]", fault[1], cure)
    return applied(log, column)


def no_logarithm(place: str, value: object, cure: str) -> FitError:
    return FitError(f"{place} is {shown(value)}, but its logarithm needs it above 0: {cure}")


def _first_not_positive(points: Gathered, column: Vector) -> tuple[int, Any] | None:
    """The position and the value of the first entry that is 0 or less, if there is one."""
    if not len(column) or extremes(column)[0] > 0:
        return None
    return next((row, value) for row, value in zip(points.rows, listed(column)) if value <= 0)
