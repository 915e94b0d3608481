"""Correct digits of the worst parameter of each NIST problem, for lsfit and its peers.

Words on the command line select parts, as in `python3 tests/run.py accuracy linear`.
"""

import math
import platform
import statistics
import warnings
from fractions import Fraction
from importlib.metadata import version

import numpy as np
import scipy.linalg
import scipy.optimize
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import lsfit
from helpers import nist_nonlinear
from helpers.everyday import AT_ITS_BEST, GUESSES, bounded_cases, cases
from helpers.shared_data import NIST, fit_nist, nist

from . import run_parts


def digits(values, certified):
    worst = max(
        abs(Fraction(float(v)) / Fraction(c) - 1) for v, c in zip(values, certified, strict=True)
    )
    return f"{min(15, max(0, -math.log10(worst or 1e-15))):.1f}"


def solutions(problem):
    """The coefficients from each library, used in its usual way with default settings."""
    x, y = np.array(problem.rows, float), np.array(problem.y, float)
    terms = x ** np.arange(1, problem.degree + 1) if problem.degree else x
    design = sm.add_constant(terms) if problem.intercept else terms
    first = 0 if problem.intercept else 1
    learned = LinearRegression(fit_intercept=problem.intercept).fit(terms, y)
    is_polynomial = problem.degree and problem.intercept
    return [
        fit_nist(problem, str).coefficients[first:],
        fit_nist(problem, float).coefficients[first:],
        np.polyfit(x[:, 0], y, problem.degree)[::-1]
        if is_polynomial
        else np.linalg.lstsq(design, y)[0],
        scipy.linalg.lstsq(design, y)[0],
        sm.OLS(y, design).fit().params,
        [learned.intercept_, *learned.coef_][first:],
    ]


def print_linear():
    problems = {name: nist(name) for name in NIST}
    print(
        "\n| Problem | lsfit, text | lsfit, floats | NumPy | SciPy | statsmodels | scikit-learn |"
    )
    print("| --- |" + " ---: |" * 6)
    for name, problem in problems.items():
        cells = [digits(solution, problem.coefficients) for solution in solutions(problem)]
        print(f"| {name} |", " | ".join(cells), "|")


def nonlinear_digits(name, start):
    """The digits of lsfit, and of curve_fit by default and at its best. None if it refuses."""
    ours, theirs = nist_nonlinear.problem(name), nist_nonlinear.problem(name, np)
    arguments = theirs.model, theirs.x, theirs.y, theirs.starts[start]
    for solve in (
        lambda: lsfit.fit_nonlinear(ours.x, ours.y, ours.model, ours.starts[start]).coefficients,
        lambda: scipy.optimize.curve_fit(*arguments)[0],
        lambda: scipy.optimize.curve_fit(*arguments, **AT_ITS_BEST)[0],
    ):
        try:
            yield nist_nonlinear.digits(solve(), ours.certified)
        except (lsfit.FitError, RuntimeError):
            yield None


def print_nonlinear():
    rows = {run: [*nonlinear_digits(*run)] for run in nist_nonlinear.RUNS}
    print("\n| Nonlinear problem, start | lsfit | curve_fit | curve_fit, at its best |")
    print("| --- |" + " ---: |" * 3)
    for (name, start), row in rows.items():
        cells = ["refused" if value is None else f"{value:.1f}" for value in row]
        print(f"| {name}, {start + 1} |", " | ".join(cells), "|")
    summaries = {
        "Median": lambda column: f"{statistics.median(value or 0 for value in column):.1f}",
        "Runs with 8 digits": lambda column: sum((value or 0) >= 8 for value in column),
        "Refused": lambda column: column.count(None),
        "Wrong: under 1 digit": lambda column: sum(v < 1 for v in column if v is not None),
    }
    for title, summary in summaries.items():
        print(f"| {title} |", " | ".join(str(summary(c)) for c in zip(*rows.values())), "|")


def outcomes(case):
    """Whether lsfit and curve_fit each find the best minimum, a worse one, or none."""

    def sse(solve):
        try:
            return case.sse(solve())
        except (lsfit.FitError, RuntimeError):
            return math.inf

    ours = sse(lambda: lsfit.fit_nonlinear(case.x, case.y, case.function, case.guess).coefficients)
    theirs, from_the_truth = (
        sse(lambda start=start: scipy.optimize.curve_fit(case.function, case.x, case.y, start)[0])
        for start in (case.guess, case.true)
    )
    best = min(ours, theirs, from_the_truth) * (1 + 1e-4)
    return [
        "refused" if v == math.inf else "best" if v <= best else "worse" for v in (ours, theirs)
    ]


def print_everyday(seeds=range(10)):
    print("\n| Guess | lsfit: best, worse, refused | curve_fit: best, worse, refused |")
    print("| --- | ---: | ---: |")
    for kind in GUESSES:
        columns = zip(*[outcomes(case) for seed in seeds for case in cases(kind, seed)])
        counts = [[str(c.count(word)) for word in ("best", "worse", "refused")] for c in columns]
        print(f"| {kind} |", " | ".join(map(", ".join, counts)), "|")

    reached = []
    for case, bounds in (pair for seed in seeds for pair in bounded_cases(seed)):
        _, function, x, y, _, guess = case
        ours = lsfit.fit_nonlinear(x, y, function, guess, bounds=bounds).sse
        theirs, _ = scipy.optimize.curve_fit(function, x, y, guess, bounds=bounds, **AT_ITS_BEST)
        reached.append(ours <= case.sse(theirs) * (1 + 1e-8))
    print(
        f"\nWith bounds, {sum(reached)} of {len(reached)} reach the SSE of curve_fit at its best."
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    peers = ", ".join(
        f"{p} {version(p)}" for p in ("numpy", "scipy", "statsmodels", "scikit-learn")
    )
    print(f"Python {platform.python_version()}, {peers}")
    run_parts({"linear": print_linear, "nonlinear": print_nonlinear, "everyday": print_everyday})
