"""The cost model that selects between a single-row algorithm and the general solver."""

# The result of an algorithm that has not decided the query. It never means "infeasible".
UNSOLVED = sentinel("UNSOLVED")

BITS_PER_WORK = 3000  # for a shift of a bitset, with the OR or addition that follows it
MAX_OPERAND_BITS = 1024  # arithmetic on longer integers takes more than a fixed step
MAX_STAGE_WORK = 20_000  # bounds the memory of the bitsets, and the time between two charges

# The least work of a depth-first search, which is mostly its setup. With few variables the search
# seldom takes longer than that, and the fixed work of a bitset algorithm matters more.
_SEARCH_BASE_WORK = 200
_SEARCH_WORK_PER_VARIABLE = 30
_MAX_FEW_VARIABLES = 10
_WORK_PER_VARIABLE_IF_FEW = 50


def compute_work_limit(variable_count: int) -> int:
    """Return the work up to which a bitset algorithm is faster than a depth-first search."""
    if variable_count <= _MAX_FEW_VARIABLES:
        return _WORK_PER_VARIABLE_IF_FEW * variable_count
    return min(_SEARCH_BASE_WORK + _SEARCH_WORK_PER_VARIABLE * variable_count, MAX_STAGE_WORK)


def estimate_shift_work(bit_count: int) -> int:
    """Return the work of shifting a bitset of ``bit_count`` bits, and merging the result."""
    return 1 + bit_count // BITS_PER_WORK
