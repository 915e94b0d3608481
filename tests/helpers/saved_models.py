"""The points and functions of the saved fits. Pickles name these, so they must not change."""

X = [k * 0.7 + 1 for k in range(8)]
Y = [8.1, 6.3, 4.4, 3.6, 2.5, 2.1, 1.4, 1.2]
SIGMA = [0.1 + k / 70 for k in range(8)]
ROWS = [(x, float(k % 3)) for k, x in enumerate(X)]


def halving(t, a, half_life):
    return a * 0.5 ** (t / half_life)


def halving_from_the_first(t, a, half_life):
    return halving(t - t[0], a, half_life)


def halving_with_steps(x, a, half_life, step):
    return halving(x[0], a, half_life) + step * x[1]
