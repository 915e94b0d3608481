"""Arrow, xarray, astropy and masks give the same bits as lists; the rest get the right cure."""

import random

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference, draw, powers
from lsfit import FitError, Sums, Window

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


@pytest.mark.parametrize("text", ["NA", "na", "N/A", " n/a", "#N/A", "null", "NULL"])
def test_text_for_a_missing_value(text):
    with pytest.raises(FitError, match=r"y\[1\] is missing"):
        lsfit.fit_line([1, 2, 3], ["2", text, "6"])
    assert lsfit.fit_line([1, 2, 3], ["2", text, "6"], nan_policy="omit").coefficients == (0, 2)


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


def test_weights_of_mean_1():
    x, y = [1, 2, 3, 4], [2, 4, 5, 4]
    fit = lsfit.fit_line(x, y, weights=[0.5, 1.5, 0.5, 1.5])
    for same in (fit, lsfit.fit_sums(Sums.from_json(fit.sums.to_json()))):
        assert "sum(w*(y - fit)^2)" in str(same.summary()) and "sum(w*x)" in str(same.explain())
        with pytest.raises(FitError, match="pass weight="):
            same.prediction_interval(1)
    sums = lsfit.fit_line(x, y).sums
    sums.add(9, 9, weight=2)
    sums.remove(9, 9, weight=2)
    assert "sum((y - fit)^2)" in str(lsfit.fit_sums(sums).summary())


def test_a_window_emptied_by_a_far_future_x():
    window = Window(span=60)
    for x in (1, 2, 3, 1e12, 4, 5):
        window.add(x, x)
    with pytest.raises(lsfit.SingularError, match="999999999940 < x <= 1000000000000"):
        window.fit()


def test_names_that_could_be_misread():
    rows, y = [[0, 0], [1, 0], [0, 1]], [1, 3, 4]
    assert str(lsfit.fit_multiple(rows, y, names=["lambda", "y"])) == "z = 1 + 2*`lambda` + 3*y"
    fit = lsfit.fit_multiple(rows, y, names=["a\u00a0b", "c` + `d"])
    assert str(fit) == "y = 1 + 2*`a\u00a0b` + 3*`c\\` + \\`d`"
    assert ">5\u00a0kg<" in str(fit.plot(rows, y, x_label="5\u00a0kg")).replace("&#160;", "\u00a0")
