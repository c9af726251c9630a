"""The options of a question about draws, checked against each other and filled in from the game.

`set_up` and `with_mulligans` take them as the user gave them, and make a `Setup`: what is asked,
the hand, and the mulligans. An option overrides the game's value, and options that contradict each
other are an error that names the fix. The deck, the draws and the parameters are not here, since a
sweep may change them from row to row.
"""

import re
from typing import NamedTuple

from genfunc import values
from genfunc.draws.games import Game, Seat, kind_of, load_game, whole
from genfunc.draws.mulligans import KINDS, MOST_MULLIGANS, Mulligans
from genfunc.draws.timeline import MOST_DRAWN
from genfunc.errors import InputError, LimitError, note, warn
from genfunc.text import listed, normalize
from genfunc.values import shown

_PIECE = r"""(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|“[^”]*”|‘[^’]*’|."""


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
    """None if nothing gives it."""
    aside: int
    replacement: bool
    kind: str | None = None
    """The kind of mulligan. It, `most` and `free` are as in `Mulligans`."""
    most: int | None = 0
    free: int = 0
    keep: str | None = None
    """None is the best policy, if there is a mulligan."""
    bottom: tuple[str, ...] = ()

    def plan(self, held: int | None) -> Mulligans:
        """The mulligans, given the size of any hand that is held already."""
        hand = self.hand if self.hand is not None else held or 0
        plan = Mulligans(hand, self.kind, self.most, self.free, held)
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


def number(given: object, what: str) -> int:
    """A whole number from 0 up, perhaps as typed."""
    if isinstance(given, str) and re.fullmatch(r"\s*-?[0-9]{1,3}([,_]?[0-9]{3}){0,30}\s*", given):
        given = int(re.sub("[,_]", "", given))
    return whole(given, what)


def set_up(
    event: object,
    by: object,
    given: object,
    game: object,
    second: object,
    hand: object,
    aside: object,
    with_replacement: object,
) -> Setup:
    """What is asked and what is dealt, with no mulligan yet."""
    for flag, name in ((second, "second"), (with_replacement, "with_replacement")):
        if not isinstance(flag, bool):
            raise InputError(f"`{name}` must be True or False, not {shown(flag)}.")
    found = None if game is None else load_game(game)
    if second and found is None:
        raise InputError("--second needs a --game. Without one, give --hand and --draws.")
    seat = found and (found.second if second else found.first)
    return Setup(
        event=_text(event, "The event"),
        by=() if by is None else values.words([by] if isinstance(by, str) else by, "--by"),
        given=_text(given, "--given"),
        game=found,
        second=bool(second),
        seat=seat,
        aside=(found.aside if found else 0) if aside is None else number(aside, "--aside"),
        hand=(seat and seat.hand) if hand is None else number(hand, "--hand"),
        replacement=bool(with_replacement),
    )


def _text(given: object, what: str) -> str | None:
    return None if given is None else values.word(given, what)


def _selectors(given: object) -> tuple[str, ...]:
    """The selectors of `--bottom`: a list, or text with commas outside brackets and quotes."""
    if not isinstance(given, str):
        return () if given is None else values.words(given, "--bottom")
    found, depth = [""], 0
    for piece in re.findall(_PIECE, given):
        depth += {"(": 1, ")": -1}.get(piece, 0)
        if piece == "," and depth <= 0:
            found.append("")
        else:
            found[-1] += piece
    return values.words(found, "--bottom")


def with_mulligans(
    setup: Setup, mulligan: object, mulligans: object, free: object, keep: object, bottom: object
) -> Setup:
    """The setup with its kind of mulligan, and as much of a policy as is stated."""
    setup = setup._replace(keep=_text(keep, "--keep"), bottom=_selectors(bottom))
    game = setup.game
    kind = (game and game.mulligan) if mulligan is None else kind_of(mulligan, "--mulligan")
    options = {"--keep": setup.keep, "--mulligans": mulligans, "--free": free}
    used = [name for name, given in options.items() if given is not None]
    used += ["--bottom"] if setup.bottom else []
    if kind is None and used:
        reason = f"{game.name} has no mulligan" if game else "no kind of mulligan is given"
        raise InputError(f"{used[0]}: {reason}. Add --mulligan {listed(KINDS, last='or')}.")
    own = game if game and game.mulligan == kind else None
    most = (own.mulligans if own else 1) if mulligans is None else _most(mulligans)
    costless = (own.free if own else 0) if free is None else number(free, "--free")
    if mulligan is None and setup.keep is None:
        if used:
            warn(f"{used[0]} does nothing: with a game, no mulligan is taken without --keep.")
        return setup._replace(bottom=())
    if most is None and kind != "redraw":
        raise InputError(f"Only a redraw can be unlimited. For {kind}, give --mulligans a number.")
    if (most or 0) > MOST_MULLIGANS:
        raise LimitError(f"--mulligans is past the limit of {MOST_MULLIGANS:,}.")
    if costless and kind not in ("london", "shrink"):
        raise InputError(f"--free is for london and shrink: a {kind} costs no card. Leave it out.")
    if setup.bottom and kind != "london":
        raise InputError(f"--bottom is for london: a {kind} puts no card there. Leave it out.")
    stated = None if setup.keep is None or normalize(setup.keep) == "best" else setup.keep
    if most is None and stated is None:
        note(
            "With unlimited mulligans, the best policy redraws until the hand could not be better."
        )
    return setup._replace(kind=kind, most=most, free=costless, keep=stated)


def _most(given: object) -> int | None:
    if isinstance(given, str) and normalize(given) == "unlimited":
        return None
    return number(given, "--mulligans, unless `unlimited`,")


def check_question(setup: Setup) -> None:
    """Refuse a question that cannot be asked of this deal and this policy."""
    if setup.event is None and not setup.by:
        raise InputError('Give an event, such as "Land >= 3", or --by QUANTITY for a distribution.')
    if setup.event is not None and setup.by:
        raise InputError(
            "--by stands in place of the event. Leave one out, or make the event a --given."
        )
    if setup.replacement and (setup.aside or setup.kind in ("london", "swap")):
        what = "--aside" if setup.aside else f"A {setup.kind} mulligan"
        fix = "Give --aside 0" if setup.aside else "Use redraw or shrink"
        raise InputError(f"{what} keeps cards out, but --with-replacement puts each back. {fix}.")
    option = "--by" if setup.by else "--given" if setup.given else None
    if option and setup.kind and setup.most != 0:
        if setup.keep is None:
            raise InputError(
                f"{option} needs an explicit policy, for `best` serves one event. "
                "Say which hands to keep with --keep."
            )
        if setup.kind == "london" and (setup.most or 0) > setup.free and not setup.bottom:
            raise InputError(
                f"{option} needs an explicit policy. Say which cards go to the bottom first, "
                'as in --bottom "not Land, Land"; --bottom all picks them at random.'
            )
