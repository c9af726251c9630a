"""Compile all the texts of a question together, so that they share one set of classes.

The event, `--given`, `--by`, `--keep`, `--bottom` and the effects are written in the rule language.
Each text looks at a view of its own (see `timeline`). A policy may read the number of mulligans
taken, so it is compiled once for each number that it tells apart. Nothing here depends on the
numbers of copies, so the rows of a table can share the result; `binding` goes on to piles.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import floor
from typing import NamedTuple

from genfunc import rules
from genfunc.draws.clauses import OTHERS, Clause
from genfunc.draws.deck import DrawDeck, Parameters
from genfunc.draws.effects.reading import BoundEffects
from genfunc.draws.lint import DEADLINES, CheckedText
from genfunc.draws.mulligans import StatedPolicy
from genfunc.draws.options import MULLIGANS, Setup, words_in
from genfunc.draws.picking import PileClause
from genfunc.draws.piles import counting, profiles
from genfunc.draws.timeline import END, HAND, MOVING
from genfunc.draws.views import Views
from genfunc.files.options import with_definitions
from genfunc.model import Cards, Format, Number, changed_format
from genfunc.problem.traversal import Tree
from genfunc.problem.types import TRUE, Condition, Quantity
from genfunc.rules.syntax import Node, spell, walk
from genfunc.text import normalize

_UNSETTLED_LEVELS = 100
"""How many of unlimited mulligans are followed, for a `--keep` that never stays the same."""
_BLANK = Format()
_OF_POLICY = "A policy sees only the hand as drawn, so it cannot use `{}`."
_OF_EFFECT = "An effect's `if` sees only the hand as it is, so it cannot use `{}`."


class Meanings(NamedTuple):
    """What the texts mean, over classes or over piles. Their zones are views."""

    event: Condition
    given: Condition
    by: tuple[Quantity, ...]
    firsts: Mapping[int, Condition]
    """The conditions of `first(...)`, by their place among the quantities of `--by`."""
    policy: StatedPolicy
    effects: BoundEffects

    def changed(
        self,
        condition: Callable[[Condition], Condition],
        quantity: Callable[[Quantity], Quantity],
        cards: Callable[[frozenset[int]], frozenset[int]],
    ) -> "Meanings":
        """The same, with a function applied to each condition, quantity and set of cards."""
        policy, effects = self.policy, self.effects
        clauses = [
            tuple(PileClause(cards(piles), leave, condition(test)) for piles, leave, test in level)
            for level in policy.clauses
        ]
        return Meanings(
            condition(self.event),
            condition(self.given),
            tuple(map(quantity, self.by)),
            {place: condition(each) for place, each in self.firsts.items()},
            StatedPolicy([*map(condition, policy.keeps)], policy.settled, clauses),
            BoundEffects(
                effects.effects,
                {text: cards(each) for text, each in effects.piles.items()},
                {text: condition(each) for text, each in effects.conditions.items()},
            ),
        )


class QuestionTexts(NamedTuple):
    """The compiled texts, and the classes that they speak of."""

    meanings: Meanings
    members: Sequence[Sequence[int]]
    """The cards of each class."""
    trees: Sequence[Tree]
    """All that reads the classes."""
    views: Views
    subsets: bool
    """Whether there is a `most`."""
    staged: bool
    """Whether there is a deadline beside another, or beside `separate`, as in a curve of costs."""
    words: frozenset[str]
    """The normalized words, any of which may be a parameter."""


def drawn_format(setup: Setup, deck: DrawDeck, parameters: Parameters) -> Format:
    """The deck's cards as a format for the rule language to read."""
    base = Format(parameters=parameters) if parameters else _BLANK
    base = with_definitions(base, setup.define) if setup.define else base
    return changed_format(base, cards=Cards(deck.cards))


def spelt_selector(text: str, deck: DrawDeck) -> str:
    """A selector that is one whole name needs no quotes, as in `Pot of Plenty: draw 2`."""
    words = (word for card in deck.cards for word in (card.name, *card.tags))
    return spell(text) if normalize(text) in map(normalize, words) else text


