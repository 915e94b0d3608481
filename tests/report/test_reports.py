"""The summary, the worked solution and the plot."""

import io
import itertools
import math
import random
import re
import sys
import xml.etree.ElementTree as ET
from fractions import Fraction

import pytest

import lsfit
from helpers.comparing import squeezed
from helpers.peers import need

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
ROWS = [[1, 0], [2, 1], [3, 1], [4, 5], [5, 2]]
SVG = "{http://www.w3.org/2000/svg}"


def test_summary():
    text = squeezed(lsfit.fit_line(X, Y).summary(0.9))
    assert "90% low" in text
    assert "x 0.6 0.282843 2.12132 0.124027 -0.0656317 1.26563" in text  # t(0.9, 3) = 2.353363
    for row in [
        "N points 5",
        "SSE sum((y - fit)^2) 2.4",
        "SE sqrt(SSE / N), or RMSE 0.69282",
        "residual SD sqrt(SSE / df) 0.894427",
        "r Pearson's, of x and y 0.774597",
        "R^2 1 - SSE / sum((y - mean y)^2) 0.6",
        "F on 1 and 3 degrees of freedom 4.5",
    ]:
        assert row in text
    assert "ndefined" not in text


def test_summary_of_a_precise_coefficient_tells_its_ends_apart():
    text = squeezed(lsfit.fit_line(X, [10**8 + v for v in Y]).summary())
    assert re.search(r"intercept 100000002.2 .* 99999999.215 100000005.19\n", text)  # ± 2.9854


def test_summary_says_when_its_equation_and_table_differ():
    far = lsfit.fit_line([1.8e9 + v for v in X], Y)
    assert "round origin" in str(far.summary())
    assert "origin" not in str(lsfit.fit_line(X, Y).summary())


def test_summary_says_which_definition():
    text = squeezed(lsfit.fit_line(X, Y, weights=X, fit_intercept=False).summary())
    assert "1 - SSE / sum(w*y^2), uncentred" in text and "sqrt(SSE / sum(w))" in text
    assert "intercept" not in text


@pytest.mark.parametrize(
    ("fit", "reason"),
    [
        (lsfit.fit_line([1, 2], [3, 5]), "no more points than coefficients"),
        (lsfit.fit_line(X, [7] * 5), "y is constant"),
        (lsfit.fit_line([2] * 5, Y, fit_intercept=False), "x is constant"),
        (lsfit.fit_line(X, X), "the fit is perfect"),
        (lsfit.fit_polynomial(X, Y, 0), "no predictor term"),
        (
            lsfit.fit_sums(lsfit.Sums.from_totals(n=3, sum_x=[6, 14], sum_y=1, sum_xy=[2])),
            "pass sum_yy",
        ),
    ],
)
def test_degenerate_fits_say_what_is_undefined(fit, reason):
    assert re.search(f"^Undefined: .*{reason}", str(fit.summary()), re.MULTILINE)
    assert not re.search(r"\bnan\b", f"{fit.summary()} {fit.explain()} {fit.plot(X, Y)}")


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


HOSTILE = "<script>a&b</script>\"'$Σx²$\0\ud800温"


def test_names_and_labels_stay_text():
    fit = lsfit.fit_multiple(ROWS, Y, names=[HOSTILE, "b"])
    plot = fit.plot(ROWS, Y, x_label=HOSTILE, y_label=HOSTILE, title=HOSTILE)
    for markup in (fit.summary()._repr_html_(), fit.explain()._repr_html_(), plot._repr_svg_()):
        tree = ET.fromstring(markup.replace("<br>", "<br/>"))
        assert not [element for element in tree.iter() if "script" in element.tag]
        assert "<script>a&b</script>\"'$Σx²$\\x00\\ud800温" in "".join(tree.itertext())
    assert "$Σx²$" in str(fit.summary()) and "$Σx²$" in str(fit.explain())


