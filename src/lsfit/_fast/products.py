"""The product of a NumPy array of positive floats, with a relative error of about 2⁻⁷⁸ per factor.

Proof. Write each mantissa as head·(1 + δ), with a head of 26 bits, so that |δ| ≤ 2⁻²⁶. The product
of two heads is exact, which halves the number of factors. What that leaves out is the product of
all the 1 + δ, which is exp Σ(δ − δ²/2 + ...). Rounding a δ and leaving out its δ³/3 each err by
at most 2⁻⁷⁹, and so does each addition that it passes through. NumPy adds in pairs, so there are a
few dozen of those, and under two δ per factor in all the halvings. If every error had the same
sign, they would come to about 2⁻⁷² per factor. The mantissas are at least ½, so nothing underflows
in 8 halvings.
"""

import sys
from math import expm1, ldexp
from typing import Any

from .._exact.ratio import FLOAT_BITS
from .float_pairs import SPLITTER

Array = Any

_AT_A_TIME = 2**16  # This many factors stay in the processor's cache, and need 8 halvings.
_FEWEST = 256  # Python's integers multiply this many sooner than NumPy can halve them.
_CORRECTION_BITS = 100  # The product of the 1 + δ is kept to this many bits after the point.


def shorter_product(values: Array) -> tuple[list[int], int]:
    """A few integers and an e, such that their product times 2ᵉ is nearly that of the values."""
    np = sys.modules["numpy"]
    factors, exponent = [], 0
    # Reusing these three arrays is twice as quick as making new ones at each step.
    scratch = np.empty((3, min(len(values), _AT_A_TIME)))
    for start in range(0, len(values), _AT_A_TIME):
        some = values[start : start + _AT_A_TIME]
        mantissas, exponents = np.frexp(some, out=(scratch[0, : len(some)], None))
        unpaired, log_correction = [], 0.0
        while len(mantissas) > _FEWEST:
            half, is_odd = divmod(len(mantissas), 2)
            if is_odd:
                unpaired.append(mantissas[-1])
            deltas, heads, excess = scratch[:, : 2 * half]  # The first still holds the mantissas.
            np.multiply(deltas, SPLITTER, out=heads)  # These two lines are Veltkamp's split.
            heads -= np.subtract(heads, deltas, out=excess)
            deltas -= heads
            deltas /= heads
            log_correction += deltas.sum() - deltas @ deltas / 2
            mantissas = np.multiply(heads[:half], heads[half:], out=deltas[:half])

        mantissas, last_exponents = np.frexp(np.concatenate([mantissas, unpaired]))
        factors += np.ldexp(mantissas, FLOAT_BITS).astype(np.int64).tolist()
        exponent += int(exponents.sum() + last_exponents.sum()) - FLOAT_BITS * len(mantissas)

        correction = round(ldexp(expm1(log_correction), _CORRECTION_BITS))
        factors.append((1 << _CORRECTION_BITS) + correction)
        exponent -= _CORRECTION_BITS
    return factors, exponent
