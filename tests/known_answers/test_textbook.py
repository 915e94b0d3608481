"""The five classic exercises: their answers and their worked solutions."""

import random
import re
from fractions import Fraction as F

import pytest

import lsfit

X, Y = [0, 1, 3, 7, 9], [1, 2, 4, 5, 8]
QUADRATIC = ["0", "0.8", "1.6", "2.4", "3.2", "4"], ["-0.5", "0.14", "2.06", "5.26", "9.74", "15.5"]
PERFECT = [0, 0.5, 1, 1.5, 2], [1, 1.125, 1.5, 2.125, 3]
TOTALS = lsfit.Sums.from_totals(n=8, sum_x=[36, 204], sum_y="69.31", sum_xy=["396.47"])
SALES = lsfit.Sums.from_totals(n=9, sum_x=[45480, 2025029250], sum_y="3191.5", sum_xy=[12215408])


def lines(document):
    return [re.sub(" +", " ", line.strip()) for line in str(document).splitlines()]


def test_line_from_points():
    fit = lsfit.fit_line(X, Y)
    sums = fit.sums
    assert (sums.n, sums.sum_x, sums.sum_y, sums.sum_xx, sums.sum_xy) == (5, 20, 20, 140, 121)
    assert fit.exact_coefficients == (F(19, 15), F(41, 60))
    assert fit.sse == 119 / 60
    assert (round(fit.se, 6), round(fit.r, 6)) == (0.629815, 0.966379)
    assert {
        "7 5 49 35 25",
        "total 20 20 140 121 110",
        "= (5*121 - 20*20) / (5*140 - 20*20)",
        "= 205 / 300",
        "= 41/60 = 0.6833333333",
        "= 380 / 300",
        "= 19/15 = 1.266666667",
        "y = 1.266666667 + 0.6833333333*x",
        "7 5 6.05 -1.05 1.1025",
        "SSE = sum((y - f(x))^2) = 119/60 = 1.983333333",
        "= sqrt((119/60) / 5)",
        "= 0.629815",
        "= 0.966379",
    } <= set(lines(fit.explain(X, Y)))
    assert "= 110 - (19/15)*20 - (41/60)*121" in lines(fit.explain())


def test_line_from_totals():
    fit = lsfit.fit_sums(TOTALS)
    assert fit.exact_coefficients == (F(-557, 1400), F(3383, 1680))
    assert {
        "sum(x*y) = 396.47",
        "= 676.6 / 336",
        "= 3383/1680 = 2.013690476",
        "= -557/1400 = -0.3978571429",
        "y = -0.397857 + 2.01369*x",
    } <= set(lines(fit.explain()))


def test_advertising_and_sales():
    fit = lsfit.fit_sums(SALES)
    assert (round(fit.intercept, 6), round(fit.slope, 8)) == (365.623891, -0.00217931)
    assert "= 365.623891" in str(fit.explain())
    assert "= -0.00217931" in str(fit.explain())


def test_quadratic():
    fit = lsfit.fit_polynomial(*QUADRATIC, 2)
    matrix = [("6", "12", "35.2"), ("12", "35.2", "115.2"), ("35.2", "115.2", "400.9984")]
    equations = fit.sums.normal_equations()
    assert equations.matrix == tuple(tuple(map(F, row)) for row in matrix)
    assert equations.rhs == (F("32.2"), F("109.2"), F("383.3984"))
    assert fit.exact_coefficients == lsfit.solve(*equations) == (F(-1, 2), 0, 1)
    assert {
        "R1 6 12 35.2 | 32.2",
        "R2 12 35.2 115.2 | 109.2",
        "R3 35.2 115.2 400.9984 | 383.3984",
        "R2 <- R2 - 2*R1",
        "R3 <- R3 - (88/15)*R1",
        "R2 0 11.2 44.8 | 44.8",
        "R3 0 44.8 194.4917333 | 194.4917333",  # 115.2 - 12·35.2/6 and 400.9984 - 35.2²/6
        "R3 <- R3 - 4*R2",
        "b0 = (32.2 - 12*0 - 35.2*1) / 6 = -1/2 = -0.5",
    } <= set(lines(fit.explain(*QUADRATIC)))


def test_quadratic_with_se_and_r():
    fit = lsfit.fit_polynomial(*PERFECT, 2)
    assert fit.sums.sum_yy == F("18.03125")
    assert fit.exact_coefficients == (1, 0, F(1, 2))
    assert (fit.se, round(fit.r, 7), fit.r_squared) == (0, 0.9589266, 1)
    work = lines(fit.explain(*PERFECT))
    assert "total 5 8.75 7.5 12.5 22.125 11.25 18.5625 18.03125" in work
    assert {"y = 1 + 0.5*x**2", "= sqrt(0 / 5)", "= 0.958927"} <= set(work)


@pytest.mark.parametrize("seed", range(20))
def test_identities_of_a_line(seed):
    rng = random.Random(seed)
    x, y = ([F(rng.randint(-999, 999), 10) for _ in range(9)] for _ in "xy")
    fit = lsfit.fit_line(x, y)
    intercept, slope = fit.exact_coefficients
    mean_x, mean_y = sum(x) / 9, sum(y) / 9
    above = sum((a - mean_x) * (b - mean_y) for a, b in zip(x, y))
    assert slope == above / sum((a - mean_x) ** 2 for a in x)
    assert fit.slope == pytest.approx(fit.r * fit.pstdev_y / fit.pstdev_x, rel=1e-15)
    assert intercept == mean_y - slope * mean_x
    assert fit.sums.sse([intercept, slope]) == fit.sse
    for _ in range(10):
        other = [intercept + F(rng.uniform(-0.1, 0.1)), slope + F(rng.uniform(-0.01, 0.01))]
        assert fit.sums.sse(other) > fit.sse
