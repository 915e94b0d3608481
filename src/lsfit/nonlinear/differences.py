"""A user's function as a problem for the search, with derivatives from differences.

The step of a difference must be large enough to rise above the rounding of f, and small enough
for f to be nearly linear. The size of a parameter says little about either: the centre of a
narrow peak may be a Unix time, and a guess may be 0. So steps are chosen by their effect on f.

Here f is the vector of the function's values at the points, and the *length* of a vector v is
√Σwv². The *effect* of a step is the length of the change that it makes in f. ε is the relative
spacing of floats, 2⁻⁵².
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import frexp, inf, ldexp, sqrt, ulp
from operator import sub
from sys import float_info

from .._input.function import OUT_OF_DOMAIN
from .._input.vectors import Vector, extremes, norm
from ..solution.derivatives import central_difference, derivatives, extrapolated
from .linearization import Derivative, Linearization, Trial
from .observations import Observations

UNRESOLVED = 0.01  # A derivative whose relative error is above this tells nothing.

_EPSILON = float_info.epsilon
# The variation of f is taken as at least this share of f. A smaller share would call for a step
# whose forward difference has under 2 correct digits.
_LEAST_VARIATION = 1e-12
_NEAR_ENOUGH = 30  # A step may miss the effect, or the error, that it aims at by this factor.
_LONGEST_JUMP = 1e4  # One try multiplies or divides a forward step by at most this.
_FORWARD_TRIES = 16  # With the longest jumps, these cover 64 decades.
# A central step is about this many times a forward one. As shares of the distance over which f
# bends, the best steps are about ε^(1/5) and ε^(1/2).
_CENTRAL_OVER_FORWARD = 2.0**14
_CENTRAL_TRIES = 30  # Each multiplies or divides the step by 4, so these cover 18 decades.
_ERROR_GOAL = 1e-10  # This is the relative error that central differences aim to get below.
_LEAST_ERROR_GOAL = 1e-14  # Floats can give little better than this.
_MOST_BEND = 0.5  # The slope on one side may differ from the derivative by this share of it.


class ForwardDifferences:
    """Derivatives to about 8 digits, for one evaluation each: enough to get near the minimum."""

    def __init__(self, points: Observations, guess: Sequence[float]) -> None:
        self._points, self.trial = points, points.trial
        # These steps are only a start: `_derivative` adjusts them by their effect.
        self._steps = [sqrt(_EPSILON) * (abs(value) or 1) for value in guess]
        # The best change of f is the geometric mean of its rounding and its variation. On a large
        # baseline that variation is a small share of f, as the range of y shows.
        low, high = extremes(points.y)
        variation = (high - low) / max(high, -low) if low < high else 1.0
        self._share_of_f = sqrt(_EPSILON * max(min(variation, 1), _LEAST_VARIATION))

    def linearize(self, trial: Trial) -> Linearization:
        size = self._points.length(trial.values) or self._points.length_of_y or 1.0
        found = [self._derivative(trial, k, size) for k in range(len(self._steps))]
        return Linearization(trial, found, _EPSILON * size)

    def _derivative(self, trial: Trial, k: int, size: float) -> Derivative:
        """The derivative by parameter k, from a step that changes f by a set share of its size.

        `size` is √Σw·f², the size of f over all the points.
        """
        points, value, step = self._points, trial.parameters[k], self._steps[k]
        first = None  # If no step has the right effect, the first with any effect is used.
        for _ in range(_FORWARD_TRIES):
            step = (value + step) - value or ulp(value)  # This step can be added without rounding.
            column = points.forward_difference(trial, k, step)
            weighted = None if column is None else points.weighted(column)
            effect = inf if weighted is None else norm(weighted) * abs(step)
            if not effect < inf:
                step /= -_NEAR_ENOUGH  # That left the domain, so try the other side, and nearer.
                continue
            jump = _LONGEST_JUMP
            if effect:
                error, linear_step = _EPSILON * size / effect, _CENTRAL_OVER_FORWARD * abs(step)
                found = Derivative(column, weighted, error, linear_step)
                jump = self._share_of_f * size / effect
                if jump < _NEAR_ENOUGH and (jump > 1 / _NEAR_ENOUGH or abs(step) <= ulp(value)):
                    self._steps[k] = step
                    return found
                first = first or found
            step *= min(max(jump, 1 / _LONGEST_JUMP), _LONGEST_JUMP)
        return first or points.no_derivative(_CENTRAL_OVER_FORWARD * abs(self._steps[k]))


class CentralDifferences:
    """The derivatives of the last linear fit, to 10 digits or more, with their errors measured."""

    def __init__(self, points: Observations, rough: Linearization) -> None:
        """Begin with the steps that `rough`, the result of forward differences, suggests."""
        self._points, self.trial = points, points.trial
        self._goal = _goal_for_errors(rough)
        # A power of two can nearly always be added to a parameter without rounding.
        self._steps = [ldexp(0.5, frexp(derivative.step)[1]) for derivative in rough.derivatives]
        self._errors: list[float] = []
        # These are the parameters at which the errors were last measured.
        self._measured_at = [inf] * len(self._steps)

    def linearize(self, trial: Trial) -> Linearization:
        points = self._points
        rounding = _EPSILON * max(points.length(trial.values), points.length_of_y)
        found = self._with_the_same_steps(trial.parameters) or self._measured(trial, rounding)
        result = _with_measured_rounding(trial, found, rounding)
        # Better derivatives may reveal a correlation that the errors of worse ones hid.
        if (goal := _goal_for_errors(result)) < self._goal / _NEAR_ENOUGH:
            self._goal = goal
            return _with_measured_rounding(trial, self._measured(trial, rounding), rounding)
        return result

    def _measured(self, trial: Trial, rounding: float) -> list[Derivative]:
        """The derivatives, with their steps chosen anew."""
        found = [self._derivative(trial, k, rounding) for k in range(len(self._steps))]
        self._steps, self._errors = [d.step for d in found], [d.error for d in found]
        self._measured_at = trial.parameters
        return found

    def _with_the_same_steps(self, parameters: list[float]) -> list[Derivative] | None:
        """The derivatives from the last steps, with the errors that were measured for those.

        Returns None if the steps must be chosen anew, as when a parameter has moved by more than
        its step.
        """
        points, moves = self._points, map(sub, parameters, self._measured_at)
        if any(abs(move) > step for move, step in zip(moves, self._steps)) or inf in self._errors:
            return None
        try:
            columns = derivatives(points.function, points.x, parameters, self._steps)
        except OUT_OF_DOMAIN:
            return None
        if not sum(map(norm, columns)) < inf:
            return None
        return [*map(Derivative, columns, map(points.weighted, columns), self._errors, self._steps)]

    def _derivative(self, trial: Trial, k: int, rounding: float) -> Derivative:
        """The derivative by parameter k. Shrink the step, and then grow it, while that helps."""
        points, least = self._points, ulp(trial.parameters[k])
        difference = partial(central_difference, points.function, points.x, trial.parameters, k)
        # Each try needs up to three differences, and shares one of them with the next try. So
        # two tries in a row need five, which the cache keeps.
        with_step = partial(self._with_step, lru_cache(maxsize=5)(difference), least, rounding)
        first = max(self._steps[k], least)
        best = with_step(first)
        for factor in (1 / 4, 4):
            step = first
            for _ in range(_CENTRAL_TRIES):
                step *= factor
                if best.error <= self._goal or not least <= step < inf:
                    break
                found = with_step(step)
                # A long step from a plateau may reach the slope beyond its edge, and find steady
                # differences there. But they are the mean of two sides that disagree.
                if found.error < best.error and (
                    factor < 1 or points.bend(trial, k, found, step) < _MOST_BEND
                ):
                    best = found
                    continue
                # Where f multiplies the parameter by something, the product is rounded. That adds
                # an erratic error of about least / step, which fades as the step grows. So an
                # error of that size is no reason to stop growing.
                may_fade = factor > 1 and found.error < _NEAR_ENOUGH * least / step
                if best.error < UNRESOLVED and not may_fade:
                    break
        return best

    def _with_step(
        self, difference: Callable[[float], Vector], least: float, rounding: float, step: float
    ) -> Derivative:
        """The derivative from this step. Its error is its gap from the one with twice the step.

        `least` is the smallest change that the parameter can make as a float, and `rounding` is
        the length of the rounding errors in f.
        """
        points = self._points
        try:
            narrow, middle = difference(step), difference(2 * step)
            column = extrapolated(narrow, middle)
            weighted = points.weighted(column)
            length, gap = norm(weighted), points.distance(narrow, middle)
            if gap > self._goal * length:
                gap = points.distance(column, extrapolated(middle, difference(4 * step)))
            else:
                # Either f is linear, or both differences were rounded alike. So allow for the
                # rounding where f multiplies the parameter by something. A longer step lessens it.
                gap = max(gap, length * least / step)
        except OUT_OF_DOMAIN:
            return points.no_derivative(step)
        if not (length and length + gap < inf):
            return points.no_derivative(step)
        return Derivative(column, weighted, max(gap, rounding / step) / length, step)


def _goal_for_errors(linearization: Linearization) -> float:
    """The relative error to aim at in the derivatives. It is lower if correlation magnifies it."""
    return max(_LEAST_ERROR_GOAL, _ERROR_GOAL / max(linearization.inflations))


def _with_measured_rounding(trial: Trial, found: list[Derivative], least: float) -> Linearization:
    """The linearization, with the rounding of f taken from the errors of its derivatives.

    A function may round more coarsely than floats do, and those errors show it. The rounding is
    never taken as less than `least`.
    """
    shown = [d.error * d.step * norm(d.weighted) for d in found if d.error < UNRESOLVED]
    return Linearization(trial, found, max([least, *shown]))
