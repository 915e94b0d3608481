"""The picture of a fit: points, curve and confidence band above, residuals below."""

from collections.abc import Iterable
from fractions import Fraction

from .._exact.column import Block, Column
from .._exact.ratio import UNDEFINED
from .._input.numbers import shown
from ..errors import FitError
from ..results.evaluation import evaluate
from ..results.figures import Figures
from . import Plot, svg
from .axis import Axis, extent
from .equation import equation_of
from .notation import shortened, to_decimal, visible

_WIDTH, _RIGHT = 680, 650
_MAIN_HEIGHT, _GAP, _RESIDUAL_HEIGHT = 290, 18, 110
_LINE_HEIGHT, _MOST_LINES = 17, 6
_MOST_MARKS = 6000  # in a panel
_SAMPLES = 160  # of the curve
_ROW = 4096  # a mark is one int: its half-pixel x times this, plus its half-pixel y

Curve = list[tuple[Fraction, list[Fraction]]]  # x, then f(x) and, if defined, the band's ends


def plot(fit: Figures, points: Iterable[Block], x_label: object, y_label: object) -> Plot:
    several = len(fit.names) > 1
    x_title = _title(x_label, "x_label", "fitted" if several else fit.names[0])
    y_title = _title(y_label, "y_label", "observed" if several else "y")
    across, up, residuals = _read(fit, points)
    low, high = extent(across)
    curve = [(low, [low]), (high, [high])] if several else _curve(fit, low, high)
    has_band = len(curve[0][1]) > 1

    equation = equation_of(fit)
    heading = _wrapped(equation.typeset_parts())
    top = 24 + _LINE_HEIGHT * (len(heading) + 1)
    middle = top + _MAIN_HEIGHT
    bottom = middle + _GAP + _RESIDUAL_HEIGHT
    y_axis = Axis(*_with_room_for(curve, *extent(up)), middle, top, 8)
    largest = max(map(abs, extent(residuals)))
    residual_axis = Axis(-largest, largest, bottom, middle + _GAP, 5)
    labels = [label for axis in (y_axis, residual_axis) for _, label in axis.ticks()]
    x_axis = _x_axis(low, high, 38 + int(max(map(svg.text_width, labels))))

    legend = f"n = {fit.n:,}" + ("; shaded: 95% confidence band" if has_band else "")
    elements = [
        svg.text(20, 24 + _LINE_HEIGHT * k, line, "start")
        for k, line in enumerate([*heading, legend])
    ]
    columns = [x_axis.half_pixels(column) for column in across]
    elements += _panel(x_axis, y_axis, y_title, columns, up, curve)
    zero = [(end, [Fraction(0)]) for end in (x_axis.low, x_axis.high)]
    elements += _panel(x_axis, residual_axis, "residual", columns, residuals, zero)
    elements += [svg.text(pixel, bottom + 17, label) for pixel, label in x_axis.ticks()]
    elements.append(svg.text((x_axis.start + _RIGHT) / 2, bottom + 38, _titled(x_axis, x_title)))
    return svg.picture(_WIDTH, bottom + 52, equation.code(), elements)


def _title(label: object, name: str, default: str) -> str:
    if label is not None and not isinstance(label, str):
        raise TypeError(f"{name} is {shown(label)}: pass a str")
    return visible(default if label is None else label)


def _read(fit: Figures, points: Iterable[Block]) -> tuple[list[Column], list[Column], list[Column]]:
    """Blocks of the horizontal values, of y and of the residuals, without missing points."""
    across, up, residuals = [], [], []
    for _, _, columns in points:
        across.append(_evaluated(fit, columns[:-1]) if len(columns) > 2 else columns[0])
        up.append(columns[-1])
        residuals.append(_evaluated(fit, columns))
    if not up:
        raise FitError("x and y hold no points to plot: pass the data, and a generator only once")
    return across, up, residuals


def _evaluated(fit: Figures, columns: list[Column]) -> Column:
    column = Column.of(evaluate(fit._solution, fit._model.size, columns))
    if column is None:
        raise FitError("the fitted values or residuals are past the float range: rescale y")
    return column


