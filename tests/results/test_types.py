"""The annotations serve users: at run time, and under mypy."""

import inspect
import subprocess
import sys
import typing
from pathlib import Path

import lsfit
from helpers.peers import need

SCRIPT = """
from fractions import Fraction
from typing import assert_type

import lsfit

parts = [lsfit.Sums(), lsfit.Sums()]
assert_type(lsfit.fit_sums(sum(parts)), lsfit.Fit)
assert_type(lsfit.fit_sums(sum(parts), 1).slope, float)
assert_type(lsfit.fit_sums(parts[0], 2), lsfit.PolynomialFit)
assert_type(lsfit.Window(size=3).fit(), lsfit.PolynomialFit)
fit = lsfit.Window(size=3).fit(1)
value, stderr, (low, high) = fit.x_for(3)
assert_type((value, stderr, low, high), tuple[float, float, float, float])
matrix, rhs = parts[0].normal_equations()
assert_type(lsfit.solve(matrix, rhs), tuple[Fraction, ...])
assert_type(rhs, tuple[Fraction, ...])
fit.plot([1], ["2"]).save("fit.svg")
fit.slop  # type: ignore[attr-defined]
"""


def test_mypy_on_a_users_script(tmp_path):
    need("mypy")
    command = [sys.executable, "-m", "mypy", "--strict", f"--cache-dir={tmp_path}", "-c", SCRIPT]
    source = Path(lsfit.__file__).parents[1]
    done = subprocess.run(command, cwd=source, capture_output=True, text=True)
    assert done.stdout.startswith("Success"), done.stdout


def test_every_public_annotation_resolves():
    public = [getattr(lsfit, name) for name in lsfit.__all__]
    for owner in list(filter(inspect.isclass, public)):
        members = [member for name, member in inspect.getmembers(owner) if name[0] != "_"]
        public += [getattr(m, "fget", getattr(m, "func", m)) for m in members] + [owner.__init__]
    functions = [f for f in public if inspect.isfunction(f) or inspect.ismethod(f)]
    assert len(functions) > 100
    assert typing.Any not in [typing.get_type_hints(f)["return"] for f in functions]
    assert typing.get_type_hints(lsfit.Interval) == {"low": float, "high": float}
