"""Nelder and Mead's simplex search, which needs no derivatives, and so can settle in a kink."""

from math import inf, sqrt

from .linearization import Linearization, Trial
from .problem import Problem

_FIRST_EDGES = 0.1, 0.001  # in standard errors
_FLAT = 1e-13  # the relative tolerance on the residual norms of the corners
_STEPS_PER_PARAMETER = 200


def simplex(problem: Problem, start: Trial, shape: Linearization) -> Trial:
    """The lowest point found. A simplex can collapse short of it, so smaller ones follow."""
    for edge in _FIRST_EDGES:
        start = _one_run(problem, start, shape, edge)
    return start


def _one_run(problem: Problem, start: Trial, shape: Linearization, edge: float) -> Trial:
    """Each step moves the worst corner along its line through the centre of the others.

    The first edges lie along the axes of the errors of `shape`: the columns of s·R⁻¹.
    """
    edge *= start.residual_norm / sqrt(len(start.residuals))

    def corner(trial: Trial | None, parameters: list[float]) -> tuple[float, list[float]]:
        return (trial.residual_norm, trial.parameters) if trial else (inf, parameters)

    def between(a: list[float], b: list[float], fraction: float) -> tuple[float, list[float]]:
        parameters = [u + fraction * (v - u) for u, v in zip(a, b)]
        return corner(problem.trial(parameters), parameters)

    corners = [corner(start, [])]
    for axis in shape.qr.inverse:
        tip = [value + change for value, change in zip(start.parameters, shape.qr.unscaled(axis))]
        corners.append(between(start.parameters, tip, edge))
    for _ in range(min(_STEPS_PER_PARAMETER * len(corners), problem.work.left)):
        corners.sort()
        (least, best), *others, (most, worst) = corners
        if most - least <= _FLAT * least:
            break
        centre = [sum(values) / len(best) for values in zip(best, *[p for _, p in others])]
        new = between(centre, worst, -1)  # Reflect it.
        if new[0] < least:
            new = min(new, between(centre, worst, -2))  # Expand.
        elif new[0] >= corners[-2][0]:
            new = min(new, between(centre, worst, -0.5 if new[0] < most else 0.5))  # Contract.
        if new[0] < most:
            corners[-1] = new
        else:  # Shrink toward the best.
            corners[1:] = [between(best, parameters, 0.5) for _, parameters in corners[1:]]
    return problem.trial(min(corners)[1]) or start
