"""`genfunc.odds`: the exact chance of an event in the cards drawn from a shuffled deck.

This checks the arguments, reads the deck, and works out which parameters, turns or draws are swept.
Then `draws.question` answers a single chance, or `draws.tables` a sweep or a distribution. Under
`verify`, the whole question is asked a second time, and the two results are compared.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from genfunc import progress, values
from genfunc.api import sweeping
from genfunc.content import InputFile, PoolInput
from genfunc.display import Key
from genfunc.draws.assumptions import Varying, assumptions
from genfunc.draws.deck import DeckOptions, Parameters, amount
from genfunc.draws.effects.reading import read_effects
from genfunc.draws.options import (
    MulliganOptions,
    Setup,
    check_question,
    number,
    set_up,
    with_mulligans,
    words_in,
)
from genfunc.draws.question import Horizon, Question
from genfunc.draws.results import Odds, OddsTable
from genfunc.draws.sharing import SharedWork
from genfunc.draws.tables import OddsSweep, TableOptions, tabulate, target_of
from genfunc.errors import InputError, note
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.text import nearest, normalize
from genfunc.values import shown

CardList = InputFile | Mapping[str, int | str]
TurnsOrDraws = int | str | Iterable[int]
"""A turn or a number of draws; or several to sweep, as a list, a range or text like "1..6"."""


def odds(
    event: str | Iterable[str] | None = None,
    *events: str,
    deck: CardList,
    size: int | str | None = None,
    pool: PoolInput | None = None,
    parameters: Mapping[str, object] | None = None,
    define: Mapping[str, str] | None = None,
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
    taken: int | str | None = None,
    keep: str | None = None,
    bottom: str | Iterable[str] | None = None,
    effect: str | Iterable[str] | None = None,
    effects: InputFile | None = None,
    given: str | None = None,
    by: str | Iterable[str] | None = None,
    target: str | float | Fraction | None = None,
    best: int | str | None = None,
    marginal: bool = False,
    verify: bool = False,
    max_memory: int | str | None = None,
    max_work: int | str | None = None,
) -> Any:
    """The exact chance of an event in the cards drawn from a shuffled deck.

    `deck` is a decklist's path, a list such as "24 Land, 4 Bolt #burn", or a dict of names and
    copies. A `Content` may stand for any file. The other keywords are the options of
    `genfunc odds`. The result is an `Odds`; it is an `OddsTable` with `by` or `marginal`, for
    several events, or when `turn`, `draws` or a parameter is a range or a list.

    >>> odds("Axe", deck={"Axe": 2}, size=30, game="hearthstone", turn=1, keep="Axe").probability
    Fraction(323, 783)
    """
    limits = Limits.of(max_memory, max_work)
    asked = _events(event, events)
    first = next(iter(asked.values()))
    read = read_effects(effect, effects)
    setup = set_up(first, by, given, game, second, aside, with_replacement, read, define)
    policy = MulliganOptions(mulligan, mulligans, free, taken, keep, bottom)
    setup = with_mulligans(setup, policy, holding is not None)
    check_question(setup)
    unit, steps = _steps(setup, turn, draws)
    amounts = _Amounts(size, hand, unit, steps)
    grid = _sweep(asked, parameters, amounts)
    options = _table_options(setup, grid, marginal, target, best)
    usual = (setup.game.size or None) if setup.game else None
    sources = DeckOptions(deck, size, _pool(pool), holding, gone, usual)
    request = _Request(setup, sources, amounts, grid, options, limits)
    if not values.truth(verify, "`verify`"):
        return request.answer(request.shared())
    from genfunc.api.verifying_odds import verification

    with progress.part(0, 2):
        result = request.answer(request.shared())
    with progress.part(1, 2):
        again = request.shared(verifying=True)
        return replace(
            result, verification=verification(result, lambda: request.answer(again), again)
        )


class _Amounts(NamedTuple):
    """The options that may be arithmetic on parameters, as they were given."""

    size: object
    hand: object
    unit: str
    """`turn` or `draws`."""
    steps: Mapping[Key, object]
    """Each turn or number of draws. One that is not swept has the key ()."""

    def given(self) -> tuple[object, ...]:
        return self.size, self.hand, *self.steps.values()

    def horizons(self, parameters: Parameters) -> list[Horizon]:
        return [
            Horizon()
            if step is None
            else Horizon(**{self.unit: amount(step, parameters, f"--{self.unit}")})
            for step in self.steps.values()
        ]


class _Request:
    """A checked call of `odds`, ready to be answered."""

    def __init__(
        self,
        setup: Setup,
        sources: DeckOptions,
        amounts: _Amounts,
        grid: OddsSweep,
        options: TableOptions,
        limits: Limits,
    ) -> None:
        self._setup, self._sources, self._amounts = setup, sources, amounts
        self._grid, self._options, self._limits = grid, options, limits
        self._cards = self._changed_cards()
        """The names of `--set` that change a card's copies."""
        self._check_used()

    def shared(self, verifying: bool = False) -> SharedWork:
        several = len(self._grid.settings) > 1 or self._options.marginal
        return SharedWork(self._limits, several, verifying)

    def answer(self, shared: SharedWork) -> Odds | OddsTable:
        grid = self._grid
        if self._setup.by or grid.columns or self._options.marginal:
            return tabulate(partial(self._ask, shared), grid, self._options)
        question, (horizon,) = self._ask(shared, grid.events[()], grid.settings[()])
        answer = question.answer(horizon)
        assumed = assumptions(question, horizon, answer, grid.varying)
        policy = None if shared.verifying else question.policy(answer)
        return Odds(answer.chances[()], assumed, policy, answer.without_effects)

    def _ask(
        self, shared: SharedWork, event: str | None, setting: Parameters
    ) -> tuple[Question, Sequence[Horizon]]:
        changes = {name: value for name, value in setting.items() if name in self._cards}
        parameters = {name: value for name, value in setting.items() if name not in self._cards}
        setup = self._setup._replace(event=event)
        if self._amounts.hand is not None:
            setup = setup._replace(hand=amount(self._amounts.hand, parameters, "--hand"))
        horizons = self._amounts.horizons(parameters)
        return Question(
            setup, self._sources.deck(parameters, changes), parameters, shared
        ), horizons

    def _changed_cards(self) -> set[str]:
        """Beside a card `A`, `--set a` is a parameter if it is read as one, as in `A >= a`."""
        cards = self._sources.cards_among(self._grid.settings.values())
        if not cards:
            return set()
        typed = set(re.findall(r"\w+", self._question_text()))
        amounts = _words(*self._amounts.given())
        changed = set()
        for name, card in cards.items():
            is_respelt = name in typed and name != card
            if normalize(name) not in amounts and not (is_respelt and card in typed):
                changed.add(name)
                if is_respelt:
                    note(f"{name} is taken as the card {shown(card)}, whose copies --set changes.")
        return changed

    def _question_text(self) -> str:
        return " ".join([self._setup.written(), *filter(None, self._grid.events.values())])

    def _check_used(self) -> None:
        """A parameter that nothing reads is a misspelling, and would give a flat curve."""
        names = [
            name for name in next(iter(self._grid.settings.values())) if name not in self._cards
        ]
        if not names:
            return
        words = _words(self._question_text(), self._sources.words, *self._amounts.given())
        for name in names:
            if normalize(name) in words:
                continue
            if normalize(name) in ("turn", "draws", "hand", "size"):
                hint = f"Use --{normalize(name)}."
            elif near := nearest(name, [*words, *self._sources.names], 1):
                hint = f"Did you mean {near[0]}?"
            else:
                hint = f'Use it, as in --deck "{name} Land".'
            raise InputError(f"--set {name}: neither the deck nor the question reads it. {hint}")


