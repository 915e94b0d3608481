"""What a plot shows, in the units of the data: the points, their bars, the curve and its band."""

from fractions import Fraction
from math import isfinite, isinf, nan
from typing import Any, NamedTuple

from .._exact.column import Column
from .._exact.ratio import UNDEFINED, Ratio
from .._input.columns import Source
from .._input.points import Points
from .._input.sigma import read_sigma, sigma_not_positive
from ..errors import FitError
from ..statistics.analysis import Analysis
from ..statistics.evaluation import for_every_row
from .axis import extent
from .notation import four_digits, to_decimal

_SAMPLES = 160  # of a polynomial; other curves get more, as they may wave

Samples = list[tuple[Fraction, list[Fraction]]]  # x, then f(x) and, if defined, the band's ends


class Layer(NamedTuple):
    """The heights of a panel's points, in blocks; and those of their bars' two ends, if any."""

    values: list[Column]
    bars: list[list[Column]]

    def extent(self) -> tuple[Fraction, Fraction]:
        return extent([column for columns in (self.values, *self.bars) for column in columns])


class Scene:
    """`fit` is a Fit or a CurveFit. With several predictors, the fitted values go across."""

    def __init__(
        self,
        fit: Any,
        analysis: Analysis,
        xs: list[Source],
        y: Any,
        weights: Any,
        sigma: Any,
        fit_sigma: Ratio | None,
    ) -> None:
        self._fit, self.log, self.residual_label = fit, "", "residual"
        one_sigma = fit_sigma if sigma is None and weights is None else read_sigma(sigma, weights)
        sources = [*xs, Source(y, "y")]
        if weights is not None:
            sources.append(Source(weights, "weights"))
        elif sigma is not None and not one_sigma:
            sources.append(Source(sigma, "sigma"))
        given = Points(sources).as_given()
        own = _floats(given.pop(), sources.pop().name) if len(sources) > len(xs) + 1 else []
        *columns, ys = given

        rows, self.x, heights, residuals = _placed(fit, analysis, columns, ys)
        self._shown, self._missing = len(rows), len(ys) - len(rows)
        self.hollow = {k for k, row in enumerate(rows) if own and not own[row] > 0}
        sigmas = [] if sigma is None else own
        if one_sigma:
            sigmas = [float(one_sigma)] * len(ys)
        self.points, self.residuals = (
            Layer(v, _bars(v, rows, sigmas)) for v in (heights, residuals)
        )

        low, high = extent(self.x)
        self.y_label = _label(sources[-1], "observed" if len(columns) > 1 else "y")
        if len(columns) > 1:
            self.curve: Samples = [(low, [low]), (high, [high])]
            self.x_label = "fitted"
        elif _is_polynomial(fit, analysis):
            self.curve, self.x_label = _polynomial(analysis, low, high), _label(xs[0], fit.names[0])
        else:
            self.curve, self.x_label = _any_curve(fit, low, high), _label(xs[0], "x")

    def legend(self) -> list[str]:
        parts = [f"n = {self._fit.n:,}"]
        try:
            if isfinite(r_squared := self._fit.r_squared):
                digits = next((d for d in range(4, 13) if round(r_squared, d) != 1), 4)
                parts.append(f"R² = {round(r_squared, digits) + 0:.{digits}f}".replace("-", "−"))
        except FitError:  # totals without Σy², or impossible ones
            pass
        notes = {
            "shaded: 95% confidence band": len(self.curve[0][1]) > 1,
            "bars: ±σ": self.points.bars,
            f"hollow: {len(self.hollow):,} left out": self.hollow,
            f"{self._shown:,} points shown": not self.hollow and self._shown != self._fit.n,
            f"not shown: {self._missing:,} with a missing value": self._missing,
        }
        *parts, last = parts + [note for note, holds in notes.items() if holds]
        return [*[f"{part};" for part in parts], last]


def _is_polynomial(fit: Any, analysis: Analysis) -> bool:
    return hasattr(fit, "sums") and not analysis.model.basis


def _placed(
    fit: Any, analysis: Analysis, columns: list[list[Any]], ys: list[Any]
) -> tuple[list[int], list[Column], list[Column], list[Column]]:
    """The rows that can be drawn; and in blocks their places across, y and residuals."""
    takes_rows = _is_polynomial(fit, analysis) and analysis.model.totals.terms.predictors
    x = [*zip(*columns)] if takes_rows else columns[0]
    residuals, fitted = fit.residuals(x, ys), fit.predict(x) if len(columns) > 1 else []
    if any(map(isinf, residuals + fitted)):
        raise FitError("the fitted values or residuals are past the float range: rescale y")
    blocks = list(Points([Source(values, "y") for values in (fitted or columns[0], ys, residuals)]))
    if not blocks:
        raise FitError("x and y hold no points to plot: pass the data, and a generator only once")
    across, up, misses = ([block.columns[k] for block in blocks] for k in range(3))
    return [row for block in blocks for row in block.rows], across, up, misses


def _label(source: Source, default: str) -> str:
    return source.label if isinstance(source.label, str) and source.label else default


def _floats(values: list[Any], name: str) -> list[float]:
    points = Points([Source(values, name)])
    figures = ((b.rows, [float(Ratio(*r)) for r in b.columns[0].ratios()]) for b in points)
    return for_every_row(points, figures)


def _bars(columns: list[Column], rows: list[int], sigmas: list[float]) -> list[list[Column]]:
    if not sigmas:
        return []
    for row in rows:
        if sigmas[row] <= 0:
            raise sigma_not_positive(row, sigmas[row])
    centres = [Fraction(*ratio) for column in columns for ratio in column.ratios()]
    reaches = [Fraction(sigmas[row] if isfinite(sigmas[row]) else 0) for row in rows]
    return [
        [
            Column.from_ratios(
                [(c + sign * r).as_integer_ratio() for c, r in zip(centres, reaches)], "y"
            )
        ]
        for sign in (-1, 1)
    ]


def _polynomial(fit: Analysis, low: Fraction, high: Fraction) -> Samples:
    """In exact numbers, which keep apart what floats cannot."""
    solution, model = fit.solution, fit.model
    try:
        t = fit.critical_t("0.95")
        reach = t * t * fit.s2.roughly()
    except FitError:
        reach = UNDEFINED
    curve = []
    for k in range(_SAMPLES + 1):
        x = low + (high - low) * k / _SAMPLES
        terms = model.totals.terms.at([x.as_integer_ratio()], model.size)
        centre = Fraction(to_decimal(solution.value(*terms).roughly(), 120))  # it can be very long
        heights = [centre]
        if reach.denominator:
            half = four_digits(reach * solution.leverage(*terms)).root().fraction()
            heights += [centre - half, centre + half]
        curve.append((x, heights))
    return curve


def _any_curve(fit: Any, low: Fraction, high: Fraction) -> Samples:
    samples = []
    for k in range(4 * _SAMPLES + 1):
        x = low + (high - low) * k / (4 * _SAMPLES)
        try:
            heights = [fit(x), *fit.mean_interval(x)]
        except FitError:  # a function need not be defined between the points
            heights = [nan]
        if isfinite(heights[0]):
            samples.append((x, heights))
    width = 3 if all(isfinite(height) for _, heights in samples for height in heights) else 1
    return [(x, [*map(Fraction, heights[:width])]) for x, heights in samples]
