"""The rules for calling the user's function, each with the case that it is for."""

import itertools
import math

import pytest

from helpers.comparing import close
from helpers.peers import need
from helpers.plots import curve_pixels
from lsfit import FitError, fit_line, fit_nonlinear

np = need("numpy")
T = np.arange(13.0)
DECAY = [25, 69.5, 79.1, 61.6, 48, 37.4, 29.1, 22.7, 17.7, 13.7, 10.7, 8.3, 6.5]
MASK = [0 if row in (2, 3) else 1 for row in range(13)]


def smeared(t, a, tau):
    return np.convolve(a * np.exp(-t / tau), [0.25, 0.5, 0.25])[: len(t)]


# Floats define it


@pytest.mark.parametrize("bounds", [None, {"lag": (0, None)}])
def test_a_branch_that_takes_no_array_once_a_parameter_moves(bounds):
    def lagged(t, a, k, lag):
        return 0.0 if lag > 0 and t < lag else a * (1 - np.exp(-k * (t - lag)))

    y = [0, 0, 0, 1.9, 3.3, 4.1, 4.5, 4.7, 4.9, 4.9, 5, 5, 5]
    fit = fit_nonlinear(T, y, lagged, [4, 1, 0], bounds=bounds)
    assert list(fit.coefficients) == close([5.020664, 0.599102, 2.206249], 1e-6)


def test_a_branch_that_takes_an_array_only_at_the_guess():
    y = [0, 1.7, 3, 4, 4.7, 5.2, 5.6, 5.9, 6.1, 6.2, 6.3, 6.4, 6.5]
    fit = fit_nonlinear(T, y, lambda x, a, b: a * math.expm1(b * x) / b if b else a * x, [1, 0])
    assert list(fit.coefficients) == close([2.023610, -0.303977], 2e-6)


RAMP = np.vectorize(lambda x, a, k: 0 if x < k else a * (x - k))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("model", "vectorized"), [(RAMP, None), (RAMP, True), (lambda *p: RAMP(*p) + 0.0, None)]
)
def test_values_that_numpy_would_cut_to_ints(model, vectorized, order):
    x = np.arange(4.0, 20)[::order]
    fit = fit_nonlinear(x, 1.3 * (x - 3.2), model, [1, 3], vectorized=vectorized)
    assert fit.predict([0, 4, 5]) == close([0, 1.04, 2.34])
    assert fit.predict(T) == close([1.3 * max(v - 3.2, 0) for v in T])
    assert fit.plot(x, 1.3 * (x - 3.2)) and fit.x_for(0.13).value == close(3.3)


def test_true_gives_no_float_and_false_no_array():
    for vectorized, kind in [(True, np.ndarray), (False, float)]:
        seen = set()

        def root(x, a, seen=seen):
            seen.add(type(x))
            return math.sqrt(a) * x

        fit = fit_nonlinear(T, T / 100, root, [9], vectorized=vectorized)
        assert fit.x_for(1).value == close(100) and fit.plot(T, T) and seen == {kind}


@pytest.mark.parametrize("vectorized", [None, False])
def test_an_array_of_one_value_for_a_float(vectorized):
    for model in (lambda x, a: a * np.atleast_1d(x), lambda x, a: np.array([a * float(x)])):
        assert fit_nonlinear(T, 2 * T, model, [1], vectorized=vectorized)(3) == close(6)


# The whole column


@pytest.mark.parametrize("wrap", [list, iter, np.array])
@pytest.mark.parametrize("how", ["weight", "y", "sigma"])
def test_a_masked_convolution(how, wrap):
    y = [v if keep or how != "y" else math.nan for v, keep in zip(DECAY, MASK)]
    options = {"weight": {"weights": MASK}, "sigma": {"sigma": [v or None for v in MASK]}}.get(how)
    fit = fit_nonlinear(wrap(T), y, smeared, [90, 3], nan_policy="omit", **options or {})
    scale = fit.residual_sd if how == "sigma" else 1
    assert list(fit.coefficients) == close([100.04845, 3.999803], 2e-7)
    assert [v * scale for v in fit.coefficient_stderr] == close([0.03841, 0.001838], 3e-4)
    assert 48 - fit.residuals(wrap(T), y)[4] == close(smeared(T, 100.04845, 3.999803)[4], 1e-6)


def test_dropped_rows_of_several_predictors_from_a_generator():
    def model(x, a, tau):
        return smeared(x[0], a, tau) * x[1]

    fit = fit_nonlinear(zip(T, [1] * 13), DECAY, model, [90, 3], weights=MASK)
    assert list(fit.coefficients) == close([100.04845, 3.999803], 2e-7)


