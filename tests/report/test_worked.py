"""The worked solution."""

import math
import random
import re
from fractions import Fraction
from functools import partial

import pytest

import lsfit
from helpers.comparing import squeezed

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def value(text, **names):
    """What a calculator with unlimited digits would give."""
    text = re.sub(r"(?<![\w.])[\d.]+(e-?\d+)?", r'Fraction("\g<0>")', text).replace("^", "**")
    return eval(
        text, {"Fraction": Fraction, "sqrt": math.sqrt, "exp": math.exp, "log": math.log, **names}
    )


def lines_of_numbers(text):
    """Each line as it comes out when typed in, with its printed result."""
    matrix, pending, equation = {}, {}, None
    for paragraph in text.split("\n\n"):
        for i, factor, k in re.findall(r"R(\d) <- R\d - (.*)\*R(\d)", paragraph):
            pending[i] = [a - value(factor) * b for a, b in zip(matrix[i], matrix[k])]
        for i, row in re.findall(r"^R(\d) +([-\d.e/ |]+)$", paragraph, re.MULTILINE):
            matrix[i] = [value(cell) for cell in row.split() if cell != "|"]
            yield from (pair for pair in zip(pending.pop(i, []), matrix[i]) if pair[1])
        for chain in re.split(r"\n(?! )", paragraph):
            steps = [s.strip() for s in chain.split(" = ")]
            numeric = [s for s in steps if re.fullmatch(r"(sqrt|exp|[-\d\s.*/()^e])+", s)]
            yield from ((value(step), value(numeric[-1])) for step in numeric[:-1])
        equation = [equation, *re.findall(r"^y = (.*)", paragraph, re.MULTILINE)][
            -1 if paragraph.startswith(("y = ", "a = ")) else 0
        ]
        if "y - f(x)  " in paragraph:
            header, *rows, total = [re.split("  +", r.strip()) for r in paragraph.splitlines()]
            rows = [dict(zip(header, map(value, row))) for row in rows]
            for row in rows:
                f = value(equation, **row)
                yield from [(f, row["f(x)"]), (row["y"] - row["f(x)"], row["y - f(x)"])]
                if "Taking logarithms" not in text:  # A curve's equation has only six digits.
                    yield row["y"] - f, row["y - f(x)"]
                yield row.get("w", 1) * row["y - f(x)"] ** 2, row[header[-1]]
            yield sum(row[header[-1]] for row in rows), value(total[-1])
    assert not pending


def assert_it_can_be_checked(report, fewest):
    pairs = [*lines_of_numbers(str(report))]
    assert len(pairs) >= fewest
    assert [typed for typed, _ in pairs] == [pytest.approx(b, 5e-4, 0) for _, b in pairs]


XS = {
    "years": lambda rng, k: 2010 + k,
    "months of years": lambda rng, k: 2010 + k / 12,
    "decimals": lambda rng, k: round(rng.uniform(-3, 3), 2),
    "Unix times": lambda rng, k: 1_800_000_000 + 3600 * k + rng.randrange(60),
}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("kind", XS)
def test_each_line_gives_its_result(kind, degree, seed):
    rng = random.Random(f"{kind} {degree} {seed}")
    x = [XS[kind](rng, k) for k in range(9)]
    baseline = rng.choice([0, 12, 1e6])
    y = [round(baseline + 1.3 * k + rng.gauss(0, 0.1), 3) for k in range(9)]
    noise = [{}, {"weights": [rng.choice([0.5, 1, 3]) for _ in x]}, {"sigma": 0.3}][seed % 3]
    options = [{"fit_intercept": False}, {"intercept": 2.5}][seed - 6] if seed > 5 else {}
    fit = lsfit.fit_polynomial(x, y, degree, **noise, **options)
    assert_it_can_be_checked(fit.explain(x, y, **noise), 40)
    assert_it_can_be_checked(fit.explain(), 5)


@pytest.mark.parametrize("count", [3, 8])
def test_each_line_of_several_predictors(count):
    rng = random.Random(count)
    rows = [[f"{2000 + rng.uniform(-3, 3):.1f}" for _ in range(count)] for _ in range(14)]
    y = [f"{rng.uniform(-3, 3):.2f}" for _ in rows]
    assert_it_can_be_checked(lsfit.fit_multiple(rows, y).explain(rows, y), 70)


