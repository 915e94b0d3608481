"""What diagnostics, bands and robust errors need to know about each row, in plain floats.

With (XᵀWX)⁻¹ = C·Cᵀ, a row whose terms are t has the *orthonormal terms* q = Cᵀt. Its unscaled
variance tᵀ(XᵀWX)⁻¹t is then Σq², which cancels only half as many digits. To cancel fewer still,
each x is counted from its mean, and y from the value there. C and the coefficients b are found for
those shifted terms in integers, and rounded once.

Whether floats will do is decided once for the whole fit. By Cauchy and Schwarz, |tⱼ| ≤ ‖tⱼ‖·|q| in
any row, fitted or new, where ‖tⱼ‖ is √Σwtⱼ². So, in units of one rounding,

    q errs by about √ΣVIF·|q|,         where √ΣVIF is the norm of all the products Cⱼₗ·‖tⱼ‖
    f errs by about Σ|bⱼ|·‖tⱼ‖·|q|,    against a standard error of s·|q|.

Both are sums of exact multiples of the terms. So where either error is too much, that figure is
taken as its nearest float instead, as in `predict`. If the rows are few, or their sizes extreme,
then every vector here is nan, even the weights. Callers work out exactly each row that has a nan,
or that cancels by itself.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from math import hypot, isfinite, nan
from operator import mul, sub
from typing import NamedTuple

from .._exact.column import ArrayBlock, Block
from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, Matrix, Ratio, dot, floor_log2, nearest, sqrt, to_ratio
from .._exact.totals import Totals
from .._exact.transforms import expansion, reweighted
from .._input.gathered import gather
from .._input.points import Points
from .._input.sigma import weight_of
from .._vectors import Vector, combinations, extremes, filled, formula, sums_of_squares
from ..errors import FitError
from ..se_and_r import sum_of_squares
from ..solution.cholesky import inverse_factor
from ..solution.exact import COLLINEAR_BITS
from ..sums import accumulate
from .analysis import Analysis
from .evaluation import Combination, evaluate_columns
from .origin import change_of_origin

MOST_ROUNDINGS = 5e5  # These come to 5.6e-11, once a formula has magnified them.
MAGNIFICATION = 16  # A formula for one row magnifies an error at most this many times.
MOST_SHARE = 0.75  # 1 − a cancels if a is above this, as for a leverage or one point's part of SSE.
FEWEST_IN_FLOATS = 10  # Fewer rows are worked exactly in less time than finding C takes.
_TINY, _HUGE = 1e-100, 1e100  # Sizes between these keep every product in the range of floats.


class ExactRow(NamedTuple):
    """One row, in exact numbers."""

    weight: Ratio
    terms: tuple[list[int], int]  # numerators, and their denominator
    value: Quantity
    residual: Quantity  # It means nothing if the rows have no y.
    unscaled_variance: Quantity

    @property
    def leverage(self) -> Quantity:
        """h = w·tᵀ(XᵀWX)⁻¹t. It counts as 1 if the other points would be collinear."""
        h = self.weight * self.unscaled_variance
        return ONE if float(h) == 1 and 1 - h < Ratio(1, 2**COLLINEAR_BITS) else h


class _InFloats(NamedTuple):
    """A fit about shifted origins."""

    origins: list[float]  # of each x, and of y
    to_orthonormal: list[list[float]] | None  # Cᵀ, or None if floats would not do for q
    coefficients: list[float] | None  # None if floats would not do for f


class Rows:
    """The rows that are not dropped, beside a fit. Each figure is a vector with an entry for each.

    Values and residuals will be accurate beside the root of `variance`, for a weight of 1. The
    caller may magnify an error of q by as much as `magnification`.
    """

    def __init__(
        self,
        fit: Analysis,
        points: Points,
        variance: Quantity,
        magnification: float = MAGNIFICATION,
    ) -> None:
        self.fit, self._points, self._blocks = fit, points, list(points.with_arrays())
        self.kept = gather(points, self._blocks)
        self._columns = self.kept.columns[: points.width - points.has_weights]
        self._common_weight = ONE if points.sigma is None else weight_of(points.sigma)
        self._nans = filled(self._columns[0], nan)
        if points.has_weights:
            self.weights = _less(self.kept.columns[-1], 0.0)
        else:
            self.weights = filled(self._nans, float(self._common_weight))
        is_long = len(self.weights) >= FEWEST_IN_FLOATS and bool(fit.solution.fitted)
        is_ordinary = is_long and all(_TINY < w < _HUGE for w in extremes(self.weights))
        self._floats = self._in_floats(variance, magnification) if is_ordinary else None
        if self._floats is None:
            self.weights = self._nans

    def check_fitted(self) -> None:
        check_fitted(self.fit.model.totals, self._blocks, self._points.sigma)

    @cached_property
    def factor(self) -> tuple[Matrix, Ratio]:
        """Integers K and a number c such that Cᵀ = √c·K, for the terms as they are."""
        return inverse_factor(self.fit.solution, self.fit.model.size)

    def _in_floats(self, variance: Quantity, magnification: float) -> _InFloats | None:
        """The fit in floats, as far as it passes the tests at the top of this file."""
        solution, totals, size = self.fit.solution, self.fit.model.totals, self.fit.model.size
        xs, s = range(1, totals.terms.x_count + 1), sqrt(variance)
        origins = [float(totals.mean(x)) if 0 in solution.fitted else 0.0 for x in xs]
        if not all(map(isfinite, origins)):
            return None
        shifts = {x: Fraction(origin) for x, origin in zip(xs, origins) if origin}
        back = {x: -origin for x, origin in shifts.items()}
        norms = [_norm(totals, j, back) if j in solution.fitted else 1 for j in range(size)]
        if not all(_TINY < value < _HUGE for value in [*norms, s if variance else 1]):
            return None

        change = change_of_origin(totals.terms, size, shifts)
        factor, c = self.factor
        top, bottom = (unit := c.root()).numerator, unit.denominator
        matrix = [[nearest(top * dot(k, m), bottom * scale) for m, scale in change] for k in factor]
        error_of_q = hypot(*[hypot(*map(mul, row, norms)) for row in matrix]) * magnification
        constant, *others = [solution.value(*multiples) for multiples in change]
        if not isfinite(origin_of_y := float(constant)):
            return None
        b = [float(constant - to_ratio(origin_of_y)), *map(float, others)]
        error_of_f = sum(map(abs, map(mul, b, norms))) * MAGNIFICATION
        return _InFloats(
            [*origins, origin_of_y],
            matrix if error_of_q < MOST_ROUNDINGS else None,
            b if error_of_f <= MOST_ROUNDINGS * s else None,
        )

    @cached_property
    def _products(self) -> Vector:
        """Those that floats will do for: each orthonormal term, and f less the origin of y."""
        assert self._floats
        (origins, matrix, b), model = self._floats, self.fit.model
        xs = map(_less, self._columns, origins[:-1])
        terms = [filled(self._nans, 1.0), *xs][: model.size]
        while len(terms) < model.size:
            terms.append(formula(mul, terms[-1], terms[1]))
        return combinations([*(matrix or ()), b or [0.0] * model.size], terms)

    @cached_property
    def orthonormal_terms(self) -> Vector:
        if self._floats is None:
            return [self._nans] * len(self.fit.solution.fitted)
        if self._floats.to_orthonormal:
            return self._products[:-1]
        (factor, c), totals = self.factor, self.fit.model.totals
        unit, xs = c.root(), self._columns[: totals.terms.x_count]
        weight = totals.total(0, 0)
        magnitude = -floor_log2(weight.numerator, weight.denominator) // 2  # Σwq² is 1.

        def nearest_floats(k: list[int]) -> Vector:
            def value(terms: Sequence[int], scale: int) -> Ratio:
                return unit * Ratio(dot(k, terms), scale)

            q = Combination(totals.terms, [unit * multiple for multiple in k], value, magnitude)
            return evaluate_columns(q, xs)

        return [*map(nearest_floats, factor)]

    def unscaled_variances(self) -> Vector:
        return sums_of_squares(self.orthonormal_terms) if self._floats else self._nans

    def leverages(self) -> Vector:
        return formula(mul, self.weights, self.unscaled_variances())

    def values(self) -> Vector:
        """f, for rows that have no y."""
        if self._floats is None or self._floats.coefficients is None:
            return self._nearest()
        origin = self._floats.origins[-1]
        return formula(lambda f: origin + f, self._products[-1])

    def residuals(self) -> Vector:
        if self._floats is None or self._floats.coefficients is None:
            return self._nearest()
        return formula(sub, _less(self._columns[-1], self._floats.origins[-1]), self._products[-1])

    def _nearest(self) -> Vector:
        if self._floats is None:
            return self._nans
        return evaluate_columns(Combination.of_fit(self.fit), self._columns)

    def exact(self, row: int) -> ExactRow:
        solution, model = self.fit.solution, self.fit.model
        point = [column[row].as_integer_ratio() for column in self.kept.columns]
        weight = Ratio(*point.pop()) if self._points.has_weights else self._common_weight
        terms = model.totals.terms.at(point[: model.totals.terms.x_count], model.size)
        f = solution.value(*terms)
        return ExactRow(weight, terms, f, Ratio(*point[-1]) - f, solution.unscaled_variance(*terms))


def are_fitted(fitted: Totals, blocks: Iterable[Block | ArrayBlock]) -> bool:
    """Whether these are the points that were fitted. A fit keeps no data, but its sums can tell."""
    return accumulate(fitted.terms, blocks).agrees_with(fitted)


def check_fitted(
    fitted: Totals, blocks: Iterable[Block | ArrayBlock], one_sigma: Ratio | None = None
) -> None:
    """Refuse any other points. If all have one σ, their blocks lack its weight."""
    if not are_fitted(
        reweighted(fitted, ONE / weight_of(one_sigma)) if one_sigma else fitted, blocks
    ):
        raise FitError(
            "x and y are not the points that were fitted: pass the same values (text and floats "
            "differ), with the same weights= or sigma="
        )


def _norm(totals: Totals, term: int, shifts: dict[int, Fraction]) -> float:
    """‖t‖ for a term whose variable has had its shift added."""
    terms = totals.terms
    parts = expansion(terms.monomial(term), shifts)
    # Term j is the product of itself and 1, and the totals begin with those products.
    return sqrt(sum_of_squares(totals, {terms.monomials[part]: to_ratio(m) for part, m in parts}))


def _less(column: Vector, origin: float) -> Vector:
    """Each value less the origin, rounded once."""
    if not isinstance(column, list) or set(map(type, column)) == {float}:
        return formula(lambda value: value - origin, column) if origin else column
    top, bottom = origin.as_integer_ratio()
    ratios = [value.as_integer_ratio() for value in column]
    return [nearest(a * bottom - top * b, b * bottom) for a, b in ratios]
