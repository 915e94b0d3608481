"""Σ ln w is accurate, counts only the points that count, and is the same from any container."""

import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need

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
        return abs(total - true) <= 2.0**-53 + 2.0**-51 * abs(true)


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("n", [2, 777, 2500])
def test_accurate_in_any_order_and_container(kind, n):
    rng = random.Random(n)
    weights = [WEIGHTS[kind](rng) for _ in range(n)]
    total = log_weights(weights)
    assert is_accurate(total, weights)
    rng.shuffle(weights)
    assert log_weights(weights) == total
    assert log_weights(weights, need("numpy").array) == total


def test_many_blocks_of_arrays():
    np = need("numpy")
    half = np.random.default_rng(1).uniform(0.5, 2, 70_001)
    weights = np.concatenate([half, 1 / half]).tolist()  # The logarithms all but cancel.
    assert log_weights(weights, np.array) == log_weights(weights) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_a_product_that_is_halfway_between_two_floats(seed):
    rng = random.Random(seed)
    weights = [1.0] * 600 + [1.5, (rng.randrange(2**53 * 2 // 3, 2**53 * 7 // 10) | 1) / 2**53]
    rng.shuffle(weights)
    assert log_weights(weights, need("numpy").array) == log_weights(weights)


def test_weights_whose_product_is_1():
    assert log_weights([Fraction(1, 3), 3] * 500) == log_weights([0.5, 2.0] * 500) == 0


@pytest.mark.parametrize("container", ["list", "array"])
def test_dropped_rows_do_not_count(container):
    rng = random.Random(2)
    weights, y = [rng.uniform(1, 9) for _ in range(900)], [1.0] * 900
    weights[:2], y[2] = [0.0, math.nan], math.nan
    wrap = list if container == "list" else need("numpy").array
    assert is_accurate(log_weights(weights, wrap, y), weights[3:])
