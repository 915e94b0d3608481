"""lsfit's two exceptions. A value of the wrong type raises a plain TypeError instead."""


class FitError(ValueError):
    """Bad input, or a figure that the sums cannot give.

    >>> import lsfit
    >>> lsfit.fit_line([1, 2, 3], [1, 2, None])
    Traceback (most recent call last):
    lsfit.errors.FitError: y[2] is missing (None): fill it in, or pass nan_policy="omit"
    """


class SingularError(FitError):
    """The data do not determine the fit, or a system has no unique solution.

    >>> import lsfit
    >>> lsfit.fit_polynomial([1, 2, 2], [1, 2, 3], 2)
    Traceback (most recent call last):
    lsfit.errors.SingularError: a degree-2 fit needs 3 distinct x values, but the data have 2
    """


def impossible(what: str) -> FitError:
    return FitError(
        f"these totals give {what}, which no data can: if they were rounded, pass more digits"
    )
