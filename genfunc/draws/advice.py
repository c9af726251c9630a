"""Tables that help to build the deck: what to cut (`--marginal`), and the best rows (`--best`)."""

from collections.abc import Sequence
from fractions import Fraction

from genfunc import sweep
from genfunc.display import Row
from genfunc.draws.deck import IMPOSSIBLE
from genfunc.draws.question import Chances, Horizon, Question
from genfunc.errors import GenfuncError, InputError, silenced


def cuts(question: Question, horizon: Horizon) -> dict[str, Chances | GenfuncError]:
    """For each card, the answer with one copy of it made a blank; the cheapest cut first.

    The cards of one pile are alike to the question, so one of them answers for all. A cut that
    leaves no answer, as that of the last card which `--given` needs does, loses no other.
    """
    deck = question.deck
    held = deck.held or [0] * len(deck.cards)
    piles = [
        [card for card in pile.cards if card != deck.filler and deck.copies[card] > held[card]]
        for pile in question.bound.piles
    ]
    piles = [cards for cards in piles if cards]
    if not piles:
        raise InputError("--marginal has no card to cut: the deck lists none that is not in hand.")

    def with_cut(cards: Sequence[int]) -> Chances:
        with silenced():
            return question.about(deck.with_blank(cards[0])).answer(horizon)

    answers = zip(piles, sweep.run(with_cut, piles), strict=True)
    found = {card: answer for cards, answer in answers for card in cards}

    def rank(card: int) -> tuple[Fraction | int, int]:
        answer = found[card]
        return -answer.chances[()] if isinstance(answer, Chances) else 1, card

    return {deck.cards[card].name: found[card] for card in sorted(found, key=rank)}


def best_rows(rows: Sequence[Row], count: int) -> tuple[list[Row], str]:
    """The likeliest rows, best first, and a line that says what they were picked from.

    A row whose deck cannot exist is left out. One that failed otherwise stays, as it may be best.
    """
    answered = [row for row in rows if row.error is None]
    failed = [row for row in rows if row.error and not isinstance(row.error, IMPOSSIBLE)]
    ranked = sorted(answered, key=_chance, reverse=True)
    best = ranked[:count]
    line = f"The best {len(best):,} of {len(answered):,} rows."
    if tied := sum(_chance(row) == _chance(best[-1]) for row in ranked[count:]):
        line += f" {tied:,} more {'ties' if tied == 1 else 'tie'} with the last."
    if impossible := len(rows) - len(answered) - len(failed):
        line += f" Left out: {impossible:,} whose deck cannot exist."
    return [*best, *failed], line


def _chance(row: Row) -> Fraction:
    assert isinstance(row.values[0], Fraction), "a row's first measure is its chance"
    return row.values[0]
