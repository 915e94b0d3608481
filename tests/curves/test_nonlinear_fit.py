"""What is particular to the fit of a user's own function: its values, its text and its x_for."""

import math
import random

import pytest

import lsfit
from helpers.comparing import close, squeezed
from helpers.peers import need
from helpers.plots import curve_pixels, labels
from lsfit import FitError

X, Y = [1, 2, 3, 4, 5, 6], [2.1, 3.9, 6.4, 7.8, 10.3, 11.7]


def peak(x, height, centre, width):
    return height * math.exp(-(((x - centre) / width) ** 2) / 2)


def noisy(function, x, parameters, scatter):
    rng = random.Random(1)
    y = [function(v, *parameters) + rng.gauss(0, scatter) for v in x]
    return lsfit.fit_nonlinear(x, y, function, parameters)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("options", [{}, {"weights": X}, {"sigma": 0.3}])
def test_a_linear_model_has_the_figures_of_a_line(options, vectorized):
    x, y = map(need("numpy").array, (X, Y)) if vectorized else (X, Y)
    ours = lsfit.fit_nonlinear(
        x, y, lambda x, a, b: a + b * x, [0, 0], vectorized=vectorized, **options
    )
    line, reading = lsfit.fit_line(X, Y, **options), {"weight": 2} if "weights" in options else {}

    def figures(fit):
        value, stderr, ends = fit.x_for(7, **reading)
        checks = fit.diagnostics(x, y, **options)
        return [
            *[v for row in fit.table() for v in list(row.values())[1:]],
            *[fit.sse, fit.se, fit.residual_sd, fit.r_squared, fit.aic, fit.bic, fit(9)],
            *[*fit.covariance[0], *fit.prediction_interval(9, **reading), value, stderr, *ends],
            *[*checks.leverage, *checks.studentized, *checks.cooks_distance, checks.durbin_watson],
        ]

    assert figures(ours) == close(figures(line))


def test_its_text():
    x = [1800000000 + k for k in range(0, 60, 3)]
    y = [peak(v, -2 / 3, 1800000030.25, 6) for v in x]
    fit = lsfit.fit_nonlinear(x, y, peak, {"width": 5, "centre": 1800000029, "height": -1})
    assert str(fit) == "height = -0.666667, centre = 1800000030.25, width = 6"
    assert f"{fit:.2g}" == "height = -0.67, centre = 1.8e+09, width = 6"
    assert repr(fit) == f"<NonlinearFit {fit}, n=20>" and str(fit.summary()).startswith(str(fit))
    assert "height = &#8722;0.666667, centre" in str(fit.plot(x, y))
    with pytest.raises(AttributeError, match="immutable"):
        fit.coefficients = ()


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_the_printed_parameters_give_the_curve_in_any_unit_of_y(unit):
    x = [1800000000 + k for k in range(0, 60, 3)]
    fit = noisy(peak, x, [unit, 1800000030.25, 6], unit / 100)
    printed = [float(item.split(" = ")[1]) for item in str(fit).split(", ")]
    assert [peak(v, *printed) for v in x] == pytest.approx(fit.predict(x), abs=2e-5 * unit)
    assert printed[2] == float(f"{fit.coefficients[2]:.6g}")  # The width needs no more digits.


def test_a_perfect_curve_has_no_test_of_its_rounding():
    x = [k / 10 for k in range(20)]
    y = [3 * math.exp(-v / 0.7) for v in x]
    fit = lsfit.fit_nonlinear(x, y, lambda x, a, tau, c: a * math.exp(-x / tau) + c, [2, 1, 1])
    assert str(fit) == "a = 3, tau = 0.7, c = 0" and "\nc 0 0 - - 0 0\n" in squeezed(fit.summary())
    assert math.isnan(fit.p_values[2]) and fit.p_values[0] < 1e-100
    assert all(map(math.isnan, fit.diagnostics(x, y).studentized))
    for errors in ("relative", "absolute"):
        curve = lsfit.fit_exponential(x, y, errors=errors)
        assert all(map(math.isnan, curve.diagnostics(x, y).cooks_distance))
        flat = lsfit.fit_exponential(range(4), [1.0, 0.1 * 3 / 0.3, 1.0, 1.0], errors=errors)
        assert str(flat) == "y = 1" and math.isnan(flat.r_squared) and math.isnan(flat.p_values[1])


def test_a_reading_that_is_reached_never_once_or_twice():
    fit = noisy(peak, range(40), [10, 20.01, 3], 0.1)
    height = fit.coefficients[0]
    assert all(map(math.isnan, [fit.x_for(1.001 * height).value, *fit.x_for(-1).interval]))
    for reading in (5, height * (1 - 1e-9)):  # The second lies within one cell of the grid.
        with pytest.raises(FitError, match="more than once"):
            fit.x_for(reading)
    flank = noisy(peak, range(20), [10, 20, 3], 0.1)
    height, centre, width = flank.coefficients
    assert flank.x_for(5).value == close(centre - width * math.sqrt(2 * math.log(height / 5)))
    assert flank.x_for(flank(19)).value == 19 and flank.x_for(flank(19.5)).value == close(19.5)


