"""Which of a function's parameters are fitted, from where, and within what bounds."""

import inspect
import sys
from collections.abc import Callable, Mapping
from math import inf
from operator import countOf
from typing import Any, NamedTuple

from ..._exact.limits import MAX_PREDICTORS
from ..._exact.ratio import Ratio
from ..._input.layouts import is_row, row_layout
from ..._input.numbers import read_number, shown
from ...errors import FitError
from .function import Function

Bounds = list[tuple[float, float]]  # the least and the greatest value of each parameter


def read_function(function: Any, guess: Any) -> tuple[Function, list[float]]:
    """The function, and the guess in the order of its parameters.

    >>> def decay(t, a, tau, background=0): ...
    >>> model, guess = read_function(decay, {"tau": 90, "a": 400})
    >>> model.names, guess
    (('a', 'tau'), [400.0, 90.0])
    """
    if not callable(function):
        raise TypeError(
            f"function is {shown(function)}: pass a function of x and the parameters, "
            "such as lambda x, a, b: a * x / (b + x)"
        )
    expected, values = _parameters_of(function), _named_or_listed(guess, "guess")
    if isinstance(values, dict):
        given = _by_name(expected, values)
        leading = [name for name in expected.by_position if name in given]
        positional = countOf(map(str.__eq__, leading, expected.by_position), True)
    else:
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
    return Function(function, tuple(given), positional), start


def read_bounds(bounds: Any, names: tuple[str, ...], guess: list[float]) -> Bounds:
    """Read a dict of (low, high) by name, or SciPy's (lows, highs).

    >>> read_bounds({"k": (0, None)}, ("a", "k"), [1, 1])
    [(-inf, inf), (0.0, inf)]
    >>> read_bounds((0, [5, 6]), ("a", "k"), [1, 1])
    [(0.0, 5.0), (0.0, 6.0)]
    """
    if bounds is None:
        return [(-inf, inf)] * len(names)
    if hasattr(bounds, "lb"):  # SciPy's Bounds holds one number as an array of one.
        bounds = [side if len(side) > 1 else side[0] for side in (bounds.lb, bounds.ub)]
    if isinstance(bounds, Mapping):
        pairs = [(None, None) if p is None else _pair(p) for p in _for_each(bounds, names)]
    else:
        pairs = [*zip(*[_for_each(side, names) for side in _pair(bounds)])]

    result = []
    for name, pair, start in zip(names, pairs, guess):
        low, high = (
            _read_bound(v, f"a bound of {name!r}", end) for v, end in zip(pair, (-inf, inf))
        )
        if not low < high:
            raise FitError(
                f"the bounds of {name!r} are {low:g} and {high:g}: pass the lower one first. "
                "To fix a parameter, give it a default and leave it out of the guess"
            )
        if not low <= start <= high:
            raise FitError(
                f"the guess {name} = {start:g} is outside its bounds, {low:g} to {high:g}: "
                "change one of them"
            )
        result.append((low, high))
    return result


def _pair(value: Any) -> tuple[Any, ...]:
    pair = tuple(row_layout(value, "bounds")[1]) if is_row(value) else ()
    if len(pair) != 2:
        raise FitError(
            f'bounds has {shown(value)}, which is no pair: pass a dict such as {{"k": (0, 10)}}, '
            "or (lows, highs) as for SciPy"
        )
    return pair


def _for_each(bounds: Any, names: tuple[str, ...]) -> list[Any]:
    """An entry for each parameter, from one number, a sequence, or a dict of any of them."""
    values = _named_or_listed(bounds, "bounds") if is_row(bounds) else [bounds] * len(names)
    if isinstance(values, dict):
        if unknown := [name for name in values if name not in names]:
            raise FitError(
                f"bounds names {unknown[0]!r}, but the fitted parameters are {list(names)}: "
                "check the spelling, or give it a guess"
            )
        return [*map(values.get, names)]
    if len(values) != len(names):
        raise FitError(
            f"bounds has a list of {len(values)} values: pass (lows, highs), each with one value "
            f"for each of {list(names)}, or pass a dict"
        )
    return values


def _read_bound(value: Any, place: str, default: float) -> float:
    if value is None:
        return default
    return float(value) if value in (-inf, inf) else _read_float(value, place)


def _named_or_listed(values: Any, place: str) -> dict[str, Any] | list[Any]:
    """A dict if the values have names, as in a named tuple or a Series; and otherwise a list."""
    labels, items = row_layout(values, place)
    if len(items) > MAX_PREDICTORS:
        raise FitError(f"{place} has more than {MAX_PREDICTORS} values: fit fewer parameters")
    keys = [] if labels is None else list(labels)
    if not isinstance(values, Mapping) and not any(isinstance(key, str) for key in keys):
        return items
    for key in keys:
        if not isinstance(key, str):
            raise TypeError(f"{place} has the key {shown(key)}: pass names of parameters, as str")
        if keys.count(key) > 1:
            raise FitError(f"{place} names {key!r} twice: keep only one")
    return dict(zip(map(str, keys), items))


class _Parameters(NamedTuple):
    """The parameters that a function takes after x."""

    by_position: list[str]
    by_position_only: list[str]
    by_name_only: list[str]
    required: list[str]
    star: str | None  # the name of its *args
    takes_any_name: bool  # It has **kwargs.
    x: str | None  # the name of x itself


def _parameters_of(function: Callable[..., Any]) -> _Parameters:
    """A decorator's wrapper may take other parameters than the function that it is named for."""

    def has_own_names(f: Callable[..., Any]) -> bool:
        return bool(_from_signature(f, follow_wrapped=False).by_position)

    # Unwrapping a method would lose its `self`.
    inner = inspect.unwrap(function, stop=lambda f: inspect.ismethod(f) or has_own_names(f))
    own = _from_signature(inner, follow_wrapped=False)
    return own if own.by_position else _from_signature(inner, follow_wrapped=True)


def _from_signature(function: Callable[..., Any], **options: Any) -> _Parameters:
    if sys.version_info >= (3, 14):  # By default it evaluates annotations, which can fail.
        from annotationlib import Format

        options["annotation_format"] = Format.STRING
    try:
        every = list(inspect.signature(function, **options).parameters.values())
    except ValueError:  # Some builtins have no signature, so any guess may be right.
        return _Parameters([], [], [], [], "p", takes_any_name=True, x=None)

    def names(*kinds: object) -> list[str]:
        return [parameter.name for parameter in every if parameter.kind in kinds]

    by_position = names(inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    by_name_only, stars = (
        names(inspect.Parameter.KEYWORD_ONLY),
        names(inspect.Parameter.VAR_POSITIONAL),
    )
    if not by_position and not stars:
        raise TypeError("the function takes no x: give it x first, and then the parameters")
    named = by_position[1:] + by_name_only
    required = [p.name for p in every if p.name in named and p.default is inspect.Parameter.empty]
    star = stars[0] if stars else None
    return _Parameters(
        by_position[1:],
        names(inspect.Parameter.POSITIONAL_ONLY)[1:],
        by_name_only,
        required,
        star,
        bool(names(inspect.Parameter.VAR_KEYWORD)),
        by_position[0] if by_position else None,
    )


def _by_name(expected: _Parameters, guess: dict[str, Any]) -> dict[str, Any]:
    """The entries of a dict, in the function's order."""
    known = expected.by_position + expected.by_name_only
    for name in guess:
        if name == expected.x:
            raise FitError(
                f"guess names {name!r}, but that is the function's first argument, which gets x: "
                "x comes first, and then the parameters"
            )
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
