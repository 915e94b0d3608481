"""The worked solution."""

import math
import random
import re
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import squeezed

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def value(text):
    return eval(
        re.sub(r"[\d.]+(e-?\d+)?", r'Fraction("\g<0>")', text),
        {"Fraction": Fraction, "sqrt": math.sqrt},
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_worked_solution_can_be_checked_by_hand(seed):
    rng = random.Random(seed)
    rows = [[f"{rng.uniform(-3, 3):.1f}" for _ in range(3)] for _ in range(9)]
    y = [f"{rng.uniform(-3, 3):.2f}" for _ in rows]
    weights = [rng.choice([0.5, 1, 3]) for _ in rows] if seed % 2 else None
    options = {"weights": weights, "fit_intercept": seed < 8}
    if seed % 4 == 0:
        x, fit = rows, lsfit.fit_multiple(rows, y, **options)
    else:
        x = [row[0] for row in rows]
        fit = lsfit.fit_polynomial(x, y, seed % 4, **options)
    text = str(fit.explain(x, y, weights=weights))

    matrix, pending, checked = {}, {}, 0
    for paragraph in text.split("\n\n"):
        for i, factor, k in re.findall(r"R(\d) <- R\d - (.*)\*R(\d)", paragraph):
            pending[i] = [a - value(factor) * b for a, b in zip(matrix[i], matrix[k])]
        for i, row in re.findall(r"^R(\d) +([-\d.e/ |]+)$", paragraph, re.MULTILINE):
            matrix[i] = [value(cell) for cell in row.split() if cell != "|"]
            assert matrix[i] == pytest.approx(pending.pop(i, matrix[i]), rel=1e-6, abs=1e-6)
        for chain in re.split(r"\n(?! )", paragraph):
            steps = [
                s.strip() for s in chain.split(" = ") if re.fullmatch(r"(sqrt|[-\d\s.*/()])+", s)
            ]
            for step in steps[:-1]:
                assert value(step) == pytest.approx(value(steps[-1]), rel=1e-5)
                checked += 1
    assert checked >= 3 and not pending


def test_a_weighted_table():
    fit = lsfit.fit_line(X, Y, weights=[1, 1, 1, 1, 4])
    text = squeezed(fit.explain(X, Y, weights=[1, 1, 1, 1, 4]))
    assert " x y w w*x w*y w*x^2 w*x*y w*y^2\n" in text and " 5 5 4 20 20 100 100 100\n" in text
    assert "sum(w*x) = 30" in str(fit.explain(X, Y)) and "pass weights=" in str(fit.explain(X, Y))


@pytest.mark.parametrize(("n", "hidden"), [(16, None), (17, "2"), (2049, "2,034")])
def test_a_long_table_is_elided(n, hidden):
    text = squeezed(lsfit.fit_line(range(n), [1] * n).explain(iter(range(n)), [1] * n))
    shown = re.findall(r"^ (\d+) 1 \d+ \d+ 1$", text, re.MULTILINE)
    assert list(map(int, shown)) == (
        [*range(12), n - 3, n - 2, n - 1] if hidden else list(range(n))
    )
    assert re.findall(r"\((.*) more\)", text) == ([hidden] if hidden else [])


def test_a_large_system_is_elided():
    x, y = range(20), [k * k % 7 for k in range(20)]
    text = str(lsfit.fit_polynomial(x, y, 14).explain(x, y))
    assert re.findall(r"Steps? \d+(?: to \d+)?", text) == ["Step 1", "Steps 2 to 14"]


def test_explain_refuses_other_points():
    fit = lsfit.fit_line(X, Y)
    with pytest.raises(lsfit.FitError, match="not the points that were fitted"):
        fit.explain(Y, X)
    with pytest.raises(TypeError, match="both x and y"):
        fit.explain(X)


def test_r_is_of_a_straight_line_and_says_so():
    x, y = [0, 0.5, 1, 1.5, 2], [1, 1.125, 1.5, 2.125, 3]
    curve, line = lsfit.fit_polynomial(x, y, 2), lsfit.fit_line(x, y)
    assert all(
        "only how well a straight line" in str(r) for r in (curve.summary(), curve.explain())
    )
    assert "straight line" not in f"{line.summary()} {line.explain()}"
    assert "\nR^2 = 1 - SSE / (sum(y^2) - sum(y)*sum(y) / N)\n" in str(curve.explain())
    assert "s = sqrt(SSE / df)\n = sqrt(2.4 / 3)\n = 0.894427" in squeezed(
        lsfit.fit_line(X, Y).explain()
    )
