"""NumPy arrays cut into *digits*: float arrays of integers, in balanced base 2ʷ, lowest first.

Whoever passes an array has NumPy loaded, so nothing is imported. An array of digits is
indexed by digit, column and row. No digit exceeds 1.01·2ʷ⁻¹, and w is at most 23.

Proof. Cutting only scales by powers of two, rounds to integers and subtracts them, which are
all exact. A row that scaling would flush to zero, or that needs more digits than the rest,
is left out. Long multiplication adds at most 7 products of two digits, far below 2⁵³.
"""

import sys
from typing import Any

Array = Any

_MOST_DIGITS = 7
_FAR_BITS = 14  # a value this far above nearly all the others would add a digit to them


def cut(columns: list[Array], length: int, width: int) -> tuple[Array, list[int], Array]:
    """The digits, padded with zeros; each column's binary places; a mask of the rows left out."""
    np, n = sys.modules["numpy"], len(columns[0])
    rest = np.empty((len(columns), length))
    rest[:, n:] = 0
    for row, column in zip(rest, columns):
        row[:n] = column
    left, top = _leave_out_far_rows(rest)
    first = width - 1 - np.frexp(top)[1]  # the places of the highest digit

    low_bits = {}
    for k in np.flatnonzero(top >= 2**53):
        if columns[k].dtype.kind in "iu":  # the cast has rounded it
            low_bits[k] = np.where(abs(rest[k, :n]) >= 2**53, columns[k] & 2047, 0)
            rest[k, :n] = np.where(left[:n], 0, columns[k] - low_bits[k])
    was_zero = rest == 0 if first.min() < 0 else None
    for places in [first] if first.max() < 1000 else [first // 2, first - first // 2]:
        rest *= np.ldexp(1.0, places)[:, None]
    if was_zero is not None:
        left |= ((rest == 0) != was_zero).any(axis=0)

    digits = np.empty((_MOST_DIGITS, *rest.shape))
    for count in range(1, _MOST_DIGITS + 1):
        rest -= np.rint(rest, out=digits[-count])
        for k in list(low_bits):  # now that there is room for them
            rest[k, :n] += np.ldexp(low_bits.pop(k).astype(float), first[k])
        if count == _MOST_DIGITS or np.count_nonzero(rest[:, ::199]) < 3:  # a glance comes first
            unfinished = (rest != 0).any(axis=0)
            if np.count_nonzero(unfinished) * 500 <= n:
                break
        rest *= 2.0**width
    return digits[-count:], (first + width * (count - 1)).tolist(), left | unfinished


def _leave_out_far_rows(values: Array) -> tuple[Array, Array]:
    """Zero the rows with a value that is huge or not finite. Gives them, and each column's top."""
    np = sys.modules["numpy"]
    top = np.maximum(values.max(axis=1), -values.min(axis=1))
    sample = abs(values[:, :: values.shape[1] // 64 + 1])
    sample[~(sample < np.inf)] = 0
    usual = np.sort(sample, axis=1)[:, -min(3, sample.shape[1])] * 2.0**_FAR_BITS
    limit = np.minimum(np.where(usual > 0, usual, np.inf), sys.float_info.max)
    if (top <= limit).all():
        return np.zeros(values.shape[1], bool), top
    left = ~(abs(values) <= limit[:, None]).all(axis=0)
    values[:, np.flatnonzero(left)] = 0
    return left, abs(values).max(axis=1)


def times(digits: Array, factor: Array, width: int) -> Array:
    """Long multiplication of each column by a factor, which has one column."""
    np = sys.modules["numpy"]
    result = np.empty((len(digits) + len(factor), *digits.shape[1:]))
    carry, whole = result[-1], np.empty(digits.shape[1:])
    rounder = 1.5 * 2.0 ** (52 + width)  # adding it rounds to a multiple of 2ʷ
    for place, digit in enumerate(result[:-1]):
        low, high = max(place + 1 - len(factor), 0), min(place + 1, len(digits))
        partners = factor[place + 1 - high : place + 1 - low, 0][::-1]
        np.einsum("dcn,dn->cn", digits[low:high], partners, out=digit)
        if place:
            digit += carry
        np.add(digit, rounder, out=whole)
        whole -= rounder
        digit -= whole
        np.multiply(whole, 2.0**-width, out=carry)
    return result
