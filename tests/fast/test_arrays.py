"""Arrays give the same totals, values and errors as their lists."""

import math
import subprocess
import sys
import warnings
from fractions import Fraction
from pathlib import Path

import pytest

import lsfit
from helpers.near_ties import CASES, value_at
from helpers.peers import need
from helpers.reference import Reference, powers
from lsfit import FitError, Sums
from lsfit._fast import arrays, float_pairs

np = need("numpy")
pytestmark = pytest.mark.usefixtures("lists_stay_lists", "fast_paths_on")
N = 1700

KINDS = {
    "gaussian": lambda g, n: g.normal(size=n),
    "two-decimal": lambda g, n: g.uniform(0, 100, n).round(2),
    "timestamp": lambda g, n: 1.8e9 + g.uniform(0, 1e3, n),
    "wide": lambda g, n: g.normal(size=n) * 10.0 ** g.integers(-12, 12, n),
    "subnormal": lambda g, n: g.integers(-(2**40), 2**40, n) * 5e-324,
    "huge": lambda g, n: g.uniform(-1, 1, n) * 1.7e308,
    "subnormal beside huge": lambda g, n: g.choice([1e308, -1.1e308, 5e-324, -3e-320, 0], n),
    "sparse": lambda g, n: g.normal(size=n) * (g.random(n) < 0.01),
    "zeros": lambda g, n: np.zeros(n),
    "far-off": lambda g, n: (
        g.normal(size=n) * g.choice([1, 1e30, 1e-30], n, p=[0.99, 0.005, 0.005])
    ),
    "nanoseconds": lambda g, n: 18 * 10**17 + g.integers(0, 10**9, n),
    "far-off int": lambda g, n: g.choice(
        [3, -7, 2**53 + 1, -(2**63)], n, p=[0.5, 0.49, 0.005, 0.005]
    ),
    "ends of uint64": lambda g, n: g.choice(np.array([0, 2**64 - 1, 2**53 + 1], "u8"), n),
    "bool": lambda g, n: g.random(n) < 0.5,
    **{
        t: lambda g, n, t=t: g.integers(
            np.iinfo(t).min, np.iinfo(t).max, n, np.dtype(t).type
        ).astype(t)
        for t in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i8"]
    },
    **{
        t: lambda g, n, t=t: (g.normal(size=n) / 3).astype(t) for t in ["f2", "f4", ">f8", "g", "O"]
    },
}
LAYOUTS = [
    lambda a: a,
    lambda a: a[::-1],
    lambda a: np.repeat(a, 2, axis=0)[::2],
    np.asfortranarray,
]


def same_totals(x, y, weights=None, **model):
    ours, plain = Sums(**model), Sums(**model)
    with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
        ours.extend(x, y, weights, nan_policy="omit")
    lists = [None if a is None else a.tolist() for a in (x, y, weights)]
    plain.extend(*lists, nan_policy="omit")
    return ours.to_json() == plain.to_json()


def draw(g, kind=None, n=N):
    return LAYOUTS[g.integers(4)](KINDS[kind or g.choice(list(KINDS))](g, n))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_polynomials(kind, degree):
    g = np.random.default_rng([list(KINDS).index(kind), degree])
    x, weights = draw(g, kind), draw(g, kind)
    if weights.dtype.kind in "ifO":
        weights = np.where(weights < 0, weights * 0, weights)
    kept = x.copy()
    assert same_totals(x, draw(g), degree=degree)
    assert same_totals(draw(g), x, weights, degree=degree)
    assert (x == kept).all()


