"""Checks for formats that are valid, but probably do not say what their author meant.

- `warn_of_or`: `size = 40 or 60` is two conditions, not two sizes.
- `warn_of_and`: `count(Fox and Owl)` counts cards that are both, not decks that have both.
- `note_overlap`: `W and U` can be passed by one card that is both.
- `misspelt_keys`: a card with `maks = 4` has an attribute that no rule reads, and no cap. That
  would change the count silently, so it is an error.

The first three are called as rules are compiled, and the last once every rule has been.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import takewhile

from genfunc.errors import InputError, warn
from genfunc.model import Card, Format
from genfunc.rules.parser import try_parse
from genfunc.rules.rowsets import Mask, first_row
from genfunc.rules.scope import Scope
from genfunc.rules.syntax import Node, placed, printable, walk
from genfunc.rules.table import CardTable, elements
from genfunc.rules.words import word_rows
from genfunc.text import attribute_name, listed

_OTHER_SPELLINGS = {
    "max": "maks macs mak maximum maximun maxcopies max_copies max_copy max_count max_number "
    "max_qty max_quantity maximum_copies copies_max",
    "min": "minimum minimun mincopies min_copies min_copy min_count min_number min_qty "
    "min_quantity minimum_copies copies_min",
    "kinds": "knd num_kinds n_kinds",
    "tags": "tg taggs tagz",
}
"""What is taken for a key, besides anything one slip of the finger away from it."""
_CAP_WORDS = ("cap", "caps", "copies", "copy_limit", "deck_limit", "limit")
"""Sound attributes, which only get a warning where they stand in place of a `max`."""


def is_card_word(scope: Scope, node: Node) -> bool:
    """Whether the node is a word that picks cards."""
    return node.kind in ("word", "text") and not scope.kind_of(node) and "[" not in node.value


def warn_of_or(scope: Scope, node: Node) -> None:
    """An `or` beside a comparison joins conditions, never the cards or the values compared."""
    parts = node.children
    for at, part in enumerate(parts):
        if part.kind == "compare" and not part.bracketed:
            before, after = (parts[i] for i in range(at - 1, -1, -1)), parts[at + 1 : at + 9]
            if _warn_of_values(scope, part, after) or _warn_of_cards(scope, before, part, after):
                return


def _warn_of_values(scope: Scope, compare: Node, after: Iterable[Node]) -> bool:
    """`size = 40 or 60`, and `hero = Mage or Druid`."""
    left, right = compare.children[0], compare.children[-1]
    options = scope.choices.get(left.value) if left.kind == "word" else None
    known = {v for each in options for v in elements(each)} if isinstance(options, tuple) else ()

    def is_value(node: Node) -> bool:
        return node.kind == "number" or (is_card_word(scope, node) and node.value in known)

    others = list(takewhile(is_value, after))
    if others:
        values = ", ".join(map(scope.written, (right, *others)))
        sign = "not in" if compare.operators == ("!=",) else "in"
        text = (
            f"`{scope.written(others[0])}` is a condition of its own here, not another value. "
            f"For one of several values, write `{scope.written(left)} {sign} ({values})`."
        )
        scope.remark(Node("or", compare.start, others[-1].end), lambda _: text)
    return bool(others)


def _warn_of_cards(
    scope: Scope, before: Iterable[Node], compare: Node, after: Iterable[Node]
) -> bool:
    """`Plains or Island >= 2`, and `2 <= Plains or Island`. `before` runs backwards."""

    def is_bare(node: Node) -> bool:
        return not node.bracketed and is_card_word(scope, node)

    first, last = compare.children[0], compare.children[-1]
    words = partial(takewhile, is_bare)
    opening = first.children[0] if first.kind in ("sum", "product") else first
    if is_bare(opening) and (others := list(words(before))):
        run = [*reversed(others), opening]
    elif is_bare(last) and first.kind == "number" and (others := list(words(after))):
        run = [last, *others]
    else:
        return False

    def written(start: int, end: int) -> str:
        return scope.written(Node("or", start, end))

    start, end = min(run[0].start, compare.start), max(run[-1].end, compare.end)
    together = f"count({written(run[0].start, run[-1].end)})"
    text = (
        f"`{scope.written(others[0])} >= 1` and `{scope.written(compare)}` are two conditions "
        "here. To count the cards together, write "
        f"`{written(start, run[0].start)}{together}{written(run[-1].end, end)}`."
    )
    scope.remark(Node("or", start, end), lambda _: text)
    return True


def warn_of_and(scope: Scope, selector: Node) -> None:
    """A count of words joined by `and`, which has picked no card, may be meant as a condition."""
    if selector.kind == "and" and all(is_card_word(scope, each) for each in selector.children):
        words = [scope.written(each) for each in selector.children]
        text = (
            f"No card is {listed(words)} at once, so this counts 0. For whether the deck has each "
            f"of them, write holds({scope.written(selector)})."
        )
        scope.remark(selector, lambda _: text)


def note_overlap(scope: Scope, node: Node) -> None:
    """In `W and U`, one card that is both passes both."""
    words = {c.value: c for c in node.children if is_card_word(scope, c)}
    seen = both = 0
    for word, child in words.items():
        rows = word_rows(scope, child, word)
        both |= seen & rows
        seen |= rows
    if both:
        names = ", ".join(scope.written(child) for child in list(words.values())[:8])
        if len(words) > 8:
            names += ", ..."

        def text(rows: Mask) -> str:
            return (
                f"One copy of {scope.inventory.describe(first_row(rows))} counts for more than one "
                f"of these words. If each needs a copy of its own, write separate({names})."
            )

        scope.remark(node, text, both, note=True)


def misspelt_keys(
    format: Format, table: CardTable, texts: Iterable[str], read: set[str]
) -> Iterator[InputError]:
    """The errors of attributes that look like keys, and that the texts neither name nor `read`."""
    suspects = {name: key for name in table.written if (key := _key_like(name))}
    caps = [n for n in _CAP_WORDS if n in table.written and table.written[n].max is None]
    named = read | {format.key} | _named(texts) if suspects or caps else set()
    for name in [name for name in caps if name not in named]:
        warn(f"{_unread(format, table.written[name], name)}, so it is no cap. A cap is `max`.")
    for name, key in suspects.items():
        if name not in named:
            yield InputError(
                f"{_unread(format, table.written[name], name)}. Did you mean `{key}`? "
                "If it is an attribute, use it or rename it."
            )


def _unread(format: Format, card: Card, name: str) -> str:
    text = f"{printable(card.name)} has `{name}`, which no rule reads"
    return placed(card.origin or format.origin, text)


def _named(texts: Iterable[str]) -> set[str]:
    names: set[str] = set()
    for text in texts:
        if (tree := try_parse(text)) is None:
            words = str(text).lower().split()
        else:
            words = [node.value for node in walk(tree) if node.kind in ("word", "text")]
        names.update(attribute_name(word).rpartition(".")[2] for word in words)
    return names


def _key_like(name: str) -> str | None:
    for key, others in _OTHER_SPELLINGS.items():
        if _one_slip_apart(name, key) or f" {name} " in f" {others} ":
            return key
    return None


def _one_slip_apart(typed: str, key: str) -> bool:
    """Whether one letter added, dropped or changed, or two swapped, gives the key."""
    if abs(len(typed) - len(key)) > 1:
        return False
    while typed[:1] == key[:1] and key:
        typed, key = typed[1:], key[1:]
    added, swapped = typed[1:] == key, typed[1::-1] + typed[2:] == key
    dropped, changed = typed == key[1:], typed[1:] == key[1:]
    return added or swapped or dropped or changed
