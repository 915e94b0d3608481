"""The one tolerance in lsfit: predictors that differ only by float rounding are refused.

With x2 = 3 * x1 computed in floats, exact arithmetic would fit the rounding
errors, and give coefficients near 1e15. Let G be the matrix of the normal
equations. Then 1 / (Gⱼⱼ·(G⁻¹)ⱼⱼ) is the share of predictor j's sum of squares that
the other columns cannot reproduce. A share of 2⁻⁹⁰, or 2⁻⁴⁵ in size, is rounding.
"""

from __future__ import annotations

from operator import mul

from .elimination import Solution, adjugate
from .errors import SingularError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

THRESHOLD_BITS = 90
_INVOLVED_BITS = 20  # leaving out an involved column worsens the reproduction 2²⁰ times or more


def collinear_columns(diagonal: list[int], solution: Solution, first: int) -> list[int]:
    """The columns involved in a collinearity, if any. Predictors begin at column `first`."""
    if _surely_independent(diagonal, solution):
        return []
    inverse = adjugate(solution)
    columns = range(len(diagonal))
    threshold = abs(solution.determinant) << THRESHOLD_BITS
    reproduced = [j for j in columns[first:] if abs(diagonal[j] * inverse[j][j]) >= threshold]

    def takes_part(k: int, j: int) -> bool:
        # 1 − ρ² is tiny, for the partial correlation ρ of the two columns.
        whole = inverse[j][j] * inverse[k][k]
        return (whole - inverse[j][k] ** 2) << _INVOLVED_BITS <= whole

    return [k for k in columns if k in reproduced or any(takes_part(k, j) for j in reproduced)]


def _surely_independent(diagonal: list[int], solution: Solution) -> bool:
    """Clear ordinary data without the inverse, which costs more than the fit.

    With pivots Dⱼ and eliminated rows U, G = RᵀR for Rⱼₖ = Uⱼₖ / √(Dⱼ·Dⱼ₋₁). So
    √(G⁻¹)ⱼⱼ is the length of row j of R⁻¹, and back substitution with the triangle
    inequality bounds it by zⱼ = (√(Dⱼ·Dⱼ₋₁) + Σₖ |Uⱼₖ|·zₖ) / Dⱼ. Every step rounds up.
    """
    point = max(diagonal).bit_length() // 2 + 8  # z is held to this many binary places
    bounds: list[int] = []
    for j in reversed(range(len(diagonal))):
        row = solution.triangle[j]
        previous = solution.triangle[j - 1][j - 1] if j else 1
        if row[j] < 0:
            return False
        root = 1 << (row[j].bit_length() + previous.bit_length() + 1) // 2 + point
        bound = (root + sum(map(mul, map(abs, row[j + 1 :]), bounds))) // row[j] + 1
        if (diagonal[j] * bound * bound) >> (THRESHOLD_BITS + 2 * point):
            return False
        bounds.insert(0, bound)
    return True


def collinearity_error(terms: list[int], names: Sequence[str]) -> SingularError:
    """The error for these collinear terms, of which 0 is the intercept."""
    involved = [repr(names[term - 1]) for term in terms if term]
    if len(involved) == 1:
        problem = f"the predictor {involved[0]} is {'constant' if 0 in terms else 'redundant'}"
    else:
        problem = f"the predictors {', '.join(involved[:-1])} and {involved[-1]} are collinear"
        problem += " with the intercept" if 0 in terms else ""
    return SingularError(
        f"{problem}, exactly or to within float rounding: drop one predictor, subtract a large "
        "offset from its column, or use fit_polynomial for powers of one x"
    )
