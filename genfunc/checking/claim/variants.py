"""Problems as someone would have posed them who misread a cap, a minimum or a rule's bound.

A `Variant` is one such slip: its words, and a function that makes the same change to each of the
format's problems. `causes` counts the changed problems to see whether they give the claim.
`on_all_cards` lists the few broad slips, such as "every cap is one too high", and `on_some_cards`
the many that touch one class or one card.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import count
from typing import NamedTuple

from genfunc.display.numbers import exact
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet, copies_between, intersection
from genfunc.problem.traversal import remapped, subconditions, with_comparisons
from genfunc.symbolic.statistics import constraints

ProblemChange = Callable[[p.Problem], p.Problem]
CardChange = Callable[[p.CardClass], p.CardClass]
CardsChanger = Callable[[CardChange, p.Problem], p.Problem]
"""Makes a change to certain cards of a problem."""


class Variant(NamedTuple):
    """A slip, and what it makes of a problem."""

    kind: str
    text: str
    change: ProblemChange
    direction: int = 0
    """1 if it can only raise the count, -1 if it can only lower it."""


def with_own_caps(problem: p.Problem) -> p.Problem:
    """The same problem, with what `each` rules ask of every copy moved into `min` and `max`."""
    everywhere = (1 << len(problem.zones)) - 1
    allowed = [copies_between(card.min, card.max) for card in problem.classes]
    kept: list[list[p.Condition]] = [[] for _ in problem.rules]
    for rule, condition in constraints(problem):
        match condition:
            case p.Compare(p.Breaks(tests), "=", 0) if all(
                zones == everywhere and len(own) == 1 for _, zones, own in tests
            ):
                for group, _, own in tests:
                    allowed[group] = intersection(allowed[group], own)
            case _:
                kept[rule].append(condition)
    if not all(allowed):
        return problem
    return replace(
        problem,
        classes=tuple(
            replace(card, min=int(own[0][0]), max=intervals.cap(own))
            for card, own in zip(problem.classes, allowed, strict=True)
        ),
        rules=tuple(
            p.Rule(rule.text, p.AllOf(tuple(parts)))
            for rule, parts in zip(problem.rules, kept, strict=True)
        ),
    )


def split_off(problem: p.Problem, group: int) -> p.Problem:
    """The same problem, with one card left in a class and any others in a new last class."""
    card, new = problem.classes[group], len(problem.classes)
    if card.kinds == 1:
        return problem
    classes = [*problem.classes, replace(card, kinds=card.kinds - 1)]
    classes[group] = replace(card, kinds=1)
    rules = (
        p.Rule(text, remapped(condition, lambda old: (old, new) if old == group else (old,)))
        for text, condition in problem.rules
    )
    return replace(problem, classes=tuple(classes), rules=tuple(rules))


def _has_minimum(card: p.CardClass) -> bool:
    return card.min > 0


def _cards(
    change: CardChange, which: Callable[[p.CardClass], bool], problem: p.Problem
) -> p.Problem:
    """The problem with some classes changed. A card that is barred stays barred."""
    classes = (change(c) if c.max != 0 and which(c) else c for c in problem.classes)
    return replace(problem, classes=tuple(classes))


def uncapped(problem: p.Problem, least: int = 1) -> p.Problem:
    """The problem without the caps of `least` copies or more."""
    return _cards(_no_cap, partial(_has_cap_from, least), problem)


def _no_cap(card: p.CardClass) -> p.CardClass:
    return replace(card, max=None)


def _no_minimum(card: p.CardClass) -> p.CardClass:
    return replace(card, min=0)


def _cap_moved(step: int, card: p.CardClass) -> p.CardClass:
    return card if card.max is None else replace(card, max=card.max + step)


def _minimum_moved(step: int, card: p.CardClass) -> p.CardClass:
    return replace(card, min=max(card.min + step, 0))


def _kinds_moved(step: int, card: p.CardClass) -> p.CardClass:
    is_gone = card.kinds + step == 0
    return replace(card, min=0, max=0) if is_gone else replace(card, kinds=card.kinds + step)


def _comparisons(change: Callable[[p.Compare], p.Condition], problem: p.Problem) -> p.Problem:
    rules = (p.Rule(text, with_comparisons(condition, change)) for text, condition in problem.rules)
    return replace(problem, rules=tuple(rules))


def _each_changed(change: Callable[[IntSet], IntSet], condition: p.Compare) -> p.Compare:
    """An `each` with its allowed sets changed; any other comparison as it is."""
    match condition:
        case p.Compare(p.Breaks(tests), "=", 0):
            return p.Compare(p.Breaks(tuple((g, z, change(s)) for g, z, s in tests)), "=", 0)
        case p.Compare(p.GroupBreaks(groups), "=", 0):
            return p.Compare(p.GroupBreaks(tuple((g, change(s)) for g, s in groups)), "=", 0)
    return condition


def _is_each(condition: p.Compare) -> bool:
    is_none = (condition.operator, condition.bound) == ("=", 0)
    return is_none and isinstance(condition.quantity, p.Breaks | p.GroupBreaks)


def _top_moved(step: int | None, allowed: IntSet) -> IntSet:
    """An interval with its cap moved by `step`, or removed if that is None."""
    if len(allowed) != 1 or not (cap := intervals.cap(allowed)):
        return allowed
    return copies_between(int(allowed[0][0]), None if step is None else cap + step)


def _without_any_cap(problem: p.Problem) -> p.Problem:
    return _comparisons(lambda c: _each_changed(partial(_top_moved, None), c), uncapped(problem))


def _without_any_minimum(problem: p.Problem) -> p.Problem:
    def lowered(condition: p.Compare) -> p.Condition:
        if isinstance(condition.quantity, p.Copies) and condition.operator in (">", ">="):
            return p.TRUE
        return _each_changed(lambda s: ((0, s[0][1]),) if len(s) == 1 else s, condition)

    return _comparisons(lowered, _cards(_no_minimum, _has_minimum, problem))


def _bound_moved(rule: int, place: int | None, step: int, problem: p.Problem) -> p.Problem:
    """A rule's comparison at `place` with its bound moved or, with no place, its `each` caps."""
    places = count()

    def moved(condition: p.Compare) -> p.Condition:
        if place is None:
            return _each_changed(partial(_top_moved, step), condition)
        if next(places) == place and not _is_each(condition):
            return replace(condition, bound=condition.bound + step)
        return condition

    rules = list(problem.rules)
    rules[rule] = p.Rule(rules[rule].text, with_comparisons(rules[rule].condition, moved))
    return replace(problem, rules=tuple(rules))


