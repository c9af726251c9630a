"""`check` and `explain`: hand-derived counts put to the test, and the derivation shown."""

import os
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from genfunc.api.loading import FormatOptions, load
from genfunc.errors import InputError
from genfunc.limits import Limits
from genfunc.model import FilePath, Format
from genfunc.values import shown

if TYPE_CHECKING:
    from genfunc.checking.claim.claim import ClaimCheck
    from genfunc.checking.worksheet.report import WorksheetCheck
    from genfunc.symbolic.derivation import Derivation
    from genfunc.symbolic.explanation import Explanation
    from genfunc.symbolic.plans import Plan

Source = Format | FilePath | None
Amount = int | str | None

_MOST_BYTES = 20 * 10**6
_NEEDS_CLAIM = "To check a count of a format's decks, give it with --claim N."


class Options(FormatOptions, total=False):
    """The keywords of `load`, and the limits."""

    max_memory: Amount
    max_work: Amount


@overload
def check(
    source: Source = None, *, claim: int | str, **options: Unpack[Options]
) -> "ClaimCheck": ...
@overload
def check(source: FilePath | None = None, *, text: str | None = None) -> "WorksheetCheck": ...
def check(
    source: Source = None,
    *,
    claim: int | str | None = None,
    text: str | None = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Any,
) -> "ClaimCheck | WorksheetCheck":
    """Test every `=` and `≈` in a file or in `text`; or, with `claim`, a count of a format.

    The result is true if all is right. A derivation's has `slips` and `skipped`; a claim's has the
    `count`, and the classic slips that would give the claim as `causes`.
    """
    limits = Limits.of(max_memory, max_work)
    if claim is None:
        if options or isinstance(source, Format):
            raise InputError(_NEEDS_CLAIM)
        return _check_derivation(source, text)
    if text is not None:
        raise InputError("`text` is a derivation, and `claim` goes with a format. Give only one.")
    from genfunc.checking.claim.causes import check_claim
    from genfunc.checking.claim.claim import read_claim
    from genfunc.deckspace.clash import note_clash
    from genfunc.deckspace.count import count_format

    claimed, format = read_claim(claim), load(source, **options)
    count = count_format(format, limits)
    if not count:
        note_clash(format, limits)
    return check_claim(format, claimed, count, limits)


def _check_derivation(path: FilePath | None, text: str | None) -> "WorksheetCheck":
    from genfunc.checking.worksheet.chains import check_text
    from genfunc.files.bundled import bundled_path
    from genfunc.files.reading import label_of, read_text

    if (path is None) == (text is None):
        raise InputError("Give one derivation to check, or a format and --claim N.")
    if path is None:
        if not isinstance(text, str):
            raise InputError(f"`text` is the derivation itself, not {shown(text)}.")
        return check_text(text, "The text")
    name = label_of(path)
    if name.lower().endswith(".toml") or (not os.path.isfile(path) and bundled_path(name)):
        raise InputError(f"{name} is a format. {_NEEDS_CLAIM}")
    if "=" in name and not os.path.exists(name):
        raise InputError(
            f"{shown(name)} is no file. To check that text itself, pipe it into `genfunc check -`, "
            "or in Python pass it as `text=`."
        )
    return check_text(read_text(path, _MOST_BYTES), name)


@overload
def explain(
    format: Source = None, *, inclusion_exclusion: Literal[True], **options: Unpack[Options]
) -> "Derivation": ...
@overload
def explain(
    format: Source = None, *, plan: Literal[True], **options: Unpack[Options]
) -> "Plan": ...
@overload
def explain(format: Source = None, **options: Unpack[Options]) -> "Explanation": ...
@overload
def explain(
    format: Source = None,
    *,
    inclusion_exclusion: bool = False,
    plan: bool = False,
    **options: Unpack[Options],
) -> "Explanation | Derivation | Plan": ...
def explain(
    format: Source = None,
    *,
    inclusion_exclusion: bool = False,
    plan: bool = False,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Any,
) -> "Explanation | Derivation | Plan":
    """A format's generating function: as text, as `.latex`, and as SymPy's `.expression`.

    `inclusion_exclusion` gives the derivation by hand in its place, and `plan` the engine's steps
    with the memory that they need. The other options are those of `load`.
    """
    from genfunc.symbolic import explaining

    limits = Limits.of(max_memory, max_work)
    if not type(inclusion_exclusion) is type(plan) is bool:
        raise InputError("`inclusion_exclusion` and `plan` are True or False.")
    if inclusion_exclusion and plan:
        raise InputError("--inclusion-exclusion and --plan are different explanations. Keep one.")
    if "latex" in options:
        raise InputError("For LaTeX, take the result's `.latex`.")
    loaded = load(format, **options)
    if inclusion_exclusion:
        return explaining.derivation(loaded)
    return explaining.plan(loaded, limits) if plan else explaining.explanation(loaded, limits)
