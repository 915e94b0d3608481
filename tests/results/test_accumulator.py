"""Adding, removing, merging and saving never change a bit."""

import itertools
import math
import pickle
import random
from fractions import Fraction

import pytest

import lsfit
from helpers.reference import KINDS, Reference, dot, held_bytes, powers
from lsfit import FitError, Sums


def sums_of(points, **shape):
    sums = Sums(**shape)
    if points:
        sums.extend(*zip(*points))
    return sums


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    "shape", [{}, {"degree": 0}, {"degree": 3}, {"predictors": 1}, {"predictors": 3}]
)
def test_any_history_equals_a_fresh_fit(seed, shape):
    rng = random.Random(f"{seed} {shape}")
    number = KINDS[["mixture", "gaussian", "text", "fraction"][seed % 4]]

    def point():
        x = (
            [number(rng) for _ in range(shape["predictors"])]
            if "predictors" in shape
            else number(rng)
        )
        return x, number(rng), rng.choice([1, 1, 0, 0.1, "2.5", Fraction(1, 7)])

    sums, held = Sums(**shape), []
    for _ in range(40):
        new = [point() for _ in range(rng.randint(1, 3))]
        rng.shuffle(held)
        action = rng.choice(["add", "merge", "sum", "remove", "subtract", "json", "pickle"])
        if action == "add":
            sums.add(*new[0])
            held.append(new[0])
        elif action == "merge":
            sums += sums_of(new, **shape)
            held += new
        elif action == "sum":
            sums = sum([sums_of(new, **shape), sums])
            held += new
        elif action == "remove" and held:
            sums.remove(*held.pop())
        elif action == "subtract":
            sums, held = sums - sums_of(held[:2], **shape), held[2:]
        else:
            sums = (
                Sums.from_json(sums.to_json())
                if action == "json"
                else pickle.loads(pickle.dumps(sums))
            )
        fresh = sums_of(held, **shape)
        assert sums == fresh and sums.to_json() == fresh.to_json()

    extra = [(*point()[:2], 1) for _ in range(6)]
    sums += sums_of(extra, **shape)
    x, y, w = zip(*held, *extra)
    design = (
        [[1, *row] for row in x] if "predictors" in shape else powers(x, shape.get("degree", 1))
    )
    true = Reference(design, y, w)
    assert lsfit.solve(*sums.normal_equations()) == true.coefficients
    if "predictors" not in shape:
        assert lsfit.fit_sums(sums).exact_coefficients == true.coefficients


@pytest.mark.parametrize(
    "outlier",
    [(1e300, 1e300, 1), (1e-300, 1e-300, 1), (1, 1, 1e-300), (Fraction(1, 7**99), "1e-99", 1)],
)
@pytest.mark.parametrize("x", [[-0.3, 0.1, -0.1, 0.3], ["-1.5", "0", "1.5"], [0.7, 0.2, 5.1]])
def test_a_removed_point_leaves_no_trace_in_size(outlier, x):
    sums = Sums(2)
    sums.extend(x, range(len(x)))
    before = sums.copy()
    sums.add(*outlier)
    sums.remove(*outlier)
    assert sums == before
    assert held_bytes(lambda: sums) <= held_bytes(lambda: before) + 64


def test_operators_leave_their_operands_alone():
    a, b = sums_of([(1, 2), (2, 3)]), sums_of([(1, 2)])
    alias, total = a, sum([a])
    assert ((a + b).n, (a - b).n, a.n, b.n) == (3, 1, 2, 1)
    a += b
    assert (alias.n, total.n) == (3, 2)
    a -= a
    assert alias == Sums() != b


@pytest.mark.parametrize("other", [Sums(2), Sums(0), Sums(predictors=1)])
def test_unlike_shapes(other):
    assert Sums() != other
    for operation in (Sums.__add__, Sums.__sub__):
        with pytest.raises(FitError, match=r"cannot combine Sums\(degree=1\) with"):
            operation(Sums(), other)


@pytest.mark.parametrize("call", [lambda s: s + 1, lambda s: 1 + s, lambda s: s - 0, hash])
def test_other_operands(call):
    assert Sums() != 0
    with pytest.raises(TypeError):
        call(Sums())


