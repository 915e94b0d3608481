"""Least squares in y itself for y = ±e^η, where η is a line in x. It needs no guess.

The search is the usual one, with known derivatives: near μ = e^η, a small change d in η changes
the curve by μ·d. So the linear fit of the derivatives is the line through (y − μ)/μ with weights
(μ/σ)². With η added to its points, that line has the parameters, SSE and covariance of the curve.

During the search η = level + rate·u. Here u is x in units of its range, and is measured from the
end that has more of the weight, so that level and rate stay distinct even on a steep curve.

Several minima are found by a *scan* of rates of every size.
A *spike* is a curve so steep that it is nearly 0 at every x but the first or the last.
"""

from math import frexp, inf, ldexp, log, log2, sqrt
from operator import mul, neg
from sys import float_info
from typing import NamedTuple

from ..._exact.ratio import to_ratio
from ..._exact.terms import LINE
from ..._exact.totals import Totals
from ..._exact.transforms import reweighted, shifted
from ..._input.columns import Source
from ..._input.points import Points
from ..._vectors import Vector, elementwise, extremes, formula, norm, without_warnings
from ...errors import FitError, SingularError
from ...fitting import fit_line
from ...solution.model import Model
from ...sums import accumulate
from ..input.vectors import at_least, dot, least_positive, weighted
from .levenberg_marquardt import TOLERANCE, minimize
from .linearization import Derivative, Linearization, Trial
from .problem import Problem
from .qr import QR

_LINEAR_STEP = 1e-3  # e^η is linear in a change of η this small, to within 0.05% of the change.

# Where the curve is below this fraction of the largest y/σ, the final fit raises it to that.
# The point then has no influence, but keeps a weight above 0, and so its place in n and SSE.
_LOWEST = 2.0**-200
# A rate is determined if a unit of it changes the curve by this fraction of the largest y/σ. The
# square of this is far above _LOWEST, so the points that were raised to that cannot pull the line.
_LEAST_EFFECT = 2.0**-70
_MOST_INFLATION = 1e12  # Past this, floats would leave a step of the search under 4 digits.

# Another minimum may be lower if the first leaves this fraction of Σwy² unexplained, or if the
# standard error of its rate is this fraction of the rate (or of 1, for a rate near 0).
_POOR_FIT, _VAGUE_RATE = 0.1, 0.05
_SPIKE = 30  # A curve that falls by e³⁰ from one point to the next is as good as a spike.
_LEAST_GAP = 1e-12  # The scan takes x that are closer than this, in units of u, as one.
# A rate is searched from if it explains this fraction of what the best one does.
_WORTH_SEARCHING = 0.5
_SCAN_ROUNDING = 1e-12  # The fraction of Σwy² that a scanned rate explains is good to this.


def least_squares_in_y(x: Vector, y: Vector, sigma: Vector | None) -> tuple[Model, int]:
    """The exact weighted line at the minimum, and the sign of the curve."""
    low, high = extremes(x) if len(x) else (0, 0)
    if low == high:
        fit_line(x, y)  # This raises the error for too few distinct x.
    if high - low == inf:
        raise FitError("the range of x is past the range of floats: rescale x")
    with without_warnings():
        points = _Points(x, y, sigma, low, high)
        found = _lowest_minimum(points) if points.length else None
        if found is None:
            raise FitError(
                "the fit does not converge: no one curve is best, as when a spike at one end fits "
                "better than any other. Check the data, or try another model"
            )
    model = Model(found.curve.line_totals(x, found.trial), 1, known_sigma=sigma is not None)
    try:
        model.solve(model.fitted)
    except SingularError:
        fit_line(x, y)  # This raises if the x themselves differ only by rounding.
        raise SingularError(
            "the curve is so steep that one x has nearly all the weight, and x is too far from 0 "
            f"for the others to count: subtract an offset, such as {float(low):.10g}, from x"
        ) from None
    return model, found.curve.sign


