"""An exponential, a power or a logarithm, described by the straight line behind it."""

from typing import NamedTuple

from .._exact.ratio import Pair, Ratio
from ..solution.parameters import exponential
from .analysis import Analysis


class Curve(NamedTuple):
    """A fitted curve's line, and what is needed to turn that line back into the curve.

    `kind` is "exponential" (a·e^(b·x)), "power" (a·x^b) or "logarithmic" (a + b·ln x).
    `is_absolute` says that the errors of y were minimized, and not those of ln y. `sigma` is the
    known σ, if it was one number. `sign` is that of a. `ends` are the least and the greatest x
    of the line, which is ln x for a power.
    """

    kind: str
    line: Analysis
    is_absolute: bool
    sigma: Ratio | None
    sign: int = 1
    ends: tuple[Pair, Pair] = ((0, 1), (0, 1))

    @property
    def has_ln_x(self) -> bool:
        return self.kind != "exponential"

    @property
    def has_ln_y(self) -> bool:
        return self.kind != "logarithmic"

    @property
    def is_iterated(self) -> bool:
        """Whether a search found it, and not one line through transformed points."""
        return self.is_absolute and self.has_ln_y

    def value(self, eta: float) -> float:
        """The curve's value, given the line's."""
        return self.sign * exponential(eta) if self.has_ln_y else eta
