"""The features of a presolved problem that select the search subsolvers and their priorities.

No feature can change a result, only the work that it takes.
"""

from enum import Enum, auto
from operator import mul

from numgames.arithmetic.vectors import get_max_bit_length
from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem, select_primary_row
from numgames.diophantine.model.rows import compute_activity_bounds, is_signed_copy
from numgames.diophantine.presolve.modulus_columns import find_modulus_columns
from numgames.diophantine.subsolvers.knapsack.expanding_core import is_one_sided
from numgames.runtime.budget import Budget

MAX_LOW_DIMENSION = 20  # variables; above it, lattice reduction on the whole problem is too slow
MAX_KNAPSACK_ROW_COUNT = 6  # above it, no single row can guide a search
_BASE_START_DELAY = 20_000  # work in which a high-priority subsolver finishes most small problems
_MIN_MATRIX_PASSES, _MAX_MATRIX_PASSES = 4, 20  # that the start delay allows in addition
_MIN_NEAR_EQUAL_VARIABLE_COUNT = 5  # fewer variables are easy, however close their coefficients
_MAX_PRICED_SIDE_EQUATIONS = 2  # with more, Lagrangian costs no longer guide the depth-first search
_MAX_TINY_COEFFICIENT_BITS = 2  # such a row implies little about divisibility
_MAX_SHORT_COEFFICIENT_BITS = 24  # with longer ones, the reachable activities are sparse
_MAX_TABLE_WORK_BITS = 20  # log2 of the work up to which a table of subset sums is fast
_MAX_HALF_DOMAIN_BITS = 21  # log2 of the states up to which meet-in-the-middle fits the budget


def has_near_equal_coefficients(row: list[int]) -> bool:
    """Return whether the coefficients are so close that the activity nearly fixes ``sum(x)``."""
    return 1 << _MAX_TINY_COEFFICIENT_BITS <= max(row) < 2 * min(row)


def _exceeds_table_limits(row: list[int], upper_bounds: list[int]) -> bool:
    """Return whether both meet-in-the-middle and a bitset of activities would be slow."""
    half_domain_bits = sum(map(int.bit_length, upper_bounds)) // 2
    if len(row) > MAX_LOW_DIMENSION:
        is_sparse = get_max_bit_length(row) > _MAX_SHORT_COEFFICIENT_BITS
        return half_domain_bits > _MAX_HALF_DOMAIN_BITS and is_sparse
    activity_bits = get_max_bit_length(map(mul, row, upper_bounds))
    return min(half_domain_bits + 4, activity_bits - 3) > _MAX_TABLE_WORK_BITS


