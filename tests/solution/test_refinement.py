"""Ties and exact zeros in large models are settled exactly, and without exact elimination."""

import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.designs import design, every_figure, random_choices
from helpers.reference import Reference, dot, draw
from lsfit.solution import enclosed, model, refinement


@pytest.fixture
def no_elimination(monkeypatch):
    class Forbidden(enclosed.ExactSolution):
        def __init__(self, *_):
            pytest.fail("exact elimination was used")

    monkeypatch.setattr(enclosed, "ExactSolution", Forbidden)
    monkeypatch.setattr(enclosed, "elimination_work", lambda rows: math.inf)
    monkeypatch.setattr(refinement, "elimination_work", lambda rows: math.inf)


def weights_of(options, n):
    """Each point's weight. That of a σ is 1/σ², rounded to a float."""
    sigma = options.get("sigma", 1)
    sigmas = sigma if isinstance(sigma, list) else [sigma] * n
    return options.get("weights") or [float(1 / Fraction(s) ** 2) for s in sigmas]


def is_tie(value):
    nearest = float(value)
    other = math.nextafter(nearest, math.inf if value > nearest else -math.inf)
    return 2 * value == Fraction(nearest) + Fraction(other)


@pytest.mark.parametrize("seed", range(40))
def test_designs_against_fractions(seed, no_elimination):
    rows, y, options = design(seed, 12, *random_choices(random.Random(seed)))
    intercept = options["fit_intercept"]
    true = Reference([[1, *row] for row in rows], y, weights_of(options, len(y)), intercept)
    fit, first = lsfit.fit_multiple(rows, y, **options), 0 if intercept else 1
    assert fit.coefficients == tuple(map(float, true.coefficients))
    assert fit.predict(rows) == list(map(float, true.fitted))
    assert fit.residuals(rows, y) == list(map(float, true.residuals))
    assert fit.sse == float(true.sse)
    s2 = 1 if "sigma" in options else true.sse / true.df
    for found, row in zip(fit.covariance[first:], true.inverse, strict=True):
        assert repr(found[first:]) == repr(tuple(float(s2 * entry) for entry in row))


@pytest.mark.parametrize("seed", range(40, 80))
def test_designs_give_every_bit_of_exact_elimination(seed, no_elimination, monkeypatch):
    data = design(seed, 16, *random_choices(random.Random(seed)))
    found = repr([*every_figure(*data)])
    monkeypatch.setattr(model, "SHORTEST_ENCLOSED", math.inf)
    assert found == repr([*every_figure(*data)])


def test_group_means_that_lie_on_ties(no_elimination):
    rows, y, options = design(0, 200, "one-way", True, "one sigma", "Gaussian y", False)
    means = [sum(map(Fraction, y[k : k + 4])) / 4 for k in range(0, 800, 4)]
    assert sum(map(is_tie, means)) > 20
    assert lsfit.fit_multiple(rows, y, **options).coefficients == (0, *map(float, means))


def test_the_covariance_of_weighted_group_means(no_elimination):
    rows, y, options = design(0, 170, "one-way", False, "weights", "Gaussian y", False)
    groups = [[k for k, dummy in enumerate(column) if dummy] for column in zip(*rows)]
    w, y_exact = [*map(Fraction, options["weights"])], [*map(Fraction, y)]
    totals = [sum(w[k] for k in group) for group in groups]
    means = [sum(w[k] * y_exact[k] for k in g) / total for g, total in zip(groups, totals)]
    sse = sum(sum(w[k] * (y_exact[k] - m) ** 2 for k in g) for g, m in zip(groups, means))
    s2 = sse / (len(y) - 170)
    covariance = lsfit.fit_multiple(rows, y, **options).covariance
    for k, total in enumerate(totals, 1):
        assert covariance[k] == (*[0] * k, float(s2 / total), *[0] * (170 - k))


def test_the_covariance_of_orthogonal_columns(no_elimination):
    rows = [[0.1 * (-1) ** (i & j).bit_count() for j in range(1, 151)] for i in range(256)]
    fit = lsfit.fit_multiple(rows, draw(random.Random(1), "gaussian", 256), sigma=1)
    variances = [1 / 256, *[float(1 / (256 * Fraction(0.1) ** 2))] * 150]
    for k, variance in enumerate(variances):
        assert fit.covariance[k] == (*[0] * k, variance, *[0] * (150 - k))


def test_a_constant_y_beside_many_predictors(no_elimination):
    rng = random.Random(1)
    fit = lsfit.fit_multiple([draw(rng, "gaussian", 130) for _ in range(140)], [1e-4] * 140)
    assert repr(fit) == "<Fit y = 0.0001, n=140>"
    assert fit.exact_coefficients == (Fraction(1e-4), *[0] * 130)


@pytest.mark.parametrize("elimination_work", [0, math.inf])
def test_a_tie_that_only_long_fractions_show(elimination_work, no_elimination, monkeypatch):
    monkeypatch.setattr(refinement, "elimination_work", lambda rows: elimination_work)
    rng = random.Random(2)
    rows, y = [draw(rng, "gaussian", 9) for _ in range(20)], draw(rng, "gaussian", 20)
    slope = Reference([[1, *row] for row in rows], y).coefficients[1]
    for tie, even in [(1 + Fraction(1, 2**53), 1), (1 + Fraction(3, 2**53), 1 + 2**-51)]:
        for hair, expected in [(0, even), (Fraction(1, 2**3000), None)]:
            # This moves the first slope alone, so the other coefficients stay long fractions.
            moved = [Fraction(v) + (tie + hair - slope) * Fraction(r[0]) for v, r in zip(y, rows)]
            assert lsfit.fit_multiple(rows, moved).coefficients[1] == (
                expected or float(tie + hair)
            )


def test_a_guess_that_is_only_close_is_rejected(no_elimination):
    rng = random.Random(3)
    rows = [draw(rng, "gaussian", 7) for _ in range(12)]
    y = [dot(map(Fraction, row), range(7)) for row in rows]
    pull = Reference([[1, *row] for row in rows], [1] + [0] * 11).coefficients
    for hair in [Fraction(1, 2**bits) for bits in range(40, 400, 20)]:
        expected = [float(b + hair * k) for b, k in zip([0, *range(7)], pull)]
        assert lsfit.fit_multiple(rows, [y[0] + hair, *y[1:]]).coefficients == tuple(expected)


def test_refinement_stops_at_the_limit_of_work(monkeypatch):
    rng = random.Random(4)
    rows, y = [draw(rng, "gaussian", 130) for _ in range(140)], draw(rng, "gaussian", 140)
    solution = lsfit.fit_multiple(rows, y)._analysis.solution
    monkeypatch.setattr(refinement, "MAX_WORK", 1e7)
    with pytest.raises(lsfit.FitError, match="limit of work"):
        solution.coefficient(1).exactly()


def test_an_sse_of_zero_needs_no_exact_solution(monkeypatch):
    rng = random.Random(5)
    rows, y = [draw(rng, "gaussian", 130) for _ in range(131)], draw(rng, "gaussian", 131)
    monkeypatch.setattr(refinement, "MAX_WORK", 1e8)  # The exact one would take 10 times this.
    fit = lsfit.fit_multiple(rows * 2, y * 2)
    assert (repr(fit.sse), fit.r_squared) == ("0.0", 1)
