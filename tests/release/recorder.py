"""Observes genfunc from outside, as JSON data. Run as a program, it records the imported release.

It uses only `genfunc.__all__` and `python -m genfunc`, so it runs on any release.
"""

import contextlib
import csv
import dataclasses
import inspect
import io
import json
import math
import pickle
import re
import runpy
import shlex
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from importlib import resources
from pathlib import Path
from unittest import mock

import genfunc

FREE_TO_CHANGE = {
    # Sentences for people, and typesetting.
    *("assumptions", "caption", "description", "error", "found", "label", "latex"),
    *("method", "note", "others", "reason", "text", "variables"),
    # The planner's steps and estimates.
    *("memory", "not_tried", "steps", "work"),
}
"""Keys and attributes whose type is promised, but not their value."""

INNER_WORKINGS = {
    *("database", "entries", "explained", "limits", "origin", "owned", "owned_kinds", "parts"),
    *("places", "products", "stated", "written"),
}
"""Attributes of results that must go on existing, but hold objects of no promised shape."""

OPERATORS = re.compile(
    r"__(r?(add|sub|mul|pow|truediv)|neg|bool|int|float|index|call|len|iter|contains|getitem)__"
    r"|_repr_(html|latex)_"
)


def interface():
    """Each public name, with its parameters or, for a class, its bases and members."""
    return {name: _declaration(getattr(genfunc, name)) for name in genfunc.__all__}


def _declaration(public):
    if not isinstance(public, type):
        return {"parameters": _parameters(public)}
    bases = {
        base.__name__: True
        for base in public.__mro__[1:-1]
        if base.__name__ in genfunc.__all__ or not base.__module__.startswith("genfunc")
    }
    if issubclass(public, BaseException):
        return {"bases": bases}
    members = {}
    for name in _member_names(public):
        member = getattr(public, name, None)
        if inspect.isroutine(member) and callable(member) and not name.startswith("_"):
            members[name] = {"kind": "method", "parameters": _parameters(member)}
        else:
            members[name] = {"kind": "operator" if name.startswith("_") else "attribute"}
    return {"bases": bases, "parameters": _parameters(public), "members": members}


def _member_names(owner):
    """Public members and operators. A field with no default shows only as an annotation."""
    names = set(dir(owner))
    for base in owner.__mro__:
        names.update(inspect.get_annotations(base))
    return sorted(name for name in names if not name.startswith("_") or OPERATORS.fullmatch(name))


def _parameters(function):
    """How each parameter may be passed, and its default if it has one."""
    found = {}
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        name, kind, default = parameter.name, parameter.kind, parameter.default
        if name == "self" or kind == parameter.VAR_KEYWORD:
            continue  # What `**keywords` accepts is observed by the calls.
        if kind == parameter.VAR_POSITIONAL:
            found["*"] = {"position": position, "default": "()"}
            continue
        found[name] = {}
        if kind != parameter.KEYWORD_ONLY:
            found[name]["position"] = position
        if kind != parameter.POSITIONAL_ONLY:
            found[name]["keyword"] = True
        if default is not parameter.empty:
            is_literal = default in (None, (), ("main",)) or isinstance(default, int | str)
            found[name]["default"] = repr(default) if is_literal else "an object"
    return found


def flags():
    """For genfunc and each command, the flags that its help lists and whether they take a value."""
    listing = _run(["--help"])[1].partition("Commands:\n")[2].partition("\n\n")[0]
    commands = re.findall(r"(?m)^  (\S+)", listing)
    return {"genfunc": _flags_of([]), **{command: _flags_of([command]) for command in commands}}


def _flags_of(command):
    listed = re.findall(r"(?m)^  (-[-\w]+(?:, -[-\w]+)*)( \S)?", _run([*command, "--help"])[1])
    return {
        flag: "takes a value" if metavar else "switch"
        for spellings, metavar in listed
        for flag in spellings.split(", ")
    }


