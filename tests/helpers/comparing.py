"""Ways to compare figures and text."""

import math
import re
from fractions import Fraction

import pytest

import lsfit


def close(expected, rel=1e-9):
    """A number or a list of them, which may be text or Fractions, to a relative tolerance."""
    if isinstance(expected, list):
        expected = [*map(float, expected)]
    elif isinstance(expected, (str, Fraction)):
        expected = float(expected)
    return pytest.approx(expected, rel=rel, abs=0)


def squeezed(report):
    return re.sub(" +", " ", str(report))


def evaluated(fit, x):
    """The value of a fit's printed equation."""
    return eval(str(fit)[4:], {"x": x, **vars(math)})


def saved_sums(xs, y, weights, degree, wrap, nan_policy="raise"):
    """The sums of these columns, each passed through `wrap`, as text that shows every bit."""
    sums = lsfit.Sums(degree) if len(xs) == 1 else lsfit.Sums(predictors=len(xs))
    x = xs[0] if len(xs) == 1 else [*zip(*xs)]
    sums.extend(wrap(x), wrap(y), weights and wrap(weights), nan_policy)
    return sums.to_json()
