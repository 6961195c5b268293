"""Compare with sympy, gmpy2, solvers, external programs and brute force on new random cases."""

import argparse
import random
import re
import time
from collections import Counter
from functools import partial
from itertools import islice
from math import gcd, sumprod

import gmpy2
import sympy
from sympy.solvers.diophantine.diophantine import base_solution_linear

import numgames as ng
from tests.benchmarks import baselines, external, partition_models, partitioning, solvers
from tests.benchmarks.harness import MissingPeerError, PeerLimitError
from tests.benchmarks.inputs import generate_matrix
from tests.benchmarks.realistic import solve_lexicographically
from tests.benchmarks.semigroups import generate_large_semigroup
from tests.benchmarks.versions import describe_versions
from tests.support import (
    congruence_oracles,
    families,
    oracles,
    partition_instances,
    partition_oracles,
    prepared_oracles,
    puzzle_oracles,
    range_oracles,
    realistic,
)
from tests.support.instances import generate_integers, generate_small_system
from tests.support.model import Model

MAX_WORK = 10**7  # for each call that is compared with CP-SAT
CP_SAT_TIMEOUT_SECONDS = 0.2
K_BEST_COUNT = 15
CASES_PER_REPORT = 50_000


def _generate_signed_integer(rng, max_bits):
    """Return an integer whose bit length is log-uniform."""
    return rng.choice([-1, 1]) * rng.getrandbits(int(max_bits ** rng.random()))


def check_gcd_with_gmpy2(rng):
    factor = rng.choice([1, _generate_signed_integer(rng, 1000)])
    a, b = (factor * _generate_signed_integer(rng, 8000) for _ in range(2))
    assert ng.extended_gcd(a, b) == gmpy2.gcdext(a, b), (a, b)


def check_two_variables_with_sympy(rng):
    a, b = (_generate_signed_integer(rng, 100) or 1 for _ in range(2))
    target = _generate_signed_integer(rng, 100)
    actual = ng.diophantine_solve([a, b], target, lower=None)
    assert (actual is None) == (base_solution_linear(target, a, b)[0] is None), (a, b, target)
    assert actual is None or sumprod([a, b], actual) == target, (a, b, target)


def check_consecutive_sums_with_sympy(rng):
    n = abs(_generate_signed_integer(rng, 56)) + 1
    assert ng.consecutive_sum_count(n) == sum(d % 2 for d in sympy.divisors(n)) - 1, n


def check_duel_with_search(rng):
    max_cut = rng.choice([5, 20, 60])
    heads, swords = (
        rng.randint(0, 4 * max_cut),
        list(map(tuple, generate_matrix(rng, 2, 2, 0, max_cut + 1))),
    )
    expected, plan = oracles.solve_duel(heads, *swords), ng.dragon_duel_plan(heads, *swords)
    assert ng.dragon_duel_outcome(heads, *swords) == expected, (heads, swords)
    replayed = "DRAGON" if plan is None else oracles.replay_plan(heads, swords, plan)
    assert replayed == expected, (heads, swords)


def check_system_with_brute_force(rng):
    rows, targets, lower, upper = system = generate_small_system(rng, max_variable_count=8)
    bounds, costs = {"lower": lower, "upper": upper}, generate_integers(rng, len(lower), -9, 10)
    expected = oracles.list_solutions(*system)
    assert sorted(ng.diophantine_solutions(rows, targets, **bounds)) == expected, system
    assert ng.diophantine_count(rows, targets, **bounds) == len(expected), system
    assert ng.diophantine_solve(rows, targets, **bounds) in (expected or [None]), system
    min_cost = min((sumprod(costs, x) for x in expected), default=None)
    optima = [x for x in expected if sumprod(costs, x) == min_cost] or [None]
    assert ng.diophantine_minimize(rows, targets, costs=costs, **bounds) in optima, (system, costs)


