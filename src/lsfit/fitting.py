"""The entry points: data or sums in, a fit out."""

from __future__ import annotations

from ._accumulate import accumulate
from ._input.containers import column_source, table_source
from ._input.numbers import shown
from ._input.options import read_degree, read_flag, read_names, read_shape
from ._input.points import Points
from ._model import Model
from ._shape import LINE
from .results import Fit, LineFit, PolynomialFit
from .sums import Sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ._totals import Totals
    from ._types import NanPolicy, Numbers, Rows

__all__ = ["fit_line", "fit_multiple", "fit_polynomial", "fit_sums"]


def fit_line(
    x: Numbers,
    y: Numbers,
    *,
    weights: Numbers | None = None,
    fit_intercept: bool = True,
    nan_policy: NanPolicy = "raise",
) -> LineFit:
    """Fit y = intercept + slope·x.

    `weights` multiply the squared errors, so they are 1/σ². `fit_intercept=False`
    forces the line through the origin. `nan_policy="omit"` drops the points that
    have a missing value.

    >>> import lsfit
    >>> fit = lsfit.fit_line([0, 1, 3, 7, 9], [1, 2, 4, 5, 8])
    >>> fit.exact_coefficients
    (Fraction(19, 15), Fraction(41, 60))
    >>> round(fit.se, 6), round(fit.r, 6)
    (0.629815, 0.966379)
    """
    intercept = read_flag(fit_intercept, "fit_intercept")
    totals = accumulate(LINE, Points(column_source(x, "x"), y, weights, nan_policy))
    return LineFit(Model(totals, 1, intercept))


def fit_polynomial(
    x: Numbers,
    y: Numbers,
    degree: int,
    *,
    weights: Numbers | None = None,
    fit_intercept: bool = True,
    nan_policy: NanPolicy = "raise",
) -> PolynomialFit:
    """Fit y = b₀ + b₁x + b₂x² + ..., with the keywords of `fit_line`.

    Degree 1 gives a LineFit, and degree 0 the mean.

    >>> import lsfit
    >>> lsfit.fit_polynomial([0, 0.5, 1, 1.5, 2], [1, 1.125, 1.5, 2.125, 3], 2).coefficients
    (1.0, 0.0, 0.5)
    """
    shape, intercept = read_shape(degree), read_flag(fit_intercept, "fit_intercept")
    totals = accumulate(shape, Points(column_source(x, "x"), y, weights, nan_policy))
    return polynomial_fit(totals, shape.degree, intercept)


def fit_multiple(
    rows: Rows,
    y: Numbers,
    *,
    names: Iterable[str] | None = None,
    weights: Numbers | None = None,
    fit_intercept: bool = True,
    nan_policy: NanPolicy = "raise",
) -> Fit:
    """Fit y = b₀ + b₁x₁ + b₂x₂ + ..., with the keywords of `fit_line`.

    `rows` has one sequence of predictor values per observation, or is a 2-D
    array, or a DataFrame, whose labels are the default `names`.

    >>> import lsfit
    >>> rows = [[50, 1], [70, 2], [90, 2], [120, 4]]
    >>> print(lsfit.fit_multiple(rows, [130, 190, 230, 330], names=["area", "rooms"]))
    y = 10 + 2*area + 20*rooms
    """
    intercept = read_flag(fit_intercept, "fit_intercept")
    source = table_source(rows, "rows")
    shape = read_shape(1, len(source.places))
    given = read_names(names, shape.x_count, source.labels)
    totals = accumulate(shape, Points(source, y, weights, nan_policy))
    return Fit(Model(totals, 1, intercept, given, source.labels))


def fit_sums(sums: Sums, degree: int | None = None, *, fit_intercept: bool = True) -> Any:
    """Fit accumulated sums, at their own degree or a lower one.

    The result is a LineFit, a PolynomialFit or a Fit, as the sums and degree decide.

    >>> import lsfit
    >>> sums = lsfit.Sums(degree=2)
    >>> sums.extend([0, 1, 2, 3], [1, 2, 5, 10])
    >>> print(lsfit.fit_sums(sums), "|", lsfit.fit_sums(sums, 1))
    y = 1 + x**2 | y = 3*x
    """
    if not isinstance(sums, Sums):
        raise TypeError(f"sums is {shown(sums)}: pass a lsfit.Sums")
    totals, intercept = sums._totals, read_flag(fit_intercept, "fit_intercept")
    degree = read_degree(totals.shape, degree)
    if totals.shape.predictors is not None:
        return Fit(Model(totals, degree, intercept))
    return polynomial_fit(totals, degree, intercept)


def polynomial_fit(totals: Totals, degree: int, intercept: bool) -> PolynomialFit:
    return (LineFit if degree == 1 else PolynomialFit)(Model(totals, degree, intercept))
