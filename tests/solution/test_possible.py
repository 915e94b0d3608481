"""Removing points from a large model is checked without exact elimination, to the same verdict."""

import math
import random

import pytest

import lsfit
from helpers.reference import draw
from lsfit.solution import possible


def points(kind, rng, p):
    """Rows and y whose matrix of sums is positive definite, or singular in one of several ways."""
    rows = [draw(rng, "gaussian", p) for _ in range(p // 2 if kind == "few" else p + 20)]
    for row in rows:
        row[0] = {"repeated": row[1], "zero": 0.0, "timestamp": 1.8e9 + row[0]}.get(kind, row[0])
    return rows, [row[2] if kind == "perfect" else rng.gauss(0, 1) for row in rows]


def sums_of(rows, y):
    sums = lsfit.Sums(predictors=len(rows[0]))
    sums.extend(rows, y)
    return sums


def is_refused(sums, row, y):
    try:
        sums - sums_of([row], [y])
    except lsfit.FitError:
        return True
    return False


@pytest.mark.parametrize("kind", ["ordinary", "few", "repeated", "zero", "timestamp", "perfect"])
def test_the_verdict_is_that_of_exact_elimination(kind, monkeypatch):
    rng = random.Random(kind)
    rows, y = points(kind, rng, 12)
    sums, first = sums_of(rows, y), rows[0]
    removals = [
        *zip(rows[:3], y),
        (first, math.nextafter(y[0], 9)),
        ([math.nextafter(first[0], 9), *first[1:]], y[0]),
        ([(a + b) / 2 for a, b in zip(*rows[:2])], (y[0] + y[1]) / 2),
        *[(first, y[0] + k) for k in (1, 3, 5, 10, 99)],
    ]
    verdicts = []
    for work in (0, math.inf):
        monkeypatch.setattr(possible, "enclosure_work", lambda *_, work=work: work)
        verdicts.append([is_refused(sums, *point) for point in removals])
    assert verdicts[0] == verdicts[1]
    assert not any(verdicts[0][:3]) and verdicts[0][-1]


def test_too_few_points_for_the_rank(monkeypatch):
    monkeypatch.setattr(possible, "enclosure_work", lambda *_: 0)
    rng = random.Random(1)
    rows, y = [draw(rng, "int", 12) for _ in range(6)], draw(rng, "int", 6)
    sums = sums_of(rows, y)
    with pytest.raises(lsfit.FitError, match="no data could give"):
        sums.remove(rows[0], y[0], 0.5)  # Half of the point stays, but the count loses it all.


def test_one_remove_from_100_predictors(monkeypatch):
    monkeypatch.setattr(possible, "eliminate", None)
    rows, y = points("ordinary", random.Random(1), 100)
    sums = sums_of(rows, y)
    sums.remove(rows[0], y[0])
    assert sums == sums_of(rows[1:], y[1:])
    assert is_refused(sums, rows[1], y[1] + 99)
