"""Every example runs, and gets the answer that its data were made from."""

import itertools
import os
import random
import re
import runpy
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

from helpers.peers import need
from helpers.reference import Reference, draw, powers

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


def output(name, *arguments):
    # -S leaves out site-packages, so that nothing else is installed.
    flags = [] if name.startswith("dask") else ["-S"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "src"), "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, *flags, EXAMPLES / f"{name}.py", *arguments]
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def numbers(text):
    return [float(word) for word in re.findall(r"\d+(?:\.\d+)?", text)]


def test_every_example_has_a_test():
    assert all(f"test_{path.stem}" in globals() for path in EXAMPLES.glob("*.py"))


def test_quickstart():
    data = runpy.run_path(EXAMPLES / "quickstart.py")
    weekly = need("statsmodels.api").datasets.co2.load_pandas().data.co2
    assert data["CO2"] == pytest.approx(
        [weekly[str(year)].mean() for year in data["YEARS"]], abs=0.0051
    )
    slope = statistics.linear_regression(data["YEARS"], data["CO2"]).slope
    text = output("quickstart")
    assert "intercept 19/15, slope 41/60" in text and f"rose {slope:.3f} ppm" in text


def test_textbook():
    assert re.findall(r"^(y = .*)\n\n5\. ", output("textbook"), re.MULTILINE) == [
        "y = 1.26667 + 0.683333*x",
        "y = -0.397857 + 2.01369*x",
        "y = 365.624 - 0.00217931*x",
        "y = -0.5 + x**2",
        "y = 1 + 0.5*x**2",
    ]


def test_calibration():
    data = runpy.run_path(EXAMPLES / "calibration.py")
    np = need("numpy")
    y = np.array(data["absorbance"])
    slope, intercept = np.polyfit(data["concentration"], y, 1, w=1 / y)
    assert f"unknown is {(data['mean'] - intercept) / slope:.2f} mg/L" in output("calibration")


def test_decay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    best, _, low, high = numbers(re.search("The half-life.*", output("decay"))[0])
    assert "Decay of a sample" in (tmp_path / "decay.svg").read_text()
    np, data = need("numpy"), runpy.run_path(EXAMPLES / "decay.py")
    (_, half_life, _), covariance = need("scipy.optimize").curve_fit(
        lambda t, a, half, background: a * 0.5 ** (t / half) + background,
        data["SECONDS"],
        data["COUNTS"],
        (1e3, 80, 40),
        data["SIGMA"],
        True,
    )
    assert [best, high - low] == pytest.approx(
        [half_life, 3.92 * np.sqrt(covariance[1, 1])], abs=0.11
    )


def test_seasons():
    text, data = output("seasons"), runpy.run_path(EXAMPLES / "seasons.py")
    np, weekly = need("numpy"), need("statsmodels.api").datasets.co2.load_pandas().data.co2
    assert data["CO2"] == pytest.approx(list(weekly["1997":].resample("MS").mean()), abs=0.051)
    t = np.array(data["YEARS"])
    waves = [f(k * np.pi * t) for k in (2, 4) for f in (np.sin, np.cos)]
    slope = np.linalg.lstsq(np.column_stack([t, t**0, *waves]), data["CO2"], rcond=None)[0][0]
    assert f"rose {slope:.3f} ppm" in text


def test_stream_csv(tmp_path):
    assert numbers(output("stream_csv")) == pytest.approx([100, 0, 3, 0.25], abs=0.002)
    (tmp_path / "data.csv").write_bytes(b"\xef\xbb\xbfb,a\r\n0.3,0.1\r\n,5\r\n\r\n0.9, 0.3\r\n")
    assert output("stream_csv", tmp_path / "data.csv", "a", "b") == "2 rows: y = 3*x\n"


def test_disk_forecast(tmp_path):
    hour, best, _, soonest, latest = numbers(output("disk_forecast").splitlines()[-1])
    assert hour == 72 and soonest <= 200 - 72 <= latest and abs(best - 128) < 3
    runs = [output("disk_forecast", tmp_path / "disk.json") for _ in range(3)]
    assert ["too few" in text for text in runs] == [True, True, False]


def test_dask_partitions():
    need("distributed")
    equation, verdict = output("dask_partitions").splitlines()
    assert numbers(equation)[-2] == pytest.approx(0.5, abs=0.01) and verdict.endswith("True")


def test_dask_gives_the_same_bits_for_any_partitioning(monkeypatch):
    dask, bag, _ = need("dask"), need("dask.bag"), need("distributed")
    monkeypatch.syspath_prepend(EXAMPLES)  # the workers inherit this
    from dask_partitions import fit_bag, local_cluster

    rng = random.Random(1)
    points = list(zip(draw(rng, "wide", 1500), draw(rng, "mixture", 1500)))
    x, y = zip(*points)
    true = Reference(powers(x, 2), y).coefficients
    with local_cluster() as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        for count in (0, 1, 6, 25):
            rng.shuffle(points)
            cuts = [0, 0, *sorted(rng.choices(range(1500), k=count)), 1500]  # one is empty
            parts = [dask.delayed(points[a:b], traverse=False) for a, b in itertools.pairwise(cuts)]
            assert fit_bag(bag.from_delayed(parts), 2).exact_coefficients == true
