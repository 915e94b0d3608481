"""One try for a user's function: from one start to the local minimum that it leads to."""

from math import inf
from typing import NamedTuple

from .differences import UNRESOLVED, CentralDifferences, ForwardDifferences, has_kink, moved
from .levenberg_marquardt import TOLERANCE, lower_neighbour, minimize
from .linearization import Linearization, Trial
from .problem import FunctionProblem, Stop
from .simplex import simplex

_FORWARD_TOLERANCE = 1e-6  # Forward differences have about 8 digits, so can lead little closer.
_MOST_GROWTHS = 12  # A step off a bound that does nothing is grown by up to 36 decades.
_FAR = 100  # times a parameter's start
_LEAST_ERROR = 1e-15  # A derivative is held in floats, so it is never trusted beyond this.


class Outcome(NamedTuple):
    """Where a try ended, and why. In `problem`, each parameter that ended on a bound is fixed."""

    problem: FunctionProblem
    end: Linearization
    stop: Stop

    @property
    def is_minimum(self) -> bool:
        return self.stop.has_settled and not undetermined(self.end)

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
            return outcome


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


def _search(problem: FunctionProblem, start: Trial, cautious: bool) -> tuple[Linearization, Stop]:
    """Get near with forward differences, which are cheap, and finish with accurate central ones."""
    if not start.parameters:
        return Linearization(start, [], problem.rounding(start)), Stop.CONVERGED
    forward = ForwardDifferences(problem, start.parameters).linearize
    problem.begin_stage()
    near, first_stop = minimize(problem, forward, start, _FORWARD_TOLERANCE, cautious=cautious)
    pairs = zip(start.parameters, near.trial.parameters)
    has_grown = any(0 < _FAR * abs(before) < abs(after) for before, after in pairs)
    if first_stop in (Stop.ON_BOUND, Stop.OUT_OF_WORK) or (
        first_stop is Stop.RAN_OFF and has_grown
    ):
        return near, first_stop
    # One more step from the forward differences costs little, and often comes so near that the
    # costly central differences are needed only once.
    nearer = problem.trial_after(near.trial, near.step) if first_stop is Stop.CONVERGED else None
    trial, central = nearer or near.trial, CentralDifferences(problem, near).linearize
    if first_stop is Stop.STUCK and not undetermined(near):
        lowest = forward(simplex(problem, trial, near))
        if _is_on_kink(problem, lowest.trial, near):
            return lowest, Stop.KINK  # with the derivatives on one side
        if lowest.is_flat:  # Otherwise it may be a pit in the noise of f, and a poor start.
            trial = lowest.trial
    del near
    if not has_grown:  # Noise in f may have slowed it so far, which central differences overcome.
        problem.begin_stage()
    end, stop = minimize(problem, central, trial, TOLERANCE, cautious=cautious)
    if stop.has_settled and (lower := lower_neighbour(problem, end)):
        return minimize(problem, central, lower, TOLERANCE, cautious=cautious)
    if first_stop.has_settled and not stop.has_settled:  # SSE may be flat on one side of a kink.
        near = forward(trial)
        if _is_on_kink(problem, trial, near):
            return forward(simplex(problem, trial, near)), Stop.KINK
    if not stop.has_settled and end.trial.residual_norm > trial.residual_norm:
        return central(trial), stop  # Undamped steps may have led uphill.
    return end, stop


def _is_on_kink(problem: FunctionProblem, trial: Trial, near: Linearization) -> bool:
    return any(has_kink(problem, trial, k, rough) for k, rough in enumerate(near.derivatives))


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

    A parameter's own effect is the share 1 / inflation of its derivative, which the others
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
