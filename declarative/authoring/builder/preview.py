"""What a definition finds on one page, by the code that a run reads it with."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from declarative.authoring.builder.session import Session
from declarative.authoring.builder.tab import Tab
from declarative.client.parsing import Parsed
from declarative.definition.model import Field, PageType
from declarative.definition.template import as_text
from declarative.runs.wording.numbers import counted
from rubberneck.model import Note
from rubberneck.store import codec

_MOST_ROWS = 2000
_MOST_PAGES = 5
# What each kind of note says was left out.
_LEFT_OUT = {"dropped": "row", "skipped": "link"}


def cell(value: Any) -> str:
    return "" if value in (None, []) else as_text(value)


def preview(session: Session, tab: Tab) -> dict[str, Any]:
    """Describe the tab as a table. Where a page is one item, the other open pages of its type give a row each."""
    page_types = session.definition.pages
    parsed = session.parse(tab)
    page_type = parsed.page_type
    pages = [parsed]
    if not page_type.is_list:
        others = [other for other in session.tabs_of(tab.type) if other.url != tab.url]
        pages += map(session.parse, others[: _MOST_PAGES - 1])
    rows = [row for page in pages for row in _rows(page)]
    notes = [note for page in pages for note in page.own_notes()]
    fields = {field.name: field for field in (*page_type.page_fields, *page_type.fields) if not field.hidden}
    later = {field.name for name in page_type.merged_details for field in page_types[name].fields}
    names = dict.fromkeys([*fields, *(name for row in rows for name in row if name not in later)])

    def column(name: str, field: Field | None) -> dict[str, Any]:
        nodes = tab.nodes(page_type.each if field in page_type.fields else None, field) if field else []
        return {
            "name": name,
            "kind": field and _kind(field, tab, nodes),
            "isJoined": bool(field and (field.many or field.join is not None)),
            "filled": sum(bool(cell(row.get(name))) for row in rows),
            "unreadable": [note.example for note in notes if note.id == "unreadable-value" and note.field == name],
            "nodes": nodes,
        }

    return {
        "url": tab.url,
        "type": tab.type,
        "types": list(page_types),
        "isHtml": bool(tab.elements),
        "isList": page_type.is_list,
        "isDetail": any(tab.type in other.merged_details for other in page_types.values()),
        "isRendered": bool(page_type.render),
        "columns": [column(name, fields.get(name)) for name in names],
        "count": len(rows),
        "rows": [[cell(row.get(name)) for name in names] for row in rows[:_MOST_ROWS]],
        "notes": _remarks(parsed, notes),
        "next": _next_nodes(page_type, tab),
        "detail": page_type.details[0].to if page_type.details else None,
    }


def _rows(parsed: Parsed) -> list[dict[str, Any]]:
    """A file that a run would download is shown by its address."""
    return [
        codec.plain(item)
        | {
            part.place[0]: part.request.url
            for part in item.parts
            if len(part.place) == 1 and not part.request.is_list_part
        }
        for item in parsed.items
        if item
    ]


def _kind(field: Field, tab: Tab, nodes: Sequence[int]) -> str:
    if field.type != "url":
        return field.type or "text"
    return "picture" if nodes and tab.elements[nodes[0]].tag == "img" else "link"


def _remarks(parsed: Parsed, notes: Sequence[Note]) -> list[str]:
    remarks = [str(parsed.error)] if parsed.error else []
    counts = Counter((note.kind, note.reason) for note in notes if note.kind in _LEFT_OUT)
    for (kind, reason), count in counts.items():
        remarks.append(f"{counted(count, _LEFT_OUT[kind])} left out: {reason}")
    return remarks


def _next_nodes(page_type: PageType, tab: Tab) -> list[int] | None:
    if page_type.next is None:
        return None
    selection = page_type.next.rule.selection
    return tab.nodes(None, Field(name="", selection=selection)) if selection else []
