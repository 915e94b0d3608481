"""The libraries that tests use beside lsfit. If one is absent they skip, except in CI."""

import importlib
import os
import sys


def need(name):
    pytest = sys.modules.get("pytest")  # The benchmarks run without it.
    may_skip = pytest and not os.environ.get("CI")
    return pytest.importorskip(name) if may_skip else importlib.import_module(name)
