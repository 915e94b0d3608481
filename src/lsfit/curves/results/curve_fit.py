"""The public class of y = a·e^(b·x), a·x^b and a + b·ln x."""

from typing import TYPE_CHECKING, Any

from ..._input.types import Number, Numbers, Sigma
from ...report import Document
from ...results import storage
from ...results.polynomial import LineFit
from .base import BaseCurve
from .kinds import KINDS, LineCurve, State

if TYPE_CHECKING:
    from ...report.equation import Equation
    from ...report.scene import Scene


class CurveFit(BaseCurve):
    """An exponential, a power or a logarithm. Like a Fit, it is called like a function.

    >>> import lsfit
    >>> fit = lsfit.fit_exponential([0, 1, 2, 3], [80, 40, 20, 10])
    >>> round(fit.a, 9), round(fit(4), 9), round(fit.x_for(2.5).value, 9)
    (80.0, 5.0, 5.0)
    """

    _analysis: LineCurve

    @property
    def line(self) -> LineFit:
        """The straight line behind the curve. For relative errors, it has the R² of `LOGEST`."""
        return self._analysis.state.line

    @property
    def a(self) -> float:
        """e^intercept of the line, or for a logarithm the intercept itself."""
        return self._analysis.from_line(self.line.intercept)

    @property
    def b(self) -> float:
        """The slope of the line."""
        return self.line.slope

    @property
    def a_stderr(self) -> float:
        """The standard error of a, to first order."""
        return self.coefficient_stderr[0]

    @property
    def b_stderr(self) -> float:
        """The standard error of b."""
        return self.coefficient_stderr[1]

    def _equation(self, spec: str = "") -> "Equation":
        from .equations import line_curve_equation

        return line_curve_equation(self._analysis, spec)

    def summary(self, level: Number = 0.95) -> Document:
        """The table of a and b, and the measures of fit, as text or, in a notebook, HTML."""
        from .reports import line_curve_summary

        return line_curve_summary(self._analysis, level)

    def _picture(
        self, x: Any, y: Any, weights: Any, sigma: Any, log: str
    ) -> tuple["Scene", "Equation"]:
        from .reports import CurveScene

        scene = CurveScene(self, self._analysis, self._sources(x, "x"), y, weights, sigma, log)
        return scene, self._equation()

    def explain(
        self,
        x: Numbers | None = None,
        y: Numbers | None = None,
        *,
        weights: Numbers | None = None,
        sigma: Sigma = None,
    ) -> Document:
        """The worked solution: taking logarithms, the line, and the way back."""
        from ...report.worked import is_given
        from .worked import explain_curve

        data = self._read(x, y, weights, sigma) if is_given(x, y, weights, sigma) else None
        return explain_curve(self._analysis, data)

    def __getstate__(self) -> dict[str, Any]:
        curve, state = self._analysis, self._analysis.state
        return {
            "kind": curve.kind,
            "is_absolute": curve.is_absolute,
            **state._asdict(),
            "sigma": storage.dump_number(state.sigma),
            "in_y": state.in_y and storage.dump_totals(state.in_y),
            "points": state.points and storage.dump_totals(state.points),
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        # A pickle of version 2 has no `points`, and has `in_y` for either kind of errors.
        in_y, points = (t and storage.load_totals(t) for t in (saved["in_y"], saved.get("points")))
        sigma = storage.load_number(saved["sigma"])
        state = State(saved["line"], sigma, saved["sign"], saved["ends"], in_y, points)
        CurveFit.__init__(self, KINDS[saved["kind"], saved["is_absolute"]](state))
