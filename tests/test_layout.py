"""The package's names and docstrings keep to the rules of docs/architecture.md."""

import ast
from collections import defaultdict
from pathlib import Path

import genfunc

PACKAGE = Path(genfunc.__file__).parent
MODULES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}


def type_names(statements):
    """The classes and aliases that a module defines at its top level, private ones too."""
    for statement in statements:
        match statement:
            case ast.If(body=body):
                yield from type_names(body)
            case (
                ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
            ):
                name = name.lstrip("_")
                if name[:1].isupper() and not name.isupper():
                    yield name


def test_each_type_name_has_one_meaning():
    homes = defaultdict(list)
    for module, tree in MODULES.items():
        for name in type_names(tree.body):
            homes[name].append(module)
    assert "Problem" in homes
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_each_module_says_what_it_is_for():
    assert [module for module, tree in MODULES.items() if not ast.get_docstring(tree)] == []


def test_no_module_shadows_a_public_name():
    assert {path.stem for path in PACKAGE.iterdir()}.isdisjoint(genfunc.__all__)
