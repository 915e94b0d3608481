"""The summary."""

import re

import pytest

import lsfit
from helpers.comparing import squeezed

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def test_summary():
    text = squeezed(lsfit.fit_line(X, Y).summary(0.9))
    assert "90% low" in text
    assert "x 0.6 0.282843 2.12132 0.124027 -0.0656317 1.26563" in text  # t(0.9, 3) = 2.353363
    for row in [
        "N points 5",
        "SSE sum((y - fit)^2) 2.4",
        "SE sqrt(SSE / N), or RMSE 0.69282",
        "residual SD sqrt(SSE / df) 0.894427",
        "r Pearson's, of x and y 0.774597",
        "R^2 1 - SSE / sum((y - mean y)^2) 0.6",
        "F on 1 and 3 degrees of freedom 4.5",
    ]:
        assert row in text
    assert "ndefined" not in text


def test_summary_of_a_precise_coefficient_tells_its_ends_apart():
    text = squeezed(lsfit.fit_line(X, [10**8 + v for v in Y]).summary())
    assert re.search(r"intercept 100000002.2 .* 99999999.215 100000005.19\n", text)  # ± 2.9854


def test_summary_says_when_its_equation_and_table_differ():
    far = lsfit.fit_line([1.8e9 + v for v in X], Y)
    assert "round origin" in str(far.summary())
    assert "origin" not in str(lsfit.fit_line(X, Y).summary())


def test_summary_says_which_definition():
    text = squeezed(lsfit.fit_line(X, Y, weights=X, fit_intercept=False).summary())
    assert "1 - SSE / sum(w*y^2), uncentred" in text and "sqrt(SSE / sum(w))" in text
    assert "intercept" not in text


@pytest.mark.parametrize(
    ("fit", "reason"),
    [
        (lsfit.fit_line([1, 2], [3, 5]), "no more points than coefficients"),
        (lsfit.fit_line(X, [7] * 5), "y is constant"),
        (lsfit.fit_line([2] * 5, Y, fit_intercept=False), "x is constant"),
        (lsfit.fit_line(X, X), "the fit is perfect"),
        (lsfit.fit_polynomial(X, Y, 0), "no predictor term"),
        (
            lsfit.fit_sums(lsfit.Sums.from_totals(n=3, sum_x=[6, 14], sum_y=1, sum_xy=[2])),
            "pass sum_yy",
        ),
    ],
)
def test_degenerate_fits_say_what_is_undefined(fit, reason):
    assert re.search(f"^Undefined: .*{reason}", str(fit.summary()), re.MULTILINE)
    assert not re.search(r"\bnan\b", f"{fit.summary()} {fit.explain()} {fit.plot(X, Y)}")


def test_with_sigma_it_gives_chi_squared_per_degree():
    """The residuals are 0.04, −0.12, 0.12 and −0.04, so χ² is 3.2 on 2 degrees."""
    text = squeezed(lsfit.fit_line([1, 2, 3, 4], [2.1, 3.9, 6.1, 7.9], sigma=0.1).summary())
    assert "\nchi^2/df near 1 for a good fit 1.6\n" in text and "residual SD" not in text
