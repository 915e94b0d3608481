"""The figures of each row are within 1e-10 of those in Fractions, however hard the data."""

import itertools
import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference, dot, draw, robust_variances
from lsfit import _fast
from lsfit.statistics import diagnostics, robust, rows

N = 24


def table(kind, seed):
    """Rows of predictors, y and the weights."""
    rng = random.Random(f"{kind} {seed}")
    a, b, e = (draw(rng, "gaussian", N) for _ in range(3))
    y, w = [1 + u - 2 * v + d for u, v, d in zip(a, b, e)], [rng.uniform(0.5, 2) for _ in a]
    size = 10.0 ** rng.randint(2, 12)
    match kind:
        case "Unix times":
            a = draw(rng, "timestamp", N)
        case "nanoseconds":
            a = [18 * 10**17 + rng.randrange(10**6) for _ in a]
        case "text":
            a, y = [f"{1e9 + v:.3f}" for v in a], [f"{1e9 + v:.3f}" for v in y]
        case "a large baseline":
            y = [v + size for v in y]
        case "a nearly perfect fit":
            y = [1 + u - 2 * v + d / size for u, v, d in zip(a, b, e)]
        case "a far point":
            a[3] *= size
        case "a huge outlier":
            y[5] += size
        case "nearly collinear":
            b = [u + v / size for u, v in zip(a, b)]
        case "weights over 12 decades":
            w = [10 ** rng.uniform(-6, 6) for _ in a]
        case "scales":
            a, y, w = ([v * u for v in c] for c, u in zip((a, y, w), rng.choices(SCALES, k=3)))
    return [*zip(a, b)], y, w


SCALES = [1e-150, 1e-90, 1, 1e90, 1e150]
KINDS = [
    *["ordinary", "Unix times", "nanoseconds", "text", "a large baseline", "a nearly perfect fit"],
    *["a far point", "a huge outlier", "nearly collinear", "weights over 12 decades", "scales"],
]


