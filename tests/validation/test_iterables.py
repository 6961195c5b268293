"""Tables, labels, mappings and sets are converted correctly or rejected."""

from array import array
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction
from itertools import repeat

import flint
import gmpy2
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sympy
from scipy import sparse

import numgames as ng
from numgames.runtime.budget import Budget
from numgames.validation.iterables import Axis
from tests.validation.test_arguments import (
    BOUNDED_FUNCTIONS,
    DIOPHANTINE_FUNCTIONS,
    DUEL_FUNCTIONS,
    SEMIGROUP_FUNCTIONS,
    SYSTEM_FUNCTIONS,
    assert_raises_for_argument,
)


def create_arrow_table(rows):
    return pa.table({str(i): column for i, column in enumerate(zip(*rows))})


TABLES = {
    "array": np.array,
    "matrix": lambda rows: np.array(rows).view(np.matrix),
    "sympy": sympy.Matrix,
    "pandas": pd.DataFrame,
    "polars": lambda rows: pl.DataFrame(rows, orient="row"),
    "flint": flint.fmpz_mat,
    "arrow": create_arrow_table,
    "arrow batch": lambda rows: create_arrow_table(rows).to_batches()[0],
    "unmasked": lambda rows: np.ma.array(rows, mask=False),
    "coo": sparse.coo_array,
    "lil": sparse.lil_matrix,
}
SEQUENCES = {
    "array": np.array,
    "typed array": lambda values: array("q", values),
    "series": pd.Series,
    "nullable series": lambda values: pd.Series(values, dtype="Int64"),
    "index": pd.Index,
    "polars series": pl.Series,
    "arrow array": pa.array,
    "arrow chunks": lambda values: pa.chunked_array([values[:1], values[1:]]),
    "sparse": sparse.coo_array,
    "view": lambda values: memoryview(array("q", values)),
    "deque": deque,
    "mpz": lambda values: map(gmpy2.mpz, values),
    **{f"{name} row": lambda v, table=table: table([v]) for name, table in TABLES.items()},
    **{f"{name} column": lambda v, t=t: t([[x] for x in v]) for name, t in TABLES.items()},
}
ORDER_INDEPENDENT_FUNCTIONS = [
    ng.diophantine_reachable,
    ng.diophantine_count,
    ng.diophantine_nearest,
]


def call_and_normalize(function, *arguments, **keywords):
    actual = function(*arguments, **keywords)
    return sorted(actual) if function is ng.diophantine_solutions else actual


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_table_is_read_by_rows(table):
    for function in SYSTEM_FUNCTIONS:
        for rows, targets in [([[1, 1, 1], [20, 5, 1]], [100, 200]), ([[3], [5]], [6, 10])]:
            assert call_and_normalize(function, table(rows), targets) == call_and_normalize(
                function, rows, targets
            )
        assert_raises_for_argument(
            TypeError, "target", function, table([[2, 0, -2], [0, 2, -1]]), 0
        )
        assert_raises_for_argument(ValueError, "target", function, table([[3, 5]]), [8, 8])


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_matrix_is_rejected_as_a_vector(table):
    square = table([[2, 3], [5, 7]])
    for function in SEMIGROUP_FUNCTIONS:
        assert_raises_for_argument(TypeError, "coefficients must be one row", function, square)
    assert_raises_for_argument(TypeError, "coefficients", ng.diophantine_nearest, square, 1)
    assert_raises_for_argument(
        TypeError, "upper", ng.diophantine_solve, [1, 2, 3, 4], 1, upper=square
    )
    assert_raises_for_argument(
        ValueError, "costs", ng.diophantine_minimize, [1, 2, 3, 4], 1, costs=square
    )
    assert_raises_for_argument(TypeError, "target", ng.diophantine_solve, [[1]] * 4, square)
    assert_raises_for_argument(
        TypeError, "coefficients", ng.diophantine_solve, np.ones((1, 1, 2), int), [1]
    )