def test_every_predictor_is_copied_and_counts_toward_the_column():
    def model(x, a):
        u, v = x
        v -= v[0]
        u += 1
        return a * (u + v)

    x = {"u": T, "v": T * T + 5}
    fit = fit_nonlinear(x, 2 * (T + 1 + T * T), model, [1])
    assert fit.coefficients[0] == close(2) and fit.predict(x)[2] == close(14)
    with pytest.raises(FitError, match="whole column"):
        fit.predict({"u": T, "v": T * T * 2})


def test_a_guess_that_hides_the_whole_column():
    def model(t, a, c):
        return a * (t - t[0]) + c if a else c + 0 * t

    for function in (model, lambda t, a, c: a * (t - t[0]) + c):
        fit = fit_nonlinear(T, 2 * T + 1, function, [0, 0], weights=T > 0)
        assert list(fit.coefficients) == close([2, 1])


def test_a_function_that_has_no_value_at_the_dropped_row():
    y = 2 * np.log(np.maximum(T, 1))
    fit = fit_nonlinear(T + 5, y, lambda t, a: a * np.log(t - t[0]), [1], weights=T > 0)
    assert fit.coefficients[0] == close(2)


def test_a_dropped_row_with_no_x():
    x = [*T[:2], None, *T[3:]]
    for model in (smeared, lambda x, a, b: a * np.exp(-T) + b):
        with pytest.raises(FitError, match=r"x\[2\] is missing, but .* whole column"):
            fit_nonlinear(x, DECAY, model, [90, 3], nan_policy="omit")
    seen = []
    fit = fit_nonlinear(
        [*x, -1], [*T, 5], lambda x, a: seen.extend(x) or a * x, [2], weights=[*MASK, 0]
    )
    assert fit.coefficients[0] == close(1) and min(seen) == 0


def test_a_whole_column_that_shows_only_between_the_sampled_rows():
    def model(x, a, b):
        return b * x + np.convolve(a * np.exp(-((x - 5) ** 2)), [0.25, 0.5, 0.25])[1:-1]

    x = np.arange(21.0)
    fit = fit_nonlinear(x, model(x, 4, 1), model, [1, 2])
    assert fit.predict(x)[5] == close(7 + 2 / math.e)
    with pytest.raises(FitError, match="whole column"):
        fit(5)


def test_a_whole_column_that_shows_only_in_rows_alone():
    x = np.repeat(T, 2)
    fit = fit_nonlinear(x, x, lambda x, a: a * x / x.max(), [1])
    with pytest.raises(FitError, match="whole column"):
        fit(6)


# A change


def test_a_change_that_shows_only_where_one_parameter_matters():
    x, c = range(21), 5
    y = [v + 3 * math.exp(-((v - 5) ** 2)) for v in x]
    fit = fit_nonlinear(x, y, lambda x, a, b: b * x + a * math.exp(-((x - c) ** 2)), [1, 1])
    c = 15
    with pytest.raises(FitError, match="has changed"):
        fit(5)


@pytest.mark.parametrize(("baseline", "change"), [(0, 1e-3), (1e6, 0.1)])
def test_a_small_change(baseline, change):
    offset = [baseline]
    fit = fit_nonlinear(T, T + baseline, lambda x, a: a * x + offset[0], [2])
    offset[0] += change
    with pytest.raises(FitError, match="has changed"):
        fit(5)


def test_a_model_that_takes_no_empty_column():
    fit = fit_nonlinear(T, 2 * T, lambda t, a: a * t + 0 * t.min(), [1])
    assert len(curve_pixels(fit.plot(T, 2 * T))) > 100
    assert fit.predict([]) == fit.residuals([], []) == [] and math.isnan(fit.predict([None])[0])


# Reading it backwards


def test_a_reading_just_outside_the_standards():
    y = [1.9, 3.4, 4.9, 6.8, 7.9]
    fit = fit_nonlinear([1, 2, 4, 8, 16], y, lambda x, top, c: top * x / (c + x), [9, 2])
    assert [fit.x_for(v).value for v in (1.9, 8.1)] == close([0.940329, 17.3165], 3e-6)
    assert math.isnan(fit.x_for(11).value)  # It is 11 only past its pole.
    top, c = fit.coefficients
    assert fit.x_for(-1e4).value == close(c * -1e4 / (top + 1e4))


