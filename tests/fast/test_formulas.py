"""A formula gives the same bits on whole blocks as on exact rows, and every bound is needed."""

import math
import operator
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference, dot, draw, powers
from lsfit import _fast
from lsfit._exact.column import FLOATS, Column
from lsfit._exact.ratio import Ratio
from lsfit._fast import fixed_point, float_pairs, orthonormal
from lsfit._fast.fixed_point import FixedPoint, ListColumns
from lsfit._fast.float_pairs import FloatPairs
from lsfit._input.points import Points
from lsfit.statistics import rows

N = 60


@pytest.fixture(autouse=True)
def short_arrays_are_fast(fast_paths_on, monkeypatch):
    monkeypatch.setattr(_fast, "shortest_array", 1)


def wrapped(container, *columns):
    wrap = list if container == "list" else need("numpy").array
    return [column and wrap(column) for column in columns]


def scaled(unit):
    return lambda rng: [rng.uniform(-1, 1) * unit for _ in range(N)]


def with_one(value):
    return lambda rng: rng.sample([value, *draw(rng, "gaussian", N - 1)], N)


COLUMNS = {
    "gaussian": lambda rng: draw(rng, "gaussian", N),
    "Unix times": lambda rng: draw(rng, "timestamp", N),
    "nanoseconds": lambda rng: [18 * 10**17 + rng.randrange(10**12) for _ in range(N)],
    "few values": lambda rng: [rng.randrange(5) for _ in range(N)],
    "wide": lambda rng: draw(rng, "wide", N),
    "outlier": with_one(1e12),
    "leverage near 1": with_one(3e3),
    "leverage nearer 1": with_one(1e15),
    "one tiny": with_one(1e-300),
    "gap": with_one(math.nan),
    **{f"size {unit}": scaled(unit) for unit in [1e-320, 1e-300, 1e-155, 1e150, 1e295, 1.7e308]},
}


def figures(fit, x, y, options):
    """Every figure of each row, as text, so that nan and the sign of zero are compared too."""
    found = [fit.diagnostics(x, y, **options), fit.mean_band(x), fit.prediction_band(x, **options)]
    for kind in [{}, {"lags": 2}]:
        try:
            found.append(fit.robust_table(x, y, **options, **kind))
        except lsfit.FitError as error:
            found.append(str(error))
    return repr(found)


@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("place", ["x", "y", "weights", "sigma"])
@pytest.mark.parametrize("kind", COLUMNS)
def test_polynomials(kind, place, container, switch_off_fast_paths):
    rng = random.Random(kind + place)
    x, y = (COLUMNS[kind if place == name else "gaussian"](rng) for name in "xy")
    x, y, spread = wrapped(container, x, y, [abs(v) or 1 for v in COLUMNS[kind](rng)])
    options = {place: spread} if place in ("weights", "sigma") else {}
    degree, intercept = rng.choice([0, 1, 1, 1 if options else 2]), rng.random() < 0.8
    fit = lsfit.fit_polynomial(
        x, y, degree, fit_intercept=intercept or not degree, nan_policy="omit", **options
    )
    fast = figures(fit, x, y, options)
    switch_off_fast_paths()
    assert fast == figures(fit, x, y, options)


@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("seed", range(16))
def test_several_predictors(seed, container, switch_off_fast_paths):
    rng = random.Random(seed)
    kinds = [[*COLUMNS][seed], *rng.choices(["gaussian", "Unix times"], k=[1, 3, 8][seed % 3])]
    table = [*zip(*[COLUMNS[kind](rng) for kind in kinds])]
    weights = [rng.choice([0, 1, 0.3, 7]) for _ in table] if seed % 2 else None
    x, y, weights = wrapped(container, table, COLUMNS["gaussian"](rng), weights)
    options = {"sigma": 0.3} if seed % 4 == 2 else {"weights": weights}
    fit = lsfit.fit_multiple(x, y, nan_policy="omit", **options)
    fast = figures(fit, x, y, options)
    switch_off_fast_paths()
    assert fast == figures(fit, x, y, options)


