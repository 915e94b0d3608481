"""What a plot shows, in the units of the data: the points, their bars, the curve and its band."""

from fractions import Fraction
from math import isfinite, nan
from typing import Any, NamedTuple

from .._exact.column import Column
from .._exact.ratio import UNDEFINED, Ratio
from .._input.columns import Source
from .._input.points import Points
from .._input.sigma import not_positive, read_sigma
from ..errors import FitError
from ..results.evaluation import for_every_row
from ..results.figures import Figures
from .axis import extent
from .notation import shortened, to_decimal

_SAMPLES = 160  # of a polynomial; other curves get more, as they may wave

Curve = list[tuple[Fraction, list[Fraction]]]  # x, then f(x) and, if defined, the band's ends


class Layer(NamedTuple):
    """The heights of a panel's points, in blocks; and those of their bars' two ends, if any."""

    values: list[Column]
    bars: list[list[Column]]

    def extent(self) -> tuple[Fraction, Fraction]:
        return extent([column for columns in (self.values, *self.bars) for column in columns])


class Scene:
    """`fit` is a Fit or a CurveFit. With several predictors, the fitted values go across."""

    def __init__(
        self, fit: Any, xs: list[Source], y: Any, weights: Any, sigma: Any, fit_sigma: Ratio | None
    ) -> None:
        self._fit = fit
        one_sigma = fit_sigma if sigma is None and weights is None else read_sigma(sigma, weights)
        sources = [*xs, Source(y, "y")]
        extra = [
            Source(v, n)
            for v, n in [(weights, "weights"), (sigma, "sigma")]
            if v is not None and not one_sigma
        ]
        given = Points(sources + extra).as_given()
        marks = _floats(given.pop(), extra[0].name) if extra else []
        *columns, ys = given

        is_polynomial = isinstance(fit, Figures) and not fit._model.basis
        several = len(columns) > 1
        x = [*zip(*columns)] if is_polynomial and fit._model.totals.terms.predictors else columns[0]
        residuals = fit.residuals(x, ys)
        across = fit.predict(x) if several else columns[0]
        if any(
            abs(value) == float("inf") for value in (residuals + across if several else residuals)
        ):
            raise FitError("the fitted values or residuals are past the float range: rescale y")
        blocks = list(Points([Source(across, "x"), Source(ys, "y"), Source(residuals, "residual")]))
        if not blocks:
            raise FitError(
                "x and y hold no points to plot: pass the data, and a generator only once"
            )
        self.across, up, left = ([block.columns[k] for block in blocks] for k in range(3))
        rows = [row for block in blocks for row in block.rows]
        self._shown, self._missing = len(rows), len(ys) - len(rows)
        self.hollow = {k for k, row in enumerate(rows) if marks and not marks[row] > 0}

        sigmas = [float(one_sigma)] * len(ys) if one_sigma else marks if sigma is not None else []
        for row in rows if sigmas else ():
            if sigmas[row] <= 0:
                raise not_positive("sigma", row, sigmas[row])
        self.points, self.residuals = (Layer(v, _bars(v, rows, sigmas)) for v in (up, left))

        low, high = extent(self.across)
        if several:
            self.curve: Curve = [(low, [low]), (high, [high])]
        else:
            self.curve = (_polynomial if is_polynomial else _any_curve)(fit, low, high)
        self.x_label = (
            "fitted" if several else _label(xs[0], fit.names[0] if is_polynomial else "x")
        )
        self.y_label = _label(sources[-1], "observed" if several else "y")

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


def _label(source: Source, default: str) -> str:
    return source.label if isinstance(source.label, str) and source.label else default


def _floats(values: list[Any], name: str) -> list[float]:
    points = Points([Source(values, name)])
    figures = ((b.rows, [float(Ratio(*r)) for r in b.columns[0].ratios()]) for b in points)
    return for_every_row(points, figures)


def _bars(columns: list[Column], rows: list[int], sigmas: list[float]) -> list[list[Column]]:
    if not sigmas:
        return []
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


def _polynomial(fit: Figures, low: Fraction, high: Fraction) -> Curve:
    """In exact numbers, which keep apart what floats cannot."""
    solution, model = fit._solution, fit._model
    try:
        t = fit._critical_t("0.95")
        reach = t * t * fit._s2.roughly()
    except FitError:
        reach = UNDEFINED
    curve = []
    for k in range(_SAMPLES + 1):
        x = low + (high - low) * k / _SAMPLES
        terms = model.totals.terms.at([x.as_integer_ratio()], model.size)
        centre = Fraction(to_decimal(solution.value(*terms).roughly(), 120))  # it can be very long
        heights = [centre]
        if reach.denominator:
            half = shortened(reach * solution.leverage(*terms)).root().fraction()
            heights += [centre - half, centre + half]
        curve.append((x, heights))
    return curve


def _any_curve(fit: Any, low: Fraction, high: Fraction) -> Curve:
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
