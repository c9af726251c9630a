"""The options of a question about draws, checked against each other and filled in from the game.

`set_up` and `with_mulligans` take them as the user gave them, and make a `Setup`: what is asked,
the hand, and the mulligans. An option overrides the game's value, and options that contradict each
other are an error that names the fix. The deck, the draws and the parameters are not here, since a
sweep may change them from row to row.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from genfunc import values
from genfunc.draws.clauses import Clause, has_limit, read_clauses
from genfunc.draws.effects.reading import Effect
from genfunc.draws.games import Game, Seat, kind_of, load_game, whole
from genfunc.draws.mulligans import KINDS, MOST_MULLIGANS, Mulligans
from genfunc.draws.timeline import MOST_DRAWN
from genfunc.errors import InputError, LimitError, note, warn
from genfunc.text import listed, normalize

MULLIGANS = "mulligans"
"""What `--by` calls the number of mulligans taken."""


class Setup(NamedTuple):
    """How the cards are dealt, and what is asked about them."""

    event: str | None
    by: tuple[str, ...]
    given: str | None
    game: Game | None
    second: bool
    seat: Seat | None
    """What this player draws, if there is a game."""
    hand: int | None
    """The game's, until `--hand` replaces it. None if nothing gives it."""
    aside: int
    replacement: bool
    effects: tuple[Effect, ...]
    define: Mapping[str, object]
    kind: str | None = None
    """The kind of mulligan. It, `most`, `free` and `taken` are as in `Mulligans`."""
    most: int | None = 0
    free: int = 0
    taken: int | None = None
    keep: str | None = None
    """None is the best policy, if there is a mulligan."""
    clauses: tuple[Clause, ...] = ()
    """The cards that go to the bottom, or that a swap keeps."""
    compulsory: bool = False
    """Whether the game's own rule says which hands to keep."""

    @property
    def quantities(self) -> list[str]:
        """Those of `--by` that read cards."""
        return [text for text in self.by if normalize(text) != MULLIGANS]

    def written(self) -> str:
        """All of its texts, in which any word may be a parameter."""
        effects = [each.text for each in self.effects]
        texts = (
            self.event,
            self.given,
            self.keep,
            *self.by,
            *self.clauses,
            *effects,
            *self.define.values(),
        )
        return " ".join(str(text) for text in texts if text)

    def plan(self, held: int | None) -> Mulligans:
        """The mulligans, given the size of any hand that is held already."""
        hand = self.hand if self.hand is not None else held or 0
        plan = Mulligans(hand, self.kind, self.most, self.free, held, self.taken or 0)
        if held is not None and self.kind in ("shrink", "london"):
            self._check_held(held, plan)
        if self.most != 0 and not hand:
            raise InputError("A mulligan needs a hand. Give --hand N, or a --game.")
        if self.kind in ("shrink", "london") and (self.most or 0) - self.free > hand:
            raise InputError(
                f"{self.most:,} mulligans cost more cards than a hand of {hand:,} has. "
                f"Use --mulligans {hand + self.free} at most."
            )
        if hand + self.aside > MOST_DRAWN:
            raise LimitError(
                f"The hand and the cards set aside are past the limit of {MOST_DRAWN:,}."
            )
        return plan

    def _check_held(self, held: int, plan: Mulligans) -> None:
        """A known hand is short by a card for each mulligan that was paid for."""
        owed = max(plan.taken - self.free, 0)
        if self.taken is None:
            if held < plan.hand and self.most:
                next_size = plan.hand if self.free else plan.hand - 1
                warn(
                    f"--holding has {held:,} cards, but a hand has {plan.hand:,}. It is taken as "
                    f"the first hand, so a mulligan keeps {next_size:,} cards. If mulligans made "
                    f"it short, give --taken {plan.hand - held + self.free}."
                )
        elif owed and self.hand is None:
            raise InputError("--taken needs the size of a full hand. Give --hand N, or a --game.")
        elif held != plan.hand - owed and not (self.kind == "london" and held == plan.hand):
            drawn = f", or {plan.hand:,} as drawn" if self.kind == "london" and owed else ""
            warn(
                f"--holding has {held:,} cards, but with --taken {plan.taken} a hand has "
                f"{plan.hand - owed:,}{drawn}."
            )


