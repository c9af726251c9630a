"""The arguments that the public functions share.

Every function that takes a format passes its `**options` on to `loading.load`. So a keyword that
is added to `load` and to its `FixedOptions` reaches them all, with no change here.
"""

from genfunc.api.loading import FormatOptions
from genfunc.content import Content
from genfunc.model import FilePath, Format

Source = Format | FilePath | Content | None
"""A format: itself, its file, a bundled format's name, or None where `caps` stands for it."""

Amount = int | str | None
"""A limit on memory or work, such as `10**9` or `"8GB"`. None is the default limit."""


class LimitedOptions(FormatOptions, total=False):
    """The keywords of `load` and the limits, for the overloads that type checkers read."""

    max_memory: Amount
    max_work: Amount
