"""Kinks, rates of the wrong sign, and searches that must fail quickly and say why."""

import contextlib
import math
import random
from math import exp

import pytest

from helpers import more_garbow_hillstrom as mgh
from helpers.comparing import close
from helpers.everyday import GUESSES, cases
from helpers.peers import need
from helpers.reference import Reference
from lsfit import FitError, SingularError, fit_nonlinear


def hinge(x, a, b, d, k):
    return a + b * x + d * max(x - k, 0)


def plateau(x, a, b, k):
    return a + b * min(x, k)


def decay(x, a, k, c):
    return a * exp(-k * x) + c


def counted(function, calls):
    return lambda x, *p: calls.append(0) or function(x, *p)


def with_knot_at(model, x, y, k):
    """The linear fit with the knot fixed."""
    return Reference([[1, v, max(v - k, 0)] if model is hinge else [1, min(v, k)] for v in x], y)


@pytest.mark.parametrize(
    ("y", "model", "guess", "sse"),
    [
        ([2.5, 2.2, 3.1, 4.1, 4.3, 6.3, 8.6, 10.3], hinge, [1.9, 0.5, 1.5, 3.5], 0.548227),
        ([12, 12, 20, 24, 32, 30, 31, 30], plateau, [10, 5, 3.5], 18.271429),
        ([1.7, 2.7, 3.1, 3.4, 4, 6.1, 8, 10], hinge, [1.9, 0.5, 1.6, 4.2], 0.143636),
    ],
)
def test_a_knot_on_a_point(y, model, guess, sse):
    fit, true = fit_nonlinear(range(8), y, model, guess), with_knot_at(model, range(8), y, 4)
    assert list(fit.coefficients) == close([*true.coefficients, 4], 1e-5)
    assert fit.sse == close(true.sse, 1e-8) and round(fit.sse, 6) == sse
    assert all(0 < error < 2 for error in fit.coefficient_stderr)
    checks, s2 = fit.diagnostics(range(8), y), true.sse / fit.df_resid
    h, k = checks.leverage[0], len(guess)
    assert checks.cooks_distance[0] == close(
        true.residuals[0] ** 2 * h / (1 - h) ** 2 / k / s2, 1e-4
    )


@pytest.mark.parametrize("k", [3.3, 3.6, 3.9, 4.1, 4.4, 4.7])
def test_a_knot_on_a_point_where_sse_is_flat_on_one_side(k):
    """Lines through the first five points and the last three meet at x = 4."""
    y = [2.0, 2.7, 3.3, 3.5, 3.9, 6.0, 8.2, 10.1]
    fit = fit_nonlinear(range(8), y, hinge, [2.2, 0.45, 1.4, k])
    assert fit.sse == close(with_knot_at(hinge, range(8), y, 4).sse, 1e-8)


# For the last three seeds, the first run of the simplex collapses short of the minimum.
@pytest.mark.parametrize("seed", [*range(150), 984, 2124, 3888])
def test_seeded_hinges_and_plateaus(seed):
    rng = random.Random(seed)
    model, true, scatter = [(hinge, [2, 0.5, 1.5, 4], 0.25), (plateau, [10, 5, 4], 1.5)][seed % 2]
    x = [k / per_unit for per_unit in [rng.choice([1, 1, 2, 8])] for k in range(7 * per_unit + 1)]
    y = [model(v, *true) + rng.gauss(0, scatter) for v in x]
    fit = fit_nonlinear(x, y, model, [value * rng.uniform(0.8, 1.2) for value in true])
    knots = [fit.coefficients[-1] + shift for shift in (0, 1e-6, -1e-6, 1e-4, -1e-4)]
    assert fit.sse == close(min(with_knot_at(model, x, y, k).sse for k in knots), 1e-8)


def test_a_kink_in_the_parameter_itself():
    fit = fit_nonlinear(range(1, 6), [-1] * 5, lambda x, a: x * abs(a - 1), [3])
    assert [*fit.coefficients, fit.sse] == close([1, 5], 1e-8)
    assert fit.coefficient_stderr[0] == close(math.sqrt(5 / 4 / 55), 1e-3)


