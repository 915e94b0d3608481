"""SVG elements, and the finished picture.

There are no ids and no style sheet, which would clash between the pictures of
one notebook. The picture has its own background, so it reads on any page.
"""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from os import PathLike
from pathlib import Path
from unicodedata import east_asian_width

from ..errors import FitError
from .notation import printable

FONT_SIZE = 12
INK, GRID, FRAME, POINT, CURVE = "#24292f", "#e8ebef", "#8c959f", "#0b62a8", "#d1490f"


class Plot:
    """A self-contained SVG picture. `str()` gives its text, and a notebook shows it."""

    def __init__(self, width: int, height: int, title: str, elements: list[str]) -> None:
        text = "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" role="img" class="tex2jax_ignore mathjax_ignore" '
                f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" fill="{INK}">',
                f"<title>{escape(title)}</title>",
                f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
                *elements,
                "</svg>\n",
            ]
        )
        self._svg = text.encode("ascii", "xmlcharrefreplace").decode()
        self._title = title

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture to a file whose name ends in .svg.

        >>> import lsfit, pathlib, tempfile
        >>> x, y = [1, 2, 3], [2, 4, 5]
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     lsfit.fit_line(x, y).plot(x, y).save(pathlib.Path(folder, "fit.svg"))
        ...     pathlib.Path(folder, "fit.svg").read_text()[:4]
        '<svg'
        """
        file = Path(path)
        if file.suffix.lower() not in (".svg", ""):
            raise FitError(f"path is {str(path)!r}, but a plot is SVG: end its name in .svg")
        file.write_text(self._svg, encoding="ascii")

    def __str__(self) -> str:
        return self._svg

    def __repr__(self) -> str:
        return printable(f"<Plot of {shortened(self._title, 600)}; see it with .save('fit.svg')>")

    def _repr_svg_(self) -> str:
        return self._svg


def text(x: float, y: float, content: str, anchor: str = "middle", upright: bool = True) -> str:
    turn = "" if upright else f' transform="rotate(-90 {x:.1f} {y:.1f})"'
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{turn}>{escape(content)}</text>'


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
