"""Variance inflation factors."""

import re

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference

X, Y = [1, 2, 3, 4, 5, 6], [1, 4, 10, 15, 26, 36]


def test_the_summary_shows_why_coefficients_are_huge():
    np = need("numpy")
    celsius = np.random.default_rng(1).uniform(5, 35, 40).astype("f4")
    fit = lsfit.fit_multiple(
        {"C": celsius, "F": celsius * np.float32(1.8) + 32, "k": range(40)}, np.cos(range(40))
    )
    text = str(fit.summary())
    assert re.search(r"VIF\n.*\nC .*e\+1\d\n", text) and "nearly reproduce 'C', 'F' (" in text
    assert "VIF" not in str(lsfit.fit_line(X, Y).summary())


A, B = [10, 11, 10, 11, 10], [20, 20, 21, 21, 23]


def by_definition(column, others, centred):
    true = Reference([[1, *row] for row in zip(*others)], column, intercept=False)
    return float((true.centred(column, column) if centred else true.tss) / true.sse)


@pytest.mark.parametrize("one", [1, 0.1, "2.5"])
def test_a_constant_column_stands_for_the_intercept(one):
    fit = lsfit.fit_multiple(
        {"a": A[:4], "ones": [one] * 4, "b": B[:4]}, Y[:4], fit_intercept=False
    )
    assert repr(fit.variance_inflation) == "(nan, 1.0, nan, 1.0)"
    assert "nearly reproduce" not in str(fit.summary()) and "VIF are" not in str(fit.summary())


def test_a_full_set_of_dummies_makes_a_constant_too():
    first, second = [1, 1, 0, 0, 0], [0, 0, 1, 1, 1]
    fit = lsfit.fit_multiple(zip(first, second, A, B), Y[:5], fit_intercept=False)
    assert fit.variance_inflation[1] == by_definition(first, [second, A, B], centred=False)
    assert fit.variance_inflation[3] == by_definition(A, [first, second, B], centred=True)


def test_without_a_constant_they_are_uncentred_and_the_summary_says_so():
    fit = lsfit.fit_multiple(zip(A, B), Y[:5], fit_intercept=False)
    assert fit.variance_inflation[1] == by_definition(A, [B], centred=False)
    assert "the VIF are uncentred" in str(fit.summary())
