"""Bind a question to one deck: from its compiled texts and the deck's copies to piles."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from genfunc.draws.deck import DrawDeck, Parameters
from genfunc.draws.mulligans import Mulligans
from genfunc.draws.options import Setup
from genfunc.draws.piles import Pile, Piles
from genfunc.draws.sharing import SharedWork
from genfunc.draws.texts import Meanings, QuestionTexts, compile_texts
from genfunc.draws.timeline import is_monotone
from genfunc.errors import warn
from genfunc.problem.traversal import SomeTree
from genfunc.problem.types import TRUE
from genfunc.text import normalize


class BoundQuestion(NamedTuple):
    """A question over piles."""

    piles: Sequence[Pile]
    meanings: Meanings
    texts: QuestionTexts
    monotone: bool
    """Whether there is one `first`, and more cards cannot undo its condition."""


def bind(
    setup: Setup, plan: Mulligans, deck: DrawDeck, parameters: Parameters, shared: SharedWork
) -> BoundQuestion:
    """Restate every text over one set of piles."""
    texts = _compiled(setup, deck, parameters, shared)
    firsts = texts.meanings.firsts.values()
    has_left = any(view.beside for view in texts.views.written)
    monotone = len(firsts) == 1 and all(map(is_monotone, firsts)) and not has_left
    seeks_best = setup.kind is not None and setup.keep is None and plan.most != 0
    lists_hands = (
        plan.has_choices()
        or seeks_best
        or (bool(firsts) and not monotone)
        or (setup.replacement and bool(deck.held))
        or bool(setup.effects)
        or texts.subsets
        or shared.verifying
    )
    held = deck.held or [0] * len(deck.cards)
    piles = Piles(
        texts.members,
        deck.copies,
        held,
        texts.trees,
        apart=lists_hands,
        replacement=setup.replacement,
    )
    if deck.filler is not None and deck.filler in piles.tested and deck.copies[deck.filler] > 1:
        warn(
            f"`distinct` and `each` take the {deck.copies[deck.filler]:,} cards that fill --size "
            "as copies of one card. If they differ, list them."
        )

    def over_piles(tree: SomeTree) -> SomeTree:
        return tree if tree is TRUE else texts.views.with_left(piles.rewrite(tree), piles.piles)

    meanings = texts.meanings
    if has_left or not piles.are_the_classes:
        meanings = meanings.changed(over_piles, over_piles, piles.selected)
    return BoundQuestion(piles.piles, meanings, texts, monotone)


def _compiled(
    setup: Setup, deck: DrawDeck, parameters: Parameters, shared: SharedWork
) -> QuestionTexts:
    """The compiled texts. The keys have all that they depend on and that rows can change."""
    key = (setup.event, setup.keep, setup.effects, *((card.name, card.tags) for card in deck.cards))
    known = shared.texts.setdefault(key, {})

    def read_by(texts: QuestionTexts) -> Hashable:
        return tuple(value for name, value in parameters.items() if normalize(name) in texts.words)

    first = next(iter(known.values()), None)
    if first is not None and read_by(first) in known:
        return known[read_by(first)]
    texts = compile_texts(setup, deck, parameters)
    known[read_by(texts)] = texts
    return texts