def test_a_dose_many_decades_below_the_highest():
    def hill(dose, top, middle, slope):
        return top / (1 + (middle / dose) ** slope)

    fit = noisy(hill, [10.0 ** (k / 2) for k in range(-18, 1)], [100, 1e-7, 1.2], 1)
    top, middle, slope = fit.coefficients
    value, stderr, (low, high) = fit.x_for(top / 2)
    assert value == close(middle) and 0.8 * middle < low < middle < high < 1.25 * middle
    half_width = (fit.prediction_interval(value).high - top / 2) / 2.119905299  # t on 16 degrees
    assert stderr == close(half_width / (top * slope / 4 / middle), 1e-7)
    assert [fit.prediction_interval(low).high, fit.prediction_interval(high).low] == close(
        [top / 2] * 2
    )


def test_a_peak_many_decades_below_the_highest_dose_is_reached_twice():
    def bell(dose, height, centre, width):
        return peak(math.log10(dose), height, centre, width)

    fit = noisy(bell, [10.0 ** (k / 2) for k in range(-18, 1)], [100, -6, 0.7], 1)
    with pytest.raises(FitError, match="more than once"):
        fit.x_for(50)


def test_a_pole_that_no_float_hits_is_no_crossing():
    fit = noisy(lambda x, a: a / (x * x - 2), [0, 1, 2, 3], [3], 0.01)
    assert fit.x_for(2).value == close(math.sqrt(2 + fit.coefficients[0] / 2))
    assert math.isnan(fit.x_for(0).value)


def test_a_pole_is_no_crossing():
    fit = noisy(lambda x, a: a / (x - 0.3), [-2, -1, 1, 2], [3], 0.01)
    assert fit.x_for(2).value == close(0.3 + fit.coefficients[0] / 2)
    assert math.isnan(fit.x_for(0).value)


def test_where_the_function_is_not_defined():
    fit = noisy(
        lambda x, a, b: a * math.sqrt(x * x - 1) + b * x, [-3, -2, -1, 1, 2, 3], [1, 3], 0.1
    )
    for call in (fit, fit.mean_interval, lambda x: fit.predict([2, x, 3])):
        with pytest.raises(FitError, match=r"raised ValueError.* at x = 0\.5") as caught:
            call(0.5)
        assert isinstance(caught.value.__cause__, ValueError)
    assert "confidence band" in str(fit.plot([-3, 3], [-6, 12]))
    assert fit.x_for(fit(1.001)).interval.low == -math.inf  # It is still open at the edge.


def test_a_y_of_all_zeros():
    fit = lsfit.fit_nonlinear(X, [0] * 6, lambda x, a, b: a + b * x, [1, 1])
    assert str(fit) == "a = 0, b = 0" and all(map(math.isnan, fit.p_values))


def test_a_vectorized_function_gives_plain_floats():
    np = need("numpy")
    fit = lsfit.fit_nonlinear(X, Y, lambda x, a: a * np.sqrt(x), [1], vectorized=True)
    figures = [fit(1), *fit.predict(X), *fit.residuals(X, Y), *fit.mean_band(X).low]
    assert {*map(type, figures)} == {float}


@pytest.mark.parametrize("kind", ["nonlinear", "basis"])
def test_a_plot_of_a_fast_wave_reaches_its_peaks(kind):
    x, w = range(4000), 2 * math.pi / 10
    y = [math.cos(w * v) for v in x]
    if kind == "basis":
        fit = lsfit.fit_basis(x, y, {"cos": lambda v: math.cos(w * v)})
    else:
        fit = lsfit.fit_nonlinear(x, y, lambda v, a: a * math.cos(w * v), [2])
    heights = [height for _, height in curve_pixels(fit.plot(x, y))]
    for extreme in (min(heights), max(heights)):
        assert sum(abs(height - extreme) < 0.5 for height in heights) >= 400


def test_a_fit_that_is_worse_than_a_constant_says_so():
    x, remark = range(12), "mean of y fits better than this curve: try another guess"
    y = [round(math.sin(1.3 * v), 2) for v in x]
    poor, good = (lsfit.fit_nonlinear(x, y, lambda x, w: math.sin(w * x), [w]) for w in (0.7, 1.2))
    assert round(poor.r_squared, 2) == -0.65
    for fit in (poor, good):
        assert (remark in str(fit.summary())) == (remark in str(fit.plot(x, y))) == (fit is poor)
    assert "try another model" in str(lsfit.fit_exponential(range(4), [9, 1e-3, 1e-3, 9]).summary())


@pytest.mark.parametrize(
    ("unit", "offset", "caption"),
    [
        (1, 0, "a = 2.00 ± 0.58"),
        (-1000, 0, "a = −2000 ± 580"),
        (1.73, 1e9, "a = 1000000003.5 ± 1.0"),
        (1e-12, 1e-10, "a = (1.0200 ± 0.0058)e−10"),
        (1e-6, 0.5, "a = 0.50000200 ± 0.00000058"),
        (0, 7, "a = 7"),
    ],
)
def test_a_plot_gives_each_parameter_with_its_error(unit, offset, caption):
    y = [offset + unit * v for v in (1, 2, 3)]  # The error of their mean is 1/√3 of the unit.
    fit = lsfit.fit_nonlinear(range(3), y, lambda x, a: a, [y[0]])
    assert labels(fit.plot(range(3), y))[0].text == caption


def test_an_open_interval_does_not_send_the_function_far_away():
    seen = []

    def decay(t, a, k):
        seen.append(t)
        return a * math.exp(-k * t)

    fit = lsfit.fit_nonlinear(X[:5], [6.6, 3.1, 2.7, 0.9, 1.1], decay, [10, 0.5], vectorized=False)
    assert fit.x_for(1).interval.high == math.inf and max(seen) < 5000
