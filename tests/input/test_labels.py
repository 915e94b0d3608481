"""Labelled columns are selected by name. Only what is absent or ambiguous is refused."""

import collections
import datetime as dt
import itertools
import pickle
from fractions import Fraction

import pytest

import lsfit
from helpers.peers import need
from helpers.reference import Reference
from lsfit import FitError, Sums

AREA, AGE = [5, 3, 8, 1, 9], [7, 1, 2, 9, 4]
PRICE = [1 + 10 * area - 2 * age for area, age in zip(AREA, AGE)]
NOISY = [price + noise for price, noise in zip(PRICE, [1, -2, 0, 3, 1])]
ROWS = list(zip(AREA, AGE))
HOUSES = lsfit.fit_multiple(ROWS, PRICE, names=["area", "age"])
ABSENT = "label a column with each of those names"


def fits_table(columns):
    return need("astropy.io.fits").BinTableHDU(need("astropy.table").Table(columns)).data


def structured(columns):
    np = need("numpy")
    return np.rec.fromarrays(columns.values(), names=list(columns)).view(np.ndarray)


def frame_of(columns):
    return need("pandas").DataFrame(columns)


def named_tuples(columns):
    return itertools.starmap(collections.namedtuple("Row", columns), zip(*columns.values()))


LABELLED = {
    "dict": dict,
    "named tuples": named_tuples,
    "dicts": lambda c: [dict(zip(c, row)) for row in zip(*c.values())],
    "pandas": frame_of,
    "itertuples": lambda c: frame_of(c).itertuples(index=False),
    "iterrows": lambda c: (row for _, row in frame_of(c).iterrows()),
    "to_records": lambda c: frame_of(c).to_records(index=False),
    "records": lambda c: list(frame_of(c).to_records(index=False)),
    "structured": structured,
    "fits": fits_table,
    "fits rows": lambda c: list(fits_table(c)),
    "polars": lambda c: need("polars").DataFrame(c),
    "arrow": lambda c: need("pyarrow").table(c),
    "arrow batch": lambda c: need("pyarrow").record_batch(c),
    "arrow structs": lambda c: list(need("pyarrow").table(c).to_struct_array()),
    "astropy": lambda c: need("astropy.table").Table(c),
    "astropy rows": lambda c: list(need("astropy.table").Table(c)),
    "xarray": lambda c: need("xarray").DataArray(frame_of(c)),
    "xarray rows": lambda c: list(need("xarray").DataArray(frame_of(c))),
    "xarray dataset": lambda c: frame_of(c).to_xarray(),
}


ROW_KINDS = ["named tuples", "dicts", "itertuples", "iterrows", "records", "arrow structs"]
ROW_KINDS += [kind for kind in LABELLED if kind.endswith("rows")]

# Each way in which a fit can know its predictors as "x1" and "x2", or as "area" and "age".
FITS = {
    "labels": (lambda: lsfit.fit_multiple({"area": AREA, "age": AGE}, NOISY), "area", "age"),
    "names": (lambda: lsfit.fit_multiple(ROWS, NOISY, names=["area", "age"]), "area", "age"),
    "default": (lambda: lsfit.fit_multiple(ROWS, NOISY), "x1", "x2"),
    "renamed": (lambda: renamed(NOISY), "area", "age"),
    "renamed, by its labels": (lambda: renamed(NOISY), "a", "b"),
}


def renamed(y):
    return lsfit.fit_multiple({"a": AREA, "b": AGE}, y, names=["area", "age"])


@pytest.mark.parametrize("kind", LABELLED)
def test_labels_name_the_predictors(kind):
    fit = lsfit.fit_multiple(LABELLED[kind]({"area": AREA, "age": AGE}), PRICE)
    assert (fit.names, fit.coefficients) == (("area", "age"), (1, 10, -2))


