"""Binding a guess to the parameters of a user's function, and calling it."""

import math
import pickle
import sys
from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest

from helpers.peers import need
from lsfit import FitError, fit_nonlinear
from lsfit.curves.input.parameters import read_function


def place_value(x, a, b=7, c=8, *, d=9):
    """Each digit of the result shows one argument."""
    return float(f"{x:.0f}{a:.0f}{b:.0f}{c:.0f}{d:.0f}")


def keyword_only(x, a, b=7, *, c):
    return place_value(x, a, b, c)


def positional_only(x, a, b=7, c=8, /):
    return place_value(x, a, b, c)


class Model:
    def __call__(self, x, a, b):
        return place_value(x, a, b)


@pytest.mark.parametrize(
    ("function", "guess", "names", "value"),
    [
        (place_value, [1], "a", 51789),
        (place_value, (1, 2, 3), "a b c", 51239),
        (place_value, iter(["1", Fraction(2)]), "a b", 51289),
        (place_value, {"c": 3, "a": 1}, "a c", 51739),
        (place_value, {"d": 4, "b": 2, "a": Decimal(1)}, "a b d", 51284),
        (keyword_only, [1, 3], "a c", 51739),
        (keyword_only, [1, 2, 3], "a b c", 51239),
        (positional_only, {"b": 2, "a": 1}, "a b", 51289),
        (partial(place_value, b=2), [1], "a", 51289),
        (partial(place_value, a=1), {"c": 3}, "c", 51739),
        (partial(lambda d, x, a: place_value(x, a, d=d), 4), [1], "a", 51784),
        (Model(), [1, 2], "a b", 51289),
        (lambda x, a, *rest: place_value(x, a, *rest), [1, 2, 3], "a rest[0] rest[1]", 51239),
        (lambda *p: place_value(*p), [1, 2], "p[0] p[1]", 51289),
        (lambda x, **named: place_value(x, **named), {"c": 3, "a": 1}, "c a", 51739),
        (max, [6], "p[0]", 6),  # It has no signature.
    ],
)
def test_binding(function, guess, names, value):
    model, start = read_function(function, guess)
    assert model.names == tuple(names.split()) and {*map(type, start)} == {float}
    assert model.at([[5.0]])(start) == [value]


def test_a_series_binds_by_its_labels_if_they_are_text():
    series = need("pandas").Series
    assert read_function(place_value, series({"c": 3, "a": 1}))[1] == [1, 3]
    assert read_function(place_value, series([3, 1]))[1] == [3, 1]


@pytest.mark.parametrize(
    ("function", "guess", "kind", "message"),
    [
        ("a * x", [1], TypeError, "pass a function of x"),
        (lambda: 1, [1], TypeError, "takes no x"),
        (place_value, 1, TypeError, "guess is 1.*pass a list"),
        (place_value, {1, 2}, TypeError, "ordered"),
        (place_value, {0: 1}, TypeError, "key 0"),
        (place_value, {"a": 1, "e": 1}, FitError, r"names 'e'.*\['a', 'b', 'c', 'd'\]"),
        (place_value, {"x": 1, "a": 1}, FitError, "names 'x'"),
        (place_value, {"b": 1}, FitError, "no value for 'a'"),
        (keyword_only, [1], FitError, "no value for 'c'"),
        (Model(), [1], FitError, "no value for 'b'"),
        (place_value, [1, 2, 3, 4], FitError, "4 values.*a dict"),
        (positional_only, {"a": 1, "c": 3}, FitError, "'c' only by position"),
        (lambda x, *p: 1, {"a": 1}, FitError, r"pass a list, for \*p"),
        (lambda x, a=1: 1, [], FitError, "guess is empty"),
        (place_value, [math.nan], FitError, "guess for 'a' is missing"),
        (place_value, [10**400], FitError, "guess for 'a' is past the range"),
    ],
)
def test_a_guess_that_does_not_match(function, guess, kind, message):
    with pytest.raises(kind, match=message):
        read_function(function, guess)


def test_vectorized_needs_numpy_and_a_flag(monkeypatch):
    with pytest.raises(TypeError, match="True or False"):
        fit_nonlinear([1], [1], place_value, [1], vectorized="yes")
    monkeypatch.delitem(sys.modules, "numpy", raising=False)
    with pytest.raises(FitError, match="import numpy"):
        fit_nonlinear([1], [1], place_value, [1], vectorized=True)


def test_it_pickles():
    model, start = read_function(place_value, {"c": 3, "a": 1})
    assert pickle.loads(pickle.dumps(model)).at([[5.0]])(start) == [51739]


def test_results_of_any_real_type_become_floats():
    np = need("numpy")
    results = [2, Fraction(2), Decimal(2), np.float32(2), np.float64(2), np.array(2.0)]
    model, _ = read_function(lambda x, a: results[int(x)], [1])
    assert repr(model.at([np.arange(6.0)])([1.0])) == repr([2.0] * 6)


def on_arrays(function):
    return read_function(function, [1])[0]._replace(takes_arrays=True, takes_floats=False)


def test_a_vectorized_function_may_overwrite_its_arrays():
    np = need("numpy")
    x, buffer = np.arange(3.0), np.empty(3)

    def function(x, a):
        x += 1
        return np.multiply(x, a, out=buffer)

    model = on_arrays(function)
    first, second = model.at([x])([1.0]), model.at([x])([2.0])
    assert [x.tolist(), first.tolist(), second.tolist()] == [[0, 1, 2], [1, 2, 3], [2, 4, 6]]


def test_the_shape_of_a_vectorized_result():
    need("numpy")
    constant = on_arrays(lambda x, a: a)
    assert constant.at([[1.0, 2.0]])([3.0]).tolist() == [3, 3]
    column = on_arrays(lambda x, a: x[:, None])
    with pytest.raises(TypeError, match=r"shape \(2, 1\) for 2 values"):
        column.at([[1.0, 2.0]])([3.0])
