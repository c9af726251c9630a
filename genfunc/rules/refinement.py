"""Grouping the picks of a format's choices into blocks that share one compiled instance.

Compiling once for each of 2,000 commanders would be slow, and needless if the rules read only the
commander's colours. So `blocks` compiles one representative of a set of picks, and asks its scope
what was read. If the set differs in that, it is split and each part is tried again.

Picks belong together if they agree in every attribute that rules read of them. Where rules also
single the picked card out, as `name != leader.name` does, they must agree as well in everything
else that rules ask of a card.

Of the two million pairs of commanders, few are allowed. So the rules that call `picked` are first
compiled one by one, as screens: picks that fail one are dropped before anything else splits them.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import accumulate, chain, islice, product
from math import prod

from genfunc import progress
from genfunc.model import CardChoice
from genfunc.rules import ir, picks
from genfunc.rules.conditions import compile_condition
from genfunc.rules.instance import Instance
from genfunc.rules.inventory import Inventory
from genfunc.rules.picks import Block, OptionSet, PickSlot, representative, too_many
from genfunc.rules.rowsets import flags_of, rows_by
from genfunc.rules.scope import Scope, ScopePicks, compile_text
from genfunc.rules.syntax import RuleText

Sources = tuple[OptionSet, ...]
"""For each option that one choice picks, the set that it comes from."""
Combination = dict[str, Sources]
"""Every way to pick from these sets, by normalized choice."""
_Parts = dict[str, list[Sources]]

LOOK_AFTER, LOOK_AT = 500, 100
"""After so many blocks, so many of the waiting sets of picks are split ahead of their turn."""


def blocks(
    scope: Scope,
    offered: dict[str, list[int]],
    numbers: Mapping[str, range],
    screens: list[RuleText],
    instantiate: Callable[[ScopePicks], Instance],
) -> Iterator[Block]:
    """The picks in blocks. `instantiate` compiles the rules under one pick of each choice.

    Each choice picks one of `numbers` of the options `offered`. If the `screens` drop all picks,
    one block is still given, so that the other rules are checked. It has no deck.
    """
    rows = max(len(scope.table.cards), 1)
    limit = max(min(picks.MAX_INSTANCES, picks.MAX_ROWS_COMPILED // rows), 1)
    first = {
        name: list(islice(chain(*(_multisets(sets, n) for n in numbers[name])), limit + 1))
        for name, sets in _first_options(scope, offered).items()
    }
    waiting = [(combination, screens) for combination in _combinations(first, limit, limit)]
    done, dropped = 0, None
    while waiting:
        progress.report(done, done + len(waiting))
        combination, unsettled = waiting.pop()
        picked = representative(combination, _free_slots(combination))
        parts, still = _screened(scope, combination, picked, unsettled, limit)
        if still is None:
            dropped = picked
            continue
        if parts is None:
            instance = instantiate(picked)
            parts = _refined(instance.scope, combination, limit)
        if parts is not None:
            room = limit - done - len(waiting)
            waiting += [(part, still) for part in _combinations(parts, room, limit)]
            continue
        for slots in _patterns(instance.scope, combination):
            done += 1
            if done > limit:
                raise too_many(list(combination), limit)
            if done == LOOK_AFTER:
                sure = [each for each, left in waiting if not left]
                if done + _fewest_blocks(sure, instantiate, limit) > limit:
                    raise too_many(list(combination), limit)
            own = representative(combination, slots)
            yield Block(instance if own == picked else instantiate(own), slots)
    if dropped is not None and not done:
        alone = {
            name: tuple(OptionSet([at], _inventory(scope, name)) for at in members)
            for name, members in dropped.items()
        }
        yield Block(instantiate(dropped), _free_slots(alone))


def _fewest_blocks(
    waiting: list[Combination], instantiate: Callable[[ScopePicks], Instance], limit: int
) -> int:
    """A lower bound on the blocks of picks that no screen can drop, by splitting the most numerous.

    It shows that they are past the limit without compiling a block for each until it is reached.
    """

    def options(combination: Combination) -> int:
        return prod([len(each.members) for sources in combination.values() for each in sources])

    fewest = len(waiting)
    for combination in nlargest(LOOK_AT, waiting, key=options):
        scope = instantiate(representative(combination, _free_slots(combination))).scope
        if parts := _refined(scope, combination, limit):
            fewest += prod(map(len, parts.values())) - 1
        if fewest > limit:
            break
    return fewest


def _screened(
    scope: Scope, combination: Combination, picked: ScopePicks, screens: list[RuleText], limit: int
) -> tuple[_Parts | None, list[RuleText] | None]:
    """How a screen splits the picks, if one does, and the screens that may yet drop some of them.

    The second is None if a screen drops them all.
    """
    splits: list[tuple[bool, _Parts]] = []
    unsettled = []
    is_shared = any(len(set(names)) > 1 for names in _sharing(combination).values())
    for screen in screens:
        own = Scope(scope.format, scope.inventory, picked)
        condition = compile_text(own, screen, compile_condition, [])
        is_sound = not any(fault.rows for fault in own.faults)
        # Whether two choices pick the same card is not settled until `_patterns`.
        if isinstance(condition, ir.RowTruth) and is_sound and not (own.singled_out and is_shared):
            if parts := _refined(own, combination, limit):
                splits.append((condition.truth, parts))
            elif condition.truth:
                continue
            else:
                return None, None
        unsettled.append(screen)
    failing_first = sorted(splits, key=lambda split: split[0])
    return (failing_first[0][1] if splits else None), unsettled


def _inventory(scope: Scope, name: str) -> Inventory | None:
    return scope.inventory if isinstance(scope.choices[name], CardChoice) else None


def _first_options(scope: Scope, offered: dict[str, list[int]]) -> dict[str, list[OptionSet]]:
    """Each choice's options, with cards grouped by which choices offer them."""
    found: dict[str, list[OptionSet]] = {name: [] for name in offered}
    offering: dict[int, tuple[str, ...]] = {}
    for name, members in offered.items():
        if isinstance(scope.choices[name], CardChoice):
            offering.update({row: (*offering.get(row, ()), name) for row in members})
        elif members:
            found[name].append(OptionSet(members, None))
    cards = sorted(offering)
    for rows in rows_by(map(offering.get, cards), cards).values():
        options = OptionSet(rows, scope.inventory)
        for name in offering[rows[0]]:
            found[name].append(options)
    return found


