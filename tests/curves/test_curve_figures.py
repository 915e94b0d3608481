"""Every figure of every kind of curve, against first-order theory with exact derivatives."""

import math
import pickle
import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import close, squeezed
from helpers.peers import need
from helpers.reference import Reference, dot
from lsfit import FitError

X = [1, 2, 3, 4, 5, 6, 7]
Y = [3.1, 5.9, 8.2, 12.9, 17.1, 26.0, 35.5]
SIGMAS = [0.5, 0.4, 0.8, 0.6, 1.1, 0.9, 1.5]
T_5, Z = 2.0150483733330233, 1.6448536269514722  # Student's t on 5 degrees and the normal, at 90%


def exponential(x, a, b):
    return a * math.exp(b * x)


def power(x, a, b):
    return a * x**b


def logarithm(x, a, b):
    return a + b * math.log(x)


# The derivatives by a, by b and by x.
SLOPES = {
    exponential: lambda x, a, b: (
        math.exp(b * x),
        a * x * math.exp(b * x),
        a * b * math.exp(b * x),
    ),
    power: lambda x, a, b: (x**b, a * math.log(x) * x**b, a * b * x ** (b - 1)),
    logarithm: lambda x, a, b: (1, math.log(x), b / x),
}
FITTERS = {
    "nonlinear": (exponential, lambda **k: lsfit.fit_nonlinear(X, Y, exponential, [1, 0.5], **k)),
    "negative": (
        exponential,
        lambda **k: lsfit.fit_exponential(X, [-v for v in Y], errors="absolute", **k),
    ),
    "exponential": (exponential, lambda **k: lsfit.fit_exponential(X, Y, errors="absolute", **k)),
    "power": (power, lambda **k: lsfit.fit_power(X, Y, errors="absolute", **k)),
    "logarithmic": (logarithm, lambda **k: lsfit.fit_logarithmic(X, Y, **k)),
    "relative exponential": (
        exponential,
        lambda **k: lsfit.fit_exponential(X, Y, errors="relative", **k),
    ),
    "relative power": (power, lambda **k: lsfit.fit_power(X, Y, errors="relative", **k)),
}
ERRORS = {"none": {}, "one sigma": {"sigma": 0.7}, "sigmas": {"sigma": SIGMAS}}
CASES = [(kind, errors) for kind in FITTERS for errors in ERRORS]
CASES += [("nonlinear", "weights"), ("logarithmic", "weights")]
ERRORS["weights"] = {"weights": [s**-2 for s in SIGMAS]}


class Theory:
    """The linear fit of the exact derivatives: of f, or for relative errors of ln f."""

    def __init__(self, kind, errors):
        self.f, fitter = FITTERS[kind]
        self.options = ERRORS[errors]
        self.fit = pickle.loads(pickle.dumps(fitter(**self.options)))
        self.y = [-v for v in Y] if kind == "negative" else Y
        self.is_relative, self.is_known = "relative" in kind, "sigma" in errors
        self.p = self.fit.coefficients
        sigmas = {"none": [1] * 7, "one sigma": [0.7] * 7}.get(errors, SIGMAS)
        self.w = [s**-2 for s in sigmas]
        scales = self.y if self.is_relative and self.is_known else [1] * 7
        residuals = [self.link(y) - self.link(self.f(x, *self.p)) for x, y in zip(X, self.y)]
        design = [[1, *self.slopes(x)[:2]] for x in X]
        self.line = Reference(design, residuals, [w * v * v for w, v in zip(self.w, scales)], False)
        self.s2, self.t = (1, Z) if self.is_known else (self.line.sse / 5, T_5)
        self.stderr = [math.sqrt(self.s2 * self.line.inverse[k][k]) for k in (0, 1)]
        self.reading = {"none": {}, "weights": {"weight": 4}}.get(errors, {"sigma": 0.5})

    def link(self, y):
        return math.log(y) if self.is_relative else y

    def slopes(self, x):
        return [
            d / (self.f(x, *self.p) if self.is_relative else 1) for d in SLOPES[self.f](x, *self.p)
        ]

    def variance(self, x, replicates):
        g = [*map(Fraction, self.slopes(x)[:2])]
        noise = 0.25 if self.reading else 1
        noise /= self.f(x, *self.p) ** 2 if self.is_relative and self.is_known else 1
        return self.s2 * (dot(g, [dot(row, g) for row in self.line.inverse]) + noise / replicates)

    def interval(self, x, replicates):
        centre, reach = (
            self.link(self.f(x, *self.p)),
            self.t * math.sqrt(self.variance(x, replicates)),
        )
        return [math.exp(v) if self.is_relative else v for v in (centre - reach, centre + reach)]


