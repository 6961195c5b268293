import ast
import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import numgames
from tests.benchmarks.ablation import SPEC_TABLES

PACKAGE = Path(numgames.__file__).parent
DOCS = Path(__file__).parent.parent / "docs"
# Within each package, a layer imports only the layers before it.
LAYERS_BY_PACKAGE = {
    "numgames": (
        "errors runtime arithmetic validation gcd diophantine partitioning semigroups puzzles"
    ),
    "numgames.diophantine": (
        "targets aliases model single_row presolve subsolvers portfolios drivers general parsing "
        "plain_calls queries api prepared"
    ),
    "numgames.partitioning": (
        "model bounds searches bin_model parsing bin_parsing postsolve patterns "
        "assignment packing load_balancing item_selection api"
    ),
    "numgames.diophantine.subsolvers": "knapsack systems counting project_and_lift",
}


def iter_imports():
    """Yield the name of each module, and the names of the modules that it imports."""
    for path in PACKAGE.rglob("[!_]*.py"):
        module, imported = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts), set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                if PACKAGE.parent.joinpath(*node.module.split(".")).is_dir():
                    imported |= {f"{node.module}.{alias.name}" for alias in node.names}
                else:
                    imported.add(node.module)
        yield module, imported


def test_imports_are_acyclic_and_within_the_standard_library():
    TopologicalSorter(dict(iter_imports())).prepare()
    top_levels = {name.partition(".")[0] for _, imported in iter_imports() for name in imported}
    assert top_levels - sys.stdlib_module_names == {"numgames"}


@pytest.mark.parametrize("package", LAYERS_BY_PACKAGE)
def test_imports_run_one_way(package):
    layers, prefix = LAYERS_BY_PACKAGE[package].split(), f"{package}."

    def get_layer_index(module):
        return layers.index(module.removeprefix(prefix).partition(".")[0])

    edges = [
        (module, name)
        for module, imported in iter_imports()
        for name in imported
        if module.startswith(prefix) and name.startswith(prefix)
    ]
    assert edges
    assert [edge for edge in edges if get_layer_index(edge[1]) > get_layer_index(edge[0])] == []


def test_internals_page_names_every_subsolver():
    page = (DOCS / "internals.rst").read_text(encoding="utf-8")
    names = [spec.name for table in SPEC_TABLES for spec in table]
    assert [name for name in names if f"``{name}``" not in page] == []


def test_reference_has_every_public_name():
    reference = (DOCS / "reference.rst").read_text(encoding="utf-8")
    # The page includes this part of the package's docstring, which lists the type aliases.
    start, end = re.search(r":start-after: (.*)\n +:end-at: (.*)", reference).groups()
    alias_table = re.search(rf"{start}.*?{end}", numgames.__doc__, re.DOTALL)[0]
    documented = re.findall(r":: (\w+)", reference) + re.findall(r"\n +(\w+)", alias_table)
    assert [name for name in numgames.__all__ if name not in documented] == []