@pytest.mark.parametrize("kind", LABELLED)
@pytest.mark.parametrize("extra", [{}, {"street": list("abcde"), "y": NOISY}])
@pytest.mark.parametrize("naming", FITS)
def test_a_table_in_another_order(kind, extra, naming):
    make, area, age = FITS[naming]
    fit, true = pickle.loads(pickle.dumps(make())), Reference([[1, *row] for row in ROWS], NOISY)

    def table():
        return LABELLED[kind]({age: AGE, **extra, area: AREA})

    assert fit.predict(table()) == list(map(float, true.fitted))
    assert fit.residuals(table(), NOISY) == list(map(float, true.residuals))
    assert fit.diagnostics(table(), NOISY) == fit.diagnostics(ROWS, NOISY)
    if naming == "labels":
        assert str(fit.explain(table(), NOISY)) == str(fit.explain(ROWS, NOISY))
        assert str(fit.plot(table(), NOISY)) == str(fit.plot(ROWS, NOISY))
    if naming != "renamed":  # Its sums hold the data's own labels.
        sums = fit.sums
        sums.extend(table(), NOISY)
        assert (sums.n, lsfit.fit_sums(sums).exact_coefficients) == (10, true.coefficients)


@pytest.mark.parametrize("kind", ROW_KINDS)
@pytest.mark.parametrize("extra", [{}, {"street": ["High"]}])
def test_a_row_in_another_order(kind, extra):
    (row,) = LABELLED[kind]({"age": [7], **extra, "area": [5]})
    assert HOUSES(row) == 37
    noisy = renamed(NOISY)
    assert noisy.mean_interval(row) == noisy.mean_interval([5, 7])
    assert noisy.prediction_interval(row) == noisy.prediction_interval([5, 7])
    sums = Sums(predictors=2, names=["area", "age"])
    sums.add(row, 37)
    assert sums.normal_equations().rhs == (37, 5 * 37, 7 * 37)
    sums.remove(row, 37)
    assert sums == Sums(predictors=2)


def test_the_default_names():
    fit = lsfit.fit_multiple([[0, 0], [1, 0], [0, 1]], [1, 3, 4])
    assert fit({"x2": 10, "x1": 1}) == 33
    for labels in (["b", "a"], ["x1", "b"], ["x0", "x1"], [1, 0]):  # These go by position.
        assert fit(dict(zip(labels, [1, 10]))) == 33
    for labels in (["x2", "b"], ["x2", "x3"], ["a", "b", "c"], ["x1"]):
        with pytest.raises(FitError, match=ABSENT):
            fit(dict.fromkeys(labels, 1))


def test_a_new_model_keeps_the_order_of_its_data():
    columns, sums = {"x2": AREA, "x1": AGE}, Sums(predictors=2)
    sums.extend(columns, PRICE)
    one_by_one = Sums(predictors=2)
    for row, price in zip(LABELLED["dicts"](columns), PRICE):
        one_by_one.add(row, price)
    for fit in [
        lsfit.fit_multiple(columns, PRICE),
        *map(lsfit.fit_sums, [sums, one_by_one, Sums(predictors=2) + sums]),
    ]:
        assert (fit.names, fit.coefficients) == (("x2", "x1"), (1, 10, -2))
    assert lsfit.solve({"x2": [1, 0], "x1": [0, 1]}, [3, 4]) == (3, 4)


def test_rows_in_differing_orders():
    rows = LABELLED["dicts"]({"x1": AREA, "x2": AGE})
    rows[1::2] = [dict(reversed(row.items())) for row in rows[1::2]]
    for given in (rows, [ROWS[0], *rows[1:]]):
        assert lsfit.fit_multiple(given, PRICE).coefficients == (1, 10, -2)
    with pytest.raises(FitError, match=r"rows\[4\] has 3 values"):  # No predictor is dropped.
        lsfit.fit_multiple([*rows[:4], {**rows[4], "x3": 1}], PRICE)
    with pytest.raises(FitError, match=ABSENT):
        lsfit.fit_multiple([*rows[:4], {"x1": 9, "x3": 4}], PRICE)


@pytest.mark.parametrize("kind", ["dict", "dicts", "pandas", "iterrows", "polars", "arrow"])
def test_many_extra_columns_of_dates(kind):
    extra = {f"day {k}": [dt.date(2027, 1, 1)] * 5 for k in range(500)}
    assert HOUSES.predict(LABELLED[kind]({"age": AGE, **extra, "area": AREA})) == PRICE
    with pytest.raises(FitError, match=r"'day 10'\] and 489 more"):
        HOUSES.predict(LABELLED[kind]({"age": AGE, **extra}))


