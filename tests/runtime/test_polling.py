"""The list operations that poll, against the built-in ones."""

import random
from itertools import chain
from operator import itemgetter

import pytest

from numgames.runtime.budget import Budget
from numgames.runtime.polling import clear_with_polling, merge_in_batches, sort_with_polling
from tests.support.polling import count_polls

KEYS = [None, itemgetter(0)]


def generate_pairs(rng):
    """Return pairs whose first entries often tie, so that an unstable order is visible."""
    key_count = rng.choice([1, 3, 100])
    return [(rng.randrange(key_count), rng.randrange(9)) for _ in range(rng.randrange(60))]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("reverse", [False, True])
def test_sort_is_stable(key, reverse):
    for seed in range(100):
        items = generate_pairs(random.Random(seed))
        expected = sorted(items, key=key, reverse=reverse)
        with count_polls(8) as counts:
            sort_with_polling(items, Budget(0), key, reverse=reverse)
        assert items == expected, f"{seed=}"
        assert counts.total() >= len(items) // 9, f"{seed=}"


@pytest.mark.parametrize("key", KEYS)
def test_merge_is_stable_and_its_batches_are_short_despite_ties(key):
    for seed in range(100):
        rng = random.Random(seed)
        first, second = sorted(generate_pairs(rng), key=key), sorted(generate_pairs(rng), key=key)
        with count_polls(8) as counts:
            batches = list(merge_in_batches(first, second, Budget(0), key))
        assert list(chain(*batches)) == sorted(first + second, key=key), f"{seed=}"
        assert max(map(len, batches)) <= 10, f"{seed=}"
        assert counts.total() == len(batches) - 1, f"{seed=}"


def test_clear_polls_between_batches():
    items = list(range(13))
    with count_polls(4) as counts:
        clear_with_polling(items, Budget(0))
    assert (items, counts.total()) == ([], 3)
