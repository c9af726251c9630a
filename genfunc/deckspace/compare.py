"""Count the decks that are legal in only one of two formats, and in both.

A deck includes its picks, so the formats are matched pick by pick. For each pick that both offer,
`joint` makes one problem with the rules of both, and these counts add up to `both`. Subtracting
that from each format's own count gives the decks legal there alone. An example of a difference is
the first deck that passes one format's rules and fails one rule of the other.
"""

from collections.abc import Hashable, Iterable
from functools import partial

from genfunc import engine, errors, progress, rules
from genfunc.deckspace.cases import problem_counts
from genfunc.deckspace.catalogue import named_deck
from genfunc.deckspace.joint import Joint, KeyedCards, PickedFormat, likeness
from genfunc.deckspace.results import Comparison, Deck, Example, decklist_of
from genfunc.deckspace.validate import Validator
from genfunc.errors import InputError, LimitError
from genfunc.limits import Limits
from genfunc.model import CardChoice, Format, changed_format, pick_range
from genfunc.rules.table import elements
from genfunc.text import listed, normalize

MAX_PICKS = 200_000
"""The most picks that either format may have, since they are matched one by one."""


def compare_formats(first: Format, second: Format, limits: Limits) -> Comparison:
    """The three counts, and an example of each difference."""
    formats = _aligned(first, second)
    cases = _cases(formats)
    counts = problem_counts((case.problem for each in cases for case in each), limits)
    sides = [_sides(format, each) for format, each in zip(formats, cases, strict=True)]
    pairs: dict[Hashable, list[tuple[PickedFormat, PickedFormat]]] = {}
    for picks, one in sides[0].items():
        other = sides[1].get(picks)
        if other is not None and counts[one.case.problem] and counts[other.case.problem]:
            pairs.setdefault(likeness((one, other)), []).append((one, other))
    problems = []
    for done, alike in enumerate(pairs.values()):
        progress.report(done, len(pairs))
        problems.append(Joint(alike[0]).both())
    answers = problem_counts(problems, limits)
    shared = {
        pair: answers[problem]
        for alike, problem in zip(pairs.values(), problems, strict=True)
        for pair in alike
    }
    examples = []
    for which in (0, 1):
        paired = {pair[which]: pair for pair in shared}
        common = {pair[which]: count for pair, count in shared.items()}
        richer = (s for s in sides[which].values() if counts[s.case.problem] > common.get(s, 0))
        side, refusing = next(richer, None), formats[1 - which]
        examples.append(side and _example(side, paired.get(side), which, refusing, limits))
    both = sum(shared.values())
    only = [sum(case.weight * counts[case.problem] for case in each) - both for each in cases]
    return Comparison(only[0], both, only[1], *examples)


def _aligned(first: Format, second: Format) -> tuple[Format, Format]:
    """The two formats, such that their problems have the same zones in the same order."""
    if len(first.zones) != len(second.zones):
        first, second = map(rules.without_empty_zones, (first, second))
    _check_alike(first, second)
    second = changed_format(second, zones=first.zones)
    if rules.without_empty_zones(first).zones == rules.without_empty_zones(second).zones:
        return first, second
    return changed_format(first, counting=()), changed_format(second, counting=())


def _check_alike(first: Format, second: Format) -> None:
    shared = set(map(normalize, first.choices)) & set(map(normalize, second.choices))

    def choices(format: Format) -> list[str]:
        """Its choices, but for optional ones: a format that lacks one picks nothing for it."""
        return [
            f"{normalize(name)} (a card)" if isinstance(choice, CardChoice) else normalize(name)
            for name, choice in format.choices.items()
            if normalize(name) in shared or 0 not in pick_range(choice)
        ]

    for what, one, other in (
        ("zones", [*map(normalize, first.zones)], [*map(normalize, second.zones)]),
        ("choices", choices(first), choices(second)),
        ("`key`", [first.key], [second.key]),
    ):
        if set(one) != set(other):
            raise InputError(
                f"To be compared, formats need the same {what}, but the first has "
                f"{listed(one) or 'none'} and the second has {listed(other) or 'none'}."
            )


def _cases(formats: Iterable[Format]) -> list[list[rules.Case]]:
    """Each format's cases. The errors of both come together, and equal remarks come once."""
    found, failures, remarks = [], [], list[errors.GenfuncWarning]()
    for format in formats:
        try:
            with errors.listening(remarks.append):
                found.append(rules.cases(format))
        except errors.GenfuncError as error:
            failures.append(error)
    errors.raise_together(failures)
    for remark in {str(remark): remark for remark in remarks}.values():
        errors.tell(remark)
    return found


def _sides(format: Format, cases: list[rules.Case]) -> dict[Hashable, PickedFormat]:
    """The format under each of its picks, keyed so that the other format's same pick matches."""
    if sum(case.weight for case in cases) > MAX_PICKS:
        raise LimitError(
            f"A format with more than the limit of {MAX_PICKS:,} picks cannot be compared. "
            f"Fix one with --set {next(iter(format.choices))}=..."
        )
    cards = KeyedCards(format)
    choices = {normalize(name): each for name, each in format.choices.items()}
    sides: dict[Hashable, PickedFormat] = {}
    for case in cases:
        for number in range(case.weight):
            picks: dict[str, Hashable] = {}
            for name, pick in case.pick_ids(number).items():
                options = choices[name]
                if isinstance(options, CardChoice):
                    picks[name] = frozenset(cards.shared(c) for c in pick if not isinstance(c, int))
                else:
                    picks[name] = frozenset(
                        elements(options[i]) for i in pick if isinstance(i, int)
                    )
            sides[frozenset(each for each in picks.items() if each[1])] = PickedFormat(
                cards, case, number
            )
    return sides


def _example(
    side: PickedFormat,
    pair: tuple[PickedFormat, PickedFormat] | None,
    which: int,
    other: Format,
    limits: Limits,
) -> Example | None:
    """A deck of one side that the other format refuses, with its reasons."""
    try:
        deck = _lone_deck(side, pair, which, limits)
    except LimitError:
        errors.warn("Finding an example of a difference is past the limits. The counts are exact.")
        return None
    with errors.silenced():
        try:
            validator = Validator(changed_format(other, counting=(), picks={}))
            return Example(deck, validator.validate(decklist_of(deck)).broken)
        except InputError:
            # The other format may give the deck's names to several cards; the deck still stands.
            return Example(deck, ())


def _lone_deck(
    side: PickedFormat, pair: tuple[PickedFormat, PickedFormat] | None, which: int, limits: Limits
) -> Deck:
    """A deck legal on this side alone. `pair` is None if the other has no deck with its pick."""
    case, pick = side.case, side.pick
    if pair is None:
        deck = engine.Walk(case.problem, limits).deck(0)
        return named_deck(case, pick, deck, partial(case.card, pick=pick))
    joint, refusal = Joint(pair), None
    for problem in joint.differences(which):
        try:
            if engine.count(problem, limits):
                deck = engine.Walk(problem, limits).deck(0)
                return named_deck(case, pick, deck, partial(joint.card, which))
        except LimitError as error:
            refusal = error
    assert refusal is not None, "a deck that the other format refuses breaks one of its rules"
    raise refusal
