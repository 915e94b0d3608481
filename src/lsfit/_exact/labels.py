"""Which column of some labelled data holds which predictor.

A label is *made up* if a library such as pandas gave it to a nameless column, and *real* otherwise.
"""

from collections import Counter
from collections.abc import Sequence

from ..errors import FitError
from .terms import Names, default_names

_MOST_LISTED = 12  # A message lists at most this many labels of a wide table.


def find_predictors(
    found: Names, count: int, labels: Names | None, alias: Names | None, what: str
) -> tuple[Sequence[int], Names]:
    """The position of each of `count` predictors among the labels that were found in the data.

    `labels` are those that the predictors had in earlier data, if any, and `alias` is a second
    set of names for them, from `names=`. The labels that they have from now on are returned with
    the positions. `what` names the data in messages.

    >>> find_predictors(("y", "age", "area"), 2, ("area", "age"), None, "x")
    ([2, 1], ('area', 'age'))
    """
    names = labels or default_names(count)
    if found in (names, alias):
        return range(count), names
    by_label = positions_by_name(names, found, what)
    by_alias = alias and positions_by_name(alias, found, what)
    if by_label and by_alias and by_label != by_alias:
        raise FitError(
            f"{what} has the labels {_listed(names)} and also {_listed(alias or ())}, and either "
            "could be the predictors: select one set of columns"
        )
    if positions := by_label or by_alias:
        return positions, names

    # Some predictor's name is not among the labels. The columns are then taken in order, if there
    # is one for each predictor and no label contradicts that order.
    if len(found) == count and not _has_misplaced_name(found, names, alias):
        if labels is None:
            return range(count), found
        if _agree_in_order(labels, found) or (alias and _agree_in_order(alias, found)):
            return range(count), tuple(map(_real_name, labels, found, range(count)))
    if labels is None and found == default_names(count, start=0):
        return range(count), found  # x0, x1, ... are the default names, counted from 0.
    raise FitError(
        f"{what} has the labels {_listed(found)}, but the predictors are "
        f"{_listed(alias or names)}: label a column with each of those names, or use just the "
        "predictors' columns, in that order and without labels"
    )


def positions_by_name(names: Names, found: Names, what: str) -> list[int] | None:
    """The position of each name among the labels that were found, or None if one is absent."""
    position = {label: k for k, label in enumerate(found)}
    if len(position.keys() & names) < len(names):
        return None
    # A named tuple calls field k "_k" if its label is no identifier. That names only a position,
    # so in a tuple of another length it may well be a different column.
    if len(found) != len(names) and any(name == f"_{k}" for k, name in enumerate(names)):
        return None
    counts = Counter(found)
    for name in names:
        if counts[name] > 1:
            raise FitError(f"{what} has {counts[name]} columns named {name!r}: keep only one")
    return [position[name] for name in names]


def _has_misplaced_name(found: Names, names: Names, alias: Names | None) -> bool:
    """Whether the name of one predictor stands in the position of another."""
    return any(
        label not in own and (label in names or label in (alias or ()))
        for label, *own in zip(found, names, alias or names)
    )


def _agree_in_order(names: Names, found: Names) -> bool:
    """Whether each label is the name in its position, wherever both are real names."""
    return all(
        name == label or _is_made_up(name, k) or _is_made_up(label, k)
        for k, (name, label) in enumerate(zip(names, found))
    )


def _real_name(name: str, label: str, k: int) -> str:
    """Predictor k keeps its name, unless that was made up and the label was not."""
    return label if _is_made_up(name, k) and not _is_made_up(label, k) else name


def _is_made_up(label: str, k: int) -> bool:
    """Whether pandas, a named tuple, NumPy, astropy or Polars calls a nameless column k so."""
    return label in (f"{k}", f"_{k}", f"f{k}", f"col{k}", f"column_{k}")


def _listed(labels: Names) -> str:
    more = len(labels) - _MOST_LISTED
    return str(list(labels[:_MOST_LISTED])) + (f" and {more:,} more" if more > 0 else "")
