"""Words for a policy's table, taken from the question itself where they fit."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter, mul

from genfunc import rules
from genfunc.draws.advice import Vocabulary
from genfunc.draws.binding import drawn_format
from genfunc.draws.boxes import Feature
from genfunc.draws.dealing import Hand
from genfunc.draws.decks import Deck, Parameters
from genfunc.draws.options import Setup
from genfunc.draws.piles import Pile
from genfunc.draws.stages import HAND
from genfunc.errors import InputError, listening
from genfunc.model import Number
from genfunc.problem.types import Copies
from genfunc.rules.syntax import Node, quote, spell
from genfunc.text import normalize

_SELECTING = ("count", "distinct", "each", "only", "separate")
_MOST_JOINED = 8


def vocabulary(
    setup: Setup, deck: Deck, parameters: Parameters, piles: Sequence[Pile]
) -> Vocabulary:
    """A name for each pile, and the counts that a condition on a hand may use."""
    mentioned = _mentioned(setup, deck, parameters, piles)
    selectors = {
        text: frozenset(i for i, weight in enumerate(weights) if weight)
        for text, weights in mentioned.items()
        if not text.lower().startswith("sum(")
    }
    names = [_name(i, piles, deck, selectors) for i in range(len(piles))]
    read = [i for i, pile in enumerate(piles) if pile.read]
    idle = next((i for i, pile in enumerate(piles) if not pile.read), None)
    features = [
        Feature(_counted(text) if text in selectors else text, partial(_weighed, weights))
        for text, weights in mentioned.items()
    ]
    features += [Feature(_counted(names[i]), itemgetter(i)) for i in read]
    pieces = [i for i in read if len(piles[i].cards) == 1]
    if 2 < len(pieces) <= _MOST_JOINED:
        features.append(Feature(f"distinct({_either(names, pieces)})", partial(_present, pieces)))
    if idle is not None and 1 < len(read) <= _MOST_JOINED:
        weights = [int(i != idle) for i in range(len(piles))]
        features.append(Feature(f"count({_either(names, read)})", partial(_weighed, weights)))
    return Vocabulary(names, list({each.text: each for each in features}.values()), idle)


def _weighed(weights: Sequence[Number], hand: Hand) -> Number:
    total: Number = sum(map(mul, weights, hand))
    return total


def _present(piles: Sequence[int], hand: Hand) -> int:
    return sum(hand[pile] > 0 for pile in piles)


def _is_word(selector: str) -> bool:
    return rules.parse(selector).kind in ("word", "text")


def _counted(selector: str) -> str:
    return selector if _is_word(selector) else f"count({selector})"


def _grouped(selector: str) -> str:
    loose = rules.parse(selector).kind in ("and", "or", "implies")
    return f"({selector})" if loose and not rules.parse(selector).bracketed else selector


def _either(names: Sequence[str], piles: Sequence[int]) -> str:
    return " or ".join(_grouped(names[pile]) for pile in piles)


def _name(
    pile: int, piles: Sequence[Pile], deck: Deck, selectors: dict[str, frozenset[int]]
) -> str:
    """A selector of just this pile: one of the question's, a card's name, or several joined."""
    for text, picked in selectors.items():
        if picked == {pile}:
            return text
    cards = [_card(card, deck) for card in piles[pile].cards]
    if len(cards) == 1:
        return cards[0]
    every = frozenset(range(len(piles)))
    options = {_grouped(text): picked for text, picked in selectors.items() if pile in picked}
    options |= {f"not {_grouped(t)}": every - p for t, p in selectors.items() if pile not in p}
    parts, left = [], every
    while options and len(left) > 1:
        text = min(options, key=lambda text: len(options[text] & left))
        parts += [text] if options[text] & left != left else []
        left &= options.pop(text)
    if parts and len(left) == 1:
        return " and ".join(sorted(parts, key=lambda text: text.startswith("not ")))
    return _by_attribute(piles[pile].cards, deck) or " or ".join(cards)


def _card(card: int, deck: Deck) -> str:
    name = deck.cards[card].name
    if any(normalize(tag) == normalize(name) for each in deck.cards for tag in each.tags):
        return f"name = {quote(name)}"
    return quote(name) if normalize(name) in ("all", "size") else spell(name)


def _by_attribute(cards: Sequence[int], deck: Deck) -> str | None:
    """`cost = 2`, if just these cards have that whole number."""
    for key, value in deck.cards[cards[0]].attributes.items():
        if type(value) is int and key.isidentifier():
            alike = [i for i, card in enumerate(deck.cards) if card.attributes.get(key) == value]
            if [i for i in alike if deck.copies[i]] == list(cards):
                return f"{key} = {value}"
    return None


def _mentioned(
    setup: Setup, deck: Deck, parameters: Parameters, piles: Sequence[Pile]
) -> dict[str, list[Number]]:
    """The selectors and sums in the question that are constant on each pile, with those weights."""
    texts = [text for text in (setup.event, setup.keep) if text]
    spelt = [each[n.start : n.end] for each in texts for n in _atoms(rules.parse(each))]
    format, found = drawn_format(deck, parameters), {}
    for text in {normalize(text): text for text in [*spelt, *setup.bottom]}.values():
        quantity = text if text.lower().startswith("sum(") else f"count({text})"
        try:
            with listening(lambda remark: None):
                bound = rules.bind_stages(format, quantities=[rules.Question(quantity, HAND)])
        except InputError:
            continue  # a constant, such as a parameter: there is nothing to count
        if isinstance(copies := bound.quantities[0], Copies):
            of_card = {c: w for each, _, w in copies.weights for c, _, _ in bound.members[each]}
            weights = [{of_card.get(card, 0) for card in pile.cards} for pile in piles]
            if all(len(each) == 1 for each in weights) and len(set().union(*weights)) > 1:
                found[text] = [each.pop() for each in weights]
    return found


def _atoms(node: Node) -> Iterator[Node]:
    """The words, the whole selectors and the sums in a condition."""
    if node.kind in ("word", "text") or (node.kind == "call" and node.value == "sum"):
        yield node
    elif node.kind == "call" and node.value in _SELECTING:
        yield from node.children[: None if node.value == "separate" else 1]
    elif node.kind != "call" or node.value in ("after", "turn", "aside"):
        for child in node.children:
            yield from _atoms(child)
