"""The coefficients of a polynomial about another origin."""

import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import Reference, draw, powers


@pytest.mark.parametrize("degree", [0, 1, 2, 3, 8])
@pytest.mark.parametrize("x0", [0, 1800000500, "1800000000.1", -0.3])
def test_they_are_the_nearest_floats_to_the_fit_of_x_less_the_origin(degree, x0):
    rng = random.Random(degree)
    x, y = draw(rng, "timestamp", 20), draw(rng, "gaussian", 20)
    true = Reference(powers([Fraction(v) - Fraction(x0) for v in x], degree), y)
    found = lsfit.fit_polynomial(x, y, degree).coefficients_about(x0)
    assert found == tuple(map(float, true.coefficients))


def test_a_fixed_intercept_counts():
    assert lsfit.fit_line([1, 2], [7, 9], intercept=5).coefficients_about(10) == (25, 2)


@pytest.mark.parametrize("x0", [None, math.inf, "1e-9000"])
def test_a_bad_origin(x0):
    with pytest.raises(lsfit.FitError, match=r"x0 is|digits"):
        lsfit.fit_polynomial(range(9), range(9), 5).coefficients_about(x0)
