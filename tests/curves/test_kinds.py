"""Exponentials, powers, logarithms and any basis."""

import math
import pickle
import random
import re
import warnings
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close, evaluated
from helpers.peers import need
from helpers.reference import Reference
from helpers.shared_data import curve_case
from lsfit import FitError

X, Y = [0, 1, 2, 3, 4], [2, 5, 7, 20, 41]
FITS = {
    "excel_growth_logest": lsfit.fit_exponential,
    "excel_exponential": lsfit.fit_exponential,
    "excel_logarithmic": lsfit.fit_logarithmic,
    "nist_DanWood": lsfit.fit_power,
}


@pytest.mark.parametrize("name", FITS)
def test_published_cases(name):
    case, true = curve_case(name)
    fit = pickle.loads(pickle.dumps(FITS[name](case["x"], case["y"])))
    line = fit.line
    ours = {
        "a": fit.a,
        "b": fit.b,
        "r2_original": fit.r_squared,
        "sse_original": fit.sse,
        "r2_transformed": line.r_squared,
        "predict": fit.predict(case.get("new_x", [])),
        "m": math.exp(fit.b),
        "se_ln_m": fit.b_stderr,
        "se_ln_a": fit.a_stderr / fit.a,
        "se_ln_y": line.residual_sd,
        "f": line.f_statistic,
        "ss_reg": line.f_statistic * line.residual_sd**2,
        "ss_resid": line.sse,
    }
    if "nls_a" in true:
        nls = FITS[name](case["x"], case["y"], errors="absolute")
        figures = [
            nls.a,
            nls.b,
            nls.a_stderr,
            nls.b_stderr,
            nls.sse,
            nls.r_squared,
            nls.line.residual_sd,
        ]
        keys = ["a", "b", "se_a", "se_b", "sse", "r2_original", "residual_sd"]
        ours |= {f"nls_{key}": figure for key, figure in zip(keys, figures)}
    for key, value in true.items():
        assert ours[key] == close(value, 1e-10), key


def rounded(fit):
    return round(fit.a, 6), round(fit.b, 6)


def test_both_kinds_of_error():
    assert rounded(lsfit.fit_exponential(X, Y)) == (2.026137, 0.742714)
    assert rounded(lsfit.fit_exponential(X, Y, errors="absolute")) == (1.871809, 0.772735)
    assert rounded(lsfit.fit_exponential(X, Y, sigma=3)) == (1.871809, 0.772735)
    below = lsfit.fit_exponential(X, [-v for v in Y], errors="absolute")
    assert str(below) == "y = -1.87181*exp(0.772735*x)"
    assert below.mean_interval(2).low < below(2) == close(-1.871809 * math.exp(1.54547), 1e-6)
    assert below.x_for(below(2)).value == close(2)


def test_sigma_with_relative_errors_is_of_y_itself():
    fit = lsfit.fit_exponential(X, Y, errors="relative", sigma=2)
    true = Reference([[1, x] for x in X], list(map(math.log, Y)), [Fraction(y, 2) ** 2 for y in Y])
    assert [fit.b, fit.b_stderr**2] == close([true.coefficients[1], true.inverse[1][1]], 1e-14)


def test_a_zero_count():
    x, y = range(6), [40, 19, 11, 4, 0, 1]
    with pytest.raises(FitError, match=r'y\[4\] is 0.*errors="absolute"'):
        lsfit.fit_exponential(x, y)
    assert rounded(lsfit.fit_exponential(x, y, errors="absolute")) == (40.070212, -0.729879)


@pytest.mark.parametrize("errors", ["relative", "absolute"])
def test_growth_over_unix_time(errors):
    x, y = [1800000000 + 3600 * k for k in range(6)], [2**k for k in range(6)]
    fit = lsfit.fit_exponential(x, y, errors=errors)
    assert fit(1800021600) == close(64) and evaluated(fit, 1800021600) == close(64, 1e-5)
    assert fit.x_for(64).value == close(1800021600, 1e-15)
    power = lsfit.fit_power(x, y, errors=errors)
    assert [evaluated(power, v) for v in x] == close(power.predict(x), 1e-5)


@pytest.mark.parametrize("seed", range(40))
def test_the_equation_gives_the_curve(seed):
    rng = random.Random(seed)
    offset, step = rng.choice([(0.1, 1), (1990, 3), (1.8e9, 60), (1e-9, 1e-9)])
    x = [offset + step * k for k in range(9)]
    y = [
        10.0 ** (seed - 20) * math.exp((seed % 5 - 2.5) * k / 3 + rng.gauss(0, 0.1))
        for k in range(9)
    ]
    for fit in (lsfit.fit_exponential(x, y), lsfit.fit_power(x, y, errors="absolute")):
        assert [evaluated(fit, v) for v in x] == close(fit.predict(x), 1e-5)
    fit = lsfit.fit_logarithmic(x, y)
    assert [evaluated(fit, v) for v in x] == pytest.approx(fit.predict(x), abs=1e-5 * max(y))


