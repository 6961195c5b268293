"""The portfolio for feasibility, optimization and enumeration.

The preferred subsolvers of a problem's class have high priority and start at once. The others that
apply have low priority, and start after a delay.
"""

from collections.abc import Callable
from functools import partial

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.search import SearchFunction, SearchStream
from numgames.diophantine.model.segments import SolutionSegment
from numgames.diophantine.portfolios.features import ProblemClass, ProblemFeatures
from numgames.diophantine.subsolvers.knapsack.cardinality_search import search_by_cardinality
from numgames.diophantine.subsolvers.knapsack.depth_first import search_depth_first
from numgames.diophantine.subsolvers.knapsack.expanding_core import search_expanding_core
from numgames.diophantine.subsolvers.systems.branch_and_bound import search_branch_and_bound
from numgames.diophantine.subsolvers.systems.constraint_aggregation import (
    search_aggregated_constraints,
)
from numgames.diophantine.subsolvers.systems.feasibility_search import search_feasible_solution
from numgames.diophantine.subsolvers.systems.hyperplane_branching import branch_on_hyperplanes
from numgames.diophantine.subsolvers.systems.lattice_search import (
    search_eliminated_lattice,
    search_lattice,
    search_schnorr_euchner,
)
from numgames.diophantine.subsolvers.systems.lower_bound_search import search_from_lower_bound
from numgames.diophantine.subsolvers.systems.neighborhood_search import search_neighborhoods
from numgames.diophantine.subsolvers.systems.propagation import search_propagation
from numgames.diophantine.subsolvers.systems.residue_tables import search_residue_tables
from numgames.diophantine.subsolvers.systems.variable_aggregation import search_aggregated_variables
from numgames.runtime.budget import Budget
from numgames.runtime.portfolio import (
    Priority,
    Subsolver,
    SubsolverSpec,
    create_subsolvers,
    run_portfolio,
)

type SearchSpec = SubsolverSpec[
    ProblemFeatures, [PresolvedProblem, Objective | None, Budget], int | SolutionSegment, None
]
type _Predicate = Callable[[ProblemFeatures], bool]

_TRIAL_WORK = 30_000  # the first time slice of a low-priority subsolver that often finishes in it


def create_search_subsolvers(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget, before: str = ""
) -> list[Subsolver[int | SolutionSegment, None]]:
    """Instantiate the specs that apply: all of them, or those listed ``before`` the named one."""
    specs = SEARCH_SPECS
    if before:
        specs = specs[: [spec.name for spec in specs].index(before)]
    features = ProblemFeatures(problem, objective, budget)
    return create_subsolvers(specs, features, problem, objective, budget)


def run_search_portfolio(
    problem: PresolvedProblem, objective: Objective | None, budget: Budget, before: str = ""
) -> SearchStream:
    """Search a problem with at least one variable. With an objective, solutions may repeat."""
    subsolvers = create_search_subsolvers(problem, objective, budget, before)
    return run_portfolio(subsolvers, budget, allows_repeats=objective is not None)


def _create_spec(
    name: str,
    search: SearchFunction,
    *,
    is_applicable: _Predicate,
    is_preferred: _Predicate,
    rationale: str,
    is_complete: bool = True,
    deserves_trial: _Predicate = lambda _: False,
) -> SearchSpec:
    def get_first_time_slice(features: ProblemFeatures) -> int:
        return _TRIAL_WORK if deserves_trial(features) and not is_preferred(features) else 0

    return SubsolverSpec(
        name,
        search,
        is_applicable=is_applicable,
        is_complete=is_complete,
        get_priority=lambda features: Priority.HIGH if is_preferred(features) else Priority.LOW,
        get_start_delay=lambda features: 0 if is_preferred(features) else features.start_delay,
        get_first_time_slice=get_first_time_slice,
        rationale=rationale,
    )


def _match_classes(*problem_classes: ProblemClass) -> _Predicate:
    return lambda features: features.problem_class in problem_classes


def _has_tight_lp_bound(features: ProblemFeatures) -> bool:
    has_only_inequalities = not (
        features.is_single_row or features.has_near_equality or features.is_equation_system
    )
    return features.has_objective and has_only_inequalities


