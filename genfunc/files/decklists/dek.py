"""Reads MTGO's .dek, which is XML with a `Cards` element for each printing."""

import re
from io import StringIO
from xml.sax import SAXException, SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException
from defusedxml.sax import parse

from genfunc.errors import InputError, LimitError
from genfunc.files.decklists.builder import DecklistBuilder
from genfunc.files.decklists.lines import COPIES, CardReading, number_of
from genfunc.values import shown

_TAGS = ("deck", "cards", "netdeckid", "preconstructeddeckid")


class _DekHandler(ContentHandler):
    """Hands each `Cards` element to the builder."""

    def __init__(self, builder: DecklistBuilder, skipped: int) -> None:
        super().__init__()
        self.builder, self.skipped = builder, skipped
        self.inside: list[str] = []

    def setDocumentLocator(self, locator: Locator) -> None:
        self.locator = locator

    @property
    def line(self) -> int:
        return (self.locator.getLineNumber() or 1) + self.skipped

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag = name.casefold()
        if tag not in _TAGS or len(self.inside) != (0 if tag == "deck" else 1):
            raise InputError(
                f"{self.builder.place(self.line)}: the element {shown(name)} has no place in an "
                "MTGO .dek, the one kind of XML that genfunc reads. Export the deck as text."
            )
        self.inside.append(tag)
        if tag == "cards":
            self._card({key.casefold(): " ".join(text.split()) for key, text in attrs.items()})

    def endElement(self, name: str) -> None:
        self.inside.pop()

    def characters(self, content: str) -> None:
        if content.strip() and self.inside[-1] in ("deck", "cards"):
            self.builder.fail(self.line, f"cannot read {shown(content.strip())} outside `Cards`.")

    def _card(self, given: dict[str, str]) -> None:
        name, copies = given.get("name"), given.get("quantity", "")
        side = given.get("sideboard", "false").casefold()
        if not name:
            self.builder.fail(self.line, "this `Cards` element has no `Name`.")
        elif not re.fullmatch(COPIES, copies):
            self.builder.fail(self.line, f"`Quantity` must be a whole number, not {shown(copies)}.")
        elif side not in ("true", "false", "1", "0"):
            self.builder.fail(self.line, f"`Sideboard` must be true or false, not {shown(side)}.")
        elif number_of(copies):
            zone = self.builder.zone("side" if side in ("true", "1") else "main")
            name = self.builder.resolve([CardReading(name)], self.line).name
            self.builder.add(zone, name, number_of(copies), self.line)


def read_dek(text: str, builder: DecklistBuilder) -> None:
    """Read the XML, which may declare no entity."""
    body = text.lstrip()
    skipped = text[: len(text) - len(body)].count("\n")
    try:
        parse(StringIO(body), _DekHandler(builder, skipped))
    except DefusedXmlException:
        raise LimitError(
            f"{builder.origin} declares XML entities or refers to another file. Entities can grow "
            "to any size, so the limit is none. Export the deck again."
        ) from None
    except SAXException as error:
        line = error.getLineNumber() if isinstance(error, SAXParseException) else None
        raise InputError(
            f"{builder.place((line or 1) + skipped)}: broken XML ({error.getMessage()}). "
            "Export the deck again."
        ) from None
