"""Tables for people: aligned text, and HTML for notebooks."""

from collections.abc import Collection, Sequence

from genfunc.display.layout import footnotes, lay_out, widths
from genfunc.display.table import Table
from genfunc.text import width


def aligned(lines: Sequence[Sequence[str]], left: Collection[int] = ()) -> list[str]:
    """Cells in columns, lined up on the right but for the columns in `left`."""
    sizes = widths(lines)

    def padded(column: int, cell: str) -> str:
        gap = " " * (sizes[column] - width(cell))
        return cell + gap if column in left else gap + cell

    return ["  ".join(padded(*each) for each in enumerate(line)).rstrip() for line in lines]


def as_text(table: Table, bars: bool) -> str:
    """The table for a terminal."""
    sheet = lay_out(table, bars)
    lines = aligned(sheet.lines, sheet.left)
    if sheet.over:
        lines.insert(0, " " * (widths(sheet.lines)[0] + 2) + sheet.over)
    notes = footnotes(table)
    return "\n".join([*lines, *[""][: len(notes)], *notes])


def as_html(table: Table) -> str:
    """The table for a notebook."""
    from html import escape

    sheet = lay_out(table)

    def text(cell: str) -> str:
        # Jupyter hands whatever stands between two dollar signs to MathJax.
        return escape(cell).replace("$", "<span>$</span>")

    def line(cells: Sequence[str], tag: str) -> str:
        sides = ("left" if i in sheet.left else "right" for i in range(len(cells)))
        inner = (
            f'<{tag} style="text-align:{side}">{text(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    head, *body = sheet.lines
    over = f'<tr><th></th><th colspan="{len(head) - 1}" style="text-align:center">'
    over = f"{over}{text(sheet.over)}</th></tr>" if sheet.over else ""
    foot = f"<tfoot>{line(body.pop(), 'th')}</tfoot>" if sheet.totals else ""
    rows = "".join(line(cells, "td") for cells in body)
    notes = "".join(f"<p>{text(note)}</p>" for note in footnotes(table))
    heading = f"<thead>{over}{line(head, 'th')}</thead>"
    return f"<table>{heading}<tbody>{rows}</tbody>{foot}</table>{notes}"
