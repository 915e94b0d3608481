"""Values are paired with the right rows, or the call is refused."""

import itertools

import pytest

import lsfit
from helpers.peers import need
from lsfit import FitError, Sums

AREA, AGE = [5, 3, 8, 1, 9], [7, 1, 2, 9, 4]
PRICE = [1 + 10 * area - 2 * age for area, age in zip(AREA, AGE)]
HOUSES = lsfit.fit_multiple(zip(AREA, AGE), PRICE, names=["area", "age"])
LINE = lsfit.fit_line([3, 1, 4, 2], [7, 3, 9, 5])

PAIRING_CALLS = {
    "fit_line": lambda a, b: lsfit.fit_line(a, b),
    "weights": lambda a, b: lsfit.fit_line([1, 2, 3, 4], a, weights=b),
    "fit_polynomial": lambda a, b: lsfit.fit_polynomial(a, b, 2),
    "a dict and y": lambda a, b: lsfit.fit_multiple({"a": a}, b),
    "within a dict": lambda a, b: lsfit.fit_multiple({"a": a, "b": b}, [1, 2, 3, 5]),
    "predict": lambda a, b: HOUSES.predict({"area": a, "age": b}),
    "extend": lambda a, b: Sums().extend(a, b),
    "residuals": LINE.residuals,
    "explain": LINE.explain,
    "plot": LINE.plot,
    "error bars": lambda a, b: LINE.plot([1, 2, 3, 4], a, sigma=b),
    "sigma": lambda a, b: lsfit.fit_line([1, 2, 3, 4], a, sigma=b),
    "diagnostics": LINE.diagnostics,
    "fit_power": lsfit.fit_power,
    "a curve's band": lambda a, b: lsfit.fit_power([1, 2], [1, 4]).prediction_band(a, weights=b),
    "fit_basis": lambda a, b: lsfit.fit_basis(a, b, {"x": float}),
}


@pytest.mark.parametrize("call", PAIRING_CALLS)
@pytest.mark.parametrize("library", ["pandas", "xarray"])
def test_rows_out_of_line(call, library):
    frame = need("pandas").DataFrame({"x": [3, 1, 4, 2], "y": [7, 3, 9, 5]})
    columns = frame.x.sort_values(), frame.y
    if library == "xarray":
        columns = map(need("xarray").DataArray, columns)
    with pytest.raises(FitError, match=r"different indexes.*align them.*\.to_numpy\(\)"):
        PAIRING_CALLS[call](*columns)


def test_the_cures():
    frame = need("pandas").DataFrame({"x": [3, 1, 4, 2], "y": [7, 3, 9, 5]})
    x = frame.x.sort_values()
    assert lsfit.fit_line(x, frame.y.loc[x.index]).coefficients == (1, 2)
    assert lsfit.fit_line(x.to_numpy(), frame.y).coefficients == (6, 0)
    x, y = map(need("xarray").DataArray, (x, frame.y))
    assert lsfit.fit_line(x, y.reindex_like(x)).coefficients == (1, 2)
    assert lsfit.fit_line(x.to_numpy(), y).coefficients == (6, 0)


def test_a_frame_out_of_line():
    frame = need("pandas").DataFrame({"a": [1, 0], "b": [0, 1]})
    for call in (lsfit.fit_multiple, lsfit.solve):
        with pytest.raises(FitError, match="different indexes"):
            call(frame, frame.a[::-1])


@pytest.mark.parametrize("call", PAIRING_CALLS)
def test_dask_series_out_of_line(call):
    frame = need("pandas").DataFrame({"x": [3, 1, 4, 2], "y": [7, 3, 9, 5]})
    lazy = need("dask.dataframe").from_pandas(frame, npartitions=2)
    x = lazy.x.map_partitions(lambda part: part[::-1])
    for y in (lazy.y, frame.y):
        with pytest.raises(FitError, match=r"different indexes.*\.compute\(\) first"):
            PAIRING_CALLS[call](x, y)


def test_dask_series_in_line_and_the_cures():
    frame = need("pandas").DataFrame({"x": [3, 1, 4, 2], "y": [7, 3, 9, 5]})
    lazy = need("dask.dataframe").from_pandas(frame, npartitions=2)
    assert lsfit.fit_line(lazy.x, lazy.y).coefficients == (1, 2)
    assert str(lsfit.fit_multiple(lazy[["x"]], lazy.y)) == "y = 1 + 2*x"
    with pytest.raises(FitError, match="different indexes"):
        lsfit.fit_multiple(lazy[["x"]].map_partitions(lambda part: part[::-1]), lazy.y)
    x, y = lazy.x.map_partitions(lambda part: part[::-1]).compute(), lazy.y.compute()
    assert lsfit.fit_line(x, y.loc[x.index]).coefficients == (1, 2)
    assert lsfit.fit_line(x.to_numpy(), y).coefficients == (9, -1.2)  # Sxy = -6 and Sxx = 5


@pytest.mark.parametrize("n", [1, 2, 3, 1024, 1025, 2047, 2048, 2049, 2050, 3072, 4096, 4098, 6144])
def test_one_source_behind_two_generators(n):
    for call in [
        lambda a, b: lsfit.fit_line(a, b),
        lambda a, b: lsfit.fit_line(range(n // 2), a, weights=b),
        lambda a, b: lsfit.fit_multiple(([v] for v in a), b),
        lambda a, b: HOUSES.predict({"area": a, "age": b}),
        LINE.residuals,
    ]:
        rows = iter([(k, 2 * k) for k in range(n)])
        with pytest.raises(FitError, match="equal length"):
            call((x for x, _ in rows), (y for _, y in rows))


@pytest.mark.parametrize("n", [1023, 1024, 1025, 1026, 2048])
def test_separate_generators_pair_up(n):
    fit = lsfit.fit_line(iter(range(n)), iter(range(0, 2 * n, 2)), weights=iter(range(1, n + 1)))
    assert (fit.n, fit.coefficients) == (n, (0, 2))


@pytest.mark.parametrize(("x", "y"), [(3, 2), (0, 1), (1024, 1025), (2048, 1024), (5000, 4999)])
def test_unequal_lengths(x, y):
    with pytest.raises(FitError, match=f"^{'x' if x < y else 'y'} has {min(x, y)} values but"):
        lsfit.fit_line(iter(range(x)), iter(range(y)))


def test_one_iterator_as_two_columns():
    values = iter(range(2048))
    with pytest.raises(FitError, match=r"itertools\.tee"):
        lsfit.fit_line(values, values)
    assert lsfit.fit_line(*itertools.tee(range(2048))).n == 2048
