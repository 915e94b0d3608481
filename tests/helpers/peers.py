"""The libraries that tests use beside lsfit. If one is absent they skip, except in CI."""

import importlib
import os

import pytest


def need(name):
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)
