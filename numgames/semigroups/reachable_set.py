"""``ReachableSet``: repeated queries on one numerical semigroup, from its Apery set."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse
from operator import index
from typing import Any, Never, SupportsIndex, final

from numgames.arithmetic.euclid import compute_gcd
from numgames.errors import TooHardError, format_integer
from numgames.runtime.budget import DEFAULT_MAX_WORK, Budget
from numgames.runtime.costs import estimate_product_work
from numgames.runtime.iterators import create_result_iterator
from numgames.runtime.polling import sort_with_polling
from numgames.semigroups.apery import compute_apery_set
from numgames.semigroups.coefficients import (
    LIMIT_HINT,
    create_common_factor_error,
    deduplicate_residues,
    parse_coefficients,
)
from numgames.semigroups.residue_table import ResidueTable, estimate_element_bytes
from numgames.semigroups.staircase import Staircase
from numgames.validation.integers import read_budget, read_integer

_RESIDUES_PER_QUERY = 256  # table entries computed in the time of one staircase query
_MAX_TABLE_LENGTH = 1 << 40  # applies even with max_work=None
_MAX_REPR_COEFFICIENTS = 12


@final
class ReachableSet:
    """The set of non-negative integer combinations of positive ``coefficients``.

    The constructor computes the Apéry set. For up to nine coefficients that usually needs no table,
    so they may be very large: see :doc:`limits`. Without a table, the time of ``in`` depends on the
    number of digits. After many queries the set builds a table, if that fits in ``max_work``, and
    ``in`` is then one lookup. Each attribute is computed once.

    A set is immutable and hashable. Two sets are equal if they have the same coefficients in the
    same order. A pickle stores only the arguments, so loading repeats the constructor's work.

    :param coefficients: One or more positive integers, in any order: a list, tuple, set, range,
        iterator, array or column. Duplicates and a common factor are allowed.
    :param max_work: The work limit of the constructor and, separately, of each query: a
        non-negative integer, or ``None`` for no limit.
    :raises TypeError: if ``coefficients`` is not an iterable of integers.
    :raises ValueError: if ``coefficients`` is empty, or has a value below 1.
    :raises TooHardError: if the constructor would exceed ``max_work``.

    >>> nuggets = ReachableSet([6, 9, 20])
    >>> 43 in nuggets, 44 in nuggets
    (False, True)
    """

    # Values in _apery, _generator_indices, _multiplicity and _table are divided by _gcd.
    __slots__ = (
        "_apery",
        "_cache",
        "_coefficients",
        "_gcd",
        "_generator_indices",
        "_max_work",
        "_multiplicity",
        "_staircase_query_count",
        "_table",
    )

    def __init__(
        self,
        coefficients: Iterable[SupportsIndex],
        *_: Never,
        max_work: SupportsIndex | None = DEFAULT_MAX_WORK,
    ) -> None:
        budget = read_budget(max_work, LIMIT_HINT)
        values = parse_coefficients(coefficients, _, budget)
        self._coefficients = tuple(values)
        self._max_work = None if max_work is None else index(max_work)
        self._gcd = gcd = compute_gcd(values, budget)
        division_work = estimate_product_work(gcd.bit_length(), max(values).bit_length())
        budget.charge_work(len(values) * division_work)
        generators = [value // gcd for value in values]
        self._apery = apery = compute_apery_set(deduplicate_residues(generators, budget), budget)
        self._multiplicity = apery.generators[0]
        self._table: Sequence[int] = apery.elements if isinstance(apery, ResidueTable) else ()
        self._staircase_query_count = 0
        self._cache: dict[str, Any] = {}
        # The generators that solutions use, ascending, each with its first index in coefficients.
        used = apery.generators if self._table else apery.find_minimal_generators(budget)
        first_indices = {value: i for i, value in reversed(list(enumerate(generators)))}
        self._generator_indices = {generator: first_indices[generator] for generator in used}

    def _create_budget(self) -> Budget:
        return Budget(self._max_work, LIMIT_HINT)

    def _get_cached[T](self, key: str, compute_value: Callable[[Budget], T]) -> T:
        if key not in self._cache:
            self._cache[key] = compute_value(self._create_budget())
        value: T = self._cache[key]
        return value

    def _require_coprime(self) -> None:
        if self._gcd > 1:
            raise create_common_factor_error(self._gcd)

    def _ensure_table(self, budget: Budget) -> None:
        if not self._table:
            assert isinstance(self._apery, Staircase)
            self._table = self._apery.build_table(budget)

    def _compute_factorization(self, value: int) -> Sequence[int]:
        """Query the staircase. Try to build the table once the queries have cost as much."""
        assert isinstance(self._apery, Staircase)
        budget = self._create_budget()
        factorization = self._apery.compute_factorization(value, budget)
        if self._staircase_query_count == self._multiplicity // _RESIDUES_PER_QUERY:
            # The table is optional, so it gets this query's remaining work, up to the default.
            work_limit = DEFAULT_MAX_WORK
            if self._max_work is not None:
                work_limit = min(work_limit, self._max_work - budget.work_used)
            with suppress(TooHardError):
                self._ensure_table(Budget(work_limit))
        self._staircase_query_count += 1
        return factorization

    def __contains__(self, amount: SupportsIndex) -> bool:
        """Return whether ``amount`` is reachable: one lookup, or one reduction without a table.

        :param amount: Any integer.
        :returns: ``True`` if :meth:`solve` has a solution.
        :raises TypeError: if ``amount`` is not an integer.
        :raises TooHardError: if the query would exceed ``max_work``.

        >>> 7 in ReachableSet([3, 5])
        False
        """
        value = amount if type(amount) is int else read_integer(amount, "amount")
        if self._gcd != 1:
            value, remainder = divmod(value, self._gcd)
            if remainder:
                return False
        if table := self._table:
            return value >= table[value % self._multiplicity]
        return value >= 0 and self._compute_factorization(value)[0] >= 0

    def solve(self, amount: SupportsIndex) -> tuple[int, ...] | None:
        """Return a non-negative count for each coefficient, with the weighted sum ``amount``.

        The solution maximizes the count of the smallest coefficient. With a table it takes
        ``O(log(amount))`` lookups per coefficient; without one, it takes the time of ``in``.

        :param amount: Any integer.
        :returns: The counts in the order of :attr:`coefficients`, or ``None`` if ``amount`` is
            unreachable.
        :raises TypeError: if ``amount`` is not an integer.
        :raises TooHardError: if the query would exceed ``max_work``.

        >>> ReachableSet([6, 9, 20]).solve(44)
        (4, 0, 1)
        """
        value, remainder = divmod(read_integer(amount, "amount"), self._gcd)
        if remainder or value < 0:
            return None
        table, multiplicity, indices = self._table, self._multiplicity, self._generator_indices
        counts = [0] * len(self._coefficients)
        if not table:
            factorization = self._compute_factorization(value)
            for generator, count in zip(self._apery.generators, factorization):
                if count:
                    counts[indices[generator]] = count
            return tuple(counts) if factorization[0] >= 0 else None
        if value < (residual := table[value % multiplicity]):
            return None
        counts[indices[multiplicity]] = (value - residual) // multiplicity
        # Maximize each count in turn, subject to a reachable residual. This is the normal form.
        for generator, count_index in indices.items():
            if not residual:
                break
            if residual - generator >= table[(residual - generator) % multiplicity]:
                for bit in reversed(range((residual // generator).bit_length())):
                    reduced = residual - (generator << bit)
                    if reduced >= table[reduced % multiplicity]:
                        residual = reduced
                        counts[count_index] += 1 << bit
                if residual in indices:
                    counts[indices[residual]] += 1
                    break
        return tuple(counts)

    @property
    def coefficients(self) -> tuple[int, ...]:
        """The constructor's ``coefficients``, as a tuple of ``int`` in their original order.

        >>> ReachableSet(range(5, 8)).coefficients
        (5, 6, 7)
        """
        return self._coefficients

    @property
    def minimal_generators(self) -> tuple[int, ...]:
        """The distinct coefficients that are not a sum of other coefficients, ascending.

        The first access takes at most one lookup for each pair of coefficients.

        :raises TooHardError: if the query would exceed ``max_work``.

        >>> ReachableSet([20, 6, 12, 9, 6]).minimal_generators
        (6, 9, 20)
        """

        def compute_generators(budget: Budget) -> tuple[int, ...]:
            return tuple(self._gcd * value for value in self._apery.find_minimal_generators(budget))

        return self._get_cached("minimal_generators", compute_generators)

    @property
    def frobenius_number(self) -> int:
        """The largest unreachable integer, which is -1 if there is no gap.

        The first access takes one pass over the table, or one search of the Gröbner basis.

        :raises ValueError: if the coefficients have a gcd above 1.
        :raises TooHardError: if the query would exceed ``max_work``.

        >>> ReachableSet([6, 9, 20]).frobenius_number
        43
        """
        self._require_coprime()
        return self._get_cached("max_element", self._apery.compute_max_element) - self._multiplicity

    @property
    def pseudo_frobenius_numbers(self) -> tuple[int, ...]:
        """The unreachable integers whose sum with every coefficient is reachable, ascending.

        The last is the Frobenius number, and their count is the type of the semigroup. The first
        access takes at most one pass over the table per minimal generator, or one search of the
        Gröbner basis.

        :raises ValueError: if the coefficients have a gcd above 1.
        :raises TooHardError: if the query would exceed ``max_work``.

        >>> ReachableSet([3, 5, 7]).pseudo_frobenius_numbers  # not 1, as 1 + 3 is unreachable
        (2, 4)
        """
        self._require_coprime()

        def compute_numbers(budget: Budget) -> tuple[int, ...]:
            elements, multiplicity = self._apery.find_maximal_elements(budget), self._multiplicity
            numbers = [element - multiplicity for element in budget.iter_with_polling(elements)]
            sort_with_polling(numbers, budget)
            return tuple(numbers)

        return self._get_cached("pseudo_frobenius_numbers", compute_numbers)

    @property
    def apery_set(self) -> tuple[int, ...]:
        """The smallest reachable amount of each residue modulo the smallest coefficient.

        The tuple is indexed by residue. Time and memory are linear in the smallest coefficient,
        which may be about 12 million with the default ``max_work``.

        :raises ValueError: if the coefficients have a gcd above 1.
        :raises TooHardError: if the table would exceed ``max_work`` or the memory limit.

        >>> ReachableSet([3, 5]).apery_set
        (0, 10, 5)
        """
        self._require_coprime()
        if not isinstance(self._table, tuple) or not self._table:
            if self._multiplicity > _MAX_TABLE_LENGTH:
                raise TooHardError(
                    f"apery_set would have {format_integer(self._multiplicity)} elements; "
                    f"the maximum is {_MAX_TABLE_LENGTH}"
                )
            budget = self._create_budget()
            element_bytes = 16 + estimate_element_bytes(self._apery.generators)  # and two pointers
            budget.require_resources(0, self._multiplicity * element_bytes)
            self._ensure_table(budget)
            self._table = tuple(budget.iter_with_polling(self._table))
        return self._table

    @property
    def gap_count(self) -> int:
        """The number of unreachable positive integers: the genus of the semigroup.

        The first access takes one pass over the table, or one search of the Gröbner basis.

        :raises ValueError: if the coefficients have a gcd above 1.
        :raises TooHardError: if the query would exceed ``max_work``.

        >>> ReachableSet([3, 5]).gap_count
        4
        """
        self._require_coprime()
        # Selmer's formula: the residue class of an Apery element has element // multiplicity gaps.
        multiplicity = self._multiplicity
        element_sum = self._get_cached("element_sum", self._apery.sum_elements)
        return (element_sum - multiplicity * (multiplicity - 1) // 2) // multiplicity

    def gaps(self) -> Iterator[int]:
        """Iterate over the unreachable positive integers.

        On average, each gap takes at most two membership tests.

        :returns: A lazy iterator, in ascending order.
        :raises ValueError: if the coefficients have a gcd above 1.
        :raises TooHardError: from ``next``, if one membership test would exceed ``max_work``.

        >>> list(ReachableSet([3, 5]).gaps())
        [1, 2, 4, 7]
        """
        self._require_coprime()
        return create_result_iterator(self._iter_gap_batches(), self._create_budget())

    def _iter_gap_batches(self) -> Iterator[Iterable[int]]:
        # At least one of x and frobenius_number - x is a gap, so half of all candidates are gaps.
        multiplicity = self._multiplicity
        yield range(1, multiplicity)
        candidates = range(multiplicity, self.frobenius_number + 1)
        # After query_count staircase queries, the table exists unless it exceeds the work limit.
        query_count = multiplicity // _RESIDUES_PER_QUERY + 1
        yield filterfalse(self.__contains__, candidates[:query_count])
        remaining = candidates[query_count:]
        if table := self._table:
            yield (value for value in remaining if value < table[value % multiplicity])
        else:
            yield filterfalse(self.__contains__, remaining)

    def __repr__(self) -> str:
        items = list(map(format_integer, self._coefficients[:_MAX_REPR_COEFFICIENTS]))
        if (omitted_count := len(self._coefficients) - _MAX_REPR_COEFFICIENTS) > 0:
            items.append(f"<{omitted_count} more>")
        return f"ReachableSet([{', '.join(items)}])"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ReachableSet):
            return NotImplemented
        return self._coefficients == other._coefficients

    def __hash__(self) -> int:
        return hash(self._coefficients)

    def __getstate__(self) -> dict[str, Any]:
        return {"coefficients": self._coefficients, "max_work": self._max_work}

    def __setstate__(self, state: dict[str, Any] | tuple[None, dict[str, Any]]) -> None:
        if isinstance(state, tuple):  # release 0.1 pickled the slots
            state = {"coefficients": state[1]["_coefficients"]}
        # The constructor succeeded before pickling, so loading must not raise TooHardError.
        ReachableSet.__init__(self, state["coefficients"], max_work=None)
        self._max_work = state.get("max_work", DEFAULT_MAX_WORK)
