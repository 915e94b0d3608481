"""The same numbers give the same bits in any container; anything else gets a clear error."""

import array
import collections
import datetime as dt
import decimal
import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference, powers
from lsfit import FitError, Sums

np = need("numpy")
pd = need("pandas")
pl = need("polars")

N = 1100  # more than one block
X = [k * 37 % 101 for k in range(N)]
Y = [k * k % 13 for k in range(N)]
TRUE = Reference(powers(X, 1), Y)
DTYPES = [*np.typecodes["AllInteger"], *np.typecodes["Float"], ">i2", ">u8", ">f4", ">f8", "O", "U"]
NULLABLE = ["Int8", "UInt64", "Float32", "Float64", "string", "category", "object", "Sparse[int]"]
POLARS = [pl.Int8, pl.UInt64, pl.Int128, pl.Float32, pl.Float64, pl.String, pl.Decimal(9, 2)]

CONTAINERS = {
    "tuple": tuple,
    "generator": lambda v: (k for k in v),
    "deque": collections.deque,
    "dict values": lambda v: dict(enumerate(v)).values(),
    "array": lambda v: array.array("f", v),
    "memoryview": lambda v: memoryview(array.array("i", v)),
    "padded text": lambda v: [f" {k}.0\n" for k in v],
    "decimals": lambda v: list(map(Decimal, v)),
    "strided": lambda v: np.repeat(v[::-1], 2)[::-2],
    "unmasked": np.ma.array,
    "0-d arrays": lambda v: list(map(np.array, v)),
    "shuffled index": lambda v: pd.Series(v, index=np.arange(len(v))[::-1] / 2),
    "index": pd.Index,
    "mixed scalars": lambda v: [
        t(k) for t, k in zip(itertools.cycle([np.int8, float, np.float32]), v)
    ],
    **{f"numpy {t}": lambda v, t=t: np.array(v).astype(t) for t in DTYPES},
    **{f"scalars {t}": lambda v, t=t: list(np.array(v).astype(t)) for t in DTYPES},
    **{f"pandas {t}": lambda v, t=t: pd.Series(v).astype(t) for t in NULLABLE},
    **{f"polars {t}": lambda v, t=t: pl.Series(v).cast(t) for t in POLARS},
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_any_column(name):
    wrap = CONTAINERS[name]
    fit = lsfit.fit_line(wrap(X), wrap(Y), weights=wrap([2] * N))
    assert fit.exact_coefficients == TRUE.coefficients
    assert fit.residuals(wrap(X), wrap(Y)) == list(map(float, TRUE.residuals))
    sums = Sums()
    sums.add(*wrap([100, 101]))
    assert sums.sum_xy == 10100


def refilled(rows):
    buffer = []
    for row in rows:
        buffer[:] = row
        yield buffer


ROWS = [[x, x * x % 7] for x in X]
TABLES = {
    "generators": lambda rows: (iter(row) for row in rows),
    "one refilled list": refilled,
    "array": np.array,
    "fortran": np.asfortranarray,
    "masked": np.ma.array,
    "arrays": lambda rows: list(np.array(rows)),
    "records": lambda rows: np.array(list(map(tuple, rows)), dtype="i8,f4"),
    "pandas": lambda rows: pd.DataFrame(rows, columns=["a", "b"], index=range(len(rows), 0, -1)),
    "polars": lambda rows: pl.DataFrame(rows, orient="row"),
}


@pytest.mark.parametrize("name", TABLES)
def test_any_table(name):
    wrap, true = TABLES[name], Reference([[1, *row] for row in ROWS], Y)
    fit = lsfit.fit_multiple(wrap(ROWS), Y)
    assert fit.exact_coefficients == true.coefficients
    assert fit.predict(wrap(ROWS)) == list(map(float, true.fitted))
    assert lsfit.solve(wrap([[0, 2], [4, 1]]), np.array([2, 9])) == (2, 1)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_keeps_its_big_ints_and_its_labels(frame):
    columns = {"t": [2**55 + 1 + 2**20 * k**2 for k in range(5)], "load": [0.5, 0.1, 0.9, 0.3, 0.2]}
    fit = lsfit.fit_multiple(frame(columns), Y[:5])
    assert fit.names == ("t", "load")
    assert (
        fit.exact_coefficients
        == Reference(list(zip([1] * 5, *columns.values())), Y[:5]).coefficients
    )
    assert fit.predict(frame(columns)[["load", "t"]]) == fit.predict(zip(*columns.values()))
    for rows in (list, iter, collections.deque, lambda v: dict(enumerate(v)).values()):
        assert fit.predict(rows([pd.Series({"load": 1, "t": 2})])) == [fit([2, 1])]
    assert fit(pd.Series([2, 1])) == fit([2, 1])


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


@pytest.mark.parametrize("dtype", ["Int64", "category", "object"])
def test_big_ints_beside_a_missing_value(dtype):
    x = pd.Series([2**60 + 1, None, 2**60 + 2], dtype=object).astype(dtype)
    assert lsfit.fit_line(x, [0, 9, 3], nan_policy="omit").slope == 3


def test_the_callers_decimal_context_changes_nothing():
    strict = [decimal.Inexact, decimal.Rounded, decimal.FloatOperation]
    with decimal.localcontext(decimal.Context(prec=2, rounding=decimal.ROUND_UP, traps=strict)):
        fit = lsfit.fit_line(
            ["1000000.5", "1000001.5", "1000002.5"], ["1.23456", "2.23456", "3.23456"]
        )
        text = str(fit), str(fit.explain()), str(fit.plot([1000001], [1]))
    assert fit.slope == 1 and text[0] == "y = 0.73456 + (x - 1000000)"


def test_columns_are_not_changed():
    x, y = [*map(float, X[:200]), None, 1e-30], list(map(float, Y[:202]))
    kept = x.copy(), y.copy()
    lsfit.fit_line(x, y, nan_policy="omit")
    assert (x, y) == kept


MISSING = [math.nan, None, "", "  ", "NaN", pd.NA, np.ma.masked, np.float32("nan"), Decimal("sNaN")]


@pytest.mark.parametrize("missing", MISSING, ids=repr)
@pytest.mark.parametrize("number", [int, float, str])
def test_missing_values(missing, number):
    y = [*map(number, Y[:1050]), missing, *map(number, Y[1050:])]
    x = [*X[:1050], 7, *X[1050:]]
    with pytest.raises(FitError, match=r'^y\[1050\] is missing .*nan_policy="omit"'):
        lsfit.fit_line(x, y)
    fit = lsfit.fit_line(
        [missing, *x, 1], [1, *y, 1], weights=[1] * (N + 2) + [missing], nan_policy="omit"
    )
    assert (fit.exact_coefficients, fit.n) == (TRUE.coefficients, N)
    assert [k for k, value in enumerate(fit.residuals(x, y)) if math.isnan(value)] == [1050]
    assert all(
        map(math.isnan, [fit(missing), *fit.predict([missing]), *fit.mean_interval(missing)])
    )


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        (pd.DataFrame({"a": [1, 2], "b#": pd.array([1, None])}), r"rows\[1\]\['b#'\]"),
        (pl.DataFrame({"a": [1, 2], "b": [1, None]}), r"rows\[1\]\['b'\]"),
        (np.ma.array([[1, 1], [2, 9]], mask=[[0, 0], [0, 1]]), r"rows\[1\]\[1\]"),
    ],
)
def test_a_missing_cell(rows, place):
    with pytest.raises(FitError, match=place + " is missing"):
        lsfit.fit_multiple(rows, [1, 2])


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


@pytest.mark.parametrize(("x", "y"), [(3, 2), (0, 1), (1024, 1025), (2048, 1024), (5000, 4999)])
def test_unequal_lengths(x, y):
    with pytest.raises(FitError, match=f"^{'x' if x < y else 'y'} has {min(x, y)} values but"):
        lsfit.fit_line(iter(range(x)), iter(range(y)))


def test_one_iterator_as_two_columns():
    values = iter(range(2048))
    with pytest.raises(FitError, match=r"itertools\.tee"):
        lsfit.fit_line(values, values)
    assert lsfit.fit_line(*itertools.tee(range(2048))).n == 2048


def test_a_dicts_keys_and_values_pair_up():
    points = {3: 7, 1: 3}
    assert lsfit.fit_line(points.keys(), points.values()).coefficients == (1, 2)


@pytest.mark.parametrize("empty", [[], iter([]), np.array([]), pd.Series([]), pl.Series([])])
def test_empty_input(empty):
    sums = Sums()
    sums.extend(empty, [])
    assert (sums, LINE.predict(empty)) == (Sums(), [])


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
