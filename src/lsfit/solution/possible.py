"""Whether totals could come from real points. Removing a point never added can break that."""

from .._exact.limits import elimination_work, enclosure_work
from .._exact.ratio import Matrix
from .._exact.totals import Totals
from ..elimination import eliminate
from ..errors import FitError
from ..normal_equations import normal_matrix
from .cholesky import ROUNDING, cholesky, equilibrate
from .enclosed import starting_bits

_ALWAYS_EXACT = 7  # A matrix of this many rows, or fewer, is quicker to eliminate exactly.


def check_possible(totals: Totals) -> None:
    """Refuse totals that no n points could give."""
    rows = normal_matrix(totals, range(totals.terms.y)).rows
    if not totals.has_yy:  # Without Σy², y's row and column cannot be tested.
        rows = [row[:-1] for row in rows[:-1]]
    if totals.n > 0:
        possible = rows[0][0] > 0 and _is_possible(rows, totals.n, totals.terms.degree)
    else:
        possible = totals.n == 0 and not any(map(any, rows))
    if not possible:
        raise FitError(
            "that would leave sums that no data could give (a negative count, weight, variance "
            "or SSE): remove only points that were added, with the same values and weights"
        )


def _is_possible(rows: Matrix, n: int, degree: int) -> bool:
    """Whether the matrix of the sums, with y as its last term, could come from n points.

    Each of its pivots is a sum of squares: Σw, Sxx, and so on to SSE. So none is negative, a
    zero one has a row of zeros, and at most n are not zero.
    """
    if len(rows) > _ALWAYS_EXACT:
        # This test finds no inverse, so with twice a fit's bits it takes about as long as a fit.
        bits = 2 * starting_bits(degree)
        if enclosure_work(len(rows), bits) < elimination_work(rows):
            return not _is_proved_impossible(rows, n, bits)
    pivots = eliminate(rows, symmetric=True)
    rank = len(pivots) - pivots.count(0)
    return rank <= n and all(row[k] > 0 or not any(row[k:]) for k, row in enumerate(rows))


def _is_proved_impossible(rows: Matrix, n: int, bits: int) -> bool:
    """Whether the test of `_is_possible`, in fixed point, shows the totals to be impossible.

    This is for a large matrix, and it is never true of possible totals.

    It can miss an impossibility that is below about 2^-bits of the totals' own size. That is far
    below the last bit of ordinary floats, but not if one huge point makes up the totals.
    """
    if any(row[k] <= 0 and any(row) for k, row in enumerate(rows)):
        return True
    used = [k for k, row in enumerate(rows) if row[k]]
    matrix = equilibrate([[rows[i][j] for j in used] for i in used]).in_fixed_point(bits)
    # The margin bounds the effect of rounding. With it subtracted from the diagonal, a pivot that
    # stays positive is truly so. With it added, one that is not proves a negative eigenvalue.
    size, margin = len(used), ROUNDING * len(used)
    least_rank = len(cholesky(matrix, bits, ridge=-margin))
    if least_rank > n:
        return True
    return least_rank < size and len(cholesky(matrix, bits, ridge=margin)) < size
