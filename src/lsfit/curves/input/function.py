"""The user's function f(x, parameters). Every call goes through `Function`, by these rules.

1. If it takes floats, they define it, and arrays are only a shortcut. A call that fails one way is
   made again the other way.
2. If its values depend on the whole column, it gets x as the user passed it. The dropped rows are
   left out of the values afterwards.
3. Whether they do is checked at every row, at the guess and at the minimum (probing.py).
4. A change in it is noticed by a sample, which has each parameter's most sensitive row (the same).
5. It never gets an empty column.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from math import isfinite
from typing import Any, NamedTuple

from ..._vectors import Vector, like, listed, numpy
from .data import CurveData
from .returned import WrongShape, agree, real_array, real_list
from .vectors import at_rows, few_rows, taken

OUT_OF_DOMAIN = (ArithmeticError, ValueError)  # A function raises these where it has no value.

_FEWEST_FOR_ARRAYS = 12  # With fewer points, plain floats are quicker than NumPy.
# A negative number to a power is complex. Only the text shows that an error came from using one.
_MET_COMPLEX = r"not complex$|'complex'|^type complex "

Columns = Sequence[Vector]  # one for each x
Values = Callable[[list[float]], Vector]  # f at each x, given the parameters


class Function(NamedTuple):
    """The user's function, with what is needed to call it."""

    function: Callable[..., Any]
    names: tuple[str, ...]  # of the fitted parameters, in the function's order
    positional: int  # This many parameters are passed by position, and the rest by name.
    takes_arrays: bool = False
    takes_floats: bool = True
    is_pointwise: bool = True  # If not, each value depends on the whole column of x.
    takes_rows: bool = False  # If so, its x is a tuple of predictors.

    def x_of(self, data: CurveData) -> tuple[Columns, Sequence[int] | None]:
        """The arguments of `at` that give the values at these points."""
        if self.is_pointwise or not data.has_dropped_rows:
            return data.float_xs(), None
        return data.whole_x(), data.points.rows

    def vector(self, values: Vector) -> Vector:
        """Floats as an array or a list, whichever `at` gives for so many."""
        return numpy().asarray(values, float) if self._prefers_arrays(values) else listed(values)

    def _prefers_arrays(self, column: Vector) -> bool:
        is_quicker = len(column) >= _FEWEST_FOR_ARRAYS or not self.takes_floats
        # A pickle may be opened where there is no NumPy.
        return self.takes_arrays and is_quicker and numpy() is not None

    def at(self, x: Columns, rows: Sequence[int] | None = None, *, check: bool = False) -> Values:
        """f at these x, or at these rows of them. A value that is no real number becomes nan.

        Exceptions pass through. With `check`, a few values from an array are set against floats,
        as they should be at x that were not probed.
        """
        if not len(x[0]):
            return lambda _: self.vector([])
        prefers_arrays = self._prefers_arrays(x[0])
        if not (self.takes_floats and self.takes_arrays and numpy()):
            f = self.on_arrays(x) if prefers_arrays else self.on_floats(x)
            if rows is None:
                return f
            kept = like(self.vector(x[0]), [*rows])
            return lambda parameters: taken(f(parameters), kept)

        def arrays_first(parameters: list[float]) -> Vector:
            with suppress(Exception):
                values = on_arrays(parameters)
                if not check or self._floats_agree(x, parameters, values):
                    return values
            return self.vector(self.on_floats(x)(parameters))

        def floats_first(parameters: list[float]) -> Vector:
            try:
                return on_floats(parameters)
            except Exception:
                with suppress(Exception):  # Where floats divide by 0, an array may give the limit.
                    return listed(self.on_arrays(x)(parameters))
                raise

        if prefers_arrays:
            on_arrays = self.on_arrays(x)
            return arrays_first
        on_floats = self.on_floats(x)
        return floats_first

    def _floats_agree(self, x: Columns, parameters: list[float], values: Vector) -> bool:
        rows = [row for row in few_rows(values) if isfinite(values[row])]
        *some, expected = at_rows([*x, values], rows)
        return not rows or agree(expected, self.at(some)(parameters))

    def on_floats(self, x: Columns) -> Values:
        """One way alone: a call for each x."""
        call, columns = self.with_keywords(), [*map(listed, x)]
        points = [*zip(*columns)] if self.takes_rows else columns[0]

        def values(parameters: list[float]) -> Vector:
            try:
                return real_list([*map(call, points, *map(repeat, parameters))])
            except (TypeError, AttributeError) as error:
                if re.search(_MET_COMPLEX, str(error)):
                    raise ValueError(*error.args).with_traceback(error.__traceback__) from None
                raise

        return values

    def on_arrays(self, x: Columns) -> Values:
        """The other way alone: one call for all the x."""
        np, call, n = numpy(), self.with_keywords(), len(x[0])
        columns = [np.asarray(column, float) for column in x]

        def values(parameters: list[float]) -> Vector:
            # Both x and the result are copied, as the function may overwrite its arrays.
            given = tuple(map(np.array, columns)) if self.takes_rows else columns[0].copy()
            result = call(given, *parameters)
            is_column = type(result) is np.ndarray and result.shape == (n,)
            if is_column and result.dtype.kind == "f":
                return result.astype(float)
            if self.takes_floats and (is_column or not np.ndim(result)):
                raise WrongShape("given an array, the function returned no array of floats")
            if is_column and result.dtype.kind in "iub" and n > 1:
                # np.vectorize cuts every value to the type of the first, so ask for each alone.
                return np.concatenate([self.at(at_rows(x, [k]))(parameters) for k in range(n)])
            return real_array(result, n)

        return values

    def with_keywords(self) -> Callable[..., Any]:
        """The function, taking every parameter by position."""
        by_name = self.names[self.positional :]
        return partial(_by_name, self.function, by_name) if by_name else self.function

    def first_failure(
        self, evaluate: Callable[[Columns], object], x: Columns
    ) -> tuple[int, Exception] | None:
        """The first row at which `evaluate` raises, and what; if rows can be tried alone."""
        for row in range(len(x[0])) if self.is_pointwise else ():
            try:
                evaluate(at_rows(x, [row]))
            except Exception as error:
                return row, error
        return None

    def describe(self, parameters: Sequence[float]) -> str:
        """The parameters as a message shows them."""
        return ", ".join(f"{name} = {value:.6g}" for name, value in zip(self.names, parameters))

    def point(self, x: Columns, row: int) -> str:
        """One row's x, as a message shows it."""
        values = tuple(float(column[row]) for column in x)
        return repr(values if self.takes_rows else values[0])


def _by_name(function: Callable[..., Any], names: Sequence[str], *arguments: Any) -> Any:
    """Pass the last arguments under these names."""
    return function(*arguments[: -len(names)], **dict(zip(names, arguments[-len(names) :])))
