"""Rows as one-sided inequalities, and the variable bounds that such an inequality implies."""

from collections.abc import Iterable, Iterator
from itertools import compress

from numgames.diophantine.model.rows import Bounds
from numgames.runtime.budget import Budget

type SparseRow = list[tuple[int, int]]  # a variable index and its non-zero coefficient
type SparseEntries = Iterable[tuple[int, int]]  # a SparseRow, for any number of passes
type SparseInequality = tuple[SparseRow, int]  # row @ x <= rhs


def iter_less_equal_rows(
    rows: Iterable[list[int]], row_lower: Iterable[int | None], row_upper: Iterable[int | None]
) -> Iterator[tuple[list[int], int]]:
    """Yield ``(row, rhs)``, meaning ``row @ x <= rhs``, for each finite bound of each row."""
    for row, lower, upper in zip(rows, row_lower, row_upper):
        if upper is not None:
            yield row, upper
        if lower is not None:
            yield [-coefficient for coefficient in row], -lower


def build_sparse_inequalities(
    rows: list[list[int]], row_lower: Bounds, row_upper: Bounds, budget: Budget
) -> list[SparseInequality]:
    """Return one sparse ``<=`` inequality for each finite bound of each row."""
    inequalities = []
    all_indices = list(range(len(rows[0]))) if rows else []  # built once: most entries may be zero
    for row, lower, upper in zip(
        budget.iter_with_polling(rows, len(all_indices)), row_lower, row_upper
    ):
        indices, coefficients = list(compress(all_indices, row)), list(filter(None, row))
        for signed_coefficients, rhs in iter_less_equal_rows([coefficients], [lower], [upper]):
            entries = zip(budget.iter_with_polling(indices), signed_coefficients)
            inequalities.append((list(entries), rhs))
    return inequalities


def compute_min_activity(row: SparseEntries, lower: Bounds, upper: Bounds) -> int | None:
    """Return the minimum activity, or ``None`` if infinite. Swap the bounds for the maximum."""
    activity = 0
    for index, coefficient in row:
        bound = lower[index] if coefficient > 0 else upper[index]
        if bound is None:
            return None
        activity += coefficient * bound
    return activity


def propagate_inequality(
    row: SparseEntries, rhs: int, lower: list[int | None], upper: list[int | None]
) -> list[int] | None:
    """Tighten the bounds in place to satisfy ``row @ x <= rhs``; return ``None`` if infeasible.

    The result has ``index`` for each upper bound that changed, and ``~index`` for each lower bound.
    """
    changed_bounds: list[int] = []
    if (min_activity := compute_min_activity(row, lower, upper)) is None:
        return changed_bounds
    if (slack := rhs - min_activity) < 0:
        return None
    # No variable can move from its bound in the minimum activity by more than slack / |coefficient|
    for index, coefficient in row:
        lower_bound, upper_bound = lower[index], upper[index]
        if coefficient > 0:
            if upper_bound is None or coefficient * (upper_bound - (lower_bound or 0)) > slack:
                upper[index] = (lower_bound or 0) + slack // coefficient
                changed_bounds.append(index)
        elif lower_bound is None or coefficient * (lower_bound - (upper_bound or 0)) > slack:
            lower[index] = (upper_bound or 0) - slack // -coefficient
            changed_bounds.append(~index)
    return changed_bounds
