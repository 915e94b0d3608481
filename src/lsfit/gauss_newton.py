"""Least squares in y itself for y = e^η, where η is a line: by refitting the line.

Near μ = e^η, a small change d in η changes the curve by μ·d. So the best change is the
line through (y − μ)/μ with weights (μ/σ)². Each round fits that line exactly, and halves a
step that goes too far. The last line, through η + (y − μ)/μ, has the SSE and the
covariance of the curve.
"""

from collections.abc import Sequence
from math import exp, frexp, ldexp, log, log2, sqrt
from operator import mul, neg, truediv
from typing import NamedTuple, Self

from ._exact.ratio import Ratio
from ._exact.transforms import reweighted
from ._input.vectors import Vector, at_least, extremes, formula, function, listed
from .errors import FitError, SingularError
from .fitting import fit_line
from .results.polynomial import LineFit
from .solution.model import Model

_MOST_ROUNDS = 500
_CLOSE = 1e-12  # an error in η this small ends the search
_POOR = 0.1  # of Σwy², left unexplained
_VAGUE = 0.05  # the standard error of the rise, as a share of it
_LEAST = 2.0**-200  # of μ, beside the largest y: there it has no say, but keeps its point
_LOOSEST = 2.0**140  # (XᵀWX)⁻¹ of the rise; beyond this, even _LEAST has a say


def least_squares_in_y(x: Vector, y: Vector, sigma: Vector | None) -> tuple[LineFit, int]:
    """The last line, and the sign of the curve."""
    low, high = extremes(x) if len(x) else (0, 0)
    if low == high:
        fit_line(x, y)  # which says what is lacking

    # Bring x between 0 and 1, and the largest y and the smallest σ near 1.
    u = formula(lambda v: (v - low) / (high - low) * 1.0, x)
    least, most = extremes(y)
    y_bits = frexp(max(most, -least))[1] - 1
    sigma_bits = 0 if sigma is None else frexp(extremes(sigma)[0])[1] - 1
    sigma = None if sigma is None else _scaled(sigma, sigma_bits)
    points = _Points(u, _scaled(y, y_bits), sigma)

    best = _best(points) if least or most else None
    if best is None:
        raise FitError(
            "the fit does not converge: no one curve is best, as when a spike at one end fits "
            "better than any other. Check the data, or try another model"
        )

    eta, d, w = best.points.linearized(*best.at)
    line = fit_line(x, formula(lambda eta, d: eta + d + y_bits * log(2), eta, d), weights=w)
    unit = Ratio(4 ** max(y_bits - sigma_bits, 0), 4 ** max(sigma_bits - y_bits, 0))
    model = Model(reweighted(line._analysis.model.totals, unit), 1, known_sigma=sigma is not None)
    return LineFit(model), best.points.sign


def _scaled(values: Vector, bits: int) -> Vector:
    unit = ldexp(1, bits)
    return formula(lambda v: v / unit, values)


class _Points(NamedTuple):
    u: Vector
    y: Vector
    sigma: Vector | None
    sign: int = 1  # -1 if y was negated, as e^η is positive

    def with_sign_of(self, amplitude: float) -> Self:
        return self._replace(y=formula(neg, self.y), sign=-1) if amplitude < 0 else self

    def weights(self, mu: Vector) -> Vector:
        ratios = mu if self.sigma is None else formula(truediv, mu, self.sigma)
        return formula(mul, ratios, ratios)

    def start(self) -> tuple[float, ...]:
        """The line through ln y with weights (y/σ)², over the positive y."""
        ln_y, weights = function(log, at_least(self.y, _LEAST)), self.weights(at_least(self.y, 0.0))
        try:
            return fit_line(self.u, ln_y, weights=weights).coefficients
        except SingularError:
            return 0, 0

    def rises(self) -> list[float]:
        """From a spike at the first x to one at the last."""
        inner = [u for u in listed(self.u) if 0 < u < 1] or [0.5]
        falls, climbs = (int(log2(30 / max(gap, 1e-12))) for gap in (min(inner), 1 - max(inner)))
        return [-(2.0**k) for k in range(falls, -1, -1)] + [2.0**k for k in range(climbs + 1)]

    def shape_fit(self, rise: float) -> tuple[float, float, tuple[float, float]]:
        """The best curve of this rise: the share of Σwy² that it leaves, its amplitude, its η."""
        top = max(rise, 0)
        shape = function(exp, formula(lambda u: rise * u - top, self.u))
        fit = fit_line(shape, self.y, sigma=self.sigma, fit_intercept=False)
        return 1 - fit.r_squared, fit.slope, (log(abs(fit.slope) or 1) - top, rise)

    def linearized(self, level: float, rise: float) -> tuple[Vector, Vector, Vector]:
        """η = level + rise·u; then (y − μ)/μ, and its weights."""
        eta = formula(lambda u: level + rise * u, self.u)
        mu = at_least(function(exp, eta), _LEAST)
        return eta, formula(lambda y, mu: (y - mu) / mu, self.y, mu), self.weights(mu)


