"""The search for a user's function: it ends at a minimum, or in a clear error."""

import math
import random
import statistics
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

import lsfit
from helpers import nist_nonlinear
from helpers.comparing import close
from helpers.minimum import distance, true_minimum
from helpers.nist_nonlinear import RUNS, digits
from helpers.peers import need
from lsfit import FitError, SingularError, fit_nonlinear
from lsfit.curves.search import problem

# Each model is made from a library: math, numpy or mpmath.


def decay(m=math):
    return lambda x, a, tau, c: a * m.exp(-x / tau) + c


def decay_by_rate(m=math):
    return lambda x, a, k, c: a * m.exp(-k * x) + c


def peak(m=math):
    return lambda x, a, centre, width, c: a * m.exp(-(((x - centre) / width) ** 2) / 2) + c


def root(m=math):
    return lambda x, a, b: a * m.sqrt(x - b)


def logarithm(m=math):
    return lambda x, a, b: a * m.log(x - b)


def power(m=math):  # Outside its domain this one gives complex numbers, and does not raise.
    return lambda x, a, b: a * (x - b) ** 0.5


def logistic(m=math):
    return lambda x, a, k, middle: a / (1 + m.exp(-k * (x - middle)))


def wave(m=math):
    return lambda x, a, w, phase: a * m.sin(w * x + phase)


def line(x, a, b):
    return a + b * x


def readings(model, x, parameters, scatter, seed=1):
    rng = random.Random(seed)
    return [model(v, *parameters) + rng.gauss(0, scatter) for v in x]


@pytest.mark.parametrize("vectorized", [False, True])
def test_nist(vectorized, monkeypatch):
    monkeypatch.setattr(problem, "MOST_ROUNDS", 0.55 * problem.MOST_ROUNDS)  # to leave a margin
    reached = []
    for name, start in RUNS:
        p = nist_nonlinear.problem(name, need("numpy") if vectorized else None)
        fit = fit_nonlinear(p.x, p.y, p.model, p.starts[start], vectorized=vectorized)
        reached.append(digits(fit.coefficients, p.certified))
        assert reached[-1] >= 8, (name, start)
        if name != "Lanczos1":  # Its residuals are near the rounding of floats.
            assert digits([*fit.coefficient_stderr, fit.sse], [*p.stderr, p.sse]) >= 6, name
    assert len(reached) == 54 and statistics.median(reached) >= 10


@pytest.mark.parametrize(("of_y", "of_parameters"), [(3e-17, 7e11), (7e40, 3e-23)])
def test_nist_in_other_units(of_y, of_parameters):
    for name, start in RUNS:
        p = nist_nonlinear.problem(name)
        units = [of_parameters ** (k % 3 - 1) for k in range(len(p.certified))]

        def model(x, *parameters, p=p, units=units):
            return of_y * p.model(x, *map(float.__truediv__, parameters, units))

        guess = [value * unit for value, unit in zip(p.starts[start], units)]
        fit = fit_nonlinear(p.x, [of_y * y for y in p.y], model, guess)
        true = [value * unit for value, unit in zip(p.certified, units)]
        assert digits(fit.coefficients, true) >= 8, (name, start)


