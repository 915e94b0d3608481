"""Robust standard errors, against statsmodels and against their definitions in Fractions."""

import itertools
import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import Reference, dot, draw, powers
from lsfit import FitError
from lsfit._exact.enclosure import Enclosure
from lsfit._exact.ratio import Ratio
from lsfit.solution import model
from lsfit.statistics import robust

X, Y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]


def column(table, key):
    return [row[key] for row in table]


def true_variances(true, lags=0, groups=None):
    """The diagonal of the sandwich, with Newey and West's weights as they wrote them."""
    n, variances = len(true.y), []
    h = [w * dot(t, [dot(row, t) for row in true.inverse]) for t, w in zip(true.design, true.w)]
    for row in true.inverse:
        u = [dot(row, t) * w * e for t, w, e in zip(true.design, true.w, true.residuals)]
        if groups:
            sums = [dot(u, [label == g for label in groups]) for g in set(groups)]
            variances.append(dot(sums, sums) * len(sums) * (n - 1) / (len(sums) - 1) / true.df)
        elif lags:
            cross = sum((1 - Fraction(k, lags + 1)) * dot(u, u[k:]) for k in range(1, lags + 1))
            variances.append((dot(u, u) + 2 * cross) * n / true.df)
        else:
            variances.append(sum((move / (1 - v)) ** 2 for move, v in zip(u, h)))
    return variances


