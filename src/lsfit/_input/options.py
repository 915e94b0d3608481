"""Checks of the arguments that are not data."""

from collections import Counter
from operator import index
from typing import Any

from .._exact.limits import MAX_DEGREE, MAX_PREDICTORS
from .._exact.ratio import ZERO, Pair, Ratio
from .._exact.terms import Names, Terms, terms_of
from ..errors import FitError
from .columns import short_list
from .libraries import loaded
from .numbers import read_number, shown


def read_count(value: Any, name: str, least: int, most: int) -> int:
    """An integer from `least` to `most`."""
    try:
        count = index(value)
    except TypeError:
        raise TypeError(f"{name} is {shown(value)}: pass an int") from None
    if not least <= count <= most:
        raise FitError(f"{name} is {shown(count)}: pass a value from {least} to {most:,}")
    return count


def read_flag(value: Any, name: str, hint: str = "") -> bool:
    """Read True or False. 0 counts as False, but any other number is refused.

    A user who writes fit_intercept=1 may mean an intercept of 1.
    """
    if isinstance(value, (bool, loaded("numpy", "bool_"))):
        return bool(value)
    if isinstance(value, (int, float, loaded("numpy", "number"))) and value == 0:
        return False
    raise TypeError(f"{name} is {shown(value)}: pass True or False{hint}")


def read_choice(value: object, name: str, choices: tuple[str, ...]) -> str:
    """An option that must be one of a few words."""
    if isinstance(value, str) and value in choices:
        return value
    error = FitError if isinstance(value, str) else TypeError
    words = " or ".join(f'"{choice}"' for choice in choices)
    raise error(f"{name} is {shown(value)}: pass {words}")


def read_intercept(fit_intercept: Any, intercept: object = None) -> Ratio | None:
    """The value at which the intercept is fixed, or None if it is to be fitted."""
    if fit_intercept is True and intercept is None:
        return None
    hint = ". To fix the intercept at a number, fit_line and its like take intercept="
    is_fitted = read_flag(fit_intercept, "fit_intercept", hint)
    if isinstance(intercept, (bool, loaded("numpy", "bool_"))):
        raise TypeError(f"intercept is {intercept}: pass a number, or use fit_intercept=")
    if intercept is not None:
        return Ratio(*read_number(intercept, "intercept"))
    return None if is_fitted else ZERO


def read_positive(value: object, name: str) -> Ratio:
    """An exact number above 0."""
    number = Ratio(*read_number(value, name))
    if number.numerator <= 0:
        raise FitError(f"{name} is {shown(value)}: pass a number above 0")
    return number


def read_level(value: object) -> Pair:
    """A confidence level, which lies between 0 and 1."""
    top, bottom = read_number(value, "level")
    if not 0 < top < bottom:
        raise FitError(f"level is {shown(value)}: pass a number between 0 and 1, such as 0.95")
    # Both the level and 1 − level must fit a float, and floats lose digits below about 1e-308.
    if min(top, bottom - top) * 10**300 < bottom:
        raise FitError(f"level is {shown(value)}: keep it at least 1e-300 away from 0 and 1")
    return top, bottom


def read_terms(degree: Any, predictors: Any = None) -> Terms:
    """The terms of a polynomial of this degree, or of this number of predictors."""
    degree = read_count(degree, "degree", 0, MAX_DEGREE)
    if predictors is None:
        return terms_of(degree, None)
    if degree != 1:
        raise FitError("pass degree or predictors, not both: a power of x can be a predictor")
    return terms_of(1, read_count(predictors, "the number of predictors", 1, MAX_PREDICTORS))


def read_degree(terms: Terms, degree: Any) -> int:
    """The degree to fit to sums of these terms: their own by default, or else a lower one."""
    if degree is None:
        return terms.degree
    count = read_count(degree, "degree", 0, MAX_DEGREE)
    if terms.predictors is not None and count != 1:
        raise FitError(f"degree is {count}, but these are sums of predictors: leave it out")
    if count > terms.degree:
        raise FitError(
            f"degree is {count}, but these sums go up to degree {terms.degree}: "
            f"accumulate them in Sums(degree={count})"
        )
    return count


def read_names(names: Any, count: int, labels: Names | None = None) -> Names:
    """The `names=` of `count` predictors. `labels` are the data's column names, if any."""
    given = short_list(names, "names", MAX_PREDICTORS)
    for k, name in enumerate(given):
        if not isinstance(name, str):
            raise TypeError(f"names[{k}] is {shown(name)}: pass a str")
    if len(given) != count:
        raise FitError(f"names has {len(given)} entries: pass {count}, one per predictor")
    read = tuple(map(str, given))
    check_distinct(read)
    if labels and read != labels and set(read) == set(labels):
        raise FitError(
            f"names {list(read)} are the data's labels in another order, and would mislabel "
            "the columns: reorder the data instead"
        )
    return read


def check_distinct(names: Names | None) -> None:
    """Refuse a name that occurs twice."""
    if names and len(set(names)) < len(names):
        ((name, _),) = Counter(names).most_common(1)
        raise FitError(f"two predictors are named {name!r}: give each a name of its own")
