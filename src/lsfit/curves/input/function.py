"""The user's function f(x, parameters), which is called with floats or with arrays."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from math import inf, nan
from operator import countOf
from typing import Any, NamedTuple

from ..._input.libraries import loaded, masked_rows, refuse_units
from ..._vectors import Vector, listed, norm, numpy
from ...errors import FitError
from .vectors import rows_of_extremes

OUT_OF_DOMAIN = (ArithmeticError, ValueError)  # A function raises these where it has no value.

_FEWEST_FOR_ARRAYS = 12  # With fewer points, plain floats are quicker than NumPy.
# Two ways to the same values may differ by these shares of the values' range and of their size.
_OF_RANGE, _OF_SIZE = 1e-6, 1e-12

Columns = Sequence[Vector]  # one for each x


class Function(NamedTuple):
    """The user's function, with what is needed to call it."""

    function: Callable[..., Any]
    names: tuple[str, ...]  # of the fitted parameters, in the function's order
    vectorized: bool
    positional: int  # This many parameters are passed by position, and the rest by name.
    takes_rows: bool = False  # If so, its x is a tuple of predictors.

    def vector(self, values: Vector) -> Vector:
        """Floats as an array if the function is to get arrays, and otherwise as a list."""
        np = self.vectorized and numpy()  # A pickle may be opened where there is no NumPy.
        return np.asarray(values, float) if np else listed(values)

    def at(self, x: Columns, *, needs_array: bool = False) -> Callable[[list[float]], Vector]:
        """f at these x, as a function of the parameters. Exceptions pass through.

        A result that is not a real number becomes nan. Unless `needs_array`, a function of arrays
        may return one number for all the x.
        """
        function, count = self.function, self.positional
        if by_name := self.names[count:]:
            function = partial(_with_keywords, function, count, by_name)
        np, takes_rows = self.vectorized and numpy(), self.takes_rows
        columns = [*map(self.vector, x)]
        points: Vector = [*zip(*columns)] if takes_rows and not np else columns[0]

        def values(parameters: list[float]) -> Vector:
            try:
                if not np:
                    return _real_list([*map(function, points, *map(repeat, parameters))])
                # Both x and the result are copied, as the function may overwrite its arrays.
                result = function(
                    tuple(map(np.array, columns)) if takes_rows else points.copy(), *parameters
                )
            except (TypeError, AttributeError) as error:
                if "complex" in str(error):  # A negative number to a power went on to `math`.
                    raise ValueError(*error.args) from error
                if takes_rows and "tuple" in str(error):
                    error.add_note("x is a tuple of the predictors: unpack it, as in u, v = x")
                raise
            if (
                type(result) is np.ndarray
                and result.shape == points.shape
                and result.dtype.kind == "f"
            ):
                return result.astype(float)
            return _real_array(result, len(points), needs_array)

        return values

    def describe(self, parameters: Sequence[float]) -> str:
        """The parameters as a message shows them."""
        return ", ".join(f"{name} = {value:.6g}" for name, value in zip(self.names, parameters))

    def point(self, x: Columns, row: int) -> str:
        """One row's x, as a message shows it."""
        values = tuple(float(column[row]) for column in x)
        return repr(values if self.takes_rows else values[0])


def _with_keywords(
    function: Callable[..., Any], count: int, names: Sequence[str], x: Any, *parameters: float
) -> Any:
    return function(x, *parameters[:count], **dict(zip(names, parameters[count:])))


def _real_list(values: list[Any]) -> list[float]:
    return values if countOf(map(type, values), float) == len(values) else [*map(_real, values)]


def _real(value: Any) -> float:
    if isinstance(value, float):
        return float(value)
    refuse_units(value, "the function's value")
    if isinstance(value, (str, bytes, complex, loaded("numpy", "complexfloating"))):
        return nan  # float() would parse text, and drop the imaginary part of NumPy's numbers.
    try:
        return float(value)
    except (TypeError, OverflowError):
        return nan


def _real_array(result: Any, count: int, needs_array: bool) -> Vector:
    np = numpy()
    for value in result if isinstance(result, (list, tuple)) else [result]:
        refuse_units(value, "the function's value")
    array = np.asarray(result)
    if array.shape != (count,) and (array.shape or needs_array):
        raise TypeError(
            f"the function returned shape {array.shape} for {count} values of x: "
            "given an array, it must return one value for each x"
        )
    values = np.empty(count)
    values[:] = array if array.dtype.kind in "fiub" else [*map(_real, array.ravel().tolist())]
    if hidden := masked_rows(result):
        values[hidden] = nan
    return values


# Finding out how the function behaves


def with_best_way(function: Function, x: Columns, parameters: list[float]) -> Function:
    """The function, set to get arrays or floats, whichever works. If both do, the quicker.

    If neither does, it is set to the way whose error will help more.
    """
    on_arrays, on_floats = (function._replace(vectorized=flag) for flag in (True, False))
    n = len(x[0])
    try:  # One number for the whole array would come from a function that was written for one x.
        values = on_arrays.at(x, needs_array=True)(parameters)
    except Exception:
        values = None
    if values is None or not norm(values) < inf:
        return (
            on_arrays if _needs_arrays(on_floats, x, parameters, values is not None) else on_floats
        )

    rows = range(n) if n < _FEWEST_FOR_ARRAYS else few_rows(values)
    singly = attempt(on_floats, at_rows(x, rows), parameters)
    if singly is None:
        return on_arrays
    if not agree([float(values[row]) for row in rows], singly):
        raise FitError(
            f"at {function.describe(parameters)}, the function gives other values for an array "
            "of x than for each x alone: pass vectorized=True if it is meant to get the whole "
            "array, or vectorized=False if it is meant to get one x"
        )
    return on_floats if n < _FEWEST_FOR_ARRAYS else on_arrays


def _needs_arrays(
    on_floats: Function, x: Columns, parameters: list[float], took_array: bool
) -> bool:
    """Whether it asks of a float what only an array has, such as x[0], len(x) or x.mean()."""
    try:
        on_floats.at(at_rows(x, [0]))(parameters)
    except Exception as error:
        if took_array and isinstance(error, TypeError):
            return True
        return re.match("(object of type )?'float' (object|has no)", str(error)) is not None
    return False


def is_pointwise(
    function: Function, x: Columns, parameters: list[float], values: list[float]
) -> bool:
    """Whether it gives these values for these few x, whatever other x are beside them."""
    if not function.vectorized:
        return True
    alone = [attempt(function, at_rows(x, [k]), parameters) for k in range(len(values))]
    backward = attempt(function, [column[::-1] for column in x], parameters)
    if backward and not agree(values, backward[::-1]):  # To refuse that order does no harm.
        return False
    return agree(values, [found[0] if found else nan for found in alone])


def attempt(function: Function, x: Columns, parameters: list[float]) -> list[float] | None:
    """The values at a few x, or None if the function fails there in any way."""
    try:
        values = listed(function.at(x)(parameters))
    except Exception:
        return None
    return values if all(abs(value) < inf for value in values) else None


def agree(values: list[float], others: list[float]) -> bool:
    allowed = _OF_RANGE * (max(values) - min(values)) + _OF_SIZE * max(map(abs, values))
    return all(abs(a - b) <= allowed for a, b in zip(values, others))


def few_rows(values: Vector) -> list[int]:
    """The rows that stand for all: the ends, the middle, and where f is least and greatest."""
    return sorted({0, len(values) // 2, len(values) - 1, *rows_of_extremes(values)})


def at_rows(columns: Columns, rows: Sequence[int]) -> list[list[float]]:
    return [[float(column[row]) for row in rows] for column in columns]
