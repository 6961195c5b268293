"""Benchmarks of solving, minimizing and enumerating linear Diophantine equations."""

from functools import partial
from itertools import islice
from math import sumprod

import sympy

import numgames as ng
from tests.benchmarks import baselines, solvers
from tests.benchmarks.harness import Job
from tests.benchmarks.inputs import generate_feasible_rhs, generate_matrix
from tests.support.families import EUROS, normalize_result
from tests.support.instances import AARDAL_LENSTRA, generate_feasible_target, generate_integers
from tests.support.model import Model

BANKNOTES = [1, 5, 10, 20, 50, 100]
# Row count, variable count, maximum coefficient, upper bound and case count.
SYSTEM_SHAPES = [
    (2, 5, 100, 100, 15),
    (5, 8, 10, 10, 15),
    (10, 13, 1, 100, 15),
    (10, 13, 100, 10, 15),
]
MAX_Z3_VARIABLES = 6  # on larger optimization problems, Z3 overruns its timeout
SMALL_EQUATIONS = "packs and banknotes"
SYMBOLS = sympy.symbols("x:8", integer=True)


def _build_case(rows, targets, upper=None, costs=None):
    """Return the arguments for numgames, the model, and the model with implied bounds for peers."""
    variable_count = len(rows[0])
    bounds = [0] * variable_count, upper or [None] * variable_count
    model = Model(rows, targets, targets, *bounds, costs)
    arguments = (rows[0], targets[0]) if len(rows) == 1 else (rows, targets)
    return arguments, upper, model, solvers.convert_to_sparse(model)


def _solve_case(arguments, upper, model, _sparse_model):
    if model.costs is None:
        return ng.diophantine_solve(*arguments, upper=upper)
    return ng.diophantine_minimize(*arguments, upper=upper, costs=model.costs)


def _build_job(name, cases, peers=None, group=None):
    if peers is None:
        is_small = len(cases[0][-1].variable_lower) <= MAX_Z3_VARIABLES
        peers = solvers.DEFAULT_SOLVERS | (solvers.Z3 if is_small else {})
    peers = {label: lambda *case, peer=peer: peer(case[-1]) for label, peer in peers.items()}
    return Job(
        name, cases, _solve_case, peers, lambda case, x: normalize_result(case[2], x), group=group
    )


# Each generator below returns coefficients, a target and upper bounds.


def _generate_packs(rng):
    return rng.sample(range(2, 1000), rng.randint(3, 6)), rng.randrange(1, 10**6), None


def _generate_small_order(rng):
    return rng.sample(range(100, 1000), rng.randint(3, 6)), rng.randrange(1, 5000), None


def _generate_banknotes(rng):
    stock = generate_integers(rng, 6, 0, 31)
    return BANKNOTES, rng.randint(1, sumprod(BANKNOTES, stock)), stock


def _generate_subset_sum(item_count, stop, rng):
    items = generate_integers(rng, item_count, 1, stop)
    return items, generate_feasible_target(rng, items), [1] * item_count


def _generate_sparse_subset_sum(rng):
    items = generate_integers(rng, 20, 1, 10**7)
    return items, rng.randrange(sum(items)), [1] * 20


def _generate_invoices(rng):
    amounts = generate_integers(rng, 200, -(10**5), 2 * 10**6)
    return amounts, sum(rng.sample(amounts, 4)), [1] * 200


def _generate_inventory(rng):
    prices, stock = generate_integers(rng, 100, 100, 50_000), generate_integers(rng, 100, 1, 20)
    return prices, rng.randrange(sumprod(prices, stock)), stock


