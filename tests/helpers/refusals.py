"""Input past each limit. The tests check the error; the benchmark times it."""

import random
from decimal import Decimal
from fractions import Fraction

import lsfit
from lsfit import Sums


def refusals():
    """Each name, with a call that must be refused and a part of its message."""
    rng = random.Random(1)
    decades = [rng.random() * 10.0 ** rng.randint(-300, 300) for _ in range(2000)]
    rows = [[rng.random() for _ in range(200)] for _ in range(200)]
    huge = 1 << 100_000_000
    unrelated = [Fraction(1, rng.getrandbits(64) + 1) for _ in range(2000)]
    harmonic = [Fraction(1, k) for k in range(1, 40_000)]
    large = lsfit.fit_polynomial([rng.gauss(0, 1) for _ in range(99)], range(99), 50)
    long_text, brackets, digits = " " * (2**26 + 1), "[" * 10**7, "1" * 10**7

    def line(value):
        return lambda: lsfit.fit_line([value, value], [1, 2])

    def one_by_one():
        sums = Sums()
        for weight in unrelated:
            sums.add(1, 1, weight)

    return {
        "huge exponent": (line("1e999999999"), r"x\[0\] needs more than 10,000 digits"),
        "tiny exponent": (line(Decimal("1e-999999999")), "10,000 digits"),
        "long text": (line(digits), "10,000 digits"),
        "huge int": (line(huge), "10,000 digits"),
        "huge denominator": (line(Fraction(1, huge)), "10,000 digits"),
        "huge int in add": (lambda: Sums().add(1, huge), "y needs more"),
        "huge degree": (lambda: Sums(huge), "100,000,001 bits"),
        "huge x for its degree": (lambda: lsfit.fit_polynomial([10**700], [1], 30), "666 digits"),
        "fine x for its degree": (lambda: Sums(30).add("1e-700", 1), "666 digits"),
        "denominators": (lambda: lsfit.fit_line(unrelated, decades), "common denominator of x"),
        "weights": (lambda: Sums().extend(range(39_999), range(39_999), harmonic), "denominator"),
        "weights in add": (one_by_one, "common denominator of the weights"),
        "degree": (lambda: lsfit.fit_polynomial(decades, decades, 51), "from 0 to 50"),
        "predictors": (lambda: lsfit.fit_multiple([[0] * 401], [1]), "from 1 to 400"),
        "exact coefficients": (lambda: large.exact_coefficients, "limit of work"),
        "work in solve": (lambda: lsfit.solve(rows, range(200)), "limit of work"),
        "unknowns": (lambda: lsfit.solve([], range(10**12)), "at most 300"),
        "long state": (lambda: Sums.from_json(long_text), "67,108,864 characters"),
        "nested state": (lambda: lsfit.Window.from_json(brackets), "not JSON"),
    }
