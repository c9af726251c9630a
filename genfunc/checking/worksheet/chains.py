"""Going through the signs of a statement in order, and passing on what each one settles.

Along a chain, the readings that made one sign hold are carried to the next, so that a link cannot
be read in two ways at once. At its end, a chain gives its value to the names among its links.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from genfunc.checking.worksheet import sides, worded
from genfunc.checking.worksheet.agreement import Fit, fit
from genfunc.checking.worksheet.named import NamedValues, lone_name, starts_list, starts_phrase
from genfunc.checking.worksheet.prose import with_words_resolved
from genfunc.checking.worksheet.sides import Extent, SignSide, is_lone
from genfunc.checking.worksheet.surroundings import sides_of
from genfunc.checking.worksheet.values import SideValue, SideValues, values
from genfunc.checking.worksheet.verdicts import DEFINES, RUNS_ON, Verdict, judged
from genfunc.expressions.arithmetic import Range
from genfunc.expressions.functions import DEFINED
from genfunc.expressions.names import with_names
from genfunc.expressions.tokens import Role, TextToken, at_every_depth
from genfunc.expressions.trees import MathTree

_MOST_CARRIED = 12


def verdicts(statement: Sequence[TextToken], named: NamedValues) -> Iterator[Verdict]:
    """The verdicts on a statement's own signs in order, then on those inside its brackets."""
    named.reach(statement[0].line)
    whole = with_words_resolved(with_names(at_every_depth(named.with_phrases, statement), named))
    pending: list[Sequence[TextToken]] = [whole]
    while pending:
        written = pending.pop()
        run = _split_annotated_sum(worded.with_worded_signs(written))
        # The `X = 2` of `P(X = 2)` defines nothing.
        yield from _verdicts_in_order(run, named, may_define=written is whole)
        for number, text in worded.unstated_claims(run) if written is whole else ():
            yield Verdict(number, text, reason="no sign joins the formula to the number")
        for at, token in enumerate(run):
            # The `k=0` of a subscript or of a function's arguments is no claim.
            is_bound = at > 0 and (run[at - 1].text == "_" or run[at - 1].meaning in DEFINED)
            if token.role is Role.GROUP and not is_bound:
                pending.append(token.inside)


def _split_annotated_sum(run: list[TextToken]) -> list[TextToken]:
    """`C(6, 3) = 20 + C(6, 2) = 15` as two equalities, if each term is given its own value."""
    signs = [at for at, token in enumerate(run[:-1]) if token.role is Role.SIGN]
    for first, second in pairwise(signs):
        between = run[first + 1 : second]
        if len(between) < 4 or between[1].meaning not in ("+", "*"):
            continue
        tail = SignSide((Extent(tuple(between[2:])),))
        if _comes_to(sides.left_side(run, first), between[0]) and _comes_to(tail, run[second + 1]):
            run[first + 2] = replace(between[1], role=Role.STOP, meaning="")
    return run


def _comes_to(side: SignSide, number: TextToken) -> bool:
    """Whether a formula is exactly this number."""
    if number.numeral is None or is_lone(side.run):
        return False
    return any(each.exact == Range.at(number.numeral.value) for each in values(side).found)


class _Definition:
    """What a chain says of the names among its links, as far as it has been read."""

    def __init__(self, before: Sequence[TextToken]) -> None:
        self.before = before
        self.names: list[TextToken] = []
        self.links: list[SideValue | MathTree] = []
        self.is_sure = True
        """Whether its last link is surely a value of its names."""

    def add(self, side: SignSide, found: SideValues, chosen: SideValue | None) -> None:
        name = lone_name(side.run)
        is_doubtful = bool(side.doubt) or starts_list(side.after)
        if name is not None and not found.found:
            self.names.append(name)
            is_phrase = (
                any(token.role is not Role.STOP for token in side.after[:1]) and not side.fills
            )
            self.is_sure = (
                self.is_sure and starts_phrase(name, side.before) and not (is_phrase or side.doubt)
            )
            return
        link = chosen or next(iter(found.found), found.formula)
        is_partial = isinstance(link, SideValue) and link.run != side.run and chosen is None
        if link is None or is_partial or is_doubtful:
            self.links.clear()
        else:
            self.links.append(link)

    def define_names(self, named: NamedValues) -> None:
        numbers = [link for link in self.links if isinstance(link, SideValue)]
        for name in self.names:
            named.define(name, (numbers or self.links) if self.is_sure else [], self.before)


