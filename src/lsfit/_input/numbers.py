"""Reads one value, of any numeric type or as text, as an exact ratio of integers."""

import decimal
import re
from decimal import Decimal
from math import inf
from numbers import Rational
from operator import index
from typing import Any

from .._exact.limits import MAX_BITS, MAX_DIGITS, too_large
from .._exact.ratio import Pair
from ..errors import FitError
from .libraries import DATE_CURE, loaded, masked_rows, refuse_lazy, refuse_times, refuse_units

_LONGEST_SHOWN = 60  # A message shows at most this many characters of a value.
_MISSING_TEXT = {"", "na", "n/a", "#n/a", "null", "nan"}

# With these traps, a decimal context raises an error wherever it would otherwise change a value.
INEXACT_TRAPS = [decimal.InvalidOperation, decimal.Inexact, decimal.Overflow, decimal.Subnormal]

# This context allows MAX_DIGITS on each side of the point, so "1e999999999" fails before it is
# made an integer. It also keeps the caller's own decimal context out of the result.
_ANY_SIZE = decimal.Context(2 * MAX_DIGITS, Emin=-MAX_DIGITS, Emax=MAX_DIGITS, traps=INEXACT_TRAPS)


def read_number(value: object, place: str) -> Pair:
    """The exact value, in lowest terms. `place` names it in messages."""
    ratio = read_optional(value, place)
    if ratio is None:
        raise FitError(f"{place} is missing ({shown(value)}): pass a number")
    return ratio


def read_optional(value: Any, place: str) -> Pair | None:
    """The exact value, in lowest terms, or None if it is missing."""
    if type(value) is float and -inf < value < inf:
        return value.as_integer_ratio()
    ratio = (value, 1) if type(value) is int else _read_other(value, place)
    if ratio and (ratio[0].bit_length() > MAX_BITS or ratio[1].bit_length() > MAX_BITS):
        raise too_large(place)
    return ratio


def is_missing(value: Any) -> bool:
    """Whether the value is a nan of any type, None, pandas.NA, or text such as "" or "NA"."""
    if isinstance(value, str):
        return value.strip().lower() in _MISSING_TEXT
    if isinstance(value, float) or isinstance(value, loaded("numpy", "floating")):  # noqa: SIM101
        return bool(value != value)
    if isinstance(value, Decimal):
        return value.is_nan()
    return value is None or value is loaded("pandas", "NA")


def _read_other(value: Any, place: str) -> Pair | None:
    """Read anything but a plain int or a finite float."""
    if is_missing(value):
        return None
    if isinstance(value, str):
        return _read_other(_parsed(value, place), place)
    if isinstance(value, (float, Decimal, loaded("numpy", "floating"))):
        try:
            exact = _ANY_SIZE.normalize(value) if isinstance(value, Decimal) else value
            return exact.as_integer_ratio()
        except OverflowError:
            raise FitError(
                f"{place} is {shown(value)}: an infinity cannot be fitted, so remove or replace it"
            ) from None
        except decimal.DecimalException:
            raise too_large(place) from None
    refuse_times(value, place)  # This comes first, as NumPy's durations count as integers.
    refuse_units(value, place)
    if isinstance(value, (int, loaded("numpy", "integer"), loaded("numpy", "bool_"))):
        return int(value), 1
    if isinstance(value, Rational):
        # A Fraction can hold NumPy integers, which would wrap around.
        return index(value.numerator), index(value.denominator)
    if hasattr(value, "as_py"):  # an Arrow scalar
        return _read_other(value.as_py(), place)
    is_array = hasattr(value, "ndim") and not isinstance(value, loaded("numpy", "generic"))
    if is_array and value.ndim == 0 and hasattr(value, "item"):
        return None if masked_rows(value) else _read_other(value.item(), place)

    refuse_lazy(value, place)
    cure = "pass an int, float, Fraction, Decimal or decimal text"
    if isinstance(value, (complex, loaded("numpy", "complexfloating"))):
        cure = "stack the real and imaginary parts, with a 0/1 predictor to tell them apart"
    elif is_array or isinstance(value, (list, tuple)):
        cure = "pass one number (predict takes many x, and fit_multiple rows of predictors)"
    raise TypeError(f"{place} is {shown(value)}, not a real number: {cure}")


def _parsed(text: str, place: str) -> Decimal:
    """Parse text as a decimal. If it is none, the error's advice depends on how it begins."""
    try:
        return Decimal(text, _ANY_SIZE)
    except decimal.InvalidOperation:
        pass
    # The first pattern matches a time such as 12:30, or a date such as 2027-01-04 or 4/Jan/27.
    if re.match(r"\s*\d+(:\d\d|[-/.]\w+[-/.]\d)", text[:_LONGEST_SHOWN]):
        cure = f"parse a date or time, and convert each value t to a number, as with {DATE_CURE}"
    elif re.match(r"\s*[^\W\d]{2}", text[:_LONGEST_SHOWN]):  # It begins with two letters.
        cure = "give each category but one a 0/1 column of its own, or skip a header"
    else:
        cure = "write it like '-1234.5' or '1.2e3', without commas or units, or blank if missing"
    raise FitError(f"{place} is {shown(text)}, not a decimal number: {cure}")


def shown(value: object) -> str:
    """A value as a message shows it: short, even if it is huge."""
    if isinstance(value, int) and value.bit_length() > 200:  # 200 bits are about 60 digits.
        return f"an int of {value.bit_length():,} bits"
    try:
        text = repr(value[:_LONGEST_SHOWN] if isinstance(value, str) else value)
    except ValueError:  # It holds an int that is too long for Python to print.
        return f"a huge {type(value).__name__}"
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - len("...")] + "..."
