"""What lies past a limit is refused, and what lies within it is not."""

import random
import sys
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import Reference, powers
from helpers.refusals import refusals

REFUSALS = refusals()


@pytest.mark.parametrize("name", REFUSALS)
def test_refused(name):
    call, message = REFUSALS[name]
    with pytest.raises(lsfit.FitError, match=message):
        call()


def test_every_finite_float_is_valid_in_a_line():
    x = [5e-324, sys.float_info.max, -sys.float_info.max, sys.float_info.min, 0.0] * 20
    weights = [5e-324, 1.0, sys.float_info.max, 2.0] * 25
    fit = lsfit.fit_line(x, x[::-1], weights=weights)
    assert fit.exact_coefficients == Reference(powers(x, 1), x[::-1], weights).coefficients


def test_numbers_of_the_stated_size():
    big = 10**10_000 - 1
    fit = lsfit.fit_line([0, big, 2], ["1e-9999", Fraction(1, 10**9999), "1e-9999"])
    assert fit.exact_coefficients == (Fraction(1, 10**9999), 0)
    assert str(fit).startswith("y = 1e-9999  # too fine")


def test_degree_50():
    x = range(-25, 26)
    assert lsfit.fit_polynomial(x, [v**50 + 3 for v in x], 50).coefficients == (3, *[0] * 49, 1)


def test_100_predictors_that_are_floats_of_0_and_1():
    rng = random.Random(1)
    rows = [[float(rng.getrandbits(1)) for _ in range(100)] for _ in range(150)]
    y = [sum(k * v for k, v in enumerate(row, 1)) for row in rows]
    assert lsfit.fit_multiple(rows, y).coefficients == tuple(range(101))
