"""The derivatives of a model by its parameters, from differences of its values.

A nonlinear fit takes its standard errors from a linear fit that has these derivatives as its
predictors. Below, f is the model, p is one parameter, and h is the step that is added to p.
"""

from collections.abc import Sequence

from .._input.function import Function
from .._input.vectors import Vector, formula


def derivatives(
    function: Function, xs: Vector, parameters: Sequence[float], steps: Sequence[float]
) -> list[Vector]:
    """The column of ∂f/∂p at each x, for each parameter p, by differences with its step.

    >>> from lsfit._input.function import read_function
    >>> cube, guess = read_function(lambda x, a: x * a**3, [2], False)
    >>> derivatives(cube, [1.0, 10.0], guess, [0.25])
    [[12.0, 120.0]]
    """
    return [
        extrapolated(
            central_difference(function, xs, parameters, k, step),
            central_difference(function, xs, parameters, k, 2 * step),
        )
        for k, step in enumerate(steps)
    ]


def central_difference(
    function: Function, xs: Vector, parameters: Sequence[float], k: int, step: float
) -> Vector:
    """(f(p + h) − f(p − h)) / 2h for parameter k. Its error is in proportion to h²."""
    above, below = moved(parameters, k, step), moved(parameters, k, -step)
    width = above[k] - below[k]  # This is 2h, unless p ± h was rounded.
    return formula(
        lambda high, low: (high - low) / width,
        function.values(xs, above),
        function.values(xs, below),
    )


def extrapolated(narrow: Vector, wide: Vector) -> Vector:
    """Richardson's extrapolation of the central differences with the steps h and 2h.

    The second has 4 times the error of the first, so they differ by 3 times that error.
    Taking it away leaves an error in proportion to h⁴.
    """
    return formula(lambda narrow, wide: narrow + (narrow - wide) / 3, narrow, wide)


def moved(parameters: Sequence[float], k: int, step: float) -> list[float]:
    """The parameters, with the step added to parameter k."""
    return [*parameters[:k], parameters[k] + step, *parameters[k + 1 :]]
