"""Typical usage, which ``nox -s build`` runs on the installed wheel and type-checks."""

from collections.abc import Hashable, Iterator
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from importlib.metadata import version
from typing import Protocol, assert_type

import numpy as np

import numgames as ng

Solution = tuple[int, ...] | None
Parts = ng.Parts | None


def check_core_functions() -> None:
    assert assert_type(ng.extended_gcd(240, 46), tuple[int, int, int]) == (2, -9, 47)
    assert not assert_type(ng.diophantine_reachable([3, 5], 7), bool)
    assert ng.doubling_game_winner(10) is ng.Player.ALICE
    assert ng.is_consecutive_sum(9)


def check_mixed_lists() -> None:
    """Each list has a name, so that mypy infers its type without help from the call."""
    sizes, weights = [3, 5], [Decimal("0.5"), Decimal("0.7")]
    rows = [sizes, weights]
    targets = [30, ng.AtMost(Decimal("4.5"))]
    ranges = [ng.AtLeast(30), ng.Between(0, Fraction(21, 5))]
    stock = [None, 9]
    assert assert_type(ng.diophantine_solve(rows, targets, upper=stock), Solution) == (0, 6)
    assert ng.diophantine_count(rows, ranges, max_pieces=8) == 1
    objectives, with_default_objective = [sizes, 1], [sizes, None]
    assert ng.diophantine_minimize(sizes, ng.AtLeast(14), costs=objectives) == (3, 1)
    assert ng.diophantine_minimize(sizes, ng.AtLeast(15), costs=with_default_objective) == (0, 3)
    assert next(ng.diophantine_solutions(sizes, ng.AtLeast(15), costs=[sizes, 1])) == (0, 3)
    assert ng.diophantine_minimize(sizes, 15, costs=(weights, 1)) == (0, 3)
    halves = [Fraction(1, 2), 3]
    assert ng.diophantine_count(halves, 3) == ng.PreparedEquation(halves).count(3) == 2
    banknotes = {200: 3, 500: 8}
    assert ng.diophantine_solve(banknotes.keys(), 4100, upper=banknotes.values()) == (3, 7)


def check_ranges() -> None:
    interval = ng.Between(1, 9)
    assert assert_type(interval.high - interval.low, int) == 8
    assert 5 in interval
    cover, limit = ng.AtLeast(Decimal("0.5")), ng.AtMost(Fraction(1, 2))
    assert assert_type(cover.low, Decimal) + 1 == Decimal("1.5")
    assert assert_type(limit.high, Fraction) * 2 == 1
    assert assert_type((cover.high, limit.low), tuple[None, None]) == (None, None)
    assert type(assert_type(ng.AtMost(np.int64(3)).high, int)) is int
    assert ng.Between(0, Decimal("0.5")).high + Decimal(1) == Decimal("1.5")
    intervals: list[ng.Between] = [interval, ng.Between(Decimal(1), Decimal(2))]
    assert [each.high - each.low for each in intervals] == [8, 1]


def check_congruences() -> None:
    rows, targets = [[1], [1]], [ng.Congruent(5, 12), ng.Congruent(11, 18)]
    assert ng.diophantine_minimize(rows, targets) == (29,)
    assert ng.diophantine_general(rows, targets) == ((-7,), ((36,),))
    assert assert_type(targets[0].remainder + targets[0].modulus, int) == 17
    mixed = [ng.Congruent(1, 2), ng.AtMost(9)]
    assert ng.diophantine_count(rows, mixed) == 5


def check_arrays() -> None:
    sizes, table = np.array([3, 5]), np.array([[1, 1], [2, 4]], dtype=np.int64)
    assert ng.diophantine_solve(table, np.array([35, 94])) == (23, 12)
    assert ng.diophantine_minimize(sizes, np.int64(30), costs=table, upper=2 * sizes) == (0, 6)
    assert ng.diophantine_minimal_solutions(sizes * [1, -1], 0) == ((5, 3),)
    assert ng.diophantine_nearest(sizes, 7) == 8
    assert ng.ReachableSet(sizes).frobenius_number == ng.frobenius_number(sizes) == 7