def is_accurate(table, variances):
    return all(
        abs(Fraction(stderr) ** 2 - variance) <= variance * Fraction(2, 10**12)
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
    assert is_accurate(table, true_variances(Reference(powers(x, degree), y, w), **options))


def nearly_cancelling():
    """Group means, in clusters that all but match the groups: the sums of u nearly cancel."""
    rng = random.Random(1)
    x, y = [k % 2 for k in range(40)], draw(rng, "gaussian", 40)
    w, groups = [1] * 39 + [1e-9], [*x[:-1], 0]
    table = lsfit.fit_line(x, y, weights=w).robust_table(x, y, weights=w, groups=groups)
    return is_accurate(table, true_variances(Reference(powers(x, 1), y, w), groups=groups))


def test_sums_that_nearly_cancel():
    assert nearly_cancelling()


def test_those_sums_catch_a_dropped_bound(monkeypatch):
    monkeypatch.setattr(robust._Moves, "squared_error", lambda *_: 0)
    assert not nearly_cancelling()


@pytest.mark.usefixtures("fast_paths_on")
@pytest.mark.parametrize("unit", [1, 1e-290, 1e290])
@pytest.mark.parametrize("kind", ["groups", "lags"])
def test_sums_that_cancel_stay_on_the_fast_path(kind, unit, monkeypatch, switch_off_fast_paths):
    """Twin points have all but opposite residuals, so their u cancel to one part in a million."""
    np, rng, n = need("numpy"), random.Random(kind), 600
    x = [v for v in draw(rng, "gaussian", n // 2) for _ in "ab"]
    w = [v for v in [rng.uniform(0.5, 2) for _ in range(n // 2)] for _ in "ab"]
    y = [(-1) ** k * (1 + rng.gauss(0, 1e-6)) * unit for k in range(n)]
    options = {"groups": [k // 2 % 5 for k in range(n)]} if kind == "groups" else {"lags": 1}
    if kind == "lags":  # Moving sums cancel that far only in long data, so ask for more bits.
        monkeypatch.setattr(robust, "ACCURACY_BITS", 54)
    true = true_variances(Reference(powers(x, 1), y, w), **options)
    x, y, w = [*x, 0.5, 0.5], [*y, math.nan, 1.0], [*w, 1.0, 0.0]  # These two rows are dropped.
    options.get("groups", []).extend([0, 0])
    fit = lsfit.fit_line(x, y, weights=w, nan_policy="omit")

    tries, second_try = [], robust._Moves.from_two_floats
    monkeypatch.setattr(
        robust._Moves, "from_two_floats", lambda m: tries.append(m) or second_try(m)
    )
    monkeypatch.delattr(robust._Moves, "from_exact_rows")
    table = fit.robust_table(x, y, weights=w, **options)
    assert tries and is_accurate(table, true)
    assert table == fit.robust_table(np.array(x), np.array(y), weights=np.array(w), **options)
    switch_off_fast_paths()
    assert table == fit.robust_table(x, y, weights=w, **options)


@pytest.mark.parametrize("count", [3, 9])
@pytest.mark.parametrize("scatter", [0, 1e-9, 1e-200])
def test_a_group_with_little_or_no_scatter(count, scatter):
    rng = random.Random(count)
    labels = [k % count for k in range(5 * count)]
    rows = [[int(label == g) for g in range(count)] for label in labels]
    y = [rng.gauss(0, 1 if label else scatter) for label in labels]
    fit = lsfit.fit_multiple(rows, y, fit_intercept=False)
    true = Reference([[1, *row] for row in rows], y, intercept=False)
    assert is_accurate(fit.robust_table(rows, y), true_variances(true))
    assert not any(column(fit.robust_table(rows, y, groups=labels), "stderr"))


TWO_GROUPS = [[1, 0], [1, 0], [0, 1], [0, 1]]


def test_a_subnormal_error_beside_a_leverage_near_1():
    y, w = [0, 4, 0, 2e-323], [1, 2**90 - 2**80, 1, 1]
    true = Reference([[1, *row] for row in TWO_GROUPS], y, w, intercept=False)
    assert true_variances(true)[-1] == Fraction(y[3]) ** 2 / 2  # And the coefficient is y[3] / 2.
    fit = lsfit.fit_multiple(TWO_GROUPS, y, weights=w, fit_intercept=False)
    last = fit.robust_table(TWO_GROUPS, y, weights=w)[-1]
    assert last["stderr"] == 1.5e-323 and last["t"] == close(math.sqrt(0.5), 1e-12)


@pytest.mark.parametrize("options", [{}, {"lags": 1}, {"groups": [0, 1, 0, 1]}])
@pytest.mark.parametrize("small", [Fraction(1, 10**400), Fraction(1, 10**900)], ids=["400", "900"])
@pytest.mark.parametrize("mean", [1, 10**150], ids=["1", "1e150"])
def test_t_when_the_error_is_below_every_float(options, small, mean):
    y = [0, 4, (mean - 1) * small, (mean + 1) * small]
    true = Reference([[1, *row] for row in TWO_GROUPS], y, intercept=False)
    t_squared = (mean * small) ** 2 / true_variances(true, **options)[-1]
    fit = lsfit.fit_multiple(TWO_GROUPS, y, fit_intercept=False)
    last = fit.robust_table(TWO_GROUPS, y, **options)[-1]
    assert last["stderr"] == 0 and last["t"] == close(math.sqrt(t_squared), 1e-12)


def test_the_size_of_a_number_whose_enclosure_reaches_0():
    enclosed = Enclosure(0, 2, 1, lambda: Ratio(1, 4**9))
    assert robust._root_exponent(enclosed) == -9
    assert robust._root_exponent(Enclosure(0, 2, 1, lambda: Ratio(0))) == 0


def test_both_solvers_agree_when_the_enclosure_of_sse_reaches_0(monkeypatch):
    rng = random.Random(1)
    rows = [[rng.randint(-99, 99) for _ in range(12)] for _ in range(30)]
    y = [(Fraction(sum(row), 3) + Fraction(rng.randint(-9, 9), 2**130)) * 2**111 for row in rows]
    fit = lsfit.fit_multiple(rows, y)
    assert isinstance(fit._analysis.solution.sse, Enclosure)
    table = fit.robust_table(rows, y)
    assert is_accurate(table, true_variances(Reference([[1, *row] for row in rows], y)))
    monkeypatch.setattr(model, "SHORTEST_ENCLOSED", math.inf)
    assert repr(table) == repr(lsfit.fit_multiple(rows, y).robust_table(rows, y))


def test_sigma_acts_as_weights_and_a_fixed_intercept_as_a_shift():
    plain = lsfit.fit_line(X, Y).robust_table(X, Y)
    known = lsfit.fit_line(X, Y, sigma=0.3).robust_table(X, Y)
    assert column(known, "p") == close(column(plain, "p"), 1e-12)
    true = Reference(powers(X, 1), [v - 2 for v in Y], intercept=False)
    assert is_accurate(lsfit.fit_line(X, Y, intercept=2).robust_table(X, Y), true_variances(true))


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
        ({"groups": X[1:]}, FitError, "y has 6 values but groups has 5"),
        ({"groups": itertools.count()}, FitError, "groups has more"),
        ({"groups": [1, 1, None, 2, 2, 2]}, FitError, r"groups\[2\] is missing"),
        ({"groups": [1, 1, 2, 2, math.nan, 2]}, FitError, r"groups\[4\] is missing"),
        ({"groups": ["a", "a", "b", "b", "b", " "]}, FitError, r"groups\[5\] is missing"),
        ({"groups": "aabbcc"}, TypeError, "pass a list"),
        ({"groups": [[k] for k in X]}, TypeError, "numbers, strings or tuples"),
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
    with pytest.raises(FitError, match="one column of labels"):
        fit.robust_table(X, Y, groups=pd.DataFrame({"a": labels}))
