"""Compiled peers that each solve one problem class, on the instances of the general solvers.

Their time excludes converting an instance to their input format.
"""

from functools import partial
from math import isqrt, prod

import flint
import numpy as np
from ortools.algorithms.python.knapsack_solver import KnapsackSolver, SolverType
from scipy.optimize import linear_sum_assignment

import numgames as ng
from tests.benchmarks.harness import Job, PeerLimitError, UnsupportedInstanceError, start_peer_timer
from tests.benchmarks.solvers import TIMEOUT_SECONDS
from tests.support import families

KNAPSACK_FAMILIES = (
    families.generate_knapsack,
    families.generate_correlated_knapsack,
    families.generate_near_equal_knapsack,
    families.generate_one_huge_item,
    families.generate_two_knapsack_rows,
)
MAX_DP_CELLS = 2 * 10**9  # items times capacity, for the DP solver, which ignores its timeout


def _solve_knapsack(solver_type, profits, weights, capacities):
    solver = KnapsackSolver(solver_type, "")
    solver.set_time_limit(start_peer_timer(TIMEOUT_SECONDS))
    solver.init(profits, weights, capacities)
    solver.solve()
    if not solver.is_solution_optimal():
        raise PeerLimitError
    return tuple(int(solver.best_solution_contains(i)) for i in range(len(profits)))


def _solve_knapsack_by_dp(profits, weights, capacities):
    if len(profits) * capacities[0] > MAX_DP_CELLS:
        raise UnsupportedInstanceError
    solver_type = SolverType.KNAPSACK_DIVIDE_AND_CONQUER_SOLVER
    return _solve_knapsack(solver_type, profits, weights, capacities)


def _select_knapsack_peers(model):
    branch_and_bound = SolverType.KNAPSACK_MULTIDIMENSION_BRANCH_AND_BOUND_SOLVER
    peers = {"OR-Tools, branching": partial(_solve_knapsack, branch_and_bound)}
    if len(model.rows) == 1:
        peers["OR-Tools, DP"] = _solve_knapsack_by_dp
        if len(model.costs) <= 64:
            peers["OR-Tools, 64 items"] = partial(
                _solve_knapsack, SolverType.KNAPSACK_64ITEMS_SOLVER
            )
    return peers


def _build_job(name, models, peer_inputs, peers, group, normalize=families.normalize_result):
    return Job(
        f"specialist: {name}",
        list(zip(models, peer_inputs, strict=True)),
        lambda model, _: families.solve_model(model),
        {label: lambda _, inputs, peer=peer: peer(*inputs) for label, peer in peers.items()},
        lambda case, x: normalize(case[0], x),
        group=group,
    )


def _normalize_assignment(model, result):
    """Normalize a binary solution, or SciPy's pair of row indices and column indices."""
    if isinstance(result[0], np.ndarray):
        _, columns = result
        result = tuple(int(column == j) for column in columns for j in range(len(columns)))
    return families.normalize_result(model, result)


def iter_model_jobs(family, name, models):
    """Yield a job for ``models`` if ``family`` has a specialist."""
    if family in KNAPSACK_FAMILIES:
        inputs = [
            ([-c for c in costs], rows, row_upper) for rows, _, row_upper, *_, costs in models
        ]
        yield _build_job(name, models, inputs, _select_knapsack_peers(models[0]), "plain knapsacks")
    elif family is families.generate_assignment:
        order = isqrt(len(models[0].costs))
        inputs = [(np.array(model.costs, dtype=float).reshape(order, order),) for model in models]
        peers = {"SciPy": linear_sum_assignment}
        yield _build_job(name, models, inputs, peers, "assignment", _normalize_assignment)


def _count_sums_with_flint(n):
    return prod(exponent + 1 for prime, exponent in flint.fmpz(n).factor() if prime != 2) - 1


def build_flint_job(name, cases):
    peers = {"python-flint": _count_sums_with_flint}
    return Job(
        f"specialist: {name}", cases, ng.consecutive_sum_count, peers, group="consecutive sums"
    )
