"""Every kind of function, crossed with every public method of its fit.

The expected values come from SciPy's fit of a closed form, and from that form's derivatives.
"""

import inspect
import math
import pickle
import re
from functools import cache, partial
from types import SimpleNamespace

import pytest

import lsfit
from helpers.everyday import AT_ITS_BEST
from helpers.peers import need
from helpers.plots import curve_pixels, marks
from lsfit import FitError

np, integrate, optimize, stats = map(
    need, ["numpy", "scipy.integrate", "scipy.optimize", "scipy.stats"]
)
TIGHT = {"rtol": 1e-11, "atol": 1e-11}
KNOTS, HEIGHTS = [-50, 2.3, 6.1, 60], [-20, 1, 4, 20]


def rise(x, a, k):
    return a * (1 - np.exp(-k * x))


def rise_in_math(x, a, k):
    return -a * math.expm1(-k * x)


def delayed(x, a, k):
    return a * (1 - np.exp(-k * np.maximum(x - 1.2, 0)))


def branch_on_x(x, a, k):
    return 0 if x < 1.2 else rise(x - 1.2, a, k)


def branch_on_a_parameter(x, a, k):
    return a * x / 9 if k == 0.25 else rise_in_math(x, a, k)  # That is its guess.


def vectorized(x, a, k):
    return np.vectorize(branch_on_x)(x, a, k)


def piecewise(x, a, k):
    return np.piecewise(x, [x >= 1.2], [lambda x: rise(x - 1.2, a, k), 0])


def interpolated(x, a, k):
    return a * np.interp(x, KNOTS, HEIGHTS) + k


def with_template(template, x, a, k):
    return a * template + k


def convolved(x, a, k):
    return np.convolve(rise(x, a, k), [0.25, 0.5, 0.25])[: len(x)]


def convolved_by_hand(x, a, k):
    f = np.pad(rise(x, a, k), (2, 0))
    return (f[2:] + 2 * f[1:-1] + f[:-2]) / 4


def by_odeint(x, a, k):
    return integrate.odeint(lambda y, _: k * (a - y), 0, x, **TIGHT)[:, 0]


def by_solve_ivp(x, a, k):
    solved = integrate.solve_ivp(lambda _, y: k * (a - y), (0, x[-1]), [0], "LSODA", x, **TIGHT)
    return solved.y[0]


def of_two(x, a, k):
    return rise(x[0], a, k) + x[1] / a


# Each kind has its function, its closed form, and whether it depends on the whole column.
KINDS = {
    "math": (rise_in_math, rise, False),
    "NumPy": (rise, rise, False),
    "branch on x": (branch_on_x, delayed, False),
    "branch on a parameter": (branch_on_a_parameter, rise, False),
    "vectorize": (vectorized, delayed, False),
    "piecewise": (piecewise, delayed, False),
    "interp": (interpolated, interpolated, False),
    "template": (with_template, lambda x, a, k: a * np.sqrt(x) + k, True),
    "convolution": (convolved, convolved_by_hand, True),
    "odeint": (by_odeint, lambda x, a, k: rise(x - x[0], a, k), True),
    "solve_ivp": (by_solve_ivp, rise, False),
    "predictors": (of_two, of_two, False),
}


@cache
def case(kind, n, dropped):
    """The fit, and what SciPy says of it. Rows 0 and 4 may be dropped, each in its own way."""
    function, form, is_whole = KINDS[kind]
    x = np.linspace(0.5, 9.5, n)
    x = np.array([x, np.cos(x)]) if kind == "predictors" else x
    function = partial(function, np.sqrt(x)) if kind == "template" else function
    y, w = form(x, 5, 0.3) + np.sin(7 * np.arange(n)) / 20, np.ones(n)
    if dropped:
        w[0], y[4] = 0, np.nan
    kept = (w > 0) & ~np.isnan(y)
    p, covariance = optimize.curve_fit(
        lambda _, *p: form(x, *p)[kept], None, y[kept], [4, 0.25], **AT_ITS_BEST
    )
    df, t = kept.sum() - 2, stats.t.ppf(0.975, kept.sum() - 2)

    def slopes(x):
        return np.array([form(x, *(p + 1e-30j * unit)).imag / 1e-30 for unit in np.eye(2)])

    def variance(x):
        return np.einsum("i...,ij,j...->...", slopes(x), covariance, slopes(x))

    fit = lsfit.fit_nonlinear(x.T, y, function, [4, 0.25], weights=w, nan_policy="omit")
    residuals = y - form(x, *p)
    sse = (residuals[kept] ** 2).sum()
    return SimpleNamespace(**locals(), f=lambda x: form(x, *p), s2=sse / df)


def table(fit, c):
    stderr = np.sqrt(np.diag(c.covariance))
    t, ends = c.p / stderr, np.array([c.p - c.t * stderr, c.p + c.t * stderr])
    columns = [c.p, stderr, t, 2 * stats.t.sf(abs(t), c.df), *ends]
    found = [fit.coefficients, fit.coefficient_stderr, fit.t_values, fit.p_values]
    found += [*zip(*fit.coefficient_intervals()), *zip(*[[*r.values()][1:] for r in fit.table()])]
    assert fit.terms == ("a", "k") == tuple(fit.parameters)
    return np.log(np.abs([*found, *fit.covariance])), np.log(np.abs([*columns * 2, *c.covariance]))


