"""The bands of many rows, against statsmodels, against Fractions, and against single intervals."""

import math
import random
import sys
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import Reference, dot, draw, powers
from lsfit import FitError

LARGEST = sys.float_info.max
X, Y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]


def agrees(band, intervals):
    """Whether each end is the interval's, to 1e-10 of the width or a rounding of the ends."""
    for *ours, (low, high) in zip(*band, intervals, strict=True):
        for found, end in zip(ours, (low, high)):
            finite = [max(-LARGEST, min(v, LARGEST)) for v in (low, high)]
            slack = 1e-10 * max(finite) - 1e-10 * min(finite) + 3 * max(map(math.ulp, finite))
            if repr(found) != repr(end) and not abs(found - end) <= slack:
                return False
    return True


@pytest.mark.parametrize("p", [1, 3, 12])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_beside_statsmodels(p, weighted, intercept):
    np, sm = need("numpy"), need("statsmodels.api")
    g = np.random.default_rng(p)
    rows, new, y = g.normal(size=(50, p)), g.normal(size=(900, p)), g.normal(size=50)
    w, new_w = (g.uniform(0.2, 5, n) if weighted else None for n in (50, 900))
    design = sm.add_constant if intercept else np.asarray
    fit = lsfit.fit_multiple(rows, y, weights=w, fit_intercept=intercept)
    peer = sm.WLS(y, design(rows), w if weighted else 1.0).fit()
    peer = peer.get_prediction(design(new), weights=new_w)
    for band, obs in [
        (fit.mean_band(new, 0.9), False),
        (fit.prediction_band(new, 0.9, weights=new_w), True),
    ]:
        assert np.allclose(np.transpose(band), peer.conf_int(obs, 0.1), rtol=0, atol=1e-11)


@pytest.mark.parametrize("degree", [1, 2, 7])
def test_unix_times_against_fractions(degree):
    rng, stats = random.Random(degree), need("scipy.stats")
    x, y, new = draw(rng, "timestamp", 20), draw(rng, "gaussian", 20), draw(rng, "timestamp", 30)
    fit, true = lsfit.fit_polynomial(x, y, degree), Reference(powers(x, degree), y)
    h = [dot(t, [dot(row, t) for row in true.inverse]) for t in powers(new, degree)]
    centres = [dot(t, true.estimates) for t in powers(new, degree)]
    t, s2 = stats.t.ppf(0.975, true.df), true.sse / true.df
    for band, noise in [(fit.mean_band(new), 0), (fit.prediction_band(new), 1)]:
        halves = [Fraction(t * math.sqrt(s2 * (v + noise))) for v in h]
        assert agrees(band, [(float(f - d), float(f + d)) for f, d in zip(centres, halves)])


@pytest.mark.parametrize("x_unit", [1, 1e-310, 1e300])
@pytest.mark.parametrize("y_unit", [0, 1, 1e-315, 1e-170, 1e200, 1.7e308])
def test_each_row_has_its_own_interval(x_unit, y_unit):
    rng = random.Random(1)
    x, y = ([rng.uniform(-1, 1) * unit for _ in range(5)] for unit in (x_unit, y_unit))
    new = [None, 0.0, 1e308, *[rng.uniform(-3, 3) * x_unit for _ in range(30)], math.nan]
    for fit in [lsfit.fit_line(x, y), lsfit.fit_line(x, y, intercept=y[0])]:
        assert agrees(fit.mean_band(new, 0.5), [fit.mean_interval(v, 0.5) for v in new])
        assert agrees(fit.prediction_band(new), [*map(fit.prediction_interval, new)])


def test_functions_of_x_and_no_degrees_of_freedom():
    new = [k / 7 for k in range(1, 40)]
    for fit in [lsfit.fit_basis(X, Y, {"log(x)": math.log}), lsfit.fit_line([1, 2], [3, 5])]:
        assert agrees(fit.prediction_band(iter(new)), [*map(fit.prediction_interval, new)])
    assert fit.mean_band([]) == lsfit.Band([], [])


def test_the_weights_or_sigma_of_new_readings():
    new, own = [k / 7 for k in range(40)], [1 + k / 3 for k in range(40)]
    weighted, known = lsfit.fit_line(X, Y, weights=X), lsfit.fit_line(X, Y, sigma=2)
    for fit, plural, single in [(weighted, "weights", "weight"), (known, "sigma", "sigma")]:
        for given, each in [(own, own), (3, [3] * 40)]:
            intervals = [fit.prediction_interval(x, **{single: v}) for x, v in zip(new, each)]
            assert agrees(fit.prediction_band(new, **{plural: given}), intervals)
    (low,), (high,) = known.prediction_band([3.5])  # At the mean of x, the leverage is σ²/6.
    assert high - low == close(2 * 1.959963984540054 * math.sqrt(4 + 4 / 6))
    assert math.isnan(weighted.prediction_band([1, 2], weights=[1, None]).low[1])


@pytest.mark.parametrize(
    ("fitted", "given", "message"),
    [
        ({"weights": X}, {}, "pass weights="),
        ({"sigma": X}, {}, "pass sigma="),
        ({}, {"sigma": [1, 2]}, "not given sigma.*weights="),
        ({}, {"sigma": 1}, "not given sigma.*weights="),
        ({"sigma": 1}, {"sigma": [1, 2], "weights": [1, 2]}, "not both"),
        ({}, {"weights": [1, 2, 3]}, "equal length"),
        ({}, {"weights": [1, -2]}, "cannot be negative"),
        ({}, {"level": 95}, "level"),
    ],
)
def test_bad_input(fitted, given, message):
    with pytest.raises(FitError, match=message):
        lsfit.fit_line(X, Y, **fitted).prediction_band([1, 2], **given)
