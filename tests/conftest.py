"""The option --plain runs the tests and the doctests with every fast path off."""

import importlib.util
import math
import os

import pytest

from lsfit import _fast

THRESHOLDS = {name: value for name, value in vars(_fast).items() if name.startswith("shortest")}


def pytest_addoption(parser):
    parser.addoption("--plain", action="store_true", help="switch off every fast path")


def pytest_configure(config):
    if config.getoption("--plain"):
        vars(_fast).update(dict.fromkeys(THRESHOLDS, math.inf))


def pytest_collection_modifyitems(items):
    if not os.environ.get("CI") and not importlib.util.find_spec("scipy"):
        for item in items:
            if item.path.name == "recipes.md":
                item.add_marker(pytest.mark.skip(reason="the recipe for an ODE needs SciPy"))


@pytest.fixture
def switch_off_fast_paths(monkeypatch):
    def switch_off():
        for name in THRESHOLDS:
            monkeypatch.setattr(_fast, name, math.inf)

    return switch_off


@pytest.fixture
def fast_paths_on(monkeypatch):
    """For a test of a fast path itself, which needs it even under --plain."""
    for name, value in THRESHOLDS.items():
        monkeypatch.setattr(_fast, name, value)


@pytest.fixture
def lists_stay_lists(monkeypatch, request):
    """For a test of the list kernels, which serve long lists only for a user with no NumPy."""
    if "fast_paths_on" in request.fixturenames:  # That one must go first.
        request.getfixturevalue("fast_paths_on")
    monkeypatch.setattr(_fast, "shortest_list", math.inf)
