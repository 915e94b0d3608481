"""Robust standard errors, against statsmodels and against their definitions in Fractions."""

import itertools
import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import Reference, draw, powers, robust_variances
from lsfit import FitError
from lsfit._exact.enclosure import Enclosure
from lsfit.solution import model

X, Y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]


def column(table, key):
    return [row[key] for row in table]


def is_accurate(table, variances):
    return all(
        abs(Fraction(stderr) ** 2 - variance) <= variance * Fraction(2, 10**10)
        for stderr, variance in zip(column(table, "stderr")[-len(variances) :], variances)
    )


@pytest.mark.parametrize("kind", ["HC3", "HAC", "cluster"])
@pytest.mark.parametrize(("n", "p"), [(20, 1), (900, 3), (60, 12)])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_beside_statsmodels(kind, n, p, weighted, intercept):
    np, sm = need("numpy"), need("statsmodels.api")
    g = np.random.default_rng(p)
    rows, groups = g.normal(size=(n, p)), g.integers(0, 7, n)
    y, w = g.normal(size=n) * rows[:, 0], g.uniform(0.2, 5, n) if weighted else None
    ours, theirs = {
        "HC3": ({}, {}),
        "HAC": ({"lags": 3}, {"maxlags": 3, "use_correction": True}),
        "cluster": ({"groups": groups}, {"groups": groups}),
    }[kind]
    fit = lsfit.fit_multiple(rows, y, weights=w, fit_intercept=intercept)
    table = fit.robust_table(rows, y, weights=w, level=0.9, **ours)
    assert column(table, "term") == list(fit.terms)
    peer = sm.WLS(y, sm.add_constant(rows) if intercept else rows, w if weighted else 1.0)
    peer = peer.fit(cov_type=kind, cov_kwds=theirs, use_t=True)
    figures = peer.params, peer.bse, peer.tvalues, peer.pvalues, *peer.conf_int(0.1).T
    for key, values in zip(["coefficient", "stderr", "t", "p", "low", "high"], figures):
        assert column(table, key)[not intercept :] == close(list(values)), key
    assert intercept or repr(table[0]) == repr(fit.table()[0])


OPTIONS = [{}, {"lags": 1}, {"lags": 29}, {"groups": [k % 4 for k in range(30)]}]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("data", ["Unix line", "Unix cubic", "outliers", "tiny", "huge", "text"])
def test_against_fractions(data, options):
    rng = random.Random(data)
    x = draw(rng, {"U": "timestamp", "t": "text"}.get(data[0], "gaussian"), 30)
    unit, degree = {"tiny": 1e-290, "huge": 1e300}.get(data, 1), 3 if "cubic" in data else 1
    y, w = [rng.gauss(0, unit) for _ in x], [rng.choice([1, 0.3]) for _ in x]
    if data == "outliers":
        x[3], y[9] = 1e12, -1e12
    table = lsfit.fit_polynomial(x, y, degree, weights=w).robust_table(x, y, weights=w, **options)
    assert is_accurate(table, robust_variances(Reference(powers(x, degree), y, w), **options))


UNDEFINED = ["stderr", "t", "p", "low", "high"]


def test_clusters_whose_means_the_model_fits_have_no_robust_error():
    x, y = [0, 0, 0, 1, 1, 1], [1, 3, 2, 2, 4, 1]
    for copies in (1, 400):
        table = lsfit.fit_line(x * copies, y * copies).robust_table(
            x * copies, y * copies, groups=x * copies
        )
        assert column(table, "coefficient") == [2, 1 / 3]
        assert all(math.isnan(row[key]) for row in table for key in UNDEFINED)


@pytest.mark.parametrize("count", [3, 9])
@pytest.mark.parametrize("scatter", [0, 1e-200, 1e-4])
def test_only_the_term_with_no_scatter_is_undefined(count, scatter):
    rng = random.Random(count)
    labels = [k % count for k in range(5 * count)]
    rows = [[int(label == g) for g in range(count)] for label in labels]
    y = [rng.gauss(0, 1 if label else scatter) for label in labels]
    table = lsfit.fit_multiple(rows, y, fit_intercept=False).robust_table(rows, y)
    true = robust_variances(Reference([[1, *row] for row in rows], y, intercept=False))
    assert is_accurate(table, true if scatter == 1e-4 else true[1:])
    assert [math.isnan(table[1][key]) for key in UNDEFINED] == [scatter < 1e-4] * 5


def test_both_solvers_agree_when_the_enclosure_of_sse_reaches_0(monkeypatch):
    rng = random.Random(1)
    rows = [[rng.randint(-99, 99) for _ in range(12)] for _ in range(30)]
    y = [(Fraction(sum(row), 3) + Fraction(rng.randint(-9, 9), 2**130)) * 2**111 for row in rows]
    fit = lsfit.fit_multiple(rows, y)
    assert isinstance(fit._analysis.solution.sse, Enclosure)
    table = fit.robust_table(rows, y)
    assert is_accurate(table, robust_variances(Reference([[1, *row] for row in rows], y)))
    monkeypatch.setattr(model, "SHORTEST_ENCLOSED", math.inf)
    exact = lsfit.fit_multiple(rows, y).robust_table(rows, y)
    assert column(table, "stderr") == close(column(exact, "stderr"), 1e-10)


def test_sigma_acts_as_weights_and_a_fixed_intercept_as_a_shift():
    plain = lsfit.fit_line(X, Y).robust_table(X, Y)
    known = lsfit.fit_line(X, Y, sigma=0.3).robust_table(X, Y)
    assert column(known, "p") == close(column(plain, "p"), 1e-12)
    true = Reference(powers(X, 1), [v - 2 for v in Y], intercept=False)
    assert is_accurate(lsfit.fit_line(X, Y, intercept=2).robust_table(X, Y), robust_variances(true))


