"""`genfunc.odds`: the exact chance of an event in the cards drawn from a shuffled deck.

This checks the arguments, reads the deck, and works out which parameters, turns or draws are swept.
Then `draws.question` answers a single chance, or `draws.tables` a sweep or a distribution.
"""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from genfunc import values
from genfunc.api import sweeping
from genfunc.content import InputFile
from genfunc.display import Key
from genfunc.draws.assumptions import assumptions
from genfunc.draws.deck import DeckOptions, Parameters
from genfunc.draws.options import Setup, check_question, number, set_up, with_mulligans
from genfunc.draws.question import Horizon, Question
from genfunc.draws.results import Odds
from genfunc.draws.tables import OddsSweep, tabulate, target_of
from genfunc.errors import InputError
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.text import nearest, normalize

CardList = InputFile | Mapping[str, int | str]
TurnsOrDraws = int | str | Iterable[int]
"""A turn or a number of draws; or several to sweep, as a list, a range or text like "1..6"."""


def odds(
    event: str | None = None,
    *,
    deck: CardList,
    size: int | str | None = None,
    pool: InputFile | Iterable[InputFile] | None = None,
    parameters: Mapping[str, object] | None = None,
    holding: CardList | None = None,
    gone: CardList | None = None,
    game: InputFile | None = None,
    turn: TurnsOrDraws | None = None,
    second: bool = False,
    hand: int | str | None = None,
    aside: int | str | None = None,
    draws: TurnsOrDraws | None = None,
    with_replacement: bool = False,
    mulligan: str | None = None,
    mulligans: int | str | None = None,
    free: int | str | None = None,
    keep: str | None = None,
    bottom: str | Iterable[str] | None = None,
    given: str | None = None,
    by: str | Iterable[str] | None = None,
    target: str | float | Fraction | None = None,
    max_memory: int | str | None = None,
    max_work: int | str | None = None,
) -> Any:
    """The exact chance of an event in the cards drawn from a shuffled deck.

    `deck` is a decklist's path, a list such as "24 Land, 4 Bolt #burn", or a dict of names and
    copies. A `Content` may stand for any file. The other keywords are the options of
    `genfunc odds`. The result is an `Odds`; it is an `OddsTable` with `by`, or when `turn`,
    `draws` or a parameter is a range or a list.

    >>> odds("Axe", deck={"Axe": 2}, size=30, game="hearthstone", turn=1, keep="Axe").probability
    Fraction(323, 783)
    """
    limits = Limits.of(max_memory, max_work)
    setup = set_up(event, by, given, game, second, hand, aside, with_replacement)
    setup = with_mulligans(setup, mulligan, mulligans, free, keep, bottom)
    check_question(setup)
    grid = _sweep(setup, parameters, turn, draws)
    goal = None if target is None else target_of(target)
    if goal is not None and (setup.by or not grid.columns):
        raise InputError(
            "--target needs an event and a sweep, such as --turn 1..10 or --set n=1..4."
        )
    filled = None if size is None else number(size, "--size")
    sources = DeckOptions(deck, filled, _pool(pool), holding, gone)
    first = next(iter(grid.settings.values()))
    _check_used(first, setup, sources)

    def ask(setting: Parameters) -> Question:
        return Question(setup, sources.deck(setting), setting, limits)

    if setup.by or grid.columns:
        return tabulate(ask, grid, setup.by, goal)
    question, horizon = ask(first), grid.horizons[()]
    answer = question.answer(horizon)
    assumed = assumptions(question, horizon, answer, decks_vary=False, horizons_vary=False)
    return Odds(answer.chances[()], assumed, question.policy(answer))


def _pool(pool: InputFile | Iterable[InputFile] | None) -> Format | None:
    if pool is None:
        return None
    from genfunc.files.pools import read_pool

    return Format(cards=read_pool(pool))


def _sweep(setup: Setup, parameters: object, turn: object, draws: object) -> OddsSweep:
    if turn is not None and draws is not None:
        raise InputError("--turn replaces --draws. Give one of them.")
    if turn is not None and setup.game is None:
        raise InputError("--turn needs a --game. Without one, give --hand and --draws.")
    unit, given = ("draws", draws) if turn is None else ("turn", turn)
    table = {} if parameters is None else values.table(parameters, "`parameters`")
    fixed, swept = sweeping.split(table)
    fixed = {name: sweeping.values(f"--set {name}", value)[0] for name, value in fixed.items()}
    points: dict[Key, Horizon] = {(): Horizon()}
    if sweeping.may_sweep(given):
        listed = sweeping.values(f"--{unit}", given)
        if not isinstance(given, str) or sweeping.split({unit: given})[1]:  # 1,000 is no list
            given = listed
    if isinstance(given, tuple):
        steps = [number(step, f"--{unit}") for step in given]
        sweeping.grid({**swept, f"--{unit}": steps})
        points = {(step,): Horizon(**{unit: step}) for step in steps}
    elif given is not None:
        points = {(): Horizon(**{unit: number(given, f"--{unit}")})}
    settings = {key: fixed | dict(zip(swept, key, strict=True)) for key in sweeping.grid(swept)}
    return OddsSweep(tuple(swept), settings, unit if isinstance(given, tuple) else None, points)


def _check_used(parameters: Parameters, setup: Setup, sources: DeckOptions) -> None:
    """A parameter that nothing reads is a misspelling, and would give a flat curve."""
    if parameters:
        texts = (setup.event, setup.given, setup.keep, *setup.by, *setup.bottom, sources.words)
        words = set(re.findall(r"[^\W\d]\w*", normalize(" ".join(filter(None, texts)))))
        for name in parameters:
            if normalize(name) in words:
                continue
            if normalize(name) in ("turn", "draws"):
                hint = f"Use --{normalize(name)}."
            elif near := nearest(name, words, 1):
                hint = f"Did you mean {near[0]}?"
            else:
                hint = f'Use it, as in --deck "{name} Land".'
            raise InputError(f"--set {name}: neither the deck nor the question reads it. {hint}")
