"""An independent answer: least squares from the definitions, in plain Fractions."""

import gc
import math
import sys
from decimal import Decimal
from fractions import Fraction


def inverse(matrix):
    """Gauss-Jordan elimination. None if the matrix is singular."""
    size = len(matrix)
    rows = [
        [Fraction(v) for v in row] + [Fraction(i == j) for j in range(size)]
        for i, row in enumerate(matrix)
    ]
    for k in range(size):
        found = next((i for i in range(k, size) if rows[i][k]), None)
        if found is None:
            return None
        rows[k], rows[found] = rows[found], rows[k]
        rows[k] = [v / rows[k][k] for v in rows[k]]
        for i in set(range(size)) - {k}:
            rows[i] = [a - rows[i][k] * b for a, b in zip(rows[i], rows[k])]
    return [row[size:] for row in rows]


def dot(*columns):
    return sum(map(math.prod, zip(*columns)), Fraction(0))


class Reference:
    """The fit of y to a design matrix, computed from the residuals, not from totals."""

    def __init__(self, design, y, weights=None, intercept=True):
        self.design = [[Fraction(v) for v in row][0 if intercept else 1 :] for row in design]
        self.y = y = [Fraction(v) for v in y]
        self.w = w = [Fraction(v) for v in weights or [1] * len(y)]
        columns = list(zip(*self.design))
        self.inverse = inverse([[dot(w, a, b) for b in columns] for a in columns])
        if self.inverse is None:
            return
        rhs = [dot(w, column, y) for column in columns]
        self.estimates = [dot(row, rhs) for row in self.inverse]
        self.coefficients = tuple(self.estimates if intercept else [0, *self.estimates])
        self.fitted = [dot(row, self.estimates) for row in self.design]
        self.residuals = [a - b for a, b in zip(y, self.fitted)]
        self.sse = dot(w, self.residuals, self.residuals)
        self.df = len(y) - len(columns)
        self.tss = self.centred(y, y) if intercept else dot(w, y, y)

    def mean(self, values):
        return dot(self.w, map(Fraction, values)) / sum(self.w)

    def centred(self, a, b):
        mean_a, mean_b = self.mean(a), self.mean(b)
        return dot(self.w, [Fraction(v) - mean_a for v in a], [Fraction(v) - mean_b for v in b])


def robust_variances(true, lags=0, groups=None):
    """The diagonal of the sandwich, with Newey and West's weights as they wrote them."""
    n, variances = len(true.y), []
    h = [w * dot(t, [dot(row, t) for row in true.inverse]) for t, w in zip(true.design, true.w)]
    for row in true.inverse:
        u = [dot(row, t) * w * e for t, w, e in zip(true.design, true.w, true.residuals)]
        if groups:
            sums = [dot(u, [label == g for label in groups]) for g in set(groups)]
            variances.append(dot(sums, sums) * len(sums) * (n - 1) / (len(sums) - 1) / true.df)
        elif lags:
            cross = sum((1 - Fraction(k, lags + 1)) * dot(u, u[k:]) for k in range(1, lags + 1))
            variances.append((dot(u, u) + 2 * cross) * n / true.df)
        else:
            variances.append(sum((move / (1 - v)) ** 2 for move, v in zip(u, h)))
    return variances


def powers(x, degree):
    return [[Fraction(v) ** k for k in range(degree + 1)] for v in x]


def nearest(value):
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def is_nearest_root(root, square):
    """Whether the true root lies between the midpoints on either side of this float."""
    root = abs(root)
    if root == math.inf:
        return square >= (2**1024 - 2**970) ** 2
    below = (Fraction(root) + Fraction(math.nextafter(root, 0))) / 2
    above = Fraction(root) + Fraction(math.ulp(root)) / 2
    return below**2 <= square <= above**2


def held_bytes(make):
    """The size of the integers that an object keeps alive."""
    seen, todo = {}, [make()]
    while todo:
        item = todo.pop()
        if id(item) not in seen and not isinstance(item, type):
            seen[id(item)] = item
            todo += gc.get_referents(item)
    return sum(
        sys.getsizeof(item) for item in seen.values() if type(item) is int and abs(item) > 256
    )


# Ways to draw one number from a random.Random.
KINDS = {
    "gaussian": lambda r: r.gauss(0, 1),
    "two-decimal": lambda r: round(r.uniform(0, 100), 2),
    "timestamp": lambda r: 1.8e9 + r.uniform(0, 1000),
    "wide": lambda r: r.gauss(0, 1) * 10.0 ** r.randint(-12, 12),
    "any float": lambda r: math.ldexp(r.uniform(-1, 1), r.randint(-1074, 1023)),
    "subnormal": lambda r: r.randint(-(2**40), 2**40) * 5e-324,
    "huge": lambda r: r.uniform(-1, 1) * 1.7e308,
    "sparse": lambda r: r.choice([0.0, -0.0, 0.0, r.gauss(0, 1)]),
    "whole float": lambda r: float(r.randint(-(10**6), 10**6)),
    "int": lambda r: r.randint(-1000, 1000),
    "big int": lambda r: r.randint(-(10**40), 10**40),
    "text": lambda r: f"{r.uniform(-50, 50):.{r.randint(0, 6)}f}",
    "decimal": lambda r: Decimal(r.randint(-(10**9), 10**9)).scaleb(r.randint(-30, 30)),
    "fraction": lambda r: Fraction(r.randint(-99, 99), r.randint(1, 30)),
    "int or float": lambda r: r.choice([r.randint(-9, 9), r.random(), 2**53 + 1, True]),
}
_PURE = list(KINDS.values())
KINDS["mixture"] = lambda r: r.choice(_PURE)(r)


def draw(rng, kind, n):
    return [KINDS[kind](rng) for _ in range(n)]
