"""Saved state opens whole, now and in every later release; damaged state is refused."""

import contextlib
import hashlib
import json
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need
from helpers.reference import held_bytes
from helpers.saved_models import ROWS, SIGMA, X, Y
from lsfit import FitError, Sums, Window

# Written by the release that introduced format version 1. Never regenerate it.
SAVED = json.loads((Path(__file__).parents[1] / "saved" / "version1.json").read_text())
TEXTS = SAVED["json"]


def open_text(name, text):
    return (Window if name.startswith("by_") else Sums).from_json(text)


def signed(state):
    """The text of a state, with the checksum that docs/storage.md defines."""
    state = {key: value for key, value in state.items() if key != "checksum"}
    canonical = json.dumps(state, sort_keys=True, separators=(",", ":"))
    return json.dumps({**state, "checksum": hashlib.sha256(canonical.encode()).hexdigest()[:16]})


def unpickled(name):
    return pickle.loads(bytes.fromhex(SAVED["pickle"][name]))


@pytest.mark.parametrize("load", [unpickled, lambda name: open_text(name, TEXTS[name])])
def test_version_1_sums_and_windows_open(load):
    quadratic = load("quadratic")
    assert (quadratic.n, quadratic.total(), quadratic.sum_x) == (4, F("4.5"), F("4.8"))
    assert lsfit.fit_sums(quadratic).coefficients == (-0.5, 0, 1)
    assert lsfit.fit_sums(load("totals")).exact_coefficients == (F(-557, 1400), F(3383, 1680))
    assert lsfit.fit_sums(load("predictors")).coefficients == (1, 2, 3)
    by_size, by_span = load("by_size"), load("by_span")
    assert by_size.fit().r == -1 / 7
    by_size.add(9, 3)
    assert by_size.fit().coefficients == (30, -3)
    by_span.add(3.5, 12.25)
    assert (len(by_span), by_span.fit().coefficients) == (3, (0, 0, 1))


def test_version_1_fits_open():
    line, polynomial, multiple = map(unpickled, ["line", "polynomial", "multiple"])
    assert (line.slope, line.df_resid) == (1.2, 4)
    assert (polynomial.degree, polynomial.coefficients) == (2, (-0.5, 0, 1))
    assert str(multiple) == "y = 1 + 2*area + 3*rooms"
    assert multiple.predict({"a": [1], "b": [2]}) == [9]
    assert multiple.predict({"b": [2], "a": [1]}) == [9]


