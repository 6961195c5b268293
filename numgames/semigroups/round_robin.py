"""The Apery set by the round-robin algorithm (Boecker and Liptak), one generator at a time.

Adding a generator permutes the residues in cycles. The new minimum of a residue class is its old
minimum, or the new minimum of its predecessor in the cycle plus the generator. The smallest entry
of a cycle cannot decrease, so one pass that starts there updates the whole cycle.
"""

from collections.abc import Iterable, MutableSequence
from math import gcd

from numgames.runtime.budget import Budget
from numgames.runtime.streams import Task
from numgames.semigroups.residue_table import (
    compute_element_bound,
    create_table,
    estimate_pass_work,
    estimate_table_bytes,
)


def estimate_work(generators: list[int]) -> int:
    """Return the work in the worst case, in which every generator is minimal."""
    return (len(generators) - 1) * estimate_pass_work(generators)


def _add_generator(
    table: MutableSequence[int], generator: int, infinity: int, budget: Budget
) -> None:
    """Relax ``table`` by every multiple of ``generator``. Unreached residues hold ``infinity``."""
    multiplicity = len(table)
    cycle_count = gcd(multiplicity, generator)
    cycle_length = multiplicity // cycle_count
    for cycle in budget.iter_with_polling(range(cycle_count), cycle_length):
        element = min(budget.iter_with_polling(table[cycle::cycle_count])) if cycle else 0
        if element < infinity:
            for _ in budget.iter_with_polling(range(cycle_length - 1)):
                element += generator
                old_element = table[residue := element % multiplicity]
                if old_element < element:
                    element = old_element
                else:
                    table[residue] = element


def compute_elements(
    generators: list[int],
    progressions: Iterable[range],
    pending_generators: list[int],
    budget: Budget,
) -> Task[MutableSequence[int]]:
    """Return the Apery set by residue.

    ``progressions`` contains the Apery set of ``generators`` without ``pending_generators``.
    """
    multiplicity, pass_work = generators[0], estimate_pass_work(generators)
    infinity = compute_element_bound(generators)
    yield from budget.wait_and_charge(
        pass_work if progressions else 0, estimate_table_bytes(generators)
    )
    table = create_table(generators, progressions, budget)
    for generator in pending_generators:
        if generator < table[generator % multiplicity]:
            yield from budget.wait_and_charge(pass_work)
            _add_generator(table, generator, infinity, budget)
    return table
