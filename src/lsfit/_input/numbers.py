"""One user's value to one exact ratio."""

from __future__ import annotations

import sys
from math import inf
from operator import index

from .._limits import MAX_BITS, too_large
from ..errors import FitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._types import Pair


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


def _read_other(value: Any, place: str) -> Pair | None:
    if isinstance(value, (str, loaded("decimal", "Decimal"))):
        return _read_decimal(value, place)
    if isinstance(value, float) or isinstance(value, loaded("numpy", "floating")):  # noqa: SIM101
        if value != value:
            return None
        if value in (inf, -inf):
            raise _infinite(value, place)
        return value.as_integer_ratio()
    if value is None or value is loaded("pandas", "NA"):
        return None
    refuse_time(value, place)  # before the integers, since NumPy's durations are integers
    if isinstance(value, (int, loaded("numpy", "integer"), loaded("numpy", "bool_"))):
        return int(value), 1
    if isinstance(value, loaded("numbers", "Rational")):
        # A Fraction can hold NumPy integers, which would wrap around.
        return index(value.numerator), index(value.denominator)
    if isinstance(value, loaded("numpy", "ndarray")) and value.ndim == 0:
        if getattr(value, "mask", False):
            return None
        if value.dtype.kind != "O":
            return _read_other(value[()], place)
    cure = "pass an int, float, Fraction, Decimal or decimal text"
    if isinstance(value, (complex, loaded("numpy", "complexfloating"))):
        cure = "fit the real and imaginary parts separately"
    elif isinstance(value, (list, tuple, loaded("numpy", "ndarray"))):
        cure = "pass one number (predict takes many x, and fit_multiple rows of predictors)"
    raise TypeError(f"{place} is {shown(value)}, not a real number: {cure}")


def _read_decimal(value: Any, place: str) -> Pair | None:
    from . import decimals

    number = value
    if isinstance(value, str):
        if not value.strip():
            return None
        number = decimals.parse(value)
        if number is None:
            raise FitError(
                f"{place} is {shown(value)}, not a decimal number: write it like '-1234.5' or "
                "'1.2e3', without commas or units, or leave it blank if it is missing"
            )
    if number.is_nan():
        return None
    if number.is_infinite():
        raise _infinite(value, place)
    return decimals.finite_ratio(number, place)


def _infinite(value: object, place: str) -> FitError:
    return FitError(
        f"{place} is {shown(value)}: an infinity cannot be fitted, so remove or replace it"
    )


def refuse_time(value: object, place: str) -> None:
    """Dates and durations have no one unit or origin, so the user must choose them."""
    if isinstance(value, loaded("numpy", "datetime64")):
        cure = '(t - start) / numpy.timedelta64(1, "s")'
    elif isinstance(value, loaded("numpy", "timedelta64")):
        cure = 't / numpy.timedelta64(1, "s")'
    elif isinstance(value, loaded("datetime", "date")):
        cure = "(t - start) / datetime.timedelta(seconds=1)"
    elif isinstance(value, loaded("datetime", "timedelta")):
        cure = "t / datetime.timedelta(seconds=1)"
    elif isinstance(value, loaded("datetime", "time")):
        cure = "3600 * t.hour + 60 * t.minute + t.second"
    elif isinstance(value, loaded("pandas", "Period")):
        cure = "t.ordinal"
    else:
        return
    raise TypeError(
        f"{place} is a date or time ({shown(value)}): convert it to a number, as with {cure}"
    )


class _Absent:
    """Stands for a type of a module that is not loaded. It has no instances."""


def loaded(module: str, name: str) -> Any:
    """module.name, without importing it: users can hold its values only if they have."""
    return getattr(sys.modules.get(module), name, _Absent)


def shown(value: object) -> str:
    """A value as a message shows it: short, even if it is huge."""
    if isinstance(value, int) and value.bit_length() > 200:
        return f"an int of {value.bit_length():,} bits"
    try:
        text = repr(value[:80] if isinstance(value, str) else value)
    except ValueError:  # it holds an int too long to print
        return f"a huge {type(value).__name__}"
    return text if len(text) <= 60 else text[:57] + "..."
