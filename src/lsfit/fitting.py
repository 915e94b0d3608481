"""The entry points: data or sums in, a fit out."""

from collections.abc import Iterable
from typing import Literal, overload

from ._input.columns import Source
from ._input.numbers import shown
from ._input.options import check_distinct, read_degree, read_intercept, read_names, read_terms
from ._input.points import Points
from ._input.tables import Table
from ._input.types import NanPolicy, Numbers, Rows
from .results.fit import Fit
from .results.polynomial import LineFit, PolynomialFit, polynomial_fit
from .solution.model import Model
from .sums import Sums
from .terms import LINE
from .totals import Totals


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

    >>> fit = fit_line([0, 1, 3, 7, 9], [1, 2, 4, 5, 8])
    >>> fit.exact_coefficients
    (Fraction(19, 15), Fraction(41, 60))
    >>> round(fit.se, 6), round(fit.r, 6)
    (0.629815, 0.966379)
    """
    intercept = None if fit_intercept is True else read_intercept(fit_intercept)
    totals = Totals.of_blocks(
        LINE, Points([Source(x, "x"), Source(y, "y")], weights, nan_policy).with_arrays()
    )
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

    >>> fit_polynomial([0, 0.5, 1, 1.5, 2], [1, 1.125, 1.5, 2.125, 3], 2).coefficients
    (1.0, 0.0, 0.5)
    """
    terms, intercept = read_terms(degree), read_intercept(fit_intercept)
    totals = Totals.of_blocks(
        terms, Points([Source(x, "x"), Source(y, "y")], weights, nan_policy).with_arrays()
    )
    return polynomial_fit(Model(totals, terms.degree, intercept))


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

    `rows` has one sequence of predictor values per observation, or is a 2-D array,
    a table or a dict of columns. Its labels, if any, are the default `names`.

    >>> rows = [[50, 1], [70, 2], [90, 2], [120, 4]]
    >>> print(fit_multiple(rows, [130, 190, 230, 330], names=["area", "rooms"]))
    y = 10 + 2*area + 20*rooms
    """
    intercept, table = read_intercept(fit_intercept), Table("rows")
    xs = table.sources(rows)
    terms = read_terms(1, sum(len(source.places) for source in xs))
    given = None if names is None else read_names(names, terms.x_count, table.labels)
    check_distinct(given or table.labels)
    totals = Totals.of_blocks(
        terms, Points([*xs, Source(y, "y")], weights, nan_policy).with_arrays()
    )
    return Fit(Model(totals.labelled(table.labels or given), 1, intercept, given))


@overload
def fit_sums(
    sums: Sums | Literal[0], degree: Literal[1], *, fit_intercept: bool = ...
) -> LineFit: ...
@overload
def fit_sums(
    sums: Sums | Literal[0], degree: int, *, fit_intercept: bool = ...
) -> PolynomialFit: ...
@overload
def fit_sums(sums: Sums | Literal[0], degree: None = None, *, fit_intercept: bool = ...) -> Fit: ...
def fit_sums(
    sums: Sums | Literal[0], degree: int | None = None, *, fit_intercept: bool = True
) -> Fit:
    """Fit accumulated sums, at their own degree or a lower one.

    The result is a LineFit, a PolynomialFit or a Fit, as the sums and degree decide. Name
    the degree to tell a type checker which. The 0 in the signature is that of `sum(parts)`.

    >>> sums = Sums(degree=2)
    >>> sums.extend([0, 1, 2, 3], [1, 2, 5, 10])
    >>> print(fit_sums(sums), "|", fit_sums(sums, 1))
    y = 1 + x**2 | y = 3*x
    """
    if not isinstance(sums, Sums):
        raise TypeError(f"sums is {shown(sums)}: pass a lsfit.Sums, or the sum() of at least one")
    totals = sums._totals
    model = Model(totals, read_degree(totals.terms, degree), read_intercept(fit_intercept))
    return Fit(model) if totals.terms.predictors else polynomial_fit(model)
