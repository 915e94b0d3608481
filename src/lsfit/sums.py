"""The accumulator: Σx, Σy, Σx², Σxy, Σy² and the higher powers, held exactly."""

from __future__ import annotations

from ._accumulate import accumulate
from ._column import Column
from ._input.containers import short_list
from ._input.numbers import read_number
from ._input.options import read_count, read_degree, read_flag, read_shape
from ._input.points import Points, read_point, x_source
from ._limits import MAX_COUNT, MAX_DEGREE
from ._totals import Totals
from .errors import FitError
from .normal_equations import (
    NormalEquations,
    check_possible,
    exact_equations,
    fitted_terms,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fractions import Fraction
    from typing import Self

    from ._types import NanPolicy, Number, Numbers, Pair, Predictor, Rows

__all__ = ["Sums"]


class Sums:
    """The exact totals behind a line, a polynomial of some degree, or several predictors.

    Sums add and subtract like the sets of points that they stand for.

    >>> import lsfit
    >>> first, second = lsfit.Sums(), lsfit.Sums()
    >>> first.extend([0, 1, 3], [1, 2, 4])
    >>> second.extend([7, 9], [5, 8])
    >>> print(lsfit.fit_sums(first + second))
    y = 1.26667 + 0.683333*x
    >>> sum([first, second]) - second == first
    True
    """

    __slots__ = ("_totals",)

    def __init__(self, degree: int = 1, *, predictors: int | None = None) -> None:
        # Every change is one assignment to this, so a call that fails changes nothing.
        self._totals = Totals.empty(read_shape(degree, predictors))

    @classmethod
    def _holding(cls, totals: Totals) -> Self:
        sums = cls.__new__(cls)
        sums._totals = totals
        return sums

    @classmethod
    def from_totals(
        cls, *, n: int, sum_x: Numbers, sum_y: Number, sum_xy: Numbers, sum_yy: Number | None = None
    ) -> Self:
        """Start from known totals. `sum_x` is [Σx, Σx², ...] and `sum_xy` is [Σxy, Σx²y, ...].

        >>> import lsfit
        >>> sums = lsfit.Sums.from_totals(n=8, sum_x=[36, 204], sum_y="69.31", sum_xy=["396.47"])
        >>> lsfit.fit_sums(sums).exact_coefficients
        (Fraction(-557, 1400), Fraction(3383, 1680))
        """
        n = read_count(n, "n", 1, MAX_COUNT)
        x_powers = [(n, 1), *_read_list(sum_x, "sum_x", 2 * MAX_DEGREE)]
        with_y = [read_number(sum_y, "sum_y"), *_read_list(sum_xy, "sum_xy", MAX_DEGREE)]
        degree = len(with_y) - 1
        if not degree or len(x_powers) != 2 * degree + 1:
            raise FitError(
                f"sum_x has {len(x_powers) - 1} totals and sum_xy has {degree}: "
                "a line needs 2 and 1, a quadratic 4 and 2, and so on"
            )
        yy = (0, 1) if sum_yy is None else read_number(sum_yy, "sum_yy")
        shape = read_shape(degree)
        ratios = [with_y[i] if j == shape.y else x_powers[i + j] for i, j in shape.pairs[:-1]]
        return cls._holding(Totals.from_ratios(shape, n, [*ratios, yy], sum_yy is not None))

    # Changing the points

    def add(self, x: Predictor, y: Number, weight: Number = 1) -> None:
        """Add one point. With several predictors, x is a row of their values.

        >>> import lsfit
        >>> sums = lsfit.Sums()
        >>> sums.add(3, "0.5", weight=2)
        >>> sums.sum_xy
        Fraction(3, 1)
        """
        if point := read_point(self._totals.shape, x, y, weight):
            self._totals = self._totals.with_point(point)

    def remove(self, x: Predictor, y: Number, weight: Number = 1) -> None:
        """Take back a point that was added. It leaves no trace.

        >>> import lsfit
        >>> sums = lsfit.Sums()
        >>> sums.extend([1, 1e300], [2, 1e-300])
        >>> sums.remove(1e300, 1e-300)
        >>> sums.sum_xy
        Fraction(2, 1)
        """
        if point := read_point(self._totals.shape, x, y, weight):
            self._totals = _after_removal(self._totals.with_point(point, -1))

    def extend(
        self, xs: Rows, ys: Numbers, weights: Numbers | None = None, nan_policy: NanPolicy = "raise"
    ) -> None:
        """Add many points: all of them, or none if the call fails.

        >>> import lsfit
        >>> sums = lsfit.Sums()
        >>> sums.extend(range(3), [1, None, 5], nan_policy="omit")
        >>> sums
        Sums(degree=1, n=2)
        """
        shape = self._totals.shape
        points = Points(x_source(shape, xs, "xs"), ys, weights, nan_policy, "ys")
        new = accumulate(shape, points, to_fit=False)
        self._totals = self._totals.merged(new)

    def copy(self) -> Self:
        """An independent copy.

        >>> import lsfit
        >>> sums = lsfit.Sums()
        >>> sums.copy().add(1, 2)
        >>> sums.n
        0
        """
        return self._holding(self._totals)

    def __add__(self, other: Sums) -> Self:
        return self.copy().__iadd__(other)

    def __radd__(self, other: int) -> Self:
        return self.copy() if type(other) is int and other == 0 else NotImplemented  # for sum()

    def __iadd__(self, other: Sums) -> Self:
        if not isinstance(other, Sums):
            return NotImplemented
        self._totals = self._totals.merged(self._matching(other))
        return self

    def __sub__(self, other: Sums) -> Self:
        return self.copy().__isub__(other)

    def __isub__(self, other: Sums) -> Self:
        if not isinstance(other, Sums):
            return NotImplemented
        self._totals = _after_removal(self._totals.merged(self._matching(other), -1))
        return self

    def __eq__(self, other: object) -> bool:
        return self._totals == other._totals if isinstance(other, Sums) else NotImplemented

    def _matching(self, other: Sums) -> Totals:
        if self._totals.shape != other._totals.shape:
            raise FitError(
                f"cannot combine Sums({self._totals.shape}) with Sums({other._totals.shape}): "
                "create both with the same degree or number of predictors"
            )
        return other._totals

    # Reading the totals

    @property
    def n(self) -> int:
        """The number of points, not counting those of weight zero.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums.n
        3
        """
        return self._totals.n

    @property
    def sum_x(self) -> Fraction:
        """Σx. Like every total, it is weighted if the points are: Σwx.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums.sum_x
        Fraction(6, 1)
        """
        return self.total(x_power=1)

    @property
    def sum_y(self) -> Fraction:
        """Σy.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums.sum_y
        Fraction(11, 1)
        """
        return self.total(y_power=1)

    @property
    def sum_xx(self) -> Fraction:
        """Σx².

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums.sum_xx
        Fraction(14, 1)
        """
        return self.total(x_power=2)

    @property
    def sum_xy(self) -> Fraction:
        """Σxy.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums.sum_xy
        Fraction(25, 1)
        """
        return self.total(x_power=1, y_power=1)

    @property
    def sum_yy(self) -> Fraction:
        """Σy².

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums.sum_yy
        Fraction(45, 1)
        """
        return self.total(y_power=2)

    def total(self, x_power: int = 0, y_power: int = 0) -> Fraction:
        """Σ w·x^x_power·y^y_power, for one x. With no arguments, Σw.

        >>> import lsfit
        >>> lsfit.fit_polynomial([1, 2, 3], [2, 4, 5], 2).sums.total(x_power=2, y_power=1)
        Fraction(63, 1)
        """
        shape = self._totals.shape
        highest = shape.highest_power
        y_power = read_count(y_power, "y_power", 0, 2)
        name = f"x_power, with y_power={y_power} in Sums({shape}),"
        x_power = read_count(x_power, name, 0, (2 - y_power) * highest)
        if shape.x_count > 1 and (x_power or y_power):
            raise FitError(f"Sums({shape}) has several x: read its totals in normal_equations()")
        low = min(x_power, highest)
        i, j = [(low, x_power - low), (x_power, shape.y), (shape.y, shape.y)][y_power]
        return self._totals.total(i, j).fraction()

    def normal_equations(
        self, degree: int | None = None, *, fit_intercept: bool = True
    ) -> NormalEquations:
        """The matrix and right-hand side whose solution is the coefficients.

        >>> import lsfit
        >>> lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums.normal_equations().matrix
        ((Fraction(3, 1), Fraction(6, 1)), (Fraction(6, 1), Fraction(14, 1)))
        """
        shape = self._totals.shape
        intercept = read_flag(fit_intercept, "fit_intercept")
        terms = fitted_terms(shape, read_degree(shape, degree), intercept)
        return exact_equations(self._totals, terms)

    def sse(self, coefficients: Numbers) -> float:
        """The sum of squared errors of any candidate coefficients, intercept first.

        >>> import lsfit
        >>> lsfit.fit_line([0, 1, 3, 7, 9], [1, 2, 4, 5, 8]).sums.sse([1, 0.5])
        9.0
        """
        totals, shape = self._totals, self._totals.shape
        ratios = _read_list(coefficients, "coefficients", shape.y)
        if len(ratios) < (shape.y if shape.predictors else 1):
            raise FitError(
                f"coefficients has {len(ratios)} values: pass {shape.y}, intercept first"
            )
        sse = totals.squared_error(Column.from_ratios(ratios, "coefficients"))
        if sse.numerator < 0:
            raise FitError("these totals give a negative SSE: pass them with more digits")
        return float(sse)

    def __repr__(self) -> str:
        return f"Sums({self._totals.shape}, n={self.n})"

    # Saving

    def to_json(self) -> str:
        """The whole state as versioned text. Equal sums give equal text.

        >>> import lsfit
        >>> lsfit.Sums().to_json()
        '{"format": "lsfit.Sums", "version": 1, "degree": 1, ...}'
        """
        from ._storage import dump_totals

        return dump_totals(self._totals)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The sums that `to_json` saved.

        >>> import lsfit
        >>> sums = lsfit.fit_line([1, 2, 3], [2, 4, 5]).sums
        >>> lsfit.Sums.from_json(sums.to_json()) == sums
        True
        """
        from ._storage import load_totals

        return cls._holding(load_totals(text))

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        self._totals = self.from_json(text)._totals


def _after_removal(totals: Totals) -> Totals:
    totals = totals.trimmed()
    check_possible(totals)
    return totals


def _read_list(values: Numbers, name: str, most: int) -> list[Pair]:
    return [read_number(v, f"{name}[{k}]") for k, v in enumerate(short_list(values, name, most))]
