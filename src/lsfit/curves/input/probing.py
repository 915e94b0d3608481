"""Finding out, by trying it, what the user's function takes and what its values depend on."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf, isfinite
from typing import NamedTuple

from ..._input.layouts import is_row
from ..._vectors import Vector, formula, like, norm
from ...errors import FitError
from .data import CurveData
from .function import Columns, Function, Values
from .returned import WrongShape, agree, real_list, tolerance
from .vectors import at_rows, few_rows, rows_of_extremes

_RAN_TO_ITS_END = [inf]  # the progress of a call that returned


class Sample(NamedTuple):
    """A few fitted points with the function's values, by which to notice if it changes."""

    rows: list[int]  # among the x that the function gets
    x: list[list[float]]  # by column
    values: list[float]


def sample_of(
    x: Columns, rows: Sequence[int] | None, values: Vector, derivatives: Sequence[Vector]
) -> Sample:
    """The sample, from the values and derivatives at these rows of x, or at all of them."""
    sensitive = [rows_of_extremes(formula(abs, column))[1] for column in derivatives]
    chosen = sorted({*few_rows(values), *sensitive})
    in_x = chosen if rows is None else [rows[k] for k in chosen]
    return Sample(in_x, at_rows(x, in_x), *at_rows([values], chosen))


def probed(function: Function, data: CurveData, parameters: list[float]) -> Function:
    """The function, less each way of calling it that fails here, and marked if not pointwise.

    If no way works, it keeps the one whose error is the true cause.
    """
    if not (function.takes_arrays and function.is_pointwise):
        return function
    x, on_floats = data.float_xs(), function._replace(takes_arrays=False)
    if function.takes_floats and not _gives_numbers(function, x, parameters):
        function = function._replace(takes_floats=False)
    on_whole_column = function._replace(is_pointwise=False)

    values = attempt(function.on_arrays(x), parameters)
    if _is_finite(values):
        if is_pointwise(function, x, parameters, values):
            return function
        if function.takes_floats:
            raise FitError(
                f"at {function.describe(parameters)}, the function gives other values for an "
                "array of x than for each x alone: pass vectorized=True if it is meant to get the "
                "whole array, or vectorized=False if it is meant to get one x"
            )
        return on_whole_column

    if function.takes_floats:
        return on_floats
    if data.has_dropped_rows:  # It may need them, as when it holds an array with every row.
        of_all = attempt(function.at(data.whole_x(fill=True), data.points.rows), parameters)
        if _progress(of_all) > _progress(values):
            return on_whole_column
    if on_floats.takes_floats and _progress(values) < _RAN_TO_ITS_END:
        of_floats = attempt(on_floats.at(x), parameters)
        if isinstance(of_floats, ArithmeticError) or _progress(of_floats) >= _progress(values):
            return on_floats
    return function


def is_pointwise(function: Function, x: Columns, parameters: list[float], values: Vector) -> bool:
    """Whether it gives these values, whatever other x are beside them.

    The even rows and the odd rows cover them all. Rows alone reveal x.max() where x repeats, and
    rows in reverse reveal a sort, although to refuse that order does no harm.
    """
    allowed, few = tolerance(values), few_rows(values)

    def gives(part: Columns, expected: Vector, *, may_refuse: bool = False) -> bool:
        found = attempt(function.at(part), parameters)
        if isinstance(found, Exception):
            return may_refuse
        return agree(expected, like(expected, found), allowed)

    *some, expected = at_rows([*x, values], few)
    if not all(gives([column[k::2] for column in x], values[k::2]) for k in (0, 1)):
        return False
    if function.takes_floats:  # So few rows are passed as floats, each alone.
        return gives(some, expected)
    alone = (gives(at_rows(some, [k]), [value]) for k, value in enumerate(expected))
    return all(alone) and gives([c[::-1] for c in some], expected[::-1], may_refuse=True)


def attempt(f: Values, parameters: list[float]) -> Vector | Exception:
    """The values, or whatever the function raised."""
    try:
        return f(parameters)
    except Exception as error:
        return error


def _is_finite(values: Vector | Exception) -> bool:
    return not isinstance(values, Exception) and norm(values) < inf


def _gives_numbers(function: Function, x: Columns, parameters: list[float]) -> bool:
    """Whether a float gives a plain, finite number, at either end of the data or in the middle."""
    call = function.with_keywords()
    for point in zip(*at_rows(x, [0, len(x[0]) // 2, -1])):
        with suppress(Exception):
            value = call(point if function.takes_rows else point[0], *parameters)
            if not is_row(value) and isfinite(*real_list([value])):
                return True
    return False


def _progress(result: Vector | Exception) -> list[float]:
    """How far a call got, as the position of the instruction in each frame that is not lsfit's.

    The wrong way of calling fails at its first use of x, so the right one gets further.
    """
    if isinstance(result, WrongShape):
        return _RAN_TO_ITS_END
    if not isinstance(result, Exception):
        return [*_RAN_TO_ITS_END, _is_finite(result)]
    positions, step = list[float](), result.__traceback__
    while step:
        if step.tb_frame.f_globals.get("__package__") != __package__:
            positions.append(step.tb_lasti)
        step = step.tb_next
    return positions
