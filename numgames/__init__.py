"""Exact solvers for integer problems: Diophantine equations, knapsack, bin packing, number games.

Start with ``extended_gcd``, ``diophantine_reachable``, ``doubling_game_winner`` and
``is_consecutive_sum``.

The signatures use these exported ``type`` aliases, with which you can annotate a wrapper::

    Amount         an integer, Fraction or Decimal; never a float
    ExactAmount    an amount in a result: an int, Fraction or Decimal
    Amounts        an amount, or a sequence of amounts
    Row            an amount for each variable or item
    Coefficients   a row, or the rows of a system
    Target         an amount, Between, AtLeast, AtMost or Congruent; or one for each row
    Equalities     an amount or Congruent; or one for each row
    Bound          an integer or None, for all variables or for each
    Costs          an amount for all variables or for each; a list of such objectives; or None
    Limit          an integer, or None for no limit
    QueryLimit     a limit, or ... for that of the PreparedEquation
    Seconds        a real number or a timedelta
    Side           "either", "above" or "below"
    Passing        "loses" or "wins"
    Counts         an integer, for all amounts or for each
    Targets        for each part an amount, Between, AtLeast or AtMost
    Parts          tuples of indexes into the amounts, with an index once for each item
    OptionalParts  the same, with None for each unmatched target
    Bins           pairs of a capacity and such a tuple
    StopReason     "max_work", "timeout" or "cancelled"

``Bins``, ``Between``, ``AtLeast``, ``AtMost`` and ``Congruent`` take an optional type argument for
their amounts, as in ``Between[Decimal]``.
"""

# Each name is imported on first use, so a program loads only the modules that it needs.
lazy from numgames.diophantine.aliases import (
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
lazy from numgames.diophantine.api import (
    diophantine_count,
    diophantine_general,
    diophantine_minimal_solutions,
    diophantine_minimize,
    diophantine_nearest,
    diophantine_reachable,
    diophantine_solutions,
    diophantine_solve,
)
lazy from numgames.diophantine.general import GeneralSolution
lazy from numgames.diophantine.prepared.equation import PreparedEquation, QueryLimit
lazy from numgames.diophantine.targets import AtLeast, AtMost, Between, Congruent
lazy from numgames.errors import StopReason, TooHardError
lazy from numgames.gcd import extended_gcd
lazy from numgames.partitioning.api.bins import Bins, split_into_bins
lazy from numgames.partitioning.api.common import Counts, Parts
lazy from numgames.partitioning.api.evenly import split_evenly
lazy from numgames.partitioning.api.targets import OptionalParts, Targets, split_by_targets
lazy from numgames.puzzles.consecutive import (
    consecutive_sum_count,
    consecutive_sums,
    is_consecutive_sum,
)
lazy from numgames.puzzles.doubling import Player, doubling_game_moves, doubling_game_winner
lazy from numgames.puzzles.dragon import DuelOutcome, dragon_duel_outcome, dragon_duel_plan
lazy from numgames.puzzles.number_game import Passing, number_game_moves, number_game_winner
lazy from numgames.runtime.context import Progress, Seconds, SolveContext
lazy from numgames.semigroups.frobenius import frobenius_number
lazy from numgames.semigroups.reachable_set import ReachableSet
lazy from numgames.validation.amounts import Amount, ExactAmount

__version__ = "0.4.0"

__all__ = [
    "Amount",
    "Amounts",
    "AtLeast",
    "AtMost",
    "Between",
    "Bins",
    "Bound",
    "Coefficients",
    "Congruent",
    "Costs",
    "Counts",
    "DuelOutcome",
    "Equalities",
    "ExactAmount",
    "GeneralSolution",
    "Limit",
    "OptionalParts",
    "Parts",
    "Passing",
    "Player",
    "PreparedEquation",
    "Progress",
    "QueryLimit",
    "ReachableSet",
    "Row",
    "Seconds",
    "Side",
    "SolveContext",
    "StopReason",
    "Target",
    "Targets",
    "TooHardError",
    "consecutive_sum_count",
    "consecutive_sums",
    "diophantine_count",
    "diophantine_general",
    "diophantine_minimal_solutions",
    "diophantine_minimize",
    "diophantine_nearest",
    "diophantine_reachable",
    "diophantine_solutions",
    "diophantine_solve",
    "doubling_game_moves",
    "doubling_game_winner",
    "dragon_duel_outcome",
    "dragon_duel_plan",
    "extended_gcd",
    "frobenius_number",
    "is_consecutive_sum",
    "number_game_moves",
    "number_game_winner",
    "split_by_targets",
    "split_evenly",
    "split_into_bins",
]
