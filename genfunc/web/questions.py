"""What the page may ask, checked before it reaches a worker, and the same question as a command.

The page sends JSON such as

    {"command": "count", "format": {"name": "format.toml", "text": "..."},
     "pool": [{"name": "cards.csv", "upload": "3f9a"}], "by": ["size"]}

Only the fields of `FIELDS` are taken. Every one that the API could read as a path is made a
`Content` here, so nothing that is typed or uploaded can name a file on this machine.
"""

import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from genfunc.api.controls import Content, bundled_games, names_pools

Shape = Literal["text", "texts", "switch", "settings", "file", "files", "game"]

FIELDS: dict[str, tuple[str, Shape]] = {
    "format": ("", "file"),
    "source": ("", "file"),
    "event": ("", "text"),
    "decklist": ("", "file"),
    "deck": ("--deck", "file"),
    "pool": ("--pool", "files"),
    "owned": ("--owned", "file"),
    "caps": ("--caps", "text"),
    "size": ("--size", "text"),
    "rules": ("--rule", "texts"),
    "parameters": ("--set", "settings"),
    "by": ("--by", "texts"),
    "physical": ("--physical", "switch"),
    "inclusion_exclusion": ("--inclusion-exclusion", "switch"),
    "estimate": ("--estimate", "switch"),
    "n": ("-n", "text"),
    "seed": ("--seed", "text"),
    "claim": ("--claim", "text"),
    "game": ("--game", "game"),
    "turn": ("--turn", "text"),
    "second": ("--second", "switch"),
    "hand": ("--hand", "text"),
    "draws": ("--draws", "text"),
    "mulligan": ("--mulligan", "text"),
    "mulligans": ("--mulligans", "text"),
    "keep": ("--keep", "text"),
    "bottom": ("--bottom", "text"),
    "effect": ("--effect", "texts"),
    "marginal": ("--marginal", "switch"),
}
"""Each field's flag on the command line (none for an argument) and its shape, in their order."""

_OF_FORMAT = {"format", "pool", "owned", "caps", "size", "rules", "parameters"}
_OF_DRAWS = {"game", "turn", "second", "hand", "draws", "mulligan", "mulligans", "keep", "bottom"}
COMMAND_FIELDS = {
    "controls": _OF_FORMAT,
    "count": _OF_FORMAT | {"by", "physical", "estimate", "seed"},
    "explain": _OF_FORMAT | {"inclusion_exclusion"},
    "impact": _OF_FORMAT,
    "usage": _OF_FORMAT | {"estimate", "seed"},
    "sample": _OF_FORMAT | {"n", "seed", "estimate"},
    "validate": _OF_FORMAT | {"decklist"},
    "check": _OF_FORMAT | {"source", "claim", "physical"},
    "deck": {"decklist", "pool", "size", "game"},
    "odds": _OF_DRAWS | {"event", "deck", "pool", "size", "effect", "marginal"},
}


class NotUploaded(LookupError):
    """A question names an upload that the server does not hold."""


class PageQuestion(NamedTuple):
    """A command, and its checked fields under the names of the API's keywords."""

    command: str
    fields: Mapping[str, Any]

    def with_pools_placed(self) -> "PageQuestion":
        """A format that names its pools finds them among the uploads; any other gets `--pool`."""
        fields = dict(self.fields)
        if "format" in fields and "pool" in fields and names_pools(format := fields["format"]):
            fields["format"] = Content(format.data, format.name, attachments=fields.pop("pool"))
        return self._replace(fields=fields)

    def command_line(self) -> str:
        """The command that gives the same result, once the page's texts are saved as files."""
        words = ["genfunc", self.command]
        for name, (flag, _) in FIELDS.items():
            if self.fields.get(name) is True:
                words.append(flag)
            elif name in self.fields:
                for value in _spelt(self.fields[name]):
                    words += [flag, value] if flag else [value]
        return shlex.join(words)


def _spelt(value: object) -> Iterator[str]:
    if isinstance(value, Content):
        yield value.name
    elif isinstance(value, dict):
        yield from (f"{name}={setting}" for name, setting in value.items())
    elif isinstance(value, list):
        for each in value:
            yield from _spelt(each)
    else:
        yield str(value)


def read_question(data: object, uploaded: Callable[[str], bytes]) -> PageQuestion:
    """The question in the page's JSON. Empty fields are dropped, and bad ones raise ValueError."""
    if not isinstance(data, dict) or str(data.get("command")) not in COMMAND_FIELDS:
        raise ValueError("it has no known command")
    command = data["command"]
    given = {name: value for name, value in data.items() if value and name != "command"}
    if unknown := given.keys() - COMMAND_FIELDS[command]:
        raise ValueError(f"{command} has no field {min(unknown)!r}")
    return PageQuestion(command, {n: _read(FIELDS[n][1], v, uploaded) for n, v in given.items()})


def _read(shape: Shape, value: object, uploaded: Callable[[str], bytes]) -> object:
    match shape, value:
        case ("text", str()) | ("switch", True):
            return value
        case "game", str() if value in bundled_games():
            return value
        case "texts", list() as items:
            return [_read("text", each, uploaded) for each in items]
        case "settings", dict() as settings:
            return {name: _read("text", each, uploaded) for name, each in settings.items()}
        case "files", list() as items:
            return [_read("file", each, uploaded) for each in items]
        case "file", {"name": str() as name, "text": str() as text}:
            return Content(text, name)
        case "file", {"name": str() as name, "upload": str() as upload}:
            return Content(uploaded(upload), name)
    raise ValueError(f"a field is not of the shape {shape!r}")