@pytest.mark.parametrize("convert", SEQUENCES.values(), ids=SEQUENCES)
def test_every_sequence_type_in_every_argument(convert):
    for function in BOUNDED_FUNCTIONS:
        actual = call_and_normalize(
            function, convert([3, 5]), 45, lower=convert([1, 0]), upper=convert([11, 4])
        )
        assert actual == call_and_normalize(function, [3, 5], 45, lower=[1, 0], upper=[11, 4])
    assert ng.diophantine_minimize([3, 5], 30, costs=convert([1, 5])) == (10, 0)
    assert ng.diophantine_solve([convert([1, 1]), convert([2, 4])], convert([35, 94])) == (23, 12)
    assert ng.frobenius_number(convert([6, 9, 20])) == 43
    assert ng.ReachableSet(convert([9, 6, 20])).coefficients == (9, 6, 20)
    assert ng.dragon_duel_plan(30, convert([7, 1]), convert([8, 3])) == ((1, 1), (0, 4))


def test_table_entries_stay_exact():
    table = pd.DataFrame({"a": np.array([2**63 + 1], np.uint64), "b": [-1], "c": [Decimal("0.5")]})
    assert ng.diophantine_solve(table[["a", "b"]], [2**63], upper=1) == (1, 1)
    assert ng.diophantine_nearest(table[["b", "c"]], 1, upper=1) == Decimal("0.5")
    assert_raises_for_argument(
        TypeError, "coefficients[0][1]", ng.diophantine_solve, table.assign(b=0.5), [1]
    )
    table = pl.DataFrame({"a": pl.Series([2**63 + 1], dtype=pl.UInt64), "b": [-1]})
    assert ng.diophantine_solve(table, [2**63], upper=1) == (1, 1)


def test_column_names_do_not_shadow_attributes():
    names = ["tolist", "to_list", "toarray", "rows", "nrows", "filled", "columns", "dtype"]
    table = pd.DataFrame([range(1, 9)], columns=names)
    for coefficients in (table, table.iloc[0]):
        assert ng.diophantine_count(coefficients, 36, upper=1) == 1


def test_masked_entry_is_rejected():
    masked = np.ma.array([3, 5], mask=[False, True])
    assert_raises_for_argument(
        TypeError, "coefficients[0][1] must not", ng.diophantine_solve, masked[None], [8]
    )
    for name in ("lower", "upper", "costs"):
        for value in (masked, list(masked), [3, np.ma.array(5, mask=True)]):
            assert_raises_for_argument(
                TypeError, name, ng.diophantine_minimize, [3, 5], 8, **{name: value}
            )
    assert ng.diophantine_solve([3, 5], np.ma.array(8), upper=[1, None]) == (1, 1)


def test_booleans_convert_to_zero_and_one():
    ones = np.eye(2, dtype=bool)
    for rows in (ones, pd.DataFrame(ones), sparse.csr_array(ones), list(map(list, ones))):
        assert repr(ng.diophantine_solve(rows, [1, 3], lower=ones[0])) == "(1, 3)"
    assert repr(ng.diophantine_nearest(list(ones[0]), 3)) == "3"


def test_unconvertible_array_is_a_type_error():
    class UnconvertibleTable:
        shape = (1, 2)

        def __iter__(self):
            raise AssertionError

        def tolist(self):
            raise NotImplementedError

    for value in (
        UnconvertibleTable(),
        np.array([3, 5], dtype="timedelta64[ns]"),
        np.array([[3, 5]], dtype="datetime64[ns]"),
        pl.LazyFrame({"a": [3, 5]}),
        sympy.MatrixSymbol("A", 1, 2),
        sympy.MatrixSymbol("A", sympy.Symbol("n"), 2),
    ):
        assert_raises_for_argument(TypeError, "coefficients", ng.diophantine_solve, value, 8)
        assert_raises_for_argument(TypeError, "coefficients", ng.diophantine_solve, value, [8])
        assert_raises_for_argument(TypeError, "upper", ng.diophantine_solve, [3, 5], 8, upper=value)


def test_generator_exception_propagates():
    with pytest.raises(KeyError, match="large"):
        ng.diophantine_solve(({"small": 3}[pack] for pack in ("small", "large")), 8)


