"""Gaussian elimination, and the closed form that stands in for it."""

import random
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import dot, draw, inverse
from lsfit.elimination import back_substitute, eliminate
from lsfit.line import solve_line


def test_the_closed_form_equals_elimination():
    rng = random.Random(2)
    for _ in range(200):
        n, x, xx, y, xy = (rng.randint(1, 10**30) for _ in range(5))
        rows = [[n, x, y], [x, xx, xy]]
        determinant = eliminate(rows, symmetric=True)[-1]
        assert solve_line(n, x, y, xx, xy) == (*back_substitute(rows, 2), determinant)


def test_solve_any_square_system():
    rng = random.Random(5)
    singular = 0
    for _ in range(300):
        size = rng.randint(1, 6)
        matrix = [
            [rng.choice([0, 0, -1, 0.5, "0.1", Fraction(2, 3)]) for _ in range(size)]
            for _ in range(size)
        ]
        rhs = draw(rng, "mixture", size)
        if true := inverse(matrix):
            assert lsfit.solve(matrix, rhs) == tuple(dot(row, map(Fraction, rhs)) for row in true)
        else:
            singular += 1
            with pytest.raises(lsfit.SingularError, match="no unique solution"):
                lsfit.solve(matrix, rhs)
    assert 20 < singular < 200
