"""The plot."""

import itertools
import random
import re
import xml.etree.ElementTree as ET

import pytest

import lsfit
from helpers.peers import need
from helpers.plots import SVG, labels, marks

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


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


@pytest.mark.parametrize(
    ("options", "caption"),
    [  # The errors are √0.08 and √0.88; and through the origin, √(6.8 / 4 / 55).
        ({}, "slope = 0.60 ± 0.28; intercept = 2.20 ± 0.94; n = 5"),
        ({"fit_intercept": False}, "slope = 1.20 ± 0.18; intercept = 0; n = 5"),
    ],
)
def test_the_caption_of_a_line_has_its_errors(options, caption):
    x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
    assert labels(lsfit.fit_line(x, y, **options).plot(x, y))[1].text.startswith(caption)
    assert "slope" not in str(lsfit.fit_polynomial(x, y, 2, **options).plot(x, y))
