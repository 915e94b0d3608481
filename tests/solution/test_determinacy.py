"""Predictors that differ only by float rounding are refused, and no others."""

import itertools
import math
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.designs import design
from helpers.reference import Reference, dot, inverse
from helpers.shared_data import nist
from lsfit.solution import enclosed


def collinear_names(columns, **options):
    rows = list(zip(*columns.values()))
    with pytest.raises(lsfit.SingularError, match=r"drop (one|it)") as error:
        lsfit.fit_multiple(
            rows, [k * k % 7 for k in range(len(rows))], names=list(columns), **options
        )
    return {name for name in columns if repr(name) in str(error.value)}


def test_collinear():
    assert collinear_names({"a": [0.1, 0.2, 0.7, 0.4], "b": [0.3, 0.6, 2.1, 1.2]}) == {"a", "b"}


@pytest.mark.parametrize("seed", range(5))
def test_collinear_kinds_name_just_the_predictors_involved(seed):
    rng = random.Random(seed)
    a, b, other = ([rng.uniform(1, 40) for _ in range(30)] for _ in range(3))
    start = [1.8e9 + rng.uniform(0, 1e6) for _ in a]
    for related in [
        {"C": a, "F": [c * 9 / 5 + 32 for c in a]},
        {"start": start, "duration": a, "end": [s + d for s, d in zip(start, a)]},
        {
            "p": [v / 99 for v in a],
            "q": [v / 99 for v in b],
            "r": [1 - u / 99 - v / 99 for u, v in zip(a, b)],
        },
        {"once": a, "twice": [2 * v for v in a]},
        {"constant": [0.1] * 30},
        {"zero": [0] * 30},
    ]:
        for order in itertools.permutations([*related.items(), ("other", other)]):
            assert collinear_names(dict(order)) == set(related)


def test_collinear_without_an_intercept():
    columns = {"a": [0.1, 0.2, 0.7, 0.4], "b": [0.3, 0.6, 2.1, 1.2], "one": [1] * 4}
    assert collinear_names(columns, fit_intercept=False) == {"a", "b"}


def test_the_collinearity_rule_at_its_threshold():
    rng = random.Random(1)
    outcomes = set()
    for _ in range(150):
        gap = Fraction(1, 2 ** rng.randint(42, 48))
        base = [[rng.randint(-9, 9) + Fraction(1, 3) for _ in range(3)] for _ in range(9)]
        rows = [[a, a - 2 * b + c * gap, b] for a, b, c in base]
        columns = list(zip(*[[1, *row] for row in rows]))
        gram = [[dot(u, v) for v in columns] for u in columns]
        refused = any(gram[j][j] * inverse(gram)[j][j] >= 2**90 for j in (1, 2, 3))
        outcomes.add(refused)
        if refused:
            with pytest.raises(lsfit.SingularError):
                lsfit.fit_multiple(rows, range(9))
        else:
            assert lsfit.fit_multiple(rows, range(9)).n == 9
    assert outcomes == {True, False}


def assert_fits(rows, y):
    expected = Reference([[1, *row] for row in rows], y).coefficients
    assert lsfit.fit_multiple(rows, y).exact_coefficients == expected


def test_longley_and_filip_are_not_collinear():
    longley, filip = nist("Longley"), nist("Filip")
    assert_fits([list(map(float, row)) for row in longley.rows], longley.y)
    assert_fits([[float(x) ** k for k in range(1, 11)] for (x,) in filip.rows], filip.y)


def test_a_minute_of_unix_seconds_is_not_collinear():
    assert_fits([[1.8e9 + t, t * t % 11] for t in range(60)], [t % 7 for t in range(60)])


def test_exactly_at_the_threshold():
    # For columns (1, 0) and (a, b), both products of the rule are (a² + b²) / b².
    def fit(squares):
        rows = [[1, 1], [0, 1]]
        return lsfit.fit_multiple(rows, [1, 2], weights=[squares - 1, 1], fit_intercept=False)

    assert fit(2**90 - 1).coefficients == (0, -1, 2)
    with pytest.raises(lsfit.SingularError):
        fit(2**90)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [[k, 7] for k in range(5)],
            "the predictor 'x2' is constant,.*the intercept is fitted already",
        ),
        ([[0, k] for k in range(5)], "the predictor 'x1' is all zeros"),
        ([[k, 2 * k] for k in range(5)], "the predictors 'x1' and 'x2' are collinear,"),
        ([[k, 1 - k] for k in range(5)], "'x1' and 'x2' are collinear with the intercept,"),
    ],
)
def test_the_message(rows, message):
    with pytest.raises(lsfit.SingularError, match=message):
        lsfit.fit_multiple(rows, range(5))


@pytest.mark.parametrize("balanced", [True, False])
@pytest.mark.parametrize("layout", ["one-way", "two-way"])
def test_both_solvers_name_the_same_predictors(layout, balanced, monkeypatch):
    rows, y, _ = design(1, 12, layout, balanced, "unweighted", "Gaussian y", False)
    # Give every level its dummy, beside the intercept and a predictor that takes no part.
    rows = [[*row, 2 - sum(row), math.sin(k)] for k, row in enumerate(rows)]
    messages = []
    for work in (math.inf, 0):
        monkeypatch.setattr(enclosed, "elimination_work", lambda rows, work=work: work)
        with pytest.raises(lsfit.SingularError) as error:
            lsfit.fit_multiple(rows, y)
        messages.append(str(error.value))
    assert messages[0] == messages[1]
    last = len(rows[0])
    assert f"and 'x{last - 1}' are collinear with the intercept" in messages[0]
