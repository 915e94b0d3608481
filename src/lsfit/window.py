"""A sliding window: the fit of the latest points, with no drift."""

from __future__ import annotations

from bisect import bisect_right

from ._input.numbers import read_number
from ._input.options import read_count, read_flag, read_positive, read_shape
from ._limits import MAX_COUNT
from ._rounding import Ratio
from ._totals import Totals
from .errors import FitError
from .fitting import polynomial_fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from ._types import Number, Pair

    Point = tuple[Pair, Pair, Pair]  # w, x and y

__all__ = ["Window"]

_UNIT_WEIGHT = (1, 1)


class Window:
    """The last `size` points, or those with x > largest x − `span` in whatever order they came.

    >>> import lsfit
    >>> window = lsfit.Window(size=3)
    >>> for x, y in [(1e12, -1e12), (1, 2), (2, 4), (3, 6)]:
    ...     window.add(x, y)
    >>> len(window), window.fit().slope
    (3, 2.0)
    """

    __slots__ = ("_points", "_size", "_span", "_start", "_totals")

    def __init__(
        self, *, size: int | None = None, span: Number | None = None, degree: int = 1
    ) -> None:
        if (size is None) == (span is None):
            raise FitError("pass exactly one of size (a count of points) and span (a range of x)")
        self._totals = Totals.empty(read_shape(degree))
        self._size = None if size is None else read_count(size, "size", 1, MAX_COUNT)
        self._span = None if span is None else read_positive(span, "span")
        # The window is _points[_start:], in the order of leaving: by arrival, or by x.
        self._points: list[Point] = []
        self._start = 0

    def add(self, x: Number, y: Number) -> None:
        """Add a point, and drop those that it pushes out.

        >>> import lsfit
        >>> window = lsfit.Window(span=10)
        >>> for x in [0, 12, 5, 1]:
        ...     window.add(x, 0)
        >>> len(window)  # 5 and 12
        2
        """
        self._add((_UNIT_WEIGHT, read_number(x, "x"), read_number(y, "y")))

    def _add(self, point: Point) -> None:
        points, start = self._points, self._start
        position, stop = len(points), start  # where it goes, and where those that leave stop
        if self._span is None:
            stop += position - start == self._size
        elif start < position and _exceeds(points[-1], _x(point)):  # it comes late
            if not _exceeds(point, _x(points[-1]) - self._span):
                return
            position = bisect_right(points, False, start, key=lambda p: _exceeds(p, _x(point)))
        else:
            cutoff = _x(point) - self._span
            while stop < position and not _exceeds(points[stop], cutoff):
                stop += 1

        totals = self._totals.with_point(point)
        if stop > start:
            for leaving in points[start:stop]:
                totals = totals.with_point(leaving, -1)
            totals = totals.trimmed()

        # Nothing has changed so far, and nothing below can fail.
        self._totals, self._start = totals, stop
        points.insert(position, point)
        if 2 * stop > len(points):
            self._points, self._start = points[stop:], 0

    def fit(self, *, fit_intercept: bool = True) -> Any:
        """The LineFit or PolynomialFit of the points now in the window.

        >>> import lsfit
        >>> window = lsfit.Window(size=60)
        >>> window.add(0, 1)
        >>> window.add(2, 5)
        >>> print(window.fit())
        y = 1 + 2*x
        """
        intercept = read_flag(fit_intercept, "fit_intercept")
        return polynomial_fit(self._totals, self._totals.shape.degree, intercept)

    def __len__(self) -> int:
        return self._totals.n

    def __repr__(self) -> str:
        extent = f"span={float(self._span):g}" if self._span else f"size={self._size}"
        return f"Window({extent}, {self._totals.shape}, n={len(self)})"

    def to_json(self) -> str:
        """The settings and the points, as versioned text.

        >>> import lsfit
        >>> lsfit.Window(size=60).to_json()
        '{"format": "lsfit.Window", "version": 1, "degree": 1, "size": 60, ...}'
        """
        from ._storage import dump, dump_numbers

        span = self._span
        numbers = [number for _, x, y in self._points[self._start :] for number in (x, y)]
        fields = {
            "degree": self._totals.shape.degree,
            "size": self._size,
            "span": span and dump_numbers([(span.numerator, span.denominator)]),
            "points": dump_numbers(numbers),
        }
        return dump("lsfit.Window", fields)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The window that `to_json` saved.

        >>> import lsfit
        >>> lsfit.Window.from_json(lsfit.Window(span=3600).to_json())
        Window(span=3600, degree=1, n=0)
        """
        window = cls.__new__(cls)
        window.__setstate__(text)
        return window

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        from ._storage import damaged, load, load_numbers

        state = load("lsfit.Window", text)
        spans = [] if state["span"] is None else load_numbers(state["span"])
        try:
            span = Ratio(*spans[0]).fraction() if len(spans) == 1 else None
            Window.__init__(self, size=state["size"], span=span, degree=state["degree"])
        except (TypeError, FitError) as error:
            raise damaged(str(error)) from None
        numbers = load_numbers(state["points"])
        for x, y in zip(numbers[::2], numbers[1::2]):
            self._add((_UNIT_WEIGHT, x, y))
        if 2 * len(self) != len(numbers):
            raise damaged("its points do not fit in the window")


def _x(point: Point) -> Ratio:
    return Ratio(*point[1])


def _exceeds(point: Point, x: Ratio) -> bool:
    top, bottom = point[1]
    return top * x.denominator > x.numerator * bottom