def _words(*given: object) -> set[str]:
    return words_in(" ".join(each for each in given if isinstance(each, str)))


def _events(event: object, more: Sequence[object]) -> dict[Key, str | None]:
    """The events by their keys. A list is a table, even if it has one event."""
    if isinstance(event, Iterable) and not isinstance(event, str | bytes):
        texts = values.words([*event, *more], "The events")
    elif more:
        texts = values.words([event, *more], "The events")
    else:
        return {(): None if event is None else values.word(event, "The event")}
    return {(text,): text for text in texts} or {(): None}


def _pool(pool: PoolInput | None) -> Format | None:
    if pool is None:
        return None
    from genfunc.files.pools import read_pool

    return Format(cards=read_pool(pool))


def _steps(setup: Setup, turn: object, draws: object) -> tuple[str, dict[Key, object]]:
    """Whether the game goes by turns or by draws, and how far in each row."""
    if turn is not None and draws is not None:
        raise InputError("--turn replaces --draws. Give one of them.")
    if turn is not None and setup.game is None:
        raise InputError("--turn needs a --game. Without one, give --hand and --draws.")
    unit, given = ("draws", draws) if turn is None else ("turn", turn)
    if sweeping.may_sweep(given):
        listed = sweeping.values(f"--{unit}", given)
        if not isinstance(given, str) or sweeping.split({unit: given})[1]:  # 1,000 is no list
            return unit, {(n,): n for n in (number(step, f"--{unit}") for step in listed)}
    return unit, {(): given}


def _sweep(events: Mapping[Key, str | None], parameters: object, amounts: _Amounts) -> OddsSweep:
    table = {} if parameters is None else values.table(parameters, "`parameters`")
    fixed, swept = sweeping.split(table)
    fixed = {name: sweeping.values(f"--set {name}", value)[0] for name, value in fixed.items()}
    size, hand, unit, steps = amounts
    swept_unit = None if () in steps else unit
    if swept_unit:
        sweeping.grid({**swept, f"--{unit}": range(len(steps))})
    settings = {key: fixed | dict(zip(swept, key, strict=True)) for key in sweeping.grid(swept)}

    def is_swept(*given: object) -> bool:
        return bool(swept) and not _words(*given).isdisjoint(map(normalize, swept))

    horizons = bool(swept_unit) or is_swept(*steps.values())
    varying = Varying(bool(swept) or len(events) > 1, horizons, is_swept(size), is_swept(hand))
    return OddsSweep(events, tuple(swept), settings, swept_unit, list(steps), varying)


def _table_options(
    setup: Setup, grid: OddsSweep, marginal: object, target: object, best: object
) -> TableOptions:
    options = TableOptions(
        setup.by,
        values.truth(marginal, "`marginal`"),
        None if target is None else target_of(target),
        None if best is None else number(best, "--best"),
    )
    if options.marginal and setup.by:
        raise InputError("--marginal needs an event, in place of --by.")
    if target is not None and (setup.by or options.marginal or not (grid.names or grid.unit)):
        raise InputError(
            "--target needs an event and a sweep, such as --turn 1..10 or --set n=1..4."
        )
    if best is not None and (setup.by or not (grid.columns or options.marginal)):
        raise InputError("--best needs an event and a sweep, such as --set n=0..20.")
    if options.best == 0:
        raise InputError("--best takes a number of rows from 1 up.")
    return options
