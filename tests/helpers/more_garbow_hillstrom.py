"""Problems from Moré, Garbow and Hillstrom, "Testing unconstrained optimization software" (1981).

Each is a function that gives the residuals, with its standard start and the least SSE near that.
"""

from functools import lru_cache
from math import atan2, cos, exp, log, pi, prod, sin, sqrt

from lsfit import fit_nonlinear


def rosenbrock(u, v):
    return [10 * (v - u * u), 1 - u]


def freudenstein_and_roth(u, v):
    return [-13 + u + ((5 - v) * v - 2) * v, -29 + u + ((v + 1) * v - 14) * v]


def powell_badly_scaled(u, v):
    return [1e4 * u * v - 1, exp(-u) + exp(-v) - 1.0001]


def brown_badly_scaled(u, v):
    return [u - 1e6, v - 2e-6, u * v - 2]


def beale(u, v):
    return [y - u * (1 - v**i) for i, y in enumerate([1.5, 2.25, 2.625], 1)]


def jennrich_and_sampson(u, v):
    return [2 + 2 * i - exp(i * u) - exp(i * v) for i in range(1, 11)]


def helical_valley(u, v, w):
    turns = (atan2(v, u) / (2 * pi) + 0.25) % 1 - 0.25
    return [10 * (w - 10 * turns), 10 * (sqrt(u * u + v * v) - 1), w]


def gulf(u, v, w):
    times = [i / 100 for i in range(1, 100)]
    return [exp(-(abs(25 + (-50 * log(t)) ** (2 / 3) - v) ** w) / u) - t for t in times]


def box(u, v, w):
    times = [i / 10 for i in range(1, 11)]
    return [exp(-t * u) - exp(-t * v) - w * (exp(-t) - exp(-10 * t)) for t in times]


def powell_singular(a, b, c, d):
    return [a + 10 * b, sqrt(5) * (c - d), (b - 2 * c) ** 2, sqrt(10) * (a - d) ** 2]


def wood(a, b, c, d):
    pairs = [10 * (b - a * a), 1 - a, sqrt(90) * (d - c * c), 1 - c]
    return [*pairs, sqrt(10) * (b + d - 2), (b - d) / sqrt(10)]


def brown_and_dennis(a, b, c, d):
    times = [i / 5 for i in range(1, 21)]
    return [(a + t * b - exp(t)) ** 2 + (c + d * sin(t) - cos(t)) ** 2 for t in times]


def watson(*p):
    def residual(t):
        slope = sum(j * v * t ** (j - 1) for j, v in enumerate(p))
        return slope - sum(v * t**j for j, v in enumerate(p)) ** 2 - 1

    return [*[residual(i / 29) for i in range(1, 30)], p[0], p[1] - p[0] ** 2 - 1]


def penalty(*p):
    return [*[sqrt(1e-5) * (v - 1) for v in p], sum(v * v for v in p) - 0.25]


def variably_dimensioned(*p):
    total = sum(j * (v - 1) for j, v in enumerate(p, 1))
    return [*[v - 1 for v in p], total, total * total]


def brown_almost_linear(*p):
    return [*[v + sum(p) - len(p) - 1 for v in p[:-1]], prod(p) - 1]


def broyden_tridiagonal(*p):
    return [(3 - 2 * v) * v - u - 2 * w + 1 for u, v, w in zip([0, *p], p, [*p[1:], 0])]


SOLVED = [
    (rosenbrock, [-1.2, 1], 0),
    (powell_badly_scaled, [0, 1], 0),
    (brown_badly_scaled, [1, 1], 0),
    (beale, [1, 1], 0),
    (helical_valley, [-1, 0, 0], 0),
    (gulf, [5, 2.5, 0.15], 0),
    (box, [0, 10, 20], 0),
    (wood, [-3, -1, -3, -1], 0),
    (watson, [0] * 6, 2.28767e-3),
    (penalty, [1, 2, 3, 4], 2.24997e-5),
    (variably_dimensioned, [1 - j / 10 for j in range(1, 11)], 0),
    (brown_almost_linear, [0.5] * 10, 0),
    (broyden_tridiagonal, [-1] * 10, 0),
]
# The first has huge residuals. At the other minima the derivatives are collinear.
HARD = [
    (brown_and_dennis, [25, 5, -5, -1], 85822.2),
    (freudenstein_and_roth, [0.5, -2], 48.9842),
    (jennrich_and_sampson, [0.3, 0.4], 124.362),
    (powell_singular, [3, -1, 0, 1], 0),
]


def solve(residuals, start):
    """Fit the residuals to zeros, with the number of each as x."""
    count, residuals = len(residuals(*start)), lru_cache(1)(residuals)
    return fit_nonlinear(
        range(count), [0] * count, lambda i, *p: residuals(*p)[int(i)], start, vectorized=False
    )
