"""One try for a user's function: from one start to the local minimum that it leads to."""

from math import inf
from typing import NamedTuple

from .differences import (
    CentralDifferences,
    ForwardDifferences,
    has_kink,
    is_tangent,
    moved,
    with_measured_rounding,
)
from .levenberg_marquardt import TOLERANCE, lower_neighbour, minimize
from .linearization import UNRESOLVED, Linearization, Trial
from .problem import FunctionProblem, Stop
from .simplex import simplex

_FORWARD_TOLERANCE = 1e-6  # Forward differences have about 8 digits, so can lead little closer.
_MOST_GROWTHS = 12  # A step off a bound that does nothing is grown by up to 36 decades.
_DIVERGING = 100  # A parameter that grows a hundredfold is diverging.
_LEAST_ERROR = 1e-15  # A derivative is held in floats, so it is never trusted beyond this.


class Outcome(NamedTuple):
    """Where a try ended, and why. `end` has the parameters that are free in `problem`."""

    problem: FunctionProblem
    end: Linearization
    stop: Stop

    @property
    def trial(self) -> Trial:
        """The end, with all the parameters."""
        end = self.end.trial
        return end._replace(parameters=self.problem.all_parameters(end.parameters))


def local_minimum(whole: FunctionProblem, start: Trial, *, cautious: bool) -> Outcome:
    """Hold each parameter that reaches a bound, and let it go again if that lowers SSE."""
    held: dict[int, float] = {}
    while True:
        problem = whole.holding(held)
        start = start._replace(parameters=[start.parameters[k] for k in problem.free])
        outcome = Outcome(problem, *_search(problem, start, cautious))
        start = outcome.trial
        on_bounds = {k: v for k, v in enumerate(start.parameters) if v in whole.bounds[k]}
        if outcome.stop is Stop.OUT_OF_WORK:
            return outcome
        if len(on_bounds) > len(held):
            held = on_bounds
        elif lower := _step_inward(whole, start, held, outcome.end.rounding):
            start, held = lower, {k: v for k, v in held.items() if lower.parameters[k] == v}
        else:
            return _with_bounds_fitted(whole, outcome) if held else outcome


def _step_inward(
    whole: FunctionProblem, now: Trial, held: dict[int, float], rounding: float
) -> Trial | None:
    """A better trial with one parameter off its bound, if a step of any size gives one."""
    for k, bound in held.items():

        def rise(step: float, k: int = k) -> float:
            trial = whole.trial(moved(now.parameters, k, step))
            return trial.residual_norm - now.residual_norm if trial else inf

        step = max(abs(whole.guess[k] - bound), abs(bound)) or 1.0
        step *= 0.1 if bound == whole.bounds[k][0] else -0.1
        for _ in range(_MOST_GROWTHS):  # The guess says little of the parameter's scale.
            if abs(change := rise(step)) > rounding:
                break
            step *= 1000
        while change > rounding and bound + step != bound:
            change = rise(step := step / 10)
        if change < -rounding:
            return whole.trial(moved(now.parameters, k, step))
    return None


def _with_bounds_fitted(whole: FunctionProblem, outcome: Outcome) -> Outcome:
    """The same end, with the derivative on the inside for each parameter that was held.

    Such a parameter stays fixed only if that derivative is 0 or infinite.
    """
    trial = outcome.trial
    rough = ForwardDifferences(whole, trial.parameters).linearize(trial)
    found = dict(enumerate(CentralDifferences(whole, rough).linearize(trial).derivatives))
    fixed = {
        k: value
        for k, value in outcome.problem.held.items()
        if not is_tangent(whole, trial, k, rough.derivatives[k], found[k])
    }
    found |= zip(outcome.problem.free, outcome.end.derivatives)  # At a kink, these are one-sided.
    problem = whole.holding(fixed)
    trial = trial._replace(parameters=[trial.parameters[k] for k in problem.free])
    end = with_measured_rounding(problem, trial, [found[k] for k in problem.free])
    return Outcome(problem, end, outcome.stop)


def _search(problem: FunctionProblem, start: Trial, cautious: bool) -> tuple[Linearization, Stop]:
    """Get near with forward differences, which are cheap, and finish with accurate central ones.

    Where either is stuck, the simplex looks for a kink.
    """
    if not start.parameters:
        return Linearization(start, [], problem.rounding(start)), Stop.CONVERGED
    forward = ForwardDifferences(problem, start.parameters).linearize
    problem.begin_stage()
    near, stop = minimize(problem, forward, start, _FORWARD_TOLERANCE, cautious=cautious)
    pairs = zip(start.parameters, near.trial.parameters)
    is_diverging = any(0 < _DIVERGING * abs(before) < abs(after) for before, after in pairs)
    is_on_bound = any(problem.sides(near.trial.parameters))
    if is_on_bound or stop is Stop.OUT_OF_WORK or (stop is Stop.RAN_OFF and is_diverging):
        return near, stop
    central = CentralDifferences(problem, near).linearize

    def finish(trial: Trial) -> tuple[Linearization, Stop]:
        if not is_diverging:  # Noise in f may have slowed it, which central differences overcome.
            problem.begin_stage()
        end, stop = minimize(problem, central, trial, TOLERANCE, cautious=cautious)
        if stop.has_settled and (lower := lower_neighbour(problem, end)):
            return minimize(problem, central, lower, TOLERANCE, cautious=cautious)
        return end, stop

    may_be_kink = stop is not Stop.RAN_OFF and not undetermined(near)
    # One more step from the forward differences costs little, and often comes so near that the
    # costly central differences are needed only once.
    nearer = problem.trial_after(near.trial, near.step) if stop is Stop.CONVERGED else None
    trial = nearer or near.trial
    del near
    if not (may_be_kink and stop is Stop.STUCK):
        end, stop = finish(trial)
        if not (may_be_kink and stop in (Stop.STUCK, Stop.RAN_OFF)):
            return end, stop
    near = forward(trial)
    lowest = forward(simplex(problem, trial, near))
    kinks = [has_kink(problem, lowest.trial, k, d) for k, d in enumerate(near.derivatives)]
    if any(kinks):  # A parameter that has one keeps the derivative on one side.
        both = zip(kinks, lowest.derivatives, central(lowest.trial).derivatives)
        found = [one_sided if is_kink else accurate for is_kink, one_sided, accurate in both]
        return with_measured_rounding(problem, lowest.trial, found), Stop.KINK
    # Unless SSE is flat there, it may be a pit in the noise of f, and a poor start.
    return finish(lowest.trial if lowest.is_flat else trial)


def at_edge(problem: FunctionProblem, end: Linearization) -> list[int]:
    """The parameters that cannot move a millionth of themselves without leaving the domain."""
    parameters = end.trial.parameters
    return [
        k
        for k, value in enumerate(parameters)
        for step in [1e-6 * max(abs(value), abs(problem.guess[problem.free[k]]) or 1)]
        if not all(problem.trial(moved(parameters, k, h)) for h in (step, -step))
    ]


def undetermined(end: Linearization) -> list[int]:
    """The parameters whose own effect on f is lost in the errors of the derivatives.

    A parameter's own effect is the fraction 1 / inflation of its derivative, which the others
    cannot reproduce. Among derivatives that reproduce one another, the largest error counts.
    """
    errors = [max(derivative.error, _LEAST_ERROR) for derivative in end.derivatives]
    pairs = list(zip(errors, end.inflations))
    reproduced = [error for error, inflation in pairs if error < UNRESOLVED < error * inflation]
    return [
        k
        for k, (error, inflation) in enumerate(pairs)
        if not max([error, *reproduced]) * inflation < UNRESOLVED
    ]