@pytest.fixture(params=CASES, ids=" ".join)
def true(request):
    return Theory(*request.param)


def test_the_parameters(true):
    fit, line = true.fit, true.line
    assert all(abs(step) < 1e-8 * se for step, se in zip(line.estimates, true.stderr))
    assert (fit.terms, fit.n, fit.df_resid) == (("a", "b"), 7, 5)
    assert list(fit.coefficient_stderr) == close(true.stderr, 1e-8)
    assert list(fit.t_values) == close([b / se for b, se in zip(true.p, true.stderr)], 1e-8)
    assert fit.covariance[0][1] == fit.covariance[1][0] == close(true.s2 * line.inverse[0][1], 1e-8)
    ends = [[b - true.t * se, b + true.t * se] for b, se in zip(true.p, true.stderr)]
    if true.is_relative:
        ends[0] = [true.p[0] * math.exp(end / true.p[0] - 1) for end in ends[0]]
    assert [*map(list, fit.coefficient_intervals(0.9))] == [close(e, 1e-8) for e in ends]
    assert [[row["low"], row["high"]] for row in fit.table(0.9)] == [close(e, 1e-8) for e in ends]
    if isinstance(fit, lsfit.CurveFit):
        assert [fit.a_stderr, fit.b_stderr] == close(true.stderr, 1e-8)
    stats = need("scipy.stats")
    tail = stats.norm.sf if true.is_known else stats.t(5).sf
    assert fit.p_values[0] == close(2 * tail(abs(true.p[0]) / true.stderr[0]), 1e-5)


def test_the_measures(true):
    fit, w, y = true.fit, true.w, true.y
    residuals = [v - true.f(x, *true.p) for x, v in zip(X, y)]
    sse, mean = dot(w, residuals, residuals), dot(w, y) / sum(w)
    assert fit.residuals([*X, 1], [*y, None])[:7] == close(residuals, 1e-10)
    assert [fit.sse, fit.se, fit.residual_sd] == close(
        [sse, (sse / sum(w)) ** 0.5, (sse / 5) ** 0.5]
    )
    assert fit.r_squared == close(1 - sse / sum(u * (v - mean) ** 2 for u, v in zip(w, y)))
    if true.is_known:
        assert [fit.chi2, fit.aic] == close([true.line.sse, true.line.sse + 4])
        assert fit.chi2_p_value == close(need("scipy.stats").chi2.sf(float(true.line.sse), 5), 1e-7)
    else:
        log_likelihood = (
            sum(map(math.log, w)) - 7 * math.log(2 * math.pi * math.e * true.line.sse / 7)
        ) / 2
        log_likelihood -= sum(map(math.log, y)) if true.is_relative else 0
        assert [fit.aic, fit.bic] == close([k - 2 * log_likelihood for k in (6, 3 * math.log(7))])
        assert math.isnan(fit.chi2)


def test_the_intervals(true):
    fit = true.fit
    for x in (0.5, 3.5, 9):
        assert list(fit.mean_interval(x, 0.9)) == close(true.interval(x, math.inf), 1e-8)
        assert list(fit.prediction_interval(x, 0.9, **true.reading)) == close(
            true.interval(x, 1), 1e-8
        )
    assert all(map(math.isnan, [fit(None), *fit.mean_interval(None), *fit.predict([None])]))


@pytest.mark.parametrize("kind", FITTERS)
def test_one_sigma_is_also_that_of_a_new_reading(kind):
    true = Theory(kind, "one sigma")
    # The theory is for a reading with σ = 0.5, and a variance in inverse proportion to replicates.
    expected = true.interval(3.5, replicates=(0.5 / 0.7) ** 2)
    assert list(true.fit.prediction_interval(3.5, 0.9)) == close(expected, 1e-8)


