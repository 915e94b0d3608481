"""The public class of a fit of the user's own function."""

from typing import TYPE_CHECKING, Any

from ..._input.types import Number
from ..._vectors import without_warnings
from ...report import Document
from ...results import storage
from ..input.function import Function
from ..input.probing import Sample, attempt, is_pointwise
from .base import BaseCurve
from .function_curve import FunctionCurve, State

if TYPE_CHECKING:
    from ...report.equation import Equation
    from ...report.scene import Scene

_FUNCTION_KEYS = "function", "names", "positional", "takes_floats", "is_pointwise"


class NonlinearFit(BaseCurve):
    """A function with its parameters at their best values. It is called like a function of x.

    Entry k of every tuple is that of the k-th fitted parameter. Errors and intervals are first
    order: they take the function as linear in its parameters near their best values. The fit can
    be pickled if its function can.

    >>> import lsfit
    >>> def rate(s, v, k):
    ...     return v * s / (k + s)
    >>> fit = lsfit.fit_nonlinear([1, 2, 4, 8], [2, 3, 4, 4.8], rate, [1, 1])
    >>> fit
    <NonlinearFit v = 6, k = 2, n=4>
    >>> round(fit(6), 9), round(fit.x_for(4.5).value, 9)
    (4.5, 6.0)
    """

    _analysis: FunctionCurve

    def _equation(self, spec: str = "") -> "Equation":
        from .equations import ParameterList

        return ParameterList(self._analysis, spec)

    def summary(self, level: Number = 0.95) -> Document:
        """The table of parameters and the measures of fit, as text or, in a notebook, HTML."""
        from .reports import FunctionSummary

        return FunctionSummary(self._analysis, self._equation(), level).document()

    def _picture(
        self, x: Any, y: Any, weights: Any, sigma: Any, log: str
    ) -> tuple["Scene", "Equation"]:
        from .equations import ParameterList
        from .reports import CurveScene, WholeColumnScene

        curve = self._analysis
        kind = CurveScene if curve.state.function.is_pointwise else WholeColumnScene
        names = curve.x_terms.x_names if self._takes_rows else ()
        scene = kind(self, curve, self._sources(x, "x"), y, weights, sigma, log, names)
        return scene, ParameterList(curve, with_errors=True)

    def __getstate__(self) -> dict[str, Any]:
        state = self._analysis.state
        return {
            **state._asdict(),
            **{key: getattr(state.function, key) for key in _FUNCTION_KEYS},
            "vectorized": state.function.takes_arrays,
            "linear_fit": storage.dump_model(state.linear_fit),
            "points": storage.dump_totals(state.points),
            "sample": state.sample and tuple(state.sample),
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        saved, points = {**saved}, storage.load_totals(saved["points"])
        function = Function(saved["function"], saved["names"], saved["positional"])._replace(
            takes_arrays=saved["vectorized"],
            takes_floats=not saved["vectorized"],
            takes_rows=points.terms.predictors is not None,
        )
        if "sample" not in saved:  # Version 3 did not ask, so try the two x that it kept.
            x, parameters = [list(saved["ends"])], saved["parameters"]
            with without_warnings():
                found = function.takes_floats or (
                    not isinstance(values := attempt(function.at(x), parameters), Exception)
                    and is_pointwise(function, x, parameters, values)
                )
            saved |= {"is_pointwise": found, "sample": None, "is_kink": False, "digest": None}
        if "sides" not in saved:  # Version 4 took every parameter on a bound as fixed.
            saved |= {"sides": [0] * len(saved["steps"]), "takes_floats": saved["is_pointwise"]}
        saved |= {
            "function": function._replace(**{key: saved[key] for key in _FUNCTION_KEYS}),
            "linear_fit": storage.load_model(saved["linear_fit"]),
            "points": points,
            "sample": saved["sample"] and Sample(*saved["sample"]),
        }
        NonlinearFit.__init__(self, FunctionCurve(State(*[saved[key] for key in State._fields])))
