"""A curve as a line through transformed points, and the ways to that line and back."""

from math import exp, inf
from typing import NamedTuple, Self

from .._exact.ratio import Pair, Ratio
from .._exact.terms import LINE
from .._exact.totals import Totals
from .._exact.transforms import reweighted
from .._input import vectors
from .._input.columns import Source
from .._input.curve_data import CurveData
from .._input.gathered import no_logarithm
from .._input.numbers import read_optional
from .._input.points import Points
from .._input.sigma import weight_of
from .._input.vectors import Vector
from ..statistics.distributions import log_ratio
from ..sums import accumulate
from .polynomial import LineFit


class Curve(NamedTuple):
    kind: str  # "exponential", "power" or "logarithmic"
    line: LineFit
    is_absolute: bool  # whether the errors of y were minimized, and not those of ln y
    sigma: Ratio | None  # if one number was given
    sign: int = 1  # of a, where the line is of ln |y|
    in_y: Totals | None = None  # there, the totals of the points (f, y)
    ends: tuple[Pair, Pair] = ((0, 1), (0, 1))  # and the least and the greatest x of the line

    @property
    def has_ln_x(self) -> bool:
        return self.kind != "exponential"

    @property
    def has_ln_y(self) -> bool:
        return self.kind != "logarithmic"

    def value(self, eta: float) -> float:
        """f, from the line's value."""
        return self.sign * exponential(eta) if self.has_ln_y else eta

    def values(self, across: Vector) -> Vector:
        eta = self.line.predict(across)
        if self.sign > 0 and self.has_ln_y and eta and max(eta) < 700:
            return vectors.function(exp, vectors.like(across, eta))
        return vectors.like(across, [*map(self.value, eta)])

    def measured(self, across: Vector, data: CurveData) -> Self:
        """This curve, with the totals that it needs of the points as they stand."""
        sources = [Source(self.values(across), "the curve"), Source(data.y, "y")]
        totals = accumulate(LINE, Points(sources, sigma=data.sigma).with_arrays())
        if data.one_sigma:
            totals = reweighted(totals, weight_of(data.one_sigma))
        low, high = vectors.extremes(across)
        return self._replace(in_y=totals, ends=(low.as_integer_ratio(), high.as_integer_ratio()))


def exponential(eta: float) -> float:
    try:
        return exp(eta)
    except OverflowError:
        return inf


def logarithm(value: object, name: str, sign: int = 1) -> float | None:
    ratio = read_optional(value, name)
    if ratio is None:
        return None
    top, bottom = sign * ratio[0], ratio[1]
    if top <= 0:
        raise no_logarithm(
            "-" * (sign < 0) + name, float(Ratio(top, bottom)), "it is off the curve"
        )
    return log_ratio(top, bottom)
