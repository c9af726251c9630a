"""The sentences under "Assumed:" that end every answer.

A chance depends on more than the user typed: the game's defaults, the cards that fill the deck, the
mulligan policy. These sentences state all of it, so that a misunderstanding can be seen. They
describe the deck, the game, the deal, the mulligans and the effects, in that order.
"""

from typing import NamedTuple

from genfunc.draws.deck import DrawDeck
from genfunc.draws.question import Chances, Horizon, Question
from genfunc.text import counted, listed

_MEANING = {
    "redraw": "shuffle the hand back and draw as many",
    "shrink": "shuffle the hand back and draw one fewer",
    "london": "draw as many again, and on keeping put a card on the bottom for each",
    "swap": "set cards aside, draw replacements, then shuffle the first ones back",
}


_SEEN = (
    "Cards count as seen, not as played: nothing limits how many are played a turn, or in what "
    "order. For a mana base, this overstates the chance."
)


class Varying(NamedTuple):
    """What differs between the rows of a table, and so is left for the rows to say."""

    decks: bool = False
    horizons: bool = False
    size: bool = False
    hand: bool = False


def assumptions(
    question: Question, horizon: Horizon, answer: Chances, varying: Varying
) -> tuple[str, ...]:
    """What an answer assumes."""
    setup = question.setup
    found = _deck(question.deck, varying)
    if setup.game is not None:
        game = setup.game
        going = "second" if setup.second else "first"
        seat = f", going {going}" if game.first != game.second else ""
        found.append(f"{game.name}{seat}. {game.description}".strip())
    deadlines = [view for view in question.views.written if view.window >= 0]
    if varying.decks and horizon == Horizon() and deadlines:
        varying = varying._replace(horizons=True)
    found.append(_deal(question, horizon, answer, varying))
    if setup.replacement:
        found.append("Each card is put back, and the deck shuffled, before the next is drawn.")
    found += _mulligans(question)
    if setup.effects:
        found += _effects(question, horizon)
    elif question.bound.texts.staged:
        found.append(_SEEN)
    if answer.last is not None:
        unit = "turn" if question.by_turn(horizon) else "draw"
        upto = "" if varying.horizons or varying.decks else f" up to {answer.last:,}"
        zero = ", and 0 is the hand" if unit == "draw" else ""
        found.append(f"first(...) counts {unit}s{upto}{zero}.")
        if horizon == Horizon() and (setup.given or question.meanings.by):
            draws = f"and {counted(answer.draws, 'draw')}" if answer.draws else "alone"
            found.append(f"What is not in first(...) or a deadline looks at the hand {draws}.")
    if setup.given is not None:
        found.append(f"Given: {setup.given}.")
    return tuple(found)


def _deck(deck: DrawDeck, varying: Varying) -> list[str]:
    size, varies = "each row's size" if varying.size else counted(deck.size, "card"), varying.decks
    if deck.filler is None:
        found = [f"A shuffled deck of {'the cards listed' if varies else size}."]
    else:
        found = [f"A shuffled deck, filled up to {size} with other cards."]
    parts = [f"{zone} ({counted(number, 'card')})" for zone, number in deck.left_out.items()]
    parts += [f"{heading} ({listed([*names])})" for heading, names in deck.picks.items() if names]
    if parts:
        found.append(f"Only the main deck is shuffled, without {listed(parts)}.")
    if deck.gone:
        found.append(
            f"Gone from it: {'the cards listed' if varies else counted(deck.gone, 'card')}."
        )
    return found


def _deal(question: Question, horizon: Horizon, answer: Chances, varying: Varying) -> str:
    varies = varying.horizons
    plan, seat, aside = question.plan, question.setup.seat, question.setup.aside
    parts = []
    if plan.held is not None:
        parts.append("a known hand" + ("" if varying.decks else f" of {plan.held:,}"))
    elif varying.hand:
        parts.append("each row's hand")
    elif plan.hand:
        parts.append(f"a hand of {plan.hand:,}")
    if aside:
        parts.append(f"{aside:,} set aside unseen")
    if varies and seat and horizon.turn is not None:
        first = counted(seat.first_turn_draws, "draw") if seat.first_turn_draws else "no draw"
        parts.append(f"{first} on turn 1 and {seat.draws:,} on each later turn")
    elif varies:
        parts.append(
            "draws up to the last deadline" if horizon.draws is None else "each row's draws"
        )
    elif answer.draws or answer.last is None:
        by = f" by turn {horizon.turn:,}" if horizon.turn is not None else ""
        parts.append(f"{counted(answer.draws, 'draw') if answer.draws else 'no draws'}{by}")
    else:
        parts.append("one draw after another")
    text = ", then ".join(parts)
    if not (plan.hand or varying.hand) and plan.held is None:
        text += ", with no opening hand"
    return f"{text[0].upper()}{text[1:]}."


def _mulligans(question: Question) -> list[str]:
    setup, plan = question.setup, question.plan
    if plan.kind is None or plan.most == 0:
        return ["No mulligan."] if plan.hand or plan.held else []
    most = "Unlimited mulligans" if plan.most is None else f"Up to {counted(plan.most, 'mulligan')}"
    free = f", {plan.free:,} free" if plan.free else ""
    taken = f", {plan.taken:,} taken already" if plan.taken else ""
    found = [f"{most} ({plan.kind}{free}{taken}): {_MEANING[plan.kind]}."]
    if plan.most == plan.taken:
        found.append("The known hand is kept.")
    elif setup.compulsory:
        found.append(f"By the game's rules, a hand is kept if: {setup.keep}.")
    elif setup.keep is None:
        found.append("The policy is the one that makes the event likeliest.")
    elif plan.kind == "swap":
        found.append(f"Cards kept: {setup.keep}.")
    else:
        last = " The last is always kept." if plan.most else ""
        found.append(f"A hand is kept if: {setup.keep}.{last}")
    reads_cards = setup.event or setup.given or setup.quantities
    if plan.kind == "london" and plan.has_choices() and reads_cards:
        serving = "those that serve the event best"
        ties = "at random" if setup.by or setup.given else serving
        among = f" Among equals: {ties}." if question.tied else ""
        order = "; then ".join(map(str, setup.clauses))
        found.append(
            f"To the bottom go: {order}.{among}" if order else f"To the bottom go {serving}."
        )
    return found


def _effects(question: Question, horizon: Horizon) -> list[str]:
    setup, views = question.setup, question.views.written
    by_turns = horizon.turn is not None or any(view.turn for view in views)
    when = "on each turn, after its draws" if by_turns else "as one turn, after all the draws"
    found = [f"Effect: {effect.text}." for effect in setup.effects]
    found.append(
        f"Effects are used {when}, so as to make the event likeliest. They cost nothing more, "
        "and a used card leaves the game."
    )
    if any(text.startswith("after") for text in views.values()):
        found.append(
            "after(K, ...) is judged right after the game's K-th draw, before any effect that "
            "follows it."
        )
    if setup.aside and any(step.verb == "search" for each in setup.effects for step in each.steps):
        found.append("A search shows the whole deck, and so which cards are set aside.")
    return found
