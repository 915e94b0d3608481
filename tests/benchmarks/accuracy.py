"""Correct digits of the worst coefficient of each NIST problem, for lsfit and its peers."""

import math
import platform
import warnings
from fractions import Fraction
from importlib.metadata import version

import numpy as np
import scipy.linalg
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from helpers.shared_data import NIST, fit_nist, nist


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


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    peers = ", ".join(
        f"{p} {version(p)}" for p in ("numpy", "scipy", "statsmodels", "scikit-learn")
    )
    print(f"Python {platform.python_version()}, {peers}\n")
    print("| Problem | lsfit, text | lsfit, floats | NumPy | SciPy | statsmodels | scikit-learn |")
    print("| --- |" + " ---: |" * 6)
    for name in NIST:
        problem = nist(name)
        print(
            f"| {name} |",
            " | ".join(digits(s, problem.coefficients) for s in solutions(problem)),
            "|",
        )
