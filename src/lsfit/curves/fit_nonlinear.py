"""The function that users call to fit a model of their own."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .._input.options import read_flag
from .._input.types import NanPolicy, Number, Numbers, Rows, Sigma
from .._vectors import numpy
from ..errors import FitError
from .input.data import CurveData, read_x
from .input.parameters import read_bounds, read_function
from .results.function_curve import FunctionCurve
from .results.nonlinear_fit import NonlinearFit
from .search.minimum import find_minimum


def fit_nonlinear(
    x: Rows,
    y: Numbers,
    function: Callable[..., Any],
    guess: Mapping[str, Number] | Iterable[Number],
    *,
    bounds: Any = None,
    weights: Numbers | None = None,
    sigma: Sigma = None,
    nan_policy: NanPolicy = "raise",
    vectorized: bool | None = None,
) -> NonlinearFit:
    """Fit y = function(x, parameters...), starting from a guess at the parameters.

    x is one column, or else rows or a table, for which the function gets a tuple. `guess` is a
    dict by name, or a sequence in the function's order. A parameter that has a default and no
    guess stays fixed. `bounds` is a dict of (low, high) by name, or SciPy's (lows, highs).

    If NumPy is loaded and the function takes arrays, it gets all of x at once. `vectorized` forces
    one way or the other. The other keywords are those of `fit_line`. The result is the minimum
    that the guess leads to, and if there is none, that is a FitError.

    >>> import math
    >>> def decay(t, a, tau, background):
    ...     return a * math.exp(-t / tau) + background
    >>> counts = [421, 263, 166, 110, 73, 54, 39, 32]
    >>> print(fit_nonlinear(range(8), counts, decay, {"a": 400, "tau": 2, "background": 0}))
    a = 400..., tau = 1.9..., background = 20...
    """
    model, start = read_function(function, guess)
    limits = read_bounds(bounds, model.names, start)
    is_vectorized = vectorized is not None and read_flag(vectorized, "vectorized")
    if is_vectorized and not numpy():
        raise FitError("vectorized=True is for NumPy arrays: import numpy, or leave it out")
    sources, terms = read_x(x)
    data = CurveData.read(sources, y, weights, sigma, nan_policy)
    may_take_arrays = vectorized is None and numpy() is not None and len(data.y) > 1
    model = model._replace(
        takes_arrays=is_vectorized or may_take_arrays,
        takes_floats=not is_vectorized,
        takes_rows=terms.predictors is not None,
    )
    minimum = find_minimum(model, start, limits, data)
    return NonlinearFit(FunctionCurve.at(minimum, data, terms))
