"""The true minimum of a nonlinear model, by Gauss–Newton steps in 60-digit arithmetic."""

from types import SimpleNamespace

from .peers import need


def true_minimum(model_with, x, y, start, weights=None):
    """The minimum near `start`. `model_with(library)` is the model, in that library's functions."""
    mp = need("mpmath").mp.clone()
    mp.dps = 60
    model, parameters = model_with(mp), mp.matrix([float(value) for value in start])
    rows = [
        (mp.mpf(float(a)), mp.mpf(float(b)), mp.sqrt(float(w)))
        for a, b, w in zip(x, y, [1] * len(x) if weights is None else weights)
    ]

    def slope(at, k):
        """A tiny imaginary step gives the derivative without any subtraction."""
        nudged = [mp.mpc(value, 1e-100 * (j == k)) for j, value in enumerate(parameters)]
        return model(at, *nudged).imag / 1e-100

    for _ in range(200):
        slopes = mp.matrix([[w * slope(a, k) for k in range(len(start))] for a, _, w in rows])
        residuals = mp.matrix([w * (b - model(a, *parameters)) for a, b, w in rows])
        inverse = (slopes.T * slopes) ** -1
        step = inverse * (slopes.T * residuals)
        parameters += step
        if mp.norm(slopes * step) < 1e-14 * mp.norm(residuals):
            break
    else:
        raise AssertionError("the reference did not converge")
    sse = mp.norm(residuals) ** 2
    variances = [inverse[k, k] * sse / (len(x) - len(start)) for k in range(len(start))]
    return SimpleNamespace(
        parameters=[*map(float, parameters)],
        stderr=[float(mp.sqrt(variance)) for variance in variances],
        sse=float(sse),
    )


def distance(found, true):
    """The worst error of a parameter, over its size plus its standard error."""
    triples = zip(found, true.parameters, true.stderr, strict=True)
    return max(abs(value - right) / (abs(right) + stderr) for value, right, stderr in triples)