def words_in(text: str) -> set[str]:
    """The words of a text, normalized."""
    return set(re.findall(r"[^\W\d]\w*", normalize(text)))


def number(given: object, what: str) -> int:
    """A whole number from 0 up, perhaps as typed."""
    if isinstance(given, str) and re.fullmatch(r"\s*-?[0-9]{1,3}([,_]?[0-9]{3}){0,30}\s*", given):
        given = int(re.sub("[,_]", "", given))
    return whole(given, what)


def set_up(
    event: str | None,
    by: object,
    given: object,
    game: object,
    second: object,
    aside: object,
    with_replacement: object,
    effects: tuple[Effect, ...],
    define: object,
) -> Setup:
    """What is asked and what is dealt, with no mulligan yet."""
    going_second = values.truth(second, "`second`")
    found = None if game is None else load_game(game)
    if second and found is None:
        raise InputError("--second needs a --game. Without one, give --hand and --draws.")
    seat = found and (found.second if second else found.first)
    return Setup(
        event=event,
        by=() if by is None else values.words([by] if isinstance(by, str) else by, "--by"),
        given=_text(given, "--given"),
        game=found,
        second=going_second,
        seat=seat,
        aside=(found.aside if found else 0) if aside is None else number(aside, "--aside"),
        hand=seat and seat.hand,
        replacement=values.truth(with_replacement, "`with_replacement`"),
        effects=effects,
        define={} if define is None else values.table(define, "`define`"),
    )


def _text(given: object, what: str) -> str | None:
    return None if given is None else values.word(given, what)


class MulliganOptions(NamedTuple):
    """The options about mulligans, as they were given."""

    mulligan: object
    mulligans: object
    free: object
    taken: object
    keep: object
    bottom: object

    def flags(self) -> list[str]:
        """Those that were given, and need a kind of mulligan."""
        names = ("keep", "mulligans", "free", "taken", "bottom")
        return [f"--{name}" for name in names if getattr(self, name) not in (None, (), [])]


def with_mulligans(setup: Setup, given: MulliganOptions, holding: bool) -> Setup:
    """The setup with its kind of mulligan, and as much of a policy as is stated."""
    game, keep = setup.game, _text(given.keep, "--keep")
    kind = (
        (game and game.mulligan)
        if given.mulligan is None
        else kind_of(given.mulligan, "--mulligan")
    )
    if kind is None and given.flags():
        reason = f"{game.name} has no mulligan" if game else "no kind of mulligan is given"
        raise InputError(
            f"{given.flags()[0]}: {reason}. Add --mulligan {listed(KINDS, last='or')}."
        )
    own = game if game and game.mulligan == kind else None
    setup = _with_numbers(setup._replace(kind=kind), given, own, holding)
    bottom = () if given.bottom is None else read_clauses(given.bottom, "--bottom")
    if given.mulligan is None and keep is None:
        if own and own.compulsory and not holding:
            setup = setup._replace(compulsory=setup.most != 0)
        else:
            idle = [flag for flag in given.flags() if not setup.taken or flag == "--mulligans"]
            if idle and idle != ["--taken"]:
                warn(f"{idle[0]} does nothing: with a game, no mulligan is taken without --keep.")
            if not setup.taken:
                return setup._replace(kind=None, most=0, free=0)
            setup = setup._replace(most=setup.taken)
    _check_kind(setup, bool(bottom))
    if keep is not None and normalize(keep) != "best":
        if kind != "swap" and has_limit(keep):
            raise InputError(
                f"--keep: `beyond` picks the cards of a swap, but a {kind} mulligan keeps or "
                'returns the whole hand. Give a condition such as "Land in 2..5", '
                "or --mulligan swap."
            )
        clauses = read_clauses(keep, "--keep") if kind == "swap" else bottom
        return setup._replace(keep=keep, clauses=clauses)
    if own and own.compulsory and not setup.compulsory and setup.most != (setup.taken or 0):
        warn(
            f"In {own.name} the rules say which hands are mulliganed, so no player may follow the "
            "best policy. Leave --keep and --mulligan out for the game's own rule."
        )
    if setup.most is None and not setup.compulsory:
        note(
            "With unlimited mulligans, the best policy redraws until the hand could not be better."
        )
    return setup._replace(clauses=bottom)


