"""The keys of a page type that belong to one format or two."""

from typing import Any

from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.formats import FORMATS, read_days, read_page_range
from declarative.definition.template import Template, as_text
from declarative.definition.yaml.located import Located


def read_format_keys(page: Located, format: str | None, scope: Scope) -> dict[str, Any]:
    """With no `format`, any of the keys may stand, since the server's type will decide."""
    for key in page.names():
        takers = [entry.name for entry in FORMATS.values() if key in entry.keys]
        if takers and format not in (None, *takers):
            hint = f"write format: {takers[0]}, or remove this key"
            if key == "header_row" and "table" in page["each"]:
                hint = "for a table, move it under 'each', beside 'table'"
            page[key].error("conflict", f"'{key}' is only for format: {' or '.join(takers)}", hint, on_key=True)
    if format is None and "header_row" in page and "table" in page["each"]:
        hint = "move it under 'each', beside 'table'"
        page["header_row"].error("conflict", "here, 'header_row' is for CSV and workbooks", hint, on_key=True)
    return {
        "page_range": _page_range(page["page_range"]),
        "between": _between(page["between"], scope),
        "sheet": _sheet(page["sheet"], scope),
    }


def _page_range(node: Located) -> tuple[int, int | None] | None:
    if node.value is None:
        return None
    text = as_text(node.value)
    if (pages := read_page_range(text)) is None:
        hint = "count from 1, and write 2..5, or 2.. for all from page 2, or 2 for that page alone"
        node.error("bad-value", f"{shown(text)} is not a range of pages", hint)
    return pages


def _between(node: Located, scope: Scope) -> Template | None:
    days = scope.template(node)
    if days and not days.names and not scope.awaits_a_value(days.text):
        text = days.render_text({})
        if text is not None and read_days(text) is None:
            hint = "write the first day and then the last, as in 2026-01-01..2026-12-31"
            node.error("bad-value", f"{shown(text)} is not a range of days", hint)
    return days


def _sheet(node: Located, scope: Scope) -> Template | int | None:
    return int(node.value) if isinstance(node.value, int | float) else scope.template(node)
