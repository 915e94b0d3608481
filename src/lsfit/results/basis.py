"""A fit of any functions of one x."""

from typing import Any

from .._input.basis import BasisSource, values_at
from .._input.columns import Source
from .._input.types import Rows
from .fit import Fit


class BasisFit(Fit):
    """The Fit of the functions' values, which takes x itself. It pickles if they do."""

    def _terms_at(self, x: Any) -> tuple[list[int], int] | None:
        return super()._terms_at(values_at(self._model.basis or {}, x, "x"))

    def _sources(self, x: Rows, name: str) -> list[Source]:
        return [BasisSource(x, name, self._model.basis or {})]
