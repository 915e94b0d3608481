"""Pairs the columns of x, y and the weights into blocks of points."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from .. import _fast
from .._exact.column import BLOCK, ArrayBlock, Block, Column
from ..errors import FitError
from .arrays import suit_arrays
from .columns import Source
from .numbers import shown
from .options import read_choice
from .sigma import read_sigma, weight_of, weights_of
from .values import converted, read_values

TRANSPOSE_CURE = "if you have columns and not rows, pass zip(*columns) or a dict of columns"

# Arrays are taken this many rows at a time, which bounds the memory that a converted copy needs.
_ARRAY_BLOCK = 125 * BLOCK

Given = list[Sequence[Any]]  # one block of the user's own values, column by column


class Points:
    """A reader of x, y and the weights. Iterating gives blocks of points, as exact numbers.

    A row is left out if its weight is 0, or if it misses a value and `nan_policy` is "omit".
    `count` is the number of rows read so far, including those. A column of σ becomes the weights
    1/σ². A σ that is one number is only kept, as `sigma`, for the caller to apply.
    `has_weights` says that each point has its own weight or σ, and `known_sigma` that σ was given.
    """

    __slots__ = ("_has_sigmas", "_omit", "_sources", "count", "has_weights", "known_sigma", "sigma")

    def __init__(
        self,
        sources: list[Source],
        weights: Any = None,
        nan_policy: str = "omit",
        sigma: Any = None,
    ) -> None:
        self._omit = read_choice(nan_policy, "nan_policy", ("raise", "omit")) == "omit"
        self.sigma = None if sigma is None else read_sigma(sigma, weights)
        self.known_sigma = sigma is not None
        self._has_sigmas = self.known_sigma and self.sigma is None
        self.has_weights = weights is not None or self._has_sigmas
        self._sources = sources
        if self.has_weights:
            last = Source(sigma, "sigma") if self._has_sigmas else Source(weights, "weights")
            self._sources = [*sources, last]
        self.count = 0
        check_indexes(self._sources)

    def __iter__(self) -> Iterator[Block]:
        return self._blocks(0, inf)

    @property
    def width(self) -> int:
        """The number of columns, including the weights or σ if they are a column."""
        return sum(len(source.places) for source in self._sources)

    def column_beside(self, other: Source) -> list[Any]:
        """The values of one more column, as given. These points must have been read already."""
        check_indexes([*self._sources, other])
        return Points([Source([0] * self.count, "y"), other]).as_given()[1]

    def with_weights(self) -> Iterator[Block]:
        """The blocks, with a column of weights even for a σ that is one number."""
        if self.sigma is None:
            return iter(self)
        top, bottom = weight_of(self.sigma).fraction().as_integer_ratio()
        return (block._replace(weights=Column([top] * len(block.rows), bottom)) for block in self)

    def as_given(self) -> list[list[Any]]:
        """Each column as one list of the user's own values, neither converted nor checked."""
        columns: list[list[Any]] = [[] for _ in range(self.width)]
        while len(columns[0]) == self.count:
            for column, values in zip(columns, self._given(self.count)):
                column += values
            self.count += BLOCK
        return columns

    def with_arrays(self) -> Iterator[Block | ArrayBlock]:
        """The blocks, as ArrayBlocks if NumPy is loaded and the columns are long enough."""
        sources, first = self._sources, self._sources[0].data
        if type(first) is list and len(first) * len(sources) < _fast.shortest_array:
            return self._blocks(0, inf)  # A short list skips the slower tests below.
        columns = [source.data for source in sources]
        if not suit_arrays(columns, self.width):
            return self._blocks(0, inf)
        n = len(first)
        starts = range(0, n, _ARRAY_BLOCK)
        return (b for k in starts for b in self._array_blocks(range(k, min(k + _ARRAY_BLOCK, n))))

    def _blocks(self, start: int, stop: float) -> Iterator[Block]:
        """The blocks from row `start` on, until row `stop` is passed or the data end."""
        length = BLOCK
        while length == BLOCK and start < stop:
            given = self._given(start)
            length = len(given[0])
            self.count = start + length
            if length and (block := self._read(range(start, self.count), given)).rows:
                yield block
            start += length

    def _array_blocks(self, rows: range) -> Iterator[Block | ArrayBlock]:
        """These rows as one ArrayBlock, or as ordinary blocks if an array would round them."""
        arrays: list[Any] = []
        for source in self._sources:
            if (found := source.arrays(rows)) is None:
                yield from self._blocks(rows.start, rows.stop)
                return
            arrays += found

        def read(chosen: Sequence[int]) -> Iterator[Block]:
            for k in range(0, len(chosen), BLOCK):
                some = list(chosen[k : k + BLOCK])
                try:
                    block = self._read([rows[r] for r in some], [a[some].tolist() for a in arrays])
                except FitError:
                    # Read all the rows in order, so as to report the same fault as for lists.
                    list(self._blocks(rows.start, rows.stop))
                    raise
                if block.rows:
                    yield block

        self.count = rows.stop
        weights = arrays[-1] if self.has_weights else None
        if self._has_sigmas:
            weights = _fast.inverse_squares(weights)
        yield ArrayBlock(rows, weights, arrays[: len(arrays) - self.has_weights], read)

    def _given(self, start: int) -> Given:
        """The block of each column that begins at row `start`. Their lengths must be equal."""
        # Two generators that draw on one iterator would pair the wrong values. So each is read
        # one value further ahead than the next: then such a pair always ends in unequal lengths.
        lead = len(self._sources)
        given: Given = []
        for source in self._sources:
            lead -= 1
            given += source.read(start, lead)
            if len(given[-1]) != len(given[0]):
                raise self._unequal_lengths(start, len(given[0]), len(given[-1]), source)
        return given

    def _read(self, rows: Sequence[int], given: Given) -> Block:
        """Convert one block to exact numbers, less the rows of weight 0 or with a missing value."""
        columns: list[Column] = []
        gaps: list[tuple[int, int]] = []  # Each is the row and the column of a missing value.
        for values in given:
            column = Column.of(values) or converted(values)
            if column is None:
                column, missing = read_values(values, self._place(len(columns)), rows)
                gaps += [(row, len(columns)) for row in missing]
            columns.append(column)
        weights = columns.pop() if self.has_weights else None
        block = Block(rows, weights, columns)
        weightless = weights.rows_not_positive() if weights and not self._has_sigmas else ()
        if gaps or weightless:
            block = self._without_unused_rows(block, given, gaps, weightless)
        if self._has_sigmas and block.weights:
            return block._replace(weights=weights_of(block.weights, block.rows))
        return block

    def _without_unused_rows(
        self, block: Block, given: Given, gaps: list[tuple[int, int]], weightless: Sequence[int]
    ) -> Block:
        """Leave out the rows of weight 0 and those with a missing value, or refuse the latter.

        `weightless` lists the rows whose weight is not above 0. A missing weight was read as 0,
        but it counts as a missing value. A row whose weight really is 0 is left out without an
        error, whatever values it lacks.
        """
        rows = block.rows
        absent = set(weightless) - {row for row, k in gaps if k == len(block.columns)}
        for row in sorted(absent):
            if block.point(row)[0][0] < 0:
                raise negative_weight(f"weights[{rows[row]}]", given[-1][row])
        if not self._omit and (faults := [gap for gap in gaps if gap[0] not in absent]):
            row, k = min(faults)
            raise FitError(
                f"{self._place(k).replace('#', str(rows[row]), 1)} is missing "
                f'({shown(given[k][row])}): fill it in, or pass nan_policy="omit"'
            )
        return block.without(sorted(absent.union(row for row, _ in gaps)))

    def _place(self, k: int) -> str:
        """The text for column k in messages, such as "x[#]"."""
        return [place for source in self._sources for place in source.places][k]

    def _unequal_lengths(self, start: int, first: int, other: int, source: Source) -> FitError:
        """The error for a block of `first` values in the first source, but `other` in `source`."""
        ends = [(first, self._sources[0].name), (other, source.name)]
        (length, shorter), (more, longer) = sorted(ends)
        x_count = self.width - 1 - self.has_weights
        hint = ""
        if 1 < x_count == start + other:  # The table is probably transposed.
            hint = f" ({TRANSPOSE_CURE})"
        elif self._sources[0].is_iterator and source.is_iterator:
            hint = " (two generators that draw on one iterator need itertools.tee)"
        return FitError(
            f"{shorter} has {start + length} values but {longer} has "
            f"{'more' if more == BLOCK else start + more}: pass columns of equal length{hint}"
        )


def check_indexes(sources: list[Source]) -> None:
    """Refuse sources whose indexes differ, as pairing their rows by position would be unsafe."""
    first = None
    for source in sources:
        if source.index is not None:
            first = first or source
            if not source.index.equals(first.index):
                raise FitError(
                    f"{first.name} and {source.name} have different indexes, so their rows may "
                    "not match: align them, as with y.loc[x.index] (in xarray, y.reindex_like(x)), "
                    "or pass .to_numpy() to pair them by position. With Dask, call .compute() first"
                )


def negative_weight(place: str, weight: object) -> FitError:
    return FitError(
        f"{place} is {shown(weight)}, but a weight cannot be negative: "
        "pass 1 / variance, or 0 to leave the point out"
    )
