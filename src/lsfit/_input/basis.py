"""The predictors of `fit_basis`: the values of the user's functions at each x."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from .._exact.column import Column
from .._exact.ratio import Ratio
from ..errors import FitError
from .columns import Source
from .numbers import is_missing, read_optional, shown

Basis: TypeAlias = Mapping[str, Callable[[Any], Any]]


def read_basis(basis: object) -> Basis:
    """A checked copy of the dict of names and functions."""
    if not isinstance(basis, Mapping) or not all(
        isinstance(name, str) and callable(function) for name, function in basis.items()
    ):
        raise TypeError(
            f"basis is {shown(basis)}: pass a dict of names and functions, "
            'such as {"sin(x)": math.sin}'
        )
    return dict(basis)


class BasisSource(Source):
    """A reader of x that gives, for each block of rows, a column of each function's values."""

    __slots__ = ("_basis",)

    def __init__(self, values: Any, name: str, basis: Basis) -> None:
        super().__init__(values, name)
        self.places = [f"{key} at {name}[#]" for key in basis]
        self._basis = basis

    def read(self, start: int, lead: int = 0) -> list[Sequence[Any]]:
        (xs,) = super().read(start, lead)
        try:  # Usually x and the results are plain floats or ints, and are checked in bulk.
            if not xs or Column.of(xs):
                columns: list[Sequence[Any]] = [[*map(f, xs)] for f in self._basis.values()]
                if not xs or all(map(Column.of, columns)):
                    return columns
        except Exception:  # The loop below meets the error again, and names its position.
            pass
        rows = [values_at(self._basis, x, f"{self.name}[{k}]") for k, x in enumerate(xs, start)]
        return list(zip(*rows))

    def arrays(self, rows: range) -> None:
        return None  # The functions take one x at a time.


def values_at(basis: Basis, given: Any, place: str) -> list[Any]:
    """The value of each function at one x, or None for each if x is missing.

    The functions get an x of an integer type as an int, and any other number as a float.
    """
    ratio = read_optional(given, place)
    if ratio is None:
        return [None] * len(basis)
    x = ratio[0] if hasattr(given, "__index__") and ratio[1] == 1 else float(Ratio(*ratio))
    values = []
    for name, function in basis.items():
        try:
            values.append(function(x))
        except Exception as error:
            raise _fault(name, f"raised {error!r}", place, x) from error
        if is_missing(values[-1]):
            raise _fault(name, f"gave {shown(values[-1])}", place, x)
    return values


def _fault(name: str, what: str, place: str, x: float) -> FitError:
    return FitError(
        f"the basis function {name!r} {what} at {place} = {shown(x)}: "
        "change the function, or leave out that point"
    )
