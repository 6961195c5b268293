"""Missing values and non-integer entries in the arrays of other libraries."""

from decimal import Decimal
from functools import partial

import flint
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import numgames as ng
from tests.validation.test_arguments import assert_raises_for_argument

# Each is the vector [1, missing].
INCOMPLETE_VECTORS = {
    "polars": pl.Series([1, None]),
    "polars column": pl.DataFrame({"a": [1, None]}),
    "pandas float": pd.Series([1, None]),
    "pandas nullable": pd.Series([1, None], dtype="Int64"),
    "pandas boolean": pd.array([True, None], dtype="boolean"),
    "pandas object": pd.Series([1, None], dtype=object),
    "pandas NaT": pd.Series([1, pd.NaT], dtype=object),
    "pandas categorical": pd.Series([1, None], dtype="category"),
    "pandas arrow": pd.Series([1, None], dtype="int64[pyarrow]"),
    "pandas row": pd.DataFrame([[1, None]]),
    "arrow": pa.array([1, None]),
    "arrow decimal": pa.array([Decimal(1), None]),
    "arrow chunks": pa.chunked_array([[1], [None]], pa.int64()),
    "arrow column": pa.table({"a": [1, None]}),
    "numpy object": np.array([1, None]),
    "numpy masked": np.ma.array([1, 2], mask=[False, True]),
}
COLUMNS = {"a": [1, 2], "b": [3, None]}
INCOMPLETE_TABLES = {
    "polars": pl.DataFrame(COLUMNS),
    "pandas float": pd.DataFrame(COLUMNS),
    "pandas nullable": pd.DataFrame(COLUMNS, dtype="Int64"),
    "arrow": pa.table(COLUMNS),
    "numpy object": np.array([[1, 3], [2, None]]),
    "numpy masked": np.ma.masked_equal([[1, 3], [2, 0]], 0),
}


def assert_missing_value_error(name, *call, **keywords):
    assert_raises_for_argument(TypeError, f"{name} must not be a missing value", *call, **keywords)


@pytest.mark.parametrize("vector", INCOMPLETE_VECTORS.values(), ids=INCOMPLETE_VECTORS)
def test_missing_value_in_a_vector_is_rejected(vector):
    for function in (partial(ng.diophantine_minimize, target=8), ng.PreparedEquation):
        for name in ("coefficients", "lower", "upper", "costs"):
            arguments = {"coefficients": [3, 5], name: vector}
            assert_missing_value_error(f"{name}[1]", function, **arguments)
    assert_missing_value_error("target[1]", ng.diophantine_solve, [[3], [5]], vector)
    assert_missing_value_error("counts[1]", ng.split_evenly, [3, 5], 2, counts=vector)


@pytest.mark.parametrize("table", INCOMPLETE_TABLES.values(), ids=INCOMPLETE_TABLES)
def test_missing_value_in_a_table_is_rejected(table):
    assert_missing_value_error("coefficients[1][1]", ng.diophantine_solve, table, [4, 2])
    assert_missing_value_error("costs[1][1]", ng.diophantine_minimize, [3, 5], 8, costs=table)


@pytest.mark.parametrize("container", [list, tuple])
def test_none_is_valid_only_in_a_builtin_container(container):
    assert ng.diophantine_solve([200, 500], 4100, upper=container([None, 1])) == (18, 1)
    objectives = [[3, 5], None]
    assert ng.diophantine_minimize([3, 5], 15, costs=container(objectives)) == (0, 3)
    for convert in (pd.Series, pl.Series, pa.array):
        costs = convert(objectives)
        assert_missing_value_error("costs[1]", ng.diophantine_minimize, [3, 5], 15, costs=costs)


@pytest.mark.parametrize(
    "convert", [pa.array, lambda v: pa.chunked_array([v]), lambda v: pa.table({"a": v})]
)
def test_arrow_decimals_and_booleans_are_exact(convert):
    prices, in_stock = convert([Decimal("1.5"), Decimal("0.1")]), convert([True, False])
    assert repr(ng.diophantine_nearest(prices, 2, upper=in_stock)) == "Decimal('1.5')"


def test_arrow_column_names_are_labels():
    notes = pa.table({"a": [200], "b": [500]})
    assert ng.diophantine_solve(notes, 4100, upper=pd.Series({"a": 3, "b": 8})) == (3, 7)
    with pytest.raises(ValueError, match=r"^upper must have the same"):
        ng.diophantine_solve(notes, 4100, upper=notes.select(["b", "a"]))
    assert ng.diophantine_solve(notes.rename_columns(["a", "a"]), 700) == (1, 1)


def test_flint_rationals_are_exact():
    matrix = flint.fmpq_mat([[flint.fmpq(1, 3), flint.fmpq(1, 2)], [1, 1]])
    assert ng.diophantine_solve(matrix, [flint.fmpq(7, 6), 3]) == (2, 1)
