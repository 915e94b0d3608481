"""What fits of one x add: r, means, deviations and calibration; and for a line, its slope.

Here N is the number of points. In a weighted fit it is Σw, and every other sum is weighted too.
"""

from fractions import Fraction

from .._exact.ratio import Ratio, sqrt
from .._exact.terms import X
from .._input.numbers import read_number
from .._input.types import Number
from ..errors import FitError
from ..solution.model import Model
from ..statistics.calibration import calibrate_line, calibrate_quadratic
from ..statistics.records import Calibration
from .fit import Fit
from .one_x import FitOfOneX


class PolynomialFit(Fit, FitOfOneX):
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

    def coefficients_about(self, x0: Number) -> tuple[float, ...]:
        """The coefficients in powers of x − x0. Entry 0 is the value at x0, and entry 1 the slope.

        >>> import lsfit
        >>> fit = lsfit.fit_polynomial([1.8e9, 1.8e9 + 1, 1.8e9 + 2], [1, 2, 5], 2)
        >>> fit.coefficients_about(1.8e9 + 1)
        (2.0, 2.0, 1.0)
        """
        from ..statistics.origin import coefficients_about

        origin, model = read_number(x0, "x0"), self._analysis.model
        model.totals.terms.check_x([origin])
        exact = coefficients_about(self._analysis.solution, model.size, {X: Fraction(*origin)})
        return tuple(map(float, exact))

    def _calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        if self.degree not in (1, 2):
            raise FitError(f"x_for reads a line or a quadratic, but the degree is {self.degree}")
        calibrate = calibrate_line if self.degree == 1 else calibrate_quadratic
        return calibrate(self._analysis, y, reading_variance, t)


class LineFit(PolynomialFit):
    """A straight line, y = intercept + slope·x. Its closed form is in line.py.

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
