"""The stated limits, which keep exact arithmetic from running without end."""

from ..errors import FitError
from .ratio import Matrix

MAX_DEGREE = 50
MAX_PREDICTORS = 400
MAX_UNKNOWNS = 300  # in solve()
MAX_COUNT = 10**18  # n of from_totals, a window's size, replicates
MAX_DIGITS = 10_000  # of a numerator, a denominator, or a variable's common denominator
MAX_TEXT = 2**26  # characters of saved state
MAX_WORK = 8e9  # of one elimination, in multiplications of 30-bit digits: about 20 seconds


def digits_to_bits(digits: int) -> int:
    return digits * 3322 // 1000 + 1


MAX_BITS = digits_to_bits(MAX_DIGITS)


def max_x_digits(degree: int) -> int:
    """The digits that x may have. Powers multiply them, so the limit falls with the degree."""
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
    """Estimate the work of elimination from the length of each row's largest term.

    After step k every entry is a determinant of order k + 1, whose length is
    at most about the sum of the lengths of its rows (Hadamard's bound).
    """
    work = 0.0
    bits = 0
    for k, row in enumerate(rows):
        bits += (row[k] if symmetric else max(row, key=abs)).bit_length()
        entries = (len(rows) - k) ** 2 / (2 if symmetric else 1)
        work += entries * (bits / 30 + 8) ** 2
    return work


def enclosure_work(unknowns: int, bits: int) -> float:
    """The same for an approximate inverse and its proof, on integers of a fixed length."""
    return 0.6 * unknowns**3 * (bits / 30 + 4) ** 2


def refinement_work(unknowns: int, bits: int, matrix_bits: int, steps: int) -> float:
    """The same for these steps of iterative refinement, each of which gains about `bits` bits.

    A step multiplies a vector by the inverse and then by the matrix. The guesses at the exact
    solution run Euclid's algorithm on all the bits so far. The two factors were measured.
    """
    products = unknowns**2 * (bits / 30 + 4) * (bits / 30 + 4 + matrix_bits / 30 + 4)
    return 0.5 * steps * products + 40 * (steps * bits / 30) ** 2


def check_work(work: float, unknowns: int) -> None:
    """Refuse what would take too long, before it starts."""
    if work > MAX_WORK:
        raise FitError(
            f"solving {unknowns} equations exactly would take {work / MAX_WORK:.1f} times the "
            "limit of work: use fewer unknowns (a lower degree, fewer predictors), subtract a "
            "large offset from x, or round the data to fewer digits and decades"
        )
