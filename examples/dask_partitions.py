"""Spread one fit over partitions with Dask. Needs: pip install "dask[distributed]"

Each worker sums its partitions, and the sums are added. They are exact, so no
way of splitting the data changes a bit of the answer.
"""

import operator
import random

import dask.bag
from dask.distributed import Client

import lsfit


def summed(points, degree):
    points = list(points)
    sums = lsfit.Sums(degree)
    sums.extend((x for x, _ in points), (y for _, y in points))
    return sums


def fit_bag(bag, degree):
    """The polynomial through a Dask bag of (x, y) pairs."""
    parts = bag.map_partitions(lambda points: [summed(points, degree)])
    return lsfit.fit_sums(parts.fold(operator.add).compute())


def local_cluster():
    return Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )


if __name__ == "__main__":
    rng = random.Random(1)
    x = [rng.uniform(-5, 5) for _ in range(50_000)]
    y = [1 + v * v / 2 + rng.gauss(0, 1) for v in x]
    with local_cluster():
        fit = fit_bag(dask.bag.from_sequence(zip(x, y), npartitions=8), degree=2)
    print(fit)
    print("Equal to one process, bit for bit:", fit.sums == lsfit.fit_polynomial(x, y, 2).sums)
