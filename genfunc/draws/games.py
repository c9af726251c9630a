"""Game files: the size of the hand, the draws of each turn and the kind of mulligan.

`--game` names one of the TOML files in `bundled/games/`, or the user's own. A game only supplies
defaults, which `options` merges with the other options. All faults of a file are reported together.

>>> load_game("magic").first.draws_by(turn=3)
2
"""

import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from genfunc import values
from genfunc.content import Content, InputFile
from genfunc.draws.mulligans import KINDS
from genfunc.errors import GenfuncError, InputError, raise_together
from genfunc.files.reading import label_of, read_toml
from genfunc.rules import parse
from genfunc.text import listed, nearest, normalize
from genfunc.values import shown

VERSION = 1
_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "bundled", "games")


class Seat(NamedTuple):
    """What one player draws."""

    hand: int
    draws: int
    first_turn_draws: int

    def draws_by(self, turn: int) -> int:
        """The cards drawn after the hand, up to and including this turn. Turn 0 is the hand."""
        return self.first_turn_draws + (turn - 1) * self.draws if turn else 0


class Game(NamedTuple):
    """How a game deals to the player who goes `first` or `second`. `size` is the usual deck."""

    name: str
    description: str
    first: Seat
    second: Seat
    size: int
    max_size: int
    """The largest deck that is still ordinary."""
    aside: int
    mulligan: str | None
    mulligans: int | None
    free: int
    compulsory: tuple[str, ...]
    """Selectors of the cards without which a hand must be mulliganed: see `compulsory`."""


def whole(given: object, what: str) -> int:
    """A whole number from 0 up."""
    if isinstance(given, str):
        raise InputError(f"{what} must be a whole number, not {shown(given)}.")
    return int(values.amount(given, what))


def kind_of(given: object, what: str) -> str:
    """The name of a kind of mulligan."""
    if not isinstance(given, str) or normalize(given) not in KINDS:
        raise InputError(f"{what} must be {listed(KINDS, last='or')}, not {shown(given)}.")
    return normalize(given)


def _most(given: object, what: str) -> int | None:
    return None if given == "unlimited" else whole(given, f'{what}, unless "unlimited",')


def _selectors(given: object, what: str) -> tuple[str, ...]:
    texts = values.words([given] if isinstance(given, str) else given, what)
    for text in texts:
        parse(text, what)
    return texts


_Check = Callable[[object, str], object]
_SEAT: dict[str, _Check] = dict.fromkeys(Seat._fields, whole)
_KEYS: dict[str, _Check] = {
    **dict.fromkeys(("name", "description", "source"), values.text),
    **dict.fromkeys(("version", "size", "max_size", "aside", "free"), whole),
    **_SEAT,
    "mulligan": kind_of,
    "mulligans": _most,
    "compulsory": _selectors,
    "second": values.table,
}
_NEEDS_MULLIGAN = {
    "free": ("london", "shrink"),
    "mulligans": KINDS,
    "compulsory": ("redraw", "shrink"),
}
"""The keys that go only with some kinds of mulligan."""


def bundled_games() -> list[str]:
    """The names of the games that come with genfunc."""
    return sorted(name[:-5] for name in os.listdir(_FOLDER) if name.endswith(".toml"))


def load_game(given: object) -> Game:
    """A bundled game by its name, or a game file by its path or its content."""
    if isinstance(given, Content):
        return _read(given)
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"--game must be a game's name or a file's path, not {shown(given)}.")
    name = os.fspath(given)
    if isinstance(given, str) and normalize(name) in bundled_games():
        return _bundled(normalize(name))
    if not os.path.exists(name) and not name.lower().endswith(".toml"):
        near = nearest(name, bundled_games(), 1)
        raise InputError(
            f"--game: there is no game or file {shown(name)}."
            + (f" Did you mean {near[0]}?" if near else "")
            + f" The games are {', '.join(bundled_games())}."
        )
    return _read(name)


@cache
def _bundled(name: str) -> Game:
    return _read(os.path.join(_FOLDER, f"{name}.toml"))


def _read(file: InputFile) -> Game:
    table, path = read_toml(file), label_of(file)
    version = table.get("version", VERSION)
    if type(version) is int and version != VERSION:
        fix = "Update genfunc." if version > VERSION else f"Write version = {VERSION}."
        raise InputError(
            f"{path}: this genfunc reads game files of version {VERSION}, "
            f"not {shown(version)}. {fix}"
        )
    errors: list[GenfuncError] = []
    found = _checked(table, _KEYS, f"{path}: ", "", errors)
    second = _checked(found.get("second", {}), _SEAT, f"{path}: ", "second.", errors)
    for key, meaning in (("hand", "the opening hand's size"), ("draws", "the draws per turn")):
        if key not in table:
            errors.append(InputError(f"{path}: `{key}` is missing. Give {meaning}."))
    mulligan_is_wrong = "mulligan" in table and "mulligan" not in found
    for key, kinds in _NEEDS_MULLIGAN.items():
        if key in table and not mulligan_is_wrong:
            kinds = ("redraw",) if found.get(key, 0) is None else kinds
            if found.get("mulligan") not in kinds:
                needs = " or ".join(f'"{kind}"' for kind in kinds)
                errors.append(InputError(f"{path}: this `{key}` needs mulligan = {needs}."))
    raise_together(errors)
    return Game(
        found.get("name") or os.path.splitext(os.path.basename(path))[0],
        found.get("description", ""),
        _seat(found),
        _seat(found | second),
        found.get("size", 0),
        max(found.get("size", 0), found.get("max_size", 0)),
        found.get("aside", 0),
        found.get("mulligan"),
        found.get("mulligans", 1),
        found.get("free", 0),
        found.get("compulsory", ()),
    )


def _seat(found: Mapping[str, int]) -> Seat:
    return Seat(found["hand"], found["draws"], found.get("first_turn_draws", found["draws"]))


def _checked(
    table: Mapping[str, object],
    checks: Mapping[str, _Check],
    place: str,
    prefix: str,
    errors: list[GenfuncError],
) -> dict[str, Any]:
    """The values that pass their checks. The rest, and unknown keys, go to `errors`."""
    found = {}
    for key, given in table.items():
        if key not in checks:
            near = nearest(key, checks, 1)
            hint = f"Did you mean `{near[0]}`?" if near else f"The keys are {', '.join(checks)}."
            errors.append(InputError(f"{place}unknown key {shown(prefix + key)}. {hint}"))
            continue
        try:
            found[key] = checks[key](given, f"{place}`{prefix}{key}`")
        except GenfuncError as error:
            errors.append(error)
    return found
