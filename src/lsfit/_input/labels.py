"""New data for a fit with named predictors must not have its columns mixed up.

`names` are the fit's names, and `labels` those of the DataFrame that it came
from. Labelled data may match either.
"""

from __future__ import annotations

from ..errors import FitError
from .containers import table_source
from .points import x_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._shape import Shape
    from .containers import Source

    Names = tuple[str, ...] | None


def labelled_source(shape: Shape, x: Any, name: str, names: Names, labels: Names) -> Source:
    if not names:
        return x_source(shape, x, name)
    source = table_source(
        x, name, shape.x_count, check_row=lambda row: check_row(row, names, labels)
    )
    if source.labels:
        _check(source.labels, name, names, labels)
    return source


def check_row(row: Any, names: Names, labels: Names) -> None:
    """A row taken from a DataFrame is a Series, with the frame's labels as its index."""
    if names and hasattr(row, "iloc") and row.ndim == 1:
        found = tuple(map(str, row.index))
        if set(found) & {*names, *(labels or ())}:
            _check(found, "a row", names, labels)


def _check(found: tuple[str, ...], what: str, names: tuple[str, ...], labels: Names) -> None:
    if found not in (names, labels):
        raise FitError(
            f"{what} has the labels {list(found)}, but the fit has {list(labels or names)}: "
            "select those columns, in that order"
        )
