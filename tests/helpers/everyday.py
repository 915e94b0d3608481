"""Everyday models, with seeded readings and guesses."""

import math
import random
from typing import NamedTuple

from .peers import need


def models(np):
    """Each name, with its function, its range of x, and its true parameters."""
    exp, sin, cos = np.exp, np.sin, np.cos
    return {
        "decay": (lambda x, a, k: a * exp(-k * x), (0, 10), [80, 0.4]),
        "decay, background": (lambda x, a, k, c: a * exp(-k * x) + c, (0, 12), [40, 0.5, 6]),
        "cooling": (lambda x, a, tau, c: a * exp(-x / tau) + c, (0, 90), [65, 22, 20]),
        "charging": (lambda x, a, tau: a * (1 - exp(-x / tau)), (0, 5), [9, 1.2]),
        "two decays": (
            lambda x, a, k, b, m: a * exp(-k * x) + b * exp(-m * x),
            (0, 10),
            [60, 2, 40, 0.2],
        ),
        "stretched decay": (
            lambda x, a, tau, b: a * exp(-((x / tau) ** b)),
            (0.5, 60),
            [10, 14, 0.7],
        ),
        "absorption": (
            lambda x, a, k, m: a * (exp(-k * x) - exp(-m * x)),
            (0.2, 16),
            [20, 0.2, 1.4],
        ),
        "growth": (lambda x, a, k, c: a * exp(k * x) + c, (0, 6), [3, 0.6, 10]),
        "power": (lambda x, a, b, c: a * x**b + c, (1, 20), [2.5, 1.6, 25]),
        "logarithm": (lambda x, a, b: a * np.log(1 + b * x), (0, 20), [7, 0.8]),
        "logistic": (lambda x, a, k, m: a / (1 + exp(-k * (x - m))), (0, 20), [90, 0.6, 9]),
        "Gompertz": (lambda x, a, b, k: a * exp(-b * exp(-k * x)), (0, 20), [50, 5, 0.35]),
        "Bertalanffy": (lambda x, a, k, t: a * (1 - exp(-k * (x - t))), (1, 14), [70, 0.25, -0.8]),
        "Weibull": (lambda x, s, k: 1 - exp(-((x / s) ** k)), (1, 25), [11, 2.2]),
        "Michaelis–Menten": (lambda x, v, k: v * x / (k + x), (0.3, 20), [12, 2.5]),
        "inhibition": (lambda x, v, k, i: v * x / (k + x + x * x / i), (0.3, 30), [15, 2, 9]),
        "Hill": (
            lambda x, lo, hi, c, h: lo + (hi - lo) / (1 + (c / x) ** h),
            (0.2, 20),
            [8, 95, 5, 2],
        ),
        "log dose": (
            lambda x, lo, hi, m, h: lo + (hi - lo) / (1 + 10 ** (h * (m - x))),
            (-3, 5),
            [5, 100, 1.3, 0.8],
        ),
        "Arrhenius": (lambda x, a, e: a * exp(-e / x), (1, 5), [300, 6]),
        "Gaussian": (
            lambda x, a, m, s: a * exp(-(((x - m) / s) ** 2) / 2),
            (0, 10),
            [30, 4.5, 1.6],
        ),
        "Gaussian, base": (
            lambda x, a, m, s, c: a * exp(-(((x - m) / s) ** 2) / 2) + c,
            (0, 10),
            [25, 4, 1.3, 5],
        ),
        "Lorentzian": (lambda x, a, m, w: a / (1 + ((x - m) / w) ** 2), (0, 10), [14, 5, 1.4]),
        "Ricker": (lambda x, a, b: a * x * exp(-b * x), (0.2, 15), [9, 0.3]),
        "wave": (lambda x, a, w, p, c: a * sin(w * x + p) + c, (0, 6), [4, 1.3, 0.7, 10]),
        "damped wave": (lambda x, a, k, w: a * exp(-k * x) * cos(w * x), (0, 5), [6, 0.4, 2]),
        "tanh": (lambda x, a, b: a * np.tanh(x / b), (0, 10), [5, 3]),
        "hinge": (
            lambda x, a, b, d, k: a + b * x + d * np.maximum(x - k, 0),
            (0, 10),
            [2, 0.5, 1.5, 5],
        ),
        "plateau": (lambda x, a, b, c: a + b * np.minimum(x, c), (0, 10), [10, 5, 5]),
        "hockey stick": (lambda x, a, d, k: a + d * np.maximum(x - k, 0), (0, 10), [3, 2, 4.5]),
        "quadratic plateau": (
            lambda x, a, b, c: a - b * np.minimum(x - c, 0) ** 2,
            (0, 10),
            [40, 0.8, 6],
        ),
    }


GUESSES = {
    "within 20%": lambda rng, value: value * rng.uniform(0.8, 1.2),
    "within a factor of 3": lambda rng, value: value * 3 ** rng.uniform(-1, 1),
    "all ones": lambda rng, value: 1.0,
}

# These are curve_fit's most accurate settings, with enough evaluations allowed for every problem.
AT_ITS_BEST = {"method": "trf", "jac": "3-point", "x_scale": "jac", "max_nfev": 100_000}
AT_ITS_BEST |= {"ftol": 1e-15, "xtol": 1e-15, "gtol": 1e-15}


class Case(NamedTuple):
    name: str
    function: object
    x: object
    y: object
    true: list
    guess: list

    def sse(self, parameters):
        with need("numpy").errstate(all="ignore"):
            sse = float(((self.y - self.function(self.x, *parameters)) ** 2).sum())
        return sse if sse == sse else math.inf


def cases(kind="within 20%", seed=0):
    """Each model at four sizes, with a scatter of 2% of its range. The least has 6 to 8 points."""
    np = need("numpy")
    for name, (function, ends, true) in models(np).items():
        for n in (max(6, 2 * len(true)), 15, 50, 200):
            rng, x = random.Random(f"{name} {n} {seed}"), np.linspace(*ends, n)
            values = function(x, *true)
            y = values + [rng.gauss(0, 0.02 * np.ptp(values)) for _ in x]
            yield Case(name, function, x, y, true, [GUESSES[kind](rng, value) for value in true])


def bounded_cases(seed=0):
    """Each case with one bound that mostly holds, and with wide ones on the other parameters."""
    for case in cases(seed=seed):
        rng = random.Random(f"{case.name} {len(case.x)} {seed}")
        lows, highs = ([value + side * 2 * abs(value) for value in case.true] for side in (-1, 1))
        k, side = rng.randrange(len(lows)), rng.choice([-1, 1])
        (lows if side > 0 else highs)[k] = case.true[k] + side * 0.05 * abs(case.true[k])
        guess = [min(max(v, low), high) for v, low, high in zip(case.guess, lows, highs)]
        yield case._replace(guess=guess), (lows, highs)
