"""Calibrate an instrument on weighted standards, then measure an unknown. The data are made up."""

import statistics

import lsfit

concentration = [1, 2, 5, 10, 20, 50]  # mg/L
absorbance = [0.0212, 0.0405, 0.1013, 0.1978, 0.4051, 0.9932]


def weight(reading):
    """The noise grows in proportion to the reading, and a weight is 1 / variance."""
    return 1 / reading**2


fit = lsfit.fit_line(concentration, absorbance, weights=map(weight, absorbance))
print(fit.summary())

readings = [0.2871, 0.2902, 0.2856]
mean = statistics.fmean(readings)
unknown = fit.x_for(mean, replicates=len(readings), weight=weight(mean))
low, high = unknown.interval
print(f"\nThe unknown is {unknown.value:.2f} mg/L, with a standard error of {unknown.stderr:.2f}.")
print(f"Its 95% interval is {low:.2f} to {high:.2f} mg/L.")
