"""Whether some points are those that were fitted. A fit keeps no data, but its sums can tell."""

from collections.abc import Iterable

from .._exact.column import ArrayBlock, Block
from .._exact.totals import Totals
from ..errors import FitError
from ..sums import accumulate


def are_fitted(fitted: Totals, blocks: Iterable[Block | ArrayBlock]) -> bool:
    return accumulate(fitted.terms, blocks).agrees_with(fitted)


def check_fitted(fitted: Totals, blocks: Iterable[Block | ArrayBlock]) -> None:
    if not are_fitted(fitted, blocks):
        raise FitError(
            "x and y are not the points that were fitted: pass the same values (text and floats "
            "differ), with the same weights= or sigma="
        )