class _Gathering:
    """The texts that are to be compiled, each checked as it is added."""

    def __init__(self, setup: Setup, deck: DrawDeck, parameters: Parameters) -> None:
        self._deck, self.format = deck, drawn_format(setup, deck, parameters)
        self.conditions: list[rules.ZonedText] = []
        self.quantities: list[rules.ZonedText] = []
        self.selectors: list[rules.ZonedText] = []
        self.checked: dict[tuple[str, str, bool], CheckedText] = {}

    def add(self, kind: list[rules.ZonedText], text: rules.ZonedText) -> CheckedText:
        """Add a text to one of the three lists."""
        key = (text.text, text.place, kind is self.selectors)
        if key not in self.checked:
            checked = self.checked[key] = CheckedText(self.format, text.text, text.place)
            checked.refuse(["first"], '`first` stands only alone, as in --by "first(Land >= 3)".')
            checked.check_before_compiling(self._deck.pool)
            if kind is self.selectors:
                checked.check_selector()
        checked = self.checked[key]
        kind.append(text._replace(text=checked.text))
        return checked

    def add_policy(self, kind: list[rules.ZonedText], text: str, place: str, taken: int) -> None:
        """Add a part of the policy, as it reads after so many mulligans."""
        zoned = rules.ZonedText(text, HAND, {"mulligans": taken}, place)
        self.add(kind, zoned).refuse(DEADLINES, _OF_POLICY)

    def add_by(self, text: str) -> bool:
        """Add a quantity, or else the condition of a `first(COND)`. Returns whether it is that."""
        whole = CheckedText(self.format, text, "--by")
        if whole.tree.kind != "call" or whole.tree.value != "first":
            self.add(self.quantities, rules.ZonedText(text, END, place="--by"))
            return False
        if len(whole.tree.children) != 1:
            raise whole.error("`first` takes one condition.")
        (inner,) = whole.tree.children
        whole.refuse(
            (*DEADLINES, "first"), "`first` moves the deadline, so it cannot hold `{}`.", inner
        )
        self.add(self.conditions, rules.ZonedText(whole.part(inner), MOVING, place="--by"))
        return True


def compile_texts(setup: Setup, deck: DrawDeck, parameters: Parameters) -> QuestionTexts:
    """Compile every text. Each of the three lists is read back in the order in which it is made."""
    texts = _Gathering(setup, deck, parameters)
    for text, place in ((setup.event, "the event"), (setup.given, "--given")):
        if text is not None:
            texts.add(texts.conditions, rules.ZonedText(text, END, place=place))
    firsts = [place for place, text in enumerate(setup.quantities) if texts.add_by(text)]
    keeps, settled, clause_levels = _add_policy(texts, setup, deck)
    effect_selectors = {text: each.place for each in setup.effects for text in each.selectors}
    for text, place in effect_selectors.items():
        texts.add(texts.selectors, rules.ZonedText(spelt_selector(text, deck), HAND, place=place))
    tests = {each.condition: each.place for each in setup.effects if each.condition}
    for text, place in tests.items():
        zoned = rules.ZonedText(spelt_selector(text, deck), HAND, place=place)
        texts.add(texts.conditions, zoned).refuse((*DEADLINES, "left"), _OF_EFFECT)

    views = Views(setup)
    compiled = rules.compile_zoned(
        texts.format, texts.conditions, texts.quantities, texts.selectors, looks=views
    )
    for (_, _, is_selector), checked in texts.checked.items():
        checked.check_words(is_selector, deck.pool)

    every = frozenset(range(len(compiled.members)))
    sets = [frozenset(each for each, _ in selection) for selection in compiled.selections]
    trees: list[Tree] = [*compiled.conditions, *compiled.quantities]
    named = (cards for cards in sets if cards != every)
    others = every.difference(profiles(trees)[0], *named) if setup.clauses else frozenset()
    conditions, selected = iter(compiled.conditions), iter(sets)
    meanings = Meanings(
        TRUE if setup.event is None else next(conditions),
        TRUE if setup.given is None else next(conditions),
        compiled.quantities,
        {place: next(conditions) for place in firsts},
        StatedPolicy(
            [next(conditions) for _ in range(keeps)],
            settled,
            [
                tuple(_read_back(setup.clauses, deck, others, selected, conditions))
                for _ in range(clause_levels)
            ],
        ),
        BoundEffects(
            setup.effects,
            {text: next(selected) for text in effect_selectors},
            {text: next(conditions) for text in tests},
        ),
    )
    nodes = [node for each in texts.checked.values() for node in each.nodes]
    calls = [node.value for node in nodes if node.kind == "call"]
    words = (node.value for node in nodes if node.kind == "word")
    deadlines = calls.count("turn") + calls.count("after")
    return QuestionTexts(
        meanings,
        [[card for card, _, _ in members] for members in compiled.members],
        [*trees, *map(counting, compiled.selections)],
        views,
        "most" in calls,
        deadlines > 1 or (deadlines > 0 and "separate" in calls),
        frozenset(words_in(" ".join(words)) if parameters else ()),
    )


