"""The public functions, and all else that a front end such as the command line may import.

Each command has a module of its own name (`list` is `decks`). Its function checks the arguments,
gets a format from `loading.load`, calls the package that does the work, and returns a result that
gives its own text, HTML and JSON. `sweeping` decides which parameters are swept.

A front end also needs the names below. It catches the errors, receives notes and warnings inside
`listening`, and receives progress inside `watching`. No command's module is imported here, so that
each command loads only what it uses.
"""

from genfunc.errors import (
    Disagreement,
    GenfuncError,
    GenfuncNote,
    GenfuncWarning,
    InputError,
    LimitError,
    listening,
    note,
)
from genfunc.progress import Watcher, watching
from genfunc.text import nearest, normalize

__all__ = [
    "Disagreement",
    "GenfuncError",
    "GenfuncNote",
    "GenfuncWarning",
    "InputError",
    "LimitError",
    "Watcher",
    "listening",
    "nearest",
    "normalize",
    "note",
    "watching",
]
