"""The columns of a table with a header, which are all kept: also one that is empty, all alike, or of icons."""

from collections.abc import Sequence
from dataclasses import replace

from declarative.authoring.infer.labels import header_over
from declarative.authoring.infer.lists.cells import Cells
from declarative.authoring.infer.naming import plain_name
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import is_header_row
from declarative.authoring.infer.types import typed
from declarative.definition.model import Field, Selection

_ICONS = (("img", "alt"), ("[aria-label]", "aria-label"), ("[title]", "title"), ("i, span", "class"))


def headers_of(rows: Sequence[Region]) -> list[str]:
    """Give the headers that each name one column of the rows' table."""
    first = rows[0]
    if first.root.tag != "tr":
        return []
    cells = dict.fromkeys(header_over(first, cell) for cell in first.root.iterchildren("td", "th"))
    texts = [first.text(cell) for cell in cells if cell is not None and is_header_row(next(cell.iterancestors()))]
    return [text for text in texts if plain_name(text) and texts.count(text) == 1 and "${" not in text]


def header_of(cells: Cells) -> str | None:
    row, cell = next(iter(cells.items()))
    header = header_over(row, cell.element)
    return None if header is None else row.text(header)


def fills_its_column(cells: Cells, header: str, rows: Sequence[Region]) -> bool:
    """Tell whether a part of a column's cells is there in every row that has anything in that column."""
    whole = Field(name="", selection=Selection(column=header))
    return all(row in cells or not row.read(whole) for row in rows)


def column_field(header: str, rows: Sequence[Region]) -> Field:
    """Give the field for all of a column's text, or for what its icons say."""
    field = Field(name=plain_name(header), selection=Selection(column=header))
    if not any(row.read(field) for row in rows):
        for css, attribute in _ICONS:
            of_icons = replace(field, selection=replace(field.selection, css=(css,), attr=attribute))
            if any(row.read(of_icons) for row in rows):
                return of_icons
    return typed(field, rows)
