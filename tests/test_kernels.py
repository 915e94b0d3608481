"""Each fast path equals the plain kernel, at the bounds of its proof."""

import math
import random
import sys
from decimal import Context, Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest

import lsfit
from lsfit._column import BLOCK, FLOATS, Column
from lsfit._kernels import block_totals, grid, packed, peeled, plain, presumed, probe, small
from lsfit._shape import shape_of
from reference import KINDS, dot, draw

needs_peeling = pytest.mark.skipif(sys.version_info < (3, 12), reason="math.sumprod is new in 3.12")


def matches_plain(columns, weights=None, degree=1):
    shape = shape_of(degree, None) if len(columns) == 2 else shape_of(1, len(columns) - 1)

    def fast(values):
        return values and Column(list(values), 1 if type(values[0]) is int else FLOATS)

    def exact(values):
        return values and Column.from_ratios([v.as_integer_ratio() for v in values], "")

    true = plain.totals(shape, exact(weights), list(map(exact, columns)))
    if not weights and shape.degree == 1:
        given = list(map(list, columns))
        unread = presumed.totals(shape, given)
        if unread != true if unread else given != columns:
            return False
    return block_totals(shape, fast(weights), list(map(fast, columns))) == true


def full(rng, exponent):
    """A float in [2^exponent, 2^(exponent + 1)) whose last bit is set."""
    return math.ldexp(rng.getrandbits(52) | 2**52 | 1, exponent - 52)


def two_levels(rng, top, drop):
    """Large values, among a few that are `drop` binades lower and so set the grid."""
    signs = rng.choice([[1], [1, -1]])
    return [rng.choice(signs) * full(rng, top - drop * (rng.random() < 0.02)) for _ in range(BLOCK)]


def float_blocks(tops, drops):
    rng = random.Random(1)
    for top in tops:
        for drop in drops:
            yield [two_levels(rng, top, drop), two_levels(rng, top, drop)]


