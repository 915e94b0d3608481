"""The picture of a fit: points, curve and confidence band above, residuals below."""

from fractions import Fraction

from .._exact.column import Column
from .._input.numbers import shown
from . import Plot, svg
from .axis import Axis, LogAxis, extent
from .equation import Equation
from .notation import isolated, visible
from .scene import Layer, Scene

# The layout, in pixels.
_WIDTH = 680
_MARGIN = 20  # The heading and the titles of the y axes start this far from the left edge.
_RIGHT = 650  # Both panels end here.
_MAIN_HEIGHT, _GAP, _RESIDUAL_HEIGHT = 290, 18, 110
_LINE_HEIGHT, _TITLE_HEIGHT, _TITLE_FONT = 17, 24, 15
_Y_TITLE_WIDTH = 38  # The labels of the y axes need this much room besides their own width.
# The title of the x axis, and the picture's end, lie this far below the lower panel.
_X_TITLE_DROP, _FOOT = 38, 52
_LABEL_GAP = 8  # Neighbouring labels on the x axis stay this far apart.

_MOST_LINES = 6  # The equation may take this many lines.
# Each axis has at most about this many ticks. The x axis takes the most whose labels stay apart.
_Y_TICKS, _RESIDUAL_TICKS, _X_TICKS = 8, 5, range(10, 2, -1)
_MOST_MARKS, _MOST_BARS = 6000, 1000  # More in one panel would only make the file larger.
_FEW_MARKS = 200  # Fewer points than this are drawn large.

# Points are drawn in half pixels, as whole numbers keep the file short. These are diameters.
_LARGE_DOT, _SMALL_DOT, _RING, _HOLE = 13, 8, 15, 10
_ROW = 4096  # A mark is stored as one int, x·_ROW + y, so this must exceed any y.


def plot(scene: Scene, equation: Equation, x_label: object, y_label: object, title: object) -> Plot:
    x_title = _text(x_label, "x_label", scene.x_label)
    y_title = _text(y_label, "y_label", scene.y_label)
    name = _text(title, "title", "")
    *parts, last = scene.legend()
    legend = [*[f"{part};" for part in parts], last]
    elements, top = _heading(name, [*_wrapped(equation.typeset_parts()), *_wrapped(legend)])

    middle = top + _MAIN_HEIGHT
    bottom = middle + _GAP + _RESIDUAL_HEIGHT
    x_kind, y_kind = (LogAxis if letter in scene.log else Axis for letter in "xy")
    y_axis = y_kind(*_y_range(scene), middle, top, _Y_TICKS)
    largest = max(map(abs, scene.residuals.extent()))
    residual_axis = Axis(-largest, largest, bottom, middle + _GAP, _RESIDUAL_TICKS)
    labels = [label for axis in (y_axis, residual_axis) for _, label in axis.ticks()]
    left = _Y_TITLE_WIDTH + int(max(map(svg.text_width, labels)))
    x_axis = _x_axis(x_kind, *extent(scene.x), left, equation.x_origin)

    xs = _half_pixels(x_axis, scene.x)
    zero = [[(x, residual_axis.pixel(Fraction(0))) for x in (x_axis.start, x_axis.end)]]
    curves = zip(*[[(x_axis.pixel(x), y_axis.pixel(h)) for h in hs] for x, hs in scene.curve])
    for axis, label, layer, lines in [
        (y_axis, y_title, scene.points, [*map(list, curves)]),
        (residual_axis, scene.residual_label, scene.residuals, zero),
    ]:
        elements += _panel(x_axis, axis, label, lines, _drawn(xs, layer, scene.hollow, axis))
    elements += [svg.text(pixel, bottom + _LINE_HEIGHT, label) for pixel, label in x_axis.ticks()]
    centre = (x_axis.start + _RIGHT) / 2
    elements.append(svg.text(centre, bottom + _X_TITLE_DROP, _titled(x_axis, x_title)))
    return svg.picture(_WIDTH, bottom + _FOOT, name or equation.code(), elements)


def _text(given: object, name: str, default: str) -> str:
    if given is not None and not isinstance(given, str):
        raise TypeError(f"{name} is {shown(given)}: pass a str")
    return visible(default if given is None else given)


def _heading(title: str, lines: list[str]) -> tuple[list[str], int]:
    """The text above the panels, and the pixel where they begin."""
    elements, y = [], _TITLE_HEIGHT
    if title:
        # A title is larger and bolder than other text, so only about 78% as much of it fits.
        room = (_WIDTH - 2 * _MARGIN) * 0.78
        short, style = (
            isolated(svg.shortened(title, room)),
            f' font-size="{_TITLE_FONT}" font-weight="bold"',
        )
        elements.append(svg.text(_MARGIN, svg.FONT_SIZE + _TITLE_FONT, short, "start", style=style))
        y += _TITLE_HEIGHT
    for k, line in enumerate(lines):
        elements.append(svg.text(_MARGIN, y + _LINE_HEIGHT * k, line, "start"))
    return elements, y + _LINE_HEIGHT * len(lines)


def _y_range(scene: Scene) -> tuple[Fraction, Fraction]:
    """The range of the points, widened for the curve and its band, but not enough to squash them.

    A linear axis may grow by half its length each way, and a logarithmic one by a factor of two.
    """
    low, high = scene.points.extent()
    heights = [height for _, heights in scene.curve for height in heights]
    lowest, highest = min(low, *heights), max(high, *heights)
    if "y" in scene.log:  # `low` counts error bars, which may reach 0, so go by the lowest point.
        return max(lowest, extent(scene.points.values)[0] / 2), min(highest, high * 2)
    room = (high - low) / 2 or highest - lowest
    return max(lowest, low - room), min(highest, high + room)


