"""Building a ``Problem`` and its objectives from the arguments of the Diophantine functions."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from numgames.diophantine.aliases import Side
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import Bounds, can_be_negative, estimate_matrix_pass_work
from numgames.diophantine.presolve.congruences import (
    Congruence,
    convert_congruences_to_equations,
    simplify_congruences,
)
from numgames.diophantine.targets import RANGE_TYPES, Condition, Congruent, Range
from numgames.errors import create_type_error, format_integer
from numgames.runtime.budget import Budget, UnmeteredBudget
from numgames.validation.amounts import read_amount, scale_to_integers, unscale_amount
from numgames.validation.integers import (
    has_only_ints,
    read_integer,
    try_read_integer,
    try_read_integers,
)
from numgames.validation.iterables import Axis, is_collection, read_sequence
from numgames.validation.options import read_choice
from numgames.validation.tables import get_shape

type RowData = tuple[list[list[int]], Bounds, Bounds]  # the fields of Constraints
type ObjectiveConverter = Callable[[int], int | Fraction | Decimal]

_MAX_EXCESS_OBJECTIVE_COUNT = 100  # beyond one objective per variable
_WORK_PER_OBJECTIVE = 2
SIDES: tuple[Side, ...] = "either", "above", "below"
_PLAIN_BOUND_TYPES = frozenset([int, type(None)])


class Constraints(NamedTuple):
    """``row_lower <= rows @ x <= row_upper``, scaled to integers."""

    rows: list[list[int]]
    row_lower: list[int | None]
    row_upper: list[int | None]

    def append_row(self, row: list[int], lower: int | None, upper: int | None) -> None:
        """Add a constraint."""
        self.rows.append(row)
        self.row_lower.append(lower)
        self.row_upper.append(upper)


def _read_bound(value: Any, name: str) -> int | None:
    bound = try_read_integer(value)
    if bound is None and value is not None:
        raise create_type_error(name, "an integer, or None for no bound", value)
    return bound


def _read_bounds(value: Any, name: str, variables: Axis) -> Bounds:
    if type(value) in _PLAIN_BOUND_TYPES:
        return [value] * variables.count
    if type(value) is not list and not is_collection(value):
        return [_read_bound(value, name)] * variables.count
    values = variables.read_matching(value, name)
    if _PLAIN_BOUND_TYPES.issuperset(map(type, values)):
        return values
    return try_read_integers(values) or [
        _read_bound(bound, f"{name}[{index}]") for index, bound in enumerate(values)
    ]


def _get_integer_ends(target: Any) -> tuple[int | None, int | None] | None:
    """Return the bounds of a target that is an ``int`` or a range of such, or else ``None``."""
    if type(target) is int:
        return target, target
    if type(target) not in RANGE_TYPES:
        return None
    low, high = target.low, target.high
    is_integral = type(low) in _PLAIN_BOUND_TYPES and type(high) in _PLAIN_BOUND_TYPES
    return (low, high) if is_integral else None


def _scale_row(
    values: list[Any], target: Any, name: str, target_name: str, budget: Budget
) -> tuple[list[int], int | None, int | None]:
    """Return a row with its lower and upper bound, all scaled to integers."""
    if not isinstance(target, Range):
        row, _ = scale_to_integers([*values, target], name, target_name, budget)
        rhs = row.pop()
        return row, rhs, rhs
    low, high = target.low, target.high
    row, _ = scale_to_integers([*values, low or 0, high or 0], name, target_name, budget)
    upper, lower = row.pop(), row.pop()
    return row, None if low is None else lower, None if high is None else upper


def _read_single_row(coefficients: Any, target: Any, variables: Axis) -> list[Any]:
    shape = get_shape(coefficients)
    if len(shape) != 2 or 1 in shape:
        values = variables.read_first(coefficients, "coefficients")
        if not (values and is_collection(values[0])):
            return values
    raise create_type_error("target", "a sequence, as coefficients has rows", target)


def _create_target_error(target: Any) -> TypeError:
    expected = "one amount, Between, AtLeast, AtMost or Congruent"
    hint = "; several targets require one row of coefficients each, as in [[1], [1]]"
    return create_type_error("target", expected, target, hint)


def _append_congruences(
    constraints: Constraints, congruences: list[Congruence], budget: Budget
) -> None:
    """Add the congruences as equations, whose auxiliary variables follow the caller's."""
    congruences = simplify_congruences(congruences, budget)
    budget.charge_work(len(congruences) * (len(congruences) + len(constraints.rows)))
    for row in constraints.rows:
        row += [0] * len(congruences)
    for row, rhs in convert_congruences_to_equations(congruences, budget):
        constraints.append_row(row, rhs, rhs)


