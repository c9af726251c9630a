"""A file's content, given in place of its path."""

from collections.abc import Iterable

from genfunc.errors import InputError


class Content:
    """The text or bytes of a format, pool, collection, decklist, game or derivation.

    Every function that takes a path takes a `Content` too, and never reads a path on its account.
    `name` is what messages call it. Where the content names other files, as a format's `pool`
    does, they are looked up by name among its `attachments` alone.

    >>> import genfunc as gf
    >>> pool = gf.Content("name,max\\nFox,2\\nOwl,3", "cards.csv")
    >>> pool
    Content(name='cards.csv')
    """

    __slots__ = ("attachments", "data", "name")

    def __init__(
        self, data: str | bytes, name: str = "the text", attachments: Iterable["Content"] = ()
    ) -> None:
        self.data, self.name, self.attachments = data, name, tuple(attachments)
        if not isinstance(data, str | bytes) or not isinstance(name, str):
            raise InputError("Content takes text or bytes, and its name is text.")
        if not all(isinstance(each, Content) for each in self.attachments):
            raise InputError("Each attachment must be a Content, with the name that it goes by.")

    def __repr__(self) -> str:
        return f"Content(name={self.name!r})"
