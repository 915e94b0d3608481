"""Standard errors, tests and intervals beside statsmodels."""

import math

import pytest

import lsfit
from helpers.comparing import close
from helpers.peers import need


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_beside_statsmodels(seed, weighted, intercept):
    np, sm = need("numpy"), need("statsmodels.api")
    rng = np.random.default_rng(seed)
    n, level = int(rng.integers(8, 150)), rng.uniform(0.5, 0.999)
    w = rng.uniform(0.2, 5, n) if weighted else None
    y = rng.normal(size=n)
    options = {"weights": w, "fit_intercept": intercept}
    if seed % 3 == 2:
        x = design = rng.normal(size=(n, 4))
        fit = lsfit.fit_multiple(x, y, **options)
    else:
        x, degree = rng.normal(size=n), 1 + 2 * (seed % 3)
        design = np.vander(x, degree + 1, increasing=True)[:, 1:]
        fit = lsfit.fit_polynomial(x, y, degree, **options)
    design = sm.add_constant(design) if intercept else design
    peer = sm.WLS(y, design, weights=w if weighted else 1.0).fit()

    first = 0 if intercept else 1
    assert fit.coefficients[first:] == close(peer.params)
    assert fit.coefficient_stderr[first:] == close(peer.bse)
    assert fit.t_values[first:] == close(peer.tvalues)
    assert fit.p_values[first:] == close(peer.pvalues)
    assert np.array(fit.coefficient_intervals(level)[first:]) == close(peer.conf_int(1 - level))
    assert np.array(fit.covariance)[first:, first:] == close(peer.cov_params())
    assert np.array(fit.unscaled_covariance)[first:, first:] == close(peer.normalized_cov_params)
    ours = [
        fit.df_resid,
        fit.sse,
        fit.r_squared,
        fit.adjusted_r_squared,
        fit.f_statistic,
        fit.f_p_value,
    ]
    assert ours == close(
        [peer.df_resid, peer.ssr, peer.rsquared, peer.rsquared_adj, peer.fvalue, peer.f_pvalue]
    )
    new = peer.get_prediction(design[:1], weights=2.5)
    assert fit.mean_interval(x[0], level) == close(new.conf_int(alpha=1 - level)[0])
    assert fit.prediction_interval(x[0], level, weight=2.5) == close(
        new.conf_int(True, 1 - level)[0]
    )


X, Y = [1, 2, 3, 4, 5, 6], [2.1, 3.9, 6.4, 7.8, 10.3, 11.7]
W = [8, 4, 2, 1, 0.5, 0.25]


@pytest.mark.parametrize("factor", [3, 2.0**-80, 10**30])
def test_scaling_all_weights_changes_nothing(factor):
    fit, scaled = (lsfit.fit_line(X, Y, weights=[k * w for w in W]) for k in (1, factor))
    assert scaled.x_for(7, weight=2 * factor) == fit.x_for(7, weight=2)
    assert scaled.prediction_interval(2, weight=factor) == fit.prediction_interval(2, weight=1)
    assert (scaled.coefficient_stderr, scaled.se) == (fit.coefficient_stderr, fit.se)


@pytest.mark.parametrize("level", [0, 1, 95, -0.5, math.nan, None, 1e-310])
def test_a_bad_level(level):
    fit = lsfit.fit_line(X, Y)
    for call in (fit.mean_interval, fit.prediction_interval, fit.x_for):
        with pytest.raises(lsfit.FitError, match=r"^level is"):
            call(1, level)
    for call in (fit.coefficient_intervals, fit.summary):
        with pytest.raises(lsfit.FitError, match=r"^level is"):
            call(level)


def test_a_new_reading_needs_its_weight():
    fit = lsfit.fit_line(X, Y, weights=W)
    for call in (fit.prediction_interval, fit.x_for):
        with pytest.raises(lsfit.FitError, match="pass weight="):
            call(3)
        with pytest.raises(lsfit.FitError, match="weight is 0"):
            call(3, weight=0)
    with pytest.raises(lsfit.FitError, match="replicates is 0"):
        fit.x_for(3, weight=1, replicates=0)


def test_a_fit_is_immutable():
    fit = lsfit.fit_line([0, 1], [1, 3])
    fit.sums.add(5, 5)
    assert (fit.coefficients, fit.sums.n) == ((1, 2), 2)
    with pytest.raises(AttributeError, match="immutable"):
        fit.coefficients = (0, 0)
    with pytest.raises(AttributeError, match="immutable"):
        del fit.coefficients