@pytest.mark.parametrize("container", ["list", "array"])
def test_the_bands(true, container):
    fit, xs = true.fit, [k / 200 for k in range(100, 1800)]
    wrap = list if container == "list" else need("numpy").array
    ((key, value),) = true.reading.items() or [("weight", 1)]
    key = key.replace("weight", "weights")
    for gap in ([], [math.nan]):
        x, column = wrap(xs + gap), wrap([value] * len(xs + gap))
        for band, replicates in [
            (fit.mean_band(x, 0.9), math.inf),
            (fit.prediction_band(x, 0.9, **{key: value}), 1),
            (fit.prediction_band(x, 0.9, **{key: column}), 1),
        ]:
            for k in (0, 777, 1699):
                assert [band.low[k], band.high[k]] == close(true.interval(xs[k], replicates), 1e-8)
            assert repr([band.low[1700:], band.high[1700:]]) == repr([gap, gap])
    assert [*map(list, zip(*fit.mean_band(xs[:3])))] == [
        close(list(fit.mean_interval(v)), 1e-13) for v in xs[:3]
    ]
    assert fit.mean_band([]) == ([], [])


@pytest.mark.parametrize("replicates", [1, 3, math.inf])
def test_reading_backwards(true, replicates):
    reading = true.f(4.5, *true.p)
    value, stderr, ends = true.fit.x_for(reading, 0.9, replicates=replicates, **true.reading)
    assert value == close(4.5, 1e-12)
    assert stderr == close(
        math.sqrt(true.variance(4.5, replicates)) / abs(true.slopes(4.5)[2]), 1e-7
    )
    low, high = (sorted(true.interval(end, replicates), key=abs) for end in ends)
    assert ends.low < value < ends.high
    assert [max(low, key=lambda v: v / reading), min(high, key=lambda v: v / reading)] == close(
        [reading] * 2, 1e-8
    )


def test_the_diagnostics(true):
    line, extra = (
        true.line,
        {k: [1, *v] if isinstance(v, list) else v for k, v in true.options.items()},
    )
    checks = true.fit.diagnostics([None, *X], [1, *true.y], **extra)
    h = [w * dot(t, [dot(row, t) for row in line.inverse]) for w, t in zip(line.w, line.design)]
    drops = [w * e * e / (1 - v) for w, e, v in zip(line.w, line.residuals, h)]
    scatters = [1 if true.is_known else (line.sse - drop) / 4 for drop in drops]
    signed = [
        math.copysign(math.sqrt(d / s), e) for d, s, e in zip(drops, scatters, line.residuals)
    ]
    assert checks.leverage[1:] == close(h, 1e-8) and math.isnan(checks.leverage[0])
    assert checks.studentized[1:] == close(signed, 1e-7)
    assert checks.cooks_distance[1:] == close(
        [d * v / (1 - v) / 2 / true.s2 for d, v in zip(drops, h)], 1e-7
    )


def test_other_points_are_refused(true):
    for call in {true.fit.diagnostics, getattr(true.fit, "explain", true.fit.diagnostics)}:
        for x, y, options in [
            (X[::-1], true.y, true.options),
            ([9, 8, 7, 6, 5, 4, 3], [true.y[0]] * 7, {}),
            (X, true.y, {"sigma": 5}),
        ]:
            with pytest.raises(FitError, match="not the points that were fitted"):
                call(x, y, **options)


def test_the_summary_has_one_of_each(true):
    text = squeezed(true.fit.summary(0.9))
    for name, b, se, row in zip("ab", true.p, true.stderr, true.fit.table(0.9)):
        (cells,) = re.findall(rf"\n{name} ([-\d].*)", text)
        assert [*map(float, cells.split())] == close(
            [b, se, b / se, row["p"], row["low"], row["high"]], 1e-5
        )
    for label, value in [("SE", true.fit.se), (r"R\^2 1", true.fit.r_squared)]:
        assert re.findall(rf"\n{label} .* (\S+)\n", text + "\n") == [f"{value:.6g}"]
    assert "90% low" in text and "infinite" not in text and "uncentred" not in text
    assert ("LOGEST" in text) == true.is_relative
    assert not true.is_relative or f"gives {true.fit.line.r_squared:.6g}" in text
    assert ("scaled by the scatter. If" in text) == ("weights" in true.options)


