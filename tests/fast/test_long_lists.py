"""With NumPy loaded, long lists are read as arrays. Every bit and every message stays the same."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from lsfit import _fast
from lsfit._exact.column import ArrayBlock
from lsfit._input import points
from lsfit._input.columns import Source
from lsfit._input.tables import Table

np = need("numpy")
N = 2100


def columns(kind, seed=0):
    rng = random.Random(seed)
    draw = {
        "floats": lambda: rng.uniform(1, 9),
        "ints": lambda: rng.randrange(1, 10**6),
        "ints past 2^53": lambda: 2**62 + rng.randrange(10**6),
        "mixed": lambda: rng.choice([rng.randrange(1, 9), rng.uniform(1, 9), np.float64(2.5)]),
    }[kind]
    return [[draw() for _ in range(N)] for _ in range(4)]


def outcomes(u, v, w, y, nan_policy):
    rows, fit = [*zip(u, v)], lsfit.fit_multiple([[1, 2], [2, 3], [4, 4], [5, 0]], [1, 5, 2, 0])
    for call in [
        lambda: lsfit.fit_polynomial(u, y, 2, weights=w, nan_policy=nan_policy).sums.to_json(),
        lambda: lsfit.fit_multiple(rows, y, sigma=w, nan_policy=nan_policy).sums.to_json(),
        lambda: lsfit.fit_power(u, y, nan_policy=nan_policy).line.sums.to_json(),
        lambda: fit.residuals(rows, tuple(y)),
    ]:
        try:
            yield repr(call())
        except (lsfit.FitError, TypeError) as error:
            yield repr(error)


ODD = [
    *[2**53 + 1, -(2**63) - 1, 10**400, 1e300, 0, -1, True, None, math.nan, math.inf, "0.1", "n/a"],
    *["a", Decimal("0.1"), Fraction(1, 3), np.float32(0.1), np.int64(2**53 + 1), 1j, [1.0]],
]


@pytest.mark.parametrize("kind", ["floats", "ints", "ints past 2^53", "mixed"])
@pytest.mark.parametrize("seed", range(len(ODD)))
def test_one_odd_value_far_down_a_list(kind, seed, monkeypatch, fast_paths_on):
    monkeypatch.setattr(points, "_ARRAY_BLOCK", 1024)
    rng, data = random.Random(f"{kind} {seed}"), columns(kind, seed)
    data[rng.randrange(4)][rng.choice([1500, N - 1])] = ODD[seed]
    nan_policy = rng.choice(["raise", "omit"])
    as_arrays = [*outcomes(*data, nan_policy)]
    monkeypatch.setattr(_fast, "shortest_array", math.inf)
    assert as_arrays == [*outcomes(*data, nan_policy)]


@pytest.mark.parametrize("kind", ["floats", "ints", "ints past 2^53", "mixed"])
def test_they_are_read_as_arrays_and_give_the_exact_sums(kind, fast_paths_on):
    u, v, _, y = columns(kind)
    sources = [*Table("rows").sources([*zip(u, v)]), Source(y, "y")]
    assert {*map(type, points.Points(sources).with_arrays())} == {ArrayBlock}
    assert lsfit.fit_line(u, y).sums.sum_xy == sum(Fraction(a) * Fraction(b) for a, b in zip(u, y))


def test_rows_of_unequal_lengths_that_add_up():
    u, v, _, y = columns("floats")
    rows = [*zip(u, v)]
    rows[1500:1502] = [(1.0,), (1.0, 2.0, 3.0)]
    with pytest.raises(lsfit.FitError, match=r"rows\[1500\] has 1 values"):
        lsfit.fit_multiple(rows, y)
