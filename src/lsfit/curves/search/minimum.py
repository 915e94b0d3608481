"""The tries for a user's function: from the guess, and if that fails, from other starts."""

from collections.abc import Iterator
from math import hypot
from operator import mul, sub
from typing import NamedTuple

from ..._vectors import Vector, filled, formula, without_warnings
from ...errors import SingularError
from ..input.data import CurveData
from ..input.function import Function
from ..input.parameters import Bounds
from ..input.probing import probed
from .differences import ForwardDifferences, bend, forward_difference, moved
from .failures import in_words, no_minimum, trial_at_guess
from .linearization import Trial
from .local import Outcome, local_minimum, undetermined
from .problem import FunctionProblem, Stop
from .qr import QR

# f counts as linear in a parameter if the relative change of its slope is below _STRAIGHT over
# _LONG difference steps. That many steps change f by about its own size.
_LONG, _STRAIGHT = 2.0**14, 1e-3
_NOISE = 1e-7  # Noise in f, as from a solver, may change a norm by this relative amount.
_COLLINEAR = 1e-10  # A scaled column that is this near to those before it adds nothing to them.


class Minimum(NamedTuple):
    """The parameters at the minimum, and what the last linear fit needs."""

    function: Function
    parameters: list[float]
    values: Vector
    residuals: Vector  # y − f
    derivatives: list[Vector]  # zeros for a parameter that is fixed on a bound
    steps: list[float]  # of the differences that gave those; 0 if fixed
    sides: list[int]  # 1 on a lower bound, −1 on an upper one, and else 0
    is_kink: bool


def find_minimum(
    function: Function, guess: list[float], bounds: Bounds, data: CurveData
) -> Minimum:
    """The minimum of Σw(y − f)² that the guess leads to. If none is found, it raises."""
    if len(data.y) < len(guess):
        raise SingularError(
            f"fitting {in_words(function.names)} needs a point for each, "
            f"but the data have only {len(data.y)}"
        )
    with without_warnings():
        function = probed(function, data, guess)
        problem, end, stop = found = _first_minimum(function, guess, bounds, data)
        # A guess of 0 can hide that it needs the whole column. If so, it was called wrongly.
        searched, function = function, probed(function, data, found.trial.parameters)
        is_revealed = searched.is_pointwise and not function.is_pointwise
        if is_revealed and (searched.takes_floats or data.has_dropped_rows):
            problem, end, stop = found = _first_minimum(function, guess, bounds, data)
        parameters, residuals = found.trial.parameters, formula(sub, problem.y, end.trial.values)

    columns, steps = [filled(residuals, 0.0)] * len(guess), [0.0] * len(guess)
    for k, derivative in zip(problem.free, end.derivatives):
        columns[k], steps[k] = derivative.column, derivative.step
    return Minimum(
        function,
        parameters,
        end.trial.values,
        residuals,
        columns,
        steps,
        problem.holding({}).sides(parameters),
        stop is Stop.KINK,
    )


def _first_minimum(
    function: Function, guess: list[float], bounds: Bounds, data: CurveData
) -> Outcome:
    """Search cautiously from the guess. If that fails, drop the caution, and try other starts.

    A minimum that is worse than the guess, or than where the first try ended, is passed by.
    """
    problem = FunctionProblem(function, guess, bounds, data)
    start = trial_at_guess(problem, data)
    if not (size := problem.norm_of_y):  # The norm of f and of each p·∂f/∂p stands for it.
        lengths = ForwardDifferences(problem, guess).linearize(start).qr.lengths
        size = hypot(start.residual_norm, *map(mul, guess, lengths))
    first = local_minimum(problem, start, cautious=True)
    if _is_answer(first, start, size):
        return first
    best = min(start, first.trial, key=lambda trial: trial.residual_norm)
    for other_start in _other_starts(problem, start):
        if _is_answer(other := local_minimum(problem, other_start, cautious=False), best, size):
            return other
    raise no_minimum(problem, start, first)


def _is_answer(outcome: Outcome, best: Trial, size: float) -> bool:
    """Whether it is a minimum, with its parameters determined, that is no worse than `best`.

    Huge parameters that cancel cause so much rounding that any point would pass. So what is
    allowed for it is limited by `size`, the norm of y.
    """
    _, end, stop = outcome
    allowed = _NOISE * best.residual_norm + min(end.rounding, _NOISE * size)
    is_no_worse = end.trial.residual_norm <= best.residual_norm + allowed
    return stop.has_settled and is_no_worse and not undetermined(end)


def _other_starts(problem: FunctionProblem, start: Trial) -> Iterator[Trial]:
    """The guess, and then the guess with the other sign for each parameter that is not linear.

    In each, the linear parameters are fitted first.
    A rate of the wrong sign cannot pass through 0, since the other parameters run off on the way.
    """
    mended, linear = _with_linear_fitted(problem, start)
    yield mended
    for k, value in enumerate(start.parameters):
        low, high = problem.bounds[k]
        may_flip = value and k not in linear and low <= -value <= high and problem.work.left > 0
        if may_flip and (flipped := problem.trial(moved(start.parameters, k, -2 * value))):
            yield _with_linear_fitted(problem, flipped)[0]


def _with_linear_fitted(problem: FunctionProblem, start: Trial) -> tuple[Trial, list[int]]:
    """The start, with the best values of the parameters in which f is linear; and which they are.

    The guess at a factor or an offset may be a millionfold too small. The other parameters then
    run off in trying to make up for it.
    """
    linearization = ForwardDifferences(problem, start.parameters).linearize(start)
    slopes = {}
    for k, derivative in enumerate(linearization.derivatives):
        step = _LONG * derivative.step
        if bend(problem, start, k, derivative, step) < _STRAIGHT:
            slopes[k] = problem.weighted(forward_difference(problem, start, k, step))
    # Collinear columns, as of a knot beyond the data, would get huge coefficients that cancel.
    diagonal = [column[-1] for column in QR([*slopes.values()]).r]
    distinct = [k for k, entry in zip(slopes, diagonal) if entry > _COLLINEAR]
    changes = dict(zip(distinct, QR([slopes[k] for k in distinct]).fit(start.residuals)))
    trial = problem.trial_after(start, [changes.get(k, 0) for k in range(len(start.parameters))])
    return trial if trial and trial.residual_norm < start.residual_norm else start, [*slopes]