def _multisets(sets: Sequence[OptionSet], number: int) -> Iterator[Sources]:
    """Every way to take so many different options from these sets."""
    room = list(accumulate(options.size for options in reversed(sets)))[::-1]

    def taking(start: int, wanted: int) -> Iterator[Sources]:
        if not wanted:
            yield ()
            return
        for at in range(start, len(sets)):
            if room[at] < wanted:
                return
            for times in range(min(wanted, sets[at].size), 0, -1):
                yield from ((sets[at],) * times + rest for rest in taking(at + 1, wanted - times))

    return taking(0, number)


def _combinations(parts: _Parts, room: int, limit: int) -> list[Combination]:
    """Every combination, last first."""
    if prod(map(len, parts.values())) > room:
        raise too_many(sorted(parts, key=lambda name: -len(parts[name])), limit)
    return [dict(zip(parts, each, strict=True)) for each in product(*parts.values())][::-1]


def _sharing(combination: Combination) -> dict[OptionSet, list[str]]:
    """The choices that pick from each set, each as often as it does."""
    sharing: dict[OptionSet, list[str]] = {}
    for name, sources in combination.items():
        for options in sources:
            sharing.setdefault(options, []).append(name)
    return sharing


def _free_slots(combination: Combination) -> list[PickSlot]:
    """The slots of choices that pick with no regard to each other."""
    return [PickSlot((name,), each, None) for name in combination for each in combination[name]]


def _refined(scope: Scope, combination: Combination, limit: int) -> _Parts | None:
    """The options split where the compiled rules tell them apart; None if they do not.

    What is read of the picks comes first, for all else that the rules read depends on it.
    """
    for tell_apart in (Scope.option_key, _by_treatment):
        splits: dict[OptionSet, list[OptionSet]] = {}
        for options, names in _sharing(combination).items():
            members, splits[options] = options.members, [options]
            key = tell_apart(scope, names) if len(members) > 1 else None
            if key is not None and len(groups := rows_by(map(key, members), members)) > 1:
                splits[options] = [OptionSet(group, options.inventory) for group in groups.values()]
        if any(len(split) > 1 for split in splits.values()):
            return {name: _spread(each, splits, limit) for name, each in combination.items()}
    return None


def _spread(
    sources: Sources, splits: dict[OptionSet, list[OptionSet]], limit: int
) -> list[Sources]:
    """The ways to spread one choice's picks over the parts of their sets, up to one too many."""
    ways = [islice(_multisets(splits[each], n), limit + 1) for each, n in Counter(sources).items()]
    return [tuple(chain(*way)) for way in islice(product(*ways), limit + 1)]


def _by_treatment(scope: Scope, names: list[str]) -> Callable[[int], Hashable] | None:
    """A key on which singled-out cards agree if the rules treat their copies alike."""
    if scope.singled_out.isdisjoint(names):
        return None
    table = scope.table
    features: list[Sequence[int]] = [scope.inventory.bounds_of]
    features += [flags_of(rows, len(table.cards)) for rows in scope.row_tests]
    features += [table.column(name).codes for name in scope.columns]
    return lambda row: (
        *(feature[row] for feature in features),
        *(_group_of(scope, name, row) for name in scope.groupings),
    )


def _group_of(scope: Scope, attribute: str, row: int) -> Hashable:
    """What tells a card's groups from another's. Cards that share no value are alike."""
    column, inventory = scope.table.column(attribute), scope.inventory
    values = column.elements[column.codes[row]]
    if inventory.has_kinds(row):
        alone = attribute == "name"
    else:
        alone = all(len(column.holders[value]) == 1 for value in values)
    return len(values) if alone else values


def _patterns(scope: Scope, combination: Combination) -> Iterator[list[PickSlot]]:
    """Each way in which choices with the same options can pick the same card or different ones."""
    ways: list[list[list[PickSlot]]] = []
    for options, names in _sharing(combination).items():
        if scope.singled_out.isdisjoint(names):
            ways.append([[PickSlot((name,), options, None) for name in names]])
            continue
        # A grouping has, for each different card, the choices that pick it.
        groupings: list[list[tuple[str, ...]]] = [[]]
        for name in names:
            extended = (
                [*groups[:at], (*groups[at], name), *groups[at + 1 :]]
                if at < len(groups)
                else [*groups, (name,)]
                for groups in groupings
                for at in range(min(len(groups) + 1, options.size))
                if at == len(groups) or name not in groups[at]
            )
            groupings = list({tuple(sorted(groups)): groups for groups in extended}.values())
            if len(groupings) > picks.MAX_INSTANCES:
                raise too_many(list(dict.fromkeys(names)), picks.MAX_INSTANCES)
        in_runs = [sorted(groups, key=groups.index) for groups in groupings]
        ways.append([[PickSlot(same, options, n) for n, same in enumerate(gs)] for gs in in_runs])
    for way in product(*ways):
        yield [slot for slots in way for slot in slots]
