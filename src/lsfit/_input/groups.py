"""A column of labels that puts the points into groups.

Points with equal labels form one group. A row is *kept* unless the fit left it out, for a missing
value or a weight of 0.
"""

from collections.abc import Sequence
from itertools import compress, islice
from typing import Any

from ..errors import FitError
from .columns import Source, ordered
from .libraries import index_of
from .numbers import is_missing, shown
from .points import Points


def read_groups(groups: Any, points: Points, is_kept: Sequence[bool]) -> list[int]:
    """The number of the group of each row that is kept, from 0 up. A label is anything hashable."""
    paired = Source([], "groups")
    paired.index = index_of(groups)
    points.check_paired(paired)

    n = len(is_kept)
    if hasattr(groups, "shape") and len(groups.shape) > 1:
        raise FitError(f"groups has shape {tuple(groups.shape)}: pass one column of labels")
    if hasattr(groups, "to_pylist"):  # Iterating would give Arrow's own scalars, even for a null.
        groups = groups.to_pylist()
    elif hasattr(groups, "tolist"):  # NumPy gives None for a masked label or a missing time.
        groups = groups.tolist()
    labels = list(islice(ordered(groups, "groups"), n + 1))
    if len(labels) != n:
        found = "more" if len(labels) > n else len(labels)
        raise FitError(f"y has {n} values but groups has {found}: pass one label for each row")

    kept = [*compress(labels, is_kept)]
    try:
        numbers = {label: k for k, label in enumerate(dict.fromkeys(kept))}
    except TypeError as error:
        raise TypeError(
            f"groups has a label of {error}: pass labels such as numbers, strings or tuples"
        ) from None
    if any(map(_is_missing, numbers)):
        row = next(k for k in compress(range(n), is_kept) if _is_missing(labels[k]))
        raise FitError(
            f"groups[{row}] is missing ({shown(labels[row])}): "
            "give that point a label, or leave it out of the fit"
        )
    return [numbers[label] for label in kept]


def _is_missing(label: Any) -> bool:
    if isinstance(label, str):  # Text such as "NA" may be a real name.
        return not label.strip()
    return is_missing(label) or bool(label != label)  # A missing time is not equal to itself.