def test_version_2_opens():
    # Written by the release that introduced format version 2. Never regenerate it.
    saved = json.loads((Path(__file__).parents[1] / "saved" / "version2.json").read_text())
    opened = {name: pickle.loads(bytes.fromhex(data)) for name, data in saved["pickle"].items()}
    for sums in (opened["named"], Sums.from_json(saved["json"]["named"])):
        fit = lsfit.fit_sums(sums)
        assert str(fit) == "y = 1 + 2*area + 3*rooms" and "scaled by the scatter" in str(
            fit.summary()
        )
    for window in (opened["by_span"], Window.from_json(saved["json"]["by_span"])):
        window.add(3.5, 12.25)
        assert (len(window), window.fit().coefficients) == (3, (0, 0, 1))
    assert opened["known_sigma"].x_for(5).stderr == pytest.approx(0.25 * 1.25**0.5)
    assert opened["fixed_intercept"].exact_coefficients == (5, F(13, 7))
    assert opened["basis"](16) == 9 and opened["logarithmic"](1000) == pytest.approx(9)
    curve = opened["exponential"]
    assert str(curve) == "y = 1.87181*exp(0.772735*x)" and curve.sse == pytest.approx(
        curve.line.chi2
    )
    assert curve.prediction_interval(0).high > curve.a + 1.959 * 3


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_fit_pickles(protocol):
    sums = Sums(3)
    sums.extend([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    fit = pickle.loads(pickle.dumps(lsfit.fit_sums(sums, 1), protocol))
    assert (type(fit), fit.coefficients, fit.sums) == (lsfit.LineFit, (2.2, 0.6), sums)


def test_loading_does_not_lengthen_the_sums_of_symmetric_data():
    x = [F(sign * v, 3**40) for v in [1, 1, 1, *range(3, 63, 3)] for sign in (1, -1)]
    text = lsfit.fit_polynomial(x, range(46), 4).sums.to_json()
    fresh = held_bytes(lambda: lsfit.fit_polynomial(x, range(46), 4).sums)
    assert held_bytes(lambda: Sums.from_json(text)) <= 1.2 * fresh


def test_the_documented_format():
    state = {"format": "lsfit.Sums", "version": 2, "degree": 1, "predictors": None, "names": None}
    state |= {"n": 2, "n_weighted": 0}
    sums = Sums()
    sums.extend([1, 10], [-0.5, 0])
    assert sums.to_json() == signed({**state, "totals": "2 b -1/2 65 -1/2 1/4"})


def test_reformatted_text_and_bytes_open():
    text = json.dumps(json.loads(TEXTS["quadratic"]), indent=2, sort_keys=True)
    assert Sums.from_json(text.encode()) == Sums.from_json(TEXTS["quadratic"])


@pytest.mark.parametrize("degree", [1, 50])
def test_the_largest_numbers_survive(degree):
    big = 10 ** (9999 if degree == 1 else 399)
    sums = Sums(degree)
    for x in (big, -big, F(1, big // 3), F(-1, big // 3)):
        sums.add(x, x, abs(x))
    assert Sums.from_json(sums.to_json()) == sums


@pytest.mark.parametrize("name", TEXTS)
def test_every_cut_and_every_changed_character_is_refused(name):
    text = TEXTS[name]
    for k, character in enumerate(text):
        for damaged in (text[:k], text[:k] + ("7" if character != "7" else "8") + text[k + 1 :]):
            with pytest.raises(FitError):
                open_text(name, damaged)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("totals", {"version": 3, "new": 1}, "version 3.*upgrade"),
        ("totals", {"format": "lsfit.Window"}, "not a saved lsfit.Sums"),
        ("totals", {"version": 0}, "fields"),
        ("totals", {"version": 2, "names": ["a"], "n_weighted": 0}, "one name per"),
        ("totals", {"n": 0}, "disagree"),
        ("totals", {"n": -8}, "n is -8"),
        ("totals", {"degree": 10**9}, "degree is"),
        ("totals", {"totals": "8 1 1"}, "wrong number"),
        ("totals", {"totals": "8 1/0 1 1 1 1"}, "not a number"),
        ("totals", {"totals": "8 1 1 1 1 " + "f" * 200_000}, "too long"),
        ("by_size", {"size": 2}, "do not fit"),
        ("by_size", {"points": "1 2 3"}, "do not fit"),
        ("by_span", {"span": "0"}, "damaged"),
    ],
)
def test_a_state_that_lsfit_did_not_write(name, change, message):
    with pytest.raises(FitError, match=message):
        open_text(name, signed(json.loads(TEXTS[name]) | change))


def test_a_state_too_long_to_open_is_not_written(monkeypatch):
    monkeypatch.setattr("lsfit.results.storage.MAX_TEXT", 50)
    with pytest.raises(FitError, match="keep fewer points"):
        Window(size=1).to_json()


def test_fuzzed_states_raise_only_our_errors():
    rng = random.Random(1)
    junk = [
        None,
        True,
        -1,
        0,
        1,
        2,
        3,
        1.5,
        10**30,
        "",
        "?",
        "x",
        "\ud800",
        [],
        [1],
        {},
        float("nan"),
    ]
    words = ["0", "-0", "1", "-1", "2/4", "1/3", "?", "ff", "-", "1/", "f" * 300, "1/" + "f" * 300]
    opened = 0
    for _ in range(3000):
        name = rng.choice(list(TEXTS))
        state = json.loads(TEXTS[name])
        key = rng.choice([*state, *["totals" if "totals" in state else "points"] * 6])
        if key in ("totals", "points") and rng.random() < 0.9:
            parts = state[key].split()
            parts[rng.randrange(len(parts))] = rng.choice(words)
            state[key] = " ".join(parts)
        else:
            state[key] = rng.choice(junk)
        with contextlib.suppress(FitError):
            loaded = open_text(name, signed(state))
            opened += 1
            assert open_text(name, loaded.to_json()).to_json() == loaded.to_json()
            if rng.random() < 0.2:
                fit = loaded.fit() if isinstance(loaded, Window) else lsfit.fit_sums(loaded)
                assert str(fit.summary()) and str(fit.explain())
    assert 300 < opened < 2700


def test_text_of_the_wrong_type():
    with pytest.raises(TypeError, match="pass the str"):
        Sums.from_json(json.loads(TEXTS["totals"]))


def rounds_as_when_saved(fit, x, y):
    """A CurveFit knows its points by sums of logarithms, which were the nearest floats."""
    if not isinstance(fit, lsfit.CurveFit):
        return True
    heights = fit.line.predict(x) + fit.line.predict(map(math.log, x))
    return all(math.log(v) == float(Decimal(v).ln()) for v in [*x, *y]) and all(
        math.exp(v) == float(Decimal(v).exp()) for v in heights
    )


def saved_pickles(name):
    saved = json.loads((Path(__file__).parents[1] / "saved" / name).read_text())
    return {key: pickle.loads(bytes.fromhex(data)) for key, data in saved["pickle"].items()}, saved


def test_curves_of_version_2_keep_their_parameters_and_values():
    # The release that wrote these pickles also wrote what it gave for them. Never regenerate it.
    curves, saved = saved_pickles("version2_curves.json")
    x, y, sigma = saved["x"], saved["y"], saved["sigma"]
    for name, opened in curves.items():
        for fit in (opened, pickle.loads(pickle.dumps(opened))):
            then, options = saved["figures"][name], {"sigma": sigma} if "sigma" in name else {}
            *figures, text = then["exact"]
            assert [fit.a, fit.b, *fit.predict(x)] == close(figures, 1e-14) and str(fit) == text
            assert [fit.a_stderr, fit.b_stderr, fit.sse, fit.se, fit.r_squared] == close(
                then["close"]
            )
            if not rounds_as_when_saved(fit, x, y):
                continue
            assert sum(fit.diagnostics(x, y, **options).leverage) == close(2)
            assert str(fit) in str(fit.explain(x, y, **options)) and "R^2" in str(fit.summary())
            with pytest.raises(FitError, match="not the points"):
                fit.explain(x, y[::-1], **options)
    assert len(curves) == 7


def test_version_3_opens():
    # Written by the release that introduced version 3 of the pickles. Never regenerate it.
    opened, _ = saved_pickles("version3.json")
    assert opened["weighted"].aic == close(15.706697, 1e-7)
    assert lsfit.fit_sums(opened["sums"]).coefficients == (2.2, 0.6)
    assert str(opened["exponential"]) == "y = 1.87181*exp(0.772735*x)"
    assert sum(opened["exponential"].diagnostics(range(5), [2, 5, 7, 20, 41]).leverage) == close(2)
    nonlinear = opened["nonlinear"]  # This is math.pow(x, p), through points on x cubed.
    assert [*nonlinear.coefficients, nonlinear(5), nonlinear.x_for(27).value] == close([3, 125, 3])


def test_a_weighted_fit_of_version_2_does_not_know_its_aic():
    _, saved = saved_pickles("version2_curves.json")
    fit = pickle.loads(bytes.fromhex(saved["weighted line"]))
    assert math.isnan(fit.aic) and fit.slope == 39 / 70


def test_the_records_of_version_2_open():
    _, saved = saved_pickles("version2_curves.json")
    interval, unknown, test, checks, equations = pickle.loads(bytes.fromhex(saved["records"]))
    assert (interval.high, unknown.value, test.f) == close((5.272979, 3, 4.5), 1e-6)
    assert (type(checks), checks.leverage[0], equations.rhs) == (lsfit.Diagnostics, 0.6, (20, 66))


@pytest.mark.parametrize("version", ["1", "2", "3", "4"])
def test_saved_fits_accept_their_own_points(version):
    # Each was written by a release of that version, with what it gave. Never regenerate them.
    saved = json.loads((Path(__file__).parents[1] / "saved" / "with_points.json").read_text())
    for name, (text, values) in saved[version].items():
        x, options = (
            ROWS if "rows" in name else X,
            {k: SIGMA for k in ("sigma", "weights") if k in name},
        )
        if "arrays" in name:
            need("numpy")
        is_json = "text" in name
        fit = lsfit.fit_sums(Sums.from_json(text)) if is_json else pickle.loads(bytes.fromhex(text))
        for opened in (fit, pickle.loads(pickle.dumps(fit))):
            assert opened.predict(x) == close(values, 1e-12), name
            if not rounds_as_when_saved(opened, X, Y):
                continue
            leverage = opened.diagnostics(x, Y, **options).leverage
            assert sum(leverage) == close(len(Y) - opened.df_resid), name
            with pytest.raises(FitError, match="not the points"):
                opened.diagnostics(x, Y[::-1], **options)
            if "whole column" in name:
                with pytest.raises(FitError, match="whole column"):
                    opened(X[3])
            else:
                assert opened(x[3]) == close(values[3], 1e-12)


@pytest.mark.parametrize("version", [4, 5])
def test_nonlinear_fits_keep_their_figures(version):
    # The release that wrote these pickles also wrote what it gave for them. Never regenerate it.
    need("numpy")
    saved = json.loads((Path(__file__).parents[1] / "saved" / f"version{version}.json").read_text())
    for name, (text, figures) in saved.items():
        x, y = (ROWS, Y) if "bound" in name else (X, [Y[0], None, *Y[2:]])
        opened = pickle.loads(bytes.fromhex(text))
        for fit in (opened, pickle.loads(pickle.dumps(opened))):
            found = [*fit.coefficients, *fit.coefficient_stderr, fit.df_resid, fit.sse, fit.aic]
            found += fit.residuals(x, y) + fit.diagnostics(x, y).leverage
            expected = [math.nan if v is None else v for v in figures]
            assert found == pytest.approx(expected, 1e-9, nan_ok=True)
            assert fit.plot(x, y)