class _Points:
    """The points, with y and y/σ scaled by powers of two so that the largest of each is near 1."""

    def __init__(self, x: Vector, y: Vector, sigma: Vector | None, low: float, high: float) -> None:
        # Ints and decimals are subtracted exactly, and only then does the 1.0 make them floats.
        self.from_low = formula(lambda x: (x - low) / (high - low) * 1.0, x)
        self.from_high = formula(lambda x: (x - high) / (high - low) * 1.0, x)
        self.y, self.unit_of_y = _scaled(y)
        self._root_weights, unit = None, to_ratio(self.unit_of_y)
        if sigma is not None:
            unit_of_sigma = _power_of_two_below(extremes(sigma)[0])
            inverses = formula(lambda sigma: unit_of_sigma / sigma, sigma)
            _, unit_of_ratio = _scaled(formula(mul, self.y, inverses))
            self._root_weights = formula(lambda inverse: inverse / unit_of_ratio, inverses)
            unit *= to_ratio(unit_of_ratio) / to_ratio(unit_of_sigma)
        self.unit_of_weight = unit * unit
        self.weighted_y = self.weighted(self.y)
        self.length = norm(self.weighted_y)

    def weighted(self, vector: Vector) -> Vector:
        """The vector over σ."""
        return weighted(vector, self._root_weights)


def _scaled(vector: Vector) -> tuple[Vector, float]:
    """The vector in units of a power of two near its largest size, and that unit."""
    least, most = extremes(vector)
    unit = _power_of_two_below(max(most, -least))
    return formula(lambda value: value / unit, vector), unit


def _power_of_two_below(value: float) -> float:
    return ldexp(0.5, frexp(value)[1])


class _Exponential(Problem):
    """The curves of one sign. The parameters are level and rate, and the values are μ/σ."""

    def __init__(self, points: _Points, u: Vector, sign: int) -> None:
        super().__init__(
            points.weighted_y if sign > 0 else formula(neg, points.weighted_y), None, 2
        )
        self._points, self._u, self.sign = points, u, sign

    def model(self, parameters: list[float]) -> Vector:
        level, rate = parameters
        return self._points.weighted(
            elementwise("exp", formula(lambda u: level + rate * u, self._u))
        )

    def linearize(self, trial: Trial) -> Linearization:
        by_level, by_rate = trial.values, formula(mul, trial.values, self._u)
        # In a steep curve only small u count, so the rate can change in proportion to its size.
        step_of_rate = _LINEAR_STEP * (1 + abs(trial.parameters[1]))
        derivatives = [
            Derivative(by_level, by_level, float_info.epsilon, _LINEAR_STEP),
            Derivative(by_rate, by_rate, float_info.epsilon, step_of_rate),
        ]
        return Linearization(trial, derivatives, float_info.epsilon * self._points.length)

    def line_totals(self, x: Vector, trial: Trial) -> Totals:
        """The totals of the points (x, η + (y − μ)/μ) with weights (μ/σ)², in the user's units."""
        (level, rate), points = trial.parameters, self._points
        mu = at_least(trial.values, _LOWEST)
        line_y = formula(lambda u, y, mu: rate * u + (y - mu) / mu, self._u, self.y, mu)
        rows = Points([Source(x, "x"), Source(line_y, "y")], formula(mul, mu, mu), "raise")
        totals = reweighted(accumulate(LINE, rows.with_arrays()), points.unit_of_weight)
        # The level is added to the totals, exactly, since adding it to each point would round.
        return shifted(totals, {LINE.y: -to_ratio(level) - to_ratio(log(points.unit_of_y))})


class _Start(NamedTuple):
    """The curve sign·e^(level + rate·u), from which a search begins."""

    u: Vector
    sign: int
    level: float
    rate: float


class _LocalMinimum(NamedTuple):
    """A minimum that a search found."""

    curve: _Exponential
    trial: Trial
    explained: float  # the fraction of Σwy² that the curve explains
    stderr_of_rate: float


