"""The F test of the terms that one fit adds to a smaller one, and the checks that it applies.

The test is valid only if both fits are of the same points, and if the smaller model is nested in
the larger. Fits keep no data, so both are judged from the sums. Two terms of different fits are
*partners* if the sums show no difference between them.
"""

from collections.abc import Iterator
from itertools import count
from math import nan
from sys import float_info

from .._exact.enclosure import over_root
from .._exact.ratio import ZERO, Ratio
from .._exact.totals import Totals
from ..errors import FitError
from .analysis import Analysis
from .records import Comparison
from .rounding import EPSILON_SQUARED, NEGLIGIBLE, rounding_ss_of_term

# Pairing terms that have equal sums is a search that could take exponential time. Nested models
# seldom need more than one try for each term, so it gives up after this many for each.
_TRIES_PER_TERM = 20


def compare(large: Analysis, small: Analysis, *, nested: bool) -> Comparison:
    """F = (drop in SSE / df) / s², where df counts the added terms and s² is the larger fit's."""
    if not _have_same_points(large, small):
        raise FitError(
            "the two fits are not of the same points: fit both to the same y, with the same "
            "weights, sigma or kind of errors, and drop the same rows"
        )
    df = small.df_resid - large.df_resid
    if df < 1:
        raise FitError("smaller must have fewer coefficients: call compare on the larger fit")
    if large.s2_is_rounding and small.s2_is_rounding:
        f = None
    elif (drop := small.solution.sse - large.solution.sse) > 0:
        f = drop / df / large.s2
    elif _fits_worse(large, small):
        raise FitError(
            "the larger fit has the larger SSE, so smaller is not a special case of it, or a "
            "search found a poor minimum. To choose between other models, use aic"
        )
    else:
        f = ZERO / large.s2
    if not nested and not _shows_nesting(large, small):
        raise FitError(
            "the sums cannot show that each term of smaller is a term of this fit too. If smaller "
            "is a special case of this model, pass nested=True. If it is not, use aic"
        )
    return Comparison(nan, df, nan) if f is None else Comparison(float(f), df, large.tail(f, df))


def _fits_worse(large: Analysis, small: Analysis) -> bool:
    """Whether the larger fit's SSE is above the smaller's by more than rounding could put it."""
    sse = large.solution.sse
    excess = sse - small.solution.sse
    rounding_ss = large.rounding.ss + small.rounding.ss
    # Rounding moves √SSE by up to √rounding_ss, and so moves SSE by up to 2·√(rounding_ss·SSE).
    return excess > sse * NEGLIGIBLE and excess * excess > sse * rounding_ss * 4


class _Term:
    """One term's mean, standard deviation and correlations, to compare with another fit's term."""

    def __init__(self, totals: Totals, k: int) -> None:
        self._totals, self._k = totals, k
        weight = totals.total(0, 0)
        self._mean, self._squares = totals.mean(k), totals.centred(k, k)
        self._deviation = (self._squares / weight).root()
        self._rounding = (rounding_ss_of_term(totals, k) / weight).root()
        self._correlations: dict[int, float] = {}
        # How far rounding, of the data or of the result, can move its correlations.
        self.slack = float_info.epsilon + float(self._rounding / (self._deviation or 1))

    def resembles(self, other: "_Term") -> bool:
        """Whether the two have the same mean and standard deviation, to within float rounding."""
        allowed = self._rounding + other._rounding
        gaps = self._mean - other._mean, self._deviation - other._deviation
        return not any(abs(gap) > allowed for gap in gaps)

    def correlation(self, other: "_Term") -> float:
        """Pearson's r with another term of the same fit, or 0 if either is constant."""
        if other._k not in self._correlations:
            product = self._totals.centred(self._k, other._k)
            r = over_root(product, self._squares * other._squares) if product else 0.0
            self._correlations[other._k] = r
        return self._correlations[other._k]


_Pairing = tuple[_Term, _Term]  # A term of the smaller fit, and its partner in the larger.


def _agree(first: _Pairing, second: _Pairing) -> bool:
    """Whether two terms of the smaller fit are correlated just as their partners are."""
    (a, partner_a), (b, partner_b) = first, second
    gap = b.correlation(a) - partner_b.correlation(partner_a)
    return abs(gap) <= a.slack + b.slack + partner_a.slack + partner_b.slack


def _y_of(analysis: Analysis) -> _Term:
    return _Term(analysis.y_totals, analysis.y_totals.terms.y)


def _have_same_points(large: Analysis, small: Analysis) -> bool:
    ours, theirs = small.y_totals, large.y_totals
    gap: Ratio = 1 - ours.total(0, 0) / theirs.total(0, 0)
    return (
        ours.n == theirs.n
        and small.model.known_sigma == large.model.known_sigma
        and gap * gap < EPSILON_SQUARED
        and _y_of(small).resembles(_y_of(large))
    )


def _shows_nesting(large: Analysis, small: Analysis) -> bool:
    """Whether each term of the smaller fit has a partner in the larger with the same totals."""
    if not (large.is_linear and small.is_linear):
        return False
    needed = set(small.solution.fitted)
    if (small.model.fixed_intercept or ZERO) != (large.model.fixed_intercept or ZERO):
        needed.add(0)  # The larger fit needs a constant term to make up the difference.
    offered = {large.terms[k]: _Term(large.model.totals, k) for k in large.solution.fitted}
    y, our_names = (_y_of(small), _y_of(large)), small.terms
    candidates = {}
    for k in sorted(needed):
        term = _Term(small.model.totals, k)
        names = sorted(offered, key=our_names[k].__ne__)  # A term of the same name is tried first.
        partners = [offered[name] for name in names]
        candidates[term] = [p for p in partners if _agree(y, (term, p)) and term.resembles(p)]
    return _can_pair(candidates, count(_TRIES_PER_TERM * len(needed), -1))


def _can_pair(candidates: dict[_Term, list[_Term]], tries_left: Iterator[int]) -> bool:
    """Whether each term can have a partner of its own, such that all their correlations agree."""
    if not candidates:
        return True
    term = min(candidates, key=lambda term: len(candidates[term]))
    for partner in candidates[term]:
        if next(tries_left) <= 0:
            break
        rest = {
            other: [p for p in partners if p is not partner and _agree((term, partner), (other, p))]
            for other, partners in candidates.items()
            if other is not term
        }
        if _can_pair(rest, tries_left):
            return True
    return False
