"""Fits whose exact values lie a hair from halfway between two floats."""

import math
import random
from fractions import Fraction

import lsfit
from helpers.reference import dot


def fit_through(coefficients, scale=1):
    """A fit that has exactly these coefficients, from x of about this size."""
    x = [Fraction(scale) * k for k in range(len(coefficients))]
    return lsfit.fit_polynomial(x, [value_at(coefficients, v) for v in x], len(coefficients) - 1)


def value_at(coefficients, x):
    return dot(coefficients, [Fraction(x) ** k for k in range(len(coefficients))])


def near_ties(degree, x_size, y_size, offset=0, kind=float):
    """Cases where one prediction, or one residual, is a hair from halfway between two floats."""
    rng = random.Random(degree)
    for case in range(24):
        x = [kind((offset + rng.uniform(-1, 1)) * x_size) for _ in range(64)]
        y = [rng.uniform(-1, 1) * y_size for _ in x]
        coefficients = [
            Fraction(rng.getrandbits(160), 3**100) * Fraction(y_size) / Fraction(x_size) ** k
            for k in range(degree + 1)
        ]
        row, target = rng.randrange(1, 64), rng.uniform(-1, 1) * y_size / 2 ** (case % 12)
        hair = Fraction(rng.choice([-1, 0, 1]), 2**200)
        tie = Fraction(target) + Fraction(math.ulp(target)) * (Fraction(1, 2) + hair)
        coefficients[0] += Fraction(y[row]) * (case % 2) + tie - value_at(coefficients, x[row])
        yield fit_through(coefficients, x_size), coefficients, x, y


CASES = {
    "line": lambda: near_ties(1, 1.0, 1.0),
    "line, far from 0": lambda: near_ties(1, 1e5, 1.0, offset=18_000),
    "line, all but constant x": lambda: near_ties(1, 1.0, 1.0, offset=2.0**50),
    "line, ints": lambda: near_ties(1, 2**45, 1e6, kind=int),
    "line, huge ints": lambda: near_ties(1, 2**58, 1.0, kind=lambda v: int(v) | 1),
    "line, small": lambda: near_ties(1, 2.0**390, 2.0**-390),
    "line, large": lambda: near_ties(1, 2.0**-390, 2.0**390),
    "line, tiny": lambda: near_ties(1, 1.0, 2.0**-1010),
    "line, huge": lambda: near_ties(1, 1.0, 2.0**1020),
    "mean": lambda: near_ties(0, 1.0, 1.0),
    "curve": lambda: near_ties(4, 1.0, 1.0),
    "curve, far from 0": lambda: near_ties(3, 1e5, 1e-9, offset=18_000),
    "curve, tiny": lambda: near_ties(2, 1.0, 2.0**-1015),
    "curve, huge": lambda: near_ties(2, 1.0, 2.0**1023),
}
