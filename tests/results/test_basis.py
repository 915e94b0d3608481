"""A fit of any functions of one x."""

import math
import pickle
import random
import re
import statistics

import pytest

import lsfit
from helpers.comparing import close, evaluated
from helpers.reference import Reference
from lsfit import FitError


def test_a_basis():
    rng = random.Random(1)
    x = [rng.uniform(1, 9) for _ in range(1100)]
    y = [2 + 3 * math.sin(v) + math.log(v) + rng.gauss(0, 0.1) for v in x]
    fit = pickle.loads(
        pickle.dumps(lsfit.fit_basis(iter(x), y, {"sin(x)": math.sin, "log(x)": math.log}))
    )
    true = Reference([[1, math.sin(v), math.log(v)] for v in x], y)
    assert fit.exact_coefficients == true.coefficients and fit.terms == (
        "intercept",
        "sin(x)",
        "log(x)",
    )
    assert fit.predict(x) == [*map(fit, x)] == [*map(float, true.fitted)]
    assert fit("2") == fit(2) == close(evaluated(fit, 2), 1e-5) and math.isnan(fit(None))
    assert statistics.fmean(fit.diagnostics(x, y).leverage) == close(3 / 1100)
    assert "x1 is sin(x)" in str(fit.explain(x, y))
    assert "fitted" not in str(fit.plot(x, y)) and "confidence band" in str(fit.plot(x, y))


def test_a_basis_function_that_fails():
    x, y = [*range(1, 1100), 0, None], range(1101)
    for function, message in [
        (lambda v: 1 / v, r"'f' raised ZeroDivisionError.* at x\[1099\] = 0"),
        (lambda v: v or math.nan, r"'f' gave nan at x\[1099\]"),
        (lambda v: v or math.inf, r"f at x\[1099\] is inf"),
    ]:
        with pytest.raises(FitError, match=message):
            lsfit.fit_basis(x, y, {"f": function}, nan_policy="omit")
    with pytest.raises(FitError, match=r"x\[1100\] is missing"):
        lsfit.fit_basis(x, y, {"f": float})
    with pytest.raises(TypeError, match="dict of names and functions"):
        lsfit.fit_basis(x, y, [math.sin])
    around_a_pole = lsfit.fit_basis([-2, -1, 1, 2], [0, -1, 3, 2], {"1/x": lambda v: 1 / v})
    assert re.search("<path", str(around_a_pole.plot([-2, 2], [0, 2])))
