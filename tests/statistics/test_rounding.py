"""Float rounding neither determines a fit nor shows in a report as a finding."""

import math
import random
import re
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import squeezed
from helpers.reference import Reference, powers

QUADRATIC = [0, 0.8, 1.6, 2.4, 3.2, 4], [-0.5, 0.14, 2.06, 5.26, 9.74, 15.5]


@pytest.mark.parametrize("scale", [1, -(2.0**-300), 2.0**20])
@pytest.mark.parametrize(
    ("x", "degree"), [([0.3, 0.1 + 0.2, 0.3, 0.1 + 0.2], 1), ([0.1, 0.1, 0.3, 0.1 + 0.2], 2)]
)
def test_x_that_differs_only_by_rounding(x, degree, scale):
    x, y = [v * scale for v in x], [1, 2, 3, 5]
    sums, window = lsfit.Sums(degree), lsfit.Window(size=4, degree=degree)
    for point in zip(x, y):
        sums.add(*point)
        window.add(*point)
    calls = [lambda: lsfit.fit_polynomial(x, y, degree), lambda: lsfit.fit_sums(sums), window.fit]
    calls += [lambda: lsfit.fit_multiple(zip(x), y)] * (degree == 1)
    calls += [lambda: lsfit.fit_polynomial(x, y, degree + 1, fit_intercept=False)]
    for call in calls:
        with pytest.raises(lsfit.SingularError, match="differ only by float rounding"):
            call()


@pytest.mark.parametrize(
    "x",
    [
        [10**30 + k for k in range(4)],
        [1.8e9 + k * 1e-5 for k in range(4)],
        [1e-300, 2e-300, 0, -1e-300],
    ],
)
@pytest.mark.parametrize("degree", [1, 2])
def test_small_real_differences_still_fit(x, degree):
    fit = lsfit.fit_polynomial(x, [1, 2, 3, 5], degree)
    assert fit.exact_coefficients == Reference(powers(x, degree), [1, 2, 3, 5]).coefficients


@pytest.mark.parametrize("x", [[0.1, 0.2, 0.3], [1000.1, 1000.2, 1000.3], [0.1, 0.1 * 2, 0.1 * 3]])
def test_a_flat_line(x):
    fit = lsfit.fit_line(x, [1, 2, 1])
    assert str(fit) == "y = 1.33333"
    assert fit.exact_coefficients == Reference(powers(x, 1), [1, 2, 1]).coefficients
    assert fit.slope and re.search(r"\nx 0 \S+ 0 1 ", squeezed(fit.summary()))
    assert fit.p_values[1] == pytest.approx(1)  # The scatter is real, so the test is too.
    for report in (fit.summary(), fit.explain(), fit.explain(x, [1, 2, 1]), fit.plot(x, [1, 2, 1])):
        assert not re.search(r"\de-\d", str(report))


@pytest.mark.parametrize("fitted_as", [float, str])
@pytest.mark.parametrize("given_as", [float, str])
def test_the_textbooks_quadratic_is_worked_in_its_decimals(fitted_as, given_as):
    fit = lsfit.fit_polynomial(*[map(fitted_as, column) for column in QUADRATIC], 2)
    work = squeezed(fit.explain(*[map(given_as, column) for column in QUADRATIC]))
    assert "b1 = (44.8 - 44.8*1) / 11.2 = 0\n" in work and "= sqrt(0 / 6)\n = 0\n" in work
    assert "b1 = (44.8 - 44.8*1) / 11.2 = 0\n" in squeezed(fit.explain())


@pytest.mark.parametrize("seed", range(30))
def test_typed_floats_read_as_their_text(seed):
    rng = random.Random(seed)
    degree = rng.randint(1, 3)
    b = [Fraction(rng.choice([0, rng.randint(1, 40)]), 10) for _ in range(degree)] + [
        Fraction(7, 10)
    ]
    x = [Fraction(k, 10) for k in rng.sample(range(-30, 30), 8)]
    y = [
        sum(c * v**k for k, c in enumerate(b)) + seed % 2 * Fraction(rng.randint(1, 9), 10)
        for v in x
    ]
    floats = [[float(v) for v in column] for column in (x, y)]
    fit, text = lsfit.fit_polynomial(*floats, degree), lsfit.fit_polynomial(x, y, degree)
    assert str(fit) == str(text)
    assert (
        str(fit.explain(*floats)).split("\n\n")[:-2][:8]
        == str(text.explain(x, y)).split("\n\n")[:8]
    )
    assert not re.search(
        r"\de-[1-9]\d ", str(fit.summary()).partition("\nN ")[2].partition("p of F")[0]
    )


def test_no_test_of_a_term_that_is_only_rounding():
    x = [i / 10 for i in range(50)]
    fit = lsfit.fit_polynomial(x, [0.1 + 2.8 * v for v in x], 2)
    text = squeezed(fit.summary())
    assert math.isnan(fit.p_values[2]) and "\nx^2 0 0 - - 0 0\n" in text
    assert "perfect to within float rounding" in text and "pencil-and-paper" in text


