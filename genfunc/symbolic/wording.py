"""What a variable marks, and what a rule asks of the variables' powers, in words."""

from collections.abc import Iterable, Sequence, Set
from typing import assert_never

from genfunc.display.numbers import exact
from genfunc.model import Number
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet, other_copies
from genfunc.rules import parse
from genfunc.rules.syntax import Node, walk
from genfunc.symbolic.marks import MIRRORED, Mark, Marking, as_sum, in_lowest_terms
from genfunc.symbolic.notation import Notation
from genfunc.text import normalize

_SIGNS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_MOST_LISTED = 4


def listed(items: Iterable[str], most: int = _MOST_LISTED, joint: str = "; ") -> str:
    """The first few items, and how many more there are."""
    every = list(dict.fromkeys(items))
    more = f"{joint}{len(every) - most:,} more like these" if len(every) > most + 1 else ""
    return joint.join(every[:most] if more else every) + more


def _compared(rule: str) -> tuple[Node, ...]:
    tree = parse(rule)
    return tuple(tree.children) if tree.kind == "compare" else (tree,)


def counted(rule: str, constants: Set[str]) -> str:
    """The count that a rule compares with constants, as written there; empty for other rules."""

    def varies(node: Node) -> bool:
        name = normalize(rule[node.start : node.end]).split(".")[0]
        return node.kind in ("call", "text") or (node.kind == "word" and name not in constants)

    sides = [side for side in _compared(rule) if any(map(varies, walk(side)))]
    if len(sides) == 1 and (sides[0].kind in ("word", "text") or sides[0].value == "count"):
        return rule[sides[0].start : sides[0].end]
    return ""


def marked(mark: Mark, problem: p.Problem, written: str = "") -> str:
    """What adds 1 to a mark, which a rule may have `written` as a count."""

    def cards(group: int, zones: p.Zones) -> str:
        return problem.classes[group].label + _place(zones, problem)

    if mark.tests:
        tested: dict[IntSet, list[str]] = {}
        for group, zones, spans in mark.tests:
            tested.setdefault(other_copies(spans), []).append(cards(group, zones))
        return ", and ".join(
            f"each different card with {Notation().spans('copies', spans)} among {listed(names)}"
            for spans, names in tested.items()
        )
    piles: dict[tuple[int, int], p.Zones] = {}
    for group, zone, weight in mark.weights:
        piles[weight, group] = piles.get((weight, group), 0) | 1 << zone
    if {weight for weight, _ in piles} != {1}:
        parts = (f"{exact(weight)} for {cards(g, z)}" for (weight, g), z in sorted(piles.items()))
        return f"the points of each copy: {listed(parts)}"
    playable = {(1, group) for group, card in enumerate(problem.classes) if card.max != 0}
    if playable <= piles.keys() and len(places := set(piles.values())) == 1:
        return f"each copy of any card{_place(places.pop(), problem)}"
    if written:
        return f"each copy that counts toward `{written}`"
    return f"each copy of {listed(cards(group, zones) for (_, group), zones in piles.items())}"


def _place(zones: p.Zones, problem: p.Problem) -> str:
    names = [name for zone, name in enumerate(problem.zones) if zones >> zone & 1]
    return "" if len(names) == len(problem.zones) else f" in {' or '.join(names)}"


class Wording:
    """Conditions on the powers of the variables, each power named by a capital letter."""

    def __init__(self, marking: Marking, names: Sequence[str]) -> None:
        self.marking, self.names = marking, [name.upper() for name in names]

    def condition(self, condition: p.Condition, nested: bool = False) -> str:
        """The condition, in brackets if it is part of another and has parts itself."""
        match condition:
            case p.Compare():
                return self._comparison(condition)
            case p.AllOf(()) | p.AnyOf(()):
                return "always" if condition == p.TRUE else "never"
            case p.AllOf(parts) | p.AnyOf(parts):
                joint = " and " if isinstance(condition, p.AllOf) else " or "
                text = joint.join(self.condition(part, nested=True) for part in parts)
                return f"({text})" if nested else text
            case p.Not(inner):
                return f"not ({self.condition(inner)})"
            case p.Separate(selections):
                powers = self._powers(self.marking.condition(condition).marks)
                return f"{len(selections)} copies among {powers} can serve one selector each"
            case _:
                assert_never(condition)

    def _comparison(self, condition: p.Compare) -> str:
        quantity, sign, bound = condition.quantity, str(condition.operator), condition.bound
        if isinstance(quantity, p.GroupBreaks) and len(quantity.groups) == 1 and sign == "=":
            ((mark, spans),) = self.marking.groups(quantity)
            if bound == 0:
                return Notation().spans(self.names[mark], spans)
        constant, terms = self._terms(quantity)
        if len(terms) == 1 and terms[0][0] < 0:
            terms, sign = [(-terms[0][0], terms[0][1])], MIRRORED[sign]
            constant, bound = -constant, -bound
        return f"{_sum(0, terms)} {_SIGNS[sign]} {exact(bound - constant)}"

    def _terms(self, quantity: p.Quantity) -> tuple[Number, list[tuple[Number, str]]]:
        constant, weights, others = as_sum(quantity)
        terms = [(factor, self._atom(other)) for factor, other in others]
        if weights:
            factor, whole = in_lowest_terms(weights)
            terms.insert(0, (factor, self.names[self.marking.number(Mark(whole), 0)]))
        return constant, terms

    def _atom(self, quantity: p.Quantity) -> str:
        match quantity:
            case p.Breaks(tests):
                return self.names[self.marking.number(Mark(tests=tests), 0)]
            case p.GroupBreaks():
                tests_ = (
                    Notation().spans(self.names[mark], other_copies(spans))
                    for mark, spans in self.marking.groups(quantity)
                )
                return f"(how many hold of: {listed(tests_, 12)})"
            case p.Largest():
                steps = reversed(self.marking.steps(quantity))
                parts = (f"{exact(value)} if {self.names[mark]} ≥ 1" for value, mark in steps)
                return f"({', else '.join([*parts, '0'])})"
            case p.Cover():
                powers = self._powers(self.marking.quantity(quantity).marks)
                return f"(the fewest values that cover the cards present among {powers})"
            case p.Divided(inner, sign, divisor):
                text = _sum(*self._terms(inner))
                return f"({text if text.isalnum() else f'({text})'} {sign} {exact(divisor)})"
        raise AssertionError("as_sum leaves no sum behind")

    def _powers(self, marks: Iterable[int]) -> str:
        return ", ".join(self.names[mark] for mark in sorted(marks)) or "none"


def _sum(constant: Number, terms: list[tuple[Number, str]]) -> str:
    parts = [
        (factor, f"{exact(max(factor, -factor))} " * (abs(factor) != 1) + name)
        for factor, name in terms
    ]
    parts += [(constant, exact(max(constant, -constant)))] if constant or not parts else []
    text = "".join(f" {'−' if factor < 0 else '+'} {part}" for factor, part in parts)
    return text[3:] if text[1] == "+" else f"−{text[3:]}"