@pytest.mark.parametrize("kind", ["text", "fraction", "big int", "decimal"])
def test_lists_of_other_numbers(kind, switch_off_fast_paths):
    rng = random.Random(kind)
    x, y = draw(rng, kind, N), draw(rng, kind, N)
    options = {"weights": [abs(Fraction(v)) for v in draw(rng, kind, N)]}
    fit = lsfit.fit_line(x, y, intercept="0.1", **options)
    fast = figures(fit, x, y, options)
    switch_off_fast_paths()
    assert fast == figures(fit, x, y, options)


@pytest.mark.parametrize("container", ["list", "array"])
@pytest.mark.parametrize("kind", ["gaussian", "Unix times", "leverage near 1", "outlier"])
@pytest.mark.parametrize("degree", [1, 8])
def test_few_rows_go_the_exact_way(kind, degree, container, monkeypatch):
    rng, exact, make = random.Random(1), [], rows.ExactRow
    x = COLUMNS["gaussian" if kind == "outlier" or degree > 1 else kind](rng)
    x, y = wrapped(container, x, COLUMNS[kind](rng))
    monkeypatch.setattr(rows, "ExactRow", lambda *args: exact.append(args) or make(*args))
    figures(lsfit.fit_polynomial(x, y, degree), x, y, {})
    assert len(exact) <= N // 4  # That is of 5·N rows in all.


# Each operation's bound holds when its operands are as far off as their own bounds allow.

OPERATIONS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "root": lambda a, b: b.root(),
}


def holds(name, a, b, centre, error):
    """Whether the result for these exact operands is within the error of the centre."""
    if name == "root":
        return max(centre - error, 0) ** 2 <= b <= (centre + error) ** 2
    return abs(OPERATIONS[name](a, b) - centre) <= error


def pairs_are_bounded(name, exponents):
    np, rng = need("numpy"), random.Random(name)

    def operand(signs):
        high = np.array([rng.choice(signs) * rng.uniform(1, 2) for _ in range(400)])
        high = np.ldexp(high, [rng.choice(exponents) for _ in high])
        low = high * [rng.uniform(-1, 1) * 2.0**-53 for _ in high]
        error = abs(high) * [rng.choice([0, 0, 2.0**-90, 2.0**-20, 0.4]) for _ in high]
        exact = [
            Fraction(h) + Fraction(v) + rng.choice([-1, 1]) * Fraction(e)
            for h, v, e in zip(high, low, error)
        ]
        return FloatPairs(high, low, error), exact

    with np.errstate(all="ignore"):
        (a, exact_a), (b, exact_b) = operand([1, -1]), operand([1] if name == "root" else [1, -1])
        result = OPERATIONS[name](a, b)
    return all(
        holds(name, u, v, Fraction(high) + Fraction(low), Fraction(error) * Fraction(1001, 1000))
        for u, v, high, low, error in zip(exact_a, exact_b, result.high, result.low, result.error)
        if all(map(math.isfinite, (high, low, error)))
    )


ORDINARY, EXTREME = [-3, 0, 0, 5], [-1070, -1030, -1000, -520, 0, 60, 510, 1000, 1022]


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_bounds_of_pairs_of_floats(name, monkeypatch):
    assert pairs_are_bounded(name, ORDINARY) and pairs_are_bounded(name, EXTREME)
    with monkeypatch.context() as patch:
        patch.setattr(float_pairs, "ERROR", 2.0**-110)
        assert not pairs_are_bounded(name, ORDINARY)
    monkeypatch.setattr(float_pairs, "UNDERFLOW", 0.0)
    assert pairs_are_bounded(name, EXTREME) == (name in ("add", "subtract"))


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_bounds_of_fixed_point(name):
    rng, checked = random.Random(name), 0

    def operand(sign):
        bits, places = rng.choice([9, 60, 300]), rng.randrange(200)
        error = rng.choice([0, 1, 2 ** (bits - 8)])
        values = [sign * rng.getrandbits(bits) for _ in range(rng.choice([1, 4]))]
        values[0] = sign * 2**bits
        exact = [Fraction(v + rng.choice([-1, 1]) * error, 2**places) for v in values]
        return FixedPoint(values, places, error), exact * 4

    for _ in range(300):
        (a, exact_a), (b, exact_b) = operand(rng.choice([1, -1])), operand(1)
        result = OPERATIONS[name](a, b)
        unit = Fraction(1, 2**result.places)
        for row in set(range(len(result.values))) - set(result.unsure):
            centre, error = result.values[row] * unit, result.error * unit
            assert holds(name, exact_a[row], exact_b[row], centre, error)
            checked += 1
    assert checked > 600


