import random

import pytest

from numgames.arithmetic.bitsets import iter_set_bits
from numgames.arithmetic.divisor_index import DivisorIndex


def is_divisor(vector, point):
    return all(v <= max(p, 0) for v, p in zip(vector, point))


@pytest.mark.parametrize(("vector_count", "max_entry"), [(60, 6), (300, 400)])
def test_queries_agree_with_a_linear_scan(vector_count, max_entry):
    for length in range(4):
        rng = random.Random(length)
        index, live = DivisorIndex(length), []
        for vector_index in range(vector_count):
            vector, point = (tuple(rng.randint(-3, max_entry) for _ in range(length)) for _ in "vp")
            index.add(vector)
            live.append(vector_index)
            if vector_index % 5 == 0:
                index.live ^= 1 << live.pop(rng.randrange(len(live)))
            vectors, instance = index.vectors, f"seed={length}, {vector_index=}, {point=}"
            assert [*iter_set_bits(index.find_divisors(point))] == [
                k for k in live if is_divisor(vectors[k], point)
            ], instance
            assert [*iter_set_bits(index.find_multiples(point))] == [
                k for k in live if is_divisor(point, vectors[k])
            ], instance
            assert index.get_first_vector(index.live or 1) == vectors[min(live, default=0)], (
                instance
            )
            assert [*iter_set_bits(index.find_overlapping(point))] == [
                k for k in live if any(v > 0 < p for v, p in zip(vectors[k], point))
            ], instance
            query_index = rng.randrange(vector_index + 1)
            excess = [v if v > p else 0 for v, p in zip(vectors[query_index], point)]
            assert index.find_covered(query_index, point) == index.find_multiples(excess), instance


def test_add_returns_the_update_count():
    index = DivisorIndex(2)
    assert [index.add(vector) for vector in [(5, -1), (7, 0), (6, 2), (0, 0)]] == [1, 2, 3, 0]


def test_blocks_bound_the_update_count():
    index = DivisorIndex(1)
    assert max(index.add((entry,)) for entry in range(1, 3000)) < 150