def parse_rows(
    coefficients: Any,
    target: Any,
    variables: Axis,
    *,
    allows_ranges: bool = True,
    allows_congruences: bool = True,
) -> Constraints:
    """Read one row or a system. Congruences make the rows longer than ``variables.count``."""
    budget = variables.budget
    if is_collection(target):
        row_axis = Axis("row", budget)
        value_rows = variables.read_rows(coefficients, "coefficients", row_axis)
        if value_rows is None:
            raise _create_target_error(target)
        targets = row_axis.read_matching(target, "target")
        subscripts = [f"[{index}]" for index in range(len(value_rows))]
    else:
        value_rows = [_read_single_row(coefficients, target, variables)]
        targets, subscripts = [target], [""]
    constraints, congruences = Constraints([], [], []), []
    for values, row_target, subscript in zip(
        budget.iter_with_polling(value_rows, variables.count), targets, subscripts
    ):
        name, target_name = "coefficients" + subscript, "target" + subscript
        if not allows_ranges and isinstance(row_target, Range):
            hint = "; this function takes no ranges"
            raise create_type_error(target_name, "an amount", row_target, hint)
        if not isinstance(row_target, Congruent):
            constraints.append_row(*_scale_row(values, row_target, name, target_name, budget))
        elif allows_congruences:
            amounts = [*values, row_target.remainder, row_target.modulus]
            (*entries, modulus), _ = scale_to_integers(amounts, name, target_name, budget)
            congruences.append(Congruence(entries, modulus))
        else:
            hint = "; this function takes no congruences"
            raise create_type_error(target_name, "an amount", row_target, hint)
        values.clear()  # so that a large system is in memory only once
    if congruences:
        _append_congruences(constraints, congruences, budget)
    return constraints


def _require_ordered_bounds(variable_lower: Bounds, variable_upper: Bounds) -> None:
    for index, (lower, upper) in enumerate(zip(variable_lower, variable_upper)):
        if lower is not None and upper is not None and lower > upper:
            raise ValueError(
                f"lower ({format_integer(lower)}) is above upper ({format_integer(upper)}) "
                f"at index {index}"
            )


def _require_non_negative(variable_lower: Bounds) -> None:
    for index, lower in enumerate(variable_lower if can_be_negative(variable_lower) else ()):
        if lower is None or lower < 0:
            value = "None" if lower is None else format_integer(lower)
            raise ValueError(
                f"max_pieces requires lower >= 0 for every variable, but lower[{index}] is {value}"
            )


def read_variable_bounds(
    lower: Any, upper: Any, max_pieces: Any, variables: Axis
) -> tuple[Bounds, Bounds, int | None]:
    """Return the lower and upper bound of each variable, and the limit on their sum."""
    variable_lower = _read_bounds(lower, "lower", variables)
    variable_upper = _read_bounds(upper, "upper", variables)
    if upper is not None and lower is not None:
        # For a common lower bound of at most 0, the least upper bound decides.
        upper_values = [upper] if type(upper) is int else variable_upper
        if type(lower) is not int or lower > 0 or min([0, *filter(None, upper_values)]) < lower:
            _require_ordered_bounds(variable_lower, variable_upper)
    if max_pieces is None:
        return variable_lower, variable_upper, None
    sum_limit = read_integer(max_pieces, "max_pieces", 0)
    _require_non_negative(variable_lower)
    return variable_lower, variable_upper, sum_limit


