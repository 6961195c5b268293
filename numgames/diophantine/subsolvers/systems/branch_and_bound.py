"""LP-based branch and bound on the original variables (Land and Doig).

Each node is an LP. If a variable is fractional in its optimum, the node has an up branch and a down
branch, which together keep every integer point. Otherwise the optimum is a solution, and the other
points of the node are partitioned by the first nonbasic variable in which they differ from it.
A node whose LP objective exceeds the cutoff bound is pruned.

The branching variable is selected by pseudocosts, which strong branching initializes. The search
plunges into the child with the lower LP objective, and then resumes from the best-bound open node.
Incumbents come from rounding each node if there are few rows, and else from a dive at the root.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

from numgames.arithmetic.simplex import Simplex
from numgames.arithmetic.vectors import hash_index, sumprod
from numgames.diophantine.model.objective import Objective, create_zero_objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.search import SearchStream
from numgames.diophantine.model.segments import create_point_segment
from numgames.diophantine.subsolvers.systems.rounding import (
    MAX_ROUNDED_ROW_COUNT,
    RoundingHeuristic,
)
from numgames.runtime.budget import Budget
from numgames.runtime.memory import CacheAllocation
from numgames.runtime.streams import Task

_NODE_WORK = 150
_FRACTIONAL_VARIABLE_WORK = 20
_VARIABLE_WORK = 10
_FRACTION_BITS = 16  # precision of the fixed-point values, which only guide the search order
_FIXED_POINT_ONE = 1 << _FRACTION_BITS
_MAX_STRONG_BRANCHING_CANDIDATES = 2  # variables without pseudocosts that are tried per node


def _perturb_objective(objective: Objective, upper_bounds: list[int]) -> tuple[Objective, int]:
    """Return a perturbed objective, and the number of bits by which its costs are shifted left.

    The perturbation breaks ties, which would stall the simplex. Its total is far below one unit of
    the original objective, and the cutoff bound is relaxed by that total.
    """
    perturbation = [1 + hash_index(i) % 256 for i in range(len(upper_bounds))]
    max_perturbation = sumprod(perturbation, upper_bounds)
    cost_shift = max_perturbation.bit_length() + _FRACTION_BITS
    costs = [(cost << cost_shift) + delta for cost, delta in zip(objective.costs, perturbation)]
    return objective.rescale(costs, 1 << cost_shift, max_perturbation), cost_shift


def _iter_children(node: Simplex, variable: int) -> Iterator[Simplex]:
    """Yield the up branch and then the down branch of a fractional variable, both unsolved."""
    numerator, denominator = node.get_value(variable)
    floor = numerator // denominator
    for lower, upper in ((floor + 1, node.upper[variable]), (node.lower[variable], floor)):
        child = node.copy()
        child.restrict_bounds(variable, lower, upper)
        yield child


def _get_fixed_point_objective(node: Simplex, cost_shift: int) -> int:
    """Return the LP objective of ``node`` in fixed point, without the perturbation."""
    numerator, denominator = node.get_objective_value()
    return numerator // denominator >> cost_shift - _FRACTION_BITS


def _run_diving_heuristic(
    node: Simplex, variable_count: int, cutoff_bound: int, cost_shift: int, budget: Budget
) -> SearchStream:
    """Round one fractional variable at a time, without backtracking; yield at most one solution."""

    def get_dual_bound(node: Simplex) -> int:
        return -(-_get_fixed_point_objective(node, cost_shift) // _FIXED_POINT_ONE)

    # The depth is limited, since variables with large domains can become fractional repeatedly.
    for _ in range(2 * variable_count):
        if not (candidates := node.list_fractional_variables(variable_count, _FRACTION_BITS)):
            yield create_point_segment(node.get_rounded_down_values()[:variable_count])
            return
        yield from budget.wait_and_charge(_FRACTIONAL_VARIABLE_WORK * (2 + len(candidates)))
        _, variable = max(candidates)
        children = []
        for child in _iter_children(node, variable):
            if (yield from child.solve(cutoff_bound)):
                children.append(child)
                # If the up branch raises the dual bound by exactly 1, the down branch may keep it.
                if get_dual_bound(child) != get_dual_bound(node) + 1:
                    break
        if not children:
            return
        node = min(children, key=get_dual_bound)


class _PseudocostBrancher:
    """Branches on nodes, and records the objective gain per unit change of each variable."""

    def __init__(self, cost_shift: int) -> None:
        self._cost_shift = cost_shift
        # By variable: the sum of up gains, the sum of down gains, and the number of branchings.
        self._pseudocosts: dict[int, list[int]] = {}

    def _branch_on_variable(
        self, node: Simplex, variable: int, fraction: int, cutoff_bound: int
    ) -> Task[tuple[int, list[Simplex]]]:
        """Return the product score of the branching, and the children that are not pruned.

        ``fraction`` is the fractional part of the variable's LP value, in fixed point.
        """
        pseudocost = self._pseudocosts.setdefault(variable, [0, 0, 0])
        pseudocost[2] += 1
        parent_objective = _get_fixed_point_objective(node, self._cost_shift)
        distances = _FIXED_POINT_ONE - fraction, fraction + 1
        score, children = 1, []
        for branch_index, child in enumerate(_iter_children(node, variable)):
            if (yield from child.solve(cutoff_bound)):
                children.append(child)
            gain = _get_fixed_point_objective(child, self._cost_shift) - parent_objective + 1
            pseudocost[branch_index] += gain * _FIXED_POINT_ONE // distances[branch_index]
            score *= gain
        return score, children

    def create_children(
        self, node: Simplex, candidates: list[tuple[int, int]], cutoff_bound: int
    ) -> Task[list[Simplex]]:
        """Return the solved children of the best-scoring candidate, by ascending LP objective."""
        initialized, uninitialized = [], []
        for fraction, variable in candidates:
            fractionality = (fraction + 1) * (_FIXED_POINT_ONE - fraction)
            if pseudocost := self._pseudocosts.get(variable):
                up_gain, down_gain, sample_count = pseudocost
                scale = (sample_count * _FIXED_POINT_ONE) ** 2
                score = up_gain * down_gain * fractionality // scale
                initialized.append((score, fractionality, variable, fraction))
            else:
                uninitialized.append((fractionality, variable, fraction))
        uninitialized.sort(reverse=True)
        best_score, best_children = -1, []
        for _, variable, fraction in uninitialized[:_MAX_STRONG_BRANCHING_CANDIDATES]:
            score, children = yield from self._branch_on_variable(
                node, variable, fraction, cutoff_bound
            )
            if len(children) < 2:
                return children
            if score > best_score:
                best_score, best_children = score, children
        if initialized:
            score, _, variable, fraction = max(initialized)
            if score > best_score:
                _, best_children = yield from self._branch_on_variable(
                    node, variable, fraction, cutoff_bound
                )
        return sorted(
            best_children, key=lambda child: _get_fixed_point_objective(child, self._cost_shift)
        )


def _branch_on_nonbasic_variable(node: Simplex) -> list[Simplex]:
    """Branch on whether the nonbasic variable of minimum reduced cost leaves its bound.

    The last child contains the LP optimum. There are no children if all variables are fixed.
    """
    candidate = min(node.iter_reduced_costs(), key=lambda entry: entry[2], default=None)
    if candidate is None:
        return []
    variable, direction, _ = candidate
    lower, upper = node.lower[variable] or 0, node.upper[variable] or 0
    sibling = node.copy()
    if direction > 0:
        sibling.restrict_bounds(variable, lower + 1, upper)
        node.restrict_bounds(variable, lower, lower)
    else:
        sibling.restrict_bounds(variable, lower, upper - 1)
        node.restrict_bounds(variable, upper, upper)
    return [sibling, node]


def search_branch_and_bound(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget
) -> SearchStream:
    """Yield the solutions one by one. With an objective, some may be yielded repeatedly."""
    variable_count = problem.variable_count
    yield from budget.wait_and_charge(variable_count * (_VARIABLE_WORK + len(problem.rows) // 2))
    perturbed, cost_shift = _perturb_objective(
        objective or create_zero_objective(variable_count), problem.upper_bounds
    )
    root = problem.build_lp_relaxation(perturbed.costs, budget)
    rounding = None
    if objective and objective.requires_improvement and len(problem.rows) <= MAX_ROUNDED_ROW_COUNT:
        rounding = RoundingHeuristic(problem, objective.costs, budget)
    if objective and (yield from root.solve(perturbed.get_cutoff_bound())):
        perturbed.raise_dual_bound(root.get_objective_ceiling())
        if rounding and (point := rounding.find_solution(root)):
            yield create_point_segment(point)
        else:
            yield from _run_diving_heuristic(
                root, variable_count, perturbed.get_cutoff_bound(), cost_shift, budget
            )
    with CacheAllocation(budget) as cache:
        yield from _search_tree(
            root, perturbed, cost_shift, objective is not None, rounding, cache, budget
        )


def _search_tree(
    root: Simplex,
    perturbed: Objective,
    cost_shift: int,
    has_objective: bool,
    rounding: RoundingHeuristic | None,
    cache: CacheAllocation,
    budget: Budget,
) -> SearchStream:
    """Search best first while the node queue fits in half of ``cache``, and else depth first."""
    variable_count, brancher = len(perturbed.costs), _PseudocostBrancher(cost_shift)
    tie_breakers = count(0, -1)  # among equal LP objectives, the newest node is first
    # Invariant: each solution not yet yielded is in exactly one node of stack or node_queue.
    # The flag of a node says whether its LP optimum has been yielded.
    stack = [(root, False)]
    node_queue: list[tuple[int, int, Simplex, bool]] = []
    while stack or node_queue:
        node, is_yielded = stack.pop() if stack else heappop(node_queue)[2:]
        budget.charge_work(_NODE_WORK)
        cutoff_bound = perturbed.get_cutoff_bound()
        if not (yield from node.solve(cutoff_bound)):
            continue
        if has_objective:
            node.fix_by_reduced_cost(cutoff_bound)
        if candidates := node.list_fractional_variables(variable_count, _FRACTION_BITS):
            budget.charge_work(_FRACTIONAL_VARIABLE_WORK * len(candidates))
            if rounding and node is not root and (point := rounding.find_solution(node)):
                yield create_point_segment(point)
            branches = yield from brancher.create_children(node, candidates, cutoff_bound)
            children = [(child, False) for child in branches]
        elif is_yielded:
            budget.charge_work(4 * variable_count)
            children = list(zip(_branch_on_nonbasic_variable(node), (False, True)))
        else:
            budget.charge_work(2 * variable_count)
            yield create_point_segment(node.get_rounded_down_values()[:variable_count])
            children = [(node, True)]
        for child, is_yielded in children[1:]:
            queue_bytes = len(node_queue) * child.estimate_bytes()
            cache.set_used_bytes(queue_bytes)
            if has_objective and queue_bytes < cache.capacity_bytes // 2:
                priority = _get_fixed_point_objective(child, cost_shift)
                heappush(node_queue, (priority, next(tie_breakers), child, is_yielded))
            else:
                budget.require_subsolver_memory(len(stack) * child.estimate_bytes() // 2)
                stack.append((child, is_yielded))
        stack += children[:1]
        yield 0
