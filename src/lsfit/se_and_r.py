"""Step 4, how good the fit is: SSE, the standard error SE, r and R².

Each comes from the sums, with no second pass over the points. With weights, N is Σw and every
sum is weighted. The arithmetic is exact, until `sqrt` or `float` rounds the result once.
"""

from collections.abc import Mapping, Sequence

from ._exact.enclosure import Quantity
from ._exact.ratio import Ratio, common_denominator, dot, sqrt
from ._exact.totals import Totals
from .errors import impossible


def sum_of_squared_errors(sum_yy: int, coefficients: Sequence[int], sums_ty: Sequence[int]) -> int:
    """SSE = Σ(y − f)², which the normal equations reduce to Σy² − b₀·Σy − b₁·Σxy − ...

    >>> sum_of_squared_errors(60 * 110, [76, 41], [20, 121])  # All in sixtieths: SSE = 119/60.
    119
    """
    sse = sum_yy - dot(coefficients, sums_ty)
    if sse < 0:
        raise impossible("a negative SSE")
    return sse


def standard_error(sse: Quantity, n: Ratio) -> float:
    """SE = √(SSE / N), which is also called the root mean square error.

    >>> standard_error(sse=Ratio(119, 60), n=Ratio(5))
    0.629814...
    """
    return sqrt(sse / n)


def correlation(n: int, sum_x: int, sum_y: int, sum_xx: int, sum_xy: int, sum_yy: int) -> float:
    """Pearson's r = (N·Σxy − Σx·Σy) / √((N·Σx² − (Σx)²)·(N·Σy² − (Σy)²)).

    >>> correlation(n=5, sum_x=20, sum_y=20, sum_xx=140, sum_xy=121, sum_yy=110)
    0.966379...
    """
    xy = n * sum_xy - sum_x * sum_y
    xx = n * sum_xx - sum_x * sum_x
    yy = n * sum_yy - sum_y * sum_y
    if xx < 0 or yy < 0 or xy * xy > xx * yy:
        raise impossible("a negative variance, or an r beyond 1")
    return sqrt(Ratio(xy * abs(xy), xx * yy))  # r² with the sign of r, which sqrt keeps


def r_squared(sse: Quantity, tss: Quantity) -> float:
    """R² = 1 − SSE / TSS, where the total sum of squares TSS is Σ(y − ȳ)².

    >>> r_squared(sse=Ratio(12, 5), tss=Ratio(6))
    0.6
    """
    return float(1 - sse / tss)


def sum_of_squares(totals: Totals, multiples: Mapping[int, Ratio]) -> Ratio:
    """Σw(Σ cᵢtᵢ)² = Σᵢⱼ cᵢ·cⱼ·Σw·tᵢ·tⱼ, given the multiple cᵢ of each term i.

    With −1 as the multiple of y, this is the SSE of any coefficients, and not only of the best.
    """
    terms = [*multiples]
    pairs = zip(multiples.values(), totals.term_scales(terms))
    c, common = common_denominator([multiple / scale for multiple, scale in pairs])
    total = dot(c, [dot(totals.scaled_sums(i, terms), c) for i in terms])
    return Ratio(total, totals.weight_scale * common**2)
