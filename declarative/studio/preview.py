"""What a definition finds on one page, by the code that a run reads it with."""

from collections import Counter
from typing import Any

from declarative.definition.model import Field
from declarative.studio.session import Session
from declarative.studio.tab import Tab
from rubberneck.store import codec


def preview(session: Session, tab: Tab) -> dict[str, Any]:
    parsed = session.client.parse(tab.response)
    page_type, rows = parsed.page_type, [codec.plain(item) for item in parsed.items]
    for row, item in zip(rows, parsed.items, strict=True):
        row.update((part.place[0], part.request.url) for part in item.parts if len(part.place or ()) == 1)
    fields = {field.name: field for field in (*page_type.page_fields, *page_type.fields) if not field.hidden}
    later = {field.name for field in session.definition.pages[page_type.detail.to].fields} if page_type.detail else ()
    names = dict.fromkeys([*fields, *(name for row in rows for name in row if name not in later)])
    unreadable = [note for note in parsed.notes if note.kind == "unreadable"]

    def column(name: str, field: Field | None) -> dict[str, Any]:
        each = page_type.each if field in page_type.fields else None
        return {
            "name": name,
            "type": field and (field.type or "text"),
            "filled": sum(row.get(name) not in (None, "", []) for row in rows),
            "unreadable": [note.example for note in unreadable if f"'{name}' is not" in note.reason],
            "marks": tab.marks(each, field.selection, many=field.many or field.join is not None) if field else [],
        }

    notes = Counter(note.reason.removeprefix(f"{tab.type}: ") for note in parsed.notes if note.kind != "unreadable")
    rule = page_type.next.rule if page_type.next else None
    return {
        "url": tab.response.url,
        "isHtml": bool(tab.elements),
        "isList": bool(page_type.each),
        "columns": [column(name, fields.get(name)) for name in names],
        "rows": rows,
        "notes": [*([str(parsed.error)] if parsed.error else []), *(f"{one} ({n}×)" for one, n in notes.items())],
        "hasNext": bool(rule),
        "leadsOn": any(link.rule == "next" for link in parsed.links),
        "nextMarks": tab.marks(None, rule.selection) if rule and rule.selection else [],
        "detail": page_type.detail and page_type.detail.to,
    }
