"""Read effects as they are typed: `Dig: look 6 take 1, once`.

Selectors and conditions stay text here. `binding` compiles them with the rest of the question.

>>> dig = read_effect("Dig: look 6 take 1 Land, once", "--effect")
>>> dig.cards, dig.steps[0][:4]
('Dig', ('look', 6, 1, 'Land'))
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from genfunc import values
from genfunc.content import InputFile
from genfunc.draws.clauses import split_at
from genfunc.draws.timeline import MOST_DRAWN
from genfunc.errors import GenfuncError, InputError, raise_together
from genfunc.files.reading import label_of, read_text
from genfunc.problem.types import Condition
from genfunc.text import nearest, normalize
from genfunc.values import shown

Verb = Literal[
    "draw",
    "look",
    "scry",
    "search",
    "mill",
    "discard",
    "discard hand",
    "shuffle hand",
    # No effect has the next three. They are steps of a game's schedule.
    "play",
    "deadline",
    "see aside",
]

_COUNT = r" (?P<count>[0-9]{1,30})"
_FORMS: dict[Verb, str] = {
    "draw": f"draw{_COUNT}",
    "look": f"look{_COUNT} take (?P<take>[0-9]{{1,30}})(?: (?P<selector>.+))?",
    "scry": f"scry{_COUNT}",
    "search": "search (?P<selector>.+)",
    "mill": f"mill{_COUNT}",
    "discard": f"discard{_COUNT}",
    "discard hand": "discard hand",
    "shuffle hand": "shuffle hand",
}
_USAGE = {
    "draw": "`draw N`",
    "look": "`look N take K`, with a selector after it if only some cards may be taken",
    "scry": "`scry N`",
    "search": "`search SELECTOR`, once for each card",
    "mill": "`mill N`",
    "discard": "`discard N` or `discard hand`",
    "shuffle": "`shuffle hand`",
    "once": "`once` or `once NAME`",
    "if": "`if CONDITION`, last",
}
_SHAPE = "Write the cards, a colon and the steps, as in `Dig: look 6 take 1, once`."
_MOST_TEXT = 10**6


class Step(NamedTuple):
    """One thing that an effect, or the game, does."""

    verb: Verb
    cards: int = 0
    """How many cards it draws, sees, mills or discards."""
    take: int = 0
    selector: str | None = None
    """The cards that it may take. None is any."""
    views: int = 0
    """For a deadline, the views that it closes."""
    source: str = ""
    """The effect that it belongs to, as typed."""


class Effect(NamedTuple):
    """What using one of some cards does."""

    text: str
    place: str
    cards: str
    """A selector."""
    steps: tuple[Step, ...]
    once: str | None
    """Effects with the same name here share one use a turn. None is no limit."""
    condition: str | None

    @property
    def selectors(self) -> list[str]:
        """Its own cards, and those that its steps may take."""
        return [self.cards, *(step.selector for step in self.steps if step.selector)]


class BoundEffects(NamedTuple):
    """Effects, with what their selectors and conditions mean, by their text."""

    effects: Sequence[Effect]
    piles: Mapping[str, frozenset[int]]
    conditions: Mapping[str, Condition]


def read_effects(typed: object, file: InputFile | None) -> tuple[Effect, ...]:
    """The effects of `--effect` and of `--effects`. All that cannot be read are reported."""
    given = [typed] if isinstance(typed, str) else typed
    texts = [(text, "--effect") for text in values.words(given or (), "--effect")]
    if isinstance(file, list | tuple):
        raise InputError("`effects` is a file. Give a list of effects as `effect`.")
    if file is not None:
        texts += _lines(file)
    found: dict[str, Effect] = {}
    errors: list[GenfuncError] = []
    for text, place in texts:
        try:
            found.setdefault(normalize(text), read_effect(text, place))
        except InputError as error:
            errors.append(error)
    raise_together(errors)
    return tuple(found.values())


def _lines(file: InputFile) -> list[tuple[str, str]]:
    """Each line that is no comment, with its place. Quotes around a whole line are dropped."""
    lines = enumerate(map(str.strip, read_text(file, _MOST_TEXT).split("\n")), 1)
    found = [
        (re.sub(r'^"([^"]*)",?$', r"\1", line), f"{label_of(file)}, line {number}")
        for number, line in lines
        if line and not line.startswith(("#", "//"))
    ]
    if not found:
        raise InputError(f"{label_of(file)} holds no effect. {_SHAPE}")
    return found


def read_effect(text: str, place: str) -> Effect:
    """One effect. `place` says where it was typed."""
    text = text.strip()
    try:
        cards, clauses = _head(text)
        condition = _condition(clauses)
        onces = [each for each in clauses if _first_word(each) == "once"]
        steps = tuple(_steps([each for each in clauses if each not in onces], text))
        if len(onces) > 1:
            raise InputError("It has `once` twice. Keep one.")
        if not steps:
            raise InputError(f"It has no step, so it does nothing. {_SHAPE}")
        once = (_once_name(onces[0]) or text) if onces else None
    except InputError as error:
        raise InputError(f"{place}: cannot read {shown(text)}. {error}") from None
    return Effect(text, f"{place} {shown(text)}", cards, steps, once, condition)


def _once_name(clause: str) -> str:
    """The NAME of `once NAME`. In `once per turn`, as cards word it, the rest is no name."""
    name = normalize(clause[len("once") :])
    if period := re.fullmatch(r"(?:per|a|each|every)[ -](\w+)", name.lstrip("-")):
        if period[1] != "turn":
            raise InputError("`once` means once a turn, and there is no other limit.")
        return ""
    return name


def _head(text: str) -> tuple[str, list[str]]:
    """The cards and the clauses. A name may hold a colon, so a step must follow the right one."""
    parts = split_at(":", text)
    if len(parts) < 2 or not parts[0]:
        raise InputError(_SHAPE)
    starts = (n for n in range(1, len(parts)) if _first_word(parts[n]) in _USAGE)
    start = next(starts, 1)
    clauses = split_at(",", ": ".join(parts[start:]))
    return ": ".join(parts[:start]), [each for each in clauses if each]


def _first_word(clause: str) -> str:
    return re.split(r"\W", clause.lower(), maxsplit=1)[0]


def _condition(clauses: list[str]) -> str | None:
    """Take a last `if COND` off the clauses."""
    if clauses and _first_word(clauses[-1]) == "if" and clauses[-1][len("if") :]:
        return clauses.pop()[len("if") :].strip()
    return None


def _steps(clauses: list[str], source: str) -> Iterator[Step]:
    for clause in clauses:
        for verb, form in _FORMS.items():
            if match := re.fullmatch(form.replace(" ", r"\s+"), clause, re.IGNORECASE | re.DOTALL):
                parts = match.groupdict()
                count, take = int(parts.get("count", 0)), int(parts.get("take", 0))
                if take > count:
                    raise InputError(f"{shown(clause)} takes more cards than it sees.")
                if count > MOST_DRAWN:
                    raise InputError(f"A step is limited to {MOST_DRAWN:,} cards.")
                yield Step(verb, count, take, parts.get("selector"), source=source)
                break
        else:
            raise InputError(f"{shown(clause)} is no step. {_advice(_first_word(clause))}")


def _advice(word: str) -> str:
    if near := nearest(word, _USAGE, 1):
        return f"Write {_USAGE[near[0]]}. Commas part the steps."
    return "The steps are draw, look, scry, search, mill, discard and shuffle hand."
