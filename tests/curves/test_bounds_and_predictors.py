"""Bounds on the parameters, and functions of several predictors."""

import math
import pickle
import random
from math import inf

import pytest

import lsfit
from helpers.comparing import close, squeezed
from helpers.everyday import AT_ITS_BEST, bounded_cases
from helpers.peers import need
from helpers.plots import marks
from lsfit import FitError, SingularError, fit_nonlinear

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
    figures = [*fit.coefficients[:2], *fit.coefficient_stderr]
    assert [round(v, 6) for v in figures] == [10.151513, 0.570401, 0.454184, 0.068596, 0.368702]
    assert fit.parameters["c"] == 0 and fit.df_resid == 4


def test_scipys_bounds_object():
    bounds = need("scipy.optimize").Bounds(0, [10.01, inf, inf])
    assert fit_nonlinear(X, Y, decay, [10, 0.5, 1], bounds=bounds).coefficients[::2] == (10.01, 0)


def only_inside(x, a, k, c):
    return decay(x, a, k, c) if 0.1 <= c <= 2 else math.nan


def mirrored(x, a, k, c):
    return decay(x, a, k, 0.1 + abs(c - 0.1))


@pytest.mark.parametrize("model", [decay, only_inside, mirrored])
@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("noise", ["none", "weights", "sigma"])
def test_a_parameter_on_a_bound_counts_as_fitted_in_every_figure(noise, copies, model):
    np, stats = need("numpy"), need("scipy.stats")
    x, y = np.array([*X] * copies), np.array(Y * copies)
    w = {"none": np.ones(len(x)), "weights": 1.0 + x, "sigma": np.full(len(x), 0.3**-2)}[noise]
    options = {"none": {}, "weights": {"weights": w}, "sigma": {"sigma": 0.3}}[noise]
    p, covariance = need("scipy.optimize").curve_fit(
        lambda x, a, k, c: a * np.exp(-k * x) + c,
        *[x, y, [10, 0.5, 1], w**-0.5, noise == "sigma"],
        bounds=([-inf, -inf, 0.1], [inf, inf, 2]),
        **AT_ITS_BEST,
    )
    (a, k, c), df, n = p, len(x) - 3, len(x)
    slopes, e = (
        np.array([np.exp(-k * x), -a * x * np.exp(-k * x), x**0]),
        y - a * np.exp(-k * x) - c,
    )
    variance, sse = np.einsum("in,ij,jn->n", slopes, covariance, slopes), w @ e**2
    s2, t = (1, stats.norm.ppf(0.975)) if noise == "sigma" else (sse / df, stats.t.ppf(0.975, df))
    h, stderr = w * variance / s2, np.sqrt(np.diag(covariance))
    deviance = sse - 2 if noise == "sigma" else n * np.log(2 * np.pi * sse / n) + n - sum(np.log(w))
    expected = [
        *[*p, *stderr, *covariance[2], c - t * stderr[2], df, sse, deviance + 8],
        *[*(y - e - t * np.sqrt(variance)), *(y - e + t * np.sqrt(variance + s2 / w))],
        *[y[2] - e[2] + t * variance[2] ** 0.5, *h, *(w * e * e * h / (1 - h) ** 2 / 3 / s2)],
    ]

    held = fit_nonlinear(x, y, model, [10, 0.5, 1], bounds={"c": (0.1, 2)}, **options)
    for fit in (held, pickle.loads(pickle.dumps(held))):
        checks = fit.diagnostics(x, y, **options)
        assert [
            *[*fit.coefficients, *fit.coefficient_stderr, *fit.covariance[2]],
            *[fit.table()[2]["low"], fit.df_resid, fit.sse, fit.aic],
            *[*fit.mean_band(x).low, *fit.prediction_band(x, **options).high],
            *[fit.mean_interval(2).high, *checks.leverage, *checks.cooks_distance],
        ] == close(expected, 1e-5)
        assert fit.compare(lsfit.fit_polynomial(x, y, 0, **options), nested=True).df == 2
        assert "'c' is on its bound. The errors" in str(fit.summary())
    assert str(held).endswith("c = 0.1") and "c = 0.10 &#177; 0." in str(held.plot(x, y))


@pytest.mark.parametrize("inside", [0, 0.25, 0.5, 1, 2])
def test_intervals_cover_near_a_bound(inside):
    """The true background is this many of its standard errors, which is 0.2, inside the bound."""
    rng, x, covered = random.Random(inside), [k / 2 for k in range(13)], [0, 0]
    for _ in range(400):
        y = [decay(v, 10, 0.5, 0.2 * inside) + rng.gauss(0, 0.23) for v in x]
        fit = fit_nonlinear(x, y, decay, [10, 0.5, 1], bounds={"c": (0, None)})
        for k, (true, (low, high)) in enumerate(zip([10, 0.5], fit.coefficient_intervals())):
            covered[k] += low < true < high
    assert min(covered) >= 0.93 * 400


