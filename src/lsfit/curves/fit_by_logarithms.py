"""The functions that users call for the curves that logarithms make straight, which need no guess.

    y = a·e^(b·x)     ln y = ln a + b·x
    y = a·x^b         ln y = ln a + b·ln x
    y = a + b·ln x

The logarithms are rounded to floats, and the line through them is then exact.
"""

from typing import Any, Literal, TypeAlias

from .._input.columns import Source
from .._input.numbers import shown
from .._input.options import read_choice
from .._input.types import NanPolicy, Numbers, Sigma
from .input.data import CurveData
from .results.curve_fit import CurveFit
from .results.kinds import KINDS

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
    data = CurveData.read([Source(x, "x")], y, weights, sigma, nan_policy)
    return CurveFit(KINDS["logarithmic", True].fitted_to(data))


def _through_ln_y(kind: str, x: Any, y: Any, errors: Any, sigma: Any, nan_policy: str) -> CurveFit:
    if errors is None:
        errors = "relative" if sigma is None else "absolute"
    if not isinstance(errors, str):
        raise TypeError(
            f'errors is {shown(errors)}: pass "relative" or "absolute" (for numbers, sigma=)'
        )
    is_absolute = read_choice(errors, "errors", ("relative", "absolute")) == "absolute"
    data = CurveData.read([Source(x, "x")], y, None, sigma, nan_policy)
    return CurveFit(KINDS[kind, is_absolute].fitted_to(data))
