"""What is timed: each piece of work, done by lsfit and by its peers on the same input."""

import collections
import compileall
import io
import math
import random
import statistics
import subprocess
import sys
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np
import pandas as pd
import scipy.optimize
import scipy.stats
import statsmodels.api as sm
from matplotlib.figure import Figure
from statsmodels.regression.rolling import RollingOLS

import lsfit
from helpers.reference import draw

from . import nonlinear

rng = random.Random()  # new data on every run, so that nothing is tuned to one sample
generator = np.random.default_rng()


def column(kind, n):
    if kind == "range":
        return range(n)
    if kind == "ints":
        return [rng.randrange(10**6) for _ in range(n)]
    if kind == "int timestamp":
        return [1_800_000_000 + 60 * k for k in range(n)]
    return draw(rng, kind, n)


def line(x, y, **options):
    fit = lsfit.fit_line(x, y, **options)
    return fit.slope, fit.intercept, fit.r


def statistics_pair(x, y):
    return statistics.linear_regression(x, y), statistics.correlation(x, y)


def numpy_pair(x, y):
    x, y = np.asarray(x, float), np.asarray(y, float)
    return np.polyfit(x, y, 1), np.corrcoef(x, y)


def fraction_sums(x, y, degree):
    x, y = list(map(Fraction, x)), list(map(Fraction, y))
    powers = [sum(v**k for v in x) for k in range(1, 2 * degree + 1)]
    return (
        powers,
        [sum(a**k * b for a, b in zip(x, y)) for k in range(degree + 1)],
        sum(b * b for b in y),
    )


PAIRS = {"statistics": statistics_pair, "NumPy": numpy_pair}


