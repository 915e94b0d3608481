"""Standard errors that allow for unequal scatter, and for correlation in time or within groups.

Point i has the weight wᵢ, the residual eᵢ, and the row tᵢ of X, whose entries are its *terms*. With
G = XᵀWX, its leverage is hᵢ = wᵢ·tᵢᵀG⁻¹tᵢ, and it moves the coefficients by uᵢ = G⁻¹·tᵢ·wᵢ·eᵢ. The
variance of each coefficient is a sum of squares of those moves. With n points and k coefficients:

    kind                   squares of                       times
    HC3                    uᵢ / (1 − hᵢ)                    1
    L lags (Newey–West)    each moving sum of L + 1 of u    n / ((n − k)(L + 1))
    m groups               each group's sum of u            m(n − 1) / ((m − 1)(n − k))

Each u is rounded to a whole number of some small unit, so that these sums are exact however much
they cancel. If the rounding could still show in a variance, that variance is *unsure*, and is found
again with a smaller unit. There are up to three tries: each u as one float, as two, and exactly.

A row is *dropped* if it has a missing value or a weight of 0, and otherwise is *kept*.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, compress
from math import floor, isqrt
from operator import sub
from typing import Any, NamedTuple

from .._exact.enclosure import Quantity
from .._exact.ratio import FLOAT_BITS, ONE, ZERO, Ratio, dot, floor_log2, power_of_two
from .._fast.formulas import remainder
from .._input.groups import read_groups
from .._input.options import read_count, read_level
from .._input.points import Points
from ..errors import FitError
from .analysis import Analysis
from .records import TableRow
from .rows import Row, Rows

ACCURACY_BITS = 41  # A standard error is good to 2⁻⁴¹, which is under half of 1e-12.
_FIRST_BITS = 64  # At the first try, a usual u is about 2⁶⁴ units.
_SECOND_BITS = 76  # With more, many rows would need the slow exact arithmetic.
_LAST_BITS = 1300  # `_last_bits` gives the reason.

# This is added to each u before it is rounded to a float. A u of exactly 0, as 0/1 columns give,
# would otherwise have to be found to a thousand bits. Floats near this one are 4 apart.
_OFFSET = 3 * 2**FLOAT_BITS


class _Kind(NamedTuple):
    """One kind of robust error: a line of the table at the top of this file."""

    sums: Callable[[list[int]], list[int]]  # It turns the u into the numbers that are squared.
    gain: int  # For any numbers v, the sum of the squares of sums(v) is at most gain·Σv².
    factor: Ratio  # This is the column "times" of the table.
    df: int  # These are the degrees of freedom of Student's t.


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
    lag_count = read_count(lags, "lags", 0, fit.model.totals.n - 1)
    if lag_count and groups is not None:
        raise FitError(
            "pass lags or groups, not both: lags for errors that are correlated in time, "
            "groups for errors that are correlated within each group"
        )
    rows = Rows(fit, points)
    rows.check_fitted()

    fitted, is_hc3 = fit.solution.fitted, not lag_count and groups is None
    moves = _Moves(rows, fitted, is_hc3, _FIRST_BITS)
    counts, is_kept, most_inflation = moves.from_floats()
    n, df = fit.model.totals.n, fit.df_resid
    if groups is not None:
        kind = _by_groups(read_groups(groups, points, is_kept), df)
    elif lag_count:
        kind = _by_lags(lag_count, n, df)
    else:
        kind = _Kind(lambda u: u, 1, ONE, df)

    variances: dict[int, Quantity] = dict.fromkeys(fit.listed, ZERO)
    # In HC3, an error in G⁻¹ is multiplied by 1 / (1 − h) too.
    inflation = int(most_inflation) + 1 if is_hc3 else 1
    tries = ["second", "last"] if fit.solution.sse else []
    while True:
        unsure = []
        for term, u, unit in zip(moves.terms, counts, moves.units):
            sums = kind.sums(u)
            total = dot(sums, sums)
            noise = moves.squared_error(total if is_hc3 else dot(u, u), inflation) * kind.gain
            # `noise` bounds the sum of the squared errors of `sums`, so the bits count twice.
            if total >> 2 * ACCURACY_BITS >= noise:
                variances[term] = unit * unit * total * kind.factor
            else:
                unsure.append(term)
        if not unsure or not tries:  # What is still unsure may count as 0: see `_last_bits`.
            return _RobustAnalysis(fit, variances, kind.df).table(level)
        if tries.pop(0) == "second":
            moves = _Moves(rows, unsure, is_hc3, _SECOND_BITS)
            counts = moves.from_two_floats()
        else:
            bits = max(_last_bits(fit.solution.coefficient(j), moves.sizes[j]) for j in unsure)
            moves = _Moves(rows, unsure, is_hc3, bits)
            counts = moves.from_exact_rows()


def _last_bits(coefficient: Quantity, size: int) -> int:
    """So many bits that a standard error which is still unsure gives the same table as one of 0.

    Such an error is at most about 2⁴¹ times its bound from `squared_error`, and that bound grows
    with 1 / (1 − h), up to 2⁹⁰. So it is below 2^(size − bits + 134). With these bits, that is
    2⁻¹¹⁶⁶ of both 1 and the coefficient: the error and p round to 0, and t to ±inf. If the
    coefficient is exactly 0, t is nan.
    """
    return _LAST_BITS + max(0, size, size - _root_exponent(coefficient * coefficient))


def _by_lags(lags: int, n: int, df: int) -> _Kind:
    def moving_sums(u: list[int]) -> list[int]:
        """Sum each run of L + 1 of u, including the shorter runs at both ends."""
        running = [*accumulate([*[0] * (lags + 1), *u, *[0] * lags])]
        return [*map(sub, running[lags + 1 :], running)]

    return _Kind(moving_sums, (lags + 1) ** 2, Ratio(n, df * (lags + 1)), df)


def _by_groups(groups: list[int], df: int) -> _Kind:
    """`groups` has the number of each point's group, from 0 up."""
    sizes = Counter(groups)
    n, count = len(groups), len(sizes)
    if count < 2:
        raise FitError(
            "all the points are in one group, which shows nothing of how groups differ: "
            "pass two groups or more, or leave out groups="
        )

    def group_sums(u: list[int]) -> list[int]:
        sums = [0] * count
        for group, move in zip(groups, u):
            sums[group] += move
        return sums

    factor = Ratio(count * (n - 1), (count - 1) * df)
    return _Kind(group_sums, max(sizes.values()), factor, count - 1)


