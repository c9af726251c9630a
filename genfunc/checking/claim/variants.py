"""Problems as someone would have posed them who misread a cap, a minimum or a bound."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from genfunc.checking.claim.splitting import split_off
from genfunc.display.numbers import exact
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet, copies_between, intersection
from genfunc.symbolic.marks import demands

Change = Callable[[p.Problem], p.Problem]
CardChange = Callable[[p.CardClass], p.CardClass]
Apply = Callable[[CardChange, p.Problem], p.Problem]


class Variant(NamedTuple):
    """A slip, and what it makes of a problem."""

    kind: str
    text: str
    change: Change
    direction: int = 0
    """1 if it can only raise the count, -1 if it can only lower it."""


def with_own_caps(problem: p.Problem) -> p.Problem:
    """The same problem, with what `each` rules ask of every copy moved into `min` and `max`."""
    everywhere = (1 << len(problem.zones)) - 1
    spans: list[IntSet] = [copies_between(card.min, card.max) for card in problem.classes]
    kept: list[list[p.Condition]] = [[] for _ in problem.rules]
    for rule, condition in demands(problem):
        match condition:
            case p.Compare(p.Breaks(tests), "=", 0) if all(
                zones == everywhere and len(own) == 1 for _, zones, own in tests
            ):
                for group, _, own in tests:
                    spans[group] = intersection(spans[group], own)
            case _:
                kept[rule].append(condition)
    if not all(spans):
        return problem
    return replace(
        problem,
        classes=tuple(
            replace(card, min=int(own[0][0]), max=intervals.cap(own))
            for card, own in zip(problem.classes, spans, strict=True)
        ),
        rules=tuple(
            p.Rule(rule.text, p.AllOf(tuple(parts)))
            for rule, parts in zip(problem.rules, kept, strict=True)
        ),
    )


def _cards(
    change: CardChange, which: Callable[[p.CardClass], bool], problem: p.Problem
) -> p.Problem:
    """The problem with some classes changed. A card that is barred stays barred."""
    classes = (change(c) if c.max != 0 and which(c) else c for c in problem.classes)
    return replace(problem, classes=tuple(classes))


def uncapped(problem: p.Problem, least: int = 1) -> p.Problem:
    """The problem without the caps of `least` copies or more."""
    return _cards(_no_cap, lambda card: (card.max or 0) >= least, problem)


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


def _comparisons(
    change: Callable[[int, int, p.Compare], p.Condition], problem: p.Problem
) -> p.Problem:
    """The problem with each comparison changed; `change` gets its rule and its place in that."""

    def changed(condition: p.Condition, rule: int, places: Iterator[int]) -> p.Condition:
        match condition:
            case p.Compare():
                return change(rule, next(places), condition)
            case p.AllOf(parts) | p.AnyOf(parts):
                return type(condition)(tuple(changed(part, rule, places) for part in parts))
            case p.Not(inner):
                return p.Not(changed(inner, rule, places))
        return condition

    rules = (
        p.Rule(rule.text, changed(rule.condition, number, iter(range(10**9))))
        for number, rule in enumerate(problem.rules)
    )
    return replace(problem, rules=tuple(rules))


def _respanned(change: Callable[[IntSet], IntSet], condition: p.Compare) -> p.Compare:
    """An `each` with its spans changed; any other comparison as it is."""
    match condition:
        case p.Compare(p.Breaks(tests), "=", 0):
            return p.Compare(p.Breaks(tuple((g, z, change(s)) for g, z, s in tests)), "=", 0)
        case p.Compare(p.GroupBreaks(groups), "=", 0):
            return p.Compare(p.GroupBreaks(tuple((g, change(s)) for g, s in groups)), "=", 0)
    return condition


def _is_each(condition: p.Compare) -> bool:
    is_none = (condition.operator, condition.bound) == ("=", 0)
    return is_none and isinstance(condition.quantity, p.Breaks | p.GroupBreaks)


def _top_moved(step: int | None, spans: IntSet) -> IntSet:
    if len(spans) != 1 or not (cap := intervals.cap(spans)):
        return spans
    return copies_between(int(spans[0][0]), None if step is None else cap + step)


def _without_any_cap(problem: p.Problem) -> p.Problem:
    return _comparisons(
        lambda _, __, c: _respanned(partial(_top_moved, None), c), uncapped(problem)
    )


def _without_any_minimum(problem: p.Problem) -> p.Problem:
    def lowered(rule: int, place: int, condition: p.Compare) -> p.Condition:
        if isinstance(condition.quantity, p.Copies) and condition.operator in (">", ">="):
            return p.TRUE
        return _respanned(lambda s: ((0, s[0][1]),) if len(s) == 1 else s, condition)

    return _comparisons(lowered, _cards(_no_minimum, bool, problem))


def _bound_moved(rule: int, place: int | None, step: int, problem: p.Problem) -> p.Problem:
    """One bound of a rule moved, or with no place, the caps of its `each`."""

    def moved(number: int, at: int, condition: p.Compare) -> p.Condition:
        if number != rule or _is_each(condition) != (place is None) or place not in (None, at):
            return condition
        if place is None:
            return _respanned(partial(_top_moved, step), condition)
        return replace(condition, bound=condition.bound + step)

    return _comparisons(moved, problem)


def _by(step: int) -> str:
    return "one too high" if step > 0 else "one too low"


def broad(problems: Sequence[p.Problem]) -> Iterator[Variant]:
    """The slips that touch all cards at once."""
    kind = "caps-ignored"
    yield Variant(kind, "no card has a cap", uncapped, 1)
    yield Variant(kind, "only the caps of 1 are kept", partial(uncapped, least=2), 1)
    yield Variant(kind, "no card or group of cards has a cap", _without_any_cap)
    kind = "minimums-ignored"
    yield Variant(kind, "no card has a minimum", partial(_cards, _no_minimum, bool), 1)
    yield Variant(kind, "every minimum is left out, those in rules too", _without_any_minimum)
    yield Variant(
        kind,
        "the minimums are taken off the size but not off the caps",
        partial(_cards, lambda card: _cap_moved(card.min, card), bool),
        1,
    )
    for least, caps in ((1, "caps"), (2, "caps above 1")):
        both = partial(_neither, least)
        for kind in ("caps-ignored", "minimums-ignored"):
            if any(card.min for problem in problems for card in problem.classes) and any(
                (card.max or 0) >= least for problem in problems for card in problem.classes
            ):
                yield Variant(kind, f"both the minimums and the {caps} are left out", both, 1)
    yield from _moved_bounds(problems)
    for step in (1, -1):
        for least, caps in ((1, "every cap"), (2, "every cap above 1")):
            which = partial(_has_cap_from, least)
            change = partial(_cards, partial(_cap_moved, step), which)
            yield Variant("off-by-one", f"{caps} is {_by(step)}", change, step)
        change = partial(_cards, partial(_minimum_moved, step), lambda card: card.min > 0)
        yield Variant("off-by-one", f"every minimum is {_by(step)}", change, -step)
    change = partial(_cards, partial(_minimum_moved, 1), lambda card: card.min == 0)
    yield Variant("off-by-one", "every card must have a copy, where it may have none", change, -1)


def _neither(least: int, problem: p.Problem) -> p.Problem:
    return uncapped(_cards(_no_minimum, bool, problem), least)


def _has_cap_from(least: int, card: p.CardClass) -> bool:
    return (card.max or 0) >= least


def _moved_bounds(problems: Sequence[p.Problem]) -> Iterator[Variant]:
    bounds: dict[tuple[int, int | None], set[Fraction | int]] = {}

    def noted(rule: int, place: int, condition: p.Compare) -> p.Condition:
        bounds.setdefault((rule, None if _is_each(condition) else place), set()).add(
            condition.bound
        )
        return condition

    for problem in problems:
        _comparisons(noted, problem)
    for (rule, place), values in bounds.items():
        what = "a bound" if len(values) > 1 else f"the bound of {exact(min(values))}"
        what = f"{'the cap' if place is None else what} in `{problems[0].rules[rule].text}`"
        for step in (1, -1):
            change = partial(_bound_moved, rule, place, step)
            yield Variant("off-by-one", f"{what} is {_by(step)}", change)


def narrow(problems: Sequence[p.Problem]) -> Iterator[Variant]:
    """The slips that touch the cards of one cap, or of one class."""
    cards = [card for problem in problems for card in problem.classes if card.max != 0]
    for cap in sorted({card.max for card in cards if card.max}):
        yield from _on_caps(f"each cap of {exact(cap)}", _where(partial(_has_cap, cap)))
    for card in {each.label: each for each in cards}.values():
        apply = _where(partial(_is_named, card.label))
        yield from _on_limits(card, card.label, apply)
        for step in (1, -1):
            text = f"there is one card {'more' if step > 0 else 'fewer'} like {card.label}"
            yield Variant("off-by-one", text, partial(apply, partial(_kinds_moved, step)))
    for card in {each.label: each for each in cards if each.kinds > 1}.values():
        yield from _on_limits(card, f"one card among {card.label}", partial(_one_card, card.label))


def _where(which: Callable[[p.CardClass], bool]) -> Apply:
    return lambda change, problem: _cards(change, which, problem)


def _has_cap(cap: int, card: p.CardClass) -> bool:
    return card.max == cap


def _is_named(label: str, card: p.CardClass) -> bool:
    return card.label == label


def _on_caps(what: str, apply: Apply) -> Iterator[Variant]:
    yield Variant("caps-ignored", f"{what} is left out", partial(apply, _no_cap), 1)
    for step in (1, -1):
        change = partial(apply, partial(_cap_moved, step))
        yield Variant("off-by-one", f"{what} is {_by(step)}", change, step)


def _on_limits(card: p.CardClass, name: str, apply: Apply) -> Iterator[Variant]:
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
            problem = split_off(problem, group) if card.kinds > 1 else problem
            classes = list(problem.classes)
            classes[group] = change(classes[group])
            return replace(problem, classes=tuple(classes))
    return problem