@pytest.mark.parametrize(
    ("x", "y", "model", "guess", "expected"),
    [
        (range(6), [3, 4, 7, 12, 21, 37], decay, [1, 1, 1], [1.894244, -0.5898726, 0.8649173]),
        (
            range(6),
            [50, 48, 45, 40, 33, 21],
            decay,
            [30, 0.5, 20],
            [-3.404824, -0.4498932, 53.35374],
        ),
        (
            range(6),
            [1, 3, 6, 10, 16, 24],
            lambda x, c, a, tau: c + a * (1 - exp(-x / tau)),
            [0, 25, 3],
            [0.9609552, -5.130146, -2.933645],
        ),
        (
            [1, 2, 4, 6, 9, 12],
            [90, 70, 46, 32, 20, 13],
            lambda x, a, b, c: exp(a * exp(b * x**c)),
            [4, 0.02, 0.01],
            [4.793751, -0.06360896, 0.9125495],
        ),
    ],
)
def test_a_rate_of_the_wrong_sign(x, y, model, guess, expected):
    assert list(fit_nonlinear(x, y, model, guess).coefficients) == close(expected, 5e-7)


def test_the_other_sign_is_not_tried_outside_the_bounds():
    with pytest.raises(FitError, match=r"ran off.* a finite bound"):
        fit_nonlinear(range(6), [3, 4, 7, 12, 21, 37], decay, [1, 1, 1], bounds={"k": (0, None)})


def test_parameters_that_run_off_are_named_quickly():
    calls, y = [], [1, 1.2, 1.6, 2.1, 3, 4.4, 6.7, 10.5]

    def logistic(x, a, k, m):
        calls.append(x)
        return a / (1 + exp(-k * (x - m)))

    with pytest.raises(FitError, match=r"^'a' and 'm' ran off") as caught:
        fit_nonlinear(range(8), y, logistic, [20, 0.3, 10])
    assert len(calls) / 8 <= 6000
    assert not isinstance(caught.value, SingularError)
    with pytest.raises(FitError, match=r"^'k' ran off"):
        fit_nonlinear(range(1, 6), [6, 5, 4, 5, 5], lambda x, a, k: a * (1 - exp(-k * x)), [1, 1])


@pytest.mark.parametrize("seed", range(6))
def test_a_decay_through_a_falling_line(seed):
    np, rng, calls = need("numpy"), random.Random(seed), []
    x = np.linspace(0, 10, 200)
    y = 10 - x / 2 + [rng.gauss(0, 0.3) for _ in x]
    model = counted(lambda x, a, k, c: a * np.exp(-k * x) + c, calls)
    try:
        fit = fit_nonlinear(x, y, model, [10, 0.1, 0])
    except FitError as error:
        assert "ran off" in str(error)
    else:  # So gentle a curve is all but a quadratic.
        assert fit.sse == close(np.polyfit(x, y, 2, full=True)[1][0], 1e-3)
    assert len(calls) <= 6000


def test_the_edge_of_the_domain():
    data = range(1, 7), [0, 1, 1.45, 1.7, 2.05, 2.2], lambda x, a, x0: a * math.sqrt(x - x0), [1, 0]
    with pytest.raises(FitError, match=r"edge of the function's domain.*'x0'.*bounds="):
        fit_nonlinear(*data)
    a = sum(math.sqrt(k) * y for k, y in enumerate(data[1])) / 15
    assert fit_nonlinear(*data, bounds={"x0": (None, 1)}).coefficients == (close(a), 1)


@pytest.mark.parametrize("seed", [*range(1, 125, 2), 259])
def test_a_bound_at_the_edge_of_the_domain(seed):
    rng = random.Random(seed)
    x = range(1, rng.choice([7, 21]))
    _, *y = [math.sqrt(v - 1) + rng.gauss(0, 0.05) for v in x]
    guess, bounds = [1, rng.choice([0, 0.9, -3, 1])], {"x0": (None, 1)}
    fit = fit_nonlinear(x, [0, *y], lambda x, a, x0: a * math.sqrt(x - x0), guess, bounds=bounds)
    assert (
        fit.sse <= Reference([[0, math.sqrt(v)] for v in x[:-1]], y, intercept=False).sse * 1.000001
    )
    assert math.isnan(fit.coefficient_stderr[1]) == (fit.coefficients[1] > 1 - 1e-9)


