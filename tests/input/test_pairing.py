"""Values are paired with the right rows and the right predictors, or the call is refused."""

import collections
import itertools
import pickle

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


def test_the_two_cures():
    frame = need("pandas").DataFrame({"x": [3, 1, 4, 2], "y": [7, 3, 9, 5]})
    x = frame.x.sort_values()
    assert lsfit.fit_line(x, frame.y.loc[x.index]).coefficients == (1, 2)
    assert lsfit.fit_line(x.to_numpy(), frame.y).coefficients == (6, 0)


def test_a_frame_out_of_line():
    frame = need("pandas").DataFrame({"a": [1, 0], "b": [0, 1]})
    for call in (lsfit.fit_multiple, lsfit.solve):
        with pytest.raises(FitError, match="different indexes"):
            call(frame, frame.a[::-1])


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
    "structured": lambda c: need("numpy").array([*zip(*c.values())], [(k, "f8") for k in c]),
    "polars": lambda c: need("polars").DataFrame(c),
    "arrow": lambda c: need("pyarrow").table(c),
    "arrow batch": lambda c: need("pyarrow").record_batch(c),
    "astropy": lambda c: need("astropy.table").Table(c),
    "astropy rows": lambda c: list(need("astropy.table").Table(c)),
    "xarray": lambda c: need("xarray").DataArray(frame_of(c)),
    "xarray rows": lambda c: list(need("xarray").DataArray(frame_of(c))),
    "xarray dataset": lambda c: frame_of(c).to_xarray(),
}


@pytest.mark.parametrize("kind", LABELLED)
def test_columns_out_of_order(kind):
    def right():
        return LABELLED[kind]({"area": AREA, "age": AGE})

    def swapped():
        return LABELLED[kind]({"age": AGE, "area": AREA})

    fit = lsfit.fit_multiple(right(), PRICE)
    assert (fit.names, fit.coefficients) == (("area", "age"), (1, 10, -2))
    assert HOUSES.predict(right()) == PRICE
    sums = Sums(predictors=2)
    sums.extend(right(), PRICE)
    for call in [
        lambda: fit.predict(swapped()),
        *[lambda f=f: f(swapped(), PRICE) for f in (fit.residuals, fit.plot, fit.explain)],
        lambda: sums.extend(swapped(), PRICE),
    ]:
        with pytest.raises(FitError, match="select those columns, in that order"):
            call()
    assert sums == HOUSES.sums


@pytest.mark.parametrize(
    "kind",
    ["named tuples", "dicts", "itertuples", "iterrows", "records", "astropy rows", "xarray rows"],
)
def test_one_row_out_of_order(kind):
    (right,) = LABELLED[kind]({"area": [5], "age": [7]})
    (swapped,) = LABELLED[kind]({"age": [7], "area": [5]})
    assert HOUSES(right) == 37
    sums = Sums(predictors=2)
    sums.add(right, 37)
    for call in [
        HOUSES,
        HOUSES.mean_interval,
        lambda row: sums.add(row, 37),
        lambda row: sums.remove(row, 37),
        lambda row: lsfit.fit_multiple([right, right, row], [1, 2, 3]),
    ]:
        with pytest.raises(FitError, match="in that order"):
            call(swapped)


def test_labels_that_a_library_made_up_mean_the_position():
    frame = frame_of({"floor area": AREA, "age": AGE})
    fit = lsfit.fit_multiple(frame, PRICE)
    assert fit.predict(frame.itertuples(index=False)) == PRICE
    assert fit.predict(frame_of(frame.to_numpy())) == PRICE
    sums = Sums(predictors=2)
    sums.extend(frame_of(frame.to_numpy()), PRICE)
    with pytest.raises(FitError, match="in that order"):
        sums.extend(frame_of(frame.to_numpy())[[1, 0]], PRICE)
    sums.extend(frame, PRICE)
    assert sums.names == ("floor area", "age")


@pytest.mark.parametrize(
    "copy",
    [Sums.copy, lambda s: Sums.from_json(s.to_json()), lambda s: pickle.loads(pickle.dumps(s))],
)
def test_sums_remember_their_labels(copy):
    ab, ba, bare = (Sums(predictors=2) for _ in range(3))
    ab.extend({"a, [b]": AREA, "b": AGE}, PRICE)
    ba.extend({"b": AGE, "a, [b]": AREA}, PRICE)
    bare.extend(zip(AREA, AGE), PRICE)
    ab, ba = copy(ab), copy(ba)
    for call in (lambda: ab + ba, lambda: ab - ba, lambda: sum([bare, ab, ba])):
        with pytest.raises(FitError, match="in that order"):
            call()
    assert lsfit.fit_sums(bare + ab).names == ("a, [b]", "b")
    assert bare.names is None and bare == ab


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
