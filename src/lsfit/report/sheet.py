"""A page of working, whose numbers have enough digits for each line to be typed in as printed."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, log, prod

from .._exact.enclosure import Quantity
from .._exact.ratio import ONE, ZERO, Ratio, ln, to_ratio
from . import Document
from .notation import WORKED_DIGITS, decimal_form, number, printable, short_fraction, to_ascii
from .page import Page

_TOLERANCE = Ratio(1, 10**4)  # the relative error of a line that is typed in
_MOST_DIGITS = 40  # More would be of no use to anyone who works by hand.
_FIRST_ROWS, _LAST_ROWS = 12, 3  # A long table shows only these, with the count of the rest.


def worked_out(write: Callable[["Sheet"], None]) -> Document:
    """What `write` writes, with the digits raised until every line that it checks holds."""
    digits = WORKED_DIGITS
    while True:
        write(sheet := Sheet(digits))
        if sheet.digits_needed > digits == _MOST_DIGITS:
            sheet.lines(
                f"Some lines cancel so much that {digits} digits are too few to check them."
            )
        if digits in (sheet.digits_needed, _MOST_DIGITS):
            return sheet.document()
        digits = min(sheet.digits_needed, _MOST_DIGITS)


class Sheet(Page):
    """Every long number on it has the same digits, so that it looks the same in each step."""

    def __init__(self, digits: int) -> None:
        super().__init__()
        self.digits = self.digits_needed = digits

    def exact(self, value: Quantity) -> Ratio:
        return printable(value, self.digits)

    def number(self, value: Ratio) -> str:
        return number(value, self.digits)

    def decimal(self, value: Ratio) -> str:
        """A number, but never as a fraction."""
        return decimal_form(value, self.digits).replace("-", "−")

    def as_decimal(self, value: Ratio) -> Decimal:
        return Decimal(decimal_form(value, self.digits))

    def operand(self, value: Ratio) -> str:
        return bracketed(self.number(value))

    def result(self, value: Ratio) -> str:
        """A number as a decimal, after its fraction if that is short."""
        fraction = short_fraction(value)
        return f"{fraction} = ".replace("-", "−") * bool(fraction) + self.decimal(value)

    def check(self, result: Ratio, *products: Sequence[Ratio], as_decimals: bool = False) -> None:
        """Ask for more digits if these products, as printed, would not add up to the result."""
        if not result:
            return  # No number of digits would give a 0 exactly.
        size = sum([abs(prod(p, start=ONE)) for p in products], ZERO)
        if size < abs(result) * _TOLERANCE * 10 ** (self.digits - 1):
            return  # Rounding two factors cannot move a product by enough.
        show = self.decimal if as_decimals else self.number

        def typed(value: Ratio) -> Ratio:
            return to_ratio(Fraction(show(value).replace("−", "-")))

        gaps = [prod(map(typed, p), start=ONE) - prod(p, start=ONE) for p in products]
        excess = abs(sum(gaps, ZERO) / result) / _TOLERANCE
        if excess > 1:
            needed = self.digits + ceil(ln(excess) / log(10)) + 1
            self.digits_needed = max(self.digits_needed, needed)

    def formula(self, name: str, *steps: str) -> None:
        indent = " " * len(to_ascii(name))
        self.lines(*[f"{indent if k else name} = {step}" for k, step in enumerate(steps)])

    def table_of_points(
        self, header: list[str], count: int, cells: Callable[[int], list[str]], totals: list[str]
    ) -> None:
        """A row of cells for each point, less the middle ones if they are many; then any totals."""
        hidden = count - _FIRST_ROWS - _LAST_ROWS
        is_cut = hidden > 1  # Hiding a single row would save no space.
        shown = [*range(_FIRST_ROWS), *range(count - _LAST_ROWS, count)] if is_cut else range(count)
        rows = [["", *cells(k)] for k in shown]
        if is_cut:
            rows.insert(_FIRST_ROWS, [f"({hidden:,} more)", *"⋮" * len(header)])
        last = [["total", *[""] * (len(header) - len(totals)), *totals]] * bool(totals)
        self.table([["", *header], *rows, *last])


def bracketed(text: str) -> str:
    """A number, in brackets if it is negative or a fraction, to stand beside an operator."""
    return f"({text})" if "/" in text or text.startswith("−") else text
