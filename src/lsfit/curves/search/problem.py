"""A model at the points: its residuals, weighted and measured in floats."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from enum import Enum
from math import inf, isfinite
from operator import sub
from sys import float_info
from typing import Self

from ..._vectors import Vector, formula, norm
from ..input.data import CurveData
from ..input.function import OUT_OF_DOMAIN, Function
from ..input.parameters import Bounds
from ..input.vectors import dot, weighted
from .linearization import Linearization, Trial

# With k parameters, a round takes about k + 2 evaluations of the model. The budget is
# MOST_ROUNDS·(k + 2) evaluations, for all restarts together. NIST's slowest problem uses a third.
MOST_ROUNDS = 2500

# A search has run off if the work of _PATIENCE rounds leaves over _SLOW of the residual norm. But
# it is only slow if the Gauss–Newton step would still remove over _PROMISING of that norm.
_PATIENCE, _SLOW, _PROMISING = 120, 0.9, 0.995


class Stop(Enum):
    """The ways in which a search ends."""

    CONVERGED = "the next step is within the tolerance"
    ROUNDING = "the next step is no more than the function's own rounding would cause"
    KINK = "SSE has a corner here, and rises in every direction"
    ON_BOUND = "a parameter is pushed against its bound"
    STUCK = "no step improves it, and yet no smooth minimum or kink is there"
    RAN_OFF = "the parameters move on, while SSE hardly falls"
    OUT_OF_WORK = "the parameters are still moving at the limit of work"

    @property
    def has_settled(self) -> bool:
        return self in (Stop.CONVERGED, Stop.ROUNDING, Stop.KINK)


class Work:
    """The count of the evaluations that are left."""

    def __init__(self, parameter_count: int) -> None:
        self.left = MOST_ROUNDS * (parameter_count + 2)


class Problem(ABC):
    """What a search needs of a model and its points."""

    def __init__(self, y: Vector, root_weights: Vector | None, parameter_count: int) -> None:
        self.y, self._root_weights, self.work = y, root_weights, Work(parameter_count)

    @abstractmethod
    def model(self, parameters: list[float]) -> Vector:
        """f at each point. It may raise OUT_OF_DOMAIN."""

    def values(self, parameters: list[float]) -> Vector:
        self.work.left -= 1
        return self.model(parameters)

    def trial(self, parameters: list[float]) -> Trial | None:
        """The model at these parameters, or None if it has no finite value at some x."""
        try:
            values = self.values(parameters)
        except OUT_OF_DOMAIN:
            return None
        residuals = self.weighted(formula(sub, self.y, values))
        residual_norm = norm(residuals)
        return Trial(parameters, values, residuals, residual_norm) if residual_norm < inf else None

    def trial_after(self, start: Trial, step: Sequence[float], length: float = 1.0) -> Trial | None:
        parameters = [value + length * change for value, change in zip(start.parameters, step)]
        return self.trial(parameters) if all(map(isfinite, parameters)) else None

    def interruption(self, now: Linearization) -> Stop | None:
        """Any reason for a search to go no further than this."""
        return Stop.OUT_OF_WORK if self.work.left <= 0 else None

    def weighted(self, vector: Vector) -> Vector:
        """The vector times √w."""
        return weighted(vector, self._root_weights)

    def norm(self, vector: Vector) -> float:
        """√Σwv²."""
        return norm(self.weighted(vector))

    def distance(self, left: Vector, right: Vector) -> float:
        return self.norm(formula(sub, left, right))


class FunctionProblem(Problem):
    """The user's function within its bounds. A trial has only the parameters that are `free`."""

    def __init__(
        self, function: Function, guess: list[float], bounds: Bounds, data: CurveData
    ) -> None:
        y, root_weights, vector = data.float_y(), data.root_weights(), function.vector
        super().__init__(
            vector(y), None if root_weights is None else vector(root_weights), len(guess)
        )
        self.function, self.guess, self.bounds = function, guess, bounds
        self._f = function.at(*function.x_of(data))
        self.norm_of_y = self.norm(self.y)
        self.free: Sequence[int] = range(len(guess))
        self.held: dict[int, float] = {}
        self.begin_stage()
        self._is_bounded = any(map(isfinite, sum(bounds, ())))

    def begin_stage(self) -> None:
        """Judge whether the search has run off by its progress from here on."""
        self._last_look = self.work.left, inf  # the work left, and the residual norm

    def rounding(self, trial: Trial) -> float:
        """The norm of the least rounding errors that floats leave in the residuals."""
        return float_info.epsilon * max(self.norm(trial.values), self.norm_of_y)

    def holding(self, held: dict[int, float]) -> Self:
        """The same problem, with these parameters fixed at these values. The two share `work`."""
        part = copy(self)
        part.held, part.free = held, [k for k in range(len(self.guess)) if k not in held]
        return part

    def all_parameters(self, free: list[float]) -> list[float]:
        values = self.held | dict(zip(self.free, free))
        return [values[k] for k in range(len(values))]

    def model(self, parameters: list[float]) -> Vector:
        return self._f(self.all_parameters(parameters) if self.held else parameters)

    def trial(self, parameters: list[float]) -> Trial | None:
        """A parameter that is past a bound is put on it."""
        if self._is_bounded:
            bounds = [self.bounds[k] for k in self.free]
            parameters = [min(max(v, low), high) for v, (low, high) in zip(parameters, bounds)]
        return super().trial(parameters)

    def interruption(self, now: Linearization) -> Stop | None:
        if self._is_bounded and self._is_pushed_out(now):
            return Stop.ON_BOUND
        work_left, earlier_norm = self._last_look
        if not now.is_flat and work_left - self.work.left > _PATIENCE * (len(self.guess) + 2):
            residual_norm = now.trial.residual_norm
            if (
                residual_norm > _SLOW * earlier_norm
                and now.projected_norm <= _PROMISING * residual_norm
            ):
                return Stop.RAN_OFF
            self._last_look = self.work.left, residual_norm
        return super().interruption(now)

    def sides(self, parameters: list[float]) -> list[int]:
        """The way inward for each parameter: 1 on its lower bound, −1 on its upper, and else 0."""
        bounds = map(self.bounds.__getitem__, self.free)
        return [(v == low) - (v == high) for v, (low, high) in zip(parameters, bounds)]

    def _is_pushed_out(self, now: Linearization) -> bool:
        """Whether a parameter is on a bound, and SSE is not seen to fall toward the inside."""
        return any(
            side and not (d.is_resolved and side * dot(d.weighted, now.trial.residuals) > 0)
            for side, d in zip(self.sides(now.trial.parameters), now.derivatives)
        )
