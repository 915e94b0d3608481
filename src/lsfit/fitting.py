"""The functions that users call for a linear fit. Each reads the points and sums them."""

from collections.abc import Iterable, Iterator
from math import fsum, log
from typing import Any, Literal, overload

from ._exact.column import ArrayBlock, Block
from ._exact.ratio import Ratio
from ._exact.terms import LINE, Terms
from ._exact.transforms import reweighted
from ._input.basis import Basis, BasisSource, read_basis
from ._input.columns import Source
from ._input.numbers import shown
from ._input.options import (
    check_distinct,
    read_degree,
    read_flag,
    read_intercept,
    read_names,
    read_terms,
)
from ._input.points import Points
from ._input.sigma import weight_of
from ._input.tables import Table
from ._input.types import NanPolicy, Number, Numbers, Rows, Sigma
from ._vectors import listed, numpy, valid_rows
from .results.accumulator import Sums
from .results.basis import BasisFit
from .results.fit import Fit
from .results.polynomial import LineFit, PolynomialFit, polynomial_fit
from .solution.model import Model
from .sums import accumulate


def fit_line(
    x: Numbers,
    y: Numbers,
    *,
    weights: Numbers | None = None,
    sigma: Sigma = None,
    fit_intercept: bool = True,
    intercept: Number | None = None,
    nan_policy: NanPolicy = "raise",
) -> LineFit:
    """Fit y = intercept + slope·x.

    `weights` multiply the squared errors. Or pass `sigma`, the known standard deviation of y,
    for standard errors that are not scaled by the scatter. `fit_intercept=False` forces the
    line through the origin, and `intercept=` through a given y at x = 0. `nan_policy="omit"`
    drops the points that have a missing value.

    >>> fit = fit_line([0, 1, 3, 7, 9], [1, 2, 4, 5, 8])
    >>> fit.exact_coefficients
    (Fraction(19, 15), Fraction(41, 60))
    >>> round(fit.se, 6), round(fit.r, 6)
    (0.629815, 0.966379)
    """
    fixed = read_intercept(fit_intercept, intercept)
    points = Points([Source(x, "x"), Source(y, "y")], weights, nan_policy, sigma)
    return LineFit(model_of(LINE, points, fixed))


def fit_polynomial(
    x: Numbers,
    y: Numbers,
    degree: int,
    *,
    weights: Numbers | None = None,
    sigma: Sigma = None,
    fit_intercept: bool = True,
    intercept: Number | None = None,
    nan_policy: NanPolicy = "raise",
) -> PolynomialFit:
    """Fit y = b₀ + b₁x + b₂x² + ..., with the keywords of `fit_line`.

    Degree 1 gives a LineFit, and degree 0 the mean.

    >>> fit_polynomial([0, 0.5, 1, 1.5, 2], [1, 1.125, 1.5, 2.125, 3], 2).coefficients
    (1.0, 0.0, 0.5)
    """
    terms, fixed = read_terms(degree), read_intercept(fit_intercept, intercept)
    points = Points([Source(x, "x"), Source(y, "y")], weights, nan_policy, sigma)
    return polynomial_fit(model_of(terms, points, fixed))


def fit_multiple(
    rows: Rows,
    y: Numbers,
    *,
    names: Iterable[str] | None = None,
    weights: Numbers | None = None,
    sigma: Sigma = None,
    fit_intercept: bool = True,
    intercept: Number | None = None,
    nan_policy: NanPolicy = "raise",
) -> Fit:
    """Fit y = b₀ + b₁x₁ + b₂x₂ + ..., with the keywords of `fit_line`.

    `rows` has one sequence of predictor values per observation, or is a 2-D array,
    a table or a dict of columns. Its column names, if any, are the default `names`.

    >>> rows = [[50, 1], [70, 2], [90, 2], [120, 4]]
    >>> print(fit_multiple(rows, [130, 190, 230, 330], names=["area", "rooms"]))
    y = 10 + 2*area + 20*rooms
    """
    fixed, table = read_intercept(fit_intercept, intercept), Table("rows")
    xs = table.sources(rows)
    terms = read_terms(1, sum(len(source.places) for source in xs))
    given = None if names is None else read_names(names, terms.x_count, table.labels)
    check_distinct(given or table.labels)
    model = model_of(terms, Points([*xs, Source(y, "y")], weights, nan_policy, sigma), fixed)
    return Fit(model._replace(totals=model.totals.labelled(table.labels or given), names=given))


