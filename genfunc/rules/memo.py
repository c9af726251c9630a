"""Compiling a rule once for all the picks that it cannot tell apart.

Each of thousands of leaders may need an instance of its own, because one rule bars the leader from
the deck. Most other rules read little or nothing of the pick, so the instances share them.
"""

from collections.abc import Hashable
from typing import NamedTuple

from genfunc.errors import GenfuncError
from genfunc.rules import ir
from genfunc.rules.conditions import compile_condition
from genfunc.rules.scope import Scope, ScopePicks, compile_text
from genfunc.rules.syntax import RuleText


class CompiledRule(NamedTuple):
    """A rule's condition, or None if it is wrong, and a scope with what only this rule found."""

    condition: ir.RowCondition | None
    scope: Scope


class _Versions:
    """The compilations of one rule that all read the same things of their picks."""

    def __init__(self, scope: Scope) -> None:
        self.reads = scope.pick_reads, scope.pick_tests
        self.by_key: dict[Hashable, CompiledRule] = {}
        self._keys = {name: scope.option_key([name]) for name in scope.choices}

    def key(self, picks: ScopePicks) -> Hashable:
        """What is read of these picks. A rule may always have read their number."""
        keys = self._keys.items()
        return tuple([tuple(map(key, picks[n])) if key else len(picks[n]) for n, key in keys])


class RuleMemo:
    """The rules of one format, as compiled under earlier picks."""

    def __init__(self) -> None:
        self._versions: dict[RuleText, _Versions] = {}

    def compiled(self, scope: Scope, source: RuleText, errors: list[GenfuncError]) -> CompiledRule:
        """The rule under the picks of `scope`, which is not changed."""
        versions = self._versions.get(source)
        if versions and (known := versions.by_key.get(versions.key(scope.picks))):
            return known
        own = Scope(scope.format, scope.inventory, scope.picks)
        rule = CompiledRule(compile_text(own, source, compile_condition, errors), own)
        if rule.condition is not None and not own.singled_out:
            # What a rule reads may itself depend on the pick. Alike picks mostly come together.
            if versions is None or versions.reads != (own.pick_reads, own.pick_tests):
                versions = self._versions[source] = _Versions(own)
            versions.by_key[versions.key(own.picks)] = rule
        return rule
