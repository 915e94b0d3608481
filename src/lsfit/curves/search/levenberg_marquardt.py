"""The damped search: from a start, down to a minimum of SSE. It has two stages.

1. Far from the minimum, the Gauss–Newton step may be absurd. `_descend` damps it until SSE falls
   (the Levenberg–Marquardt method).
2. Near the minimum SSE is flat to within rounding, while half the digits of the parameters are
   still wrong. `_refine` takes undamped steps, and judges them by their size instead.

A *scaled* parameter is counted in units that give its column of derivatives the norm 1. The *step
length* is the multiple of a step that is taken.
"""

from collections.abc import Callable
from math import dist, hypot, sqrt
from operator import mul

from ..input.vectors import dot
from .linearization import Linearization, Trial
from .problem import Problem, Stop
from .qr import QR

# The relative tolerance on the next step of each parameter. Users are promised 1e-8, but where
# convergence is slow, the distance left is many times the next step.
TOLERANCE = 1e-10

_FIRST_DAMPING = 1e-3  # Marquardt's λ, for derivatives that are scaled to length 1
_LEAST_DAMPING = 1e-300  # It must stay above 0, or multiplying could not raise it again.
_MOST_DAMPING = 1e16  # Past this, a step changes the residuals by less than their rounding.
# The damping is multiplied by this after a step that lowered SSE as much as was predicted.
_EASING = 0.1
_VISIBLE_REDUCTION = 1e-12  # This relative reduction of SSE stands clear of its rounding.
_PROBE = 0.1  # A step's curvature is measured at this step length.
_MOST_CURVATURE = 0.75  # This limits acceleration over velocity, as Transtrum and Sethna advise.
_PROGRESS = 0.9  # A step has shrunk if it is below this fraction of the smallest so far.
# The second stage ends after this many rounds in which the step has not shrunk: a few if rounding
# explains that, and else many more, as steps shrink by fits and starts where residuals are large.
_IDLE_IN_ROUNDING, _MOST_IDLE = 3, 25
_TINY = 1e-5  # as a step length; and as ‖Qᵀr‖ over ‖r‖, which predicts a reduction of 1e-10
_MOST_STRETCH = 4  # One round lengthens the steps, or cuts a failed one, by at most this factor.
_NUDGE = 1e-3  # To test a minimum, the residuals are changed by this fraction of their norm.
_LEAST_NUDGE = 10  # That change is at least this many times one that rounding would just hide.


Linearize = Callable[[Trial], Linearization]


def minimize(
    problem: Problem, linearize: Linearize, start: Trial, tolerance: float, *, cautious: bool
) -> tuple[Linearization, Stop]:
    """Where the search ends, and why.

    A cautious search is slow to change any parameter by many times its own size.
    """
    now, damping = linearize(start), _FIRST_DAMPING
    while not (stop := problem.interruption(now)):
        if now.is_flat or not (lower := _descend(problem, now, damping, cautious)):
            return _refine(problem, linearize, now, tolerance)
        trial, damping = lower
        del now  # Its columns are freed before the next ones are made, which saves memory and time.
        now, damping = linearize(trial), max(damping, _LEAST_DAMPING)
    return now, stop


def _descend(
    problem: Problem, now: Linearization, damping: float, cautious: bool
) -> tuple[Trial, float] | None:
    """A better trial, and the damping to go on with. None if no damping gives a better one.

    The *velocity* v minimizes |r − Jv|² + λ|Dv|², for the residuals r, the scaled derivatives J,
    the damping λ and the penalties D. The step is v, bent to follow a curve in SSE's contours.
    """
    penalties, zeros = _penalties(now, cautious), [0.0] * len(now.projection)
    residual_norm, failures = now.trial.residual_norm, 0
    while damping < _MOST_DAMPING:
        damped = now.qr.with_diagonal_below([sqrt(damping) * penalty for penalty in penalties])
        velocity = damped.fit(now.projection + zeros)
        unfitted = dist(now.projection, now.qr.times(velocity))
        # The reductions are relative to SSE, as in MINPACK.
        predicted = (now.projected_norm / residual_norm) ** 2 - (unfitted / residual_norm) ** 2
        if predicted < _VISIBLE_REDUCTION and not failures and damping > _LEAST_DAMPING:
            damping *= _EASING  # Such a step would fail only for being too short.
            continue
        trial = _bent_trial(problem, now, damped, velocity, penalties)
        if trial and trial.residual_norm < residual_norm:
            actual = 1 - (trial.residual_norm / residual_norm) ** 2
            ratio = actual / predicted if actual < predicted else 1.0
            # Nielsen's rule: λ doubles if SSE hardly fell, stays if it fell by half of what
            # was predicted, and drops if it fell by all of that.
            return trial, damping * max(1 - (2 * ratio - 1) ** 3, _EASING)
        failures += 1
        # Each failure in a row doubles the factor by which λ grows, as in Nielsen's rule.
        damping *= 2**failures
    return None


