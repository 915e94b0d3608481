"""A fit as text and pictures. This file has the two types that reports return.

    the equation           equation, with its digits and origin from coefficients
    the summary            summary; figures says why one is undefined
    the worked solution    worked, sums_table, scatter, as_typed; sheet chooses its digits
    the plot               scene (its contents and legend), sampling (the curve), axis;
                           plot (the layout), svg
    all of them            page (text and HTML), notation (numbers and names)

Those modules are loaded only on first use, which keeps `import lsfit` quick.
"""

import os

from ..errors import FitError


class Document:
    """A report. `str()` and the prompt give text; a notebook shows HTML."""

    def __init__(self, text: str, html: str) -> None:
        self._text, self._html = text, html

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


class Plot:
    """A self-contained SVG picture. `str()` gives its text, and a notebook shows it."""

    def __init__(self, svg: str, title: str) -> None:
        self._svg, self._title = svg, title

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a file whose name ends in .svg."""
        if os.path.splitext(path)[1].lower() not in (".svg", ""):
            raise FitError(f"path is {str(path)!r}, but a plot is SVG: end its name in .svg")
        with open(path, "w", encoding="ascii") as file:
            file.write(self._svg)

    def __str__(self) -> str:
        return self._svg

    def __repr__(self) -> str:
        return f"<Plot of {self._title}; see it with .save('fit.svg')>"

    def _repr_svg_(self) -> str:
        return self._svg
