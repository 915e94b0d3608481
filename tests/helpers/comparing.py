"""Ways to compare figures and text."""

import re

import pytest


def close(expected, rel=1e-9):
    values = [*map(float, expected)] if isinstance(expected, list) else float(expected)
    return pytest.approx(values, rel=rel, abs=0)


def squeezed(report):
    return re.sub(" +", " ", str(report))
