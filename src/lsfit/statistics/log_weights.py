"""Σ ln w, which the likelihood of a weighted fit needs, and which the sums do not hold."""

import sys
from collections.abc import Iterable, Iterator
from math import fsum

from .._exact.column import ArrayBlock, Block
from .distributions import log_ratio


class LogWeights:
    """Adds up the logarithms of the weights of the blocks that pass through `watch`."""

    def __init__(self) -> None:
        self._parts: list[float] = []

    def watch(self, blocks: Iterable[Block | ArrayBlock]) -> Iterator[Block | ArrayBlock]:
        for block in blocks:
            if isinstance(block, Block):
                if block.weights:
                    self._parts.append(fsum(log_ratio(*w) for w in block.weights.ratios()))
            elif block.weights is not None:
                np = sys.modules["numpy"]
                counts = np.isfinite([block.weights, *block.columns]).all(0) & (block.weights > 0)
                self._parts.append(float(np.log(block.weights[counts].astype(float)).sum()))
            yield block

    @property
    def total(self) -> float:
        return fsum(self._parts)
