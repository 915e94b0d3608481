"""The approximate inverse is within its stated error of the true one."""

import random
from fractions import Fraction

import pytest

from helpers.reference import dot, inverse
from lsfit.solution import inverse as module
from lsfit.solution.inverse import approximate_inverse

BITS = 64
ONE = 2**BITS


def random_matrix(seed, size=6):
    """A positive definite matrix with a diagonal near 1, in counts of 2^-BITS."""
    rng = random.Random(seed)
    columns = [[rng.uniform(-1, 1) for _ in range(size + 1)] for _ in range(size)]
    columns = [[Fraction(v / sum(u * u for u in c) ** 0.5) for v in c] for c in columns]
    return [[dot(a, b) * ONE for b in columns] for a in columns]


def rounded_down(matrix):
    return [[entry // 1 for entry in row] for row in matrix]


@pytest.mark.parametrize("seed", range(10))
def test_every_entry_is_within_the_error(seed):
    matrix = random_matrix(seed)
    found = approximate_inverse(rounded_down(matrix), BITS)
    assert found.error < ONE >> 20
    for row, true_row in zip(found.entries, inverse(matrix), strict=True):
        assert all(abs(a - b * ONE**2) <= found.error for a, b in zip(row, true_row))


@pytest.mark.parametrize("seed", range(10))
def test_alpha_allows_for_the_rounding_of_the_matrix(seed, monkeypatch):
    alphas = []
    monkeypatch.setattr(module, "error_bound", lambda alpha, *_: alphas.append(alpha))
    matrix = rounded_down(random_matrix(seed))
    entries = approximate_inverse(matrix, BITS).entries
    for i, row in enumerate(entries):
        # Each true entry may be up to a count above the one given. Take the worst for this row.
        up, down = sum(r for r in row if r > 0), sum(r for r in row if r < 0)
        gaps = [dot(row, column) - ONE**2 * (i == j) for j, column in enumerate(matrix)]
        assert sum(max(abs(gap + up), abs(gap + down)) for gap in gaps) <= alphas[0]


def test_a_singular_matrix_has_no_proof_and_an_indefinite_one_no_inverse():
    assert approximate_inverse([[ONE, ONE], [ONE, ONE]], BITS).error is None
    assert approximate_inverse([[ONE, ONE + 99], [ONE + 99, ONE]], BITS) is None
