"""What a definition finds on one page, by the code that a run reads it with."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from declarative.authoring.builder.session import Session
from declarative.authoring.builder.tab import Tab
from declarative.authoring.infer.login_form import is_login_page
from declarative.client.parsing import Parsed
from declarative.definition.model import Field, PageType, is_hidden_name
from declarative.definition.template import as_text
from declarative.runs.wording.numbers import counted
from rubberneck.downloader import first_hop
from rubberneck.model import Item, Note
from rubberneck.store import codec

_MOST_ROWS = 2000
_MOST_PAGES = 5
# What each kind of note says was left out.
_LEFT_OUT = {"dropped": "row", "skipped": "link"}


def cell(value: Any) -> str:
    return "" if value in (None, []) else as_text(value)


def preview(session: Session, tab: Tab) -> dict[str, Any]:
    """Describe the tab as a table. A cell is None if it is on an item's own page, and that has not been opened.

    Where a page is one item, other open pages of its type give a row each, to check the rules by. `count` leaves
    those out.
    """
    page_types = session.definition.pages
    parsed = session.parse(tab)
    page_type = parsed.page_type
    pages = [parsed]
    if not page_type.is_list:
        others = [other for other in session.tabs_of(tab.type) if other.url != tab.url]
        pages += map(session.parse, others[1 - _MOST_PAGES :])
    own, *checked = (_rows(session, page) for page in pages)
    rows = [*own, *(row for found in checked for row in found)]
    notes = [note for page in pages for note in page.own_notes()]
    fields = _columns(page_type)
    later = [name for other in page_type.merged_details for name in _columns(page_types[other])]
    later += [rule.list_name for rule in page_type.details if rule.list_name]
    names = dict.fromkeys([*fields, *(name for row in rows for name in row if name not in later), *later])

    def column(name: str, field: Field | None) -> dict[str, Any]:
        nodes = _lit_nodes(tab, page_type, field) if field else []
        return {
            "name": name,
            "kind": field and _kind(field, tab, nodes),
            "gathers": field and _gathering(field),
            "isLater": not field and name in later,
            "known": sum(name in row for row in rows),
            "filled": sum(bool(cell(row.get(name))) for row in rows),
            "unreadable": [note.example for note in notes if note.id == "unreadable-value" and note.field == name],
            "nodes": nodes,
        }

    return {
        "url": tab.url,
        "askedUrl": first_hop(tab.response.request).url,
        "type": tab.type,
        "types": list(page_types),
        "isHtml": bool(tab.elements),
        "isList": page_type.is_list,
        "isDetail": session.is_detail(tab.type),
        "isRendered": bool(page_type.render),
        "isLoginForm": not session.definition.login and bool(tab.elements) and is_login_page(tab.outline),
        "isReached": session.is_reached(tab),
        "isFromScript": bool(tab.elements and page_type.each and page_type.each.selection.json),
        "mayNeedScripts": not (own or page_type.render) and _has_scripts(tab),
        "columns": [column(name, fields.get(name)) for name in names],
        "count": len(own),
        "checked": len(rows) - len(own),
        "rows": [[cell(row[name]) if name in row else None for name in names] for row in rows[:_MOST_ROWS]],
        "notes": _remarks(parsed, notes),
        "next": _next_nodes(page_type, tab),
        "detail": page_type.details[0].to if page_type.details else None,
    }


def _columns(page_type: PageType) -> dict[str, Field]:
    return {field.name: field for field in (*page_type.page_fields, *page_type.fields) if not field.hidden}


def _gathering(field: Field) -> str:
    if field.join is not None:
        return "joined"
    return "list" if field.many else "first"


def _has_scripts(tab: Tab) -> bool:
    return any(element.tag == "script" and "json" not in element.get("type", "") for element in tab.elements)


def _lit_nodes(tab: Tab, page_type: PageType, field: Field) -> list[int]:
    """What has been left out is not lit."""
    each = page_type.each if field in page_type.fields else None
    nodes = tab.nodes(each, field)
    if not (each and (page_type.where or field.when)):
        return nodes
    kept = {row for row, values in tab.rows(page_type).items() if not (field.when and values[field.name] is None)}
    return [node for node in nodes if tab.row_at(each, tab.elements[node]) in kept]


def _rows(session: Session, parsed: Parsed, depth: int = 0) -> list[dict[str, Any]]:
    rows = (_row(session, parsed, item, depth) for item in parsed.items if item)
    return [row for row in rows if row is not None]


def _row(session: Session, parsed: Parsed, item: Item, depth: int) -> dict[str, Any] | None:
    """A file that a run would download is shown by its address. What an unopened page would add is left out."""
    row: dict[str, Any] = codec.plain(item)
    for part in item.parts:
        if part.request.role != "detail":
            if len(part.place) == 1:
                row[str(part.place[0])] = part.request.url
            continue
        tab = session.tab_at(part.request)
        if part.request.is_list_part:
            row.pop(str(part.place[0]), None)
        elif tab and depth < _MOST_PAGES:
            page = session.parse(tab)
            more = _rows(session, page, depth + 1)
            if not more and any(note.kind == "dropped" for note in page.notes):
                return None
            row |= {name: value for added in more[:1] for name, value in added.items() if value is not None}
        else:
            later = _columns(session.definition.pages[part.request.meta["page"]]).keys() - _columns(parsed.page_type)
            row = {name: value for name, value in row.items() if name not in later}
    return row


def _kind(field: Field, tab: Tab, nodes: Sequence[int]) -> str:
    if field.type != "url":
        return field.type or "text"
    return "picture" if nodes and tab.elements[nodes[0]].tag == "img" else "link"


def _remarks(parsed: Parsed, notes: Sequence[Note]) -> list[str]:
    remarks = [str(parsed.error)] if parsed.error else []
    counts: Counter[tuple[str, str]] = Counter()
    for note in notes:
        if note.kind in _LEFT_OUT:
            # A hidden field's name would mean nothing to someone who has only clicked.
            is_clicked = note.id == "condition-unmet" and is_hidden_name(note.field or "")
            counts[note.kind, "click in a row to include it again" if is_clicked else note.reason] += 1
    for (kind, reason), count in counts.items():
        remarks.append(f"{counted(count, _LEFT_OUT[kind])} left out: {reason}")
    return remarks


def _next_nodes(page_type: PageType, tab: Tab) -> list[int] | None:
    if page_type.next is None:
        return None
    selection = page_type.next.rule.selection
    return tab.nodes(None, Field(name="", selection=selection)) if selection else []
