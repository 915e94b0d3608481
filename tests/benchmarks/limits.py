"""Under a 1 GB memory cap: how soon refusals come, and the cost of the largest fits and streams."""

import random
import resource
import time
from functools import partial

import lsfit
from refusals import refusals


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


def largest_fits(rng):
    y = [rng.gauss(0, 1) for _ in range(1000)]
    for name, x, size in [
        *[(f"degree {d}", y[::-1], d) for d in (20, 30, 40, 45)],
        *[
            (f"{p} predictors", [[rng.gauss(0, 1) for _ in range(p)] for _ in y], 0)
            for p in (50, 100, 115)
        ],
    ]:
        start = time.perf_counter()
        try:
            fit = lsfit.fit_polynomial(x, y, size) if size else lsfit.fit_multiple(x, y)
        except lsfit.FitError:
            print(f"{name}: refused")
            continue
        seconds = time.perf_counter() - start
        reports = {"summary": fit.summary, "explain": fit.explain, "plot": partial(fit.plot, x, y)}
        more = ", ".join(f"{report} {timed(call):.1f} s" for report, call in reports.items())
        print(f"{name}: {seconds:.2f} s; then {more}", flush=True)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    streams(random.Random())  # first, while the peak of memory is still low
    for name, (call, _) in refusals().items():
        print(f"refused in {timed(lambda call=call: refused(call)):.3f} s: {name}")
    largest_fits(random.Random())
