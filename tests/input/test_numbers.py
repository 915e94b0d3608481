"""Every value is read exactly, or is refused with the right advice."""

import decimal
import itertools
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from lsfit import FitError, Sums

np = need("numpy")


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (np.uint64(2**64 - 1), 2**64 - 1),
        (Fraction(np.int64(2**62), np.int64(3)), Fraction(2**62, 3)),
        (np.float32(0.1), Fraction(13421773, 2**27)),
        (1 + np.finfo(np.longdouble).eps, 1 + Fraction(1, 2 ** np.finfo(np.longdouble).nmant)),
        (np.True_, 1),
        ("0." + "3" * 5000, Fraction(10**5000 // 3, 10**5000)),
        ("0e999999999", 0),
        ("-1E+300", -(10**300)),
    ],
    ids=itertools.count(),
)
@pytest.mark.parametrize("beside", ["itself", 0.5, 1, "1"])
def test_a_value_is_never_rounded(value, exact, beside):
    sums = Sums()
    sums.extend([value, value if beside == "itself" else beside], [1, 0])
    sums.add(value, 3)
    assert sums.sum_xy == 4 * exact


def test_the_callers_decimal_context_changes_nothing():
    strict = [decimal.Inexact, decimal.Rounded, decimal.FloatOperation]
    with decimal.localcontext(decimal.Context(prec=2, rounding=decimal.ROUND_UP, traps=strict)):
        fit = lsfit.fit_line(
            ["1000000.5", "1000001.5", "1000002.5"], ["1.23456", "2.23456", "3.23456"]
        )
        text = str(fit), str(fit.explain()), str(fit.plot([1000001], [1]))
    assert fit.slope == 1 and text[0] == "y = 0.73456 + (x - 1000000)"


def test_fuzzed_text_is_read_as_fraction_reads_it_or_refused():
    rng = random.Random(1)
    pieces = [*"0123456789" * 2, *"..eE+- _,/\0\n٣²\ud800", "nan", "inf", "9" * 30, "e-400"]
    accepted = 0
    for _ in range(6000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        sums = Sums()
        try:
            sums.extend([text], [1])
        except FitError:
            with pytest.raises(FitError):
                sums.add(text, 1)
        else:
            accepted += 1
            assert sums.sum_x == (Fraction(Decimal(text)) if Decimal(text) else 0)
    assert 1000 < accepted < 5000


@pytest.mark.parametrize("text", ["NA", "na", "N/A", " n/a", "#N/A", "null", "NULL"])
def test_text_for_a_missing_value(text):
    with pytest.raises(FitError, match=r"y\[1\] is missing"):
        lsfit.fit_line([1, 2, 3], ["2", text, "6"])
    assert lsfit.fit_line([1, 2, 3], ["2", text, "6"], nan_policy="omit").coefficients == (0, 2)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("Adelie", "0/1 column"),
        ("2007-11-11", "parse a date"),
        ("12:30", "or time"),
        ("1,5", "commas"),
    ],
)
def test_text_that_is_no_number(text, cure):
    with pytest.raises(FitError, match=cure):
        lsfit.fit_line([1, text], [1, 2])