def check_nearest_amounts() -> None:
    assert assert_type(ng.diophantine_nearest([6, 9], 7), int | None) == 6
    price = ng.diophantine_nearest([Decimal("0.3")], 1)
    assert assert_type(price, Decimal | None) == Decimal("0.9")
    coins = [Decimal("0.5"), 2]
    assert ng.diophantine_nearest(coins, Decimal("2.4")) == Decimal("2.5")


def check_prepared_equation() -> None:
    shop = ng.PreparedEquation([6, 12], costs=[Decimal("1.5"), Decimal(2)], upper=[4, None])
    assert_type(shop, ng.PreparedEquation[int])
    assert assert_type(shop.minimize(ng.AtLeast(13), max_work=None), Solution) == (1, 1)
    assert assert_type(shop.nearest(7, side="below"), int | None) == 6
    assert assert_type(shop.nearest(Decimal(7)), Decimal | None) == 6
    assert assert_type(shop.nearest(Fraction(7)), Fraction | None) == 6
    assert next(assert_type(shop.totals(ng.AtLeast(3)), Iterator[int])) == 6
    stamps = ng.PreparedEquation([Decimal("0.35")], costs=[[1], None])
    assert assert_type(stamps.nearest(1), Decimal | None) == Decimal("1.05")
    assert next(assert_type(stamps.totals(ng.Between(1, 2)), Iterator[Decimal])) == Decimal("1.05")
    assert ng.PreparedEquation(np.array([3, 5])).solve(np.int64(8)) == (1, 1)


def check_splits() -> None:
    invoices, payments = [Decimal("30.50"), 20, 25], [Decimal("55.50"), ng.Between(19, 21)]
    assert assert_type(ng.split_by_targets(invoices, payments), Parts) == ((0, 2), (1,))
    oldest_first_costs = [1, range(3)]
    assert ng.split_by_targets(invoices, [45], leftover=True, costs=oldest_first_costs) == ((1, 2),)
    assert assert_type(ng.split_evenly(np.array([3, 5]), 2, counts=2), ng.Parts) == ((0, 1), (0, 1))
    bins = ng.split_into_bins([6, 3], [6, 10], counts=[1, 1], costs=[Decimal("1.5"), 2])
    assert bins is not None
    assert [(capacity + 1, assert_type(part, tuple[int, ...])) for capacity, part in bins] == [
        (11, (0, 1))
    ]


def check_split_options() -> None:
    matches = ng.split_by_targets([100, 250], [90, 250], leftover=True, optional=True)
    assert assert_type(matches, ng.OptionalParts) == (None, (1,))
    groups = ng.split_by_targets([5, -5], [0], min_pieces=1)
    assert assert_type(groups, Parts) == ((0, 1),)
    teams = ng.split_evenly([9, 1, 1, 1], 2, objective="makespan", min_pieces=2, max_pieces=2)
    assert assert_type(teams, Parts) is not None
    available = [1, None]
    bins = ng.split_into_bins([9], [10, 20], counts=3, available=available, max_pieces=2)
    assert assert_type(bins, ng.Bins[int] | None) == ((20, (0, 0)), (10, (0,)))
    boards = ng.split_into_bins([2], Decimal("2.5"))
    assert assert_type(boards, ng.Bins[Decimal] | None) == ((Decimal("2.5"), (0,)),)
    mixed_bins: ng.Bins | None = ng.split_into_bins([2], [Fraction(5, 2), 3])
    assert mixed_bins == ((Fraction(5, 2), (0,)),)


def check_puzzles() -> None:
    moves = [(1, 1), (1, 2), (1, 3)]
    assert assert_type(ng.number_game_winner(moves, 30, start=0), ng.Player) == "Alice"
    assert assert_type(ng.number_game_moves(moves, 30, passing="wins"), tuple[int, ...]) == (3,)
    assert ng.consecutive_sum_count(-12, lower=None, min_length=1) == 4
    assert next(assert_type(ng.consecutive_sums(9, min_length=3), Iterator[range])) == range(2, 5)


def solve_with_timeout(
    coefficients: ng.Coefficients, target: ng.Target, upper: ng.Bound, timeout: ng.Seconds
) -> Solution | ng.StopReason:
    """A wrapper that is annotated with the exported aliases."""
    with ng.SolveContext(timeout=timeout):
        try:
            return ng.diophantine_solve(coefficients, target, upper=upper)
        except ng.TooHardError as error:
            return error.reason