def _curve(fit: Figures, low: Fraction, high: Fraction) -> Curve:
    try:
        t = fit._critical_t("0.95")
        reach = t * t * fit._s2.roughly()
    except FitError:  # totals without Σy², or impossible ones
        reach = UNDEFINED
    curve = []
    for k in range(_SAMPLES + 1):
        x = low + (high - low) * k / _SAMPLES
        terms = fit._model.totals.terms.at([x.as_integer_ratio()], fit._model.size)
        centre = Fraction(
            to_decimal(fit._solution.value(*terms).roughly(), 120)
        )  # the exact one can be very long
        heights = [centre]
        if reach.denominator:
            half = Fraction(to_decimal(shortened(reach * fit._solution.leverage(*terms)).root(), 8))
            heights += [centre - half, centre + half]
        curve.append((x, heights))
    return curve


def _with_room_for(curve: Curve, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
    """Widen the range of y for the curve and band, but not so far as to squash the points."""
    heights = [height for _, heights in curve for height in heights]
    lowest, highest = min(low, *heights), max(high, *heights)
    room = (high - low) / 2 or highest - lowest
    return max(lowest, low - room), min(highest, high + room)


def _x_axis(low: Fraction, high: Fraction, left: int) -> Axis:
    """The axis with the most ticks whose labels stay apart."""
    for ticks in range(10, 2, -1):
        axis = Axis(low, high, left, _RIGHT, ticks)
        if (max(svg.text_width(label) for _, label in axis.ticks()) + 8) * ticks < _RIGHT - left:
            break
    return axis


def _titled(axis: Axis, title: str) -> str:
    length = abs(axis.end - axis.start)
    note = svg.shortened(axis.origin_note(), length - 30)
    return svg.shortened(title, length - svg.text_width(note)) + note


def _wrapped(parts: list[str]) -> list[str]:
    width = _WIDTH - 40
    lines = [parts[0]]
    for part in parts[1:]:
        if svg.text_width(f"{lines[-1]} {part}") <= width or len(lines) == _MOST_LINES:
            lines[-1] += " " + part
        else:
            lines.append(part)
    return [svg.shortened(line, width) for line in lines]


def _panel(
    x_axis: Axis, y_axis: Axis, title: str, xs: list[list[int]], ys: list[Column], curve: Curve
) -> list[str]:
    left, right, top, bottom = x_axis.start, x_axis.end, y_axis.end, y_axis.start
    elements = [svg.line([(x, top), (x, bottom)], svg.GRID) for x, _ in x_axis.ticks()]
    for y, label in y_axis.ticks():
        elements.append(svg.line([(left, y), (right, y)], svg.GRID))
        elements.append(svg.text(left - 6, y + 4, label, "end"))
    elements.append(svg.text(20, (top + bottom) / 2, _titled(y_axis, title), upright=False))

    width, height = right - left, bottom - top
    box = f'x="{left}" y="{top}" width="{width}" height="{height}"'
    elements.append(f'<svg {box} viewBox="{left} {top} {width} {height}">')  # this clips
    centre, *band = zip(*[[(x_axis.pixel(x), y_axis.pixel(h)) for h in hs] for x, hs in curve])
    if band:
        outline = [*band[0], *reversed(band[1])]
        elements.append(svg.path(outline, f'fill="{svg.CURVE}" fill-opacity=".18"'))
    elements += [_marks(xs, ys, y_axis), svg.line(centre, svg.CURVE, 1.6), "</svg>"]
    elements.append(f'<rect {box} fill="none" stroke="{svg.FRAME}"/>')
    return elements


def _marks(xs: list[list[int]], ys: list[Column], y_axis: Axis) -> str:
    """The points, thinned to one per cell of a grid. A lone point has a cell to itself."""
    places: set[int] = set()
    for block, column in zip(xs, ys):
        places.update([x * _ROW + y for x, y in zip(block, y_axis.half_pixels(column))])
    marks, cell = list(places), 2
    while len(marks) > _MOST_MARKS:
        cell += 2
        marks = list({(p // _ROW // cell, p % _ROW // cell): p for p in places}.values())
    dots = "".join(f"M{mark // _ROW} {mark % _ROW}h0" for mark in sorted(marks))
    size = 13 if len(marks) < 200 else max(8, cell + 2)
    return (
        f'<path d="{dots}" transform="scale(.5)" stroke="{svg.POINT}" stroke-width="{size}" '
        'stroke-linecap="round" stroke-opacity=".8"/>'
    )
