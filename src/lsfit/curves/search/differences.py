"""The derivatives of a user's function by its parameters, from differences of its values.

The step of a difference must be large enough to rise above the rounding of f, and small enough
for f to be nearly linear. The size of a parameter says little about either: the centre of a
narrow peak may be a Unix time, and a guess may be 0. So steps are chosen by their *effect*, which
is the weighted norm of the change that they make in f. ε is the spacing of floats, 2⁻⁵².
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import copysign, frexp, hypot, inf, ldexp, sqrt, ulp
from operator import mul, sub
from sys import float_info
from typing import Any

from ..._vectors import Vector, extremes, filled, formula, norm
from ..input.function import OUT_OF_DOMAIN, Values
from .linearization import Derivative, Linearization, Trial
from .problem import FunctionProblem

_EPSILON = float_info.epsilon
# The variation of f is taken as at least this fraction of f. Less would call for a step
# whose forward difference has under 2 correct digits.
_LEAST_VARIATION = 1e-12
_NEAR_ENOUGH = 30  # A step may miss the effect, or the error, that it aims at by this factor.
_LONGEST_JUMP = 1e4  # One try multiplies or divides a forward step by at most this.
_FORWARD_TRIES = 16  # With the longest jumps, these cover 64 decades.
# A central step is about this many times a forward one. Relative to the distance over which f
# bends, the best steps are about ε^(1/5) and ε^(1/2).
_CENTRAL_OVER_FORWARD = 2.0**14
_CENTRAL_TRIES = 30  # Each multiplies or divides the step by 4, so these cover 18 decades.
_ERROR_GOAL = 1e-10  # the relative error that central differences aim to get below
_LEAST_ERROR_GOAL = 1e-14  # Floats can give little better than this.
_LEAST_KINK = 1e-5  # A smaller relative change may be rounding.
_KINK_RANGE = 4**5  # A step shrinks by up to this factor to get clear of a kink.
_BISECTIONS = 50  # These narrow the place of a jump to a few floats.
_MOST_BEND = 0.5  # The slope on one side may differ from the derivative by this fraction.


def derivatives(
    f: Values, parameters: list[float], steps: Sequence[float], sides: Sequence[int]
) -> list[Vector]:
    """The column of ∂f/∂p for each parameter p, by differences with its step; zeros if that is 0.

    >>> derivatives(lambda p: [p[0] ** 3, 10 * p[0] ** 3], [2.0], [0.25], [0])
    [[12.0, 120.0]]
    """
    return [
        formula(richardson, *[difference(f, parameters, k, side, h) for h in (step, 2 * step)])
        if step
        else filled(f(parameters), 0.0)
        for k, (step, side) in enumerate(zip(steps, sides))
    ]


def difference(f: Values, parameters: list[float], k: int, side: int, step: float) -> Vector:
    """∂f/∂p for parameter k, with an error in proportion to h².

    It is (f(p + h) − f(p − h)) / 2h. On a bound, `side` is 1 or −1 and points inward, and it is
    (4·f(p + h) − f(p + 2h) − 3·f(p)) / 2h for an h of that sign.
    """
    if side:
        h, values = side * step, [f(moved(parameters, k, m * side * step)) for m in (0, 1, 2)]
        return formula(lambda at, near, far: (4 * (near - at) - (far - at)) / (2 * h), *values)
    above, below = moved(parameters, k, step), moved(parameters, k, -step)
    width = above[k] - below[k]  # It is 2h, unless p ± h was rounded.
    return formula(lambda high, low: (high - low) / width, f(above), f(below))


def richardson(narrow: Any, wide: Any) -> Any:
    """Richardson's extrapolation of the differences with the steps h and 2h.

    The second has 4 times the error of the first, so they differ by 3 times that error.
    Taking it away leaves an error in proportion to h⁴.
    """
    return narrow + (narrow - wide) / 3


def forward_difference(
    problem: FunctionProblem, trial: Trial, k: int, step: float
) -> Vector | None:
    """(f(p + h) − f(p)) / h for parameter k, or None if f raises there."""
    try:
        values = problem.values(moved(trial.parameters, k, step))
    except OUT_OF_DOMAIN:
        return None
    return formula(lambda after, before: (after - before) / step, values, trial.values)


def bend(
    problem: FunctionProblem, trial: Trial, k: int, derivative: Derivative, step: float
) -> float:
    """The relative gap between the derivative and the slope over this step of parameter k."""
    slope, length = forward_difference(problem, trial, k, step), norm(derivative.weighted)
    if slope is None or not length:
        return inf
    return problem.distance(slope, derivative.column) / length


def is_tangent(
    problem: FunctionProblem, trial: Trial, k: int, rough: Derivative, found: Derivative
) -> bool:
    """Whether what was found on a bound is the derivative there, which is not 0 or infinite.

    If it is 0, a long step may still find a steady slope, as for √(p² + x²). A short one does not.
    """
    if not (found.is_resolved and rough.is_resolved):
        return False
    short = min(found.step, rough.step * norm(rough.weighted) / norm(found.weighted))
    return bend(problem, trial, k, found, problem.sides(trial.parameters)[k] * short) < _MOST_BEND


def has_kink(problem: FunctionProblem, trial: Trial, k: int, rough: Derivative) -> bool:
    """Whether the slope of f jumps at this value of parameter k.

    The slopes on the two sides then differ, while each stays the same over a longer step. That is
    not so where f is smooth, or noisy, or itself jumps.
    """
    step = 32 * rough.step / _CENTRAL_OVER_FORWARD  # The trial may miss the kink by a forward step.
    slopes = [forward_difference(problem, trial, k, m * step) for m in (1, 8, -1, -8)]
    if any(slope is None for slope in slopes):
        return False
    right, further_right, left, further_left = slopes
    drift = problem.distance(right, further_right) + problem.distance(left, further_left)
    return problem.distance(right, left) > max(10 * drift, _LEAST_KINK * norm(rough.weighted))


def has_jump(problem: FunctionProblem, trial: Trial, k: int) -> bool:
    """Whether f jumps as parameter k moves: a change in f stays while its step is cut in two."""
    reach = 2 * abs(trial.parameters[k]) or 1
    low, high = (problem.trial(moved(trial.parameters, k, h)) or trial for h in (-reach, reach))
    changes = []
    for _ in range(_BISECTIONS):
        middle = problem.trial([(a + b) / 2 for a, b in zip(low.parameters, high.parameters)])
        if middle is None:
            return False
        below, above = (problem.distance(end.values, middle.values) for end in (low, high))
        low, high = (low, middle) if below > above else (middle, high)
        changes.append(max(below, above))
    return changes[-1] > max(changes[-5] / 2, _LEAST_KINK * problem.norm(trial.values))


def no_derivative(problem: FunctionProblem, step: float) -> Derivative:
    """Zeros with an infinite error, to stand for a derivative that no step could measure."""
    zeros = filled(problem.y, 0.0)
    return Derivative(zeros, zeros, inf, step)


def moved(parameters: Sequence[float], k: int, step: float) -> list[float]:
    """The parameters, with the step added to parameter k."""
    return [*parameters[:k], parameters[k] + step, *parameters[k + 1 :]]


class ForwardDifferences:
    """Derivatives to about 8 digits, for one evaluation each: enough to get near the minimum."""

    def __init__(self, problem: FunctionProblem, start: Sequence[float]) -> None:
        self._problem = problem
        self._lengths: list[float] = []  # of the last derivatives
        # These steps are only a start: `_derivative` adjusts them by their effect.
        guess = [problem.guess[k] for k in problem.free]
        self._steps = [sqrt(_EPSILON) * abs(a or b or 1) for a, b in zip(start, guess)]
        # The best change of f is the geometric mean of its rounding and its variation. On a large
        # baseline that variation is small beside f, as the range of y shows.
        low, high = extremes(problem.y)
        variation = (high - low) / max(high, -low) if low < high else 1.0
        self._relative_effect = sqrt(_EPSILON * max(min(variation, 1), _LEAST_VARIATION))

    def linearize(self, trial: Trial) -> Linearization:
        problem = self._problem
        size = problem.norm(trial.values) or problem.norm_of_y
        if not problem.norm_of_y:  # Then f falls toward 0, but the rounding of its terms does not.
            size = hypot(size, *map(mul, trial.parameters, self._lengths)) or 1.0
        found = [self._derivative(trial, k, size) for k in range(len(self._steps))]
        result = Linearization(trial, found, _EPSILON * size)
        self._lengths = result.qr.lengths
        return result

    def _derivative(self, trial: Trial, k: int, size: float) -> Derivative:
        """The derivative by parameter k, from a step that changes f by a set fraction of its size.

        `size` is √Σw·f², the size of f over all the points.
        """
        problem, value, step = self._problem, trial.parameters[k], self._steps[k]
        step = copysign(step, problem.sides(trial.parameters)[k] or step)
        first = None  # If no step has the right effect, the first with any effect is used.
        for _ in range(_FORWARD_TRIES):
            step = (value + step) - value or ulp(value)  # This step can be added without rounding.
            column = forward_difference(problem, trial, k, step)
            weighted = None if column is None else problem.weighted(column)
            effect = inf if weighted is None else norm(weighted) * abs(step)
            if not effect < inf:
                step /= -_NEAR_ENOUGH  # That left the domain, so try the other side, and nearer.
                continue
            jump = _LONGEST_JUMP
            if effect:
                error, linear_step = _EPSILON * size / effect, _CENTRAL_OVER_FORWARD * abs(step)
                found = Derivative(column, weighted, error, linear_step)
                jump = self._relative_effect * size / effect
                if jump < _NEAR_ENOUGH and (jump > 1 / _NEAR_ENOUGH or abs(step) <= ulp(value)):
                    self._steps[k] = step
                    return found
                first = first or found
            step *= min(max(jump, 1 / _LONGEST_JUMP), _LONGEST_JUMP)
        return first or no_derivative(problem, _CENTRAL_OVER_FORWARD * abs(self._steps[k]))


class CentralDifferences:
    """The derivatives of the last linear fit, to 10 digits or more, with their errors measured."""

    def __init__(self, problem: FunctionProblem, rough: Linearization) -> None:
        """Begin with the steps that `rough`, the result of forward differences, suggests."""
        self._problem = problem
        # Correlation between the parameters magnifies the errors, so then they must be lower.
        self._goal = max(_LEAST_ERROR_GOAL, _ERROR_GOAL / max(rough.inflations))
        # A power of two can nearly always be added to a parameter without rounding.
        self._steps = [ldexp(0.5, frexp(derivative.step)[1]) for derivative in rough.derivatives]
        self._errors: list[float] = []
        # The parameters at which the errors were last measured.
        self._measured_at = [inf] * len(self._steps)

    def linearize(self, trial: Trial) -> Linearization:
        found = self._with_the_same_steps(trial.parameters) or self._measured(trial)
        return with_measured_rounding(self._problem, trial, found)

    def _measured(self, trial: Trial) -> list[Derivative]:
        """The derivatives, with their steps chosen anew."""
        rounding = self._problem.rounding(trial)
        found = [self._derivative(trial, k, rounding) for k in range(len(self._steps))]
        self._steps, self._errors = [d.step for d in found], [d.error for d in found]
        self._measured_at = trial.parameters
        return found

    def _with_the_same_steps(self, parameters: list[float]) -> list[Derivative] | None:
        """The derivatives from the last steps, with the errors that were measured for those.

        Returns None if the steps must be chosen anew, as when a parameter has moved by more than
        its step.
        """
        problem, changes = self._problem, map(sub, parameters, self._measured_at)
        if (
            any(abs(change) > step for change, step in zip(changes, self._steps))
            or inf in self._errors
        ):
            return None
        try:
            columns = derivatives(
                problem.values, parameters, self._steps, problem.sides(parameters)
            )
        except OUT_OF_DOMAIN:
            return None
        if not sum(map(norm, columns)) < inf:
            return None
        return [
            *map(Derivative, columns, map(problem.weighted, columns), self._errors, self._steps)
        ]

    def _derivative(self, trial: Trial, k: int, rounding: float) -> Derivative:
        """The derivative by parameter k. Shrink the step, and then grow it, while that helps."""
        problem, least = self._problem, ulp(trial.parameters[k])
        side = problem.sides(trial.parameters)[k]
        of_step = partial(difference, problem.values, trial.parameters, k, side)
        # Each try needs up to three differences, and shares one of them with the next try. So
        # two tries in a row need five, which the cache keeps.
        with_step = partial(self._with_step, lru_cache(maxsize=5)(of_step), least, rounding)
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
                    factor < 1 or bend(problem, trial, k, found, (side or 1) * step) < _MOST_BEND
                ):
                    best = found
                    continue
                # A step that reaches across a kink errs until it is short enough to stop before it.
                may_clear = first / _KINK_RANGE < step < first and best.error > _LEAST_KINK
                if best.is_resolved and not may_clear:
                    break
        return best

    def _with_step(
        self, of_step: Callable[[float], Vector], least: float, rounding: float, step: float
    ) -> Derivative:
        """The derivative from this step. Its error is its gap from the one with twice the step.

        `least` is the smallest change that the parameter can make as a float, and `rounding` is
        the length of the rounding errors in f.
        """
        problem = self._problem
        try:
            narrow, middle = of_step(step), of_step(2 * step)
            column = formula(richardson, narrow, middle)
            weighted = problem.weighted(column)
            length, gap = norm(weighted), problem.distance(narrow, middle)
            if gap > self._goal * length:
                gap = problem.distance(column, formula(richardson, middle, of_step(4 * step)))
            else:
                # Either f is linear, or both differences were rounded alike. So allow for the
                # rounding where f multiplies the parameter by something. A longer step lessens it.
                gap = max(gap, length * least / step)
        except OUT_OF_DOMAIN:
            return no_derivative(problem, step)
        if not (length and length + gap < inf):
            return no_derivative(problem, step)
        return Derivative(column, weighted, max(gap, rounding / step) / length, step)


def with_measured_rounding(
    problem: FunctionProblem, trial: Trial, found: list[Derivative]
) -> Linearization:
    """The linearization, with the rounding of f that the errors of these derivatives reveal."""
    shown = [d.error * d.step * norm(d.weighted) for d in found if d.is_resolved]
    return Linearization(trial, found, max([problem.rounding(trial), *shown]))
