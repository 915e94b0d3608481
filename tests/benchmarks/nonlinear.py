"""Nonlinear fits beside SciPy's curve_fit, which always gets arrays and NumPy's functions."""

import math
import os
import timeit
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

import numpy as np
from scipy.optimize import curve_fit

import lsfit
from helpers.everyday import AT_ITS_BEST
from helpers.nist_nonlinear import RUNS, problem

generator = np.random.default_rng()


def with_errors(x, y, model, guess, **options):
    fit = lsfit.fit_nonlinear(x, y, model, guess, **options)
    return fit.coefficients, fit.coefficient_stderr


def nist_run(name, start, settings):
    ours, theirs = problem(name), problem(name, np)

    def peer():
        try:
            return curve_fit(theirs.model, theirs.x, theirs.y, theirs.starts[start], **settings)
        except RuntimeError:  # It gave up, which took time too.
            return None

    return partial(with_errors, ours.x, ours.y, ours.model, ours.starts[start]), peer


def nist_median(count, *, at_its_best):
    """Of this many of NIST's runs, the one whose ratio of times is the median."""

    def ratio(calls):
        ours, peer = (min(timeit.repeat(call, number=1, repeat=2)) for call in calls)
        return peer / ours

    runs = [nist_run(*run, AT_ITS_BEST if at_its_best else {}) for run in RUNS[:count]]
    ours, peer = sorted(runs, key=ratio)[(count - 1) // 2]
    return ours, {"curve_fit, at its best" if at_its_best else "curve_fit": peer}


def decay(n, *, vectorized):
    def on_arrays(t, a, tau, background):
        return a * np.exp(-t / tau) + background

    def on_floats(t, a, tau, background):
        return a * math.exp(-t / tau) + background

    x, guess = generator.uniform(0, 20, n), [300, 4, 10]
    y = on_arrays(x, 400, 5, 20) + generator.normal(0, 3, n)
    if vectorized:
        ours = partial(with_errors, x, y, on_arrays, guess)
    else:
        ours = partial(with_errors, x.tolist(), y.tolist(), on_floats, guess)
    return ours, {"curve_fit": partial(curve_fit, on_arrays, x, y, guess)}


@cache
def pool():
    return ProcessPoolExecutor(os.cpu_count(), get_context("spawn"))


def ten_fits(n, by_peer):
    ours, peers = decay(n, vectorized=True)
    for _ in range(10):
        (peers["curve_fit"] if by_peer else ours)()


def on_busy_cores(n):
    def in_each_process(by_peer):
        return [*pool().map(ten_fits, [n] * os.cpu_count(), [by_peer] * os.cpu_count())]

    return partial(in_each_process, False), {"curve_fit": partial(in_each_process, True)}


def exponential(n, *, scatter=0.75):
    """The curve's mean is 24, so a scatter of 12 is half the signal."""
    x = generator.uniform(1, 5, n)
    y = 90 * np.exp(-x / 2) + generator.normal(0, scatter, n)
    peer = partial(curve_fit, lambda x, a, b: a * np.exp(b * x), x, y, (50, -0.3))
    return lambda: lsfit.fit_exponential(x, y, errors="absolute").b_stderr, {"curve_fit": peer}


NIST_RUNS = "nonlinear, lists: median of NIST's runs"
FLOORS = [
    (NIST_RUNS, len(RUNS), partial(nist_median, at_its_best=True), 1),
    ("nonlinear, NumPy function: 3 parameters", 10**5, partial(decay, vectorized=True), 0.4),
    ("nonlinear, NumPy function: 3 parameters", 1000, partial(decay, vectorized=True), 0.09),
    ("nonlinear, arrays: exponential", 10**5, exponential, 0.6),
    ("a process for each core: 10 nonlinear fits in each", 40_000, on_busy_cores, 0.33),
]
OTHERS = [
    (NIST_RUNS, len(RUNS), partial(nist_median, at_its_best=False)),
    *[
        ("nonlinear, NumPy function: 3 parameters", n, partial(decay, vectorized=True))
        for n in (20, 100)
    ],
    *[
        ("nonlinear, lists: 3 parameters", n, partial(decay, vectorized=False))
        for n in (20, 1000, 10**5)
    ],
    *[("nonlinear, arrays: exponential", n, exponential) for n in (20, 1000)],
    ("nonlinear, arrays: noisy exponential", 10**6, partial(exponential, scatter=12)),
]
