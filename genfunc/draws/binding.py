"""Compile the texts of a question into conditions and quantities over one deck's piles.

The event, `--given`, `--by`, `--keep` and `--bottom` are all written in the rule language. They
are compiled together, so that they share one set of piles. Each text looks at a view of its own
(see `timeline`), and each deadline, such as `after(2, ...)`, adds one more. `--keep` may read the
number of mulligans taken, so it is compiled once for each number that it tells apart.

The checks here catch what would otherwise give a believable wrong chance: a mistyped card, a
parameter that hides a card, or a policy that looks at undrawn cards.
"""

from collections.abc import Mapping, Sequence
from math import floor
from typing import NamedTuple

from genfunc import rules
from genfunc.draws.deck import DrawDeck, Parameters
from genfunc.draws.mulligans import Mulligans
from genfunc.draws.options import Setup
from genfunc.draws.piles import Pile, Piles, counting
from genfunc.draws.timeline import ASIDE, END, HAND, MOST_DRAWN, MOVING, is_monotone
from genfunc.errors import InputError, warn
from genfunc.model import Cards, Format, Number, changed_format
from genfunc.problem.traversal import Tree
from genfunc.problem.types import TRUE, Condition, Quantity
from genfunc.rules.syntax import Node, pointing, walk
from genfunc.rules.words import suggestion
from genfunc.text import normalize
from genfunc.values import shown

_DEADLINES = ("after", "turn", "aside")
_UNSETTLED_LEVELS = 100
"""How many of unlimited mulligans are followed, for a `--keep` that never stays the same."""
_BLANK = Format()


class BoundQuestion(NamedTuple):
    """A question over piles. Its zones are views."""

    piles: Sequence[Pile]
    event: Condition
    given: Condition
    by: tuple[Quantity, ...]
    firsts: Mapping[int, Condition]
    """The conditions of `first(...)`, by their place among all of `--by`."""
    monotone: bool
    """Whether there is one `first`, and more cards cannot undo its condition."""
    keeps: tuple[Condition, ...]
    """By mulligans taken."""
    settled: bool
    """Whether the last of `keeps` holds for any further number of mulligans too."""
    selections: tuple[frozenset[int], ...]
    """The piles that a swap keeps, by mulligans taken; or those of each `--bottom` selector."""
    deadlines: Mapping[int, str]
    """The window of each view after the first three, and how it was written."""


class _Deadlines:
    """Gives each different deadline a view of its own."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.windows: dict[int, str] = {}

    def __call__(self, name: str, constant: Number | None, view: int) -> int:
        if name == "left":
            raise InputError("left(...) cannot be asked here.")
        window = self._window(name, constant)
        self.windows.setdefault(window, f"{name}({shown(constant)}, ...)")
        return MOVING << (1 + list(self.windows).index(window))

    def _window(self, name: str, constant: Number | None) -> int:
        seat = self._setup.seat
        if constant is None:
            if not self._setup.aside:
                raise InputError("No cards are set aside. Say how many with --aside N.")
            return ASIDE
        if constant < 0 or constant != floor(constant):
            raise InputError(f"`{name}` takes a whole number from 0 up, not {shown(constant)}.")
        if constant > MOST_DRAWN:
            raise InputError(f"`{name}` looks past the limit of {MOST_DRAWN:,} draws.")
        if name == "after":
            return floor(constant)
        if seat is None:
            raise InputError("`turn` needs a --game. Without one, count draws: after(K, ...).")
        return seat.draws_by(floor(constant))


def drawn_format(deck: DrawDeck, parameters: Parameters) -> Format:
    """The deck's cards as a format for the rule language to read."""
    base = Format(parameters=parameters) if parameters else _BLANK
    return changed_format(base, cards=Cards(deck.cards))


