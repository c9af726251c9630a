"""Reads decks in XML: MTGO's .dek, Cockatrice's .cod and OCTGN's .o8d.

MTGO has a `Cards` element for each printing, which says whether it is in the sideboard. The other
two have `card` elements inside a named `zone` or `section`.
"""

import re
from io import StringIO
from xml.sax import SAXException, SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException
from defusedxml.sax import parse

from genfunc.errors import InputError, LimitError
from genfunc.files.decklists.account import Account
from genfunc.files.decklists.decorations import CardReading
from genfunc.files.decklists.headings import Heading, heading_named
from genfunc.files.decklists.lines import COPIES, DeckLine, number_of
from genfunc.files.decklists.words import letters_only, meaning
from genfunc.values import shown

_PARENTS = {"deck": None, "pile": "deck", "detail": "deck", "cards": "deck", "card": "pile"}
_PRINTING = ("setshortname", "collectornumber", "id")
"""What tells cards of one name apart: Cockatrice gives the first two, and OCTGN the last."""
_COPIES = {"cards": ("quantity",), "card": ("number", "qty")}


class _DeckHandler(ContentHandler):
    """Accounts for each element. All that is inside a detail, such as `comments`, is ignored."""

    def __init__(self, account: Account, skipped: int) -> None:
        super().__init__()
        self.account, self.skipped = account, skipped
        self.open: list[tuple[str, dict[str, str]]] = []
        self.text = ""

    def setDocumentLocator(self, locator: Locator) -> None:
        self.locator = locator

    def _line(self, text: str = "") -> DeckLine:
        return DeckLine((self.locator.getLineNumber() or 1) + self.skipped, text)

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        parent = self.open[-1][0] if self.open else None
        kind = "detail" if parent == "detail" else meaning("elements", name) or letters_only(name)
        if parent != "detail" and _PARENTS.get(kind, "") != parent:
            raise InputError(
                f"{self.account.place(self._line())}: the element {shown(name)} has no place in "
                "the XML of MTGO, Cockatrice or OCTGN. Export the deck as text."
            )
        given = {key.casefold(): " ".join(text.split()) for key, text in attrs.items()}
        self.open.append((kind, given))
        self.text = ""
        if kind == "pile":
            word = given.get("name") or name
            heading = heading_named(word, self.account.glossary)
            self.account.heading(heading, self._line(word), is_nested=False)

    def characters(self, content: str) -> None:
        self.text += content
        if content.strip() and self.open[-1][0] not in ("card", "detail"):
            self.account.refuse(self._line(content.strip()), "It is outside any card's element.")

    def endElement(self, name: str) -> None:
        kind, given = self.open.pop()
        text, self.text = " ".join(self.text.split()), ""
        if kind == "detail" and text:
            self.account.ignored.append(self._line(text))
        elif kind in _COPIES:
            key = next((key for key in _COPIES[kind] if key in given), _COPIES[kind][0])
            self._card(given.get("name") or text, key, given)

    def _card(self, name: str, key: str, given: dict[str, str]) -> None:
        account, line = self.account, self._line(name)
        copies, side = given.get(key, ""), given.get("sideboard", "false")
        if not name:
            account.fail(line, "this card has no `Name`.")
        elif not re.fullmatch(COPIES, copies):
            account.fail(line, f"`{key.title()}` must be a whole number, not {shown(copies)}.")
        elif (is_side := meaning("truths", side)) is None:
            account.fail(line, f"`Sideboard` must be true or false, not {shown(side)}.")
        elif number_of(copies):
            home = Heading("zone", account.glossary.side) if is_side == "true" else None
            printing = filter(None, map(given.get, _PRINTING))
            account.card(line, number_of(copies), [CardReading(name, tuple(printing))], home)


def read_markup(text: str, account: Account) -> None:
    """Read the XML, which may declare no entity."""
    body = text.lstrip()
    skipped = text[: len(text) - len(body)].count("\n")
    try:
        parse(StringIO(body), _DeckHandler(account, skipped))
    except DefusedXmlException:
        raise LimitError(
            f"{account.origin} declares XML entities or refers to another file. Entities can grow "
            "to any size, so the limit is none. Export the deck again."
        ) from None
    except SAXException as error:
        number = error.getLineNumber() if isinstance(error, SAXParseException) else None
        raise InputError(
            f"{account.place(DeckLine((number or 1) + skipped, ''))}: broken XML "
            f"({error.getMessage()}). Export the deck again."
        ) from None
