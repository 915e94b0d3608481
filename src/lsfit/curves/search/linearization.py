"""A model near some parameters, where it is linear in their changes.

There, the derivatives of the model are like predictors. Fitting the residuals on them gives the
*Gauss–Newton step*, which is zero at a minimum.
"""

from collections.abc import Sequence
from functools import cached_property
from math import hypot, inf, sqrt, ulp
from typing import NamedTuple

from ..._vectors import Vector
from ..input.vectors import dot
from .qr import QR

UNRESOLVED = 0.01  # A derivative whose relative error is above this tells nothing.

_MARGIN = 10  # Errors are only estimated, so each estimate is multiplied by this.
_NEARLY_FLAT = 1e-4  # ‖Qᵀr‖ over ‖r‖, which is a predicted reduction of 1e-8 of SSE
_SHORT = 1e-4  # A parameter that is running off takes relative steps above this.


class Trial(NamedTuple):
    """A model evaluated at one choice of its parameters, with how far it misses the points."""

    parameters: list[float]
    values: Vector  # f at each x, from which the derivatives are made
    residuals: Vector  # √w·(y − f)
    residual_norm: float  # √SSE


class Derivative(NamedTuple):
    """The derivative of a model by one parameter."""

    column: Vector  # ∂f/∂p at each x, in the units of the trial's values
    weighted: Vector  # √w·∂f/∂p
    error: float  # the estimated relative error of `weighted`
    step: float  # This change of the parameter is so small that f is linear in it.

    @property
    def is_resolved(self) -> bool:
        return self.error < UNRESOLVED


class Linearization:
    """A trial, and the linear fit of its residuals on the derivatives."""

    def __init__(self, trial: Trial, derivatives: Sequence[Derivative], rounding: float) -> None:
        """`rounding` is the length of the rounding errors in √w·f."""
        self.trial, self.derivatives = trial, derivatives
        self.qr = QR([derivative.weighted for derivative in derivatives])
        self.projection = self.qr.project(trial.residuals)
        # ‖Qᵀr‖, whose square is the reduction of SSE that is predicted for the Gauss–Newton step.
        self.projected_norm = hypot(*self.projection)
        # A change of the residuals up to this length may be only rounding, of f or of a parameter.
        self.rounding = _MARGIN * (rounding + dot([*map(ulp, trial.parameters)], self.qr.lengths))
        # If so, a step could remove so little of the residuals that SSE is hard to judge it by.
        self.is_flat = self.projected_norm <= _NEARLY_FLAT * trial.residual_norm + self.rounding

    @cached_property
    def step(self) -> list[float]:
        """The Gauss–Newton step."""
        return self.qr.unscaled(self.qr.solve(self.projection))

    @cached_property
    def inflations(self) -> list[float]:
        """The factor by which the other parameters enlarge each one's standard error: √VIF."""
        return [*map(hypot, *self.qr.inverse)] if self.derivatives else []

    def step_over_negligible(self, tolerance: float) -> float:
        """How many times a negligible step the Gauss–Newton step is, for the worst parameter.

        A negligible step is tolerance·(|parameter| + its standard error).
        But a time of 1.8e9 may be known to 0.01, and on a plateau the standard error is huge. So
        it is also at most √tolerance times the lesser of the standard error and `Derivative.step`.
        """
        scatter = self.trial.residual_norm / sqrt(len(self.trial.residuals))
        stderrs = self.qr.unscaled([scatter * inflation for inflation in self.inflations])
        ratios = []
        for k, (value, stderr) in enumerate(zip(self.trial.parameters, stderrs)):
            most = sqrt(tolerance) * min(stderr, self.derivatives[k].step)
            negligible = min(tolerance * (abs(value) + stderr), most) + ulp(value)
            ratios.append(abs(self.step[k]) / negligible)
        return max(ratios) if sum(ratios) < inf else inf  # max() alone could overlook a nan.

    def step_is_rounding(self) -> bool:
        """Whether the step is short, and errors of the residuals and derivatives could cause it."""
        errors = [derivative.error for derivative in self.derivatives]
        from_derivatives = _MARGIN * self.trial.residual_norm * dot(errors, self.inflations)
        is_short = all(
            abs(change) <= max(derivative.step, _SHORT * abs(value))
            for change, derivative, value in zip(self.step, self.derivatives, self.trial.parameters)
        )
        return is_short and self.projected_norm <= self.rounding + from_derivatives