def _lowest_minimum(points: _Points) -> _LocalMinimum | None:
    """The lowest minimum, or None if no curve is best.

    Noisy points can have several minima. If the first one found leaves any doubt, scan the rates,
    and search from each rate that fits better than its neighbours.
    """
    best = _search(points, _start_from_logarithms(points))
    if best and _is_beyond_doubt(best):
        return best
    scan = [_best_at_rate(points, rate) for rate in _rates(points)]
    most = max(explained for explained, _ in scan)
    for (before, _), (explained, start), (after, _) in zip(scan, scan[1:], scan[2:]):
        if before < explained >= after and explained >= _WORTH_SEARCHING * most:
            found = _search(points, start)
            if found and (best is None or found.trial.residual_norm < best.trial.residual_norm):
                best = found
    # The scan ends in a spike on each side. If one of those fits best, there is no minimum.
    return best if best and best.explained > most - _SCAN_ROUNDING else None


def _search(points: _Points, start: _Start) -> _LocalMinimum | None:
    """The minimum that this start leads to, if it leads to one."""
    curve = _Exponential(points, start.u, start.sign)
    trial = curve.trial([start.level, start.rate])
    if trial is None:
        return None
    end, stop = minimize(curve, curve.linearize, trial, TOLERANCE, cautious=False)
    # How much a unit of the rate changes the curve, beyond what the level can undo.
    effect_of_rate = norm(end.derivatives[1].weighted) / end.inflations[1]
    is_determined = effect_of_rate > _LEAST_EFFECT and max(end.inflations) < _MOST_INFLATION
    if not (stop.has_settled and is_determined):
        return None
    # The level and the rate use up 2 degrees of freedom.
    residual_norm, freedom = end.trial.residual_norm, max(len(start.u) - 2, 1)
    explained = 1 - (residual_norm / points.length) ** 2
    return _LocalMinimum(
        curve, end.trial, explained, residual_norm / sqrt(freedom) / effect_of_rate
    )


def _is_beyond_doubt(found: _LocalMinimum) -> bool:
    """Whether it fits too well, and is too sharply defined, for another minimum to be lower."""
    _, rate = found.trial.parameters
    is_sharp = found.stderr_of_rate < _VAGUE_RATE * max(abs(rate), 1)
    return is_sharp and 1 - found.explained < _POOR_FIT


def _start_from_logarithms(points: _Points) -> _Start:
    """The line through ln |y| with weights (y/σ)², over the y that have the sign of the largest."""
    sign = 1 if sum(extremes(points.weighted_y)) >= 0 else -1
    y = at_least(points.y if sign > 0 else formula(neg, points.y), 0.0)
    root_weights = points.weighted(y)
    ln_y = elementwise("log", at_least(y, float_info.min))  # A y of 0 has no weight anyway.
    weights = formula(mul, root_weights, root_weights)
    is_nearer_low = dot(weights, points.from_low) < -dot(weights, points.from_high)
    u = points.from_low if is_nearer_low else points.from_high
    line = QR([root_weights, formula(mul, root_weights, u)])
    return _Start(u, sign, *line.fit(formula(mul, root_weights, ln_y)))


def _rates(points: _Points) -> list[float]:
    """The rates for the scan, which are powers of two of both signs.

    They run from a spike at the least x to a spike at the greatest.
    """

    def up_to_a_spike(distances: Vector) -> list[float]:
        gap = max(least_positive(distances), _LEAST_GAP)
        return [2.0**k for k in range(int(log2(_SPIKE / gap)) + 1)]

    falling, rising = up_to_a_spike(points.from_low), up_to_a_spike(formula(neg, points.from_high))
    return [-rate for rate in reversed(falling)] + rising


def _best_at_rate(points: _Points, rate: float) -> tuple[float, _Start]:
    """The fraction of Σwy² that the best curve of this rate explains, and that curve."""
    u = points.from_high if rate > 0 else points.from_low
    shape = points.weighted(elementwise("exp", formula(lambda u: rate * u, u)))
    length = norm(shape)
    along = dot(shape, points.weighted_y) / length if length else 0.0
    if not along:
        return 0.0, _Start(u, 1, 0.0, rate)
    level = log(abs(along)) - log(length)
    return (along / points.length) ** 2, _Start(u, 1 if along > 0 else -1, level, rate)
