"""Describe sets of hands in the rule language, for the "If" column of a policy's table.

`vocabulary` names the piles and lists the features that a player can count in a hand, in the
question's own words where they fit. `ConditionFinder` then joins thresholds on those features, as
in `Land >= 2 and Key >= 1`, adding the most telling one until no unwanted hand passes.

A set of hands is a bit mask over a list of hands, likeliest first. The search is greedy, and its
floats only rank candidates: a condition may not be the shortest, but it is always exact.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import log
from operator import itemgetter, mul
from typing import NamedTuple

from genfunc import rules
from genfunc.display.numbers import exact
from genfunc.draws.deck import DrawDeck, Parameters
from genfunc.draws.options import Setup
from genfunc.draws.piles import Hand, Pile
from genfunc.draws.texts import drawn_format, spelt_selector
from genfunc.draws.timeline import HAND
from genfunc.errors import InputError, silenced
from genfunc.model import Number
from genfunc.problem.types import Copies
from genfunc.rules.syntax import Node, quote, spell
from genfunc.text import normalize

_SELECTING = ("count", "distinct", "each", "only", "separate")
_MOST_JOINED = 8


class Feature(NamedTuple):
    """Something that a player can count in a hand, as the rule language spells it."""

    text: str
    of: Callable[[Hand], Number]


class HandVocabulary(NamedTuple):
    """The words with which a table can speak of a hand."""

    names: Sequence[str]
    """A selector for each pile."""
    features: Sequence[Feature]
    """Together they tell all hands apart."""
    unread: int | None
    """The pile that the question does not read."""


class _Threshold(NamedTuple):
    """A feature is at least, or at most, a value; and the hands where that is so."""

    feature: int
    least: bool
    value: Number
    hands: int


class HandCondition(NamedTuple):
    """A condition on a few features, and the hands where it holds."""

    text: str
    hands: int


class ConditionFinder:
    """Finds conditions that hold for many wanted hands and for no unwanted one."""

    def __init__(self, hands: Sequence[Hand], features: Sequence[Feature]) -> None:
        self._features = features
        self._all = (1 << len(hands)) - 1
        self._tests: list[_Threshold] = []
        for index, feature in enumerate(features):
            masks: dict[Number, int] = defaultdict(int)
            for number, hand in enumerate(hands):
                masks[feature.of(hand)] |= 1 << number
            for least in (True, False):
                within = self._all
                values = sorted(masks, reverse=not least)
                for before, value in pairwise(values):
                    within -= masks[before]
                    self._tests.append(_Threshold(index, least, value, within))

    def covering(self, wanted: int, unwanted: int) -> HandCondition:
        """A condition that holds for the likeliest wanted hand, and for no unwanted one."""
        seed = wanted & -wanted  # The lowest bit.
        usable = [test for test in self._tests if test.hands & seed]
        chosen: list[_Threshold] = []
        good, bad = wanted, unwanted
        while bad:
            usable = [test for test in usable if bad & ~test.hands]
            chosen.append(max(usable, key=lambda test: _gain(good, bad, test.hands)))
            good, bad = good & chosen[-1].hands, bad & chosen[-1].hands
        # Drop each test that later ones made needless, and loosen the others as far as is safe.
        for test in list(chosen):
            chosen.remove(test)
            if strays := self._meeting(chosen) & unwanted:
                alike = (b for b in self._tests if b[:2] == test[:2] and not b.hands & strays)
                chosen.append(next(alike))  # the loosest comes first
        return HandCondition(self._text(chosen), self._meeting(chosen))

    def _meeting(self, tests: Sequence[_Threshold]) -> int:
        hands = self._all
        for test in tests:
            hands &= test.hands
        return hands

    def _text(self, tests: Sequence[_Threshold]) -> str:
        parts = []
        for index in sorted({test.feature for test in tests}):
            name = self._features[index].text
            ends = {test.least: exact(test.value) for test in tests if test.feature == index}
            low, high = ends.get(True), ends.get(False)
            if low == high or (high == "0" and not name.lower().startswith("sum(")):
                parts.append(f"{name} = {high}")
            elif low is not None and high is not None:
                parts.append(f"{name} in {low}..{high}")
            else:
                parts.append(f"{name} >= {low}" if high is None else f"{name} <= {high}")
        return " and ".join(parts)


def _gain(good: int, bad: int, hands: int) -> float:
    """How well a test parts good hands from bad: the information gain of Quinlan's FOIL."""
    all_good, all_bad = good.bit_count(), bad.bit_count()
    still_good, still_bad = (good & hands).bit_count(), (bad & hands).bit_count()
    purity = still_good / (still_good + still_bad)
    return still_good * log(purity * (all_good + all_bad) / all_good)