UNIX, NANO = range(1800000000, 1800000060), [k * 1e-9 for k in range(40)]
# The model, x, the parameters and the scatter of the readings, and the guess.
EVERYDAY = {
    "a far centre": (peak, UNIX, [10, 1800000030, 6, 1], 0.1, [8, 1800000025, 4, 0]),
    "small units, a guess of 0": (decay, NANO, [3e-12, 8e-9, 1e-13], 2e-14, [1e-12, 5e-9, 0]),
    "an amplitude of 0": (decay, NANO, [3e-12, 8e-9, 1e-13], 2e-14, [0, 5e-9, 0]),
    "a poor time": (decay, range(0, 600, 20), [400, 1 / 0.011, 20], 3, [1, 1, 1]),
    "a poor rate": (decay_by_rate, range(0, 600, 20), [400, 0.011, 20], 3, [1, 1, 1]),
    "a poor rate, no x = 0": (decay_by_rate, range(20, 600, 20), [400, 0.011, 20], 3, [1, 1, 1]),
    "a scale far too small": (decay, range(40), [3e10, 8, 1e10], 2e8, [1, 5, 1]),
    "a scale far too large": (decay, range(40), [3e-20, 8, 1e-20], 2e-22, [1, 5, 1]),
    "wrong signs": (decay, range(40), [-3, 8, -1], 0.02, [1, 5, 1]),
    "next to the edge of a root": (root, range(1, 20), [2, 0.999999], 1e-5, [1, 0]),
    "next to the edge of a logarithm": (logarithm, range(1, 20), [2, 1 - 1e-6], 0.01, [1, 0]),
    "complex beyond the edge": (power, range(1, 20), [2, 0.99], 0.01, [1, -5]),
    "large residuals": (decay, range(40), [3, 8, 1], 1, [1, 5, 0]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("name", EVERYDAY)
def test_everyday_cases(name, vectorized):
    model, x, parameters, scatter, guess = EVERYDAY[name]
    y = readings(model(), x, parameters, scatter)
    library = need("numpy") if vectorized else math
    fit = fit_nonlinear(x, y, model(library), guess, vectorized=vectorized)
    true = true_minimum(model, x, y, parameters)
    assert distance(fit.coefficients, true) < 1e-9
    assert [*fit.coefficient_stderr, fit.sse] == close([*true.stderr, true.sse], 1e-6)
    for found, right, stderr in zip(fit.coefficients, true.parameters, true.stderr):
        assert abs(found - right) < 1e-4 * stderr  # For a far centre, this is much stricter.


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("baseline", [0, 1, 1e9])
def test_a_large_baseline(baseline, vectorized):
    """f is rounded to 6e-8, which is 3e-6 of the scatter."""
    x, parameters = range(40), [3, 8, 1e9]
    y = readings(decay(), x, parameters, 0.02)
    model = decay(need("numpy") if vectorized else math)
    fit = fit_nonlinear(x, y, model, [1, 5, baseline], vectorized=vectorized)
    true = true_minimum(decay, x, y, parameters)
    assert distance(fit.coefficients, true) < 1e-6
    assert list(fit.coefficient_stderr) == close(true.stderr, 1e-5)


@pytest.mark.parametrize("inside", [False, True])
def test_a_function_in_single_precision(inside):
    np, x = need("numpy"), range(40)
    y, double = readings(decay(), x, [3, 8, 1], 0.02), decay(np)

    def model(*arguments):
        return np.float32(double(*(map(np.float32, arguments) if inside else arguments)))

    fit, true = fit_nonlinear(x, y, model, [1, 5, 0]), true_minimum(decay, x, y, [3, 8, 1])
    assert distance(fit.coefficients, true) < 1e-6
    assert list(fit.coefficient_stderr) == close(true.stderr, 1e-3)


@pytest.mark.parametrize("seed", range(24))
def test_a_rough_guess_gives_a_minimum_or_an_error(seed):
    rng = random.Random(seed)
    model, parameters = [
        (decay, [400, 3, 20]),
        (peak, [30, 5, 1.5, 3]),
        (logistic, [50, 1.5, 5]),
        (wave, [3, 0.8, 1]),
    ][seed % 4]
    x = [rng.uniform(0, 10) for _ in range(15)]
    y = readings(model(), x, parameters, 0.03 * parameters[0], seed)
    guess = [value * rng.lognormvariate(0, 0.2 if seed < 12 else 1) for value in parameters]
    try:
        fit = fit_nonlinear(x, y, model(), guess)
    except FitError:
        assert seed >= 12
    else:
        true = true_minimum(model, x, y, parameters if seed < 12 else fit.coefficients)
        assert distance(fit.coefficients, true) < 1e-9


@pytest.mark.parametrize(
    "options",
    [{}, {"weights": [k % 4 for k in range(30)]}, {"sigma": 0.3}, {"sigma": range(1, 31)}],
)
def test_a_linear_model_gives_the_figures_of_a_line(options):
    y = readings(line, range(30), [1, 2], 1)
    fit, true = (
        fit_nonlinear(range(30), y, line, [0, 0], **options),
        lsfit.fit_line(range(30), y, **options),
    )
    assert [*fit.coefficients, *fit.coefficient_stderr, fit.sse] == close(
        [*true.coefficients, *true.coefficient_stderr, true.sse]
    )


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("guess", [[1, 1], [-3.6e9, 2]])
def test_a_line_over_a_minute_of_unix_time(guess, seed):
    y = readings(line, UNIX, [-3.6e9, 2], 1, seed)
    fit, true = fit_nonlinear(UNIX, y, line, guess), lsfit.fit_line(UNIX, y)
    assert list(fit.coefficients) == close(list(true.coefficients), 1e-8)
    assert list(fit.coefficient_stderr) == close(list(true.coefficient_stderr), 1e-6)


def test_weights_and_missing_points():
    x, weights = [*range(20)], [1 + k % 5 for k in range(20)]
    y = readings(decay(), x, [3, 8, 1], 0.1)
    true = true_minimum(decay, x, y, [3, 8, 1], weights)
    padded = [-1e9, None, *x], [5, 5, *y]  # The function overflows at the x that has no weight.
    fit = fit_nonlinear(*padded, decay(), [1, 5, 0], weights=[0, 1, *weights], nan_policy="omit")
    assert distance(fit.coefficients, true) < 1e-9
    by_sigma = fit_nonlinear(x, y, decay(), [1, 5, 0], sigma=[w**-0.5 for w in weights])
    assert distance(by_sigma.coefficients, true) < 1e-9


@pytest.mark.parametrize(
    ("model", "x", "parameters", "guess"),
    [
        (decay(), range(20), [3, 8, 1], [1, 5, 0]),
        (decay(), range(20), [3, 8, 0], [1, 5, 1]),
        (decay(), range(20), [3, 8, 0], [3, 8, 0]),
        (decay(), [0, 3, 9], [3, 8, 1], [1, 5, 0]),  # as many points as parameters
        (line, range(20), [5, 0], [1, 1]),
        (line, range(20), [0, 0], [1, 1]),
        (lambda x, a: a + math.sqrt(a) * x, range(20), [4], [0]),  # The guess is on the edge.
        (lambda x, a, b, c: a + b * max(x - c, 0), range(20), [1, 2, 7.5], [0, 1, 4]),
    ],
)
def test_a_perfect_fit(model, x, parameters, guess):
    fit = fit_nonlinear(x, readings(model, x, parameters, 0), model, guess)
    assert list(fit.coefficients) == pytest.approx(parameters, abs=1e-12)


def test_a_minimum_at_a_parameter_of_zero():
    fit = fit_nonlinear(range(-2, 3), [1, 2, 3, 2, 1], lambda x, a, b: a * math.exp(b * x), [1, 1])
    assert list(fit.coefficients) == pytest.approx([1.8, 0], abs=1e-10)
    assert fit.coefficient_stderr[1] == close(math.sqrt(2.8 / 3 / 10) / 1.8)


def test_a_guess_on_a_maximum():
    x = [k * math.pi / 8 for k in range(16)]
    fit = fit_nonlinear(x, [-math.sin(v) for v in x], lambda x, phase: math.sin(x + phase), [0])
    assert math.cos(fit.coefficients[0]) == close(-1)


@pytest.mark.parametrize(("middle", "baseline"), [(0, 1e6), (0, 1e9), (1800000000, 0), (1.8e12, 0)])
def test_a_guess_on_the_maximum_between_two_peaks(middle, baseline):
    """The step from there is lost in the rounding of f, or in that of the centre."""

    def one_peak(x, centre):
        return peak()(x, 1, centre, 1, baseline)

    x = [middle + k for k in range(-6, 7)]
    y = [one_peak(v, middle - 3) + one_peak(v, middle + 3) - baseline for v in x]
    (centre,) = fit_nonlinear(x, y, one_peak, [middle]).coefficients
    assert abs(centre - middle) == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize(
    ("model", "guess", "names"),
    [
        (lambda x, a, b: a * b * x, [1, 1], "'a' and 'b'"),
        (lambda x, a, b, c: a * b * x + c, [1, 1, 1], "'a' and 'b'"),
        (lambda x, a, b, c: a + b + c, [1, 2, 3], "'a', 'b' and 'c'"),
        (lambda x, a, b, k: a * math.exp(b + k * x), [1, 1, 0], "'a' and 'b'"),
        (lambda x, a, b: round(a * b * x, 5), [1.1, 1.7], "'a' and 'b'"),
    ],
)
def test_parameters_that_the_data_do_not_determine(model, guess, names):
    with pytest.raises(SingularError, match=f"do not determine {names}: at "):
        fit_nonlinear(range(20), readings(line, range(20), [3, 2], 1), model, guess)


def test_a_minimum_that_is_worse_than_a_point_already_seen_is_not_returned():
    """The SSE falls to 55 at the edge a = 9. Beyond that, its one minimum is 1000, at a = 300."""
    x, y = range(1, 6), [10, 20, 30, 40, 50]
    with pytest.raises(FitError, match=r"at a = 9\b"):
        fit_nonlinear(x, y, lambda x, a: a * x if a <= 9 else a / 10, [0.01])


@pytest.mark.parametrize("x", [[], [1, 2]])
def test_too_few_points(x):
    with pytest.raises(SingularError, match=f"'a', 'tau' and 'c' needs .* only {len(x)}"):
        fit_nonlinear(x, x, decay(), [1, 1, 1])


def test_a_function_that_fails_at_the_guess():
    def fit(model, **options):
        return fit_nonlinear(
            [None, 1, 2, 3], [1, 2, 3, 4], model, [1], nan_policy="omit", **options
        )

    with pytest.raises(
        FitError, match=r"a = 1, .* raised ZeroDivisionError.* x\[2\] = 2.0"
    ) as info:
        fit(lambda x, a: a / (x - 2))
    assert isinstance(info.value.__cause__, ZeroDivisionError)
    for result in (math.nan, math.inf, 1j, None, "1", [1.0], 10**400):
        with pytest.raises(FitError, match=r"no finite real number for x\[3\] = 3.0"):
            fit(lambda x, a, result=result: a if x < 3 else result)
    with pytest.raises(FitError, match="more than floats can hold"):
        fit(lambda x, a: 1.7e308 * a)
    with pytest.raises(KeyError):
        fit(lambda x, a: {1: x}[a])  # Only a = 1 is there, and a KeyError is not ours to catch.

    np = need("numpy")
    for model in (lambda x, a: a / (x - 2), lambda x, a: np.ma.masked_equal(a * x, 2)):
        with pytest.raises(FitError, match=r"no finite real number for x\[2\] = 2.0"):
            fit(model, vectorized=True)
    with pytest.raises(FitError, match=r"raised ValueError.* for the array x"):
        fit(lambda x, a: a if x > 1 else 0, vectorized=True)


def test_many_points_need_the_central_differences_only_once():
    np, sizes = need("numpy"), []
    x = np.linspace(0, 20, 100_000)
    y = decay(np)(x, 400, 5, 20) + np.random.default_rng(1).normal(0, 3, len(x))
    fit_nonlinear(x, y, lambda x, *p: sizes.append(np.size(x)) or decay(np)(x, *p), [300, 4, 10])
    assert sum(sizes) < 47 * len(x)  # They take 12 of these evaluations.


def test_memory_is_in_proportion_to_points_times_parameters():
    np = need("numpy")
    x = np.linspace(0, 30, 100_000)
    y = decay(np)(x, 3, 8, 1) + np.random.default_rng(1).normal(0, 0.1, len(x))
    tracemalloc.start()
    try:
        fit = fit_nonlinear(x, y, decay(np), [1, 1, 1], vectorized=True)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert list(fit.coefficients) == close([3, 8, 1], 0.01) and peak_bytes < 12 * 3 * x.nbytes


def test_the_search_is_loaded_on_first_use():
    code = "import sys, lsfit; lsfit.fit_exponential([1, 2], [1, 2]); print(*sys.modules)"
    source = Path(lsfit.__file__).parents[1]
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=source, text=True)
    assert not {"lsfit.curves.search", "inspect"} & set(loaded.split())