class _Round:
    """One η, its SSE, and the best step from it. Raises where the curve is absurd."""

    def __init__(self, points: _Points, level: float, rise: float) -> None:
        self.points = points
        _, d, w = points.linearized(level, rise)
        change = fit_line(points.u, d, weights=w)
        if change.unscaled_covariance[1][1] > _LOOSEST:
            raise SingularError("one point has all the weight")
        sums = change.sums
        self.at: Sequence[float] = level, rise
        self.step = change.coefficients
        self.size = sum(map(abs, self.step)) / (1 + abs(rise))
        self.sse, self._weight = float(sums.sum_yy), float(sums.total())
        self.unexplained = self.sse / (self.sse + self._weight)  # at the best η, that is Σwy²
        self._change = change
        self._pull = float(sums.sum_y), float(sums.sum_xy)

    def is_beyond_doubt(self) -> bool:
        """Whether it fits too well, and is too sharply defined, for another valley to be deeper."""
        is_vague = self._change.slope_stderr > _VAGUE * max(abs(self.at[1]), 1)
        return self.unexplained < _POOR and not is_vague

    def stepped(self, share: float) -> list[float]:
        return [value + share * step for value, step in zip(self.at, self.step)]

    def descent(self, step: tuple[float, ...]) -> float:
        """How steeply SSE falls in that direction."""
        return self._pull[0] * step[0] + self._pull[1] * step[1]

    def is_bettered_by(self, trial: "_Round") -> bool:
        """SSE has not risen, and the step has not gone far up the other side of the valley."""
        rounding = 1e-13 * sqrt(self.sse * (self.sse + self._weight))
        is_lower = trial.sse <= self.sse + rounding
        return is_lower and trial.descent(self.step) > -self.descent(self.step) / 2


def _round(points: _Points, *at: float) -> _Round | None:
    try:
        return _Round(points, *at)
    except (OverflowError, FitError):
        return None


def _best(points: _Points) -> _Round | None:
    """Noisy points can have several valleys. If in doubt, search each that a survey finds."""
    usual = points.with_sign_of(sum(extremes(points.y)))
    first = _search(usual, usual.start())
    if first and first.is_beyond_doubt():
        return first
    survey = [*map(points.shape_fit, points.rises())]
    found = [first]
    for before, (unexplained, amplitude, start), after in zip(survey, survey[1:], survey[2:]):
        if before[0] > unexplained <= after[0]:
            found.append(_search(points.with_sign_of(amplitude), start))
    best = min(filter(None, found), key=lambda valley: valley.unexplained, default=None)
    return best if best and best.unexplained < min(survey)[0] + 1e-12 else None


def _search(points: _Points, start: Sequence[float]) -> _Round | None:
    """The bottom of the valley, or near enough for the last line's own step to reach it."""
    now, share = _round(points, *start), 1.0  # of the step
    for _ in range(_MOST_ROUNDS):
        if now is None or share < 1e-12:
            break
        if now.size < _CLOSE or (now.size < 30 * _CLOSE and share < 0.1):  # only rounding is left
            return now
        share = min(share, 1 / now.size)
        trial = _round(points, *now.stepped(share))
        if trial is None or not now.is_bettered_by(trial):
            share /= 2
            continue
        # The descent that is left shows how fast the steps close in, and how far to step next.
        left = trial.descent(now.step) / (now.descent(now.step) or 1)
        rate = max(trial.size / now.size, abs(1 - (1 - left) / share))
        if trial.size < 1e-8 and trial.size * rate < _CLOSE:
            trial.at = trial.stepped(1)
            return trial
        now, share = trial, min(share / max(1 - left, 0.5), 2)
    return None
