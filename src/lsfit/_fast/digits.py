"""NumPy arrays cut into digits in base 2ʷ, so that their products can be summed exactly.

A digit is a whole number of either sign, held as a float. None exceeds 1.01·2ʷ⁻¹ in magnitude, and
the width w is at most 23. An array of digits is indexed by digit (lowest first), column and row.
The digits of a column with p places spell value·2ᵖ. For very large values p is negative.

Proof. Cutting only scales by powers of two, rounds to integers and subtracts them, which are
all exact. A row that scaling would flush to zero, or that needs more digits than the rest,
is left out. Long multiplication adds at most 7 products of two digits, which stays below 2⁴⁷.

`cut` gives all the values of a column the same number of digits, with the same place values.
`cut_mantissas` suits columns that span many decades: it keeps only the four digits that hold a
value's bits, and says where they belong.
"""

import sys
from typing import Any

from .._exact.ratio import LARGEST_EXACT_INT
from .._vectors import numpy

Array = Any

# A mantissa of 53 bits, shifted up by at most 17, fits in 4 signed digits of 18 bits.
MANTISSA_WIDTH, _MANTISSA_DIGITS = 18, 4

_MOST_DIGITS = 7  # These hold floats that differ by up to about 100 bits in size.
_OUTLIER_BITS = 14  # A value this many bits above nearly all the others would add a digit to them.
_SAMPLE_SIZE = 64  # The usual size of a column is judged from this many of its values.
_SAMPLE_STEP = 199  # A sample takes every 199th row. That is a prime, to miss periods in the data.
_ROWS_PER_ROW_LEFT = 500  # Leaving out one row in this many costs less than one more digit.
_LOW_BITS = 2**11 - 1  # Without these 11 bits, a 64-bit integer fits in a float.
_MOST_PLACES = 1000  # A larger power of two may not be a float, so it is applied in two steps.


def cut(columns: list[Array], length: int, width: int) -> tuple[Array, list[int], Array]:
    """The digits of the columns, filled up with zeros to `length` rows.

    Also returns each column's binary places p, such that its digits spell value·2ᵖ, and a mask of
    the rows that are left out.
    """
    np, n = numpy(), len(columns[0])
    rest = np.empty((len(columns), length))
    rest[:, n:] = 0
    for row, column in zip(rest, columns):
        row[:n] = column
    left_out, largest = _leave_out_outliers(rest)
    first = width - 1 - np.frexp(largest)[1]  # The highest digit has this many binary places.

    # Converting an integer past 2⁵³ to a float has rounded it, so keep its low bits apart for now.
    low_bits = {}
    for k in np.flatnonzero(largest >= LARGEST_EXACT_INT):
        if columns[k].dtype.kind in "iu":
            is_long = abs(rest[k, :n]) >= LARGEST_EXACT_INT
            low_bits[k] = np.where(is_long, columns[k] & _LOW_BITS, 0)
            rest[k, :n] = np.where(left_out[:n], 0, columns[k] - low_bits[k])
    was_zero = rest == 0 if first.min() < 0 else None  # Only scaling down can underflow.
    for places in [first] if first.max() < _MOST_PLACES else [first // 2, first - first // 2]:
        rest *= np.ldexp(1.0, places)[:, None]
    if was_zero is not None:
        left_out |= ((rest == 0) != was_zero).any(axis=0)

    digits = np.empty((_MOST_DIGITS, *rest.shape))
    for count in range(1, _MOST_DIGITS + 1):
        rest -= np.rint(rest, out=digits[-count])
        for k in list(low_bits):  # Taking off the highest digit has made room for them.
            rest[k, :n] += np.ldexp(low_bits.pop(k).astype(float), first[k])
        # Counting the unfinished rows is slow, so wait until a sample has at most two of them.
        if count == _MOST_DIGITS or np.count_nonzero(rest[:, ::_SAMPLE_STEP]) <= 2:
            unfinished = (rest != 0).any(axis=0)
            if np.count_nonzero(unfinished) * _ROWS_PER_ROW_LEFT <= n:
                break
        rest *= 2.0**width
    return digits[-count:], (first + width * (count - 1)).tolist(), left_out | unfinished


def cut_mantissas(columns: list[Array]) -> tuple[Array, Array, list[int]]:
    """The digits of finite floats, each one's offset, and each column's number of binary places.

    The offset is the number of zero digits that belong below the value's own. Only the mantissas
    are scaled, to between 2⁻² and 2¹⁶, so no size of float can overflow or underflow.
    """
    np, width = numpy(), MANTISSA_WIDTH
    mantissas, exponents = np.frexp(np.array(columns, float))
    least = exponents.min(axis=1)
    offsets, shifts = np.divmod(exponents - least[:, None], width)
    rest = np.ldexp(mantissas, sys.float_info.mant_dig + shifts - width * (_MANTISSA_DIGITS - 1))
    digits = np.empty((_MANTISSA_DIGITS, *rest.shape))
    for digit in digits[::-1]:
        rest -= np.rint(rest, out=digit)
        rest *= 2.0**width
    return digits, offsets.astype(np.intp), (sys.float_info.mant_dig - least).tolist()


def _leave_out_outliers(values: Array) -> tuple[Array, Array]:
    """Set to zero each row with a value that is not finite, or is far above the rest of its column.

    Returns a mask of those rows, and the largest magnitude that remains in each column.
    """
    np = numpy()
    largest = np.maximum(values.max(axis=1), -values.min(axis=1))
    sample = abs(values[:, :: values.shape[1] // _SAMPLE_SIZE + 1])
    sample[~(sample < np.inf)] = 0
    # The third largest of the sample stands for the usual size, in case it holds two outliers.
    usual = np.sort(sample, axis=1)[:, -min(3, sample.shape[1])] * 2.0**_OUTLIER_BITS
    limit = np.minimum(np.where(usual > 0, usual, np.inf), sys.float_info.max)
    if (largest <= limit).all():
        return np.zeros(values.shape[1], bool), largest
    left_out = ~(abs(values) <= limit[:, None]).all(axis=0)
    values[:, np.flatnonzero(left_out)] = 0
    return left_out, abs(values).max(axis=1)


def products_at(place: int, digits: Array, factor: Array, out: Array = None) -> Array:
    """Digit number `place` of a long multiplication, before any carry.

    `factor` is one column, so it is indexed only by digit and row.
    """
    low, high = max(place + 1 - len(factor), 0), min(place + 1, len(digits))
    partners = factor[place + 1 - high : place + 1 - low][::-1]
    return numpy().einsum("dcn,dn->cn", digits[low:high], partners, out=out)


def times(digits: Array, factor: Array, width: int) -> Array:
    """Long multiplication of each column by a factor, which has one column."""
    np = numpy()
    result = np.empty((len(digits) + len(factor), *digits.shape[1:]))
    carry, whole = result[-1], np.empty(digits.shape[1:])
    rounder = 1.5 * 2.0 ** (52 + width)  # Floats near this are 2ʷ apart, so adding it rounds.
    for place, digit in enumerate(result[:-1]):
        products_at(place, digits, factor[:, 0], out=digit)
        if place:
            digit += carry
        np.add(digit, rounder, out=whole)
        whole -= rounder
        digit -= whole
        np.multiply(whole, 2.0**-width, out=carry)
    return result
