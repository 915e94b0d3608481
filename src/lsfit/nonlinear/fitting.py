"""Exponentials, powers and logarithms: a straight line through transformed points.

    y = a·e^(b·x)     ln y = ln a + b·x
    y = a·x^b         ln y = ln a + b·ln x
    y = a + b·ln x

The line is exact, but for logarithms that are rounded to floats first.
"""

from typing import Any, Literal, TypeAlias

from .._input.curve_data import CurveData
from .._input.options import read_choice
from .._input.types import NanPolicy, Numbers, Sigma
from ..fitting import fit_line
from ..results.curve import CurveFit
from ..results.polynomial import LineFit
from ..results.transformed import Curve

Errors: TypeAlias = Literal["relative", "absolute"]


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
    With "absolute" it minimizes Σ(y − f)², and takes zeros. `sigma` is the known standard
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
    """Fit y = a + b·ln x, with those keywords of `fit_line`.

    >>> print(fit_logarithmic([1, 10, 100], [3, 5, 7]))
    y = 3 + 0.868589*log(x)
    """
    data = CurveData.read(x, y, weights, sigma, nan_policy)
    line = fit_line(data.line_x(has_ln_x=True), data.y, weights=data.weights, sigma=data.sigma)
    return CurveFit(Curve("logarithmic", line, is_absolute=True, sigma=data.one_sigma))


def _through_ln_y(kind: str, x: Any, y: Any, errors: Any, sigma: Any, nan_policy: str) -> CurveFit:
    if errors is not None:
        read_choice(errors, "errors", ("relative", "absolute"), " (for numbers, sigma=)")
    is_absolute = errors == "absolute" if errors else sigma is not None
    data = CurveData.read(x, y, None, sigma, nan_policy)
    across = data.line_x(has_ln_x=kind == "power")
    if is_absolute:
        from .exponential import least_squares_in_y  # The search is loaded on first use.

        model, sign = least_squares_in_y(across, data.points.floats(1, "y"), data.sigmas())
        line = LineFit(model)
    else:
        line, sign = fit_line(across, data.ln_y(), sigma=data.sigma_of_ln_y()), 1
    return CurveFit(Curve(kind, line, is_absolute, data.one_sigma, sign).measured(across, data))
