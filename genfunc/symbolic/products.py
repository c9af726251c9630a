"""One problem's generating function: a product over its classes, and the coefficients to add."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from genfunc import engine
from genfunc.problem.types import Problem
from genfunc.symbolic.copying import Copying, folded, most_copies
from genfunc.symbolic.factors import Factor
from genfunc.symbolic.marks import Marking, Term, outside
from genfunc.symbolic.wording import Wording, counted, marked

PICK = "c"
"""With several products, this variable's power says which one a term belongs to."""
_LETTERS = "xyzuvwst"


class Requirement(NamedTuple):
    """What a rule asks of the powers of the variables."""

    text: str
    rule: str


class Product:
    """The generating function of one problem, for `weight` picks that all give that problem."""

    def __init__(self, problem: Problem, weight: int, picks: str, constants: Set[str]) -> None:
        """`constants` are the folded names of the format's parameters and choices."""
        self.problem, self.weight, self.picks = problem, weight, picks
        copyings, used, left = folded(problem)
        self._marking = marking = Marking(problem)
        self._tests: list[Term] = [marking.condition(demand.condition) for demand in left]
        if not marking.marks and problem.classes:
            # No rule needs a variable, but a product of plain numbers would explain little.
            everywhere = (1 << len(problem.zones)) - 1
            marking.copies(((group, everywhere) for group in range(len(problem.classes))), None)
        self.names = _names(marking)
        """Each mark's variable; a mark that only counts other marks has none."""
        written: dict[int, str] = {}
        texts = [counted(rule.text, constants) for rule in problem.rules]
        for demand, test in zip(left, self._tests, strict=True):
            if len(test.marks) == 1 and (text := texts[demand.rule]):
                written.setdefault(min(test.marks), text)
        self.variables = {
            name: marked(mark, problem, written.get(number, ""))
            for number, (name, mark) in enumerate(zip(self.names, marking.marks, strict=True))
            if name
        }
        """What each variable marks."""
        wording, asked = Wording(marking, self.names), dict[int, list[str]]()
        for demand in left:
            asked.setdefault(demand.rule, []).append(wording.condition(demand.condition))
        self.requirements = [
            Requirement(", ".join(texts), problem.rules[rule].text) for rule, texts in asked.items()
        ]
        self.folded = list(dict.fromkeys(problem.rules[demand.rule].text for demand in used))
        """The rules that each card passes on its own."""
        self.idle = [
            rule.text
            for number, rule in enumerate(problem.rules)
            if number not in asked and rule.text not in self.folded
        ]
        """The rules that ask nothing of the cards that are left in the factors."""
        self.is_cut = any(None in copying.most for copying in copyings)
        """Whether some factor would be endless, and stops at what the rules can use."""
        self.factors = _factors(problem, copyings, marking)
        self.ceilings = {
            self.names[found[0]]: found[1]
            for found in (marking.ceiling(demand.condition) for demand in left)
            if found and self.names[found[0]]
        }
        """For some variables, a power past which no term counts."""

    def keeps(self, powers: Mapping[str, int]) -> bool:
        """Whether the coefficient of the term with these powers of the variables is counted."""
        values = {mark: powers.get(name, 0) for mark, name in enumerate(self.names)}
        for number, mark in enumerate(self._marking.marks):
            if mark.groups:
                values[number] = outside(mark.groups, values)
        return all(test.at(values) for test in self._tests)

    def single_term(self) -> tuple[tuple[int, int], ...] | None:
        """The powers of the one term that counts, if the rules plainly ask for only one."""
        powers = {}
        for text in (requirement.text for requirement in self.requirements):
            name, _, power = text.partition(" = ")
            if name.lower() not in self.variables or not power.isdigit() or len(power) > 99:
                return None
            powers[self.names.index(name.lower())] = int(power)
        is_whole = len(powers) == len(self.variables) == len(self.requirements)
        return tuple(sorted(powers.items())) if is_whole and powers else None


def _names(marking: Marking) -> list[str]:
    needed = sum(not mark.groups for mark in marking.marks)
    supply = iter(_LETTERS if needed <= len(_LETTERS) else (f"x{n + 1}" for n in range(needed)))
    return ["" if mark.groups else next(supply) for mark in marking.marks]


def _factors(problem: Problem, copyings: list[Copying], marking: Marking) -> list[Factor]:
    """A factor for each class that can be played, or that makes every deck illegal."""
    factors, most = [], _most(problem, copyings)
    for group, feeds in enumerate(marking.feeds()):
        card = problem.classes[group]
        factor = Factor(card.label, card.kinds, most[group], copyings[group].tests, tuple(feeds))
        runs = None if factor.zones else factor.runs(1)
        if not runs or runs[0].first:
            factors.append(factor)
    return factors


def _most(problem: Problem, copyings: list[Copying]) -> list[tuple[int, ...]]:
    """Each class's caps by zone as they are written, or for want of one, what the rules imply."""
    is_capped = all(None not in copying.most for copying in copyings)
    implied = {} if is_capped else most_copies(problem, copyings)
    is_bounded = is_capped or len(implied) == len(copyings) * len(problem.zones)
    proven = [0] * len(copyings) if is_bounded else engine.copy_bounds(problem)
    return [
        tuple(
            implied.get((group, zone), proven[group]) if cap is None else cap
            for zone, cap in enumerate(copying.most)
        )
        for group, copying in enumerate(copyings)
    ]
