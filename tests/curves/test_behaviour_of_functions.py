"""How the user's function is called, and what a fit does if it cannot trust the function."""

import collections
import functools
import math
import pickle
import sys
import types
from pathlib import Path

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.plots import curve_pixels, marks
from helpers.saved_models import halving_from_the_first
from lsfit import FitError, fit_nonlinear

X, Y = [1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 5, 9]  # Their line is 17/15 + 37/35·x.
LINE = [17 / 15, 37 / 35]


def decay_from_10():
    np = need("numpy")
    t = np.arange(10.0, 30)
    return np, t, 5 * np.exp(-(t - 10) / 6) + 1


# Floats or arrays


@pytest.mark.parametrize(
    ("n", "library", "way"), [(6, "math", "float"), (60, "math", "float"), (60, "numpy", "ndarray")]
)
def test_the_function_gets_arrays_if_it_takes_them(n, library, way):
    need("numpy")
    exp, seen = sys.modules[library].exp, collections.Counter()

    def decay(x, a, k):
        seen[type(x).__name__] += 1
        return a * exp(-k * x)

    fit = fit_nonlinear(range(n), [3 * math.exp(-k / 20) for k in range(n)], decay, [1, 0.1])
    assert list(fit.coefficients) == close([3, 0.05]) and seen.most_common(1)[0][0] == way
    assert type(fit(1)) is float


def test_without_numpy_or_while_it_is_half_loaded_it_gets_floats(monkeypatch):
    def line(x, a, b):
        return a + b * float.__pos__(x)

    for module in (None, types.ModuleType("numpy")):
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "numpy", module)
            fit = fit_nonlinear(X * 3, Y * 3, line, [0, 0])
            leverage = fit.diagnostics(X * 3, Y * 3).leverage
            curve = lsfit.fit_exponential([0, 1], [1, 2], errors="absolute")
        assert [*fit.coefficients, sum(leverage), curve(2)] == close([*LINE, 2, 4])


def test_numpy_is_looked_for_in_one_place():
    files = Path(lsfit.__file__).parent.rglob("*.py")
    texts = {path.name: path.read_text(encoding="utf-8") for path in files}
    assert [n for n, t in texts.items() if 'modules["numpy' in t or 'get("numpy' in t] == [
        "_vectors.py"
    ]


@pytest.mark.parametrize("guess", [[1, 1], [1, 0]], ids=["at the guess", "at the minimum"])
@pytest.mark.parametrize("copies", [1, 9])
def test_two_ways_that_differ(guess, copies):
    np = need("numpy")

    def centred(x, a, b):
        return a + b * (x - np.mean(x) + x / 2)

    with pytest.raises(FitError, match=r"vectorized=True .* vectorized=False"):
        fit_nonlinear(X * copies, Y * copies, centred, guess)
    for vectorized, slope in [(True, LINE[1] / 1.5), (False, LINE[1] * 2)]:
        fit = fit_nonlinear(X, Y, centred, guess, vectorized=vectorized)
        assert fit.parameters["b"] == close(slope)


def test_a_function_that_sums_over_one_x_gets_floats():
    np = need("numpy")
    fit = fit_nonlinear(X * 3, Y * 3, lambda x, a, b: np.sum(np.append(a, b * x)), [1, 1])
    assert list(fit.coefficients) == close(LINE)


def test_if_neither_way_works_the_error_is_the_one_that_helps():
    np = need("numpy")
    with pytest.raises(FitError, match=r"raised ValueError.* x\[0\] = 1.0"):
        fit_nonlinear(X, Y, lambda x, a: math.log(x - a), [1])
    with pytest.raises(FitError, match=r"no finite real number for x\[0\] = 1.0"):
        fit_nonlinear(X, Y, lambda x, a: a * np.log(x - x[0]), [1])
    with pytest.raises(FitError, match="at the guess a = -1"):
        fit_nonlinear(X, Y, lambda x, a: 2.0 * np.gradient(x) + np.log(a), [-1])
    with pytest.raises(KeyError):
        fit_nonlinear(X, Y, lambda x, a: x.mean() * {}[a], [1])
    with pytest.raises(TypeError, match="'str'"):
        fit_nonlinear(X, Y, lambda x, a: math.exp(x) + a + "1", [1])


