"""The F test of added terms, and the checks that it applies."""

import math
import random

import pytest

import lsfit
from helpers.comparing import close
from helpers.reference import Reference, powers
from lsfit import FitError

X, Y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]


def f_test(large, small, y):
    """F from the two designs, in Fractions."""
    big, less = Reference(large, y), Reference(small, y)
    return float((less.sse - big.sse) / (less.df - big.df) / (big.sse / big.df))


def test_models_that_cannot_be_compared():
    curve, line = lsfit.fit_polynomial(X, Y, 2), lsfit.fit_line(X, Y)
    waves = lsfit.fit_basis(X, Y, {"sin": math.sin, "cos": math.cos})
    for large, small, message in [
        (curve, lsfit.fit_line(X[::-1], Y), "sums cannot show.*nested=True"),
        (curve, lsfit.fit_basis(X, Y, {"log(x)": math.log}), "sums cannot show"),
        (lsfit.fit_polynomial(X, Y, 3, fit_intercept=False), line, "sums cannot show"),
        (
            lsfit.fit_polynomial(X, Y, 2, intercept=1),
            lsfit.fit_line(X, Y, intercept=0),
            "sums cannot show",
        ),
    ]:
        with pytest.raises(FitError, match=message):
            large.compare(small)
    for large, small, message in [
        (curve, lsfit.fit_line(X[1:], Y[1:]), "not of the same points"),
        (curve, lsfit.fit_line(X, [v + 1e-9 for v in Y]), "not of the same points"),
        (curve, lsfit.fit_line(X, [0, 5, *Y[2:]]), "not of the same points"),
        (curve, lsfit.fit_line(X, Y, weights=X), "not of the same points"),
        (curve, lsfit.fit_line(X, Y, weights=[2] * 6), "not of the same points"),
        (curve, lsfit.fit_line(X, Y, sigma=1), "not of the same points"),
        (line, curve, "on the larger fit"),
        (curve, curve, "fewer coefficients"),
        (waves, line, "the larger SSE"),
    ]:
        for nested in (False, True):
            with pytest.raises(FitError, match=message):
                large.compare(small, nested=nested)
    with pytest.raises(TypeError, match="pass a fit"):
        curve.compare(line.sums)
    with pytest.raises(TypeError, match="nested is 'yes'"):
        curve.compare(line, nested="yes")


def test_a_fixed_intercept_is_nested_in_a_fitted_one():
    expected = Reference(powers(X, 1), Y)
    through_origin = Reference(powers(X, 1), Y, intercept=False)
    f = float((through_origin.sse - expected.sse) / (expected.sse / 4))
    ones = lsfit.fit_multiple({"ones": [1] * 6, "x": X}, Y, fit_intercept=False)
    for large in (lsfit.fit_line(X, Y), ones):
        assert large.compare(lsfit.fit_line(X, Y, intercept=0)).f == f


@pytest.mark.parametrize("number", [float, str])
@pytest.mark.parametrize("offset", [0, 1000])
def test_terms_match_to_within_float_rounding(number, offset):
    x, y = [offset + k / 10 for k in X], [1.1, 4.3, 10.2, 15.7, 26.1, 36.9]
    large = lsfit.fit_basis(x, y, {"x": float, "x*x": lambda v: v * v, "sin(x)": math.sin})
    small = lsfit.fit_polynomial(map(number, x), map(number, y), 2)
    design = [[1, v, v * v, math.sin(v)] for v in x]
    assert large.compare(small).f == close(f_test(design, powers(x, 2), y), 1e-5)


@pytest.mark.parametrize("offset", [1.8e9 + 0.1, 18 * 10**17])
def test_a_large_offset_does_not_make_other_terms_match(offset):
    x = [offset + k for k in X]
    with pytest.raises(FitError, match="sums cannot show"):
        lsfit.fit_polynomial(x, Y, 2).compare(lsfit.fit_line(x[1:] + x[:1], Y))


def test_lack_of_fit_needs_nested():
    x, y = [1, 1, 2, 2, 3, 3], [1, 1.2, 2.5, 2.4, 3, 3.1]
    means = lsfit.fit_multiple([[v == 2, v == 3] for v in x], y)
    with pytest.raises(FitError, match="sums cannot show"):
        means.compare(lsfit.fit_line(x, y))
    f, df, p = means.compare(lsfit.fit_line(x, y), nested=True)
    assert (f, df, round(p, 4)) == (close(18.75), 1, 0.0227)


def test_an_added_term_that_explains_nothing():
    x, y = [0.1, 0.2, 0.3, 0.4, 0.5], [-0.9, 2.2, 0.3, -1.6, 1.5]  # A line, plus a cubic.
    large = lsfit.fit_polynomial(map(str, x), map(str, y), 2)
    for small in (lsfit.fit_line(x, y), lsfit.fit_line([3 * v for v in x], y)):
        f, _, p = large.compare(small, nested=True)
        assert 0 <= f < 1e-12 and p == close(1, 1e-6)


def dummies(groups, levels):
    return [[group == level for level in levels] for group in groups]


@pytest.mark.parametrize("count", [20, 26])
def test_dummies_with_equal_totals_are_compared_at_once(count):
    rng = random.Random(count)
    groups = [k // 4 for k in range(4 * count)]
    y = [rng.getrandbits(1) for _ in groups]
    large, small = (
        dummies(groups, levels) for levels in (range(count - 1, 0, -1), range(3, count))
    )
    found = lsfit.fit_multiple(large, y).compare(lsfit.fit_multiple(small, y))
    assert found.f == f_test(*[[[1, *row] for row in rows] for rows in (large, small)], y)


def test_a_near_miss_among_equal_totals_is_refused_at_once():
    groups = [k // 4 for k in range(160)]
    y = [k % 2 for k in range(160)]
    rows = dummies(groups, range(1, 40))
    # These two overlap, as no two dummies do, though each has the totals of a dummy.
    small = [[*row[4:], k in (0, 1, 4, 5), k in (0, 1, 8, 9)] for k, row in enumerate(rows)]
    with pytest.raises(FitError, match="sums cannot show"):
        lsfit.fit_multiple(rows, y).compare(lsfit.fit_multiple(small, y))


def test_two_factors_whose_dummies_have_equal_totals():
    cells = [(a, b) for a in range(6) for b in range(6)]
    y = [(a + b) % 2 for a, b in cells]
    rows = [[*(a == k for k in range(1, 6)), *(b == k for k in range(1, 6))] for a, b in cells]
    small = [row[:1:-1] for row in rows]
    assert lsfit.fit_multiple(rows, y).compare(lsfit.fit_multiple(small, y)) == (0, 2, 1)
