"""What cannot be read is refused with a cure, and each cure works."""

import datetime
import re

import pytest

import lsfit
from helpers.peers import need
from lsfit import FitError, Sums

np = need("numpy")
pd = need("pandas")

Y = [1, 3, 7]
DAYS = np.array(["2027-01-01", "2027-01-02", "2027-01-04"], dtype="datetime64[ns]")
MONTHS = np.array(["2027-01", "2027-02", "2027-04"], dtype="datetime64[M]")
DAY = 86_400  # seconds

# Each column of times goes 0, 1 and 3 steps from its start, with the step in the cure's unit.
TIMES = {
    "nanoseconds": (lambda: DAYS, DAY),
    "scalars": (lambda: list(DAYS), DAY),
    "days": (lambda: DAYS.astype("datetime64[D]"), DAY),
    "months": (lambda: MONTHS, 1),
    "durations": (lambda: DAYS - DAYS[0], DAY),
    "Series": (lambda: pd.Series(DAYS), DAY),
    "DatetimeIndex": (lambda: pd.Index(DAYS), DAY),
    "time zone": (lambda: pd.Series(DAYS).dt.tz_localize("UTC"), DAY),
    "Categorical": (lambda: pd.Categorical(DAYS), DAY),
    "PeriodIndex": (lambda: pd.Index(MONTHS).to_period("M"), 1),
    "periods": (lambda: pd.Series(DAYS).dt.to_period("D"), 1),
    "polars": (lambda: need("polars").Series(DAYS), DAY),
    "xarray": (lambda: need("xarray").DataArray(DAYS), DAY),
    "dates": (lambda: [datetime.date(2027, 1, day) for day in (1, 2, 4)], DAY),
    "times of day": (lambda: [datetime.time(0, minute) for minute in (0, 1, 3)], 60),
}


def cure_in(error):
    """The code in an error message, as a function of t and start."""
    code = re.search(r"as with (.*)", str(error.value))[1]
    return eval(f"lambda t, start: {code}", {"numpy": np, "datetime": datetime})


@pytest.mark.parametrize("kind", TIMES)
def test_the_cure_for_times(kind):
    make, step = TIMES[kind]
    times = make()
    for call in (lambda: lsfit.fit_line(times, Y), lambda: Sums().add(times[0], 1)):
        with pytest.raises(TypeError, match="date or time") as error:
            call()
        x = [cure_in(error)(t, times[0]) for t in times]
        assert lsfit.fit_line(x, Y).coefficients == (1, 2 / step)


def test_the_cure_for_dates_as_text():
    text = ["2027-01-01", "2027-01-02", "2027-01-04"]
    with pytest.raises(FitError, match="parse a date") as error:
        lsfit.fit_line(text, Y)
    dates = list(map(datetime.date.fromisoformat, text))
    assert lsfit.fit_line([cure_in(error)(t, dates[0]) for t in dates], Y).slope == 2 / DAY


def test_the_cure_for_a_dask_array():
    x = need("dask.array").from_array(np.array([0, 1, 3]), chunks=2)
    line, plane = lsfit.fit_line([0, 1], [1, 3]), lsfit.fit_multiple([[0], [1]], [1, 3])
    for call, lazy, right in [
        (lambda v: lsfit.fit_line(v, Y).slope, x, 2),
        (lambda v: lsfit.fit_line([0, 1, 3], Y, sigma=v).slope, x + 1, 2),
        (lambda v: lsfit.fit_multiple(v, Y).coefficients, x[:, None], (1, 2)),
        (line.predict, x, Y),
        (line, x[2], 7),
        (plane, x[2:], 7),
    ]:
        with pytest.raises(TypeError, match=r"Dask array: pass the result of \.compute\(\)"):
            call(lazy)
        assert call(lazy.compute()) == right


def test_the_cure_for_a_lazy_frame():
    lazy = need("polars").LazyFrame({"x": [0, 1, 3]})
    for call in (lsfit.fit_multiple, lsfit.fit_line, Sums(predictors=1).extend):
        with pytest.raises(TypeError, match=r"result of \.collect\(\), or a column of it"):
            call(lazy, Y)
    assert lsfit.fit_multiple(lazy.collect(), Y).coefficients == (1, 2)
    assert lsfit.fit_line(lazy.collect()["x"], Y).coefficients == (1, 2)


def test_the_cure_for_units():
    metres = [0, 1, 3] * need("astropy.units").m
    with pytest.raises(TypeError, match=r"\.to_value\(unit\)"):
        lsfit.fit_line(metres, Y)
    assert lsfit.fit_line(metres.to_value("cm"), Y).slope == 0.02


def test_the_cure_for_a_sparse_array():
    rows = need("scipy.sparse").csr_array([[0], [1], [3]])
    with pytest.raises(TypeError, match=r"\.toarray\(\)"):
        lsfit.fit_multiple(rows, Y)
    assert lsfit.fit_multiple(rows.toarray(), Y).coefficients == (1, 2)


def test_the_cure_for_columns_as_rows():
    columns = [[0, 1, 3], [0, 0, 1]]
    with pytest.raises(FitError, match=r"zip\(\*columns\)"):
        lsfit.fit_multiple(columns, Y)
    assert lsfit.fit_multiple(zip(*columns), Y).coefficients == (1, 2, 0)


def test_an_unaligned_array():
    x = np.frombuffer(bytes(4) + np.arange(1.0, 1001).tobytes(), offset=4)
    assert not x.flags.aligned
    assert lsfit.fit_power(x, x).coefficients == (1, 1)
    assert lsfit.fit_exponential(x, x).b == pytest.approx(np.polyfit(x, np.log(x), 1)[0])


@pytest.mark.parametrize("unit", [1e-160, 1, 1e150])
def test_numpy_set_to_raise_changes_nothing(unit):
    """Two narrow peaks have tails whose squares underflow."""
    t = np.linspace(1, 40, 2000)
    rows = np.exp(-((t[:, None] - [10, 30]) ** 2))
    y, sigma = (rows @ [3, 2] + np.sin(7 * t) / 100) * unit, (1 + t) * unit
    decay = np.exp(-9 * t + np.sin(t) / 100) * unit

    def peaks(t, a, b):
        return a * np.exp(-((t - 10) ** 2)) + b * np.exp(-((t - 30) ** 2))

    def figures():
        plain = lsfit.fit_multiple(rows, y, fit_intercept=False)
        for options in ({}, {"lags": 3}, {"groups": t.round()}):
            yield plain.robust_table(rows, y, **options)
        for fit, x, v, noise in [
            (plain, rows, y, {}),
            (lsfit.fit_multiple(rows, y, sigma=sigma), rows, y, {"sigma": sigma}),
            (lsfit.fit_nonlinear(t, y, peaks, [unit, unit]), t, y, {}),
            (lsfit.fit_nonlinear(t, y, peaks, [unit, unit], sigma=sigma), t, y, {"sigma": sigma}),
            (lsfit.fit_exponential(t, decay, errors="absolute"), t, decay, {}),
            (lsfit.fit_power(t, decay + unit, sigma=sigma), t, decay + unit, {"sigma": sigma}),
        ]:
            yield fit.table(), fit.residuals(x, v), fit.prediction_band(x, **noise)
            yield fit.diagnostics(x, v, **noise), fit(x).tolist()

    with np.errstate(all="raise"):
        strict = repr([*figures()])
    assert strict == repr([*figures()])
