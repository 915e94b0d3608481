"""The statistics of a curve, which are those of a linear fit at its minimum.

Near the minimum, a small change in the parameters changes the curve by its derivatives times
that change. So the curve is, to first order, a linear model whose terms are the derivatives.
Every formula of `Analysis` then applies. Only the names, and the totals of y, are new.

Here f is the curve's value, *totals* are sums such as Σw, Σwy and Σwy², and ε = 2⁻⁵¹ is the
relative error that is allowed for the rounding of a float.
"""

from collections.abc import Callable
from math import inf, nan
from sys import float_info

from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, ZERO, Ratio, to_ratio
from .._exact.terms import LINE, Names, X
from .._exact.totals import Totals
from ..se_and_r import r_squared, standard_error, sum_of_squares
from ..solution import Solution
from ..solution.parameters import exponential
from .analysis import Analysis
from .records import Interval
from .rounding import EPSILON_SQUARED


class NonlinearAnalysis(Analysis):
    """The analysis of a curve, made from that of its linear fit.

    `linear` is that fit, and `to_parameters` turns its solution into the curve's.
    `points` are the totals of a line through the points, of which only those of y are used.
    `noise` is the sum of squares by which rounding may have moved y or the function's values.
    """

    is_linear = False

    def __init__(
        self,
        linear: Analysis,
        names: Names,
        points: Totals,
        noise: Ratio,
        to_parameters: Callable[[Solution], Solution] = lambda solution: solution,
    ) -> None:
        self._names, self._points, self._noise = names, points, noise
        self.linear = linear
        self._to_parameters = to_parameters
        super().__init__(linear.model, to_parameters(linear.solution))

    def solve(self, terms: list[int]) -> Solution:
        return self._to_parameters(self.model.solve(terms))

    @property
    def listed(self) -> range:
        return self.model.fitted

    @property
    def terms(self) -> Names:
        return self._names

    @property
    def y_totals(self) -> Totals:
        return self._points

    @property
    def tss(self) -> Ratio:
        return self._points.centred(LINE.y, LINE.y)

    @property
    def rounding_ss_of_y(self) -> Ratio:
        return self._noise


def rounding_ss_of_values(points: Totals) -> Ratio:
    """Σw(ε·y)², the greatest sum of squares that rounding can add to values the size of y.

    A function's values are rounded floats, even where the data are exact.
    """
    least = to_ratio(float_info.min)  # Below this, floats are rounded by a fixed amount.
    return (points.total(LINE.y, LINE.y) + points.total(0, 0) * least * least) * EPSILON_SQUARED


def rounding_ss_of_logarithms(line: Totals) -> Ratio:
    """The greatest sum of squares that rounding can add to ln y, given the totals of its line.

    Rounding y moves ln y by ε, and rounding the logarithm itself moves it by ε·ln y.
    """
    return line.total(0, 0) * EPSILON_SQUARED + rounding_ss_of_values(line)


class RelativeAnalysis(NonlinearAnalysis):
    """A curve fitted as a line through ln y. Its tests and intervals are that line's.

    SSE, SE and R² are given in the units of y, from `in_y`: the totals of the points (f, y).
    """

    def __init__(
        self, line: Analysis, in_y: Totals, to_parameters: Callable[[Solution], Solution]
    ) -> None:
        self._in_y = in_y
        noise = rounding_ss_of_logarithms(line.model.totals)
        super().__init__(line, ("a", "b"), line.model.totals, noise, to_parameters)

    @property
    def sse(self) -> Quantity:
        """Σw(f − y)². If the line has no residuals, any that the curve has are its rounding."""
        return sum_of_squares(self._in_y, {X: ONE, LINE.y: -ONE}) if self.solution.sse else ZERO

    @property
    def se(self) -> float:
        return standard_error(self.sse, self._in_y.total(0, 0))

    @property
    def r_squared(self) -> float:
        return (
            nan if self.y_is_constant else r_squared(self.sse, self._in_y.centred(LINE.y, LINE.y))
        )

    @property
    def r_squared_of_line(self) -> float:
        """R² of ln y, which is the one that spreadsheets show beside such a trend line."""
        return super().r_squared

    def criterion(self, penalty: float) -> float:
        """The line's criterion, restated for y itself so that it can be set against any model's.

        The density of y is that of ln y divided by y, which adds 2·Σ ln y. With known σ, that
        cancels against the errors σ/y of ln y, and χ² + penalty·k needs no change.
        """
        sum_ln_y = 0.0 if self.model.known_sigma else float(self.model.totals.total(0, LINE.y))
        return super().criterion(penalty) + 2 * sum_ln_y

    def coefficient_intervals(self, level: object) -> tuple[Interval, ...]:
        """The intervals of a and b. That of a is e to the ends of the line's interval of ln a."""
        (_, of_b), t = super().coefficient_intervals(level), self.critical_t(level)
        terms = [1, 0], 1  # The line's value at x = 0 is ln a.
        ln_a, leverage = self.solution.value(*terms), self.solution.unscaled_variance(*terms)
        return self.interval_at(ln_a, leverage, ZERO, t), of_b

    def variance_at(self, value: Quantity, leverage: Quantity, noise: Ratio) -> Quantity:
        """The variance of ln f less a reading's ln y. `value` is ln f.

        `noise` is the reading's variance over s². A known σ is of y, so ln y has the error σ/f.
        """
        if noise and self.model.known_sigma:
            f = exponential(float(value))
            noise = noise / (to_ratio(f) * to_ratio(f)) if f < inf else ZERO
        return super().variance_at(value, leverage, noise)

    def interval_at(self, value: Quantity, leverage: Quantity, noise: Ratio, t: Ratio) -> Interval:
        return Interval(*map(exponential, super().interval_at(value, leverage, noise, t)))
