"""What NumPy, pandas and the like attach to values: masks, indexes, units and deferred work.

None of those libraries is imported here. A user who holds their objects has loaded them already.
"""

import sys
from typing import Any

DATE_CURE = "(t - start) / datetime.timedelta(seconds=1)"


class _Absent:
    """A stand-in for a type whose module is not loaded. It has no instances."""


def loaded(module: str, name: str) -> Any:
    """module.name if that module is loaded, and otherwise a type that nothing is an instance of."""
    return getattr(sys.modules.get(module), name, _Absent)


def masked_rows(array: Any) -> list[int]:
    """The positions that an array's mask hides, whichever library it is from."""
    mask = getattr(array, "mask", None)  # In pandas this is a method, and hides nothing.
    if not isinstance(mask, (loaded("numpy", "ndarray"), loaded("numpy", "bool_"))):
        return []
    rows: list[int] = mask.ravel().nonzero()[0].tolist()
    return rows


def index_of(values: Any, axis: int = 0) -> Any:
    """The labels along one axis of a pandas or xarray object; otherwise None."""
    if hasattr(type(values), "iloc") and hasattr(type(values), "axes"):
        return values.axes[axis]
    if hasattr(type(values), "indexes") and values.ndim > axis:
        return values.indexes.get(values.dims[axis])
    return None


def with_known_index(values: Any) -> Any:
    """A Dask Series as a pandas one, whose index can be checked. Anything else as it is."""
    return values.compute() if isinstance(values, loaded("dask.dataframe", "Series")) else values


def refuse_lazy(value: Any, place: str) -> None:
    """Refuse a Dask array or a Polars query, which holds no values until it is run."""
    if isinstance(value, loaded("dask.array", "Array")):
        raise TypeError(f"{place} is a Dask array: pass the result of .compute()")
    if isinstance(value, loaded("polars", "LazyFrame")):
        raise TypeError(f"{place} is a LazyFrame: pass the result of .collect(), or a column of it")


def refuse_times(value: Any, place: str) -> None:
    """Refuse dates and times, as the user must choose the unit and origin."""
    if cure := _time_cure(value):
        raise TypeError(
            f"{place} is a date or time: convert each value t to a number, as with {cure}"
        )


def refuse_units(value: Any, place: str) -> None:
    # Quantities have to_value in astropy, and magnitude in Pint.
    if hasattr(type(value), "to_value") or hasattr(type(value), "magnitude"):
        raise TypeError(
            f"{place} has units: pass the magnitudes, as from .to_value(unit) or .m_as(unit)"
        )


def _time_cure(value: Any) -> str | None:
    """Code that turns a time t of this kind into a number, or None if the value is no time."""
    dtype: Any = getattr(value, "dtype", None)
    kind = getattr(dtype, "kind", None)
    if kind in ("f", "i"):  # Floats and ints are the usual arrays, and need no further tests.
        return None
    if kind in ("m", "M"):  # durations and dates
        if not isinstance(dtype, loaded("numpy", "dtype")):
            return DATE_CURE
        # NumPy's nanoseconds cannot be divided by a timedelta, nor its months by a second.
        unit, _ = loaded("numpy", "datetime_data")(dtype)
        return f"(t - start) / numpy.timedelta64(1, {unit if unit in ('Y', 'M') else 's'!r})"
    if isinstance(value, (loaded("datetime", "date"), loaded("datetime", "timedelta"))):
        return DATE_CURE
    if isinstance(value, loaded("datetime", "time")):
        return "3600 * t.hour + 60 * t.minute + t.second + t.microsecond / 1e6"
    if isinstance(value, loaded("pandas", "Period")):
        return "t.ordinal - start.ordinal"
    return None
