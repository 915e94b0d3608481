"""What the public functions take."""

from collections.abc import Iterable
from typing import Any, Literal, SupportsFloat, TypeAlias

Number: TypeAlias = SupportsFloat | str
Numbers: TypeAlias = Iterable[Number | None]
Rows: TypeAlias = Iterable[Any]  # a DataFrame is an iterable of labels, not of rows
Predictor: TypeAlias = Number | Numbers | None  # one x, or one row of predictor values
NanPolicy: TypeAlias = Literal["raise", "omit"]
Sigma: TypeAlias = Number | Numbers | None  # one standard deviation, or one per point
