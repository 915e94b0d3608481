"""Users' names stay text in every report, and our own text is ASCII."""

import io
import re
import sys
import xml.etree.ElementTree as ET

import pytest

import lsfit
from helpers.plots import labels

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
ROWS = [[1, 0], [2, 1], [3, 1], [4, 5], [5, 2]]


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
