"""The solved normal equations: the few quantities that every figure of a fit is made of."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from .._exact.enclosure import Quantity
from ..totals import Totals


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