def _by(step: int) -> str:
    return "one too high" if step > 0 else "one too low"


def on_all_cards(problems: Sequence[p.Problem]) -> Iterator[Variant]:
    """The slips that touch all cards at once."""
    kind = "caps-ignored"
    yield Variant(kind, "no card has a cap", uncapped, 1)
    yield Variant(kind, "only the caps of 1 are kept", partial(uncapped, least=2), 1)
    yield Variant(kind, "no card or group of cards has a cap", _without_any_cap)
    kind = "minimums-ignored"
    yield Variant(kind, "no card has a minimum", partial(_cards, _no_minimum, _has_minimum), 1)
    yield Variant(kind, "every minimum is left out, those in rules too", _without_any_minimum)
    change = partial(_cards, lambda card: _cap_moved(card.min, card), _has_minimum)
    yield Variant(kind, "the minimums are taken off the size but not off the caps", change, 1)
    cards = [card for problem in problems for card in problem.classes]
    for least, caps in ((1, "caps"), (2, "caps above 1")):
        if any(card.min for card in cards) and any(_has_cap_from(least, card) for card in cards):
            text = f"both the minimums and the {caps} are left out"
            for kind in ("caps-ignored", "minimums-ignored"):
                yield Variant(kind, text, partial(_neither, least), 1)
    yield from _moved_bounds(problems)
    for step in (1, -1):
        for least, caps in ((1, "every cap"), (2, "every cap above 1")):
            which = partial(_has_cap_from, least)
            change = partial(_cards, partial(_cap_moved, step), which)
            yield Variant("off-by-one", f"{caps} is {_by(step)}", change, step)
        change = partial(_cards, partial(_minimum_moved, step), _has_minimum)
        yield Variant("off-by-one", f"every minimum is {_by(step)}", change, -step)
    change = partial(_cards, partial(_minimum_moved, 1), lambda card: card.min == 0)
    yield Variant("off-by-one", "every card must have a copy, where it may have none", change, -1)


