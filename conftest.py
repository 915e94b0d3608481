"""The option --plain runs the tests with every fast path off."""

import math

import pytest

from lsfit import _fast


def pytest_addoption(parser):
    parser.addoption("--plain", action="store_true", help="switch off every fast path")


@pytest.fixture
def switch_off_fast_paths(monkeypatch):
    def switch_off():
        for threshold in [name for name in vars(_fast) if name.startswith("shortest")]:
            monkeypatch.setattr(_fast, threshold, math.inf)

    return switch_off


@pytest.fixture(autouse=True)
def plain_if_asked(request, switch_off_fast_paths):
    if request.config.getoption("--plain"):
        switch_off_fast_paths()
