"""Exact least squares: sums and elimination in integers, and each result rounded once.

>>> import lsfit
>>> print(lsfit.fit_line([0, 1, 3, 7, 9], [1, 2, 4, 5, 8]))
y = 1.26667 + 0.683333*x
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from . import sums
from .elimination import solve
from .errors import FitError, SingularError
from .fitting import fit_basis, fit_line, fit_multiple, fit_polynomial, fit_sums
from .normal_equations import NormalEquations
from .results.accumulator import Sums
from .results.basis import BasisFit
from .results.fit import Fit
from .results.polynomial import LineFit, PolynomialFit
from .statistics.records import Band, Calibration, Comparison, Diagnostics, Interval
from .window import Window

__version__ = "0.5.0"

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

# These names are imported on first use, to keep `import lsfit` quick.
_LATE = {
    "curves.fit_by_logarithms": ["fit_exponential", "fit_logarithmic", "fit_power"],
    "curves.fit_nonlinear": ["fit_nonlinear"],
    "curves.results.curve_fit": ["CurveFit"],
    "curves.results.nonlinear_fit": ["NonlinearFit"],
    "rolling": ["Rolling", "rolling_line"],
}

if TYPE_CHECKING:
    from .curves.fit_by_logarithms import fit_exponential, fit_logarithmic, fit_power
    from .curves.fit_nonlinear import fit_nonlinear
    from .curves.results.curve_fit import CurveFit
    from .curves.results.nonlinear_fit import NonlinearFit
    from .rolling import Rolling, rolling_line
else:

    def __getattr__(name: str) -> object:
        for module, names in _LATE.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


# Older pickles look for their classes at these paths. docs/storage.md lists them.
vars(sums)["Sums"] = Sums
for _old in ("intervals", "choosing", "diagnostics", "curve", "nonlinear"):
    sys.modules[f"{__name__}.results.{_old}"] = sys.modules[__name__]