@pytest.mark.parametrize(
    ("points", "removed", "shape"),
    [
        ([], (0, 0), {}),
        ([(1, 1)], (1, 2), {}),  # no points, but a total
        ([(1, 1), (1, 1)], (1, 1, 3), {}),  # negative weight
        ([(1, 1), (1, 1)], (1, 1, 2), {}),  # a point of no weight
        ([(0, 0), (1, 1), (2, 2)], (9, 9), {}),  # negative variance
        ([(k, k) for k in range(9)], (4, 5), {}),  # negative SSE
        ([(0, 0), (2, 0)], (1, 0), {}),  # one point with a variance
        ([(k, k * k) for k in range(9)], (4, 17), {"degree": 2}),
        ([((k, k * k), k) for k in range(9)], ((4, 16), 5), {"predictors": 2}),
        ([(math.sin(k), math.sin(k)) for k in range(60)], (0.5, 0.6), {"degree": 17}),
    ],
)
def test_an_impossible_state_is_refused_and_changes_nothing(points, removed, shape):
    sums = sums_of(points, **shape)
    with pytest.raises(FitError, match="no data could give"):
        sums.remove(*removed)
    with pytest.raises(FitError, match="no data could give"):
        sums -= sums_of([removed], **shape)
    assert sums == sums_of(points, **shape)


def test_removal_from_sums_too_large_to_solve():
    points = [(math.sin(k), k) for k in range(60)]
    sums = sums_of(points, degree=50) - sums_of(points[:9], degree=50)
    assert sums == sums_of(points[9:], degree=50)
    for point in [(0.5, 1e6), (1.5, 30), (0.5, 500)]:
        with pytest.raises(FitError, match="no data could give"):
            sums.remove(*point)
    level = sums_of([(x, 1000) for x, _ in points], degree=50)
    level.remove(0, 1000)
    with pytest.raises(FitError, match="no data could give"):
        level.remove(0, 1001)


def interrupted():
    yield from range(5000)
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("ys", "error"),
    [
        (lambda: [*range(5000), math.inf], FitError),
        (lambda: [*range(5000), None], FitError),
        (lambda: [*range(5000), 1j], TypeError),
        (lambda: range(5000), FitError),
        (interrupted, KeyboardInterrupt),
    ],
)
def test_a_failed_extend_changes_nothing(ys, error):
    sums = sums_of([(1, 2)])
    with pytest.raises(error):
        sums.extend(range(5001), ys())
    assert sums == sums_of([(1, 2)])


@pytest.mark.parametrize(
    "point", [(1, None), (math.nan, 1), (1, 1, -1), (math.inf, 1, 0), ("a", 1)]
)
def test_a_failed_add_changes_nothing(point):
    sums = Sums()
    with pytest.raises(FitError):
        sums.add(*point)
    assert sums == Sums()


def test_lower_degrees_come_from_the_same_sums():
    x, y = [0.5, 1, 2, 4, 7, 8], [3, 1, 4, 1, 5, 9]
    sums = sums_of(list(zip(x, y)), degree=4)
    for degree, intercept in itertools.product(range(1, 5), [True, False]):
        true = Reference(powers(x, degree), y, None, intercept)
        fit = lsfit.fit_sums(sums, degree, fit_intercept=intercept)
        assert (fit.exact_coefficients, fit.sse) == (true.coefficients, float(true.sse))
        assert fit.predict(x) == list(map(float, true.fitted))
        assert type(fit) is (lsfit.LineFit if degree == 1 else lsfit.PolynomialFit)
        assert (
            list(lsfit.solve(*sums.normal_equations(degree, fit_intercept=intercept)))
            == true.estimates
        )
    assert sums.sse([2]) == sum((v - 2) ** 2 for v in y)


def test_totals_of_a_quadratic_equal_its_points():
    x, y = [Fraction(k, 10) for k in (-3, 1, 2, 7)], [Fraction(k, 3) for k in (1, 5, 2, 2)]
    given = {"sum_x": [dot(*[x] * k) for k in (1, 2, 3, 4)], "sum_xy": [dot(x, y), dot(x, x, y)]}
    sums = Sums.from_totals(n=4, sum_y=sum(y), sum_yy=dot(y, y), **given)
    assert (
        sums == sums_of(list(zip(x, y)), degree=2) != Sums.from_totals(n=4, sum_y=sum(y), **given)
    )


