"""One problem's generating function, and the words that say which of its coefficients count.

The function is a product with one factor for each class of cards, and one variable for each
statistic. With cards capped at 1, 2 and 2 under `size = 3`, it is (1 + x)(1 + x + x^2)^2, x marks
each copy of any card, and the requirement is X = 3: a capital letter is its variable's power.
`explanation` prints a `ClassProduct`, and `expressions` converts it to SymPy.
"""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from genfunc import engine, rules
from genfunc.display.numbers import exact
from genfunc.errors import UnboundedError
from genfunc.model import Format, pick_text
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet, other_copies
from genfunc.problem.traversal import bits
from genfunc.rules.ir import MIRRORED
from genfunc.rules.syntax import Node, walk
from genfunc.symbolic import statistics as st
from genfunc.symbolic.domains import CardDomain, card_domains, implied_caps
from genfunc.symbolic.notation import ClassFactor, Monomial, Notation, abridged
from genfunc.text import normalize
from genfunc.values import Number

PICK = "c"
"""With several products, this variable's power says which one a term belongs to."""
_LETTERS = "xyzuvwst"
_SIGNS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_LONGEST_EXPONENT = 10**99

_ClassCaps = list[tuple[int | None, ...]]
"""For each class, the most copies of one card in each zone. None is no limit."""


class PickedProblem(NamedTuple):
    """A problem, the number of picks that give it, and those picks in words."""

    problem: p.Problem
    weight: int
    picks: str


def problems_of(format: Format) -> list[PickedProblem]:
    """The different problems that the format's picks give."""
    return problems_among(rules.cases(format))


def problems_among(cases: list[rules.Case]) -> list[PickedProblem]:
    """The different problems of a format that has been compiled."""
    weights: Counter[p.Problem] = Counter()
    words: dict[p.Problem, str] = {}
    for case in cases:
        weights[case.problem] += case.weight
        picks = (f"{k} = {pick_text(v)}" for k, v in case.picks(0).items())
        words.setdefault(case.problem, ", ".join(picks))
    for problem, weight in weights.items():
        if weight != 1:
            words[problem] += f", or {Notation().number(weight - 1)} more like it"
    return [PickedProblem(problem, weight, words[problem]) for problem, weight in weights.items()]


class Requirement(NamedTuple):
    """What a rule asks of the powers of the variables."""

    text: str
    rule: str


class ClassProduct:
    """The generating function of one problem, for `weight` picks that all give that problem."""

    def __init__(self, picked: PickedProblem, format: Format) -> None:
        self.problem, self.weight, self.picks = picked
        problem, texts = picked.problem, [rule.text for rule in picked.problem.rules]
        domains, absorbed, remaining = card_domains(problem)
        self._statistics = statistics = st.Statistics(problem)
        self._conditions = [each.condition for each in remaining]
        self._tests = [statistics.condition(each) for each in self._conditions]
        caps, self.endless = _caps(problem, domains)
        """If the cards are not seen to be finite, why there is no count."""
        if problem.classes and not _marks_every_endless_copy(statistics.found, caps):
            everywhere = (1 << len(problem.zones)) - 1
            statistics.copies(((group, everywhere) for group in range(len(problem.classes))), None)
        self.names = _names(statistics.found)
        """Each statistic's variable. It is empty for one that only counts other statistics."""
        constants = {normalize(name) for name in (*format.parameters, *format.choices)}
        counted = [_counted(text, constants) for text in texts]
        wording = _Wording(statistics, self.names)
        asked, written = dict[int, list[str]](), dict[int, str]()
        for (rule, condition), test in zip(remaining, self._tests, strict=True):
            asked.setdefault(rule, []).append(wording.condition(condition))
            if len(test.reads) == 1 and counted[rule]:
                written.setdefault(min(test.reads), counted[rule])
        self.variables = {
            name: _meaning(statistics.found[index], problem, written.get(index, ""))
            for index, name in enumerate(self.names)
            if name
        }
        """What each variable marks."""
        self.requirements = [Requirement(", ".join(asked[rule]), texts[rule]) for rule in asked]
        self.folded = list(dict.fromkeys(texts[each.rule] for each in absorbed))
        """The rules that each card passes on its own, which the factors already obey."""
        self.idle = [t for at, t in enumerate(texts) if at not in asked and t not in self.folded]
        """The rules that ask nothing of the cards that are left in the factors."""
        self.is_cut = caps != [domain.most for domain in domains]
        """Whether some factor would be endless, and stops at what the rules can use."""
        self.factors = _factors(problem, domains, caps, statistics)
        ceilings = statistics.ceilings(self._conditions)
        self.ceilings = {self.names[index]: most for index, most in ceilings if self.names[index]}
        """For some variables, a power past which no term counts."""

    def keeps(self, powers: Mapping[str, int]) -> bool:
        """Whether the coefficient of the term with these powers of the variables is counted."""
        values = {index: powers.get(name, 0) for index, name in enumerate(self.names)}
        for index, statistic in enumerate(self._statistics.found):
            if statistic.groups:
                values[index] = st.violations(statistic.groups, values)
        return all(test.at(values) for test in self._tests)

    def single_term(self) -> Monomial | None:
        """The one term that counts, if each rule that remains fixes one variable's power."""
        fixed = [_fixed_power(condition, self._statistics) for condition in self._conditions]
        powers = {at: power for at, power in filter(None, fixed) if power < _LONGEST_EXPONENT}
        if powers and len(powers) == len(fixed) == len(self.variables) == len(self.requirements):
            return tuple(sorted(powers.items()))
        return None


