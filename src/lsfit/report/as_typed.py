"""The points of a worked solution: checked against the fit, and read as the decimals typed."""

from collections.abc import Callable
from decimal import Decimal
from itertools import product
from math import isfinite

from .._exact.column import Block, Column
from .._exact.ratio import Pair, Ratio
from .._exact.totals import Totals
from ..statistics.fitted_points import are_fitted, check_fitted
from ..sums import accumulate

_MOST_TYPED = 1000  # points; more than this were not typed, and are worked as they stand


def as_typed(fitted: Totals, blocks: list[Block]) -> tuple[list[Block], Totals]:
    """The points to show, and their totals. Floats stand for text, and text for floats."""
    terms = fitted.terms
    is_short = fitted.n <= _MOST_TYPED
    readings = [(_same,) * 3, *product([_decimal, _float], repeat=3)] if is_short else []
    if not any(are_fitted(fitted, [_read(b, *reading) for b in blocks]) for reading in readings):
        check_fitted(fitted, blocks)
    if not is_short or not fitted.has_yy:
        return blocks, fitted
    blocks = [_read(block, _decimal, _decimal, _decimal) for block in blocks]
    return blocks, accumulate(terms, blocks)


def _read(block: Block, *readings: Callable[[Pair], Pair]) -> Block:
    def read(column: Column, reading: Callable[[Pair], Pair]) -> Column:
        if reading is _same:
            return column
        return Column.from_ratios([*map(reading, column.ratios())], "the data")

    (*xs, y), (for_w, for_x, for_y) = block.columns, readings
    weights = block.weights and read(block.weights, for_w)
    return Block(block.rows, weights, [*[read(x, for_x) for x in xs], read(y, for_y)])


def _same(number: Pair) -> Pair:
    return number


def _float(number: Pair) -> Pair:
    nearest = float(Ratio(*number))
    return nearest.as_integer_ratio() if isfinite(nearest) else number


def _decimal(number: Pair) -> Pair:
    """The shortest decimal of a float. Other numbers stay, as do whole ones that could be ints."""
    exact = Ratio(*number)
    if Ratio(*_float(number)) != exact or not isfinite(float(exact)):
        return number
    if exact == round(exact) and abs(exact) < 2**64:
        return number
    return Decimal(repr(float(exact))).as_integer_ratio()