def build_problem(
    constraints: RowData, lower: Bounds, upper: Bounds, sum_limit: int | None
) -> Problem:
    """Complete the constraints with valid bounds. Further columns are free auxiliary variables."""
    rows, row_lower, row_upper = constraints
    user_count = len(lower)
    auxiliary_count = len(rows[0]) - user_count if rows else 0
    if auxiliary_count:
        lower, upper = [*lower, *[None] * auxiliary_count], [*upper, *[None] * auxiliary_count]
    problem = Problem(rows, row_lower, row_upper, lower, upper, auxiliary_count)
    if sum_limit is None:
        return problem
    return problem.add_row(problem.pad_costs([1] * user_count), None, sum_limit)


def parse_bounds(
    constraints: RowData, lower: Any, upper: Any, max_pieces: Any, variables: Axis
) -> Problem:
    """Complete a problem with the variable bounds and ``max_pieces``, which becomes a sum row."""
    variable_lower, variable_upper, sum_limit = read_variable_bounds(
        lower, upper, max_pieces, variables
    )
    return build_problem(constraints, variable_lower, variable_upper, sum_limit)


def _try_read_integer_system(
    coefficients: Any, targets: list[Any], variables: Axis
) -> RowData | None:
    """Read a system that needs no scaling and has no congruence; return ``None`` for any other."""
    if type(coefficients) is not list or len(coefficients) != len(targets):
        return None
    row_lower, row_upper = [], []
    for target in targets:
        if (ends := _get_integer_ends(target)) is None:
            return None
        row_lower.append(ends[0])
        row_upper.append(ends[1])
    rows = variables.read_integer_rows(coefficients)
    return None if rows is None else (rows, row_lower, row_upper)


def parse_problem(
    coefficients: Any, target: Any, lower: Any, upper: Any, max_pieces: Any, variables: Axis
) -> Problem:
    """Read the rows, targets and bounds of a query."""
    if (ends := _get_integer_ends(target)) and (row := variables.read_integers(coefficients)):
        return parse_bounds(([row], [ends[0]], [ends[1]]), lower, upper, max_pieces, variables)
    if type(target) is list and (
        constraints := _try_read_integer_system(coefficients, target, variables)
    ):
        return parse_bounds(constraints, lower, upper, max_pieces, variables)
    if type(target) is Decimal or type(target) is Fraction:
        values = _read_single_row(coefficients, target, variables)
        row, low, high = _scale_row(values, target, "coefficients", "target", variables.budget)
        return parse_bounds(([row], [low], [high]), lower, upper, max_pieces, variables)
    constraints = parse_rows(coefficients, target, variables)
    return parse_bounds(constraints, lower, upper, max_pieces, variables)


def rescale_row(
    row: list[int], scale: int, amounts: list[Any], budget: Budget
) -> tuple[list[int], list[int], int]:
    """Return ``row / scale`` and a target's ``amounts`` times a common denominator, and that."""
    unit = 1 if scale == 1 else Fraction(1, scale)
    (factor, *integers), common_scale = scale_to_integers(
        [unit, *amounts], "target", "target", budget
    )
    if factor > 1:
        budget.charge_work(estimate_matrix_pass_work([row], [factor]))
    return [factor * coefficient for coefficient in row], integers, common_scale


def parse_target(row: list[int], scale: int, target: Any, budget: Budget) -> RowData:
    """Read ``target`` for the validated coefficients ``row / scale``."""
    if is_collection(target):
        raise _create_target_error(target)
    if isinstance(target, Congruent):
        row, (remainder, modulus), _ = rescale_row(
            row, scale, [target.remainder, target.modulus], budget
        )
        constraints = Constraints([], [], [])
        _append_congruences(constraints, [Congruence([*row, remainder], modulus)], budget)
        return constraints
    if not isinstance(target, Range):
        row, rhs, _ = rescale_row(row, scale, [target], budget)
        return [row], rhs, rhs
    low, high = target.low, target.high
    row, (lower, upper), _ = rescale_row(row, scale, [low or 0, high or 0], budget)
    return [row], [None if low is None else lower], [None if high is None else upper]


