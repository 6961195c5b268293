from itertools import product

from numgames.arithmetic.bitsets import add_multiples, iter_set_bits


def test_add_multiples_agrees_with_a_set_of_sums():
    for instance in product([0b1, 0b100101], range(1, 5), range(10), range(5, 30, 4)):
        sums, coefficient, upper_bound, max_sum = instance
        all_sums = {
            s + coefficient * x for s in iter_set_bits(sums) for x in range(upper_bound + 1)
        }
        expected = sorted(s for s in all_sums if s <= max_sum)
        assert list(iter_set_bits(add_multiples(*instance))) == expected, instance
