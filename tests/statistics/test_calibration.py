"""From a reading back to its x."""

import math
import random
import statistics

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import Reference, dot, powers
from helpers.shared_data import curve_case
from lsfit import FitError

X, Y = [1, 2, 3, 4, 5, 6], [2.1, 3.9, 6.4, 7.8, 10.3, 11.7]
W = [8, 4, 2, 1, 0.5, 0.25]


def test_the_textbook_standard_error_of_x():
    slope, intercept = statistics.linear_regression(X, Y)
    s = math.sqrt(sum((b - intercept - slope * a) ** 2 for a, b in zip(X, Y)) / 4)
    expected = (
        s / slope * math.sqrt(1 / 3 + 1 / 6 + (9 - statistics.mean(Y)) ** 2 / slope**2 / 17.5)
    )
    unknown = lsfit.fit_line(X, Y).x_for(9, replicates=3)
    assert [unknown.value, unknown.stderr] == close([(9 - intercept) / slope, expected])


@pytest.mark.parametrize("reading", [-20, 3, 7, 30])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("sign", [1, -1])
def test_fiellers_ends_are_where_the_prediction_band_meets_the_reading(reading, intercept, sign):
    np, sm = need("numpy"), need("statsmodels.api")
    x = [sign * v for v in X]
    fit = lsfit.fit_line(x, Y, weights=W, fit_intercept=intercept)
    ends = fit.x_for(reading, 0.9, weight=1.5, replicates=2).interval
    peer = sm.WLS(Y, sm.add_constant(x) if intercept else x, weights=W).fit()
    design = [[1, end] if intercept else [end] for end in ends[::sign]]
    band = peer.get_prediction(np.array(design), weights=3).conf_int(obs=True, alpha=0.1)
    assert [band[0][1], band[1][0]] == close([reading, reading])


@pytest.mark.parametrize("weighted", [False, True])
def test_the_interval_covers_the_true_x_at_its_nominal_rate(weighted):
    rng = random.Random(1)
    trials, hits, true_x = 2000, 0, 4.5

    def sigma(x):
        return 0.15 * x if weighted else 0.6

    for _ in range(trials):
        y = [rng.gauss(1 + 2 * x, sigma(x)) for x in X]
        fit = lsfit.fit_line(X, y, weights=[1 / x**2 for x in X] if weighted else None)
        reading = statistics.fmean(rng.gauss(1 + 2 * true_x, sigma(true_x)) for _ in range(2))
        low, high = fit.x_for(
            reading, 0.9, replicates=2, weight=true_x**-2 if weighted else None
        ).interval
        hits += low <= true_x <= high
    assert hits / trials == pytest.approx(0.9, abs=0.02)  # three standard errors


def test_calibration_that_the_data_leave_open():
    flat = lsfit.fit_line([1, 2, 3], [1, 2, 1]).x_for(5)
    assert math.isnan(flat.value) and flat.interval == (-math.inf, math.inf)
    weak = lsfit.fit_line([1, 2, 3], [1, 3, 2])
    assert weak.x_for(3) == weak.x_for(3, replicates=1)
    assert weak.x_for(3).interval == (-math.inf, math.inf)
    two_points = lsfit.fit_line([1, 2], [3, 5]).x_for(9)
    assert two_points.value == 4 and all(map(math.isnan, [two_points.stderr, *two_points.interval]))
    assert math.isnan(lsfit.fit_line(X, Y).x_for(None).value)


def test_the_whisky_is_read_backwards():
    case, true = curve_case("quadratic_inverse_whisky")
    fit = lsfit.fit_polynomial(case["x"], case["y"], 2)
    value, stderr, ends = fit.x_for(case["y0"], case["level"])
    assert [*fit.coefficients, value, stderr, *ends] == close(
        [*true["coef"], true["x"], true["wald_se"], *true["inversion_interval"]]
    )