def test_figures_that_need_an_unknown_sum_of_squares():
    sums = Sums.from_totals(n=3, sum_x=[6, 14], sum_y=11, sum_xy=[25]) + sums_of([(4, 7), (9, 0.5)])
    sums.remove(9, 0.5)
    fit = lsfit.fit_sums(Sums.from_json(sums.to_json()))
    assert (fit.coefficients, fit.mean_y, fit.unscaled_covariance[1][1]) == ((0.5, 1.6), 4.5, 0.2)
    figures = [(fit, name) for name in ("sse", "se", "r", "r_squared", "pstdev_y", "p_values")]
    for owner, name in [*figures, (sums, "sum_yy")]:
        with pytest.raises(FitError, match="pass sum_yy"):
            getattr(owner, name)
    with pytest.raises(FitError, match="pass sum_yy"):
        sums.sse([0, 1])


def test_rounded_totals_still_give_coefficients():
    low_yy = Sums.from_totals(n=3, sum_x=[6, 14], sum_y=12, sum_xy=[28], sum_yy="55.9")
    low_xx = Sums.from_totals(n=3, sum_x=[6, 11], sum_y=12, sum_xy=[24], sum_yy=56)
    for sums, coefficients, names in [
        (low_yy, (0, 2), ["sse", "r", "slope_stderr"]),
        (low_xx, (4, 0), ["pstdev_x", "r", "slope_stderr", "unscaled_covariance"]),
    ]:
        fit = lsfit.fit_sums(pickle.loads(pickle.dumps(sums)))
        assert repr(fit.coefficients) == repr(tuple(map(float, coefficients)))
        assert "no data can" in str(fit.summary()) and "no data can" in str(fit.explain())
        for name in names:
            with pytest.raises(FitError, match="no data can"):
                getattr(fit, name)
    with pytest.raises(FitError, match="negative SSE"):
        low_yy.sse([0, 2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Sums(2, predictors=2), "not both"),
        (lambda: Sums(predictors=2).sum_x, "several x"),
        (lambda: Sums(predictors=2).add([1], 1), "x has 1 values: pass 2"),
        (lambda: Sums(predictors=2).sse([1, 2]), "pass 3, intercept first"),
        (lambda: Sums().sse([1, 2, 3]), "at most 2"),
        (lambda: Sums().sse([]), "has 0 values"),
        (lambda: Sums().total(3), "from 0 to 2"),
        (lambda: Sums().total(2, 1), "from 0 to 1"),
        (lambda: lsfit.fit_sums(Sums(), 2), r"Sums\(degree=2\)"),
        (lambda: lsfit.fit_sums(Sums(predictors=2), 0), "leave it out"),
        (lambda: lsfit.fit_sums(Sums(), 0, fit_intercept=False), "nothing to fit"),
        (lambda: Sums.from_totals(n=3, sum_x=[1], sum_y=1, sum_xy=[1]), "a line needs 2 and 1"),
        (lambda: Sums.from_totals(n=3, sum_x=[], sum_y=1, sum_xy=[]), "a line needs 2 and 1"),
        (lambda: Sums.from_totals(n=-1, sum_x=[1, 2], sum_y=1, sum_xy=[1]), "n is -1"),
    ],
)
def test_misuse(call, message):
    with pytest.raises(FitError, match=message):
        call()


def test_weights_of_mean_1():
    x, y = [1, 2, 3, 4], [2, 4, 5, 4]
    fit = lsfit.fit_line(x, y, weights=[0.5, 1.5, 0.5, 1.5])
    for same in (fit, lsfit.fit_sums(Sums.from_json(fit.sums.to_json()))):
        assert "sum(w*(y - fit)^2)" in str(same.summary()) and "sum(w*x)" in str(same.explain())
        with pytest.raises(FitError, match="pass weight="):
            same.prediction_interval(1)
    sums = lsfit.fit_line(x, y).sums
    sums.add(9, 9, weight=2)
    sums.remove(9, 9, weight=2)
    assert "sum((y - fit)^2)" in str(lsfit.fit_sums(sums).summary())
