from itertools import pairwise

from numgames.arithmetic.vectors import hash_index


def test_hash_index_is_injective_and_separates_adjacent_indices():
    keys = [hash_index(index) for index in range(10_000)]
    assert len(set(keys)) == len(keys)
    assert min(abs(a - b) for a, b in pairwise(keys)) > 10_000
