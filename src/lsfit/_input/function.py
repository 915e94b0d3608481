"""The user's model f(x, parameters), and which of its parameters a guess refers to.

The *guess* holds a starting value for each parameter that is to be fitted.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import repeat
from math import inf, nan
from operator import countOf
from typing import Any, NamedTuple

from .._exact.limits import MAX_PREDICTORS
from .._exact.ratio import Ratio
from ..errors import FitError
from .columns import short_list
from .libraries import index_of, loaded, masked_rows
from .numbers import read_number, shown
from .options import read_flag
from .vectors import Vector, listed, without_warnings

OUT_OF_DOMAIN = (ArithmeticError, ValueError)  # A function raises these where it has no value.


class Function(NamedTuple):
    """The user's function f(x, parameters), with what is needed to call it."""

    function: Callable[..., Any]
    names: tuple[str, ...]  # These name the fitted parameters, in the function's order.
    vectorized: bool  # This says whether the function takes all of x at once, as an array.
    positional: int  # This many parameters are passed by position, and the rest by name.

    def column(self, xs: Vector) -> Vector:
        """Convert floats to an array if the function is vectorized, and otherwise to a list."""
        if not self.vectorized:
            return listed(xs)
        return sys.modules["numpy"].asarray(xs, float)

    def values(self, xs: Vector, parameters: Sequence[float]) -> Vector:
        """f at each x, with nan for a result that is not a real number. Exceptions pass through."""
        function, count = self.function, self.positional
        if count < len(parameters):
            function = partial(function, **dict(zip(self.names[count:], parameters[count:])))
        if self.vectorized:
            with without_warnings():  # The function gets a copy of x, which it may overwrite.
                result = function(self.column(xs).copy(), *parameters[:count])
                return _real_array(result, len(xs))
        values = [*map(function, listed(xs), *map(repeat, parameters[:count]))]
        return values if countOf(map(type, values), float) == len(values) else [*map(_real, values)]

    def describe(self, parameters: Sequence[float]) -> str:
        """The parameters as a message shows them."""
        return ", ".join(f"{name} = {value:.6g}" for name, value in zip(self.names, parameters))


def _real(value: Any) -> float:
    if isinstance(value, float):
        return float(value)
    if isinstance(value, (str, bytes, complex, loaded("numpy", "complexfloating"))):
        return nan  # float() would parse text, and drop the imaginary part of NumPy's numbers.
    try:
        return float(value)
    except (TypeError, OverflowError):
        return nan


def _real_array(result: Any, count: int) -> Vector:
    numpy = sys.modules["numpy"]
    array = numpy.asarray(result)
    if array.shape not in ((count,), ()):
        raise TypeError(
            f"the function returned shape {array.shape} for {count} values of x: "
            "with vectorized=True, it must return one value for each x"
        )
    values = numpy.empty(count)  # The result is copied, in case the function reuses its array.
    values[:] = array if array.dtype.kind in "fiub" else [*map(_real, array.ravel().tolist())]
    if hidden := masked_rows(result):
        values[hidden] = nan
    return values


def read_function(function: Any, guess: Any, vectorized: Any) -> tuple[Function, list[float]]:
    """The model, and the guess in the order of its parameters.

    >>> def decay(t, a, tau, background=0): ...
    >>> model, guess = read_function(decay, {"tau": 90, "a": 400}, False)
    >>> model.names, guess
    (('a', 'tau'), [400.0, 90.0])
    """
    if not callable(function):
        raise TypeError(
            f"function is {shown(function)}: pass a function of x and the parameters, "
            "such as lambda x, a, b: a * x / (b + x)"
        )
    is_vectorized = read_flag(vectorized, "vectorized")
    if is_vectorized and not sys.modules.get("numpy"):
        raise FitError("vectorized=True is for NumPy arrays: import numpy, or leave it out")

    expected = _parameters_of(function)
    labels = index_of(guess)  # A pandas Series with labels of text binds by name, as a dict does.
    if isinstance(guess, Mapping) or (labels is not None and labels.inferred_type == "string"):
        given = _by_name(expected, dict(guess))
        leading = [name for name in expected.by_position if name in given]
        positional = countOf(map(str.__eq__, leading, expected.by_position), True)
    else:
        values = short_list(guess, "guess", MAX_PREDICTORS)
        given = _in_order(expected, values)
        positional = len([name for name in given if name not in expected.by_name_only])

    if missing := [name for name in expected.required if name not in given]:
        raise FitError(
            f"guess has no value for {', '.join(map(repr, missing))}: "
            "pass one for each parameter that has no default"
        )
    if stranded := [name for name in [*given][positional:] if name in expected.by_position_only]:
        raise FitError(
            f"the function takes {stranded[0]!r} only by position, so the parameters before it "
            "cannot be skipped: guess those too, or fix them in a lambda"
        )
    if not given:
        raise FitError("guess is empty: pass a starting value for each parameter to fit")
    start = [_read_float(value, f"the guess for {name!r}") for name, value in given.items()]
    return Function(function, tuple(given), is_vectorized, positional), start