@pytest.mark.parametrize("seed", range(60))
def test_beside_curve_fit(seed):
    np, optimize = need("numpy"), need("scipy.optimize")
    g = np.random.default_rng(seed)
    t = np.sort(g.uniform(0, 1, g.integers(8, 60)))
    a, b = g.choice([20, 300, 1e5]), g.choice([-6, -2, 1.5, 4])
    y = g.poisson(a * np.exp(b * t)).astype(float)
    sigma = np.sqrt(np.maximum(y, 1)) if seed % 2 else None
    x = 1.8e9 + 1024 * t if seed % 3 == 0 else 1024 * t
    t = (x - x.min().round(-4)) / 1024
    fit = lsfit.fit_exponential(x, y, errors="absolute", sigma=sigma)
    with warnings.catch_warnings(action="ignore"):
        found, covariance = optimize.curve_fit(
            lambda t, a, b: a * np.exp(b * t),
            t,
            y,
            (a, b),
            sigma,
            sigma is not None,
            xtol=1e-14,
            ftol=1e-14,
        )
    sse = (((y - found[0] * np.exp(found[1] * t)) / (1 if sigma is None else sigma)) ** 2).sum()
    assert fit.line.sse <= sse * (1 + 1e-12) and fit.sse == close(sse)
    assert [fit.b * 1024, fit.b_stderr * 1024] == close([found[1], covariance[1, 1] ** 0.5], 1e-5)
    if sigma is not None:  # absolute_sigma=False scales the same errors by the scatter
        _, scaled = optimize.curve_fit(lambda t, a, b: a * np.exp(b * t), t, y, found, sigma, False)
        assert lsfit.fit_sums(fit.line.sums).slope_stderr * 1024 == close(scaled[1, 1] ** 0.5, 1e-5)


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
@pytest.mark.parametrize("rate", [-30, -1, 0, 2])
def test_absolute_errors_on_a_perfect_curve(scale, rate):
    y = [scale * math.exp(rate * x / 10) for x in range(40 if scale >= 1 else 5)]
    fit = lsfit.fit_exponential(range(len(y)), y, errors="absolute")
    assert (fit.n, fit.a, fit.b) == (len(y), close(scale), pytest.approx(rate / 10, abs=1e-11))


def test_the_deeper_of_two_valleys():
    # A slow decay is a local best. A fast one leaves only the squares of the later points.
    y = [9, 1, 0, 3, 0, 3, 3, 4, 0, 3]
    assert lsfit.fit_exponential(range(10), y, errors="absolute").sse < sum(v * v for v in y[2:])


@pytest.mark.parametrize(
    ("y", "b"), [([106, 114, 56, 29, 15], -0.0660), ([102, 56, 22, 13, -10], -0.571)]
)
def test_the_deepest_valley_of_widely_spaced_x(y, b):  # b is curve_fit's
    assert lsfit.fit_exponential([0, 1, 10, 100, 1000], y, errors="absolute").b == close(b, 2e-3)


def test_a_stays_in_range_in_the_reports():
    x = [1, 2, 5, 10, 20, 50, 100, 1000, 10000]
    fit = lsfit.fit_exponential(x, [100 * math.exp(-0.2 * v) for v in x], errors="absolute")
    assert str(fit) == "y = 100*exp(-0.2*x)"
    years = lsfit.fit_exponential([2000, 2001, 2002], [1, 10, 100])
    assert re.search(r"\na +1e-2000 ", str(years.summary()))


def test_a_long_tail_of_noise_keeps_its_points():
    rng = random.Random(1)
    y = [1000 * math.exp(-x) + rng.gauss(0, 1) for x in range(1500)]
    fit = lsfit.fit_exponential(range(1500), y, sigma=1)
    assert (fit.n, fit.b, fit.line.chi2) == (1500, close(-1, 0.01), close(fit.sse))


@pytest.mark.parametrize(
    "y", [[0, 0, 0, 1], [5, 0, 0, 0], [0, 0, 0, 0], [1, -1, 0, 0], [9, 0, 1, 1, 1, 4, 1, 2, 2, 4]]
)
def test_a_fit_that_does_not_converge(y):
    with pytest.raises(FitError, match="does not converge"):
        lsfit.fit_exponential(range(len(y)), y, errors="absolute")


