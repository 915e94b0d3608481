"""A model's values for NumPy arrays, in pairs of floats that together hold about 104 bits.

This only brackets each exact value. Where both ends round to the same float, so does the value.

Proof. Dekker's product and Knuth's sum give a result and its rounding error exactly, so only
the low floats err. Let M be the same formula with every term made positive. After k steps a
low float is below 3k·2⁻⁵³·M, and a step rounds it four times, so K steps err by under
K²·2⁻¹⁰²·M in all. Overflow gives nan, which is unsure. Underflow loses under 2⁻¹⁰⁷⁰ a step,
which the TINY that is added to M at each step covers.
"""

import sys
from collections.abc import Sequence
from math import isfinite
from typing import Any

from .._exact.enclosure import Quantity
from .._exact.ratio import to_ratio

Array = Any

ERROR = 2.0**-100  # with room for the rounding of M and of the bracket
TINY = 2.0**-900


def values(pairs: Sequence[tuple[float, float]], degree: int, columns: list[Array]) -> Array:
    """A polynomial in the first column plus a multiple of each other one; nan if unsure."""
    np = sys.modules["numpy"]
    x, *others = floats = [column.astype(float, copy=False) for column in columns]

    high, low = pairs[degree]
    size = abs(high) + TINY
    for addend, addend_low in reversed(pairs[:degree]):  # Horner's rule
        product, lost = _two_product(high, x)
        high, carried = _two_sum(product, addend)
        low = low * x + lost + carried + addend_low
        size = size * abs(x) + (abs(addend) + TINY)
    for (multiple, multiple_low), column in zip(pairs[degree + 1 :], others):
        product, lost = _two_product(multiple, column)
        high, carried = _two_sum(high, product)
        low = low + (multiple_low * column + lost + carried)
        size = size + abs(column) * (abs(multiple) + TINY)

    error = size * (ERROR * len(pairs) ** 2)
    result = high + (low - error) + 0 * x  # even a constant needs its x
    unsure = ~(result == high + (low + error)) | np.isinf(result)
    for column, cast in zip(columns, floats):
        if column.dtype.kind in "iu":
            unsure |= abs(cast) >= 2**53
    result[unsure] = np.nan
    return result


def pair(value: Quantity) -> tuple[float, float]:
    """Two floats whose sum is within 2⁻¹⁰⁵ of the value."""
    high = float(value)
    if not isfinite(high):
        return high, 0.0
    # The low float need only be close, and a grid spares settling one that is exactly 0.
    unit = to_ratio(abs(high) + TINY) / 2**108
    return high, float(unit * round((value - to_ratio(high)) / unit))


def _two_product(a: Array, b: Array) -> tuple[Array, Array]:
    """a·b rounded, and what that lost."""
    product, (a1, a2), (b1, b2) = a * b, _halves(a), _halves(b)
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def _halves(value: Array) -> tuple[Array, Array]:
    spread = value * (2.0**27 + 1)
    head = spread - (spread - value)
    return head, value - head


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def inverse_squares(sigma: Array) -> Array:
    """The floats nearest to 1/σ²; nan if unsure, or if σ is not positive.

    With σ² = p + e and q near 1/p, 1/σ² is q + q·(1 − q·p − q·e), to within 2⁻¹⁰²·q.
    """
    np = sys.modules["numpy"]
    p, e = _two_product(sigma, sigma)
    q = 1 / p
    product, lost = _two_product(q, p)
    low, error = q * (1 - product - lost - q * e), q * ERROR
    result = q + (low - error)
    result[~((result == q + (low + error)) & (sigma > 2.0**-400) & (sigma < 2.0**53))] = np.nan
    return result
