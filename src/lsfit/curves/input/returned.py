"""What the user's function returns, as floats."""

from math import nan
from operator import countOf
from typing import Any

from ..._input.libraries import loaded, masked_rows, refuse_units
from ..._vectors import Vector, extremes, numpy, rows_failing
from ...errors import FitError

# Two ways to the same values may differ by these fractions of the values' range and of their size.
_OF_RANGE, _OF_SIZE = 1e-6, 1e-12


class WrongShape(FitError, TypeError):
    """Not one value for each x. In a search it marks a step too far, as a solver that gave up."""


def real_list(values: list[Any]) -> list[float]:
    """The results of a call for each x."""
    return values if countOf(map(type, values), float) == len(values) else [*map(_real, values)]


def real_array(result: Any, count: int) -> Vector:
    """The result of one call for this many x. One number stands for them all."""
    np = numpy()
    for value in result if isinstance(result, (list, tuple)) else [result]:
        refuse_units(value, "the function's value")
    array = np.asarray(result)
    if array.shape not in ((), (count,)):
        raise _wrong_shape(array.shape, f"{count} values of x")
    values = np.empty(count)
    values[:] = array if array.dtype.kind in "fiub" else [*map(_real, array.ravel().tolist())]
    if hidden := masked_rows(result):
        values[hidden] = nan
    return values


def _real(value: Any) -> float:
    if isinstance(value, float):
        return float(value)
    refuse_units(value, "the function's value")
    if shape := getattr(value, "shape", ()):
        if shape != (1,):
            raise _wrong_shape(shape, "one x")
        (value,) = value
    if isinstance(value, (str, bytes, complex, loaded("numpy", "complexfloating"))):
        return nan  # float() would parse text, and drop the imaginary part of NumPy's numbers.
    try:
        return float(value)
    except (TypeError, OverflowError):
        return nan


def _wrong_shape(shape: tuple[int, ...], given: str) -> WrongShape:
    return WrongShape(
        f"the function returned shape {tuple(shape)} for {given}: it must return one value for "
        "each x, so select one column, or flatten it with .ravel()"
    )


def tolerance(values: Vector) -> float:
    """By how much another way to these values may differ."""
    low, high = extremes(values)
    return float(_OF_RANGE * (high - low) + _OF_SIZE * max(high, -low))


def agree(values: Vector, others: Vector, allowed: float | None = None) -> bool:
    most = tolerance(values) if allowed is None else allowed
    return not rows_failing(lambda a, b: abs(a - b) <= most, values, others)
