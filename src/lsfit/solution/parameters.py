"""The linear fit at the minimum of a nonlinear one, read as a solution for its parameters."""

from collections.abc import Sequence
from math import exp, inf

from .._exact.enclosure import Quantity
from .._exact.ratio import ZERO, Ratio, to_ratio
from . import Solution, Wrapped

# In y = a·e^(bx), an `a` that is too large for a float is held as this, and one too small as its
# reciprocal. Every figure that is in proportion to `a` then rounds to inf or 0, while those in
# which it cancels are right.
_PAST_FLOATS = 2**4000


class AtParameters(Wrapped):
    """The fit of a function's residuals on its derivatives, with the parameters put in.

    That fit's own coefficients are the step that is left to take, which is nothing at a minimum.
    So the parameters are given in their place, while its (XᵀWX)⁻¹ and its SSE serve unchanged.
    Parameter k is coefficient k + 1, since coefficient 0 is the intercept, which is not fitted.
    """

    def __init__(self, inner: Solution, parameters: Sequence[float]) -> None:
        super().__init__(inner)
        self._parameters = parameters

    def coefficient(self, k: int) -> Quantity:
        return to_ratio(self._parameters[k - 1]) if k in self.fitted else ZERO


class Exponentiated(Wrapped):
    """The line ln |y| = ln |a| + b·x, as a solution for a and b.

    To first order, an error d in ln |a| is an error a·d in a. So row 0 and column 0 of (XᵀWX)⁻¹
    are each multiplied by a. `value` and `leverage` are still those of the line.
    """

    def __init__(self, inner: Solution, sign: int) -> None:
        super().__init__(inner)
        size = exponential(float(inner.coefficient(0)))
        if 0 < size < inf:
            self._a = to_ratio(sign * size)
        else:
            self._a = Ratio(sign * _PAST_FLOATS) if size else Ratio(sign, _PAST_FLOATS)

    def coefficient(self, k: int) -> Quantity:
        return self.inner.coefficient(k) if k else self._a

    def inverse(self, i: int, j: int) -> Quantity:
        return self.inner.inverse(i, j) * (1 if i else self._a) * (1 if j else self._a)


def exponential(eta: float) -> float:
    """e^η, with inf where `math.exp` would raise."""
    try:
        return exp(eta)
    except OverflowError:
        return inf