def test_right_to_left_names_cannot_reorder_their_neighbours():
    names = ["\u05d0\u05d1", "\u05d2 \u05d3"]
    fit = lsfit.fit_multiple([[a, a + b / 100] for a, b in ROWS], Y, names=names)
    plot = fit.plot(ROWS, Y, x_label=names[0], title=names[1])
    drawn = " ".join(e.text for e in labels(plot))
    for markup in (drawn, fit.summary()._repr_html_(), fit.explain()._repr_html_()):
        assert all(name in markup for name in names)
        assert not re.search("[\u05d0-\u05d3]", re.sub("\u2068.*?\u2069", "", markup))
    assert "\u2068" not in f"{fit} {fit.summary()} {fit.explain()}"  # Text is for copying.


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        *[
            (text, text)
            for text in ["a\u200cb", "\U0001f469\u200d\U0001f52c", "\U0001fae9", "a\xadb"]
        ],
        ("a\u202eb\u2069\nc\uffff", r"a\u202eb\u2069\nc\uffff"),
    ],
)
def test_valid_text_is_unchanged_and_control_codes_are_escaped(title, shown):
    assert labels(lsfit.fit_line(X, Y).plot(X, Y, title=title))[0].text == shown
    assert shown in str(lsfit.fit_multiple(ROWS, Y, names=[title, "b"]).summary())


