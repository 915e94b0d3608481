"""Each fast way to sum lists equals the definition, at the bounds of its proof."""

import itertools
import math
import random
import sys
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from operator import mul

import pytest

import lsfit
from helpers.reference import KINDS, dot, draw
from lsfit._exact.column import BLOCK
from lsfit._fast import float_sums, packed

pytestmark = pytest.mark.usefixtures("lists_stay_lists", "fast_paths_on")
needs_sumprod = pytest.mark.skipif(sys.version_info < (3, 12), reason="math.sumprod is new in 3.12")


def exact_dot(*columns):
    """As `dot`, but quick: every value is an int or a float, so its denominator is a power of 2."""
    ratios = [[v.as_integer_ratio() for v in column] for column in columns]
    scales = [max(bottom for _, bottom in column) for column in ratios]
    products = itertools.repeat(1)
    for column, scale in zip(ratios, scales):
        products = map(mul, products, [top * (scale // bottom) for top, bottom in column])
    return Fraction(sum(products), math.prod(scales))


def matches_plain(columns, weights=None, degree=1):
    *xs, y = columns
    if len(xs) == 1:
        sums, terms = lsfit.Sums(degree), [xs * k for k in range(degree + 1)]
        sums.extend(xs[0], y, weights)
    else:
        sums, terms = lsfit.Sums(predictors=len(xs)), [[], *[[x] for x in xs]]
        sums.extend(list(zip(*xs)), y, weights)
    w = weights or [1] * len(y)
    matrix = tuple(tuple(exact_dot(w, *a, *b) for b in terms) for a in terms)
    rhs = tuple(exact_dot(w, y, *a) for a in terms)
    has_yy = len(xs) > 1 or sums.sum_yy == exact_dot(w, y, y)
    return has_yy and sums.normal_equations() == (matrix, rhs)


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
def test_a_tiny_row_that_holds_most_of_another_column(seed):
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
        pytest.param(float_sums, "DEPTH", 40, "depth", marks=needs_sumprod),
        pytest.param(float_sums, "DEPTH", 19, "worst rounding", marks=needs_sumprod),
        pytest.param(float_sums, "SMALLEST_NORM", 2.0**-700, "tiny", marks=needs_sumprod),
        pytest.param(float_sums, "LARGEST_NORM", 2.0**600, "huge", marks=needs_sumprod),
        pytest.param(float_sums, "LARGEST_INT_NORM", 2.0**70, "ints", marks=needs_sumprod),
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


@needs_sumprod
def test_sumprod_is_in_use():
    assert float_sums.AVAILABLE


@needs_sumprod
@pytest.mark.parametrize("name", BLOCKS)
def test_the_same_without_sumprod(monkeypatch, name):
    monkeypatch.setattr(float_sums, "AVAILABLE", False)
    assert all(map(matches_plain, BLOCKS[name]()))


def test_the_probe_refuses_a_sumprod_of_two_doubles():
    assert not float_sums.keeps_three_doubles(lambda a, b: math.fsum(u * v for u, v in zip(a, b)))


@needs_sumprod
def test_a_wrong_estimate_changes_nothing(monkeypatch):
    monkeypatch.setattr(float_sums, "dist", lambda a, b: 0.0)
    assert all(map(matches_plain, BLOCKS["depth"]()))


@pytest.mark.parametrize("seed", range(80))
def test_random_shapes_and_data(seed):
    rng = random.Random(seed)
    n = rng.choice([3, 119, 120, 200, 500, BLOCK])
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
]


@pytest.mark.parametrize("odd", ODD_VALUES, ids=lambda v: f"{type(v).__name__} {v!s:.9}")
@pytest.mark.parametrize("kind", ["gaussian", "whole float", "small int"])
@pytest.mark.parametrize("row", [0, 150])
@pytest.mark.parametrize("tiny_row", [None, 0, 150])
def test_one_value_of_another_type(odd, kind, row, tiny_row, recwarn):
    rng = random.Random(3)
    x, y = (draw(rng, kind.removeprefix("small "), 300) for _ in "xy")
    if kind == "small int":
        x, y = [v % 1000 for v in x], [v % 999 for v in y]
    elif tiny_row is not None:
        y[tiny_row] = 1e-30
    x[row] = odd
    with localcontext(Context()) as context:
        sums = lsfit.fit_line(x, y).sums
    assert not recwarn and not any(context.flags.values())
    x, y = ([Fraction(int(v) if isinstance(v, int) else v) for v in c] for c in (x, y))
    assert (sums.sum_x, sums.sum_xx, sums.sum_xy) == (sum(x), dot(x, x), dot(x, y))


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
