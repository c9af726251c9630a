"""The result of the command `formats`. The function `formats` itself is in `loading`."""

from genfunc.api.loading import bundled, bundled_text, formats
from genfunc.display.escaping import html_text
from genfunc.display.layout import aligned
from genfunc.display.result import Result


class BundledFormats(Result):
    """The list of the bundled formats or, given a name, that one's file, to copy and edit."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name

    def to_text(self) -> str:
        if self.name is not None:
            return bundled_text(self.name).removesuffix("\n")
        return "\n".join(aligned(list(formats().items()), left={0, 1}))

    def to_html(self) -> str:
        if self.name is not None:
            return super().to_html()
        items = (f"<dt>{html_text(n)}</dt><dd>{html_text(d)}</dd>" for n, d in formats().items())
        return f"<dl>{''.join(items)}</dl>"

    def as_json(self) -> dict[str, object]:
        names = formats() if self.name is None else [self.name]
        return {"formats": [_facts(name) for name in names]}


def _facts(name: str) -> dict[str, object]:
    format = bundled(name)
    return {
        "name": name,
        "description": format.description,
        "needs_pool": bool(format.database.source),
        "text": bundled_text(name),
    }
