"""A Ratio has the arithmetic of a Fraction, and its square root is correctly rounded."""

import math
import operator
import random
from fractions import Fraction

import pytest

from helpers.reference import is_nearest_root
from lsfit._exact.ratio import Ratio, floor_log2, sqrt


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "lt", "gt", "eq"])
def test_arithmetic(name):
    rng, operation = random.Random(name), getattr(operator, name)
    for _ in range(200):
        a, b = ((rng.choice([-4, -2, -1, 1, 2, 6]), rng.choice([-2, 1, 2, 3])) for _ in range(2))
        found = operation(Ratio(*a), Ratio(*b))
        expected = operation(Fraction(*a), Fraction(*b))
        assert (found.fraction() if isinstance(found, Ratio) else found) == expected


def test_floor_log2():
    for top in range(1, 70):
        for bottom in range(1, 70):
            power = Fraction(2) ** floor_log2(top, bottom)
            assert power <= Fraction(top, bottom) < 2 * power


def test_a_ratio_over_zero():
    assert repr([float(Ratio(top, 0)) for top in (1, -1, 0)]) == "[inf, -inf, nan]"


def test_square_roots_are_correctly_rounded():
    rng = random.Random(3)
    for _ in range(3000):
        top, bottom = (rng.getrandbits(rng.choice([8, 60, 300, 2200])) + 1 for _ in range(2))
        assert is_nearest_root(sqrt(Ratio(top, bottom)), Fraction(top, bottom))


def test_square_roots_beside_a_tie():
    rng = random.Random(4)
    for _ in range(300):
        low = math.ldexp(rng.uniform(1, 2), rng.choice([-1070, -1030, -30, 0, 90, 1000]))
        high = math.nextafter(low, math.inf)
        tie = (Fraction(low) + Fraction(high)) / 2
        nudge = Fraction(1, 3**2000)
        for square, expected in [
            (tie**2 - nudge, low),
            (tie**2 + nudge, high),
            (tie**2, float(tie)),
        ]:
            assert sqrt(Ratio(*square.as_integer_ratio())) == expected


def test_equal_ratios_have_equal_roots():
    rng = random.Random(1)
    for _ in range(300):
        top, bottom, common = (rng.getrandbits(rng.randint(1, 200)) + 1 for _ in range(3))
        assert (
            Ratio(top * common, bottom * common).root().fraction()
            == Ratio(top, bottom).root().fraction()
        )


def test_an_undefined_ratio_equals_nothing():
    assert Ratio(10, 2) == 5 and Ratio(0, 0) != 5 and Ratio(-1, 0) != Ratio(1, 0)
