"""What a plot shows, in the units of the data: the points, their bars, the curve and its band."""

from collections.abc import Sequence
from fractions import Fraction
from math import isfinite, isinf, log1p
from operator import sub
from typing import Any, NamedTuple

from .._exact.column import FLOATS, Block, Column
from .._exact.ratio import to_ratio
from .._input.columns import Source
from .._input.gathered import for_every_row
from .._input.points import Points
from .._input.sigma import read_sigma, sigma_not_positive
from ..errors import FitError
from ..statistics.analysis import Analysis
from .axis import extent
from .notation import with_error
from .sampling import Samples, as_floats, grid, missed_places, sample

_POLYNOMIAL_CELLS = 160  # A polynomial is drawn as this many straight pieces.
_CURVE_CELLS = 640  # Any other curve may wave, so it gets about one piece for each pixel.
_GENTLE_DEGREE = 3  # Up to this degree, a polynomial cannot wave within one piece.
_R_SQUARED_DIGITS = range(4, 13)  # R² gets the fewest of these that tell it from 1.

# The rows that can be drawn; and their places along x, their y and their residuals.
Placed = tuple[list[int], list[Column], list[Column], list[Column]]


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

    `x_names` name the predictors if the fit takes rows. With several, the horizontal axis has the
    fitted values in place of x. `log` names the axes that are logarithmic. `degree` is None unless
    the curve is a polynomial.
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
        x_names: Sequence[str] = (),
        degree: int | None = None,
    ) -> None:
        model = analysis.model
        self._fit, self._analysis, self.log = fit, analysis, log
        self._takes_rows, self._degree = bool(x_names), degree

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

        rows, self.x, heights, residuals = self._place(columns, ys)
        self._shown, self._missing = len(rows), len(ys) - len(rows)
        self.hollow = {
            k for k, row in enumerate(rows) if has_column and not weights_or_sigmas[row] > 0
        }
        if one_sigma:
            bars = _bar_lengths(rows, [float(one_sigma)] * len(ys))
        else:
            bars = [] if sigma is None else _bar_lengths(rows, weights_or_sigmas)
        self.points = Layer(heights, _bars(heights, bars))
        self.residual_label, self._misses = "residual", residuals
        if "y" in log:
            self.residual_label, residuals, bars = _relative(heights, residuals, bars)
        self.residuals = Layer(residuals, _bars(residuals, bars))

        self.y_label = _label(sources[-1], "observed" if len(columns) > 1 else "y")
        if len(columns) > 1:
            self.x_label = "fitted"
            diagonal = grid(*extent(self.x), _POLYNOMIAL_CELLS if log else 1, "x" in log)
            self.curve: Samples = [(x, [x]) for x in diagonal]
        else:
            self.x_label = _label(xs[0], x_names[0] if x_names else "x")
            self.curve = self._sampled_curve()

    def _sampled_curve(self) -> Samples:
        cells = _CURVE_CELLS if self._degree is None else _POLYNOMIAL_CELLS
        places = grid(*extent(self.x), cells, "x" in self.log)
        ends = extent(self.points.values)
        samples = sample(self._fit, places, self._takes_rows, *ends)
        if self._degree is not None and self._degree <= _GENTLE_DEGREE:
            return samples
        missed = missed_places(samples, self.x, self._fitted_values())
        samples += sample(self._fit, missed, self._takes_rows, *ends)
        # The band is drawn whole or not at all.
        count = min(len(heights) for _, heights in samples)
        return sorted((x, heights[:count]) for x, heights in samples)

    def _fitted_values(self) -> list[float]:
        return [*map(sub, as_floats(self.points.values), as_floats(self._misses))]

    def _place(self, columns: list[list[Any]], ys: list[Any]) -> Placed:
        fit = self._fit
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
        if "x" in self.log:
            _require_positive(blocks, 0, "the fit at row {}" if fitted else "x[{}]")
        if "y" in self.log:
            _require_positive(blocks, 1, "y[{}]")
        places, heights, errors = ([block.columns[k] for block in blocks] for k in range(3))
        return [row for block in blocks for row in block.rows], places, heights, errors

    def legend(self) -> list[str]:
        """A line's coefficients with their errors, the measures of fit, and the key."""
        fit = self._analysis
        parts = [f"n = {fit.model.totals.n:,}"]
        try:
            if self._degree == 1 and not self._takes_rows:
                shown = fit.without_rounding
                rows = zip(("intercept", "slope"), shown.coefficients, shown.coefficient_stderr)
                for name, b, error in rows:
                    parts.insert(0, f"{name} = {with_error(f'{b:g}', b, error)}".replace("-", "−"))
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
        return parts + [note for note, holds in notes.items() if holds]


def _require_positive(blocks: list[Block], column: int, name: str) -> None:
    """Refuse a value that a logarithmic axis cannot show. `name` has a {} for its row."""
    for block in blocks:
        if wrong := block.columns[column].rows_not_positive():
            raise FitError(
                f"{name.format(block.rows[wrong[0]])} is not above 0, so a logarithmic axis "
                f"cannot show it: leave out that point, or drop log="
            )


def _label(source: Source, default: str) -> str:
    return source.label if isinstance(source.label, str) and source.label else default


def _floats(values: list[Any], name: str) -> list[float]:
    """The user's values as floats, with nan where one is missing."""
    points = Points([Source(values, name)])
    parts = [(b.rows, as_floats(b.columns)) for b in points]
    return for_every_row(points, parts)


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
    """The σ of each point that is drawn, with 0 where it is missing."""
    for row in rows:
        if sigmas[row] <= 0:
            raise sigma_not_positive(row, sigmas[row])
    return [Fraction(sigmas[row] if isfinite(sigmas[row]) else 0) for row in rows]


def _bars(columns: list[Column], lengths: list[Fraction]) -> list[list[Column]]:
    """The lower ends of the error bars, and the upper ones."""
    if not lengths:
        return []
    pairs = [*zip(_fractions(columns), lengths)]
    ends = [[(y + sign * length).as_integer_ratio() for y, length in pairs] for sign in (-1, 1)]
    return [[Column.from_ratios(ratios, "y")] for ratios in ends]