def test_the_text_does_not_depend_on_standard_output(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    fit = lsfit.fit_multiple(ROWS, Y, names=["Δt", "温度"])
    for report in (fit, fit.summary(), fit.explain(ROWS, Y), fit.plot(ROWS, Y)):
        assert "Δt" in repr(report)


def test_our_own_text_is_ascii():
    x, y = range(30), [k % 7 for k in range(30)]
    fit = lsfit.fit_polynomial(x, y, 11, weights=[2] * 30)
    assert f"{fit} {fit.summary()} {fit.explain(x, y, weights=[2] * 30)}".isascii()
    assert "sum(w*y^2)" in str(fit.explain()) and "Σwy²" in fit.explain()._repr_html_()


def marks(plot):
    """The pixels of the points in the main and the residual panel."""
    paths = [e for e in ET.fromstring(str(plot)).iter(f"{SVG}path") if e.get("transform")]
    return [
        [(int(x) / 2, int(y) / 2) for x, y in re.findall(r"M(\d+) (\d+)", p.get("d"))]
        for p in paths
    ]


def labels(plot):
    return list(ET.fromstring(str(plot)).iter(f"{SVG}text"))


@pytest.mark.parametrize("number", [int, float, str])
def test_points_lie_at_their_ticks(number):
    x, y = list(map(number, X)), list(map(number, Y))
    plot = lsfit.fit_line(x, y).plot([*x, None], [*y, 1])
    across = {e.text: float(e.get("x")) for e in labels(plot) if e.get("text-anchor") == "middle"}
    up = [(e.text, float(e.get("y")) - 4) for e in labels(plot) if e.get("text-anchor") == "end"]
    points, residuals = marks(plot)
    for (px, py), a, b in zip(points, X, Y, strict=True):
        assert (px, py) == pytest.approx((across[str(a)], dict(up[::-1])[str(b)]), abs=0.4)
    assert residuals[2][1] == pytest.approx(dict(up)["1"], abs=0.4)


def test_the_curve_and_band_are_the_fits():
    plot = lsfit.fit_line(X, Y).plot(X, Y)
    up = {
        e.text: float(e.get("y")) - 4 for e in labels(plot)[::-1] if e.get("text-anchor") == "end"
    }
    band, _, curve = ET.fromstring(str(plot)).find(f"{SVG}svg")

    def heights_at_the_middle(path):
        pixels = [tuple(map(float, p.split(","))) for p in path.get("d")[1:].split()]
        middle = marks(plot)[0][2][0]
        return [4 + (y - up["4"]) / (up["5"] - up["4"]) for x, y in pixels if abs(x - middle) < 1]

    assert heights_at_the_middle(curve) == pytest.approx([4], abs=0.01)
    assert heights_at_the_middle(band) == pytest.approx([2.727, 5.273], abs=0.01)  # 4 ± 3.1824·0.4


@pytest.mark.parametrize(
    "x",
    [
        [18 * 10**17 + k for k in X],
        [k * 5e-324 for k in X],
        [(k - 3) * 8e307 for k in X],
        [k * 10**400 for k in X],
    ],
)
def test_extreme_x_is_spread_evenly(x):
    assert [px for px, _ in marks(lsfit.fit_line(x, Y).plot(x, Y))[0]] == pytest.approx(
        [px for px, _ in marks(lsfit.fit_line(X, Y).plot(X, Y))[0]], abs=0.5
    )


@pytest.mark.parametrize("fitter", [lsfit.fit_line, lsfit.fit_exponential])
def test_the_heading_and_the_axis_count_from_one_origin(fitter):
    x = [1.8e9 + 60 * k for k in X]
    plot = fitter(x, Y).plot(x, Y)
    across = {e.text: float(e.get("x")) for e in labels(plot) if e.get("text-anchor") == "middle"}
    (origin,) = re.findall(r"\(x − (\d+)\)", labels(plot)[0].text)
    pixels = [across["0"] + (v - int(origin)) * (across["0"] - across["−50"]) / 50 for v in x]
    assert f"x − {origin}" in across and [px for px, _ in marks(plot)[0]] == pytest.approx(
        pixels, abs=1
    )


def test_years_stay_years_on_the_axis():
    x = [1990 + v for v in X]
    assert {"1992", "x"} <= {e.text for e in labels(lsfit.fit_polynomial(x, Y, 2).plot(x, Y))}


def test_a_plot_for_a_lab_report():
    sigma = [0.5, 0.5, 1, None, 0.5, 1]
    x, y = [*X, 6], [*Y, None]
    fit = lsfit.fit_line(x, y, sigma=sigma, nan_policy="omit")
    plot = fit.plot(x, y, sigma=sigma, title="Hooke's <law>")
    text = " ".join(e.text for e in labels(plot))
    assert labels(plot)[0].text == "Hooke's <law>" and f"R² = {fit.r_squared:.4f}" in text
    assert "hollow: 1 left out" in text and "not shown: 1 with a missing value" in text
    paths = {e.get("class"): e.get("d") for e in ET.fromstring(str(plot)).find(f"{SVG}svg")}
    up = {e.text: float(e.get("y")) for e in labels(plot)[::-1] if e.get("text-anchor") == "end"}
    lengths = [
        (int(a) - int(b)) / 2 / (up["4"] - up["5"])
        for a, b in re.findall(r" (\d+)h10m-5 0V(\d+)", paths["bars"])
    ]
    assert lengths == pytest.approx([1, 1, 2, 1], abs=0.03) and paths["dropped"].count("M") == 1
    weights = [1, 1, 0, 0, 1]
    assert "hollow: 2" in str(lsfit.fit_line(X, Y, weights=weights).plot(X, Y, weights=weights))
    assert 'class="bars"' in str(lsfit.fit_line(X, Y, sigma=1).plot(X, Y))
    with pytest.raises(lsfit.FitError, match=r"sigma\[1\] is -1"):
        fit.plot(X, Y, sigma=[1, -1, 1, 1, 1])


def test_axis_labels_come_from_the_names_of_series():
    frame = need("pandas").DataFrame({"dose": X, "response": Y})
    plot = lsfit.fit_line(X, Y).plot(frame.dose, frame.response)
    assert {"dose", "response"} <= {e.text for e in labels(plot)}


def test_many_points_stay_small_and_keep_their_outlier():
    rng = random.Random(1)
    x, y = ([rng.random() for _ in range(60_000)] for _ in "xy")
    y[777] = 1.3
    plot = lsfit.fit_line(x, y).plot(x, y)
    assert len(str(plot)) < 200_000
    for panel in marks(plot):
        highest, second = sorted(py for _, py in panel)[:2]
        assert second - highest > 10


def test_long_labels_are_shortened_and_saved(tmp_path):
    plot = lsfit.fit_line(X, Y).plot(X, Y, y_label="W" * 500)
    assert any(re.fullmatch("W{10,24}…", e.text) for e in labels(plot))
    plot.save(tmp_path / "fit.svg")
    assert (tmp_path / "fit.svg").read_text() == str(plot)
    with pytest.raises(lsfit.FitError, match=r"end its name in \.svg"):
        plot.save(tmp_path / "fit.png")


def test_what_cannot_be_plotted():
    fit = lsfit.fit_line([0, 1], [0, 1e300])
    with pytest.raises(lsfit.FitError, match="no points"):
        fit.plot([], [])
    with pytest.raises(lsfit.FitError, match="past the float range"):
        fit.plot([1e300], [0])
    with pytest.raises(TypeError, match="x_label is 3"):
        fit.plot(X, Y, x_label=3)


@pytest.mark.parametrize("log", ["x", "y", "xy"])
@pytest.mark.parametrize("fitter", [lsfit.fit_power, lsfit.fit_line])
def test_points_lie_at_the_ticks_of_logarithmic_axes(log, fitter):
    x, y = [1, 10, 100, 1000], [0.01, 1, 10, 10_000]
    plot = fitter(x, y).plot(x, y, log=log)
    across = {e.text: float(e.get("x")) for e in labels(plot) if e.get("text-anchor") == "middle"}
    up = {
        e.text: float(e.get("y")) - 4 for e in labels(plot)[::-1] if e.get("text-anchor") == "end"
    }
    px, py = zip(*marks(plot)[0])
    if "x" in log:
        assert px == pytest.approx([across[str(v)] for v in x], abs=0.4)
        assert px[1] - px[0] == pytest.approx(px[3] - px[2], abs=1)
    if "y" in log:
        assert py == pytest.approx([up[str(v)] for v in y], abs=0.4)
        assert py[0] - py[1] == pytest.approx(2 * (py[1] - py[2]), abs=1)
    relative = (
        "ln (y / fit)" if fitter is lsfit.fit_power else "residual / y"
    )  # The line dips below 0.
    assert (relative in str(plot)) == ("y" in log)


def test_a_power_law_is_straight_and_evenly_drawn_on_logarithmic_axes():
    x = [10.0**k for k in range(-150, 151, 50)]
    plot = lsfit.fit_power(x, [v**0.5 for v in x]).plot(x, [v**0.5 for v in x], log="xy")
    assert "1e0" in [e.text for e in labels(plot)]
    curve = ET.fromstring(str(plot)).find(f"{SVG}svg")[-1]
    px, py = zip(*[map(float, p.split(",")) for p in curve.get("d")[1:].split()])
    assert lsfit.fit_line(px, py).se < 0.1 and max(b - a for a, b in itertools.pairwise(px)) < 1.5


@pytest.mark.parametrize("x", [[1.8e9 + k for k in X], [3, 4, 5, 6, 7], [2] * 4 + [30]])
def test_a_narrow_logarithmic_axis_still_has_ticks(x):
    plot = lsfit.fit_line(x, Y, sigma=3).plot(x, Y, log="xy")
    assert len([e for e in labels(plot) if e.get("text-anchor") == "middle"]) >= 6


def test_what_a_logarithmic_axis_cannot_show():
    fit = lsfit.fit_line(X, Y)
    for x, y, log, place in [([1, 0], [1, 1], "x", r"x\[1\]"), ([1, 2], [-1, 1], "xy", r"y\[0\]")]:
        with pytest.raises(lsfit.FitError, match=place + " is not above 0"):
            fit.plot(x, y, log=log)
    with pytest.raises(lsfit.FitError, match="too small beside its error"):
        fit.plot([1], [1e-320], log="y")
    with pytest.raises(TypeError, match='log is True: pass "x"'):
        fit.plot(X, Y, log=True)


def test_a_curve_far_from_zero_is_drawn_through_its_points():
    y = [18 * 10**17 + 2 * k for k in X]
    plot = lsfit.fit_line(X, y).plot(X, y)
    pixels = ET.fromstring(str(plot)).find(f"{SVG}svg")[-1].get("d")[1:].split()
    assert tuple(map(float, pixels[40].split(","))) == pytest.approx(marks(plot)[0][1], abs=0.4)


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
