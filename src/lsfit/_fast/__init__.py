"""Every speed trick, behind two plain functions. Nothing here is needed to follow the method.

Each takes numbers and returns numbers, has its proof beside it, and gives the same bits as the
plain path. Each may leave some rows, or all, to that path. Short input never comes here.
"""

from collections.abc import Sequence

from .._exact.column import FLOATS, Block, Column
from .._exact.ratio import Matrix, Quantity
from . import grid, packed, peeled, shortened

# On fewer points than these, preparing costs more than it saves. Tests set them to infinity.
shortest: float = 50  # to sum
shortest_to_evaluate: float = 12

_MOST_TO_PEEL = 12  # columns; beyond this, packed rows are faster
_DEPTH = 40  # a value this many bits below its column's norm would widen all the others

# Σw·tᵢ·tⱼ for i ≤ j; the scales of w and of each column; and how many weights are not 1.
Products = tuple[Matrix, list[int], int]


def sum_products(block: Block, power: int) -> tuple[Products | None, list[int]]:
    """The products of 1, the first column's powers and the other columns; and the rows left out.

    Without the products, the rows are those that would slow the plain loop.
    """
    _, weights, columns = block
    every = [weights, *columns] if weights else columns
    has_floats = FLOATS in [column.scale for column in every]
    if not has_floats and len(columns) <= 3:
        return None, []
    can_peel = peeled.AVAILABLE and not weights and len(columns) <= _MOST_TO_PEEL
    if power < 2 and has_floats and can_peel and (found := peeled.sum_products(columns)):
        sums, scales, strays = found
        return (sums, [1, *scales], 0), strays

    places, strays = _split(every)
    if power > 1 or not (len(columns) > 3 or (has_floats and len(every) == 2)):
        return None, strays
    _, weights, columns = block.without(strays) if strays else block
    sums, scales = packed.sum_products(weights, columns, places)
    return (sums, scales, len(weights) - weights.count_ones() if weights else 0), strays


def evaluate(
    multiples: Sequence[Quantity], degree: int, columns: list[Column], size: int
) -> tuple[list[float], Sequence[int]]:
    """The floats nearest to a polynomial in the first column plus a multiple of each other one.

    Also gives the rows that are unsure. Results far below 2^size are the likely ones.
    """
    n = len(columns[0])
    places, strays = _split(columns)
    if strays:
        columns = [_zeroed(column, strays) for column in columns]
    found = shortened.values(multiples, degree, [*map(Column.integers, columns, places)], size)
    return (found[0], found[1] + strays) if found else ([0.0] * n, range(n))


def _split(columns: list[Column]) -> tuple[Sequence[int | None], list[int]]:
    """The binary places of each column, if they are found on the way, and the stray rows."""
    unknown: list[int | None] = [None] * len(columns)
    return grid.split(columns, _DEPTH) or (unknown, [])


def _zeroed(column: Column, rows: list[int]) -> Column:
    values = list(column.values)
    for row in rows:
        values[row] *= 0
    return Column(values, column.scale)