def compute_start_delay(problem: PresolvedProblem) -> int:
    """Return the work within which a high-priority subsolver usually finishes."""
    # The simplex method takes about one pivot per row, and a pivot may update every entry.
    row_count = len(problem.rows)
    pass_count = min(_MIN_MATRIX_PASSES + row_count // 2, _MAX_MATRIX_PASSES)
    return _BASE_START_DELAY + pass_count * row_count * problem.variable_count


class ProblemClass(Enum):
    """The standard problem that an instance most resembles: the first of these that matches."""

    NEAR_EQUAL_COEFFICIENTS = auto()  # an objective, and a row within a factor of two
    SMALL_EQUATION_SYSTEM = auto()  # mostly equations with short coefficients, in low dimension
    LARGE_COEFFICIENTS = auto()  # low dimension, and too many activities for a table
    EQUATION_SYSTEM = auto()  # several near-equalities, and no objective
    BINARY_CSP = auto()  # many other rows over binary variables, and no objective
    INTEGER_CSP = auto()  # the same over general integers
    INTEGER_PROGRAM = auto()  # an objective, and many rows or at least three inequalities
    BINARY_KNAPSACK = auto()  # an objective, and one inequality over binary variables
    CONSTRAINED_SUBSET_SUM = auto()  # one of several rows is the objective
    MULTIDIMENSIONAL_KNAPSACK = auto()  # an objective and two inequalities, or k-best with more
    # sum(x) is the objective; or no objective, and side constraints or near-equal coefficients.
    CARDINALITY = auto()
    LARGE_SUBSET_SUM = auto()  # many long coefficients, and no objective
    GENERAL_KNAPSACK = auto()  # any other


class ProblemFeatures:
    """The features of a presolved problem with at least one variable, and of its objective.

    A row is a *near-equality* if its range is shorter than its largest coefficient, so that
    divisibility matters. A *side constraint* is a row other than the primary row and the sum row.
    """

    def __init__(
        self, problem: PresolvedProblem, objective: Objective | None, budget: Budget
    ) -> None:
        self.start_delay = compute_start_delay(problem)
        self.is_low_dimensional = problem.variable_count <= MAX_LOW_DIMENSION
        self.is_mostly_binary = 4 * problem.upper_bounds.count(1) >= 3 * problem.variable_count
        self._set_row_features(problem, budget)
        budget.poll_monitors()
        self._set_coefficient_features(problem)
        budget.poll_monitors()
        self._set_objective_features(problem, objective, budget)
        self.problem_class = self._classify_problem()

    def _set_row_features(self, problem: PresolvedProblem, budget: Budget) -> None:
        rows, row_lower, row_upper = problem.rows, problem.row_lower, problem.row_upper
        sum_index, equation_count = problem.sum_row_index, problem.count_equations()
        self.is_single_row = len(rows) == 1
        self.has_primary_row = 0 < len(rows) <= MAX_KNAPSACK_ROW_COUNT
        self.has_sum_row = sum_index is not None
        self.has_fixed_sum = sum_index is not None and row_lower[sum_index] == row_upper[sum_index]
        self.side_constraint_count = len(rows) - self.has_sum_row - 1
        self.is_mostly_equations = 2 * equation_count >= len(rows) > 1
        self.is_equation_system = equation_count - self.has_fixed_sum > 1
        bit_lengths = map(
            get_max_bit_length, budget.iter_with_polling(rows, problem.variable_count)
        )
        near_equality_count = sum(
            bits > _MAX_TINY_COEFFICIENT_BITS and (upper - lower).bit_length() < bits
            for bits, lower, upper in zip(bit_lengths, row_lower, row_upper)
        )
        self.has_near_equality = near_equality_count > 0
        self.is_mostly_near_equalities = 2 * near_equality_count > self.side_constraint_count

    def _set_coefficient_features(self, problem: PresolvedProblem) -> None:
        primary_row = problem.rows[select_primary_row(problem)] if self.has_primary_row else []
        primary_bits = get_max_bit_length(primary_row)
        # Without a primary row, the coefficients count as tiny.
        self.has_tiny_coefficients = primary_bits <= _MAX_TINY_COEFFICIENT_BITS
        self.has_long_coefficients = primary_bits > _MAX_SHORT_COEFFICIENT_BITS
        self.exceeds_table_limits = self.has_primary_row and _exceeds_table_limits(
            primary_row, problem.upper_bounds
        )
        self.has_near_equal_coefficients = (
            self.has_primary_row
            and problem.variable_count >= _MIN_NEAR_EQUAL_VARIABLE_COUNT
            and not self.has_fixed_sum
            and any(map(has_near_equal_coefficients, problem.rows))
        )
        self.has_repeated_coefficients = (
            not self.has_tiny_coefficients and 3 * len(set(primary_row)) <= problem.variable_count
        )
        self.is_closest_vector_problem = (
            self.is_mostly_binary
            and self.is_mostly_near_equalities
            and not self.is_low_dimensional
            and (self.exceeds_table_limits or self.is_equation_system)
        )

    def _set_objective_features(
        self, problem: PresolvedProblem, objective: Objective | None, budget: Budget
    ) -> None:
        costs = objective.costs if objective else []
        self.has_objective = bool(costs)
        self.requires_improvement = objective is not None and objective.requires_improvement
        self.lacks_incumbent = objective is not None and (
            objective.get_cutoff_bound() >= compute_activity_bounds(costs, problem.upper_bounds)[1]
        )
        self.has_congruence = bool(find_modulus_columns(problem, costs, budget))
        self.has_uniform_costs = len(set(costs)) == 1
        self.is_objective_a_row = (
            self.has_objective
            and self.has_primary_row
            and any(is_signed_copy(costs, row) for row in problem.rows)
        )
        self.is_one_sided_knapsack = (
            self.is_single_row
            and self.requires_improvement
            and not self.is_objective_a_row
            and is_one_sided(problem)
        )

    def _classify_problem(self) -> ProblemClass:
        """Return the first class that describes the problem."""
        has_objective, is_system = self.has_objective, self.is_equation_system
        side_count = self.side_constraint_count
        if self.has_near_equal_coefficients and has_objective and not is_system:
            return ProblemClass.NEAR_EQUAL_COEFFICIENTS
        if self.is_low_dimensional:
            if is_system and self.is_mostly_equations and not self.has_long_coefficients:
                return ProblemClass.SMALL_EQUATION_SYSTEM
            if self.exceeds_table_limits and (self.has_near_equality or self.is_objective_a_row):
                return ProblemClass.LARGE_COEFFICIENTS
        if not self.has_primary_row or (is_system and side_count > _MAX_PRICED_SIDE_EQUATIONS):
            if has_objective:
                return ProblemClass.INTEGER_PROGRAM
            if self.is_mostly_near_equalities:
                return ProblemClass.EQUATION_SYSTEM
            return ProblemClass.BINARY_CSP if self.is_mostly_binary else ProblemClass.INTEGER_CSP
        if (
            is_system
            and self.is_mostly_near_equalities
            and not (has_objective or self.has_fixed_sum)
        ):
            return ProblemClass.EQUATION_SYSTEM
        if self.is_one_sided_knapsack and self.is_mostly_binary:
            return ProblemClass.BINARY_KNAPSACK
        if self.is_objective_a_row and not self.is_single_row:
            return ProblemClass.CONSTRAINED_SUBSET_SUM
        if has_objective and side_count > 0 and not self.has_near_equality:
            if self.requires_improvement and side_count > 1:
                return ProblemClass.INTEGER_PROGRAM
            return ProblemClass.MULTIDIMENSIONAL_KNAPSACK
        if has_objective:
            is_sum_decisive = self.has_uniform_costs and side_count <= 1
        else:
            is_sum_decisive = not self.is_single_row or self.has_near_equal_coefficients
        if is_sum_decisive and not is_system:
            return ProblemClass.CARDINALITY
        if self.exceeds_table_limits and not has_objective:
            return ProblemClass.LARGE_SUBSET_SUM
        return ProblemClass.GENERAL_KNAPSACK
