"""Checks of the arguments that are not data."""

from __future__ import annotations

from operator import index

from .._limits import MAX_DEGREE, MAX_PREDICTORS
from .._rounding import Ratio
from .._shape import Shape, shape_of
from ..errors import FitError
from .containers import short_list
from .numbers import loaded, read_number, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read_count(value: Any, name: str, least: int, most: int) -> int:
    try:
        count = index(value)
    except TypeError:
        raise TypeError(f"{name} is {shown(value)}: pass an int") from None
    if not least <= count <= most:
        raise FitError(f"{name} is {shown(count)}: pass a value from {least} to {most:,}")
    return count


def read_flag(value: Any, name: str) -> bool:
    if isinstance(value, int) or isinstance(value, loaded("numpy", "bool_")):  # noqa: SIM101
        return bool(value)
    raise TypeError(f"{name} is {shown(value)}: pass True or False")


def read_positive(value: object, name: str) -> Ratio:
    number = Ratio(*read_number(value, name))
    if number.numerator <= 0:
        raise FitError(f"{name} is {shown(value)}: pass a number above 0")
    return number


def read_level(value: object) -> tuple[int, int]:
    top, bottom = read_number(value, "level")
    if not 0 < top < bottom:
        raise FitError(f"level is {shown(value)}: pass a number between 0 and 1, such as 0.95")
    if min(top, bottom - top) * 10**300 < bottom:
        raise FitError(f"level is {shown(value)}: keep it at least 1e-300 away from 0 and 1")
    return top, bottom


def read_shape(degree: Any, predictors: Any = None) -> Shape:
    degree = read_count(degree, "degree", 0, MAX_DEGREE)
    if predictors is None:
        return shape_of(degree, None)
    if degree != 1:
        raise FitError("pass degree or predictors, not both: a power of x can be a predictor")
    return shape_of(1, read_count(predictors, "the number of predictors", 1, MAX_PREDICTORS))


def read_degree(shape: Shape, degree: Any) -> int:
    """The degree to fit to sums of this shape."""
    if degree is None:
        return shape.degree
    count = read_count(degree, "degree", 0, MAX_DEGREE)
    if shape.predictors is not None and count != 1:
        raise FitError(f"degree is {count}, but these are sums of predictors: leave it out")
    if count > shape.degree:
        raise FitError(
            f"degree is {count}, but these sums go up to degree {shape.degree}: "
            f"accumulate them in Sums(degree={count})"
        )
    return count


def read_names(names: Any, count: int, labels: tuple[str, ...] | None) -> tuple[str, ...] | None:
    """The predictors' names: those given, or else a DataFrame's labels."""
    if names is None:
        return labels
    given = short_list(names, "names", MAX_PREDICTORS)
    for k, name in enumerate(given):
        if not isinstance(name, str):
            raise TypeError(f"names[{k}] is {shown(name)}: pass a str")
    if len(given) != count:
        raise FitError(f"names has {len(given)} entries: pass {count}, one per predictor")
    read = tuple(map(str, given))
    if labels and read != labels and set(read) == set(labels):
        raise FitError(
            f"names {list(read)} are the frame's labels in another order, and would mislabel "
            "its columns: reorder the frame instead"
        )
    return read