CURVES = {
    "relative": (lsfit.fit_exponential, {}, lambda x: 5 * math.exp(0.4 * x), True),
    "absolute": (
        lsfit.fit_exponential,
        {"errors": "absolute"},
        lambda x: 5 * math.exp(0.4 * x),
        False,
    ),
    "sigma": (lsfit.fit_exponential, {"sigma": 0.5}, lambda x: 50 * math.exp(-0.4 * x), False),
    "relative sigma": (
        lsfit.fit_power,
        {"sigma": 0.5, "errors": "relative"},
        lambda x: 20 * x**0.7,
        False,
    ),
    "power": (lsfit.fit_power, {}, lambda x: 3 * x**1.5, True),
    "logarithm": (lsfit.fit_logarithmic, {}, lambda x: 1 + 9 * math.log(x), False),
}


@pytest.mark.parametrize("name", CURVES)
def test_any_container_and_order_give_the_same_fit(name):
    np, (fitter, options, f, _) = need("numpy"), CURVES[name]
    g = np.random.default_rng(1)
    x = g.uniform(1, 7, 1200)
    y = np.array([*map(f, x)]) * g.lognormal(0, 0.1, 1200)
    y[77] = np.nan
    fits = [
        fitter(*columns, nan_policy="omit", **options)
        for columns in [(x, y), (x.tolist(), y.tolist()), (iter(x[::-1]), y[::-1])]
    ]
    first, *others = ([fit.a, fit.b, fit.b_stderr, fit.sse, fit.n] for fit in fits)
    # A search is promised to 1e-8. A line through logarithms is exact, so it keeps every bit.
    assert others == [close(first, 1e-8) if options else first] * 2
    residuals = fits[0].residuals(x, y)
    assert repr(residuals) == repr([b - fits[0](a) for a, b in zip(x.tolist(), y.tolist())])


@pytest.mark.parametrize("name", CURVES)
def test_reports(name):
    fitter, options, _, is_relative = CURVES[name]
    x = ["1", "2.5", 3, 4, 5]
    fit = fitter(x, Y, **options)
    summary, work = str(fit.summary()), str(fit.explain(x, Y))
    assert ("ln y - ln fit" in summary) == (is_relative or name == "relative sigma")
    assert (
        f"{fit.b_stderr:.6g}" in summary and str(fit) in summary and str(fit) in str(fit.explain())
    )
    assert "Taking logarithms" in work and f"{fit.a:.10g}" in work and (summary + work).isascii()
    assert name not in ("relative", "power") or "1.609437912" in work  # ln 5
    assert "R&#178; = " in str(fit.plot(x, Y)) and repr(fit).startswith("<CurveFit y = ")
    assert f"{fit.b:.2f}" in f"{fit:.2f}"
    with pytest.raises(FitError, match="not the points"):
        fit.explain(x, Y[::-1])
    with pytest.raises(AttributeError, match="immutable"):
        fit.a = 1


def test_what_has_no_logarithm():
    fit = lsfit.fit_power([1, 2, 3], [1, 4, 9])
    for call, place in [
        (lambda: lsfit.fit_power([None, 1, 0], [1, 2, 3], nan_policy="omit"), r"x\[2\] is 0"),
        (lambda: lsfit.fit_logarithmic([1, -2, 3], [1, 2, 3]), r"x\[1\] is -2"),
        (lambda: fit.predict([1, None, -1]), r"xs\[2\] is -1"),
        (lambda: fit.plot([None, -1], [1, 1]), r"x\[1\] is -1"),
        (lambda: lsfit.fit_power([1, 2, 4], [8, 4, 2])(0), "x is 0"),
        (lambda: fit.x_for(-1), "y is -1"),
    ]:
        with pytest.raises(FitError, match=place + ".* logarithm"):
            call()
    assert lsfit.fit_logarithmic([0, 1, 2], [9, 0, 1], weights=[0, 1, 1]).b == close(
        1 / math.log(2)
    )
    assert all(map(math.isnan, [fit(None), *fit.predict([None]), *fit.prediction_interval(None)]))


def test_other_bad_input():
    with pytest.raises(FitError, match="errors is 'squared'"):
        lsfit.fit_exponential(X, Y, errors="squared")
    with pytest.raises(TypeError, match="sigma="):
        lsfit.fit_exponential(X, Y, errors=[1] * 5)
    with pytest.raises(FitError, match=r"y\[1\] is past the range"):
        lsfit.fit_exponential([1, 2], [1, 10**400])
    for x in ([], [3, 3]):
        with pytest.raises(lsfit.SingularError, match="2 distinct x"):
            lsfit.fit_exponential(x, x, errors="absolute")
