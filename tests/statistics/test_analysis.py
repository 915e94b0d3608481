"""The table, AIC and BIC; and the figures of a fit together, beside R and statsmodels."""

import csv
import io
import json
import math
import pickle
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import Reference, powers
from helpers.shared_data import curve_case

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
    weighted_peer = sm.WLS(y, sm.add_constant(rows) if intercept else rows, w).fit()
    criteria = [weighted_peer.aic + 2, weighted_peer.bic + math.log(n)]  # R counts σ too.
    assert [fit.aic, fit.bic] == close(criteria)
    others = [
        sm.add_constant(np.delete(rows, j, 1)) if intercept else np.delete(rows, j, 1)
        for j in range(p)
    ]
    factors = [1 / (1 - sm.WLS(rows[:, j], others[j], w).fit().rsquared) for j in range(p)]
    assert list(fit.variance_inflation[1:]) == close(factors)
    if intercept and not weighted:
        assert fit.variance_inflation[1] == close(vif(design, 1))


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


@pytest.mark.parametrize(("weights", "aic"), [([100] * 5, 16.519539), (range(1, 6), 15.706697)])
def test_the_weighted_aic_is_rs(weights, aic):
    fit = lsfit.fit_line(range(1, 6), [2, 4, 5, 4, 5], weights=weights)
    for same in (fit, pickle.loads(pickle.dumps(fit))):
        assert [same.aic, same.bic] == close([aic, aic + 3 * (math.log(5) - 2)], 1e-7)
    from_sums = lsfit.fit_sums(fit.sums)
    assert math.isnan(from_sums.aic) and math.isnan(from_sums.bic)


def test_rows_that_do_not_count_add_nothing_to_the_aic():
    fit = lsfit.fit_line(
        [1, 2, 3, 4, 5, 6, None],
        [2, 4, 5, 4, 5, 9, 9],
        weights=[1, 2, 3, 4, 5, 0, 7],
        nan_policy="omit",
    )
    assert fit.aic == close(15.706697, 1e-7)
