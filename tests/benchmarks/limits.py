"""How soon refusals come, how time and memory grow, and the cost of the largest fits.

Words on the command line select parts, as in `python3 tests/run.py limits designs`.
"""

import random
import resource
import time
from functools import partial

import numpy as np

import lsfit
from helpers.designs import design, every_figure, random_choices
from helpers.refusals import refusals

from . import run_parts
from .speed import peak_bytes


def timed(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def refused(call):
    try:
        call()
    except lsfit.FitError:
        return
    raise AssertionError("it was not refused")


def streams(rng):
    def noise(n):
        return (rng.random() for _ in range(n))

    def resident():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # MB, on Linux

    before = resident()
    for n in (10**5, 10**6, 10**7):
        seconds = timed(lambda n=n: lsfit.fit_line(noise(n), noise(n)))
        print(f"line, {n:,} generated points: {seconds:.3f} s, +{resident() - before:.2f} MB")


def reversed_windows():
    for n in (30_000, 300_000):
        window = lsfit.Window(span=n)
        seconds = timed(lambda n=n, window=window: [window.add(x, x) for x in range(n, 0, -1)])
        print(f"span window, {n:,} points in reverse: {seconds:.2f} s")


def growth():
    generator = np.random.default_rng()
    for n, p in [(10**6, 1), (10**7, 1), (10**5, 10), (10**6, 10), (2000, 30), (2000, 300)]:
        rows, y = generator.normal(size=(n, p)), generator.normal(size=n)

        def fit(rows=rows, y=y):
            return lsfit.fit_multiple(rows, y).p_values

        seconds = min(timed(fit) for _ in range(3))
        memory = f", {peak_bytes(fit) / 1e6:.1f} MB" if p <= 10 else ""
        print(f"arrays, {n:,} rows of {p}: {seconds:.3f} s{memory}", flush=True)


def largest_fits(rng):
    y = [rng.gauss(0, 1) for _ in range(1000)]
    for name, x, size in [
        *[(f"degree {d}", [rng.gauss(0, 1) for _ in y], d) for d in (30, 50)],
        *[
            (f"{p} predictors", [[rng.gauss(0, 1) for _ in range(p)] for _ in y], 0)
            for p in (100, 300, 400)
        ],
    ]:
        start = time.perf_counter()
        fit = lsfit.fit_polynomial(x, y, size) if size else lsfit.fit_multiple(x, y)
        seconds = time.perf_counter() - start
        reports = {"repr": fit.__repr__, "summary": fit.summary, "plot": partial(fit.plot, x, y)}
        more = ", ".join(f"{report} {timed(call):.2f} s" for report, call in reports.items())
        print(f"{name}: {seconds:.2f} s; then {more}", flush=True)


def designs():
    """Every figure of designs of dummies, beside Gaussian data of the same size."""
    rng, worst = random.Random(1), 0
    # The first two are the hardest kinds: half of their covariances are zeros among long fractions.
    hardest = [["two sites", b, "weights", "Gaussian y", True] for b in (True, False)]
    for columns, count in [(50, 16), (100, 10), (200, 4), (300, 2)]:
        for choices in [*hardest, *[random_choices(rng) for _ in range(count)]]:
            rows, y, options = design(rng.random(), columns, *choices)
            gaussian = [[rng.gauss(0, 1) for _ in row] for row in rows]
            seconds, usual = (
                timed(lambda data=data: [*every_figure(*data)])
                for data in [(rows, y, options), (gaussian, [rng.gauss(0, 1) for _ in y], options)]
            )
            worst = max(worst, seconds / usual)
            layout, balanced, weighting, response, intercept = choices
            print(
                f"{len(rows):,} rows of {len(rows[0])} dummies, {layout}, {'un' * (not balanced)}"
                f"balanced, {weighting}, {response}{', no intercept' * (not intercept)}: "
                f"{seconds:.2f} s, {seconds / usual:.2f} times Gaussian data's",
                flush=True,
            )
    print(f"designs: none refused, and the worst took {worst:.2f} times as long as Gaussian data")


def timed_refusals():
    for name, (call, _) in refusals().items():
        print(f"refused in {timed(lambda call=call: refused(call)):.3f} s: {name}")


PARTS = {
    "streams": lambda: streams(random.Random()),  # This goes first, while peak memory is low.
    "refusals": timed_refusals,
    "windows": reversed_windows,
    "growth": growth,
    "largest": lambda: largest_fits(random.Random()),
    "designs": designs,
}

if __name__ == "__main__":
    run_parts(PARTS)
