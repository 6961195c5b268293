"""The Apery set as a piecewise linear function of the residue, stored by its breakpoints.

Adding one generator, the ``slope``, permutes the residues in cycles. From one position of a cycle
to the next, the Apery element increases by ``slope``, except at a breakpoint, where a sum without
``slope`` is smaller. If sums use ``slope`` far more often than the other generators, as when those
are much larger or all are nearly equal, there are far fewer breakpoints than residues.
"""

from collections.abc import Generator, Iterator
from itertools import pairwise

from numgames.arithmetic.bezout import compute_gcd_and_inverse
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.polling import sort_with_polling
from numgames.runtime.streams import Task
from numgames.semigroups.residue_table import estimate_pass_work

_MIN_RESIDUES_PER_BREAKPOINT = 8  # below this ratio, round robin is faster
_MAX_BYTES_WITHOUT_FALLBACK = 12_000_000  # of breakpoints, if round robin exceeds the work limit
# The attempt with the largest generator as slope has this fraction of the limit, up to a maximum.
_FIRST_ATTEMPT_DIVISOR = 32
_MAX_FIRST_ATTEMPT_BREAKPOINTS = 50_000

_CYCLE_OVERHEAD = 8  # the cost of one cycle's list, in breakpoints
_MERGE_COPIES = 4  # copies of the breakpoints in memory during a merge
_SORT_LEVELS_PER_WORK = 3
_KEY_BITS_PER_WORK = 128  # to translate, sort and compare one key
_PRODUCTS_PER_CYCLE = 5
_WORK_PER_PROGRESSION = 4


