"""Covers and their cuts, against exhaustive search."""

from itertools import product

from numgames import AtMost
from numgames.partitioning.item_selection import cover_cuts
from numgames.partitioning.model import PartitionProblem
from numgames.runtime.budget import Budget
from numgames.runtime.streams import run_to_completion
from tests.partitioning.portfolios import run_random_checks
from tests.partitioning.selections import generate_knapsack_state
from tests.support.partition_oracles import compute_optimal_target_costs


def can_pack(problem, items):
    targets = [AtMost(high) for (_, high), n in problem.part_counts.items() for _ in range(n)]
    arguments = list(items), targets, list(items.values())
    return compute_optimal_target_costs(*arguments, max_pieces=problem.max_items) is not None


def test_cut_excludes_its_cover_and_only_infeasible_selections():
    outcomes = []

    def check_cut(rng):
        state, _ = generate_knapsack_state(rng)
        problem = state.problem
        items = problem.decode_pattern([rng.randint(n - 1, n) or 1 for n in problem.items.values()])
        subproblem = PartitionProblem(items, problem.part_counts, problem.max_items)
        cover = run_to_completion(cover_cuts.find_cover(subproblem, state.budget), state.budget)
        if cover is None:
            return
        assert not can_pack(problem, cover)
        cut = cover_cuts.build_cover_cut(problem.items, cover)
        outcomes.append(cut is not None)
        if cut is not None:
            assert cut.is_violated(items)
            for counts in product(*(range(count + 1) for count in problem.items.values())):
                selection = problem.decode_pattern(counts)
                assert not (cut.is_violated(selection) and can_pack(problem, selection)), selection

    run_random_checks(check_cut, 0, 60)
    assert set(outcomes) == {False, True}


def test_reaching_the_work_limit_gives_no_cover(monkeypatch):
    problem, budget = (
        PartitionProblem({70: 1, 69: 2, 1: 1}, {(0, 100): 1, (0, 130): 1}, 4),
        Budget(None),
    )
    assert run_to_completion(cover_cuts.find_cover(problem, budget), budget) == {70: 1, 69: 2}
    monkeypatch.setattr(cover_cuts, "_MAX_REFUTATION_WORK", 0)
    assert run_to_completion(cover_cuts.find_cover(problem, budget), budget) is None
