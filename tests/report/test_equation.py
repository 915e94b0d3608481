"""The printed equation is safe to copy."""

import random
import re
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import Reference, draw, powers
from helpers.shared_data import nist


def assert_reproduces(fit, rows, fitted):
    code = compile(str(fit).removeprefix("y = "), "equation", "eval")
    worst = max(
        abs(Fraction(eval(code, dict(zip(fit.names, row)))) - f) for row, f in zip(rows, fitted)
    )
    assert worst <= (max(fitted) - min(fitted)) / 100_000, str(fit)


@pytest.mark.parametrize("seed", range(150))
def test_polynomials(seed):
    rng = random.Random(seed)
    degree, n = rng.choice([1, 1, 2, 3, 6]), rng.randint(8, 30)
    offset, step = rng.choice(
        [(0, 1), (1.8e9, 60), (1.8e9, 1e-3), (-1990, 9), (0, 1e-9), (1e30, 1e19), (5, 1)]
    )
    x = [offset + step * rng.choice([rng.random(), rng.lognormvariate(0, 1.5)]) for _ in range(n)]
    if seed % 10 == 0:
        x = [18 * 10**17 + k for k in rng.sample(range(1000), n)]
    level, scale = rng.choice([0, 1, 1e6]), 10.0 ** rng.randint(-20, 20)
    y = [scale * rng.gauss(level, 1) for _ in x]
    weights = [10 ** rng.uniform(-2, 2) for _ in x] if seed % 3 == 0 else None
    intercept = bool(seed % 7) or degree == 1
    fit = lsfit.fit_polynomial(x, y, degree, weights=weights, fit_intercept=intercept)
    assert_reproduces(fit, zip(x), Reference(powers(x, degree), y, weights, intercept).fitted)


@pytest.mark.parametrize("seed", range(20))
def test_several_predictors(seed):
    rng = random.Random(seed)
    rows = list(zip(*[draw(rng, kind, 12) for kind in ("timestamp", "wide", "two-decimal")]))
    y, intercept = draw(rng, "gaussian", 12), bool(seed % 3)
    fit = lsfit.fit_multiple(rows, y, fit_intercept=intercept)
    assert_reproduces(fit, rows, Reference([[1, *row] for row in rows], y, None, intercept).fitted)


def test_filip():
    filip = nist("Filip")
    x = [float(v) for (v,) in filip.rows]
    assert_reproduces(
        lsfit.fit_polynomial(x, filip.y, 10), zip(x), Reference(powers(x, 10), filip.y).fitted
    )


@pytest.mark.parametrize(
    ("x", "y", "degree", "equation"),
    [
        ([0, 0.8, 1.6, 2.4, 3.2, 4], [-0.5, 0.14, 2.06, 5.26, 9.74, 15.5], 2, "-0.5 + x**2"),
        ([0.1, 0.2, 0.7], [0.3, 0.6, 2.1], 1, "3*x"),
        ([1.8e9, 1.8e9 + 60, 1.8e9 + 120], [1, 2, 3], 1, "1 + 0.0166667*(x - 1800000000)"),
        ([-1e6, -1e6 + 1], [1, 0], 1, "1 - (x + 1000000)"),
        ([0, 1], [0, -1], 1, "-x"),
        ([0, 1], [0, 0], 1, "0"),
        ([0, 1], [0.1, 0.1], 1, "0.1"),
        ([0, 1], [1800000060, 1800000060], 1, "1800000060"),
        ([0, 1, 2], [1, 2, 4], 0, "2.33333"),
        ([0, 1], [10**15, 10**15 + 1], 1, "1000000000000000 + x"),
        (
            [0, 1e-200],
            [0, 1e200],
            1,
            "1e400*x  # too fine for floats: evaluate it exactly, or call the fit",
        ),
        ([0, 1], [1e-9, 1], 1, "1e-9 + x"),
    ],
)
def test_the_text(x, y, degree, equation):
    assert str(lsfit.fit_polynomial(x, y, degree)) == f"y = {equation}"


def test_a_curve_too_steep_for_floats_says_so_and_is_right_in_fractions():
    x = [10**k for k in range(8)]
    formula, _, comment = str(lsfit.fit_polynomial(x, range(8), 7))[4:].partition("#")
    exact = re.sub(r"\d+\.\d+(e-?\d+)?", r'Fraction("\g<0>")', formula)
    values = [eval(exact, {"x": v, "Fraction": Fraction}) for v in x]
    assert values == pytest.approx(range(8), abs=7e-5) and "too fine for floats" in comment


def test_a_format_sets_the_digits():
    fit = lsfit.fit_line([0, 1, 3, 7, 9], [-1, -2, -4, -5, -8])
    assert f"{fit:.3g}" == "y = -1.27 - 0.683*x"
    assert f"{fit:.10f}" == "y = -1.2666666667 - 0.6833333333*x"
    with pytest.raises(lsfit.FitError, match="not for floats"):
        format(fit, "d")


def test_repr_is_short():
    fit = lsfit.fit_polynomial(range(20), [k * k % 7 for k in range(20)], 15)
    assert repr(fit).endswith(" ..., n=20>") and len(repr(fit)) < 120


def test_names_that_could_be_misread():
    rows, y = [[0, 0], [1, 0], [0, 1]], [1, 3, 4]
    assert str(lsfit.fit_multiple(rows, y, names=["lambda", "y"])) == "z = 1 + 2*`lambda` + 3*y"
    fit = lsfit.fit_multiple(rows, y, names=["a\u00a0b", "c` + `d"])
    assert str(fit) == "y = 1 + 2*`a\u00a0b` + 3*`c\\` + \\`d`"
    assert ">5\u00a0kg<" in str(fit.plot(rows, y, x_label="5\u00a0kg")).replace("&#160;", "\u00a0")
