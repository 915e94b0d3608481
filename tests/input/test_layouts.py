"""Arrow, xarray, astropy and masks give the same bits as lists."""

import random

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference, draw, powers
from lsfit import FitError, Sums

X, Y = (draw(random.Random(seed), "gaussian", 1100) for seed in (1, 2))
TRUE = Reference(powers(X, 1), Y).coefficients

COLUMNS = {
    "arrow": lambda v: need("pyarrow").array(v),
    "chunked": lambda v: need("pyarrow").chunked_array([v[:7], v[7:]]),
    "arrow scalars": lambda v: list(need("pyarrow").array(v)),
    "xarray": lambda v: need("xarray").DataArray(v),
    "xarray scalars": lambda v: list(need("xarray").DataArray(v)),
    "astropy": lambda v: need("astropy.table").Column(v),
    "0-d subclass": lambda v: [need("astropy.utils.masked").Masked(k) for k in v],
    "tensors": lambda v: list(map(Tensor, v)),
}


class Tensor:
    """What PyTorch's and JAX's 0-d arrays have in common."""

    ndim = 0

    def __init__(self, value):
        self.item = lambda: value


@pytest.mark.parametrize("kind", COLUMNS)
def test_any_column(kind):
    assert lsfit.fit_line(COLUMNS[kind](X), COLUMNS[kind](Y)).exact_coefficients == TRUE


def test_a_table_without_labels():
    np = need("numpy")
    for table in (need("xarray").DataArray(np.array([X]).T), np.array([X]).T.view(np.matrix)):
        assert lsfit.fit_multiple(table, Y).exact_coefficients == TRUE


MASKED = {
    "Masked": lambda v, m: need("astropy.utils.masked").Masked(v, mask=m),
    "MaskedColumn": lambda v, m: need("astropy.table").MaskedColumn(v, mask=m),
    "numpy": lambda v, m: need("numpy").ma.array(v, mask=m),
    "arrow": lambda v, m: need("pyarrow").array(v, mask=m),
}


@pytest.mark.parametrize("kind", MASKED)
@pytest.mark.parametrize("copies", [1, 400])
@pytest.mark.parametrize("wrap", [lambda column: column, list])
def test_any_mask(kind, copies, wrap):
    mask = [False, False, True, False, False] * copies
    x, y = [1, 2, 3, 4, 5] * copies, wrap(MASKED[kind]([2, 4, -999, 8, 10] * copies, mask))
    with pytest.raises(FitError, match=r"y\[2\] is missing"):
        lsfit.fit_line(x, y)
    assert lsfit.fit_line(x, y, nan_policy="omit").coefficients == (0, 2)
    assert lsfit.fit_multiple({"y": y}, x, nan_policy="omit").coefficients == (0, 0.5)


def test_a_masked_table():
    rows = need("astropy.utils.masked").Masked([[1], [-999], [3]], mask=[[0], [1], [0]])
    table = need("astropy.table").Table({"a": rows[:, 0]})
    for given in (rows, list(rows), table, list(table)):
        assert lsfit.fit_multiple(given, [2, 4, 6], nan_policy="omit").coefficients == (0, 2)


def test_units():
    metres = [1, 2, 3] * need("astropy.units").m
    for call in [
        lambda: lsfit.fit_line(metres, [1, 2, 3]),
        lambda: lsfit.fit_line(list(metres), [1, 2, 3]),
        lambda: lsfit.fit_multiple(metres.reshape(3, 1), [1, 2, 3]),
        lambda: lsfit.fit_multiple(need("astropy.table").QTable({"a": metres}), [1, 2, 3]),
        lambda: Sums().add(metres[0], 1),
    ]:
        with pytest.raises(TypeError, match="pass the magnitudes"):
            call()


def test_dates_in_arrow_and_xarray():
    days = need("numpy").array(["2027-01-01", "2027-01-02"], dtype="datetime64[ns]")
    for column in (need("pyarrow").array(days), need("xarray").DataArray(days)):
        for x in (column, list(column)):
            with pytest.raises(TypeError, match="date or time"):
                lsfit.fit_line(x, [1, 2])


@pytest.mark.parametrize("n", [5, 1100])
def test_columns_passed_as_rows(n):
    with pytest.raises(FitError, match=r"zip\(\*columns\)"):
        lsfit.fit_multiple([X[:n], Y[:n]], Y[:n])


@pytest.mark.parametrize("kind", ["list", "text", "arrow", "xarray", "astropy"])
def test_one_column_passed_as_rows(kind):
    wrap = {"list": list, "text": lambda v: list(map(str, v)), **COLUMNS}[kind]
    with pytest.raises(TypeError, match="use fit_line"):
        lsfit.fit_multiple(wrap(X), Y)
