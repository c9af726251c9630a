"""Checks for texts that compile, but would give a believable wrong chance.

They catch a mistyped card or value, a parameter that hides a card, a selector that can pick
nothing, a word that picks cards of plainly different types, and a function that stands where it has
no meaning.
"""

import re
from collections.abc import Collection, Iterable, Iterator

from genfunc import rules
from genfunc.draws.timeline import HAND
from genfunc.errors import InputError, silenced, warn
from genfunc.model import Cards, Format, changed_format, trusted_card
from genfunc.rules.definitions import expanded
from genfunc.rules.rowsets import rows_of
from genfunc.rules.syntax import Node, RuleText, quote, spell, walk
from genfunc.rules.table import CardTable, spellings, table_of
from genfunc.rules.words import readings_of, spelt_values, suggestion
from genfunc.text import listed, nearest, normalize
from genfunc.values import shown

DEADLINES = ("after", "turn", "aside")
_MATCHING = ("=", "!=", "in", "not in", "has")
_SELECTING = (
    "count",
    "distinct",
    "each",
    "only",
    "separate",
    "left",
    "sum",
    "max",
    "values",
    "cover",
)
_TYPES = ("supertype", "category", "card_type", "cardtype", "type_code", "type", "types", "kind")
"""The attributes in which card databases keep a card's type, the broadest first."""
_SUBTYPE = re.compile("type|race|stage|class|trait|keyword|kind|categor|tribe|propert")
"""What the name of an attribute has in it, if it says what sort of card this is within its type."""


class CheckedText:
    """One text of a question, with its definitions written out."""

    def __init__(self, format: Format, text: str, place: str) -> None:
        self._format, self._table = format, table_of(format.cards)
        source = expanded(format, RuleText(text, place))
        self._source = _with_cards_quoted(format, source)
        self.text = text if self._source is source else self._source.text
        """What is to be compiled."""
        self.tree = rules.parse(self._source.text, place)
        self.nodes = list(walk(self.tree))
        self._constants = {"mulligans", *map(normalize, format.parameters)}

    def calls(self, names: Collection[str], within: Node | None = None) -> list[Node]:
        """The calls of these functions."""
        nodes = self.nodes if within is None else walk(within)
        return [n for n in nodes if n.kind == "call" and n.value in names]

    def refuse(self, names: Collection[str], message: str, within: Node | None = None) -> None:
        """Raise at a call of one of these functions."""
        for node in self.calls(names, within):
            name = Node("word", node.start, node.start + len(node.value))
            raise self._source.error(name, message.format(node.value))

    def part(self, node: Node) -> str:
        """The text of a part of it."""
        return self._source.text[node.start : node.end]

    def error(self, message: str) -> InputError:
        """An error about the whole text."""
        return self._source.error(self.tree, message)

    def check_before_compiling(self, pool: Format | None) -> None:
        """Refuse what the compiler would let through, or explain less well."""
        if self._format.parameters:
            self._check_parameters()
        for call in self.calls(["most"]):
            message = "`most` looks at parts of one hand, so `{}` goes around it and not inside."
            self.refuse((*DEADLINES, "left"), message, call)
        for node in self.nodes:
            if node.kind == "compare" and node.operators[0] in _MATCHING:
                self._check_values(node, pool)

    def check_selector(self) -> None:
        """`A >= 1` is a condition on a hand, which is easily typed where cards are to be picked."""
        counts = [
            node.children[0]
            for node in self.nodes
            if node.kind == "compare"
            and node.children[0].kind in ("word", "text")
            and node.children[0].value not in self._constants
            and not self._table.column(node.children[0].value).exists
            and readings_of(self._table, node.children[0].value)
        ]
        if counts:
            cards = " or ".join(map(self.part, sorted(counts, key=lambda node: node.start)))
            message = f"This counts cards, but a selector of cards belongs here. Write `{cards}`."
            raise self.error(message)

    def check_words(self, is_selector: bool, pool: Format | None) -> None:
        """Once it has compiled: look at the cards that its words and selectors pick."""
        roots = [self.tree] if is_selector else self.calls(_SELECTING)
        joined = [node for root in roots for node in walk(root) if node.kind == "and"]
        for node in dict.fromkeys([*joined, self.tree] if is_selector else joined):
            if self._picks_nothing(node):
                if is_selector and self._cannot_pick(node, pool):
                    raise self._source.error(node, self._of_nothing(node))
                warn(self._source.point(node, self._of_nothing(node)))
        if not any(card.attributes for card in self._format.cards):
            return
        narrowed = {part for node in joined for part in walk(node)}
        for node in _bare_words(self.tree):
            if node not in narrowed:
                self._check_types(node)

    def _check_parameters(self) -> None:
        """A parameter wins over a word, so one named like a card would hide it."""
        bare = {self._source.written(n).strip("( )") for n in self.nodes if n.kind == "word"}
        for name in self._format.parameters:
            typed = {word for word in bare if normalize(word) == normalize(name)}
            for card in self._format.cards if typed else ():
                for word in (card.name, *card.tags):
                    if normalize(word) == normalize(name) and (word == name or typed != {name}):
                        raise InputError(
                            f"--set {name}: the deck has a card or tag {shown(word)}, "
                            "and the event could mean either. Give the parameter another name."
                        )

    def _check_values(self, compare: Node, pool: Format | None) -> None:
        """`type = Lnad` must not pass for a chance of 0.

        A value that is like no other may just be absent from these cards, so it gets only the
        compiler's warning. A whole name must be one of the deck's.
        """
        left, right = compare.children[:2]
        if left.kind != "word" or left.value in self._constants:
            return
        column = self._table.column(left.value)
        if not column.exists or column.has_numbers or column.typed(bool):
            return
        tables = [self._table]
        if pool is not None and left.value != "name":
            tables.append(table_of(pool.cards))
        items = right.children if right.kind == "list" else (right,)
        partly = compare.operators[0] == "has"
        unknown = [
            item
            for item in items
            if item.kind == "text" or (item.kind == "word" and item.value not in self._constants)
            if not any(_has(table, left.value, item.value, partly) for table in tables)
        ]
        named = {item.value for item in items}
        others = [value for value in tables[-1].column(left.value).holders if value not in named]
        for item in unknown:
            if (left.value == "name" and not partly) or _is_misspelt(item.value, others):
                raise self._source.error(item, _of_unknown(tables[-1], left.value, item.value))

    def _picks_nothing(self, selector: Node) -> bool:
        """Whether it picks no card, though it is not meant to and no constant could change that."""
        words = {node.value for node in walk(selector) if node.kind == "word"}
        if words & self._constants or (words == {"all"} and selector.kind != "and"):
            return False
        return not picks_any(self._format, self.part(selector))

    def _cannot_pick(self, selector: Node, pool: Format | None) -> bool:
        """Whether its parts exclude each other, so that it is not just this deck that has none.

        That is taken to be so of bare words, as in `A and B`, and of values of one attribute,
        unless the pool has such a card or a card with no words at all would be one.
        """
        parts = [selector]
        while joining := [part for part in parts if part.kind in ("and", "or", "not")]:
            parts = [p for p in parts if p not in joining] + [
                c for p in joining for c in p.children
            ]
        is_bare = all(part.kind in ("word", "text") for part in parts)
        is_of_one_attribute = (
            selector.kind == "and"
            and all(part.kind == "compare" and part.operators[0] == "=" for part in parts)
            and len({part.children[0].value for part in parts}) == 1
        )
        if not (is_bare or is_of_one_attribute):
            return False
        blank = trusted_card("(blank)", 1, 0, None, (), {})
        wider = [changed_format(self._format, cards=Cards([*self._format.cards, blank])), pool]
        return not any(picks_any(each, self.part(selector)) for each in wider if each)

    def _of_nothing(self, selector: Node) -> str:
        if selector.kind != "and" or any(part.kind == "not" for part in selector.children):
            return "This picks no card of the deck. If that is meant, write `not all`."
        either = " or ".join(map(self.part, selector.children))
        return (
            "This selects the cards that are all of these at once, and the deck has none. "
            f"For the cards that are any of them, write `{either}`."
        )

    def _check_types(self, word: Node) -> None:
        """`Basic` is a subtype of some Pokémon and of some Energy, and is seldom meant for both."""
        rows, attributes = self._table.words.get(word.value, (0, ()))
        if not any(map(_SUBTYPE.search, attributes)):
            return
        types = next((name for name in _TYPES if self._table.column(name).exists), None)
        if types is None or types in attributes:
            return
        cells = (self._table.column(types).cell[row] for row in rows_of(rows))
        found = sorted({" ".join(spellings(cell)) for cell in cells} - {""})
        words = [set(normalize(each).split()) - {"card"} for each in found]
        if len(found) > 1 and not set.intersection(*words):
            written = self._source.written(word)
            message = (
                f"{written} picks cards of different types: {listed(found)}. For one of them, "
                f"select `{written} and {types} = {spell(found[-1])}`, inside count(...) if it "
                "stands for a number."
            )
            warn(self._source.point(word, message))


