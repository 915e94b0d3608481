"""The points of a curve, and those of the line behind it."""

from operator import truediv
from typing import Any, NamedTuple, Self

from .._exact.ratio import Ratio
from .columns import Source
from .gathered import Gathered, gather
from .points import Points
from .sigma import read_sigma, sigma_not_positive
from .vectors import Vector, formula


class CurveData(NamedTuple):
    points: Gathered
    weights: Vector | None
    sigma: Any  # as `fit_line` takes it: None, one number or a column
    one_sigma: Ratio | None

    @classmethod
    def read(cls, x: Any, y: Any, weights: Any, sigma: Any, nan_policy: str) -> Self:
        one_sigma, sources = read_sigma(sigma, weights), [Source(x, "x"), Source(y, "y")]
        if sigma is None or one_sigma:
            points = gather(Points(sources, weights, nan_policy))
            weights = None if weights is None else points.columns[-1]
            return cls(points, weights, one_sigma and one_sigma.fraction(), one_sigma)
        points = gather(Points([*sources, Source(sigma, "sigma")], None, nan_policy))
        sigmas = points.floats(2, "sigma")
        if fault := points.first_not_positive(sigmas):
            raise sigma_not_positive(*fault)
        return cls(points, None, sigmas, None)

    @property
    def y(self) -> Vector:
        return self.points.columns[1]

    def across(self, has_ln_x: bool) -> Vector:
        return self.points.logarithms(0, "x") if has_ln_x else self.points.columns[0]

    def ln_y(self) -> Vector:
        return self.points.logarithms(1, "y", 'pass errors="absolute", which takes any y')

    def sigmas(self) -> Vector | None:
        if self.one_sigma is None:
            return self.sigma
        sigma = float(self.one_sigma)
        return formula(lambda y: 0 * y + sigma, self.points.floats(1, "y"))

    def sigma_of_ln_y(self) -> Vector | None:
        """σ/y."""
        if self.sigma is None:
            return None
        return formula(truediv, self.sigmas(), self.points.floats(1, "y"))
