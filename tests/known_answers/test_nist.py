"""NIST's Statistical Reference Datasets, certified to 15 digits."""

import pytest

from helpers.shared_data import NIST, fit_nist, nist


def agrees(certified, digits):
    # NIST's convention: where the certified value is 0, the error is absolute.
    value = float(certified)
    return pytest.approx(value, rel=10**-digits, abs=0 if value else 10**-digits)


@pytest.mark.parametrize("name", NIST)
@pytest.mark.parametrize(("number", "digits"), [(str, 14), (float, 13)])
def test_certified_values(name, number, digits):
    problem = nist(name)
    fit = fit_nist(problem, number)
    first = 0 if problem.intercept else 1
    assert list(fit.coefficients[first:]) == [agrees(v, digits) for v in problem.coefficients]
    assert list(fit.coefficient_stderr[first:]) == [agrees(v, digits) for v in problem.stderr]
    assert fit.residual_sd == agrees(problem.residual_sd, digits)
    assert fit.r_squared == agrees(problem.r_squared, digits)
    assert fit.df_resid == problem.df_resid
    if number is str:
        assert fit.f_statistic == agrees(problem.f_statistic, digits)
        assert fit.sse == agrees(problem.sse, digits)
