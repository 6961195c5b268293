"""The relaxation of a partitioning problem by the residue classes of its sizes.

Prices that end in 99, 95 and 49 fall into two classes modulo 50. The class counts of a part fix its
load modulo the modulus, which tightens its load bounds. The amounts by which the bounds move are
the part's *waste*, and the waste of all parts cannot exceed the slack between the total load and
the summed bounds. The smallest and the largest items of each class also bound the load of a part,
and of all remaining parts. The relaxation decides whether some assignment of class counts meets
these conditions. A search over sizes would have to enumerate the sizes within each class.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from math import gcd
from operator import sub

from numgames.arithmetic.vectors import get_max_bit_length, sumprod
from numgames.partitioning.model import ItemCounts, LoadBounds, PartitionProblem, compute_load
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task

# With fewer items or distinct sizes, bin completion is as fast as the relaxation.
_MIN_ITEMS = 14
_MIN_SIZES = 6
_MAX_SAMPLED_SIZES = 40
_MAX_SIZE_BITS = 1000  # this and the sample size keep `find_modulus` within 0.2 ms
_MAX_CANDIDATE_MODULI = 4
# Further candidates: with several price endings, three adjacent sizes seldom share a class.
_PRICE_MODULI = 50, 100
_MAX_NON_MULTIPLES = 2000
_MAX_PATTERNS = 40_000
_MAX_REFINED_PATTERNS = 300
_SETUP_WORK = 600
_WORK_PER_PATTERN = 6
_WORK_PER_STATE = 14
_BYTES_PER_ENTRY = 150  # of a pattern or a state, beside its integers

# The packed class counts, the number of items, and the sums of the smallest and the largest sizes.
type _Pattern = tuple[int, int, int, int]
# The waste at the maximum and at the minimum load, the item count, and the packed class counts.
type _Branch = tuple[int, int, int, int]
# The packed class counts, the part counts, the slack at the maximum and at the minimum loads, and
# the maximum item count of the next pattern.
type _State = tuple[int, tuple[int, ...], int, int, int]


def _group_by_residue(items: ItemCounts, modulus: int) -> dict[int, ItemCounts]:
    classes: dict[int, ItemCounts] = {}
    for size, count in items.items():
        classes.setdefault(size % modulus, {})[size] = count
    return classes


def _iter_prefix_sums(runs: Iterable[tuple[int, int]]) -> Iterator[int]:
    return accumulate(size for size, count in runs for _ in range(count))


def _is_within_size(problem: PartitionProblem, modulus: int, max_patterns: int) -> bool:
    """Return whether the relaxation has few enough non-multiples and patterns."""
    pattern_count, item_count = 1, 0
    for residue, items in _group_by_residue(problem.items, modulus).items():
        class_size = sum(items.values()) if residue else 0
        pattern_count *= min(class_size, problem.max_items) + 1
        item_count += class_size
        if pattern_count > max_patterns or item_count > _MAX_NON_MULTIPLES:
            return False
    return True


def find_modulus(problem: PartitionProblem) -> int | None:
    """Return a modulus under which the sizes have far fewer classes than random sizes, or ``None``.

    If two sizes are congruent with probability ``p``, the score is ``p**2 * modulus``. It is at
    most 1/2 for uniform residues, and falls if a larger modulus only splits the classes evenly.
    """
    items = problem.items
    if problem.count_items() < _MIN_ITEMS:
        return None
    sample = list(islice(items, _MAX_SAMPLED_SIZES))
    if len(sample) < _MIN_SIZES or get_max_bit_length(sample) > _MAX_SIZE_BITS:
        return None
    # Three sizes of one class give a multiple of the modulus, and usually the modulus itself.
    differences = list(map(sub, sample, sample[1:]))
    divisors = Counter(map(gcd, differences, differences[1:]))
    del divisors[1]
    # The other divisors are no more frequent than with random sizes.
    candidates = [
        modulus
        for modulus, frequency in divisors.most_common(_MAX_CANDIDATE_MODULI)
        if 2 * frequency * modulus >= len(sample)
    ]
    pair_count = len(sample) * (len(sample) - 1)
    best_modulus, best_score = None, 4 * pair_count**2 // 5
    for modulus in chain(candidates, _PRICE_MODULI if candidates else ()):
        class_sizes = Counter([size % modulus for size in sample]).values()
        congruent_count = sum([count * (count - 1) for count in class_sizes])
        score = congruent_count**2 * modulus
        if 5 * congruent_count >= pair_count and score > best_score:
            best_modulus, best_score = modulus, score
    if best_modulus is None:
        return None
    # A multiple of the modulus gives a stronger relaxation, but has more classes.
    if _is_within_size(problem, 2 * best_modulus, _MAX_REFINED_PATTERNS):
        return 2 * best_modulus
    return best_modulus if _is_within_size(problem, best_modulus, _MAX_PATTERNS) else None


class ResidueRelaxation:
    """Decides the relaxation for a root problem and for its residual problems, with one memo.

    Class counts are packed into one integer, with a guard bit above each count. Class 0 changes no
    residue, so it is not counted.
    """

    def __init__(self, root: PartitionProblem, modulus: int, budget: Budget) -> None:
        self._root, self._modulus, self._budget = root, modulus, budget
        self._classes = _group_by_residue(root.items, modulus)
        multiples = self._classes.pop(0, {})
        # The multiples may add any load between their negative sum and their positive sum.
        min_sum = sum([size * count for size, count in multiples.items() if size < 0])
        self._empty_pattern: _Pattern = (0, 0, min_sum, compute_load(multiples) - min_sum)
        min_length = root.count_items() - root.max_items * (root.count_parts() - 1)
        self._min_length = max(min_length, root.min_items) - sum(multiples.values())
        total, (min_total, max_total) = compute_load(root.items), root.sum_load_bounds()
        self._root_slacks = total - min_total, max_total - total
        # The search assigns the lowest field first, so rare classes get the lowest fields.
        self._residues = sorted(self._classes, key=lambda r: sum(self._classes[r].values()))
        self._field_bits = root.count_items().bit_length() + 1
        self._field_mask = (1 << self._field_bits) - 1
        self._prefix_sums = [
            [0, *_iter_prefix_sums(self._classes[r].items())] for r in self._residues
        ]
        units = {r: 1 << i * self._field_bits for i, r in enumerate(self._residues)}
        self._size_units = {size: units.get(size % modulus, 0) for size in root.items}
        self._guard_bits = sum(units.values()) << self._field_bits - 1
        self._bounds = list(root.part_counts)
        self._min_loads, self._max_loads = zip(*self._bounds)
        bit_length = get_max_bit_length(root.items) + self._guard_bits.bit_length()
        self._entry_bytes = _BYTES_PER_ENTRY + 3 * estimate_integer_bytes(bit_length)
        self._division_work = estimate_product_work(bit_length, bit_length)
        self._patterns: list[list[_Pattern]] = []  # by their lowest non-zero field
        self._branches: dict[tuple[int, LoadBounds], list[_Branch]] = {}
        self._memo: dict[_State, bool] = {}
        self._entry_count = 0

    def _allocate_entries(self, count: int) -> Task[None]:
        self._entry_count += count
        work = count * (_WORK_PER_PATTERN + self._division_work)
        yield from self._budget.wait_and_charge(work, self._entry_count * self._entry_bytes)

    def build_patterns(self) -> Task[None]:
        """Enumerate the class counts that one part can have. Call this before any other method."""
        root = self._root
        patterns = [self._empty_pattern]
        max_items = root.max_items
        max_sum = max(high for _, high in self._bounds) if min(root.items) >= 0 else None
        for residue in reversed(self._residues):
            runs = self._classes[residue].items()
            unit = self._size_units[next(iter(runs))[0]]
            smallest_sums = _iter_prefix_sums(reversed(runs))
            largest_sums = _iter_prefix_sums(runs)
            extended: list[_Pattern] = []
            bases = patterns
            for count, (smallest, largest) in enumerate(zip(smallest_sums, largest_sums), 1):
                yield from self._allocate_entries(len(bases))
                bases = [
                    base
                    for base in bases
                    if base[1] + count <= max_items
                    and (max_sum is None or base[2] + smallest <= max_sum)
                ]
                if not bases:
                    break
                extended += [
                    (packed + count * unit, length + count, low + smallest, high + largest)
                    for packed, length, low, high in bases
                ]
            self._patterns.insert(0, extended)
            patterns = patterns + extended

    def _list_branches(self, patterns: list[_Pattern], bounds: LoadBounds) -> list[_Branch]:
        """Return the ``patterns`` that can have a load within ``bounds``, by ascending waste."""
        modulus, (lower_slack, upper_slack) = self._modulus, self._root_slacks
        min_load = max(bounds[0], bounds[1] - upper_slack)
        max_load = min(bounds[1], bounds[0] + lower_slack)
        return sorted(
            ((bounds[1] - low) % modulus, (low - bounds[0]) % modulus, length, packed)
            for packed, length, low, high in patterns
            if length >= self._min_length
            and max(low, min_load + (low - min_load) % modulus) <= min(high, max_load)
        )

    def _has_matching_load(self, packed: int, part_counts: tuple[int, ...]) -> bool:
        """Return whether some items with these class counts have a load that the parts admit."""
        _, _, min_sum, max_sum = self._empty_pattern
        for sums in self._prefix_sums:
            count = packed & self._field_mask
            min_sum, max_sum = min_sum + sums[-1] - sums[-1 - count], max_sum + sums[count]
            packed >>= self._field_bits
        min_total = sumprod(part_counts, self._min_loads)
        max_total = sumprod(part_counts, self._max_loads)
        lower_slack, upper_slack = self._root_slacks
        min_load = max(min_sum, min_total, max_total - upper_slack)
        return min_load <= min(max_sum, max_total, min_total + lower_slack)

    def _iter_children(self, state: _State) -> Iterator[int | _State]:
        """Yield the states after fixing the longest part with an item of the lowest used field.

        In this order the shortest parts remain together, and must share the largest items.
        """
        packed, part_counts, upper_slack, lower_slack, max_length = state
        self._budget.charge_work(_WORK_PER_STATE + 3 * len(self._residues) + len(part_counts))
        if not self._has_matching_load(packed, part_counts):
            return
        field = ((packed & -packed).bit_length() - 1) // self._field_bits
        field_mask = self._field_mask << field * self._field_bits
        guard_bits = self._guard_bits
        guarded = packed | guard_bits
        max_waste = (sum(part_counts) - 1) * (self._modulus - 1)  # more slack is never used
        for index, bounds in enumerate(self._bounds):
            if not part_counts[index]:
                continue
            if (field, bounds) not in self._branches:
                yield from self._allocate_entries(len(self._patterns[field]))
                self._branches[field, bounds] = self._list_branches(self._patterns[field], bounds)
            branches = self._branches[field, bounds]
            remaining = (*part_counts[:index], part_counts[index] - 1, *part_counts[index + 1 :])
            if self._budget.charge_and_should_yield(_WORK_PER_STATE + len(branches)):
                yield 0
            for upper_waste, lower_waste, length, pattern in branches:
                if upper_waste > upper_slack:
                    break
                if (
                    length <= max_length
                    and (guarded - pattern) & guard_bits == guard_bits
                    and lower_waste <= lower_slack
                ):
                    yield (
                        packed - pattern,
                        remaining,
                        min(upper_slack - upper_waste, max_waste),
                        min(lower_slack - lower_waste, max_waste),
                        length if (packed - pattern) & field_mask else self._root.max_items,
                    )

    def _is_feasible_leaf(self, state: _State) -> bool:
        """Decide a state without non-multiples, in which each remaining part has residue 0."""
        _, part_counts, upper_slack, lower_slack, _ = state
        self._budget.charge_work(len(part_counts) * (_WORK_PER_STATE + self._division_work))
        for bounds, part_count in zip(self._bounds, part_counts):
            if part_count:
                if not (branches := self._list_branches([self._empty_pattern], bounds)):
                    return False
                upper_slack -= part_count * branches[0][0]
                lower_slack -= part_count * branches[0][1]
        return upper_slack >= 0 and lower_slack >= 0

    def is_feasible(self, problem: PartitionProblem) -> Task[bool]:
        """Return ``False`` only if ``problem``, the root or a residual problem, is infeasible."""
        memo, budget, total = self._memo, self._budget, compute_load(problem.items)
        budget.charge_work(3 * _WORK_PER_STATE + 2 * len(problem.items) + len(self._bounds))
        min_total, max_total = problem.sum_load_bounds()
        max_waste = problem.count_parts() * (self._modulus - 1)
        start: _State = (
            sum([self._size_units[size] * count for size, count in problem.items.items()]),
            tuple([problem.part_counts.get(bounds, 0) for bounds in self._bounds]),
            min(max_total - total, max_waste),
            min(total - min_total, max_waste),
            self._root.max_items,
        )
        # Each state of `path` is a child of the previous one. `stack[i]` yields the candidates for
        # `path[i]`, so it is one entry longer.
        path: list[_State] = []
        stack: list[Iterator[int | _State]] = [iter([start])]
        while stack:
            state = next(stack[-1], None)
            if isinstance(state, int):
                yield state
                continue
            if state is None:
                stack.pop()
                if path:
                    memo[path.pop()] = False
                continue
            if budget.charge_and_should_yield(_WORK_PER_PATTERN + len(self._bounds) // 4):
                state_bytes = self._entry_bytes + 8 * len(self._bounds)
                budget.require_subsolver_memory((self._entry_count + len(memo)) * state_bytes)
                yield 0
            is_feasible = memo.get(state) if state[0] else self._is_feasible_leaf(state)
            if is_feasible:
                memo.update(dict.fromkeys(path, True))
                return True
            if is_feasible is None:
                path.append(state)
                stack.append(self._iter_children(state))
        return False


def build_residue_relaxation(problem: PartitionProblem, budget: Budget) -> Task[ResidueRelaxation]:
    """Return the relaxation of ``problem``, for which :func:`find_modulus` must find a modulus."""
    budget.charge_work(_SETUP_WORK + _WORK_PER_PATTERN * len(problem.items))
    modulus = find_modulus(problem)
    assert modulus is not None
    relaxation = ResidueRelaxation(problem, modulus, budget)
    yield from relaxation.build_patterns()
    return relaxation
