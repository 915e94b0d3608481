"""Σ ln w, which the AIC needs, is accurate and counts only the points that count."""

import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need

pytestmark = pytest.mark.usefixtures("lists_stay_lists")

WEIGHTS = {
    "ordinary": lambda r: r.uniform(0.5, 2),
    "equal": lambda r: 0.1,
    "near 1": lambda r: 1 + r.gauss(0, 1e-9),
    "any float": lambda r: math.ldexp(r.uniform(0.5, 1), r.randint(-1073, 1024)),
    "wide": lambda r: math.ldexp(r.uniform(0.5, 1), r.randint(-398, 394)),
    "int": lambda r: r.randint(1, 9),
    "long int": lambda r: r.choice([3, 2**53 + 1, 2**63 - 1]),
    "fraction": lambda r: Fraction(r.randint(1, 30), r.randint(1, 30)),
}


def log_weights(weights, wrap=list, y=None):
    x = [float(k) for k in range(len(weights))]
    fit = lsfit.fit_line(wrap(x), wrap(y or x), weights=wrap(weights), nan_policy="omit")
    return fit._analysis.model.log_weights


def is_accurate(total, weights):
    mpmath = need("mpmath")
    with mpmath.workprec(200):
        ratios = [w.as_integer_ratio() for w in weights]
        true = mpmath.log(mpmath.fprod(mpmath.mpf(top) / bottom for top, bottom in ratios))
        return abs(total - true) <= 1e-12 * (len(weights) + abs(true))


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("n", [2, 777, 2500])
def test_accurate_in_any_container(kind, n):
    rng = random.Random(n)
    weights = [WEIGHTS[kind](rng) for _ in range(n)]
    assert is_accurate(log_weights(weights), weights)
    assert is_accurate(log_weights(weights, need("numpy").array), weights)


def test_many_blocks_of_arrays():
    np = need("numpy")
    half = np.random.default_rng(1).uniform(0.5, 2, 70_001)
    weights = np.concatenate([half, 1 / half]).tolist()  # The logarithms all but cancel.
    assert log_weights(weights, np.array) == pytest.approx(0, abs=1e-9)
    narrow = half.astype(np.float32)
    assert is_accurate(log_weights(narrow[:3000], np.array), narrow[:3000].tolist())


@pytest.mark.parametrize("container", ["list", "array"])
def test_dropped_rows_do_not_count(container):
    rng = random.Random(2)
    weights, y = [rng.uniform(1, 9) for _ in range(900)], [1.0] * 900
    weights[:2], y[2] = [0.0, math.nan], math.nan
    wrap = list if container == "list" else need("numpy").array
    assert is_accurate(log_weights(weights, wrap, y), weights[3:])
