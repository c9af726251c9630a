"""Decklists, as clients export them and as players type them. No line is dropped silently.

`detect` picks a reader: `typed` for lines such as `4 Name`, `titled` for NetrunnerDB and ThronesDB,
`coded` for cards by number, or `dek` for MTGO's XML. `inline` reads `--deck`. They share `lines`,
`headings` and `words`, and hand what they find to a `builder`. `writing` goes the other way.
"""

from genfunc.files.decklists.detect import parse_decklist, read_decklist
from genfunc.files.decklists.inline import parse_inline
from genfunc.files.decklists.writing import write_decklist

__all__ = ["parse_decklist", "parse_inline", "read_decklist", "write_decklist"]