def test_every_parameter_on_a_bound():
    x, y = [*X] * 2, Y * 2
    fit = fit_nonlinear(x, y, lambda x, a, b: a + b * x, [1, -3], bounds=([0, -4], [2, -2]))
    sse, line = sum((b - 2 + 2 * a) ** 2 for a, b in zip(x, y)), lsfit.fit_line(x, y)
    assert fit.coefficients == (2, -2) and fit.df_resid == 12 and fit.sse == close(sse)
    scale = (sse / line.sse) ** 0.5
    assert list(fit.coefficient_stderr) == close([scale * v for v in line.coefficient_stderr])
    assert "'a', 'b' are on their bounds" in str(fit.summary()) and fit.plot(x, y)


@pytest.mark.parametrize("n", [5, 14])
def test_a_residual_that_a_bound_makes_larger_than_any_scatter(n):
    x, y = [*range(1, n), 200], [*[0.1] * (n - 1), -50]
    fit = fit_nonlinear(x, y, lambda x, a: a * x, [1], bounds=(0, inf))
    *others, last = fit.diagnostics(x, y).studentized
    assert all(0 < value < 0.1 for value in others) and math.isnan(last)


@pytest.mark.parametrize("power", [0.5, 1.5, 2])
def test_a_derivative_of_0_or_infinity_leaves_the_parameter_fixed(power):
    fit = fit_nonlinear(
        X, Y, lambda x, a, k, c: decay(x, a, k, c**power), [10, 0.5, 1], bounds={"c": (0, inf)}
    )
    assert [round(v, 6) for v in fit.coefficient_stderr[:2]] == [0.312013, 0.032546]
    _, value, *undefined = fit.table()[2].values()
    assert value == 0 and all(map(math.isnan, [*undefined, *fit.covariance[2]]))
    assert fit.df_resid == 5 and sum(fit.diagnostics(X, Y).leverage) == close(2)
    assert "'c' is on its bound, and taken as fixed" in squeezed(fit.summary())


@pytest.mark.parametrize("seed", range(10))
def test_a_parameter_that_adds_in_quadrature(seed):
    rng, x = random.Random(seed), range(1, 6)
    y = [v - 0.2 / v + rng.gauss(0, 0.01) for v in x]
    fit = fit_nonlinear(x, y, lambda x, a, b: math.hypot(a, b * x), [1, 1], bounds={"a": (0, inf)})
    line = lsfit.fit_line(x, y, fit_intercept=False)
    assert [fit.coefficients[1], fit.coefficient_stderr[1]] == close(
        [line.slope, line.slope_stderr], 1e-7
    )
    assert math.isnan(fit.coefficient_stderr[0])


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_errors_at_a_bound_in_any_unit(unit):
    fit = fit_nonlinear(X, [unit * v for v in Y], decay, [10 * unit, 0.5, unit], bounds=(0, inf))
    assert list(fit.coefficient_stderr) == close([0.454184 * unit, 0.068596, 0.368702 * unit], 1e-5)


def test_errors_at_a_bound_of_a_function_with_noise():
    def noisy(x, *p):
        return decay(x, *p) * (1 + 1e-9 * math.sin(1e11 * (sum(p) + p[0] * x)))

    fit = fit_nonlinear(X, Y, noisy, [10, 0.5, 1], bounds=(0, inf))
    assert list(fit.coefficient_stderr) == close([0.454184, 0.068596, 0.368702], 1e-3)


@pytest.mark.parametrize("guess", [[1, 1, 2], [50, 1, 5], [1, 1, 0], [1, 1, 10]])
def test_a_bound_hides_no_redundant_parameter(guess):
    y, bounds = [1.1, 1.6, 2.8, 4.4, 7.5, 12.1, 20.3, 33], {"t0": (0, 10)}
    with pytest.raises(SingularError, match="'a' and 't0'"):
        fit_nonlinear(range(8), y, lambda t, a, k, t0: decay(t0 - t, a, k), guess, bounds=bounds)


def test_a_peak_that_is_absent():
    def peaks(x, h, c, h2, c2):
        return h * math.exp(-((x - c) ** 2) / 2) + h2 * math.exp(-((x - c2) ** 2) / 2)

    y = [0.05, 0.7, 3, 5, 3.1, 0.6, 0.05, -0.1, -0.05, -0.1, -0.05, 0]
    with pytest.raises(SingularError, match="'h2' reached its bound, where 'c2' has no effect"):
        fit_nonlinear(range(12), y, peaks, [4, 3, 1, 8], bounds={"h": (0, inf), "h2": (0, inf)})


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
        held += any(value in (*lows, *highs) for value in fit.coefficients)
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
            *[fit(row), fit((4, 0.5)), fit([4, None]), *fit.residuals(x, y)],
            *(fit(backward) if copies > 1 else fit.predict(backward)),  # The first needs NumPy.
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
