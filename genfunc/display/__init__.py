"""How results are shown: as text, HTML, JSON, CSV and plots. Nothing is counted here.

Each module imports only those before it:

- `escaping` keeps users' text harmless, and `numbers` writes exact numbers of any length.
- `rows` is the data of a table.
- `layout` shows that data to people, and `exports` to programs.
- `charts` draws it, and `plots` writes the drawing to a file.
- `result` is the base class of every command's result.
- `table` is the public `Table`, which brings these together.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genfunc.display.rows import COUNT, INFINITE, PROBABILITY, Cell, Key, Measure, Row
    from genfunc.display.table import Table

__all__ = ["COUNT", "INFINITE", "PROBABILITY", "Cell", "Key", "Measure", "Row", "Table"]


def __getattr__(name: str) -> object:
    """A plain count prints no table, so tables are imported when first asked for."""
    if name not in __all__:
        raise AttributeError(name)
    from genfunc.display import rows, table

    return getattr(table if name == "Table" else rows, name)
