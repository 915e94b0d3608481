"""An Enclosure gives the answers of the exact number inside it."""

import math
import random
from fractions import Fraction

import pytest

from lsfit._exact.enclosure import Enclosure
from lsfit._exact.ratio import Ratio


@pytest.mark.parametrize("seed", range(30))
def test_the_arithmetic_of_enclosures(seed):
    rng = random.Random(seed)

    def number():
        exact = Fraction(rng.randint(-50, 50), 7)
        low, high = (math.floor(exact * 9) + k * rng.randint(1, 20) for k in (-1, 1))
        return exact, Enclosure(low, high, 9, lambda: Ratio(*exact.as_integer_ratio()))

    (a, x), (b, y), (c, z) = number(), number(), number()
    assert round(abs(x) * y - z) == math.floor(abs(a) * b - c + Fraction(1, 2))
    assert (x < y, x > z, bool(x)) == (a < b, a > c, bool(a))
    assert not c or float((1 - x) / z + Ratio(1, 3) / z) == float((1 - a + Fraction(1, 3)) / c)
    assert repr(float(x / 0)) == repr(math.inf * float(a)) and math.isnan(float(x + Ratio(0, 0)))


def test_equality():
    third, half = (Enclosure(0, 1, 1, lambda k=k: Ratio(1, k)) for k in (3, 2))
    assert third == Ratio(2, 6) and Ratio(2, 6) == third and third * 3 == 1
    assert third + third + third == half + half
    assert third != half and Ratio(1, 2) != third and third != "1/3"


def test_only_the_operand_that_matters_is_refined():
    close_to_one = Enclosure(2**99, 2**99 + 1, 2**99, lambda: pytest.fail("it was refined"))
    zero = Enclosure(-1, 1, 8, lambda: Ratio(0))
    assert float(zero * close_to_one) == float(close_to_one * zero) == 0
    assert float(zero + close_to_one) == float(close_to_one + zero) == 1


def test_a_long_chain_of_refinements():
    def narrowing(bits):
        return Enclosure(-1, 1, 2**bits, lambda: narrowing(bits + 1)) if bits < 3000 else Ratio(0)

    assert not narrowing(0) and float(1 / narrowing(0)) == math.inf