def test_the_plot_has_a_95_percent_band_and_any_chi_squared(true):
    svg = str(true.fit.plot(X, true.y, **true.options))
    ticks = re.findall(r'y="([\d.]+)" text-anchor="end">(?:&#8722;)?([23]0)<', svg)[:2]
    per_unit = abs(float(ticks[0][0]) - float(ticks[1][0])) / 10
    outline = re.search(r'<path d="M([^"]*)" fill="#d1490f"', svg)[1].split()
    width = abs(float(outline[0].split(",")[1]) - float(outline[-1].split(",")[1])) / per_unit
    true.t = 1.959964 if true.is_known else 2.570582
    low, high = true.interval(1, math.inf)
    assert width == pytest.approx(high - low, abs=0.04) and "95% confidence band" in svg
    assert (f"&#967;&#178; = {float(true.line.sse):.4g} on 5 df, p = " in svg) == true.is_known


def test_a_failed_line_shows_its_chi_squared_too():
    fit = lsfit.fit_line([1, 2, 3, 4], [0, 2, 2, 8], sigma=0.5)  # χ² = 7.2 / 0.25, and p = e^−14.4
    assert "= 28.8 on 2 df, p = 5.6e&#8722;07" in str(fit.plot([1, 2, 3, 4], [0, 2, 2, 8]))


def test_an_end_that_never_closes_is_infinite():
    x, y = range(6), [40, 19, 11, 4, 0, 1]
    low, high = lsfit.fit_exponential(x, y, errors="absolute").x_for(1).interval
    assert (round(low, 2), high) == (2.77, math.inf)
    assert lsfit.fit_nonlinear(x, y, exponential, [40, -1]).x_for(2).interval.high == math.inf


def test_the_prediction_interval_holds_that_of_the_mean():
    fit = lsfit.fit_exponential(range(4), [3, 2, 7, 6], errors="absolute")
    mean, reading = fit.mean_interval(3), fit.prediction_interval(3)
    assert reading.low < mean.low < fit(3) < mean.high < reading.high


@pytest.mark.parametrize("errors", ["relative", "absolute"])
def test_a_rising_power_is_zero_at_zero(errors):
    fit = lsfit.fit_power([1, 2, 3], [1, 4.1, 9], errors=errors)
    assert fit(0) == 0 and fit.predict([0, 1, "0"]) == [0, fit(1), 0]
    assert fit.residuals([0], [2]) == [2] and fit.mean_interval(0) == (0, 0)
    assert fit.x_for(0).value == 0 and "<path" in str(fit.plot([0, 1, 3], [0, 1, 9]))
    reach = 12.7062047362 * fit.residual_sd * (errors == "absolute")
    assert list(fit.prediction_interval(0)) == close([-reach, reach])
    assert [end[0] for end in fit.prediction_band([0, 1])] == close([-reach, reach])


def test_an_a_past_the_range_of_floats_keeps_its_tests():
    near, far = (lsfit.fit_exponential([x + shift for x in X], Y, sigma=1) for shift in (0, 1e6))
    assert (far.a, far.a_stderr) == (0, 0) and far.t_values[1] == close(near.t_values[1])
    assert far.t_values[0] == close(1 / far.line.intercept_stderr)
    assert list(far.mean_interval(1e6 + 3)) == close(list(near.mean_interval(3)))
    decades = math.floor(far.line.intercept / math.log(10))
    assert re.search(rf"\na \d\.\d+e{decades} ", squeezed(far.summary()))


@pytest.mark.parametrize("kind", ["exponential", "negative", "relative exponential"])
def test_the_summary_of_an_a_past_the_range_of_floats(kind):
    """Adding s to x multiplies a by e^(−b·s), and so adds −b·s to ln |a|."""
    true, shift = Theory(kind, "none"), 10_000
    (a, b), errors = true.p, "relative" if true.is_relative else "absolute"
    g = [1 / a, -shift]  # These are the derivatives of the new ln |a| by a and b.
    share = Decimal(math.sqrt(true.s2 * dot(g, [dot(row, g) for row in true.line.inverse])))
    far_a, reach = Decimal(a) * Decimal(-b * shift).exp(), Decimal(T_5) * share
    ends = [
        far_a * d.exp() if true.is_relative else far_a + abs(far_a) * d for d in (-reach, reach)
    ]

    far = lsfit.fit_exponential([x + shift for x in X], true.y, errors=errors)
    (row,) = re.findall(r"\na ([-\d].*)", squeezed(far.summary(0.9)))
    value, stderr, _, _, low, high = map(Decimal, row.split())
    pairs = zip([value, stderr, low, high], [far_a, abs(far_a) * share, *ends])
    assert [float(shown / right) for shown, right in pairs] == close([1] * 4, 1e-5)


