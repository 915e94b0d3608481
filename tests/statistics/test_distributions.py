"""Student's t and F beside mpmath, to 1e-12 relative."""

import random
from fractions import Fraction

import pytest

from helpers.peers import need
from lsfit._exact.enclosure import Enclosure
from lsfit._exact.ratio import Ratio
from lsfit.statistics.distributions import INFINITE_DF, f_tail, log_ratio, t_quantile

mp = need("mpmath")

DFS = [1, 2, 3, 5, 9, 23, 24, 25, 100, 1001, 10**4, 10**6, 10**9]
TAILS = ["0.999", "0.6", "0.5", "0.3", "0.12", "0.1", "0.05", "1e-3", "1e-10", "1e-100", "1e-300"]


def t_tail(square, df):
    return f_tail(square, 1, df)


def true_tail(f, df1, df2):
    """The incomplete beta function, as the series of positive terms that converges sooner."""
    a, b = mp.mpf(df2) / 2, mp.mpf(df1) / 2
    x, y = a / (a + b * f), b * f / (a + b * f)
    front = mp.exp(a * mp.log(x) + b * mp.log(y) - mp.log(mp.beta(a, b)))
    if x < 0.5:
        return front / a * mp.hyp2f1(a + b, 1, a + 1, x, maxterms=10**6)
    return 1 - front / b * mp.hyp2f1(a + b, 1, b + 1, y, maxterms=10**6)


@pytest.fixture(autouse=True)
def enough_digits():
    with mp.workdps(360):
        yield


@pytest.mark.parametrize("df", DFS)
def test_t_tails_and_quantiles(df):
    for tail in TAILS:
        t = t_quantile((1 - Fraction(tail)).as_integer_ratio(), df)
        # The true quantile is within 1e-12 of t if the tail passes its value in that range.
        below, at, above = (
            true_tail((t * (1 + mp.mpf(k) / 10**12)) ** 2, 1, df) for k in (-1, 0, 1)
        )
        assert below > mp.mpf(tail) > above
        assert abs(t_tail(Ratio(*(Fraction(t) ** 2).as_integer_ratio()), df) / at - 1) < 1e-12


@pytest.mark.parametrize("df", [1, 4, 10**9])
@pytest.mark.parametrize("level", ["1e-5", "1e-20", "1e-300"])
def test_quantiles_of_tiny_levels(df, level):
    t = t_quantile(Fraction(level).as_integer_ratio(), df)
    assert abs((1 - true_tail(mp.mpf(t) ** 2, 1, df)) / mp.mpf(level) - 1) < 1e-12


@pytest.mark.parametrize("df2", DFS)
@pytest.mark.parametrize("df1", [1, 2, 3, 10, 49, 400])
def test_f_tails(df1, df2):
    rng = random.Random(df1 + df2)
    f, smallest = Fraction(1, 1000), 1
    while (ours := f_tail(Ratio(*f.as_integer_ratio()), df1, df2)) > 1e-305:
        true = true_tail(mp.mpf(f.numerator) / f.denominator, df1, df2)
        assert abs(ours / true - 1) < 1e-12
        smallest = ours
        f *= Fraction(rng.uniform(1.2, 2)) if f < 3000 else 10 ** (40 // df2) * 2
    assert smallest < 1e-100


@pytest.mark.parametrize("df", range(1, 40))
def test_tails_taken_as_a_complement_keep_a_margin(df):
    with mp.workdps(30):
        for square in range(20, 90, 3):
            assert (
                abs(t_tail(Ratio(square, 10), df) / true_tail(mp.mpf(square) / 10, 1, df) - 1)
                < 2e-13
            )


def test_the_oracle_is_mpmaths_incomplete_beta():
    for f in (mp.mpf("0.3"), mp.mpf(9)):
        expected = mp.betainc(3.5, 2, 0, 7 / (7 + 4 * f), regularized=True)
        assert abs(true_tail(f, 4, 7) - expected) < 1e-100


def test_only_the_value_of_a_ratio_decides_the_bits():
    rng = random.Random(1)
    for _ in range(2000):
        top, bottom = rng.getrandbits(rng.randint(900, 1300)) + 1, rng.getrandbits(99) + 1
        common = rng.getrandbits(60) + 1
        assert log_ratio(top * common, bottom * common) == log_ratio(top, bottom)
        assert t_tail(Ratio(top * common, bottom * common), 1) == t_tail(Ratio(top, bottom), 1)
    assert abs(log_ratio(top, bottom) / mp.log(mp.mpf(top) / bottom) - 1) < 1e-15


@pytest.mark.parametrize("spare_bits", [48, 52, 56, 70])
def test_an_enclosed_f_gives_the_bits_of_the_exact_one(spare_bits):
    rng, scale = random.Random(spare_bits), 2**100
    for _ in range(1000):
        top, margin = rng.randrange(8 * scale), scale >> spare_bits
        exact = Ratio(top, scale)
        enclosure = Enclosure(top - margin, top + margin, scale, lambda exact=exact: exact)
        assert t_tail(enclosure, 30) == t_tail(exact, 30)


def test_the_ends():
    assert [t_tail(square, 5) for square in (Ratio(0), Ratio(1, 0), Ratio(10**999))] == [1, 0, 0]


@pytest.mark.parametrize("df", [*DFS[:-1], 10**7])
def test_the_tail_of_chi_squared(df):
    with mp.workdps(40):
        for deviations in [-8, -3, -0.6, -0.01, 0, 0.01, 0.3, 0.7, 1, 2, 5, 12, 25, 36]:
            chi2 = max(df + deviations * (2 * df) ** 0.5, 0.01) + max(deviations, 0) ** 2 / 2
            a, z = mp.mpf(df) / 2, mp.mpf(chi2) / 2
            if df < 10**4:
                true = mp.gammainc(a, z, regularized=True)
            else:  # mpmath's own gives up here, so sum its series for the other tail
                with mp.workdps(340):
                    front = mp.exp(a * mp.log(z) - z - mp.loggamma(a + 1))
                    true = 1 - front * mp.hyp1f1(1, a + 1, z, maxterms=10**7)
            ours = f_tail(Ratio(*chi2.as_integer_ratio()) / df, df, INFINITE_DF)
            assert true < 1e-300 or abs(ours / true - 1) < 1e-12


@pytest.mark.parametrize("tail", TAILS)
def test_the_normal_quantile(tail):
    z = t_quantile((1 - Fraction(tail)).as_integer_ratio(), INFINITE_DF)
    below, above = (mp.erfc(z * (1 + mp.mpf(k) / 10**12) / mp.sqrt(2)) for k in (-1, 1))
    assert below > mp.mpf(tail) > above
