"""A fit's equation, as code to copy or typeset to read."""

from __future__ import annotations

from decimal import Decimal

from .._model import Model
from ..errors import FitError
from .document import Text
from .notation import decimal_text, superscript, visible
from .rounding import readable_coefficients


class Equation:
    """The equation, with as many digits as it needs, or with those of the format `spec`."""

    def __init__(self, model: Model, spec: str = "") -> None:
        origins, coefficients, self._beyond_floats = readable_coefficients(model, rounded=not spec)
        self.has_origin = any(origins)
        bases = [_base(name, origin) for name, origin in zip(model.names, origins)]
        if model.shape.predictors:
            factors = [(bases[0], 0), *[(base, 1) for base in bases]]
        else:
            factors = [(bases[0], power) for power in range(model.degree + 1)]
        self._terms = [
            (coefficient < 0, _magnitude(coefficient, spec), base, power)
            for coefficient, (base, power) in zip(coefficients, factors)
            if coefficient
        ] or [(False, "0", bases[0], 0)]

    def code(self) -> str:
        """Such as y = -0.5 + 2*x**2, which Python and R both read."""
        terms = []
        for negative, magnitude, base, power in self._terms:
            factor = base.plain + (f"**{power}" if power > 1 else "")
            terms.append(("-" if negative else "+", _product(magnitude, "*", factor, power)))
        warning = "  # too fine for floats: evaluate it exactly, or call the fit"
        return " ".join(_joined(terms)) + warning * self._beyond_floats

    def typeset_parts(self) -> list[str]:
        """Such as ["y = −0.5", "+ 2x²"]: a line may break between parts."""
        terms = []
        for negative, magnitude, base, power in self._terms:
            factor = base.typeset + superscript(power)
            touches = "e" not in magnitude and (base.typeset == "x" or factor.startswith("("))
            product = _product(magnitude.replace("-", "−"), "" if touches else "·", factor, power)
            terms.append(("−" if negative else "+", product))
        return _joined(terms)

    def text(self) -> Text:
        return Text(self.code(), " ".join(self.typeset_parts()))


def _base(name: str, origin: Decimal) -> Text:
    """A variable, less its origin. A name that is not one word is quoted, as in R."""
    name = name if name.isidentifier() else f"`{visible(name)}`"
    if not origin:
        return Text(name, name)
    distance = decimal_text(origin.copy_abs(), 25)
    plain, typeset = ("-", "−") if origin > 0 else ("+", "+")
    return Text(f"({name} {plain} {distance})", f"({name} {typeset} {distance})")


def _magnitude(coefficient: Decimal, spec: str) -> str:
    if not spec:
        return decimal_text(coefficient.copy_abs())
    try:
        return format(abs(float(coefficient)), spec).lstrip("+ ")
    except ValueError:
        raise FitError(f"the format {spec!r} is not for floats: pass one such as '.3g'") from None


def _product(magnitude: str, times: str, factor: str, power: int) -> str:
    if not power:
        return magnitude
    return factor if magnitude == "1" else magnitude + times + factor


def _joined(terms: list[tuple[str, str]]) -> list[str]:
    (sign, first), *rest = terms
    return [f"y = {sign.strip('+')}{first}", *[f"{sign} {term}" for sign, term in rest]]