class Breakpoints:
    """The Apery set of the ascending ``generators``, without the ``pending_generators``.

    Position ``p`` of cycle ``c`` is the residue ``(c + p * slope) % multiplicity``. The height of a
    breakpoint is its element extrapolated to the end of the cycle:
    ``element + (cycle_length - p) * slope``. So heights decrease strictly along a cycle. A
    breakpoint is stored as the key ``(p << height_bits) + height``, which sorts by position.
    """

    def __init__(self, generators: list[int], slope: int, budget: Budget) -> None:
        self._slope, self._budget = slope, budget
        multiplicity = generators[0]
        self._cycle_count, self._inverse = compute_gcd_and_inverse(slope, multiplicity, budget)
        self._cycle_length = multiplicity // self._cycle_count
        # Every height fits, since an Apery element is a sum of fewer than multiplicity generators.
        self._height_bits = (8 * multiplicity * generators[-1]).bit_length()
        self._keys_by_cycle = {0: [self._cycle_length * slope]}
        self.pending_generators = [generator for generator in generators[1:] if generator != slope]

    def add_generators(self, breakpoint_limit: int) -> Generator[int]:
        """Add the pending generators in order, until one would exceed ``breakpoint_limit``."""
        for index, generator in enumerate(self.pending_generators):
            if not (yield from self._try_add_generator(generator, breakpoint_limit)):
                del self.pending_generators[:index]
                return
        self.pending_generators = []

    def _try_add_generator(self, generator: int, breakpoint_limit: int) -> Task[bool]:
        """Relax by 1, 2, 4, ... times ``generator`` to a fixed point, and return ``True``.

        If that exceeds ``breakpoint_limit``, change nothing and return ``False``.
        """
        keys_by_cycle, height_bits, increment = self._keys_by_cycle, self._height_bits, generator
        product_work = estimate_product_work(height_bits, height_bits)
        while True:
            cycle_count = len(keys_by_cycle)
            key_count = sum(map(len, keys_by_cycle.values())) + _CYCLE_OVERHEAD * cycle_count
            if key_count > breakpoint_limit:
                return False
            key_work = (
                key_count.bit_length() // _SORT_LEVELS_PER_WORK + height_bits // _KEY_BITS_PER_WORK
            )
            yield from self._budget.wait_and_charge(
                key_count * key_work + _PRODUCTS_PER_CYCLE * cycle_count * product_work,
                _MERGE_COPIES * key_count * estimate_integer_bytes(2 * height_bits),
            )
            relaxed, cycle_work = keys_by_cycle.copy(), key_count // cycle_count * key_work
            for cycle, keys in self._budget.iter_with_polling(keys_by_cycle.items(), cycle_work):
                quotient, target_cycle = divmod(cycle + increment, self._cycle_count)
                translated = self._translate_keys(keys, increment, quotient)
                candidates = keys_by_cycle.get(target_cycle, []) + translated
                relaxed[target_cycle] = self._compute_lower_envelope(candidates)
            if relaxed == keys_by_cycle:
                self._keys_by_cycle = keys_by_cycle
                return True
            keys_by_cycle, increment = relaxed, 2 * increment

    def _translate_keys(self, keys: list[int], increment: int, quotient: int) -> list[int]:
        """Add ``increment`` to each element; ``quotient = (cycle + increment) // cycle_count``."""
        cycle_length, height_bits = self._cycle_length, self._height_bits
        position_offset = quotient * self._inverse % cycle_length
        offset = (position_offset << height_bits) + increment - position_offset * self._slope
        min_wrapping_key = (cycle_length - position_offset) << height_bits
        wrapped_offset = offset - (cycle_length << height_bits) + cycle_length * self._slope
        return [
            key + (offset if key < min_wrapping_key else wrapped_offset)
            for key in self._budget.iter_with_polling(keys)
        ]

    def _compute_lower_envelope(self, candidates: list[int]) -> list[int]:
        """Return, sorted, the keys whose height is below that of every cyclic predecessor."""
        sort_with_polling(candidates, self._budget)
        height_mask = (1 << self._height_bits) - 1
        envelope, min_height = [], height_mask
        for key in self._budget.iter_with_polling(candidates):
            if key & height_mask < min_height:
                envelope.append(key)
                min_height = key & height_mask
        # The last breakpoint wraps around, and may dominate the first ones.
        wrapped_height = min_height + self._cycle_length * self._slope
        if envelope[0] & height_mask < wrapped_height:
            return envelope
        return [key for key in envelope if key & height_mask < wrapped_height]

    def iter_progressions(self) -> Iterator[range]:
        """Yield the Apery elements as arithmetic progressions, one for each breakpoint."""
        cycle_length, slope, height_bits = self._cycle_length, self._slope, self._height_bits
        key_work = _WORK_PER_PROGRESSION + 2 * estimate_product_work(height_bits, height_bits)
        for keys in self._keys_by_cycle.values():
            self._budget.charge_work(len(keys) * key_work)
            for key, next_key in pairwise([*keys, keys[0] + (cycle_length << height_bits)]):
                position = key >> height_bits
                element = key - (position << height_bits) - (cycle_length - position) * slope
                term_count = (next_key >> height_bits) - position
                yield range(element, element + term_count * slope, slope)


def compute_breakpoints(generators: list[int], budget: Budget) -> Task[Breakpoints]:
    """Choose a slope, and add generators for as long as that is faster than round robin."""
    limit = generators[0] // _MIN_RESIDUES_PER_BREAKPOINT
    if not budget.has_work_for(2 * estimate_pass_work(generators)):
        key_bytes = estimate_integer_bytes(3 * generators[-1].bit_length())
        limit = min(limit, _MAX_BYTES_WITHOUT_FALLBACK // key_bytes)
    # The best slope is the generator that Apery elements use most often. That is generators[1],
    # unless all are nearly equal: then the largest advances the residue most per unit of value.
    breakpoints = Breakpoints(generators, generators[-1], budget)
    first_limit = min(limit // _FIRST_ATTEMPT_DIVISOR, _MAX_FIRST_ATTEMPT_BREAKPOINTS)
    yield from breakpoints.add_generators(first_limit)
    if breakpoints.pending_generators:
        breakpoints = Breakpoints(generators, generators[1], budget)
        yield from breakpoints.add_generators(limit)
    return breakpoints
