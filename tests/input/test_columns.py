"""The same numbers give the same bits in any column or table."""

import array
import collections
import itertools
import math
from decimal import Decimal

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference, powers
from lsfit import FitError, Sums
from lsfit._exact.column import ArrayBlock
from lsfit._input.columns import Source
from lsfit._input.points import Points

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


@pytest.mark.parametrize("dtype", ["Int64", "category", "object"])
def test_big_ints_beside_a_missing_value(dtype):
    x = pd.Series([2**60 + 1, None, 2**60 + 2], dtype=object).astype(dtype)
    assert lsfit.fit_line(x, [0, 9, 3], nan_policy="omit").slope == 3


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


def test_a_dicts_keys_and_values_pair_up():
    points = {3: 7, 1: 3}
    assert lsfit.fit_line(points.keys(), points.values()).coefficients == (1, 2)


@pytest.mark.parametrize("empty", [[], iter([]), np.array([]), pd.Series([]), pl.Series([])])
def test_empty_input(empty):
    sums = Sums()
    sums.extend(empty, [])
    assert (sums, LINE.predict(empty)) == (Sums(), [])


LISTS = {
    "floats": lambda k: k / 7,
    "ints": lambda k: 2**62 + k,
    "ints past 64 bits": lambda k: 2**63 - 500 + k,
    "ints and floats": lambda k: 2**60 + 1 if k % 2 else k / 2,
    "text": lambda k: f"{k}.1",
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_beside_arrays(kind, fast_paths_on):
    y, x = [LISTS[kind](k) for k in range(N)], np.array(X)
    true = Reference(powers(X, 1), y)
    fit = lsfit.fit_line(x, y, weights=(2,) * N)
    assert fit.exact_coefficients == true.coefficients
    assert fit.residuals(X, np.array(Y)) == fit.residuals(X, Y)
    assert fit.residuals(x, y) == list(map(float, true.residuals))
    blocks = Points([Source(x, "x"), Source(y, "y"), Source(range(N), "z")]).with_arrays()
    assert isinstance(next(blocks), ArrayBlock) == (kind in ("floats", "ints"))
    for missing in (None, math.nan):
        with pytest.raises(FitError, match=r"y\[1099\] is missing"):
            lsfit.fit_line(x, [*y[:-1], missing])
    with pytest.raises(FitError, match="equal length"):
        lsfit.fit_line(x, y[1:])
