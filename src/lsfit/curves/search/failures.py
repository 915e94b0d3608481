"""Why a user's function could not be fitted. Each cause has its own cure."""

from collections.abc import Sequence
from math import inf

from ..._vectors import rows_failing
from ...errors import FitError, SingularError
from ..input.data import CurveData
from ..input.function import OUT_OF_DOMAIN
from .differences import CentralDifferences, ForwardDifferences, has_jump, moved
from .linearization import Linearization, Trial
from .local import Outcome, at_edge, undetermined
from .problem import FunctionProblem, Stop

_STILL_MOVING = 0.01  # The next step would change a parameter by this fraction of itself.


def trial_at_guess(problem: FunctionProblem, data: CurveData) -> Trial:
    """The trial, or an error that names the first x where the function has no value."""
    function, guess = problem.function, problem.guess
    at_guess = f"at the guess {function.describe(guess)}, the function"
    cure = "change the guess or the function"

    def place(row: int) -> str:
        text = f"x[{data.points.rows[row]}] = {function.point(x := data.float_xs(), row)}: {cure}"
        limit = ". If the curve has a limit at 0, as at a dose of 0, have it return that limit"
        return text + limit * any(column[row] == 0 for column in x)

    try:
        if trial := problem.trial(guess):
            return trial
        values = problem.model(guess)
    except (TypeError, AttributeError) as error:
        if function.takes_rows:
            error.add_note(
                "x came as a tuple of the predictors: unpack it, as in u, v = x. For a function "
                "of one x, pass one column, such as x.ravel()"
            )
        raise
    except OUT_OF_DOMAIN as error:
        found = function.takes_floats and function.first_failure(
            lambda x: function.at(x)(guess), data.float_xs()
        )
        where = place(found[0]) if found else f"the array x: {cure}"
        raise FitError(f"{at_guess} raised {error!r} for {where}") from error
    if rows := rows_failing(lambda value: abs(value) < inf, values):
        raise FitError(f"{at_guess} returned no finite real number for {place(rows[0])}")
    raise FitError(f"{at_guess} misses y by more than floats can hold: rescale y, or the guess")


def no_minimum(whole: FunctionProblem, start: Trial, outcome: Outcome) -> FitError:
    """The error for a try that began at `start`."""
    problem, end, stop = outcome
    function = problem.function
    place = function.describe(outcome.trial.parameters)

    def named(positions: Sequence[int]) -> str:
        return in_words([function.names[problem.free[k]] for k in positions])

    if edge := at_edge(problem, end):
        return FitError(
            f"the search ended at the edge of the function's domain, at {place}: it has no value "
            f"if {named(edge)} moves any further. To allow a best fit at that edge, pass it in "
            "bounds=. Otherwise try another guess"
        )

    at_end = _linearized(problem, end.trial)
    idle = _without_effect(at_end)
    if jumps := [k for k in idle if has_jump(problem, end.trial, k)]:
        return SingularError(
            f"the function jumps as {named(jumps)} moves, and the place of a jump has no "
            "derivative to search by: fix it at each place in turn, and keep the fit of least SSE"
        )
    for j, side in enumerate(sides := problem.sides(end.trial.parameters)):
        step = side * at_end.derivatives[j].step
        inside = problem.trial(moved(end.trial.parameters, j, step)) if side and idle else None
        if inside and (woken := sorted({*idle} - {*_without_effect(_linearized(problem, inside))})):
            return SingularError(
                f"{named([j])} reached its bound, where {named(woken)} has no effect on the "
                f"function. The search ended at {place}: drop that part of the model, fix "
                f"{named(woken)}, or guess it elsewhere"
            )

    at_start = _linearized(whole, start)
    lost, lost_at_start = undetermined(end), undetermined(at_start)
    pairs = [(value, whole.guess[j]) for value, j in zip(end.trial.parameters, problem.free)]
    far = [k for k, pair in enumerate(pairs) if _differ(*pair, factor=2) and not sides[k]]
    no_effect = _without_effect(at_start)
    if flat := [k for k in lost if problem.free[k] in no_effect and k not in far]:
        return SingularError(
            f"the function is flat at the guess {function.describe(whole.guess)}: {named(flat)} "
            "can change with no measurable effect on it, so the search cannot start. Guess values "
            "at which the curve passes near the points, or drop a parameter that is not used"
        )
    # Parameters that were undetermined at the guess can drift freely, which is not running off.
    was_determined = any(problem.free[k] not in lost_at_start for k in lost)
    is_running = was_determined or not lost or stop in (Stop.RAN_OFF, Stop.OUT_OF_WORK)
    moving = [k for k in far if abs(end.step[k]) > _STILL_MOVING * abs(end.trial.parameters[k])]
    runaway = [k for k in far if k in (lost or moving)]
    if is_running and any(_differ(*pairs[k], factor=5) for k in runaway):
        return FitError(
            f"{named(runaway)} ran off: the search found no minimum, and ended at {place}, "
            "far from the guess. Try a guess nearer to the data, or of the other sign. If the "
            "points show only part of the curve, fix a parameter, give it a finite bound with "
            "bounds=, or fit a simpler model"
        )
    if lost:
        return SingularError(
            f"the data do not determine {named(lost)}: at {place}, where the search ended, "
            f"{'each' if len(lost) > 1 else 'it'} has no measurable effect on the function, or "
            "none that other parameters cannot undo. Fix or drop a parameter, start twin "
            "parameters from different values, or subtract a large offset from x"
        )
    cause = "rounding in the function hides any minimum" if stop.has_settled else stop.value
    return FitError(
        f"the fit does not converge: {cause}. The search ended at {place}: try a guess nearer "
        "to the data, and check that the function has no jumps or noise"
    )


def _linearized(problem: FunctionProblem, trial: Trial) -> Linearization:
    rough = ForwardDifferences(problem, trial.parameters).linearize(trial)
    return CentralDifferences(problem, rough).linearize(trial)


def _without_effect(now: Linearization) -> list[int]:
    """The parameters whose derivatives cannot be measured."""
    return [k for k, derivative in enumerate(now.derivatives) if not derivative.is_resolved]


def _differ(value: float, guess: float, factor: float) -> bool:
    """Whether one is more than this many times the other, or has the other sign."""
    return value * guess < 0 or max(abs(value), abs(guess)) > factor * min(abs(value), abs(guess))


def in_words(names: Sequence[str]) -> str:
    *others, last = map(repr, names)
    return f"{', '.join(others)} and {last}" if others else last
