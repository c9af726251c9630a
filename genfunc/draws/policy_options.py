"""A policy's table as `--keep` and `--bottom`, which give the same chance when typed back in."""

from collections.abc import Sequence
from itertools import groupby

from genfunc.draws.clauses import OTHERS, Clause
from genfunc.draws.hand_conditions import HandVocabulary
from genfunc.draws.mulligans import Mulligans
from genfunc.draws.results import Advice

_ALWAYS, _NEVER = "mulligans >= 0", "mulligans < 0"


def as_options(rows: Sequence[Advice], plan: Mulligans, words: HandVocabulary) -> dict[str, str]:
    """The text of each option that the rows settle."""
    if plan.kind == "swap":
        return {"keep": _kept_cards(rows, words)}
    verdicts = [row for row in rows if not row.cards and row.first != plan.most]
    removals = [row for row in rows if row.cards]
    clauses = [Clause(row.cards, row.leave or None, _when(row, removals)) for row in removals]
    options = {"keep": _kept_hands(verdicts), "bottom": ", ".join(map(str, clauses))}
    return {option: text for option, text in options.items() if text}


def _kept_hands(verdicts: Sequence[Advice]) -> str:
    """Each decision list as one condition, built from its last row up."""
    levels = {}
    for _, group in groupby(verdicts, key=lambda row: row.first):
        *tests, last = group
        text = _ALWAYS if last.action == "keep" else _NEVER
        for row in reversed(tests):
            if row.action == "keep":
                text = row.when if text == _NEVER else f"{row.when} or {text}"
            else:
                text = f"not ({row.when})" + ("" if text == _ALWAYS else f" and ({text})")
        levels[_level(last, verdicts)] = text
    if len(set(levels.values())) == 1:
        return next(iter(levels.values()))
    return " or ".join(f"{level} and ({text})" for level, text in levels.items())


def _kept_cards(rows: Sequence[Advice], words: HandVocabulary) -> str:
    """A swap row is a limit on what is kept. A pile with no row is kept whole."""
    clauses = []
    for pile, name in enumerate(words.names):
        cards = OTHERS if pile == words.unread else name
        own = [Clause(cards, row.leave, _when(row, rows)) for row in rows if row.cards == cards]
        if Clause(cards, 0) not in own:
            clauses += own or [Clause(cards)]
    return ", ".join(map(str, clauses)) or "not all"


def _when(row: Advice, among: Sequence[Advice]) -> str | None:
    return " and ".join(filter(None, (_level(row, among), row.when))) or None


def _level(row: Advice, among: Sequence[Advice]) -> str:
    """When a row serves, unless all the rows serve for the same numbers of mulligans."""
    if all(each.first == row.first for each in among):
        return ""
    if row.last is None:
        return f"mulligans >= {row.first}"
    if row.last == row.first:
        return f"mulligans = {row.first}"
    return f"mulligans in {row.first}..{row.last}"
