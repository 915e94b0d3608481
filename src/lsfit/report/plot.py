"""The picture of a fit: points, curve and confidence band above, residuals below."""

from fractions import Fraction

from .._exact.column import Column
from .._input.numbers import shown
from . import Plot, svg
from .axis import Axis, extent
from .equation import Equation
from .notation import isolated, visible
from .scene import Layer, Samples, Scene

_WIDTH, _RIGHT = 680, 650
_MAIN_HEIGHT, _GAP, _RESIDUAL_HEIGHT = 290, 18, 110
_LINE_HEIGHT, _MOST_LINES = 17, 6
_MOST_MARKS = 6000  # in a panel
_MOST_BARS = 1000
_ROW = 4096  # a mark is one int: its half-pixel x times this, plus its half-pixel y


def plot(scene: Scene, equation: Equation, x_label: object, y_label: object, title: object) -> Plot:
    x_title = _text(x_label, "x_label", scene.x_label)
    y_title = _text(y_label, "y_label", scene.y_label)
    name = _text(title, "title", "")
    elements, top = _heading(name, [*_wrapped(equation.typeset_parts()), *_wrapped(scene.legend())])

    middle = top + _MAIN_HEIGHT
    bottom = middle + _GAP + _RESIDUAL_HEIGHT
    y_axis = Axis(*_with_room_for(scene.curve, *scene.points.extent()), middle, top, 8)
    largest = max(map(abs, scene.residuals.extent()))
    residual_axis = Axis(-largest, largest, bottom, middle + _GAP, 5)
    labels = [label for axis in (y_axis, residual_axis) for _, label in axis.ticks()]
    left = 38 + int(max(map(svg.text_width, labels)))
    x_axis = _x_axis(*extent(scene.across), left, equation.x_origin)

    xs = _half_pixels(x_axis, scene.across)
    zero = [(end, [Fraction(0)]) for end in (x_axis.low, x_axis.high)]
    for axis, label, layer, curve in [
        (y_axis, y_title, scene.points, scene.curve),
        (residual_axis, "residual", scene.residuals, zero),
    ]:
        elements += _panel(x_axis, axis, label, curve, _drawn(xs, layer, scene.hollow, axis))
    elements += [svg.text(pixel, bottom + 17, label) for pixel, label in x_axis.ticks()]
    elements.append(svg.text((x_axis.start + _RIGHT) / 2, bottom + 38, _titled(x_axis, x_title)))
    return svg.picture(_WIDTH, bottom + 52, name or equation.code(), elements)


def _text(given: object, name: str, default: str) -> str:
    if given is not None and not isinstance(given, str):
        raise TypeError(f"{name} is {shown(given)}: pass a str")
    return visible(default if given is None else given)


def _heading(title: str, lines: list[str]) -> tuple[list[str], int]:
    """The text above the panels, and the pixel where they begin."""
    elements, y = [], 24
    if title:
        short = isolated(svg.shortened(title, (_WIDTH - 40) * 0.78))
        elements.append(
            svg.text(20, 27, short, "start", style=' font-size="15" font-weight="bold"')
        )
        y += 24
    elements += [svg.text(20, y + _LINE_HEIGHT * k, line, "start") for k, line in enumerate(lines)]
    return elements, y + _LINE_HEIGHT * len(lines)


def _with_room_for(curve: Samples, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
    """Widen the range of y for the curve and band, but not so far as to squash the points."""
    heights = [height for _, heights in curve for height in heights]
    lowest, highest = min(low, *heights), max(high, *heights)
    room = (high - low) / 2 or highest - lowest
    return max(lowest, low - room), min(highest, high + room)


def _x_axis(low: Fraction, high: Fraction, left: int, origin: Fraction) -> Axis:
    """The axis with the most ticks whose labels stay apart."""
    for ticks in range(10, 2, -1):
        axis = Axis(low, high, left, _RIGHT, ticks, origin)
        if (max(svg.text_width(label) for _, label in axis.ticks()) + 8) * ticks < _RIGHT - left:
            break
    return axis


def _titled(axis: Axis, title: str) -> str:
    length = abs(axis.end - axis.start)
    note = svg.shortened(axis.origin_note(), length - 30)
    return isolated(svg.shortened(title, length - svg.text_width(note))) + note


def _wrapped(parts: list[str]) -> list[str]:
    width = _WIDTH - 40
    lines = [parts[0]]
    for part in parts[1:]:
        if svg.text_width(f"{lines[-1]} {part}") <= width or len(lines) == _MOST_LINES:
            lines[-1] += " " + part
        else:
            lines.append(part)
    return [svg.shortened(line, width) for line in lines]


def _panel(x_axis: Axis, y_axis: Axis, title: str, curve: Samples, marks: list[str]) -> list[str]:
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
    elements += [*marks, svg.line(centre, svg.CURVE, 1.6), "</svg>"]
    elements.append(f'<rect {box} fill="none" stroke="{svg.FRAME}"/>')
    return elements


def _half_pixels(axis: Axis, columns: list[Column]) -> list[int]:
    return [pixel for column in columns for pixel in axis.half_pixels(column)]


def _drawn(xs: list[int], layer: Layer, hollow: set[int], axis: Axis) -> list[str]:
    """The error bars, the points, and the hollow points. They count in half pixels."""
    ys = _half_pixels(axis, layer.values)
    elements = []
    if layer.bars:
        ends = [_half_pixels(axis, column) for column in layer.bars]
        bars = sorted({bar for bar in zip(xs, *ends) if bar[1] != bar[2]})
        steps = [
            f"M{x - 5} {a}h10m-5 0V{b}m-5 0h10" for x, a, b in bars[:: len(bars) // _MOST_BARS + 1]
        ]
        elements.append(_strokes("".join(steps), svg.POINT, 2, 'class="bars" fill="none"'))
    places = [x * _ROW + y for x, y in zip(xs, ys)]
    dots, size = _dots({place for k, place in enumerate(places) if k not in hollow})
    elements.append(_strokes(dots, svg.POINT, size, 'stroke-opacity=".8"'))
    if hollow:
        dots, _ = _dots({places[k] for k in hollow})
        elements += [_strokes(dots, svg.INK, 15, 'class="dropped"'), _strokes(dots, "#fff", 10, "")]
    return elements


def _dots(places: set[int]) -> tuple[str, int]:
    """The points, thinned to one per cell of a grid; and their size. A lone one always shows."""
    marks, cell = list(places), 2
    while len(marks) > _MOST_MARKS:
        cell += 2
        marks = list({(p // _ROW // cell, p % _ROW // cell): p for p in places}.values())
    dots = "".join(f"M{mark // _ROW} {mark % _ROW}h0" for mark in sorted(marks))
    return dots, 13 if len(marks) < 200 else max(8, cell + 2)


def _strokes(path: str, colour: str, width: int, style: str) -> str:
    return (
        f'<path d="{path}" transform="scale(.5)" stroke="{colour}" stroke-width="{width}" '
        f'stroke-linecap="round" {style}/>'
    )
