"""What a definition finds on one page, by the code that a run reads it with."""

from collections import Counter
from typing import Any

from declarative.authoring.builder.session import Session
from declarative.authoring.builder.tab import Tab
from declarative.client.parsing import Parsed
from declarative.definition.model import Field
from declarative.definition.template import as_text
from declarative.runs.wording.numbers import counted
from rubberneck.store import codec

_MOST_ROWS, _MOST_PAGES = 2000, 5
_LEFT_OUT = {"dropped": "row", "skipped": "link"}


def cell(value: Any) -> str:
    return "" if value in (None, []) else as_text(value)


def preview(session: Session, tab: Tab) -> dict[str, Any]:
    """Where a page is one item, the other open pages of its type give a row each."""
    pages, parsed = session.definition.pages, session.parse(tab)
    page_type = parsed.page_type
    others = [] if page_type.is_list else [one for one in session.tabs_of(tab.type) if one.url != tab.url]
    read = [parsed, *(session.parse(one) for one in others[: _MOST_PAGES - 1])]
    rows, notes = [row for one in read for row in _rows(one)], [note for one in read for note in one.notes]
    fields = {field.name: field for field in (*page_type.page_fields, *page_type.fields) if not field.hidden}
    later = {field.name for field in pages[page_type.detail.to].fields} if page_type.detail else ()
    names = dict.fromkeys([*fields, *(name for row in rows for name in row if name not in later)])

    def column(name: str, field: Field | None) -> dict[str, Any]:
        marks = tab.marks(page_type.each if field in page_type.fields else None, field) if field else []
        address = "picture" if marks and tab.elements[marks[0]].tag == "img" else "link"
        return {
            "name": name,
            "kind": field and (address if field.type == "url" else field.type or "text"),
            "isJoined": bool(field and (field.many or field.join is not None)),
            "filled": sum(bool(cell(row.get(name))) for row in rows),
            "unreadable": [note.example for note in notes if f": '{name}' is not readable" in note.reason],
            "marks": marks,
        }

    said = Counter((note.kind, note.reason.removeprefix(f"{tab.type}: ")) for note in notes if note.kind in _LEFT_OUT)
    left_out = [f"{counted(count, _LEFT_OUT[kind])} left out: {reason}" for (kind, reason), count in said.items()]
    rule = page_type.next.rule if page_type.next else None
    return {
        "url": tab.url,
        "type": tab.type,
        "types": list(pages),
        "isHtml": bool(tab.elements),
        "isList": page_type.is_list,
        "isDetail": any(one.detail and one.detail.to == tab.type for one in pages.values()),
        "isRendered": bool(page_type.render),
        "columns": [column(name, fields.get(name)) for name in names],
        "count": len(rows),
        "rows": [[cell(row.get(name)) for name in names] for row in rows[:_MOST_ROWS]],
        "notes": [*([str(parsed.error)] if parsed.error else []), *left_out],
        "next": (tab.marks(None, Field(name="", selection=rule.selection)) if rule.selection else []) if rule else None,
        "detail": page_type.detail and page_type.detail.to,
    }


def _rows(parsed: Parsed) -> list[dict[str, Any]]:
    """A file that a run would download is shown by its address."""
    return [
        codec.plain(item) | {part.place[0]: part.request.url for part in item.parts if len(part.place or ()) == 1}
        for item in parsed.items
        if item
    ]