def _fixed_power(condition: p.Condition, statistics: st.Statistics) -> tuple[int, int] | None:
    """The statistic and its value, if the condition is a plain equation such as X = 3."""
    match condition:
        case p.Compare(p.GroupBreaks([(cards, [(low, high)])]), "=", 0) if low == high:
            return statistics.copies(cards, 0), int(low)
        case p.Compare(quantity, "=", bound):
            match st.linear_form(quantity):
                case constant, weights, [] if weights:
                    factor, statistic = st.in_lowest_terms(weights)
                case constant, weights, [(factor, p.Breaks(tests))] if not weights:
                    statistic = st.Statistic(tests=tests)
                case _:
                    return None
            power = (bound - constant) * factor
            if abs(factor) == 1 and power.denominator == 1 and power >= 0:
                return statistics.index(statistic), int(power)
    return None


def _names(statistics: Sequence[st.Statistic]) -> list[str]:
    needed = sum(not each.groups for each in statistics)
    supply = iter(_LETTERS if needed <= len(_LETTERS) else (f"x{n + 1}" for n in range(needed)))
    return ["" if each.groups else next(supply) for each in statistics]


def _factors(
    problem: p.Problem, domains: list[CardDomain], caps: _ClassCaps, statistics: st.Statistics
) -> list[ClassFactor]:
    """A factor for each class, but for the classes that cannot be played and so give 1."""
    factors = []
    for group, adds in enumerate(statistics.contributions()):
        card = problem.classes[group]
        factor = ClassFactor(card.label, card.kinds, caps[group], domains[group].tests, tuple(adds))
        runs = None if factor.zones else factor.runs(1)
        if not runs or runs[0].first:
            factors.append(factor)
    return factors


def _caps(
    problem: p.Problem, domains: list[CardDomain]
) -> tuple[_ClassCaps, UnboundedError | None]:
    """Caps as written, else as the rules imply, else as the engine proves; and why it could not."""
    is_capped = all(None not in domain.most for domain in domains)
    implied = {} if is_capped else implied_caps(problem, domains)
    proven: Sequence[int | None] = [None] * len(domains)
    endless = None
    if not is_capped and len(implied) < len(domains) * len(problem.zones):
        try:
            proven = engine.copy_bounds(problem)
        except UnboundedError as error:
            endless = error
    caps = [
        tuple(
            implied.get((group, zone), proven[group]) if cap is None else cap
            for zone, cap in enumerate(domain.most)
        )
        for group, domain in enumerate(domains)
    ]
    return caps, endless


def _marks_every_endless_copy(statistics: Sequence[st.Statistic], caps: _ClassCaps) -> bool:
    """Whether there are variables, and each coefficient is finite, without one for the size."""
    marked = {(g, zone) for each in statistics if each.only_grows for g, zone, _ in each.weights}
    endless = {
        (g, z) for g, zones in enumerate(caps) for z, most in enumerate(zones) if most is None
    }
    return bool(statistics) and endless <= marked


def _counted(rule: str, constants: Set[str]) -> str:
    """The count that a rule compares with constants, such as `land` in `land >= 20`, or ""."""

    def varies(node: Node) -> bool:
        name = normalize(rule[node.start : node.end]).split(".")[0]
        return node.kind in ("call", "text") or (node.kind == "word" and name not in constants)

    tree = rules.parse(rule)
    compared = tree.children if tree.kind == "compare" else (tree,)
    sides = [side for side in compared if any(map(varies, walk(side)))]
    if len(sides) == 1 and (sides[0].kind in ("word", "text") or sides[0].value == "count"):
        return rule[sides[0].start : sides[0].end]
    return ""


