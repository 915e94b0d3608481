"""The fit classes. Each figure is an exact formula, rounded once, on first use."""

from .fit import Fit
from .intervals import Calibration, Interval
from .polynomial import LineFit, PolynomialFit

__all__ = ["Calibration", "Fit", "Interval", "LineFit", "PolynomialFit"]
