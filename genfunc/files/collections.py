"""Collections, for `--owned`: how many copies of each card a player owns.

`read_collection` adds up copies by name from a spreadsheet, JSON or a decklist, using the readers
of `pools` and `decklists`. `with_collection` matches those names with a format's cards and stores
the result in `Format.owned`, which the rules turn into lower caps.
"""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from genfunc import values
from genfunc.content import InputFile
from genfunc.errors import GenfuncError, InputError, note, raise_together, warn
from genfunc.files.names import names_of
from genfunc.files.pools import sheets
from genfunc.files.pools.cells import Spreadsheet
from genfunc.files.pools.columns import Columns, Texts
from genfunc.files.pools.deriving import BUNDLE
from genfunc.files.pools.detect import first_line, gc_paused, is_json, read_workbook_or_text
from genfunc.files.pools.fitting import NAME_COLUMNS
from genfunc.files.pools.sources import only_file
from genfunc.files.pools.summaries import without_summaries
from genfunc.files.reading import label_of
from genfunc.model import CardChoice, Format, changed_format
from genfunc.text import counted, normalize
from genfunc.values import MAX_ERRORS, Doubt, shown, shown_few

_NAMES = ("simple_name", *NAME_COLUMNS)
"""Where there is a `Simple Name`, `Name` has decorations."""
_QUANTITIES = ("count", "quantity", "qty", "copies", "owned", "amount", "total_quantity")
_PRINTING = (
    ("set_code", "set", "edition", "set_name", "pack"),
    ("card_number", "collector_number", "number"),
)
_YES, _NO = ("true", "yes", "y", "x"), ("false", "no", "n")
_WISH_LIST = "(?:wish|want|buy|shopping)[ _-]?list|wunschliste"
"""A cell that marks its row as a wish, in any column but the name."""
_WISH = rf"(?:.* )?(?:{_WISH_LIST})\b.*|wish(?:es)?|(?:want|need)(?:s|ed)?|to buy|missing|ordered"
_WISHED, _OWNED = ("wishlist", "wish_list", "wish", "want", "wanted"), ("owned", "own", "have")
_WISHES = {
    "binder_type": f"list|{_WISH}",
    **dict.fromkeys(("binder", "binder_name", "folder", "folder_name", "location"), _WISH),
    **dict.fromkeys(("list", "list_name", "list_type", "section", "category", "status"), _WISH),
    **dict.fromkeys(_WISHED, "|".join(_YES)),
    **dict.fromkeys(_OWNED, "|".join(_NO)),
}
"""By column, the cells that mark a row as a wish. ManaBox calls a wish list just a `list`."""


def read_collection(path: InputFile, format: Format | None = None) -> dict[str, int]:
    """Copies by name, added over printings; by the format's key, if the file has that column."""
    label = label_of(path)
    names = _NAMES if format is None or format.key == "name" else (format.key, *_NAMES)
    wanted = [names, _QUANTITIES]
    with gc_paused():
        content = read_workbook_or_text(only_file(path), wanted)
        if isinstance(content, Spreadsheet):
            return _added_up(content, names, format)
        if is_json(content):
            return _from_json(content, label, names, format)
        if sheet := sheets.read_delimited(content, label, wanted):
            return _added_up(sheet, names, format)
    # A table that lacks its names or its copies must not be read as a decklist.
    for separator in ",;\t":
        for group in wanted:
            header = sheets.find_header(sheets.lenient_rows(content, separator), [group])
            if header and header.width > 1:
                raise sheets.no_header(label, first_line(content), [NAME_COLUMNS, _QUANTITIES])
    return _from_list(content, label, format)


def _from_json(
    text: str, label: str, names: tuple[str, ...], format: Format | None
) -> dict[str, int]:
    from genfunc.files.pools.json_cards import cards_in, parse_json

    document = parse_json(text, label)
    if isinstance(document, dict) and all(map(values.is_number, document.values())):
        return _checked(document, label)
    return _added_up(cards_in(document, label), names, format)


def _from_list(text: str, label: str, format: Format | None) -> dict[str, int]:
    """A collection that is written as a decklist is."""
    from genfunc.files.decklists import parse_decklist

    decklist = parse_decklist(text, label, format)
    copies = Counter(name for picked in decklist.picks.values() for name in picked)
    for zone in decklist.zones.values():
        copies.update(zone)
    return dict(copies)


def _added_up(
    columns: Columns, name_columns: tuple[str, ...], format: Format | None
) -> dict[str, int]:
    """The copies of each name in a table, summed over the rows of its printings."""
    name = next((each for each in name_columns if columns.texts(each) is not None), None)
    if isinstance(columns, Spreadsheet) and name:
        columns = without_summaries(columns, name)
    found = {each: cells for each in _QUANTITIES if (cells := columns.column(each)) is not None}
    if len(found) > 1 and _is_yes_or_no(columns.texts("owned")):
        del found["owned"]
    if name is None or not found:
        raise InputError(
            f"{columns.label}: each card of a collection needs a `name` and a `count`."
        )
    (quantity, cells), *others = found.items()
    if other := next((other for other, theirs in others if theirs != cells), None):
        raise InputError(
            f"{columns.label}: both `{quantity}` and `{other}` could be the copies owned. "
            "Rename or remove one of the columns."
        )
    wished = _wished_rows(columns, name_columns)
    spelling: dict[str, str] = {}
    copies: Counter[str] = Counter()
    errors: list[GenfuncError] = []
    cards = columns.texts(name) or ()
    if format is not None and format.key not in ("name", name):
        cards = _told_apart(cards, columns, format)
    for row, (card, cell) in enumerate(zip(cards, cells, strict=True)):
        if row in wished:
            continue
        if card and type(cell) is int and cell >= 0:
            copies[spelling.setdefault(normalize(card), card)] += cell
        elif len(errors) < MAX_ERRORS:
            problem = f"`{quantity}` must be a whole number from 0 up, not {shown(cell)}"
            if not card or cell is None:
                problem = f"`{quantity if card else name}` is empty"
            message = f"{columns.place(row)}: {problem}."
            errors.append(InputError(cell.reason if isinstance(cell, Doubt) else message))
    raise_together(errors)
    return dict(copies)


