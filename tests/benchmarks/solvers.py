"""General solvers as peers. Their time includes building the model, as it would for a user."""

from functools import partial
from itertools import accumulate, chain
from math import ceil
from typing import NamedTuple

import highspy
import numpy as np
import z3
from ortools.sat.python import cp_model

from tests.benchmarks.harness import PeerLimitError, UnsupportedInstanceError, start_peer_timer

TIMEOUT_SECONDS = 3


class SparseModel(NamedTuple):
    """A model with finite variable bounds. Each row is a list of indices and of coefficients."""

    rows: list[tuple[list[int], list[int]]]
    row_lower: list[int | None]
    row_upper: list[int | None]
    variable_lower: list[int]
    variable_upper: list[int]
    costs: list[int] | None


def _derive_finite_upper_bounds(model):
    """Replace infinite upper bounds with implied ones. The lower bounds must be non-negative."""
    rows, row_lower, row_upper, variable_lower, variable_upper, costs = model
    is_nonnegative = [min(row) >= 0 for row in rows]
    # Used where no bound is implied. If it is too small, the optimal values disagree.
    big_m = 1000 + sum(abs(upper or lower or 0) for lower, upper in zip(row_lower, row_upper))

    def derive_bound(j):
        column = {i: row[j] for i, row in enumerate(rows) if row[j]}
        packing_rows = [i for i in column if is_nonnegative[i] and row_upper[i] is not None]
        if packing_rows:
            return max(variable_lower[j], min(row_upper[i] // column[i] for i in packing_rows))
        if all(is_nonnegative[i] for i in column) and (costs is None or costs[j] >= 0):
            # At this value, the variable alone satisfies each of its covering rows.
            return max([variable_lower[j], *(-(-row_lower[i] // c) for i, c in column.items())])
        return big_m

    return [derive_bound(j) if upper is None else upper for j, upper in enumerate(variable_upper)]


def convert_to_sparse(model):
    """Convert a ``families.Model`` for the solvers. Benchmarks exclude this from their time."""
    dense_rows, row_lower, row_upper, variable_lower, _, costs = model
    rows = [([j for j, c in enumerate(row) if c], [c for c in row if c]) for row in dense_rows]
    variable_upper = _derive_finite_upper_bounds(model)
    return SparseModel(rows, row_lower, row_upper, variable_lower, variable_upper, costs)


def _replace_none(bounds, infinity):
    return [infinity if bound is None else bound for bound in bounds]


def solve_with_cp_sat(model, *, workers=1, timeout=TIMEOUT_SECONDS, linearization_level=1):
    cp_sat_model, weighted_sum = cp_model.CpModel(), cp_model.LinearExpr.weighted_sum
    row_lower = _replace_none(model.row_lower, cp_model.INT_MIN)
    row_upper = _replace_none(model.row_upper, cp_model.INT_MAX)
    variable_bounds = zip(model.variable_lower, model.variable_upper, strict=True)
    try:
        variables = [cp_sat_model.new_int_var(*bounds, "") for bounds in variable_bounds]
        for (indices, coefficients), *bounds in zip(model.rows, row_lower, row_upper, strict=True):
            activity = weighted_sum([variables[j] for j in indices], coefficients)
            cp_sat_model.add_linear_constraint(activity, *bounds)
        if model.costs is not None:
            cp_sat_model.minimize(weighted_sum(variables, model.costs))
    except TypeError as error:  # a number exceeds 64 bits
        raise UnsupportedInstanceError from error
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = workers
    solver.parameters.max_time_in_seconds = start_peer_timer(timeout)
    solver.parameters.linearization_level = linearization_level
    solver.parameters.absolute_gap_limit = 0  # the gap is a float, so it is inexact past 2^53
    status = solver.solve(cp_sat_model)
    if status == cp_model.INFEASIBLE:
        return None
    if status != cp_model.OPTIMAL:
        raise UnsupportedInstanceError if status == cp_model.MODEL_INVALID else PeerLimitError
    return tuple(map(solver.value, variables))


def solve_with_highs(model, *, presolve=True, timeout=TIMEOUT_SECONDS):
    float_array, int_array = partial(np.array, dtype=float), partial(np.array, dtype=np.int32)
    variable_count = len(model.variable_lower)
    indices, values = (list(chain.from_iterable(part)) for part in zip(*model.rows))
    row_starts = list(accumulate((len(row) for row, _ in model.rows), initial=0))
    solver = highspy.Highs()
    options = {
        "output_flag": False,
        "presolve": "on" if presolve else "off",
        "time_limit": float(start_peer_timer(timeout)),
        "mip_rel_gap": 0.0,
        "threads": 1,  # more threads double the CPU time of a small model
        # This heuristic takes several milliseconds even on the smallest model.
        "mip_heuristic_run_feasibility_jump": False,
    }
    for name, value in options.items():
        assert solver.setOptionValue(name, value) == highspy.HighsStatus.kOk, name
    load_status = solver.passModel(
        variable_count,
        len(model.rows),
        len(values),
        highspy.MatrixFormat.kRowwise,
        highspy.ObjSense.kMinimize,
        0.0,
        np.zeros(variable_count) if model.costs is None else float_array(model.costs),
        float_array(model.variable_lower),
        float_array(model.variable_upper),
        float_array(_replace_none(model.row_lower, -np.inf)),
        float_array(_replace_none(model.row_upper, np.inf)),
        int_array(row_starts),
        int_array(indices),
        float_array(values),
        np.full(variable_count, int(highspy.HighsVarType.kInteger), dtype=np.int32),
    )
    if load_status == highspy.HighsStatus.kError:  # a coefficient is too large
        raise UnsupportedInstanceError
    solver.run()
    match solver.getModelStatus():
        case highspy.HighsModelStatus.kOptimal:
            return tuple(map(round, solver.getSolution().col_value))
        case highspy.HighsModelStatus.kInfeasible:
            return None
        case highspy.HighsModelStatus.kTimeLimit:
            raise PeerLimitError
    raise UnsupportedInstanceError


def solve_with_z3(model):
    variables = z3.IntVector("x", len(model.variable_lower))
    solver = z3.SolverFor("QF_LIA") if model.costs is None else z3.Optimize()
    solver.set(timeout=ceil(1000 * start_peer_timer(TIMEOUT_SECONDS)))
    activities = [z3.Sum([c * variables[j] for j, c in zip(*row)]) for row in model.rows]
    bounds = model.variable_lower + model.row_lower, model.variable_upper + model.row_upper
    for expression, lower, upper in zip(variables + activities, *bounds, strict=True):
        if lower == upper:
            solver.add(expression == lower)
            continue
        if lower is not None:
            solver.add(expression >= lower)
        if upper is not None:
            solver.add(expression <= upper)
    if model.costs is not None:
        solver.minimize(z3.Sum([c * x for c, x in zip(model.costs, variables, strict=True)]))
    status = solver.check()
    if status == z3.unknown:
        raise PeerLimitError
    return tuple(solver.model()[x].as_long() for x in variables) if status == z3.sat else None


# Peers by name. A number after CP-SAT is its worker count.
CP_SAT_8 = {"CP-SAT 8": partial(solve_with_cp_sat, workers=8)}
CP_SAT = {"CP-SAT 1": solve_with_cp_sat, **CP_SAT_8}
# Small integer programs are often faster with every row in the LP relaxation.
CP_SAT_FULL_LP = {"CP-SAT 1, full LP": partial(solve_with_cp_sat, linearization_level=2)}
HIGHS = {"HiGHS": solve_with_highs, "HiGHS, no presolve": partial(solve_with_highs, presolve=False)}
Z3 = {"Z3": solve_with_z3}
DEFAULT_SOLVERS = CP_SAT | HIGHS
TUNED_SOLVERS = CP_SAT_FULL_LP | HIGHS | CP_SAT
