"""What a plot shows, in the units of the data: the points, their bars, the curve and its band.

A *bar* is an error bar of ±σ, and the *band* is the 95% confidence band of the curve. A *height* is
a place along the vertical axis. A point is *hollow* if the fit left it out, because its weight is
0, or its weight or σ is missing.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf, isfinite, isinf, log, log1p, nan, ulp
from typing import Any, NamedTuple

from .._exact.column import FLOATS, Column
from .._exact.ratio import Ratio, to_ratio
from .._input.columns import Source
from .._input.points import Points
from .._input.sigma import read_sigma, sigma_not_positive
from ..errors import FitError
from ..statistics.analysis import Analysis
from ..statistics.evaluation import for_every_row
from .axis import extent

_POLYNOMIAL_CELLS = 160  # A polynomial is drawn as this many straight pieces.
_CURVE_CELLS = 640  # Any other curve may wave, so it gets about one piece for each pixel.
# A band is drawn only if neighbouring floats are closer than the range of y divided by this.
_RESOLUTION = 1000
_R_SQUARED_DIGITS = range(4, 13)  # R² gets the fewest of these that tell it from 1.

# A sample is an x with a list: the height of the curve there, and the two edges of any band.
Samples = list[tuple[Fraction, list[Fraction]]]


class Layer(NamedTuple):
    """The points of one panel: their heights, and the lower and upper ends of any error bars.

    Each of those is a list of Columns, which hold consecutive runs of the points.
    """

    values: list[Column]
    bars: list[list[Column]]

    def extent(self) -> tuple[Fraction, Fraction]:
        return extent([column for columns in (self.values, *self.bars) for column in columns])


class Scene:
    """The contents of the plot of any fit, which is read through its public methods.

    With several predictors, the horizontal axis has the fitted values in place of x. `log` names
    the axes that are logarithmic.
    """

    def __init__(
        self,
        fit: Any,
        analysis: Analysis,
        xs: list[Source],
        y: Any,
        weights: Any,
        sigma: Any,
        log: str,
    ) -> None:
        model = analysis.model
        self._analysis, self.log = analysis, log
        self._is_polynomial = analysis.is_linear and not model.basis
        self._takes_rows = self._is_polynomial and model.totals.terms.predictors is not None

        one_sigma = model.sigma if sigma is None and weights is None else read_sigma(sigma, weights)
        sources = [*xs, Source(y, "y")]
        if weights is not None:
            sources.append(Source(weights, "weights"))
        elif sigma is not None and not one_sigma:
            sources.append(Source(sigma, "sigma"))
        given = Points(sources).as_given()
        has_column = len(sources) > len(xs) + 1
        weights_or_sigmas = _floats(given.pop(), sources.pop().name) if has_column else []
        *columns, ys = given

        rows, self.x, heights, residuals = self._place(fit, columns, ys)
        self._shown, self._missing = len(rows), len(ys) - len(rows)
        self.hollow = {
            k for k, row in enumerate(rows) if has_column and not weights_or_sigmas[row] > 0
        }
        sigmas = (
            [float(one_sigma)] * len(ys)
            if one_sigma
            else []
            if sigma is None
            else weights_or_sigmas
        )
        bars = _bar_lengths(rows, sigmas)
        self.points = Layer(heights, _bars(heights, bars))
        self.residual_label = "residual"
        if "y" in log:
            self.residual_label, residuals, bars = _relative(heights, residuals, bars)
        self.residuals = Layer(residuals, _bars(residuals, bars))

        self.y_label = _label(sources[-1], "observed" if len(columns) > 1 else "y")
        if len(columns) > 1:
            self.x_label = "fitted"
            self.curve: Samples = [(x, [x]) for x in self._grid(_POLYNOMIAL_CELLS if log else 1)]
        else:
            self.x_label = _label(xs[0], model.x_names[0] if self._is_polynomial else "x")
            self.curve = self._sample(fit)

    def _place(
        self, fit: Any, columns: list[list[Any]], ys: list[Any]
    ) -> tuple[list[int], list[Column], list[Column], list[Column]]:
        """The rows that can be drawn; and their places along x, their y and their residuals."""
        x = [*zip(*columns)] if self._takes_rows else columns[0]
        residuals, fitted = fit.residuals(x, ys), fit.predict(x) if len(columns) > 1 else []
        if any(map(isinf, residuals + fitted)):
            raise FitError("the fitted values or residuals are past the float range: rescale y")
        blocks = list(
            Points([Source(values, "y") for values in (fitted or columns[0], ys, residuals)])
        )
        if not blocks:
            raise FitError(
                "x and y hold no points to plot: pass the data, and a generator only once"
            )
        for k, (axis, name) in enumerate(
            [("x", "the fit at row #" if fitted else "x[#]"), ("y", "y[#]")]
        ):
            for block in blocks if axis in self.log else ():
                if wrong := block.columns[k].rows_not_positive():
                    raise FitError(
                        f"{name.replace('#', str(block.rows[wrong[0]]))} is not above 0, so a "
                        f"logarithmic axis cannot show it: leave out that point, or drop log="
                    )
        places, heights, errors = ([block.columns[k] for block in blocks] for k in range(3))
        return [row for block in blocks for row in block.rows], places, heights, errors

    def _grid(self, cells: int) -> list[Fraction]:
        """Places that are evenly spaced along the horizontal axis."""
        low, high = extent(self.x)
        if "x" in self.log and high > 2 * low:  # Within a factor of 2, even steps do as well.
            first, last = (log(end.numerator) - log(end.denominator) for end in (low, high))
            bits = [(first + (last - first) * k / cells) / log(2) for k in range(1, cells)]
            # Each x is 2 to such a power. The whole part is kept exact, so it cannot overflow.
            return [low, *[Fraction(2 ** (b % 1)) * Fraction(2) ** int(b // 1) for b in bits], high]
        return [low + (high - low) * k / cells for k in range(cells + 1)]

    def _sample(self, fit: Any) -> Samples:
        grid = self._grid(_POLYNOMIAL_CELLS if self._is_polynomial else _CURVE_CELLS)
        xs = [[x] for x in grid] if self._takes_rows else grid
        # The curve is found as its depth below the lowest y, which is the residual of that y.
        # Unlike the curve's own values, these small floats stay distinct when y is far from 0.
        base, top = extent(self.points.values)
        (depths,) = _where_defined(lambda xs: [fit.residuals(xs, [base] * len(xs))], xs, 1)
        edges = _where_defined(fit.mean_band, xs, 2)
        samples = [
            (x, base - Fraction(d), band)
            for x, d, *band in zip(grid, depths, *edges)
            if isfinite(d)
        ]
        finest = (top - base) / _RESOLUTION or inf
        has_band = ulp(float(to_ratio(top))) < finest and all(
            isfinite(edge) for *_, band in samples for edge in band
        )
        return [
            (x, [height, *map(Fraction, band if has_band else [])]) for x, height, band in samples
        ]

    def legend(self) -> list[str]:
        """The measures of fit and the key, in parts between which a line may break."""
        fit = self._analysis
        parts = [f"n = {fit.model.totals.n:,}"]
        try:
            if isfinite(r_squared := fit.r_squared):
                digits = next(
                    (d for d in _R_SQUARED_DIGITS if round(r_squared, d) != 1), _R_SQUARED_DIGITS[0]
                )
                # Adding 0 turns −0.0 into 0.0.
                parts.append(f"R² = {round(r_squared, digits) + 0:.{digits}f}".replace("-", "−"))
            if fit.model.known_sigma and fit.df_resid:
                shown = fit.without_rounding
                test = f"χ² = {shown.chi2:.4g} on {fit.df_resid:,} df, p = {shown.chi2_p_value:.2g}"
                parts.append(test.replace("-", "−"))
        except FitError:  # Totals from a book may lack Σy², or be impossible.
            pass
        notes = {
            "shaded: 95% confidence band": len(self.curve[0][1]) > 1,
            "bars: ±σ": self.points.bars,
            f"hollow: {len(self.hollow):,} left out": self.hollow,
            f"{self._shown:,} points shown": not self.hollow and self._shown != fit.model.totals.n,
            f"not shown: {self._missing:,} with a missing value": self._missing,
        }
        *parts, last = parts + [note for note, holds in notes.items() if holds]
        return [*[f"{part};" for part in parts], last]


def _where_defined(
    evaluate: Callable[[list[Any]], Sequence[list[float]]], xs: list[Any], count: int
) -> Sequence[list[float]]:
    """The `count` columns that `evaluate` gives for the xs, with nan at any x where it fails.

    A user's function need not be defined between the points. Halving the list finds those x.
    """
    try:
        return evaluate(xs)
    except FitError:
        if len(xs) == 1:
            return [[nan]] * count
    half = len(xs) // 2
    first, second = (_where_defined(evaluate, part, count) for part in (xs[:half], xs[half:]))
    return [a + b for a, b in zip(first, second)]


def _label(source: Source, default: str) -> str:
    return source.label if isinstance(source.label, str) and source.label else default


def _floats(values: list[Any], name: str) -> list[float]:
    """The user's values as floats, with nan where one is missing."""
    points = Points([Source(values, name)])
    figures = ((b.rows, [float(Ratio(*r)) for r in b.columns[0].ratios()]) for b in points)
    return for_every_row(points, figures)


