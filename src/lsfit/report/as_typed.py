"""The points of a worked solution, read as the decimals that the user typed.

A student who typed 0.8 expects to see Σx² worked with 0.64, and not with the square of a float.
"""

from collections.abc import Callable
from decimal import Decimal
from itertools import product
from math import isfinite

from .._exact.column import Block, Column
from .._exact.ratio import Pair, Ratio
from .._exact.totals import Totals
from ..statistics.rows import are_fitted, check_fitted
from ..sums import accumulate

_MOST_TYPED = 1000  # More points than this were not typed by hand, and are worked as they stand.
_LARGEST_INT = 2**64  # A whole number below this may have been an int, so it keeps all its digits.

Conversion = Callable[[Pair], Pair]


def as_typed(fitted: Totals, blocks: list[Block]) -> tuple[list[Block], Totals]:
    """The points to show, and their totals. It is an error if they are not those fitted."""
    is_short = fitted.n <= _MOST_TYPED
    if not are_fitted(fitted, blocks):
        # The fit may have had text where these are floats, or the reverse, in w, in x or in y.
        ways = product([_decimal, _float], repeat=3) if is_short else []
        if not any(are_fitted(fitted, [_converted(b, *way) for b in blocks]) for way in ways):
            check_fitted(fitted, blocks)
    if not is_short or not fitted.has_yy:
        return blocks, fitted
    blocks = [_converted(block, _decimal, _decimal, _decimal) for block in blocks]
    return blocks, accumulate(fitted.terms, blocks)


def _converted(block: Block, for_w: Conversion, for_x: Conversion, for_y: Conversion) -> Block:
    def convert(column: Column, conversion: Conversion) -> Column:
        return Column.from_ratios([*map(conversion, column.ratios())], "the data")

    *xs, y = block.columns
    weights = block.weights and convert(block.weights, for_w)
    return Block(block.rows, weights, [*[convert(x, for_x) for x in xs], convert(y, for_y)])


def _float(number: Pair) -> Pair:
    """The nearest float, unless the number is past their range."""
    nearest = float(Ratio(*number))
    return nearest.as_integer_ratio() if isfinite(nearest) else number


def _decimal(number: Pair) -> Pair:
    """The shortest decimal that gives this float. A number that is no float stays as it is."""
    exact = Ratio(*number)
    if Ratio(*_float(number)) != exact or not isfinite(float(exact)):
        return number
    if exact == round(exact) and abs(exact) < _LARGEST_INT:
        return number
    return Decimal(repr(float(exact))).as_integer_ratio()
