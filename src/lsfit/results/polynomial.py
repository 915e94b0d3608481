"""What fits of one x add: r, means, deviations and calibration; and for a line, its slope."""

from math import nan

from .._exact.limits import MAX_COUNT
from .._exact.ratio import Ratio, sqrt
from .._exact.terms import X
from .._input.numbers import read_optional
from .._input.options import read_count
from .._input.types import Number
from ..errors import FitError
from ..solution.model import Model
from ..statistics.calibration import calibrate_line, calibrate_quadratic
from ..statistics.intervals import NO_INTERVAL, Calibration
from .fit import Fit


class PolynomialFit(Fit):
    """A polynomial in one x. Its means and deviations are weighted if the fit is.

    >>> import lsfit
    >>> lsfit.fit_polynomial([0, 1, 2, 3], [1, 2, 5, 10], 2)
    <PolynomialFit y = 1 + x**2, n=4>
    """

    @property
    def degree(self) -> int:
        """The highest power of x that was fitted."""
        return self._analysis.model.degree

    @property
    def r(self) -> float:
        """Pearson's r between x and y, which measures only a straight line. See se_and_r.py."""
        return self._analysis.r

    @property
    def mean_x(self) -> float:
        """Σx / N."""
        return float(self._analysis.model.totals.mean(X))

    @property
    def mean_y(self) -> float:
        """Σy / N."""
        return float(self._analysis.model.totals.mean(self._analysis.model.totals.terms.y))

    @property
    def pstdev_x(self) -> float:
        """√(Σ(x − x̄)² / N)."""
        return sqrt(self._analysis.model.totals.variance(X))

    @property
    def pstdev_y(self) -> float:
        """√(Σ(y − ȳ)² / N)."""
        return sqrt(self._analysis.model.totals.variance(self._analysis.model.totals.terms.y))

    def x_for(
        self,
        y: Number | None,
        level: Number = 0.95,
        *,
        replicates: int = 1,
        weight: Number | None = None,
        sigma: Number | None = None,
    ) -> Calibration:
        """The x behind a reading y that is the mean of `replicates` readings.

        `weight` or `sigma` is that of one reading. A quadratic is read on the side of its
        vertex that holds the mean of x. An end of the interval that does not close is infinite.
        """
        if self.degree not in (1, 2):
            raise FitError(f"x_for reads a line or a quadratic, but the degree is {self.degree}")
        reading = read_optional(y, "y")
        noise = self._noise(weight, sigma) / read_count(replicates, "replicates", 1, MAX_COUNT)
        t = self._analysis.critical_t(level)
        if reading is None:
            return Calibration(nan, nan, NO_INTERVAL)
        calibrate = calibrate_line if self.degree == 1 else calibrate_quadratic
        return calibrate(
            self._analysis.solution, Ratio(*reading), noise, self._analysis.s2.exactly(), t
        )


class LineFit(PolynomialFit):
    """A straight line, y = intercept + slope·x. `lsfit.line` has the closed form.

    >>> import lsfit
    >>> fit = lsfit.fit_line([1, 2, 3], [2, 4, 6])
    >>> fit.slope, fit.r, fit.x_for(5).value
    (2.0, 1.0, 2.5)
    """

    @property
    def slope(self) -> float:
        """(N·Σxy − Σx·Σy) / (N·Σx² − (Σx)²). Through the origin, Σxy / Σx²."""
        return float(self._analysis.solution.coefficient(X))

    @property
    def intercept(self) -> float:
        """ȳ − slope·x̄, unless it is fixed."""
        return float(self._analysis.solution.coefficient(0))

    @property
    def slope_stderr(self) -> float:
        """The standard error of the slope."""
        return self.coefficient_stderr[X]

    @property
    def intercept_stderr(self) -> float:
        """The standard error of the intercept."""
        return self.coefficient_stderr[0]


def polynomial_fit(model: Model) -> PolynomialFit:
    return (LineFit if model.degree == 1 else PolynomialFit)(model)
