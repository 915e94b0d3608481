"""`fit.parameters`, and calling a fit on many x at once."""

import math
import sys

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need

X, Y = [0, 1, 2, 3], [1, 2, 4, 8]
FITS = {
    "line": (
        lambda: lsfit.fit_line(X, [1, 3, 5, 7]),
        {"intercept": 1, "x": 2},
        lambda x: 1 + 2 * x,
    ),
    "basis": (
        lambda: lsfit.fit_basis(X, Y, {"2^x": lambda x: 2**x}),
        {"intercept": 0, "2^x": 1},
        lambda x: 2**x,
    ),
    "exponential": (
        lambda: lsfit.fit_exponential(X, Y),
        {"a": 1, "b": math.log(2)},
        lambda x: 2**x,
    ),
    "nonlinear": (
        lambda: lsfit.fit_nonlinear(X, Y, lambda x, r: r**x, [3]),
        {"r": 2},
        lambda x: 2**x,
    ),
}


@pytest.mark.parametrize("name", FITS)
def test_one_x(name):
    make, parameters, f = FITS[name]
    fit = make()
    assert fit.parameters == pytest.approx(parameters) and (*fit.parameters,) == fit.terms
    fit.parameters.clear()
    assert fit.parameters
    np, pd, pl = map(need, ["numpy", "pandas", "polars"])
    x = np.arange(6.0)
    for given in (x, x.reshape(2, 3), pd.Series(x, list("abcdef")), pl.Series(x), x[:0]):
        found = fit(given)
        assert type(found) is np.ndarray and found.shape == given.shape
        assert found.ravel().tolist() == close([*map(f, x[: found.size])])
    assert np.isnan(fit(np.ma.array([1, 2], mask=[0, 1]))).tolist() == [False, True]
    assert [type(fit(v)) for v in (np.float64(1), np.array(1.0), "1")] == [float] * 3
    assert type(fit.predict(x)) is list


def test_several_predictors():
    np, pd, pa = map(need, ["numpy", "pandas", "pyarrow"])
    fit = lsfit.fit_multiple({"a": [0, 1, 0], "b": [0, 0, 1]}, [1, 3, 4])
    frame = pd.DataFrame({"b": [1, 2], "a": [10, 20]})
    for table in (
        frame,
        frame[["a", "b"]].to_numpy(),
        frame.to_records(),
        pa.table(frame),
        frame.to_dict("list"),
    ):
        assert type(fit(table)) is np.ndarray and fit(table).tolist() == [24, 47]
    for row in (np.array([10, 1]), frame.iloc[0], frame.to_records()[0], {"b": 1, "a": 10}):
        assert fit(row) == 24 and type(fit(row)) is float


def test_a_grid_in_any_order_of_memory():
    grid = need("numpy").arange(6.0).reshape(2, 3).T
    assert FITS["line"][0]()(grid).tolist() == [[1, 7], [3, 9], [5, 11]]


def test_many_x_never_give_a_list(monkeypatch):
    series = need("polars").Series([1.0, 2.0])
    monkeypatch.delitem(sys.modules, "numpy", raising=False)
    with pytest.raises(TypeError, match="import numpy, or call predict"):
        2 * FITS["line"][0]()(series)
    with pytest.raises(TypeError, match="import numpy, or call predict"):
        2 * lsfit.fit_multiple({"a": X}, Y)({"a": X})