def test_step_4_has_the_numbers_of_step_3():
    x, y = range(2015, 2022), [12.31, 13.52, 14.47, 15.93, 17.08, 18.61, 20.02]
    fit = lsfit.fit_polynomial(x, y, 2)
    for text in map(str, [fit.explain(x, y), fit.explain()]):
        b2, b1, b0 = re.findall(r"^b\d = .* = -?([\d.]+)$", text, re.MULTILINE)
        assert f"4. The fit\n\ny = {b0} - {b1}*x + {b2}*x**2\n\nAbout a round origin" in text
        assert f"\n{fit}\n" in text and " 0.04238095" in text  # That is 89/2100.


def test_a_line_has_r_squared_after_r():
    assert "= 0.774597\n\nr^2 = 0.774597^2 = 0.6\n" in str(lsfit.fit_line(X, Y).explain())
    assert "\nr^2 = (-0.774597)^2 = 0.6\n" in str(lsfit.fit_line(X, Y[::-1]).explain())
    through_zero = str(lsfit.fit_line(X, Y, fit_intercept=False).explain())
    assert "^2 = 0.6\n\nR^2 = " in through_zero and "= 0.92093\n" in through_zero


CURVE = [1, 1.25, 1.5, 1.75, 2], [5.1, 5.79, 6.53, 7.45, 8.46]


def test_an_exponential_has_one_y_and_one_se():
    fit = lsfit.fit_exponential(*CURVE)
    for text in map(str, [fit.explain(*CURVE), fit.explain()]):
        before, after = text.split("6. Back to x and y")
        assert "Y = ln y" in before and "\nY = 1.12249 + 0.50572*x\n" in before
        assert not re.search(r"\by\b|SE", before.partition("1. The sums")[2])
        assert re.search(r"\nSE = .*\n.*\n += 0\.01553", after)


@pytest.mark.parametrize("noise", [{}, {"sigma": 0.02}, {"sigma": [0.01, 0.02, 0.02, 0.03, 0.05]}])
@pytest.mark.parametrize(
    "make",
    [
        *[lsfit.fit_exponential, lsfit.fit_logarithmic],
        partial(lsfit.fit_exponential, errors="absolute"),
        partial(lsfit.fit_power, errors="relative"),
    ],
)
def test_each_line_of_a_curve(make, noise):
    fit = make(*CURVE, **noise)
    text = str(fit.explain(*CURVE, **noise))
    assert_it_can_be_checked(text, 20)
    sigmas = noise.get("sigma", 1)
    w = [s**-2 for s in (sigmas if type(sigmas) is list else [sigmas] * 5)]
    sse = sum(w * (y - value(str(fit)[4:], x=x)) ** 2 for w, x, y in zip(w, *CURVE))
    (se,) = re.findall(r"\nSE = .*\n.*\n += (.*)", text)
    assert float(se) == pytest.approx(math.sqrt(sse / sum(w)), 1e-3)


def test_a_weighted_table():
    fit = lsfit.fit_line(X, Y, weights=[1, 1, 1, 1, 4])
    text = squeezed(fit.explain(X, Y, weights=[1, 1, 1, 1, 4]))
    assert " x y w w*x w*y w*x^2 w*x*y w*y^2\n" in text and " 5 5 4 20 20 100 100 100\n" in text
    assert "sum(w*x) = 30" in str(fit.explain(X, Y)) and "pass weights=" in str(fit.explain(X, Y))


@pytest.mark.parametrize(("n", "hidden"), [(16, None), (17, "2"), (2049, "2,034")])
def test_a_long_table_is_elided(n, hidden):
    text = squeezed(lsfit.fit_line(range(n), [1] * n).explain(iter(range(n)), [1] * n))
    shown = re.findall(r"^ (\d+) 1 \d+ \d+ 1$", text, re.MULTILINE)
    assert shown == re.findall(r"^ (\d+) 1 1 0 0$", text, re.MULTILINE)  # the residuals
    assert list(map(int, shown)) == (
        [*range(12), n - 3, n - 2, n - 1] if hidden else list(range(n))
    )
    assert re.findall(r"\((.*) more\)", text) == ([hidden] * 2 if hidden else [])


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


def test_it_says_if_no_number_of_digits_would_do():
    x, y = [1.7e9 + k / 10 for k in range(12)], [math.sin(k) for k in range(12)]
    reports = [str(lsfit.fit_polynomial(x, y, degree).explain()) for degree in (1, 5)]
    assert ["40 digits are too few" in text for text in reports] == [False, True]


def test_a_negative_curve_has_logarithms_of_its_size():
    text = str(lsfit.fit_exponential([1, 2, 3], [-2, -4.1, -8], errors="absolute").explain())
    assert "Y = ln |a| + b*x, where Y = ln |fit| + " in text and "sigma" not in text
