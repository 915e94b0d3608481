"""A fit of one x, which can also be read backwards, from y to x."""

from abc import abstractmethod
from math import inf

from .._exact.limits import MAX_COUNT
from .._exact.ratio import ZERO, Ratio
from .._input.numbers import read_optional
from .._input.options import read_count
from .._input.types import Number
from ..statistics.records import NO_CALIBRATION, Calibration
from .base import BaseFit


class FitOfOneX(BaseFit):
    """A line, a polynomial or a curve: any fit for which a reading can point to one x."""

    def x_for(
        self,
        y: Number | None,
        level: Number = 0.95,
        *,
        replicates: float = 1,
        weight: Number | None = None,
        sigma: Number | None = None,
    ) -> Calibration:
        """The x behind a reading y that is the mean of `replicates` readings.

        `weight` or `sigma` is that of one reading. Pass `replicates=math.inf` for a y that is
        known exactly. The interval holds each x whose prediction interval holds the reading. If
        such x go on without limit on one side, that end is infinite.

        >>> import lsfit, math
        >>> fit = lsfit.fit_line([0, 1, 2, 3], [2.1, 3.9, 6.1, 7.9])
        >>> value, stderr, _ = fit.x_for(0, replicates=math.inf)  # where it meets the x axis
        >>> round(value, 3), round(stderr, 3)
        (-1.051, 0.08)
        """
        reading, t = read_optional(y, "y"), self._analysis.critical_t(level)
        if isinstance(replicates, float) and replicates == inf:
            reading_variance = ZERO
        else:
            reading_variance = self._reading_variance(weight, sigma) / read_count(
                replicates, "replicates", 1, MAX_COUNT
            )
        return (
            NO_CALIBRATION
            if reading is None
            else self._calibrate(Ratio(*reading), reading_variance, t)
        )

    @abstractmethod
    def _calibrate(self, y: Ratio, reading_variance: Ratio, t: Ratio) -> Calibration:
        """The x behind the reading y, with t as the critical value."""
