"""`genfunc.odds`."""

import os
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from genfunc import values
from genfunc.api import sweeping
from genfunc.display import Key
from genfunc.draws.answering import Question, Span
from genfunc.draws.assumptions import assumptions
from genfunc.draws.decks import Parameters, Sources
from genfunc.draws.options import Setup, number, set_up
from genfunc.draws.results import Odds
from genfunc.draws.sweeps import Sweep, tabulate, target_of
from genfunc.errors import GenfuncWarning, InputError, listening, tell
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.text import nearest, normalize

Path = str | os.PathLike[str]
CardList = Path | Mapping[str, int | str]
Swept = int | str | Iterable[int]


def odds(
    event: str | None = None,
    *,
    deck: CardList,
    size: int | str | None = None,
    pool: Path | Iterable[Path] | None = None,
    parameters: Mapping[str, object] | None = None,
    holding: CardList | None = None,
    gone: CardList | None = None,
    game: Path | None = None,
    turn: Swept | None = None,
    second: bool = False,
    hand: int | str | None = None,
    aside: int | str | None = None,
    draws: Swept | None = None,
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
    copies. The other keywords are the options of `genfunc odds`. The result is an `Odds`; it is
    an `OddsTable` with `by`, or when `turn`, `draws` or a parameter is a range or a list.

    >>> odds("Axe", deck={"Axe": 2}, size=30, game="hearthstone", turn=1, keep="Axe").probability
    Fraction(323, 783)
    """
    limits = Limits.of(max_memory, max_work)
    setup = set_up(
        event,
        by=by,
        given=given,
        game=game,
        second=second,
        hand=hand,
        aside=aside,
        with_replacement=with_replacement,
        mulligan=mulligan,
        mulligans=mulligans,
        free=free,
        keep=keep,
        bottom=bottom,
    )
    sweep = _sweep(setup, parameters, turn, draws)
    goal = None if target is None else target_of(target)
    if goal is not None and (setup.by or not sweep.columns):
        raise InputError(
            "--target needs an event and a sweep, such as --turn 1..10 or --set n=1..4."
        )
    filled = None if size is None else number(size, "--size")
    sources = Sources(deck, filled, _pool(pool), holding, gone)
    first = next(iter(sweep.settings.values()))
    _check_used(first, setup, sources)

    def ask(setting: Parameters) -> Question:
        return Question(setup, sources.deck(setting), setting, limits)

    remarks: dict[str, GenfuncWarning] = {}  # a sweep binds its texts again and again
    try:
        with listening(lambda remark: remarks.update({str(remark): remark})):
            if setup.by or sweep.columns:
                return tabulate(ask, sweep, setup.by, goal)
            return _single(ask(first), sweep.spans[()])
    finally:
        for remark in remarks.values():
            tell(remark)


def _single(question: Question, span: Span) -> Odds:
    answer = question.answer(span)
    assumed = assumptions(question, span, answer, decks_vary=False, spans_vary=False)
    return Odds(answer.chances[()], assumed, question.policy(answer))


def _pool(pool: Path | Iterable[Path] | None) -> Format | None:
    if pool is None:
        return None
    from genfunc.files.pools import read_pool

    return Format(cards=read_pool(pool))


def _sweep(setup: Setup, parameters: object, turn: object, draws: object) -> Sweep:
    if turn is not None and draws is not None:
        raise InputError("--turn replaces --draws. Give one of them.")
    if turn is not None and setup.game is None:
        raise InputError("--turn needs a --game. Without one, give --hand and --draws.")
    unit, given = ("draws", draws) if turn is None else ("turn", turn)
    table = {} if parameters is None else values.table(parameters, "`parameters`")
    fixed, swept = sweeping.split(table)
    fixed = {name: sweeping.values(f"--set {name}", value)[0] for name, value in fixed.items()}
    points: dict[Key, Span] = {(): Span()}
    if sweeping.may_sweep(given):
        listed = sweeping.values(f"--{unit}", given)
        if not isinstance(given, str) or sweeping.split({unit: given})[1]:  # 1,000 is no list
            given = listed
    if isinstance(given, tuple):
        steps = [number(step, f"--{unit}") for step in given]
        sweeping.grid({**swept, f"--{unit}": steps})
        points = {(step,): Span(**{unit: step}) for step in steps}
    elif given is not None:
        points = {(): Span(**{unit: number(given, f"--{unit}")})}
    settings = {key: fixed | dict(zip(swept, key, strict=True)) for key in sweeping.grid(swept)}
    return Sweep(tuple(swept), settings, unit if isinstance(given, tuple) else None, points)


def _check_used(parameters: Parameters, setup: Setup, sources: Sources) -> None:
    """A parameter that nothing reads is a misspelling, and would give a flat curve."""
    if parameters:
        texts = (setup.event, setup.given, setup.keep, *setup.by, *setup.bottom, sources.words)
        words = set(re.findall(r"[^\W\d]\w*", normalize(" ".join(filter(None, texts)))))
        for name in parameters:
            if normalize(name) not in words:
                near = nearest(name, words, 1)
                option = normalize(name) in ("turn", "draws")
                hint = (
                    f"Use --{normalize(name)}."
                    if option
                    else f'Use it, as in --deck "{name} Land".'
                )
                hint = f"Did you mean {near[0]}?" if near and not option else hint
                raise InputError(
                    f"--set {name}: neither the deck nor the question reads it. {hint}"
                )
