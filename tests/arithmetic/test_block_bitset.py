"""``BlockBitset`` against ``int``."""

import random
from operator import and_, lshift, or_, rshift, xor

import pytest

from numgames.arithmetic import block_bitset
from numgames.arithmetic.block_bitset import BlockBitset, create_full_bitset
from numgames.runtime.budget import Budget
from tests.support.polling import count_polls


@pytest.fixture(autouse=True)
def use_bytes_as_blocks(monkeypatch):
    monkeypatch.setattr(block_bitset, "_BLOCK_BITS", 8)


def convert_to_blocks(value):
    return BlockBitset(value.to_bytes(20, "little"), Budget(0))


def assert_equal_bits(actual, expected, seed):
    assert actual.bit_length() == expected.bit_length(), f"{seed=}"
    assert bool(actual) == bool(expected), f"{seed=}"
    assert not actual ^ convert_to_blocks(expected), f"{seed=}"


def test_operators_match_those_of_int():
    for seed in range(500):
        rng = random.Random(seed)
        a, b = rng.getrandbits(rng.randrange(40)), rng.getrandbits(rng.randrange(40))
        for operate in (and_, or_, xor):
            actual = operate(convert_to_blocks(a), convert_to_blocks(b))
            assert_equal_bits(actual, operate(a, b), seed)
        shift = rng.randrange(50)
        for operate in (lshift, rshift):
            assert_equal_bits(operate(convert_to_blocks(a), shift), operate(a, shift), seed)
        assert_equal_bits(create_full_bitset(shift, Budget(0)), (1 << shift) - 1, seed)


def test_an_operation_polls_between_blocks():
    with count_polls() as counts:
        bitset = create_full_bitset(80, Budget(0))
        counts.clear()
        assert (bitset | bitset).bit_length() == 80
    assert counts.total() == 9