def _prefers_depth_first(features: ProblemFeatures) -> bool:
    if features.problem_class is ProblemClass.NEAR_EQUAL_COEFFICIENTS:
        return not (features.is_single_row or features.has_uniform_costs)
    return features.problem_class in (
        ProblemClass.GENERAL_KNAPSACK,
        ProblemClass.CARDINALITY,
        ProblemClass.MULTIDIMENSIONAL_KNAPSACK,
        ProblemClass.LARGE_SUBSET_SUM,
    )


def _bind_nested_solver[ObjectiveType](
    name: str,
    search: Callable[[SearchFunction, PresolvedProblem, ObjectiveType, Budget], SearchStream],
) -> Callable[[PresolvedProblem, ObjectiveType, Budget], SearchStream]:
    """Give a subsolver the portfolio of the specs before its own, so that nesting terminates."""
    return partial(search, partial(run_search_portfolio, before=name))


def _require_objective(
    search: Callable[[PresolvedProblem, Objective, Budget], SearchStream],
) -> SearchFunction:
    """Adapt a subsolver whose spec applies only if there is an objective."""

    def search_with_objective(
        problem: PresolvedProblem, objective: Objective | None, budget: Budget
    ) -> SearchStream:
        assert objective is not None
        return search(problem, objective, budget)

    return search_with_objective


def _enumerate_neighborhoods(search: SearchFunction) -> SearchFunction:
    """Adapt a subsolver that cannot use costs: it enumerates all solutions, whatever the cutoff."""
    return lambda problem, _, budget: search_neighborhoods(search, problem, None, budget)


