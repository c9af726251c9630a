"""The options that stand in for a format file, or change one: `--caps`, `--size` and the like.

`--caps 6,4,4` makes a format of three cards with those limits. `--size 60` is short for the rule
`size = 60`. `--set` changes a parameter, or fixes a choice to one pick. `--define` adds
definitions. Each takes text as it is typed on the command line, or the matching Python value.
"""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

from genfunc import values
from genfunc.errors import GenfuncError, InputError, raise_together
from genfunc.model import (
    ONE_PICK,
    Card,
    CardChoice,
    Choice,
    Format,
    changed_format,
    check_declared,
    definition_of,
    pick_range,
    pick_text,
    split_pick,
)
from genfunc.numerals import typed_number
from genfunc.text import attribute_name, nearest, normalize
from genfunc.values import Number, scalar_text, shown

CapsOption = str | int | Iterable[int | str | None]
SizeOption = int | str | range | tuple[int, int]

_CAPS_HELP = "Write caps such as 6,4,4,5,5; 900x2 is 900 cards of cap 2, and 5xany is 5 uncapped."


def plain_format(caps: CapsOption, size: object, settings: Iterable[str]) -> Format:
    """The format of `--caps`, with cards A, B, C... A number may be a name that `--set` gives.

    >>> plain_format("6,900x2", None, ()).cards
    (Card('A', max=6), Card('B', kinds=900, max=2))
    """
    if isinstance(caps, str):
        entries: Iterable[object] = re.split(r"\s*[,;]\s*", caps.strip())
    else:
        entries = [caps] if isinstance(caps, int) else values.listed(caps, "`caps`")
    known = {normalize(name): name for name in settings}
    cards = []
    for index, entry in enumerate(entries):
        kinds, cap = _cap(entry, known)
        cards.append(Card(_letters(index), kinds=kinds, max=cap))
    if not cards:
        raise InputError(f"--caps lists no cards. {_CAPS_HELP}")
    used = [each for card in cards for each in (card.kinds, card.max) if isinstance(each, str)]
    ends = map(normalize, size.split("..")) if isinstance(size, str) else ()
    used += [known[end] for end in ends if end in known]
    return Format(cards, parameters=dict.fromkeys(used, 0), origin="--caps")


def _cap(entry: object, known: Mapping[str, str]) -> tuple[int | str, int | str | None]:
    """The kinds and the cap of one entry of `--caps`."""
    if not isinstance(entry, str):
        return 1, None if entry is None else values.amount(entry, "A cap")
    text = normalize(entry)
    splits = [(text[: x.start()], text[x.end() :]) for x in re.finditer(r" ?[x×*] ?", text[:2000])]
    for left, right in [("1", text), *splits]:
        kinds, cap = _whole(left, known), _whole(right, known)
        if kinds is not None and (cap is not None or right == "any"):
            return kinds, cap
    raise InputError(
        f"--caps: {shown(entry)} is not a cap. {_CAPS_HELP} "
        "A name may stand for a number if --set gives its value."
    )


def _whole(text: str, known: Mapping[str, str]) -> int | str | None:
    """A whole number, or the parameter that stands for one."""
    if text.isascii() and text.isdigit():
        return int(values.exact(Decimal(text), "A number in --caps or --size"))
    return known.get(normalize(text))


