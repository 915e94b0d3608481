"""Fit the textbook's line, then real measurements."""

import lsfit

# Atmospheric CO2 at Mauna Loa in ppm, 1965 to 2001: yearly means of the weekly readings.
# Public domain. C. D. Keeling and T. P. Whorf (2004), Carbon Dioxide Information Analysis
# Center, Oak Ridge National Laboratory; as shipped in statsmodels.datasets.co2.
YEARS = range(1965, 2002)
CO2 = [
    319.98, 321.32, 322.13, 323.01, 324.58, 325.63, 326.27, 327.43, 329.64, 330.20,  # 1965
    331.10, 332.07, 333.87, 335.48, 336.82, 338.65, 339.87, 341.07, 342.72, 344.18,  # 1975
    345.87, 347.09, 348.88, 351.44, 352.88, 354.14, 355.57, 356.32, 357.01, 358.86,  # 1985
    360.84, 362.60, 363.72, 366.58, 368.23, 369.35, 370.87,  # 1995
]  # fmt: skip

if __name__ == "__main__":
    line = lsfit.fit_line([0, 1, 3, 7, 9], [1, 2, 4, 5, 8])
    print("The textbook's line through (0,1) (1,2) (3,4) (7,5) (9,8)")
    print(f"  {line}")
    print(f"  exactly: intercept {line.exact_coefficients[0]}, slope {line.exact_coefficients[1]}")
    print(f"  SE = {line.se:.6f}, r = {line.r:.6f}")

    trend = lsfit.fit_line(YEARS, CO2)
    low, high = trend.coefficient_intervals()[1]
    print("\nCO2 at Mauna Loa, 1965 to 2001 (Keeling and Whorf)")
    print(f"  It rose {trend.slope:.3f} ppm a year (95% interval: {low:.3f} to {high:.3f}).")
    print(
        f"  The line has a residual SD of {trend.residual_sd:.2f} ppm. A quadratic does better:\n"
    )
    print(lsfit.fit_polynomial(YEARS, CO2, 2).summary())
