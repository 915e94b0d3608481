"""Standard errors that allow for unequal scatter, and for correlation in time or within groups.

A point with the terms t, the weight w, the residual e and the leverage h has the *influence*
u = (XᵀWX)⁻¹·t·w·e on the coefficients. Each robust variance is a sum of squares of those. With n
points and k coefficients:

    kind                    squares of                       times
    HC3                     u / (1 − h), which is DFBETA     1
    L ≥ 1 lags (Newey–West) each moving sum of L + 1 of u    n / ((n − k)(L + 1))
    m groups                each group's sum of u            m(n − 1) / ((m − 1)(n − k))

Here each u is in units of its coefficient's ordinary standard error, so it suits a float.
"""

from collections.abc import Sequence
from math import inf
from operator import mul

from .._exact.enclosure import Quantity, over_root
from .._exact.ratio import ONE, UNDEFINED, ZERO, Ratio, dot, sqrt, to_ratio
from .._input.groups import read_groups
from .._input.options import read_count, read_level
from .._input.points import Points
from .._vectors import (
    Vector,
    combinations,
    formula,
    group_sums,
    like,
    moving_sums,
    norm,
    rows_failing,
    without_warnings,
)
from ..errors import FitError
from .analysis import Analysis
from .records import TableRow
from .rows import MAGNIFICATION, MOST_SHARE, Rows

# A robust error below this share of the ordinary one has vanished, as when the model fits each
# group's mean. It then says nothing about the coefficient.
_VANISHING = 1e-8


class _RobustAnalysis(Analysis):
    """The same fit, with other variances and degrees of freedom."""

    def __init__(self, fit: Analysis, variances: dict[int, Quantity], df: int) -> None:
        super().__init__(fit.model, fit.solution)
        self.variances, self._df = variances, df

    @property
    def df_s2(self) -> int:
        return self._df

    @property
    def s2_is_rounding(self) -> bool:
        return self.residuals_are_rounding  # These errors come from the residuals, even with σ.


def robust_table(
    fit: Analysis, points: Points, lags: object, groups: object, level: object
) -> list[TableRow]:
    read_level(level)  # A wrong level is refused before the work.
    solution, n, df = fit.solution, fit.model.totals.n, fit.df_resid
    lag_count = read_count(lags, "lags", 0, n - 1)
    if lag_count and groups is not None:
        raise FitError(
            "pass lags or groups, not both: lags for errors that are correlated in time, "
            "groups for errors that are correlated within each group"
        )
    s2 = fit.per_degree(solution.sse)
    # The squares of w·e·|q| / s add up to as much as n, so an error of q may count √n times.
    rows = Rows(fit, points, s2 or ONE, max(n**0.5, MAGNIFICATION))
    rows.check_fitted()

    sums = _influences(rows, s2 or ONE, is_hc3=not lag_count and groups is None)
    factor = 1.0
    if lag_count:
        sums, factor = [moving_sums(u, lag_count + 1) for u in sums], n / (df * (lag_count + 1))
    elif groups is not None:
        numbers, m = read_groups(groups, points, rows.kept.rows)
        numbers = like(sums[0], numbers)
        sums, factor = [group_sums(u, numbers, m) for u in sums], m * (n - 1) / ((m - 1) * df)
        df = m - 1

    variances: dict[int, Quantity] = dict.fromkeys(fit.listed, ZERO)
    for j, column in zip(solution.fitted, sums) if s2 else ():
        with without_warnings():
            over_ordinary = norm(column) * factor**0.5
        ratio = to_ratio(over_ordinary) if over_ordinary > _VANISHING else UNDEFINED
        variances[j] = ratio * ratio * s2 * solution.inverse(j, j)
    return _RobustAnalysis(fit, variances, df).table(level)


def _influences(rows: Rows, s2: Quantity, *, is_hc3: bool) -> Sequence[Vector]:
    """For each fitted term, each point's u, or for HC3 its u / (1 − h).

    In the orthonormal terms q, (XᵀWX)⁻¹·t is C·q. The norm of row j of C is √(XᵀWX)⁻¹ⱼⱼ.
    """
    (factor, c), s = rows.factor, sqrt(s2)
    of_c = [[row[j] for row in factor] for j in rows.fit.solution.fitted]  # Its rows, over √c.
    squares = [dot(row, row) for row in of_c]
    unit_rows = [[over_root(Ratio(v), Ratio(n)) for v in row] for row, n in zip(of_c, squares)]
    with without_warnings():
        h = rows.leverages()
        pulls = formula(lambda w, e: w * e / (s or inf), rows.weights, rows.residuals())
        cancelling = rows_failing(lambda h, pull: (h < MOST_SHARE) & (abs(pull) < inf), h, pulls)
        if is_hc3:
            for i in cancelling:
                h[i] = 0.0
            pulls = formula(lambda pull, h: pull / (1 - h), pulls, h)
        influences = [
            formula(mul, column, pulls)
            for column in combinations(unit_rows, rows.orthonormal_terms)
        ]

    for i in cancelling:
        row = rows.exact(i)
        if (leverage := row.leverage) is ONE:
            raise FitError(
                f"row {rows.kept.rows[i]} has a leverage of 1: the fit passes through it whatever "
                "its y, so its scatter cannot be seen. Leave out that point, and the term that "
                "only it determines"
            )
        terms, scale = row.terms
        q = [dot(multiples, terms) for multiples in factor]
        pull = row.weight * row.residual / (1 - leverage if is_hc3 else 1) / scale
        signed = (pull * abs(pull) * c / s2).settle(Ratio.root) if pull else ZERO
        for column, of_term, square in zip(influences, of_c, squares):
            column[i] = over_root(signed * dot(of_term, q), Ratio(square))
    return influences