def _is_yes_or_no(cells: Texts | None) -> bool:
    return cells is not None and {normalize(cell or "") for cell in set(cells)} <= {*_YES, *_NO, ""}


def _wished_rows(columns: Columns, name_columns: tuple[str, ...]) -> set[int]:
    """The rows that list cards which the player wants, and does not have."""
    wished: set[int] = set()
    for name in columns.names():
        cells = [cell or "" for cell in columns.texts(name) or () if name not in name_columns]
        pattern = re.compile(_WISHES.get(name, _WISH_LIST), re.IGNORECASE)
        marks = set(filter(pattern.fullmatch, set(cells)))
        if name in _OWNED and any(cells) and _is_yes_or_no(cells) and not marks:
            marks = {""}  # Only the cards that are owned are ticked.
        if rows := {row for row, cell in enumerate(cells) if cell in marks} - wished:
            note(
                f"{columns.label}: left out {counted(len(rows), 'row')} of cards that are not "
                f"owned, whose `{name}` is {shown_few(sorted(marks), 3)}."
            )
            wished |= rows
        if name in _WISHED and "1" in cells:
            warn(
                f"{columns.place(cells.index('1'))}: took the copies as owned, and the 1 under "
                f"`{name}` as one more that is wanted. If they are not owned, write yes there."
            )
    return wished


def _told_apart(cards: Texts, columns: Columns, format: Format) -> Texts:
    """The names, made unique by each row's set and number where different cards share one."""
    names, spelt = names_of(format), list(cards)
    parts = [next(filter(None, map(columns.texts, each)), None) for each in _PRINTING]
    for row, card in enumerate(cards):
        if card and len(names.matches(card)) > 1:
            # A number may be printed with the set's size, as 012/198.
            printing = [(part[row] or "").partition("/")[0] if part else "" for part in parts]
            with suppress(InputError):  # It is reported with the other names that are in doubt.
                match = names.entry(card, printing)
                spelt[row] = names.spelling(match) if match else card
    return spelt


def _checked(given: object, label: str) -> dict[str, int]:
    copies: Counter[str] = Counter()
    for name, number in values.table(given, label).items():
        what = f"{label}: the number of copies of {shown(name)}"
        copies[name] += int(values.amount(values.exact(number, what), what))
    return dict(copies)


def with_collection(format: Format, given: InputFile | Mapping[str, int]) -> Format:
    """The format, limited to the copies that are owned."""
    if isinstance(given, Mapping):
        label, copies = "`owned`", _checked(given, "`owned`")
    else:
        label, copies = label_of(given), read_collection(given, format)
    owned, kinds, lacking = _matched(format, copies, label)
    if lacking:
        some = shown_few(lacking, 3)
        note(
            f"{label}: the pool lacks {len(lacking):,} of the {counted(len(copies), 'owned name')}"
            f": {some}"
        )
    for name, choice in format.choices.items():
        if isinstance(choice, CardChoice) and not choice.owned and name not in format.picks:
            note(f"The collection limits the deck, but not the choice of `{name}`.")
    return changed_format(format, owned=owned, owned_kinds=kinds)


def _matched(
    format: Format, copies: Mapping[str, int], label: str
) -> tuple[dict[int, int], dict[int, dict[int, int]], list[str]]:
    """Copies by card, copies by card and kind, and the names that match no card.

    A name gives its copies to each of its kinds, and `Hireling 2` adds to that kind alone.
    """
    names = names_of(format)
    owned: Counter[int] = Counter()
    single: Counter[tuple[int, int]] = Counter()
    lacking = []
    errors: list[GenfuncError] = []
    for name, number in copies.items():
        try:
            found = names.entry(name)
        except InputError as error:
            errors.append(InputError(f"{label}: {error}"))
            continue
        if found is None:
            lacking.append(name)
        elif found.kind is None:
            owned[found.card] += number
        else:
            single[found.card, found.kind] += number
    raise_together(errors[:MAX_ERRORS])
    if any(step.add for step in format.database.derive):
        # A card that comes with another is owned as that one is.
        for index, card in enumerate(format.cards):
            if (bundle := card.attributes.get(BUNDLE)) and (bringer := names.entry(str(bundle))):
                owned[index] = owned[bringer.card]
    kinds: dict[int, dict[int, int]] = {}
    for (index, kind), number in single.items():
        kinds.setdefault(index, {})[kind] = owned[index] + number
    return dict(owned), kinds, lacking
