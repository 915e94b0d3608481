"""Outside data sets, which live in a folder `shared` beside the checkout."""

import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import lsfit

SHARED = Path(__file__).resolve().parents[3] / "shared"

# The degree of each NIST StRD problem; None for several predictors.
NIST = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10, "Longley": None}
NIST |= {f"Wampler{k}": 5 for k in range(1, 6)}


class Absent(Exception):
    """A benchmark skips what needs the file. In CI, a test fails."""


def read(name):
    path, reason = SHARED / name, f"the outside data file ../shared/{name} is absent"
    if path.exists():
        return path.read_text()
    if "PYTEST_CURRENT_TEST" in os.environ and not os.environ.get("CI"):
        import pytest

        pytest.skip(reason)
    raise Absent(reason)


def published():
    return {case["name"]: case for case in json.loads(read("published.json"))["cases"]}


def curve_case(name):
    """A case, with its decimals as typed, and its values."""
    cases = json.loads(read("curves.json"), parse_float=str)["cases"]
    (case,) = [case for case in cases if case["name"] == name]
    return case, case["values"]


def nist(name):
    """A problem's data and certified values, all as text."""
    lines = read(f"nist/{name}.dat").splitlines()
    certified = "\n".join(lines[30:60])
    data = [line.split() for line in lines[60:] if line.strip()]
    estimates = re.findall(r"B\d+ +(\S+) +(\S+)", certified)
    regression = re.search(r"\nRegression +(.*)", certified)[1].split()
    residual = re.search(r"\nResidual +(\d.*)", certified)[1].split()
    return SimpleNamespace(
        degree=NIST[name],
        intercept=not name.startswith("NoInt"),
        rows=[row[1:] for row in data],
        y=[row[0] for row in data],
        coefficients=[estimate for estimate, _ in estimates],
        stderr=[deviation for _, deviation in estimates],
        residual_sd=re.search(r"Standard Deviation +(\d\S+)", certified)[1],
        r_squared=re.search(r"R-Squared +(\S+)", certified)[1],
        f_statistic=regression[3],
        df_resid=int(residual[0]),
        sse=residual[1],
    )


def fit_nist(problem, number):
    """Fit the problem with each value passed through `number`: str or float."""
    rows, y = [list(map(number, row)) for row in problem.rows], list(map(number, problem.y))
    if problem.degree is None:
        return lsfit.fit_multiple(rows, y)
    x = [row[0] for row in rows]
    return lsfit.fit_polynomial(x, y, problem.degree, fit_intercept=problem.intercept)
