"""The matrix and the right-hand side that a user passes to `solve`."""

from typing import Any

from .._exact.column import Column
from .._exact.limits import MAX_UNKNOWNS
from .._exact.ratio import Matrix
from ..errors import FitError
from .columns import Source, short_list
from .numbers import read_number
from .points import check_indexes
from .tables import Table


def read_system(matrix: Any, rhs: Any) -> Matrix:
    """The equations for `solve`, each multiplied by its common denominator."""
    right = short_list(rhs, "rhs", MAX_UNKNOWNS)
    size = len(right)
    if not size:
        raise FitError("rhs is empty: pass one value per equation")
    sources = Table("matrix").sources(matrix, size, per="value of rhs")
    check_indexes([*sources, Source(rhs, "rhs")])
    columns = [column for source in sources for column in source.read(0)]
    if any(len(column) != size for column in columns):
        raise FitError(f"matrix is not square: pass {size} rows, one per value of rhs")
    rows = []
    for i, row in enumerate(zip(*columns)):
        ratios = [read_number(value, f"matrix[{i}][{j}]") for j, value in enumerate(row)]
        ratios.append(read_number(right[i], f"rhs[{i}]"))
        rows.append(list(Column.from_ratios(ratios, f"matrix[{i}]").integers()[0]))
    return rows
