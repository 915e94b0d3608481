"""Every public call that takes columns, at three sizes and from two containers, beside its peer.

Arguments select rows. Each cell is the fastest peer's time over ours, and then our time.
"""

import io
import math
import statistics
import sys
import timeit
import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm
from matplotlib.figure import Figure
from scipy.optimize import curve_fit
from scipy.stats import linregress

import lsfit

from .speed import best_times, duration

SIZES = 30, 3000, 300_000
SLOW = 0.5  # A call that takes this many seconds is timed only once.


def decay(x, a, tau, background):
    return a * math.exp(-x / tau) + background


def decay_of_array(x, a, tau, background):
    return a * np.exp(-x / tau) + background


def calls(n, in_pandas):
    """Each name, with lsfit's call and those of its peers."""
    g = np.random.default_rng()
    t, table = np.sort(g.uniform(1, 5, n)), g.normal(size=(n, 5))
    columns = t, 90 * np.exp(-t / 2) + g.normal(0, 0.5, n), g.uniform(0.5, 2, n), np.arange(n) % 10
    x, y, w, groups = map(pd.Series if in_pandas else np.ndarray.tolist, columns)
    rows = pd.DataFrame(table, columns=list("abcde")) if in_pandas else table.tolist()
    guess, waves = [50, 3, 1], {"sin(x)": math.sin, "cos(x)": math.cos}

    def design():
        return np.column_stack([np.ones(n), np.asarray(rows)])

    def ols(**options):
        return sm.OLS(np.asarray(y), design()).fit(**options)

    def influence():
        found = peer.get_influence()
        return found.hat_matrix_diag, found.resid_studentized_internal, found.cooks_distance

    def rolling():
        u, v = pd.Series(x), pd.Series(y)
        slope = v.rolling(10).cov(u) / u.rolling(10).var()
        return slope, v.rolling(10).mean() - slope * u.rolling(10).mean()

    def drawn():
        figure = Figure()
        above, below = figure.subplots(2)
        above.plot(x, y, ".", x, np.polyval(slope, x))
        below.plot(x, y - np.polyval(slope, x), ".")
        figure.savefig(io.BytesIO(), format="svg")

    def through_waves():
        return np.linalg.lstsq(np.column_stack([np.ones(n), np.sin(x), np.cos(x)]), y)

    line, fit, peer = lsfit.fit_line(x, y), lsfit.fit_multiple(rows, y), ols()
    slope, curve = np.polyfit(x, y, 1), lsfit.fit_exponential(x, y, errors="absolute")
    return {
        "fit_line": [
            lambda: lsfit.fit_line(x, y).coefficients,
            lambda: np.polyfit(x, y, 1),
            lambda: linregress(x, y),
            lambda: statistics.linear_regression(x, y),
        ],
        "fit_line, weights": [
            lambda: lsfit.fit_line(x, y, weights=w).coefficients,
            lambda: np.polyfit(x, y, 1, w=np.sqrt(w)),
        ],
        "fit_polynomial, degree 3": [
            lambda: lsfit.fit_polynomial(x, y, 3).coefficients,
            lambda: np.polyfit(x, y, 3),
        ],
        "fit_multiple": [
            lambda: lsfit.fit_multiple(rows, y).coefficients,
            lambda: np.linalg.lstsq(design(), y),
        ],
        "Sums.extend": [
            lambda: lsfit.Sums(predictors=5).extend(rows, y),
            lambda: (d := np.column_stack([design(), y])).T @ d,
        ],
        "fit_basis": [lambda: lsfit.fit_basis(x, y, waves).coefficients, through_waves],
        "fit_logarithmic": [
            lambda: lsfit.fit_logarithmic(x, y).b,
            lambda: np.polyfit(np.log(x), y, 1),
        ],
        "fit_exponential": [
            lambda: lsfit.fit_exponential(x, y).b,
            lambda: np.polyfit(x, np.log(y), 1),
        ],
        "fit_power, absolute": [
            lambda: lsfit.fit_power(x, y, errors="absolute").b,
            lambda: curve_fit(lambda x, a, b: a * x**b, x, y, [50, -1]),
        ],
        "fit_nonlinear": [
            lambda: lsfit.fit_nonlinear(x, y, decay, guess).coefficients,
            lambda: curve_fit(decay_of_array, x, y, guess),
        ],
        "fit_nonlinear, vectorized": [
            lambda: lsfit.fit_nonlinear(x, y, decay_of_array, guess, vectorized=True).coefficients,
            lambda: curve_fit(decay_of_array, x, y, guess),
        ],
        "rolling_line": [lambda: lsfit.rolling_line(x, y, 10), rolling],
        "predict": [lambda: fit.predict(rows), lambda: (design() @ peer.params).tolist()],
        "residuals": [
            lambda: fit.residuals(rows, y),
            lambda: (y - design() @ peer.params).tolist(),
        ],
        "predict, a curve": [
            lambda: curve.predict(x),
            lambda: (curve.a * np.exp(curve.b * np.asarray(x))).tolist(),
        ],
        "mean_band": [
            lambda: fit.mean_band(rows),
            lambda: peer.get_prediction(design()).conf_int(),
        ],
        "prediction_band": [
            lambda: fit.prediction_band(rows),
            lambda: peer.get_prediction(design()).conf_int(obs=True),
        ],
        "diagnostics": [lambda: fit.diagnostics(rows, y), influence],
        "robust_table": [lambda: fit.robust_table(rows, y), lambda: ols(cov_type="HC3").bse],
        "robust_table, lags": [
            lambda: fit.robust_table(rows, y, lags=4),
            lambda: ols(cov_type="HAC", cov_kwds={"maxlags": 4}).bse,
        ],
        "robust_table, groups": [
            lambda: fit.robust_table(rows, y, groups=groups),
            lambda: ols(cov_type="cluster", cov_kwds={"groups": np.asarray(groups)}).bse,
        ],
        "fit and summary": [
            lambda: str(lsfit.fit_multiple(rows, y).summary()),
            lambda: str(ols().summary()),
        ],
        "explain, beside a summary": [lambda: line.explain(x, y), lambda: str(ols().summary())],
        "plot": [lambda: str(line.plot(x, y)), drawn],
    }


def cell(work):
    ours = timeit.timeit(work[0], number=1)
    if ours < SLOW:
        ours, *peers = best_times(work)
    else:
        peers = best_times(work[1:])
    return f"{min(peers) / ours:.2g}, {duration(ours)}"


def main(words):
    warnings.simplefilter("ignore")
    columns = {
        f"{n:,}, {container}": calls(n, container == "pandas")
        for container in ("lists", "pandas")
        for n in SIZES
    }
    print("| Call |", " | ".join(columns), "|\n| --- |" + " ---: |" * len(columns))
    for name in next(iter(columns.values())):
        if all(word in name for word in words):
            cells = [cell(column[name]) for column in columns.values()]
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
