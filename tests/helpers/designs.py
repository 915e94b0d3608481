"""Designed experiments, whose predictors are dummies. Ties and exact zeros are common in them."""

import random
from itertools import product

import lsfit


def one_way(rng, columns, balanced):
    return [(k,) for k in range(columns) for _ in range(4 if balanced else rng.randint(1, 7))]


def two_way(rng, columns, balanced):
    """Every cell once, or else a chain of cells that connects the levels, and more at random."""
    if balanced:
        return list(product(range(columns - 3), range(4)))
    levels = range(columns // 2)
    order = rng.sample(levels, len(levels))
    chain = [(order[k], max(k - step, 0)) for k in levels for step in (0, 1)]
    return chain + [(rng.choice(levels), rng.choice(levels)) for _ in levels]


def two_sites(rng, columns, balanced):
    """Two two-way designs that share only their first level, so half the covariances are zero."""
    site = two_way(rng, columns // 2, balanced)
    last_a, last_b = (max(levels) for levels in zip(*site))
    return site + [(a and a + last_a, b + last_b + 1) for a, b in site]


LAYOUTS = {"one-way": one_way, "two-way": two_way, "two sites": two_sites}

WEIGHTINGS = {
    "unweighted": lambda rng, cells: {},
    "weights": lambda rng, cells: {"weights": [rng.uniform(0.1, 10) for _ in cells]},
    "one sigma": lambda rng, cells: {"sigma": 0.3},
    "sigma column": lambda rng, cells: {"sigma": [rng.uniform(0.1, 2) for _ in cells]},
    "sigma by level": lambda rng, cells: {
        "sigma": [random.Random(cell[0]).uniform(0.1, 2) for cell in cells]
    },
}

RESPONSES = {
    "Gaussian y": lambda rng, cell: rng.gauss(0, 1),
    "y of 0 and 1": lambda rng, cell: float(rng.random() < 0.3),
    "constant y": lambda rng, cell: 1e-4,
    "y by level": lambda rng, cell: random.Random(cell[0]).gauss(0, 1),
}


def design(seed, columns, layout, balanced, weighting, response, intercept):
    """The rows, y and keyword arguments of a fit with about this many coefficients."""
    rng = random.Random(seed)
    cells = LAYOUTS[layout](rng, columns, balanced)
    dummies = [
        (factor, level)
        for factor, levels in enumerate(zip(*cells))
        for level in range(1 if intercept or factor else 0, max(levels) + 1)
    ]
    rows = [[float(cell[factor] == level) for factor, level in dummies] for cell in cells]
    y = [RESPONSES[response](rng, cell) for cell in cells]
    return rows, y, {**WEIGHTINGS[weighting](rng, cells), "fit_intercept": intercept}


def random_choices(rng):
    """The arguments of `design` from `layout` on."""
    options = [[*LAYOUTS], [True, False], [*WEIGHTINGS], [*RESPONSES], [True, False]]
    return [rng.choice(choices) for choices in options]


def every_figure(rows, y, options):
    """Fit, and yield the name and value of each figure in turn."""
    fit = lsfit.fit_multiple(rows, y, **options)
    for name in ["coefficients", "sse", "covariance", "t_values", "p_values", "variance_inflation"]:
        yield name, getattr(fit, name)
    yield "intervals", (fit.coefficient_intervals(), fit.mean_interval(rows[-1]))
    yield "predict", fit.predict(rows)
    yield "residuals", fit.residuals(rows, y)
    weighting = {name: value for name, value in options.items() if name != "fit_intercept"}
    yield "diagnostics", fit.diagnostics(rows, y, **weighting)
    yield "repr", repr(fit)
    yield "summary", str(fit.summary())