def lines(n, x_kind="gaussian", y_kind=None, *, peers=PAIRS, wrap=None, odd=None):
    x, y = column(x_kind, n), column(y_kind or x_kind, n)
    if odd is not None:
        x[n // 3] = y[n // 2] = odd
    if wrap:
        x, y = wrap(x), wrap(y)
    return partial(line, x, y), {name: partial(peer, x, y) for name, peer in peers.items()}


def generated(n):
    x, y = column("gaussian", n), column("gaussian", n)
    peers = {
        name: lambda peer=peer: peer(list(iter(x)), list(iter(y))) for name, peer in PAIRS.items()
    }
    return lambda: line(iter(x), iter(y)), peers


def omitting(n, missing, count):
    x, y = column("gaussian", n), column("gaussian", n)
    for k in rng.sample(range(n), count):
        y[k] = missing

    def peer():
        a, b = np.array(x), np.array(y, float)
        present = ~np.isnan(b)
        return numpy_pair(a[present], b[present])

    return partial(line, x, y, nan_policy="omit"), {"NumPy": peer}


def polynomial(n, degree, kind="gaussian", *, weighted=False, exact_peer=False):
    x, y = column(kind, n), column("gaussian", n)
    w = [rng.uniform(0.5, 2) for _ in x] if weighted else None
    root = w and list(map(math.sqrt, w))
    peers = {"NumPy": partial(np.polyfit, x, y, degree, w=root)}
    if exact_peer:
        peers = {"Fraction": partial(fraction_sums, x, y, degree)}
    return lambda: lsfit.fit_polynomial(x, y, degree, weights=w).coefficients, peers


def multiple(n, predictors, *, wrap=list, errors=False):
    rows = wrap([column("gaussian", predictors) for _ in range(n)])
    y = column("gaussian", n)

    def design():
        return np.column_stack([np.ones(n), *(rows.values() if type(rows) is dict else [rows])])

    if errors:
        return lambda: lsfit.fit_multiple(rows, y).p_values, {
            "statsmodels": lambda: sm.OLS(y, design()).fit().pvalues
        }
    return lambda: lsfit.fit_multiple(rows, y).coefficients, {
        "NumPy": lambda: np.linalg.lstsq(design(), y)
    }


def as_columns(rows):
    return {f"x{k}": [*values] for k, values in enumerate(zip(*rows), 1)}


def arrays(n, degree, *, weighted=False, scipy_too=False):
    x, y = generator.normal(size=(2, n))
    w = generator.uniform(0.5, 2, n) if weighted else None
    peers = {"NumPy": partial(np.polyfit, x, y, degree, w=np.sqrt(w) if weighted else None)}
    if scipy_too:
        peers["SciPy"] = partial(scipy.stats.linregress, x, y)
    return lambda: lsfit.fit_polynomial(x, y, degree, weights=w).coefficients, peers


def large_model(n, predictors, wrap=np.asarray):
    rows, y = wrap(generator.normal(size=(n, predictors))), generator.normal(size=n)

    def ours():
        fit = lsfit.fit_multiple(rows, y)
        return fit.coefficients, fit.coefficient_stderr, fit.p_values

    def peer():
        fit = sm.OLS(y, sm.add_constant(rows)).fit()
        return fit.params, fit.bse, fit.pvalues

    return ours, {"statsmodels": peer}


def radial_basis(n, wrap, count=60):
    """Bell curves at evenly spaced centres. Each column spans about 1,000 binary places."""
    x = generator.uniform(0, count, n)
    rows = wrap(np.exp(-(((x[:, None] - np.arange(count)) / 2) ** 2)))
    y = wrap(np.sin(x / 5) + generator.normal(size=n))
    return lambda: lsfit.fit_multiple(rows, y).coefficients, {
        "NumPy": lambda: np.linalg.lstsq(np.column_stack([np.ones(n), rows]), y)
    }


def evaluating_arrays(n, degree, residuals=False):
    x, y = generator.normal(size=(2, n))
    fit, coefficients = lsfit.fit_polynomial(x, y, degree), np.polyfit(x, y, degree)
    if residuals:
        return partial(fit.residuals, x, y), {
            "NumPy": lambda: (y - np.polyval(coefficients, x)).tolist()
        }
    return partial(fit.predict, x), {"NumPy": lambda: np.polyval(coefficients, x).tolist()}


def at_equal_accuracy(n, degree):
    """mpmath with enough digits for the nearest floats, by its quickest route."""
    x, y = column("gaussian", n), column("gaussian", n)

    def peer():
        with mpmath.workdps(40):
            terms = [[mpmath.mpf(1)] * n, list(map(mpmath.mpf, x))]
            while len(terms) <= degree:
                terms.append([a * b for a, b in zip(terms[-1], terms[1])])
            sums = [mpmath.fdot(terms[k // 2], terms[k - k // 2]) for k in range(2 * degree + 1)]
            matrix = [sums[k : k + degree + 1] for k in range(degree + 1)]
            return mpmath.lu_solve(matrix, [mpmath.fdot(t, y) for t in terms])

    return lambda: lsfit.fit_polynomial(x, y, degree).coefficients, {"mpmath": peer}


def curve(n, kind, wrap):
    x = generator.uniform(1, 5, n)
    sigma = generator.uniform(0.5, 1, n)
    x, y, sigma = map(wrap, (x, 90 * np.exp(-x / 2) + generator.normal(0, sigma), sigma))

    def exponential(x, a, b):
        return a * np.exp(b * x)

    def power(x, a, b):
        return a * x**b

    def through_waves():
        return np.linalg.lstsq(np.column_stack([np.ones(n), np.sin(x), np.cos(x)]), y)

    waves = {"sin(x)": math.sin, "cos(x)": math.cos}
    ours, name, peer = {
        "fit_exponential": (
            lambda: lsfit.fit_exponential(x, y).b,
            "NumPy",
            lambda: np.polyfit(x, np.log(y), 1),
        ),
        "fit_power": (
            lambda: lsfit.fit_power(x, y).b,
            "NumPy",
            lambda: np.polyfit(np.log(x), np.log(y), 1),
        ),
        "fit_logarithmic": (
            lambda: lsfit.fit_logarithmic(x, y).b,
            "NumPy",
            lambda: np.polyfit(np.log(x), y, 1),
        ),
        "fit_exponential, absolute": (
            lambda: lsfit.fit_exponential(x, y, errors="absolute").b,
            "curve_fit",
            partial(scipy.optimize.curve_fit, exponential, x, y, (50, -0.3)),
        ),
        "fit_power, sigma": (
            lambda: lsfit.fit_power(x, y, sigma=sigma).b,
            "curve_fit",
            partial(scipy.optimize.curve_fit, power, x, y, (50, -1), sigma, True),
        ),
        "fit_line, sigma": (
            lambda: lsfit.fit_line(x, y, sigma=sigma).coefficient_stderr,
            "NumPy",
            lambda: np.polyfit(x, y, 1, w=1 / np.asarray(sigma), cov="unscaled"),
        ),
        "fit_basis": (lambda: lsfit.fit_basis(x, y, waves).coefficients, "NumPy", through_waves),
    }[kind]
    return ours, {name: peer}


CONTAINERS = {
    "lists": np.ndarray.tolist,
    "arrays": np.asarray,
    "pandas": lambda array: (pd.DataFrame if array.ndim > 1 else pd.Series)(array),
}


def of_each_row(n, what, container="arrays", predictors=5, gap=1, years=False):
    """A `gap` of 1e-6, or the powers of `years`, make predictors that are nearly collinear."""
    table, y = generator.normal(size=(n, predictors)), generator.normal(size=n)
    if gap < 1:
        table[:, 1] = table[:, 0] + gap * table[:, 1]
    if years:
        table = generator.uniform(1990, 2025, (n, 1)) ** [1, 2, 3]
    rows, y, groups = map(CONTAINERS[container], (table, y, np.arange(n) * 7 % min(50, n // 3)))

    with_ones = sm.add_constant(table)

    def design():
        return with_ones if container == "arrays" else sm.add_constant(np.asarray(rows))

    def influence():
        # Its own external residuals refit the model n times, so convert the internal ones.
        found = peer.get_influence()
        r = found.resid_studentized_internal
        external = r * np.sqrt((peer.df_resid - 1) / (peer.df_resid - r * r))
        durbin_watson = sm.stats.durbin_watson(peer.resid)
        return found.hat_matrix_diag, external, found.cooks_distance, durbin_watson

    def robust(kind, ours, theirs):
        return (
            lambda: lsfit.fit_multiple(rows, y).robust_table(rows, y, **ours),
            lambda: sm.OLS(np.asarray(y), design()).fit(cov_type=kind, cov_kwds=theirs).pvalues,
        )

    fit, peer = lsfit.fit_multiple(rows, y), sm.OLS(np.asarray(y), design()).fit()
    ours, theirs = {
        "diagnostics": (partial(fit.diagnostics, rows, y), influence),
        "prediction_band": (
            partial(fit.prediction_band, rows),
            lambda: peer.get_prediction(design()).conf_int(obs=True),
        ),
        "fit and robust_table": robust("HC3", {}, {}),
        "fit and robust_table, lags": robust("HAC", {"lags": 10}, {"maxlags": 10}),
        "fit and robust_table, groups": robust(
            "cluster", {"groups": groups}, {"groups": np.asarray(groups)}
        ),
    }[what]
    return ours, {"statsmodels": theirs}


def of_each_row_of_a_curve(n, what, container):
    """The peer gets the curve's derivatives as predictors, which its user must work out."""
    t = generator.uniform(1, 5, n)
    x, y = map(CONTAINERS[container], (t, 90 * np.exp(-t / 2) + generator.normal(0, 0.5, n)))
    fit = lsfit.fit_exponential(x, y, errors="absolute")

    def values():
        return fit.a * np.exp(fit.b * np.asarray(x))

    def linear():
        return sm.OLS(np.asarray(y) - (f := values()), np.column_stack([f, f * t])).fit()

    ours, name, peer = {
        "predict": (partial(fit.predict, x), "NumPy", lambda: values().tolist()),
        "diagnostics": (
            partial(fit.diagnostics, x, y),
            "statsmodels",
            lambda: linear().get_influence().cooks_distance,
        ),
        "prediction_band": (
            partial(fit.prediction_band, x),
            "statsmodels",
            lambda: linear().get_prediction().conf_int(obs=True),
        ),
    }[what]
    return ours, {name: peer}


def extending(n):
    rows, y = generator.normal(size=(n, 5)), generator.normal(size=n)
    return lambda: lsfit.Sums(predictors=5).extend(rows, y), {
        "NumPy": lambda: (table := np.column_stack([np.ones(n), rows, y])).T @ table
    }


def line_with_errors(n):
    x, y = column("gaussian", n), column("gaussian", n)

    def ours():
        fit = lsfit.fit_line(x, y)
        return fit.coefficients, fit.r, fit.coefficient_stderr, fit.p_values

    return ours, {"SciPy": partial(scipy.stats.linregress, x, y)}


def after_a_fit(n, what, degree=1):
    x = column("gaussian", n)
    y = [v + rng.gauss(0, 0.1) for v in x]
    fit, coefficients = lsfit.fit_polynomial(x, y, degree), np.polyfit(x, y, degree)
    peer = sm.OLS(y, sm.add_constant(x)).fit()

    def drawn():
        figure = Figure()
        above, below = figure.subplots(2)
        fitted = np.polyval(coefficients, x)
        above.plot(x, y, ".", [min(x), max(x)], [min(fitted), max(fitted)])
        below.plot(x, y - fitted, ".")
        figure.savefig(io.BytesIO(), format="svg")

    def band():
        return peer.get_prediction([1, 0.5]).conf_int(obs=True)

    return {
        "call": (partial(fit, 0.5), {"NumPy": partial(np.polyval, coefficients, 0.5)}),
        "predict": (
            partial(fit.predict, x),
            {"NumPy": lambda: np.polyval(coefficients, x).tolist()},
        ),
        "residuals": (
            partial(fit.residuals, x, y),
            {"NumPy": lambda: (y - np.polyval(coefficients, x)).tolist()},
        ),
        "intervals": (fit.coefficient_intervals, {"statsmodels": peer.conf_int}),
        "band": (partial(fit.prediction_interval, 0.5), {"statsmodels": band}),
        "x_for": (lambda: fit.x_for(0.5), {"statsmodels, one band": band}),
        "summary": (
            lambda: str(lsfit.fit_line(x, y).summary()),
            {"statsmodels": lambda: str(sm.OLS(y, sm.add_constant(x)).fit().summary())},
        ),
        "explain": (partial(fit.explain, x, y), {"statsmodels": lambda: str(peer.summary())}),
        "plot": (lambda: str(fit.plot(x, y)), {"Matplotlib": drawn}),
    }[what]


def adding(n):
    points = list(zip(column("gaussian", n), column("gaussian", n)))

    def ours():
        sums = lsfit.Sums()
        for x, y in points:
            sums.add(x, y)

    def by_hand(number):
        sx = sy = sxx = sxy = syy = 0
        for x, y in points:
            x, y = number(x), number(y)
            sx, sy, sxx, sxy, syy = sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y

    return ours, {"Fraction": partial(by_hand, Fraction)}


def rolling(n, extent, *, params_only=False, outlier=None):
    x, y = [k + rng.random() for k in range(n)], column("gaussian", n)
    y[0] = outlier or y[0]

    def ours():
        window = lsfit.Window(**extent)
        window.add(-1, 0)
        slopes = collections.deque(maxlen=1)
        for point in zip(x, y):
            window.add(*point)
            slopes.append(window.fit().slope)

    def peer():
        return RollingOLS(y, sm.add_constant(x), window=60).fit(params_only=params_only).params

    return ours, {"RollingOLS, params_only" if params_only else "RollingOLS": peer}


def rolling_lines(n, size=60, *, by_pandas=False):
    x, y = [k + rng.random() for k in range(n)], column("gaussian", n)

    def statsmodels():
        return RollingOLS(y, sm.add_constant(x), window=size).fit(params_only=True).params

    def pandas():
        windows = pd.Series(x).rolling(size)
        return windows.cov(pd.Series(y)) / windows.var()

    peers = {"pandas, cov / var": pandas} if by_pandas else {"RollingOLS, params_only": statsmodels}
    return partial(lsfit.rolling_line, x, y, size), peers


def script(n):
    data = f"import random; x = [random.random() for _ in range({n})]; y = x[::-1]; "

    def start(code):
        return partial(subprocess.run, [sys.executable, "-c", data + code], check=True)

    compileall.compile_dir(lsfit.__path__[0], quiet=1)  # as pip does for an installed package

    ours = start("import lsfit; lsfit.fit_polynomial(x, y, 2).coefficients")
    return ours, {"NumPy": start("import numpy; numpy.polyfit(x, y, 2)")}


CURVES = [
    *["fit_exponential", "fit_power", "fit_logarithmic", "fit_basis"],
    *["fit_exponential, absolute", "fit_power, sigma", "fit_line, sigma"],
]
EACH_ROW = {
    "diagnostics": 0.55,
    "prediction_band": 0.4,
    "fit and robust_table": 1,
    "fit and robust_table, lags": 0.7,
    "fit and robust_table, groups": 0.6,
}
STATISTICS, NUMPY = {"statistics": statistics_pair}, {"NumPy": numpy_pair}

NO_NUMPY = "NumPy not loaded"
YEARS = {"diagnostics": 0.18, "prediction_band": 0.08, "fit and robust_table": 0.25}
OF_A_CURVE = ["predict", "diagnostics", "prediction_band"]


def without_numpy(rows):
    return [(f"{work} ({NO_NUMPY})", *rest) for work, *rest in rows]


def each_row(container):
    return [
        (f"each row, {container}: {what}{of}", n, partial(prepare, what=what, container=container))
        for of, prepare, calls in [
            ("", of_each_row, EACH_ROW),
            (" of a curve", of_each_row_of_a_curve, OF_A_CURVE),
        ]
        for what in calls
        for n in (30, 3000, 300_000)
    ]


def curves(container):
    return [
        (f"{kind}, {container}", n, partial(curve, kind=kind, wrap=CONTAINERS[container]))
        for kind in CURVES
        for n in (20, 10**5)
    ]


LONG_LISTS = [
    ("line and r", partial(lines, peers=NUMPY), 1.3),
    ("weighted line", partial(polynomial, degree=1, weighted=True), 0.55),
    ("degree 2", partial(polynomial, degree=2), 0.55),
    ("degree 5", partial(polynomial, degree=5), 0.4),
    ("10 predictors, as columns", partial(multiple, predictors=10, wrap=as_columns), 0.5),
    ("10 predictors, as rows", partial(multiple, predictors=10), 0.6),
    ("exponential, absolute", partial(curve, kind=CURVES[4], wrap=CONTAINERS["lists"]), 0.3),
    ("a line's predict", partial(after_a_fit, what="predict"), 0.45),
    *[
        (what, partial(of_each_row, what=what, container="lists"), floor)
        for what, floor in [("diagnostics", 0.18), ("fit and robust_table", 0.4)]
    ],
]

# The work, its number of points, how to prepare it, and the least acceptable ratio.
FLOORS = [
    *without_numpy(
        [
            ("line, floats", 1000, partial(lines, peers=STATISTICS), 0.85),
            ("line, floats", 10**6, partial(lines, peers=STATISTICS), 1.3),
            ("line, ints", 1000, partial(lines, x_kind="ints", peers=STATISTICS), 1.9),
            ("degree 2", 10**4, partial(polynomial, degree=2, exact_peer=True), 20),
            ("script: start, import, degree 2", 10**4, script, 1.4),
        ]
    ),
    ("line, floats", 10, partial(lines, peers=NUMPY), 1.8),
    ("line with errors and p", 100, line_with_errors, 1.6),
    ("degree 2", 10, partial(polynomial, degree=2), 0.5),
    ("window of 60", 10**4, partial(rolling, extent={"size": 60}, params_only=True), 1.1),
    ("rolling_line, size 60", 10**5, rolling_lines, 4),
    *[(f"long lists: {work}", 10**5, prepare, floor) for work, prepare, floor in LONG_LISTS],
    ("arrays: line", 10**6, partial(arrays, degree=1), 2),
    ("arrays: weighted line", 10**6, partial(arrays, degree=1, weighted=True), 1),
    ("arrays: degree 2", 10**6, partial(arrays, degree=2), 1.1),
    ("arrays: 10 predictors with errors and p", 10**5, partial(large_model, predictors=10), 1.2),
    ("arrays: 100 predictors with errors and p", 10**4, partial(large_model, predictors=100), 0.1),
    *[
        (f"arrays: {what}", 30_000, partial(of_each_row, what=what), floor)
        for what, floor in EACH_ROW.items()
    ],
    *[
        (
            f"year, year² and year³: {what}",
            30_000,
            partial(of_each_row, what=what, years=True),
            floor,
        )
        for what, floor in YEARS.items()
    ],
    *nonlinear.FLOORS,
]

# The long ones among these are timed with NumPy loaded, and again as for a user who has none.
LISTS = [
    *each_row("lists"),
    *curves("lists"),
    *[(f"degree {d}, equal accuracy", 10**4, partial(at_equal_accuracy, degree=d)) for d in (1, 5)],
    *[("line, floats", n, lines) for n in (10, 1000, 10**4, 10**5, 10**6)],
    *[
        (f"line, {kind}", 10**5, partial(lines, x_kind=kind))
        for kind in ("wide", "two-decimal", "timestamp", "ints", "int timestamp")
    ],
    ("line, range and floats", 10**5, partial(lines, x_kind="range", y_kind="gaussian")),
    ("line, floats and ints", 10**5, partial(lines, y_kind="ints")),
    *[(f"line, one {v!r} among floats", 10**4, partial(lines, odd=v)) for v in (0.0, 1, 1e-300)],
    ("line, omit one None", 10**4, partial(omitting, missing=None, count=1)),
    ("line, omit 1% nan", 10**5, partial(omitting, missing=math.nan, count=1000)),
    *[("line, weights", n, partial(polynomial, degree=1, weighted=True)) for n in (10, 10**4)],
    ("line with errors and p", 10**4, line_with_errors),
    ("degree 2", 10**6, partial(polynomial, degree=2)),
    ("degree 2, int timestamp", 10**4, partial(polynomial, degree=2, kind="int timestamp")),
    ("degree 2, weights", 10**4, partial(polynomial, degree=2, weighted=True)),
    *[(f"degree {d}", n, partial(polynomial, degree=d)) for d in (5, 10) for n in (100, 10**4)],
    ("3 predictors", 10, partial(multiple, predictors=3)),
    *[(f"{p} predictors", 10**4, partial(multiple, predictors=p)) for p in (3, 10, 50)],
    ("60 radial-basis columns", 3000, partial(radial_basis, wrap=np.ndarray.tolist)),
    *[("predict", n, partial(after_a_fit, what="predict")) for n in (10, 10**5)],
    ("predict, degree 10", 10**4, partial(after_a_fit, what="predict", degree=10)),
    ("residuals", 10**5, partial(after_a_fit, what="residuals")),
]

OTHERS = [
    *nonlinear.OTHERS,
    *LISTS,
    *without_numpy(row for row in LISTS if row[1] > 1000),
    *each_row("pandas"),
    *curves("arrays"),
    *[
        (f"nearly collinear: {what}", 3000, partial(of_each_row, what=what, gap=1e-6))
        for what in YEARS
    ],
    ("arrays: line, beside linregress too", 10**6, partial(arrays, degree=1, scipy_too=True)),
    (
        "arrays: 10 predictors, DataFrame",
        10**5,
        partial(large_model, predictors=10, wrap=pd.DataFrame),
    ),
    *[(f"arrays: degree {d}", 10**4, partial(arrays, degree=d)) for d in (10, 50)],
    (
        "arrays: diagnostics, 1 predictor",
        10**5,
        partial(of_each_row, what="diagnostics", predictors=1),
    ),
    ("arrays: Sums.extend, 5 predictors", 10**5, extending),
    ("explain", 100, partial(after_a_fit, what="explain")),
    ("arrays: predict", 10**6, partial(evaluating_arrays, degree=1)),
    ("arrays: residuals", 10**6, partial(evaluating_arrays, degree=1, residuals=True)),
    ("line, decimal text", 10**5, partial(lines, x_kind="text", peers=NUMPY)),
    ("line, generators", 10**5, generated),
    ("line, NumPy arrays", 10**5, partial(lines, wrap=np.array, peers=NUMPY)),
    ("line, Series", 10**5, partial(lines, wrap=pd.Series, peers=NUMPY)),
    ("10 predictors, DataFrame", 10**4, partial(multiple, predictors=10, wrap=pd.DataFrame)),
    ("arrays: 60 radial-basis columns", 3000, partial(radial_basis, wrap=np.asarray)),
    ("3 predictors with errors and p", 100, partial(multiple, predictors=3, errors=True)),
    ("coefficient_intervals", 100, partial(after_a_fit, what="intervals")),
    ("prediction_interval", 100, partial(after_a_fit, what="band")),
    ("x_for", 100, partial(after_a_fit, what="x_for")),
    ("fit(x)", 100, partial(after_a_fit, what="call")),
    ("fit and summary", 100, partial(after_a_fit, what="summary")),
    *[("plot", n, partial(after_a_fit, what="plot")) for n in (100, 10**5)],
    ("add, point by point", 10**4, adding),
    ("window of 60, after a 1e-300", 10**4, partial(rolling, extent={"size": 60}, outlier=1e-300)),
    ("window by span", 10**4, partial(rolling, extent={"span": 60})),
    *[
        (f"rolling_line, size {size:,}", n, partial(rolling_lines, size=size, by_pandas=True))
        for size, n in [(10, 10**5), (60, 10**5), (10**5, 10**6)]
    ],
]