class _Parameters(NamedTuple):
    """The parameters that a function takes after x."""

    by_position: list[str]
    by_position_only: list[str]
    by_name_only: list[str]
    required: list[str]  # These have no default.
    star: str | None  # This is the name of the function's *args, if it has one.
    takes_any_name: bool  # This says whether the function has **kwargs.


def _parameters_of(function: Callable[..., Any]) -> _Parameters:
    from inspect import Parameter, signature  # It is slow to import, and only needed here.

    try:
        every = list(signature(function).parameters.values())
    except ValueError:  # Some builtins have no signature, so any guess may be right.
        return _Parameters([], [], [], [], "p", takes_any_name=True)

    def names(*kinds: object) -> list[str]:
        return [parameter.name for parameter in every if parameter.kind in kinds]

    by_position = names(Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    by_name_only, stars = names(Parameter.KEYWORD_ONLY), names(Parameter.VAR_POSITIONAL)
    if not by_position and not stars:
        raise TypeError("the function takes no x: give it x first, and then the parameters")
    named = by_position[1:] + by_name_only
    required = [p.name for p in every if p.name in named and p.default is Parameter.empty]
    star = stars[0] if stars else None
    return _Parameters(
        by_position[1:],
        names(Parameter.POSITIONAL_ONLY)[1:],
        by_name_only,
        required,
        star,
        bool(names(Parameter.VAR_KEYWORD)),
    )


def _by_name(expected: _Parameters, guess: dict[Any, Any]) -> dict[str, Any]:
    """The entries of a dict, in the function's order."""
    known = expected.by_position + expected.by_name_only
    for name in guess:
        if not isinstance(name, str):
            raise TypeError(f"guess has the key {shown(name)}: pass names of parameters, as str")
        if name not in known and not expected.takes_any_name:
            cure = f"pass a list, for *{expected.star}" if expected.star else "check the spelling"
            raise FitError(
                f"guess names {name!r}, but after x the function's parameters are {known}: {cure}"
            )
    return {name: guess[name] for name in [*known, *guess] if name in guess}


def _in_order(expected: _Parameters, guess: list[Any]) -> dict[str, Any]:
    """The values of a sequence, under the names of the parameters that they fill."""
    # Keyword-only parameters with defaults stay fixed, as do those set by functools.partial.
    keywords = [name for name in expected.by_name_only if name in expected.required]
    room = max(len(guess) - len(keywords), 0)
    names = expected.by_position[:room]
    if expected.star:
        names += [f"{expected.star}[{k}]" for k in range(room - len(names))]
    if any(name in expected.required for name in expected.by_position[room:]):
        names = expected.by_position  # The guess is too short, which the caller reports.
    names = names + keywords
    if len(guess) > len(names):
        raise FitError(
            f"guess has {len(guess)} values, but after x the function takes only {names}: "
            "pass one value for each, or a dict to fit a keyword-only parameter with a default"
        )
    return dict(zip(names, guess))


def _read_float(value: object, place: str) -> float:
    number = float(Ratio(*read_number(value, place)))
    if abs(number) == inf:
        raise FitError(f"{place} is past the range of floats: rescale that parameter")
    return number