def _x_axis(kind: type[Axis], low: Fraction, high: Fraction, left: int, origin: Fraction) -> Axis:
    """The axis with the most ticks whose labels stay apart."""
    for ticks in _X_TICKS:
        axis = kind(low, high, left, _RIGHT, ticks, origin)
        widest = max(svg.text_width(label) for _, label in axis.ticks())
        if (widest + _LABEL_GAP) * ticks < _RIGHT - left:
            break
    return axis


def _titled(axis: Axis, title: str) -> str:
    """The axis's title and its origin, cut to the axis's length."""
    length = abs(axis.end - axis.start)
    note = svg.shortened(axis.origin_note(), length - 30)  # 30 pixels hold a few letters of title.
    return isolated(svg.shortened(title, length - svg.text_width(note))) + note


def _wrapped(parts: list[str]) -> list[str]:
    """The parts joined into lines that fit the picture."""
    width = _WIDTH - 2 * _MARGIN
    lines = [parts[0]]
    for part in parts[1:]:
        if svg.text_width(f"{lines[-1]} {part}") <= width or len(lines) == _MOST_LINES:
            lines[-1] += " " + part
        else:
            lines.append(part)
    return [svg.shortened(line, width) for line in lines]


def _panel(
    x_axis: Axis, y_axis: Axis, title: str, lines: list[list[tuple[float, float]]], marks: list[str]
) -> list[str]:
    """A frame with its grid and labels. `lines` are the curve and any edges of its band."""
    left, right, top, bottom = x_axis.start, x_axis.end, y_axis.end, y_axis.start
    elements = [svg.line([(x, top), (x, bottom)], svg.GRID) for x, _ in x_axis.ticks()]
    for y, label in y_axis.ticks():
        elements.append(svg.line([(left, y), (right, y)], svg.GRID))
        # The label stands 6 pixels clear of the frame, and 4 lower so as to centre on its line.
        elements.append(svg.text(left - 6, y + 4, label, "end"))
    elements.append(svg.text(_MARGIN, (top + bottom) / 2, _titled(y_axis, title), upright=False))

    width, height = right - left, bottom - top
    box = f'x="{left}" y="{top}" width="{width}" height="{height}"'
    # A nested picture clips whatever runs out of the frame.
    elements.append(f'<svg {box} viewBox="{left} {top} {width} {height}">')
    centre, *band = lines
    if band:
        outline = [*band[0], *reversed(band[1])]
        elements.append(svg.path(outline, f'fill="{svg.CURVE}" fill-opacity=".18"'))
    elements += [*marks, svg.line(centre, svg.CURVE, 1.6), "</svg>"]
    elements.append(f'<rect {box} fill="none" stroke="{svg.FRAME}"/>')
    return elements


def _half_pixels(axis: Axis, columns: list[Column]) -> list[int]:
    return [pixel for column in columns for pixel in axis.half_pixels(column)]


def _drawn(xs: list[int], layer: Layer, hollow: set[int], axis: Axis) -> list[str]:
    """The SVG of the error bars, the points and the hollow points. `xs` is in half pixels."""
    ys = _half_pixels(axis, layer.values)
    elements = []
    if layer.bars:
        ends = [_half_pixels(axis, column) for column in layer.bars]
        bars = sorted({bar for bar in zip(xs, *ends) if bar[1] != bar[2]})
        # Each bar is an upright line with a cap, 10 half pixels wide, at either end.
        steps = [
            f"M{x - 5} {a}h10m-5 0V{b}m-5 0h10" for x, a, b in bars[:: len(bars) // _MOST_BARS + 1]
        ]
        elements.append(_strokes("".join(steps), svg.POINT, 2, 'class="bars" fill="none"'))
    places = [x * _ROW + y for x, y in zip(xs, ys)]
    dots, size = _dots({place for k, place in enumerate(places) if k not in hollow})
    elements.append(_strokes(dots, svg.POINT, size, 'stroke-opacity=".8"'))
    if hollow:
        dots, _ = _dots({places[k] for k in hollow})
        elements += [
            _strokes(dots, svg.INK, _RING, 'class="dropped"'),
            _strokes(dots, "#fff", _HOLE, ""),
        ]
    return elements


def _dots(places: set[int]) -> tuple[str, int]:
    """The path of the dots, and their diameter.

    If there are too many, one dot stands for all in a cell of a grid, so a lone point still shows.
    """
    marks, cell = list(places), 2  # A cell grows by a whole pixel, or 2 halves, at a time.
    while len(marks) > _MOST_MARKS:
        cell += 2
        marks = list({(p // _ROW // cell, p % _ROW // cell): p for p in places}.values())
    dots = "".join(f"M{mark // _ROW} {mark % _ROW}h0" for mark in sorted(marks))
    return dots, _LARGE_DOT if len(marks) < _FEW_MARKS else max(_SMALL_DOT, cell + 2)


def _strokes(path: str, colour: str, width: int, style: str) -> str:
    return (
        f'<path d="{path}" transform="scale(.5)" stroke="{colour}" stroke-width="{width}" '
        f'stroke-linecap="round" {style}/>'
    )