def _fractions(columns: list[Column]) -> list[Fraction]:
    return [Fraction(*ratio) for column in columns for ratio in column.ratios()]


def _relative(
    heights: list[Column], residuals: list[Column], bars: list[Fraction]
) -> tuple[str, list[Column], list[Fraction]]:
    """The axis title, residuals and bars for a logarithmic y axis.

    They are made relative to y, so that those of the small points show too.
    """
    ys = _fractions(heights)
    label = "residual / y"
    shares, lengths = (
        [float(to_ratio(value / y)) for value, y in zip(values, ys)]
        for values in (_fractions(residuals), bars)
    )
    if any(map(isinf, shares + lengths)):
        raise FitError("a y is too small beside its error to be drawn: leave it out, or drop log=")
    if max(shares) < 1:  # The fit is then above 0 at every point, so it has a logarithm.
        label, shares = "ln (y / fit)", [-log1p(-share) for share in shares]
    return label, [Column(shares, FLOATS)], [*map(Fraction, lengths)]


def _bar_lengths(rows: list[int], sigmas: list[float]) -> list[Fraction]:
    """The σ of each point that is drawn, with 0 where it is missing; or none if σ is not given."""
    for row in rows if sigmas else ():
        if sigmas[row] <= 0:
            raise sigma_not_positive(row, sigmas[row])
    return [Fraction(sigmas[row] if isfinite(sigmas[row]) else 0) for row in rows] if sigmas else []


def _bars(columns: list[Column], lengths: list[Fraction]) -> list[list[Column]]:
    """The lower ends of the error bars, and the upper ones."""
    if not lengths:
        return []
    pairs = [*zip(_fractions(columns), lengths)]
    ends = [[(y + sign * length).as_integer_ratio() for y, length in pairs] for sign in (-1, 1)]
    return [[Column.from_ratios(ratios, "y")] for ratios in ends]
