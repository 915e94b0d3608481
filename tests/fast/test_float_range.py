"""Each fast path gives what the plain one does, at both ends of the range of floats."""

import math
import random
import sys

import pytest

import lsfit
from helpers.comparing import saved_sums
from helpers.peers import need

pytestmark = pytest.mark.usefixtures("lists_stay_lists", "fast_paths_on")

LARGEST, LEAST_NORMAL, LEAST = sys.float_info.max, sys.float_info.min, math.ulp(0.0)
ENDS = [
    *[LARGEST, LARGEST / 1.0005, LARGEST / 1.002, 2.0**1023, math.nextafter(2.0**1023, 0)],
    *[2.0**997, 2.0**512, 2.0**-537, 2.0**-900, LEAST_NORMAL, 3 * LEAST, LEAST],
]


def column_at_an_end(rng, n, end):
    """Ordinary values with one at this end; or values whose norm, or whose largest, is there."""
    values = [rng.uniform(-1, 1) for _ in range(n)]
    shape = rng.choice(["one value", "one among zeros", "norm", "largest", "ints"])
    if shape == "norm":
        norm = math.hypot(*values)
        return [v / norm * end * 0.9999 for v in values]
    if shape == "largest":
        return [v * end for v in values]
    if shape == "one among zeros":
        values = [0.0] * n
    values[rng.randrange(n)] = rng.choice([end, -end])
    return [int(v * 1000) if abs(v) < 2 else int(v) for v in values] if shape == "ints" else values


def draw_points(seed, n):
    """Columns of x, then y and weights, of which some reach an end of the range."""
    rng = random.Random(seed)
    width = seed % 20 + 1
    columns = [[rng.gauss(0, 1) for _ in range(n)] for _ in range(width + 2)]
    for k in rng.sample(range(width + 2), rng.choice([1, 1, 2, 3])):
        columns[k] = column_at_an_end(rng, n, rng.choice([ENDS[seed % len(ENDS)], *ENDS[:2]]))
    *xs, y, weights = columns
    return xs, y, [*map(abs, weights)] if rng.random() < 0.5 else None


def as_floats(values):
    return need("numpy").array(values, float)


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize("value", [LARGEST, -LARGEST, int(LARGEST)])
def test_the_largest_float_among_three_predictors(column, value):
    rng = random.Random(column)
    points = [[type(value)(rng.gauss(0, 99)) for _ in range(4)] for _ in range(120)]
    points[17][column] = value
    one_by_one = lsfit.Sums(predictors=3)
    for *row, y in points:
        one_by_one.add(row, y)
    fit = lsfit.fit_multiple([point[:3] for point in points], [point[3] for point in points])
    assert fit.sums == one_by_one


@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("seed", range(60))
def test_sums_of_1_to_20_columns(seed, container, switch_off_fast_paths):
    xs, y, weights = draw_points(seed, 130 if container == "list" else 760 // (seed % 20 // 8 + 1))
    wrap = list if container == "list" else as_floats
    if container == "array":
        xs = [as_floats(x).tolist() for x in xs]
    fast = saved_sums(xs, y, weights, 1, wrap)
    switch_off_fast_paths()
    assert fast == saved_sums(xs, y, weights, 1, wrap)


@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("seed", range(0, 720, 20))
def test_sums_of_polynomials(seed, container, switch_off_fast_paths):
    xs, y, weights = draw_points(seed, 130 if container == "list" else 760)
    wrap, degree = list if container == "list" else as_floats, [1, 1, 2, 3][seed // 20 % 4]
    fast = saved_sums(xs, y, weights, degree, wrap)
    switch_off_fast_paths()
    assert fast == saved_sums(xs, y, weights, degree, wrap)


@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("seed", [*range(20), *range(20, 420, 20)])
def test_predictions_and_residuals(seed, container, switch_off_fast_paths, monkeypatch):
    monkeypatch.setattr(lsfit._fast, "shortest_array", 1)
    rng, (xs, y, _) = random.Random(seed), draw_points(seed, 40)
    x_unit, y_unit = (rng.choice([1, 1, 2.0**-1000, 2.0**1000]) for _ in "xy")
    rows = [[rng.gauss(0, x_unit) for _ in xs] for _ in y]
    readings = [rng.gauss(0, y_unit) for _ in y]
    if len(xs) == 1:
        fit, x = lsfit.fit_polynomial([v for (v,) in rows], readings, seed // 20 % 4), xs[0]
    else:
        fit, x = lsfit.fit_multiple(rows, readings), [*zip(*xs)]
    if container == "array":
        x, y = as_floats(x), as_floats(y)
    fast = repr((fit.predict(x), fit.residuals(x, y)))
    switch_off_fast_paths()
    assert fast == repr((fit.predict(x), fit.residuals(x, y)))


@pytest.mark.parametrize("end", [*ENDS, 2.0**53, 2.0**-400, 2.0**480, 2.0**-500])
def test_weights_from_sigma(end, switch_off_fast_paths):
    rng = random.Random(1)
    x, y = (as_floats([rng.gauss(0, 1) for _ in range(500)]) for _ in "xy")
    sigma = as_floats([max(rng.uniform(0.5, 1) * end, LEAST) for _ in x])
    fast = lsfit.fit_line(x, y, sigma=sigma).sums
    switch_off_fast_paths()
    assert fast == lsfit.fit_line(x, y, sigma=sigma).sums
