"""SVG elements, and the finished picture.

There are no ids and no style sheet, which would clash between the pictures of
one notebook. The picture has its own background, so it reads on any page.
"""

from collections.abc import Iterable
from html import escape
from unicodedata import east_asian_width

from . import Plot

FONT_SIZE = 12
_REPR_WIDTH = 600  # The title in a plot's repr() is cut to this many pixels, or about one line.
INK, GRID, FRAME, POINT, CURVE = "#24292f", "#e8ebef", "#8c959f", "#0b62a8", "#d1490f"


def picture(width: int, height: int, title: str, elements: list[str]) -> Plot:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" class="tex2jax_ignore mathjax_ignore" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" fill="{INK}">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
        *elements,
        "</svg>\n",
    ]
    svg = "\n".join(lines).encode("ascii", "xmlcharrefreplace").decode()
    return Plot(svg, shortened(title, _REPR_WIDTH))


def text(
    x: float, y: float, content: str, anchor: str = "middle", upright: bool = True, style: str = ""
) -> str:
    style += "" if upright else f' transform="rotate(-90 {x:.1f} {y:.1f})"'
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(content)}</text>'


def path(points: Iterable[tuple[float, float]], style: str) -> str:
    return f'<path d="M{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" {style}/>'


def line(points: Iterable[tuple[float, float]], colour: str, width: float = 1) -> str:
    return path(points, f'fill="none" stroke="{colour}" stroke-width="{width}"')


def text_width(content: str) -> float:
    """The width in pixels. It is a generous estimate, since the reader's font is unknown."""
    return FONT_SIZE * sum(map(_character_width, content))


def _character_width(character: str) -> float:
    """As a share of the font size: 1 for the widest letters, and less for capitals and the rest."""
    if character in "MWmw@%…" or east_asian_width(character) in "WF":
        return 1.0
    return 0.8 if character.isupper() else 0.64


def shortened(content: str, width: float) -> str:
    """The text, cut and ended with … if it is wider than this many pixels."""
    if text_width(content) <= width:
        return content
    content = content[: int(width)]  # No character is under a pixel wide, so this cut is safe.
    while content and text_width(content + "…") > width:
        content = content[:-1]
    return content + "…"