@pytest.mark.parametrize(
    ("model", "guess", "names"),
    [
        (lambda x, a, unused: a * x, [1, 1], "'unused'"),
        (lambda x, a, knee: a + max(x - knee, 0), [0, 25], "'knee'"),
        (
            lambda x, a, centre, c: a * exp(-((x - centre) ** 2)) + c,
            [8, 1000, 0],
            "'a' and 'centre'",
        ),
    ],
)
def test_a_flat_start(model, guess, names):
    with pytest.raises(SingularError, match=f"flat at the guess .*: {names} can change"):
        fit_nonlinear(range(20), [3 + 2 * k + math.sin(k) for k in range(20)], model, guess)


def test_one_limit_covers_the_work_of_every_try(monkeypatch):
    monkeypatch.setattr("lsfit.curves.search.problem.MOST_ROUNDS", 20)
    calls = []
    with pytest.raises(FitError, match="ran off"):
        fit_nonlinear(range(6), [3, 4, 7, 12, 21, 37], counted(decay, calls), [1, 1, 1])
    assert 100 < len(calls) / 6 < 300  # The limit is 100, and to find the cause takes more.


@pytest.mark.filterwarnings("ignore")  # SciPy warns.
def test_everyday_models_beside_curve_fit():
    """From each guess, a fit is the best, a worse one, or refused."""
    curve_fit = need("scipy.optimize").curve_fit
    ours, theirs = [], []
    for kind in GUESSES:
        for case in cases(kind):
            calls, (_, function, x, y, true, guess) = [], case
            try:
                found = fit_nonlinear(x, y, counted(function, calls), guess, vectorized=True).sse
            except FitError:
                assert kind != "within 20%", case.name
                found = math.nan
            assert len(calls) <= 30_000
            try:
                peer = case.sse(curve_fit(function, x, y, guess)[0])
            except RuntimeError:
                peer = math.nan
            least = case.sse(curve_fit(function, x, y, true)[0])
            ours.append(found / least)
            theirs.append(peer / least)
    best, worse = (
        [sum(map(test, ratios)) for ratios in (ours, theirs)]
        for test in ((1.0001).__gt__, (1.0001).__lt__)
    )
    assert len(ours) == 360 and best[0] > best[1] and 2 * worse[0] < worse[1]


@pytest.mark.parametrize(
    ("model", "guess", "error", "message"),
    [
        (lambda x, a, b: b - math.sqrt(a) * x, [0, 1], FitError, "edge of the function's domain"),
        (
            lambda x, a, b, c: a if x < c else b,
            [1, 9, 5.5],
            FitError,
            "jumps as 'c' moves",
        ),
        (lambda x, a, b: b - a * a * x, [1, 1], FitError, r"b = 18\b"),
        (lambda x, a, b: a * x + b if a < 1.5 else len(a), [1, 1], TypeError, "has no len"),
    ],
)
def test_a_failure_gives_the_true_cause_and_place(model, guess, error, message):
    with pytest.raises(error, match=message):
        fit_nonlinear(range(1, 13), range(7, 31, 2), model, guess)


def test_a_function_with_noise_as_from_a_solver():
    np, refused = need("numpy"), 0
    for _, function, x, y, _, guess in [*cases()][:104]:  # These are the smooth ones.

        def noisy(x, *p, function=function):
            return function(x, *p) * (1 + 1e-8 * np.sin(1e11 * (sum(p) + p[0] * x)))

        try:
            found = fit_nonlinear(x, y, noisy, guess, vectorized=True).sse
        except FitError:
            refused += 1
        else:
            assert found == close(fit_nonlinear(x, y, function, guess).sse, 1e-3)
    assert refused <= 2


@pytest.mark.parametrize(("seed", "tolerance"), [(107, 1e-10), (277, 1e-11), (451, 1e-11)])
def test_a_solver_whose_tiny_jumps_block_the_last_step(seed, tolerance):
    np, odeint = need("numpy"), need("scipy.integrate").odeint
    x = np.linspace(0.5, 9.5, 40)
    y = 5 * (1 - np.exp(-0.3 * (x - 0.5))) + np.random.default_rng(seed).normal(0, 0.05, 40)

    def solved(x, a, k):
        return odeint(lambda y, _: k * (a - y), 0, x, rtol=tolerance, atol=tolerance)[:, 0]

    true, _ = need("scipy.optimize").curve_fit(
        lambda x, a, k: a * (1 - np.exp(-k * (x - 0.5))), x, y, [5, 0.3]
    )
    assert list(fit_nonlinear(x, y, solved, [4, 0.25]).coefficients) == close([*true], 1e-5)


