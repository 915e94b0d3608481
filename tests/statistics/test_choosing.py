"""Listing, comparing and checking models."""

import csv
import io
import json
import math
import random
import re
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import Reference, dot, draw, is_nearest_root, nearest, powers
from helpers.shared_data import curve_case
from lsfit import FitError

X, Y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]


@pytest.mark.parametrize("name", ["r_stackloss", "r_cars"])
def test_beside_r(name):
    case, true = curve_case(name)
    rows, y = case["rows"], case["y"]
    fit, first = lsfit.fit_multiple(rows, y, names=case["names"]), [row[0] for row in rows]
    smaller = lsfit.fit_polynomial(first, y, len(case["nested_smaller_model"]) - 1)
    checks, test = fit.diagnostics(rows, y), fit.compare(smaller)
    ours = {
        "coef": list(fit.coefficients),
        "hatvalues": checks.leverage,
        "cooks_distance": checks.cooks_distance,
        "rstudent": checks.studentized,
        "durbin_watson": checks.durbin_watson,
        "loglik": len(fit.terms) + 1 - fit.aic / 2,
        "aic": fit.aic,
        "bic": fit.bic,
        "nested_rss": [smaller.sse, fit.sse],
        "nested_f": test.f,
        "nested_p": test.p,
    }
    for key, value in true.items():
        assert ours[key] == close(value), key


def test_anscombes_outlier():
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    y = [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]
    fit = lsfit.fit_line(x, y)
    assert fit.diagnostics(x, y).studentized[2] == pytest.approx(1203, abs=1)
    assert fit.residuals(x, y)[2] < 3 * fit.residual_sd


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_beside_statsmodels(seed, weighted, intercept):
    np, sm = need("numpy"), need("statsmodels.api")
    vif = need("statsmodels.stats.outliers_influence").variance_inflation_factor
    g = np.random.default_rng(seed)
    n, p = 40, [2, 3, 4, 6, 14][seed]
    rows, y = g.normal(size=(n, p)) + g.normal(1, 1, size=(n, 1)), g.normal(size=n)
    w = g.uniform(0.2, 5, n) if weighted else np.ones(n)
    options = {"weights": w if weighted else None, "fit_intercept": intercept}
    fit, smaller = (lsfit.fit_multiple(r, y, **options) for r in (rows, rows[:, :0:-1]))
    design = (sm.add_constant(rows) if intercept else rows) * np.sqrt(w)[:, None]
    peer, less = (
        sm.OLS(y * np.sqrt(w), d).fit() for d in (design, np.delete(design, int(intercept), 1))
    )

    checks, influence = fit.diagnostics(rows, y, weights=options["weights"]), peer.get_influence()
    assert checks.leverage == close(list(influence.hat_matrix_diag))
    assert checks.studentized == close(list(influence.resid_studentized_external))
    assert checks.cooks_distance == close(list(influence.cooks_distance[0]))
    assert checks.durbin_watson == close(sm.stats.durbin_watson(peer.resid))
    f, p_value, df = peer.compare_f_test(less)
    assert list(fit.compare(smaller)) == close([f, df, p_value])
    assert [fit.aic, fit.bic] == close([peer.aic + 2, peer.bic + math.log(n)])  # R counts σ too
    others = [
        sm.add_constant(np.delete(rows, j, 1)) if intercept else np.delete(rows, j, 1)
        for j in range(p)
    ]
    factors = [1 / (1 - sm.WLS(rows[:, j], others[j], w).fit().rsquared) for j in range(p)]
    assert list(fit.variance_inflation[1:]) == close(factors)
    if intercept and not weighted:
        assert fit.variance_inflation[1] == close(vif(design, 1))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("n", [13, 70])
def test_the_nearest_floats_to_leaving_each_point_out(seed, n):
    rng = random.Random(seed)
    kind, degree = ["gaussian", "timestamp", "text", "int"][seed % 4], [1, 2, 1, 1, 3, 8][seed % 6]
    x, y = draw(rng, kind, n), draw(rng, "gaussian", n)
    w, intercept = [rng.choice([1, 0.3]) if seed % 3 else 1 for _ in x], seed % 5 > 0
    fit = lsfit.fit_polynomial(x, y, degree, weights=w, fit_intercept=intercept)
    checks, design = fit.diagnostics(x, y, weights=w), powers(x, degree)
    full = Reference(design, y, w, intercept)
    for i in rng.sample(range(n), 2):
        rest = Reference(*[c[:i] + c[i + 1 :] for c in (design, y, w)], intercept)
        t, weight = full.design[i], full.w[i]
        h, h_without = (dot(t, [dot(row, t) for row in r.inverse]) for r in (full, rest))
        miss = full.y[i] - dot(t, rest.estimates)
        shifts = [f - dot(row, rest.estimates) for row, f in zip(full.design, full.fitted)]
        assert checks.leverage[i] == nearest(weight * h)
        assert is_nearest_root(
            checks.studentized[i], miss**2 / (rest.sse / rest.df * (1 / weight + h_without))
        )
        assert (checks.studentized[i] > 0) == (miss > 0)
        assert checks.cooks_distance[i] == nearest(
            dot(full.w, shifts, shifts) / len(t) / (full.sse / full.df)
        )


