"""Fit a trend with seasons, and test whether a second harmonic is needed."""

import math

import lsfit

# Atmospheric CO2 at Mauna Loa in ppm: monthly means of the weekly readings.
# Public domain. C. D. Keeling and T. P. Whorf (2004), Carbon Dioxide Information Analysis
# Center, Oak Ridge National Laboratory; as shipped in statsmodels.datasets.co2.
CO2 = [
    363.1, 363.9, 364.6, 366.3, 366.7, 365.5, 364.4, 362.5, 360.2, 360.8, 362.4, 364.2,  # 1997
    365.3, 366.2, 367.4, 368.5, 369.1, 368.8, 367.6, 365.7, 363.9, 364.3, 365.6, 366.9,  # 1998
    368.1, 368.8, 369.6, 371.0, 370.8, 370.2, 369.0, 366.7, 364.7, 365.1, 366.7, 367.9,  # 1999
    369.0, 369.4, 370.4, 371.5, 371.6, 371.6, 369.9, 368.0, 366.5, 366.7, 368.1, 369.4,  # 2000
    370.2, 371.3, 372.1, 372.8, 373.8, 373.1, 371.3, 369.4, 367.9, 368.0, 369.4, 371.0,  # 2001
]  # fmt: skip
YEARS = [(month + 0.5) / 12 for month in range(len(CO2))]  # since the start of 1997


def harmonic(k):
    return {
        f"sin({2 * k}*pi*x)": lambda x: math.sin(2 * k * math.pi * x),
        f"cos({2 * k}*pi*x)": lambda x: math.cos(2 * k * math.pi * x),
    }


if __name__ == "__main__":
    trend = {"x": lambda x: x}
    yearly = lsfit.fit_basis(YEARS, CO2, trend | harmonic(1))
    fit = lsfit.fit_basis(YEARS, CO2, trend | harmonic(1) | harmonic(2))
    print(fit.summary())
    test = fit.compare(yearly)
    print(f"\nThe half-yearly wave is needed: F = {test.f:.1f}, p = {test.p:.1g}.")
    print(f"Seasons aside, CO2 rose {fit.coefficients[1]:.3f} ppm a year.")
