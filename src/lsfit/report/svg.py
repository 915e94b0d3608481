"""SVG elements, and the finished picture.

There are no ids and no style sheet, which would clash between the pictures of
one notebook. The picture has its own background, so it reads on any page.
"""

from collections.abc import Iterable
from html import escape
from unicodedata import east_asian_width

from . import Plot

FONT_SIZE = 12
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
    return Plot(svg, shortened(title, 600))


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
    """A generous estimate, since the reader's font is unknown."""
    return FONT_SIZE * sum(
        1.0 if c in "MWmw@%…" or east_asian_width(c) in "WF" else 0.8 if c.isupper() else 0.64
        for c in content
    )


def shortened(content: str, width: float) -> str:
    if text_width(content) <= width:
        return content
    content = content[: int(width)]
    while content and text_width(content + "…") > width:
        content = content[:-1]
    return content + "…"
