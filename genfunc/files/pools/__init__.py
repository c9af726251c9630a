"""Pools: files of cards, in CSV, TSV, xlsx or JSON.

1. `detect` tells the kind of file by its content.
2. `sheets` (CSV), `workbooks` (xlsx) or `json_cards` reads it as a table. `cells` says what a
   spreadsheet's text means, and `columns` defines the lazy table that they all give.
3. `joining` joins the files and merges the printings of each card into one `Card`.
4. `amending` applies the format's own `cards` to the result.
"""

from genfunc.files.pools.joining import read_pool

__all__ = ["read_pool"]
