"""The stated limits, which keep exact arithmetic from running without end.

*Work* is an estimate of running time, whose unit is one product of two machine words.
"""

from ..errors import FitError
from .ratio import Matrix

MAX_DEGREE = 50
MAX_PREDICTORS = 400
MAX_UNKNOWNS = 300  # in a system that is passed to solve()
MAX_COUNT = 10**18  # for the n of from_totals, a window's size, and `replicates`
MAX_DIGITS = 10_000  # in a numerator, a denominator, or a scale
MAX_TEXT = 2**26  # characters of saved state

# Python stores an integer in words of 30 bits, and the work of a product is about the product of
# the two lengths in words. This much work takes about 20 seconds, the most for one solution.
MAX_WORK = 8e9
_WORD_BITS = 30

# The interpreter's own time for an operation is as if each integer had this many more words. It is
# less inside a dot product than in the loop of elimination.
_LOOP_OVERHEAD, _DOT_OVERHEAD = 8, 4


def digits_to_bits(digits: int) -> int:
    """Enough bits for any number of this many decimal digits, as log₂10 is just below 3.322."""
    return digits * 3322 // 1000 + 1


MAX_BITS = digits_to_bits(MAX_DIGITS)


def max_x_digits(degree: int) -> int:
    """The most digits allowed in x, so that x^degree has at most 2·MAX_DIGITS of them."""
    return 2 * MAX_DIGITS // max(degree, 2)


def too_large(place: str, digits: int = MAX_DIGITS) -> FitError:
    return FitError(
        f"{place} needs more than {digits:,} digits to be held exactly: round or rescale it"
    )


def denominator_too_large(name: str, digits: int = MAX_DIGITS) -> FitError:
    return FitError(
        f"the common denominator of {name} has more than {digits:,} digits: "
        "pass floats or decimals instead of fractions with unrelated denominators"
    )


def elimination_work(rows: Matrix, *, symmetric: bool = True) -> float:
    """Estimate the work of elimination from the length of each row's largest entry.

    For a symmetric matrix, the diagonal entry stands in for the largest.

    After step k every entry is a determinant of order k + 1, whose length is
    at most about the sum of the lengths of its rows (Hadamard's bound).
    """
    work = 0.0
    bits = 0
    for k, row in enumerate(rows):
        bits += (row[k] if symmetric else max(row, key=abs)).bit_length()
        entries = (len(rows) - k) ** 2 / (2 if symmetric else 1)
        work += entries * (bits / _WORD_BITS + _LOOP_OVERHEAD) ** 2
    return work


def enclosure_work(unknowns: int, bits: int) -> float:
    """Estimate the work of an approximate inverse of this many bits, and of its error bound.

    They take about unknowns³ products of one fixed length. The factor 0.6 was measured.
    """
    return 0.6 * unknowns**3 * (bits / _WORD_BITS + _DOT_OVERHEAD) ** 2


def refinement_work(unknowns: int, bits: int, matrix_bits: int, steps: int) -> float:
    """Estimate the work of some steps of iterative refinement, each of about `bits` bits.

    A step multiplies a vector by the inverse and then by the matrix. The guesses at the exact
    solution run Euclid's algorithm on all the bits so far. The factors 0.5 and 40 were measured.
    """
    words, matrix_words = (length / _WORD_BITS + _DOT_OVERHEAD for length in (bits, matrix_bits))
    products = steps * unknowns**2 * words * (words + matrix_words)
    return 0.5 * products + 40 * (steps * bits / _WORD_BITS) ** 2


def check_work(work: float, unknowns: int) -> None:
    """Refuse what would take too long, before it starts."""
    if work > MAX_WORK:
        raise FitError(
            f"solving {unknowns} equations exactly would take {work / MAX_WORK:.1f} times the "
            "limit of work: use fewer unknowns (a lower degree, fewer predictors), subtract a "
            "large offset from x, or round the data to fewer digits and decades"
        )
