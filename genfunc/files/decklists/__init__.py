"""Decklists, as clients export them and as players type them.

Every line is a card, a heading or known decoration, on evidence. Doubt is an error, or a warning
that names the line. A list takes three steps:

1. `detect` picks the reader of its family, which says what each line is in an `account`.
2. `placing` decides which zone each section is in. `boundary` weighs the sizes for it. `checks`
   holds the result to the numbers that the list states, and looks for lines that are no cards.
3. `builder` spells each card one way and adds up the copies.

| Reader | Family |
|---|---|
| `typed`, with `outline` and `counted` | lines such as `4 Name` under headings: most exports |
| `titled`, `forge` | NetrunnerDB and ThronesDB; Forge. They hand the cards to `typed`. |
| `passcodes`, `hearthstone` | .ydk and `ydke://`; Hearthstone's export and deck code |
| `markup` | the XML of MTGO, Cockatrice and OCTGN |
| `tables`, `objects`, with `records` | CSV; JSON |
| `inline`, with `copies` | one line, as `--deck` takes it |

The readers share `lines`, `decorations` and `headings` for the syntax of a line, `words` for the
data on games and clients, and `glossary` for a format's own names. `writing` goes the other way.
"""

from genfunc.files.decklists.copies import NegativeCopies, computed_copies
from genfunc.files.decklists.detect import parse_decklist, read_decklist
from genfunc.files.decklists.inline import decklist_given, parse_inline
from genfunc.files.decklists.writing import write_decklist

__all__ = [
    "NegativeCopies",
    "computed_copies",
    "decklist_given",
    "parse_decklist",
    "parse_inline",
    "read_decklist",
    "write_decklist",
]