def _neither(least: int, problem: p.Problem) -> p.Problem:
    return uncapped(_cards(_no_minimum, _has_minimum, problem), least)


def _has_cap_from(least: int, card: p.CardClass) -> bool:
    return (card.max or 0) >= least


def _moved_bounds(problems: Sequence[p.Problem]) -> Iterator[Variant]:
    bounds: dict[tuple[int, int | None], set[Fraction | int]] = {}
    for problem in problems:
        for rule, (_, condition) in enumerate(problem.rules):
            comparisons = (each for each in subconditions(condition) if isinstance(each, p.Compare))
            for at, each in enumerate(comparisons):
                bounds.setdefault((rule, None if _is_each(each) else at), set()).add(each.bound)
    for (rule, place), values in bounds.items():
        what = "a bound" if len(values) > 1 else f"the bound of {exact(min(values))}"
        what = f"{'the cap' if place is None else what} in `{problems[0].rules[rule].text}`"
        for step in (1, -1):
            change = partial(_bound_moved, rule, place, step)
            yield Variant("off-by-one", f"{what} is {_by(step)}", change)


def on_some_cards(problems: Sequence[p.Problem]) -> Iterator[Variant]:
    """The slips that touch the cards of one cap, or of one class."""
    cards = [card for problem in problems for card in problem.classes if card.max != 0]
    for cap in sorted({card.max for card in cards if card.max}):
        yield from _on_caps(f"each cap of {exact(cap)}", _where("max", cap))
    for card in {each.label: each for each in cards}.values():
        apply = _where("label", card.label)
        yield from _on_limits(card, card.label, apply)
        for step in (1, -1):
            text = f"there is one card {'more' if step > 0 else 'fewer'} like {card.label}"
            yield Variant("off-by-one", text, partial(apply, partial(_kinds_moved, step)))
    for card in {each.label: each for each in cards if each.kinds > 1}.values():
        yield from _on_limits(card, f"one card among {card.label}", partial(_one_card, card.label))


def _where(field: str, value: object) -> CardsChanger:
    return lambda change, problem: _cards(change, lambda c: getattr(c, field) == value, problem)


def _on_caps(what: str, apply: CardsChanger) -> Iterator[Variant]:
    yield Variant("caps-ignored", f"{what} is left out", partial(apply, _no_cap), 1)
    for step in (1, -1):
        change = partial(apply, partial(_cap_moved, step))
        yield Variant("off-by-one", f"{what} is {_by(step)}", change, step)


def _on_limits(card: p.CardClass, name: str, apply: CardsChanger) -> Iterator[Variant]:
    """The slips in the cap and the minimum of the cards that `apply` changes."""
    if card.max:
        yield from _on_caps(f"the cap on {name}", apply)
    if card.min:
        what = f"the minimum of {name}"
        yield Variant("minimums-ignored", f"{what} is left out", partial(apply, _no_minimum), 1)
        for step in (1, -1):
            change = partial(apply, partial(_minimum_moved, step))
            yield Variant("off-by-one", f"{what} is {_by(step)}", change, -step)


def _one_card(label: str, change: CardChange, problem: p.Problem) -> p.Problem:
    """The problem with one card of a class changed."""
    for group, card in enumerate(problem.classes):
        if card.label == label and card.max != 0:
            problem = split_off(problem, group)
            classes = list(problem.classes)
            classes[group] = change(classes[group])
            return replace(problem, classes=tuple(classes))
    return problem