@pytest.mark.parametrize("at", [4.5, 4, 1800000004.5])
def test_the_place_of_a_jump(at):
    x, y = [int(at) - 4 + k for k in range(9)], [1, 1.1, 0.9, 1, 1, 5, 5.1, 4.9, 5]
    with pytest.raises(SingularError, match=r"jumps as 'at' moves.* no derivative.* each place"):
        fit_nonlinear(x, y, lambda x, low, high, at: low if x < at else high, [1, 5, at])


def test_a_slow_search_is_not_said_to_have_a_limit():
    y = [round(2 + 3000 * math.log1p(x / 3000), 4) for x in range(10)]
    try:
        fit = fit_nonlinear(range(10), y, lambda x, a, b, c: a * math.log(x + b) + c, [1, 1, 1])
    except FitError as error:
        assert "limit of the model" not in str(error)
    else:
        assert list(fit.coefficients) == close([3018.49, 3018.51, -24183.7], 1e-5)


def two_hinges(x, a, b, c, d, k, m):
    return hinge(x, a, b, c, k) + d * max(x - m, 0)


def two_peaks(x, a, b, k, m):
    return a * exp(-((x - k) ** 2) / 2) + b * exp(-((x - m) ** 2) / 2)


def rough_guesses():
    """Knots and peaks are guessed anywhere, on the data or off them."""
    y = [0.9, 1.9, 3, 4.2, 2.8, 2.2, 0.8, 0.2, 1.2, 2.1, 3]
    for guess in [1, 1, -1, 3, 1, 12], [1, 1, -1, -1, 6, 0], [-1, 1, -2, 2, 12, 4]:
        yield two_hinges, y, guess
    for seed in range(30):
        rng = random.Random(seed)
        model, true = (two_hinges, [1, 1, -2, 2, 3, 7]) if seed % 3 else (two_peaks, [5, 2, 3, 7])
        y = [round(model(x, *true) + rng.gauss(0, 0.15), 1) for x in range(11)]
        factors = [rng.choice([1, -1, 3, value]) for value in true[:-2]]
        yield model, y, [*factors, rng.randint(-4, 14), rng.randint(-4, 14)]


def test_no_fit_from_a_rough_guess_is_worse_than_the_guess_or_undetermined():
    returned = 0
    for model, y, guess in rough_guesses():
        try:
            found = fit_nonlinear(range(11), y, model, guess).coefficients
        except FitError:
            continue
        before, after = (
            sum((v - model(x, *p)) ** 2 for x, v in enumerate(y)) for p in (guess, found)
        )
        assert after <= before and max(map(abs, found)) < 1e6
        returned += 1
    assert returned >= 12


def test_a_restart_from_collinear_columns_stays_near_the_data():
    seen = []
    with contextlib.suppress(FitError):
        model, y, guess = next(rough_guesses())
        fit_nonlinear(range(11), y, lambda x, *p: seen.append(p[0]) or model(x, *p), guess)
    assert sum(abs(a) > 1e12 for a in seen) < len(seen) / 100


@pytest.mark.parametrize("knot", [-1.3, -2.7])
@pytest.mark.parametrize("size", [1e4, 1e6, 1e15])
def test_rounding_from_huge_parameters_hides_no_redundancy(size, knot):
    """With a knot below the data, three parameters are collinear, and these values cancel."""
    model, y, _ = next(rough_guesses())
    try:
        fit = fit_nonlinear(range(11), y, model, [1 + size * knot, 1 - size, size, -1, knot, 3])
    except FitError:
        return
    assert min(fit.coefficients[-2:]) > 0 and fit.sse < 1  # A restart found the true minimum.


@pytest.mark.parametrize(("residuals", "start", "least"), mgh.SOLVED)
def test_more_garbow_and_hillstrom(residuals, start, least):
    assert mgh.solve(residuals, start).sse == pytest.approx(least, rel=1e-5, abs=1e-20)


@pytest.mark.parametrize(("residuals", "start", "least"), mgh.HARD)
def test_their_hard_problems_get_the_minimum_or_a_refusal(residuals, start, least):
    with contextlib.suppress(FitError):
        assert mgh.solve(residuals, start).sse == pytest.approx(least, rel=1e-5, abs=1e-20)


def test_a_guess_that_is_the_minimum_of_residuals_fitted_to_zeros():
    assert list(mgh.solve(mgh.gulf, [50, 25, 1.5]).coefficients) == close([50, 25, 1.5])
