"""A sum of multiples of a model's terms, such as its fitted value, to be found for many rows.

The *terms* t of a row are 1, then the powers of x or the predictors, then y.
"""

from collections.abc import Sequence

from .._exact.enclosure import Quantity


class Combination:
    """The sum Σ multiples[k]·tₖ, as a formula to be worked out for each row.

    The terms are 1, x, ..., x^degree, where x is the first column of the data, and then any further
    predictors and y. The terms past the last multiple are left out.

    A sum of about 2^magnitude or more gets enough bits to be rounded in the quick arithmetic. A far
    smaller one may have to be worked out exactly. So `magnitude` affects speed, and never a result.
    """

    __slots__ = ("degree", "magnitude", "multiples")

    def __init__(self, multiples: Sequence[Quantity], degree: int, magnitude: int) -> None:
        self.multiples = multiples
        self.degree = min(degree, len(multiples) - 1)
        self.magnitude = magnitude