def fit_basis(
    x: Numbers,
    y: Numbers,
    basis: Basis,
    *,
    weights: Numbers | None = None,
    sigma: Sigma = None,
    fit_intercept: bool = True,
    intercept: Number | None = None,
    nan_policy: NanPolicy = "raise",
) -> BasisFit:
    """Fit y = b₀ + b₁·f₁(x) + b₂·f₂(x) + ..., with the keywords of `fit_line`.

    `basis` has a name for each function, which the equation shows.

    >>> fit = fit_basis([1, 2, 4], [13, 9, 10], {"x": lambda x: x, "1/x": lambda x: 1 / x})
    >>> str(fit), fit(3)
    ('y = -1 + 2*x + 12*(1/x)', 9.0)
    """
    fixed, functions = read_intercept(fit_intercept, intercept), read_basis(basis)
    terms = read_terms(1, len(functions)).labelled(tuple(functions))
    points = Points([BasisSource(x, "x", functions), Source(y, "y")], weights, nan_policy, sigma)
    return BasisFit(model_of(terms, points, fixed)._replace(basis=functions))


def model_of(terms: Terms, points: Points, intercept: Ratio | None) -> Model:
    """Sum the points, and put the totals together with the user's choices."""
    logs: list[float] = []
    blocks = points.with_arrays()
    totals = accumulate(terms, _noting_logs(blocks, logs) if points.has_weights else blocks)
    if points.sigma is not None:  # One σ gives every point the same weight.
        totals = reweighted(totals, weight_of(points.sigma))
    known_sigma, log_weights = points.known_sigma, fsum(logs) if points.has_weights else None
    return Model(
        totals, terms.degree, intercept, None, known_sigma, points.sigma, None, log_weights
    )


def _noting_logs(
    blocks: Iterable[Block | ArrayBlock], logs: list[float]
) -> Iterator[Block | ArrayBlock]:
    """Pass the blocks on, and append the Σ ln w of each to `logs`. The likelihood needs it."""
    for block in blocks:
        yield block
        logs.append(_log_weights(block))


def _log_weights(block: Block | ArrayBlock) -> float:
    w: Any = block.weights
    if isinstance(block, Block):
        return fsum(map(log, w.values)) - len(w) * log(w.scale or 1)
    valid, rest = valid_rows(w, block.columns), 0.0
    if not valid.all():  # A weight is nan too if no float was found for its 1/σ².
        w, rest = w[valid], fsum(map(_log_weights, block.read(listed((w != w).nonzero()[0]))))
    return rest + float(numpy().log(w, dtype=float).sum())


Parts = Sums | Literal[0]  # To a type checker, sum() of a list of Sums may also be 0.


@overload
def fit_sums(
    sums: Parts, degree: Literal[1], *, fit_intercept: bool = ..., known_sigma: bool = ...
) -> LineFit: ...
@overload
def fit_sums(
    sums: Parts, degree: int, *, fit_intercept: bool = ..., known_sigma: bool = ...
) -> PolynomialFit: ...
@overload
def fit_sums(
    sums: Parts, degree: None = None, *, fit_intercept: bool = ..., known_sigma: bool = ...
) -> Fit: ...
def fit_sums(
    sums: Parts, degree: int | None = None, *, fit_intercept: bool = True, known_sigma: bool = False
) -> Fit:
    """Fit accumulated sums, at their own degree or a lower one.

    The result is a LineFit, a PolynomialFit or a Fit, as the sums and degree decide. Name
    the degree to tell a type checker which. `known_sigma` reads the weights as known 1/σ².

    >>> sums = Sums(degree=2)
    >>> sums.extend([0, 1, 2, 3], [1, 2, 5, 10])
    >>> print(fit_sums(sums), "|", fit_sums(sums, 1))
    y = 1 + x**2 | y = 3*x
    """
    if not isinstance(sums, Sums):
        raise TypeError(f"sums is {shown(sums)}: pass a lsfit.Sums, or the sum() of at least one")
    totals = sums._totals
    model = Model(totals, read_degree(totals.terms, degree), read_intercept(fit_intercept))
    model = model._replace(known_sigma=read_flag(known_sigma, "known_sigma"))
    return Fit(model) if totals.terms.predictors else polynomial_fit(model)
