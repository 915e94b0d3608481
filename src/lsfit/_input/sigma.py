"""Known standard deviations of y, and the weights 1/σ² that they stand for."""

from collections.abc import Iterable, Sequence
from typing import Any

from .._exact.column import FLOATS, Column
from .._exact.ratio import ONE, Pair, Ratio, power_of_two, to_ratio
from ..errors import FitError
from .numbers import shown
from .options import read_positive


def read_sigma(sigma: Any, weights: Any) -> Ratio | None:
    """σ if it is one number for all the points, and None if it is a column or is not given."""
    if sigma is None:
        return None
    if weights is not None:
        raise FitError(
            "pass sigma or weights, not both: sigma for known standard deviations of y, "
            "weights if only their ratios are known"
        )
    if getattr(sigma, "ndim", 1) > 1:
        raise FitError(
            f"sigma has shape {tuple(sigma.shape)}, but must have one dimension: pass one standard "
            "deviation for each point. A covariance matrix, for correlated errors, is not supported"
        )
    return None if _is_column(sigma) else read_positive(sigma, "sigma")


def weight_of(sigma: Ratio) -> Ratio:
    """1/σ², rounded to the 53 bits of a float.

    Exact weights have unrelated denominators, so the sums would gain bits with every point.
    """
    top, bottom = sigma.denominator**2, sigma.numerator**2
    # Take out a power of 2 before rounding, so that no σ is too large or too small for a float.
    unit = power_of_two(top.bit_length() - bottom.bit_length())
    return to_ratio(float(Ratio(top, bottom) / unit)) * unit


def weights_of(sigmas: Column, rows: Sequence[int]) -> Column:
    """The weight 1/σ² for each σ. `rows` are their positions in the data, for messages."""
    if wrong := sigmas.rows_not_positive():
        raise sigma_not_positive(rows[wrong[0]], float(Ratio(*sigmas.ratio(wrong[0]))))
    ratios = sigmas.ratios()
    # Between these bounds 1/σ² is a float with all its digits, so one division rounds it.
    if all(1e-150 < float(Ratio(*end)) < 1e150 for end in sigmas.extremes()):
        return Column([bottom * bottom / (top * top) for top, bottom in ratios], FLOATS)
    exact: list[Pair] = [weight_of(Ratio(*r)).fraction().as_integer_ratio() for r in ratios]
    return Column.from_ratios(exact, "the weights")


def sigma_not_positive(row: int, value: float) -> FitError:
    return FitError(
        f"sigma[{row}] is {shown(value)}, but a standard deviation must be above 0: "
        "for a count of 0, a sigma of 1 is usual"
    )


def read_reading_variance(
    weight: object,
    sigma: object,
    known_sigma: bool,
    one_sigma: Ratio | None,
    is_weighted: bool,
    keyword: str = "weight",
) -> Ratio:
    """The variance of a new reading divided by s², which is 1 / its weight.

    `weight` and `sigma` are what the user gave for the reading, and `keyword` is the name that the
    weight has in the call. The other arguments describe the fit: whether it was given σ, that σ if
    it was one number, and whether it has weights.
    """
    if sigma is not None:
        if not known_sigma:
            raise _takes_no_sigma(keyword)
        read_sigma(sigma, weight)  # This refuses a weight beside a σ.
        return ONE / weight_of(read_positive(sigma, "sigma"))
    if weight is not None:
        return ONE / read_positive(weight, keyword)
    if one_sigma is not None:
        return ONE / weight_of(one_sigma)
    if known_sigma:
        raise FitError("each point has its own sigma, so the new reading needs one: pass sigma=")
    if is_weighted:  # Weights have no natural unit, so 1 is no safe default.
        raise FitError(
            "the fit is weighted, so the new reading needs a weight too: "
            f"pass {keyword}=, on the same scale as the fit's weights"
        )
    return ONE


def read_common_variance(
    weights: object, sigma: object, known_sigma: bool, one_sigma: Ratio | None, is_weighted: bool
) -> Ratio | None:
    """The variance that many new readings share, or None if each has its own weight or σ."""
    if not _is_column(weights) and not _is_column(sigma):
        return read_reading_variance(weights, sigma, known_sigma, one_sigma, is_weighted, "weights")
    if sigma is not None and not known_sigma:
        raise _takes_no_sigma("weights")
    return None


def _is_column(value: object) -> bool:
    is_many = isinstance(value, Iterable) and not isinstance(value, str)
    return is_many and getattr(value, "ndim", 1) != 0


def _takes_no_sigma(keyword: str) -> FitError:
    return FitError(f"the fit was not given sigma, so a reading takes none: see {keyword}=")
