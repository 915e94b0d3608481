"""Exact least squares: sums and elimination in integers, and each result rounded once.

>>> import lsfit
>>> print(lsfit.fit_line([0, 1, 3, 7, 9], [1, 2, 4, 5, 8]))
y = 1.26667 + 0.683333*x
"""

from . import sums
from .elimination import solve
from .errors import FitError, SingularError
from .fitting import fit_basis, fit_line, fit_multiple, fit_polynomial, fit_sums
from .nonlinear.fitting import fit_exponential, fit_logarithmic, fit_nonlinear, fit_power
from .normal_equations import NormalEquations
from .results.accumulator import Sums
from .results.basis import BasisFit
from .results.curve import CurveFit
from .results.fit import Fit
from .results.nonlinear import NonlinearFit
from .results.polynomial import LineFit, PolynomialFit
from .rolling import Rolling, rolling_line
from .statistics.bands import Band
from .statistics.comparison import Comparison
from .statistics.diagnostics import Diagnostics
from .statistics.intervals import Calibration, Interval
from .window import Window

__version__ = "0.3.0"

vars(sums)["Sums"] = Sums  # Pickles from 0.1 and 0.2 look for the class at lsfit.sums.Sums.

__all__ = [
    "Band",
    "BasisFit",
    "Calibration",
    "Comparison",
    "CurveFit",
    "Diagnostics",
    "Fit",
    "FitError",
    "Interval",
    "LineFit",
    "NonlinearFit",
    "NormalEquations",
    "PolynomialFit",
    "Rolling",
    "SingularError",
    "Sums",
    "Window",
    "fit_basis",
    "fit_exponential",
    "fit_line",
    "fit_logarithmic",
    "fit_multiple",
    "fit_nonlinear",
    "fit_polynomial",
    "fit_power",
    "fit_sums",
    "rolling_line",
    "solve",
]