def _meaning(statistic: st.Statistic, problem: p.Problem, written: str) -> str:
    """What a statistic's variable marks. `written` is how a rule names that count, if one does."""

    def place(zones: p.Zones) -> str:
        names = [problem.zones[zone] for zone in bits(zones)]
        return "" if len(names) == len(problem.zones) else f" in {' or '.join(names)}"

    def cards(group: int, zones: p.Zones) -> str:
        return problem.classes[group].label + place(zones)

    if statistic.tests:
        tested: dict[IntSet, list[str]] = {}
        for group, zones, allowed in statistic.tests:
            tested.setdefault(other_copies(allowed), []).append(cards(group, zones))
        return ", and ".join(
            f"each different card with {Notation().member('copies', bad)} among {abridged(names)}"
            for bad, names in tested.items()
        )
    zones_of: dict[tuple[int, int], p.Zones] = {}
    for group, zone, weight in statistic.weights:
        zones_of[weight, group] = zones_of.get((weight, group), 0) | 1 << zone
    if {weight for weight, _ in zones_of} != {1}:
        parts = (f"{exact(w)} for {cards(g, z)}" for (w, g), z in sorted(zones_of.items()))
        return f"the points of each copy: {abridged(parts)}"
    playable = {(1, group) for group, card in enumerate(problem.classes) if card.max != 0}
    if playable <= zones_of.keys() and len(places := set(zones_of.values())) == 1:
        return f"each copy of any card{place(places.pop())}"
    if written:
        return f"each copy that counts toward `{written}`"
    return f"each copy of {abridged(cards(group, z) for (_, group), z in zones_of.items())}"


class _Wording:
    """Writes conditions on the powers of the variables, each power named by a capital letter."""

    def __init__(self, statistics: st.Statistics, names: Sequence[str]) -> None:
        self.statistics, self.names = statistics, [name.upper() for name in names]

    def condition(self, condition: p.Condition, nested: bool = False) -> str:
        """The condition, in brackets if it is part of another and has parts itself."""
        match condition:
            case p.Compare(p.GroupBreaks([(cards, allowed)]), "=", 0):
                return Notation().member(self.names[self.statistics.copies(cards, 0)], allowed)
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
                powers = self._powers(self.statistics.condition(condition))
                return f"{len(selections)} copies among {powers} can serve one selector each"

    def _comparison(self, condition: p.Compare) -> str:
        sign, bound = str(condition.operator), condition.bound
        constant, terms = self._terms(condition.quantity)
        if len(terms) == 1 and terms[0][0] < 0:
            terms, sign = [(-terms[0][0], terms[0][1])], MIRRORED[sign]
            constant, bound = -constant, -bound
        return f"{_sum(0, terms)} {_SIGNS[sign]} {exact(bound - constant)}"

    def _terms(self, quantity: p.Quantity) -> tuple[Number, list[tuple[Number, str]]]:
        constant, weights, others = st.linear_form(quantity)
        terms = [(factor, self._nonlinear(other)) for factor, other in others]
        if weights:
            factor, statistic = st.in_lowest_terms(weights)
            terms.insert(0, (factor, self.names[self.statistics.index(statistic)]))
        return constant, terms

    def _nonlinear(self, quantity: p.Quantity) -> str:
        match quantity:
            case p.Breaks(tests):
                return self.names[self.statistics.index(st.Statistic(tests=tests))]
            case p.GroupBreaks():
                failures = (
                    Notation().member(self.names[index], other_copies(allowed))
                    for index, allowed in self.statistics.groups(quantity)
                )
                return f"(how many hold of: {abridged(failures, 12)})"
            case p.Largest():
                steps = reversed(self.statistics.thresholds(quantity))
                parts = (f"{exact(value)} if {self.names[index]} ≥ 1" for value, index in steps)
                return f"({', else '.join([*parts, '0'])})"
            case p.Cover():
                powers = self._powers(self.statistics.quantity(quantity))
                return f"(the fewest values that cover the cards present among {powers})"
            case p.Holds(condition):
                return f"(1 if {self.condition(condition)}, else 0)"
            case p.Greatest(quantities):
                return f"max({', '.join(_sum(*self._terms(each)) for each in quantities)})"
            case p.Divided(inner, sign, divisor):
                text = _sum(*self._terms(inner))
                return f"({text if text.isalnum() else f'({text})'} {sign} {exact(divisor)})"
        raise AssertionError("linear_form leaves no linear quantity among the others")

    def _powers(self, compiled: st.Compiled) -> str:
        return ", ".join(self.names[index] for index in sorted(compiled.reads)) or "none"


def _sum(constant: Number, terms: list[tuple[Number, str]]) -> str:
    """Multiples of names plus a constant, such as `2 X − Y + 3`."""
    parts = [(n, name if n in (1, -1) else f"{exact(max(n, -n))} {name}") for n, name in terms]
    if constant or not parts:
        parts.append((constant, exact(max(constant, -constant))))
    (first, text), *rest = parts
    text += "".join(f" {'−' if n < 0 else '+'} {part}" for n, part in rest)
    return f"−{text}" if first < 0 else text
