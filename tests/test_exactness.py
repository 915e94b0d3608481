"""Every figure is the float nearest to that of a plain Fraction solution."""

import random
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import KINDS, Reference, dot, draw, is_nearest_root, nearest, powers

pytestmark = pytest.mark.usefixtures("lists_stay_lists")


def assert_same(fit, true, x, y, intercept):
    assert fit.exact_coefficients == true.coefficients
    assert fit.coefficients == tuple(map(nearest, true.coefficients))
    assert fit.predict(x) == [fit(v) for v in x] == list(map(nearest, true.fitted))
    assert fit.residuals(x, y) == list(map(nearest, true.residuals))
    assert fit.sse == fit.sums.sse(true.coefficients) == nearest(true.sse)
    assert is_nearest_root(fit.se, true.sse / sum(true.w))
    s2 = true.sse / true.df
    assert is_nearest_root(fit.residual_sd, s2)
    first = 0 if intercept else 1
    for k, row in enumerate(true.inverse):
        assert fit.unscaled_covariance[first + k][first:] == tuple(map(nearest, row))
        assert fit.covariance[first + k][first:] == tuple(nearest(s2 * v) for v in row)
        assert is_nearest_root(fit.coefficient_stderr[first + k], s2 * row[k])
        if s2:
            t, estimate = fit.t_values[first + k], true.estimates[k]
            assert is_nearest_root(t, estimate**2 / (s2 * row[k]))
            assert not t or (t < 0) == (estimate < 0)
    terms = len(true.coefficients) - 1
    if s2 and terms:
        assert fit.r_squared == nearest(1 - true.sse / true.tss)
        assert fit.adjusted_r_squared == nearest(1 - s2 / (true.tss / (true.df + terms)))
        assert fit.f_statistic == nearest((true.tss - true.sse) / terms / s2)


def draw_weights(rng, n):
    if rng.random() < 0.5:
        return None
    weights = draw(rng, rng.choice(["gaussian", "int", "wide", "fraction"]), n)
    return [abs(w) or 1 for w in weights]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("degree", range(4))
def test_polynomials(kind, degree):
    rng = random.Random(f"{kind} {degree}")
    for n in (7, 10, 90 if degree < 3 else 8):
        x, y = draw(rng, kind, n), draw(rng, rng.choice(list(KINDS)), n)
        if kind == "any float":  # beside 1e300, values below 1 differ only by rounding
            x[:4] = [k * 2.0**1020 for k in (-3, 1, 2, 5)]
        weights, intercept = draw_weights(rng, n), not degree or rng.random() < 0.7
        true = Reference(powers(x, degree), y, weights, intercept)
        if true.inverse is None:
            with pytest.raises(lsfit.SingularError):
                lsfit.fit_polynomial(x, y, degree, weights=weights, fit_intercept=intercept)
            continue
        fit = lsfit.fit_polynomial(x, y, degree, weights=weights, fit_intercept=intercept)
        assert_same(fit, true, x, y, intercept)
        xx, xy, yy = true.centred(x, x), true.centred(x, y), true.centred(y, y)
        assert (fit.mean_x, fit.mean_y) == (nearest(true.mean(x)), nearest(true.mean(y)))
        assert is_nearest_root(fit.pstdev_x, xx / sum(true.w))
        assert is_nearest_root(fit.pstdev_y, yy / sum(true.w))
        if xx and yy:
            assert is_nearest_root(fit.r, xy * xy / (xx * yy))
            assert not fit.r or (fit.r < 0) == (xy < 0)


@pytest.mark.parametrize("seed", range(24))
def test_several_predictors(seed):
    rng = random.Random(seed)
    n = rng.choice([12, 90])
    kinds = rng.choices(
        ["gaussian", "two-decimal", "timestamp", "int", "big int", "text"], k=1 + seed % 6
    )
    rows = list(zip(*[draw(rng, kind, n) for kind in kinds]))
    y = draw(rng, rng.choice(list(KINDS)), n)
    weights, intercept = draw_weights(rng, n), rng.random() < 0.7
    fit = lsfit.fit_multiple(rows, y, weights=weights, fit_intercept=intercept)
    assert_same(
        fit, Reference([[1, *row] for row in rows], y, weights, intercept), rows, y, intercept
    )


@pytest.mark.parametrize("noise", [0, Fraction(1, 2**100), 1])
def test_predictions_from_long_coefficients(noise):
    # Residuals of zero, or nearly, are the ones that shortened coefficients cannot settle.
    rng = random.Random(1)
    x = draw(rng, "gaussian", 14)
    y = [Fraction(v) ** 7 / 3 + noise * rng.randint(-9, 9) for v in x]
    assert_same(lsfit.fit_polynomial(x, y, 7), Reference(powers(x, 7), y), x, y, True)


@pytest.mark.parametrize("kind", KINDS)
def test_order_and_chunking_do_not_matter(kind):
    rng = random.Random(kind)
    points = list(zip(draw(rng, kind, 2100), draw(rng, "gaussian", 2100)))
    whole = lsfit.fit_line(*zip(*points))
    rng.shuffle(points)
    sums = lsfit.Sums()
    for start in range(0, len(points), 300):
        sums.extend(*zip(*points[start : start + 299]))
        sums.add(*points[start + 299])
    assert sums == whole.sums
    assert sums.sum_xy == dot(*[map(Fraction, column) for column in zip(*points)])
    assert lsfit.fit_sums(sums).coefficients == whole.coefficients


def test_one_tiny_x_among_the_predictions():
    x, y = draw(random.Random(1), "gaussian", 9), range(9)
    new = [*x, 1e-300, *x, "1e-999", *x]
    true = Reference(powers(x, 4), y).coefficients
    assert lsfit.fit_polynomial(x, y, 4).predict(new) == [
        float(dot(true, t)) for t in powers(new, 4)
    ]


def test_intervals_do_not_depend_on_how_the_sums_were_built():
    x, y = ["1", "2", "3", "4"], ["5.40", "6.80", "6.00", "1.00"]
    sums = lsfit.Sums()
    for point in zip(x, y):
        sums.add(*point)
    assert lsfit.fit_sums(sums).mean_interval(2) == lsfit.fit_line(x, y).mean_interval(2)