def read_nearest_side(side: Any, target: Any) -> Side:
    """Return ``side``, and reject a ``target`` that has no nearest amount."""
    choice = read_choice(side, "side", SIDES)
    if is_collection(target):
        raise create_type_error("target", "one amount", target, "; a system has no nearest amount")
    if isinstance(target, Condition):
        hint = "; this takes no ranges or congruences"
        raise create_type_error("target", "one amount", target, hint)
    return choice


def create_missing_costs_error(name: str) -> TypeError:
    """Return the error for ``None`` as an objective of a ranking."""
    hint = "; to rank by the sum of non-negative variables, write 1"
    return create_type_error(name, "a cost", None, hint)


def parse_objective(costs: Any, name: str, variables: Axis) -> tuple[list[int], ObjectiveConverter]:
    """Return integer costs proportional to ``costs``, and the map back to the caller's units."""
    if costs is None:
        raise create_missing_costs_error(name)
    if type(costs) is not list and not is_collection(costs):
        cost = read_amount(costs, name)

        def convert_uniform(objective: int) -> int | Fraction | Decimal:
            (numerator,), scale = scale_to_integers([cost], name, name, UnmeteredBudget())
            return unscale_amount(objective * abs(numerator), scale, [cost], UnmeteredBudget())

        return [(cost > 0) - (cost < 0)] * variables.count, convert_uniform
    amounts, last_name = variables.read_matching(costs, name), f"{name}[{variables.count - 1}]"
    integer_costs, scale = scale_to_integers(amounts, name, last_name, variables.budget)
    return integer_costs, lambda value: unscale_amount(value, scale, amounts, UnmeteredBudget())


def parse_costs(costs: Any, name: str, variables: Axis) -> list[int]:
    """Return one integer cost per variable, proportional to ``costs``."""
    return parse_objective(costs, name, variables)[0]


def _reject_missing_costs(costs: list[Any]) -> None:
    for index, cost in enumerate(costs):
        if cost is None:
            raise TypeError(
                f"costs[{index}] must be an amount, not None: write 0 for no cost or, for several "
                "objectives, give one of them as a list, as in costs=[[1, 1, 1], None]"
            )


def _is_integer_list(costs: Any) -> bool:
    return type(costs) is list and has_only_ints(costs)


def list_objectives(costs: Any, variables: Axis) -> list[tuple[Any, str]]:
    """Split ``costs`` into lexicographic objectives, each not yet validated and with its name."""
    budget, count = variables.budget, variables.count
    if not is_collection(costs) or _is_integer_list(costs):
        return [(costs, "costs")]
    shape, max_count = get_shape(costs), count + _MAX_EXCESS_OBJECTIVE_COUNT
    objectives: list[Any]
    if len(shape) == 2 and shape not in ((1, count), (count, 1)):
        if shape[1] != count:
            raise ValueError(
                f"costs must have a column for each variable ({count}), not {shape[1]}: "
                "each row of a table is one objective"
            )
        objectives = variables.read_rows(costs, "costs", Axis("objective", budget)) or [[]]
    else:
        objectives = read_sequence(costs, "costs", budget, True, max_count + 1, _WORK_PER_OBJECTIVE)
        if not any(map(is_collection, objectives)):
            _reject_missing_costs(objectives)
            return [(costs if shape else objectives, "costs")]  # a table keeps its labels
    if len(objectives) > max_count:
        raise ValueError(f"costs must have at most {max_count} objectives")
    budget.charge_work(len(objectives) * (1 + count))
    return [(objective, f"costs[{index}]") for index, objective in enumerate(objectives)]


def parse_objectives(
    costs: Any, variables: Axis
) -> tuple[list[list[int] | None], ObjectiveConverter]:
    """Return the objectives, with ``None`` for ``sum(abs(x))``, and the first one's converter."""
    if costs is None:
        return [None], int
    if _is_integer_list(costs):
        return [variables.read_matching(costs, "costs")], int
    parsed = [
        (None, int) if objective is None else parse_objective(objective, name, variables)
        for objective, name in list_objectives(costs, variables)
    ]
    return [objective for objective, _ in parsed], parsed[0][1]