@pytest.mark.parametrize("weights", [None, [0.3, 1.7, 0.9] * 10])
@pytest.mark.parametrize("number", [int, lambda v: f"{v // 10**9}.{v % 10**9:09}"])
def test_a_small_scatter_of_exact_numbers_is_a_finding(weights, number):
    rng = random.Random(1)
    y = [number(18 * 10**17 + 3 * k + round(rng.gauss(0, 100))) for k in range(30)]
    text = str(lsfit.fit_line(range(30), y, weights=weights).summary())
    assert "rounding" not in text and " - " not in text.split("\n\n")[1]


def test_huge_floats_are_rounded_too():
    x = [1, 2, 3, 4, 5, 6]
    assert "perfect to within" in str(
        lsfit.fit_line(x, [6.02214076e23 * 0.1 * v for v in x]).summary()
    )


def test_a_large_term_is_not_traded_for_a_higher_one():
    x = [1.7e9 + 0.1 + k for k in range(100)]
    fit = lsfit.fit_line(x, [v + 30 for v in x])
    assert str(fit) == "y = 1700000030 + (x - 1700000000)"
    assert "\nintercept 30 " in squeezed(fit.summary())


def test_one_points_rounding_hides_nothing_of_the_others():
    y = [1000.1, 1000.102, 1000.099, 1000.104, 1000.101, 1000.106]
    x = [1.7e9 + 0.1 + k for k in range(100)]
    for fit in [
        lsfit.fit_line(range(6), y, weights=[9.9e19, 1, 1, 1, 1, 1]),
        lsfit.fit_line(range(6), y, sigma=[1e-13] + [0.002] * 5),
        lsfit.fit_multiple([[v, v == 5] for v in range(6)], [1.1, 2.3, 2.9, 4.2, 5.1, 9.97e36]),
        lsfit.fit_line(x, [v + 1e-6 * (-1) ** k for k, v in enumerate(x)], sigma=3e-7),
    ]:
        assert "rounding" not in str(fit.summary()) and f"{fit.sse:.6g}" in str(fit.summary())


def test_a_weight_may_pin_a_whole_number():
    x, y, w = [1700000000 + k for k in range(5)], [2.1, 3.9, 6.2, 7.8, 11.0], [1e40, 1, 1, 1, 1]
    true = Reference(powers(x, 1), y, w).coefficients
    assert lsfit.fit_line(x, y, weights=w).exact_coefficients == true


def test_it_may_at_a_high_degree_too():
    x, w = range(1, 21), [1, 1, 1, 1, 1e36] + [1] * 15
    y = [v * v % 7 for v in x]
    true = Reference(powers(x, 8), y, w).coefficients
    assert lsfit.fit_polynomial(x, y, 8, weights=w).coefficients == tuple(map(float, true))
    with pytest.raises(lsfit.SingularError, match="needs 9 distinct x values, but the data have 7"):
        lsfit.fit_polynomial([v % 7 for v in x], y, 8, weights=w)


def all_nan(values):
    return all(map(math.isnan, values))


