"""A fit of any functions of one x."""

from typing import Any

from .._input.basis import BasisSource, values_at
from .._input.columns import Source
from .._input.types import Rows
from .fit import Fit


class BasisFit(Fit):
    """A Fit whose predictors are functions of one x. It is called with x itself.

    It can be pickled only if its functions can.
    """

    def _terms_at(self, x: Any) -> tuple[list[int], int] | None:
        return super()._terms_at(values_at(self._analysis.model.basis or {}, x, "x"))

    def _sources(self, x: Rows, name: str) -> list[Source]:
        return [BasisSource(x, name, self._analysis.model.basis or {})]
