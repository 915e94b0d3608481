"""Bounds on the parameters, and functions of several predictors."""

import math
import pickle
from math import inf

import pytest

import lsfit
from helpers.comparing import close, squeezed
from helpers.everyday import AT_ITS_BEST, bounded_cases
from helpers.peers import need
from helpers.plots import marks
from lsfit import FitError, fit_nonlinear

X, Y = range(7), [10, 6, 3.4, 1.9, 0.8, 0.3, -0.2]


def decay(x, a, k, c=0):
    return a * math.exp(-k * x) + c


@pytest.mark.parametrize(
    "bounds",
    [
        {"c": (0, inf)},
        {"c": [0, None], "a": (None, "1e3")},
        (0, inf),
        ([-inf, -inf, 0], inf),
        [(0, 0, 0), (99, 9, 1)],
        ({"c": 0}, None),
    ],
)
def test_a_bound_that_holds(bounds):
    fit = fit_nonlinear(X, Y, decay, [10, 0.5, 1], bounds=bounds)
    figures = [*fit.coefficients[:2], *fit.coefficient_stderr[:2]]
    assert [round(v, 6) for v in figures] == [10.151513, 0.570401, 0.312013, 0.032546]
    assert fit.parameters["c"] == 0


def test_scipys_bounds_object():
    bounds = need("scipy.optimize").Bounds(0, inf)
    assert fit_nonlinear(X, Y, decay, [10, 0.5, 1], bounds=bounds).coefficients[2] == 0


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("noise", ["none", "weights", "sigma"])
def test_every_other_figure_is_that_of_the_fit_with_the_parameter_fixed(noise, copies):
    x, y = [*X] * copies, Y * copies
    options = {"none": {}, "weights": {"weights": [1 + v for v in x]}, "sigma": {"sigma": 0.3}}[
        noise
    ]
    reading = {"weight": 2} if noise == "weights" else {}
    held = fit_nonlinear(x, y, decay, [10, 0.5, 1], bounds={"c": (0.1, 2)}, **options)
    fixed = fit_nonlinear(x, y, lambda x, a, k: decay(x, a, k, 0.1), [10, 0.5], **options)
    smaller = lsfit.fit_polynomial(x, y, 0, **options)

    def figures(fit):
        value, stderr, ends = fit.x_for(3, **reading)
        checks = fit.diagnostics(x, y, **options)
        return [
            *[v for row in fit.table()[:2] for v in list(row.values())[1:]],
            *[
                fit.n,
                fit.df_resid,
                fit.sse,
                fit.se,
                fit.residual_sd,
                fit.r_squared,
                fit.aic,
                fit.bic,
            ],
            *[*fit.covariance[0][:2], fit(9), *fit.predict(x), *fit.residuals(x, y)],
            *[*fit.mean_interval(2), *fit.prediction_interval(2, **reading), value, stderr, *ends],
            *[*fit.mean_band(x).low, *fit.prediction_band(x, **options).high],
            *[*checks.leverage, *checks.studentized, *checks.cooks_distance, checks.durbin_watson],
            *fit.compare(smaller, nested=True),
            *[fit.chi2, fit.chi2_p_value] * (noise == "sigma"),
        ]

    for fit in (held, pickle.loads(pickle.dumps(held))):
        assert figures(fit) == close(figures(fixed), 1e-6)
        _, value, *undefined = fit.table()[2].values()
        assert value == 0.1 and all(map(math.isnan, [*undefined, *fit.covariance[2]]))
    summary = squeezed(held.summary())
    assert "\nc 0.1 undefined" in summary and "'c' is on its bound, and taken as fixed" in summary
    assert str(held).endswith("c = 0.1") and "c = 0.1</text>" in str(held.plot(x, y))


def test_every_parameter_on_a_bound():
    x, y = [*X] * 2, Y * 2
    fit = fit_nonlinear(x, y, decay, [5, 2], bounds=([0, 1], [6, 3]))
    sse = sum((b - decay(a, 6, 1)) ** 2 for a, b in zip(x, y))
    assert fit.coefficients == (6, 1) and fit.df_resid == 14 and fit.sse == close(sse)
    assert fit.mean_interval(0) == (6, 6) and fit.mean_band(x).low == fit.predict(x)
    assert fit.diagnostics(x, y).leverage == [0] * 14 and fit.x_for(6 / math.e).value == close(1)
    assert "'a', 'k' are on their bounds" in str(fit.summary()) and fit.plot(x, y)


