"""The points of a curve, and those of the line behind it.

The line behind a curve is the straight line that logarithms turn it into: y = a·e^(bx) becomes
ln y = ln a + b·x. σ is the known standard deviation of y.
"""

from operator import truediv
from typing import Any, NamedTuple, Self

from .._exact.ratio import Ratio
from .columns import Source
from .gathered import Gathered, gather
from .points import Points
from .sigma import read_sigma, sigma_not_positive
from .vectors import Vector, extremes, formula, library_function


class CurveData(NamedTuple):
    """The points of a curve, held in memory, since its fit goes over them many times.

    Rows with a missing value or a weight of 0 have been left out.
    """

    points: Gathered  # Its columns are x, then y, then any column of weights or σ.
    weights: Vector | None
    sigma: Any  # This is σ as `fit_line` takes it: None, one number or a column.
    one_sigma: Ratio | None  # This is σ, if it is one number for all the points.

    @classmethod
    def read(cls, x: Any, y: Any, weights: Any, sigma: Any, nan_policy: str) -> Self:
        one_sigma, sources = read_sigma(sigma, weights), [Source(x, "x"), Source(y, "y")]
        if sigma is None or one_sigma:
            points = gather(Points(sources, weights, nan_policy))
            weights = None if weights is None else points.columns[-1]
            return cls(points, weights, one_sigma and one_sigma.fraction(), one_sigma)
        points = gather(Points([*sources, Source(sigma, "sigma")], None, nan_policy))
        if fault := points.first_not_positive(points.floats(2, "sigma")):
            raise sigma_not_positive(*fault)
        return cls(points, None, points.columns[2], None)

    @property
    def y(self) -> Vector:
        return self.points.columns[1]

    def line_x(self, has_ln_x: bool) -> Vector:
        """The x of the line behind a curve: ln x, or x itself."""
        return self.points.logarithms(0, "x") if has_ln_x else self.points.columns[0]

    def ln_y(self) -> Vector:
        return self.points.logarithms(1, "y", 'pass errors="absolute", which takes any y')

    def sigmas(self) -> Vector | None:
        """σ as a float for each point, if it is known."""
        if self.one_sigma is None:
            return None if self.sigma is None else self.points.floats(2, "sigma")
        sigma = float(self.one_sigma)
        return formula(lambda y: 0 * y + sigma, self.points.floats(1, "y"))

    def root_weights(self) -> Vector | None:
        """√w or 1/σ for each point, over the largest of them. None if neither is a column."""
        if self.weights is not None:
            most = extremes(self.weights)[1]
            return library_function("sqrt", formula(lambda w: w / most, self.weights))
        if self.sigma is None or self.one_sigma:
            return None
        sigmas = self.points.floats(2, "sigma")
        least = extremes(sigmas)[0]
        return formula(lambda sigma: least / sigma, sigmas)

    def sigma_of_ln_y(self) -> Vector | None:
        """σ/y, which is the standard deviation of ln y to first order."""
        if self.sigma is None:
            return None
        return formula(truediv, self.sigmas(), self.points.floats(1, "y"))
