"""Least squares for a user's function: the search, its verdict, and the last linear fit.

Here f is the function's value at a point. A *trial* is the function evaluated at some parameters. A
parameter's *inflation* is √VIF: the factor by which the other parameters enlarge its standard
error.
"""

from collections.abc import Sequence
from math import isfinite
from operator import sub
from typing import NamedTuple

from .._exact.ratio import ZERO
from .._exact.terms import terms_of
from .._input.columns import Source
from .._input.curve_data import CurveData
from .._input.function import OUT_OF_DOMAIN, Function
from .._input.points import Points
from .._input.vectors import formula, listed, without_warnings
from ..errors import FitError, SingularError
from ..fitting import model_of
from ..solution.model import Model
from .differences import UNRESOLVED, CentralDifferences, ForwardDifferences
from .linearization import Linearization, Trial
from .minimize import TOLERANCE, Stop, lower_neighbour, minimize, trial_after
from .observations import Observations
from .qr import QR

_FORWARD_TOLERANCE = 1e-7  # Forward differences have about 8 digits, so can lead little closer.
# f counts as linear in a parameter if its slope changes by less than the share _STRAIGHT over
# _LONG difference steps. That many steps change f by about its own size.
_LONG, _STRAIGHT = 2.0**14, 1e-3
_LEAST_ERROR = 1e-15  # A derivative is held in floats, so it is never trusted beyond this.


class Minimum(NamedTuple):
    """The parameters at the minimum, and the linear fit there that gives their statistics."""

    parameters: list[float]
    steps: list[float]  # These are the steps of the differences that gave the derivatives.
    model: Model  # This is the exact linear fit of y − f on the derivatives.


def find_minimum(function: Function, guess: list[float], data: CurveData) -> Minimum:
    """The minimum of Σw(y − f)² that the guess leads to. If none is found, it raises."""
    if len(data.y) < len(guess):
        raise SingularError(
            f"fitting {_in_words(function.names)} needs a point for each, "
            f"but the data have only {len(data.y)}"
        )
    with without_warnings():
        x, y = data.points.floats(0, "x"), data.points.floats(1, "y")
        points = Observations(function, x, y, data.root_weights())
        end = _minimum(points, _trial_at_guess(points, guess, data.points.rows))
    steps = [derivative.step for derivative in end.derivatives]
    return Minimum(end.trial.parameters, steps, _linear_fit(points, end, data))


def _linear_fit(points: Observations, end: Linearization, data: CurveData) -> Model:
    """The linear model of y − f on the derivatives, with no intercept, summed exactly."""
    names = points.function.names
    sources = [Source(d.column, name) for d, name in zip(end.derivatives, names)]
    sources.append(Source(formula(sub, points.y, end.trial.values), "the residuals"))
    rows = Points(sources, data.weights, "raise", data.sigma)
    return model_of(terms_of(1, len(names)).labelled(names), rows, ZERO)


def _minimum(points: Observations, start: Trial) -> Linearization:
    """Search cautiously from the guess. If that fails, mend the guess, and search boldly.

    A cautious search is slow to change any parameter by many times its own size.
    """
    first, stop = _search(points, start, cautious=True)
    if stop.has_settled and not _undetermined(first):
        return first
    second, second_stop = _search(points, _with_linear_fitted(points, start), cautious=False)
    is_no_worse = second.trial.residual_norm <= first.trial.residual_norm + second.rounding
    if is_no_worse and second_stop.has_settled and not _undetermined(second):
        return second
    raise _error(points.function, first, stop)


