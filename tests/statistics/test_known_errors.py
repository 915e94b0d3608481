"""A known σ, and a fixed intercept."""

import math
import pickle
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import Reference, draw, is_nearest_root, powers
from helpers.shared_data import curve_case
from lsfit import FitError

X, Y = [1, 2, 3, 4, 5, 6], [2.1, 3.9, 6.4, 7.8, 10.3, 11.7]
Z = 1.959963984540054  # the normal's 97.5% point


@pytest.mark.parametrize("name", ["iso28037_equal", "linfit_with_q"])
@pytest.mark.parametrize("as_one_number", [False, True])
def test_published_cases(name, as_one_number):
    case, true = curve_case(name)
    sigma = case["sigma_y"][0] if as_one_number else case["sigma_y"]
    fit = pickle.loads(pickle.dumps(lsfit.fit_line(case["x"], case["y"], sigma=sigma)))
    assert list(fit.coefficients) == close(true["coef"])
    assert list(fit.coefficient_stderr) == close(true["stderr"])
    assert [fit.covariance[0][1], fit.chi2, fit.chi2 / fit.df_resid, fit.chi2_p_value] == close(
        [true[key] for key in ("cov_ab", "chi2", "reduced_chi2", "q")]
    )
    if "y0" in case:
        unknown = fit.x_for(case["y0"], sigma=None if as_one_number else case["sigma_y0"])
        assert [unknown.value, unknown.stderr] == close([true["x0"], true["u_x0"]])


def test_errors_are_not_scaled_by_the_scatter():
    fit = lsfit.fit_line([1, 2, 3, 4], [2, 4, 6, 8], sigma=0.5)
    assert (round(fit.slope_stderr, 7), fit.chi2, fit.chi2_p_value) == (0.2236068, 0, 1)
    assert fit.coefficient_intervals()[1].high == close(2 + Z * math.sqrt(0.05))
    assert fit.p_values[1] == fit.f_p_value == close(math.erfc(2 / math.sqrt(0.1)))
    assert fit.prediction_interval(2.5).high == close(5 + Z * 0.5 * math.sqrt(1.25))
    assert fit.prediction_interval(2.5, sigma=2).high == close(5 + Z * math.sqrt(4.0625))
    text = str(fit.summary())
    assert "chi^2" in text and "not scaled by the scatter" in text and " z " in text
    assert "total" in str(fit.explain([1, 2, 3, 4], [2, 4, 6, 8]))


def test_two_points_have_errors_if_sigma_is_known():
    fit = lsfit.fit_line([0, 1], [1, 3], sigma=[3, 4])
    assert fit.slope_stderr == close(5) and fit.mean_interval(0).low == close(1 - 3 * Z)
    assert math.isnan(fit.chi2_p_value) and 0 < fit.p_values[1] < 1


def test_without_sigma():
    fit = lsfit.fit_line(X, Y, weights=[4] * 6)
    assert math.isnan(fit.chi2) and math.isnan(fit.chi2_p_value)
    assert "errors are scaled by the scatter" in str(fit.summary())
    assert lsfit.fit_sums(fit.sums, known_sigma=True).slope_stderr == close(math.sqrt(0.25 / 17.5))


@pytest.mark.parametrize("scale", [1, 1e-170, 1e200])
@pytest.mark.parametrize("container", ["list", "array"])
def test_the_weights_are_rounded_once(scale, container):
    rng = random.Random(1)
    x, y = draw(rng, "gaussian", 600), draw(rng, "gaussian", 600)
    sigma = [rng.choice([rng.uniform(0.1, 9), 0.5, 3]) * scale for _ in x]
    unit = Fraction(4) ** math.frexp(scale)[1]
    weights = [Fraction(float(unit / Fraction(s) ** 2)) / unit for s in sigma]
    wrap = list if container == "list" else need("numpy").array
    fit, true = (
        lsfit.fit_line(wrap(x), wrap(y), sigma=wrap(sigma)),
        Reference(powers(x, 1), y, weights),
    )
    assert fit.exact_coefficients == true.coefficients
    assert is_nearest_root(fit.slope_stderr, true.inverse[1][1])


FITS = [
    lambda **k: lsfit.fit_line(X, Y, **k),
    lambda **k: lsfit.fit_polynomial(X, Y, 2, **k),
    lambda **k: lsfit.fit_multiple(zip(X), Y, **k),
    lambda **k: lsfit.fit_basis(X, Y, {"x": float}, **k),
    lambda **k: lsfit.fit_logarithmic(X, Y, **k),
    lambda **k: lsfit.fit_exponential(X, Y, **k),
    lambda **k: lsfit.fit_power(X, Y, errors="relative", **k),
]


@pytest.mark.parametrize("fit", FITS)
def test_a_bad_sigma(fit):
    for sigma, message in [
        (0, "sigma is 0"),
        ("-1", "sigma is '-1'"),
        ([1, 1, 0, 1, 1, 1], r"sigma\[2\] is 0"),
        ([1, 1, 1, -2.5, 1, 1], r"sigma\[3\] is -2.5"),
        ([1, None, 1, 1, 1, 1], r"sigma\[1\] is missing"),
        ([1, 1], "sigma has 2 values"),
    ]:
        with pytest.raises(FitError, match=message):
            fit(sigma=sigma)
    own = fit(sigma=[1, None, 1, 1, 1, 2], nan_policy="omit")
    assert own.n == 5
    with pytest.raises(FitError, match="pass sigma="):
        own.prediction_interval([1] if type(own) is lsfit.Fit else 1)


def test_sigma_does_not_mix_with_weights():
    for fit in FITS[:5]:
        with pytest.raises(FitError, match="not both"):
            fit(sigma=1, weights=X)
    with pytest.raises(FitError, match="not both"):
        FITS[0](sigma=1).x_for(1, sigma=1, weight=1)
    with pytest.raises(FitError, match="was not given sigma"):
        FITS[0]().x_for(1, sigma=1)


def test_a_fixed_intercept():
    x, y = [1, 2, 3], [7, 8, 11]
    fit = pickle.loads(pickle.dumps(lsfit.fit_line(x, y, intercept=5)))
    assert fit.exact_coefficients == (5, Fraction(13, 7)) and str(fit) == "y = 5 + 1.85714*x"
    assert (fit(7), fit.x_for(18).value, fit.mean_y) == (18, 7, 26 / 3)
    assert fit.coefficient_intervals()[0] == (5, 5) and math.isnan(fit.t_values[0])
    assert fit.sums.sse(fit.exact_coefficients) == fit.sse
    assert "fixed at 5" in str(fit.summary()) and "= 26 / 14 = 13/7" in str(fit.explain(x, y))
    with pytest.raises(TypeError, match="fit_intercept="):
        lsfit.fit_line(x, y, intercept=False)


@pytest.mark.parametrize("p", [1, 3, 14])
def test_a_fixed_intercept_is_no_intercept_on_y_less_it(p):
    rng = random.Random(p)
    rows, y = [draw(rng, "gaussian", p) for _ in range(60)], draw(rng, "gaussian", 60)
    weights = [rng.random() for _ in y]
    fit = lsfit.fit_multiple(rows, y, weights=weights, intercept="0.3")
    true = Reference(
        [[1, *row] for row in rows], [Fraction(v) - Fraction("0.3") for v in y], weights, False
    )
    assert fit.exact_coefficients == (Fraction("0.3"), *true.estimates)
    assert fit.predict(rows) == [float(f + Fraction("0.3")) for f in true.fitted]
    assert (fit.r_squared, fit.df_resid) == (float(1 - true.sse / true.tss), 60 - p)