def vocabulary(
    setup: Setup, deck: DrawDeck, parameters: Parameters, piles: Sequence[Pile]
) -> HandVocabulary:
    """A name for each pile, and the counts that a condition on a hand may use."""
    mentioned = _mentioned(setup, deck, parameters, piles)
    selectors = {
        text: frozenset(i for i, weight in enumerate(weights) if weight)
        for text, weights in mentioned.items()
        if not text.lower().startswith("sum(")
    }
    names = [_name(i, piles, deck, selectors) for i in range(len(piles))]
    read = [i for i, pile in enumerate(piles) if pile.read]
    unread = next((i for i, pile in enumerate(piles) if not pile.read), None)
    features = [
        Feature(_counted(text) if text in selectors else text, partial(_weighed, weights))
        for text, weights in mentioned.items()
    ]
    features += [Feature(_counted(names[i]), itemgetter(i)) for i in read]
    pieces = [i for i in read if len(piles[i].cards) == 1]
    if 2 < len(pieces) <= _MOST_JOINED:
        features.append(Feature(f"distinct({_either(names, pieces)})", partial(_present, pieces)))
    if unread is not None and 1 < len(read) <= _MOST_JOINED:
        weights = [int(i != unread) for i in range(len(piles))]
        features.append(Feature(f"count({_either(names, read)})", partial(_weighed, weights)))
    return HandVocabulary(names, list({each.text: each for each in features}.values()), unread)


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
    pile: int, piles: Sequence[Pile], deck: DrawDeck, selectors: dict[str, frozenset[int]]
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
        if options[text] & left != left:
            parts.append(text)
        left &= options.pop(text)
    if parts and len(left) == 1:
        return " and ".join(sorted(parts, key=lambda text: text.startswith("not ")))
    return _by_attribute(piles[pile].cards, deck) or " or ".join(cards)


def _card(card: int, deck: DrawDeck) -> str:
    name = deck.cards[card].name
    if any(normalize(tag) == normalize(name) for each in deck.cards for tag in each.tags):
        return f"name = {quote(name)}"
    return quote(name) if normalize(name) in ("all", "size") else spell(name)


def _by_attribute(cards: Sequence[int], deck: DrawDeck) -> str | None:
    """`cost = 2`, if just these cards have that whole number."""
    for key, value in deck.cards[cards[0]].attributes.items():
        if type(value) is int and key.isidentifier():
            alike = [i for i, card in enumerate(deck.cards) if card.attributes.get(key) == value]
            if [i for i in alike if deck.copies[i]] == list(cards):
                return f"{key} = {value}"
    return None


def _mentioned(
    setup: Setup, deck: DrawDeck, parameters: Parameters, piles: Sequence[Pile]
) -> dict[str, list[Number]]:
    """The selectors and sums in the question that are constant on each pile, with those weights."""
    texts = [text for text in (setup.event, setup.keep) if text]
    selectors = [clause.cards for clause in setup.clauses]
    selectors += [text for effect in setup.effects for text in effect.selectors]
    spelt = [each[n.start : n.end] for each in texts for n in _atoms(rules.parse(each))]
    format, found = drawn_format(setup, deck, parameters), {}
    for text in {
        normalize(text): text for text in [*spelt, *(spelt_selector(s, deck) for s in selectors)]
    }.values():
        quantity = text if text.lower().startswith("sum(") else f"count({text})"
        try:
            with silenced():
                bound = rules.compile_zoned(format, quantities=[rules.ZonedText(quantity, HAND)])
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
    elif node.kind != "call" or node.value in (
        "after",
        "turn",
        "aside",
        "holds",
        "least",
        "greatest",
        "most",
    ):
        for child in node.children:
            yield from _atoms(child)
