"""Whether any points could give some totals. They may not, after the wrong ones are removed."""

from .._exact.limits import MAX_WORK, elimination_work
from .._exact.ratio import Matrix
from .._exact.totals import Totals
from ..elimination import eliminate
from ..errors import FitError
from ..normal_equations import normal_matrix


def check_possible(totals: Totals) -> None:
    """Refuse totals that no n points could give."""
    rows = normal_matrix(totals, range(totals.terms.y)).rows
    if not totals.has_yy:
        rows = [row[:-1] for row in rows[:-1]]
    if totals.n > 0:
        possible = rows[0][0] > 0 and _pivots_are_possible(rows, totals.n)
    else:
        possible = totals.n == 0 and not any(map(any, rows))
    if not possible:
        raise FitError(
            "that would leave sums that no data could give (a negative count, weight, variance "
            "or SSE): remove only points that were added, with the same values and weights"
        )


def _pivots_are_possible(rows: Matrix, n: int) -> bool:
    """Border the matrix with y, and every pivot is a sum of squares: Σw, Sxx, ..., SSE.

    So none is negative, a zero one has a row of zeros, and at most n are not zero.
    """
    if len(rows) > 3 and elimination_work(rows) > MAX_WORK:  # check the variances alone
        return all(rows[0][0] * row[k] >= row[0] ** 2 for k, row in enumerate(rows))
    pivots = eliminate(rows, symmetric=True)
    rank = len(pivots) - pivots.count(0)
    return rank <= n and all(row[k] > 0 or not any(row[k:]) for k, row in enumerate(rows))
