"""NIST's 27 nonlinear problems: their models, data, starts and certified values."""

import math
from math import atan, cos, exp, pi, sin
from types import SimpleNamespace

from .shared_data import read


def _saturation(x, b1, b2):
    return b1 * (1 - exp(-b2 * x))


def _chwirut(x, b1, b2, b3):
    return exp(-b1 * x) / (b2 + b3 * x)


def _lanczos(x, b1, b2, b3, b4, b5, b6):
    return b1 * exp(-b2 * x) + b3 * exp(-b4 * x) + b5 * exp(-b6 * x)


def _gauss(x, b1, b2, b3, b4, b5, b6, b7, b8):
    peaks = b3 * exp(-((x - b4) ** 2) / b5**2) + b6 * exp(-((x - b7) ** 2) / b8**2)
    return b1 * exp(-b2 * x) + peaks


def _cubics(x, b1, b2, b3, b4, b5, b6, b7):
    return (b1 + b2 * x + b3 * x**2 + b4 * x**3) / (1 + b5 * x + b6 * x**2 + b7 * x**3)


def _enso(x, b1, b2, b3, b4, b5, b6, b7, b8, b9):
    turn = 2 * pi * x
    year = b2 * cos(turn / 12) + b3 * sin(turn / 12)
    first = b5 * cos(turn / b4) + b6 * sin(turn / b4)
    return b1 + year + first + b8 * cos(turn / b7) + b9 * sin(turn / b7)


MODELS = {
    "Bennett5": lambda x, b1, b2, b3: b1 * (b2 + x) ** (-1 / b3),
    "BoxBOD": _saturation,
    "Chwirut1": _chwirut,
    "Chwirut2": _chwirut,
    "DanWood": lambda x, b1, b2: b1 * x**b2,
    "ENSO": _enso,
    "Eckerle4": lambda x, b1, b2, b3: b1 / b2 * exp(-0.5 * ((x - b3) / b2) ** 2),
    "Gauss1": _gauss,
    "Gauss2": _gauss,
    "Gauss3": _gauss,
    "Hahn1": _cubics,
    "Kirby2": lambda x, b1, b2, b3, b4, b5: (b1 + b2 * x + b3 * x**2) / (1 + b4 * x + b5 * x**2),
    "Lanczos1": _lanczos,
    "Lanczos2": _lanczos,
    "Lanczos3": _lanczos,
    "MGH09": lambda x, b1, b2, b3, b4: b1 * (x**2 + x * b2) / (x**2 + x * b3 + b4),
    "MGH10": lambda x, b1, b2, b3: b1 * exp(b2 / (x + b3)),
    "MGH17": lambda x, b1, b2, b3, b4, b5: b1 + b2 * exp(-x * b4) + b3 * exp(-x * b5),
    "Misra1a": _saturation,
    "Misra1b": lambda x, b1, b2: b1 * (1 - (1 + b2 * x / 2) ** -2),
    "Misra1c": lambda x, b1, b2: b1 * (1 - (1 + 2 * b2 * x) ** -0.5),
    "Misra1d": lambda x, b1, b2: b1 * b2 * x / (1 + b2 * x),
    "Nelson": None,  # It has two predictors, so `problem` makes its model.
    "Rat42": lambda x, b1, b2, b3: b1 / (1 + exp(b2 - b3 * x)),
    "Rat43": lambda x, b1, b2, b3, b4: b1 / (1 + exp(b2 - b3 * x)) ** (1 / b4),
    "Roszman1": lambda x, b1, b2, b3, b4: b1 - b2 * x - atan(b3 / (x - b4)) / pi,
    "Thurber": _cubics,
}
RUNS = [(name, start) for name in MODELS for start in (0, 1)]


def problem(name, numpy=None):
    """A problem in floats. If NumPy is passed, its data are arrays and its model takes those."""
    lines = read(f"nist-nonlinear/{name}.dat").splitlines()
    table = [line.split()[2:] for line in lines[40:60] if line.split()[1:2] == ["="]]
    *starts, certified, stderr = ([*map(float, column)] for column in zip(*table))
    (sse,) = (float(line.split()[-1]) for line in lines if line.startswith("Residual Sum"))
    rows = [line.split() for line in lines[60:] if line.strip()]
    y, x, *others = ([*map(float, column)] for column in zip(*rows))
    model = MODELS[name]
    if name == "Nelson":
        model, x, y = _nelson(x, *others, numpy), [*map(float, range(len(x)))], [*map(math.log, y)]
    elif numpy:
        functions = {"exp": numpy.exp, "cos": numpy.cos, "sin": numpy.sin, "atan": numpy.arctan}
        model = type(model)(model.__code__, {"pi": pi, **functions})
    if numpy:
        x, y = numpy.array(x), numpy.array(y)
    return SimpleNamespace(
        model=model, x=x, y=y, starts=starts, certified=certified, stderr=stderr, sse=sse
    )


def _nelson(time, temperature, numpy):
    """The model of ln y, with the number of the row as x."""
    if numpy:
        time, temperature = numpy.array(time), numpy.array(temperature)
        return lambda rows, b1, b2, b3: b1 - b2 * time * numpy.exp(-b3 * temperature)
    return lambda row, b1, b2, b3: b1 - b2 * time[int(row)] * exp(-b3 * temperature[int(row)])


def digits(values, certified):
    """The correct digits of the worst value, up to the 11 that NIST certifies."""
    errors = [abs(value / true - 1) for value, true in zip(values, certified, strict=True)]
    return min(-math.log10(max(error, 1e-11)) if error < 1 else 0.0 for error in errors)
