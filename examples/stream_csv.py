"""Fit two columns of a CSV file of any length, in flat memory.

python examples/stream_csv.py [FILE X_COLUMN Y_COLUMN]

With no arguments it makes up a file of 100,000 rows.
"""

import csv
import itertools
import random
import sys
import tempfile
from pathlib import Path

import lsfit


def points(file, x_name, y_name):
    rows = csv.reader(file)
    header = [name.strip() for name in next(rows, [])]
    if x_name not in header or y_name not in header:
        sys.exit(f"expected comma-separated columns {x_name!r} and {y_name!r}, but found {header}")
    x, y = header.index(x_name), header.index(y_name)
    for row in filter(None, rows):
        if len(row) != len(header):
            sys.exit(f"line {rows.line_num} has {len(row)} fields, and the header {len(header)}")
        yield row[x], row[y]


def fit_csv(path, x_name, y_name):
    with open(path, newline="", encoding="utf-8-sig") as file:
        # lsfit reads both columns side by side, so tee holds only one block of rows.
        for_x, for_y = itertools.tee(points(file, x_name, y_name))
        # The text goes in as it is: "0.1" is exactly a tenth, and a blank is a missing value.
        return lsfit.fit_line((x for x, _ in for_x), (y for _, y in for_y), nan_policy="omit")


def made_up(path):
    rng = random.Random(1)
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["load", "stretch"])
        for _ in range(100_000):
            load = rng.uniform(0, 50)
            writer.writerow([f"{load:.2f}", f"{3 + 0.25 * load + rng.gauss(0, 0.1):.3f}"])
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fit = fit_csv(*sys.argv[1:] or (made_up(Path(folder, "spring.csv")), "load", "stretch"))
    print(f"{fit.n:,} rows: {fit}")
