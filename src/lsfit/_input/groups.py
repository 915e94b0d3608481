"""A column of labels that puts the points into groups."""

from collections.abc import Sequence
from typing import Any

from ..errors import FitError
from .columns import Source
from .numbers import is_missing, shown
from .points import Points


def read_groups(groups: Any, points: Points, rows: Sequence[int]) -> tuple[list[int], int]:
    """The number of the group of each of these rows, from 0 up; and the count of the groups."""
    labels = points.column_beside(Source(groups, "groups", of_labels=True))
    kept = labels if len(rows) == len(labels) else [labels[row] for row in rows]
    try:
        numbers = {label: k for k, label in enumerate(dict.fromkeys(kept))}
    except TypeError:
        raise TypeError(
            "groups holds a list or the like, which cannot be a label: "
            "pass one column of numbers, strings or tuples"
        ) from None
    if any(map(_is_missing, numbers)):
        row = next(row for row in rows if _is_missing(labels[row]))
        raise FitError(
            f"groups[{row}] is missing ({shown(labels[row])}): "
            "give that point a label, or leave it out of the fit"
        )
    if len(numbers) < 2:
        raise FitError(
            "all the points are in one group, which shows nothing of how groups differ: "
            "pass two groups or more, or leave out groups="
        )
    return [*map(numbers.__getitem__, kept)], len(numbers)


def _is_missing(label: Any) -> bool:
    if isinstance(label, (tuple, frozenset)):
        return any(map(_is_missing, label))
    if isinstance(label, str):  # Text such as "NA" may be a real name.
        return not label.strip()
    return is_missing(label) or bool(label != label)  # A missing time is not equal to itself.
