"""The public functions for linear Diophantine equations and inequalities."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsIndex, overload

from numgames.diophantine.aliases import (
    Amounts,
    Bound,
    Coefficients,
    Costs,
    Equalities,
    Limit,
    Row,
    Side,
    Target,
)
from numgames.diophantine.drivers.enumeration import list_solutions_if_bounded
from numgames.diophantine.general import GeneralSolution, compute_general_solution
from numgames.diophantine.parsing import (
    list_objectives,
    parse_bounds,
    parse_costs,
    parse_objectives,
    parse_problem,
    parse_rows,
    read_nearest_side,
)
from numgames.diophantine.plain_calls import BINARY, FREE, UNBOUNDED, classify_plain_call
from numgames.diophantine.queries import (
    LIMIT_HINT,
    iter_solutions,
    run_count,
    run_minimize,
    run_nearest,
    run_reachable,
    run_solve,
)
from numgames.diophantine.single_row.change_making import find_min_sum_solution, find_short_solution
from numgames.diophantine.single_row.decision import (
    check_binary_row,
    check_free_row,
    check_long_binary_row,
    check_long_unbounded_row,
    check_unbounded_row,
)
from numgames.diophantine.single_row.limits import UNSOLVED
from numgames.diophantine.single_row.series import count_by_series
from numgames.diophantine.subsolvers.project_and_lift import compute_minimal_solutions
from numgames.runtime.budget import DEFAULT_MAX_WORK
from numgames.runtime.streams import run_to_completion
from numgames.validation.amounts import Amount, scale_to_integers
from numgames.validation.integers import read_budget
from numgames.validation.iterables import Axis

_UNORDERED = False  # the result has no value per variable; a keyword argument would be slower


def diophantine_reachable(
    coefficients: Coefficients,
    target: Target,
    *,
    lower: Bound = 0,
    upper: Bound = None,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> bool:
    """Return whether a linear Diophantine equation has a solution within the bounds.

    >>> diophantine_reachable([3, 5], 7)  # can coins of 3 and 5 pay 7?
    False
    >>> diophantine_reachable([3, 5], 7, lower=None)  # with change: 3*(-1) + 5*2
    True
    >>> diophantine_reachable([3, 34, 4, 12, 5, 2], 9, upper=1)  # subset sum: 4 + 5
    True
    >>> diophantine_reachable([[1, 1], [2, 4]], [35, 94])  # a system: 23 and 12
    True

    The equation is ``sum(c * x) == target``, with one integer variable ``x`` for each coefficient
    ``c``. By default the variables are non-negative, which is the coin problem, or feasibility of
    an unbounded knapsack. With ``upper=1`` it is the subset sum problem.

    One row takes one gcd if its variables have no bounds, or if they are only non-negative, the
    coefficients are positive, and ``target`` is at least the smallest times the largest. For a
    small ``target``, each variable takes a few shifts of a bitset of that length. For a fixed
    number of variables, time is polynomial in the number of digits. In general the problem is
    NP-complete, so time is exponential at worst.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
        For a system, pass an iterable of such rows, or a two-dimensional table. A set is accepted
        if no other argument has a value for each variable.
    :param target: The required value of ``sum(c * x)``: an amount, a range (:class:`Between`,
        :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`. For a system, a sequence with
        one for each row.
    :param lower: The inclusive lower bound of the variables: an integer or ``None`` (no bound) for
        all of them, or a sequence with one for each.
    :param upper: The inclusive upper bound, in the same forms as ``lower``.
    :param max_pieces: An integer limit on ``sum(x)``, or ``None`` for no limit. It requires
        ``lower >= 0``.
    :param max_work: The work limit: an integer number of steps of about 100 ns, or ``None`` for no
        limit. The default allows about ten seconds.
    :returns: ``True`` if a solution exists, and ``False`` if it is proven that none does.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected.
    :raises ValueError: if lengths or labels differ, ``lower > upper``, a ``Decimal`` is not finite,
        a limit is negative, or ``max_pieces`` is given where a variable may be negative.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
        This never means that there is no solution.
    """
    if max_pieces is None:
        row: Any = coefficients
        rhs: Any = target
        domain = classify_plain_call(row, rhs, lower, upper, max_work)
        result: bool | UNSOLVED = UNSOLVED
        if domain is FREE:
            result = check_free_row(row, rhs, rhs)
        elif domain is UNBOUNDED:
            if (result := check_unbounded_row(row, rhs, rhs)) is UNSOLVED:
                result = check_long_unbounded_row(row, rhs)
        elif domain is BINARY and (result := check_binary_row(row, rhs, rhs)) is UNSOLVED:
            result = check_long_binary_row(row, rhs)
        if result is not UNSOLVED:
            return result
    budget = read_budget(max_work, LIMIT_HINT)
    variables = Axis("variable", budget, _UNORDERED)
    problem = parse_problem(coefficients, target, lower, upper, max_pieces, variables)
    return run_reachable(problem, budget)


def diophantine_solve(
    coefficients: Coefficients,
    target: Target,
    *,
    lower: Bound = 0,
    upper: Bound = None,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> tuple[int, ...] | None:
    """Return one solution of a linear Diophantine equation, inequality or system, or ``None``.

    >>> diophantine_solve([200, 500], 4100, upper=[3, 8])
    (3, 7)
    >>> diophantine_solve([[1, 1, 1], [20, 5, 1]], [100, 200], lower=1)
    (4, 6, 90)
    >>> diophantine_solve([8, 6, 7, 5, 3], 20, upper=1, max_pieces=3)  # subset sum
    (1, 0, 1, 1, 0)

    A solution has one integer ``x`` for each coefficient ``c``, such that ``sum(c * x)`` satisfies
    ``target``. The same arguments give the same solution on every run. Which one it is may change
    between releases; :func:`diophantine_minimize` lets you choose.

    Two variables take one extended gcd. For a fixed number of variables, time is polynomial in the
    number of digits. In general the problem is NP-complete, so time is exponential at worst: see
    :doc:`limits`.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
        For a system, pass an iterable of such rows, or a two-dimensional table.
    :param target: The required value of ``sum(c * x)``: an amount, a range (:class:`Between`,
        :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`. For a system, a sequence with
        one for each row.
    :param lower: The inclusive lower bound of the variables: an integer or ``None`` (no bound) for
        all of them, or a sequence with one for each.
    :param upper: The inclusive upper bound, in the same forms as ``lower``.
    :param max_pieces: An integer limit on ``sum(x)``, or ``None`` for no limit. It requires
        ``lower >= 0``.
    :param max_work: The work limit: an integer number of steps of about 100 ns, or ``None`` for no
        limit. The default allows about ten seconds.
    :returns: A tuple with the ``int`` value of each variable, or ``None`` if there is no solution.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected.
    :raises ValueError: if lengths or labels differ, ``lower > upper``, a ``Decimal`` is not finite,
        a limit is negative, or ``max_pieces`` is given where a variable may be negative.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
        This never means that there is no solution.
    """
    row: Any = coefficients
    rhs: Any = target
    if max_pieces is None and classify_plain_call(row, rhs, lower, upper, max_work) is UNBOUNDED:
        solution = find_short_solution(row, rhs, None)
        if solution is not UNSOLVED:
            return None if solution is None else tuple(solution)
    budget = read_budget(max_work, LIMIT_HINT)
    variables = Axis("variable", budget)
    problem = parse_problem(coefficients, target, lower, upper, max_pieces, variables)
    return run_solve(problem, budget)


def diophantine_solutions(
    coefficients: Coefficients,
    target: Target,
    *,
    costs: Costs = None,
    lower: Bound = 0,
    upper: Bound = None,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> Iterator[tuple[int, ...]]:
    """Iterate lazily over every solution, each once; with ``costs``, in ascending order of cost.

    >>> sorted(diophantine_solutions([3, 5], 30))
    [(0, 6), (5, 3), (10, 0)]
    >>> list(diophantine_solutions([3, 5], 30, costs=[1, 2]))
    [(10, 0), (5, 3), (0, 6)]

    Without ``costs``, the order is the same on every run but is not sorted, and no solution is
    stored. Each takes at most about one :func:`diophantine_solve`, and usually far less.

    With ``costs`` this is k-best enumeration. The first ten solutions take a few calls to
    :func:`diophantine_minimize`, and memory grows with the number of solutions taken. The ranking
    may be infinite, as for ``AtLeast(7)`` with positive costs.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
        For a system, pass an iterable of such rows, or a two-dimensional table.
    :param target: The required value of ``sum(c * x)``: an amount, a range (:class:`Between`,
        :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`. For a system, a sequence with
        one for each row.
    :param costs: The objective ``sum(cost * x)``: one amount of any sign for all variables, or a
        sequence with one for each. Negate it to maximize. A list of objectives is lexicographic:
        ``[prices, weights]`` minimizes the weight among the cheapest solutions. In it, one
        objective must be a sequence, and the others may also be one amount. ``None`` leaves the
        solutions unranked.
    :param lower: The inclusive lower bound of the variables: an integer or ``None`` (no bound) for
        all of them, or a sequence with one for each.
    :param upper: The inclusive upper bound, in the same forms as ``lower``.
    :param max_pieces: An integer limit on ``sum(x)``, or ``None`` for no limit. It requires
        ``lower >= 0``.
    :param max_work: The work limit for each solution: an integer number of steps of about 100 ns,
        or ``None`` for no limit.
    :returns: An iterator over tuples with the ``int`` value of each variable.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected.
    :raises ValueError: if lengths or labels differ, ``lower > upper``, a ``Decimal`` is not finite,
        a limit is negative, or ``max_pieces`` is given where a variable may be negative. Also if
        there are infinitely many solutions, and ``costs`` is ``None``, is unbounded below or lets
        infinitely many tie.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call. It
        is the only one of these errors that ``next`` can raise too, and then every later ``next``
        raises it.
    """
    budget = read_budget(max_work, LIMIT_HINT)
    variables = Axis("variable", budget)
    problem = parse_problem(coefficients, target, lower, upper, max_pieces, variables)
    if costs is None:
        return iter_solutions(problem, None, budget)
    objectives = [
        parse_costs(objective, name, variables)
        for objective, name in list_objectives(costs, variables)
    ]
    return iter_solutions(problem, objectives, budget)


def diophantine_count(
    coefficients: Coefficients,
    target: Target,
    *,
    lower: Bound = 0,
    upper: Bound = None,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> int:
    """Return the number of solutions, without listing them.

    >>> diophantine_count([1, 5, 10, 25], 100)  # the ways to change a dollar
    242
    >>> diophantine_count([1, 1, 1], 10, lower=1, upper=6)  # three dice that total 10
    27

    For one row of non-negative variables, this is the change-making count, or Sylvester's
    denumerant. With ``upper=1`` it counts subset sums, and for a system the lattice points of a
    polytope.

    For one row and a small ``target``, time is about linear in ``target`` times the number of
    variables. For a fixed number of variables, it is polynomial in the number of digits. Many
    variables need small coefficients or few solutions, as the problem is #P-hard: see
    :doc:`limits`.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
        For a system, pass an iterable of such rows, or a two-dimensional table. A set is accepted
        if no other argument has a value for each variable.
    :param target: The required value of ``sum(c * x)``: an amount, a range (:class:`Between`,
        :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`. For a system, a sequence with
        one for each row.
    :param lower: The inclusive lower bound of the variables: an integer or ``None`` (no bound) for
        all of them, or a sequence with one for each.
    :param upper: The inclusive upper bound, in the same forms as ``lower``.
    :param max_pieces: An integer limit on ``sum(x)``, or ``None`` for no limit. It requires
        ``lower >= 0``.
    :param max_work: The work limit: an integer number of steps of about 100 ns, or ``None`` for no
        limit. The default allows about ten seconds.
    :returns: The exact number of solutions, which is 0 if there is none.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected.
    :raises ValueError: if lengths or labels differ, ``lower > upper``, a ``Decimal`` is not finite,
        a limit is negative, or ``max_pieces`` is given where a variable may be negative. Also if
        there are infinitely many solutions.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
    """
    row: Any = coefficients
    rhs: Any = target
    if max_pieces is None and classify_plain_call(row, rhs, lower, upper, max_work) is UNBOUNDED:
        count = count_by_series(row, [None] * len(row), rhs, rhs, None)
        if count is not UNSOLVED:
            return count
    budget = read_budget(max_work, LIMIT_HINT)
    variables = Axis("variable", budget, _UNORDERED)
    problem = parse_problem(coefficients, target, lower, upper, max_pieces, variables)
    return run_count(problem, budget)


def diophantine_minimize(
    coefficients: Coefficients,
    target: Target,
    *,
    costs: Costs = None,
    lower: Bound = 0,
    upper: Bound = None,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> tuple[int, ...] | None:
    """Return a solution of minimum cost, by default of minimum ``sum(abs(x))``, or ``None``.

    >>> from numgames import AtMost, Congruent
    >>> diophantine_minimize([1, 3, 4], 6)  # change-making: the fewest coins
    (0, 2, 0)
    >>> diophantine_minimize([3, 4, 5], AtMost(8), costs=[-4, -5, -7], upper=1)  # 0/1 knapsack
    (1, 0, 1)
    >>> diophantine_minimize([[1], [1]], [Congruent(2, 3), Congruent(3, 5)])  # Chinese remainder
    (8,)
    >>> diophantine_minimize([1, 2, 3], 6, costs=[[1, 2, 9], None])  # ties go to fewer coins
    (0, 3, 0)

    This is integer linear programming in exact arithmetic. It includes the change-making problem,
    the 0/1, bounded and unbounded knapsack problems, and the least solution of the Chinese
    remainder theorem. Among optimal solutions, the same one is returned on every run of a release.

    For a fixed number of variables, time is polynomial in the number of digits. In general the
    problem is NP-hard, so time is exponential at worst: see :doc:`limits`. Each objective takes a
    separate search.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
        For a system, pass an iterable of such rows, or a two-dimensional table.
    :param target: The required value of ``sum(c * x)``: an amount, a range (:class:`Between`,
        :class:`AtLeast` or :class:`AtMost`) or a :class:`Congruent`. For a system, a sequence with
        one for each row.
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
    :param max_work: The work limit: an integer number of steps of about 100 ns, or ``None`` for no
        limit. The default allows about ten seconds.
    :returns: A tuple with the ``int`` value of each variable at a proven optimum, or ``None`` if
        there is no solution.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected.
    :raises ValueError: if lengths or labels differ, ``lower > upper``, a ``Decimal`` is not finite,
        a limit is negative, or ``max_pieces`` is given where a variable may be negative. Also if an
        objective is unbounded below.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call. Its
        ``best`` is the best solution found, and its ``bound`` a lower bound on the first objective;
        either may be ``None``.
    """
    row: Any = coefficients
    rhs: Any = target
    if (
        costs is max_pieces is None
        and classify_plain_call(row, rhs, lower, upper, max_work) is UNBOUNDED
    ):
        solution = find_min_sum_solution(row, rhs, rhs, None)
        if solution is not UNSOLVED:
            return None if solution is None else tuple(solution)
    budget = read_budget(max_work, LIMIT_HINT)
    variables = Axis("variable", budget)
    problem = parse_problem(coefficients, target, lower, upper, max_pieces, variables)
    objectives, convert_objective = parse_objectives(costs, variables)
    return run_minimize(problem, objectives, convert_objective, budget)


@overload
def diophantine_nearest(
    coefficients: Iterable[SupportsIndex],
    target: SupportsIndex,
    *,
    side: Side = ...,
    lower: Bound = ...,
    upper: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> int | None: ...
@overload
def diophantine_nearest(
    coefficients: Iterable[SupportsIndex | Decimal],
    target: Decimal,
    *,
    side: Side = ...,
    lower: Bound = ...,
    upper: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> Decimal | None: ...
@overload
def diophantine_nearest(
    coefficients: Iterable[Decimal],
    target: SupportsIndex,
    *,
    side: Side = ...,
    lower: Bound = ...,
    upper: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> Decimal | None: ...
@overload
def diophantine_nearest(
    coefficients: Iterable[Amount],
    target: Fraction,
    *,
    side: Side = ...,
    lower: Bound = ...,
    upper: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> Fraction | None: ...
@overload
def diophantine_nearest(
    coefficients: Row,
    target: Amount,
    *,
    side: Side = ...,
    lower: Bound = ...,
    upper: Bound = ...,
    max_pieces: Limit = ...,
    max_work: Limit = ...,
) -> int | Fraction | Decimal | None: ...
def diophantine_nearest(
    coefficients: Row,
    target: Amount,
    *,
    side: Side = "either",
    lower: Bound = 0,
    upper: Bound = None,
    max_pieces: Limit = None,
    max_work: Limit = DEFAULT_MAX_WORK,
) -> int | Fraction | Decimal | None:
    """Return the reachable total that is nearest to ``target``, or ``None`` if ``side`` has none.

    >>> diophantine_nearest([6, 9, 20], 43)
    44
    >>> diophantine_nearest([6, 9, 20], 43, side="below")
    42

    A total is a value of ``sum(c * x)`` for integer variables within the bounds. ``target`` itself
    counts if it is reachable, and a tie goes to the larger total. With ``upper=1`` and
    ``side="below"``, this is the optimization form of the subset sum problem.

    For a small ``target``, each variable takes a few shifts of a bitset of that length. Otherwise
    each side takes one minimization, which is exponential at worst: see :doc:`limits`.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series. A
        set is accepted if no other argument has a value for each variable.
    :param target: One amount.
    :param side: ``"either"``, ``"above"`` for totals of at least ``target``, or ``"below"`` for
        totals of at most ``target``.
    :param lower: The inclusive lower bound of the variables: an integer or ``None`` (no bound) for
        all of them, or a sequence with one for each.
    :param upper: The inclusive upper bound, in the same forms as ``lower``.
    :param max_pieces: An integer limit on ``sum(x)``, or ``None`` for no limit. It requires
        ``lower >= 0``.
    :param max_work: The work limit: an integer number of steps of about 100 ns, or ``None`` for no
        limit. The default allows about ten seconds.
    :returns: The total, or ``None``. It is a ``Fraction`` if a coefficient or ``target`` is one,
        else a ``Decimal`` if any is one, and else an ``int``.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected, and so are a system, a range and a congruence.
    :raises ValueError: if lengths or labels differ, ``lower > upper``, a ``Decimal`` is not finite,
        a limit is negative, or ``max_pieces`` is given where a variable may be negative. Also if
        ``side`` is another string.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call. Its
        ``best`` is the nearest total found, and its ``bound`` a lower bound on the distance; either
        may be ``None``.
    """
    budget = read_budget(max_work, LIMIT_HINT)
    side = read_nearest_side(side, target)
    variables = Axis("variable", budget, _UNORDERED)
    amounts = [*variables.read_first(coefficients, "coefficients"), target]
    row, scale = scale_to_integers(amounts, "coefficients", "target", budget)
    rhs = row.pop()
    problem = parse_bounds(([row], [rhs], [rhs]), lower, upper, max_pieces, variables)
    return run_nearest(problem, side, scale, amounts, budget)


def diophantine_general(
    coefficients: Coefficients, target: Equalities, *, max_work: Limit = DEFAULT_MAX_WORK
) -> GeneralSolution | None:
    """Return all integer solutions, of any sign, in parametric form, or ``None``.

    >>> from numgames import Congruent
    >>> diophantine_general([3, 5], 7)
    GeneralSolution(particular=(-1, 2), basis=((5, -3),))
    >>> diophantine_general([[1], [1]], [Congruent(2, 7), Congruent(3, 5)])
    GeneralSolution(particular=(-12,), basis=((35,),))

    The solutions are a particular one plus each integer combination of a lattice basis. For
    congruences this is the Chinese remainder theorem, and the moduli need not be coprime. Time is
    polynomial: about cubic in the number of variables.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
        For a system, pass an iterable of such rows, or a two-dimensional table.
    :param target: The required value of ``sum(c * x)``: an amount or a :class:`Congruent`. For a
        system, a sequence with one for each row.
    :param max_work: The work limit: an integer number of steps of about 100 ns, or ``None`` for no
        limit. The default allows about ten seconds.
    :returns: A :class:`GeneralSolution`, or ``None`` if there is no integer solution. Its basis is
        LLL-reduced, and the first non-zero entry of each vector is positive.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected, and so is a range.
    :raises ValueError: if lengths or labels differ, a ``Decimal`` is not finite, or ``max_work`` is
        negative.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
    """
    budget = read_budget(max_work, LIMIT_HINT)
    variables = Axis("variable", budget)
    rows = parse_rows(coefficients, target, variables, allows_ranges=False)
    return run_to_completion(
        compute_general_solution(
            parse_bounds(rows, None, None, None, variables), variables.count, budget
        ),
        budget,
    )


def diophantine_minimal_solutions(
    coefficients: Coefficients, target: Amounts, *, max_work: Limit = DEFAULT_MAX_WORK
) -> tuple[tuple[int, ...], ...]:
    """Return the minimal non-negative solutions, which for a target of zero are the Hilbert basis.

    >>> diophantine_minimal_solutions([3, -5], 7), diophantine_minimal_solutions([3, -5], 0)
    (((4, 1),), ((5, 3),))

    A solution is minimal if no other is at most as large in every variable. So ``(9, 4)``, which
    also totals 7, is omitted. The zero vector does not count as a solution. For a non-zero target,
    each non-negative solution is one in the result plus a sum of vectors from the Hilbert basis.

    Time grows with the size of the result, which can be exponential: see :doc:`limits`.

    :param coefficients: One amount for each variable, where an *amount* is an integer, ``Fraction``
        or ``Decimal``, of any sign. They come in a list, another iterable, an array or a Series.
        For a system, pass an iterable of such rows, or a two-dimensional table.
    :param target: The required value of ``sum(c * x)``: an amount or, for a system, a sequence with
        one for each row.
    :param max_work: The work limit: an integer number of steps of about 100 ns, or ``None`` for no
        limit. The default allows about ten seconds.
    :returns: A sorted tuple of solutions, each a tuple with the ``int`` value of each variable. It
        is empty if there is none.
    :raises TypeError: if an argument has another type or shape. A ``float``, a ``str``, a mapping
        and a missing value are rejected, and so are a range and a congruence.
    :raises ValueError: if lengths or labels differ, a ``Decimal`` is not finite, or ``max_work`` is
        negative.
    :raises TooHardError: if ``max_work`` is reached, or a :class:`SolveContext` stops the call.
    """
    budget = read_budget(max_work, LIMIT_HINT)
    variables = Axis("variable", budget)
    rows = parse_rows(
        coefficients, target, variables, allows_ranges=False, allows_congruences=False
    )
    targets = [amount or 0 for amount in rows.row_lower]
    problem = parse_bounds(rows, 0, None, None, variables)
    if any(targets):
        # If the LP relaxation is bounded, no solution dominates another, so all are minimal.
        solutions = run_to_completion(list_solutions_if_bounded(problem, budget), budget)
        if solutions is not None:
            return tuple(sorted(solutions))
    task = compute_minimal_solutions(problem.rows, targets, variables.count, budget)
    return run_to_completion(task, budget)