SEARCH_SPECS: list[SearchSpec] = [
    _create_spec(
        "expanding core",
        _require_objective(search_expanding_core),
        is_applicable=lambda f: f.is_one_sided_knapsack,
        is_preferred=lambda _: True,
        rationale="An optimal knapsack differs from the greedy solution in few items.",
    ),
    _create_spec(
        "cardinality",
        search_by_cardinality,
        is_applicable=lambda f: (
            f.has_primary_row
            and f.has_near_equality
            and (f.has_uniform_costs or not f.is_low_dimensional)
            and (f.has_uniform_costs or f.has_sum_row or not f.has_objective)
        ),
        is_preferred=_match_classes(ProblemClass.CARDINALITY),
        rationale="With sum(x) fixed, the remaining coefficients bound each branch tightly.",
    ),
    _create_spec(
        "depth first",
        search_depth_first,
        is_applicable=lambda f: f.has_primary_row,
        is_preferred=_prefers_depth_first,
        deserves_trial=_has_tight_lp_bound,
        rationale="Nodes are cheap, and suffix tables grow with the number of failed nodes.",
    ),
    _create_spec(
        "branch and bound",
        search_branch_and_bound,
        is_applicable=lambda f: (
            not f.is_single_row or (f.has_objective and not f.has_near_equality)
        ),
        is_preferred=_match_classes(
            ProblemClass.INTEGER_PROGRAM,
            ProblemClass.MULTIDIMENSIONAL_KNAPSACK,
            ProblemClass.INTEGER_CSP,
        ),
        deserves_trial=_has_tight_lp_bound,
        rationale="Where magnitudes matter more than divisibility, the LP bound is tight.",
    ),
    _create_spec(
        "neighborhood branch and bound",
        partial(search_neighborhoods, search_branch_and_bound),
        is_applicable=lambda f: (
            f.has_objective and not f.is_low_dimensional and not f.has_primary_row
        ),
        is_preferred=lambda _: False,
        rationale="Fixing most variables at their LP values finds good incumbents early.",
    ),
    _create_spec(
        "eliminated lattice",
        search_eliminated_lattice,
        is_applicable=lambda f: f.is_low_dimensional and f.is_mostly_equations,
        is_preferred=_match_classes(
            ProblemClass.SMALL_EQUATION_SYSTEM, ProblemClass.LARGE_COEFFICIENTS
        ),
        rationale="With small coefficients, elimination finds the kernel lattice faster than LLL.",
    ),
    _create_spec(
        "lattice",
        search_lattice,
        is_applicable=lambda f: f.is_low_dimensional,
        is_preferred=_match_classes(ProblemClass.LARGE_COEFFICIENTS, ProblemClass.EQUATION_SYSTEM),
        rationale="In fixed dimension, its work is polynomial in the bit length of the input.",
    ),
    _create_spec(
        "neighborhood lattice",
        partial(search_neighborhoods, search_lattice),
        is_applicable=lambda f: (
            f.has_near_equality
            and not f.is_low_dimensional
            and not f.is_closest_vector_problem
            and not (f.is_single_row and f.has_objective)
        ),
        is_preferred=_match_classes(ProblemClass.EQUATION_SYSTEM, ProblemClass.LARGE_SUBSET_SUM),
        rationale="A few dozen free variables can repair the residual of a rounded LP solution.",
    ),
    _create_spec(
        "Schnorr-Euchner",
        _enumerate_neighborhoods(search_schnorr_euchner),
        is_applicable=lambda f: f.is_closest_vector_problem,
        is_preferred=_match_classes(ProblemClass.EQUATION_SYSTEM, ProblemClass.LARGE_SUBSET_SUM),
        rationale="For binary variables, the Euclidean norm prunes a lattice faster than an LP.",
    ),
    _create_spec(
        "constraint aggregation",
        _enumerate_neighborhoods(search_aggregated_constraints),
        is_applicable=lambda f: (
            f.has_primary_row
            and f.has_near_equality
            and not f.is_single_row
            and (
                f.has_fixed_sum
                or not f.has_objective
                or (f.is_equation_system and f.is_mostly_binary)
            )
        ),
        is_preferred=_match_classes(ProblemClass.EQUATION_SYSTEM),
        rationale="A few equations aggregate into one, to which meet-in-the-middle applies.",
    ),
    _create_spec(
        "propagation",
        search_propagation,
        is_applicable=lambda f: (
            not f.is_single_row
            and (
                f.has_tiny_coefficients
                or f.problem_class in (ProblemClass.BINARY_CSP, ProblemClass.INTEGER_CSP)
            )
        ),
        is_preferred=_match_classes(ProblemClass.BINARY_CSP, ProblemClass.INTEGER_CSP),
        rationale="In puzzles and rosters, each decision implies many others.",
    ),
    _create_spec(
        "lower bound search",
        _require_objective(_bind_nested_solver("lower bound search", search_from_lower_bound)),
        is_applicable=lambda f: f.has_objective,
        is_preferred=_match_classes(
            ProblemClass.CONSTRAINED_SUBSET_SUM, ProblemClass.LARGE_COEFFICIENTS
        ),
        rationale="A narrow objective range is a thin polytope, and the optimum is near the bound.",
    ),
    _create_spec(
        "hyperplane branching",
        _bind_nested_solver("hyperplane branching", branch_on_hyperplanes),
        is_applicable=lambda f: (
            f.has_near_equal_coefficients
            or (
                not f.has_tiny_coefficients
                and (f.has_near_equality or f.is_objective_a_row or f.is_one_sided_knapsack)
            )
        ),
        is_preferred=_match_classes(ProblemClass.NEAR_EQUAL_COEFFICIENTS),
        rationale="Near-equal coefficients, and prices that end in 99, leave few values of sum(x).",
    ),
    _create_spec(
        "variable aggregation",
        _bind_nested_solver("variable aggregation", search_aggregated_variables),
        is_applicable=lambda f: (
            f.has_repeated_coefficients
            and (f.has_near_equality or f.is_objective_a_row)
            and (f.has_objective or not f.is_single_row)
            and not f.is_equation_system
        ),
        is_preferred=lambda _: True,
        rationale="With few distinct coefficients, one variable for each is a far smaller problem.",
    ),
    _create_spec(
        "feasibility search",
        _require_objective(_bind_nested_solver("feasibility search", search_feasible_solution)),
        is_applicable=lambda f: (
            f.requires_improvement and f.lacks_incumbent and f.has_near_equality
        ),
        is_preferred=lambda f: f.exceeds_table_limits,
        is_complete=False,
        rationale="Without the objective, an incumbent or an infeasibility proof comes sooner.",
    ),
    _create_spec(
        "residue tables",
        search_residue_tables,
        is_applicable=lambda f: f.has_congruence,
        is_preferred=lambda _: True,
        rationale="The LP bound ignores a congruence, but a table over its residues is exact.",
    ),
]