def test_a_constant_is_within_its_bound():
    columns = ListColumns(None, [Column([1.0], FLOATS)])
    for value in [Fraction(1, 3), Fraction(-(10**50), 7), Fraction(2, 3**200)]:
        found = columns.constant(Ratio(*value.as_integer_ratio()))
        assert abs(found.values[0] - value * 2**found.places) <= found.error


def leverage_is_accurate(degree):
    rng = random.Random(degree)
    x, w = draw(rng, "timestamp", 12), [rng.uniform(0.1, 9) for _ in range(12)]
    totals = lsfit.fit_polynomial(x, x, degree, weights=w)._analysis.model.totals
    combinations = orthonormal.orthonormal_terms(totals, range(degree + 1))
    true = Reference(powers(x, degree), x, w)
    for t in true.design:
        found = sum(dot([m.fraction() for m in q], t) ** 2 for q in combinations)
        exact = dot(t, [dot(row, t) for row in true.inverse])
        yield abs(found / exact - 1) < Fraction(1, 2**110)


@pytest.mark.parametrize("degree", [1, 2, 3, 5])
def test_the_squares_of_the_orthonormal_terms_are_the_leverage(degree):
    assert all(leverage_is_accurate(degree))


def test_that_catches_a_dropped_check(monkeypatch):
    monkeypatch.setattr(orthonormal, "_is_accurate", lambda *_: True)
    assert not all(leverage_is_accurate(2))


def leverages_next_to_a_tie(container):
    """For a mean, the leverage is w / Σw. One weight puts the others' a hair from a tie."""
    rng = random.Random(1)
    for _ in range(20):
        target = rng.uniform(0.01, 0.02)
        hair = Fraction(rng.choice([-1, 1]), 2**150)
        h = Fraction(target) + Fraction(math.ulp(target)) * (Fraction(1, 2) + hair)
        fit = lsfit.fit_polynomial([0], [0], 0, weights=[1 / h])
        (x,) = wrapped(container, [1.0] * 20)
        found = rows.Rows(fit._analysis, Points(fit._sources(x, "x")))
        yield found.figures(lambda row: [row.leverage], 1) == [[float(h)] * 20]


@pytest.mark.parametrize("container", ["list", "array"])
def test_a_leverage_next_to_a_tie_needs_the_bounds(container, monkeypatch):
    assert all(leverages_next_to_a_tie(container))
    monkeypatch.setattr(float_pairs, "ERROR", 0.0)
    monkeypatch.setattr(fixed_point, "error_bound", lambda *_: 0)
    for kind in (FixedPoint, FloatPairs):
        monkeypatch.setattr(kind, "widened", lambda self, bits: self)
    assert not all(leverages_next_to_a_tie(container))


@pytest.mark.parametrize(("container", "kind"), [("list", FixedPoint), ("array", FloatPairs)])
def test_the_error_of_the_orthonormal_terms_is_counted(container, kind, monkeypatch):
    """Terms that are good to only 48 bits must leave rows unsure, and never wrong."""
    x, y = (draw(random.Random(seed), "gaussian", N) for seed in (1, 2))
    true = Reference(powers(x, 1), y)
    expected = [float(dot(t, [dot(row, t) for row in true.inverse])) for t in true.design]
    fit, points = lsfit.fit_line(x, y), wrapped(container, x, y)
    monkeypatch.setattr(orthonormal, "_PLACES_TO_TRY", [54])
    monkeypatch.setattr(orthonormal, "ACCURACY_BITS", 48)
    assert fit.diagnostics(*points).leverage == expected
    monkeypatch.setattr(kind, "widened", lambda self, bits: self)
    assert fit.diagnostics(*points).leverage != expected