@pytest.mark.parametrize(
    ("model", "reading", "expected"),
    [
        (lambda x, a: a * x, -3000, -3000),
        (lambda x, a: a * x, 1e5, math.nan),  # It is over 1,000 ranges away.
        (lambda x, a: a * math.log(x), -30, math.exp(-30)),
        (lambda x, a: a * math.sqrt(x), -1, math.nan),
        (lambda x, a: a * x if abs(x + 9) > 1 else math.nan, -20, math.nan),
        (lambda x, a: a / (x + 0.3) ** 2, 1e8, -0.2999),
        (lambda x, a: a / (x + 0.3) ** 2 + 1 / (1 + math.exp(-x)), 0.5, math.nan),
        (lambda x, a: a * np.exp(-x), 1e-30, 30 * math.log(10)),
        (lambda x, a: a * np.exp(-x), 0, math.nan),
        (lambda x, a: a * math.exp(-5 / x), 0, math.nan),
        (lambda x, a: a * x + 5 * (x > 9.1), 20, 15),
        (lambda x, a: a / (1 + math.exp(3 - x)), 1, math.nan),
        (lambda x, a: a * max(x - 0.3, 0), 0, 0.3),
        (lambda x, a: a * x * (20 - x), 0, 0),  # It heads away from the other such x, at 20.
        (lambda x, a: a * math.sin(x / 4), -0.9, -4 * math.asin(0.9)),
        (lambda x, a: a * (x - 8) ** 2 * (x > 0) + a * 64 * (x <= 0), 100, 18),
    ],
)
def test_a_reading_far_outside(model, reading, expected):
    x = range(1, 7)
    fit = fit_nonlinear(x, [model(v, 1) for v in x], model, [1])
    assert fit.x_for(reading).value == pytest.approx(expected, 1e-8, 1e-20, nan_ok=True)


@pytest.mark.parametrize("end", [-2e-16, 1e-12])
def test_a_reading_beyond_an_end_that_is_nearly_0(end):
    x = [-3, -2, -1, end]
    fit = fit_nonlinear(x, [2 * v + 10 for v in x], lambda x, a, b: a * x + b, [1, 1])
    assert fit.x_for(11).value == close(0.5)


def test_the_error_of_a_reading_beside_a_pole():
    x = T[1:9]
    y = 2 / x + 1 + np.cos(9 * x) / 100
    value, stderr, _ = fit_nonlinear(x, y, lambda x, a, c: a / x + c, [1, 1]).x_for(1e7)
    inverse, inverse_stderr, _ = fit_line(1 / x, y).x_for(1e7)
    assert [value, stderr] == close([1 / inverse, inverse_stderr / inverse**2], 1e-5)


def test_a_reading_that_both_sides_reach():
    fit = fit_nonlinear(T, (T - 6) ** 2, lambda x, a: a * (x - 6) ** 2, [2])
    with pytest.raises(FitError, match="more than once, as at x = -1 and 13"):
        fit.x_for(49)


def test_a_dose_below_the_lowest_of_many_decades():
    def hill(x, top, c):
        return top * x * x / (c * c + x * x)

    x = np.logspace(-9, 0, 19)
    fit = fit_nonlinear(x, hill(x, 100, 1e-8), hill, [90, 2e-8])
    assert fit.x_for(hill(3e-10, 100, 1e-8)).value == close(3e-10, 1e-7)


# The true cause


def to_complex(x, a):
    return to_complex(x)


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (lambda x, a: (a * x).reshape(-1, 1), FitError, r"shape \(13, 1\) for 13"),
        (lambda x, a: np.reshape(a * x, (-1, 1)), TypeError, r"shape \(13, 1\) for 13"),
        (lambda x, a: np.diff(a * x), TypeError, r"shape \(12,\) for 13"),
        (lambda x, a: np.diff(x) * undefined, NameError, "undefined"),  # noqa: F821
        (lambda x, a: math.exp(1 / (a - 1) * x), FitError, r"ZeroDivisionError.*x\[0\]"),
        (lambda x, a: math.exp(x / (a - 1)), FitError, r"ZeroDivisionError.*x\[0\]"),
        (to_complex, TypeError, r"to_complex\(\) missing"),
    ],
)
@pytest.mark.parametrize("weights", [None, MASK])
def test_a_refusal_names_its_cause(model, error, message, weights):
    with pytest.raises(error, match=message if weights is None else message[:8]) as caught:
        fit_nonlinear(T + 1, T, model, [1], weights=weights)
    assert "dose" not in str(caught.value)


def test_one_column_that_came_as_a_table():
    with pytest.raises(TypeError, match=r"came as a tuple.*\.ravel\(\)"):
        fit_nonlinear(T[:, None], T, lambda x, a: a * x, [1])


def test_only_iterators_are_told_of_tee():
    for fit in (fit_line, lambda x, y: fit_nonlinear(x, y, lambda x, a: a, [1])):
        for x, y in itertools.product([T, [*T], iter([*T])], [[*T, *T]]):
            with pytest.raises(FitError, match=r"13 values but y has 26: .* equal length$"):
                fit(x, y)
        with pytest.raises(FitError, match=r"itertools\.tee"):
            fit(iter(T), iter([*T, *T]))
