"""Bad values, columns and options get a clear error from every entry point."""

import datetime as dt
import itertools
import math
from decimal import Decimal

import pytest

import lsfit
from helpers.peers import need
from lsfit import FitError, Sums, Window

np = need("numpy")
pd = need("pandas")
pl = need("polars")
N = 1100  # more than one block
X = [k * 37 % 101 for k in range(N)]
Y = [k * k % 13 for k in range(N)]
ROWS = [[x, x * x % 7] for x in X]
LINE = lsfit.fit_line([1, 2, 3], [2, 4, 5])

COLUMN_READERS = [
    lambda v: lsfit.fit_line(v, [1, 2], nan_policy="omit"),
    lambda v: lsfit.fit_line([1, 2], [1, 2], weights=v),
    lambda v: lsfit.fit_polynomial([1, 2], v, 0),
    lambda v: lsfit.fit_multiple([[1], [2]], v),
    lambda v: lsfit.fit_multiple([v, v], [1, 2]),
    lambda v: Sums().extend(v, [1, 2]),
    lambda v: Sums().sse(v),
    lambda v: Sums(predictors=2).add(v, 1),
    lambda v: Sums.from_totals(n=2, sum_x=v, sum_y=1, sum_xy=[1]),
    lambda v: lsfit.solve([[1, 0], [0, 1]], v),
    LINE.predict,
    lambda v: LINE.residuals([1, 2], v),
    lambda v: LINE.plot(v, [1, 2]),
    lambda v: LINE.explain(v, [1, 2]),
]

VALUE_READERS = [
    LINE,
    LINE.mean_interval,
    LINE.x_for,
    lambda v: Sums().add(1, 1, v),
    lambda v: Sums().remove(v, 1),
    lambda v: lsfit.Window(size=2).add(1, v),
    lambda v: lsfit.Window(span=v),
    *[lambda v, read=read: read([1, v]) for read in COLUMN_READERS],
]
DAYS = np.array(["2027-01-01", "2027-01-02"], dtype="datetime64[ns]")


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        *[(v, FitError, "infinity") for v in (math.inf, "-inf", Decimal("Inf"), np.float32("inf"))],
        *[(v, FitError, "not a decimal number") for v in ("1,5", "1/3", "12 kg", "0x10")],
        *[(v, TypeError, "imaginary") for v in (1 + 0j, np.complex64(1))],
        *[(v, TypeError, "not a real number") for v in (b"1", object(), [1], [10**5000])],
        *[(v, TypeError, "date or time") for v in (DAYS[0], np.array(DAYS[0]), DAYS[1] - DAYS[0])],
        *[(v, TypeError, "seconds=1") for v in (dt.date.min, dt.timedelta(1), pd.Timestamp(0))],
        *[(v, TypeError, "date or time") for v in (dt.time(1), pd.Period("2027"))],
    ],
    ids=itertools.count(),
)
def test_a_bad_value_through_every_entry_point(value, error, message):
    for read in VALUE_READERS:
        with pytest.raises(error, match=message):
            read(value)


@pytest.mark.parametrize(
    ("column", "error", "message"),
    [
        *[
            (v, TypeError, "ordered iterable|not a row")
            for v in ("12", b"12", {1, 2}, 12, np.array(1))
        ],
        *[
            (wrap(v), TypeError, "date or time")
            for v in (DAYS, DAYS - DAYS[0])
            for wrap in (np.array, np.ma.array, pd.Series, pd.Index, pl.Series, pd.Categorical)
        ],
        (np.array([1j, 2]), TypeError, "imaginary"),
        (np.ones((2, 1)), FitError, r"shape \(2, 1\)"),
        (pd.DataFrame({0: [1, 2], 1: [3, 4]}), FitError, "one dimension"),
        (pl.DataFrame({"a": [1, 2]}), FitError, "one dimension"),
    ],
)
def test_a_bad_column_through_every_entry_point(column, error, message):
    for read in COLUMN_READERS:
        with pytest.raises(error, match=message):
            read(column)


@pytest.mark.parametrize(
    "rows",
    [
        DAYS.reshape(2, 1),
        pd.DataFrame({"t": DAYS}),
        pl.DataFrame({"t": DAYS}),
        DAYS.view([("t", "M8[ns]")]),
    ],
)
def test_dates_in_a_table(rows):
    with pytest.raises(TypeError, match="date or time"):
        lsfit.fit_multiple(rows, [1, 2])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda: lsfit.fit_line(X, Y, weights=[1] * 1099 + [-0.5]),
            FitError,
            r"weights\[1099\] is -0.5",
        ),
        (lambda: lsfit.fit_multiple([*ROWS[1:], [1]], Y), FitError, r"rows\[1099\] has 1 values"),
        (lambda: lsfit.fit_multiple([[], []], [1, 2]), FitError, "predictors is 0"),
        (lambda: lsfit.fit_multiple(X, Y), TypeError, r"rows\[0\] is 0.*fit_line"),
        (lambda: lsfit.fit_multiple(np.ones((2, 2, 2)), Y), FitError, "3 dimensions"),
        (lambda: Sums(predictors=3).extend(np.array(ROWS), Y), FitError, "xs has 2 columns"),
        (lambda: lsfit.fit_multiple(ROWS, Y, names=["a"]), FitError, "names has 1"),
        (lambda: lsfit.fit_multiple(ROWS, Y, names="ab"), TypeError, "names is 'ab'"),
        (lambda: lsfit.fit_multiple(ROWS, Y, names=["a", 2]), TypeError, r"names\[1\]"),
        (lambda: lsfit.fit_line(X, Y, nan_policy="drop"), FitError, "nan_policy is 'drop'"),
        (lambda: lsfit.fit_line(X, Y, nan_policy=None), TypeError, "nan_policy is None"),
        (lambda: lsfit.fit_line(X, Y, fit_intercept="no"), TypeError, "True or False"),
        (lambda: lsfit.fit_polynomial(X, Y, 2.0), TypeError, "degree is 2.0"),
        (lambda: lsfit.fit_polynomial(X, Y, -1), FitError, "degree is -1"),
        (lambda: lsfit.fit_multiple(need("scipy.sparse").csr_array(ROWS), Y), TypeError, "toarray"),
        (lambda: lsfit.fit_sums(X), TypeError, "pass a lsfit.Sums"),
        (lambda: lsfit.solve([[1, 2]], [1, 2]), FitError, "not square"),
        (lambda: lsfit.solve([[1, 2], [3, 4]], [1]), FitError, "one per value of rhs"),
        (lambda: lsfit.solve([], []), FitError, "empty"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("number", [5, 100, 1, -1, 2.5])
def test_a_number_as_a_flag(number):
    x, y = [1, 2, 3], [7, 8, 11]
    sums = lsfit.fit_line(x, y).sums
    for call in [
        lambda **flag: lsfit.fit_line(x, y, **flag),
        lambda **flag: lsfit.fit_polynomial(x, y, 1, **flag),
        lambda **flag: lsfit.fit_multiple(zip(x), y, **flag),
        lambda **flag: lsfit.fit_sums(sums, **flag),
        sums.normal_equations,
        Window(size=2).fit,
    ]:
        with pytest.raises(TypeError, match=" intercept="):
            call(fit_intercept=number)
    assert lsfit.fit_line(x, y, fit_intercept=0).coefficients == (0, 4)