def bind(setup: Setup, plan: Mulligans, deck: DrawDeck, parameters: Parameters) -> BoundQuestion:
    """Bind every text over one set of piles."""
    asked = [
        rules.ZonedText(text, END, place=place)
        for text, place in ((setup.event, "the event"), (setup.given, "--given"))
        if text is not None
    ]
    firsts = {i: first for i, text in enumerate(setup.by) if (first := _first(text)) is not None}
    by = [rules.ZonedText(t, END, place="--by") for i, t in enumerate(setup.by) if i not in firsts]
    keeps, settled = _keeps(setup, parameters)
    selectors = [rules.ZonedText(text, HAND, place="--bottom") for text in setup.bottom]
    if setup.kind == "swap":
        selectors, keeps = keeps, []
    for each in (*keeps[:1], *selectors):
        _refuse(each, _DEADLINES, "A policy sees only the hand as drawn, so it cannot use `{}`.")
    for each in (*asked, *by, *keeps[:1], *selectors):
        _refuse(each, ["first"], '`first` stands only alone, as in --by "first(Land >= 3)".')
    texts = [*asked, *firsts.values(), *by, *keeps[:1], *selectors]
    _check_parameters(texts, deck, parameters)
    for each in texts:
        _check_names(each, deck, parameters)
    deadlines = _Deadlines(setup)
    compiled = rules.compile_zoned(
        drawn_format(deck, parameters),
        [*asked, *firsts.values(), *keeps],
        by,
        selectors,
        looks=deadlines,
    )
    moving = compiled.conditions[len(asked) : len(asked) + len(firsts)]
    seeks_best = setup.kind is not None and setup.keep is None and plan.most != 0
    chooses = plan.has_choices() or seeks_best
    monotone = len(moving) == 1 and is_monotone(moving[0]) and not chooses
    selected = map(counting, compiled.selections)
    trees: list[Tree] = [*compiled.conditions, *compiled.quantities, *selected]
    piles = Piles(
        [[card for card, _, _ in members] for members in compiled.members],
        deck.copies,
        deck.held or [0] * len(deck.cards),
        trees,
        apart=chooses or (bool(firsts) and not monotone) or (setup.replacement and bool(deck.held)),
        replacement=setup.replacement,
    )
    if deck.filler is not None and deck.filler in piles.tested and deck.copies[deck.filler] > 1:
        warn(
            f"`distinct` and `each` take the {deck.copies[deck.filler]:,} cards that fill --size "
            "as copies of one card. If they differ, list them."
        )
    conditions = map(piles.rewrite, compiled.conditions)
    return BoundQuestion(
        piles.piles,
        TRUE if setup.event is None else next(conditions),
        TRUE if setup.given is None else next(conditions),
        tuple(map(piles.rewrite, compiled.quantities)),
        {place: next(conditions) for place in firsts},
        monotone,
        tuple(conditions),
        settled,
        tuple(map(piles.selected, compiled.selections)),
        deadlines.windows,
    )


def _check_parameters(
    texts: Sequence[rules.ZonedText], deck: DrawDeck, parameters: Parameters
) -> None:
    """A parameter wins over a word, so one named like a card would hide it."""
    if parameters:
        words = {normalize(word): word for card in deck.cards for word in (card.name, *card.tags)}
        trees = (rules.parse(each.text, each.place) for each in texts)
        bare = {node.value for tree in trees for node in walk(tree) if node.kind == "word"}
        for name in parameters:
            if normalize(name) in words and normalize(name) in bare:
                raise InputError(
                    f"--set {name}: the deck has a card or tag {shown(words[normalize(name)])}, "
                    "and the event could mean either. Give the parameter another name."
                )


def _check_names(question: rules.ZonedText, deck: DrawDeck, parameters: Parameters) -> None:
    """`name = X` that picks no card is a mistyped card, which must not pass for a chance of 0."""
    text, place = question.text, question.place
    for node in walk(rules.parse(text, place)) if "name" in normalize(text) else ():
        if node.kind != "compare" or node.operators[0] not in ("=", "!=", "in", "not in"):
            continue
        left, right = node.children[:2]
        if (left.kind, left.value) == ("word", "name"):
            names = [card.name for card in deck.cards]
            known = {
                "word": {*map(normalize, (*names, *parameters))},
                "text": {*map(normalize, names)},
            }
            for item in right.children if right.kind == "list" else [right]:
                if item.kind in known and item.value not in known[item.kind]:
                    message = f"The deck has no card of this name.{suggestion(item.value, names)}"
                    raise InputError(pointing(message, text, place, item.start, item.end))


def _refuse(question: rules.ZonedText, names: Sequence[str], message: str) -> None:
    """Raise at a call of one of these functions."""
    text, place = question.text, question.place
    for node in walk(rules.parse(text, place)) if "(" in text else ():
        if node.kind == "call" and node.value in names:
            end = node.start + len(node.value)
            raise InputError(pointing(message.format(node.value), text, place, node.start, end))


def _first(text: str) -> rules.ZonedText | None:
    """The condition in `first(COND)`."""
    tree = rules.parse(text, "--by")
    if tree.kind != "call" or tree.value != "first":
        return None
    if len(tree.children) != 1:
        message = "`first` takes one condition."
        raise InputError(pointing(message, text, "--by", tree.start, tree.end))
    (condition,) = tree.children
    question = rules.ZonedText(text[condition.start : condition.end], MOVING, place="--by")
    _refuse(question, (*_DEADLINES, "first"), "`first` moves the deadline, so it cannot hold `{}`.")
    return question


def _keeps(setup: Setup, parameters: Parameters) -> tuple[list[rules.ZonedText], bool]:
    """`--keep` for each number of mulligans that it tells apart, and whether those are all."""
    if setup.keep is None:
        return [], True
    settles = _settles_at(rules.parse(setup.keep, "--keep"), parameters)
    enough = _UNSETTLED_LEVELS if setup.most is None else max(setup.most, 1)
    levels = enough if settles is None else min(settles + 1, enough)
    place = "--keep (for a swap, a selector of cards)" if setup.kind == "swap" else "--keep"
    keeps = [rules.ZonedText(setup.keep, HAND, {"mulligans": n}, place) for n in range(levels)]
    return keeps, setup.most is not None or (settles is not None and settles < levels)


def _settles_at(tree: Node, parameters: Parameters) -> int | None:
    """A number of mulligans from which a condition stays the same: 2 for `mulligans <= 1`.

    It is one more than the largest constant that `mulligans` is compared with, and None if the
    condition reads `mulligans` in any other way.
    """
    numbers = {normalize(name): n for name, n in parameters.items() if not isinstance(n, str)}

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
