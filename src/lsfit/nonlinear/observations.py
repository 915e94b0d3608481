"""A user's function at the points: its residuals and slopes, weighted and measured in floats."""

from math import inf
from operator import mul, sub

from .._input.function import OUT_OF_DOMAIN, Function
from .._input.vectors import Vector, formula, norm
from ..solution.derivatives import moved
from .linearization import Derivative, Trial


class Observations:
    """A user's function with its points, as lists of floats or, if it is vectorized, as arrays."""

    def __init__(self, function: Function, x: Vector, y: Vector, root_weights: Vector) -> None:
        self.function, self.x, self.y = function, function.column(x), function.column(y)
        self._root_weights = None if root_weights is None else function.column(root_weights)
        self.length_of_y = self.length(self.y)

    def weighted(self, vector: Vector) -> Vector:
        """The vector times √w."""
        return vector if self._root_weights is None else formula(mul, vector, self._root_weights)

    def length(self, vector: Vector) -> float:
        """The weighted length of the vector v: √Σwv²."""
        return norm(self.weighted(vector))

    def distance(self, left: Vector, right: Vector) -> float:
        """The weighted distance between two vectors: √Σw(left − right)²."""
        return self.length(formula(sub, left, right))

    def trial(self, parameters: list[float]) -> Trial | None:
        """The model at these parameters, or None if it has no finite value at some x."""
        try:
            values = self.function.values(self.x, parameters)
        except OUT_OF_DOMAIN:
            return None
        residuals = self.weighted(formula(sub, self.y, values))
        residual_norm = norm(residuals)
        return Trial(parameters, values, residuals, residual_norm) if residual_norm < inf else None

    def forward_difference(self, trial: Trial, k: int, step: float) -> Vector | None:
        """(f(p + h) − f(p)) / h for parameter k, or None if f raises there."""
        try:
            values = self.function.values(self.x, moved(trial.parameters, k, step))
        except OUT_OF_DOMAIN:
            return None
        return formula(lambda after, before: (after - before) / step, values, trial.values)

    def bend(self, trial: Trial, k: int, derivative: Derivative, step: float) -> float:
        """How far f is from linear over this step of parameter k.

        It is the distance between the slope over the step and the derivative, as a share of the
        derivative's length.
        """
        slope, length = self.forward_difference(trial, k, step), norm(derivative.weighted)
        if slope is None or not length:
            return inf
        return self.distance(slope, derivative.column) / length

    def no_derivative(self, step: float) -> Derivative:
        """Zeros with an infinite error, to stand for a derivative that no step could measure."""
        zeros = formula(lambda y: 0 * y, self.y)
        return Derivative(zeros, zeros, inf, step)
