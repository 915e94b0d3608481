"""Whether this Python's `sumprod` and `sum` behave as the proof of peeling needs.

CPython promises only "extended precision", so try where they have it, and where not.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Subclass(float):
    pass


class _Convertible:
    """Like a Fraction, a number that could be turned into a float, but must not be."""

    def __float__(self) -> float:
        return 1.0

    def __mul__(self, other: object) -> float:
        return 1.0


def can_peel(sumprod: Any) -> bool:
    parts = [2.0**140, 2.0**70, 1.0, -(2.0**140), -(2.0**70)]  # 1 in three doubles; below 0 in one
    ones, odd = [1.0] * 5, 2.0**53 - 1
    others = (1, True, _Subclass(1), _Convertible())
    return bool(
        sumprod(parts, ones) == sumprod(parts, [1] * 5) == sumprod([1] * 5, parts) == 1
        and sumprod([odd, odd * odd], [odd, -1.0]) == 1
        and sum([2.0**70, 1.0], -(2.0**70)) == sum([2.0**70, 1.0, -(2.0**70)]) == 1
        and all(sumprod([0.0, v, *parts], [0.0, v, *ones]) < 0 for v in others)
    )