@pytest.mark.parametrize(
    ("kind", "errors", "minimized"),
    [
        ("logarithmic", "none", "sum((y - fit)^2)"),
        ("logarithmic", "weights", "sum(w*(y - fit)^2)"),
        ("exponential", "none", "sum((y - fit)^2)"),
        ("exponential", "sigmas", "chi^2 = sum(((y - fit) / sigma)^2)"),
        ("relative power", "none", "sum((ln y - ln fit)^2)"),
        ("relative power", "sigmas", "chi^2 = sum(((ln y - ln fit) / (sigma/y))^2)"),
    ],
)
def test_the_summary_says_what_was_minimized(kind, errors, minimized):
    text = " ".join(str(Theory(kind, errors).fit.summary()).split())
    assert f"to minimize {minimized}." in text


@pytest.mark.parametrize("kind", ["exponential", "negative"])
def test_the_working_for_a_comes_to_a(kind):
    true = Theory(kind, "none")
    ((working, result),) = re.findall(r"a = -?exp\(b0\) = (.*) = (.*)", str(true.fit.explain()))
    assert [eval(working, vars(math).copy()), float(result)] == close([true.p[0]] * 2, 1e-8)


def test_comparing_curves():
    def with_background(x, a, b, c):
        return exponential(x, a, b) + c

    large = lsfit.fit_nonlinear(X, Y, with_background, [1, 0.5, 0])
    small = lsfit.fit_exponential(X, Y, errors="absolute")
    sse = [dot(*[[y - fit(x) for x, y in zip(X, Y)]] * 2) for fit in (large, small)]
    assert large.compare(small, nested=True)[:2] == (close((sse[1] / sse[0] - 1) * 4), 1)
    assert small.compare(lsfit.fit_polynomial(X, map(str, Y), 0), nested=True).df == 1
    with pytest.raises(FitError, match="nested=True"):
        large.compare(small)
    with pytest.raises(FitError, match="kind of errors"):
        large.compare(lsfit.fit_exponential(X, Y), nested=True)


def logistic(x, top, middle, width):
    return top / (1 + math.exp((middle - x) / width))


COVERAGE = {
    "logistic": (
        lambda x: logistic(x, 20, 4, 1),
        lambda x, y: lsfit.fit_nonlinear(x, y, logistic, [20, 4, 1]),
    ),
    "absolute": (
        lambda x: exponential(x, 5, 0.3),
        lambda x, y: lsfit.fit_exponential(x, y, errors="absolute"),
    ),
    "sigma": (
        lambda x: exponential(x, 50, -0.4),
        lambda x, y: lsfit.fit_exponential(x, y, sigma=0.5),
    ),
    "relative sigma": (
        lambda x: power(x, 20, 0.7),
        lambda x, y: lsfit.fit_power(x, y, sigma=0.5, errors="relative"),
    ),
    "relative": (lambda x: power(x, 3, 1.5), lsfit.fit_power),
    "logarithm": (lambda x: logarithm(x, 1, 9), lsfit.fit_logarithmic),
}


@pytest.mark.parametrize("name", COVERAGE)
def test_intervals_cover_at_their_nominal_rate(name):
    (f, fitter), x = COVERAGE[name], range(1, 10)
    rng, trials, hits = random.Random(1), 1000, [0, 0, 0]

    def read(x):
        return f(x) * math.exp(rng.gauss(0, 0.1)) if name == "relative" else rng.gauss(f(x), 0.5)

    for _ in range(trials):
        fit = fitter(x, list(map(read, x)))
        checks = [
            (f(5), fit.mean_interval(5)),
            (read(5), fit.prediction_interval(5)),
            (3.5, fit.x_for(read(3.5)).interval),
        ]
        hits = [count + (low <= true <= high) for count, (true, (low, high)) in zip(hits, checks)]
    assert [count / trials for count in hits] == pytest.approx([0.95] * 3, abs=0.02)


@pytest.mark.parametrize("errors", ["relative", "absolute"])
@pytest.mark.parametrize("sigma", ["0.1", ["0.1"] * 7])
def test_floats_stand_for_the_text_that_was_fitted(errors, sigma):
    x = [f"{v}.1" for v in X]
    fit = lsfit.fit_power(x, map(str, Y), errors=errors, sigma=sigma)
    as_floats = 0.1 if sigma == "0.1" else [0.1] * 7
    assert str(fit) in str(fit.explain(map(float, x), Y, sigma=as_floats))