def _verdicts_in_order(
    run: list[TextToken], named: NamedValues, may_define: bool
) -> Iterator[Verdict]:
    carried: list[SideValue] = []
    chain: _Definition | None = None
    for at, sign in enumerate(run):
        if sign.role is not Role.SIGN:
            continue
        left, right = sides_of(run, at)
        if sign.text == "~" and (is_lone(left.run) or not left.run):
            carried, chain = [], None
            continue
        lefts, rights = _values(left, right, named), _values(right, left, named)
        own = lefts
        chained = bool(carried) and left.fills
        if chained:
            # Shorter extents stand for a line on which a new chain starts here.
            fresh = [value for value in lefts.found if len(value.run) < len(left.run)]
            lefts = SideValues(carried + fresh)
        verdict = judged(sign, left, right, lefts, rights, chained, named)
        yield verdict
        carried = _carried(verdict, right, lefts, rights) if right.fills else []
        if chain is None:
            chain = _Definition(left.before)
            chain.add(left, own, verdict.pair[0] if verdict.pair and own.found else None)
        if verdict.reason == RUNS_ON:
            chain.links.clear()
        chain.add(right, rights, verdict.pair[1] if verdict.pair and rights.found else None)
        if not right.fills:
            if may_define:
                chain.define_names(named)
            chain = None


def _values(side: SignSide, other: SignSide, named: NamedValues) -> SideValues:
    """The side's values. A name on its own has none: it is being given one."""
    name = lone_name(side.run)
    is_worked_out = name is not None and named.awaits_number(name) and is_lone(other.run)
    if name is not None and not (is_worked_out and not other.fills):
        return SideValues([], DEFINES)
    found = values(side, named.ways)
    named.note_unknowns(found)
    return found


def _carried(
    verdict: Verdict, right: SignSide, lefts: SideValues, rights: SideValues
) -> list[SideValue]:
    """The values that the next sign is tested against, so that a chain is read in one way."""
    whole = [value for value in rights.found if len(value.run) == len(right.run)]
    if verdict.reason == RUNS_ON:
        return []
    if verdict.holds:
        least = Fit.LOOSE if verdict.reason else Fit.HOLDS
        pairs = [(a, b) for a in lefts.found for b in whole if fit(a, b, verdict.roughly) >= least]
        own = list(
            {
                b.exact: b._replace(settled=True, tested=True, looseness="") for _, b in pairs
            }.values()
        )
        # After a rounding, a later link may follow from the value before it was rounded.
        earlier = {
            a.exact: a._replace(settled=True, tested=True, looseness="")
            for a, b in pairs
            if a.exact != b.exact
        }
        return [*own, *earlier.values()][:_MOST_CARRIED]
    if not rights.found and _is_one_formula(right) and not verdict.sign.tentative:
        if not lefts.found or verdict.roughly:
            return []
        return lefts.found if verdict.chained or not is_lone(lefts.found[0].run) else []
    return [value._replace(tested=verdict.pair is not None) for value in whole]


def _is_one_formula(side: SignSide) -> bool:
    """Whether a link that has no value is surely one link, so that the chain reaches over it."""
    roles = [token.role for token in side.run]
    return Role.WORD not in roles and all(
        not token.gap or Role.OPERATOR in (before.role, token.role)
        for before, token in pairwise(side.run)
    )
