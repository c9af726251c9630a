"""`load` and `formats`: from what a user names to a format that is ready for use.

Every function of the API that takes a format passes it, with its options, through `load`. So a
keyword that is added to `load` and to `FixedOptions` reaches them all. Each reader is imported only
when its option is given, which keeps start-up short.
"""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypedDict

from genfunc import values
from genfunc.content import Content, InputFile, PoolInput
from genfunc.errors import InputError
from genfunc.model import Format, changed_format, files_of
from genfunc.text import nearest

if TYPE_CHECKING:
    from genfunc.files.options import CapsOption, SizeOption

Source = Format | InputFile | None
"""A format: itself, its file, a bundled format's name, or None where `caps` stands for it."""

Amount = int | str | None
"""A limit on memory or work, such as `10**9` or `"8GB"`. None is the default limit."""


class FixedOptions(TypedDict, total=False):
    """The keywords of `load` but `parameters`, whose type differs where it may be swept."""

    rule: str | Iterable[str]
    rules: str | Iterable[str]
    define: Mapping[str, object] | None
    pool: PoolInput | None
    owned: InputFile | Mapping[str, int] | None
    caps: "CapsOption | None"
    size: "SizeOption | None"


class FormatOptions(FixedOptions, total=False):
    """The keywords of `load`, which every function that takes a format takes too."""

    parameters: Mapping[str, object] | None


class LimitedOptions(FormatOptions, total=False):
    """The keywords of `load` and the limits, for the overloads that type checkers read."""

    max_memory: Amount
    max_work: Amount


def load(
    format: Source = None,
    *,
    rule: str | Iterable[str] = (),
    rules: str | Iterable[str] = (),
    define: Mapping[str, object] | None = None,
    parameters: Mapping[str, object] | None = None,
    pool: PoolInput | None = None,
    owned: InputFile | Mapping[str, int] | None = None,
    caps: "CapsOption | None" = None,
    size: "SizeOption | None" = None,
    **unknown: object,
) -> Format:
    """A format with its pool read and the options applied.

    `format` is a `Format`, the path of a format file, or a bundled format's name. In its place,
    `caps` describes a plain one, as `[6, 4, 4]` or `"900x2,5xany"`. `rule` or `rules`, one
    text or several, adds to the format's rules, and `size`, as `60` or `"40..60"`, is short for a
    rule on the first zone's size. `define` gives names to selectors, quantities and conditions.
    `parameters` changes parameters and fixes picks. `pool` replaces the format's card files; it
    may also be a folder, a DataFrame or a list of dicts.
    `owned` is a collection: a file, or a mapping from names to copies. Any file may be given
    as a `Content` in place of its path.

    >>> load(caps=[6, 4], size=5)
    <Format with cards: A, B; rules: size = 5>
    """
    if unknown:
        keyword = next(iter(unknown))
        raise InputError(f"There is no option `{keyword}`. {_keyword_hint(keyword)}")
    settings = {} if parameters is None else values.table(parameters, "`parameters`")
    paths = () if pool is None else files_of(pool, "`pool`")
    if caps is not None or not isinstance(format, Format):
        format = _base_format(format, caps, size, settings, bool(paths))
    if settings:
        from genfunc.files.options import with_settings

        format = with_settings(format, settings)
    if define is not None:
        from genfunc.files.options import with_definitions

        format = with_definitions(format, values.table(define, "`define`"))
    added = [*_texts(rule, "`rule`"), *_texts(rules, "`rules`")]
    if added or size is not None:
        format = _with_rules(format, added, size)
    if paths or format.pool:
        if format.owned is not None and owned is None:
            raise InputError("The collection was matched with another pool. Give `owned` again.")
        from genfunc.files.pools.amending import with_pool

        format = with_pool(format, paths or format.pool)
    elif format.database.source and format.entries is None:
        raise InputError(
            f"{format.origin} comes without cards. Give --pool FILE, where FILE is "
            f"{format.database.source.strip().rstrip('.')}."
        )
    if owned is not None:
        from genfunc.files.collections import with_collection

        return with_collection(format, owned)
    return format


def _keyword_hint(keyword: str) -> str:
    """What a caller may have meant by a keyword that there is not."""
    if keyword == "by":
        return "A breakdown is `count_by(format, quantity)`."
    near = ["parameters"] if keyword == "set" else nearest(keyword, FormatOptions.__annotations__)
    if near:
        return f"Did you mean `{near[0]}`?"
    return f"For a parameter or a choice, write parameters={{{keyword!r}: ...}}."


def _texts(given: object, what: str) -> list[str]:
    """One rule or several."""
    several = [given] if isinstance(given, str) else values.listed(given, what)
    return [values.text(rule, "Each rule") for rule in several]


def _base_format(
    format: object, caps: "CapsOption | None", size: object, settings: Iterable[str], has_pool: bool
) -> Format:
    """The format that is named, before any option."""
    if caps is not None:
        if format is not None or has_pool:
            raise InputError("--caps stands in place of a format and its pool. Give only one.")
        from genfunc.files.options import plain_format

        return plain_format(caps, size, settings)
    if format is None:
        if has_pool:
            return Format()
        raise InputError(
            "Give a format: a file, a name from `genfunc formats`, or --caps 6,4,4 --size 10."
        )
    if not isinstance(format, str | os.PathLike | Content):
        raise InputError(
            f"A format is a Format, a path or a bundled name, not {values.shown(format)}."
        )
    return _read(format)


def _read(file: InputFile) -> Format:
    """A user's file wins over a bundled format of the same name."""
    from genfunc.files.formats import bundled_path, not_bundled, read_format

    if isinstance(file, Content):
        return read_format(file)
    name = os.fsdecode(file)
    if not os.path.isfile(name) and (path := bundled_path(name)):
        return read_format(path, name)
    if name == "-" or os.path.exists(name) or name.lower().endswith(".toml"):
        return read_format(name)
    problem = f"{values.shown(name)} is neither a file nor a bundled format."
    own = (f"{name}.toml",) if os.path.isfile(f"{name}.toml") else ()
    raise not_bundled(name, problem, own)


def _with_rules(format: Format, rules: Iterable[str], size: "SizeOption | None") -> Format:
    added = dict.fromkeys(rules, "--rule")
    if size is not None:
        from genfunc.files.options import size_rule, without_size_bound

        format = without_size_bound(format)
        added[size_rule(size, format)] = "--size"
    return changed_format(
        format,
        rules=format.rules + tuple(rule for rule in added if rule not in format.rules),
        counting=tuple(rule for rule in format.counting if rule not in added),
        places={**added, **format.places},
    )


def formats() -> dict[str, str]:
    """The names of the bundled formats, each with a line on what it is."""
    from genfunc.files.formats import bundled_names

    return {name: bundled(name).description for name in bundled_names()}


def bundled(name: str) -> Format:
    """A bundled format as it is written, without its pool."""
    return _read(Content(bundled_text(name), name))


def bundled_text(name: str) -> str:
    """The file of a bundled format, to copy and edit."""
    from genfunc.files.formats import bundled_path, not_bundled
    from genfunc.files.reading import read_text

    path = bundled_path(name)
    if path is None:
        raise not_bundled(name, f"There is no bundled format {values.shown(name)}.")
    return read_text(path)