def test_labels_are_compared_by_value_across_libraries():
    notes, stock = pl.DataFrame({"a": [200], "b": [500]}), pl.DataFrame({"b": [8], "a": [3]})
    for upper in (stock, pd.Series({"b": 8, "a": 3})):
        assert_raises_for_argument(
            ValueError, "upper must have", ng.diophantine_solve, notes, 4100, upper=upper
        )
    assert ng.diophantine_solve(notes, 4100, upper=pd.Series({"a": 3, "b": 8})) == (3, 7)

    def solve(labels, other_labels):
        upper = pd.Series([3, 8], other_labels)
        return ng.diophantine_solve(pd.Series([200, 500], labels), 4100, upper=upper)

    missing = pd.Index([1, None], dtype="Int64")
    assert solve([1, 2], pd.Index([1, 2], dtype="Int64")) == solve([1, 2], [1.0, 2.0]) == (3, 7)
    assert solve([1, np.nan], [1, np.nan]) == solve(missing, missing) == (3, 7)
    assert_raises_for_argument(ValueError, "upper must have", solve, [1, 2], missing)
    assert_raises_for_argument(ValueError, "upper must have", solve, [1, 2], ["1", "2"])


def test_mismatched_labels_are_rejected():
    sizes, prices = pd.Series({"s": 3, "l": 5}), pd.Series({"l": 1, "s": 100})
    table = pd.DataFrame([[1, 1], [2, 4]], index=["heads", "legs"], columns=["s", "l"])
    totals = pd.Series({"legs": 94, "heads": 35})
    minimize = ng.diophantine_minimize
    for name in ("costs", "lower", "upper"):
        for other in (prices, prices.to_frame(), prices.to_frame().T, pd.Series([1, 2])):
            assert_raises_for_argument(
                ValueError, f"{name} must have the same", minimize, sizes, 30, **{name: other}
            )
            assert_raises_for_argument(ValueError, name, minimize, table, [35, 94], **{name: other})
    assert_raises_for_argument(ValueError, "costs", minimize, [3, 5], 30, upper=sizes, costs=prices)
    for function in BOUNDED_FUNCTIONS:
        assert_raises_for_argument(ValueError, "upper", function, sizes, 30, upper=prices)
    for function in SYSTEM_FUNCTIONS:
        assert_raises_for_argument(
            ValueError, "target must have the same row", function, table, totals
        )
        assert_raises_for_argument(
            ValueError, "coefficients[2]", function, [[1, 1], sizes, prices], [1, 2, 3]
        )
    assert minimize(sizes, 30, costs=prices[sizes.index]) == (0, 6)
    assert minimize(sizes, 30, costs=prices.to_numpy()) == (10, 0)
    assert minimize(table, totals[table.index], lower=sizes, costs=sizes) == (23, 12)
    assert minimize(table[["s"]][:1], totals[1:], costs=sizes[:1]) == (35,)


@pytest.mark.parametrize("mapping", [{3: 1, 5: 2}, Counter([3, 5]), sympy.Dict({3: 1, 5: 2})])
def test_mapping_is_rejected(mapping):
    calls = [(function, mapping, 8) for function in DIOPHANTINE_FUNCTIONS]
    calls += [(function, [mapping], [8]) for function in SYSTEM_FUNCTIONS]
    calls += [(function, [[1], [2]], mapping) for function in SYSTEM_FUNCTIONS]
    calls += [(function, mapping) for function in SEMIGROUP_FUNCTIONS]
    calls += [(function, 9, mapping, (1, 2)) for function in DUEL_FUNCTIONS]
    for function, *arguments in calls:
        with pytest.raises(TypeError, match=r"\.keys\(\) or its \.values\(\)"):
            function(*arguments)


@pytest.mark.parametrize("convert", [set, frozenset, lambda values: sympy.FiniteSet(*values)])
def test_set_is_rejected_where_order_is_significant(convert):
    sizes = convert([5, 3])
    for function in DIOPHANTINE_FUNCTIONS:
        if function in ORDER_INDEPENDENT_FUNCTIONS:
            assert function(sizes, 30, upper=7) == function([3, 5], 30, upper=7)
            assert_raises_for_argument(
                TypeError, "coefficients must be a sequence", function, sizes, 8, lower=[0, 1]
            )
        else:
            assert_raises_for_argument(
                TypeError, "coefficients must be a sequence", function, sizes, 8
            )
    for function in SYSTEM_FUNCTIONS:
        assert_raises_for_argument(
            TypeError, "coefficients must", function, {(1, 2), (3, 4)}, [3, 7]
        )
        assert_raises_for_argument(TypeError, "coefficients[0]", function, [sizes], [8])
        assert_raises_for_argument(TypeError, "target", function, [[1], [2]], sizes)
    assert ng.frobenius_number(sizes) == 7
    assert ng.ReachableSet(convert([1000, 9, 20, 6])).coefficients == (6, 9, 20, 1000)


