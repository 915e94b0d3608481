"""The fast paths of predict and residuals round as Fractions do, even next to a tie."""

import random
from fractions import Fraction

import pytest

import lsfit
from helpers.near_ties import CASES, fit_through, value_at
from helpers.reference import KINDS, draw, nearest
from lsfit._fast import fixed_point

pytestmark = pytest.mark.usefixtures("lists_stay_lists", "fast_paths_on")


def is_nearest(fit, coefficients, x, y):
    true = [value_at(coefficients, v) for v in x]
    errors = [Fraction(v) - fitted for v, fitted in zip(y, true)]
    found = fit.predict(x) + fit.residuals(x, y)
    return list(map(float.hex, found)) == [nearest(value).hex() for value in true + errors]


@pytest.mark.parametrize("name", CASES)
def test_next_to_a_tie(name):
    assert all(is_nearest(*case) for case in CASES[name]())


@pytest.mark.parametrize(
    ("module", "bound", "loose", "name"),
    [
        (fixed_point, "error_bound", lambda degree, columns: 2, "curve"),
        (fixed_point, "MOST_PLACES", 2000, "curve, tiny"),
    ],
)
def test_those_cases_catch_a_loosened_bound(monkeypatch, module, bound, loose, name):
    monkeypatch.setattr(module, bound, loose)
    assert not all(is_nearest(*case) for case in CASES[name]())


@pytest.mark.parametrize("seed", range(60))
def test_random_data(seed):
    rng = random.Random(seed)
    x_kind, y_kind = (rng.choice(["gaussian", *KINDS]) for _ in "xy")
    x, y = draw(rng, x_kind, 70), draw(rng, y_kind, 70)
    fit = lsfit.fit_polynomial(x, y, rng.choice([1, 1, 1, 2, 3]), fit_intercept=seed % 4 > 0)
    if seed % 3 == 0:
        x[rng.randrange(70)] = rng.choice([0.0, 5e-324, 1e30])
    assert is_nearest(fit, fit.exact_coefficients, x, y)


@pytest.mark.parametrize("degree", [1, 3])
def test_zeros_and_residuals_that_are_only_rounding(degree):
    x = [0.0, *draw(random.Random(1), "gaussian", 99)]
    coefficients = [0, *[Fraction(2**300, 3**190)] * degree]
    y = [float(value_at(coefficients, v)) for v in x]
    assert is_nearest(fit_through(coefficients), coefficients, x, y)
