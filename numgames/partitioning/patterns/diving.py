"""Diving on the pattern LP with limited discrepancy search.

A node fixes the integral part of the LP solution, or else its pattern with the largest item, and
the LP is solved again. Each further child of a node fixes the next pattern instead, at the cost of
one discrepancy, and the deepest such child runs first. A pattern that was tried at a node is not
selected again below its later children.
"""

from bisect import insort
from collections.abc import Callable, Iterator
from operator import itemgetter

from numgames.partitioning.model import Part, Partition
from numgames.partitioning.patterns.column_generation import MasterProblem
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task

# Returns a partition of the LP's problem, or whether the LP is feasible; `None` means infeasible.
type NodeSolver = Callable[[MasterProblem], Task[Partition | bool | None]]

_MAX_OPEN_NODES = 64  # each holds a basis inverse


def _iter_children(lp: MasterProblem, tabu: list[Part], budget: Budget) -> Iterator[Partition]:
    """Yield the parts to fix: the integral part of the LP solution, then single patterns."""
    problem, support, integral = lp.problem, lp.get_support(), []
    for floor_value, bounds, column in support:
        if (
            floor_value
            and (pattern := lp.fit_pattern(problem, bounds, column))
            and (bounds, pattern) not in tabu
        ):
            multiplicity = min(
                floor_value,
                min(problem.items[size] // count for size, count in pattern.items()),
                problem.part_counts[bounds],
                problem.count_parts() - 1,
            )
            budget.charge_work(len(problem.items) // 8 + 4 * multiplicity * len(pattern))
            integral += [(bounds, pattern)] * multiplicity
            problem = problem.fix_parts([(bounds, pattern)] * multiplicity)
    if integral:
        yield integral
    support.sort(key=lambda entry: max(entry[2], default=0), reverse=True)
    if lp.problem.count_parts() > 1:
        for floor_value, bounds, column in support:
            pattern = lp.fit_pattern(lp.problem, bounds, column)
            if pattern and not floor_value and (bounds, pattern) not in tabu:
                yield [(bounds, pattern)]


def run_dives(
    root: MasterProblem, solve_node: NodeSolver, budget: Budget
) -> Task[Partition | None]:
    """Return a partition, or ``None``, which proves nothing. ``root`` must be solved."""
    # An open node has its sort key, LP, fixed parts, tabu list and untried children.
    nodes = [((0, 0), root, list[Part](), list[Part](), _iter_children(root, [], budget))]
    while nodes:
        (discrepancies, negated_depth), lp, fixed, tabu, children = nodes.pop(0)
        while parts := next(children, None):
            child = lp.fix_parts(parts)
            result = yield from solve_node(child)
            if isinstance(result, list):
                return fixed + parts + result
            sibling = (discrepancies + 1, negated_depth), lp, fixed, tabu + parts[:1], children
            insort(nodes, sibling, key=itemgetter(0))
            del nodes[_MAX_OPEN_NODES:]
            if not result:
                break
            lp, fixed, negated_depth = child, fixed + parts, negated_depth - 1
            budget.charge_work(len(fixed) // 8)
            children = _iter_children(lp, tabu, budget)
    return None