@pytest.mark.parametrize("seed", range(16))
def test_several_predictors(seed):
    g = np.random.default_rng(seed)
    p, n = [1, 3, 12, 33][seed % 4], int(g.integers(800, 2600))
    kinds = g.choice(["gaussian", "two-decimal", "timestamp", "sparse", "far-off", "i2"], p)
    rows = LAYOUTS[seed // 4](np.column_stack([draw(g, kind, n) for kind in kinds]))
    weights = g.choice([0, 1, 0.1, np.nan], n, p=[0.01, 0.5, 0.48, 0.01]) if seed % 3 else None
    assert same_totals(rows, draw(g, "gaussian", n), weights, predictors=p)


def test_many_blocks_and_a_high_degree():
    g = np.random.default_rng(1)
    assert same_totals(*g.normal(size=(2, 140_001)))
    assert same_totals(*g.normal(size=(2, 900)), g.random(900), degree=20)


def worst_digits():
    """Values all of whose digits are near the largest, and odd, at each width."""
    g = np.random.default_rng(2)
    for width in (22, 23, 24):
        digits = 2 ** (width - 1) - 1 - 2 * g.integers(0, 999, (2, 2, 32_000))
        x, y = (digits[0] * 2**width + digits[1]).astype(float)
        yield same_totals(x, -y)
        yield same_totals(x[:4000], y[:4000], x[:4000], degree=2)
        yield same_totals(x[:30_000].reshape(-1, 30), y[:1000], predictors=30)


def test_the_worst_digits():
    assert all(worst_digits())


def test_they_catch_digits_that_are_too_wide(monkeypatch):
    monkeypatch.setattr(arrays, "SUM_BITS", 55)
    assert not all(worst_digits())


def with_a_gap(kind, values):
    listed = [*values[:1200], None, *values[1201:]]
    if kind == "masked":
        return np.ma.array(values, mask=[v is None for v in listed]), listed
    if kind.startswith("pandas"):
        arrow = "[pyarrow]" * (kind == "pandas arrow" and bool(need("pyarrow")))
        dtype = ("Int64" if type(values[0]) is int else "Float64") + arrow
        return need("pandas").Series(listed, dtype=dtype.lower() if arrow else dtype), listed
    return need(kind).Series(listed) if kind == "polars" else need(kind).array(listed), listed


@pytest.mark.parametrize("kind", ["masked", "pandas", "pandas arrow", "polars", "pyarrow"])
@pytest.mark.parametrize("data", ["gaussian", "i2", "nanoseconds"])
def test_a_gap_in_any_container(kind, data, monkeypatch):
    g = np.random.default_rng(3)
    (x, listed), y = with_a_gap(kind, draw(g, data).tolist()), g.normal(size=N)
    with pytest.raises(FitError, match=r"^x\[1200\] is missing \((None|<NA>)\)"):
        lsfit.fit_line(x, y)
    calls, kernel = [], arrays.sum_products
    monkeypatch.setattr(arrays, "sum_products", lambda *a: calls.append(kernel(*a)) or calls[-1])
    fit = lsfit.fit_line(x, y, nan_policy="omit")
    assert fit.sums == lsfit.fit_line(listed, y.tolist(), nan_policy="omit").sums
    assert repr(fit.residuals(x, y)) == repr(fit.residuals(listed, y.tolist()))
    assert data == "nanoseconds" or calls[0][2].sum() < 5  # the rest took the fast path


def test_one_far_off_value_leaves_the_rest_on_the_fast_path():
    x, y = np.random.default_rng(4).normal(size=(2, 8000))
    x[[0, 77]], y[[0, 5]] = (1e200, 1e-200), (np.inf, np.nan)
    with np.errstate(all="ignore"):
        *_, left = arrays.sum_products(None, [x, y], 1, [(1, 2)])
    assert left[[0, 5, 77]].all() and left.sum() < 16


@pytest.mark.parametrize(
    "faults", [{9: np.inf}, {1500: np.nan, 3000: -np.inf}, {5: np.nan, 7: np.inf}, {2999: -1}]
)
@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize("policy", ["raise", "omit"])
def test_errors_are_as_for_lists(faults, column, policy):
    data = np.random.default_rng(5).random((3, 4000))
    data[column, list(faults)] = list(faults.values())

    def outcome(x, y, weights):
        try:
            return lsfit.fit_line(x, y, weights=weights, nan_policy=policy).sums
        except FitError as error:
            return str(error)

    assert outcome(*data) == outcome(*data.tolist())
    assert outcome(data[0, 1:], *data[1:]) == outcome(data[0, 1:].tolist(), *data[1:].tolist())


def rounds_right(name):
    for fit, coefficients, x, y in CASES[name]():
        true = [value_at(coefficients, v) for v in x]
        found = (
            fit.predict(np.array(x * 25))[:64]
            + fit.residuals(np.array(x * 25), np.array(y * 25))[:64]
        )
        expected = true + [type(f)(v) - f for v, f in zip(y, true)]
        yield found == [
            float(v) if abs(v) < 2**1024 - 2**970 else math.inf * (1 if v > 0 else -1)
            for v in expected
        ]


@pytest.mark.parametrize("name", CASES)
def test_values_next_to_a_tie(name):
    assert all(rounds_right(name))


@pytest.mark.parametrize(("bound", "name"), [("ERROR", "curve"), ("_TINY", "curve, tiny")])
def test_those_cases_catch_a_dropped_bound(monkeypatch, bound, name):
    monkeypatch.setattr(float_pairs, bound, 0.0 if bound == "ERROR" else 5e-324)
    assert not all(rounds_right(name))


@pytest.mark.parametrize("kind", KINDS)
def test_predictions_and_residuals(kind):
    g = np.random.default_rng(list(KINDS).index(kind))
    x, y, rows = draw(g, kind), draw(g), np.column_stack([draw(g, kind), draw(g, kind)])
    y = np.where(np.arange(N) == 7, np.nan, y) if y.dtype == float else y
    for degree in (0, 1, 3):
        fit = lsfit.fit_polynomial(*g.normal(size=(2, 9)), degree)
        assert repr(fit.predict(x)) == repr(fit.predict(x.tolist()))
        assert repr(fit.residuals(x, y)) == repr(fit.residuals(x.tolist(), y.tolist()))
    fit = lsfit.fit_multiple(g.normal(size=(9, 2)), range(9))
    assert repr(fit.residuals(rows, y)) == repr(fit.residuals(rows.tolist(), y.tolist()))


def test_against_fractions():
    x, y, w = np.random.default_rng(6).random((3, 700))
    true = Reference(powers(x.tolist(), 2), y.tolist(), w.tolist())
    assert lsfit.fit_polynomial(x, y, 2, weights=w).exact_coefficients == true.coefficients


def test_polars_where_there_is_no_numpy():
    need("polars")
    code = (
        "import sys; sys.modules['numpy'] = None; import polars, lsfit; "
        "x = polars.Series(range(2000)); print(lsfit.fit_line(x, x * 2))"
    )
    source = Path(lsfit.__file__).parents[1]
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=source, text=True) == "y = 2*x\n"
    )


def test_each_weight_is_the_float_nearest_to_its_inverse_square():
    g = np.random.default_rng(7)
    sigmas = np.ldexp(g.uniform(1, 2, 9000), g.integers(-440, 440, 9000))
    # The squares of these have few bits, or inverses within 2⁻¹⁰⁰ of a float.
    sigmas[:200] = [*range(1, 101), *(1 + np.arange(-50, 50) * 2.0**-52)]
    weights = float_pairs.inverse_squares(np.append(sigmas, [0, -1, np.inf, 1e-160, 1e160]))
    assert weights[:-5].tolist() == [float(Fraction(s) ** -2) for s in sigmas.tolist()]
    assert np.isnan(weights[-5:]).all()
