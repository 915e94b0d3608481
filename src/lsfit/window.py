"""A sliding window: the fit of the latest points, with no drift.

The window keeps exact sums of its points, so subtracting a point that leaves loses nothing.
"""

from collections import deque
from heapq import heappop, heappush
from threading import RLock
from typing import Literal, Self, overload

from ._exact.limits import MAX_COUNT
from ._exact.ratio import Pair, Ratio
from ._exact.scales import trimmed
from ._exact.totals import Totals
from ._input.numbers import read_number
from ._input.options import read_count, read_degree, read_intercept, read_positive, read_terms
from ._input.types import Number
from .errors import FitError
from .results import storage
from .results.polynomial import LineFit, PolynomialFit, polynomial_fit
from .solution.model import Model

Point = tuple[Pair, Pair, Pair]  # the weight, which is always 1, and x and y


class Window:
    """A moving set of points that can be fitted at any time.

    It holds the last `size` points, or those with x > largest x − `span` in whatever order they
    came. Threads may share one.

    >>> window = Window(size=3)
    >>> for x, y in [(1e12, -1e12), (1, 2), (2, 4), (3, 6)]:
    ...     window.add(x, y)
    >>> len(window), window.fit().slope
    (3, 2.0)
    """

    __slots__ = ("_by_arrival", "_by_x", "_cutoff", "_lock", "_size", "_span", "_totals")

    def __init__(
        self, *, size: int | None = None, span: Number | None = None, degree: int = 1
    ) -> None:
        if (size is None) == (span is None):
            raise FitError("pass exactly one of size (a count of points) and span (a range of x)")
        self._totals = Totals.empty(read_terms(degree))
        self._size = None if size is None else read_count(size, "size", 1, MAX_COUNT)
        self._span = None if span is None else read_positive(span, "span")
        self._lock = RLock()
        # A window with a size keeps its points in a queue, and one with a span in a heap by x.
        # Each entry of the heap starts with x as a float, which compares faster than the exact x.
        self._by_arrival: deque[Point] = deque()
        self._by_x: list[tuple[float, Ratio, Point]] = []
        self._cutoff = Ratio(0)  # Once there is a point, this is the largest x less the span.

    def add(self, x: Number, y: Number) -> None:
        """Add a point, and drop those that it pushes out."""
        self._add(((1, 1), read_number(x, "x"), read_number(y, "y")))

    def _add(self, point: Point) -> None:
        with self._lock:
            totals = self._totals
            if self._span is None:
                totals = totals.with_point(point)  # Only this can fail, so it comes first.
                self._by_arrival.append(point)
                if totals.n - 1 == self._size:  # There is one point too many.
                    totals = trimmed(totals.with_point(self._by_arrival.popleft(), -1))
            else:
                x, heap = Ratio(*point[1]), self._by_x
                if heap and not self._cutoff < x:  # The point is already out of the span.
                    return
                totals = totals.with_point(point)
                self._cutoff = max(x - self._span, self._cutoff) if heap else x - self._span
                heappush(heap, (float(x), x, point))
                while not self._cutoff < heap[0][1]:
                    totals = trimmed(totals.with_point(heappop(heap)[2], -1))
            self._totals = totals

    @overload
    def fit(self, degree: Literal[1], *, fit_intercept: bool = True) -> LineFit: ...
    @overload
    def fit(self, degree: int | None = None, *, fit_intercept: bool = True) -> PolynomialFit: ...
    def fit(self, degree: int | None = None, *, fit_intercept: bool = True) -> PolynomialFit:
        """The fit of the points now in the window, at its own degree or a lower one."""
        totals = self._totals
        model = Model(totals, read_degree(totals.terms, degree), read_intercept(fit_intercept))
        try:
            return polynomial_fit(model)
        except FitError as error:
            if self._span is None or not totals.n:
                raise
            # One x far ahead of the rest pushes out every other point, so show the range.
            low, high = float(self._cutoff), float(self._cutoff + self._span)
            raise type(error)(
                f"{error}. The window holds only {low:.15g} < x <= {high:.15g}: "
                "if that largest x was a mistake, start a new window"
            ) from None

    def __len__(self) -> int:
        return self._totals.n

    def __repr__(self) -> str:
        extent = f"span={float(self._span):g}" if self._span else f"size={self._size}"
        return f"Window({extent}, {self._totals.terms}, n={len(self)})"

    def to_json(self) -> str:
        """The settings and the points, as versioned text."""
        with self._lock:
            points, heap = list(self._by_arrival), self._by_x.copy()
        points += [point for _, _, point in sorted(heap)]
        fields = {
            "degree": self._totals.terms.degree,
            "size": self._size,
            "span": storage.dump_number(self._span),
            "points": storage.dump_numbers([number for _, x, y in points for number in (x, y)]),
        }
        return storage.dump("lsfit.Window", fields)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The window that `to_json` saved."""
        window = cls.__new__(cls)
        window.__setstate__(text)
        return window

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        state = storage.load("lsfit.Window", text)
        ratio = storage.load_number(state["span"])
        try:
            span = None if ratio is None else ratio.fraction()
            Window.__init__(self, size=state["size"], span=span, degree=state["degree"])
        except (TypeError, FitError) as error:
            raise storage.damaged(str(error)) from None
        numbers = storage.load_numbers(state["points"])
        for x, y in zip(numbers[::2], numbers[1::2]):
            self._add(((1, 1), x, y))
        if 2 * len(self) != len(numbers):
            raise storage.damaged("its points do not fit in the window")