def _add_policy(texts: _Gathering, setup: Setup, deck: DrawDeck) -> tuple[int, bool, int]:
    """Add `--keep` and then the clauses, once for each number of mulligans that they tell apart.

    Returns how often `--keep` was added, whether it has settled, and how often the clauses were.
    """
    keeps, settled, most = 0, True, _UNSETTLED_LEVELS if setup.most is None else setup.most
    if setup.keep is not None and setup.kind != "swap":
        settles = _settles_at(texts.format, setup.keep, "--keep")
        keeps = max(most if settles is None else min(settles + 1, most), 1)
        settled = setup.most is not None or (settles is not None and settles < keeps)
        for taken in range(keeps):
            texts.add_policy(texts.conditions, setup.keep, "--keep", taken)
    place = "--keep (for a swap, a selector of cards)" if setup.kind == "swap" else "--bottom"
    parts = []
    for clause in setup.clauses:
        if not _means_others(clause, deck):
            parts.append((texts.selectors, spelt_selector(clause.cards, deck)))
        if clause.condition is not None:
            parts.append((texts.conditions, clause.condition))
    settling = [_settles_at(texts.format, text, place) for _, text in parts]
    levels = 1 + min(max((most if each is None else each for each in settling), default=0), most)
    for taken in range(levels):
        for kind, text in parts:
            texts.add_policy(kind, text, place, taken)
    return keeps, settled, levels


def _read_back(
    clauses: Sequence[Clause],
    deck: DrawDeck,
    others: frozenset[int],
    selected: Iterator[frozenset[int]],
    conditions: Iterator[Condition],
) -> Iterator[PileClause]:
    for clause in clauses:
        cards = others if _means_others(clause, deck) else next(selected)
        yield PileClause(
            cards, clause.leave, TRUE if clause.condition is None else next(conditions)
        )


def _means_others(clause: Clause, deck: DrawDeck) -> bool:
    """`other cards`, or `other`, unless the deck has a card or a tag of that name."""
    text = normalize(clause.cards)
    words = (normalize(word) for card in deck.cards for word in (card.name, *card.tags))
    return text in (OTHERS, "other") and text not in words


def _settles_at(format: Format, text: str, place: str) -> int | None:
    """A number of mulligans from which a text stays the same: 2 for `mulligans <= 1`.

    It is one more than the largest constant that `mulligans` is compared with, and None if the
    text reads `mulligans` in any other way.
    """
    if not format.define and MULLIGANS not in normalize(text):
        return 0
    tree = CheckedText(format, text, place).tree
    numbers = {
        normalize(name): n for name, n in format.parameters.items() if not isinstance(n, str)
    }

    def reads(node: Node) -> bool:
        return node.kind == "word" and node.value == "mulligans"

    def ends(node: Node) -> list[Number | None]:
        if node.kind in ("range", "list"):
            return [end for child in node.children for end in ends(child)]
        if node.kind == "number":
            return [node.number]
        return [numbers.get(node.value) if node.kind == "word" else None]

    unexplained, bounds = sum(map(reads, walk(tree))), []
    for node in walk(tree) if unexplained else ():
        if node.kind == "compare" and any(map(reads, node.children)):
            unexplained -= sum(map(reads, node.children))
            bounds += [end for child in node.children if not reads(child) for end in ends(child)]
    if unexplained or None in bounds:
        return None
    return max([0, *(floor(bound) + 1 for bound in bounds if bound is not None)])