def _with_numbers(setup: Setup, given: MulliganOptions, own: Game | None, holding: bool) -> Setup:
    """How many mulligans there can be, how many are free, and how many are taken already."""
    taken = None if given.taken is None else number(given.taken, "--taken")
    if taken is not None and not holding:
        raise InputError("--taken needs --holding: the hand that those mulligans have left.")
    most = (own.mulligans if own else 1) if given.mulligans is None else _most(given.mulligans)
    if taken and most is not None:
        if given.mulligans is None:
            # A mulligan that costs cards has no limit of its own, so one more is weighed.
            most = max(most, taken + (setup.kind in ("london", "shrink")))
        elif taken > most:
            raise InputError(
                f"--mulligans counts those of --taken too. Give --mulligans {taken} or more."
            )
    free = (own.free if own else 0) if given.free is None else number(given.free, "--free")
    return setup._replace(most=most, free=free, taken=taken)


def _check_kind(setup: Setup, bottoms: bool) -> None:
    kind = setup.kind
    if setup.most is None and kind != "redraw":
        raise InputError(f"Only a redraw can be unlimited. For {kind}, give --mulligans a number.")
    if max(setup.most or 0, setup.taken or 0) > MOST_MULLIGANS:
        raise LimitError(f"--mulligans is past the limit of {MOST_MULLIGANS:,}.")
    if setup.free and kind not in ("london", "shrink"):
        raise InputError(f"--free is for london and shrink: a {kind} costs no card. Leave it out.")
    if bottoms and kind != "london":
        raise InputError(f"--bottom is for london: a {kind} puts no card there. Leave it out.")


def _most(given: object) -> int | None:
    if isinstance(given, str) and normalize(given) == "unlimited":
        return None
    return number(given, "--mulligans, unless `unlimited`,")


def check_question(setup: Setup) -> None:
    """Refuse a question that cannot be asked of this deal and this policy."""
    if setup.event is None and not setup.by:
        raise InputError('Give an event, such as "Land >= 3", or --by QUANTITY for a distribution.')
    option = "--by" if setup.by else "--given" if setup.given else None
    if setup.effects and option:
        raise InputError(
            f"{option} does not go with effects, for they are played to serve one event. "
            "Ask for the chance of an event, or of several."
        )
    if setup.event is not None and setup.by:
        raise InputError(
            "--by stands in place of the event. Leave one out, or make the event a --given."
        )
    if setup.replacement and (setup.aside or setup.kind in ("london", "swap")):
        what = "--aside" if setup.aside else f"A {setup.kind} mulligan"
        fix = "Give --aside 0" if setup.aside else "Use redraw or shrink"
        raise InputError(f"{what} keeps cards out, but --with-replacement puts each back. {fix}.")
    if setup.effects and setup.replacement:
        raise InputError(
            f"{setup.effects[0].place} could go on for ever: --with-replacement puts each card "
            "back, so it could be drawn and used again and again. Leave one of them out."
        )
    chooses = setup.most != (setup.taken or 0) and not setup.compulsory
    if option and chooses and setup.keep is None:
        raise InputError(
            f"{option} needs an explicit policy, for `best` serves one event. "
            "Say which hands to keep with --keep."
        )


def check_bottom(setup: Setup, plan: Mulligans) -> None:
    """Refuse to choose the bottom cards for a question that has no one event to serve."""
    option = "--by" if setup.quantities else "--given" if setup.given else None
    if option and plan.kind == "london" and plan.has_choices() and not setup.clauses:
        raise InputError(
            f"{option} needs an explicit policy. Say which cards go to the bottom first, "
            'as in --bottom "not Land, Land"; --bottom all picks them at random.'
        )