def count_totals(equation: ng.PreparedEquation, max_work: ng.QueryLimit = ...) -> int:
    return sum(equation.reachable(total, max_work=max_work) for total in range(9))


def check_solve_context() -> None:
    assert count_totals(ng.PreparedEquation([3, 5])) == 5
    assert solve_with_timeout([200, 500], 4100, [3, 8], timedelta(hours=1)) == (3, 7)
    updates: list[ng.Progress] = []
    reasons: list[ng.StopReason] = []
    with ng.SolveContext(timeout=3600, on_progress=updates.append) as context:
        context.cancel()
        try:
            ng.split_evenly([7**n % 10**15 for n in range(30, 90)], 6)
        except ng.TooHardError as error:
            assert_type(error.bound, int | Fraction | Decimal | None)
            reasons.append(error.reason)
    assert (reasons, updates) == (["cancelled"], [])
    assert_type((context.work_used, context.elapsed), tuple[int, float])


def has_small_gap(progress: ng.Progress) -> bool:
    """The manual's recipe. Only type-checked."""
    if progress.objective is None or progress.bound is None:
        return False
    objective, bound = Fraction(progress.objective), Fraction(progress.bound)
    return 1000 * (objective - bound) <= abs(objective)


def check_error_best(sizes: list[int]) -> Solution:
    """Only type-checked."""
    try:
        return ng.diophantine_minimize(sizes, 100)
    except ng.TooHardError as error:
        counts: Solution = error.best
        return counts


class Frame(Protocol):
    """The DataFrame interface, as declared by the pandas stubs."""

    shape: tuple[int, int]

    def __iter__(self) -> Iterator[Hashable]: ...


def check_data_frames(table: Frame, column: Frame) -> None:
    """Only type-checked."""
    ng.diophantine_minimize(table, column, costs=table, upper=column)


def check_type_errors() -> None:
    """Never run. Both checkers report any ignore comment that suppresses no error."""
    floats = [0.5, 1.5]
    ng.diophantine_solve([1.5], 3)  # type: ignore[arg-type]
    ng.frobenius_number([6, 9], 20)  # type: ignore[arg-type]
    ng.AtLeast(1).low = 2  # type: ignore[misc]
    ng.diophantine_solve(floats, 2)  # type: ignore[arg-type]
    ng.diophantine_minimize([3, 5], 8, costs=floats)  # type: ignore[arg-type]
    ng.diophantine_solve([3, 5], 8.0)  # type: ignore[arg-type]
    ng.diophantine_minimal_solutions([3, 5], ng.Congruent(1, 2))  # type: ignore[arg-type]
    ng.diophantine_general([3, 5], ng.AtLeast(7))  # type: ignore[arg-type]
    ng.PreparedEquation(floats)  # type: ignore[arg-type]
    ng.PreparedEquation([3, 5], uper=3)  # type: ignore[call-overload]
    ng.PreparedEquation([3, 5]).solve(1.5)  # type: ignore[arg-type]
    ng.PreparedEquation([3, 5]).nearest(7, side="up")  # type: ignore[call-overload]
    ng.split_evenly([1.5], 2)  # type: ignore[arg-type]
    ng.split_evenly([3, 5], 2, objective="fair")  # type: ignore[call-overload]
    ng.split_into_bins([3, 5], 7.5)  # type: ignore[call-overload]
    ng.split_by_targets([3, 5], 8)  # type: ignore[call-overload]
    ng.number_game_winner([(2, 0)], 9, passing="win")  # type: ignore[arg-type]
    ng.SolveContext(timeout="1")  # type: ignore[arg-type]
    solve_with_timeout(floats, 2, None, 0.5)  # type: ignore[arg-type]


if __name__ == "__main__":
    assert "site-packages" in ng.__file__
    assert version("numgames") == ng.__version__
    check_core_functions()
    check_mixed_lists()
    check_ranges()
    check_congruences()
    check_arrays()
    check_nearest_amounts()
    check_prepared_equation()
    check_splits()
    check_split_options()
    check_puzzles()
    check_solve_context()
