"""Repeated queries on one row: table lookups, with the drivers as the fallback."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from types import EllipsisType
from typing import Any, Generic, SupportsIndex, TypedDict, TypeVar, Unpack, cast, final, overload

from numgames.arithmetic.vectors import sumprod
from numgames.diophantine import queries
from numgames.diophantine.aliases import Bound, Costs, Limit, Row, Side, Target
from numgames.diophantine.drivers.nearest import find_nearest_activity
from numgames.diophantine.drivers.optimization import find_optimum
from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.rows import Bounds
from numgames.diophantine.parsing import (
    SIDES,
    ObjectiveConverter,
    RowData,
    build_problem,
    create_missing_costs_error,
    list_objectives,
    parse_objective,
    parse_target,
    read_nearest_side,
    read_variable_bounds,
    rescale_row,
)
from numgames.diophantine.prepared.growing_table import TABLE_MISS, compute_table_work_limit
from numgames.diophantine.prepared.optimal_solutions import (
    OptimalSolutionTable,
    can_tabulate,
)
from numgames.diophantine.prepared.packed_row import (
    PackedRow,
    can_pack,
    try_floor_product,
)
from numgames.diophantine.prepared.reachability import ReachabilityTable
from numgames.diophantine.prepared.residue_index import MAX_INDEXED_VARIABLES, GrowingResidueIndex
from numgames.diophantine.prepared.solution_counts import SolutionCountTable
from numgames.diophantine.queries import LIMIT_HINT
from numgames.diophantine.targets import AtLeast, AtMost, Between
from numgames.errors import create_type_error
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget, UnmeteredBudget
from numgames.runtime.incumbent import Incumbent
from numgames.runtime.iterators import create_result_iterator
from numgames.runtime.streams import run_to_completion
from numgames.validation.amounts import (
    Amount,
    ExactAmount,
    read_amount,
    scale_to_integers,
    unscale_amount,
)
from numgames.validation.integers import read_budget, read_integer
from numgames.validation.iterables import WORK_PER_INDEX, Axis, is_collection

# Declared in the module, so that get_type_hints resolves it in the methods.
Total_co = TypeVar("Total_co", covariant=True, default=Any)

# The default max_work of a query: use the equation's. An argument of ... means the same.
INHERIT = sentinel("INHERIT")
type QueryLimit = Limit | INHERIT | EllipsisType

# The class syntax would compile the string annotations, adding over a millisecond to the import.
_Options = TypedDict(  # noqa: UP013
    "_Options",
    {"costs": Costs, "lower": Bound, "upper": Bound, "max_pieces": Limit, "max_work": Limit},
    total=False,
)


def _simplify_bounds(bounds: Bounds) -> Any:
    """Return a scalar if all ``bounds`` are equal, which makes a pickle shorter."""
    return bounds[0] if len(set(bounds)) == 1 else tuple(bounds)


def _read_costs(
    costs: Any, variables: Axis
) -> tuple[Any, list[list[int] | None], ObjectiveConverter]:
    """Return an immutable copy of ``costs``, then what ``parse_objectives`` returns for it."""
    copies: list[Any] = []
    parsed: list[tuple[list[int] | None, ObjectiveConverter]] = []
    for objective, name in list_objectives(costs, variables):
        if is_collection(objective):
            values = variables.read_matching(objective, name)
            objective = tuple([read_amount(cost, f"{name}[{i}]") for i, cost in enumerate(values)])
        elif objective is not None:
            objective = read_amount(objective, name)
        copies.append(objective)
        parsed.append(
            (None, int) if objective is None else parse_objective(objective, name, variables)
        )
    objectives = [objective for objective, _ in parsed]
    return copies[0] if len(copies) == 1 else tuple(copies), objectives, parsed[0][1]


@final
class PreparedEquation(Generic[Total_co]):
    """One row of coefficients with its costs and bounds, prepared for many targets.

    >>> from numgames import AtLeast
    >>> shop = PreparedEquation([6, 12, 24], costs=[5, 9, 16], upper=[40, 12, 3])
    >>> shop.minimize(AtLeast(95)), shop.reachable(95), shop.nearest(95)
    ((0, 2, 3), False, 96)

    Use it for a batch of subset sum, knapsack or change-making queries on the same items. Each
    method returns a valid result of the ``diophantine_`` function of the same name. No result
    depends on earlier queries, except the order of unranked solutions.

    Construction takes linear time. Lookup tables grow on demand, each within a tenth of
    ``max_work`` and of its default, in time about linear in the largest target times the number of
    variables. If no table applies, a method takes the time of its function: see :doc:`prepared`.

    An equation is immutable and thread-safe, and stays usable after a stopped query. Its pickle
    contains only the arguments. To a type checker it is generic in the type of its totals, as in
    ``PreparedEquation[int]``.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
    :param costs: The objective ``sum(cost * x)``: one amount of any sign for all variables, or a
        sequence with one for each. Negate it to maximize. A list of objectives is lexicographic:
        ``[prices, weights]`` minimizes the weight among the cheapest solutions. In it, one
        objective must be a sequence, and the others may also be one amount or ``None``. ``None``
        stands for ``sum(abs(x))``.
    :param lower: The inclusive lower bound of the variables: an integer or ``None`` (no bound) for
        all of them, or a sequence with one for each.
    :param upper: The inclusive upper bound, in the same forms as ``lower``.
    :param max_pieces: An integer limit on ``sum(x)``, or ``None`` for no limit. It requires
        ``lower >= 0``.
    :param max_work: The work limit of the constructor, and the default of each query: an integer
        number of steps of about 100 ns, or ``None`` for no limit.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected, and so is a system.
    :raises ValueError: if lengths or labels differ, ``lower > upper``, a ``Decimal`` is not finite,
        a limit is negative, or ``max_pieces`` is given where a variable may be negative.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
    """

    __slots__ = (
        "_coefficients",
        "_convert_objective",
        "_costs",
        "_count_table",
        "_lower",
        "_max_work",
        "_min_cost_table",
        "_min_sum_table",
        "_objectives",
        "_reachability_table",
        "_residue_index",
        "_scale",
        "_scaled_coefficients",
        "_sum_limit",
        "_table_work_limit",
        "_upper",
        "_zero_amount",
    )

    @overload
    def __init__(
        self: PreparedEquation[int], coefficients: Iterable[SupportsIndex], **_: Unpack[_Options]
    ) -> None: ...
    @overload
    def __init__(
        self: PreparedEquation[Decimal], coefficients: Iterable[Decimal], **_: Unpack[_Options]
    ) -> None: ...
    @overload
    def __init__(self: PreparedEquation[Any], coefficients: Row, **_: Unpack[_Options]) -> None: ...
    def __init__(
        self,
        coefficients: Row,
        *,
        costs: Costs = None,
        lower: Bound = 0,
        upper: Bound = None,
        max_pieces: Limit = None,
        max_work: Limit = DEFAULT_MAX_WORK,
    ) -> None:
        budget = read_budget(max_work, LIMIT_HINT)
        variables = Axis("variable", budget)
        values = variables.read_first(coefficients, "coefficients")
        (*scaled_row, _), scale = scale_to_integers([*values, 0], "coefficients", "target", budget)
        self._lower, self._upper, sum_limit = read_variable_bounds(
            lower, upper, max_pieces, variables
        )
        self._sum_limit = sum_limit
        self._coefficients = tuple([read_amount(value, "coefficients") for value in values])
        self._costs, self._objectives, self._convert_objective = _read_costs(costs, variables)
        self._set_max_work(None if max_work is None else read_integer(max_work, "max_work"))
        self._scaled_coefficients, self._scale = scaled_row, scale
        self._zero_amount = unscale_amount(0, 1, values, budget)  # has a total's type and exponent
        self._reachability_table = self._min_sum_table = self._min_cost_table = None
        self._count_table = self._residue_index = None
        problem = self._build_problem(([scaled_row], [0], [0]))
        if not can_pack(problem, scale, sum_limit):
            return
        row = PackedRow(problem, scale, sum_limit)
        self._reachability_table = ReachabilityTable(row)
        ones = [1] * len(values)
        objectives = [objective or ones for objective in self._objectives]
        self._min_sum_table = OptimalSolutionTable(row, [ones])
        if costs is None:
            self._min_cost_table = self._min_sum_table
        elif can_tabulate(row, objectives):
            self._min_cost_table = OptimalSolutionTable(row, objectives)
        if sum_limit is None:
            self._count_table = SolutionCountTable(row)
            if len(values) <= MAX_INDEXED_VARIABLES:
                self._residue_index = GrowingResidueIndex(row)

    def _set_max_work(self, max_work: int | None) -> None:
        self._max_work = max_work
        self._table_work_limit = compute_table_work_limit(max_work)

    def _read_max_work(self, max_work: QueryLimit) -> int | None:
        """Return the validated ``max_work`` of a query."""
        if max_work is INHERIT or max_work is ...:
            return self._max_work
        return None if max_work is None else read_integer(max_work, "max_work", 0)

    def _get_table_work_limit(self, max_work: QueryLimit) -> int:
        """Return the work that a query may spend on a table. ``max_work`` can only lower it."""
        if max_work is INHERIT:
            return self._table_work_limit
        return min(compute_table_work_limit(self._read_max_work(max_work)), self._table_work_limit)

    def _create_budget(self, max_work: QueryLimit) -> Budget:
        """Return the budget of a table miss, after the fixed work of any call."""
        budget = Budget(self._read_max_work(max_work), LIMIT_HINT)
        budget.charge_work(WORK_PER_INDEX * len(self._lower))
        return budget

    def _build_problem(self, constraints: RowData) -> Problem:
        # Presolve may use the list of lower bounds as its own, so each problem gets a copy.
        return build_problem(constraints, list(self._lower), self._upper, self._sum_limit)

    def _parse_query(self, target: Target, max_work: QueryLimit) -> tuple[Problem, Budget]:
        """Return the problem and the budget of a table miss."""
        budget = self._create_budget(max_work)
        constraints = parse_target(self._scaled_coefficients, self._scale, target, budget)
        return self._build_problem(constraints), budget

    def reachable(self, target: Target, *, max_work: QueryLimit = INHERIT) -> bool:
        """Return whether ``target`` has a solution within the bounds.

        >>> PreparedEquation([3, 5]).reachable(7)
        False

        A table lookup takes time linear in the distance to the next reachable total. A miss takes
        the time of :func:`diophantine_reachable`.

        :param target: The required total: an integer, ``Fraction`` or ``Decimal``, a range
            (:class:`Between`, :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`.
        :param max_work: The work limit of this query: an integer, or ``None`` for no limit. The
            default, shown as ``INHERIT``, and ``...`` both mean that of the equation.
        :returns: ``True`` if a solution exists, and ``False`` if none does.
        :raises TypeError: if an argument has another type, such as ``float``.
        :raises ValueError: if a ``Decimal`` is not finite, or ``max_work`` is negative.
        :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
        """
        if (table := self._reachability_table) is not None:
            result = table.is_reachable(target, self._get_table_work_limit(max_work))
            if result is not TABLE_MISS:
                return result
        return queries.run_reachable(*self._parse_query(target, max_work))

    def solve(self, target: Target, *, max_work: QueryLimit = INHERIT) -> tuple[int, ...] | None:
        """Return one solution for ``target``, whatever its cost, or ``None``.

        >>> PreparedEquation([3, 5]).solve(11)
        (2, 1)

        A table lookup takes time linear in the number of variables, and in the width of a
        :class:`Between`. A miss takes the time of :func:`diophantine_solve`.

        :param target: The required total: an integer, ``Fraction`` or ``Decimal``, a range
            (:class:`Between`, :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`.
        :param max_work: The work limit of this query: an integer, or ``None`` for no limit. The
            default, shown as ``INHERIT``, and ``...`` both mean that of the equation.
        :returns: A tuple with the ``int`` value of each variable, or ``None`` if there is no
            solution.
        :raises TypeError: if an argument has another type, such as ``float``.
        :raises ValueError: if a ``Decimal`` is not finite, or ``max_work`` is negative.
        :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
        """
        if (table := self._min_sum_table) is not None:
            result = table.find_optimum(target, self._get_table_work_limit(max_work))
            if result is not TABLE_MISS:
                return result
        return queries.run_solve(*self._parse_query(target, max_work))

    def minimize(self, target: Target, *, max_work: QueryLimit = INHERIT) -> tuple[int, ...] | None:
        """Return a solution for ``target`` that minimizes the equation's ``costs``, or ``None``.

        >>> PreparedEquation([1, 3, 4]).minimize(6)  # change-making: the fewest coins
        (0, 2, 0)

        A table lookup takes time linear in the number of variables, and in the width of a
        :class:`Between`. A miss takes the time of :func:`diophantine_minimize`.

        :param target: The required total: an integer, ``Fraction`` or ``Decimal``, a range
            (:class:`Between`, :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`.
        :param max_work: The work limit of this query: an integer, or ``None`` for no limit. The
            default, shown as ``INHERIT``, and ``...`` both mean that of the equation.
        :returns: A tuple with the ``int`` value of each variable at a proven optimum, or ``None``
            if there is no solution.
        :raises TypeError: if an argument has another type, such as ``float``.
        :raises ValueError: if an objective is unbounded below, a ``Decimal`` is not finite, or
            ``max_work`` is negative.
        :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
            Its ``best`` is the best solution found, and its ``bound`` a lower bound on the first
            objective; either may be ``None``.
        """
        if (table := self._min_cost_table) is not None:
            # Inlining try_read_range and find_optimum halves the time of an AtLeast query.
            if type(target) is AtLeast and max_work is INHERIT:
                row, optima, low = table.row, table.at_least_optima, target.low
                negated = (
                    -low * row.scale if type(low) is int else try_floor_product(low, -row.scale)
                )
                if negated is not None:
                    activity = -((negated + row.activity_offset) // row.divisor)
                    if 0 <= activity < len(optima):
                        result = optima[activity]
                        if result is not TABLE_MISS:
                            return result
            result = table.find_optimum(target, self._get_table_work_limit(max_work))
            if result is not TABLE_MISS:
                return result
        problem, budget = self._parse_query(target, max_work)
        return queries.run_minimize(problem, self._objectives, self._convert_objective, budget)

    def solutions(
        self, target: Target, *, max_work: QueryLimit = INHERIT
    ) -> Iterator[tuple[int, ...]]:
        """Iterate lazily over every solution for ``target``, each once.

        >>> list(PreparedEquation([3, 5], costs=[1, 2]).solutions(30))
        [(10, 0), (5, 3), (0, 6)]

        If the equation has ``costs``, the order is by ascending cost. Otherwise it may depend on
        earlier queries, and a narrow range uses a meet-in-the-middle index. A miss takes the time
        of :func:`diophantine_solutions`.

        :param target: The required total: an integer, ``Fraction`` or ``Decimal``, a range
            (:class:`Between`, :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`.
        :param max_work: The work limit for each solution: an integer, or ``None`` for no limit. The
            default, shown as ``INHERIT``, and ``...`` both mean that of the equation.
        :returns: An iterator over tuples with the ``int`` value of each variable.
        :raises TypeError: if an argument has another type, or a list of objectives contains
            ``None``.
        :raises ValueError: if a ``Decimal`` is not finite, or ``max_work`` is negative. Also if
            there are infinitely many solutions, and ``costs`` is ``None``, is unbounded below or
            lets infinitely many tie.
        :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
            ``next`` can raise it too.
        """
        if self._costs is None and (index := self._residue_index) is not None:
            budget = Budget(None)  # the index limits its own work
            result = index.iter_solutions(target, self._get_table_work_limit(max_work), budget)
            if result is not TABLE_MISS:
                return create_result_iterator([result], budget)
        problem, budget = self._parse_query(target, max_work)
        if self._costs is None:
            return queries.iter_solutions(problem, None, budget)
        if None in self._objectives:
            raise create_missing_costs_error(f"costs[{self._objectives.index(None)}]")
        return queries.iter_solutions(problem, cast("list[list[int]]", self._objectives), budget)

    def count(self, target: Target, *, max_work: QueryLimit = INHERIT) -> int:
        """Return the number of solutions for ``target``.

        >>> PreparedEquation([1, 5, 10, 25]).count(100)
        242

        A table lookup takes one subtraction, for a range too. A miss takes the time of
        :func:`diophantine_count`.

        :param target: The required total: an integer, ``Fraction`` or ``Decimal``, a range
            (:class:`Between`, :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`.
        :param max_work: The work limit of this query: an integer, or ``None`` for no limit. The
            default, shown as ``INHERIT``, and ``...`` both mean that of the equation.
        :returns: The exact number of solutions, which is 0 if there is none.
        :raises TypeError: if an argument has another type, such as ``float``.
        :raises ValueError: if there are infinitely many solutions, a ``Decimal`` is not finite, or
            ``max_work`` is negative.
        :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
        """
        for table in (self._count_table, self._residue_index):
            if table is not None:
                result = table.count_solutions(target, self._get_table_work_limit(max_work))
                if result is not TABLE_MISS:
                    return result
        return queries.run_count(*self._parse_query(target, max_work))

    @overload
    def nearest(
        self, target: SupportsIndex, *, side: Side = ..., max_work: QueryLimit = ...
    ) -> Total_co | None: ...
    @overload
    def nearest(
        self: PreparedEquation[int | Decimal],
        target: Decimal,
        *,
        side: Side = ...,
        max_work: QueryLimit = ...,
    ) -> Decimal | None: ...
    @overload
    def nearest(
        self, target: Fraction, *, side: Side = ..., max_work: QueryLimit = ...
    ) -> Fraction | None: ...
    @overload
    def nearest(
        self, target: Amount, *, side: Side = ..., max_work: QueryLimit = ...
    ) -> Total_co | ExactAmount | None: ...
    def nearest(
        self, target: Amount, *, side: Side = "either", max_work: QueryLimit = INHERIT
    ) -> Total_co | ExactAmount | None:
        """Return the reachable total that is nearest to ``target``, or ``None``.

        >>> PreparedEquation([6, 9, 20]).nearest(43, side="below")
        42

        ``target`` itself counts if it is reachable, and a tie goes to the larger total. A table
        lookup takes time linear in the distance. A miss takes the time of
        :func:`diophantine_nearest`.

        :param target: An integer, ``Fraction`` or ``Decimal``.
        :param side: ``"either"``, ``"above"`` for totals of at least ``target``, or ``"below"`` for
            totals of at most ``target``.
        :param max_work: The work limit of this query: an integer, or ``None`` for no limit. The
            default, shown as ``INHERIT``, and ``...`` both mean that of the equation.
        :returns: The total, or ``None`` if ``side`` has none. It is a ``Fraction`` if a coefficient
            or ``target`` is one, else a ``Decimal`` if any is one, and else an ``int``.
        :raises TypeError: if an argument has another type, such as ``float``.
        :raises ValueError: if ``side`` is another string, a ``Decimal`` is not finite, or
            ``max_work`` is negative.
        :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
            Its ``best`` is the nearest total found, and its ``bound`` a lower bound on the
            distance; either may be ``None``.
        """
        table = self._reachability_table
        if table is not None and type(side) is str and side in SIDES:
            result = table.find_nearest(target, side, self._get_table_work_limit(max_work))
            if result is not TABLE_MISS:
                if result is None or (type(target) is int and type(self._zero_amount) is int):
                    return result
                operands = [self._zero_amount, target]
                return unscale_amount(result, self._scale, operands, UnmeteredBudget())
        budget = self._create_budget(max_work)
        side = read_nearest_side(side, target)
        row, rhs, scale = rescale_row(self._scaled_coefficients, self._scale, [target], budget)
        problem = self._build_problem(([row], rhs, rhs))
        return queries.run_nearest(problem, side, scale, [self._zero_amount, target], budget)

    def totals(
        self, range: Between | AtLeast | AtMost, *, max_work: QueryLimit = INHERIT
    ) -> Iterator[Total_co]:
        """Iterate lazily, in ascending order, over the reachable totals in ``range``.

        >>> from numgames import Between
        >>> list(PreparedEquation([20, 50], max_pieces=3).totals(Between(50, 110)))
        [50, 60, 70, 90, 100]

        Each total takes at most the time of one call to :meth:`nearest`.

        :param range: A :class:`Between`, :class:`AtLeast` or :class:`AtMost`.
        :param max_work: The work limit for each total: an integer, or ``None`` for no limit. The
            default, shown as ``INHERIT``, and ``...`` both mean that of the equation.
        :returns: An iterator, which may be infinite. A total is a ``Fraction`` if a coefficient or
            a bound of ``range`` is one, else a ``Decimal`` if any is one, and else an ``int``.
        :raises TypeError: if an argument has another type.
        :raises ValueError: if the reachable totals in ``range`` are unbounded below, or
            ``max_work`` is negative.
        :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
            ``next`` can raise it too.
        """
        budget = Budget(self._read_max_work(max_work), LIMIT_HINT)
        if not isinstance(range, Between | AtLeast | AtMost):
            raise create_type_error("range", "a Between, AtLeast or AtMost", range)
        bounds = [0 if bound is None else bound for bound in (range.low, range.high)]
        (low, high), range_scale = scale_to_integers(bounds, "range", "range", budget)
        scaled_high = None if range.high is None else high * self._scale // range_scale
        if range.low is None:
            scaled_low = self._find_min_total(scaled_high, max_work)
        else:
            scaled_low = -(-low * self._scale // range_scale)

        def iter_batches(start: int | None) -> Iterator[list[Any]]:
            while start is not None and (scaled_high is None or start <= scaled_high):
                total = self._find_next_total(start, max_work)
                if total is None or (scaled_high is not None and total > scaled_high):
                    return
                yield [unscale_amount(total, self._scale, [self._zero_amount, *bounds], budget)]
                start = total + 1

        return create_result_iterator(iter_batches(scaled_low), budget)

    def _find_min_total(self, scaled_high: int | None, max_work: QueryLimit) -> int | None:
        """Return the minimum scaled total, or ``None`` if none is at most ``scaled_high``."""
        row, budget = self._scaled_coefficients, self._create_budget(max_work)
        starts = [
            low if c > 0 else high for c, low, high in zip(row, self._lower, self._upper) if c
        ]
        if None in starts and self._sum_limit is None:
            raise ValueError(
                "range has no least reachable amount: give it a lower bound, or bound the variables"
            )
        problem = self._build_problem(([row], [None], [scaled_high]))
        solution = run_to_completion(find_optimum(problem, [row], budget), budget)
        return None if solution is None else sumprod(row, solution)

    def _find_next_total(self, start: int, max_work: QueryLimit) -> int | None:
        """Return the minimum scaled total that is at least ``start``, or ``None``."""
        if (table := self._reachability_table) is not None:
            amount = start if self._scale == 1 else Fraction(start, self._scale)
            result = table.find_nearest(amount, "above", self._get_table_work_limit(max_work))
            if result is not TABLE_MISS:
                return result
        # The incumbent is not reported, as a total that may not be the next one is of no use.
        budget, incumbent = self._create_budget(max_work), Incumbent[int]()
        problem = self._build_problem(([self._scaled_coefficients], [start], [start]))
        run_to_completion(find_nearest_activity(problem, "above", incumbent, budget), budget)
        total: int | None = incumbent.get_result()
        return total

    def __repr__(self) -> str:
        return f"<PreparedEquation of {len(self._coefficients)} variables>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "coefficients": self._coefficients,
            "costs": self._costs,
            "lower": _simplify_bounds(self._lower),
            "upper": _simplify_bounds(self._upper),
            "max_pieces": self._sum_limit,
            "max_work": self._max_work,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The arguments passed validation before pickling, so no work limit applies to loading.
        arguments: dict[str, Any] = {**state, "max_work": None}
        self.__init__(**arguments)
        self._set_max_work(state["max_work"])


# Pickles use the public name. See targets.py for why this is outside the class body.
PreparedEquation.__module__ = "numgames"