def _penalties(now: Linearization, cautious: bool) -> list[float]:
    """How strongly each scaled parameter is damped.

    Marquardt damps them all alike. But then a parameter with little effect takes huge steps,
    often onto a plateau, from which there is no way back. So caution makes a change by the
    parameter's own size cost at least as much as a change of f by the whole residual norm.
    """
    effects = [abs(value) * length for value, length in zip(now.trial.parameters, now.qr.lengths)]
    return [
        max(now.trial.residual_norm / effect, 1) if cautious and effect else 1 for effect in effects
    ]


def _bent_trial(
    problem: Problem, now: Linearization, damped: QR, velocity: list[float], penalties: list[float]
) -> Trial | None:
    """The model after the step v + a/2, or None if that bends too sharply to be trusted.

    The *acceleration* a is the damped fit that cancels f″, the second derivative of f along v.
    This is the geodesic acceleration of Transtrum and Sethna (2012).
    """
    qr = now.qr
    probe = problem.trial_after(now.trial, qr.unscaled(velocity), _PROBE)
    if probe is None:
        return None
    # By Taylor's theorem, the residuals after the step h·v are r − h·Jv − h²/2·f″.
    parts = zip(qr.project(probe.residuals), now.projection, qr.times(velocity))
    minus_second = [2 * (at_probe - r + _PROBE * jv) / _PROBE**2 for at_probe, r, jv in parts]
    acceleration = damped.fit(minus_second + [0.0] * len(velocity))
    curvature, speed = (hypot(*map(mul, v, penalties)) for v in (acceleration, velocity))
    if not curvature <= _MOST_CURVATURE * speed:
        return None
    step = [v + a / 2 for v, a in zip(velocity, acceleration)]
    return problem.trial_after(now.trial, qr.unscaled(step))


def _refine(
    problem: Problem, linearize: Linearize, now: Linearization, tolerance: float
) -> tuple[Linearization, Stop]:
    """Take Gauss–Newton steps until they are negligible, or stop shrinking."""
    best, least = now, now.step_over_negligible(tolerance)
    idle_rounds, step_length = 0, 1.0
    while not (stop := problem.interruption(now)):
        if least <= 1:
            return best, Stop.CONVERGED
        if idle_rounds >= _IDLE_IN_ROUNDING and best.step_is_rounding():
            return best, Stop.ROUNDING
        if idle_rounds == _MOST_IDLE:
            # If even a tiny part of a tiny step raises SSE, f has noise, as a solver's values do.
            is_noise = (
                step_length < _TINY and best.projected_norm < _TINY * best.trial.residual_norm
            )
            return best, Stop.ROUNDING if is_noise else Stop.STUCK
        idle_rounds += 1
        trial = problem.trial_after(now.trial, now.step, step_length)
        # A step may overshoot, and the next one mend that. But it is refused if it raises SSE
        # by more than the linear fit predicted that it would lower it.
        if (
            trial is None
            or trial.residual_norm
            > hypot(now.trial.residual_norm, now.projected_norm) + now.rounding
        ):
            step_length /= _MOST_STRETCH
            continue
        after = linearize(trial)
        now, step_length = after, step_length * _stretch(now, after)
        size = now.step_over_negligible(tolerance)
        if size < _PROGRESS * least:
            best, least, idle_rounds = now, size, 0
    return now, stop


def _stretch(before: Linearization, after: Linearization) -> float:
    """The multiple of the last step that would have reached the lowest point along it.

    Where the residuals are large, full steps fall short, or overshoot, round after round. The
    slopes of SSE before and after a step show by how much (the secant method).
    """
    if not before.projected_norm:
        return 1.0
    direction = [
        step * length / before.projected_norm for step, length in zip(before.step, after.qr.lengths)
    ]
    slope_ratio = dot(after.qr.times(direction), after.projection) / before.projected_norm
    return 1 / max(1 / _MOST_STRETCH, 1 - slope_ratio)


def lower_neighbour(problem: Problem, now: Linearization) -> Trial | None:
    """A better trial close by, or None if there is none.

    This tests a supposed minimum, since the Gauss–Newton step is zero on a peak or a saddle too.
    """
    residual_norm = now.trial.residual_norm
    # Where the step is zero, changing the residuals by d changes their norm by about d² / norm.
    nudge = max(_NUDGE * residual_norm, _LEAST_NUDGE * sqrt(residual_norm) * sqrt(now.rounding))
    for direction in now.qr.inverse:
        trial = problem.trial_after(now.trial, now.qr.unscaled(direction), nudge)
        if trial and trial.residual_norm < residual_norm - now.rounding:
            return trial
    return None
