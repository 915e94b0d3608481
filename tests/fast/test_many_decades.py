"""Columns that span many decades are summed by exponent, to the same totals as the plain loop."""

import math
import random
import sys

import pytest

import lsfit
from helpers.comparing import saved_sums
from helpers.peers import need
from lsfit._fast import arrays, digits, mantissas

pytestmark = pytest.mark.usefixtures("lists_stay_lists", "fast_paths_on")

ENDS = [sys.float_info.max, -sys.float_info.max, sys.float_info.min, math.ulp(0.0), 0.0, -0.0]
WIDE = {
    "any float": lambda r: math.ldexp(r.uniform(-1, 1), r.randint(-1074, 1024)),
    "huge": lambda r: math.ldexp(r.uniform(-1, 1), r.randint(60, 1024)),
    "bell": lambda r: math.exp(-(r.uniform(0, 30) ** 2)),
    "ends": lambda r: r.choice([*ENDS, 1.5]),
    "all bits set": lambda r: math.ldexp(2**53 - 1, r.randint(-1074, 900)),
}
NARROW = {
    "gaussian": lambda r: r.gauss(0, 1),
    "zeros": lambda r: 0.0,
    "ints": lambda r: r.choice([1, 1, 0, 7, 2**53 + 1]),
}


@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("seed", range(42))
def test_equal_to_the_plain_loop(seed, container, monkeypatch, switch_off_fast_paths):
    rng, wrap = random.Random(seed), list if container == "list" else need("numpy").array
    count, degree = [(1, 0), (1, 1), (1, 2), (1, 4), (2, 1), (4, 1), (7, 1)][seed % 7]
    kinds = [rng.choice([*WIDE.values(), *NARROW.values()]) for _ in range(count + 2)]
    kinds[0] = rng.choice([*WIDE.values()])
    *xs, y, weights = ([kind(rng) for _ in range(300)] for kind in kinds)
    weights = [abs(w) or rng.choice([0, 1, 1]) * type(w)(1) for w in weights] if seed % 3 else None
    xs[0][rng.randrange(300)] = math.nan

    calls, kernel = [], (mantissas, "_dot") if container == "list" else (arrays, "sum_by_exponent")
    real = getattr(*kernel)
    monkeypatch.setattr(*kernel, lambda *a: calls.append(a) or real(*a))
    monkeypatch.setattr(mantissas, "_LEAST_SPAN", 0)
    monkeypatch.setattr(lsfit._fast, "shortest", 20)
    monkeypatch.setattr(lsfit._fast, "shortest_array", 1)
    fast = saved_sums(xs, y, weights, degree, wrap, "omit")
    # A list whose norm overflows is read as integers, and their powers go to the plain loop.
    assert calls or (wrap is list and degree > 1 and sys.float_info.max in xs[0])
    switch_off_fast_paths()
    assert fast == saved_sums(xs, y, weights, degree, wrap, "omit")


@pytest.mark.parametrize("container", ["list", "array"])
def test_bell_curves_leave_no_row_to_the_slow_kernels(container, monkeypatch):
    np = need("numpy")
    x = np.random.default_rng(1).uniform(0, 1, 1000)
    rows, y = np.exp(-((40 * (x[:, None] - np.linspace(0, 1, 5))) ** 2)), np.sin(x)
    one_by_one = lsfit.Sums(predictors=5)
    for point in zip(rows.tolist(), y.tolist()):
        one_by_one.add(*point)
    monkeypatch.delattr(lsfit._fast.packed, "of_many")
    if container == "list":
        rows, y = rows.tolist(), y.tolist()
    else:
        monkeypatch.delattr(mantissas, "sum_products")
    assert lsfit.fit_multiple(rows, y).sums == one_by_one


def test_no_bin_can_pass_the_integers_that_floats_hold():
    largest_product = (1.01 * 2 ** (digits.MANTISSA_WIDTH - 1)) ** 2
    for degree in range(arrays.HIGH_DEGREE):
        products = arrays.block_rows(2, degree, False) * 4 * max(degree, 1)
        assert products < 2**18 and products * largest_product < 2**53


def test_more_rows_than_one_block():
    g = need("numpy").random.default_rng(2)
    x, y, w = g.uniform(0.5, 1, (3, 30_000)) * 2.0 ** g.integers(-200, 200, (3, 30_000))
    points = [x.tolist()], y.tolist(), w.tolist()
    assert saved_sums(*points, 1, need("numpy").array) == saved_sums(*points, 1, list)