def root(square):
    """The square root of a Fraction, to 150 bits."""
    shift = 150 + square.denominator.bit_length()
    return Fraction(math.isqrt((square.numerator << 2 * shift) // square.denominator), 1 << shift)


def errors(kind, seed, wrap=list):
    """For each figure, its worst error over its own size or its usual one."""
    x, y, w = table(kind, seed)
    true = Reference([[1, *row] for row in x], y, w)
    columns, y, w = {name: wrap([*c]) for name, c in zip("ab", zip(*x))}, wrap(y), wrap(w)
    fit, k, s2 = lsfit.fit_multiple(columns, y, weights=w), 3, true.sse / true.df

    def worst(found, expected, usual):
        triples = zip(found, expected, usual if isinstance(usual, list) else [usual] * N)
        return max(abs(Fraction(a) - b) / max(abs(b), c) if a == a else 1 for a, b, c in triples)

    variances = [dot(t, [dot(row, t) for row in true.inverse]) for t in true.design]
    h = [weight * v for weight, v in zip(true.w, variances)]
    e = [root(weight) * v for weight, v in zip(true.w, true.residuals)]
    drops = [weight * v * v / (1 - g) for weight, v, g in zip(true.w, true.residuals, h)]
    t = [v / root((true.sse - d) / (true.df - 1) * (1 - g)) for v, d, g in zip(e, drops, h)]
    cooks = [d * g / (1 - g) / k / s2 for d, g in zip(drops, h)]
    durbin_watson = sum((b - a) ** 2 for a, b in itertools.pairwise(e)) / true.sse
    checks = fit.diagnostics(columns, y, weights=w)
    found = {
        "leverage": worst(checks.leverage, h, Fraction(k, N)),
        "studentized": worst(checks.studentized, t, 1),
        "Cook's distance": worst(checks.cooks_distance, cooks, Fraction(1, N)),
        "Durbin–Watson": worst([checks.durbin_watson], [durbin_watson], 2),
    }

    critical = Fraction(2.07961384472768)  # Student's t for 95% on 21 degrees, from mpmath
    for name, band, of_readings in [
        ("mean band", fit.mean_band(columns), [0] * N),
        ("prediction band", fit.prediction_band(columns, weights=w), [1 / v for v in true.w]),
    ]:
        halves = [critical * root(s2 * (v + r)) for v, r in zip(variances, of_readings)]
        found[name] = max(  # An end may also be a few roundings off.
            (abs(Fraction(end) - f - sign * half) - 3 * Fraction(math.ulp(end))) / half
            for sign, ends in zip((-1, 1), band)
            for end, f, half in zip(ends, true.fitted, halves)
        )

    ordinary = [root(s2 * true.inverse[j][j]) for j in range(k)]
    for options in [{}, {"lags": 3}, {"groups": [i % 5 for i in range(N)]}]:
        stderrs = [row["stderr"] for row in fit.robust_table(columns, y, weights=w, **options)]
        expected = [*map(root, robust_variances(true, **options))]
        # An error that vanishes beside the ordinary one is nan.
        stderrs = [
            b if a != a and b < c / 10**7 else a for a, b, c in zip(stderrs, expected, ordinary)
        ]
        found[f"robust {[*options]}"] = worst(stderrs, expected, ordinary)
    return {name: float(error) for name, error in found.items() if error > 1e-10}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("kind", KINDS)
def test_against_fractions(kind, container, monkeypatch):
    if container == "array":
        monkeypatch.setattr(_fast, "shortest_array", 1)
    wrap = list if container == "list" else need("numpy").array
    assert [errors(kind, seed, wrap) for seed in range(6)] == [{}] * 6


@pytest.mark.parametrize("kind", ["nearly collinear", "a nearly perfect fit"])
def test_that_fails_without_the_test_of_the_whole_fit(kind, monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROUNDINGS", math.inf)
    assert any(errors(kind, seed) for seed in range(6))


@pytest.mark.parametrize("kind", ["a far point", "a huge outlier"])
def test_that_fails_without_the_exact_rows(kind, monkeypatch):
    for module in (diagnostics, robust):
        monkeypatch.setattr(module, "MOST_SHARE", 1 - 1e-14)
    assert any(errors(kind, seed) for seed in range(6))


@pytest.mark.parametrize("kind", KINDS[:8])
def test_few_rows_go_the_exact_way(kind, monkeypatch):
    worked, exact = [], rows.Rows.exact
    monkeypatch.setattr(rows.Rows, "exact", lambda self, k: worked.append(k) or exact(self, k))
    assert not errors(kind, 0) and len(set(worked)) <= 1


@pytest.mark.parametrize("sigma", [1e-155, 1e-140, 0.3, 1e170])
def test_arrays_with_a_sigma_whose_weight_may_be_no_float(sigma):
    np = need("numpy")
    x, y, spread = np.random.default_rng(1).uniform(1, 2, (3, 600))
    y, sigmas = y * sigma, spread * sigma
    checks = lsfit.fit_line(x, y, sigma=sigmas).diagnostics(x, y, sigma=sigmas)
    q, _ = np.linalg.qr(np.column_stack([1 / spread, x / spread]))
    h, z = (q * q).sum(axis=1), y / sigmas - q @ (q.T @ (y / sigmas))
    assert np.allclose([checks.leverage, checks.studentized], [h, z / (1 - h) ** 0.5], 0, 1e-12)


@pytest.mark.parametrize("intercept", [1e9, "1000000000.1"])
def test_a_large_fixed_intercept_with_heavy_weights(intercept):
    x, w = range(1, 13), [2.0**60] * 12
    y = [float(intercept) + 1e-4 * (v + (-1) ** v) for v in x]
    true = Reference(
        [[1, v] for v in x], [Fraction(v) - Fraction(intercept) for v in y], intercept=False
    )
    table = lsfit.fit_line(x, y, intercept=intercept, weights=w).robust_table(x, y, weights=w)
    assert table[1]["stderr"] == pytest.approx(math.sqrt(robust_variances(true)[0]), 1e-10, 0)


@pytest.mark.parametrize("container", ["list", "array"])
def test_year_and_its_powers_need_no_exact_rows(container, monkeypatch):
    rng, wrap = random.Random(1), list if container == "list" else need("numpy").array
    years = [rng.uniform(1990, 2025) for _ in range(60)] * 10
    x, y = [[v, v * v, v**3] for v in years], draw(rng, "gaussian", 600)
    true, fit = Reference([[1, *row] for row in x], y), lsfit.fit_multiple(x, y)
    monkeypatch.delattr(rows.Rows, "exact")
    h = [dot(t, [dot(row, t) for row in true.inverse]) for t in true.design[:60]]
    assert fit.diagnostics(wrap(x), wrap(y)).leverage[:60] == pytest.approx(h, 1e-14, 0)


def test_robust_errors_of_many_rows():
    """The two groups' slopes are 1 and −1, so their influences are large, and nearly cancel."""
    rng, n = random.Random(1), 100_000
    u = [rng.choice([-15001, 15001]) for _ in range(n)]
    v, groups = [a + rng.choice([-1, 0, 1]) for a in u], [k % 2 for k in range(n)]
    y = [a * (1 - 2 * group) for a, group in zip(u, groups)]
    fit = lsfit.fit_multiple({"u": u, "v": v}, y, fit_intercept=False)

    def total(a, b, part=slice(None)):
        return sum(map(int.__mul__, a[part], b[part]))

    uu, uv, vv, half = total(u, u), total(u, v), total(v, v), slice(0, None, 2)
    inverse = [
        [Fraction(entry, uu * vv - uv * uv) for entry in row] for row in [[vv, -uv], [-uv, uu]]
    ]
    b = [dot(row, [total(u, y), total(v, y)]) for row in inverse]
    score = [
        total(t, y, half) - b[0] * total(t, u, half) - b[1] * total(t, v, half) for t in (u, v)
    ]
    # The other group's score is minus this one.
    expected = [math.sqrt(4 * dot(row, score) ** 2 * (n - 1) / (n - 2)) for row in inverse]
    found = [row["stderr"] for row in fit.robust_table({"u": u, "v": v}, y, groups=groups)[1:]]
    for value, right, ordinary in zip(found, expected, fit.coefficient_stderr[1:]):
        assert abs(value - right) < 1e-11 * max(right, ordinary)


@pytest.mark.parametrize("copies", [1, 4])
def test_an_s_that_underflows(copies):
    x, y = [1, 2, 3, 4, 5] * copies, [1, 2, 3, 4, 6] * copies
    tiny = [v * 5e-324 for v in y]
    true, fit = Reference([[1, v] for v in x], y), lsfit.fit_line(x, tiny)
    durbin_watson = sum((b - a) ** 2 for a, b in itertools.pairwise(true.residuals)) / true.sse
    assert fit.diagnostics(x, tiny).durbin_watson == pytest.approx(float(durbin_watson))
    t = true.coefficients[1] / root(robust_variances(true)[1])
    assert fit.robust_table(x, tiny)[1]["t"] == pytest.approx(float(t))


def test_a_scatter_far_below_a_known_sigma():
    x, y, _ = table("ordinary", 0)
    y = [1 + u - 2 * v + d / 1e11 for (u, v), d in zip(x, y[::-1])]
    true = Reference([[1, *row] for row in x], y)
    durbin_watson = sum((b - a) ** 2 for a, b in itertools.pairwise(true.residuals)) / true.sse
    found = lsfit.fit_multiple(x, y, sigma=1).diagnostics(x, y).durbin_watson
    assert found == pytest.approx(float(durbin_watson), 1e-10)
