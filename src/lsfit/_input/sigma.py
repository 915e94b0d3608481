"""Known standard deviations of y, and the weights 1/σ² that they stand for."""

from collections.abc import Iterable, Sequence
from typing import Any

from .._exact.column import FLOATS, Column
from .._exact.ratio import ONE, Pair, Ratio, to_ratio
from ..errors import FitError
from .numbers import shown
from .options import read_positive


def read_sigma(sigma: Any, weights: Any) -> Ratio | None:
    """σ, if it is one number for all the points."""
    if sigma is None:
        return None
    if weights is not None:
        raise FitError(
            "pass sigma or weights, not both: sigma for known standard deviations of y, "
            "weights if only their ratios are known"
        )
    is_one = isinstance(sigma, str) or not isinstance(sigma, Iterable)
    return read_positive(sigma, "sigma") if is_one or getattr(sigma, "ndim", 1) == 0 else None


def weight_of(sigma: Ratio) -> Ratio:
    """1/σ², rounded to 53 bits. Exact ones would lengthen the sums with every point."""
    top, bottom = sigma.denominator**2, sigma.numerator**2
    size = top.bit_length() - bottom.bit_length()
    unit = Ratio(1 << size) if size > 0 else Ratio(1, 1 << -size)  # so that any σ is in range
    return to_ratio(float(Ratio(top, bottom) / unit)) * unit


def weights_of(sigmas: Column, rows: Sequence[int]) -> Column:
    if wrong := sigmas.rows_not_positive():
        raise sigma_not_positive(rows[wrong[0]], float(Ratio(*sigmas.ratio(wrong[0]))))
    ratios = sigmas.ratios()
    if all(1e-150 < float(Ratio(*end)) < 1e150 for end in sigmas.extremes()):
        return Column([bottom * bottom / (top * top) for top, bottom in ratios], FLOATS)
    exact: list[Pair] = [weight_of(Ratio(*r)).fraction().as_integer_ratio() for r in ratios]
    return Column.from_ratios(exact, "the weights")


def sigma_not_positive(row: int, value: float) -> FitError:
    return FitError(
        f"sigma[{row}] is {shown(value)}, but a standard deviation must be above 0: "
        "for a count of 0, a sigma of 1 is usual"
    )


def reading_noise(
    weight: object, sigma: object, known_sigma: bool, one_sigma: Ratio | None, is_weighted: bool
) -> Ratio:
    """A new reading's variance over s², given the fit's own settings in the last three."""
    if sigma is not None:
        if not known_sigma:
            raise FitError("the fit was not given sigma, so a reading takes none: see weight=")
        read_sigma(sigma, weight)
        return ONE / weight_of(read_positive(sigma, "sigma"))
    if weight is not None:
        return ONE / read_positive(weight, "weight")
    if one_sigma is not None:
        return ONE / weight_of(one_sigma)
    if known_sigma:
        raise FitError("each point has its own sigma, so the new reading needs one: pass sigma=")
    if is_weighted:  # weights have no natural unit, so 1 is no safe default
        raise FitError(
            "the fit is weighted, so the new reading needs a weight too: "
            "pass weight=, on the same scale as the fit's weights"
        )
    return ONE
