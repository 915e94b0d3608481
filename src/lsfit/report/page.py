"""Headings, lines and tables that print as text and show in a notebook as HTML."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from . import Document
from .notation import isolated, to_ascii, visible


class Text(NamedTuple):
    """Text in its two final forms: `plain` for a terminal, and `typeset` for HTML or SVG."""

    plain: str
    typeset: str


def verbatim(name: str) -> Text:
    """A user's text, whose symbols must not be rewritten in ASCII as those of a formula are."""
    return Text(visible(name), isolated(visible(name)))


Cell = str | Text  # A str is lsfit's own typeset text, and its plain form is made by `to_ascii`.


def _forms(cell: Cell) -> Text:
    return cell if isinstance(cell, Text) else Text(to_ascii(cell), cell)


class Page:
    """Collects headings, lines and tables, as text and as HTML, and makes a Document of them."""

    def __init__(self) -> None:
        self._blocks: list[Text] = []

    def heading(self, title: str) -> None:
        self._blocks.append(Text(to_ascii(title), f"<h4>{escape(title)}</h4>"))

    def lines(self, *lines: Cell) -> None:
        if not lines:
            return
        forms = [_forms(line) for line in lines]
        html = "<br>".join(escape(line.typeset) for line in forms)
        text = "\n".join(line.plain for line in forms)
        self._blocks.append(Text(text, f'<p style="white-space:pre-wrap">{html}</p>'))

    def table(self, rows: Sequence[Sequence[Cell]], *, header: bool = True, left: int = 1) -> None:
        """A table whose first `left` columns are words, and the rest numbers."""
        cells = [[_forms(cell) for cell in row] for row in rows]
        widths = [max(len(cell.plain) for cell in column) for column in zip(*cells)]
        lines, html = [], []
        for i, row in enumerate(cells):
            tag = "th" if header and not i else "td"
            padded, tagged = [], []
            for k, (cell, width) in enumerate(zip(row, widths)):
                padded.append(cell.plain.ljust(width) if k < left else cell.plain.rjust(width))
                style = f"text-align:{'left' if k < left else 'right'};padding:.1em .6em"
                tagged.append(f'<{tag} style="{style}">{escape(cell.typeset)}</{tag}>')
            lines.append("  ".join(padded).rstrip())
            html.append(f"<tr>{''.join(tagged)}</tr>")
        self._blocks.append(
            Text("\n".join(lines), f'<table style="margin:.8em 0">{"".join(html)}</table>')
        )

    def document(self) -> Document:
        text = "\n\n".join(block.plain for block in self._blocks)
        html = "\n".join(block.typeset for block in self._blocks)
        # The classes stop a notebook from reading a name such as "$a$" as LaTeX.
        return Document(text, f'<div class="tex2jax_ignore mathjax_ignore">\n{html}\n</div>')