def int_blocks(sizes):
    rng = random.Random(2)
    for bits in sizes:
        for sign in (1, -1):
            x, y = ([2**bits - 1 - rng.getrandbits(bits // 2) for _ in range(BLOCK)] for _ in "xy")
            yield [x, [sign * v for v in y]]
            yield [x, two_levels(rng, 0, 3)]
            yield [two_levels(rng, 70, 10), y]
            yield [x, y[::-1], [-v for v in x], y]


def rounding_one_way(norm_bits):
    """Integers whose squares round the first and second of sumprod's doubles as far as they can.

    One value makes up the norm. The rest are chosen so that every rounding error has one sign.
    """
    rng = random.Random(norm_bits)
    values = [int(0.998 * 2**norm_bits)]
    hi = int(float(values[0] ** 2))
    lo = values[0] ** 2 - hi
    ulp = int(math.ulp(hi))

    def step(value):
        product = int(float(value * value))
        new_hi = int(float(hi + product))
        part = int(float(lo + value * value - product))
        new_lo = int(float(part + hi + product - new_hi))
        return hi + lo + value * value - new_hi - new_lo, new_hi, new_lo, value

    while len(values) < BLOCK:
        squares = [(2**106 // ulp - rng.randrange(1, 2**12)) * ulp + ulp * 0.499 for _ in range(30)]
        _, hi, lo, value = max(step(math.isqrt(int(square)) | 1) for square in squares)
        values.append(value)
    return [math.ldexp(value, -60) for value in values]


def unlike_norms():
    rng = random.Random(4)
    for bits in [*range(9, 15), 20, 25, 30, 40]:
        yield [two_levels(rng, 0, 12), two_levels(rng, bits, 12)]


BLOCKS = {
    "worst rounding": lambda: ([rounding_one_way(bits)] * 2 for bits in (70, 71)),
    "unlike norms": unlike_norms,
    "depth": lambda: float_blocks(
        [0, 7, -300, 300], [*range(8, 15), 20, 26, 30, 33, 34, 35, 36, 60, 300]
    ),
    "tiny": lambda: float_blocks(
        [-1060, -1022, -906, -904, -600, -500, -480, -474, -473, -472, -460], [0, 11]
    ),
    "huge": lambda: float_blocks([53, 69, 490, 494, 495, 505, 510, 990, 1015, 1023], [0, 11]),
    "ints": lambda: int_blocks([1, 8, *range(16, 26), 31, 45, 46, 47, 48, 53, 56, 64, 1000, 1100]),
}


@pytest.mark.parametrize("name", BLOCKS)
def test_fast_paths_at_their_bounds(name):
    assert all(map(matches_plain, BLOCKS[name]()))
    assert all(matches_plain(columns, degree=2) for columns in BLOCKS[name]())


@pytest.mark.parametrize("seed", range(20))
def test_a_stray_row_that_holds_most_of_another_column(seed):
    rng = random.Random(seed)
    x, y = (
        two_levels(rng, 0, 1),
        [rng.choice([0.0, 0.0, seed % 2 * full(rng, -9)]) for _ in range(BLOCK)],
    )
    x[5], y[5] = full(rng, -80), full(rng, rng.randint(-9, 7))
    assert matches_plain([x, y]) and matches_plain([y, x])


@pytest.mark.parametrize(
    ("module", "bound", "loose", "name"),
    [
        pytest.param(peeled, "DEPTH", 40, "depth", marks=needs_peeling),
        pytest.param(peeled, "DEPTH", 19, "worst rounding", marks=needs_peeling),
        pytest.param(peeled, "NORM_RATIO", 2.0**50, "unlike norms", marks=needs_peeling),
        pytest.param(peeled, "SMALLEST_NORM", 2.0**-700, "tiny", marks=needs_peeling),
        pytest.param(peeled, "LARGEST_NORM", 2.0**600, "huge", marks=needs_peeling),
        pytest.param(peeled, "LARGEST_INT_NORM", 2.0**70, "ints", marks=needs_peeling),
        (small, "LARGEST_NORM", 2.0**30, "ints"),
        (packed, "SPARE_BITS", -6, "ints"),
    ],
)
def test_those_blocks_catch_a_loosened_bound(monkeypatch, module, bound, loose, name):
    monkeypatch.setattr(module, bound, loose)
    try:
        caught = not all(map(matches_plain, BLOCKS[name]()))
    except (OverflowError, ValueError):
        caught = True
    assert caught


@needs_peeling
def test_peeling_is_in_use():
    assert peeled.AVAILABLE


@needs_peeling
@pytest.mark.parametrize("name", BLOCKS)
def test_the_same_without_peeling(monkeypatch, name):
    monkeypatch.setattr(peeled, "AVAILABLE", False)
    assert all(map(matches_plain, BLOCKS[name]()))


def test_the_probe_refuses_a_sumprod_of_two_doubles():
    assert not probe.can_peel(lambda a, b: math.fsum(u * v for u, v in zip(a, b)))


@needs_peeling
def test_the_probe_refuses_a_sumprod_that_converts_other_types():
    assert not probe.can_peel(lambda a, b: math.sumprod(map(float, a), map(float, b)))


@pytest.mark.parametrize("seed", range(80))
def test_random_shapes_and_data(seed):
    rng = random.Random(seed)
    n = rng.choice([3, 49, 50, 80, 127, 128, 200, BLOCK])
    kinds = [
        "gaussian",
        "two-decimal",
        "timestamp",
        "wide",
        "sparse",
        "int",
        "big int",
        "subnormal",
        "whole float",
    ]
    columns = [draw(rng, rng.choice(kinds), n) for _ in range(rng.choice([2, 2, 2, 3, 5, 14]))]
    weights = [abs(v) for v in draw(rng, rng.choice(kinds), n)] if seed % 3 == 0 else None
    for column in [*columns, weights]:
        if column and type(column[0]) is float and rng.random() < 0.4:
            column[rng.randrange(n)] = rng.choice([0.0, 5e-324, 1e-30, 1e30])
    assert matches_plain(columns, weights, degree=rng.choice([1, 1, 2, 3, 6]))


def test_only_the_tiny_value_is_set_aside():
    values = [0.0, 1.5] * 400 + [1e-300, 2.25]
    assert grid.split([Column(values, FLOATS)], 17) == ([52], [[1e-300]])
    assert values == [0.0, 1.5] * 400 + [2.25]


@pytest.mark.parametrize("count", [0, 1, 16, 17, 40])
@pytest.mark.parametrize("top", [-40, 0, 5, 11, 300])
def test_the_split_keeps_exactly_what_its_proof_allows(count, top):
    rng = random.Random(count)
    values = [full(rng, top) for _ in range(1000)]
    cutoff = math.frexp(1.001 * math.hypot(*values[count:]))[1] - 17
    values[:count] = strays = [-full(rng, cutoff - 1) for _ in range(count)]
    values[500] = full(rng, cutoff)  # the finest value that may stay
    (exponent,), rows = grid.split([Column(values, FLOATS)], 17)
    assert (exponent, [value for (value,) in reversed(rows)]) == (52 - cutoff, strays)


class Lying(float):
    def __mul__(self, other):
        return 0.0

    __rmul__ = __add__ = __radd__ = __mul__


class Counter(int):
    pass


class Wrapping(int):
    def __add__(self, other):
        return (int(self) + other) % 2**8

    __radd__ = __mul__ = __rmul__ = __add__


class Cents(int):
    __slots__ = ()

    def __float__(self):
        return int(self) / 100


class Refusing(int):
    def __radd__(self, other):
        raise RuntimeError


ODD_VALUES = [
    *[Lying(0.1), Counter(7), Wrapping(7), Cents(700), Refusing(7)],
    *[True, 3, 0, 0.5, 2**53 + 1, 10**400],
    *[Fraction(1, 3), Fraction(1, 3**30), Fraction(1, 3**700), Decimal("0.1234567891"), "0.1"],
    *[np.float64(0.1), np.float32(0.1), np.int8(100), np.uint64(7), np.int64(2**63 - 1), np.True_],
]


@pytest.mark.parametrize("odd", ODD_VALUES, ids=lambda v: f"{type(v).__name__} {v!s:.9}")
@pytest.mark.parametrize("kind", ["gaussian", "whole float", "small int"])
@pytest.mark.parametrize("row", [0, 1, 150, 299])
@pytest.mark.parametrize("stray", [None, 0, 150])
def test_one_value_of_another_type(odd, kind, row, stray, recwarn):
    rng = random.Random(3)
    x, y = (draw(rng, kind.removeprefix("small "), 300) for _ in "xy")
    if kind == "small int":
        x, y = [v % 1000 for v in x], [v % 999 for v in y]
    elif stray is not None:
        y[stray] = 1e-30
    x[row] = odd
    with localcontext(Context()) as context:
        sums = lsfit.fit_line(x, y).sums
    assert not recwarn and not any(context.flags.values())
    x[row] = odd.item() if isinstance(odd, np.generic) else odd
    x, y = ([Fraction(int(v) if isinstance(v, int) else v) for v in c] for c in (x, y))
    assert (sums.sum_x, sums.sum_xx, sums.sum_xy) == (sum(x), dot(x, x), dot(x, y))


@pytest.mark.parametrize(
    "draw_one",
    [lambda rng: rng.randrange(10**5), pytest.param(random.Random.random, marks=needs_peeling)],
)
def test_ordinary_blocks_are_never_read(draw_one):
    rng = random.Random(5)
    assert presumed.totals(shape_of(1, None), [[draw_one(rng) for _ in range(BLOCK)] for _ in "xy"])


@pytest.mark.parametrize("missing", [None, math.nan, np.float64("nan"), np.ma.masked, ""])
@pytest.mark.parametrize("kind", [int, float])
def test_one_missing_value_that_the_sample_skips(missing, kind, recwarn):
    x = [kind(v) for v in range(300)]
    y = [*x[:7], missing, *x[8:]]
    with pytest.raises(lsfit.FitError, match=r"y\[7\] is missing"):
        lsfit.fit_line(x, y)
    assert lsfit.fit_line(x, y, nan_policy="omit").sums.sum_xy == dot(x, x) - 49
    assert not recwarn


def test_fractions_among_ints_are_not_added_up():
    added = []

    class Watched(Fraction):  # long ones take minutes to add, and must be refused at once
        def __radd__(self, other):
            added.append(other)

    assert lsfit.fit_line([0, Watched(1, 3), *range(98)], range(100)).n == 100
    assert not added


@pytest.mark.parametrize("kind", KINDS)
def test_the_plain_kernel_is_the_definition(kind):
    rng = random.Random(kind)
    x, y = draw(rng, kind, 20), draw(rng, kind, 20)
    w = [rng.random() for _ in x]
    sums = lsfit.Sums(3)
    sums.extend(x, y, w)
    for i, j in [*[(i, 0) for i in range(7)], *[(i, 1) for i in range(4)], (0, 2)]:
        terms = [Fraction(c) * Fraction(a) ** i * Fraction(b) ** j for c, a, b in zip(w, x, y)]
        assert sums.total(i, j) == sum(terms)
