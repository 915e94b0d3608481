"""Work five classic exercises, line by line. Text such as "0.8" means the decimal as typed."""

import lsfit


def from_points(title, x, y, degree):
    print(f"===== {title} =====\n\n{lsfit.fit_polynomial(x, y, degree).explain(x, y)}\n")


def from_totals(title, **totals):
    print(f"===== {title} =====\n\n{lsfit.fit_sums(lsfit.Sums.from_totals(**totals)).explain()}\n")


from_points("A line from points", [0, 1, 3, 7, 9], [1, 2, 4, 5, 8], degree=1)
from_totals("A line from totals", n=8, sum_x=[36, 204], sum_y="69.31", sum_xy=["396.47"])
from_totals(
    "Advertising and sales", n=9, sum_x=[45480, 2025029250], sum_y="3191.5", sum_xy=[12215408]
)
from_points(
    "A quadratic",
    ["0", "0.8", "1.6", "2.4", "3.2", "4"],
    ["-0.5", "0.14", "2.06", "5.26", "9.74", "15.5"],
    degree=2,
)
from_points("A quadratic with SE and r", [0, 0.5, 1, 1.5, 2], [1, 1.125, 1.5, 2.125, 3], degree=2)
