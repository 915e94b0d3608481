"""Each rolling line has the bits of a Window's fit, and is the nearest float to the true line."""

import math
import random
import sys
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import nearest
from lsfit import FitError, Window, rolling, rolling_line

LARGEST, SMALLEST = sys.float_info.max, 5e-324


def sometimes(*unusual):
    return lambda rng, k: rng.choice(unusual) if rng.random() < 0.03 else rng.gauss(0, 1)


KINDS = {
    "gaussian": lambda rng, k: rng.gauss(0, 1),
    "unix": lambda rng, k: 1.8e9 + k / 1000 + rng.random() / 1e4,
    "nanoseconds": lambda rng, k: 1_800_000_000 * 10**9 + k,
    "outliers": sometimes(1e12, -1e12, 1e-300),
    "gaps": sometimes(None, math.nan, "NA"),
    "ends": sometimes(LARGEST, -LARGEST, SMALLEST),
    "huge": lambda rng, k: rng.uniform(-1, 1) * LARGEST,
    "tiny": lambda rng, k: rng.randint(-99, 99) * SMALLEST,
    "ints": lambda rng, k: rng.randint(-2, 2),
    "text": lambda rng, k: f"{rng.gauss(0, 1):.{k // 20 % 4}f}",
    "mixture": lambda rng, k: rng.choice([k, 0.1 * k, "2.5", Fraction(k, 7)]),
    "rounding": lambda rng, k: 0.3 + rng.randint(0, k // 4) * 2**-54,  # from no spread to some
}


def is_missing(value):
    return value in (None, "NA") or value != value


def true_line(x, y):
    x, y = list(map(Fraction, x)), list(map(Fraction, y))
    mean_x, mean_y = sum(x) / len(x), sum(y) / len(y)
    slope = sum((a - mean_x) * b for a, b in zip(x, y)) / sum((a - mean_x) ** 2 for a in x)
    return nearest(slope), nearest(mean_y - slope * mean_x)


def by_window(x, y, size):
    window = Window(size=size)
    for point in zip(x, y):
        if any(map(is_missing, point)):
            window = Window(size=size)
        else:
            window.add(*point)
        try:
            yield window.fit().coefficients[::-1] if len(window) == size else (math.nan,) * 2
        except lsfit.SingularError:
            yield math.nan, math.nan


def checked(x, y, size, every=1):
    lines = list(zip(*rolling_line(x, y, size)))
    assert list(map(repr, lines)) == list(map(repr, by_window(x, y, size)))
    for stop in range(size, len(x) + 1, every):
        if not math.isnan(lines[stop - 1][0]):
            assert lines[stop - 1] == true_line(x[stop - size : stop], y[stop - size : stop])
    return lines


@pytest.mark.parametrize("x_kind", KINDS)
@pytest.mark.parametrize("y_kind", KINDS)
def test_any_numbers(x_kind, y_kind, monkeypatch):
    monkeypatch.setattr(rolling, "_SHORTEST_BATCH", 16)
    rng = random.Random(x_kind + y_kind)
    x, y = ([KINDS[kind](rng, k) for k in range(90)] for kind in (x_kind, y_kind))
    lines = checked(x, y, rng.choice([2, 3, 7, 20]), every=7)
    assert not all(math.isnan(slope) for slope, _ in lines)


@pytest.mark.parametrize("size", [2, 60, 256, 257, 1024, 1500, 3300])
def test_windows_across_blocks_of_different_kinds(size):
    rng = random.Random(size)
    kinds = ["ints", "outliers", "text", "gaussian"]
    x, y = ([KINDS[kinds[k // 1024 - d]](rng, k) for k in range(3300)] for d in (0, 1))
    x[5] = None if size < 3300 else 1
    assert not math.isnan(checked(x, y, size, every=997)[-1][0])


def test_a_gap_longer_than_a_block():
    x = [*range(1000), *[None] * 2100, *range(50)]
    slopes = [slope for slope, _ in checked(x, range(len(x)), 40, every=99)]
    assert slopes.count(1) == 961 + 11


def test_x_that_differ_only_by_rounding():
    x, y = [0.3, 0.1 + 0.2, 0.3, 0.3 + 2**-48, 0.3 + 2**-48], [0, 1, 0, 1, 5]
    assert repr(rolling_line(x, y, 2).slope) == repr([math.nan] * 3 + [2.0**48, math.nan])


@pytest.mark.parametrize(("n", "size"), [(0, 2), (3, 1), (3, 4), (3, 10**18)])
def test_no_line_at_all(n, size):
    assert repr(tuple(rolling_line(range(n), range(n), size))) == repr(([math.nan] * n,) * 2)


def test_a_tiny_value_lengthens_only_the_integers_near_it(monkeypatch):
    lengths, solve_line = [], rolling.solve_line

    def watched(*sums):
        lengths.append(sums[3].bit_length())
        return solve_line(*sums)

    monkeypatch.setattr(rolling, "solve_line", watched)
    x = [k + 0.5 for k in range(3000)]
    x[1500] = 1e-300
    rolling_line(x, x, 10)
    assert max(lengths[:1200] + lengths[1800:]) < 200 < 2000 < lengths[1495]


def test_any_container():
    np, pd = need("numpy"), need("pandas")
    rng = random.Random(1)
    x, y = [2**60 + k * k for k in range(1100)], [rng.gauss(0, 1) for _ in range(1100)]
    y[1020] = math.nan
    right = repr(checked(x, y, 9, every=99))
    for wrap in (iter, np.array, np.ma.masked_invalid, pd.Series, need("polars").Series):
        assert repr(list(zip(*rolling_line(wrap(x), wrap(y), np.int64(9))))) == right
    with pytest.raises(FitError, match="different indexes"):
        rolling_line(pd.Series(x), pd.Series(y)[::-1], 9)


@pytest.mark.parametrize(
    ("x", "size", "error", "message"),
    [
        ([1, 2, 3], 0, FitError, "size is 0"),
        ([1, 2, 3], 2.0, TypeError, "size is 2.0"),
        ([1, 2], 2, FitError, "equal length"),
        ([1, 2, math.inf], 5, FitError, r"x\[2\] is inf"),
    ],
)
def test_bad_arguments(x, size, error, message):
    with pytest.raises(error, match=message):
        rolling_line(x, [1, 2, 3], size)


def test_the_limit_on_a_common_denominator():
    x = [Fraction(1, 3**12_000)] * 1024 + [Fraction(1, 7**8_000)] * 2
    with pytest.raises(FitError, match="common denominator of x"):
        rolling_line(x, x, 1025)
