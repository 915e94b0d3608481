"""The predictors in a table or a row: selected by name if it has labels, or else by position."""

from collections.abc import Iterable, Sequence
from typing import Any

from .._exact.labels import find_predictors
from .._exact.ratio import Pair
from .._exact.terms import Names, Terms
from ..errors import FitError
from .columns import Source
from .layouts import index_labels, row_layout, table_layout
from .numbers import read_optional
from .rows import RowSource, check_width


class Table:
    """A reader of the predictors in the argument called `name`.

    `labels` are the predictors' names, if they have any. Otherwise the first labels that are
    read become their names. A fit that was given `names=` also knows them by those, its `alias`.
    `has_points` says whether earlier points have fixed the order of the predictors.
    """

    def __init__(
        self,
        name: str,
        labels: Names | None = None,
        alias: Names | None = None,
        *,
        has_points: bool = True,
    ) -> None:
        self.name = name
        self.labels = labels
        self._alias = alias
        self._has_points = has_points
        self._allows_extra_columns = True
        self._positions: dict[Names, Sequence[int]] = {}  # Rows mostly repeat the same labels.

    def sources(self, table: Any, width: int | None = None, per: str = "predictor") -> list[Source]:
        """The sources of all the columns of a table. Their number must be `width`, if given."""
        self._has_points = self._allows_extra_columns = False
        return self._sources(table, width, per)

    def x_sources(self, terms: Terms, x: Any) -> list[Source]:
        """The source of x, or of each predictor, for a model with these terms."""
        if terms.predictors is None:
            return [Source(x, self.name)]
        return self._sources(x, terms.predictors, "predictor")

    def x_values(self, terms: Terms, x: Any) -> list[tuple[Any, str]]:
        """One point's x, or each value of its row of predictors, with its name for messages."""
        if terms.predictors is None:
            return [(x, self.name)]
        row = self.row(x, self.name, terms.predictors)
        if len(row) != terms.predictors:
            raise FitError(f"x has {len(row)} values: pass {terms.predictors}, one per predictor")
        return [(value, f"{self.name}[{k}]") for k, value in enumerate(row)]

    def point(self, terms: Terms, x: Any) -> list[Pair]:
        """One point's x or predictors as exact numbers, or an empty list if any is missing."""
        values = self.x_values(terms, x)
        ratios = [ratio for value, place in values if (ratio := read_optional(value, place))]
        return ratios if len(ratios) == len(values) else []

    def row(self, row: Any, place: str, width: int | None) -> list[Any]:
        """The predictors' values in one row. The caller checks that there are `width` of them."""
        labels, values = (None, list(row)) if type(row) in (list, tuple) else row_layout(row, place)
        if labels is not None:
            values = [values[k] for k in self._select(row, labels, width, place)]
        self._has_points = True
        return values

    def _sources(self, table: Any, width: int | None, per: str) -> list[Source]:
        name, layout = self.name, table_layout(table, self.name)
        if layout is None:
            return [RowSource(table, name, width, per, self.row)]
        labels = None if layout.labels is None else [*map(str, layout.labels)]
        chosen = range(layout.width) if labels is None else self._select(table, labels, width, name)
        check_width(len(chosen), name)
        if width is not None and len(chosen) != width:
            raise FitError(f"{name} has {len(chosen)} columns: pass {width}, one per {per}")
        keys = [(k, k if labels is None else repr(labels[k])) for k in chosen]
        return [Source(layout.column(k), f"{name}[{key}]", f"{name}[#][{key}]") for k, key in keys]

    def _select(
        self, data: Any, labels: Iterable[object], width: int | None, place: str
    ) -> Sequence[int]:
        """The position of each predictor among the labels of a table or a row."""
        found = tuple(map(str, labels))
        if found == self.labels:
            return range(len(found))
        if found not in self._positions:
            kept = self._without_index(data, found, width, place)
            order = self._order(tuple(found[k] for k in kept), width, place)
            self._positions = {found: [kept[k] for k in order]}
        return self._positions[found]

    def _order(self, found: Names, width: int | None, place: str) -> Sequence[int]:
        """The position of each predictor among labels from which any index has been removed.

        If the number of labels is wrong and the predictors are not looked up by name, every
        position is returned, for the caller to refuse.
        """
        has_right_width = width is None or len(found) == width
        if has_right_width and self.labels is None and not self._has_points:
            self.labels = found
        elif width and (has_right_width or self._allows_extra_columns):
            order, self.labels = find_predictors(found, width, self.labels, self._alias, place)
            return order
        return range(len(found))

    def _without_index(self, data: Any, found: Names, width: int | None, place: str) -> list[int]:
        """The positions of all the columns but a frame's index, unless that is a predictor."""
        index, doubtful = index_labels(data, found)
        if doubtful and width is None:
            raise FitError(
                f"{min(doubtful)!r} in {place} may be a frame's index and not a predictor: "
                "pass a DataFrame or a dict of just the predictors' columns"
            )
        if width is not None and len(found) - len(index) > width:
            index |= doubtful
        index -= {*(self.labels or ()), *(self._alias or ())}
        return [k for k, label in enumerate(found) if label not in index]