class _Moves:
    """Each point's u for some terms, as whole numbers of the term's entry in `units`.

    For term j, u is usually about √(SSE·G⁻¹ⱼⱼ) / n. The term's *size* is a whole number with 2^size
    within a factor of 4 below that root. Its unit is 2^(size − bits), over a power of two above n.
    """

    def __init__(self, rows: Rows, terms: Sequence[int], is_hc3: bool, bits: int) -> None:
        solution, totals = rows.analysis.solution, rows.analysis.model.totals
        self.terms, self._rows, self._is_hc3 = terms, rows, is_hc3
        self._n, self._bits = totals.n, bits

        residual_size = _root_exponent(solution.sse)
        inverse_sizes = [_root_exponent(solution.inverse(j, j)) for j in terms]
        self.sizes = {j: size + residual_size for j, size in zip(terms, inverse_sizes)}
        places = bits + totals.n.bit_length()
        self.units = [power_of_two(size - places) for size in self.sizes.values()]

        # Each combination is row j of G⁻¹, over the unit, to be multiplied by t. Its entries are
        # rounded, so that they have few bits, and are the same whether G⁻¹ is exact or known only
        # between bounds. `squared_error` explains the step that they are rounded to.
        term_sizes = {k: _root_exponent(totals.total(k, k)) for k in solution.fitted}
        fine = places + (2 * len(solution.fitted)).bit_length()
        self._combinations = []
        for j, size, unit in zip(terms, inverse_sizes, self.units):
            multiples = [ZERO] * rows.analysis.model.size
            for k in solution.fitted:
                step = power_of_two(size - term_sizes[k] - fine)
                multiples[k] = step / unit * round(solution.inverse(j, k) / step)
            usual_square = solution.inverse(j, j) / (unit * unit * totals.total(0, 0))
            self._combinations.append(rows.combination(multiples, usual_square))

    def squared_error(self, squares: int, inflation: int) -> int:
        """Bound the sum of the squared errors of one term's rounded u, given Σu² as `squares`.

        An entry of G⁻¹ errs by half its step, and |tₐ|·√w is at most √Gₐₐ. So (G⁻¹t)ⱼ·√w errs by
        under k·2^(⌊log₂ √G⁻¹ⱼⱼ⌋ − fine), with the `fine` of `__init__`. As Σw·e² is SSE, the errors
        that this gives the u have a norm of under 1 unit, times `inflation`, which for HC3 is the
        largest 1 / (1 − h).

        Rounding then adds to each u half a unit at the last try. At the first, the float errs by
        2⁻⁵³·|u + offset|, which is at most 2⁻⁵³·|u| + 3. At the second, it errs by 2⁻⁵³·|that
        error + offset|, or 2⁻¹⁰⁶·|u| + 3. In both, `floor` then takes off under 1, which makes 4.
        """
        norm = inflation + 4 * (isqrt(self._n) + 1)
        if floats := {_FIRST_BITS: 1, _SECOND_BITS: 2}.get(self._bits):
            norm += (isqrt(squares) >> floats * FLOAT_BITS) + 1
        return norm * norm

    def _formula(self, row: Row) -> list[Any]:
        """1 / (1 − h), and then each u in its units, plus the offset."""
        h, one, offset = row.weight * row.leverage, row.constant(ONE), row.constant(Ratio(_OFFSET))
        if row.is_one(h):
            raise FitError(
                f"row {row.position} has a leverage of 1: the fit passes through it whatever its "
                "y, so its scatter cannot be seen. Leave out that point, and the term that only "
                "it determines"
            )
        inflation, pull = one / (one - h), row.weight * row.residual
        if self._is_hc3:
            pull = pull * inflation
        return [inflation, *[row.combination(c) * pull + offset for c in self._combinations]]

    def from_floats(self) -> tuple[list[list[int]], list[bool], float]:
        """The u; for each row, whether it was kept; and the largest 1 / (1 − h)."""
        inflations, *columns = self._rows.figures(self._formula, len(self.terms) + 1)
        is_kept = [value == value for value in inflations]  # A dropped row holds nan.
        counts = [[floor(u) - _OFFSET for u in compress(c, is_kept)] for c in columns]
        return counts, is_kept, max(compress(inflations, is_kept))

    def from_two_floats(self) -> list[list[int]]:
        """The u of the kept rows, each found as a float plus what that float leaves over."""

        def formula(row: Row) -> list[Any]:
            moves, offset = self._formula(row)[1:], row.constant(Ratio(_OFFSET))
            return [*moves, *[remainder(u) + offset for u in moves]]

        count = len(self.terms)
        columns = self._rows.figures(formula, 2 * count)
        return [
            [floor(u) + floor(rest) - 2 * _OFFSET for u, rest in zip(*pair) if u == u]  # Skip nan.
            for pair in zip(columns[:count], columns[count:])
        ]

    def from_exact_rows(self) -> list[list[int]]:
        by_row = [self._formula(row)[1:] for row in self._rows.exact_rows()]
        return [[round(u) - _OFFSET for u in column] for column in zip(*by_row)]


def _root_exponent(square: Quantity) -> int:
    """⌊log₂ √square⌋, or 0 for 0. A square within 0.1% below a power of 4 is counted as that.

    A balanced design gives exact powers of 4. If such a square is known only between two bounds,
    the margin lets both bounds give the same answer, so that they need not be narrowed.
    """

    def exponent(value: Ratio) -> int | None:
        """None stands for −∞. A 0 in its place would not be monotonic, as `settle` needs."""
        return floor_log2(value.numerator, value.denominator) // 2 if value > 0 else None

    return (square * Ratio(1001, 1000)).settle(exponent) or 0