def test_dropped_rows_are_nan():
    x, y, w = [0, *X, 9, 9], [None, *Y, 5, None], [1] * 7 + [0, 1]
    checks = lsfit.fit_line(x, y, weights=w, nan_policy="omit").diagnostics(x, y, weights=w)
    clean = lsfit.fit_line(X, Y).diagnostics(X, Y)
    for ours, values in zip(checks[:3], clean):
        assert repr(ours) == repr([math.nan, *values, math.nan, math.nan])
    assert checks.durbin_watson == clean.durbin_watson


@pytest.mark.parametrize("copies", [1, 30])
def test_a_point_of_leverage_1(copies):
    x, y = [8, 8, 8, 8] * copies + [19], [6, 5, 7, 9] * copies + [12]
    checks = lsfit.fit_line(x, y).diagnostics(x, y)
    assert checks.leverage[-1] == 1 and checks.leverage[0] == 1 / (4 * copies)
    assert math.isnan(checks.studentized[-1]) and math.isnan(checks.cooks_distance[-1])
    perfect = lsfit.fit_line(x, x)
    assert math.isnan(perfect.diagnostics(x, x).durbin_watson) and perfect.aic == -math.inf


def test_with_known_sigma():
    line, curve = lsfit.fit_line(X, Y, sigma=2), lsfit.fit_polynomial(X, Y, 2, sigma=2)
    true = Reference(powers(X, 1), Y)
    chi2 = true.sse / 4
    assert [line.aic, line.bic] == close([chi2 + 4, chi2 + 2 * math.log(6)])
    assert line.diagnostics(X, Y).studentized[0] == close(
        true.residuals[0] / 2 / math.sqrt(1 - Fraction(11, 21))
    )
    drop = chi2 - Reference(powers(X, 2), Y).sse / 4
    assert list(curve.compare(line)) == close([drop, 1, math.erfc(math.sqrt(drop / 2))])


def test_other_data_than_those_fitted():
    fit = lsfit.fit_line(X, Y, weights=X)
    for x, y, w in [(X, Y, None), (X, Y[::-1], X), (X[1:], Y[1:], X[1:])]:
        with pytest.raises(FitError, match="not the points that were fitted"):
            fit.diagnostics(x, y, weights=w)


def test_models_that_cannot_be_compared():
    curve = lsfit.fit_polynomial(X, Y, 2)
    for large, small, message in [
        (curve, lsfit.fit_line(X[::-1], Y), "not nested"),
        (curve, lsfit.fit_basis(X, Y, {"log(x)": math.log}), "not nested"),
        (lsfit.fit_polynomial(X, Y, 3, fit_intercept=False), lsfit.fit_line(X, Y), "not nested"),
        (curve, lsfit.fit_line(X[1:], Y[1:]), "not of the same points"),
        (curve, lsfit.fit_line(X, Y, weights=X), "not of the same points"),
        (curve, lsfit.fit_line(X, Y, sigma=1), "not of the same points"),
        (lsfit.fit_line(X, Y), curve, "on the larger fit"),
        (curve, curve, "fewer coefficients"),
    ]:
        with pytest.raises(FitError, match=message):
            large.compare(small)
    with pytest.raises(TypeError, match="its line"):
        curve.compare(lsfit.fit_power(X, Y))
    line = lsfit.fit_line(X, Y)
    assert line.compare(lsfit.fit_line(X, Y, intercept=0)).p == close(line.p_values[0])


def test_terms_and_the_table():
    fit = lsfit.fit_polynomial([0, 1, 2, 3], [1, 2, 5, 10], 2, sigma=1)
    assert dict(zip(fit.terms, fit.coefficients)) == {"intercept": 1, "x": 0, "x^2": 1}
    row = fit.table(0.9)[2]
    assert row == {"term": "x^2", "coefficient": 1, "stderr": 0.5, "t": 2} | {
        "p": close(math.erfc(2**0.5)),
        "low": close(1 - 0.5 * 1.6448536269514722),
        "high": close(1 + 0.5 * 1.6448536269514722),
    }
    assert json.loads(json.dumps(fit.table())) == fit.table()
    text = io.StringIO()
    csv.DictWriter(text, list(row)).writerows(fit.table())
    assert text.getvalue().startswith("intercept,1.0,")
    assert len(set(lsfit.fit_multiple(zip(X), Y, names=["intercept"]).terms)) == 2
    assert need("pandas").DataFrame(fit.table()).set_index("term").coefficient["x^2"] == 1


def test_the_summary_shows_why_coefficients_are_huge():
    np = need("numpy")
    celsius = np.random.default_rng(1).uniform(5, 35, 40).astype("f4")
    fit = lsfit.fit_multiple(
        {"C": celsius, "F": celsius * np.float32(1.8) + 32, "k": range(40)}, np.cos(range(40))
    )
    text = str(fit.summary())
    assert re.search(r"VIF\n.*\nC .*e\+1\d\n", text) and "nearly reproduce 'C', 'F' (" in text
    assert "VIF" not in str(lsfit.fit_line(X, Y).summary())
