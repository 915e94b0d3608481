"""A fit's equation, as code to copy or typeset to read."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from keyword import iskeyword

from ..errors import FitError
from ..solution.model import Model
from ..statistics.analysis import Analysis
from .coefficients import PrintedCoefficients, round_origin
from .notation import PLAIN_ORIGIN, decimal_text, isolated, superscript, visible
from .page import Text


class Equation:
    """An equation to print: `left` = a sum of coefficients times factors like x² or (x − 1990).

    `origins` are the numbers subtracted from each predictor in those factors. If `is_of_x`,
    the one predictor is x itself, so a plot's axis can count from the same origin.
    """

    def __init__(
        self,
        terms: Sequence[tuple[Decimal, Text]],
        origins: Sequence[Decimal],
        spec: str = "",
        left: str = "y",
        comment: str = "",
        is_of_x: bool = True,
    ) -> None:
        self.x_origin = Fraction(origins[0]) if is_of_x and len(origins) == 1 else Fraction(0)
        self.origins, self._left, self._comment = origins, left, comment
        self._terms = [(b < 0, magnitude(b, spec), factor) for b, factor in terms if b]

    def code(self) -> str:
        """The equation as code that Python and R both read, such as y = -0.5 + 2*x**2."""
        terms = [(minus, _product(b, "*", factor.plain)) for minus, b, factor in self._terms]
        return " ".join(self._joined(terms, "-")) + self._comment

    def typeset_parts(self) -> list[str]:
        """The equation for reading, in parts between which a line may break: y = −0.5, + 2x²."""
        terms = []
        for minus, b, (_, factor) in self._terms:
            # No times sign is needed before x or a bracket, unless the number has an exponent.
            touches = "e" not in b and (factor.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹") == "x" or factor[:1] == "(")
            terms.append((minus, _product(b.replace("-", "−"), "" if touches else "·", factor)))
        return self._joined(terms, "−")

    def text(self) -> Text:
        return Text(self.code(), " ".join(self.typeset_parts()))

    def _joined(self, terms: list[tuple[bool, str]], sign: str) -> list[str]:
        (minus, first), *rest = terms or [(False, "0")]
        others = [f"{sign if minus else '+'} {term}" for minus, term in rest]
        return [f"{self._left} = {sign * minus}{first}", *others]


def equation_of(fit: Analysis, spec: str = "", left: str = "y") -> Equation:
    """The equation, with as many digits as it needs, or with those of the format `spec`."""
    model, totals = fit.model, fit.solution.totals
    # A line with a fixed intercept should show that intercept, so it takes no origin.
    degree = model.degree if model.degree > 1 or model.fixed_intercept is None else 0
    origins = [round_origin(totals, x, degree) for x in range(1, len(model.x_names) + 1)]
    printed = PrintedCoefficients(fit.without_rounding.solution, model.size, origins)
    coefficients = printed.full if spec else printed.rounded()
    is_too_fine = not spec and printed.is_beyond_floats(coefficients)
    comment = "  # too fine for floats: evaluate it exactly, or call the fit" * is_too_fine
    return equation_with(model, coefficients, origins, spec, left, comment)


def equation_with(
    model: Model,
    coefficients: Sequence[Decimal],
    origins: Sequence[Decimal] = (),
    spec: str = "",
    left: str = "y",
    comment: str = "",
) -> Equation:
    """The model's equation with these coefficients, which are about zero unless it has origins."""
    formulas = [*(model.basis or ())]
    names = [*map(_bracketed, formulas)] or [*map(quoted, model.x_names)]
    bases = [*map(less_origin, names, origins or repeat(Decimal(0)))]
    factors = [Text("", "")]
    for x, power in model.totals.terms.powers[1 : model.size]:
        plain, typeset = bases[x - 1]
        factors.append(Text(plain + f"**{power}" * (power > 1), typeset + superscript(power)))
    left = next((name for name in (left, "z", "f") if name not in model.x_names), "fit()")
    return Equation([*zip(coefficients, factors)], origins, spec, left, comment, not formulas)


def quoted(name: str) -> str:
    """The name, in backticks as in R if it is not one word or is a Python keyword."""
    if name.isidentifier() and not iskeyword(name):
        return name
    return "`" + visible(name).replace("`", "\\`") + "`"


def _bracketed(formula: str) -> str:
    """The formula, in brackets unless it is a single name or call, so that it can be a factor."""
    is_one_factor = re.fullmatch(r"[^\W\d][\w.]*(\([^()]*\))?", formula) and not iskeyword(formula)
    return formula if is_one_factor and formula == visible(formula) else f"({visible(formula)})"


def less_origin(name: str, origin: Decimal) -> Text:
    """The name with its origin subtracted, such as (x − 1990)."""
    if not origin:
        return Text(name, isolated(name))
    distance = decimal_text(origin.copy_abs(), PLAIN_ORIGIN)
    plain, typeset = ("-", "−") if origin > 0 else ("+", "+")
    return Text(f"({name} {plain} {distance})", f"({isolated(name)} {typeset} {distance})")


def magnitude(coefficient: Decimal, spec: str) -> str:
    """The coefficient without its sign, in the float format `spec` if one is given."""
    if not spec:
        return decimal_text(coefficient.copy_abs())
    try:
        return format(abs(float(coefficient)), spec).lstrip("+ ")
    except ValueError:
        raise FitError(f"the format {spec!r} is not for floats: pass one such as '.3g'") from None


def _product(number: str, times: str, factor: str) -> str:
    if not factor:
        return number
    return factor if number == "1" else number + times + factor