def test_an_absent_name_and_its_cures():
    frame = frame_of({"age": AGE, "size": AREA})
    for wrong in (frame, frame[["size", "age"]], frame[["age"]], frame.assign(y=1)):
        with pytest.raises(FitError, match=ABSENT):
            HOUSES.predict(wrong)
    assert HOUSES.predict(frame.rename(columns={"size": "area"})) == PRICE
    assert HOUSES.predict(frame[["size", "age"]].to_numpy()) == PRICE


def test_ambiguous_names_and_their_cures():
    frame = frame_of([*zip(AGE, AREA, PRICE, PRICE)])
    with pytest.raises(FitError, match="2 columns named 'area': keep only one"):
        HOUSES.predict(frame.set_axis(["age", "area", "area", "y"], axis=1))
    assert HOUSES.predict(frame.set_axis(["age", "area", "y", "y"], axis=1)) == PRICE
    both = frame.set_axis(["age", "area", "a", "b"], axis=1)
    with pytest.raises(FitError, match="select one set of columns"):
        renamed(PRICE).predict(both)
    assert renamed(PRICE).predict(both[["age", "area"]]) == PRICE


def test_names_that_reorder_the_labels_and_the_cure():
    with pytest.raises(FitError, match=r"would mislabel.*reorder the data"):
        lsfit.fit_multiple({"area": AREA, "age": AGE}, PRICE, names=["age", "area"])
    fit = lsfit.fit_multiple({"age": AGE, "area": AREA}, PRICE, names=["age", "area"])
    assert fit.coefficients == (1, -2, 10)


def test_labels_that_a_library_made_up_mean_the_position():
    frame = frame_of({"floor area": AREA, "age": AGE})
    fit = lsfit.fit_multiple(frame, PRICE)
    assert fit.predict(frame.itertuples(index=False)) == PRICE
    assert fit.predict(frame_of(ROWS)) == PRICE
    for wrong in (frame_of(ROWS)[[1, 0]], frame[["age", "floor area"]].itertuples(index=False)):
        with pytest.raises(FitError, match=ABSENT):
            fit.predict(wrong)
    sums = Sums(predictors=2)
    for table in (frame_of(ROWS), frame_of(ROWS)[[1, 0]], frame):
        sums.extend(table, PRICE)
    assert str(lsfit.fit_sums(sums)) == "y = 1 + 10*`floor area` - 2*age"


def test_given_names_beside_made_up_labels():
    assert renamed(PRICE)({"_0": 5, "age": 7}) == 37
    fit = lsfit.fit_multiple(frame_of(ROWS), PRICE, names=["area", "age"])
    assert fit({"age": 7, "area": 5}) == 37
    with pytest.raises(FitError, match=ABSENT):
        fit({"age": 7, "size": 5})


def test_a_numbered_field_is_not_sought_in_a_longer_tuple():
    frame = frame_of({"sale price": PRICE, "age": AGE, "floor area": AREA})
    fit = lsfit.fit_multiple(frame[["floor area", "age"]].itertuples(index=False), PRICE)
    with pytest.raises(FitError, match=ABSENT):
        fit.predict(frame.itertuples(index=False))


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
@pytest.mark.parametrize(
    "copy",
    [Sums.copy, lambda s: Sums.from_json(s.to_json()), lambda s: pickle.loads(pickle.dumps(s))],
)
def test_sums_in_another_order(order, copy):
    names, weights = ["x1", "x2", "x3"], [1, 2, 0.5, 1, 3]
    columns = [[area / 8 for area in AREA], AGE, [Fraction(age * age, 3) for age in AGE]]
    true = Reference(list(zip([1] * 5, *columns)), NOISY, weights).coefficients
    named, other, bare = (Sums(predictors=3) for _ in range(3))
    named.extend(dict(zip(names, columns)), NOISY, weights)
    other.extend({names[k]: columns[k] for k in order}, NOISY, weights)
    bare.extend(zip(*columns), NOISY, weights)
    other = copy(other)
    for first in (named, bare):
        assert first == other == first
        assert first - other == other - first == Sums(predictors=3)
        assert lsfit.fit_sums(first + other).exact_coefficients == true
        fit = lsfit.fit_sums(other + first)
        assert fit.names == tuple(names[k] for k in order)
        assert fit.exact_coefficients[1:] == tuple(true[k + 1] for k in order)