WOBBLY = [0.3, 0.1 + 0.2, 0.3, 0.1 + 0.2, 0.3]
WAYS = {
    "line": lambda x, y: lsfit.fit_line(x, y),
    "quadratic": lambda x, y: lsfit.fit_polynomial(x, y, 2),
    "predictors": lambda x, y: lsfit.fit_multiple([[v, v % 2] for v in x], y),
    "weighted": lambda x, y: lsfit.fit_line(x, y, weights=[0.3, 7, 1, 2, 0.1]),
    "weighted sums": lambda x, y: lsfit.fit_sums(lsfit.fit_line(x, y, weights=x).sums),
    "fixed intercept": lambda x, y: lsfit.fit_line(x, y, intercept=y[0]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("scale", [1, -(2.0**-300), 2.0**200])
def test_y_that_is_constant_but_for_rounding(way, scale):
    fit = WAYS[way](range(1, 6), [v * scale for v in WOBBLY])
    figures = [fit.r_squared, fit.adjusted_r_squared, fit.f_statistic, fit.f_p_value]
    assert all_nan([*figures, *fit.p_values[1:], getattr(fit, "r", math.nan)])
    text = squeezed(fit.summary())
    assert all(re.search(rf"\n{label} .* undefined\n", text) for label in ["R.2", "F", "p of F"])
    assert "Undefined: y is constant." in text and "y is constant" in str(fit.explain())


def test_a_known_sigma_still_tests_a_constant_y():
    fit = lsfit.fit_line(range(5), WOBBLY, sigma=0.1)
    assert math.isnan(fit.r_squared) and [fit.f_p_value, fit.p_values[1]] == pytest.approx([1, 1])


def test_r_of_an_x_that_is_constant_but_for_rounding():
    assert math.isnan(lsfit.fit_line(WOBBLY, range(5), fit_intercept=False).r)


def test_figures_and_reports_agree_on_a_perfect_fit():
    x, y = [k / 10 for k in range(1, 9)], [k / 100 for k in range(41, 49)]
    line, curve = lsfit.fit_line(x, y), lsfit.fit_polynomial(x, y, 2)
    true = Reference(powers(x, 2), y)
    assert curve.exact_coefficients == true.coefficients and curve.sse == float(true.sse) > 0
    row, test, checks = curve.table()[2], curve.compare(line), line.diagnostics(x, y)
    assert all_nan([curve.p_values[2], curve.t_values[2], row["t"], row["p"], test.f, test.p])
    assert all_nan([*checks.studentized, *checks.cooks_distance, checks.durbin_watson])
    assert checks.leverage[0] == pytest.approx(5 / 12) and line.aic == curve.aic == -math.inf
    assert max(curve.p_values[:2]) < 1e-60 and "\nx^2 0 0 - - " in squeezed(curve.summary())
    assert line.compare(lsfit.fit_polynomial(x, y, 0)).p < 1e-60


def test_a_term_that_stands_out_from_real_scatter_is_shown():
    rng = random.Random(1)
    x = [k / 50_000 - 1 for k in range(100_000)]
    y = [1.7e9 + 2.1e-6 * v * v + rng.gauss(0, 5e-6) for v in x]
    fit = lsfit.fit_polynomial(x, y, 2)
    (shown,) = re.findall(r"\nx\^2 (\S+) ", squeezed(fit.summary()))
    assert float(shown) == pytest.approx(2.1e-6, rel=0.1) and "x**2" in str(fit)
    assert fit.t_values[2] == pytest.approx(40, abs=4)


# Each threshold of the rule, from both sides. Fractions set the sizes exactly, and those with a
# long binary denominator count as rounded floats.

LONG = 1 + Fraction(1, 2**52)
ZIGZAG = [1, -1, -1, 1]  # No line through x = 0, 1, 2, 3 fits any of it.


def is_perfect(x, y, **options):
    return "perfect to within" in str(lsfit.fit_line(x, y, **options).summary())


@pytest.mark.parametrize(("bits", "expected"), [(50, False), (52, True)])
def test_epsilon(bits, expected):
    y = [LONG + Fraction(k, 1024) + Fraction(z, 2**bits) for k, z in enumerate(ZIGZAG)]
    assert is_perfect(range(4), y) == expected
    flat = lsfit.fit_line(range(4), [LONG + Fraction(z, 2**bits) for z in ZIGZAG])
    assert math.isnan(flat.r) == math.isnan(flat.r_squared) == expected


@pytest.mark.parametrize(("bits", "expected"), [(17, False), (19, True)])
def test_what_is_negligible(bits, expected):
    # The rounding of this x could explain both misses, but only the smaller is too small to see.
    x, miss = [2**40 + k + Fraction(1, 2**12) for k in range(4)], Fraction(1, 2**bits)
    assert is_perfect(x, [k + z * miss for k, z in enumerate(ZIGZAG)]) == expected
    y = [LONG * 2**40 + 1000 * k + z * miss for k, z in enumerate(ZIGZAG)]
    assert is_perfect(range(4), y, sigma=Fraction(3, 2)) == expected
    tilt = miss * Fraction(3, 4)
    fit = lsfit.fit_line(range(4), [LONG * 2**40 + z + k * tilt for k, z in enumerate(ZIGZAG)])
    assert ("A term is zero" in str(fit.summary())) == expected


@pytest.mark.parametrize(("bits", "expected"), [(80, True), (82, False)])
def test_when_one_point_dominates(bits, expected):
    y = [LONG + Fraction(k, 1024) + Fraction(z, 2**bits) for k, z in enumerate(ZIGZAG)]
    assert is_perfect(range(4), y) == expected


@pytest.mark.parametrize(("bits", "expected"), [(9, False), (11, True)])
def test_what_is_a_large_term(bits, expected):
    x = [2**30 + k for k in range(4)]
    fit = lsfit.fit_line(x, [LONG * v + Fraction(1, 2**bits) for v in x])
    assert math.isnan(fit.p_values[0]) == expected


@pytest.mark.parametrize(("places", "expected"), [(5, False), (7, True)])
def test_which_fractions_are_exact(places, expected):
    y = [2**50 + 1000 * k + Fraction(k == 1, 2**places) for k in range(4)]
    assert is_perfect(range(4), y) == expected


@pytest.mark.parametrize(("zeros", "expected"), [(9, False), (10, True)])
def test_which_whole_numbers_are_exact(zeros, expected):
    y = [2**70 + 2**40 * k + (k == 1) * 2**zeros for k in range(4)]
    assert is_perfect(range(4), y) == expected


@pytest.mark.parametrize(
    "option", [{"weights": [1e24] + [1] * 5}, {"sigma": [1e-14] + [0.002] * 5}]
)
def test_a_pinned_point_does_not_make_y_constant(option):
    y = [1000.1, 1000.102, 1000.099, 1000.104, 1000.101, 1000.106]
    true = Reference([[1, k] for k in range(1, 6)], [v - y[0] for v in y[1:]], intercept=False)
    assert lsfit.fit_line(range(6), y, **option).r_squared == pytest.approx(1 - true.sse / true.tss)
