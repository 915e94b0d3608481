"""Least squares in y itself for y = e^η, where η is a line: by refitting the line.

Near μ = e^η, a small change d in η changes the curve by μ·d. So the best change is the
line through (y − μ)/μ with weights (μ/σ)². Each round fits that line exactly, and halves a
step that goes too far. The last line, through η + (y − μ)/μ, has the SSE and the
covariance of the curve.
"""

from collections.abc import Sequence
from math import copysign, exp, frexp, ldexp, log, sqrt
from operator import mul, truediv

from ._exact.ratio import Ratio
from ._fast.vectors import Vector, at_least, extremes, formula, function
from .errors import FitError, SingularError
from .fitting import fit_line
from .results.polynomial import LineFit
from .solution.model import Model

_MOST_ROUNDS = 500
_CLOSE = 1e-12  # an error in η this small ends the search
_POOR = 0.1  # of Σwy², left unexplained
_RISES = [sign * 2.0**k for sign in (1, -1) for k in range(9)]
_LEAST = 2.0**-200  # of μ, beside the largest y: there it has no say, but keeps its point


def least_squares_in_y(x: Vector, y: Vector, sigma: Vector | None) -> tuple[LineFit, int]:
    """The last line, and the sign of the curve."""
    low, high = extremes(x) if len(x) else (0, 0)
    if low == high:
        fit_line(x, y)  # which says what is lacking

    # Bring x between 0 and 1, and the largest y and the smallest σ near 1.
    u = formula(lambda v: (v - low) / (high - low) * 1.0, x)
    least, most = extremes(y)
    sign, y_bits = (1 if most >= -least else -1), frexp(max(most, -least))[1] - 1
    sigma_bits = 0 if sigma is None else frexp(extremes(sigma)[0])[1] - 1
    sigma = None if sigma is None else _scaled(sigma, 1, sigma_bits)
    points = _Points(u, _scaled(y, sign, y_bits), sigma)

    found = _search(points, points.start())
    if (least or most) and (not found or found[0] > _POOR):
        # Noisy points can have several valleys. Search again, from the best of a survey.
        unexplained, flip, *start = min(map(points.best_with_rise, _RISES))
        if not found or unexplained < found[0] * (1 - 1e-9):
            points, sign = _Points(u, _scaled(points.y, int(flip), 0), sigma), sign * int(flip)
            found = _search(points, start)
    if not found:
        raise FitError(
            "the fit does not converge: no one curve is best, as when a spike at one end fits "
            "better than any other. Check the data, or try another model"
        )

    eta, d, w = points.linearized(*found[1])
    line = fit_line(x, formula(lambda eta, d: eta + d + y_bits * log(2), eta, d), weights=w)
    unit = Ratio(4 ** max(y_bits - sigma_bits, 0), 4 ** max(sigma_bits - y_bits, 0))
    return LineFit(
        Model(line._model.totals.reweighted(unit), 1, known_sigma=sigma is not None)
    ), sign


def _scaled(values: Vector, sign: int, bits: int) -> Vector:
    unit = ldexp(sign, bits)
    return formula(lambda v: v / unit, values)


class _Points:
    def __init__(self, u: Vector, y: Vector, sigma: Vector | None) -> None:
        self.u, self.y, self.sigma = u, y, sigma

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

    def best_with_rise(self, rise: float) -> tuple[float, float, float, float]:
        """For the best curve of this shape: the share left unexplained, sign, level and rise."""
        top = max(rise, 0)
        shape = function(exp, formula(lambda u: rise * u - top, self.u))
        fit = fit_line(shape, self.y, sigma=self.sigma, fit_intercept=False)
        return 1 - fit.r_squared, copysign(1, fit.slope), log(abs(fit.slope) or 1) - top, rise

    def linearized(self, level: float, rise: float) -> tuple[Vector, Vector, Vector]:
        """η = level + rise·u; then (y − μ)/μ, and its weights."""
        eta = formula(lambda u: level + rise * u, self.u)
        mu = at_least(function(exp, eta), _LEAST)
        return eta, formula(lambda y, mu: (y - mu) / mu, self.y, mu), self.weights(mu)


class _Round:
    """One η, its SSE, and the best step from it. Raises where the curve is absurd."""

    def __init__(self, points: _Points, level: float, rise: float) -> None:
        _, d, w = points.linearized(level, rise)
        change = fit_line(points.u, d, weights=w)
        if change.unscaled_covariance[1][1] > _LEAST**-0.7:
            raise SingularError("one point has all the weight, so that even _LEAST has a say")
        sums = change.sums
        self.at, self.step = (level, rise), change.coefficients
        self.size = sum(map(abs, self.step)) / (1 + abs(rise))
        self.sse, self._weight = float(sums.sum_yy), float(sums.total())
        self.unexplained = self.sse / (self.sse + self._weight)  # at the best η, that is Σwy²
        self._pull = float(sums.sum_y), float(sums.sum_xy)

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


def _search(points: _Points, start: Sequence[float]) -> tuple[float, Sequence[float]] | None:
    """The share of Σwy² left unexplained; and an η that the last line's step will finish."""
    now, share = _round(points, *start), 1.0  # of the step
    for _ in range(_MOST_ROUNDS):
        if now is None or share < 1e-12:
            break
        if now.size < _CLOSE or (now.size < 30 * _CLOSE and share < 0.1):  # only rounding is left
            return now.unexplained, now.at
        share = min(share, 1 / now.size)
        trial = _round(points, *now.stepped(share))
        if trial is None or not now.is_bettered_by(trial):
            share /= 2
            continue
        # The descent that is left shows how fast the steps close in, and how far to step next.
        left = trial.descent(now.step) / (now.descent(now.step) or 1)
        rate = max(trial.size / now.size, abs(1 - (1 - left) / share))
        if trial.size < 1e-8 and trial.size * rate < _CLOSE:
            return trial.unexplained, trial.stepped(1)
        now, share = trial, min(share / max(1 - left, 0.5), 2)
    return None
