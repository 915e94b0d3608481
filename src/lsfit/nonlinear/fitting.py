"""The functions that users call to fit a curve: one of their own, or one of three common ones.

Taking logarithms turns each of those three into a straight line:

    y = a·e^(b·x)     ln y = ln a + b·x
    y = a·x^b         ln y = ln a + b·ln x
    y = a + b·ln x

The logarithms are rounded to floats, and the line through them is then exact. Any other curve
needs an iterative search, whose modules are slow to load, and so are imported on first use.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias

from .._exact.terms import LINE
from .._exact.totals import Totals
from .._exact.transforms import reweighted
from .._input.curve_data import CurveData
from .._input.function import read_function
from .._input.options import read_choice
from .._input.points import Points
from .._input.sigma import weight_of
from .._input.types import NanPolicy, Number, Numbers, Sigma
from .._input.vectors import extremes
from ..fitting import fit_line
from ..results.curve import CurveFit, curve_values
from ..results.curve_base import points_in_floats, weighted_points
from ..results.nonlinear import NonlinearFit
from ..results.polynomial import LineFit
from ..statistics.curve import Curve
from ..sums import accumulate

Errors: TypeAlias = Literal["relative", "absolute"]


def fit_nonlinear(
    x: Numbers,
    y: Numbers,
    function: Callable[..., Any],
    guess: Mapping[str, Number] | Iterable[Number],
    *,
    weights: Numbers | None = None,
    sigma: Sigma = None,
    nan_policy: NanPolicy = "raise",
    vectorized: bool = False,
) -> NonlinearFit:
    """Fit y = function(x, parameters...), starting from a guess at the parameters.

    `guess` is a dict by name, or a sequence in the function's order. A parameter that has a
    default and no guess stays fixed. With `vectorized=True`, the function gets all of x at once,
    as a NumPy array. The other keywords are those of `fit_line`. The result is the minimum that
    the guess leads to, and if there is none, that is a FitError.

    >>> import math
    >>> def decay(t, a, tau, background):
    ...     return a * math.exp(-t / tau) + background
    >>> counts = [421, 263, 166, 110, 73, 54, 39, 32]
    >>> print(fit_nonlinear(range(8), counts, decay, {"a": 400, "tau": 2, "background": 0}))
    a = 400..., tau = 1.9..., background = 20...
    """
    from .search import find_minimum

    model_function, start = read_function(function, guess, vectorized)
    data = CurveData.read(x, y, weights, sigma, nan_policy)
    parameters, steps, linear_fit = find_minimum(model_function, start, data)
    points, ends = _totals(points_in_floats(data)), extremes(data.points.floats(0, "x"))
    return NonlinearFit(model_function, parameters, steps, linear_fit, points, ends)


def fit_exponential(
    x: Numbers,
    y: Numbers,
    *,
    errors: Errors | None = None,
    sigma: Sigma = None,
    nan_policy: NanPolicy = "raise",
) -> CurveFit:
    """Fit y = a·e^(b·x).

    With `errors="relative"` the line goes through ln y, as in textbooks and spreadsheets.
    With "absolute" it minimizes Σ(y − f(x))², and y may be 0. `sigma` is the known standard
    deviation of y itself. The default is "absolute" if that is given, and else "relative".

    >>> x, y = [0, 1, 2, 3, 4], [2, 5, 7, 20, 41]
    >>> print(fit_exponential(x, y), "|", fit_exponential(x, y, errors="absolute"))
    y = 2.02614*exp(0.742714*x) | y = 1.87181*exp(0.772735*x)
    """
    return _through_ln_y("exponential", x, y, errors, sigma, nan_policy)


def fit_power(
    x: Numbers,
    y: Numbers,
    *,
    errors: Errors | None = None,
    sigma: Sigma = None,
    nan_policy: NanPolicy = "raise",
) -> CurveFit:
    """Fit y = a·x^b, with the keywords of `fit_exponential`.

    >>> print(fit_power([0.387, 1, 5.203, 30.07], [0.241, 1, 11.86, 164.8]))  # Kepler's third law
    y = 1.0003*x**1.499654
    """
    return _through_ln_y("power", x, y, errors, sigma, nan_policy)


def fit_logarithmic(
    x: Numbers,
    y: Numbers,
    *,
    weights: Numbers | None = None,
    sigma: Sigma = None,
    nan_policy: NanPolicy = "raise",
) -> CurveFit:
    """Fit y = a + b·ln x, with keywords that mean what they do in `fit_line`.

    >>> print(fit_logarithmic([1, 10, 100], [3, 5, 7]))
    y = 3 + 0.868589*log(x)
    """
    data = CurveData.read(x, y, weights, sigma, nan_policy)
    line = fit_line(data.line_x(has_ln_x=True), data.y, weights=data.weights, sigma=data.sigma)
    return CurveFit(Curve("logarithmic", line._analysis, True, data.one_sigma), line)


def _through_ln_y(kind: str, x: Any, y: Any, errors: Any, sigma: Any, nan_policy: str) -> CurveFit:
    if errors is not None:
        read_choice(errors, "errors", ("relative", "absolute"), " (for numbers, sigma=)")
    is_absolute = errors == "absolute" if errors else sigma is not None
    data = CurveData.read(x, y, None, sigma, nan_policy)
    line_x, sign = data.line_x(has_ln_x=kind == "power"), 1
    if is_absolute:
        from .exponential import least_squares_in_y

        model, sign = least_squares_in_y(line_x, data.points.floats(1, "y"), data.sigmas())
        line = LineFit(model)
    else:
        line = fit_line(line_x, data.ln_y(), sigma=data.sigma_of_ln_y())
    low, high = (end.as_integer_ratio() for end in extremes(line_x))
    curve = Curve(kind, line._analysis, is_absolute, data.one_sigma, sign, (low, high))
    if is_absolute:
        return CurveFit(curve, line, points=_totals(points_in_floats(data)))
    in_y = weighted_points(curve_values(curve, line, line_x), data.y, data)
    return CurveFit(curve, line, in_y=_totals(in_y))


def _totals(points: Points) -> Totals:
    """The sums of a line through the points, weighted by 1/σ² if one σ is given for all."""
    totals = accumulate(LINE, points.with_arrays())
    return reweighted(totals, weight_of(points.sigma)) if points.sigma else totals