@pytest.mark.parametrize("offset", [0, 18 * 10**8])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_quadratic_read_backwards(offset, sign):
    fit = lsfit.fit_polynomial([offset + sign * k for k in range(5)], [0, 10, 18, 25, 29], 2)
    value, _, ends = fit.x_for(20)
    assert value == pytest.approx(offset + sign * 2.246475042, rel=2e-16, abs=1e-9)
    low, high = ends[::sign]
    bands = [fit.prediction_interval(low).high, fit.prediction_interval(high).low]
    assert bands == close([20, 20], 1e-6 if offset else 1e-12)
    assert math.isnan(fit.x_for(99).value)
    assert fit.x_for(32).interval[::sign][1] == sign * math.inf  # the vertex comes first


@pytest.mark.parametrize("unit", [1e-20, 1e20])
def test_a_quadratic_read_backwards_in_any_unit_of_x(unit):
    fit = lsfit.fit_polynomial([k * unit for k in range(5)], [0, 10, 18, 25, 29], 2)
    low, high = fit.x_for(20).interval
    bands = [fit.prediction_interval(low).high, fit.prediction_interval(high).low]
    assert bands == close([20, 20], 1e-12)


def test_the_ends_of_reading_a_quadratic():
    perfect = lsfit.fit_polynomial([1, 2, 3, 4], [1, 4, 9, 16], 2)
    assert perfect.x_for(2) == (math.sqrt(2), 0, (math.sqrt(2), math.sqrt(2)))
    assert lsfit.fit_polynomial([1, 2, 3, 4], [3, 5, 7, 9], 2).x_for(1).value == 0
    three = lsfit.fit_polynomial([1, 2, 3], [1, 4, 9], 2, sigma=1).x_for(0)
    assert (three.value, three.stderr, three.interval.low) == (0, math.inf, -math.inf)
    assert math.isnan(lsfit.fit_polynomial([-1, 0, 1], [1, 0, 1], 2).x_for(1).value)  # no branch
    for degree in (0, 3):
        with pytest.raises(FitError, match="a line or a quadratic"):
            lsfit.fit_polynomial(X, Y, degree).x_for(1)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("known", [True, False])
def test_intervals_cover_at_their_nominal_rate(degree, known):
    rng, trials, hits = random.Random(1), 1000, [0, 0, 0]
    options = {"sigma": 0.4} if known else {}

    def read(x):
        return rng.gauss(1 + 3 * x - 0.15 * (degree - 1) * x * x, 0.4)

    for _ in range(trials):
        fit = lsfit.fit_polynomial(X, list(map(read, X)), degree, **options)
        checks = [
            (3, fit.coefficient_intervals(0.9)[1]),
            (read(5), fit.prediction_interval(5, 0.9)),
            (2.5, fit.x_for(read(2.5), 0.9).interval),
        ]
        hits = [count + (low <= true <= high) for count, (true, (low, high)) in zip(hits, checks)]
    assert [count / trials for count in hits] == pytest.approx([0.9] * 3, abs=0.03)


@pytest.mark.parametrize("degree", [1, 2])
def test_a_y_that_is_known_exactly(degree):
    fit = lsfit.fit_polynomial(X, Y, degree, weights=W)  # It then needs no weight.
    value, stderr, (low, high) = fit.x_for(5, replicates=math.inf)
    true = Reference(powers(X, degree), Y, W)
    (t,), b = powers([value], degree), true.coefficients
    variance = dot(t, [dot(row, t) for row in true.inverse]) * true.sse / true.df
    assert stderr == close(math.sqrt(variance) / (b[1] + 2 * (degree - 1) * b[-1] * value))
    assert [fit.mean_interval(low).high, fit(value), fit.mean_interval(high).low] == close([5] * 3)


def test_the_origin_of_a_line_through_it_is_known_exactly():
    assert lsfit.fit_line(X, Y, intercept=0).x_for(0, replicates=math.inf) == (0, 0, (0, 0))
    with pytest.raises(TypeError, match=r"replicates is 2\.5"):
        lsfit.fit_line(X, Y).x_for(1, replicates=2.5)
