"""A nonlinear fit: from counts over a background to a half-life and a plot. The data are made up.

python examples/decay.py [PLOT_FILE]
"""

import math
import sys

import lsfit

SECONDS = range(0, 600, 30)
COUNTS = [1052, 806, 641, 488, 410, 301, 255, 214, 160, 143,
          107, 104, 79, 77, 60, 66, 51, 55, 43, 49]  # fmt: skip
SIGMA = [math.sqrt(count) for count in COUNTS]  # A count's error is about its square root.


def decay(t, start, half_life, background=0):
    return start * 0.5 ** (t / half_life) + background


if __name__ == "__main__":
    # Read the guess off the data: the counts halve in about 90 s, and level off near the last.
    guess = {"start": COUNTS[0], "half_life": 90}
    fit = lsfit.fit_nonlinear(SECONDS, COUNTS, decay, guess | {"background": 49}, sigma=SIGMA)
    print(fit.summary())

    low, high = fit.coefficient_intervals()[1]
    print(f"\nThe half-life is {fit.coefficients[1]:.1f} s (95%: {low:.1f} to {high:.1f} s).")

    # With no guess for it, the background stays at its default of 0.
    without = lsfit.fit_nonlinear(SECONDS, COUNTS, decay, guess, sigma=SIGMA)
    print(f"Without a background it would seem to be {without.coefficients[1]:.1f} s,", end=" ")
    print(f"but the data reject that model (p = {fit.compare(without, nested=True).p:.0e}).")

    path = sys.argv[1] if sys.argv[1:] else "decay.svg"
    labels = {"x_label": "time (s)", "y_label": "counts", "title": "Decay of a sample"}
    fit.plot(SECONDS, COUNTS, sigma=SIGMA, log="y", **labels).save(path)
    print(f"The plot is in {path}.")
