"""Depth-first search with bound propagation, for sparse systems such as puzzles and rosters.

Each decision bisects the domain of one variable, and the rows then tighten the other bounds to a
fixed point. A node with all variables fixed satisfies every row, so it is a solution. The branching
variable is the one whose rows caused the most conflicts (Boussemart, Hemery, Lecoutre and Sais).
Until the first solution, the search restarts periodically to apply these counts from the root.
"""

from collections.abc import Iterable
from typing import cast

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.inequalities import build_sparse_inequalities, propagate_inequality
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.rows import estimate_matrix_pass_work
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import create_point_segment
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.streams import Task

_ROW_WORK = 10
_ENTRY_WORK = 2
_BOUND_CHANGE_WORK = 5
_NODE_WORK = 60
_INITIAL_RESTART_CONFLICTS = 50  # the conflict limit, which grows by half at each restart


class _Propagator:
    """The rows as sparse ``<=`` inequalities, with a watch list for each variable bound."""

    def __init__(
        self, problem: PresolvedProblem, objective: Objective | None, budget: Budget
    ) -> None:
        self._budget = budget
        self.inequalities = build_sparse_inequalities(
            problem.rows, problem.row_lower, problem.row_upper, budget
        )
        if objective:
            self.inequalities += build_sparse_inequalities(
                [objective.costs], [None], [objective.get_cutoff_bound()], budget
            )
        # Indexed as propagate_inequality reports changes: i for upper[i], and ~i for lower[i].
        self.watch_lists: list[list[int]] = [[] for _ in range(2 * problem.variable_count)]
        self.conflict_counts = [1] * problem.variable_count
        for inequality_index, (entries, _) in enumerate(self.inequalities):
            budget.charge_work(2 * _ENTRY_WORK * len(entries))
            for i, coefficient in entries:
                self.watch_lists[~i if coefficient > 0 else i].append(inequality_index)
        bits = get_max_bit_length([*problem.upper_bounds, *problem.row_lower, *problem.row_upper])
        self._entry_work = _ENTRY_WORK * estimate_product_work(bits, bits)

    def propagate_bounds(
        self, lower: list[int], upper: list[int], inequality_indices: Iterable[int]
    ) -> Task[bool]:
        """Tighten ``lower`` and ``upper`` in place, starting from ``inequality_indices``.

        Return ``False`` on a conflict.
        """
        bounds = cast("tuple[list[int | None], list[int | None]]", (lower, upper))
        queue = dict.fromkeys(inequality_indices)
        while queue:
            batch, queue = queue, {}
            for inequality_index in batch:
                entries, rhs = self.inequalities[inequality_index]
                work = _ROW_WORK + self._entry_work * len(entries)
                if self._budget.charge_and_should_yield(work):
                    yield 0
                if (changed_bounds := propagate_inequality(entries, rhs, *bounds)) is None:
                    for i, _ in entries:
                        self.conflict_counts[i] += 1
                    return False
                for bound_index in changed_bounds:
                    self._budget.charge_work(_BOUND_CHANGE_WORK)
                    queue.update(dict.fromkeys(self.watch_lists[bound_index]))
        return True


def search_propagation(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Yield the solutions one by one."""
    variable_count = problem.variable_count
    yield from budget.wait_and_charge(estimate_matrix_pass_work(problem.rows, problem.upper_bounds))
    propagator = _Propagator(problem, objective, budget)
    inequalities = propagator.inequalities
    # Ties in the conflict count go to the variable with the largest normalized coefficients.
    weights = [0] * variable_count
    for entries, _ in budget.iter_with_polling(inequalities, variable_count):
        row_norm = sum([abs(coefficient) for _, coefficient in entries])
        for i, coefficient in entries:
            weights[i] += (abs(coefficient) << 20) // row_norm
    order = sorted(range(variable_count), key=weights.__getitem__, reverse=True)

    def create_root() -> tuple[list[int], list[int], Iterable[int]]:
        return [0] * variable_count, problem.upper_bounds[:], range(len(inequalities))

    conflict_limit, conflict_count = _INITIAL_RESTART_CONFLICTS, 0
    # A node is its bounds and the inequalities to propagate.
    # Invariant: each solution not yet yielded is within the bounds of exactly one node.
    stack = [create_root()]
    while stack:
        if conflict_count > conflict_limit > 0:
            stack = [create_root()]
            conflict_limit, conflict_count = conflict_limit + conflict_limit // 2, 0
        lower, upper, inequality_indices = stack.pop()
        yield from budget.wait_and_charge(
            _NODE_WORK + variable_count, 16 * variable_count * len(stack)
        )
        if objective:
            inequalities[-1] = inequalities[-1][0], objective.get_cutoff_bound()
            inequality_indices = [*inequality_indices, len(inequalities) - 1]
        if not (yield from propagator.propagate_bounds(lower, upper, inequality_indices)):
            conflict_count += 1
            continue
        if lower == upper:
            conflict_limit = 0  # disables restarts, which would yield this solution again
            yield create_point_segment(lower)
            continue
        unfixed_variables = [i for i in order if lower[i] != upper[i]]
        variable = max(unfixed_variables, key=propagator.conflict_counts.__getitem__)
        midpoint = (lower[variable] + upper[variable]) // 2
        down_upper, up_lower = upper[:], lower[:]
        down_upper[variable], up_lower[variable] = midpoint, midpoint + 1
        stack.append((lower, down_upper, propagator.watch_lists[variable]))
        stack.append((up_lower, upper, propagator.watch_lists[~variable]))