def picks_any(format: Format, selector: str) -> bool:
    """Whether a selector picks one of the format's cards."""
    try:
        with silenced():
            compiled = rules.compile_zoned(format, selectors=[rules.ZonedText(selector, HAND)])
    except InputError:
        return False  # The cards lack a word or an attribute that it needs.
    return bool(compiled.selections[0])


def _is_misspelt(value: str, known: Iterable[str]) -> bool:
    """Whether it is a known value with a letter or two astray. Other digits make another value."""
    digits = re.findall(r"\d", value)
    alike = [each for each in known if re.findall(r"\d", each) == digits]
    return bool(nearest(value, alike, 1, cutoff=0.8)) or sorted(value) in map(sorted, alike)


def _with_cards_quoted(format: Format, source: RuleText) -> RuleText:
    """Beside a parameter `s`, the word `S` is the card or the tag that is spelt just so."""
    if not format.parameters:
        return source
    parameters, text = set(map(normalize, format.parameters)), source.text
    spelt = {word for card in format.cards for word in (card.name, *card.tags)} - {
        *format.parameters
    }
    words = [
        n
        for n in walk(rules.parse(text, source.place))
        if n.kind == "word" and n.value in parameters
    ]
    for node in sorted(words, key=lambda node: -node.start):
        written = source.written(node).strip("( )")
        if written in spelt:
            text = f"{text[: node.start]}{quote(written)}{text[node.end :]}"
    return source if text == source.text else RuleText(text, source.place)


def _bare_words(node: Node) -> Iterator[Node]:
    """The words and names in a text, but for the values that an attribute is compared with."""
    if node.kind in ("word", "text"):
        yield node
    is_matching = node.kind == "compare" and node.operators[0] in _MATCHING
    for child in node.children[:1] if is_matching else node.children:
        yield from _bare_words(child)


def _has(table: CardTable, attribute: str, value: str, partly: bool) -> bool:
    column = table.column(attribute)
    return value in column.holders or (partly and bool(column.mentions(value)))


def _of_unknown(table: CardTable, attribute: str, value: str) -> str:
    column = table.column(attribute)
    advice = suggestion(value, spelt_values(column))
    if column.mentions(value):
        advice += f" `{attribute} has {spell(value)}` matches a part of the text."
    if attribute == "name":
        return f"The deck has no card of this name.{advice}"
    return f"No card has this as its `{attribute}`.{advice}"
