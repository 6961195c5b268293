"""The residue test against the sums of all subsets."""

import random
from itertools import combinations, product

from numgames.diophantine.subsolvers.knapsack.residue_table import ResidueTableBuilder
from numgames.runtime.budget import Budget
from tests.support.seeds import annotate_failure

MODULUS = 10


def test_residue_test_is_exact_at_the_first_copy_of_each_weight():
    rng = random.Random(seed := 1)
    for _ in range(40):
        weights = [99, 89, 79, 69, *sorted(rng.sample(range(-30, 60), 2), reverse=True)]
        copy_counts, range_width = rng.choices([1, 1, 3], k=6), rng.randrange(3)
        items = [weight for weight, count in zip(weights, copy_counts) for _ in range(count)]
        builder = ResidueTableBuilder(weights, copy_counts, range_width, 2, Budget(None))
        with annotate_failure(seed, (weights, copy_counts, range_width)):
            assert builder.try_build_test(0) is None
            is_reachable = builder.try_build_test(10**4)
            for position, count in product(range(len(items)), range(3)):
                subsets = combinations(items[items.index(items[position]) :], count)
                slacks = range(range_width + 1)
                expected = {
                    (sum(subset) + slack) % MODULUS for subset in subsets for slack in slacks
                }
                assert {r for r in range(MODULUS) if is_reachable(position, count, r)} == expected


def test_no_table_is_built_if_the_range_has_every_residue():
    builder = ResidueTableBuilder([99, 89, 79, 69], [1] * 4, MODULUS - 1, 2, Budget(None))
    assert builder.try_build_test(10**4) is None