def test_a_dose_of_0():
    def hill(x, lo, hi, c, h):
        return lo + (hi - lo) / (1 + (c / x) ** h)

    data = [0, 1, 3, 10, 30, 100], [2, 9, 24, 52, 79, 93], hill, [0, 100, 10, 1]
    with pytest.raises(FitError, match=r"x\[0\] = 0.0.* return that limit"):
        fit_nonlinear(*data, vectorized=False)
    need("numpy")
    fit = fit_nonlinear(*data)
    assert [*fit.coefficients, fit(0)] == close([1.89444, 99.7832, 9.40093, 1.10899, 1.89444], 5e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("vectorized", [None, False, True])
def test_our_own_probes_cause_no_warning(vectorized):
    np = need("numpy")
    fit = fit_nonlinear(X, Y, lambda x, a, b: a * np.log(x) + b, [1, 1], vectorized=vectorized)
    assert fit.x_for(3).value == close(lsfit.fit_logarithmic(X, Y).x_for(3).value, 1e-7)
    assert math.isnan(fit.mean_band([-1]).low[0]) and fit.plot(X, Y)


@pytest.mark.parametrize("vectorized", [None, False, True])
def test_a_function_that_returns_units(vectorized):
    units = need("astropy.units")
    with pytest.raises(TypeError, match="function's value has units"):
        fit_nonlinear(X, Y, lambda x, a: a * x * units.km / units.m, [1], vectorized=vectorized)


def test_a_complex_power_is_a_step_too_far():
    t, y = [1, 2, 5, 10, 20, 50, 100], [0.82, 0.73, 0.59, 0.44, 0.29, 0.12, 0.04]
    fit = fit_nonlinear(t, y, lambda t, tau, b: math.exp(-((t / tau) ** b)), [14, 0.6])
    assert fit.x_for(0.6).value == close(4.62237, 2e-6)
    with pytest.raises(FitError, match=r"at x = -1\.0"):
        fit(-1)
    t, y = [100, 480, 860, 1240, 1620, 2000], [0, 0.25, 0.6, 0.85, 1, 1]
    weibull = t, y, lambda t, scale, k: 1 - math.exp(-((t / scale) ** k))
    assert list(fit_nonlinear(*weibull, [1, 1]).coefficients) == close([891.398, 2.08355], 3e-6)
    with pytest.raises(FitError, match="at the guess"):
        fit_nonlinear(*weibull, [-1, 0.5])


# A function of the whole column


def whole_column_models():
    np, odeint = need("numpy"), need("scipy.integrate").odeint

    def solved(t, a, tau, c):
        return odeint(lambda y, _: (c - y) / tau, a + c, t, rtol=1e-12, atol=1e-12)[:, 0]

    return {
        "t[0]": lambda t, a, tau, c: a * np.exp(-(t - t[0]) / tau) + c,
        "min": lambda t, a, tau, c: a * np.exp(-(t - t.min()) / tau) + c,
        "sorted": lambda t, a, tau, c: a * np.exp(-(np.sort(t) - 10) / tau) + c,
        "length": lambda t, a, tau, c: a * np.exp(-(t - 10) / tau) + c * np.ones(20) + 0 * t[0],
        "odeint": solved,
    }


@pytest.mark.parametrize("vectorized", [None, True])
@pytest.mark.parametrize("name", ["t[0]", "min", "sorted", "length", "odeint"])
def test_a_function_of_the_whole_column(name, vectorized):
    np, t, y = decay_from_10()
    y = y + np.sin(7 * t) / 20
    fit = fit_nonlinear(t, y, whole_column_models()[name], [4, 5, 0.5], vectorized=vectorized)
    plain = fit_nonlinear(t, y, lambda t, a, tau, c: a * np.exp(-(t - 10) / tau) + c, [4, 5, 0.5])

    def figures(fit):
        return [
            *[*fit.coefficients, *fit.coefficient_stderr, *fit.predict(list(t)), *fit(t)],
            *[*fit.prediction_band(t).high, *fit.diagnostics(t, y).leverage],
        ]

    assert figures(fit) == close(figures(plain), 1e-5)
    assert fit.residuals(t, y) == pytest.approx(plain.residuals(t, y), abs=1e-6)
    plot = fit.plot(t, y)
    assert "confidence band" in str(plot) and len(curve_pixels(plot)) == len(t)
    (points, _), curve = marks(plot), curve_pixels(plot)
    assert max(math.dist(a, b) for a, b in zip(points, curve)) < 5

    swapped = t[[0, 2, 1, *range(3, 20)]]
    for call, x in [
        *[(f, 20) for f in (fit, fit.mean_interval, fit.prediction_interval, fit.x_for)],
        *[(f, x) for f in (fit.predict, fit.mean_band) for x in (t[1:], t + 1, swapped)],
    ]:
        with pytest.raises(FitError, match=r"whole column.*fit\.parameters"):
            call(x)


def test_a_function_of_the_whole_column_stays_so_in_a_pickle():
    _, t, y = decay_from_10()
    fit = pickle.loads(pickle.dumps(fit_nonlinear(t, y - 1, halving_from_the_first, [4, 5])))
    assert fit.predict(t) == close(list(y - 1))
    with pytest.raises(FitError, match="whole column"):
        fit.predict(t[::-1])


# A function that changes


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_function_made_in_a_loop(vectorized):
    if vectorized:
        need("numpy")
    x, y = [1, 2, 3], [3, 5, 7.1]
    fits = []
    for c in (1, 100):
        fits.append(fit_nonlinear(x, y, lambda x, a: a * x + c, [1], vectorized=vectorized))  # noqa: B023
    first, last = fits
    assert first.coefficients[0] == close(28.3 / 14) and "a = 2.02143" in str(first.summary())
    assert last(0) == 100
    for call in [
        *[functools.partial(f, 2) for f in (first, first.mean_interval, first.x_for)],
        *[functools.partial(f, x) for f in (first.predict, first.prediction_band)],
        *[functools.partial(f, x, y) for f in (first.residuals, first.diagnostics, first.plot)],
    ]:
        with pytest.raises(FitError, match=r"has changed.* loop variable"):
            call()


def test_a_change_that_shows_only_at_the_peak_or_only_in_the_whole_column():
    np, t, y = decay_from_10()
    state = {"height": 1, "c": 1}
    bump = fit_nonlinear(
        t, 3 * (t == 13) + 1, lambda t, a: a + 3 * state["height"] * (t == 13), [2]
    )
    whole = fit_nonlinear(t, y, lambda t, a: a * np.exp(-(t - t[0]) / 6) + state["c"], [2])
    state |= {"height": 2, "c": 2}
    for fit in (bump, whole):
        with pytest.raises(FitError, match="has changed"):
            fit.predict(t)


# The names of the parameters


def test_a_decorated_function():
    def f(x, a, power=1):
        return a * x**power

    @functools.wraps(f)
    def with_background(x, background, *rest):
        return background + f(x, *rest)

    def passing_on(function):
        return functools.wraps(function)(lambda *args, **named: function(*args, **named))

    class Model:
        @passing_on
        def line(self, x, a, b):
            return a + b * x

    for function in (with_background, passing_on(with_background)):
        expected = dict(zip(["background", "rest[0]"], LINE))
        assert fit_nonlinear(X, Y, function, [1, 1]).parameters == pytest.approx(expected)
    for function in (passing_on(f), functools.cache(f), functools.partial(passing_on(f))):
        assert fit_nonlinear(X, Y, function, [1, 1]).terms == ("a", "power")
    assert fit_nonlinear(X, Y, Model().line, [1, 1]).terms == ("a", "b")


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from 3.14 on")
def test_an_annotation_that_names_nothing():
    def line(x: OnlyForTypeCheckers, a, b):  # noqa: F821
        return a + b * x

    assert list(fit_nonlinear(X, Y, line, [1, 1]).coefficients) == close(LINE)


def test_a_guess_with_names_binds_by_name():
    def wave(x, a, w):
        return a * math.sin(w * x)

    def fitted(guess):
        return list(
            fit_nonlinear(range(30), [wave(x, 9, 0.5) for x in range(30)], wave, guess).coefficients
        )

    assert fitted(collections.namedtuple("Guess", "w a")(0.5, 8)) == close([9, 0.5])
    pd, np = need("pandas"), need("numpy")
    for guess in [
        pd.Series([0.5, 8], pd.CategoricalIndex(["w", "a"])),
        np.array([(0.5, 8)], [("w", float), ("a", float)])[0],
    ]:
        assert fitted(guess) == close([9, 0.5])
    with pytest.raises(FitError, match="names 'a' twice"):
        fitted(pd.Series([8, 8, 0.5], ["a", "a", "w"]))


def test_x_comes_first():
    with pytest.raises(FitError, match="x comes first"):
        fit_nonlinear(X, Y, lambda a, k, t: a * k**t, {"a": 1, "k": 1})
