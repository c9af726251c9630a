"""The base class of every command's result.

A result gives its own text, HTML and JSON, so that the command line, a notebook and a web page
all show it alike and none of them has to know what is inside.
"""

from genfunc.display.escaping import html_text


class Result:
    """The answer to a question, which gives its own text, HTML and JSON.

    A subclass defines `to_text` and `as_json`, and `to_html` where it has more to show than its
    text. A dataclass must be declared with `repr=False`, because the generated `repr` fails on a
    number of more than 4,300 digits.
    """

    __slots__ = ()

    def to_text(self) -> str:
        """The text that the command prints."""
        raise NotImplementedError

    def as_json(self) -> dict[str, object]:
        """The object that `--json` prints, as Python data."""
        raise NotImplementedError

    def to_json(self) -> str:
        """The text that `--json` prints."""
        from genfunc.display.exports import json_text

        return json_text(self.as_json())

    def to_html(self) -> str:
        """A fragment of HTML for a notebook or a web page, with users' text escaped."""
        return f"<pre>{html_text(self.to_text())}</pre>"

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.to_html()
