"""How numbers, formulas and users' names are written."""

import decimal
import re
from decimal import Decimal
from fractions import Fraction
from math import inf
from unicodedata import bidirectional

from .._exact.enclosure import Quantity
from .._exact.ratio import Ratio, to_ratio

PLAIN_ORIGIN = 25  # An origin is written without an exponent up to this many digits.
WORKED_DIGITS = 10  # A long number in a worked solution has at least this many digits.
_EXACT_DIGITS = 20  # A whole number of up to this many digits is written in full.
_LONGEST_DECIMAL = 14  # So is a decimal of up to this many characters.
# A number that is known between bounds is cut to this many digits more than are shown. That is
# past either limit above, so the cut changes nothing that is shown.
_SPARE_DIGITS = 15
_LARGEST_NUMERATOR, _LARGEST_DENOMINATOR = 99_999, 9_999  # Longer fractions are hard to read.
FLOAT_DIGITS = 17  # This many digits give back any float.
_MOST_ZEROS = 5  # A value ± error that would begin or end with this many gets an exponent.
_SMALLEST_PLAIN = -5  # A number below 1e-5 gets an exponent.

_SUPERSCRIPTS, _SUBSCRIPTS, _DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉", "0123456789"
_FACTOR = f"[wxyXY][{_SUBSCRIPTS}]*[{_SUPERSCRIPTS}]*"
_UNSAFE = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ASCII = str.maketrans(
    {"−": "-", "·": "*", "√": "sqrt", "←": "<-", "…": "...", "⋮": ":", "Σ": "sum", "ȳ": "mean y"}
    | {"σ": "sigma", "χ": "chi"}
    | dict(zip(_SUPERSCRIPTS + _SUBSCRIPTS, _DIGITS * 2))
)


def superscript(power: int) -> str:
    return "" if power == 1 else str(power).translate(str.maketrans(_DIGITS, _SUPERSCRIPTS))


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans(_DIGITS, _SUBSCRIPTS))


def to_ascii(formula: str) -> str:
    """Rewrite one of lsfit's formulas in ASCII, for any terminal: Σx²y becomes sum(x^2*y)."""
    formula = re.sub(f"Σ((?:{_FACTOR})+)", r"Σ(\1)", formula)
    formula = re.sub(
        f"(?<![A-Za-z])(?:{_FACTOR})+(?![A-Za-z])",
        lambda product: "*".join(re.findall(_FACTOR, product[0])),
        formula,
    )
    return re.sub(f"[{_SUPERSCRIPTS}]+", r"^\g<0>", formula).translate(_ASCII)


def visible(text: str) -> str:
    """A user's text, with escapes for the characters that could break the page around it.

    Those are control characters, line breaks, what XML forbids, and the codes that set the
    direction of the text after them. Everything else is kept, in any script.
    """
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def isolated(text: str) -> str:
    """Text for HTML or SVG that cannot reorder its neighbours, as right-to-left letters would."""
    if any(bidirectional(c) in ("R", "AL", "AN") for c in text):
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text


def context(digits: int) -> decimal.Context:
    """Decimal arithmetic to this many digits, at any size, whatever the caller's context is."""
    return decimal.Context(
        digits, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, traps=[]
    )


def to_decimal(value: Quantity | Fraction, digits: int) -> Decimal:
    """The value, correctly rounded to this many significant digits."""

    def rounded(exact: Ratio | Fraction) -> Decimal:
        # Dividing the integers first is far quicker than converting both to decimals. The quotient
        # gets three digits to spare, as its size is only estimated, at log₁₀2 = 0.30103 digits for
        # each bit. `places` is the number of decimal places that it is worked to.
        top, bottom = abs(exact.numerator), exact.denominator
        places = digits + 3 + (bottom.bit_length() - top.bit_length()) * 30103 // 100_000
        quotient, rest = divmod(top * 10 ** max(places, 0), bottom * 10 ** max(-places, 0))
        longer = 10 * quotient + (rest > 0)  # A last digit of 1 marks a remainder, to break ties.
        return context(digits).scaleb(-longer if exact.numerator < 0 else longer, -places - 1)

    return rounded(value) if isinstance(value, Fraction) else value.settle(rounded)


def printable(value: Quantity, digits: int) -> Ratio:
    """The value as a Ratio. One known only between bounds keeps more digits than are shown.

    If such a value is too small for a float it is taken as 0, since proving it 0 can be slow.
    """
    if isinstance(value, Ratio):
        return value
    return to_ratio(to_decimal(value, digits + _SPARE_DIGITS) if float(value) else 0.0)


def _equals(value: Ratio, short: Decimal | Fraction) -> bool:
    return not value - to_ratio(short)


def decimal_text(value: Decimal, plain_digits: int = 16) -> str:
    """The value without trailing zeros, with an exponent if it is tiny or past `plain_digits`."""
    if not value:
        return "0"
    value = context(len(value.as_tuple().digits)).normalize(value)
    return format(
        value, "f" if _SMALLEST_PLAIN <= value.adjusted() < plain_digits else "e"
    ).replace("e+", "e")


def short_fraction(value: Ratio) -> str | None:
    """The value as a fraction such as 19/15, if it is not whole and that is short."""
    candidate = Fraction(to_decimal(value, _EXACT_DIGITS)).limit_denominator(_LARGEST_DENOMINATOR)
    is_short = candidate.denominator > 1 and abs(candidate.numerator) <= _LARGEST_NUMERATOR
    return str(candidate) if is_short and _equals(value, candidate) else None


def _in_full(value: Ratio) -> str | None:
    """The value as a decimal, if that is exact and short."""
    digits = to_decimal(value, _EXACT_DIGITS)
    text = decimal_text(digits, _EXACT_DIGITS)
    is_long = "." in text and len(text) > _LONGEST_DECIMAL
    return text if _equals(value, digits) and not is_long else None


def decimal_form(value: Ratio, digits: int) -> str:
    """A decimal for working by hand: exact if that is short, and otherwise to this many digits."""
    return _in_full(value) or decimal_text(to_decimal(value, digits), digits)


def number(value: Ratio, digits: int = WORKED_DIGITS) -> str:
    """The same, but a short fraction comes before a rounded decimal."""
    text = _in_full(value) or short_fraction(value) or decimal_form(value, digits)
    return text.replace("-", "−")


def with_error(alone: str, value: float, error: float) -> str:
    """The error to two digits, and the value to the same place; or, with no error, `alone`."""
    if not (0 < error < inf and abs(value) < inf):
        return alone
    place = int(f"{error:.1e}".partition("e")[2]) - 1  # The error's last digit is worth 10^place.
    power = int(f"{max(abs(value), error):e}".partition("e")[2])
    if power > -_MOST_ZEROS and place < _MOST_ZEROS:
        return " ± ".join(f"{round(v, -place) + 0:.{max(-place, 0)}f}" for v in (value, error))
    scaled = [
        f"{Decimal(v).scaleb(-power, context(FLOAT_DIGITS)):.{max(power - place, 0)}f}"
        for v in (value, error)
    ]
    return f"({' ± '.join(scaled)})e{power}"
