"""Introspection of the public API: help, signatures, type hints, source and lazy imports."""

import annotationlib
import doctest
import inspect
import keyword
import pydoc
import re
import subprocess
import sys
import typing
from enum import Enum
from pathlib import Path

import pytest

import numgames as ng

EXPORTS = {name: getattr(ng, name) for name in ng.__all__}
ALIASES = {name for name, value in EXPORTS.items() if isinstance(value, typing.TypeAliasType)}
DEFINITIONS = {name: value for name, value in EXPORTS.items() if name not in ALIASES}
PUBLIC = {
    name: value
    for name, value in DEFINITIONS.items()
    if not (isinstance(value, type) and issubclass(value, Enum | Exception))
}
METHODS = {
    f"{name}.{method_name}": method
    for name, value in DEFINITIONS.items()
    if isinstance(value, type)
    for method_name, method in vars(value).items()
    if inspect.isfunction(method) and not method_name.startswith("_")
}
# Named tuples are results, whose fields are documented as attributes.
CALLABLES = METHODS | {
    name: value for name, value in PUBLIC.items() if not hasattr(value, "_fields")
}


def get_help_signature(value):
    """Return the signature as help() shows it, with annotations as they are written."""
    return inspect.signature(value, annotation_format=annotationlib.Format.STRING)


@pytest.mark.parametrize("name", PUBLIC)
def test_signature_is_short_and_its_type_hints_resolve(name):
    value = PUBLIC[name]
    signature = get_help_signature(value)
    assert len(signature.format(quote_annotation_strings=False)) <= 250
    assert not re.search(r" at 0x|typing\.|collections\.|Union\[|Optional\[", str(signature))
    has_own_init = isinstance(value, type) and "__init__" in vars(value)
    hints = typing.get_type_hints(value.__init__ if has_own_init else value)
    assert hints.keys() >= signature.parameters.keys()


@pytest.mark.parametrize("name", CALLABLES)
def test_docstring_has_each_parameter_the_result_and_an_example(name):
    value = CALLABLES[name]
    signature, docstring = inspect.signature(value), inspect.getdoc(value)
    expected_parameters = [key for key in signature.parameters if key not in {"self", "_"}]
    assert re.findall(r"^:param (\w+): \S", docstring, re.MULTILINE) == expected_parameters
    has_result = inspect.isfunction(value) and signature.return_annotation is not None
    assert ("\n:returns: " in docstring) == has_result
    examples = doctest.DocTestParser().get_examples(docstring)
    assert any(value.__name__ in example.source for example in examples)


def test_each_alias_in_a_signature_is_exported():
    signatures = " ".join(str(get_help_signature(value)) for value in CALLABLES.values())
    standard = {"Decimal", "Fraction", *typing.__all__}
    prepared_only = {"INHERIT", "Total_co"}  # a default value and a type variable
    known = {*standard, *prepared_only, *keyword.kwlist, *ng.__all__}
    assert set(re.findall(r"\b[A-Z]\w+", signatures)) - known == set()


def test_package_docstring_explains_each_alias():
    assert set(re.findall(r"^ *([A-Z]\w+)  ", ng.__doc__, re.MULTILINE)) == ALIASES


@pytest.mark.parametrize("name", sorted(ALIASES))
def test_alias_resolves_at_runtime(name):
    assert EXPORTS[name].__name__ == name
    assert typing.get_origin(EXPORTS[name].__value__) is not None


def test_changelog_starts_with_the_current_version():
    changelog = (Path(__file__).parent.parent / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"^## (.*)", changelog, re.MULTILINE)[1] == ng.__version__


@pytest.mark.parametrize("name", DEFINITIONS)
def test_type_hints_resolve_for_each_name_and_method(name):
    value = getattr(ng, name)
    members = [value]
    if isinstance(value, type):
        members += [getattr(member, "fget", member) for _, member in inspect.getmembers(value)]
    for member in members:
        if member is value or inspect.isfunction(member):
            hints = typing.get_type_hints(member)
            assert not any(isinstance(hint, str | typing.ForwardRef) for hint in hints.values())


@pytest.mark.parametrize("name", DEFINITIONS)
def test_getsource_never_returns_unrelated_code(name):
    value = getattr(ng, name)
    if value.__module__ == "numgames":  # inspect would search __init__.py for the class
        with pytest.raises(OSError, match="source code not available"):
            inspect.getsource(value)
    else:
        assert re.search(rf"^(class|def) {name}\b", inspect.getsource(value), re.MULTILINE)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_help_has_no_generated_description(name):
    text = pydoc.plain(pydoc.render_doc(getattr(ng, name)))
    assert not re.search("Alias for field number|None singleton|= Ellipsis", text)


@pytest.mark.parametrize("name", ["reason", "best", "bound"])
def test_help_describes_the_attributes_of_the_error(name):
    assert f".. attribute:: {name}\n" in pydoc.plain(pydoc.render_doc(ng.TooHardError))


def test_help_describes_the_bounds_of_a_range():
    text = pydoc.plain(pydoc.render_doc(ng.Between))
    assert re.search(r"low\n\W+The lower bound", text)
    assert re.search(r"high\n\W+The upper bound", text)


def run_in_new_interpreter(source):
    command = [sys.executable, "-c", source]
    return subprocess.check_output(command, cwd=Path(ng.__file__).parent.parent, text=True)


def test_importing_extended_gcd_loads_few_modules():
    output = run_in_new_interpreter(
        "import sys; from numgames import extended_gcd; extended_gcd(240, 46); print(*sys.modules)"
    )
    modules = [name for name in output.split() if name.partition(".")[0] == "numgames"]
    assert "numgames.gcd" in modules
    assert len(modules) <= 15


@pytest.mark.parametrize(
    "source",
    [
        "import numgames; print(*dir(numgames))",
        "from numgames import *; print(*globals())",
        "import numgames, pydoc; print(pydoc.plain(pydoc.render_doc(numgames)))",
    ],
    ids=["dir", "star import", "help"],
)
def test_lazy_names_are_listed_before_first_use(source):
    assert set(re.findall(r"\w+", run_in_new_interpreter(source))) >= set(ng.__all__)


def test_unpickling_resolves_a_lazy_name():
    source = r"import pickle; print(pickle.loads(b'cnumgames\nAtLeast\n(I95\ntR.'))"
    assert run_in_new_interpreter(source) == "AtLeast(95)\n"
