"""Forecast when a disk fills up, from a window of readings that is saved between runs.

python examples/disk_forecast.py [STATE_FILE]

With a file, each run takes one real reading: call it from cron. With no
arguments it plays three days of made-up hourly runs.
"""

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import lsfit

HOUR = 3600


def one_run(state, now, used, capacity):
    """Add one reading to the last day's, and say when the disk will be full."""
    window = (
        lsfit.Window.from_json(state.read_text())
        if state.exists()
        else lsfit.Window(span=24 * HOUR)
    )
    window.add(now, used)
    draft = state.with_name(state.name + ".new")
    draft.write_text(window.to_json())
    draft.replace(state)  # in one step, so that a crash cannot leave half a file

    if len(window) < 3:
        return "too few readings so far"
    fit = window.fit()
    if fit.coefficient_intervals()[1].low <= 0:
        return "no clear growth"
    full = fit.x_for(capacity)
    best, soonest, latest = ((moment - now) / HOUR for moment in (full.value, *full.interval))
    return f"full in {best:.0f} hours (95% interval: {soonest:.0f} to {latest:.0f})"


if __name__ == "__main__":
    if sys.argv[1:]:
        state = Path(sys.argv[1])
        disk = shutil.disk_usage(state.parent)
        print(one_run(state, time.time(), disk.used, disk.used + disk.free))
    else:
        rng = random.Random(1)
        with tempfile.TemporaryDirectory() as folder:
            for hour in range(73):
                used = 300e9 + 1e9 * hour + rng.gauss(0, 2e8)
                forecast = one_run(
                    Path(folder, "disk.json"), 1_800_000_000 + hour * HOUR, used, 500e9
                )
                if hour % 24 == 0:
                    print(f"hour {hour}: {forecast}")
