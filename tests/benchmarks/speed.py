"""Time lsfit in turns with its peers, and print a table of ratios. Arguments select rows."""

import platform
import sys
import time
import timeit
import tracemalloc
import warnings
from contextlib import nullcontext
from importlib.metadata import version
from types import SimpleNamespace
from unittest.mock import patch

from threadpoolctl import threadpool_info

from helpers.shared_data import Absent

from .workloads import FLOORS, NO_NUMPY, OTHERS


def best_times(calls):
    """Each call's least time, over rounds in which they take turns."""
    once = [timeit.timeit(call, number=1) for call in calls]
    repeats = [max(1, int(0.01 / seconds)) for seconds in once]
    rounds = max(2, min(10, int(2 / sum(once))))
    times = [
        [timeit.timeit(c, number=k) / k for c, k in zip(calls, repeats)] for _ in range(rounds)
    ]
    return [min(column) for column in zip(*times)]


def median_trial(prepare, n):
    """Of up to five trials on fresh data, the median one: its ratio, time, peer and call."""
    trials, start = [], time.perf_counter()
    while len(trials) < 5 and time.perf_counter() - start < 30:
        ours, peers = prepare(n)
        our_time, *times = best_times([ours, *peers.values()])
        peer_time, peer = min(zip(times, peers))
        trials.append((peer_time / our_time, our_time, peer, ours))
    return sorted(trials, key=lambda trial: trial[0])[(len(trials) - 1) // 2]


def peak_bytes(call):
    """The most that the call allocates at once, beyond its input."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def duration(seconds):
    unit, size = next(
        u for u in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)] if seconds >= u[1]
    )
    return f"{float(f'{seconds / (size or 1e-9):.3g}'):g} {unit}"


def measured(work, n, prepare, floor):
    """The cells of a row, after its name and size."""
    # lsfit looks for NumPy in one place, so it can be hidden there and still serve the peers.
    hidden = patch("lsfit._vectors.sys", SimpleNamespace(modules={}))
    with hidden if NO_NUMPY in work else nullcontext():
        ratio, our_time, peer, ours = median_trial(prepare, n)
        is_elsewhere = work.startswith(("script", "a process"))
        memory = "" if is_elsewhere else f"{peak_bytes(ours) / 1e6:.2f}"
    short = " (short)" if floor and ratio < floor else ""
    return [duration(our_time), memory, peer, f"{ratio:.3g}", f"{floor}{short}"]


def main(words):
    warnings.simplefilter("ignore")  # the peers warn of poor conditioning
    peers = ", ".join(f"{p} {version(p)}" for p in ("numpy", "scipy", "statsmodels", "matplotlib"))
    kernels = {
        f"{library['internal_api']} {library.get('architecture')}, {library['num_threads']} threads"
        for library in threadpool_info()
        if library["user_api"] == "blas"
    }
    print(f"Python {platform.python_version()}, {peers}; BLAS: {'; '.join(sorted(kernels))}")
    print("NumPy is loaded, unless a row says otherwise.\n")
    print("| Work | Points | lsfit | Peak MB | Fastest peer | Ratio | Floor |")
    print("| --- | ---: | ---: | ---: | --- | ---: | ---: |")
    for work, n, prepare, floor in FLOORS + [(*row, "") for row in OTHERS]:
        if all(word in work + " floor" * bool(floor) for word in words):
            try:
                cells = measured(work, n, prepare, floor)
            except Absent as reason:
                cells = ["", "", f"skipped: {reason}", "", ""]
            print(f"| {work} | {n:,} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
