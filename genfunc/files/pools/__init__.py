"""Pools: files of cards, in CSV, TSV, xlsx or JSON.

1. `sources` finds the files in a folder or an archive, and `detect` tells each one's kind.
2. `sheets` (CSV), `workbooks` (xlsx) or `json_cards` reads it as a table. `cells` says what a
   spreadsheet's text means, `summaries` drops its totals, and `columns` defines the lazy table
   that they all give.
3. `fitting` applies a format's `[database]`, with `deriving` for its `derive` steps.
4. `joining` joins the files and merges the printings of each card into one `Card`.
5. `amending` applies the format's own `cards` to the result.
"""

from genfunc.files.pools.joining import read_pool

__all__ = ["read_pool"]
