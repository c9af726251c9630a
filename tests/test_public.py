"""The public names are a promise: each exists, is documented, and is seen by type checkers."""

import ast
from pathlib import Path

import pytest

import genfunc
from genfunc.cli.group import COMMANDS


def test_type_checkers_and_python_see_the_same_names():
    tree = ast.parse(Path(genfunc.__file__).read_text(encoding="utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    seen = {a.name: node.module for node in imports for a in node.names if "genfunc" in node.module}
    lazy = {n: f"genfunc.{m}" for m, names in genfunc._MODULES.items() for n in names.split()}
    assert seen == lazy
    assert sorted(seen) == sorted(genfunc.__all__)


@pytest.mark.parametrize("name", genfunc.__all__)
def test_each_name_is_documented(name):
    assert getattr(genfunc, name).__doc__
    manual = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    assert f"`{name}" in manual


def test_each_command_has_its_function():
    assert {{"list": "decks"}.get(name, name) for name in COMMANDS.keys() - {"serve"}} <= set(
        genfunc.__all__
    )


def test_a_misspelt_name_is_an_attribute_error():
    assert not hasattr(genfunc, "cuont")
