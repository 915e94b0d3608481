"""A window always equals a fresh fit of the points that are in it."""

import copy
import math
import pickle
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import KINDS, Reference, held_bytes, powers
from lsfit import FitError, Window


@pytest.mark.parametrize("seed", range(24))
def test_any_history(seed):
    rng = random.Random(seed)
    degree, size, span = rng.choice([0, 1, 1, 2]), rng.randint(1, 8), rng.choice([6, 2.5, "4.1"])
    by_span = seed % 2
    window = Window(span=span, degree=degree) if by_span else Window(size=size, degree=degree)
    seen = []
    for step in range(70):
        late = rng.choice([0, 0, 0, 0.5, 1, 3, 6, 20, rng.random(), -9 * (step == 30)])
        point = step - late, KINDS["mixture" if seed < 8 else "gaussian"](rng)
        window.add(*point)
        seen.append(point)
        if rng.random() < 0.15:
            window = rng.choice(
                [Window.from_json(window.to_json()), pickle.loads(pickle.dumps(window))]
            )
        cutoff = Fraction(max(x for x, _ in seen)) - Fraction(span)
        x, y = zip(*([p for p in seen if p[0] > cutoff] if by_span else seen[-size:]))
        assert len(window) == len(x)
        true = Reference(powers(x, degree), y)
        if true.inverse:
            assert window.fit().exact_coefficients == true.coefficients
            assert window.fit().sums == lsfit.fit_polynomial(x, y, degree).sums
        else:
            with pytest.raises(lsfit.SingularError):
                window.fit()


@pytest.mark.parametrize("outlier", [1e300, 1e-300])
@pytest.mark.parametrize("degree", [1, 3])
def test_an_outlier_that_has_left_leaves_no_trace(outlier, degree):
    rng = random.Random(1)
    clean, disturbed = Window(size=9, degree=degree), Window(size=9, degree=degree)
    disturbed.add(outlier, outlier)
    for _ in range(9):
        point = rng.random(), rng.random()
        clean.add(*point)
        disturbed.add(*point)
    assert disturbed.fit().exact_coefficients == clean.fit().exact_coefficients
    assert disturbed.to_json() == clean.to_json()
    # A step's time depends only on the lengths of these integers.
    assert held_bytes(lambda: disturbed) <= held_bytes(lambda: clean) + 64


def test_a_tiny_value_that_has_left_a_span_leaves_no_trace():
    clean, disturbed = Window(span=5), Window(span=5)
    disturbed.add(0, 1e-300)
    for x in range(1, 9):
        clean.add(x, x / 3)
        disturbed.add(x, x / 3)
    assert held_bytes(lambda: disturbed) <= held_bytes(lambda: clean) + 64


@pytest.mark.parametrize("window", [Window(size=5), Window(span=5)])
def test_points_that_left_are_not_kept(window):
    for x in range(1000, 2000):
        window.add(x, x)
    assert held_bytes(lambda: window) < 1000


@pytest.mark.parametrize("point", [(9, math.nan), (None, 1), (math.inf, 1), (10**9000, 1)])
@pytest.mark.parametrize("extent", [{"size": 2}, {"span": 2}])
def test_a_failed_add_changes_nothing(point, extent):
    window = Window(**extent, degree=3)
    window.add(1, 1)
    window.add(2, 3)
    before = window.to_json()
    with pytest.raises(FitError):
        window.add(*point)
    assert (window.to_json(), len(window)) == (before, 2)


def test_a_fit_and_a_copy_do_not_follow_the_window():
    window = Window(size=2)
    window.add(1, 2)
    fit, twin = window.fit(fit_intercept=False), copy.copy(window)
    window.add(2, 9)
    assert (fit.slope, fit.n, repr(twin)) == (2, 1, "Window(size=2, degree=1, n=1)")


@pytest.mark.parametrize(
    "options", [{}, {"size": 3, "span": 3}, {"size": 0}, {"span": 0}, {"span": -1}]
)
def test_a_bad_extent(options):
    with pytest.raises(FitError, match=r"size|span"):
        Window(**options)


def test_a_window_emptied_by_a_far_future_x():
    window = Window(span=60)
    for x in (1, 2, 3, 1e12, 4, 5):
        window.add(x, x)
    with pytest.raises(lsfit.SingularError, match="999999999940 < x <= 1000000000000"):
        window.fit()
