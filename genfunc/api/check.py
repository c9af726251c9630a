"""`check`: put a count or a derivation that was made by hand to the test.

With a claim, the source is a format, and `checking.claim` compares the claim with the true count.
Without one, the source is a derivation, and `checking.worksheet` tests each of its equations.
Neither needs the other's code, so both are imported late.
"""

import os
from typing import TYPE_CHECKING, Any, Unpack, overload

from genfunc.api.loading import Amount, LimitedOptions, Source, load
from genfunc.content import Content, InputFile
from genfunc.errors import InputError
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Weighting
from genfunc.values import shown

if TYPE_CHECKING:
    from genfunc.checking.claim.claim import ClaimCheck
    from genfunc.checking.worksheet.report import WorksheetCheck

_MOST_BYTES = 20 * 10**6
_NEEDS_CLAIM = "To check a count of a format's decks, give it with --claim N."


@overload
def check(
    source: Source = None,
    *,
    claim: int | str,
    physical: bool = False,
    ordered: bool = False,
    **options: Unpack[LimitedOptions],
) -> "ClaimCheck": ...
@overload
def check(source: InputFile | None = None, *, text: str | None = None) -> "WorksheetCheck": ...
def check(
    source: Source = None,
    *,
    claim: int | str | None = None,
    text: str | None = None,
    physical: bool = False,
    ordered: bool = False,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Any,
) -> "ClaimCheck | WorksheetCheck":
    """Test the arithmetic of a file or of `text`; or, with `claim`, a count of a format.

    The result is true if all is right. A derivation's has `slips`, `loose` and `skipped`, and every
    verdict with its place in `signs`. A claim is a number or a formula, and its result has the
    `count`, and the classic slips that would give the claim as `causes`. `physical` and `ordered`
    are as for `count`.

    >>> check(text="C(18, 4) = 3,060").ok
    True
    >>> check(caps=[2, 2], size=2, claim=4).count
    3
    """
    limits = Limits.of(max_memory, max_work)
    if claim is None:
        if options or physical or ordered or isinstance(source, Format):
            raise InputError(_NEEDS_CLAIM)
        return _check_derivation(source, text)
    if text is not None:
        raise InputError("`text` is a derivation, and `claim` goes with a format. Give only one.")
    if not (isinstance(physical, bool) and isinstance(ordered, bool)):
        raise InputError("`physical` and `ordered` are True or False.")
    from genfunc.checking.claim.causes import check_claim
    from genfunc.checking.claim.claim import read_claim
    from genfunc.deckspace.clash import note_clash
    from genfunc.deckspace.count import count_format

    claimed, format = read_claim(claim), load(source, **options)
    count = count_format(format, limits, Weighting.of(physical, ordered))
    if not count:
        note_clash(format, limits)
    return check_claim(format, claimed, count, limits, physical, ordered)


def _check_derivation(path: InputFile | None, text: str | None) -> "WorksheetCheck":
    from genfunc.checking.worksheet.check import check_text
    from genfunc.files.formats import bundled_path
    from genfunc.files.reading import label_of, read_text

    if (path is None) == (text is None):
        raise InputError("Give one derivation to check, or a format and --claim N.")
    if path is None:
        if not isinstance(text, str):
            raise InputError(f"`text` is the derivation itself, not {shown(text)}.")
        return check_text(text, "The text")
    name = label_of(path)
    is_missing = not isinstance(path, Content) and not os.path.isfile(path)
    if name.lower().endswith(".toml") or (is_missing and bundled_path(name)):
        raise InputError(f"{name} is a format. {_NEEDS_CLAIM}")
    if is_missing and "=" in name and not os.path.exists(name):
        raise InputError(
            f"{shown(name)} is no file. To check that text itself, pipe it into `genfunc check -`, "
            "or in Python pass it as `text=`."
        )
    return check_text(read_text(path, _MOST_BYTES), name)
