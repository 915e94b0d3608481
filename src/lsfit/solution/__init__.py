"""The solved normal equations: the few quantities that every figure of a fit is made of."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio
from .._exact.totals import Totals


class Solution(ABC):
    """The answer to the normal equations, from whichever solver.

    A term is given by its position in `totals.terms`, where 0 is the constant. `fitted` lists
    those whose coefficients were estimated. The terms at a point are passed as integers over one
    denominator: tₖ = terms[k] / scale.
    """

    totals: Totals
    fitted: Sequence[int]

    @abstractmethod
    def coefficient(self, k: int) -> Quantity:
        """The coefficient bₖ, which is 0 if the term is not fitted."""

    @abstractmethod
    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        """The fitted value at a point: f = Σ bₖtₖ."""

    @property
    @abstractmethod
    def sse(self) -> Quantity:
        """The sum of squared errors, Σw(y − f)²."""

    @abstractmethod
    def inverse(self, i: int, j: int) -> Quantity:
        """Entry i, j of (XᵀWX)⁻¹, the inverse of the matrix of the normal equations."""

    @abstractmethod
    def unscaled_variance(self, terms: Sequence[int], scale: int) -> Quantity:
        """tᵀ(XᵀWX)⁻¹t at a point. Times s², it is the variance of the fitted value there."""


class Wrapped(Solution):
    """A solution that forwards each method to another one, for subclasses to override some."""

    def __init__(self, inner: Solution) -> None:
        self.inner, self.totals, self.fitted = inner, inner.totals, inner.fitted

    def coefficient(self, k: int) -> Quantity:
        return self.inner.coefficient(k)

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        return self.inner.value(terms, scale)

    @property
    def sse(self) -> Quantity:
        return self.inner.sse

    def inverse(self, i: int, j: int) -> Quantity:
        return self.inner.inverse(i, j)

    def unscaled_variance(self, terms: Sequence[int], scale: int) -> Quantity:
        return self.inner.unscaled_variance(terms, scale)


class FixedIntercept(Wrapped):
    """The solution for a fixed intercept a: fit y − a through the origin, and add a back."""

    def __init__(self, inner: Solution, intercept: Ratio) -> None:
        super().__init__(inner)
        self._intercept = intercept

    def coefficient(self, k: int) -> Quantity:
        return self.inner.coefficient(k) if k else self._intercept

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        return self.inner.value(terms, scale) + self._intercept * Ratio(terms[0], scale)