def measures(fit, c):
    n, tss = c.df + 2, c.y[c.kept].var() * (c.df + 2)
    deviance = n * (math.log(2 * math.pi * c.sse / n) + 1)
    mean = lsfit.fit_polynomial(range(len(c.y)), c.y, 0, weights=c.w, nan_policy="omit")
    found = [fit.n, fit.df_resid, fit.sse, fit.se**2, fit.residual_sd**2, fit.r_squared, fit.aic]
    found += [fit.bic, fit.chi2, fit.chi2_p_value, fit.compare(mean, nested=True).f]
    return found, [
        *[n, c.df, c.sse, c.sse / n, c.s2, 1 - c.sse / tss, deviance + 6],
        *[deviance + 3 * math.log(n), math.nan, math.nan, (tss - c.sse) / c.s2],
    ]


def text(fit, c):
    shown = [re.findall(r"[ak] = ([\d.]+)", str(t))[:2] for t in (fit, repr(fit), fit.summary())]
    return np.array(shown, float), [c.p] * 3


def bands(fit, c, x):
    f, variance = c.f(x), c.variance(x)
    halves = [c.t * np.sqrt(variance + s2) for s2 in (0, c.s2)]
    found = [fit.predict(x.T), fit(x.T), *fit.mean_band(x.T), *fit.prediction_band(x.T)]
    return found, [f, f, *[f + sign * half for half in halves for sign in (-1, 1)]]


def at_one_x(fit, c):
    x = np.array([3.3, 0.4]) if c.kind == "predictors" else np.array(3.3)
    found = [fit(x.tolist()), *fit.mean_interval(x.tolist()), *fit.prediction_interval(x.tolist())]
    halves = [c.t * np.sqrt(c.variance(x) + s2) for s2 in (0, c.s2)]
    return found, [c.f(x), *[c.f(x) + sign * half for half in halves for sign in (-1, 1)]]


def diagnostics(fit, c):
    h, e = np.where(c.kept, [c.variance(c.x) / c.s2, c.residuals], np.nan)
    drop, checks = e * e / (1 - h), fit.diagnostics(c.x.T, c.y, weights=c.w)
    studentized = e / np.sqrt((c.sse - drop) / (c.df - 1) * (1 - h))
    durbin_watson = (np.diff(e[c.kept]) ** 2).sum() / c.sse
    return np.hstack(checks), np.hstack(
        [h, studentized, drop * h / (1 - h) / 2 / c.s2, durbin_watson]
    )


def x_for(fit, c, x):
    reading = float(c.f(np.array([x, x]))[0]) if c.kind != "predictors" else 1
    value, stderr, ends = fit.x_for(reading)
    slope = (c.f(x + 1e-5) - c.f(x - 1e-5)) / 2e-5
    misses = [(c.f(end) - reading) / np.sqrt(c.variance(end) + c.s2) for end in ends]
    return [value, stderr, *misses], [x, np.sqrt(c.variance(x) + c.s2) / slope, -c.t, c.t]


def plot(fit, c):
    """The height of the curve at each point, read off the picture by the points' own heights."""
    picture, shown = fit.plot(c.x.T, c.y), ~np.isnan(c.y)
    (points, _), curve = marks(picture), curve_pixels(picture)
    across = c.f(c.x) if c.kind == "predictors" else c.x
    y, f = (v[shown][np.argsort(across[shown])] for v in (c.y, c.f(c.x)))
    expected = np.polyval(np.polyfit(y, [down for _, down in points], 1), f)
    found = np.interp([right for right, _ in points], *zip(*curve))
    return np.abs(found - expected) < 2, np.ones(len(y))


METHODS = {
    "table": table,
    "measures": measures,
    "text": text,
    "the fitted x": lambda fit, c: bands(fit, c, c.x),
    "other x": lambda fit, c: bands(fit, c, c.x[..., 1:] * 1.1 - 0.3),
    "no x": lambda fit, c: ([len(fit.predict([])), *map(len, fit.mean_band([]))], [0] * 3),
    "one x": at_one_x,
    "residuals": lambda fit, c: (fit.residuals(c.x.T, c.y), c.residuals),
    "diagnostics": diagnostics,
    "x_for": partial(x_for, x=3.3),
    "x_for, beyond the data": partial(x_for, x=9.8),
    "plot": plot,
}


@pytest.mark.parametrize("dropped", [False, True], ids=["all rows", "dropped rows"])
@pytest.mark.parametrize("n", [9, 40])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", METHODS)
def test_the_table(method, kind, n, dropped):
    c, refusal = case(kind, n, dropped), None
    if c.is_whole and method.startswith(("other x", "one x", "x_for")):
        refusal = "depends on the whole column"
    elif kind == "predictors" and method.startswith("x_for"):
        refusal = "a curve of one x"
    for fit in (c.fit, pickle.loads(pickle.dumps(c.fit))):
        if refusal:
            with pytest.raises(FitError, match=refusal):
                METHODS[method](fit, c)
        else:
            found, expected = (np.array(v, float) for v in METHODS[method](fit, c))
            np.testing.assert_allclose(found, expected, rtol=2e-5, atol=2e-6)


def test_the_table_has_every_public_name():
    source = inspect.getsource(inspect.getmodule(case))
    names = [name for name in dir(lsfit.NonlinearFit) if not name.startswith("_")]
    assert [name for name in names if f"fit.{name}" not in source] == []
