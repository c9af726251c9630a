"""Write a table's chart to a file, for `--plot` and `Table.plot`.

`check_target` runs before any counting, so that a bad file name fails at once. `save_plot` draws
into a temporary file and then renames it, so that a failure leaves an earlier picture whole. The
drawing itself is in `charts`, which is imported late because matplotlib is slow to load.
"""

import os
import shutil
import warnings
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from genfunc.display.rows import TableData
from genfunc.errors import InputError, warn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIGNATURES = {".png": (b"\x89PNG",), ".svg": (b"<?xml", b"<svg"), ".pdf": (b"%PDF",)}
# Without dates, the same table gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def check_target(name: str, inputs: Iterable[str] = ()) -> None:
    """Refuse a plot that could not be written, or that would replace anything but a picture."""
    path = Path(name)
    signatures = _SIGNATURES.get(path.suffix.lower())
    if signatures is None:
        raise InputError(f"--plot {name}: end the file's name in .png, .svg or .pdf.")
    _need_matplotlib()
    folder = Path(os.path.realpath(path)).parent
    if not folder.is_dir():
        raise InputError(f"--plot {name}: there is no folder {path.parent}. Make it first.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"--plot {name}: you may not write there. Choose another place.")
    if not path.exists():
        return
    if any(os.path.exists(each) and path.samefile(each) for each in inputs):
        raise InputError(f"--plot {name} would overwrite an input. Choose another name.")
    # A format can name further inputs, so only what is plainly a picture is ever replaced.
    if not path.is_file() or not _is_picture(path, signatures):
        raise InputError(f"--plot {name} exists and is not a picture. Choose another name.")


def _need_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise InputError("--plot needs matplotlib. In genfunc's checkout: pip install '.[plot]'")


def _is_picture(path: Path, signatures: tuple[bytes, ...]) -> bool:
    with path.open("rb") as file:
        start = file.read(1000)
    is_other_xml = start.startswith(b"<?xml") and b"svg" not in start
    return not start or (start.startswith(signatures) and not is_other_xml)


def figure(table: TableData, title: str = "") -> "Figure":
    """The table's chart."""
    _need_matplotlib()
    from genfunc.display.charts import chart

    return chart(table, title)


def save_plot(table: TableData, name: str, title: str = "") -> None:
    """Draw the table in a PNG, SVG or PDF file."""
    suffix, path = Path(name).suffix.lower(), Path(os.path.realpath(name))
    draft = path.with_name(f".genfunc-{os.urandom(8).hex()}{suffix}")
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            figure(table, title).savefig(draft, dpi=130, metadata=_METADATA.get(suffix))
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"--plot {name}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    if suffix != ".svg" and any("Glyph" in str(each.message) for each in caught):
        warn(f"The plot's font lacks some characters, so {name} shows boxes. SVG keeps them.")
