"""Definitions: names that stand for a selector, a quantity or a condition.

A defined name is read as if its text were written there in parentheses, and that is how it is
compiled: each text is expanded before it is parsed, so no later stage knows of definitions. A
selector's name stands for its copies where a number belongs, as a card's name does.

>>> from genfunc import Format
>>> format = Format(define={"starter": "Fox or Owl", "ready": "starter >= 2"})
>>> expanded(format, RuleText("not ready", "")).text
'not (count((Fox or Owl)) >= 2)'
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from genfunc.errors import GenfuncError, InputError, LimitError, raise_together
from genfunc.model import CardChoice, Format, changed_card, changed_format
from genfunc.rules.parser import parse
from genfunc.rules.syntax import LOGICAL, Node, RuleText, keyword_nodes, placed, walk
from genfunc.text import normalize

MAX_LENGTH = 1_000_000
"""The most characters of an expanded text. Each definition may double the length of the last."""
_OF_NUMBERS = ("compare", "range", "sum", "product", "negative")
_Definitions = tuple[tuple[str, str, str], ...]
"""The name, text and place of each."""


def expanded(format: Format, source: RuleText, *, is_number: bool = False) -> RuleText:
    """The text with the format's definitions written out. `is_number` says so of the whole text."""
    return _expanded(source, _definitions(format), is_number) if format.define else source


@lru_cache(maxsize=1024)
def _expanded(source: RuleText, definitions: _Definitions, is_number: bool) -> RuleText:
    return _substituted(source, _resolved(definitions), is_number)


def written_out(format: Format) -> Format:
    """An equivalent format whose own texts use no definition, for code that reads their trees."""
    if not format.define:
        return format
    places = dict(format.places)

    def text_of(text: str) -> str:
        source = expanded(format, RuleText(text, format.places.get(text, format.origin)))
        places.setdefault(source.text, source.place)
        return source.text

    choices = {
        name: choice.selecting(text_of(choice.selector))
        if isinstance(choice, CardChoice)
        else choice
        for name, choice in format.choices.items()
    }
    cards = []
    for card in format.cards:
        amounts = {"kinds": card.kinds, "min": card.min, "max": card.max}
        texts = {key: text_of(text) for key, text in amounts.items() if isinstance(text, str)}
        cards.append(changed_card(card, **texts) if texts else card)
    rules, counting = (tuple(map(text_of, texts)) for texts in (format.rules, format.counting))
    return changed_format(
        format, cards=tuple(cards), rules=rules, counting=counting, choices=choices, places=places
    )


def resolved(format: Format) -> Mapping[str, str]:
    """Each definition in full, by its normalized name. Raises their syntax errors and cycles."""
    return _resolved(_definitions(format))


def _definitions(format: Format) -> _Definitions:
    places, origin = format.places, format.origin
    return tuple((name, text, places.get(text, origin)) for name, text in format.define.items())


@lru_cache(maxsize=64)
def _resolved(definitions: _Definitions) -> Mapping[str, str]:
    sources = {normalize(name): RuleText(text, place) for name, text, place in definitions}
    uses: dict[str, list[str]] = {}
    errors = []
    for name, source in sources.items():
        try:
            uses[name] = [node.value for node in _words(source) if node.value in sources]
        except GenfuncError as error:
            errors.append(error)
    raise_together(errors)
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = (
            f"`{cycle[0]}` is defined through itself: {' uses '.join(cycle)}. "
            f'For a card or a tag of that name, write "{cycle[0]}" in quotes.'
        )
        raise InputError(placed(sources[cycle[0]].place, message)) from None
    texts: dict[str, str] = {}
    for name in order:
        texts[name] = _substituted(sources[name], texts).text
    return texts


def _words(source: RuleText) -> Iterator[Node]:
    """The words of a text that could be defined names."""
    nodes = list(walk(parse(source.text, source.place)))
    keywords = {keyword for node in nodes for keyword in keyword_nodes(node)}
    return (node for node in nodes if node.kind == "word" and node not in keywords)


def _numbers(tree: Node, is_number: bool) -> set[Node]:
    """The nodes that stand where a number may belong, but a selector or a condition may not."""
    found = {tree} if is_number else set()
    for node in walk(tree):
        function = node.value if node.kind == "call" else ""
        if node.kind in _OF_NUMBERS or function in ("least", "greatest"):
            found.update(node.children)
        elif function == "most":
            found.update(node.children[:1])
        elif node in found and (node.kind == "list" or function in ("after", "turn", "aside")):
            found.update(node.children)
    return found


def _substituted(source: RuleText, texts: Mapping[str, str], is_number: bool = False) -> RuleText:
    text, done, names = "", 0, {}
    numbers = _numbers(parse(source.text, source.place), is_number)
    for node in sorted(_words(source), key=lambda node: node.start):
        if node.value in texts:
            text += source.text[done : node.start]
            full = f"({texts[node.value]})"
            if node in numbers and parse(texts[node.value], source.place).kind in LOGICAL:
                full = f"count({full})"
            names[len(text), len(text) + len(full)] = source.written(node).strip("( )")
            text, done = text + full, node.end
            if len(text) > MAX_LENGTH:
                message = f"Written out, this is past the limit of {MAX_LENGTH:,} characters."
                raise LimitError(source.point(node, message))
    return RuleText(text + source.text[done:], source.place, tuple(names.items()))
