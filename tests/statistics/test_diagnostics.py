"""Leverage, studentized residuals, Cook's distance and Durbin–Watson."""

import itertools
import math
import random

import pytest

import lsfit
from helpers.comparing import close
from helpers.reference import Reference, dot, draw, powers
from lsfit import FitError

X, Y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]


def test_anscombes_outlier():
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    y = [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]
    fit = lsfit.fit_line(x, y)
    assert fit.diagnostics(x, y).studentized[2] == pytest.approx(1203, abs=1)
    assert fit.residuals(x, y)[2] < 3 * fit.residual_sd


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("n", [9, 13, 70])
def test_against_leaving_each_point_out(seed, n):
    rng = random.Random(seed)
    kind, degree = ["gaussian", "timestamp", "text", "int"][seed % 4], [1, 2, 1, 1, 3, 8][seed % 6]
    n = max(n, degree + 4)
    x, y = draw(rng, kind, n), draw(rng, "gaussian", n)
    w, intercept = [rng.choice([1, 0.3]) if seed % 3 else 1 for _ in x], seed % 5 > 0
    fit = lsfit.fit_polynomial(x, y, degree, weights=w, fit_intercept=intercept)
    checks, design = fit.diagnostics(x, y, weights=w), powers(x, degree)
    full = Reference(design, y, w, intercept)
    for i in rng.sample(range(n), 2):
        rest = Reference(*[c[:i] + c[i + 1 :] for c in (design, y, w)], intercept)
        t, weight = full.design[i], full.w[i]
        h, h_without = (dot(t, [dot(row, t) for row in r.inverse]) for r in (full, rest))
        miss = full.y[i] - dot(t, rest.estimates)
        shifts = [f - dot(row, rest.estimates) for row, f in zip(full.design, full.fitted)]
        assert checks.leverage[i] == close(weight * h, 1e-10)
        assert checks.studentized[i] ** 2 == close(
            miss**2 / (rest.sse / rest.df * (1 / weight + h_without)), 1e-10
        )
        assert (checks.studentized[i] > 0) == (miss > 0)
        assert checks.cooks_distance[i] == close(
            dot(full.w, shifts, shifts) / len(t) / (full.sse / full.df), 1e-10
        )


def test_dropped_rows_are_nan():
    x, y, w = [0, *X, 9, 9], [None, *Y, 5, None], [1] * 7 + [0, 1]
    checks = lsfit.fit_line(x, y, weights=w, nan_policy="omit").diagnostics(x, y, weights=w)
    clean = lsfit.fit_line(X, Y).diagnostics(X, Y)
    for ours, values in zip(checks[:3], clean):
        assert repr(ours) == repr([math.nan, *values, math.nan, math.nan])
    assert checks.durbin_watson == clean.durbin_watson


@pytest.mark.parametrize("copies", [1, 30])
def test_a_point_of_leverage_1(copies):
    x, y = [8, 8, 8, 8] * copies + [19], [6, 5, 7, 9] * copies + [12]
    checks = lsfit.fit_line(x, y).diagnostics(x, y)
    assert checks.leverage[-1] == 1 and checks.leverage[0] == close(1 / (4 * copies), 1e-10)
    assert math.isnan(checks.studentized[-1]) and math.isnan(checks.cooks_distance[-1])
    perfect = lsfit.fit_line(x, x)
    assert math.isnan(perfect.diagnostics(x, x).durbin_watson) and perfect.aic == -math.inf


def test_other_data_than_those_fitted():
    fit = lsfit.fit_line(X, Y, weights=X)
    for x, y, w in [(X, Y, None), (X, Y[::-1], X), (X[1:], Y[1:], X[1:])]:
        with pytest.raises(FitError, match="not the points that were fitted"):
            fit.diagnostics(x, y, weights=w)


@pytest.mark.parametrize("copies", [1, 10])
def test_cooks_distance_and_studentized_residuals_use_a_known_sigma(copies):
    x, y, sigma = X * copies, Y * copies, [0.5, 2, 4] * 2 * copies
    checks = lsfit.fit_line(x, y, sigma=sigma).diagnostics(x, y, sigma=sigma)
    design, w = powers(x, 1), [s**-2 for s in sigma]
    full, rest = Reference(design, y, w), Reference(design[1:], y[1:], w[1:])
    shifts = [f - dot(row, rest.estimates) for row, f in zip(design, full.fitted)]
    assert checks.cooks_distance[0] == close(
        dot(full.w, shifts, shifts) / 2, 1e-10
    )  # Here s² is 1.
    h = full.w[0] * dot(design[0], [dot(row, design[0]) for row in full.inverse])
    assert checks.studentized[0] ** 2 == close(full.w[0] * full.residuals[0] ** 2 / (1 - h), 1e-10)


def test_durbin_watson_by_its_definition():
    rng = random.Random(1)
    x, y = draw(rng, "timestamp", 50), draw(rng, "gaussian", 50)
    e = Reference(powers(x, 1), y).residuals
    expected = sum((b - a) ** 2 for a, b in itertools.pairwise(e)) / dot(e, e)
    assert lsfit.fit_line(x, y).diagnostics(x, y).durbin_watson == pytest.approx(expected, 1e-10)


def test_studentized_residuals_need_two_degrees_of_freedom():
    """Without (3, 6), the line is y = 1/3 + x, with s² = 2/3, and misses it by 8/3."""
    x, y = [0, 1, 2, 3], [0, 2, 2, 6]
    expected = (8 / 3) / math.sqrt(2 / 3 * (1 + 1 / 3 + 4 / 2))
    assert lsfit.fit_line(x, y).diagnostics(x, y).studentized[3] == close(expected, 1e-10)
    checks = lsfit.fit_line(x[:3], y[:3]).diagnostics(x[:3], y[:3])
    assert all(map(math.isnan, checks.studentized))
    assert checks.cooks_distance == close([2.5, 0.25, 2.5], 1e-10)