@pytest.mark.parametrize("guess", [[10, 0.5, -5], [0, 0.5, 5], [20, 0.01, 0]])
def test_a_parameter_leaves_a_bound_that_does_not_hold(guess):
    fit = fit_nonlinear(X, Y, decay, guess, bounds=([0, 0.01, -5], [20, 3, 5]))
    free = fit_nonlinear(X, Y, decay, [10, 0.5, 0])
    assert [*fit.coefficients, *fit.coefficient_stderr] == close(
        [*free.coefficients, *free.coefficient_stderr], 1e-7
    )


def test_a_function_that_fails_past_its_bound():
    def strict(x, a, k, c):
        if c > -0.9:
            raise ValueError("c is too large")
        return decay(x, a, k, c)

    assert fit_nonlinear(X, Y, strict, [10, 0.5, -2], bounds={"c": (-9, -0.9)})(1e9) == -0.9


def test_a_parameter_whose_bound_is_a_maximum_of_sse():
    fit = fit_nonlinear(X, [4 * x for x in X], lambda x, s: s * s * x, [0], bounds=(0, inf))
    assert fit.coefficients[0] == close(2)


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ({"k": (1, 2)}, "guess k = 0.5 is outside its bounds"),
        ({"k": (1, 0)}, "lower one first"),
        ({"k": (0.5, 0.5)}, "To fix a parameter"),
        ({"c": (0, 1)}, r"names 'c', but the fitted parameters are \['a', 'k'\]"),
        ({"k": 0}, "no pair"),
        ({"k": (0, math.nan)}, "bound of 'k' is missing"),
        (0, "no pair"),
        ([(0, 20)] * 3, "no pair"),
        (([0, 0, 0], inf), "list of 3 values"),
    ],
)
def test_bad_bounds(bounds, message):
    with pytest.raises(FitError, match=message):
        fit_nonlinear(X, Y, decay, [10, 0.5], bounds=bounds)


@pytest.mark.filterwarnings("ignore")  # SciPy warns.
def test_bounded_everyday_models_reach_scipys_best():
    curve_fit, held = need("scipy.optimize").curve_fit, 0
    for case, (lows, highs) in bounded_cases():
        _, function, x, y, _, guess = case
        fit = fit_nonlinear(x, y, function, guess, bounds=(lows, highs))
        peer, _ = curve_fit(function, x, y, guess, bounds=(lows, highs), **AT_ITS_BEST)
        assert all(a <= b <= c for a, b, c in zip(lows, fit.coefficients, highs))
        assert case.sse(fit.coefficients) <= case.sse(peer) * (1 + 1e-8), case.name
        held += fit.df_resid > len(x) - len(guess)
    assert held > 80


# Several predictors

ROWS, RATES = [(1, 0), (2, 0), (4, 0), (1, 1), (2, 1), (4, 1)], [3.3, 5, 6.7, 2, 3.4, 5]
COLUMNS = dict(zip(["S", "I"], map(list, zip(*ROWS))))


def rate(x, v, k, k_i):
    assert type(x) is tuple
    substrate, inhibitor = x
    return v * substrate / (k * (1 + inhibitor / k_i) + substrate)


TABLES = {
    "rows": lambda: ROWS,
    "generator": lambda: iter(ROWS),
    "dict": lambda: COLUMNS,
    "dicts": lambda: [dict(zip(COLUMNS, row)) for row in ROWS],
    "array": lambda: need("numpy").array(ROWS),
    "pandas": lambda: need("pandas").DataFrame(COLUMNS),
    "polars": lambda: need("polars").DataFrame(COLUMNS),
}


@pytest.mark.parametrize("vectorized", [None, False, True])
@pytest.mark.parametrize("table", TABLES)
def test_two_predictors(table, vectorized):
    if vectorized:
        need("numpy")
    fit = fit_nonlinear(TABLES[table](), RATES, rate, [10, 2, 1], vectorized=vectorized)
    assert [round(v, 6) for v in fit.coefficients] == [10.119542, 2.051459, 1.033144]
    assert [round(v, 6) for v in fit.coefficient_stderr] == [0.141614, 0.063966, 0.031148]
    assert fit.predict(TABLES[table]()) == close([rate(row, **fit.parameters) for row in ROWS])


