"""Least squares in y itself for y = e^η, where η is a line: by refitting the line.

Near μ = e^η, a small change d in η changes the curve by μ·d. So the best change is the
line through (y − μ)/μ with weights (μ/σ)². Each round fits that line exactly, and halves a
step that goes too far. The last line, through η + (y − μ)/μ, has the SSE and the
covariance of the curve.
"""

from math import exp, frexp, ldexp, log, sqrt
from typing import NamedTuple

from ._exact.ratio import Ratio
from ._fast.vectors import Vector, at_least, extremes, formula, function
from .errors import FitError, SingularError
from .fitting import fit_line
from .results.polynomial import LineFit
from .solution.model import Model

_MOST_ROUNDS = 500
_CLOSE = 1e-12  # a change in η this small ends the search
_LEAST = 2.0**-200  # of μ, beside the largest y: there it has no say, but keeps its point


class _Round(NamedTuple):
    """η = level + rise·u, and the best change from there."""

    level: float
    rise: float
    change: LineFit

    @property
    def sse(self) -> float:
        return float(self.change.sums.sum_yy)

    def descent(self, level: float, rise: float) -> float:
        """How steeply SSE falls in that direction."""
        sums = self.change.sums
        return level * float(sums.sum_y) + rise * float(sums.sum_xy)


def least_squares_in_y(x: Vector, y: Vector, sigma: Vector | None) -> tuple[LineFit, int]:
    """The last line, and the sign of the curve."""
    low, high = extremes(x) if len(x) else (0, 0)
    if low == high:
        fit_line(x, y)  # which says what is lacking

    # Bring x between 0 and 1, and the largest y and the smallest σ near 1.
    u = formula(lambda v: (v - low) / (high - low), x)
    u = [*map(float, u)] if isinstance(u, list) else u
    least, most = extremes(y)
    sign, y_bits = (1 if most >= -least else -1), frexp(max(most, -least))[1] - 1
    y = _scaled(y, sign, y_bits)
    sigma_bits = 0 if sigma is None else frexp(extremes(sigma)[0])[1]
    s = formula(lambda v: 0 * v + 1, y) if sigma is None else _scaled(sigma, 1, sigma_bits)

    def linearized(level: float, rise: float) -> tuple[Vector, Vector, Vector]:
        eta = formula(lambda u: level + rise * u, u)
        mu = at_least(function(exp, eta), _LEAST)
        return eta, formula(lambda y, mu: (y - mu) / mu, y, mu), formula(_weight, mu, s)

    def round_at(level: float, rise: float) -> _Round | None:
        try:
            _, d, w = linearized(level, rise)
            return _Round(level, rise, fit_line(u, d, weights=w))
        except (OverflowError, FitError):
            return None

    now, share = round_at(*_start(u, y, s)) or round_at(0, 0), 1.0
    for _ in range(_MOST_ROUNDS):
        if now is None or share < 1e-12:
            break
        step = now.change.coefficients
        size = (abs(step[0]) + abs(step[1])) / (1 + abs(now.rise))
        if size < _CLOSE or (size < 30 * _CLOSE and share < 0.1):  # or only rounding is left
            eta, d, w = linearized(now.level, now.rise)
            line = fit_line(x, formula(lambda eta, d: eta + d + y_bits * log(2), eta, d), weights=w)
            unit = Ratio(4 ** max(y_bits - sigma_bits, 0), 4 ** max(sigma_bits - y_bits, 0))
            totals = line._model.totals.reweighted(unit)
            return LineFit(Model(totals, 1, known_sigma=sigma is not None)), sign
        share = min(share, 1 / max(size, 1))
        trial = round_at(now.level + share * step[0], now.rise + share * step[1])
        if trial and _is_better(trial, now):
            now, share = trial, min(2 * share, 1)
        else:
            share /= 2
    raise FitError(
        "the fit does not converge: no one curve is best, as when all but one y are 0. "
        "Check the data, or try another model"
    )


def _is_better(trial: _Round, now: _Round) -> bool:
    """SSE has not risen, and the step has not gone far up the other side of the valley."""
    step = now.change.coefficients
    rounding = 1e-13 * sqrt(now.sse * (now.sse + float(now.change.sums.total())))
    return trial.sse <= now.sse + rounding and trial.descent(*step) > -now.descent(*step) / 2


def _start(u: Vector, y: Vector, s: Vector) -> tuple[float, ...]:
    """The line through ln y with weights (y/σ)², over the positive y."""
    weights = formula(_weight, at_least(y, 0.0), s)
    try:
        return fit_line(u, function(log, at_least(y, _LEAST)), weights=weights).coefficients
    except SingularError:
        return 0, 0


def _weight(mu: Vector, s: Vector) -> Vector:
    return (mu / s) * (mu / s)


def _scaled(values: Vector, sign: int, bits: int) -> Vector:
    unit = ldexp(sign, bits - 1)
    return formula(lambda v: v / unit / 2, values)
