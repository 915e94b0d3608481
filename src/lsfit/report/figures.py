"""A fit's figures as text, and the notes that say why some are undefined or shown as 0."""

from collections.abc import Callable
from math import isnan

from .._exact.terms import X
from ..errors import FitError
from ..statistics.analysis import Analysis
from .page import Cell, verbatim

NO_VALUE = "undefined"
NO_FREEDOM, CONSTANT_Y = "there are no more points than coefficients", "y is constant"
ONLY_A_LINE = "r measures only how well a straight line would fit. For this curve, read R²."
DIGITS = 6  # Figures are shown to this many significant digits.


class Figures:
    """Formats the figures of one report. `shown` is the fit with 0 for what is only rounding."""

    def __init__(self, fit: Analysis) -> None:
        self.shown, self.rounding = fit.without_rounding, fit.rounding
        self.errors: list[str] = []
        self._saw_nan = False
        is_perfect = self.rounding.is_perfect
        self._hides_residuals = is_perfect and bool(fit.df_resid and float(fit.solution.sse))
        self.hides_rounding = self._hides_residuals or bool(self.rounding.hidden_terms)

    def text(self, get: Callable[[], float]) -> str:
        """The figure that `get` gives. If that fails, the reason is kept for `notes`."""
        try:
            return self.number(get())
        except FitError as error:
            self.note_error(error)
            return NO_VALUE

    def number(self, value: float, digits: int = DIGITS) -> str:
        self._saw_nan |= isnan(value) and not self.errors
        return NO_VALUE if isnan(value) else f"{value:.{digits}g}"

    def r(self) -> float:
        """Pearson's r, or 0 if its numerator is only rounding."""
        r, totals = self.shown.r, self.shown.solution.totals
        sxy, sxx = totals.centred(X, totals.terms.y), totals.centred(X, X)
        return r if isnan(r) or self.rounding.product_with_y(sxy, sxx) else 0

    def note_error(self, error: FitError) -> None:
        if str(error) not in self.errors:
            self.errors.append(str(error))

    def notes(self) -> list[Cell]:
        """Why any figure so far was undefined, and whether rounding was left out."""
        reasons = self.errors + (self._reasons_for_nan() if self._saw_nan else [])
        notes: list[Cell] = [verbatim(f"Undefined: {reason}.") for reason in reasons]
        if self.hides_rounding:
            finding = "The fit is perfect" if self._hides_residuals else "A term is zero"
            notes += [
                f"{finding} to within float rounding, and is shown so. The fit itself is exact.",
                'Pass text, such as "0.1", for pencil-and-paper answers.',
            ]
        return notes

    def _reasons_for_nan(self) -> list[str]:
        found = [cause for cause, holds in self._causes_of_nan().items() if holds]
        return found or ["the fit is perfect, so the t of a zero coefficient is 0/0"]

    def _causes_of_nan(self) -> dict[str, bool]:
        fit, terms = self.shown, self.shown.model.totals.terms
        return {
            NO_FREEDOM: not fit.df_resid,
            "there is no predictor term to test": not fit.df_model,
            "x is constant": terms.x_count == 1 and _is_known(lambda: fit.is_constant(X)),
            CONSTANT_Y: _is_known(lambda: fit.is_constant(terms.y) or fit.y_is_constant),
        }


def _is_known(test: Callable[[], bool]) -> bool:
    """Whether the test holds. Totals from a book may be unable to tell."""
    try:
        return test()
    except FitError:
        return False
