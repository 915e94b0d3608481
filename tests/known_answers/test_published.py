"""Figures printed by R, GSL and Commons Math."""

from decimal import Decimal

import pytest

import lsfit
from helpers.shared_data import published


def fit_case(case):
    model = case["model"]
    options = {"weights": case.get("weights"), "fit_intercept": model["intercept"]}
    if model["kind"] == "multiple":
        return lsfit.fit_multiple(case["X"], case["y"], **options)
    return lsfit.fit_polynomial(case["x"], case["y"], model.get("degree", 1), **options)


def our_figure(case, fit, key, printed):
    """Our value, in the same nesting as the published one."""
    first = 0 if case["model"]["intercept"] else 1

    def at(entry, interval):
        low, high = interval(entry["at"], entry["level"])
        return {"fit": fit(entry["at"]), "lower": low, "upper": high}

    def coefficient_intervals():
        low, high = zip(*fit.coefficient_intervals(printed["level"]))
        return {"lower": low, "upper": high, "half_width": [(b - a) / 2 for a, b in zip(low, high)]}

    return {
        "coef": lambda: fit.coefficients[first:],
        "stderr": lambda: fit.coefficient_stderr[first:],
        "t": lambda: fit.t_values[first:],
        "p": lambda: fit.p_values[first:],
        "ss_reg": lambda: fit.n * fit.pstdev_y**2 * fit.r_squared,
        "f": lambda: fit.f_statistic,
        "f_p": lambda: fit.f_p_value,
        "df_resid": lambda: fit.df_resid,
        "ss_resid": lambda: fit.sse,
        "ms_resid": lambda: fit.residual_sd**2,
        "resid_sd": lambda: fit.residual_sd,
        "r2": lambda: fit.r_squared,
        "adj_r2": lambda: fit.adjusted_r_squared,
        "residuals": lambda: fit.residuals(case.get("x") or case["X"], case["y"]),
        "cov_unscaled": lambda: fit.unscaled_covariance,
        "coef_ci": coefficient_intervals,
        "mean_intervals": lambda: [at(entry, fit.mean_interval) for entry in printed],
        "prediction_intervals": lambda: [at(entry, fit.prediction_interval) for entry in printed],
    }[key]()


def figures(printed, ours):
    if isinstance(printed, str):
        yield printed, ours
    elif isinstance(printed, list):
        for pair in zip(printed, ours, strict=True):
            yield from figures(*pair)
    elif isinstance(printed, dict):
        for key in printed.keys() - {"level", "at"}:
            yield from figures(printed[key], ours[key])


def test_every_figure_to_its_printed_digits():
    compared = 0
    for name, case in published().items():
        fit = fit_case(case)
        for key, printed in case["published"].items():
            for text, ours in figures(printed, our_figure(case, fit, key, printed)):
                half_unit = 0.5 * 10.0 ** Decimal(text).as_tuple().exponent
                tolerance = max(half_unit, case.get("abs_tol", 0))
                assert ours == pytest.approx(float(text), rel=0, abs=tolerance), (name, key)
                compared += 1
    assert compared > 250