def test_sums_with_other_names():
    swapped, strange, bare = (Sums(predictors=2) for _ in range(3))
    swapped.extend({"age": AREA, "area": AGE}, PRICE)
    strange.extend({"a, [b]": AREA, "age": AGE}, PRICE)
    bare.extend(ROWS, PRICE)
    assert swapped != HOUSES.sums == bare
    for operation in (Sums.__add__, Sums.__sub__):
        with pytest.raises(FitError, match=ABSENT):
            operation(HOUSES.sums, strange)
    assert (bare + Sums.from_json(strange.to_json())).names == ("a, [b]", "age")
    assert bare.names is None


def filtered_frame():
    frame = frame_of({"area": [0, *AREA, 0], "age": [0, *AGE, 0], "id": [0, 3, 1, 4, 1, 5, 9]})
    return frame.set_axis([0, 1, 2, 4, 8, 9, 11])[1:-1]


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: need("pyarrow").table(frame[["area", "age"]]),
        lambda frame: need("pyarrow").table(frame).drop_columns("id"),
        lambda frame: need("pyarrow").table(frame.set_index("id")),
        lambda frame: need("pyarrow").table(frame.set_index("id", append=True)),
        lambda frame: need("pyarrow").RecordBatch.from_pandas(frame.set_index("id")),
        lambda frame: need("pyarrow").table(frame[["area", "age"]]).to_pylist(),
        lambda frame: need("polars").from_arrow(need("pyarrow").table(frame[["area", "age"]])),
    ],
)
def test_an_index_is_no_predictor(convert):
    table = convert(filtered_frame())
    fit = lsfit.fit_multiple(table, PRICE)
    assert (fit.names, fit.coefficients) == (("area", "age"), (1, 10, -2))
    assert lsfit.fit_multiple(ROWS, PRICE).predict(table) == PRICE


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: list(frame.itertuples()),
        lambda frame: need("pyarrow").table(frame.assign(y=1)).drop_columns("y"),
    ],
)
def test_a_column_that_may_be_an_index(convert):
    frame = filtered_frame().set_index("id")
    with pytest.raises(FitError, match=r"may be a frame's index.*pass a DataFrame"):
        lsfit.fit_multiple(convert(frame), PRICE)
    for fit in (lsfit.fit_multiple(frame, PRICE), lsfit.fit_multiple(ROWS, PRICE)):
        assert fit.predict(convert(frame)) == PRICE


def test_an_index_that_is_a_known_predictor():
    assert HOUSES.predict(need("pyarrow").table(filtered_frame().set_index("area"))) == PRICE
    rows = frame_of({"Index": AREA, "age": AGE}).itertuples(index=False)
    assert lsfit.fit_multiple(ROWS, PRICE).predict(rows) == PRICE


def test_a_slice_of_a_fits_row():
    row = fits_table({"a": [0], "b": [0], "age": [7], "c": [0], "area": [5]})[0]
    assert HOUSES(row[2::2]) == HOUSES(row[1:]) == 37


def test_named_sums():
    sums = Sums(predictors=2, names=["area", "age"])
    sums.extend(zip(AREA, AGE), PRICE)
    assert str(lsfit.fit_sums(sums)) == "y = 1 + 10*area - 2*age"
    assert repr(sums) == "Sums(predictors=2, names=['area', 'age'], n=5)"
    with pytest.raises(FitError, match="pass predictors="):
        Sums(names=["x"])


def test_a_failed_extend_takes_no_labels():
    sums = Sums(predictors=2)
    with pytest.raises(FitError, match="missing"):
        sums.extend({"a": [1], "b": [None]}, [1])
    assert sums.names is None


def test_two_predictors_of_one_name():
    frame = frame_of({"a": AREA, "b": AGE}).set_axis(["a", "a"], axis=1)
    for call in [
        lambda: lsfit.fit_multiple(frame, PRICE),
        lambda: lsfit.fit_multiple(zip(AREA, AGE), PRICE, names=["a", "a"]),
        lambda: Sums(predictors=2).extend(frame, PRICE),
    ]:
        with pytest.raises(FitError, match="two predictors are named 'a'"):
            call()
    assert lsfit.fit_multiple(frame, PRICE, names=["p", "q"]).predict(frame) == PRICE
