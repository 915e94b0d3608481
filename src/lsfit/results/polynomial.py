"""What fits of one x add: r, means and deviations; and for a line, its slope and calibration."""

from __future__ import annotations

from .._cached import cached_property
from .._input.numbers import read_optional
from .._input.options import read_count, read_level
from .._limits import MAX_COUNT
from .._model import impossible
from .._rounding import UNDEFINED, Ratio, nearest, sqrt
from .fit import Fit
from .intervals import Calibration, calibrate, new_weight

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._types import Number

_X = 1  # the position of x among the terms


class PolynomialFit(Fit):
    """A polynomial in one x.

    >>> import lsfit
    >>> lsfit.fit_polynomial([0, 1, 2, 3], [1, 2, 5, 10], 2)
    <PolynomialFit y = 1 + x**2, n=4>
    """

    @property
    def degree(self) -> int:
        """The highest power of x that was fitted.

        >>> import lsfit
        >>> lsfit.fit_polynomial([0, 1, 2, 3], [1, 2, 5, 10], 2).degree
        2
        """
        return self._model.degree

    @cached_property
    def r(self) -> float:
        """Pearson's r between x and y, at any degree.

        r = (N·Σxy − Σx·Σy) / √((N·Σx² − (Σx)²)·(N·Σy² − (Σy)²))

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).r  # √0.6
        0.77459666924148...
        """
        spread, y = self._model.spread, self._model.shape.y
        xy = spread(_X, y)
        square = Ratio(xy * xy, spread(_X, _X) * spread(y, y))
        if square.numerator > square.denominator:
            raise impossible("an r beyond 1")
        return sqrt(square, sign=xy)

    @cached_property
    def mean_x(self) -> float:
        """Σx / N. With weights, Σwx / Σw.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).mean_x
        3.0
        """
        return float(self._model.mean(_X))

    @cached_property
    def mean_y(self) -> float:
        """Σy / N. With weights, Σwy / Σw.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).mean_y
        4.0
        """
        return float(self._model.mean(self._model.shape.y))

    @cached_property
    def pstdev_x(self) -> float:
        """√(Σ(x − x̄)² / N).

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).pstdev_x  # √2
        1.4142135623730951
        """
        return sqrt(self._model.variance(_X))

    @cached_property
    def pstdev_y(self) -> float:
        """√(Σ(y − ȳ)² / N).

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).pstdev_y  # √1.2
        1.09544511501033...
        """
        return sqrt(self._model.variance(self._model.shape.y))


class LineFit(PolynomialFit):
    """A straight line, y = intercept + slope·x.

    >>> import lsfit
    >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    <LineFit y = 2.2 + 0.6*x, n=5>
    """

    @property
    def slope(self) -> float:
        """(N·Σxy − Σx·Σy) / (N·Σx² − (Σx)²). Through the origin, Σxy / Σx².

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).slope
        0.6
        """
        return nearest(self._model.numerators[1], self._model.denominator)

    @property
    def intercept(self) -> float:
        """ȳ − slope·x̄, or 0 for a line through the origin.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).intercept
        2.2
        """
        return nearest(self._model.numerators[0], self._model.denominator)

    @property
    def slope_stderr(self) -> float:
        """The standard error of the slope.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).slope_stderr  # √0.08
        0.28284271247461...
        """
        return self.coefficient_stderr[1]

    @property
    def intercept_stderr(self) -> float:
        """The standard error of the intercept.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).intercept_stderr  # √0.88
        0.93808315196468...
        """
        return self.coefficient_stderr[0]

    def x_for(
        self,
        y: Number | None,
        level: Number = 0.95,
        *,
        replicates: int = 1,
        weight: Number | None = None,
    ) -> Calibration:
        """The x behind a reading y that is the mean of `replicates` readings.

        `weight` is that of one reading. It is required if the fit is weighted.
        The interval is unbounded if the slope is not significant at this level.

        >>> import lsfit
        >>> unknown = lsfit.fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]).x_for("4.6")
        >>> unknown.value, unknown.interval
        (4.0, Interval(low=-inf, high=inf))
        """
        model = self._model
        reading = read_optional(y, "y")
        weight_of_mean = new_weight(model, weight) * read_count(
            replicates, "replicates", 1, MAX_COUNT
        )
        t = model.critical_t(read_level(level))
        return calibrate(model, Ratio(*reading) if reading else UNDEFINED, weight_of_mean, t)