def _generate_unbounded(variable_count, start, stop, min_target, rng):
    coefficients = generate_integers(rng, variable_count, start, stop)
    return coefficients, min_target + rng.randrange(min_target // 10), None


_generate_wide_row = partial(_generate_unbounded, 5000, 1, 50_000, 10**9)


def _generate_cases(rng, generate_equation, case_count, generate_costs=lambda _row: None):
    equations = [generate_equation(rng) for _ in range(case_count)]
    return [
        _build_case([row], [target], upper, generate_costs(row)) for row, target, upper in equations
    ]


def _generate_cardinality_case(rng):
    """Limit the subset to 8 items, by a second equation with a slack variable."""
    items = generate_integers(rng, 200, 1, 10**5)
    return _build_case([[*items, 0], [1] * 201], [sum(rng.sample(items, 8)), 8], [1] * 200 + [8])


def _iter_system_jobs(rng, shapes, *, has_costs):
    for row_count, variable_count, max_coefficient, upper, case_count in shapes:
        cases = []
        for _ in range(case_count):
            rows = generate_matrix(rng, row_count, variable_count, 0, max_coefficient + 1)
            rhs = generate_feasible_rhs(rng, rows, upper)
            costs = generate_integers(rng, variable_count, 1, 100) if has_costs else None
            cases.append(_build_case(rows, rhs, [upper] * variable_count, costs))
        name = f"{row_count} equations in {variable_count}, entries to {max_coefficient}"
        yield _build_job(f"{'minimum cost' if has_costs else 'solve'}: {name}", cases)


def iter_solve_jobs(rng):
    generate_cases = partial(_generate_cases, rng)
    cases = generate_cases(_generate_packs, 100)
    yield _build_job("solve: 3-6 pack sizes", cases, group=SMALL_EQUATIONS)
    cases = generate_cases(_generate_banknotes, 100)
    yield _build_job("solve: 6 banknote values", cases, group=SMALL_EQUATIONS)
    for item_count, digits, case_count in ((40, 6, 4), (200, 5, 4), (28, 12, 2)):
        cases = generate_cases(partial(_generate_subset_sum, item_count, 10**digits), case_count)
        yield _build_job(f"solve: subset of {item_count} under 10^{digits}", cases, solvers.CP_SAT)
    yield _build_job("solve: 100 products in stock", generate_cases(_generate_inventory, 5))
    cases = generate_cases(_generate_wide_row, 2)
    yield _build_job(
        "solve: 5,000 coefficients", cases, solvers.CP_SAT
    )  # HiGHS overruns its timeout
    yield _build_job("solve: at most 8 of 200", [_generate_cardinality_case(rng) for _ in range(3)])
    cases = [_build_case([row], [frobenius]) for row, frobenius in AARDAL_LENSTRA.values()]
    yield _build_job("solve: Aardal-Lenstra", cases, solvers.CP_SAT_8)
    cases = generate_cases(partial(_generate_unbounded, 10, 10**29, 10**30, 10**34), 2)
    yield _build_job("solve: ten 30-digit coefficients", cases, solvers.Z3)
    yield from _iter_system_jobs(rng, SYSTEM_SHAPES, has_costs=False)


def iter_minimize_jobs(rng):
    def generate_prices(row):
        return [c + rng.randrange(c // 2 + 20) for c in row]

    for name, generate_equation, case_count, peers, group in (
        ("3-6 pack sizes", _generate_packs, 100, None, SMALL_EQUATIONS),
        ("6 banknote values", _generate_banknotes, 100, None, SMALL_EQUATIONS),
        (
            "5 packs at 10^15",
            partial(_generate_unbounded, 5, 2, 1000, 10**15),
            3,
            solvers.CP_SAT,
            None,
        ),
        ("subset of 200 under 10^5", partial(_generate_subset_sum, 200, 10**5), 3, None, None),
        ("4 of 200 invoices and credit notes", _generate_invoices, 2, None, None),
        ("5,000 coefficients", _generate_wide_row, 1, solvers.CP_SAT, None),
    ):
        cases = _generate_cases(rng, generate_equation, case_count, lambda row: [1] * len(row))
        yield _build_job(f"minimum count: {name}", cases, peers, group)
    cases = _generate_cases(rng, _generate_packs, 50, generate_prices)
    yield _build_job("minimum cost: 3-6 pack sizes", cases)
    cases = _generate_cases(rng, _generate_inventory, 3, generate_prices)
    yield _build_job("minimum cost: 100 products in stock", cases)
    shapes = [*SYSTEM_SHAPES, (3, 30, 20, 10, 2), (30, 60, 1, 1, 2)]
    yield from _iter_system_jobs(rng, shapes, has_costs=True)


def _find_nearest_with_solver(solve, row, target, upper):
    bounds = [0] * len(row), upper or [target // c + 1 for c in row]
    solution = solve(solvers.SparseModel([(range(len(row)), row)], [target], [None], *bounds, row))
    return solution and sumprod(row, solution)


def iter_nearest_jobs(rng):
    def find_nearest(row, target, upper):
        return ng.diophantine_nearest(row, target, side="above", upper=upper)

    peers = {
        name: partial(_find_nearest_with_solver, solve)
        for name, solve in solvers.DEFAULT_SOLVERS.items()
    }
    for name, generate_equation, case_count in (
        ("3-6 pack sizes, orders to 5,000", _generate_small_order, 50),
        ("subset of 20 under 10^7", _generate_sparse_subset_sum, 3),
    ):
        cases = [generate_equation(rng) for _ in range(case_count)]
        yield Job(f"nearest: {name}", cases, find_nearest, peers)


def iter_sympy_jobs(rng):
    def is_reachable(row, target):
        return ng.diophantine_reachable(row, target, lower=None)

    peers = {"sympy": lambda row, b: sympy.diophantine(sumprod(row, SYMBOLS[: len(row)]) - b)}
    for name, function, variable_count, digits, case_count in (
        ("reachable", is_reachable, 2, 3, 200),
        ("reachable", is_reachable, 2, 30, 200),
        ("general solution", ng.diophantine_general, 3, 3, 20),
        ("general solution", ng.diophantine_general, 8, 12, 20),
    ):
        cases = [
            (generate_integers(rng, variable_count, 1, 10**digits), rng.randrange(10**digits))
            for _ in range(case_count)
        ]
        job_name = f"{name}: {variable_count} variables, {digits} digits"
        yield Job(job_name, cases, function, peers, lambda _case, result: bool(result))


def iter_enumeration_jobs(rng):
    def count_first(solutions):
        return sum(1 for _ in islice(solutions, 100_000))

    packs = sorted(rng.sample(range(20, 100), 5), reverse=True)
    items = sorted(generate_integers(rng, 28, 1, 200), reverse=True)
    for name, *case in (
        ("8 coins", EUROS[7::-1], rng.randrange(220, 400), [400] * 8),
        ("5 pack sizes", packs, rng.randrange(9000, 12_000), [1000] * 5),
        ("subsets of 28", items, sum(items) // 2, [1] * 28),
    ):
        yield Job(
            f"enumerate 100,000: {name}",
            [tuple(case)],
            lambda row, b, upper: count_first(ng.diophantine_solutions(row, b, upper=upper)),
            {"recursion": lambda *case: count_first(baselines.enumerate_recursively(*case))},
        )
