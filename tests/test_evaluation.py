"""The fast paths of predict and residuals round as Fractions do, even next to a tie."""

import math
import random
from fractions import Fraction

import pytest

import lsfit
from lsfit._fast import shortened
from reference import KINDS, dot, draw, nearest


def fit_through(coefficients, scale=1):
    """A fit that has exactly these coefficients, from x of about this size."""
    x = [Fraction(scale) * k for k in range(len(coefficients))]
    return lsfit.fit_polynomial(x, [value_at(coefficients, v) for v in x], len(coefficients) - 1)


def value_at(coefficients, x):
    return dot(coefficients, [Fraction(x) ** k for k in range(len(coefficients))])


def is_nearest(fit, coefficients, x, y):
    true = [value_at(coefficients, v) for v in x]
    errors = [Fraction(v) - fitted for v, fitted in zip(y, true)]
    found = fit.predict(x) + fit.residuals(x, y)
    return list(map(float.hex, found)) == [nearest(value).hex() for value in true + errors]


def near_ties(degree, x_size, y_size, offset=0, kind=float):
    """Cases where one prediction, or one residual, is a hair from halfway between two floats."""
    rng = random.Random(degree)
    for case in range(24):
        x = [kind((offset + rng.uniform(-1, 1)) * x_size) for _ in range(64)]
        y = [rng.uniform(-1, 1) * y_size for _ in x]
        coefficients = [
            Fraction(rng.getrandbits(160), 3**100) * Fraction(y_size) / Fraction(x_size) ** k
            for k in range(degree + 1)
        ]
        row, target = rng.randrange(1, 64), rng.uniform(-1, 1) * y_size / 2 ** (case % 12)
        hair = Fraction(rng.choice([-1, 0, 1]), 2**200)
        tie = Fraction(target) + Fraction(math.ulp(target)) * (Fraction(1, 2) + hair)
        coefficients[0] += Fraction(y[row]) * (case % 2) + tie - value_at(coefficients, x[row])
        yield fit_through(coefficients, x_size), coefficients, x, y


CASES = {
    "line": lambda: near_ties(1, 1.0, 1.0),
    "line, far from 0": lambda: near_ties(1, 1e5, 1.0, offset=18_000),
    "line, all but constant x": lambda: near_ties(1, 1.0, 1.0, offset=2.0**50),
    "line, ints": lambda: near_ties(1, 2**45, 1e6, kind=int),
    "line, huge ints": lambda: near_ties(1, 2**58, 1.0, kind=lambda v: int(v) | 1),
    "line, small": lambda: near_ties(1, 2.0**390, 2.0**-390),
    "line, large": lambda: near_ties(1, 2.0**-390, 2.0**390),
    "line, tiny": lambda: near_ties(1, 1.0, 2.0**-1010),
    "line, huge": lambda: near_ties(1, 1.0, 2.0**1020),
    "mean": lambda: near_ties(0, 1.0, 1.0),
    "curve": lambda: near_ties(4, 1.0, 1.0),
    "curve, far from 0": lambda: near_ties(3, 1e5, 1e-9, offset=18_000),
    "curve, tiny": lambda: near_ties(2, 1.0, 2.0**-1015),
    "curve, huge": lambda: near_ties(2, 1.0, 2.0**1023),
}


@pytest.mark.parametrize("name", CASES)
def test_next_to_a_tie(name):
    assert all(is_nearest(*case) for case in CASES[name]())


@pytest.mark.parametrize(
    ("module", "bound", "loose", "name"),
    [
        (shortened, "error_bound", lambda degree, columns: 2, "curve"),
        (shortened, "MOST_PLACES", 2000, "curve, tiny"),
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
