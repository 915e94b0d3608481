"""A sum of multiples of a model's terms, such as its fitted value, to be found for many rows."""

from collections.abc import Sequence

from .._exact.enclosure import Quantity


class Combination:
    """The sum Σ multiples[k]·tₖ, whose terms are 1, x, ..., x^degree and then the other columns.

    Here x is the first column. The terms past the last multiple are left out. `magnitude` is
    roughly log₂ of the smallest results that matter: it affects speed, and never a result.
    """

    __slots__ = ("degree", "magnitude", "multiples")

    def __init__(self, multiples: Sequence[Quantity], degree: int, magnitude: int) -> None:
        self.multiples = multiples
        self.degree = min(degree, len(multiples) - 1)
        self.magnitude = magnitude