def plane(x, a, b, c):
    return a + b * x[0] + c * x[1]


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize("noise", ["none", "weights", "sigma"])
def test_a_plane_has_every_figure_of_a_linear_fit(noise, copies):
    wrap = need("numpy").array if copies > 1 else list
    x = {name: wrap([*column * copies, 1]) for name, column in COLUMNS.items()}
    y, spread = wrap([*RATES * copies, math.nan]), wrap([1, 2, 3] * 2 * copies + [1])
    options = {} if noise == "none" else {noise: spread}
    reading = {"none": {}, "weights": {"weight": 2}, "sigma": {"sigma": 2}}[noise]
    smaller = lsfit.fit_line(x["S"], y, nan_policy="omit", **options)
    backward, row = dict(reversed(x.items())), {"I": 0.5, "other": 7, "S": 4}

    def figures(fit):
        checks = fit.diagnostics(backward, y, **options)
        return [
            *[v for row in fit.table() for v in list(row.values())[1:]],
            *[fit.df_resid, fit.sse, fit.se, fit.r_squared, fit.aic, *fit.covariance[1]],
            *[fit(row), fit((4, 0.5)), fit([4, None]), *fit(backward), *fit.residuals(x, y)],
            *[*fit.mean_interval(row), *fit.prediction_interval(row, **reading)],
            *[*fit.mean_band(backward).low, *fit.prediction_band(x, **options).high],
            *[*checks.leverage, *checks.studentized, *checks.cooks_distance, checks.durbin_watson],
            *fit.compare(smaller, nested=True),
        ]

    ours = fit_nonlinear(x, y, plane, [0, 0, 0], nan_policy="omit", **options)
    linear = lsfit.fit_multiple(x, y, nan_policy="omit", **options)
    for fit in (ours, pickle.loads(pickle.dumps(ours))):
        assert figures(fit) == pytest.approx(figures(linear), 1e-6, 1e-12, nan_ok=True)
    assert [len(panel) for panel in marks(ours.plot(x, y))] == [6, 6]
    assert ">fitted<" in str(ours.plot(x, y)) and "R^2" in str(ours.summary())
    with pytest.raises(FitError, match="one x"):
        ours.x_for(3, **reading)
    with pytest.raises(FitError, match="not the points"):
        ours.diagnostics({"S": x["S"], "I": x["S"]}, y, **options)


def test_a_table_of_one_column_gives_tuples_of_one():
    fit = fit_nonlinear({"t": X}, Y, lambda x, a, k: decay(*x, a, k), [10, 0.5])
    assert round(fit([0]), 6) == 10.151513 and ">t<" in str(fit.plot({"t": X}, Y))


@pytest.mark.parametrize("copies", [1, 100])
def test_scipys_tuple_of_columns_is_refused_with_the_cure(copies):
    np, columns = need("numpy"), tuple(column * copies for column in COLUMNS.values())
    for x in (columns, tuple(map(np.array, columns)), np.array(columns)):
        with pytest.raises(FitError, match=r"zip\(\*columns\) or a dict"):
            fit_nonlinear(x, RATES * copies, rate, [10, 2, 1])


@pytest.mark.parametrize(("unit", "low"), [(1, 1e-15), (1e18, 0), (1e-18, 0)])
def test_a_parameter_leaves_its_bound_in_any_unit(unit, low):
    y = [unit * (2 * x + 5) for x in X]
    fit = fit_nonlinear(
        X, y, lambda x, a, b: a * x + b, [10 * unit, low], bounds={"b": (low, None)}
    )
    assert list(fit.coefficients) == close([2 * unit, 5 * unit])


def test_other_habits_from_scipy_get_their_cure():
    np = need("numpy")
    for model in (lambda x, a: a * x["S"], lambda x, a: a * x[:, 0], lambda x, a: a * x.T[0]):
        with pytest.raises((TypeError, AttributeError), match="unpack it"):
            fit_nonlinear(COLUMNS, RATES, model, [1])
    u, v = np.meshgrid(range(3), range(2))
    for x in [(u, v), {"u": u, "v": v}]:
        with pytest.raises(FitError, match="ravel"):
            fit_nonlinear(x, RATES, rate, [10, 2, 1])
    with pytest.raises(FitError, match="covariance matrix"):
        fit_nonlinear(ROWS, RATES, rate, [10, 2, 1], sigma=np.eye(6))
