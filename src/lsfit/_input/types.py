"""The types of the arguments that the public functions take."""

from collections.abc import Iterable
from typing import Any, Literal, Protocol, SupportsFloat, TypeAlias

Number: TypeAlias = SupportsFloat | str
Numbers: TypeAlias = Iterable[Number | None]
Rows: TypeAlias = Iterable[Any]  # The items are Any, since a DataFrame iterates over its labels.
Predictor: TypeAlias = Number | Numbers | None  # one x, or one row of predictors
NanPolicy: TypeAlias = Literal["raise", "omit"]
Sigma: TypeAlias = Number | Numbers | None  # one σ for all points, or one for each


class Array(Protocol):
    """A NumPy array, or a Series or table of a library that works with NumPy."""

    def __array__(self) -> Any: ...
