"""From counts and their errors to a half-life, with its interval and a plot. The data are made up.

python examples/decay.py [PLOT_FILE]
"""

import math
import sys

import lsfit

SECONDS = range(0, 400, 20)
COUNTS = [1011, 860, 682, 605, 474, 391, 340, 268, 242, 196,
          170, 138, 121, 92, 90, 61, 56, 50, 29, 33]  # fmt: skip
SIGMA = [math.sqrt(count) for count in COUNTS]  # Poisson's

if __name__ == "__main__":
    fit = lsfit.fit_exponential(SECONDS, COUNTS, sigma=SIGMA)
    print(fit)
    print(f"chi-squared is {fit.line.chi2:.1f} on {fit.line.df_resid} degrees of freedom.")

    # The half-life is ln 2 / -b, so the interval of b gives its interval.
    best, low, high = (math.log(2) / -b for b in (fit.b, *fit.line.coefficient_intervals()[1]))
    print(f"The half-life is {best:.1f} s (95% interval: {low:.1f} to {high:.1f} s).")

    path = sys.argv[1] if sys.argv[1:] else "decay.svg"
    labels = {"x_label": "time (s)", "y_label": "counts", "title": "Decay of a sample"}
    fit.plot(SECONDS, COUNTS, sigma=SIGMA, **labels).save(path)
    print(f"The plot is in {path}.")