def _run(arguments, typed=""):
    """The exit status and standard output of `python -m genfunc`, run in this process."""
    output = io.StringIO()
    with (
        mock.patch("sys.argv", ["genfunc", *arguments]),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8")),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        try:
            runpy.run_module("genfunc", run_name="__main__")
        except SystemExit as stop:
            return stop.code, output.getvalue()
    return 0, output.getvalue()


def answer(question):
    """A command line's exit status, with its JSON or CSV. It may end in `< FILE`."""
    arguments, typed = shlex.split(question), ""
    if arguments[-2:-1] == ["<"]:
        arguments, typed = arguments[:-2], Path(arguments[-1]).read_text(encoding="utf-8")
    status, output = _run(arguments, typed)
    observed = {"status": status, "prints": True} if output else {"status": status}
    if output and "--json" in arguments:
        observed["json"] = _plain(json.loads(output))
    elif output and "--csv" in arguments:
        rows = csv.DictReader(io.StringIO(output))
        observed["csv"] = [_plain(row) for row in rows]
        observed["first column"] = rows.fieldnames[0]
    if "--plot" in arguments:
        observed["draws"] = Path(arguments[arguments.index("--plot") + 1]).exists()
    return observed


def result(call):
    """What an expression from `calls.txt` returns, or the public class of the error it raises."""
    names = {"gf": genfunc, "Fraction": Fraction, "Path": Path, "Threads": ThreadPoolExecutor}
    names |= {"dataclasses": dataclasses, "json": json, "math": math, "pickle": pickle}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", genfunc.GenfuncWarning)
        try:
            return {"returns": _plain(eval(call, names))}
        except genfunc.GenfuncError as error:
            classes = (each.__name__ for each in type(error).__mro__)
            return {"raises": {name: True for name in classes if name in genfunc.__all__}}


def _plain(value):
    """A value as JSON data. An object becomes a dictionary of its public attributes."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float | Fraction):
        return repr(value)
    if type(value).__module__.startswith("sympy"):
        return f"sympy: {value}"
    if hasattr(value, "_fields"):
        return {**_attributes(value, value._fields), "as a tuple": _unpacked(value)}
    if isinstance(value, list | tuple | range | Iterator):
        return [_plain(item) for item in value]
    if isinstance(value, Exception):
        return "an exception"
    if type(value).__name__ in genfunc.__all__ or dataclasses.is_dataclass(value):
        return _attributes(value, _member_names(type(value)))
    if isinstance(value, Mapping):
        return {str(key): _promised(key, item) for key, item in value.items()}
    raise TypeError(f"The recorder cannot describe a {type(value).__name__}.")


def _unpacked(record):
    """Where each field of a named tuple stands, since programs unpack them."""
    return {name: position for position, name in enumerate(record._fields)}


def _attributes(value, names):
    found = {}
    for name in (name for name in names if name not in INNER_WORKINGS):
        # Some do not apply to every result: only a breakdown has a total.
        with contextlib.suppress(genfunc.InputError):
            found[name] = getattr(value, name)
    return {
        name: _promised(name, item)
        for name, item in found.items()
        if not (name.startswith("_") or inspect.isroutine(item))
    }


def _promised(key, value):
    return _outline(_plain(value)) if key in FREE_TO_CHANGE else _plain(value)


def _outline(data):
    """The types in JSON data, without the values. A list's first item stands for all."""
    if isinstance(data, dict):
        return {key: _outline(item) for key, item in data.items()}
    if isinstance(data, list):
        return {"a list of": _outline(data[0])} if data else {}
    return f"any {type(data).__name__}"


def lines(path):
    """A file's lines, without comments and empty lines."""
    every = path.read_text(encoding="utf-8").splitlines()
    return [line for line in every if line and not line.startswith("#")]


@contextlib.contextmanager
def among_files(folder):
    """Work in a copy of a release's files, so that a plot leaves nothing behind."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(folder / "files", ".", dirs_exist_ok=True)
        shutil.copytree(folder / "bundled", "bundled")
        yield


def record(folder):
    """Write what the imported release ships, declares and answers into its folder."""
    shutil.rmtree(folder / "bundled", ignore_errors=True)
    shutil.copytree(resources.files("genfunc") / "bundled", folder / "bundled")
    with among_files(folder):
        observed = {
            "interface": interface(),
            "flags": flags(),
            "answers": {question: answer(question) for question in lines(folder / "questions.txt")},
            "results": {call: result(call) for call in lines(folder / "calls.txt")},
        }
    (folder / "recorded").mkdir(exist_ok=True)
    for name, entries in observed.items():
        rows = (f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in entries.items())
        (folder / "recorded" / f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    record(Path(__file__).resolve().parent / genfunc.__version__)
