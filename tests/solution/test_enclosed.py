"""Large systems are solved within proven bounds, and give the bits of exact elimination."""

import math
import operator
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import Reference, draw
from lsfit._exact.ratio import Ratio
from lsfit.solution import enclosed, inverse, model

FIGURES = """coefficients sse se residual_sd r_squared adjusted_r_squared f_statistic
coefficient_stderr t_values covariance unscaled_covariance""".split()  # noqa: SIM905


def predictors(rng, kind="gaussian", p=16, n=40):
    return [draw(rng, kind, p) for _ in range(n)]


def ordinary(rng):
    return predictors(rng, rng.choice(["gaussian", "wide", "timestamp"])), draw(rng, "wide", 40)


def zero_coefficients(rng):
    half, y = predictors(rng, n=20), draw(rng, "gaussian", 20)
    return half + [[-v for v in row[:5]] + row[5:] for row in half], y + y


def perfect(rng, b=None):
    rows = predictors(rng)
    b = b or [rng.choice([0, 3, Fraction(1, 3 ** rng.choice([1, 99]))]) for _ in range(16)]
    return rows, [sum(map(operator.mul, b, map(Fraction, row))) for row in rows]


def ties(rng):
    hairs = [0, Fraction(1, 2**140), Fraction(-1, 2**270), Fraction(1, 2**600)]
    return perfect(rng, [1 + Fraction(2 * k + 1, 2**53) + rng.choice(hairs) for k in range(16)])


def only_rounding(rng):
    rows, y = perfect(rng)
    return rows, list(map(float, y))


def nearly_collinear(rng):
    gap = 2.0 ** -rng.randint(36, 42)
    return [[*row[1:], row[1] + row[2] + gap * row[0]] for row in predictors(rng)], range(40)


def polynomial(rng):
    offset = rng.choice([0, 5, 1.8e9])
    return [offset + rng.random() for _ in range(rng.choice([10, 25]))], None


CASES = [ordinary, zero_coefficients, perfect, ties, only_rounding, nearly_collinear, polynomial]


def figures(case, seed):
    rng = random.Random(seed)
    x, y = case(rng)
    weights = [rng.choice([1, 2.5]) for _ in x] if seed % 3 == 2 else None
    options = {"weights": weights, "fit_intercept": seed % 4 < 3}
    y = y or draw(rng, "gaussian", len(x))
    fit = (
        lsfit.fit_polynomial(x, y, 9, **options)
        if case is polynomial
        else lsfit.fit_multiple(x, y, **options)
    )
    found = {name: getattr(fit, name) for name in FIGURES}
    found |= {"predict": fit.predict(x), "residuals": fit.residuals(x, y), "str": str(fit)}
    found |= {
        "p": fit.p_values,
        "intervals": (fit.coefficient_intervals(), fit.mean_interval(x[0])),
    }
    return {name: repr(value) for name, value in found.items()} | {"exact": fit.exact_coefficients}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("seed", range(4))
def test_enclosed_figures_equal_exact_ones(case, seed, monkeypatch):
    calls, real = [], enclosed.approximate_inverse
    monkeypatch.setattr(enclosed, "approximate_inverse", lambda *a: calls.append(a) or real(*a))
    found = figures(case, seed)
    assert calls
    monkeypatch.setattr(model, "SHORTEST_ENCLOSED", math.inf)
    assert found == figures(case, seed)


@pytest.mark.parametrize("case", [zero_coefficients, ties])
def test_those_cases_catch_a_dropped_bound(case, monkeypatch):
    right = figures(case, 0)
    monkeypatch.setattr(
        enclosed, "between", lambda low, high, bottom, _: Ratio(low + high, 2 * bottom)
    )
    assert figures(case, 0) != right


def test_they_catch_a_dropped_bound_on_the_inverse(monkeypatch):
    right = [figures(nearly_collinear, seed) for seed in range(3)]
    monkeypatch.setattr(inverse, "error_bound", lambda alpha, norm, bits: 0)
    assert [figures(nearly_collinear, seed) for seed in range(3)] != right


def test_against_fractions():
    rows, y = nearly_collinear(random.Random(1))
    true, fit = Reference([[1, *row] for row in rows], y), lsfit.fit_multiple(rows, y)
    assert fit.coefficients == tuple(map(float, true.coefficients)) and fit.sse == float(true.sse)
    assert fit.unscaled_covariance == tuple(tuple(map(float, row)) for row in true.inverse)


def test_degree_50_of_full_floats():
    rng = random.Random(1)
    x = draw(rng, "gaussian", 80)
    b = [Fraction(rng.getrandbits(200) + 1, 3**126) for _ in range(51)]
    y = [sum(c * Fraction(v) ** k for k, c in enumerate(b)) for v in x]
    shift = [Fraction(k % 7) for k in range(80)]  # both ways, so that the answer stays known
    fit = lsfit.fit_polynomial(
        x + x, [v + s for v, s in zip(y + y, shift + [-s for s in shift])], 50
    )
    assert fit.coefficients == tuple(map(float, b)) and fit.sse == 2 * sum(s * s for s in shift)
    assert "x^50" in str(fit.summary()) and "b50 = " in str(fit.explain())


def test_large_models_that_the_data_do_not_determine():
    rng = random.Random(2)
    rows = predictors(rng, p=130, n=140)
    for change, message in [
        (lambda row: row[3] * 3 + row[99], "'x4', 'x100' and 'x131' are collinear,"),
        (lambda row: row[3], "'x4' and 'x131' are collinear,"),
        (lambda row: 1, "'x131' is constant"),
        (lambda row: 0, "'x131' is all zeros"),
    ]:
        with pytest.raises(lsfit.SingularError, match=message):
            lsfit.fit_multiple([[*row, change(row)] for row in rows], range(140))
    with pytest.raises(lsfit.SingularError, match="51 distinct x values, but the data have 40"):
        lsfit.fit_polynomial(rows[0][:40] * 2, range(80), 50)


def test_a_category_seen_once_needs_no_exact_elimination():
    rng = random.Random(3)
    rows = [[*row, k == 0] for k, row in enumerate(predictors(rng, p=130, n=140))]
    y = draw(rng, "gaussian", 140)
    fit = lsfit.fit_multiple(rows, y)
    checks = fit.diagnostics(rows, y)
    assert (fit.residuals(rows, y)[0], checks.leverage[0]) == (0, 1)
    assert [k for k, t in enumerate(checks.studentized) if math.isnan(t)] == [0]