def check_semigroup_with_round_robin(rng):
    multiplicity = int(3000 ** rng.random()) + 1
    max_offset = rng.choice([10, multiplicity, 20 * multiplicity, 10**12])
    offsets = [0, *generate_integers(rng, rng.choice([2, 3, 4, 7, 20]), 1, max_offset + 1)]
    generators = [(multiplicity + offset) * rng.choice([1, 1, 2, 6]) for offset in offsets]
    generators = [c // gcd(*generators) for c in generators]
    expected = baselines.compute_apery_set(generators)
    assert list(ng.ReachableSet(generators).apery_set) == expected, generators
    assert ng.frobenius_number(generators) == max(expected) - min(generators), generators


def check_frobenius_with_frobby(rng):
    count, digits = rng.randint(4, 7), rng.choice([3, 6, 11, 30])
    generators = generate_large_semigroup(rng, count, digits)
    match rng.randrange(4):
        case 0:  # different magnitudes
            generators = [c * 10 ** rng.randrange(digits) + rng.randrange(10) for c in generators]
        case 1:  # common factors among subsets
            generators = [c * rng.choice([1009, 1013, 6, 35]) for c in generators]
        case 2:  # near-equal, and small because the time of 4ti2 grows with their values
            generators = [generators[0] % 10**6 + 1000 + k for k in rng.sample(range(100), count)]
    generators = tuple(sorted({c // gcd(*generators) for c in generators}))
    expected = external.compute_frobenius_with_frobby(generators)
    assert ng.frobenius_number(generators) == expected, generators
    assert ng.ReachableSet(generators).frobenius_number == expected, generators


def check_hilbert_basis_with_4ti2(rng):
    row_count = rng.randint(1, 4)
    variable_count, max_entry = (
        row_count + rng.randint(1, 4),
        rng.choice([1, 3, 40 // row_count**2]),
    )
    rows = generate_matrix(rng, row_count, variable_count, -max_entry, max_entry + 1)
    targets = generate_integers(rng, row_count, -12, 13) if rng.random() < 0.5 else [0] * row_count
    if any(targets):  # homogenize, and keep the vectors whose extra variable is 1
        homogenized = [[*row, -target] for row, target in zip(rows, targets)]
        basis = external.compute_hilbert_basis_with_4ti2(homogenized, timeout=1)
        expected = tuple(x[:-1] for x in basis if x[-1] == 1)
    else:
        expected = external.compute_hilbert_basis_with_4ti2(rows, timeout=1)
    assert ng.diophantine_minimal_solutions(rows, targets) == expected, (rows, targets)


def check_count_with_barvinok(rng):
    """Check a count that is far too large to enumerate."""
    variable_count, max_entry = rng.randint(2, 5), rng.choice([2, 30, 1000])
    bound, min_entry = 10 ** rng.randint(1, 12), rng.choice([1, 1, -max_entry])
    rows = generate_matrix(rng, rng.randint(1, 2), variable_count, min_entry, max_entry + 1)
    lower = [rng.choice([0, 0, -bound]) for _ in range(variable_count)]
    upper = [rng.choice([bound, None]) if min_entry > 0 else bound for _ in lower]
    solution = generate_integers(rng, variable_count, 0, bound + 1)
    row_upper = [sumprod(row, solution) for row in rows]
    row_lower = [rng.choice([b, b, b - rng.randint(1, bound), None]) for b in row_upper]
    model = Model(rows, row_lower, row_upper, lower, upper)
    actual = families.call_with_model(ng.diophantine_count, model)
    assert actual == external.count_with_barvinok(model, timeout=2), model


def check_bounded_row_with_dp(rng):
    count, max_entry = rng.randint(3, 45), rng.choice([10, 60, 300])
    row = [rng.randint(rng.choice([1, max_entry * 3 // 4]), max_entry) for _ in range(count)]
    row = [c * rng.choice([1, *[rng.choice([1, 5])] * 6]) for c in row]
    upper, target = rng.choice([1, 1, 3, 50]), rng.randint(0, 1500)
    costs = rng.choice([[1] * count, [-1] * count, generate_integers(rng, count, -9, 31)])
    instance = row, target, upper, costs
    min_costs = oracles.tabulate_min_costs(row, [upper] * count, costs, target + max(row))
    solution_count = baselines.count_bounded_solutions(row, target, upper)
    assert ng.diophantine_count(row, target, upper=upper) == solution_count, instance
    solutions = set(islice(ng.diophantine_solutions(row, target, upper=upper), 200))
    assert len(solutions) == min(solution_count, 200), instance
    optimum = ng.diophantine_minimize(row, target, upper=upper, costs=costs)
    assert (optimum and sumprod(costs, optimum)) == min_costs.get(target), instance
    for x in [*solutions, optimum] if solution_count else []:
        assert oracles.is_solution(x, [row], [target], [0] * count, [upper] * count), instance
    for side in ("above", "below", "either"):
        expected = oracles.find_nearest(min_costs, target, side)
        assert ng.diophantine_nearest(row, target, upper=upper, side=side) == expected, instance


def _tabulate_k_best(row, upper_bounds, costs, sum_limit):
    """Map each activity and variable sum to its solution count and ``K_BEST_COUNT`` lowest costs.

    Without a ``sum_limit``, the variable sum in each key is 0.
    """
    table = {(0, 0): (1, [0])}
    for c, upper, cost in zip(row, upper_bounds, costs):
        for (activity, variable_sum), (count, best_costs) in list(table.items()):
            max_value = upper if sum_limit is None else min(upper, sum_limit - variable_sum)
            for value in range(1, max_value + 1):
                key = activity + value * c, 0 if sum_limit is None else variable_sum + value
                old_count, old_costs = table.get(key, (0, []))
                new_costs = [prefix_cost + value * cost for prefix_cost in best_costs]
                table[key] = old_count + count, sorted(old_costs + new_costs)[:K_BEST_COUNT]
    return table


def check_k_best_with_dp(rng):
    """Check one row of many variables, with mixed signs, a range and an optional sum limit."""
    count, max_entry = rng.randint(9, 45), rng.choice([6, 25, 60])
    min_entry = rng.choice([-max_entry, 1, 1, max_entry * 3 // 4])
    row = [rng.randint(min_entry, max_entry) * rng.choice([1, 1, 1, 2]) for _ in range(count)]
    upper = [rng.choice([1, 1, rng.choice([1, 3])]) for _ in row]
    sum_limit = rng.choice([None, None, rng.randint(0, 6)])
    random_costs = generate_integers(rng, count, -9, 31)
    costs = rng.choice([[1] * count, [-1] * count, row, [-c - 5 for c in row], random_costs])
    subset = rng.sample(row, rng.randint(0, count if sum_limit is None else sum_limit))
    rhs = sum(subset) + rng.randint(-2, 2)
    row_lower, row_upper = rng.choice([(rhs, rhs), (rhs, None), (None, rhs), (rhs, rhs + 3)])
    target = families.convert_to_target(row_lower, row_upper)
    options = {"upper": upper, "max_pieces": sum_limit}
    instance = row, target, options, costs

    table = _tabulate_k_best(row, upper, costs, sum_limit)
    feasible = [
        entry
        for (activity, _), entry in table.items()
        if partition_oracles.satisfies_target(activity, target)
    ]
    expected_costs = sorted(cost for _, best_costs in feasible for cost in best_costs)
    expected_count = sum(solution_count for solution_count, _ in feasible)

    k_best = list(
        islice(ng.diophantine_solutions(row, target, costs=costs, **options), K_BEST_COUNT)
    )
    assert [sumprod(costs, x) for x in k_best] == expected_costs[:K_BEST_COUNT], instance
    assert len(set(k_best)) == len(k_best), instance
    solutions = set(islice(ng.diophantine_solutions(row, target, **options), 40))
    assert len(solutions) == min(expected_count, 40), instance
    assert ng.diophantine_count(row, target, **options) == expected_count, instance
    model = Model([row, [1] * count], [row_lower, None], [row_upper, sum_limit], [0] * count, upper)
    assert all(families.is_solution(model, x) for x in [*k_best, *solutions]), instance
    nearest = oracles.find_nearest({activity for activity, _ in table}, rhs, "either")
    assert ng.diophantine_nearest(row, rhs, **options) == nearest, instance


def _assert_matches_cp_sat(model, solution):
    """Assert that ``solution`` is feasible and optimal, or ``None`` for an infeasible model."""
    expected = solvers.solve_with_cp_sat(
        solvers.convert_to_sparse(model), timeout=CP_SAT_TIMEOUT_SECONDS, linearization_level=2
    )
    normalize = partial(families.normalize_result, model)
    assert solution is None or families.is_solution(model, solution), model
    assert normalize(solution) == normalize(expected), model


def check_equations_with_cp_sat(rng):
    count = rng.choice([4, 6, 9, 13, 24])
    max_entry, upper = rng.choice([1, 9, 300]), rng.choice([1, 4, 40] if count < 13 else [1, 3])
    min_entry = rng.choice([0, -max_entry])
    rows = generate_matrix(rng, rng.randint(1, count // 2 + 1), count, min_entry, max_entry + 1)
    lower = [rng.choice([0, -upper]) for _ in range(count)]
    point = [rng.randint(bound, upper) for bound in lower]
    rhs = [sumprod(row, point) + rng.choice([0, 0, 0, 0, 1]) for row in rows]
    model = Model(rows, rhs, rhs, lower, [upper] * count, generate_integers(rng, count, -20, 21))
    optimum = families.solve_model(model)
    _assert_matches_cp_sat(model, optimum)
    assert families.call_with_model(ng.diophantine_reachable, model) == bool(optimum), model


def _generate_ranged_model(rng, row_count, variable_count, max_entry):
    min_entry, upper = rng.choice([1, 1, -max_entry]), rng.choice([1, 1, 3, 20])
    rows = generate_matrix(rng, row_count, variable_count, min_entry, max_entry + 1)
    lower = [rng.choice([0, 0, -upper])] * variable_count
    density = rng.choice([0.1, 0.5, 1])
    point = [rng.randint(bound, upper) if rng.random() < density else 0 for bound in lower]
    row_bounds = []
    for row in rows:
        row_lower = sumprod(row, point) + rng.randint(-3, 3)
        row_upper = row_lower + rng.choice([0, 2, 6, max_entry])
        two_sided = row_lower, row_upper
        row_bounds.append(rng.choice([two_sided, two_sided, (row_lower, None), (None, row_upper)]))
    sign = rng.choice([1, -1])
    correlated_costs = [sign * (c + rng.randint(0, 9)) for c in rows[0]]
    random_costs = generate_integers(rng, variable_count, -20, 51)
    costs = rng.choice([None, [sign] * variable_count, correlated_costs, random_costs])
    return Model(rows, *map(list, zip(*row_bounds)), lower, [upper] * variable_count, costs)


def _check_ranged_model(rng, model):
    """Check the optimum, a second objective and the four best solutions under a sum limit."""
    *_, lower, upper, costs = model
    sum_limit = rng.choice([None, None, rng.randint(0, 12)]) if min(lower) >= 0 else None
    options = {"max_pieces": sum_limit, "max_work": MAX_WORK}
    full_model = range_oracles.add_sum_limit(model, sum_limit)
    optimum = families.solve_model(model, **options)
    _assert_matches_cp_sat(full_model, optimum)
    if optimum is None or costs is None:
        return
    # Two lexicographic objectives equal one in which the first outweighs the range of the second.
    second_costs, weight = generate_integers(rng, len(costs), -3, 4), 1 + 6 * sum(upper)
    weighted_costs = [weight * first + second for first, second in zip(costs, second_costs)]
    actual = families.call_with_model(
        ng.diophantine_minimize, model, costs=[costs, second_costs], **options
    )
    _assert_matches_cp_sat(full_model._replace(costs=weighted_costs), actual)
    solutions = families.call_with_model(ng.diophantine_solutions, model, costs=costs, **options)
    k_best = list(islice(solutions, 4))
    objective_values = [sumprod(costs, x) for x in k_best]
    assert objective_values == sorted(objective_values), full_model
    assert objective_values[0] == sumprod(costs, optimum), full_model
    assert sum(families.is_solution(full_model, x) for x in set(k_best)) == len(k_best), full_model


def check_ranged_row_with_cp_sat(rng):
    variable_count, max_entry = rng.choice([5, 9, 14, 25, 50]), rng.choice([10, 100, 3000])
    _check_ranged_model(rng, _generate_ranged_model(rng, 1, variable_count, max_entry))


def check_ranged_system_with_cp_sat(rng):
    variable_count, max_entry = rng.choice([4, 6, 9, 13, 18]), rng.choice([1, 9, 100])
    model = _generate_ranged_model(rng, rng.randint(2, 5), variable_count, max_entry)
    _check_ranged_model(rng, model)


def check_family_with_cp_sat(rng):
    family, sizes = rng.choice(list(families.FAMILIES.items()))
    model = family(rng, rng.choice([sizes[0], sizes[0], sizes[1]]))
    _assert_matches_cp_sat(model, families.solve_model(model, max_work=MAX_WORK))


def check_realistic_query_with_cp_sat(rng):
    """Compare feasibility, and each objective value of the first solution."""
    _, _, model, objectives = query = realistic.generate_query(rng, realistic.SIZES[:-2])
    actual = realistic.normalize_solutions(query, realistic.solve_query(query, max_work=MAX_WORK))
    settings = {"timeout": CP_SAT_TIMEOUT_SECONDS, "linearization_level": 2}
    expected = solve_lexicographically(solvers.convert_to_sparse(model), objectives, **settings)
    assert actual[:1] == expected, query
    assert actual == sorted(actual), query


def check_partition_with_solver(rng):
    """Check an instance that is too large for brute force."""
    problem, max_size = (
        rng.choice(["bins", "even", "knapsacks", "payments"]),
        rng.choice([30, 100, 300]),
    )
    item_count, min_size = rng.randint(8, 16), rng.choice([1, max_size // 4, max_size * 3 // 4])
    sizes = generate_integers(rng, item_count, min_size, max_size + 1)
    if problem == "bins":
        case = sizes, rng.randint(max_size, 3 * max_size), generate_integers(rng, item_count, 1, 7)
        actual = partition_oracles.normalize_bins(partitioning.pack_bins(*case), *case)
        expected = partition_models.pack_by_arc_flow(solvers.solve_with_highs, *case)
    elif problem == "even":
        case = sizes, rng.randint(2, 6)
        actual = partition_oracles.normalize_even_parts(ng.split_evenly(*case), *case)
        expected = partition_models.split_evenly_by_assignment(solvers.solve_with_cp_sat, *case)
    else:
        case = (
            sizes,
            partition_instances.generate_payments(rng, sizes, 3, 3, rng.choice([0, 3])),
            None,
        )
        if problem == "knapsacks":
            case = partition_instances.generate_knapsacks(
                rng, rng.randint(10, 22), rng.randint(2, 6)
            )
        actual = partitioning.normalize_matching(partitioning.match_targets(*case), *case)
        expected = partition_models.split_targets_by_assignment(solvers.solve_with_cp_sat, *case)
    assert actual == expected, case


# The relative frequency of each check. Slow checks have low weights.
CHECK_WEIGHTS = {
    check_gcd_with_gmpy2: 300,
    check_two_variables_with_sympy: 200,
    check_consecutive_sums_with_sympy: 120,
    check_duel_with_search: 200,
    check_system_with_brute_force: 150,
    check_semigroup_with_round_robin: 20,
    check_bounded_row_with_dp: 3,
    check_k_best_with_dp: 1,
    check_equations_with_cp_sat: 2,
    range_oracles.check_ranges: 40,
    range_oracles.check_optimization: 40,
    range_oracles.check_k_best: 15,
    range_oracles.check_nearest_with_sum_limit: 20,
    range_oracles.check_infinite_bounds: 20,
    check_ranged_row_with_cp_sat: 1,
    check_ranged_system_with_cp_sat: 1,
    check_family_with_cp_sat: 2,
    check_realistic_query_with_cp_sat: 3,
    congruence_oracles.check_congruences: 20,
    congruence_oracles.check_general_congruences: 20,
    congruence_oracles.check_congruences_against_sympy: 20,
    prepared_oracles.check_prepared_equation: 2,
    puzzle_oracles.check_random_game: 30,
    puzzle_oracles.check_random_consecutive_sums: 30,
    partition_oracles.check_split_by_targets: 15,
    partition_oracles.check_split_evenly: 15,
    partition_oracles.check_split_into_bins: 15,
    check_partition_with_solver: 0.5,
    check_count_with_barvinok: 1,
    check_frobenius_with_frobby: 0.5,
    check_hilbert_basis_with_4ti2: 1,
}


def main():
    parser = argparse.ArgumentParser(prog="nox -s differential --", description=__doc__)
    parser.add_argument("--cases", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=time.time_ns())
    parser.add_argument("-k", default="", metavar="REGEX", help="run the checks that match")
    options = parser.parse_args()
    checks = [check for check in CHECK_WEIGHTS if re.search(options.k, check.__name__)]
    if not checks:
        parser.error(f"no check matches -k {options.k!r}")
    weights = [CHECK_WEIGHTS[check] for check in checks]
    print(f"seed {options.seed}, {describe_versions()}", flush=True)
    rng, outcome_counts = random.Random(options.seed), Counter()
    for case_number in range(1, options.cases + 1):
        [check] = rng.choices(checks, weights)
        try:
            check(rng)
            outcome_counts[check.__name__] += 1
        except (PeerLimitError, MissingPeerError, ng.TooHardError) as error:
            outcome_counts[f"{type(error).__name__} in {check.__name__}"] += 1
        except Exception as error:
            error.add_note(f"{check.__name__}, seed {options.seed}, case {case_number}")
            raise
        if case_number % CASES_PER_REPORT == 0 or case_number == options.cases:
            print(f"{case_number:,} cases, no disagreement: {dict(outcome_counts)}", flush=True)


if __name__ == "__main__":
    main()
