"""The solved normal equations: the few quantities that every figure of a fit is made of."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio
from .._exact.totals import Totals


class Solution(ABC):
    """Terms go by their positions in `totals.terms`. One that is not fitted has coefficient 0."""

    totals: Totals
    fitted: Sequence[int]

    @abstractmethod
    def coefficient(self, k: int) -> Quantity:
        """bₖ."""

    @abstractmethod
    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        """f = Σ bₖtₖ, where tₖ = terms[k] / scale."""

    @property
    @abstractmethod
    def sse(self) -> Quantity:
        """Σw(y − f)²."""

    @abstractmethod
    def inverse(self, i: int, j: int) -> Quantity:
        """Entry i, j of (XᵀWX)⁻¹, the inverse of the matrix of the normal equations."""

    @abstractmethod
    def leverage(self, terms: Sequence[int], scale: int) -> Quantity:
        """tᵀ(XᵀWX)⁻¹t. Times s², it is the variance of f."""


class Wrapped(Solution):
    """Another solution, for a subclass to change in part."""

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

    def leverage(self, terms: Sequence[int], scale: int) -> Quantity:
        return self.inner.leverage(terms, scale)


class Raised(Wrapped):
    """A fixed intercept a: the solution through the origin for y − a, raised by a again."""

    def __init__(self, inner: Solution, intercept: Ratio) -> None:
        super().__init__(inner)
        self._intercept = intercept

    def coefficient(self, k: int) -> Quantity:
        return self.inner.coefficient(k) if k else self._intercept

    def value(self, terms: Sequence[int], scale: int) -> Quantity:
        return self.inner.value(terms, scale) + self._intercept * Ratio(terms[0], scale)
