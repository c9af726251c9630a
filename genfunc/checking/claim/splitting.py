"""Setting one card apart from its class, so that a slip can touch it alone."""

from dataclasses import replace
from typing import Any

from genfunc.problem import types as p


def split_off(problem: p.Problem, group: int) -> p.Problem:
    """The same problem, with one card left in a class and the others in a new last class."""
    new = len(problem.classes)

    def doubled(rows: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*rows, *((new, *row[1:]) for row in rows if row[0] == group))

    def quantity(part: p.Quantity) -> p.Quantity:
        match part:
            case p.Copies(rows) | p.Breaks(rows) | p.Largest(rows) | p.Cover(rows):
                return type(part)(doubled(rows))
            case p.GroupBreaks(groups):
                return p.GroupBreaks(tuple((doubled(cards), spans) for cards, spans in groups))
            case p.Linear(constant, terms):
                return p.Linear(constant, tuple((factor, quantity(q)) for factor, q in terms))
        return replace(part, quantity=quantity(part.quantity))

    def condition(part: p.Condition) -> p.Condition:
        match part:
            case p.Compare():
                return replace(part, quantity=quantity(part.quantity))
            case p.Separate(selections):
                return p.Separate(tuple(map(doubled, selections)))
            case p.Not(inner):
                return p.Not(condition(inner))
        return type(part)(tuple(map(condition, part.conditions)))

    card = problem.classes[group]
    classes = [*problem.classes, replace(card, kinds=card.kinds - 1)]
    classes[group] = replace(card, kinds=1)
    rules = tuple(p.Rule(rule.text, condition(rule.condition)) for rule in problem.rules)
    return replace(problem, classes=tuple(classes), rules=rules)
