"""One user's value to one exact ratio."""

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
from .libraries import DATE_CURE, loaded, masked_rows, refuse_lazy, refuse_units

_MISSING_TEXT = {"", "na", "n/a", "#n/a", "null", "nan"}

# This context raises rather than rounds, so "1e999999999" fails before it is expanded.
# It also keeps the caller's own decimal context out of the result.
LOSSES = [decimal.InvalidOperation, decimal.Inexact, decimal.Overflow, decimal.Subnormal]
_ANY_SIZE = decimal.Context(2 * MAX_DIGITS, Emin=-MAX_DIGITS, Emax=MAX_DIGITS, traps=LOSSES)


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
    if isinstance(value, str):
        return value.strip().lower() in _MISSING_TEXT
    if isinstance(value, float) or isinstance(value, loaded("numpy", "floating")):  # noqa: SIM101
        return bool(value != value)
    if isinstance(value, Decimal):
        return value.is_nan()
    return value is None or value is loaded("pandas", "NA")


def _read_other(value: Any, place: str) -> Pair | None:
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
    refuse_units(value, place)  # before the integers, since NumPy's durations are integers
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
        cure = "fit the real and imaginary parts separately"
    elif is_array or isinstance(value, (list, tuple)):
        cure = "pass one number (predict takes many x, and fit_multiple rows of predictors)"
    raise TypeError(f"{place} is {shown(value)}, not a real number: {cure}")


def _parsed(text: str, place: str) -> Decimal:
    try:
        return Decimal(text, _ANY_SIZE)
    except decimal.InvalidOperation:
        pass
    if re.match(r"\s*\d+(:\d\d|[-/.]\w+[-/.]\d)", text[:40]):
        cure = f"parse a date or time, and convert each value t to a number, as with {DATE_CURE}"
    elif re.match(r"\s*[^\W\d]{2}", text[:40]):
        cure = "give each category but one a 0/1 column of its own, or skip a header"
    else:
        cure = "write it like '-1234.5' or '1.2e3', without commas or units, or blank if missing"
    raise FitError(f"{place} is {shown(text)}, not a decimal number: {cure}")


def shown(value: object) -> str:
    """A value as a message shows it: short, even if it is huge."""
    if isinstance(value, int) and value.bit_length() > 200:
        return f"an int of {value.bit_length():,} bits"
    try:
        text = repr(value[:80] if isinstance(value, str) else value)
    except ValueError:  # it holds an int too long to print
        return f"a huge {type(value).__name__}"
    return text if len(text) <= 60 else text[:57] + "..."