def _with_linear_fitted(points: Observations, start: Trial) -> Trial:
    """The guess, with the best values of the parameters in which f is linear, if that is better.

    The guess at a factor or an offset may be a millionfold too small. The other parameters then
    run off in trying to make up for it.
    """
    forward = ForwardDifferences(points, start.parameters)
    linearization = forward.linearize(start)
    slopes = {}
    for k, derivative in enumerate(linearization.derivatives):
        step = _LONG * derivative.step
        if points.bend(start, k, derivative, step) < _STRAIGHT:
            slopes[k] = points.weighted(points.forward_difference(start, k, step))
    changes = dict(zip(slopes, QR([*slopes.values()]).fit(start.residuals)))
    trial = trial_after(
        forward, linearization, [changes.get(k, 0) for k in range(len(start.parameters))]
    )
    return trial if trial and trial.residual_norm < start.residual_norm else start


def _search(points: Observations, start: Trial, *, cautious: bool) -> tuple[Linearization, Stop]:
    """Get near with forward differences, which are cheap, and finish with accurate central ones."""
    near, stop, central = _approach(points, start, cautious=cautious)
    if stop is Stop.TOO_SLOW:
        return central.linearize(near), stop  # These derivatives tell what went wrong.
    end, stop = minimize(central, near, TOLERANCE, cautious=cautious)
    if stop.has_settled and (lower := lower_neighbour(central, end)):
        return minimize(central, lower, TOLERANCE, cautious=cautious)
    return end, stop


def _approach(
    points: Observations, start: Trial, *, cautious: bool
) -> tuple[Trial, Stop, CentralDifferences]:
    """Where forward differences lead, why they stop, and the differences to go on with."""
    forward = ForwardDifferences(points, start.parameters)
    end, stop = minimize(forward, start, _FORWARD_TOLERANCE, cautious=cautious)
    # One more step from the forward differences costs little, and often comes so near that the
    # costly central differences are needed only once.
    nearer = trial_after(forward, end, end.step) if stop is Stop.CONVERGED else None
    return nearer or end.trial, stop, CentralDifferences(points, end)


def _undetermined(end: Linearization) -> list[int]:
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


def _error(function: Function, end: Linearization, stop: Stop) -> FitError:
    place = function.describe(end.trial.parameters)
    if names := [function.names[k] for k in _undetermined(end)]:
        return SingularError(
            f"the data do not determine {_in_words(names)}: at {place}, where the search ended, "
            f"{'each' if len(names) > 1 else 'it'} has no measurable effect on the function, or "
            "none that other parameters cannot undo. Fix or drop a parameter, try a guess nearer "
            "to the data, or subtract a large offset from x"
        )
    return FitError(
        f"the fit does not converge: {stop.value}. The search ended at {place}: try a guess nearer "
        "to the data, or a model whose best fit is not at infinity, at a kink, or at the edge of "
        "its domain"
    )


def _in_words(names: Sequence[str]) -> str:
    *others, last = map(repr, names)
    return f"{', '.join(others)} and {last}" if others else last


def _trial_at_guess(points: Observations, guess: list[float], rows: Sequence[int]) -> Trial:
    """The model at the guess, or else an error that names the first x where it has no value."""
    if trial := points.trial(guess):
        return trial
    function, cure = points.function, "change the guess or the function, or leave out that point"
    at_guess = f"at the guess {function.describe(guess)}, the function"
    if function.vectorized:  # It may need all of x, so it cannot be asked about one.
        parts = [(points.x, rows)]
    else:
        parts = [([x], [row]) for x, row in zip(points.x, rows)]
    for xs, their_rows in parts:
        try:
            values = function.values(xs, guess)
        except OUT_OF_DOMAIN as error:
            place = "the array x" if function.vectorized else f"x[{their_rows[0]}] = {xs[0]!r}"
            raise FitError(f"{at_guess} raised {error!r} for {place}: {cure}") from error
        for row, x, value in zip(their_rows, listed(xs), listed(values)):
            if not isfinite(value):
                raise FitError(
                    f"{at_guess} returned no finite real number for x[{row}] = {x!r}: {cure}"
                )
    raise FitError(f"{at_guess} misses y by more than floats can hold: rescale y, or the guess")
