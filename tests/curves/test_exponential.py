"""Exponentials with absolute errors: the search finds its own start, and the deepest valley."""

import math
import random

import pytest

import lsfit
from helpers.comparing import close
from helpers.minimum import distance, true_minimum
from helpers.peers import need
from lsfit import FitError, SingularError


def exponential(m):
    return lambda x, a, b: a * m.exp(b * x)


def fit_absolute(x, y, **options):
    return lsfit.fit_exponential(x, y, errors="absolute", **options)


@pytest.mark.parametrize(
    "y",
    [
        [40, 19, 11, 4, 0, 1],
        [3, 2, 7, 6],
        [-1, -4, 0, -9, -11, -30],
        # With residuals this large, plain Gauss–Newton steps close in slowly.
        [9, 1, 0, 3, 0, 3, 3, 4, 0, 3],
        [10, 2, 8, 0, 0, 6, 0, 0, 5],
    ],
)
def test_ten_digits(y):
    fit = fit_absolute(range(len(y)), y)
    true = true_minimum(exponential, range(len(y)), y, [fit.a, fit.b])
    assert distance([fit.a, fit.b], true) < 1e-10
    assert [fit.a_stderr, fit.b_stderr, fit.sse] == close([*true.stderr, true.sse], 1e-8)


@pytest.mark.parametrize("decades", [22, -22, 200])
def test_many_decades(decades):
    rng, rate = random.Random(1), -decades * math.log(10) / 49
    y = [3 * math.exp(rate * x) * rng.gauss(1, 0.05) for x in range(50)]
    fit = fit_absolute(range(50), y, sigma=[0.05 * v for v in y])
    # Dividing each point by its y gives the same problem, in numbers of ordinary size.
    true = true_minimum(
        lambda m: lambda x, a, b: a * m.exp(b * x) / y[int(x)], range(50), [1] * 50, [3, rate]
    )
    assert distance([fit.a, fit.b], true) < 1e-10 and fit.chi2 == close(true.sse / 0.05**2)


@pytest.mark.parametrize("rate", [-45, -13, 13, 45])
def test_steep_data(rate):
    fit = fit_absolute(range(4), [math.exp(rate * x) for x in range(4)])
    assert [fit.a, fit.b] == close([1, rate], 1e-10)


def test_steep_data_far_from_zero_get_a_cure_that_works():
    x, y = [1.7e9 + k / 10 for k in range(1, 5)], [math.exp(-40 * k / 3) for k in range(4)]
    with pytest.raises(SingularError, match=r"so steep.*subtract an offset, such as 1700000000,"):
        fit_absolute(x, y)
    assert fit_absolute([v - 1700000000 for v in x], y).b == close(-400 / 3, 1e-5)
    with pytest.raises(SingularError, match="differ only by float rounding"):
        fit_absolute([0.3, 0.1 + 0.2], [1, 2])


def test_x_whose_range_overflows():
    with pytest.raises(FitError, match="rescale x"):
        fit_absolute([-1e308, 0, 1e308], [1, 2, 4])


def least_sse_on_a_grid(x, y):
    """The least SSE over 4,000 rates, and whether a spike at one end does as well."""
    np = need("numpy")
    x, y, sizes = np.array(x, float), np.array(y, float), np.geomspace(1e-3, 1e5, 2000)
    rates = np.concatenate([-sizes[::-1], sizes])[:, None]
    shapes = np.exp(rates * (x - np.where(rates > 0, x.max(), x.min())))
    sse = y @ y - (shapes @ y) ** 2 / (shapes * shapes).sum(axis=1)
    return sse.min(), min(sse[0], sse[-1]) < sse.min() * (1 + 1e-9)


@pytest.mark.parametrize("seed", range(60))
def test_no_rate_fits_better(seed):
    rng = random.Random(seed)
    x = [rng.uniform(0, 10) for _ in range(rng.choice([6, 12, 40]))]
    y = [seed % 3 * math.exp(-v / 4) + rng.gauss(0, 0.5) for v in x]
    least, is_a_spike = least_sse_on_a_grid(x, y)
    if is_a_spike:
        with pytest.raises(FitError, match="no one curve is best"):
            fit_absolute(x, y)
    else:
        assert fit_absolute(x, y).sse <= least * (1 + 1e-9)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        # The first valley is sharply defined, by many points, but fits poorly.
        ([0, 1, *[100, 200, 400] * 100], [40, 20, *[1, 0.8, 0.5] * 100]),
        # The first valley fits well, but is vague.
        ([1, 2, 3, 100], [21, 18, 17, 2]),
        ([0, 1, 20], [28, 13, 9]),
        # The valley that looks second best in the survey is the deeper one.
        ([1, 2, 3, 5, 20, 100], [24, 19, 18, 15, 8, 9]),
        # Full Gauss–Newton steps overshoot the bottom many times over.
        ([2, 3, 20, 50], [-2, -6, 5, 0]),
    ],
)
def test_valleys_that_are_hard_to_find(x, y):
    least, _ = least_sse_on_a_grid(x, y)
    assert least * (1 - 1e-3) < fit_absolute(x, y).sse <= least * (1 + 1e-9)


@pytest.mark.parametrize("signal", [0, 1])
def test_noisy_arrays_take_few_passes_over_the_data(signal, monkeypatch, fast_paths_on):
    np = need("numpy")
    rng, exp, passes = np.random.default_rng(1), np.exp, []
    x = rng.uniform(1, 5, 5000)
    y = signal * exp(-x / 2) + rng.normal(0, 0.13, len(x))
    least, _ = least_sse_on_a_grid(x, y)
    monkeypatch.setattr(np, "exp", lambda values: passes.append(1) or exp(values))
    assert fit_absolute(x, y).sse <= least * (1 + 1e-9) and 0 < len(passes) < 150
