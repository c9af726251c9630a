"""Notice plain choices that count each pair twice, and offer `pick` in their place.

With `first` and `second` over the same houses, (Dis, Mars) and (Mars, Dis) are two decks. That is
rarely meant if the rules cannot tell them apart. So some picks are compiled again with the two
exchanged, and the problems are compared without regard to the order of their rules and terms.
"""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations

from genfunc.errors import note
from genfunc.model import ONE_PICK, CardChoice, pick_range
from genfunc.problem import types as p
from genfunc.problem.traversal import Tree, conjuncts
from genfunc.rules.compile import Compiler
from genfunc.rules.picks import Block
from genfunc.rules.scope import Remarks, ScopePicks
from genfunc.rules.table import elements
from genfunc.text import listed

_TRIED = 12
"""About how many picks are tried for one pair of choices."""


def note_symmetric_choices(compiler: Compiler, blocks: list[Block]) -> None:
    """Note each set of plain choices that have the same options and are treated alike."""
    scope = compiler.scope
    plain = [
        name
        for name, choice in scope.choices.items()
        if pick_range(choice) == ONE_PICK and len(compiler.offered[name]) > 1
    ]
    options = {name: _options(compiler, name) for name in plain}
    sets: dict[str, list[str]] = {}
    for first, second in combinations(plain, 2):
        is_new = not any(first in later or second in later for later in sets.values())
        is_alike = is_new and options[first].keys() == options[second].keys()
        if is_alike and _exchangeable(compiler, blocks, {n: options[n] for n in (first, second)}):
            sets.setdefault(first, []).append(second)
    spelt = dict(zip(scope.choices, scope.format.choices, strict=True))
    for first, later in sets.items():
        names = listed([f"`{spelt[name]}`" for name in (first, *later)])
        note(
            f"{names} have the same options, and the rules treat them alike, so the same picks in "
            "another order count as another deck. If order does not matter, make them one choice: "
            f"{{ from = ..., pick = {len(later) + 1} }}."
        )


def _options(compiler: Compiler, name: str) -> dict[Hashable, int]:
    """A choice's rows or indexes, by keys under which another choice's equal options match."""
    choice, offered = compiler.scope.choices[name], compiler.offered[name]
    return {at if isinstance(choice, CardChoice) else elements(choice[at]): at for at in offered}


def _exchangeable(
    compiler: Compiler, blocks: list[Block], options: dict[str, dict[Hashable, int]]
) -> bool:
    """Whether exchanging the picks of two choices changes nothing, in all the picks tried."""
    first, second = options
    key_of = {name: {at: key for key, at in options[name].items()} for name in options}
    possible = [block.instance.scope.picks for block in blocks if _meaning(block.instance.problem)]
    tried = [p for p in possible if key_of[first][p[first][0]] != key_of[second][p[second][0]]]
    if not tried and possible and second not in blocks[0].instance.scope.pick_reads:
        # Picks that no rule reads are all one block, in whose representative they may be equal.
        other = next(at for at in key_of[second] if (at,) != possible[0][second])
        tried = [{**possible[0], second: (other,)}]
    for picks in tried[:: len(tried) // _TRIED + 1]:
        exchanged = {
            to: (options[to][key_of[source][picks[source][0]]],)
            for to, source in ((first, second), (second, first))
        }
        meaning = _compiled(compiler, picks)
        if meaning is None or meaning != _compiled(compiler, {**picks, **exchanged}):
            return False
    return bool(tried)


def _compiled(compiler: Compiler, picks: ScopePicks) -> Hashable:
    """The meaning of the rules under these picks; None if the picks are not allowed."""
    instance = compiler.compiled(picks)
    if instance.errors or instance.refused:
        return None
    instance.lower(p.Weighting.DECKS, Remarks())
    return _meaning(instance.problem)


def _meaning(problem: p.Problem) -> Hashable:
    """A key that ignores the order and the texts of the rules; None if one of them never holds."""
    parts = {_unordered(part) for rule in problem.rules for part in conjuncts(rule.condition)}
    return None if _unordered(p.FALSE) in parts else (problem.classes, frozenset(parts))


def _unordered(tree: Tree) -> Hashable:
    match tree:
        case p.AllOf(parts) | p.AnyOf(parts):
            return isinstance(tree, p.AllOf), frozenset(map(_unordered, parts))
        case p.Greatest(quantities):
            return frozenset(map(_unordered, quantities))
        case p.Not(inner) | p.Holds(inner):
            return isinstance(tree, p.Not), _unordered(inner)
        case p.Compare(inner, operator, constant) | p.Divided(inner, operator, constant):
            return _unordered(inner), operator, constant
        case p.Linear(constant, terms):
            counted = Counter((factor, _unordered(each)) for factor, each in terms)
            return constant, frozenset(counted.items())
    return tree
