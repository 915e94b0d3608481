"""Where other libraries go wrong."""

import math
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import is_nearest_root

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def test_timestamps():
    assert lsfit.fit_line([1800000000.0 + t for t in (0, 60, 120)], [1, 2, 3]).slope == 1 / 60


@pytest.mark.parametrize("container", ["list", "array", "scalars"])
def test_nanoseconds(container):
    x = [18 * 10**17 + t for t in (0, 100, 200, 300)]
    x = x if container == "list" else need("numpy").array(x)
    fit = lsfit.fit_line(list(x) if container == "scalars" else x, range(4))
    assert (fit.slope, fit.sse) == (0.01, 0)


def test_far_off_curve():
    x, y = [1700000000.0 + k for k in range(10)], [k * k / 10 + k / 3 for k in range(10)]
    fit = lsfit.fit_polynomial(x, y, 2)
    assert fit(1700000005.0) == pytest.approx(25 / 6, rel=1e-15)
    assert eval(str(fit)[4:], {"x": 1700000005.0}) == pytest.approx(25 / 6, rel=1e-5)


def test_constant_x():
    with pytest.raises(lsfit.SingularError, match="needs 2 distinct x values, but the data have 1"):
        lsfit.fit_line([0.1] * 3, [1, 2, 4])


def test_constant_y():
    fit = lsfit.fit_line([1, 2, 4], [0.1] * 3)
    assert fit.coefficients == (0.1, 0)
    assert all(map(math.isnan, [fit.r, fit.r_squared, fit.f_statistic, fit.t_values[1]]))
    assert (fit.t_values[0], fit.p_values[0]) == (math.inf, 0)


def test_two_points():
    fit = lsfit.fit_line([1, 2], [3, 5])
    assert (fit.slope, fit.se, fit.r, fit.df_resid) == (2, 0, 1, 0)
    undefined = [fit.residual_sd, fit.slope_stderr, *fit.p_values, fit.f_p_value, fit.f_statistic]
    undefined += [fit.adjusted_r_squared, *fit.mean_interval(1), *fit.coefficient_intervals()[1]]
    assert all(map(math.isnan, undefined))


def test_almost_perfect():
    fit = lsfit.fit_line([0, 1, 2, 3], [0, 1.000000001, 2, 3])
    assert f"{fit.slope_stderr:.4e}" == "2.6458e-10"


def test_perfect():
    fit = lsfit.fit_line([0, 1, 2], [1, -1, -3])
    assert fit.t_values == (math.inf, -math.inf)
    assert (fit.f_statistic, fit.f_p_value, fit.r) == (math.inf, 0, -1)


@pytest.mark.parametrize("s", [5e-324, 1e-200, 1e-100, 1e100, 1e200, 8e307])
@pytest.mark.parametrize("copies", [1, 100])
def test_huge_and_tiny(s, copies):
    fit = lsfit.fit_line([0.0, s, 2 * s] * copies, [0.0, 0.0, s] * copies)
    assert fit.slope == 0.5
    assert is_nearest_root(fit.r, Fraction(3, 4))


def test_past_the_float_range():
    fit = lsfit.fit_line([0, 1e-300, 2e-300], [0, -1e300, -3e300])
    assert (fit.slope, fit.sse, fit(1), fit.predict([-1])) == (
        -math.inf,
        math.inf,
        -math.inf,
        [math.inf],
    )
    assert fit.coefficient_intervals()[1] == (-math.inf, math.inf)


def test_outlier_leaves_a_window():
    window = lsfit.Window(size=3)
    for point in [(1e12, -1e12), (5.0, 7.0), (8.0, 6.0), (7.0, 9.0)]:
        window.add(*point)
    assert window.fit().r == -1 / 7


def test_masked_value():
    y = need("numpy").ma.array([1.0, 2, 3, 999], mask=[0, 0, 0, 1])
    with pytest.raises(lsfit.FitError, match=r"y\[3\] is missing"):
        lsfit.fit_line([1, 2, 3, 4], y)
    assert lsfit.fit_line([1, 2, 3, 4], y, nan_policy="omit").slope == 1


def test_weights():
    assert lsfit.fit_line(X, Y, weights=[1, 1, 1, 1, 4]).slope == 39 / 70


@pytest.mark.parametrize("last", [5, None])
def test_zero_weight(last):
    fit = lsfit.fit_line(X, [*Y[:4], last], weights=[1, 1, 1, 1, 0])
    assert (fit.n, round(fit.slope_stderr, 6)) == (4, 0.479583)
    assert fit.sums == lsfit.fit_line(X[:4], Y[:4]).sums


def test_no_intercept():
    fit = lsfit.fit_line(X, Y, fit_intercept=False)
    assert (fit.coefficients, round(fit.r_squared, 6), fit.df_resid) == ((0, 1.2), 0.920930, 4)
    assert (fit.intercept_stderr, fit.coefficient_intervals()[0]) == (0, (0, 0))
    assert fit.covariance[0] == fit.unscaled_covariance[0] == (0, 0)
    assert math.isnan(fit.t_values[0]) and math.isnan(fit.p_values[0])


def test_small_slope():
    fit = lsfit.fit_line([12000, 14000, 18000, 21000, 24000, 28000], [7, 8, 8, 9, 9, 10])
    assert str(fit).endswith(" + 0.000166213*x")


def test_degree_zero_is_the_mean():
    fit = lsfit.fit_polynomial(X, Y, 0)
    assert (fit.coefficients, fit.r_squared, fit.adjusted_r_squared) == ((4,), 0, 0)
    assert fit.predict([7]) == [fit(7)] == [4]
    assert math.isnan(fit.f_statistic) and math.isnan(fit.f_p_value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lsfit.fit_line([], []), "needs 2 distinct x values"),
        (lambda: lsfit.fit_polynomial([], [], 0), "needs one x value"),
        (lambda: lsfit.fit_line([0, 0], [1, 2], fit_intercept=False), "needs one nonzero x"),
        (lambda: lsfit.fit_line(X, Y, weights=[0] * 5), "only 0"),
        (lambda: lsfit.fit_multiple([], []), "only 0"),
        (lambda: lsfit.fit_multiple([[1, 2], [3, 5]], [1, 2]), "3 coefficients need 3 points"),
    ],
)
def test_too_little_data(call, message):
    with pytest.raises(lsfit.SingularError, match=message):
        call()


def test_a_zero_r_or_t_has_no_sign():
    fit = lsfit.fit_line([1, 2, 3], [1, 2, 1])
    assert repr((fit.slope, fit.r, fit.t_values[1])) == "(0.0, 0.0, 0.0)"