def test_dropped_rows_are_as_if_absent():
    x, y, w = [0, *X[:3], 9, *X[3:]], [None, *Y[:3], 5, *Y[3:]], [1, 1, 1, 1, 0, 1, 1, 1]
    fit, clean = lsfit.fit_line(x, y, weights=w, nan_policy="omit"), lsfit.fit_line(X, Y)
    assert fit.robust_table(x, y, weights=w, lags=2) == clean.robust_table(X, Y, lags=2)
    labels = [None, "a", "NA", "a", "z", "NA", "c", "c"]
    expected = clean.robust_table(X, Y, groups=[0, 1, 0, 1, 2, 2])
    assert fit.robust_table(x, y, weights=w, groups=labels) == expected


@pytest.mark.parametrize("options", [{}, {"lags": 2}, {"groups": [0, 1, 2, 0] * 2}])
@pytest.mark.parametrize("sigma", [None, 0.5])
def test_residuals_that_are_only_rounding(options, sigma):
    x = [k / 10 for k in range(1, 9)]
    for y in [[0.41, 0.42, 0.43, 0.44, 0.45, 0.46, 0.47, 0.48], [2 * v for v in x]]:
        usual = [*map(math.isnan, lsfit.fit_polynomial(x, y, 2).p_values)]
        table = lsfit.fit_polynomial(x, y, 2, sigma=sigma).robust_table(x, y, **options)
        assert [*map(math.isnan, column(table, "p"))] == usual and usual[2] and not usual[1]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"weights": X}, FitError, "not the points that were fitted"),
        ({"lags": 1, "groups": X}, FitError, "lags or groups, not both"),
        ({"lags": -1}, FitError, "from 0 to 5"),
        ({"lags": 6}, FitError, "from 0 to 5"),
        ({"lags": 1.5}, TypeError, "pass an int"),
        ({"groups": ["a"] * 6}, FitError, "in one group"),
        ({"groups": X[1:]}, FitError, "groups has 5 values but y has 6"),
        ({"groups": itertools.count()}, FitError, "groups has more"),
        ({"groups": [1, 1, None, 2, 2, 2]}, FitError, r"groups\[2\] is missing"),
        ({"groups": [1, 1, 2, 2, math.nan, 2]}, FitError, r"groups\[4\] is missing"),
        ({"groups": ["a", "a", "b", "b", "b", " "]}, FitError, r"groups\[5\] is missing"),
        ({"groups": [(k % 2, float("nan")) for k in X]}, FitError, r"groups\[0\] is missing"),
        ({"groups": "aabbcc"}, TypeError, "pass a list"),
        ({"groups": [[k] for k in X]}, TypeError, "^groups holds a list or the like"),
        ({"level": 95}, FitError, "level"),
    ],
)
def test_bad_input(options, error, message):
    with pytest.raises(error, match=message):
        lsfit.fit_line(X, Y).robust_table(X, Y, **options)


@pytest.mark.parametrize("options", [{}, {"lags": 1}])
@pytest.mark.parametrize("copies", [1, 10, 200])
def test_a_point_of_leverage_1(copies, options):
    x, y = [8, 8, 8, 8] * copies + [19], [6, 5, 7, 9] * copies + [12]
    if copies > 100:
        x, y = map(need("numpy").array, (x, y))
    with pytest.raises(FitError, match=f"row {4 * copies} has a leverage of 1"):
        lsfit.fit_line(x, y).robust_table(x, y, **options)


def test_labels_in_the_containers_of_other_libraries():
    np, pd, pa, pl = map(need, ["numpy", "pandas", "pyarrow", "polars"])
    fit, labels = lsfit.fit_line(X, Y), [1, 2, 3, 1, 2, 2]
    expected = fit.robust_table(X, Y, groups=labels)
    for wrap in [
        *[np.ma.array, pa.array, pl.Series, pd.Categorical, pd.array],
        lambda v: pd.Series(pd.to_datetime(v, unit="D")),
        lambda v: np.array(v, "datetime64[ns]"),
    ]:
        assert fit.robust_table(X, Y, groups=wrap(labels)) == expected
        with pytest.raises(FitError, match=r"groups\[0\] is missing"):
            fit.robust_table(X, Y, groups=wrap([None, *labels[1:]]))
    with pytest.raises(FitError, match="different indexes"):
        fit.robust_table(X, pd.Series(Y), groups=pd.Series(labels)[::-1])
    with pytest.raises(FitError, match="must have one dimension"):
        fit.robust_table(X, Y, groups=pd.DataFrame({"a": labels}))


def test_groups_have_the_checks_of_every_other_column():
    np, pd, pl, xr, dd = map(need, ["numpy", "pandas", "polars", "xarray", "dask.dataframe"])
    y, pairs = pd.Series([2, 4, 5, 4, 5, 9]), np.array([0, 0, 1, 1, 2, 2])
    fit = lsfit.fit_line(X, y)
    nanoseconds = (pairs + 1_800_000_000 * 10**9).astype("datetime64[ns]")
    for groups in [
        pl.Series(nanoseconds),
        xr.DataArray(pairs),
        xr.DataArray(nanoseconds),
        dd.from_pandas(pd.Series(pairs), 2),
    ]:
        assert round(fit.robust_table(X, y, groups=groups)[1]["stderr"], 4) == 0.1624
    shuffled = dd.from_pandas(pd.Series(pairs).iloc[[0, 2, 4, 1, 3, 5]], 2, sort=False)
    with pytest.raises(FitError, match="different indexes"):
        fit.robust_table(X, y, groups=shuffled)
    with pytest.raises(TypeError, match="Dask array"):
        fit.robust_table(X, y, groups=need("dask.array").from_array(pairs))
