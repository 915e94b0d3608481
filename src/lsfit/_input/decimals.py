"""Decimal text and Decimal values. Loaded on first use, as `decimal` is slow to import."""

from __future__ import annotations

import decimal
from decimal import Decimal
from typing import Any

from .._column import Column
from .._limits import MAX_DIGITS, too_large

# These contexts raise rather than round, so "1e999999999" fails before it is expanded.
# They also keep the caller's own decimal context out of the result.
_LOSSES = [decimal.InvalidOperation, decimal.Inexact, decimal.Overflow, decimal.Subnormal]
_ANY_SIZE = decimal.Context(2 * MAX_DIGITS, Emin=-MAX_DIGITS, Emax=MAX_DIGITS, traps=_LOSSES)
_ORDINARY = decimal.Context(
    100, Emin=-100, Emax=100, clamp=0, traps=[*_LOSSES, decimal.Rounded, decimal.Clamped]
)


def parse(text: str) -> Decimal | None:
    try:
        return Decimal(text, _ANY_SIZE)
    except decimal.InvalidOperation:
        return None


def finite_ratio(value: Decimal, place: str) -> tuple[int, int]:
    try:
        return _ANY_SIZE.normalize(value).as_integer_ratio()
    except decimal.DecimalException:
        raise too_large(place) from None


def ordinary_column(values: list[Any]) -> Column | None:
    """The column of these decimals, or None if one of them needs a closer look."""
    with decimal.localcontext(_ORDINARY):
        try:
            numbers = list(map(Decimal, values))
            # An exact sum has as many places as the term that has most.
            exponent = sum(numbers, Decimal(0)).as_tuple().exponent
            if isinstance(exponent, str):  # nan or infinity
                return None
            scale = 10**-exponent
            return Column(list(map(int, map(Decimal(scale).__mul__, numbers))), scale)
        except decimal.DecimalException:
            return None