def test_unsortable_set_error_names_the_argument():
    assert_raises_for_argument(TypeError, "coefficients[", ng.diophantine_count, {3, "5"}, 8)
    assert_raises_for_argument(
        ValueError, "coefficients[", ng.diophantine_count, {3, Decimal("NaN")}, 8
    )


@pytest.mark.parametrize("convert", [list, tuple, np.array, lambda row: row])
def test_fixed_work_is_charged_once_per_variable(convert):
    budget = Budget(None)
    Axis("variable", budget).read_rows([convert(range(1000))] * 100, "rows", Axis("row", budget))
    assert 100 * 1000 < budget.work_used < 3 * 100 * 1000


@pytest.mark.parametrize(
    "value",
    [1 << 10**5, Fraction(1, 1 << 10**5), Decimal("1" * 30_000), [0] * 2000, np.zeros(2000, int)],
    ids=lambda value: type(value).__name__,
)
def test_iterated_values_are_charged_by_size(value):
    values = repeat(value, 1000)
    with pytest.raises(ng.TooHardError):
        ng.diophantine_solve(values, 1, max_work=10**5)
    assert next(values) is value


def test_oversized_argument_is_rejected_before_allocation():
    assert ng.diophantine_solve([], []) == ()
    for row in (range(10**30), range(1 << 10**6, (1 << 10**6) + 10**5)):
        with pytest.raises(ng.TooHardError):
            ng.diophantine_solve(row, 1)
    for rows in ([range(10**4)] * 10**4, np.broadcast_to(1, (10**4, 10**4))):
        with pytest.raises(ng.TooHardError):
            ng.diophantine_solve(rows, [1] * 10**4)
    assert_raises_for_argument(
        ValueError, "upper", ng.diophantine_solve, [3, 5], 8, upper=range(10**30)
    )


@pytest.mark.parametrize("convert", [list, tuple, iter, np.array, pd.DataFrame, sympy.Matrix])
def test_lexicographic_objectives_in_every_container(convert):
    objectives = [[0, 0, 0], [1, 2, 3], [0, 0, 0], [0, 0, 0], [1, 0, 1]]
    assert ng.diophantine_minimize([1, 2, 3], 6, costs=convert(objectives)) == (0, 3, 0)
    ranked = ng.diophantine_solutions([1, 2, 3], 6, costs=convert(objectives))
    assert [x[0] + x[2] for x in ranked] == [0, 2, 2, 2, 4, 4, 6]


def test_objectives_of_mixed_types_in_one_container():
    for costs in (pd.Series([0, 0, 0, [5, 1]]), iter([0, 0, 0, [5, 1]])):
        assert ng.diophantine_minimize([3, 5], 30, costs=costs) == (0, 6)
    with pytest.raises(ValueError, match=r"^costs must have at most 102 "):
        ng.diophantine_minimize([3, 5], 30, costs=repeat([1, 1]))
    with pytest.raises(ValueError, match=r"^costs must have a column for each "):
        ng.diophantine_minimize([3, 5], 30, costs=np.ones((2, 3), dtype=int))


def test_numpy_integers_mix_with_other_amounts():
    assert ng.diophantine_solve([Decimal("0.5")], np.array(3)) == (6,)
    assert ng.diophantine_nearest([Fraction(np.int64(2**62), np.int64(3))], 2**70) == 2**70


@pytest.mark.parametrize("count", [0, 3, 5000, 5001])
def test_integer_rows_are_copied_unless_the_matrix_is_large(count):
    matrix, axis = [[1] * count, [2] * count], Axis("variable", Budget(None))
    rows = axis.read_integer_rows(matrix)
    if count > 5000:
        assert rows is None
    else:
        assert (rows, axis.count) == (matrix, count)
        assert rows[0] is not matrix[0]


@pytest.mark.parametrize(
    "matrix", [[], [1, 2], [[1], (2,)], [[1], [2, 3]], [[1], [True]]], ids=repr
)
def test_other_matrices_are_not_integer_rows(matrix):
    assert Axis("variable", Budget(None)).read_integer_rows(matrix) is None
