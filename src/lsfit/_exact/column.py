"""One variable's values in one block of points, held exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import floor, frexp, hypot, inf, lcm, ldexp
from operator import countOf
from typing import Any, NamedTuple

from .limits import MAX_BITS, denominator_too_large
from .ratio import Pair

BLOCK = 1024  # Points are read and summed this many at a time, so that memory does not grow.
FLOATS = 0  # As the scale of a column, this says that its values are floats.


class Column:
    """One variable's values: finite floats, or else integer numerators over `scale`."""

    __slots__ = ("norm", "scale", "values")

    def __init__(self, values: Iterable[Any], scale: int) -> None:
        self.values = tuple(values)
        self.scale = scale
        try:  # The norm is √Σv². This one quick pass finds nan and infinity, and bounds every sum.
            self.norm = hypot(*self.values)
        except OverflowError:
            self.norm = inf

    @classmethod
    def of(cls, values: Sequence[Any]) -> Column | None:
        """The column, if the values are all floats or all ints and their norm is finite."""
        kind = type(values[0])
        if (kind is float or kind is int) and countOf(map(type, values), kind) == len(values):
            column = cls(values, FLOATS if kind is float else 1)
            if column.norm < inf:
                return column
        return None

    @classmethod
    def from_ratios(cls, ratios: Sequence[Pair], name: str) -> Column:
        """The ratios over their least common denominator. `name` names them in messages."""
        scale = _common_scale({denominator for _, denominator in ratios}, name)
        return cls([top * (scale // bottom) for top, bottom in ratios], scale)

    def __len__(self) -> int:
        return len(self.values)

    def ratio(self, row: int) -> Pair:
        """The number in this row."""
        value = self.values[row]
        return value.as_integer_ratio() if self.scale == FLOATS else (value, self.scale)

    def ratios(self) -> list[Pair]:
        return [*map(self.ratio, range(len(self)))]

    def extremes(self) -> list[Pair]:
        """The least number and the greatest."""
        return Column([min(self.values), max(self.values)], self.scale).ratios()

    def count_ones(self) -> int:
        """How many of the numbers equal 1."""
        return self.values.count(self.scale or 1.0)

    def rows_not_positive(self) -> list[int]:
        values = self.values
        return [] if min(values) > 0 else [row for row, v in enumerate(values) if v <= 0]

    def part(self, rows: slice) -> Column:
        return Column(self.values[rows], self.scale)

    def without(self, ascending_rows: Sequence[int]) -> Column:
        return Column(without(self.values, ascending_rows), self.scale)

    def integers(self, places: int | None = None) -> tuple[Sequence[int], int]:
        """The numbers as integers, and the scale that they are to be divided by.

        Floats are multiplied by 2^places. Each has 53 significant bits, so a power of 2 that makes
        the smallest of them a 53-bit integer makes integers of all. Pass `places` if it is known.
        """
        values = self.values
        if self.scale != FLOATS:
            return values, self.scale
        # Whole floats need no scale. Testing one value first rules most columns out at once.
        if values[-1].is_integer() and all(map(float.is_integer, values)):
            return [*map(floor, values)], 1
        if places is None:
            places = 53 - frexp(min(filter(None, map(abs, values))))[1]
        try:
            factor = ldexp(1.0, places)
            return [floor(value * factor) for value in values], 1 << places
        except OverflowError:  # The factor, or a product, is past the range of floats.
            return Column.from_ratios(self.ratios(), "floats").integers()


class Block(NamedTuple):
    """A block of points: their positions in the user's data, any weights, each x, and y."""

    rows: Sequence[int]
    weights: Column | None
    columns: list[Column]

    def point(self, row: int) -> list[Pair]:
        """One point's w, each x, and y."""
        weight = self.weights.ratio(row) if self.weights else (1, 1)
        return [weight, *[column.ratio(row) for column in self.columns]]

    def without(self, ascending_rows: Sequence[int]) -> Block:
        if not ascending_rows:
            return self
        return Block(
            without(self.rows, ascending_rows),
            self.weights and self.weights.without(ascending_rows),
            [column.without(ascending_rows) for column in self.columns],
        )


class ArrayBlock(NamedTuple):
    """Many points as NumPy arrays, which may still hold missing or invalid values.

    `read` takes positions in the arrays, and gives those rows as ordinary, checked Blocks.
    """

    rows: range
    weights: Any
    columns: list[Any]
    read: Callable[[Sequence[int]], Iterator[Block]]


def joined(columns: Iterable[Column], name: str) -> Column:
    """The columns end to end, as one column of integers. `name` names it in messages."""
    parts = [column.integers() for column in columns]
    common = _common_scale({scale for _, scale in parts}, name)
    values: list[int] = []
    for integers, scale in parts:
        values += integers if scale == common else map((common // scale).__mul__, integers)
    return Column(values, common)


def _common_scale(denominators: Iterable[int], name: str) -> int:
    """Their least common multiple, which is refused as soon as it passes the limit on digits."""
    scale = 1
    for denominator in denominators:
        scale = lcm(scale, denominator)
        if scale.bit_length() > MAX_BITS:
            raise denominator_too_large(name)
    return scale


def without(values: Iterable[Any], ascending_rows: Sequence[int]) -> list[Any]:
    """The values, less those at these positions."""
    kept = list(values)
    for row in reversed(ascending_rows):
        del kept[row]
    return kept