def _letters(index: int) -> str:
    """A to Z, then AA, as a spreadsheet names its columns."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def size_rule(size: SizeOption, format: Format) -> str:
    """The rule that `--size` is short for."""
    ends: list[object] = [size]
    if isinstance(size, str):
        known = {normalize(name): name for name in format.parameters}
        ends = [_whole(end.strip(), known) for end in size.split("..")]
    elif isinstance(size, range) and size.step == 1:
        ends = [size.start, size.stop - 1]
    elif isinstance(size, tuple) and len(size) == 2:
        ends = list(size)
    if len(ends) > 2 or not all(isinstance(end, str) or values.is_number(end) for end in ends):
        raise InputError(f"--size takes a whole number or a range, as 40..60, not {shown(size)}.")
    bounds = [values.amount(end, "--size") for end in ends]
    low, high = bounds[0], bounds[-1]
    if isinstance(low, int) and isinstance(high, int) and low > high:
        raise InputError(f"--size {low}..{high} holds no size. Put the smaller number first.")
    quantity = "size" if len(format.zones) == 1 else f"count({attribute_name(format.zones[0])})"
    return f"{quantity} = {low}" if len(bounds) == 1 else f"{quantity} in {low}..{high}"


def without_size_bound(format: Format) -> Format:
    """The format without the `counting` rules that bound its size, which `--size` replaces."""
    first = re.escape(attribute_name(format.zones[0]))
    whole = "size|" if len(format.zones) == 1 else ""
    bound = rf"(?:{whole}{first}|count\({first}\)) ?<(?!.* (?:and|or|implies) ).*"
    gone = [rule for rule in format.counting if re.fullmatch(bound, normalize(rule))]
    return _without_counting(format, gone)


def _without_counting(format: Format, gone: list[str]) -> Format:
    return changed_format(
        format,
        rules=tuple(rule for rule in format.rules if rule not in gone),
        counting=tuple(rule for rule in format.counting if rule not in gone),
    )


def with_settings(format: Format, settings: Mapping[str, object]) -> Format:
    """The format with parameters changed and picks fixed. Values may be text as typed."""
    declared = {normalize(name): name for name in (*format.parameters, *format.choices)}
    parameters, picks = dict(format.parameters), dict(format.picks)
    errors: list[GenfuncError] = []
    for given, value in settings.items():
        name = declared.get(normalize(given))
        try:
            if name is None:
                raise _undeclared(given, format)
            if name in parameters:
                parameters[name] = _parameter(name, value, format.parameters[name])
            else:
                picks[name] = _pick(name, value, format.choices[name])
        except GenfuncError as error:
            errors.append(error)
    raise_together(errors)
    # A `counting` rule on how many are picked has no more to narrow once the pick is fixed.
    fixed = [rf"\bpicked ?\( ?{re.escape(normalize(name))} ?[,)]" for name in picks]
    gone = [rule for rule in format.counting if any(re.search(f, normalize(rule)) for f in fixed)]
    return changed_format(_without_counting(format, gone), parameters=parameters, picks=picks)


def _undeclared(given: str, format: Format) -> InputError:
    names = [*format.parameters, *format.choices]
    near = nearest(given, names, 1)
    hint = f"It has {', '.join(names)}." if names else "It has none at all."
    return InputError(
        f"--set: {format.origin or 'the format'} has no parameter or choice {shown(given)}. "
        + (f"Did you mean `{near[0]}`?" if near else hint)
    )


def _parameter(name: str, given: object, default: Number | str) -> Number | str:
    """A parameter keeps the type of its default."""
    what = f"The parameter `{name}`"
    value = values.scalar(given, what)
    if isinstance(default, str):
        return scalar_text(value).strip()
    number = typed_number(value, what) if isinstance(value, str) else value
    if number is None:
        raise InputError(f"--set: `{name}` is a number, as {shown(default)}, not {shown(value)}.")
    return number


def _joined(text: str) -> str:
    """Text without spaces or apostrophes: databases write `DEMONHUNTER` for `Demon Hunter`."""
    return re.sub("[ _']", "", normalize(text))


def _pick(name: str, given: object, choice: Choice) -> Number | str:
    """The pick that was meant. Several options, given as a list or as `A+B`, become `A+B`."""
    if pick_range(choice) == ONE_PICK:
        return _option(name, given, choice)
    if isinstance(given, list | tuple | set | frozenset):
        return pick_text(tuple(_option(name, each, choice) for each in given))
    text = scalar_text(values.scalar(given, f"The pick for `{name}`"))
    if isinstance(choice, CardChoice):
        return text.strip()
    known = {normalize(scalar_text(option)) for option in choice}
    parts = split_pick(text, lambda part: normalize(part) in known)
    return pick_text(tuple(_option(name, part, choice) for part in parts))


def _option(name: str, given: object, choice: Choice) -> Number | str:
    """The option that was meant. Whether a card can be picked is for the rules to say."""
    what = f"The pick for `{name}`"
    value = values.scalar(given, what)
    text = scalar_text(value).strip()
    if isinstance(choice, CardChoice):
        return text
    number = typed_number(text, what)
    for option in choice:
        if option == number or (isinstance(option, str) and normalize(option) == normalize(text)):
            return option
    options = list(map(scalar_text, choice))
    alike = [each for each in choice if isinstance(each, str) and _joined(each) == _joined(text)]
    if len(alike) == 1:
        return alike[0]
    near = nearest(text, options, 1)
    hint = f"Did you mean {shown(near[0])}?" if near else f"It has {', '.join(options[:30])}."
    raise InputError(f"--set: the choice `{name}` has no option {shown(value)}. {hint}")


def with_definitions(format: Format, definitions: Mapping[str, object]) -> Format:
    """The format with these names defined. One that it defines already is replaced."""
    added = {name: definition_of(name, given) for name, given in definitions.items()}
    replaced = set(map(normalize, added))
    define = {n: text for n, text in format.define.items() if normalize(n) not in replaced} | added
    declared = {
        "zone": format.zones,
        "parameter": format.parameters,
        "choice": format.choices,
        "definition": define,
    }
    check_declared((kind, name) for kind, names in declared.items() for name in names)
    places = {**dict.fromkeys(added.values(), "--define"), **format.places}
    return changed_format(format, define=define, places=places)
